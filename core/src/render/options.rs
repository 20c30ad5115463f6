//! How to draw, as hosts pass it: a JSON object.

use super::Scanner;
use crate::{
    Format,
    json::{Json, quote, with_parsed},
};

const KEYS: &str = "layout, open, theme, line_numbers, max_output, redact, title, format";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    Unified,
    Split,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    #[default]
    Auto,
    Light,
    Dark,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub layout: Layout,
    /// Unfolds or folds every call. Otherwise short diffs, todo lists and images are unfolded.
    pub open: Option<bool>,
    pub theme: Theme,
    /// `false` for a diff whose numbers are not its file's. A call's snippet diff never has any.
    pub line_numbers: bool,
    /// The most characters drawn of one output, file or diff in a call.
    pub max_output: usize,
    /// Whether credentials are replaced. Otherwise they are in a page and are not in a fragment.
    pub redact: Option<bool>,
    /// A page's title.
    pub title: Option<String>,
    /// The format of transcript content, when it is not to be recognised.
    pub format: Option<Format>,
    /// Finds the tokens to colour. It is the host's choice, and no key of the object.
    pub scanner: Scanner,
}

impl Default for Options {
    fn default() -> Self {
        Self::new(super::scan)
    }
}

impl Options {
    pub fn new(scanner: Scanner) -> Self {
        Options {
            layout: Layout::Unified,
            open: None,
            theme: Theme::Auto,
            line_numbers: true,
            max_output: 100_000,
            redact: None,
            title: None,
            format: None,
            scanner,
        }
    }

    /// Reads a JSON object with the fields' names as keys. Empty text, `null` and a `null` value mean the default.
    pub fn with_json(mut self, json: &str) -> Result<Self, String> {
        with_parsed(json, |object| {
            if !object.is_object() && !matches!(json.trim(), "" | "null") {
                return Err(r#"options must be a JSON object, such as {"layout": "split"}"#.to_owned());
            }
            for (key, value) in object.members().filter(|(_, value)| !value.is_null()) {
                self.set(&key, value)?;
            }
            Ok(self)
        })
    }

    fn set(&mut self, key: &str, value: Json) -> Result<(), String> {
        let expected = |what: &str| format!("option {key} must be {what}, not {}", value.raw());
        let flag = || match value.raw() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(expected("true or false")),
        };
        let text = || value.string().ok_or_else(|| expected("text"));
        match (key, &*value.text()) {
            ("layout", "unified") => self.layout = Layout::Unified,
            ("layout", "split") => self.layout = Layout::Split,
            ("layout", _) => return Err(expected(r#""unified" or "split""#)),
            ("theme", "auto") => self.theme = Theme::Auto,
            ("theme", "light") => self.theme = Theme::Light,
            ("theme", "dark") => self.theme = Theme::Dark,
            ("theme", _) => return Err(expected(r#""auto", "light" or "dark""#)),
            ("open", _) => self.open = Some(flag()?),
            ("line_numbers", _) => self.line_numbers = flag()?,
            ("redact", _) => self.redact = Some(flag()?),
            ("title", _) => self.title = Some(text()?),
            ("format", _) => {
                let mut parsing = crate::Options::default();
                parsing.set(key, value)?;
                self.format = parsing.format;
            }
            ("max_output", _) => {
                let limit =
                    value.integer().filter(|&limit| limit >= 0).ok_or_else(|| expected("a number, 0 or more"))?;
                self.max_output = usize::try_from(limit).unwrap_or(usize::MAX);
            }
            _ => return Err(format!("unknown option {}; the options are {KEYS}", quote(key))),
        }
        Ok(())
    }
}

impl Theme {
    pub(super) fn attribute(self) -> &'static str {
        match self {
            Theme::Auto => "",
            Theme::Light => " data-theme=\"light\"",
            Theme::Dark => " data-theme=\"dark\"",
        }
    }
}
