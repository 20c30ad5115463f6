//! The rows of a `read_` table: those of each file in turn, each once.

use std::vec;

use toolcalls_core::{
    Needs, Once, Options, Parser,
    model::{Problem, Row},
};

use super::{
    Entry,
    feed::{Feed, Halt, thread_count},
    ordered::Ordered,
    source,
};
use crate::adapter::Interrupt;

enum Batch {
    Rows(Vec<Row>),
    /// The one file that was asked for cannot be read.
    Error(String),
}

impl From<Vec<Row>> for Batch {
    fn from(rows: Vec<Row>) -> Self {
        Self::Rows(rows)
    }
}

pub struct FileRows<'a> {
    /// `None` once it has run out.
    batches: Option<Ordered<'a, Batch>>,
    once: Once,
    ready: vec::IntoIter<Row>,
}

pub fn read(entries: Vec<Entry>, options: Options, needs: Needs, interrupt: Interrupt) -> Result<FileRows, String> {
    let threads = thread_count(options.threads);
    let batches = Ordered::start(entries, threads, interrupt, move |entry, scratch, outbox| {
        let parser = Parser::new(&options, needs, source::origin(entry, scratch));
        // Whoever reads a pipe is waiting for each row.
        let parser = if entry.is_regular() { parser } else { parser.eager() };
        let mut feed = Feed { parser, needs, threads, scratch, outbox };
        let pushed = source::open(entry).map_err(Halt::from).and_then(|mut source| feed.push_all(entry, &mut source));
        if let Err(Halt::Failed(problem)) = feed.finish_after(pushed) {
            let _ = outbox.send(failure(entry, problem, needs));
        }
    })?;
    Ok(FileRows { batches: Some(batches), once: Once::default(), ready: vec::IntoIter::default() })
}

fn failure(entry: &Entry, problem: Problem, needs: Needs) -> Batch {
    if entry.is_sole {
        return Batch::Error(format!("cannot read '{}': {}", entry.source(), problem.message));
    }
    Batch::Rows(needs.contains(Needs::PROBLEMS).then(|| Row::for_file(&entry.source(), problem)).into_iter().collect())
}

impl FileRows<'_> {
    fn next_row(&mut self) -> Result<Option<Row>, String> {
        while self.ready.len() == 0
            && let Some(batches) = &mut self.batches
        {
            let mut ready = Vec::new();
            match batches.next()? {
                Some((Batch::Error(message), _)) => return Err(message),
                Some((Batch::Rows(rows), is_last_file)) => {
                    if is_last_file {
                        self.once.start_last_transcript();
                    }
                    rows.into_iter().for_each(|row| self.once.add(row, &mut ready));
                }
                None => {
                    self.batches = None;
                    self.once.finish(&mut ready);
                }
            }
            self.ready = ready.into_iter();
        }
        Ok(self.ready.next())
    }
}

impl Iterator for FileRows<'_> {
    type Item = Result<Row, String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_row().transpose()
    }
}
