//! Every decision about a transcript, in safe Rust with no files, threads or clock.

#![forbid(unsafe_code)]

mod cell;
pub mod redact;
pub mod render;
#[cfg(feature = "shell")]
pub mod shell;
pub mod xml;

pub use cell::Cell;
pub mod diff;
pub mod json;
