//! The few lines shown under a folded call that did not succeed.

use std::ops::Range;

use super::{call::Call, html::Html, output};
use crate::model::Status;

const MOST_LINES: usize = 6;
const MOST_BYTES: usize = 600;

pub fn write(out: &mut Html, call: &Call) {
    let (kept, tail) = (&*call.output.text, &*call.output_tail);
    let (source, excerpt): (&str, fn(&str) -> Range<usize>) = match call.status {
        // A tail much shorter than the limit is all that was cut, so the last lines begin before it.
        Status::Error if !tail.is_empty() && tail.len() < MOST_BYTES.min(kept.len() / 8) => {
            (&[kept, tail].concat(), ending)
        }
        Status::Error if !tail.is_empty() => (tail, ending),
        Status::Error => (without_envelope(call), ending),
        Status::Denied => (kept, reason),
        _ => return,
    };
    let painted = output::paint(source, call.kind);
    let range = excerpt(painted.text.trim_end());
    if range.is_empty() {
        return;
    }
    let starts_a_line = range.start == 0 || painted.text[..range.start].ends_with('\n');
    out.markup("<pre class=\"tc-verdict\"><code>").markup_if(!starts_a_line, "…");
    painted.write(out, range);
    let end_is_lost = call.output.shortened && tail.is_empty();
    out.markup_if(end_is_lost, "\n<span class=\"tc-caption\">… the rest was truncated</span>").markup("</code></pre>");
}

/// The error itself, without the wrapping that only repeats the folded line.
fn without_envelope<'a>(call: &'a Call) -> &'a str {
    let text = call.output.text.trim_end();
    let text = text.trim_start_matches("<tool_use_error>").trim_end_matches("</tool_use_error>");
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let stated = first.strip_prefix("Exit code ").and_then(|code| code.parse().ok());
    if stated.is_some() && stated == call.exit_code { rest } else { text }
}

/// The last lines, which is where a test run or a compiler says what went wrong.
fn ending(text: &str) -> Range<usize> {
    let earliest = text.ceil_char_boundary(text.len().saturating_sub(MOST_BYTES));
    let line_starts = text.rmatch_indices('\n').map(|(newline, _)| newline + 1).chain([0]);
    let start = line_starts.take(MOST_LINES).take_while(|&start| start >= earliest).last().unwrap_or(earliest);
    text.len() - text[start..].trim_start_matches('\n').len()..text.len()
}

/// The person's reason, which the next reply answers. It follows a stock line that ends in a colon.
fn reason(text: &str) -> Range<usize> {
    let Some((_, rest)) = text.split_once('\n').filter(|(stock, _)| stock.trim_end().ends_with(':')) else {
        return 0..0;
    };
    let rest = rest.trim_start_matches("<feedback>\n");
    let reason = rest.split("\n\n").next().unwrap_or_default().trim_end_matches("\n</feedback>");
    let start = text.len() - rest.len();
    start..start + reason.floor_char_boundary(MOST_BYTES)
}
