//! What a tool printed, and honest notes about what is left out.

use std::ops::Range;

use super::call::{Call, Status};
use super::html::Html;
use super::paint::Painted;
use super::{ansi, fields, listing, parts, syntax};

pub const SHORTENED: &str = "Output truncated: only its start was kept";
const VERDICT_LINES: usize = 6;
const VERDICT_BYTES: usize = 600;

/// The output as a terminal showed it. Of a very long one, the start and the end.
pub fn write(out: &mut Html, call: &Call, limit: usize) {
    let text = call.output.text.trim_start_matches('\n');
    if text.trim().is_empty() {
        return;
    }
    let painted = match fields::indented(text, call.output.shortened) {
        Some(json) => syntax::colour(json, "json"),
        None => ansi::colour(text),
    };
    let text = painted.text.trim_end();
    listing::scrolling(out, text, call.status == Status::Error, &mut |out| {
        out.markup("<div>");
        if parts::head(text, limit).len() == text.len() {
            block(out, &painted, 0..text.len());
        } else {
            let head = parts::head(text, limit - limit / 4).len();
            let tail = text.ceil_char_boundary(text.len() - limit / 4).max(head);
            block(out, &painted, 0..head);
            not_shown(out, &text[head..tail]);
            block(out, &painted, tail..text.len());
        }
        if !call.output_tail.is_empty() {
            parts::note(out, "Output truncated. This is how it ended:");
            let tail = ansi::colour(&call.output_tail);
            block(out, &tail, 0..tail.text.trim_end().len());
        }
        out.markup("</div>");
    });
    if call.output.shortened && call.output_tail.is_empty() {
        parts::note(out, SHORTENED);
    }
}

fn block(out: &mut Html, painted: &Painted, range: Range<usize>) {
    if !range.is_empty() {
        out.markup("<pre class=\"tc-output\"><code>");
        painted.write(out, range);
        out.markup("</code></pre>");
    }
}

pub fn not_shown(out: &mut Html, hidden: &str) {
    if !hidden.is_empty() {
        out.markup("<p class=\"tc-note\">Truncated: ").count(hidden.chars().count(), "character");
        out.markup(" not shown</p>");
    }
}

/// Draws at most `limit` characters of `text`, ending at a line where there is one, and says what is missing.
pub fn clipped(out: &mut Html, text: &str, limit: usize, draw: &mut dyn FnMut(&mut Html, &str)) {
    let head = parts::head(text, limit);
    let end = if head.len() == text.len() { head.len() } else { head.rfind('\n').map_or(head.len(), |at| at + 1) };
    if end > 0 || text.is_empty() {
        draw(out, &text[..end]);
    }
    not_shown(out, &text[end..]);
}

/// The last lines of a failure, which say what went wrong, for under its folded line.
pub fn verdict(out: &mut Html, call: &Call) {
    let painted = ansi::colour(if call.output_tail.is_empty() { &call.output.text } else { &call.output_tail });
    let text = painted.text.trim_end();
    let earliest = text.ceil_char_boundary(text.len().saturating_sub(VERDICT_BYTES));
    let line_starts = text.rmatch_indices('\n').map(|(newline, _)| newline + 1).chain([0]);
    let start = line_starts.take(VERDICT_LINES).take_while(|&start| start >= earliest).last();
    let cut_mid_line = start.is_none();
    let start = text.len() - text[start.unwrap_or(earliest)..].trim_start_matches('\n').len();
    if start < text.len() {
        out.markup("<pre class=\"tc-verdict\"><code>").markup_if(cut_mid_line, "…");
        painted.write(out, start..text.len());
        let end_is_lost = call.output.shortened && call.output_tail.is_empty();
        out.markup_if(end_is_lost, "\n<span class=\"tc-caption\">… the rest was truncated</span>");
        out.markup("</code></pre>");
    }
}
