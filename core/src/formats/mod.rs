//! One module for each format. Only that module knows the format's spelling.

mod anthropic;
mod apply_patch;
mod blocks;
mod chat;
mod claude_code;
mod claude_stream;
mod cline;
mod codex;
mod command;
mod common_tools;
mod events;
mod gemini;
mod openai;
pub(crate) mod unsupported;

use serde::{Deserialize, Serialize};

use crate::{json::Json, model::named_enum, pipeline::Emitter};

/// What one record says about the format of its transcript.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    None,
    /// Other formats have such records too. It decides only if no record is ever certain.
    Possible,
    /// The same, but it outweighs what is only possible.
    Likely,
    Certain,
}

/// Reads one transcript, record by record. Its state is saved in checkpoints, so it should stay small.
pub(crate) trait Dialect: Default + Serialize + for<'de> Deserialize<'de> {
    /// Any record of the format that matters must be at least `Possible`, or it is lost when found amid damage.
    fn recognise(record: Json) -> Evidence;

    /// Must tell `out` of the same things whatever the query wants; only their payloads may be left empty.
    fn read(&mut self, record: Json, out: &mut Emitter);

    /// Tells of anything that was held back.
    fn finish(&mut self, _out: &mut Emitter) {}

    /// Whether the file at `path`, spelled with `/`, is one that the agent keeps among its transcripts but is none.
    fn is_side_file(_path: &str) -> bool {
        false
    }
}

macro_rules! formats {
    ($($variant:ident = $name:literal => $dialect:ty,)*) => {
        named_enum! { Format { $($variant = $name,)* } }

        impl Format {
            pub(crate) fn recognise(self, record: Json) -> Evidence {
                match self { $(Self::$variant => <$dialect>::recognise(record),)* }
            }
        }

        #[derive(Serialize, Deserialize)]
        pub(crate) enum Reader { $($variant(Box<$dialect>),)* }

        impl Reader {
            pub fn new(format: Format) -> Self {
                match format { $(Format::$variant => Self::$variant(Box::default()),)* }
            }

            pub fn format(&self) -> Format {
                match self { $(Self::$variant(_) => Format::$variant,)* }
            }

            pub fn read(&mut self, record: Json, out: &mut Emitter) {
                match self { $(Self::$variant(dialect) => dialect.read(record, out),)* }
            }

            pub fn finish(&mut self, out: &mut Emitter) {
                match self { $(Self::$variant(dialect) => dialect.finish(out),)* }
            }
        }

        /// Whether a folder scan should pass over this file in silence.
        pub fn is_side_file(path: &str) -> bool {
            let path = path.replace('\\', "/");
            [$(<$dialect>::is_side_file),*].iter().any(|is_side_file| is_side_file(&path))
        }
    };
}

// In order of precedence, for records that several formats recognise.
formats! {
    Codex = "codex" => codex::Codex,
    Gemini = "gemini" => gemini::Gemini,
    ClaudeCode = "claude-code" => claude_code::ClaudeCode,
    ClaudeStream = "claude-stream" => claude_stream::ClaudeStream,
    Events = "events" => events::Events,
    Cline = "cline" => cline::Cline,
    OpenAi = "openai" => openai::OpenAi,
    Anthropic = "anthropic" => anthropic::Anthropic,
}
