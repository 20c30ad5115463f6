//! Decodes JSON strings, including those that JavaScript cut in the middle of an emoji.

use std::{borrow::Cow, fmt};

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use serde::{Deserializer, de::Visitor};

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
    const BLOCK: usize = 64;
    const MEANINGS: [u8; 256] = {
        let mut meanings = [0; 256];
        (meanings[b'n' as usize], meanings[b'r' as usize], meanings[b't' as usize]) = (b'\n', b'\r', b'\t');
        (meanings[b'"' as usize], meanings[b'\\' as usize]) = (b'"', b'\\');
        meanings
    };
    let (mut text, mut start) = (Vec::with_capacity(literal.len() + 2 * BLOCK), 0);
    let mut padded = [0; 2 * BLOCK + 1];
    while let Some(rest @ [_, ..]) = literal.get(start..) {
        let window: &[u8; 2 * BLOCK + 1] = rest.first_chunk().unwrap_or_else(|| {
            padded = [0; _];
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        });
        // Copying a fixed size takes a few instructions, even if only the start is kept.
        let mut copy = |from: usize, to: usize, escaped: Option<u8>| {
            let len = text.len() + to - from;
            text.extend_from_slice(&window[from..][..BLOCK]);
            text.truncate(len);
            text.extend(escaped);
        };
        let mut backslashes = u8x64::from_slice(simd, &window[..BLOCK]).simd_eq(b'\\').to_bitmask();
        let mut from = 0;
        while backslashes != 0 {
            let at = backslashes.trailing_zeros() as usize;
            let meaning = Some(MEANINGS[usize::from(window[at + 1])]).filter(|&meaning| meaning != 0)?;
            copy(from, at, Some(meaning));
            from = at + 2;
            backslashes &= !(0b11 << at);
        }
        let end = rest.len().min(BLOCK).max(from);
        copy(from, end, None);
        start += end;
    }
    simdutf8::basic::from_utf8(&text).ok().map(str::to_owned)
}

/// At least the first `len` bytes of what the unquoted `literal` says, if it is that long.
pub(super) fn opening(literal: &str, len: usize) -> Cow<'_, str> {
    const LONGEST_ESCAPE: usize = r"\u0000".len();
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
        if let Ok(text) = simdutf8::basic::from_utf8(bytes) {
            return Ok(Unescaped { text: text.to_owned(), repaired: false });
        }
        let surrogate = |invalid: &[u8]| if invalid.first() == Some(&0xED) { "\u{FFFD}" } else { "" };
        let text = bytes.utf8_chunks().flat_map(|chunk| [chunk.valid(), surrogate(chunk.invalid())]).collect();
        Ok(Unescaped { text, repaired: true })
    }
}
