//! Finds transcripts on disk and feeds them to core's parser, on all cores and in a fixed order.

mod feed;
mod ingest;
mod listing;
mod mark;
mod neighbours;
mod ordered;
#[cfg(unix)]
mod pipe;
mod scan;
mod scratch;
mod source;
mod zstd;

pub use ingest::{Ingested, read_changed};
pub use listing::{Entry, list};
pub use mark::{Known, Mark};
pub use scan::read;
