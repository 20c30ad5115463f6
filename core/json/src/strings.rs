//! Decodes JSON strings, including those that JavaScript cut in the middle of an emoji.

use std::{borrow::Cow, fmt};

use serde::{Deserializer, de::Visitor};

pub(super) struct Unescaped {
    pub text: String,
    pub repaired: bool,
}

/// Decodes a quoted string. One with an escape that JSON does not know is kept as written.
pub(super) fn unescape(quoted: &str) -> Unescaped {
    let literal = &quoted[1..quoted.len() - 1];
    let text = with_common_escapes(literal).map(|text| Unescaped { text, repaired: false });
    text.or_else(|| decode(quoted)).unwrap_or_else(|| Unescaped { text: literal.to_owned(), repaired: true })
}

/// Tool output is mostly text with an escape at each line's end. This copies it once, where serde_json would twice.
fn with_common_escapes(literal: &str) -> Option<String> {
    let (mut text, mut from) = (String::with_capacity(literal.len()), 0);
    for at in memchr::memchr_iter(b'\\', literal.as_bytes()) {
        let Some(plain) = literal.get(from..at) else { continue };
        text.push_str(plain);
        text.push(match literal.as_bytes().get(at + 1)? {
            b'n' => '\n',
            b't' => '\t',
            b'"' => '"',
            b'\\' => '\\',
            _ => return None,
        });
        from = at + 2;
    }
    Some(text + &literal[from..])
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
