//! Follows one running agent. Each event comes out of the call that completes it, at a cost that does not depend on
//! what came before.

mod screen;
mod skipped;
mod snapshots;
mod stats;

pub use stats::{EventStats, event_stats};

use crate::{
    Format, Needs, Once, Options, Origin, Parser,
    model::{Data, Problem, Row, Time},
};
use screen::Screen;
use skipped::Skipped;
use snapshots::Snapshots;

/// Takes a transcript as it is written, either in chunks or in snapshots, and gives rows of `transcript_events`.
/// Text between the records is no error; only the records of an unsupported agent are.
///
/// ```
/// use toolcalls_core::{Options, live::TranscriptStream};
///
/// let mut stream = TranscriptStream::new(&Options::default());
/// assert!(stream.push(b"Starting...\n", None).unwrap().is_empty());
/// assert_eq!(stream.skipped()[0].place.line, 1);
/// ```
pub struct TranscriptStream {
    parser: Parser,
    once: Once,
    snapshots: Snapshots,
    screen: Screen,
    default_time: Option<Time>,
    stats: EventStats,
    settled: Vec<Row>,
    skipped: Skipped,
    has_ended: bool,
}

impl TranscriptStream {
    pub fn new(options: &Options) -> Self {
        let rows = Needs::EVENTS | Needs::CALLS | Needs::MESSAGES | Needs::PROBLEMS;
        let mut once = Once::default();
        once.start_last_transcript();
        Self {
            parser: Parser::new(options, rows | Needs::WHOLE_TOOL_JSON | Needs::MEDIA, Origin::default())
                .eager()
                .patient(),
            once,
            snapshots: Snapshots::default(),
            screen: Screen::default(),
            default_time: options.default_time,
            stats: EventStats::default(),
            settled: Vec::new(),
            skipped: Skipped::default(),
            has_ended: false,
        }
    }

    /// The events that `bytes` complete. Those without a time get the `default_time` option, or else `now`.
    pub fn push(&mut self, bytes: &[u8], now: Option<Time>) -> Result<Vec<Row>, String> {
        if self.has_ended {
            return Err("the stream has ended; make a new one to read more".to_owned());
        }
        self.parser.set_arrival_time(self.default_time.or(now));
        let verdict = self.parser.push(bytes);
        self.new_events(bytes, verdict)
    }

    /// The events that are new in `snapshot`: all that a terminal or a growing file now holds.
    pub fn poll(&mut self, snapshot: &[u8], now: Option<Time>) -> Result<Vec<Row>, String> {
        let text = self.screen.read(&self.snapshots.compare(snapshot));
        self.push(&text, now)
    }

    /// The events that were waiting for more. Ending a stream again gives none.
    pub fn end(&mut self) -> Result<Vec<Row>, String> {
        if std::mem::replace(&mut self.has_ended, true) {
            return Ok(Vec::new());
        }
        let rest = self.screen.finish();
        let verdict = self.parser.push(&rest).and_then(|()| self.parser.finish());
        self.new_events(&rest, verdict).inspect(|_| self.skipped.end_line())
    }

    /// `None` until some record shows it.
    pub fn format(&self) -> Option<Format> {
        self.parser.format()
    }

    /// The rows of `tool_calls` as they stand.
    pub fn calls(&self) -> Vec<&Row> {
        self.messages().into_iter().filter(|row| row.call().is_some()).collect()
    }

    /// The rows of `transcript_messages` as they stand.
    pub fn messages(&self) -> Vec<&Row> {
        let mut rows: Vec<_> = self.settled.iter().chain(self.unsettled()).collect();
        rows.sort_unstable_by_key(|row| row.place.seq);
        rows
    }

    /// Those of the messages that can no longer change, in no order. The list only grows.
    pub fn settled(&self) -> &[Row] {
        &self.settled
    }

    /// The other messages.
    pub fn unsettled(&self) -> impl Iterator<Item = &Row> {
        self.parser.held_rows()
    }

    pub fn stats(&self) -> &EventStats {
        &self.stats
    }

    /// The rows of `transcript_problems` so far, each quoting its line once that has ended. The list only grows.
    pub fn skipped(&self) -> &[Row] {
        &self.skipped.rows
    }

    fn new_events(&mut self, bytes: &[u8], verdict: Result<(), Problem>) -> Result<Vec<Row>, String> {
        verdict.map_err(|refusal| refusal.message)?;
        let (mut rows, mut events) = (Vec::new(), Vec::new());
        self.parser.take_rows().into_iter().for_each(|row| self.once.add(row, &mut rows));
        for row in rows {
            self.stats.count(&row);
            match row.data {
                Data::Event(_) => events.push(row),
                Data::Problem(_) => self.skipped.rows.push(row),
                _ => self.settled.push(row),
            }
        }
        self.skipped.quote_from(bytes);
        Ok(events)
    }
}
