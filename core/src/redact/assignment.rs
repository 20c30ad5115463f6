//! Secrets known by their place: the value of a telling name, or the password of a URL.
//!
//! `DB_PASSWORD=x` can only be a setting, so any value goes. `password = x` is usually code, so the value must be a
//! literal or look like no identifier.

use std::ops::Range;

use super::{MASK, escape_length, run_end, run_start, token, value};

/// The longest name, user name or sample of a bare value that is examined, which bounds the work at each separator.
const SAMPLE: usize = 256;

/// What a name says about its value.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    /// Something that a person may have chosen, so any text.
    Password,
    /// Something generated, or else no secret: parsers have tokens too.
    Token,
    /// A token only as an environment variable.
    Key,
    /// An HTTP scheme's name and then a token.
    Authorization,
}

/// Endings of names, in lower case and without punctuation. The first match decides.
#[rustfmt::skip]
const NAMES: &[(&str, Option<Holds>)] = &[
    ("password", Some(Holds::Password)), ("passwd", Some(Holds::Password)), ("passphrase", Some(Holds::Password)),
    ("secret", Some(Holds::Password)), ("secretkey", Some(Holds::Password)), ("apikey", Some(Holds::Password)),
    ("pagetoken", None), ("nexttoken", None), ("continuationtoken", None), ("publickey", None), ("publishablekey", None),
    ("token", Some(Holds::Token)), ("accesskey", Some(Holds::Token)), ("privatekey", Some(Holds::Token)),
    ("accountkey", Some(Holds::Token)), ("authkey", Some(Holds::Token)), ("signingkey", Some(Holds::Token)),
    ("encryptionkey", Some(Holds::Token)), ("masterkey", Some(Holds::Token)), ("secretkeybase", Some(Holds::Token)),
    ("clientkeydata", Some(Holds::Token)), ("amzsignature", Some(Holds::Token)), ("auth", Some(Holds::Key)),
    ("key", Some(Holds::Key)), ("authorization", Some(Holds::Authorization)),
];

/// Values that are types or switches.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "true", "false", "null", "none", "nil", "undefined", "yes", "no", "on", "off", "str", "string", "text", "bool",
    "boolean", "bytes", "int", "number", "any", "unknown", "required", "optional", "await", "new",
];

/// The secret after the `=` or `:` at `at`.
pub fn after_separator(text: &str, at: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let is_colon = bytes[at] == b':';
    let name_end = run_start(bytes, run_start(bytes, at, |byte| byte == b' '), |byte| b"\"'\\".contains(&byte));
    let name = name_before(text, name_end);
    let Some(holds) = holds(name) else { return is_colon.then(|| login_password(text, at)).flatten() };

    let separator_end = at + 1 + usize::from(matches!(bytes[at..], [b':', b'=', ..] | [b'=', b'>', ..]));
    if matches!(bytes.get(separator_end)?, b'=' | b':') {
        return None;
    }
    let start = run_end(bytes, separator_end, |byte| byte == b' ');
    let in_query = bytes[..name_end - name.len()].last().is_some_and(|byte| b"?&".contains(byte));
    let is_tight = !is_colon && name_end == at && start == at + 1;
    let is_variable = !name.bytes().any(|byte| byte.is_ascii_lowercase());
    let in_list = bytes[..name_end - name.len()].ends_with(b";") || in_query;
    let is_setting = is_variable || (is_tight && (in_list || name.starts_with("--")));
    if holds == Holds::Key && !is_setting && name != "_auth" {
        return None;
    }

    let stops: &[u8] = match (in_query, is_setting) {
        (true, _) => b"&#",
        (false, true) => b";",
        (false, false) => b";,",
    };
    let name_quote = text[name_end..at].trim_end();
    let follows_key = is_colon && name_quote.ends_with('"') && text[start..].starts_with(name_quote);
    let (span, is_literal) = match value::quoted(bytes, start, follows_key) {
        Some(span) => (span, true),
        // A bare value beside a quoted name is JSON's own, or code.
        None if !name_quote.is_empty() => return None,
        // `PASSWORD= make` sets nothing.
        None if !is_colon && name_end == at && !is_tight => return None,
        None => (bare_value(text, start, holds, stops)?, false),
    };
    let span = if holds == Holds::Authorization { without_scheme(text, span) } else { span };
    let value = &text[span.clone()];
    let is_typed_constant = is_colon && text[span.end..].starts_with(" = ");
    if !is_literal
        && !is_tight
        && (is_typed_constant || is_code(value) || bytes[..name_end - name.len()].ends_with(b":"))
    {
        return None;
    }
    let is_secret = match holds {
        Holds::Password if is_setting && (is_tight || is_literal) => true,
        Holds::Password if is_literal => !is_label(value),
        Holds::Password if is_identifier(value) => {
            is_colon && value::is_last_on_line(bytes, span.end) && is_plain_word(value)
        }
        Holds::Password => !is_label(value),
        Holds::Token if is_setting && is_tight => value.len() >= 6 && !value.bytes().all(|byte| byte.is_ascii_digit()),
        Holds::Authorization if span.start > start + 4 => {
            value.len() >= 8 && !is_plain_word(value) && !value.contains(' ')
        }
        Holds::Token | Holds::Key | Holds::Authorization => looks_generated(value),
    };
    (is_secret && !is_placeholder(value)).then_some(span)
}

/// The secret in `--password x`, where the flag's name starts at `at`.
pub fn after_flag(text: &str, at: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let name_end = run_end(bytes, at, is_name_byte);
    let holds = holds(&text[at..name_end]).filter(|_| bytes.get(name_end) == Some(&b' '))?;
    let span = value::quoted(bytes, name_end + 1, false).or_else(|| bare_value(text, name_end + 1, holds, b";"))?;
    let value = &text[span.clone()];
    // Help texts and prose put words here too.
    let is_secret =
        if holds == Holds::Password { !is_identifier(value) && !is_label(value) } else { looks_generated(value) };
    (is_secret && !value.starts_with('-') && !is_placeholder(value)).then_some(span)
}

/// The password in `scheme://user:password@host` or `curl -u user:password`, given the colon before it.
fn login_password(text: &str, colon: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let before = &bytes[colon.saturating_sub(SAMPLE)..colon];
    let before = &before[..run_start(before, before.len(), |byte| is_name_byte(byte) || b"%+@${}".contains(&byte))];
    let start = colon + 1;
    let end = if before.ends_with(b"//") || before.ends_with(b"\\/") {
        let authority = &bytes[start..value::bare_end(&bytes[..bytes.len().min(start + 8 * SAMPLE)], start, b"/<>")];
        let port_end = run_end(authority, 0, |byte| byte.is_ascii_digit());
        if port_end > 0 && authority.get(port_end).is_some_and(|byte| b"?#,;".contains(byte)) {
            return None;
        }
        start + authority.iter().rposition(|byte| *byte == b'@')?
    } else {
        let before = &before[..run_start(before, before.len(), |byte| b"\"'\\".contains(&byte))];
        if !before.ends_with(b" -u ") && !before.ends_with(b" --user ") {
            return None;
        }
        // `docker run -u 1000:1000` names a group.
        let line = &bytes[colon.saturating_sub(SAMPLE)..colon];
        line.windows(5).any(|word| word == b"curl ").then(|| value::bare_end(bytes, start, b";"))?
    };
    (!is_placeholder(&text[start..end])).then_some(start..end)
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-.".contains(&byte)
}

fn name_before(text: &str, end: usize) -> &str {
    let bytes = text.as_bytes();
    let start = run_start(bytes, end, is_name_byte);
    text.get(start + escape_length(bytes, start)..end).unwrap_or("")
}

fn holds(name: &str) -> Option<Holds> {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    if name.ends_with("_PASS") || name.ends_with("_PWD") || name == "Pwd" {
        return Some(Holds::Password);
    }
    let letters = || name.bytes().rev().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
    let last = letters().next()?;
    let matches =
        |ending: &str| ending.as_bytes().ends_with(&[last]) && letters().take(ending.len()).eq(ending.bytes().rev());
    NAMES.iter().find(|(ending, _)| matches(ending))?.1
}

/// An unquoted value without the punctuation after it, unless it is an expression.
fn bare_value(text: &str, start: usize, holds: Holds, stops: &[u8]) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let word_end = run_end(bytes, start, |byte| byte.is_ascii_alphabetic());
    let has_scheme = holds == Holds::Authorization && bytes.get(word_end) == Some(&b' ');
    let from = if has_scheme { word_end + 1 } else { start };
    let sample_end = value::bare_end(&bytes[..text.floor_char_boundary(from + SAMPLE)], from, stops);
    let sample = &text[from..sample_end];
    let after_path = sample.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.:?!&".contains(c));
    let is_member = sample.contains('.') && sample.split(['.', ',', ')']).all(is_identifier);
    if after_path.starts_with(['(', '[', '<']) || is_member || is_placeholder(sample) {
        return None;
    }
    let end = if sample.len() < SAMPLE - 8 { sample_end } else { value::bare_end(bytes, from, stops) };
    Some(start..run_start(bytes, end, |byte| b",.:)]}\\".contains(&byte)).max(start))
}

fn without_scheme(text: &str, span: Range<usize>) -> Range<usize> {
    text[span.clone()].find(' ').map_or(span.start, |space| span.start + space + 1)..span.end
}

/// Whether the value only stands for a secret: a variable, a template, a mask or a path.
fn is_placeholder(value: &str) -> bool {
    let is_variable =
        |name: &str| name.starts_with(['{', '(']) || name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
    value.chars().all(|c| c.is_ascii_punctuation() || c == ' ')
        || matches!(value, "!0" | "!1")
        || value.starts_with(['<', '{', '[', '('])
        || ["%s", "%q", "%v", "%(", "#{", "./", "~/", "your_", "your-", "YOUR_"]
            .iter()
            .any(|start| value.starts_with(start))
        || value.trim_start_matches('\\').strip_prefix('$').is_some_and(is_variable)
        || value.ends_with("...")
        || value.ends_with("***")
        || value.contains(MASK.trim_end_matches(']'))
        || KEYWORDS.iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// Whether a bare value is a type, a path, a constant's name or a small number in some programming language.
fn is_code(value: &str) -> bool {
    let is_number_type =
        matches!(value.as_bytes(), [b'u' | b'i' | b'f', rest @ ..] if matches!(rest, b"8" | b"16" | b"32" | b"64"));
    is_number_type
        || value.contains("::")
        || matches!(value, "*const" | "*mut")
        || (value.starts_with("0x") && value.len() < 16)
        || value.parse::<i16>().is_ok()
        || (value.contains('_') && value.bytes().all(is_name_byte) && token::is_words(value.as_bytes()))
}

fn is_identifier(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_?!&".contains(&byte))
}

fn is_plain_word(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_lowercase()) && !is_label(value)
}

/// Whether the value talks about a secret, as in `"password": "Enter your password"` or `apiKey: "API_KEY"`.
fn is_label(value: &str) -> bool {
    let is_sentence = value.split(' ').nth(5).is_some();
    is_sentence
        || (!value.contains(|c: char| c.is_ascii_digit())
            && value.split([' ', '_']).any(|word| word.len() <= 10 && holds(word).is_some()))
}

fn looks_generated(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let longest_part = value.split(['_', '-', '.', '/', ':']).map(str::len).max().unwrap_or(0);
    let is_mixed = has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic);
    !value.contains(' ') && value.len() >= 12 && if is_mixed { longest_part >= 6 } else { longest_part >= 32 }
}
