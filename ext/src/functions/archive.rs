//! `read_archive_rows`, the table that `sql/ingest.sql` reads.

use toolcalls_core::{
    Cell,
    archive::{self, WideColumn},
    json::{Json, with_parsed},
};

use super::transcript::declaration;
use crate::{
    adapter::{Rows, Safety, Signature, Table},
    files::{self, Ingested, Known, Mark},
};

/// Filled only in the row, of type `file`, that each file ends with.
const FILE_COLUMNS: [(&str, &str); 3] = [("stamp", "TEXT"), ("checkpoint", "TEXT"), ("was_resumed", "INTEGER")];

pub fn read_archive_rows() -> Table {
    let columns = archive::columns();
    Table {
        signature: Signature { name: "read_archive_rows", args: &["path", "known"], required: 1 },
        columns: columns.iter().map(|column| declaration(column.declared)).chain(FILE_COLUMNS).collect(),
        safety: Safety::DirectOnly,
        open: Box::new(|scan| {
            let entries = files::list(scan.args.bytes(0), scan.interrupt)?;
            let rest = files::read_changed(entries, known(&scan.args.text(1).unwrap_or_default()), scan.interrupt)?;
            Ok(Box::new(ArchiveRows { columns: archive::columns(), rest, current: None }))
        }),
    }
}

/// From a JSON array of `[path, stamp, checkpoint]`.
fn known(text: &str) -> Known {
    let mark = |file: Json| {
        let mut fields = file.items().map(Json::string);
        Some((fields.next()??, Mark { stamp: fields.next()?, checkpoint: fields.next()? }))
    };
    with_parsed(text, |files| files.items().filter_map(mark).collect())
}

struct ArchiveRows<I> {
    columns: Vec<WideColumn>,
    rest: I,
    current: Option<Ingested>,
}

impl<I: Iterator<Item = Result<Ingested, String>>> Rows for ArchiveRows<I> {
    fn advance(&mut self) -> Result<bool, String> {
        self.current = self.rest.next().transpose()?;
        Ok(self.current.is_some())
    }

    fn cell(&self, column: usize) -> Cell<'_> {
        fn text(text: Option<&str>) -> Cell<'_> {
            text.map_or(Cell::Null, |text| Cell::Text(text.into()))
        }
        let wide = self.columns.get(column);
        match &self.current {
            Some(Ingested::Row(row)) => wide.map_or(Cell::Null, |wide| wide.get(row)),
            Some(Ingested::File { source, mark, was_resumed }) => {
                match wide.map_or_else(|| FILE_COLUMNS[column - self.columns.len()].0, |wide| wide.declared.name) {
                    "row_type" => text(Some("file")),
                    "source" => text(Some(source)),
                    "stamp" => text(mark.stamp.as_deref()),
                    "checkpoint" => text(mark.checkpoint.as_deref()),
                    "was_resumed" => Cell::Bool(*was_resumed),
                    _ => Cell::Null,
                }
            }
            None => Cell::Null,
        }
    }
}
