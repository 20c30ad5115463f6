//! The symbols that SQLite looks for when it loads the library.

use std::ffi::{c_char, c_int};

use sqlite_loadable::{
    SQLITE_ERROR,
    ext::{sqlite3, sqlite3_api_routines},
};

use super::host::{Host, guard};

/// Success, and keep the library in memory after the connection closes: its statics are never freed.
const SQLITE_OK_LOAD_PERMANENTLY: c_int = 256;

/// The connection that is loading the extension.
pub struct Connection(pub(super) *mut sqlite3);

/// Whether the entry point that the host chose admits functions that open files.
#[derive(Clone, Copy, PartialEq)]
pub enum FileAccess {
    Allowed,
    Denied,
}

macro_rules! entry_point {
    ($name:ident, $files:expr) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(db: *mut sqlite3, error: *mut *mut c_char, api: *mut sqlite3_api_routines) -> c_int {
            // SAFETY: these are SQLite's own arguments.
            unsafe { load(&Connection(db), error, Host(api), $files) }
        }
    };
}

// SQLite tries the generic name first, so the file may be renamed freely.
entry_point!(sqlite3_extension_init, FileAccess::Allowed);
entry_point!(sqlite3_toolcalls_init, FileAccess::Allowed);
entry_point!(sqlite3_toolcallsnofs_init, FileAccess::Denied);

unsafe fn load(connection: &Connection, error: *mut *mut c_char, host: Host, files: FileAccess) -> c_int {
    let Err(message) = guard("toolcalls", || host.adopt().and_then(|()| crate::register(connection, files))) else {
        return SQLITE_OK_LOAD_PERMANENTLY;
    };
    if !error.is_null() {
        unsafe { host.set_message(error, &message) };
    }
    SQLITE_ERROR
}
