//! Flat events, one a record, spelled either by `type` (`tool_use`, `tool_result`, `text`) or by `role` (`tool_call`,
//! `tool_result`, `user`, `assistant`).

use serde::{Deserialize, Serialize};

use super::{
    Dialect, Evidence,
    chat::{self, Chat},
    claude_code::results,
};
use crate::{json::Json, model::Role, pipeline::Emitter};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Events(Chat);

impl Dialect for Events {
    fn recognise(record: Json) -> Evidence {
        let [kind, role, name, tool, call_id, text, time] =
            record.pick(&["type", "role", "name", "tool", "tool_use_id", "text", "timestamp"]);
        match &*kind.or(role).text() {
            "tool_use" | "tool_call" | "tool_result" if call_id.is_string() => Evidence::Certain,
            "tool_use" | "tool_call" if name.or(tool).is_string() && record.get("input").exists() => Evidence::Certain,
            "text" if text.is_string() => Evidence::Certain,
            // A list of chat messages has no times.
            _ if time.exists() && !kind.exists() && chat::is_message(record, Role::NAMES) => Evidence::Likely,
            _ => Evidence::None,
        }
    }

    fn read(&mut self, record: Json, out: &mut Emitter) {
        self.0.each(record, out, read_event);
    }
}

fn read_event(chat: &mut Chat, event: Json, out: &mut Emitter) {
    let [kind, role, name, tool, call_id, id, input, text, content] =
        event.pick(&["type", "role", "name", "tool", "tool_use_id", "id", "input", "text", "content"]);
    match &*kind.or(role).text() {
        "tool_use" | "tool_call" => {
            chat.conversation.call(&call_id.or(id).text(), &name.or(tool).text(), input, out);
        }
        "tool_result" => results::read_alone(event, out),
        "text" => chat::say(Role::Assistant, "", text.or(content), out),
        "thinking" => chat::say(Role::Thinking, "", event.get("thinking").or(content), out),
        _ => chat.read_text(event, out),
    }
}
