//! Reads for an archive: only the files that changed, and of a file that only grew, only what was added.

use std::{
    collections::HashMap,
    fs::{File, Metadata},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::Path,
    thread, vec,
};

use crc32fast::Hasher;
use toolcalls_core::{
    Links, Options, Parser,
    archive::NEEDS,
    model::{ProblemKind, Row},
};

use super::{
    Entry,
    feed::{Feed, Halt, WINDOW, thread_count},
    ordered::{Ordered, Outbox},
    source,
};
use crate::adapter::Interrupt;

/// A smaller file is read again faster than its checkpoint is stored.
const MIN_CHECKPOINT_BYTES: u64 = 512 << 10;

/// Part of each stamp and checkpoint, so that a new version reads every file again.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The marks that an archive holds, by path.
pub type Known = HashMap<String, Mark>;

/// How far a file has been read.
#[derive(Default)]
pub struct Mark {
    /// Changes whenever the file does. `None` if it could not be read, so that it is tried again.
    pub stamp: Option<String>,
    /// `VERSION LENGTH CRC STATE`: the parser's state after the first `LENGTH` bytes.
    pub checkpoint: Option<String>,
}

pub enum Ingested {
    Row(Row),
    File { source: String, mark: Mark, was_resumed: bool },
}

struct Batch(Vec<Ingested>);

impl From<Vec<Row>> for Batch {
    fn from(rows: Vec<Row>) -> Self {
        Self(rows.into_iter().map(Ingested::Row).collect())
    }
}

/// Rows are not made unique here: the archive does that, against what it already holds too.
pub fn read_changed(
    mut entries: Vec<Entry>,
    known: Known,
    interrupt: Interrupt,
) -> Result<impl Iterator<Item = Result<Ingested, String>>, String> {
    entries.retain(|entry| {
        let known = known.get(&*entry.source()).and_then(|mark| mark.stamp.as_ref());
        known.is_none_or(|known| stamp(entry).as_ref() != Some(known))
    });
    let threads = thread_count(None);
    let batches = Ordered::start(entries, threads, interrupt, move |entry, buffer, outbox| {
        let checkpoint = known.get(&*entry.source()).and_then(|mark| mark.checkpoint.as_deref());
        let _ = outbox.send(read_file(entry, checkpoint, threads, buffer, outbox));
    })?;
    Ok(Changed { batches: Some(batches), links: Links::default(), ready: vec::IntoIter::default() })
}

/// Sends the file's rows, and returns what is to be said of the file itself.
fn read_file(
    entry: &Entry,
    checkpoint: Option<&str>,
    threads: usize,
    buffer: &mut Vec<u8>,
    outbox: &Outbox<Batch>,
) -> Batch {
    let resumed = checkpoint.and_then(|checkpoint| resume(entry, checkpoint, threads));
    let was_resumed = resumed.is_some();
    let (parser, source) = match resumed {
        Some((parser, source)) => (parser, Ok(source)),
        None => (
            Parser::new(&Options::default(), NEEDS, source::origin(entry)).eager(),
            source::open(entry).map(Summed::new),
        ),
    };
    let mut feed = Feed { parser, needs: NEEDS, threads, buffer, outbox };
    let checkpoint = source.map_err(Halt::from).and_then(|mut source| {
        feed.push_all(entry, &mut source)?;
        let state =
            (source.len >= MIN_CHECKPOINT_BYTES && entry.is_plain()).then(|| feed.parser.checkpoint()).flatten();
        Ok(state.map(|state| format!("{VERSION} {} {} {state}", source.len, source.crc.finalize())))
    });
    let (mark, problem) = match feed.finish_after(checkpoint) {
        Ok(checkpoint) => (Mark { stamp: stamp(entry), checkpoint }, None),
        Err(Halt::Failed(problem)) => (
            Mark { stamp: stamp(entry).filter(|_| problem.kind != ProblemKind::Unreadable), checkpoint: None },
            Some(problem),
        ),
        Err(Halt::Stopped) => (Mark::default(), None),
    };
    let problem = problem.map(|problem| Ingested::Row(Row::for_file(&entry.source(), problem)));
    Batch(
        problem
            .into_iter()
            .chain([Ingested::File { source: entry.source().into_owned(), mark, was_resumed }])
            .collect(),
    )
}

/// Taken from the listing, before the file is read, so that a write during the read shows the next time.
fn stamp(entry: &Entry) -> Option<String> {
    let metadata = entry.metadata.as_ref().ok().filter(|metadata| metadata.is_file())?;
    Some(format!("{VERSION} {} {}", metadata.len(), last_change(metadata)))
}

/// Unlike the time of modification, this cannot be set back.
#[cfg(unix)]
fn last_change(metadata: &Metadata) -> i128 {
    use std::os::unix::fs::MetadataExt;
    i128::from(metadata.ctime()) * 1_000_000_000 + i128::from(metadata.ctime_nsec())
}

#[cfg(not(unix))]
fn last_change(metadata: &Metadata) -> u128 {
    let since_1970 = metadata.modified().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    since_1970.unwrap_or_default().as_nanos()
}

/// The parser and the rest of the file, if every byte before the checkpoint is as it was.
fn resume(entry: &Entry, checkpoint: &str, threads: usize) -> Option<(Parser, Summed)> {
    let [VERSION, len, crc, state] = checkpoint.splitn(4, ' ').collect::<Vec<_>>()[..] else { return None };
    let len = len.parse().ok().filter(|&len| entry.is_plain() && len <= entry.size())?;
    let crc = prefix_crc(&entry.path, len, threads).ok().filter(|found| crc.parse() == Ok(found.clone().finalize()))?;
    let source = Summed { crc, len, ..Summed::new(Box::new(open_at(&entry.path, len).ok()?)) };
    Some((Parser::resume(state, NEEDS, source::origin(entry))?, source))
}

fn prefix_crc(path: &Path, len: u64, threads: usize) -> io::Result<Hasher> {
    let share = len.div_ceil(threads as u64).max(WINDOW as u64);
    let part_crc = |start: u64| {
        let mut part = BufReader::with_capacity(WINDOW, open_at(path, start)?.take(share.min(len - start)));
        let mut crc = Hasher::new();
        while let bytes @ [_, ..] = part.fill_buf()? {
            crc.update(bytes);
            let len = bytes.len();
            part.consume(len);
        }
        io::Result::Ok(crc)
    };
    thread::scope(|scope| {
        let starts = (1..len.div_ceil(share)).map(|index| index * share);
        let parts: Vec<_> =
            starts.map(|start| thread::Builder::new().spawn_scoped(scope, move || part_crc(start))).collect();
        parts.into_iter().try_fold(part_crc(0)?, |mut crc, part| {
            crc.combine(&part?.join().map_err(|_| io::ErrorKind::Other)??);
            Ok(crc)
        })
    })
}

fn open_at(path: &Path, offset: u64) -> io::Result<File> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(offset))?;
    Ok(file)
}

/// A source that counts and sums its bytes. Once it has ended it stays so, even if the file grows.
struct Summed {
    source: Option<Box<dyn Read + Send>>,
    crc: Hasher,
    len: u64,
}

impl Summed {
    fn new(source: Box<dyn Read + Send>) -> Self {
        Self { source: Some(source), crc: Hasher::new(), len: 0 }
    }
}

impl Read for Summed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.source.as_mut().map_or(Ok(0), |source| source.read(buffer))?;
        self.source.take_if(|_| len == 0);
        self.crc.update(&buffer[..len]);
        self.len += len as u64;
        Ok(len)
    }
}

struct Changed<'a> {
    batches: Option<Ordered<'a, Batch>>,
    links: Links,
    ready: vec::IntoIter<Ingested>,
}

impl Iterator for Changed<'_> {
    type Item = Result<Ingested, String>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 {
            let (mut rows, mut files) = (Vec::new(), Vec::new());
            match self.batches.as_mut()?.next() {
                Err(message) => return Some(Err(message)),
                Ok(None) => {
                    self.batches = None;
                    self.links.finish(&mut rows);
                }
                Ok(Some((Batch(batch), _))) => batch.into_iter().for_each(|item| match item {
                    Ingested::Row(row) => {
                        self.links.learn(&row);
                        self.links.pass(row, false, &mut rows);
                    }
                    file => files.push(file),
                }),
            }
            self.ready = rows.into_iter().map(Ingested::Row).chain(files).collect::<Vec<_>>().into_iter();
        }
        self.ready.next().map(Ok)
    }
}
