//! Bytes that are written in many short pieces.
//!
//! A copy of a fixed size takes a few instructions, and one of any other size a call. So pieces are copied as whole
//! blocks, of which only the start is kept.

pub(super) const BLOCK: usize = 64;

/// A block, and enough after it to copy a whole block from anywhere in it.
pub(super) type Window = [u8; 2 * BLOCK + 1];

#[derive(Default)]
pub(super) struct Buffer {
    /// Longer than what was written.
    room: Vec<u8>,
    len: usize,
}

impl Buffer {
    /// Makes room for `more` bytes, and for a block beyond them.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) {
        if self.room.len() < self.len + more + BLOCK {
            self.grow(more);
        }
    }

    /// Appends the first `len` of `bytes`, in room that was reserved.
    #[inline(always)]
    pub fn put<const N: usize>(&mut self, bytes: &[u8; N], len: usize) {
        self.room[self.len..][..N].copy_from_slice(bytes);
        self.len += len;
    }

    /// Appends at most a block of `window`, in room that was reserved.
    #[inline(always)]
    pub fn put_range(&mut self, window: &Window, from: usize, to: usize) {
        self.room[self.len..][..BLOCK].copy_from_slice(&window[from..][..BLOCK]);
        self.len += to - from;
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        self.reserve(bytes.len());
        self.room[self.len..][..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.room[..self.len]
    }

    #[inline(never)]
    fn grow(&mut self, more: usize) {
        self.room.resize(self.len + self.len / 4 + more + BLOCK, 0);
    }
}

/// The start of `rest`, with spaces after it if it is too short.
#[inline(always)]
pub(super) fn window<'a>(rest: &'a [u8], padded: &'a mut Window) -> &'a Window {
    rest.first_chunk().unwrap_or_else(|| {
        *padded = [b' '; _];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    })
}
