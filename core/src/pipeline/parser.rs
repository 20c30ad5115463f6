//! The push parser that every host drives.

use serde::{Deserialize, Serialize};

use super::{Origin, interpreter::Interpreter};
use crate::{
    Format, Needs, Options,
    model::{Problem, Row, Time},
    records::{Presplit, Records},
};

/// A checkpoint holds the unfinished record at the end; a larger one is not worth storing.
const MAX_UNFINISHED_IN_CHECKPOINT: usize = 256 << 10;

/// Takes one transcript's bytes in any chunking and gives its rows, which a [`super::Once`] then makes unique.
/// An error means that the content as a whole cannot be read; damage within it is only a row.
#[derive(Serialize, Deserialize)]
pub struct Parser {
    records: Records,
    interpreter: Interpreter,
}

impl Parser {
    pub fn new(options: &Options, needs: Needs, origin: Origin) -> Self {
        Self { records: Records::default(), interpreter: Interpreter::new(options, needs, origin) }
    }

    /// Gives each row as soon as it is complete, even while an earlier call is still open.
    pub fn eager(mut self) -> Self {
        self.interpreter.assembler.is_eager = true;
        self
    }

    /// Waits for a transcript to start through any amount of other text, which it reports at once.
    pub(crate) fn patient(mut self) -> Self {
        self.interpreter.recogniser.is_patient = true;
        self
    }

    /// The time for the records to come that have none. A live stream sets it before each push.
    pub(crate) fn set_arrival_time(&mut self, time: Option<Time>) {
        self.interpreter.out.default_time = time;
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.records.push(bytes, &mut |at, piece| self.interpreter.take(at, piece));
        self.interpreter.verdict()
    }

    /// The same as [`Parser::push`], given `Presplit::new(bytes)`, which another thread may have made.
    pub fn push_presplit(&mut self, bytes: &[u8], presplit: &Presplit) -> Result<(), Problem> {
        self.records.push_presplit(bytes, presplit, &mut |at, piece| self.interpreter.take(at, piece));
        self.interpreter.verdict()
    }

    pub fn finish(&mut self) -> Result<(), Problem> {
        self.records.finish(&mut |at, piece| self.interpreter.take(at, piece));
        self.interpreter.finish();
        self.interpreter.verdict()
    }

    pub fn format(&self) -> Option<Format> {
        self.interpreter.format()
    }

    /// The rows that are complete and have not been taken.
    pub fn take_rows(&mut self) -> Vec<Row> {
        std::mem::take(&mut self.interpreter.assembler.rows)
    }

    /// The calls and messages that are not complete or wait behind one that is not, as they stand and in no order.
    pub fn held_rows(&self) -> impl Iterator<Item = &Row> {
        self.interpreter.assembler.pairing.held()
    }

    /// The state after the bytes so far, for [`Parser::resume`] of this same build. The rows that
    /// [`Parser::finish`] then gives must be kept: a resumed parser gives only what has changed since, and of a session
    /// only the new part. It has also forgotten which calls have closed, so it may give a repeated one again.
    pub fn checkpoint(&self) -> Option<String> {
        let is_worthwhile = self.format().is_some() && self.records.unfinished_len() <= MAX_UNFINISHED_IN_CHECKPOINT;
        is_worthwhile.then(|| serde_json::to_string(self).ok())?
    }

    pub fn resume(checkpoint: &str, needs: Needs, origin: Origin) -> Option<Self> {
        let mut parser: Self = serde_json::from_str(checkpoint).ok()?;
        let Interpreter { out, assembler, .. } = &mut parser.interpreter;
        (out.needs, out.origin, assembler.needs) = (needs, origin, needs);
        assembler.pairing.after_restore();
        out.name_session();
        Some(parser)
    }
}
