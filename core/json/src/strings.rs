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
    let text = dispatch!(Level::new(), simd => with_common_escapes(simd, literal));
    let text = text.map(|text| Unescaped { text, repaired: false });
    text.or_else(|| decode(quoted)).unwrap_or_else(|| Unescaped { text: literal.to_owned(), repaired: true })
}

/// Tool output is mostly text with an escape at each line's end. This copies it once, where serde_json would twice.
#[inline(always)]
fn with_common_escapes<S: Simd>(simd: S, literal: &str) -> Option<String> {
    const BLOCK: usize = 64;
    let (mut text, mut rest) = (String::with_capacity(literal.len()), literal);
    while !rest.is_empty() {
        // A block of fixed size is searched and copied in a few instructions, even if only its start is kept.
        let plain = if let Some(block) = rest.get(..BLOCK) {
            let plain = u8x64::from_slice(simd, block.as_bytes()).simd_eq(b'\\').to_bitmask().trailing_zeros() as usize;
            text.push_str(block);
            text.truncate(text.len() - BLOCK + plain);
            plain
        } else {
            let near = &rest[..rest.ceil_char_boundary(BLOCK)];
            let plain = near.bytes().position(|byte| byte == b'\\').unwrap_or(near.len());
            text.push_str(&near[..plain]);
            plain
        };
        rest = &rest[plain..];
        if let [b'\\', escape, ..] = rest.as_bytes() {
            text.push(match escape {
                b'n' => '\n',
                b'r' => '\r',
                b't' => '\t',
                b'"' => '"',
                b'\\' => '\\',
                _ => return None,
            });
            rest = &rest[2..];
        } else if rest == "\\" {
            return None;
        }
    }
    Some(text)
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
