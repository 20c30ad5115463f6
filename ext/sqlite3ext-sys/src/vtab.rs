//! The structures of the virtual table interface: <https://sqlite.org/vtab.html>.

use core::ffi::{c_char, c_int, c_void};

use crate::{Function, sqlite3, sqlite3_context, sqlite3_value};

/// A slot of `sqlite3_module`: an optional callback that returns a result code.
macro_rules! method {
    ($($argument:ty),*) => { Option<unsafe extern "C" fn($($argument),*) -> c_int> };
}

type Table = *mut sqlite3_vtab;
type Cursor = *mut sqlite3_vtab_cursor;
type Constructor = method!(*mut sqlite3, *mut c_void, c_int, *const *const c_char, *mut Table, *mut *mut c_char);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sqlite3_module {
    pub iVersion: c_int,
    pub xCreate: Constructor,
    pub xConnect: Constructor,
    pub xBestIndex: method!(Table, *mut sqlite3_index_info),
    pub xDisconnect: method!(Table),
    pub xDestroy: method!(Table),
    pub xOpen: method!(Table, *mut Cursor),
    pub xClose: method!(Cursor),
    pub xFilter: method!(Cursor, c_int, *const c_char, c_int, *mut *mut sqlite3_value),
    pub xNext: method!(Cursor),
    pub xEof: method!(Cursor),
    pub xColumn: method!(Cursor, *mut sqlite3_context, c_int),
    pub xRowid: method!(Cursor, *mut i64),
    pub xUpdate: method!(Table, c_int, *mut *mut sqlite3_value, *mut i64),
    pub xBegin: method!(Table),
    pub xSync: method!(Table),
    pub xCommit: method!(Table),
    pub xRollback: method!(Table),
    pub xFindFunction: method!(Table, c_int, *const c_char, *mut Function, *mut *mut c_void),
    pub xRename: method!(Table, *const c_char),
    pub xSavepoint: method!(Table, c_int),
    pub xRelease: method!(Table, c_int),
    pub xRollbackTo: method!(Table, c_int),
    pub xShadowName: method!(*const c_char),
}

#[repr(C)]
#[derive(Default)]
pub struct sqlite3_vtab {
    pub pModule: *const sqlite3_module,
    pub nRef: c_int,
    pub zErrMsg: *mut c_char,
}

#[repr(C)]
#[derive(Default)]
pub struct sqlite3_vtab_cursor {
    pub pVtab: *mut sqlite3_vtab,
}

#[repr(C)]
pub struct sqlite3_index_info {
    pub nConstraint: c_int,
    pub aConstraint: *mut sqlite3_index_info_sqlite3_index_constraint,
    pub nOrderBy: c_int,
    pub aOrderBy: *mut sqlite3_index_info_sqlite3_index_orderby,
    pub aConstraintUsage: *mut sqlite3_index_info_sqlite3_index_constraint_usage,
    pub idxNum: c_int,
    pub idxStr: *mut c_char,
    pub needToFreeIdxStr: c_int,
    pub orderByConsumed: c_int,
    pub estimatedCost: f64,
    pub estimatedRows: i64,
    pub idxFlags: c_int,
    pub colUsed: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct sqlite3_index_info_sqlite3_index_constraint {
    pub iColumn: c_int,
    pub op: u8,
    pub usable: u8,
    pub iTermOffset: c_int,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct sqlite3_index_info_sqlite3_index_orderby {
    pub iColumn: c_int,
    pub desc: u8,
}

#[repr(C)]
pub struct sqlite3_index_info_sqlite3_index_constraint_usage {
    pub argvIndex: c_int,
    pub omit: u8,
}
