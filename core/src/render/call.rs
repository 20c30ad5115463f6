//! What there is to draw of a call, gathered from its tool JSON and from whichever columns came with it.

use std::borrow::Cow;

use super::{parts, patch};
use crate::json::{Json, with_parsed};

/// How tool JSON ends a text that it shortened, and what it leaves of a diff.
pub const TRUNCATED: &str = "\n... [truncated]";
const DIFF_TOO_LARGE: &str = "[Diff too large to display]";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Shell,
    Read,
    Edit,
    Write,
    Search,
    Web,
    Agent,
    Todo,
    Mcp,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Success,
    Error,
    Denied,
    Interrupted,
    Pending,
    /// Not selected, or not one of ours.
    Unknown,
}

#[derive(Default)]
pub struct Text<'a> {
    pub text: Cow<'a, str>,
    pub shortened: bool,
}

pub struct Call<'a> {
    pub id: Cow<'a, str>,
    pub name: Cow<'a, str>,
    pub kind: Kind,
    pub status: Status,
    /// In the spelling of tool JSON, if there is any; for a kind without a view of its own, as the agent wrote it.
    pub input: Json<'a>,
    pub input_shortened: bool,
    pub command: Cow<'a, str>,
    pub path: Cow<'a, str>,
    pub prompt: Cow<'a, str>,
    pub output: Text<'a>,
    pub output_tail: Cow<'a, str>,
    pub content: Text<'a>,
    pub diff: Text<'a>,
    /// Whether the diff's line numbers are the file's.
    pub diff_is_placed: bool,
    pub lines_added: u64,
    pub lines_removed: u64,
    pub exit_code: Option<i64>,
    pub duration_ms: Option<u64>,
    pub media: Json<'a>,
    summary: Cow<'a, str>,
    cwd: Cow<'a, str>,
}

/// Reads a JSON column, which SQL hands over as text and JavaScript as a value.
pub fn with_column<T>(column: Json, read: impl FnOnce(Json) -> T) -> T {
    match column.str() {
        Some(text) => with_parsed(&text, read),
        None => read(column),
    }
}

/// The tool JSON in a row of calls or of messages, still to be read by [`with_column`].
pub fn tool_column(row: Json) -> Json {
    let [tool_json, tools] = ["tool_json", "tools"].map(|key| row.get(key));
    tool_json.or(tools)
}

/// Reads `row`: tool JSON itself, or a row with any of the columns of `tool_calls`.
pub fn with_call(row: Json, read: &mut dyn FnMut(&Call)) {
    let [input, media] = ["input", "media"].map(|key| row.get(key));
    with_column(tool_column(row), |tool| {
        with_column(input, |parsed| with_column(media, |media| read(&Call::new(row, tool, parsed.or(input), media))));
    });
}

impl<'a> Call<'a> {
    fn new(row: Json<'a>, tool: Json<'a>, whole_input: Json<'a>, media: Json<'a>) -> Self {
        let field = |key| row.get(key).or(tool.get(key));
        let count = |key| field(key).integer().and_then(|number| u64::try_from(number).ok());
        // A row's own column is whole. Only what tool JSON holds may have been shortened.
        let text = |key, flag| {
            let holder = if row.get(key).is_null() { tool } else { row };
            Text::new(holder.get(key), is_set(holder.get(flag)))
        };
        let name = field("name").text();
        let kind = Kind::new(&field("kind").text(), &name);
        let has_own_shape = !matches!(kind, Kind::Web | Kind::Mcp | Kind::Other);
        let input = if has_own_shape { tool.get("input").or(whole_input) } else { whole_input.or(tool.get("input")) };
        let argument = |key| row.get(key).or(input.get(key)).text();

        let mut content = text("content", "content_truncated");
        if (content.shortened || content.text.is_empty()) && whole_input.get("content").is_string() {
            content = Text::new(whole_input.get("content"), content.shortened && !tool.exists());
        }
        let output = text("output", "output_truncated");
        let diff = text("diff", "diff_truncated");
        let counts = count("lines_added").zip(count("lines_removed"));
        let status = Status::new(&field("status").text());
        let recounted = patch::recount(&diff.text, counts.is_some()).filter(|_| status.is_done());
        let (lines_added, lines_removed) = recounted.or(counts).unwrap_or_default();
        Call {
            id: field("tool_use_id").text(),
            name,
            kind,
            status,
            input,
            input_shortened: is_set(if whole_input.is_null() { tool } else { row }.get("input_truncated")),
            command: argument("command"),
            path: argument("file_path"),
            prompt: whole_input.get("prompt").or(input.get("prompt")).text(),
            output_tail: if output.shortened { field("output_tail").text() } else { Cow::default() },
            output,
            content,
            diff,
            diff_is_placed: matches!(&*field("diff_basis").text(), "file" | "recorded"),
            lines_added,
            lines_removed,
            exit_code: field("exit_code").integer(),
            duration_ms: count("duration_ms"),
            media,
            summary: field("summary").text(),
            cwd: row.get("cwd").text(),
        }
    }

    /// One line on what the call was about.
    pub fn subject(&self) -> String {
        let first_of = |keys: &[&str]| keys.iter().find_map(|key| self.input.get(key).str());
        let below_cwd = self.path.strip_prefix(&*self.cwd).filter(|_| !self.cwd.is_empty());
        let subject = match self.kind {
            _ if !self.summary.is_empty() => Some(Cow::from(&*self.summary)),
            Kind::Shell => Some(Cow::from(&*self.command)),
            Kind::Read | Kind::Edit | Kind::Write => {
                Some(below_cwd.and_then(|rest| rest.strip_prefix(['/', '\\'])).unwrap_or(&self.path).into())
            }
            Kind::Todo => None,
            _ => first_of(&["pattern", "url", "query", "title", "description"]).or_else(|| {
                let arguments = self.input.get("arguments").or(self.input);
                arguments.members().find_map(|(_, value)| value.str())
            }),
        };
        parts::one_line(&subject.unwrap_or_default(), 300)
    }

    /// The server and tool of an MCP call, where its name or input tells them apart.
    pub fn server_and_tool(&self) -> Option<(Cow<'_, str>, Cow<'_, str>)> {
        let [server, tool] = ["server_name", "tool_name"].map(|key| self.input.get(key).str());
        let from_name = || self.name.strip_prefix("mcp__").unwrap_or(&self.name).split_once("__");
        from_name().map(|(server, tool)| (server.into(), tool.into())).or(server.zip(tool))
    }

    pub fn todos(&self) -> impl Iterator<Item = Json<'a>> {
        self.input.get("todos").items()
    }
}

/// A flag, as JSON or as SQLite writes it.
pub fn is_set(flag: Json) -> bool {
    matches!(flag.raw(), "true" | "1")
}

impl<'a> Text<'a> {
    fn new(value: Json<'a>, shortened: bool) -> Self {
        let text = value.str().unwrap_or(if value.is_null() { "" } else { value.raw() }.into());
        match text.strip_suffix(TRUNCATED) {
            Some(kept) => Text { text: kept.to_owned().into(), shortened: true },
            None if text == DIFF_TOO_LARGE => Text { shortened: true, ..Text::default() },
            None => Text { text, shortened },
        }
    }
}

impl Kind {
    /// Tool JSON stored by other applications has no `kind`, and uses Claude Code's names.
    fn new(kind: &str, name: &str) -> Self {
        match if kind.is_empty() { name } else { kind } {
            "shell" | "Bash" => Kind::Shell,
            "read" | "Read" => Kind::Read,
            "edit" | "Edit" => Kind::Edit,
            "write" | "Write" => Kind::Write,
            "search" | "Grep" | "Glob" => Kind::Search,
            "web" | "WebFetch" | "WebSearch" => Kind::Web,
            "agent" | "Task" | "Agent" => Kind::Agent,
            "todo" | "TodoWrite" => Kind::Todo,
            word if word == "mcp" || word.starts_with("mcp__") => Kind::Mcp,
            _ => Kind::Other,
        }
    }

    pub fn word(self) -> &'static str {
        ["shell", "read", "edit", "write", "search", "web", "agent", "todo", "mcp", "other"][self as usize]
    }
}

impl Status {
    fn new(word: &str) -> Self {
        let known = [Status::Success, Status::Error, Status::Denied, Status::Interrupted, Status::Pending];
        known.into_iter().find(|status| status.word() == word).unwrap_or(Status::Unknown)
    }

    /// The call succeeded, for all that is known.
    pub fn is_done(self) -> bool {
        matches!(self, Status::Success | Status::Unknown)
    }

    pub fn went_wrong(self) -> bool {
        !self.is_done() && self != Status::Pending
    }

    pub fn word(self) -> &'static str {
        ["success", "error", "denied", "interrupted", "pending", "unknown"][self as usize]
    }
}
