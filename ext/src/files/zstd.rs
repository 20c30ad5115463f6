//! Reads every frame of a zstd file, up to a limit on how far it expands.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
};

use ruzstd::decoding::{
    BlockDecodingStrategy, FrameDecoder,
    errors::{FrameDecoderError::ReadFrameHeaderError, ReadFrameHeaderError::SkipFrame},
};

/// A `.zst` file may expand to this much, plus [`MAX_EXPANSION`] times its size.
const FREE_EXPANSION: u64 = 256 << 20;
const MAX_EXPANSION: u64 = 1000;

pub struct Zstd {
    file: BufReader<File>,
    frame: FrameDecoder,
    left: u64,
}

impl Zstd {
    pub fn new(file: File, size: u64) -> Self {
        let left = FREE_EXPANSION.saturating_add(size.saturating_mul(MAX_EXPANSION));
        Self { file: BufReader::new(file), frame: FrameDecoder::new(), left }
    }
}

impl Read for Zstd {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |error| io::Error::other(format!("damaged zstd data: {error}"));
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                let enough = BlockDecodingStrategy::UptoBytes(buffer.len());
                self.frame.decode_blocks(&mut self.file, enough).map_err(damaged)?;
            } else if self.file.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                match self.frame.reset(&mut self.file) {
                    // Such a frame holds no content. `pzstd` puts one before each that does.
                    Err(ReadFrameHeaderError(SkipFrame { length, .. })) => self.file.seek_relative(length.into())?,
                    started => started.map_err(damaged)?,
                }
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
