//! Noticing `sqlite3_interrupt` (Ctrl-C) in the middle of a call. Between rows, SQLite notices by itself.

use std::{ffi::c_int, marker::PhantomData, ptr};

use sqlite_loadable::ext::{sqlite3, sqlite3ext_prepare_v2};

use super::host::{Host, call};

pub(super) const SQLITE_INTERRUPT: c_int = 9;

/// The first release with `sqlite3_is_interrupted`.
const HAS_IS_INTERRUPTED: c_int = 3_041_000;

/// A handle to poll during long work, on the thread that SQLite called.
#[derive(Clone, Copy)]
pub struct Interrupt<'scan> {
    db: *mut sqlite3,
    scan: PhantomData<&'scan ()>,
}

impl Interrupt<'_> {
    pub(super) fn new(db: *mut sqlite3) -> Self {
        Interrupt { db, scan: PhantomData }
    }

    /// Fails once the statement has been interrupted. Passed on, the error reaches the host as `SQLITE_INTERRUPT`.
    pub fn check(self) -> Result<(), String> {
        let (host, db) = (Host::get(), self.db);
        // SAFETY: the connection outlives its scans, and this thread holds its mutex.
        let is_interrupted = unsafe {
            if host.version() >= HAS_IS_INTERRUPTED {
                call!(host.is_interrupted(db)) != 0
            } else {
                // An interrupted connection refuses even a blank statement, which otherwise compiles to nothing.
                sqlite3ext_prepare_v2(db, c" ".as_ptr(), -1, &mut ptr::null_mut(), ptr::null_mut()) == SQLITE_INTERRUPT
            }
        };
        if is_interrupted { Err("interrupted".into()) } else { Ok(()) }
    }
}
