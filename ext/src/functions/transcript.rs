//! Each transcript table twice: `NAME(transcript)` over content and `read_NAME(path)` over files.

use toolcalls_core::{
    Cell, Needs, Options,
    model::{Problem, ProblemKind, Row},
    tables::{self, Column, Type},
};

use crate::{
    adapter::{Args, Rows, Safety, Scalar, Scan, Signature, Table},
    files,
};

pub const FORMAT: Scalar = Scalar {
    signature: Signature { name: "transcript_format", args: &["transcript"], required: 1 },
    call: |args| {
        let format = args.bytes(0).and_then(toolcalls_core::recognise);
        Ok(format.map_or(Cell::Null, |format| Cell::Text(format.name().into())))
    },
};

pub const EVENT_STATS: Scalar = Scalar {
    signature: Signature { name: "event_stats", args: &["transcript", "options"], required: 1 },
    call: |args| {
        let Some(content) = args.bytes(0) else { return Ok(Cell::Null) };
        let stats = toolcalls_core::live::event_stats(content, &options(args)?);
        Ok(Cell::Json(stats.map_err(|refusal| explain(refusal, content, &tables::TRANSCRIPT_EVENTS))?.to_json().into()))
    },
};

pub fn of_content(table: &'static tables::Table) -> Table {
    Table {
        signature: Signature { name: table.name, args: &["transcript", "options"], required: 1 },
        columns: table.columns().map(declaration).collect(),
        safety: Safety::Innocuous,
        open: Box::new(move |scan| {
            let content = scan.args.bytes(0).unwrap_or_default();
            let rows = toolcalls_core::parse(content, &options(&scan.args)?, needs(table, scan));
            let rows = rows.map_err(|refusal| explain(refusal, content, table))?;
            Ok(TranscriptRows::boxed(table, rows.into_iter().map(Ok)))
        }),
    }
}

pub fn of_files(table: &'static tables::Table) -> Table {
    Table {
        signature: Signature { name: table.read_name, args: &["path", "options"], required: 1 },
        columns: table.columns().map(declaration).collect(),
        safety: Safety::DirectOnly,
        open: Box::new(move |scan| {
            let options = options(&scan.args)?;
            let entries = files::list(scan.args.bytes(0), scan.interrupt)?;
            Ok(TranscriptRows::boxed(table, files::read(entries, options, needs(table, scan), scan.interrupt)?))
        }),
    }
}

fn options(args: &Args) -> Result<Options, String> {
    args.text(1).map_or(Ok(Options::default()), |text| Options::parse(&text))
}

pub(super) fn declaration(column: &Column) -> (&'static str, &'static str) {
    (column.name, if matches!(column.ty, Type::Integer | Type::Bool) { "INTEGER" } else { "TEXT" })
}

fn needs(table: &tables::Table, scan: Scan) -> Needs {
    let is_used = |position: usize| scan.used_columns >> position.min(63) & 1 == 1;
    table.needs(table.columns().enumerate().filter(|(position, _)| is_used(*position)).map(|(_, column)| column))
}

fn explain(refusal: Problem, content: &[u8], table: &tables::Table) -> String {
    let may_be_path = content.len() < 4096 && !content.iter().any(|byte| b"\n\0{".contains(byte));
    if refusal.kind == ProblemKind::NotATranscript && may_be_path {
        format!("{}. The argument is a transcript's content; for a path, use {}", refusal.message, table.read_name)
    } else {
        refusal.message
    }
}

struct TranscriptRows<I> {
    columns: Vec<&'static Column>,
    rest: I,
    current: Option<Row>,
}

impl<'a, I: Iterator<Item = Result<Row, String>> + 'a> TranscriptRows<I> {
    fn boxed(table: &tables::Table, rest: I) -> Box<dyn Rows + 'a> {
        Box::new(Self { columns: table.columns().collect(), rest, current: None })
    }
}

impl<I: Iterator<Item = Result<Row, String>>> Rows for TranscriptRows<I> {
    fn advance(&mut self) -> Result<bool, String> {
        self.current = self.rest.next().transpose()?;
        Ok(self.current.is_some())
    }

    fn cell(&self, column: usize) -> Cell<'_> {
        self.current.as_ref().map_or(Cell::Null, |row| self.columns[column].get(row))
    }
}
