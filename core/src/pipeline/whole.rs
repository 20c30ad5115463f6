//! Reads a transcript that is all in memory.

use std::{slice::Chunks, vec};

use super::{Once, Origin, Parser};
use crate::{
    Format, Needs, Options,
    model::{Problem, Row},
};

/// It is pushed in parts that stay in the processor's cache.
const WINDOW: usize = 256 << 10;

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
    let (mut parsing, mut rows) = (Parsing::new(transcript, options, needs), Vec::new());
    while !parsing.has_ended {
        parsing.advance(&mut rows)?;
    }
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

/// The rows of [`parse`], each parsed only when it is asked for.
pub struct Parsing<'a> {
    windows: Chunks<'a, u8>,
    parser: Parser,
    once: Once,
    has_ended: bool,
    ready: vec::IntoIter<Row>,
}

impl<'a> Parsing<'a> {
    pub fn new(transcript: &'a [u8], options: &Options, needs: Needs) -> Self {
        let (parser, mut once) = (Parser::new(options, needs, Origin::default()), Once::default());
        once.start_last_transcript();
        Self { windows: transcript.chunks(WINDOW), parser, once, has_ended: false, ready: vec::IntoIter::default() }
    }

    fn advance(&mut self, rows: &mut Vec<Row>) -> Result<(), Problem> {
        let verdict = self.windows.next().map_or(Ok(()), |window| self.parser.push(window));
        self.has_ended = verdict.is_err() || self.windows.len() == 0;
        verdict?;
        if self.has_ended {
            self.parser.finish()?;
        }
        self.parser.take_rows().into_iter().for_each(|row| self.once.add(row, rows));
        if self.has_ended {
            self.once.finish(rows);
        }
        Ok(())
    }
}

impl Iterator for Parsing<'_> {
    type Item = Result<Row, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 && !self.has_ended {
            let mut rows = Vec::new();
            if let Err(refusal) = self.advance(&mut rows) {
                return Some(Err(refusal));
            }
            self.ready = rows.into_iter();
        }
        self.ready.next().map(Ok)
    }
}
