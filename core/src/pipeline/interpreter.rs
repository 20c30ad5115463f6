//! Routes each piece of a transcript: to the recogniser until the format is known, and from then on through the
//! format's reader to the assembler.

use serde::{Deserialize, Serialize};

use super::{
    Emitter, Origin,
    assembler::Assembler,
    recogniser::{Held, Recogniser},
};
use crate::{
    Format, Needs, Options,
    formats::{Evidence, Reader},
    json::{Document, Json, with_parsed},
    model::{Problem, ProblemKind},
    records::{Piece, Position},
};

#[derive(Serialize, Deserialize)]
pub(super) struct Interpreter {
    reader: Option<Reader>,
    pub out: Emitter,
    pub assembler: Assembler,
    #[serde(skip)]
    pub recogniser: Recogniser,
    #[serde(skip)]
    refusal: Option<Problem>,
}

impl Interpreter {
    pub fn new(options: &Options, needs: Needs, origin: Origin) -> Self {
        let mut interpreter = Self {
            reader: None,
            out: Emitter::new(options, needs, origin),
            assembler: Assembler::new(needs, options.default_time),
            recogniser: Recogniser::default(),
            refusal: None,
        };
        interpreter.decide(Ok(options.format));
        interpreter
    }

    pub fn format(&self) -> Option<Format> {
        self.reader.as_ref().map(Reader::format)
    }

    pub fn take(&mut self, at: Position, piece: Piece) {
        if self.refusal.is_some() {
            return;
        }
        match piece {
            Piece::Record(record) => match simdutf8::basic::from_utf8(record.bytes) {
                Ok(text) => self.record(at, Document::outlined(text, record.marks).root(), record.salvaged),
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

    pub fn finish(&mut self) {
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

    pub fn verdict(&self) -> Result<(), Problem> {
        self.refusal.clone().map_or(Ok(()), Err)
    }
}
