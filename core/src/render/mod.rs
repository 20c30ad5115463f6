//! Calls, diffs and conversations as HTML strings, styled by [`STYLESHEET`].
//!
//! The HTML has no script and no inline style, and loads nothing. Transcript text in it is always text.
//!
//! | Function | Takes |
//! | --- | --- |
//! | [`tool_call`] | tool JSON, ours or another application's, or a `tool_calls` row with any of its columns |
//! | [`diff`] | unified diff text, of one file or several |
//! | [`message`] | a `transcript_messages` row |
//! | [`transcript`] | a JSON array of such rows, of either kind |
//! | [`page`] | the same array; gives a whole HTML file, redacted unless asked otherwise |
//! | [`rows`] | a transcript's content, or that array; gives the array |
//!
//! In a row, a JSON column may be a value or its text, and a flag a boolean or 0 and 1. Only input that is not the
//! JSON object or array asked for is an error: inside it, whatever is missing or of the wrong type is left out.
//!
//! ```
//! use toolcalls_core::render::{Options, tool_call};
//!
//! let json = r#"{"name": "Bash", "status": "success", "input": {"command": "cat <a"}, "output": "b"}"#;
//! let html = tool_call(json, &Options::default()).unwrap();
//! assert!(html.contains("<b>Bash</b>(<span class=\"tc-subject\">cat &lt;a</span>)"));
//! ```

pub(crate) mod ansi;
mod body;
mod call;
mod card;
mod conversation;
mod fields;
mod html;
mod hunks;
mod listing;
mod markdown;
mod options;
mod output;
mod page;
mod paint;
mod parts;
mod patch;
mod scrub;
mod source;
mod syntax;
mod tokens;
mod verdict;
mod words;

pub use options::{Layout, Options, Theme};
pub use source::rows;
pub use syntax::Scanner;
pub use tokens::scan;

use crate::json::{Document, Json};
use conversation::Conversation;
use html::Html;

/// The CSS for everything rendered here. It works in a page and in a shadow root.
pub const STYLESHEET: &str = include_str!("style.css");

const EXPECTED_ROWS: &str = "expected a JSON array of transcript_messages rows";

/// One call with its result.
pub fn tool_call(json: &str, options: &Options) -> Result<String, String> {
    let draw = |row: Json| fragment(json, options, &|out| write_call(out, row, options));
    with_rows(json, '{', options.redact == Some(true), &draw)
        .ok_or_else(|| "expected a JSON object: the tool_json column, or a row of tool_calls".into())
}

/// A unified diff, with a heading for each file. Text that is no diff is shown as it is.
pub fn diff(unified: &str, options: &Options) -> String {
    let unified = if options.redact == Some(true) { scrub::text(unified) } else { unified.into() };
    fragment(&unified, options, &|out| {
        let style = hunks::Style { layout: options.layout, numbered: options.line_numbers, path: "" };
        patch::write(out.markup("<div class=\"tc-card\">"), &unified, style, true);
        out.markup("</div>");
    })
}

/// One prompt, thought, reply or call.
pub fn message(json: &str, options: &Options) -> Result<String, String> {
    let draw = |row: Json| {
        fragment(json, options, &|out| {
            if conversation::is_call(row) { write_call(out, row, options) } else { conversation::write_prose(out, row) }
        })
    };
    with_rows(json, '{', options.redact == Some(true), &draw)
        .ok_or_else(|| "expected a JSON object: a row of transcript_messages".into())
}

/// Rows in the order given, or of `seq` if they are one transcript's. Those with a `parent_tool_use_id` go inside
/// that call if it is among them.
pub fn transcript(rows: &str, options: &Options) -> Result<String, String> {
    let draw = |rows: Json| {
        fragment(rows.raw(), options, &|out| {
            Conversation::new(rows.items()).write(out.markup("<div class=\"tc-conversation\">"), options);
            out.markup("</div>");
        })
    };
    with_rows(rows, '[', options.redact == Some(true), &draw).ok_or_else(|| EXPECTED_ROWS.into())
}

/// The rows of [`transcript`] as a file to share.
pub fn page(rows: &str, options: &Options) -> Result<String, String> {
    let redact = options.redact != Some(false);
    let draw = |rows: Json| {
        let mut out = Html::new(rows.raw().len() * 2, options.scanner);
        page::write(&mut out, rows, redact, options);
        out.finish()
    };
    with_rows(rows, '[', redact, &draw).ok_or_else(|| EXPECTED_ROWS.into())
}

fn write_call(out: &mut Html, row: Json, options: &Options) {
    call::with_call(row, &mut |call| card::write(out, call, &card::Context::default(), options));
}

/// `None` unless `json` is a value that opens with `bracket`.
fn with_rows(json: &str, bracket: char, redact: bool, draw: &dyn Fn(Json) -> String) -> Option<String> {
    let document = Document::parse(json).filter(|document| document.root().raw().starts_with(bracket))?;
    if redact { with_rows(&scrub::rows(document.root()), bracket, false, draw) } else { Some(draw(document.root())) }
}

/// Wraps what `write` draws of `source` in the element that carries the theme.
fn fragment(source: &str, options: &Options, write: &dyn Fn(&mut Html)) -> String {
    let mut out = Html::new(source.len() * 3 + 512, options.scanner);
    write(out.markup("<div class=\"tc\"").markup(options.theme.attribute()).markup(">"));
    out.markup("</div>");
    out.finish()
}
