//! Runs one job per file on several threads and gives what they produce in the order of the files. Only a bounded
//! amount is ever read ahead, and dropping the stream stops and joins the threads.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded, unbounded};

use super::Entry;
use crate::adapter::Interrupt;

/// Small files may run this far ahead, so that threads stay busy behind a large one.
const MAX_BYTES_AHEAD: u64 = 32 << 20;
const MAX_FILES_AHEAD: usize = 256;

/// How many batches one job may have waiting.
const BATCHES_AHEAD: usize = 32;

const INTERRUPT_POLL: Duration = Duration::from_millis(20);

/// Nobody reads any more.
pub struct Stopped;

/// Where a job puts its batches.
pub struct Outbox<T> {
    /// `None` marks the end, so that a job that dies is not taken for one that is done.
    sender: Sender<Option<T>>,
    stopped: Arc<AtomicBool>,
}

impl<T> Outbox<T> {
    pub fn send(&self, batch: T) -> Result<(), Stopped> {
        self.sender.send(Some(batch)).map_err(|_| Stopped)
    }

    pub fn check(&self) -> Result<(), Stopped> {
        if self.stopped.load(Ordering::Relaxed) { Err(Stopped) } else { Ok(()) }
    }
}

pub struct Ordered<'a, T> {
    entries: std::vec::IntoIter<Entry>,
    jobs: Option<Sender<(Entry, Outbox<T>)>>,
    /// The jobs that have been handed out, with the sizes of their files.
    ahead: VecDeque<(Receiver<Option<T>>, u64)>,
    bytes_ahead: u64,
    stopped: Arc<AtomicBool>,
    workers: Vec<JoinHandle<()>>,
    interrupt: Interrupt<'a>,
}

impl<'a, T: Send + 'static> Ordered<'a, T> {
    /// `job` also gets a buffer, which each thread keeps from one file to the next.
    pub fn start(
        entries: Vec<Entry>,
        threads: usize,
        interrupt: Interrupt<'a>,
        job: impl Fn(&Entry, &mut Vec<u8>, &Outbox<T>) + Send + Sync + 'static,
    ) -> Result<Self, String> {
        let ((jobs, queue), job) = (unbounded::<(Entry, Outbox<T>)>(), Arc::new(job));
        let threads = threads.min(entries.len());
        let mut ordered = Self {
            entries: entries.into_iter(),
            jobs: Some(jobs),
            ahead: VecDeque::new(),
            bytes_ahead: 0,
            stopped: Arc::default(),
            workers: Vec::new(),
            interrupt,
        };
        for _ in 0..threads {
            let (queue, job) = (queue.clone(), Arc::clone(&job));
            let worker = thread::Builder::new().name("toolcalls".to_owned()).spawn(move || {
                let mut buffer = Vec::new();
                for (entry, outbox) in queue.iter().take_while(|(_, outbox)| outbox.check().is_ok()) {
                    job(&entry, &mut buffer, &outbox);
                    let _ = outbox.sender.send(None);
                }
            });
            ordered.workers.push(worker.map_err(|error| format!("cannot start a thread: {error}"))?);
        }
        Ok(ordered)
    }

    /// The next batch, or `None` after the last.
    pub fn next(&mut self) -> Result<Option<T>, String> {
        loop {
            self.hand_out_jobs();
            self.interrupt.check()?;
            let Some((batches, size)) = self.ahead.front() else { return Ok(None) };
            match batches.recv_timeout(INTERRUPT_POLL) {
                Ok(Some(batch)) => return Ok(Some(batch)),
                Ok(None) => {
                    self.bytes_ahead -= size;
                    self.ahead.pop_front();
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err("internal error: a reading thread failed".to_owned()),
            }
        }
    }

    /// Whether the latest batch came from the last file.
    pub fn is_at_last_file(&self) -> bool {
        self.ahead.len() + self.entries.len() == 1
    }

    fn hand_out_jobs(&mut self) {
        while self.ahead.len() < self.workers.len()
            || (self.bytes_ahead < MAX_BYTES_AHEAD && self.ahead.len() < MAX_FILES_AHEAD)
        {
            let (Some(entry), Some(jobs)) = (self.entries.next(), &self.jobs) else { return };
            let (sender, batches) = bounded(BATCHES_AHEAD);
            self.bytes_ahead += entry.size();
            self.ahead.push_back((batches, entry.size()));
            // Were every thread gone, the dropped outbox would say so.
            let _ = jobs.send((entry, Outbox { sender, stopped: Arc::clone(&self.stopped) }));
        }
    }
}

impl<T> Drop for Ordered<'_, T> {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::Relaxed);
        self.jobs = None;
        self.ahead.clear();
        self.workers.drain(..).for_each(|worker| drop(worker.join()));
    }
}
