//! The push parser that every host drives.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Emitter, Once,
    assembler::Assembler,
    recogniser::{Held, Recogniser},
};
use crate::{
    Format, Needs, Options,
    formats::{Evidence, Reader},
    json::{Json, with_parsed},
    model::{Problem, ProblemKind, Row, Time},
    records::{Piece, Position, Presplit, Records},
};

/// Whole content is pushed in parts that stay in the processor's cache.
const WINDOW: usize = 256 << 10;

/// A checkpoint holds the unfinished record at the end; a larger one is not worth storing.
const MAX_UNFINISHED_IN_CHECKPOINT: usize = 256 << 10;

/// Where a transcript comes from. Content has no origin.
#[derive(Clone, Default)]
pub struct Origin {
    /// The path as the user gave it.
    pub source: Option<String>,
    /// Set for a regular file.
    pub full_path: Option<String>,
    pub neighbours: Option<Arc<dyn Neighbours>>,
}

/// The files that an agent keeps beside a transcript.
pub trait Neighbours: Send + Sync {
    /// The file reached by going `up` from the transcript's folder, then through `names`: plain names, none a link.
    fn read(&self, up: usize, names: &[&str]) -> Option<Vec<u8>>;
}

impl Origin {
    /// The file's name, then those of the folders that hold it, innermost first.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.full_path.iter().flat_map(|path| path.rsplit(['/', '\\']))
    }

    pub(crate) fn read_neighbour(&self, up: usize, names: &[&str]) -> Option<String> {
        Some(String::from_utf8_lossy(&self.neighbours.as_ref()?.read(up, names)?).into_owned())
    }
}

/// Takes one transcript's bytes in any chunking and gives its rows, which a [`Once`] then makes unique.
/// An error means that the content as a whole cannot be read; damage within it is only a row.
#[derive(Serialize, Deserialize)]
pub struct Parser {
    records: Records,
    interpreter: Interpreter,
}

#[derive(Serialize, Deserialize)]
struct Interpreter {
    reader: Option<Reader>,
    out: Emitter,
    assembler: Assembler,
    #[serde(skip)]
    recogniser: Recogniser,
    #[serde(skip)]
    refusal: Option<Problem>,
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
    let (mut parser, mut once, mut rows) =
        (Parser::new(options, needs, Origin::default()), Once::default(), Vec::new());
    once.start_last_transcript();
    for window in transcript.chunks(WINDOW).map(Some).chain([None]) {
        if let Some(window) = window { parser.push(window) } else { parser.finish() }?;
        parser.take_rows().into_iter().for_each(|row| once.add(row, &mut rows));
    }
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
        let mut interpreter = Interpreter {
            reader: None,
            out: Emitter::new(options, needs, origin),
            assembler: Assembler::new(needs, options.default_time),
            recogniser: Recogniser::default(),
            refusal: None,
        };
        interpreter.decide(Ok(options.format));
        Self { records: Records::default(), interpreter }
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
    pub fn set_arrival_time(&mut self, time: Option<Time>) {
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
        self.interpreter.reader.as_ref().map(Reader::format)
    }

    /// The rows that are complete and have not been taken.
    pub fn take_rows(&mut self) -> Vec<Row> {
        std::mem::take(&mut self.interpreter.assembler.rows)
    }

    /// The calls and messages that are not complete or wait behind one that is not, as they stand and in no order.
    pub fn held_rows(&self) -> impl Iterator<Item = &Row> {
        self.interpreter.assembler.pairing.held()
    }

    /// The state after the bytes so far, for [`Parser::resume`] of this same build. It leaves out which calls have
    /// closed, so a resumed parser may give a repeated one again.
    pub fn checkpoint(&self) -> Option<String> {
        let is_worthwhile = self.format().is_some() && self.records.unfinished_len() <= MAX_UNFINISHED_IN_CHECKPOINT;
        is_worthwhile.then(|| serde_json::to_string(self).ok())?
    }

    pub fn resume(checkpoint: &str, needs: Needs, origin: Origin) -> Option<Self> {
        let mut parser: Self = serde_json::from_str(checkpoint).ok()?;
        let Interpreter { out, assembler, .. } = &mut parser.interpreter;
        (out.needs, out.origin, assembler.needs) = (needs, origin, needs);
        assembler.pairing.after_restore();
        Some(parser)
    }
}

impl Interpreter {
    fn take(&mut self, at: Position, piece: Piece) {
        if self.refusal.is_some() {
            return;
        }
        match piece {
            Piece::Record(record) => match simdutf8::basic::from_utf8(record.bytes) {
                Ok(text) => self.record(at, Json::new(text, record.marks), record.salvaged),
                Err(_) => {
                    with_parsed(&String::from_utf8_lossy(record.bytes), |json| self.record(at, json, record.salvaged));
                    self.problem(at, Problem::new(ProblemKind::Repaired, "replaced bytes that are not UTF-8"));
                }
            },
            Piece::Flaw(flaw) => {
                if self.reader.is_none() && !self.recogniser.is_patient {
                    let verdict = self.recogniser.see_flaw(at, flaw);
                    if !self.decide(verdict) {
                        return;
                    }
                }
                self.problem(at, flaw.into());
            }
        }
    }

    fn record(&mut self, at: Position, record: Json, salvaged: bool) {
        if self.reader.is_none() {
            let verdict = self.recogniser.see(at, record, salvaged);
            if !self.decide(verdict) && self.recogniser.is_idle() && !salvaged {
                self.report(at, Problem::new(ProblemKind::NotATranscript, "skipped JSON that fits no known format"));
            }
        }
        let Some(reader) = &mut self.reader else { return };
        if salvaged && reader.format().recognise(record) == Evidence::None {
            return;
        }
        self.out.start_record(at);
        reader.read(record, &mut self.out);
        if let Some(refusal) = self.out.refusal.take() {
            (self.refusal, self.reader) = (Some(refusal), None);
            return self.assembler.rows.clear();
        }
        if self.out.wants(Needs::REPAIRS) && !record.is_sound() {
            let message = "read a record despite half of a character or a value that is not valid JSON";
            self.out.problem(Problem::new(ProblemKind::Repaired, message));
        }
        self.assemble();
    }

    fn problem(&mut self, at: Position, problem: Problem) {
        if self.reader.is_none() && !self.recogniser.is_patient {
            return self.recogniser.held.push((at, Held::Problem(problem)));
        }
        self.report(at, problem);
    }

    fn report(&mut self, at: Position, problem: Problem) {
        self.out.start_record(at);
        self.out.problem(problem);
        self.assemble();
    }

    /// Acts on the recogniser's verdict, and returns whether reading can start.
    fn decide(&mut self, verdict: Result<Option<Format>, Problem>) -> bool {
        match verdict {
            Ok(None) => {}
            Err(refusal) => self.refusal = Some(refusal),
            Ok(Some(format)) => {
                self.reader = Some(Reader::new(format));
                self.out.set_format(format);
                self.read_held();
            }
        }
        self.reader.is_some()
    }

    fn read_held(&mut self) {
        for (at, held) in std::mem::take(&mut self.recogniser.held) {
            match held {
                Held::Problem(problem) => self.report(at, problem),
                Held::Record { .. } if self.reader.is_none() => {}
                Held::Record { text, salvaged } => with_parsed(&text, |record| self.record(at, record, salvaged)),
            }
        }
    }

    fn finish(&mut self) {
        if self.reader.is_none() && self.refusal.is_none() {
            self.decide(self.recogniser.conclude());
        }
        if self.refusal.is_some() {
            return;
        }
        self.read_held();
        if let Some(reader) = &mut self.reader {
            reader.finish(&mut self.out);
        }
        self.assemble();
        for (place, problem) in self.assembler.finish() {
            self.report(Position { line: place.line, offset: place.offset }, problem);
        }
    }

    fn assemble(&mut self) {
        self.out.findings.drain(..).for_each(|(place, finding)| self.assembler.take(place, finding));
    }

    fn verdict(&self) -> Result<(), Problem> {
        self.refusal.clone().map_or(Ok(()), Err)
    }
}
