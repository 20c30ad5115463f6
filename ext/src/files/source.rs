//! Opens an entry as a stream of bytes: a plain file, a compressed one or a pipe.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read},
    sync::Arc,
};

use ruzstd::decoding::FrameDecoder;
use toolcalls_core::Origin;

use super::{Entry, neighbours::Beside};

/// A `.zst` file may expand to this much, plus [`MAX_EXPANSION`] times its size.
const FREE_EXPANSION: u64 = 256 << 20;
const MAX_EXPANSION: u64 = 1000;

/// A read of a pipe that has nothing yet fails with `WouldBlock` after a moment, so that a scan can be stopped.
pub fn open(entry: &Entry) -> io::Result<Box<dyn Read + Send>> {
    if let Err(cause) = &entry.metadata {
        return Err(io::Error::other(cause.as_str()));
    }
    if !entry.is_regular() {
        return pipe::open(&entry.path);
    }
    let file = File::open(&entry.path)?;
    if !entry.is_plain() {
        let left = FREE_EXPANSION.saturating_add(entry.size().saturating_mul(MAX_EXPANSION));
        return Ok(Box::new(Zstd { file: BufReader::new(file), frame: FrameDecoder::new(), left }));
    }
    Ok(Box::new(file))
}

pub fn origin(entry: &Entry) -> Origin {
    let full_path = entry.is_regular().then(|| fs::canonicalize(&entry.path).ok()).flatten();
    Origin {
        source: Some(entry.source().into_owned()),
        // A file is the same transcript after it has been compressed.
        full_path: full_path.as_ref().map(|path| path.to_string_lossy().trim_end_matches(".zst").to_owned()),
        neighbours: full_path.map(|path| Arc::new(Beside(path)) as _),
    }
}

/// Every frame of a zstd file.
struct Zstd {
    file: BufReader<File>,
    frame: FrameDecoder,
    left: u64,
}

impl Read for Zstd {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |error| io::Error::other(format!("damaged zstd data: {error}"));
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                let enough = ruzstd::decoding::BlockDecodingStrategy::UptoBytes(buffer.len());
                self.frame.decode_blocks(&mut self.file, enough).map_err(damaged)?;
            } else if self.file.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.frame.reset(&mut self.file).map_err(damaged)?;
            }
        }
        let len = self.frame.read(buffer)?;
        self.left = self.left.checked_sub(len as u64).ok_or_else(|| {
            let limit = format!("{} MiB plus {MAX_EXPANSION} times its size", FREE_EXPANSION >> 20);
            io::Error::other(format!("it expands past the limit of {limit}; decompress it first"))
        })?;
        Ok(len)
    }
}

#[cfg(unix)]
mod pipe {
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
}

#[cfg(not(unix))]
mod pipe {
    pub fn open(path: &std::path::Path) -> std::io::Result<Box<dyn std::io::Read + Send>> {
        Ok(Box::new(std::fs::File::open(path)?))
    }
}
