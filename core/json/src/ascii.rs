//! JSON with an escape for each character beyond ASCII, which JavaScript engines decode several times faster.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::{
    buffer::{BLOCK, Buffer, window},
    quote,
    strings::{self, LONGEST_ESCAPE},
};

#[derive(Default)]
pub struct AsciiJson(Buffer);

impl AsciiJson {
    /// Appends JSON, or a part of some.
    pub fn push(&mut self, json: &str) {
        if json.len() < BLOCK && json.is_ascii() {
            return self.0.extend(json.as_bytes());
        }
        dispatch!(Level::new(), simd => self.escape(simd, json));
    }

    /// Appends `text` as a string.
    pub fn push_quoted(&mut self, text: &str) {
        if text.is_ascii() { strings::push_quoted(&mut self.0, text.as_bytes()) } else { self.push(&quote(text)) }
    }

    /// Starts a member of the open object. `key` must need no escapes.
    pub fn push_key(&mut self, key: &str) {
        self.0.reserve(2);
        self.0.put(b",", usize::from(self.0.as_bytes().last() != Some(&b'{')));
        self.0.put(b"\"", 1);
        self.0.extend(key.as_bytes());
        self.0.put(b"\":", 2);
    }

    pub fn as_str(&self) -> &str {
        simdutf8::basic::from_utf8(self.0.as_bytes()).unwrap_or_default()
    }

    #[inline(always)]
    fn escape<S: Simd>(&mut self, simd: S, mut json: &str) {
        let mut padded = [0; _];
        while !json.is_empty() {
            let window = window(json.as_bytes(), &mut padded);
            let beyond_ascii = u8x64::from_slice(simd, &window[..BLOCK]).simd_ge(0x80).to_bitmask();
            let plain = json.len().min(beyond_ascii.trailing_zeros() as usize);
            self.0.reserve(BLOCK + 2 * LONGEST_ESCAPE);
            self.0.put_range(window, 0, plain);
            let mut rest = json[plain..].chars();
            if let Some(character) = (beyond_ascii != 0).then(|| rest.next()).flatten() {
                for &mut unit in character.encode_utf16(&mut [0; 2]) {
                    self.0.put(&strings::unicode_escape(unit), LONGEST_ESCAPE);
                }
            }
            json = rest.as_str();
        }
    }
}
