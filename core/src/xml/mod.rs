//! The XML-style tool protocol of Cline, Roo Code and Kilo Code, in which a model writes its calls into its reply.
//!
//! Two pipelines read a reply and share nothing but the vocabulary, so no display setting can change what runs:
//! [`assistant_blocks`] extracts the calls to execute, and [`MessageBuffer`] classifies streamed text for display.
//!
//! ```
//! use toolcalls_core::xml::assistant_blocks;
//!
//! let blocks = assistant_blocks("Checking.\n<read_file>\n<path>a.rs</path>\n</read_file>");
//! assert_eq!(blocks[1].name, Some("read_file"));
//! assert_eq!(blocks[1].param("path"), Some("a.rs"));
//! ```

mod blocks;
mod display;
pub mod vocabulary;

pub use blocks::{AssistantBlock, BlockType, Params, assistant_blocks};
pub use display::{ContentType, DisplayChunk, DisplayOptions, MessageBuffer, display_chunks};
