//! The transcript tables: any of them from one pass over content, or over several files in turn.

use js_sys::{Array, Function};
use toolcalls_core::{
    Needs, Once, Options, Origin, Parser,
    json::with_parsed,
    model::{Problem, Row},
};
use wasm_bindgen::prelude::*;

use crate::{selection::Selection, side_files};

#[wasm_bindgen]
pub fn transcript_format(transcript: &[u8]) -> Option<String> {
    toolcalls_core::recognise(transcript).map(|format| format.name().into())
}

#[wasm_bindgen]
pub fn event_stats(transcript: &[u8], options: &str) -> Result<String, String> {
    let stats = toolcalls_core::live::event_stats(transcript, &Options::parse(options)?);
    Ok(stats.map_err(|refusal| refusal.message)?.to_json())
}

#[wasm_bindgen]
pub fn is_side_file(path: &str) -> bool {
    toolcalls_core::is_side_file(path)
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
        let mut selections = Vec::new();
        with_parsed(tables, |tables| {
            tables
                .members()
                .try_for_each(|(table, names)| Selection::new(&table, names).map(|new| selections.push(new)))
        })?;
        Ok(Self {
            needs: selections.iter().map(Selection::needs).collect(),
            selections,
            options: Options::parse(options)?,
            parser: None,
            path: None,
            once: Once::default(),
            ready: Vec::new(),
        })
    }

    /// Ends the transcript being read and starts the next, which is content unless it has a path.
    pub fn start(
        &mut self,
        path: Option<String>,
        is_last: bool,
        read_side_file: Option<Function>,
    ) -> Result<(), String> {
        self.feed(None)?;
        if is_last {
            self.once.start_last_transcript();
        }
        let neighbours = path.clone().zip(read_side_file).map(|(path, read)| side_files::beside(path, read));
        let origin = Origin { source: path.clone(), full_path: path.clone(), neighbours };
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
        self.selections.iter().map(|selection| selection.convert(&mut rows.iter())).collect()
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
