//! The push parser that every host drives.

use serde::{Deserialize, Serialize};

use super::{Once, Origin, interpreter::Interpreter};
use crate::{
    Format, Needs, Options,
    model::{Problem, Row, Time},
    records::{Presplit, Records},
};

/// Whole content is pushed in parts that stay in the processor's cache.
const WINDOW: usize = 256 << 10;

/// A checkpoint holds the unfinished record at the end; a larger one is not worth storing.
const MAX_UNFINISHED_IN_CHECKPOINT: usize = 256 << 10;

/// Takes one transcript's bytes in any chunking and gives its rows, which a [`Once`] then makes unique.
/// An error means that the content as a whole cannot be read; damage within it is only a row.
#[derive(Serialize, Deserialize)]
pub struct Parser {
    records: Records,
    interpreter: Interpreter,
}

/// The rows of a whole transcript, each once and in order.
///
/// ```
/// use toolcalls_core::{Needs, Options, parse};
///
/// let transcript = r#"{"type": "assistant", "sessionId": "s",
///     "message": {"content": [{"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "ls"}}]}}"#;
/// let rows = parse(transcript.as_bytes(), &Options::default(), Needs::CALLS | Needs::ACTION).unwrap();
/// assert_eq!(rows[0].call().unwrap().action.command(), Some("ls"));
/// ```
pub fn parse(transcript: &[u8], options: &Options, needs: Needs) -> Result<Vec<Row>, Problem> {
    let mut parser = Parser::new(options, needs, Origin::default());
    let (mut once, mut rows) = (Once::default(), Vec::new());
    once.start_last_transcript();
    let mut collect = |parser: &mut Parser| parser.take_rows().into_iter().for_each(|row| once.add(row, &mut rows));
    for window in transcript.chunks(WINDOW) {
        parser.push(window)?;
        collect(&mut parser);
    }
    parser.finish()?;
    collect(&mut parser);
    once.finish(&mut rows);
    Ok(rows)
}

/// The format of a transcript, from as little of it as shows that.
pub fn recognise(transcript: &[u8]) -> Option<Format> {
    let mut parser = Parser::new(&Options::default(), Needs::empty(), Origin::default());
    let is_settled = transcript.chunks(4 << 10).any(|part| parser.push(part).is_err() || parser.format().is_some());
    if !is_settled {
        parser.finish().ok()?;
    }
    parser.format()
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
