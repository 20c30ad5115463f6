//! Turns one transcript's findings into the kinds of row that the query wants.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{emitter::Finding, once::merge_into, pairing::Pairing};
use crate::{
    Map, Needs,
    model::{Change, Data, Event, Place, Problem, ProblemKind, Role, Row, Session, Status, Time},
};

/// How many bytes of transcript an open call may hold up before later rows overtake it.
const PATIENCE: u64 = 16 << 20;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Assembler {
    #[serde(skip)]
    pub needs: Needs,
    #[serde(skip)]
    pub rows: Vec<Row>,
    /// Release each row as soon as it is complete, rather than in transcript order.
    pub is_eager: bool,
    pub pairing: Pairing,
    #[serde(skip)]
    sessions: Map<String, Row>,
    /// A response is sighted once per block, mostly in a row.
    last_usage: Option<Row>,
}

impl Assembler {
    pub fn new(needs: Needs, stand_in_time: Option<Time>) -> Self {
        let mut assembler = Self { needs, ..Self::default() };
        assembler.pairing.stand_in_time = stand_in_time;
        assembler
    }

    pub fn take(&mut self, mut place: Place, finding: Finding) {
        // A subagent may go on after the next prompt, but it still works for the one that started it.
        if let Some(parent) = place.context.parent_tool_use_id.as_deref().and_then(|id| self.pairing.open_call(id)) {
            place.prompt_uuid = parent.place.prompt_uuid.clone();
        }
        if self.needs.contains(Needs::EVENTS)
            && let Some(event) = self.event(&finding)
        {
            self.rows.push(Row { place: place.clone(), data: Data::Event(Box::new(event)) });
        }
        let patience_from = if self.is_eager { u64::MAX } else { place.offset.saturating_sub(PATIENCE) };
        match finding {
            Finding::Message(message) if self.needs.contains(Needs::MESSAGES) && message.role != Role::System => {
                self.pairing.add_message(place, message);
            }
            Finding::Message(_) | Finding::Fragment(_) => {}
            Finding::Call(call) => self.pairing.add_call(place, call),
            Finding::Result { call_id, outcome, .. } => self.pairing.add_result(place, call_id, outcome),
            Finding::Notice(notice) => self.pairing.add_notice(place.time, notice),
            Finding::Revision { call_id, status } => self.pairing.revise(call_id, status),
            Finding::Settlement => self.pairing.settle(),
            Finding::Usage(usage) => match &mut self.last_usage {
                Some(Row { data: Data::Usage(last), .. }) if last.key == usage.key => last.merge(&usage),
                last => self.rows.extend(last.replace(Row { place, data: Data::Usage(Box::new(usage)) })),
            },
            Finding::Session(facts) => self.add_session(place, facts),
            Finding::Problem(problem) => self.rows.push(Row { place, data: Data::Problem(problem) }),
        }
        self.pairing.release(patience_from, &mut |row| emit(&mut self.rows, self.needs, row));
    }

    /// Releases everything, and returns a problem for each result without a call.
    pub fn finish(&mut self) -> Vec<(Place, Problem)> {
        let orphans = self.pairing.finish(&mut |row| emit(&mut self.rows, self.needs, row));
        let message = |id| format!("the result for {id} has no call in this transcript");
        let problems =
            orphans.map(|(id, place)| (place, Problem::new(ProblemKind::OrphanResult, message(id)))).collect();
        self.rows.extend(self.last_usage.take());
        self.rows.append(&mut self.sessions.take_values());
        problems
    }

    fn add_session(&mut self, mut place: Place, mut facts: Box<Session>) {
        let Some(id) = place.context.session_id.clone() else { return };
        let cwd = place.context.cwd.as_deref().map(str::to_owned);
        *facts = Session { cwd, created_at: place.time, updated_at: place.time, ..*facts };
        if place.context.agent_id.is_some() {
            Arc::make_mut(&mut place.context).agent_id = None;
        }
        merge_into(&mut self.sessions, &id, Row { place, data: Data::Session(facts) });
    }

    fn event(&self, finding: &Finding) -> Option<Event> {
        let event = |key: &str, role| Event {
            key: key.to_owned(),
            role,
            content: None,
            tool: None,
            tool_use_id: None,
            input: None,
            is_error: None,
        };
        Some(match finding {
            Finding::Message(message) | Finding::Fragment(message) => {
                Event { content: Some(message.content.text.clone()), ..event(&message.uuid, message.role) }
            }
            Finding::Call(call) => Event {
                tool: Some(call.name.clone()),
                tool_use_id: Some(call.id.clone()),
                input: Some(call.input.clone()),
                ..event(&call.key, Role::ToolCall)
            },
            Finding::Result { key, call_id, outcome } => Event {
                content: Some(outcome.content.text.clone()),
                tool: self.pairing.open_call(call_id).and_then(Row::call).map(|call| call.name.clone()),
                tool_use_id: Some(call_id.clone()),
                is_error: Some(outcome.status != Status::Success),
                ..event(key, Role::ToolResult)
            },
            _ => return None,
        })
    }
}

fn emit(rows: &mut Vec<Row>, needs: Needs, row: Row) {
    let changes: Vec<_> = match &row.data {
        Data::Call(call) if needs.contains(Needs::CHANGES) => {
            let change = |(index, _)| Data::Change(Change { call: Arc::clone(call), index });
            call.changes().map(|edit| Row { place: row.place.clone(), data: change(edit) }).collect()
        }
        _ => Vec::new(),
    };
    if needs.intersects(Needs::CALLS | Needs::MESSAGES) {
        rows.push(row);
    }
    rows.extend(changes);
}
