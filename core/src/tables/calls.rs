//! `tool_calls`: one row per call, paired with its result.

use super::{Column, Table, Type::*, flag, integer, json, media, place::*, text, time};
use crate::{
    Needs,
    model::{Basis, Kind, Status},
};

pub(super) const TOOL_USE_ID: Column = Column::new("tool_use_id", Text, |row| text(&row.call()?.id)).not_null();
pub(super) const IS_TODO: Column =
    Column::new("is_todo", Bool, |row| flag(row.call().is_some_and(|call| call.action.kind() == Kind::Todo)))
        .not_null()
        .needing(Needs::ACTION);
pub(super) const TOOL_JSON: Column =
    Column::new("tool_json", Json, |row| json(row.call()?.tool_json(&row.place.context)))
        .not_null()
        .needing(Needs::WHOLE_TOOL_JSON);

pub static TOOL_CALLS: Table = Table {
    name: "tool_calls",
    read_name: "read_tool_calls",
    rows: Needs::CALLS,
    own_columns: &[
        Column::new("key", Text, |row| text(&row.call()?.key)).not_null(),
        TOOL_USE_ID,
        PARENT_TOOL_USE_ID,
        Column::new("name", Text, |row| text(&row.call()?.name)).not_null(),
        Column::new("kind", OneOf(Kind::NAMES), |row| text(row.call()?.action.kind().name()))
            .not_null()
            .needing(Needs::ACTION),
        Column::new("status", OneOf(Status::NAMES), |row| text(row.call()?.status().name())).not_null(),
        Column::new("exit_code", Integer, |row| integer(row.call()?.exit_code()?)),
        Column::new("summary", Text, |row| text(row.call()?.action.summary(row.place.context.cwd.as_deref())?))
            .needing(Needs::ACTION),
        Column::new("file_path", Text, |row| text(row.call()?.action.file_path()?)).needing(Needs::ACTION),
        Column::new("command", Text, |row| text(row.call()?.action.command()?)).needing(Needs::ACTION),
        Column::new("input", Json, |row| json(&row.call()?.input)).not_null().needing(Needs::INPUT),
        Column::new("output", Text, |row| text(row.call()?.output()?)).needing(Needs::OUTPUT),
        Column::new("media", Json, |row| media(&row.call()?.outcome.as_ref()?.content.media)).needing(Needs::MEDIA),
        Column::new("diff", Text, |row| text(row.call()?.diff(&row.place.context)?)).needing(Needs::DIFFS),
        Column::new("diff_basis", OneOf(Basis::NAMES), |row| text(row.call()?.diff_basis(&row.place.context)?.name()))
            .needing(Needs::DIFFS),
        Column::new("lines_added", Integer, |row| integer(row.call()?.line_counts(&row.place.context)?.0))
            .needing(Needs::DIFFS),
        Column::new("lines_removed", Integer, |row| integer(row.call()?.line_counts(&row.place.context)?.1))
            .needing(Needs::DIFFS),
        IS_TODO,
        CREATED_AT,
        Column::new("finished_at", Text, |row| time(row.call()?.finished_at)),
        Column::new("duration_ms", Integer, |row| integer(row.call()?.duration_ms?)),
        Column::new("model", Text, |row| text(row.place.context.model.as_deref()?)),
        CWD,
        TOOL_JSON,
        Column::new("started_agent_id", Text, |row| text(row.call()?.started_agent()?)),
    ],
};
