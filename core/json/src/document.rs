//! Finds values by the marks of their text's outline.

use std::borrow::Cow;

use super::{Extent, Mark, Outline, is_valid};

/// JSON text with its outline.
pub struct Document<'a> {
    text: &'a str,
    marks: Cow<'a, [Mark]>,
}

static NOTHING: Document = Document { text: "", marks: Cow::Borrowed(&[]) };

impl<'a> Document<'a> {
    /// `marks` are those of a complete scan of `text`.
    pub fn outlined(text: &'a str, marks: &'a [Mark]) -> Self {
        Self { text, marks: marks.into() }
    }

    /// `None` unless `text` is one whole value.
    pub fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim_ascii();
        let mut outline = Outline::default();
        let whole = if text.starts_with(['{', '[']) {
            matches!(outline.scan(text.as_bytes()), Extent::Complete { len, .. } if len == text.len())
        } else {
            is_valid(text)
        };
        whole.then_some(Self { text, marks: outline.marks.into() })
    }

    pub fn root(&self) -> Json<'_> {
        Json { document: self, mark: 0 }
    }
}

/// Calls `read` on the value in `text`, which is absent if the text is not JSON.
pub fn with_parsed<T>(text: &str, read: impl FnOnce(Json) -> T) -> T {
    read(Document::parse(text).as_ref().unwrap_or(&NOTHING).root())
}

/// One value, or by default the absence of one. It is two words, so that it is passed in registers.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    document: &'a Document<'a>,
    /// The index of its opening bracket, or else of the mark that ends it. A lone scalar has no marks.
    mark: usize,
}

impl Default for Json<'_> {
    fn default() -> Self {
        NOTHING.root()
    }
}

impl<'a> Json<'a> {
    /// The value as written; empty if absent.
    pub fn raw(self) -> &'a str {
        let Document { text, marks } = self.document;
        let Some(mark) = marks.get(self.mark) else { return text };
        if mark.span > 0 {
            &text[mark.at as usize..=marks[self.mark + mark.span as usize].at as usize]
        } else {
            text[marks[self.mark - 1].at as usize + 1..mark.at as usize].trim_ascii()
        }
    }

    pub fn is_object(self) -> bool {
        self.bracket() == Some(b'{')
    }

    pub fn is_array(self) -> bool {
        self.bracket() == Some(b'[')
    }

    /// An object's value for `key`. To read several, [`Json::pick`] is quicker.
    pub fn get(self, key: &str) -> Self {
        self.pick(&[key])[0]
    }

    /// An object's values for `keys`, in one pass.
    #[inline(never)]
    pub fn pick<const N: usize>(self, keys: &[&str; N]) -> [Self; N] {
        let mut values = [Self::default(); N];
        self.pick_into(keys, &mut values);
        values
    }

    #[inline(never)]
    fn pick_into(self, keys: &[&str], values: &mut [Self]) {
        if !self.is_object() {
            return;
        }
        let length_bit = |len: usize| 1u64 << (len % 64);
        let lengths = keys.iter().fold(0, |bits, key| bits | length_bit(key.len()));
        let (text, marks) = (self.document.text.as_bytes(), &*self.document.marks);
        let mut before = self.mark;
        let marks = &marks[..=before + marks[before].span as usize];
        while let Some([opening, colon, value, ..]) = marks.get(before..) {
            let found = match text[opening.at as usize + 1..colon.at as usize].trim_ascii() {
                _ if colon.follows_escape => {
                    let key = Self { mark: before + 1, ..self }.text();
                    keys.iter().position(|wanted| *wanted == key)
                }
                // Most keys are not wanted, and their length alone says so.
                [b'"', key @ .., b'"'] if lengths & length_bit(key.len()) != 0 => keys
                    .iter()
                    .position(|wanted| wanted.len() == key.len() && wanted.bytes().zip(key).all(|(a, &b)| a == b)),
                _ => None,
            };
            if let Some(index) = found {
                values[index] = Self { mark: before + 2, ..self };
            }
            before += 2 + value.width();
        }
    }

    /// An object's keys and values, in the order written.
    pub fn members(self) -> Members<'a> {
        Members(self.children(b'{'))
    }

    /// An array's items.
    pub fn items(self) -> Items<'a> {
        self.children(b'[')
    }

    /// An object's keys and values in turn, or an array's items.
    pub(super) fn keys_and_values(self) -> Items<'a> {
        self.children(self.bracket().unwrap_or_default())
    }

    pub(super) fn may_have_escapes(self) -> bool {
        self.document.marks.get(self.mark).is_none_or(|end| end.follows_escape)
    }

    fn children(self, bracket: u8) -> Items<'a> {
        let span = if self.bracket() == Some(bracket) { self.document.marks[self.mark].span as usize } else { 0 };
        Items { next: Self { mark: self.mark + 1, ..self }, last_mark: self.mark + span }
    }

    #[inline]
    fn bracket(self) -> Option<u8> {
        let mark = self.document.marks.get(self.mark).filter(|mark| mark.span > 0)?;
        self.document.text.as_bytes().get(mark.at as usize).copied()
    }
}

pub struct Items<'a> {
    next: Json<'a>,
    last_mark: usize,
}

impl<'a> Items<'a> {
    /// What stands between the next two of the container's own marks, which may be nothing.
    fn next_place(&mut self) -> Option<Json<'a>> {
        let place = Some(self.next).filter(|next| next.mark <= self.last_mark)?;
        self.next.mark += 1 + place.document.marks[place.mark].width();
        Some(place)
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Json<'a>;

    fn next(&mut self) -> Option<Json<'a>> {
        std::iter::from_fn(|| self.next_place()).find(|item| item.exists())
    }
}

pub struct Members<'a>(Items<'a>);

impl<'a> Iterator for Members<'a> {
    type Item = (Cow<'a, str>, Json<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        Some((self.0.next_place()?.text(), self.0.next_place()?))
    }
}
