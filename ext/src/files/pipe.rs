//! Reads a pipe without blocking for long, so that a scan that waits for one can be stopped.

use std::{
    fs::File,
    io::{self, Read},
    os::fd::AsFd,
    path::Path,
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::{Mode, OFlags},
};

const WAIT: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };

struct Pipe(File);

pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    // Standard input may be a socket, which cannot be opened by its path.
    let descriptor = if path == Path::new("/dev/stdin") {
        io::stdin().as_fd().try_clone_to_owned()?
    } else {
        rustix::fs::open(path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?
    };
    Ok(Box::new(Pipe(descriptor.into())))
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&WAIT))? {
            0 => Err(io::ErrorKind::WouldBlock.into()),
            _ => self.0.read(buffer),
        }
    }
}
