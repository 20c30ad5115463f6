//! The `options` argument, which is the same JSON object in SQL and in JavaScript.

use serde::{Deserialize, Serialize};

use crate::{
    Format,
    json::{Document, Json, quote},
    model::Time,
};

const KEYS: &str = "format, max_output, max_content, max_diff, default_time, session_id, threads";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Options {
    /// Recognised from the content if `None`.
    pub format: Option<Format>,
    pub limits: Limits,
    /// For records without a time.
    pub default_time: Option<Time>,
    /// For transcripts that name no session.
    pub session_id: Option<String>,
    /// All cores if `None`. Only hosts that read files use it.
    pub threads: Option<usize>,
}

/// How many characters `tool_json` keeps.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub max_output: usize,
    pub max_content: usize,
    pub max_diff: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_output: 10_000, max_content: 10_000, max_diff: 5_000 }
    }
}

impl Options {
    /// The error names the option and the fix.
    pub fn parse(text: &str) -> Result<Self, String> {
        let document = Document::parse(text).filter(|document| document.root().is_object());
        let document = document.ok_or(r#"options must be a JSON object, such as '{"max_output": 500}'"#)?;
        let mut options = Self::default();
        document.root().members().try_for_each(|(key, value)| options.set(&key, value))?;
        Ok(options)
    }

    /// Sets one option; `null` leaves it as it is.
    pub fn set(&mut self, key: &str, value: Json) -> Result<(), String> {
        let expected = |what: &str| format!("option {key} must be {what}, not {}", value.raw());
        let count = |least: usize| {
            let count = value.raw().parse::<u64>().ok().map(|count| usize::try_from(count).unwrap_or(usize::MAX));
            count.filter(|&count| count >= least).ok_or_else(|| expected(&format!("a whole number from {least}")))
        };
        match key {
            _ if value.is_null() && KEYS.split(", ").any(|known| known == key) => {}
            "format" => {
                let unknown = || expected(&format!("one of {}", Format::NAMES.join(", ")));
                self.format = Some(Format::from_name(&value.text()).ok_or_else(unknown)?);
            }
            "max_output" => self.limits.max_output = count(0)?,
            "max_content" => self.limits.max_content = count(0)?,
            "max_diff" => self.limits.max_diff = count(0)?,
            "default_time" => {
                let time = Time::from_json(value).ok_or_else(|| expected("a time such as 2026-01-31T12:00:00Z"))?;
                self.default_time = Some(time);
            }
            "session_id" => self.session_id = Some(value.string().ok_or_else(|| expected("a string"))?),
            "threads" => self.threads = Some(count(1)?),
            _ => return Err(format!("unknown option {}; the options are {KEYS}", quote(key))),
        }
        Ok(())
    }
}
