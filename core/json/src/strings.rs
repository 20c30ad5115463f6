//! Encodes and decodes JSON strings, including those that JavaScript cut in the middle of an emoji.

use std::{borrow::Cow, fmt};

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use serde::{Deserializer, de::Visitor};

use super::buffer::{BLOCK, Buffer, window};

pub(super) const LONGEST_ESCAPE: usize = r"\u0000".len();

pub(super) struct Unescaped {
    pub text: String,
    pub repaired: bool,
}

/// Decodes a quoted string. One with an escape that JSON does not know is kept as written.
pub(super) fn unescape(quoted: &str) -> Unescaped {
    let literal = &quoted[1..quoted.len() - 1];
    let text = dispatch!(Level::new(), simd => with_common_escapes(simd, literal.as_bytes()));
    let text = text.map(|text| Unescaped { text, repaired: false });
    text.or_else(|| decode(quoted)).unwrap_or_else(|| Unescaped { text: literal.to_owned(), repaired: true })
}

/// Tool output is mostly text with an escape or two in each line. This takes those a block at a time, and leaves a
/// string with any other kind to serde_json.
#[inline(always)]
fn with_common_escapes<S: Simd>(simd: S, literal: &[u8]) -> Option<String> {
    const MEANINGS: [u8; 256] = {
        let mut meanings = [0; 256];
        (meanings[b'n' as usize], meanings[b'r' as usize], meanings[b't' as usize]) = (b'\n', b'\r', b'\t');
        (meanings[b'"' as usize], meanings[b'\\' as usize]) = (b'"', b'\\');
        meanings
    };
    let (mut text, mut start) = (Buffer::default(), 0);
    text.reserve(literal.len());
    let mut padded = [0; _];
    while let Some(rest @ [_, ..]) = literal.get(start..) {
        let window = window(rest, &mut padded);
        let mut backslashes = u8x64::from_slice(simd, &window[..BLOCK]).simd_eq(b'\\').to_bitmask();
        let mut from = 0;
        while backslashes != 0 {
            let at = backslashes.trailing_zeros() as usize;
            let meaning = Some(MEANINGS[usize::from(window[at + 1])]).filter(|&meaning| meaning != 0)?;
            text.put_range(window, from, at);
            text.put(&[meaning], 1);
            from = at + 2;
            backslashes &= !(0b11 << at);
        }
        let end = rest.len().min(BLOCK).max(from);
        text.put_range(window, from, end);
        start += end;
    }
    to_string(text.as_bytes())
}

/// Appends `text` as a JSON string, spelled as serde_json would.
pub(super) fn push_quoted(out: &mut Buffer, text: &[u8]) {
    out.reserve(text.len() + text.len() / 8 + LONGEST_ESCAPE * BLOCK);
    out.put(b"\"", 1);
    dispatch!(Level::new(), simd => push_escaped(simd, out, text));
    out.put(b"\"", 1);
}

#[inline(always)]
fn push_escaped<S: Simd>(simd: S, out: &mut Buffer, text: &[u8]) {
    const CONTROLS: &[u8; 32] = b"uuuuuuuubtnufruuuuuuuuuuuuuuuuuu";
    let mut padded = [0; _];
    for rest in (0..text.len()).step_by(BLOCK).map(|start| &text[start..]) {
        let (window, end) = (window(rest, &mut padded), rest.len().min(BLOCK));
        out.reserve(LONGEST_ESCAPE * end);
        let bytes = u8x64::from_slice(simd, &window[..BLOCK]);
        let mut special = (bytes.simd_lt(b' ') | bytes.simd_eq(b'"') | bytes.simd_eq(b'\\')).to_bitmask();
        let mut from = 0;
        while special != 0 {
            let at = special.trailing_zeros() as usize;
            out.put_range(window, from, at);
            match *CONTROLS.get(usize::from(window[at])).unwrap_or(&window[at]) {
                b'u' => out.put(&unicode_escape(window[at].into()), LONGEST_ESCAPE),
                letter => out.put(&[b'\\', letter], 2),
            }
            (from, special) = (at + 1, special & (special - 1));
        }
        out.put_range(window, from, end);
    }
}

#[inline(always)]
pub(super) fn unicode_escape(unit: u16) -> [u8; LONGEST_ESCAPE] {
    let digit = |shift: u16| b"0123456789abcdef"[usize::from(unit >> shift & 15)];
    [b'\\', b'u', digit(12), digit(8), digit(4), digit(0)]
}

/// Checking with vector instructions and copying is quicker than `String::from_utf8`.
pub(super) fn to_string(bytes: &[u8]) -> Option<String> {
    simdutf8::basic::from_utf8(bytes).ok().map(str::to_owned)
}

/// At least the first `len` bytes of what the unquoted `literal` says, if it is that long.
pub(super) fn opening(literal: &str, len: usize) -> Cow<'_, str> {
    let plain = &literal[..literal.ceil_char_boundary(len)];
    if !plain.contains('\\') {
        return plain.into();
    }
    // A cut inside an escape does not decode; one of the next few falls between two.
    let enough = len * LONGEST_ESCAPE;
    let mut cuts = (enough..enough + LONGEST_ESCAPE).map(|end| &literal[..literal.ceil_char_boundary(end)]);
    cuts.find_map(|cut| decode(&format!("\"{cut}\""))).map_or(plain.into(), |opening| opening.text.into())
}

fn decode(quoted: &str) -> Option<Unescaped> {
    // Asked for a string, serde_json refuses a lone surrogate; asked for bytes, it gives the three of WTF-8.
    serde_json::Deserializer::from_str(quoted).deserialize_bytes(Wtf8).ok()
}

struct Wtf8;

impl Visitor<'_> for Wtf8 {
    type Value = Unescaped;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Unescaped, E> {
        if let Some(text) = to_string(bytes) {
            return Ok(Unescaped { text, repaired: false });
        }
        let surrogate = |invalid: &[u8]| if invalid.first() == Some(&0xED) { "\u{FFFD}" } else { "" };
        let text = bytes.utf8_chunks().flat_map(|chunk| [chunk.valid(), surrogate(chunk.invalid())]).collect();
        Ok(Unescaped { text, repaired: true })
    }
}
