//! From records to rows: the [`Parser`] recognises the format, whose reader tells an [`Emitter`] what happened;
//! pairing joins calls and results; and [`Once`] merges what several transcripts repeat.

mod assembler;
mod emitter;
mod identity;
mod interpreter;
mod links;
mod once;
mod origin;
mod pairing;
mod parser;
mod recogniser;
mod whole;

pub(crate) use emitter::Emitter;
pub(crate) use identity::{Identity, digest, fingerprint, is_global};
pub use links::Links;
pub use once::Once;
pub use origin::{Neighbours, Origin};
pub use parser::Parser;
pub use whole::{Parsing, parse, recognise};
