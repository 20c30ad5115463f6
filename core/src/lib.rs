//! Every decision about a transcript, in safe Rust with no files, threads or clock.
//!
//! Data runs one way: bytes become records, a format's module turns those into findings, the pipeline pairs them into
//! the rows of [`model`], and [`tables`] and [`render`] present the rows. Start at [`parse`], or [`Parser`] to stream.

#![forbid(unsafe_code)]

pub mod archive;
mod cell;
pub mod diff;
mod formats;
pub mod live;
mod map;
pub mod model;
mod needs;
mod options;
mod pipeline;
mod records;
pub mod redact;
pub mod render;
#[cfg(feature = "shell")]
pub mod shell;
pub mod tables;
mod text;
pub mod tool_json;
pub mod xml;

pub use cell::Cell;
pub use formats::{Format, is_side_file};
pub use needs::Needs;
pub use options::{Limits, Options};
pub use pipeline::{Links, Neighbours, Once, Origin, Parser, Parsing, parse, recognise};
pub use records::{MAX_RECORD_BYTES, Presplit};
pub use toolcalls_json as json;

use map::{Map, Set};
