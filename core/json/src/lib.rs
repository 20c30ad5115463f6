//! A lazy, tolerant view of JSON. A missing value or one of the wrong type reads as absent, a repeated key keeps its
//! last value, and nothing is decoded (by serde_json) until it is asked for.
//!
//! ```
//! use toolcalls_json::Document;
//!
//! let document = Document::parse(r#"{"name": "Bash", "input": {"command": "ls"}}"#).unwrap();
//! let [name, input] = document.root().pick(["name", "input"]);
//! assert_eq!(name.text(), "Bash");
//! assert_eq!(input.get("command").string().as_deref(), Some("ls"));
//! assert_eq!(input.get("timeout").integer(), None);
//! ```
//!
//! This is a crate of its own so that WebAssembly builds can optimise it for speed and the rest of core for size.
//! There, a function that is generic or inlined would be compiled as part of its caller.

#![forbid(unsafe_code)]

mod outline;
mod strings;
mod write;

use std::{borrow::Cow, ops::Range};

pub use outline::MAX_DEPTH;
pub use outline::{Extent, Mark, Outline};
pub use write::{is_valid, push_ascii, quote, serialize_long, value_or_string, write};

/// JSON text with its outline.
pub struct Document<'a> {
    text: &'a str,
    marks: Vec<Mark>,
}

impl<'a> Document<'a> {
    /// `None` unless `text` is one whole value.
    pub fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim_ascii();
        let mut outline = Outline::default();
        let whole = if text.starts_with(['{', '[']) {
            matches!(outline.scan(text.as_bytes()), Extent::Complete { len, .. } if len == text.len())
        } else {
            is_valid(text)
        };
        whole.then_some(Self { text, marks: outline.marks })
    }

    pub fn root(&self) -> Json<'_> {
        Json::new(self.text, &self.marks)
    }
}

/// Calls `read` on the value in `text`, which is absent if the text is not JSON.
pub fn with_parsed<T>(text: &str, read: impl FnOnce(Json) -> T) -> T {
    read(Document::parse(text).as_ref().map(Document::root).unwrap_or_default())
}

/// One value, or by default the absence of one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Json<'a> {
    raw: &'a str,
    /// From the opening bracket to the closing one. Any other value has at most the mark that ends it.
    marks: &'a [Mark],
}

impl<'a> Json<'a> {
    pub fn new(raw: &'a str, marks: &'a [Mark]) -> Self {
        Self { raw, marks }
    }

    /// The value as written; empty if absent.
    pub fn raw(self) -> &'a str {
        self.raw
    }

    /// Present, even if only as `null`.
    pub fn exists(self) -> bool {
        !self.raw.is_empty()
    }

    /// Absent or `null`.
    pub fn is_null(self) -> bool {
        matches!(self.raw, "" | "null")
    }

    pub fn is_object(self) -> bool {
        self.raw.starts_with('{')
    }

    pub fn is_array(self) -> bool {
        self.raw.starts_with('[')
    }

    pub fn is_string(self) -> bool {
        self.literal().is_some()
    }

    pub fn is_true(self) -> bool {
        self.raw == "true"
    }

    /// This value, unless it is absent or `null`.
    pub fn or(self, other: Self) -> Self {
        if self.is_null() { other } else { self }
    }

    /// A string's content. Half of a surrogate pair becomes U+FFFD.
    pub fn str(self) -> Option<Cow<'a, str>> {
        let literal = self.literal()?;
        Some(if self.may_have_escapes() { strings::unescape(self.raw).text.into() } else { literal.into() })
    }

    pub fn string(self) -> Option<String> {
        self.str().map(Cow::into_owned)
    }

    /// A string's content, or `""` for anything else.
    pub fn text(self) -> Cow<'a, str> {
        self.str().unwrap_or_default()
    }

    /// Whether this is a string with something in it, without decoding it.
    pub fn has_text(self) -> bool {
        self.literal().is_some_and(|literal| !literal.is_empty())
    }

    /// Whether this is a string that opens with `prefix`. Only the opening is decoded.
    pub fn starts_with(self, prefix: &str) -> bool {
        self.literal().is_some_and(|literal| strings::opening(literal, prefix.len()).starts_with(prefix))
    }

    /// At least the first `len` bytes of a string's content, or `""` for anything else.
    pub fn opening(self, len: usize) -> Cow<'a, str> {
        strings::opening(self.literal().unwrap_or_default(), len)
    }

    pub fn number(self) -> Option<f64> {
        serde_json::from_str(self.raw).ok()
    }

    /// A number without its fraction.
    pub fn integer(self) -> Option<i64> {
        if self.is_null() {
            return None;
        }
        serde_json::from_str(self.raw).ok().or_else(|| self.number().map(|number| number as i64))
    }

    /// A number of things, such as tokens: 0 unless it is a plausible one, so that no sum of them can overflow.
    /// Proxies and exports write some as strings.
    pub fn count(self) -> i64 {
        let count = self.integer().or_else(|| self.str()?.parse().ok());
        count.filter(|count| (0..1 << 40).contains(count)).unwrap_or(0)
    }

    /// An object's value for `key`. To read several, [`Json::pick`] is quicker.
    pub fn get(self, key: &str) -> Self {
        self.pick([key])[0]
    }

    /// An object's values for `keys`, in one pass.
    #[inline(always)]
    pub fn pick<const N: usize>(self, keys: [&str; N]) -> [Self; N] {
        let mut values = [Self::default(); N];
        self.pick_into(&keys, &mut values);
        values
    }

    #[inline(never)]
    fn pick_into(self, keys: &[&str], values: &mut [Self]) {
        let length_bit = |len: usize| 1u64 << (len % 64);
        let lengths = keys.iter().fold(0, |bits, key| bits | length_bit(key.len() + 2));
        let mut children = self.children(self.is_object());
        while let Some((key, value)) = children.next_span().zip(children.next_span()) {
            let quoted = children.bytes(&key);
            let found = match quoted {
                _ if key.marks.first().is_none_or(|end| end.follows_escape) => {
                    let key = children.value(&key).text();
                    keys.iter().position(|wanted| *wanted == key)
                }
                // Most keys are not wanted, and their length alone says so.
                [b'"', key @ .., b'"'] if lengths & length_bit(quoted.len()) != 0 => keys.iter().position(|wanted| {
                    let wanted = wanted.as_bytes();
                    wanted.len() == key.len() && wanted.first() == key.first() && wanted == key
                }),
                _ => None,
            };
            if let Some(index) = found {
                values[index] = children.value(&value);
            }
        }
    }

    /// An object's keys and values, in the order written.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        let mut children = self.children(self.is_object());
        std::iter::from_fn(move || Some((children.next()?.text(), children.next()?)))
    }

    /// An array's items.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.children(self.is_array()).filter(|item| item.exists())
    }

    /// How many bytes into `outer` this value starts, if it is part of it.
    pub fn offset_in(self, outer: Self) -> Option<usize> {
        self.raw.as_ptr().addr().checked_sub(outer.raw.as_ptr().addr()).filter(|&offset| offset < outer.raw.len())
    }

    #[inline]
    fn children(self, wanted: bool) -> Children<'a> {
        let marks = if wanted { self.marks } else { &[] };
        Children { raw: self.raw, base: marks.first().map_or(0, |mark| mark.at), marks }
    }

    /// What stands between a string's quotes.
    #[inline]
    fn literal(self) -> Option<&'a str> {
        self.raw.strip_prefix('"')?.strip_suffix('"')
    }

    #[inline]
    fn may_have_escapes(self) -> bool {
        self.marks.first().map_or_else(|| self.raw.contains('\\'), |end| end.follows_escape)
    }
}

/// What stands between a container's own marks: its items, or its keys and values in turn.
struct Children<'a> {
    raw: &'a str,
    base: u32,
    /// From the mark before the next child.
    marks: &'a [Mark],
}

/// A child that has been found but not yet looked at.
struct Span<'a> {
    range: Range<usize>,
    marks: &'a [Mark],
}

impl<'a> Children<'a> {
    #[inline(always)]
    fn next_span(&mut self) -> Option<Span<'a>> {
        let [before, next, ..] = self.marks else { return None };
        let marks = self.marks.get(1..next.span as usize + 2)?;
        let (start, end, used) =
            if next.span == 0 { (before.at + 1, next.at, 1) } else { (next.at, marks.last()?.at + 1, marks.len() + 1) };
        self.marks = self.marks.get(used..)?;
        Some(Span { range: (start - self.base) as usize..(end - self.base) as usize, marks })
    }

    #[inline(always)]
    fn bytes(&self, span: &Span) -> &'a [u8] {
        self.raw.as_bytes().get(span.range.clone()).unwrap_or_default().trim_ascii()
    }

    #[inline(always)]
    fn value(&self, span: &Span<'a>) -> Json<'a> {
        Json { raw: self.raw.get(span.range.clone()).unwrap_or_default().trim_ascii(), marks: span.marks }
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Json<'a>;

    #[inline]
    fn next(&mut self) -> Option<Json<'a>> {
        self.next_span().map(|span| self.value(&span))
    }
}
