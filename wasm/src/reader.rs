//! The transcript tables: any of them from one pass over content, or over several files in turn.

use js_sys::Array;
use toolcalls_core::{
    Needs, Once, Options, Origin, Parser,
    json::{Json, with_parsed},
    model::{Problem, Row},
    tables::{self, Column, Table},
};
use wasm_bindgen::prelude::*;

use crate::rows::Rows;

#[wasm_bindgen]
pub fn transcript_format(transcript: &[u8]) -> Option<String> {
    toolcalls_core::recognise(transcript).map(|format| format.name().into())
}

#[wasm_bindgen]
pub fn is_side_file(path: &str) -> bool {
    toolcalls_core::is_side_file(path)
}

/// A table and the columns wanted of it.
pub struct Selection {
    table: &'static Table,
    columns: Vec<&'static Column>,
}

impl Selection {
    /// `names` is an array of column names, or `true` for all.
    fn new(table: &str, names: Json) -> Result<Self, String> {
        let known_tables = || list(&mut tables::ALL.iter().map(|table| table.name));
        let table = tables::ALL
            .into_iter()
            .find(|known| known.name == table)
            .ok_or_else(|| format!("unknown table {table}; the tables are {}", known_tables()))?;
        if names.raw() == "true" {
            return Ok(Self { table, columns: table.columns().collect() });
        }
        if !names.is_array() {
            return Err(format!("columns must be an array of names, not {}", names.raw()));
        }
        let column = |name: Json| {
            table.columns().find(|column| column.name == name.text()).ok_or_else(|| {
                let known = list(&mut table.columns().map(|column| column.name));
                format!("unknown column {}; the columns of {} are {known}", name.raw(), table.name)
            })
        };
        Ok(Self { table, columns: names.items().map(column).collect::<Result<_, _>>()? })
    }

    /// The array of those of `rows` that are this table's.
    pub fn convert(&self, rows: &[Row]) -> Result<JsValue, JsValue> {
        let mut converted = Rows::default();
        for row in rows.iter().filter(|row| self.table.holds(row)) {
            converted.add(self.columns.iter().map(|column| (column.name, column.get(row))));
        }
        converted.finish()
    }
}

fn list(names: &mut dyn Iterator<Item = &str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

#[wasm_bindgen]
pub struct Reader {
    selections: Vec<Selection>,
    options: Options,
    needs: Needs,
    /// `None` before the first transcript, and for the rest of one that was refused.
    parser: Option<Parser>,
    path: Option<String>,
    once: Once,
    ready: Vec<Row>,
}

#[wasm_bindgen]
impl Reader {
    /// `tables` is a JSON object, of columns by table.
    #[wasm_bindgen(constructor)]
    pub fn new(tables: &str, options: &str) -> Result<Self, String> {
        let select = |tables: Json| tables.members().map(|(table, names)| Selection::new(&table, names)).collect();
        let selections: Result<Vec<_>, _> = with_parsed(tables, select);
        let selections = selections?;
        let needs = selections.iter().map(|selection| selection.table.needs(selection.columns.iter().copied()));
        Ok(Self {
            needs: needs.collect(),
            selections,
            options: Options::parse(options)?,
            parser: None,
            path: None,
            once: Once::default(),
            ready: Vec::new(),
        })
    }

    /// Ends the transcript being read and starts the next, which is content unless it has a path.
    pub fn start(&mut self, path: Option<String>, is_last: bool) -> Result<(), String> {
        self.feed(None)?;
        if is_last {
            self.once.start_last_transcript();
        }
        let origin = Origin { source: path.clone(), full_path: path.clone(), neighbours: None };
        self.parser = Some(Parser::new(&self.options, self.needs, origin));
        self.path = path;
        Ok(())
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.feed(Some(bytes))
    }

    pub fn end(&mut self) -> Result<(), String> {
        self.feed(None)?;
        self.once.finish(&mut self.ready);
        Ok(())
    }

    /// The rows not yet taken, as an array for each table.
    pub fn take(&mut self) -> Result<Array, JsValue> {
        let rows = std::mem::take(&mut self.ready);
        self.selections.iter().map(|selection| selection.convert(&rows)).collect()
    }

    /// `None` is the end of the transcript.
    fn feed(&mut self, bytes: Option<&[u8]>) -> Result<(), String> {
        let Some(parser) = &mut self.parser else { return Ok(()) };
        let verdict = if let Some(bytes) = bytes { parser.push(bytes) } else { parser.finish() };
        parser.take_rows().into_iter().for_each(|row| self.once.add(row, &mut self.ready));
        if bytes.is_none() || verdict.is_err() {
            self.parser = None;
        }
        verdict.or_else(|refusal| self.refuse(refusal))
    }

    /// As in a scan of a folder, a file that is no transcript is a problem and the others are read.
    fn refuse(&mut self, refusal: Problem) -> Result<(), String> {
        let Some(path) = &self.path else { return Err(refusal.message) };
        self.ready.push(Row::for_file(path, refusal));
        Ok(())
    }
}
