//! Claude's `user` and `assistant` messages, which are the same in session files and in streams.

use serde::{Deserialize, Serialize};

use super::{prompts, results, tools::Tools};
use crate::{
    formats::blocks,
    json::Json,
    model::{Role, Tokens},
    pipeline::{Emitter, Identity, is_global},
};

/// The model named on messages that Claude Code made up itself.
const SYNTHETIC: &str = "<synthetic>";

/// One message with what its record adds.
#[derive(Clone, Copy)]
pub(in crate::formats) struct Turn<'a> {
    pub entry: Json<'a>,
    pub uuid: &'a str,
    pub message: Json<'a>,
    /// The tool's own account of its result.
    pub result: Json<'a>,
}

#[derive(Default, Serialize, Deserialize)]
pub(in crate::formats) struct Conversation {
    tools: Tools,
}

impl Conversation {
    pub fn read(&mut self, role: &str, turn: Turn, out: &mut Emitter) {
        match role {
            _ if !turn.message.is_object() => out.unexpected("an entry whose message is not an object"),
            "assistant" => self.read_assistant(turn, out),
            "user" => self.read_user(turn, out),
            _ => {}
        }
    }

    fn read_assistant(&mut self, turn: Turn, out: &mut Emitter) {
        let [id, model, content, usage, paused] =
            turn.message.pick(["id", "model", "content", "usage", "pausedResponses"]);
        let (id, model) = (id.text(), model.text());
        // A fork gives entries new uuids, but a response keeps its id.
        let response = if id.is_empty() { turn.uuid } else { &id };
        out.set_model(&model);
        for block in blocks::each(content) {
            let [kind, id, name, input, thinking] = block.pick(["type", "id", "name", "input", "thinking"]);
            let (role, text) = match &*kind.text() {
                "tool_use" | "server_tool_use" | "mcp_tool_use" => {
                    match name.str().filter(|name| !name.is_empty()) {
                        Some(name) => drop(out.call(&id.text(), &name, input, || self.tools.action(&name, input))),
                        None => out.unexpected("a tool call without a name"),
                    }
                    continue;
                }
                kind if kind.ends_with("_tool_result") => {
                    results::read(block, Json::default(), Json::default(), out);
                    continue;
                }
                "thinking" => (Role::Thinking, thinking),
                _ if model == SYNTHETIC && blocks::text(block).starts_with("No response requested.") => {
                    (Role::System, blocks::text(block))
                }
                _ => (Role::Assistant, blocks::text(block)),
            };
            if text.has_text() {
                out.message(role, Identity::PartOf(response), || text.text().into_owned().into());
            }
        }
        if usage.is_object() && model != SYNTHETIC {
            // An unmetered entry is a local copy, unless it is what is left of a response that was cut.
            let cut = response.strip_prefix("msg_cut_");
            if cut.is_some() || !turn.entry.get("isUnmetered").is_true() {
                let paused = paused.items().map(|response| blocks::tokens(response.get("usage")));
                let add = |sum: Tokens, tokens| sum.zip(tokens, i64::saturating_add);
                let response = cut.unwrap_or(response);
                // Claude's own statistics take the API's ids as unique across files; a proxy's `msg_1` is not.
                let is_api_id = response.strip_prefix("msg_").is_some_and(|rest| rest.parse::<u32>().is_err());
                out.usage_with_scope(response, is_api_id || is_global(response), || {
                    paused.fold(blocks::tokens(usage), add)
                });
            }
        }
    }

    fn read_user(&mut self, turn: Turn, out: &mut Emitter) {
        let content = turn.message.get("content");
        let is_result = |block: &Json| block.get("type").text() == "tool_result";
        let count = content.items().filter(is_result).count();
        // The entry's account can only be matched with a result if there is just one.
        let account = if count == 1 { turn.result } else { Json::default() };
        self.tools.learn(account, out);
        for block in content.items().filter(is_result) {
            results::read(block, turn.entry, account, out);
        }
        if blocks::each(content).count() > count {
            prompts::read(turn.entry, turn.uuid, content, true, out);
        }
    }
}
