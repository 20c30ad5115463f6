//! Turns a view back into JSON text that is always valid.

use std::{borrow::Cow, sync::LazyLock};

use memchr::memmem::Finder;
use serde::{Serialize, Serializer, de::IgnoredAny};
use serde_json::value::{RawValue, to_raw_value};

use super::{Document, Json, strings::unescape};

/// `text` as a JSON string.
pub fn quote(text: &str) -> String {
    write(text)
}

/// `value` as JSON. Its maps must have strings as keys.
pub fn write<T: Serialize + ?Sized>(value: &T) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// For `serialize_with` on a field that may be long, so that it is escaped by this crate's code.
pub fn serialize_long<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    quote_raw(text).serialize(serializer)
}

#[inline(never)]
fn quote_raw(text: &str) -> Box<RawValue> {
    to_raw_value(text).unwrap_or_default()
}

/// Appends `json` with an escape for each character beyond ASCII. JavaScript engines decode that several times faster.
pub fn push_ascii(out: &mut String, mut json: &str) {
    loop {
        let plain = json.as_bytes().chunks_exact(16).take_while(|chunk| chunk.is_ascii()).count() * 16;
        let plain = plain + json.as_bytes()[plain..].iter().take_while(|byte| byte.is_ascii()).count();
        out.push_str(&json[..plain]);
        let mut rest = json[plain..].chars();
        let Some(character) = rest.next() else { return };
        for &mut unit in character.encode_utf16(&mut [0; 2]) {
            let digit = |shift: u16| char::from(b"0123456789abcdef"[usize::from(unit >> shift & 15)]);
            out.extend(['\\', 'u', digit(12), digit(8), digit(4), digit(0)]);
        }
        json = rest.as_str();
    }
}

pub fn is_valid(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// Text that ought to be JSON, as JSON: itself if it is, `null` if it is blank, and else a string that holds it.
pub fn value_or_string(text: &str) -> Cow<'_, str> {
    match text.trim_ascii() {
        "" => "null".into(),
        // Past the limit on nesting, valid JSON has no outline.
        value if is_valid(value) && Document::parse(value).is_some() => value.into(),
        _ => quote(text).into(),
    }
}

impl<'a> Json<'a> {
    /// The value as written, except that a pretty-printed one is compacted and a damaged one is repaired.
    pub fn to_json(self) -> Cow<'a, str> {
        if memchr::memchr(b'\n', self.raw().as_bytes()).is_none() && self.is_sound() {
            return self.raw().into();
        }
        self.to_compact().into()
    }

    /// Valid JSON without spaces between values. An absent value is `null`.
    pub fn to_compact(self) -> String {
        let mut out = String::with_capacity(self.raw().len());
        self.write_compact(&mut out);
        out
    }

    /// The same text for equal values, whatever their spacing, escapes and order of keys.
    pub fn to_canonical(self) -> String {
        let join = |parts: Vec<String>| parts.join(",");
        if self.is_object() {
            let mut members: Vec<_> =
                self.members().map(|(key, value)| quote(&key) + ":" + &value.to_canonical()).collect();
            members.sort_unstable();
            format!("{{{}}}", join(members))
        } else if self.is_array() {
            format!("[{}]", join(self.items().map(Self::to_canonical).collect()))
        } else {
            self.str().map_or_else(|| self.to_compact(), |text| quote(&text))
        }
    }

    /// Valid JSON that holds no half of a surrogate pair.
    pub fn is_sound(self) -> bool {
        is_valid(self.raw()) && !self.has_lone_surrogate()
    }

    fn has_lone_surrogate(self) -> bool {
        static UNICODE_ESCAPE: LazyLock<Finder> = LazyLock::new(|| Finder::new(r"\u"));
        let bytes = self.raw().as_bytes();
        if !UNICODE_ESCAPE.find_iter(bytes).any(|at| matches!(bytes.get(at + 2), Some(b'd' | b'D'))) {
            return false;
        }
        if self.is_string() {
            unescape(self.raw()).repaired
        } else {
            self.keys_and_values().any(Self::has_lone_surrogate)
        }
    }

    fn write_compact(self, out: &mut String) {
        if self.is_object() {
            out.push('{');
            for (index, (key, value)) in self.members().enumerate() {
                out.extend([if index == 0 { "" } else { "," }, &quote(&key), ":"]);
                value.write_compact(out);
            }
            out.push('}');
        } else if self.is_array() {
            out.push('[');
            for (index, item) in self.items().enumerate() {
                out.push_str(if index == 0 { "" } else { "," });
                item.write_compact(out);
            }
            out.push(']');
        } else if self.is_null() {
            out.push_str("null");
        } else if self.is_sound() {
            out.push_str(self.raw());
        } else {
            out.push_str(&quote(&self.str().unwrap_or(self.raw().into())));
        }
    }
}
