//! The cursor of a [`Table`]: it owns one scan at a time, and stands between SQLite and that scan's [`Rows`].

use std::{
    ffi::{c_char, c_int},
    mem, ptr,
    rc::Rc,
    sync::OnceLock,
};

use sqlite_loadable::{
    Error, ErrorKind, SQLITE_ERROR, SQLITE_OKAY,
    ext::{sqlite3, sqlite3_context, sqlite3_module, sqlite3_value, sqlite3_vtab_cursor},
    table::VTabCursor,
};

use super::{
    Args, Interrupt, Rows, Scan, Table,
    host::{Host, guard},
    interrupt::SQLITE_INTERRUPT,
    plan::Plan,
    value::{OwnedArgs, set_result},
};

#[repr(C)] // SQLite reads `base` through a pointer to the whole.
pub struct Cursor {
    base: sqlite3_vtab_cursor,
    db: *mut sqlite3,
    table: Rc<Table>,
    /// `None` past the last row. It borrows from `args`, so it is always dropped first.
    rows: Option<Box<dyn Rows>>,
    args: OwnedArgs,
    rowid: i64,
}

impl Cursor {
    pub fn new(db: *mut sqlite3, table: Rc<Table>) -> Cursor {
        Cursor { base: sqlite3_vtab_cursor::default(), db, table, rows: None, args: OwnedArgs::default(), rowid: 0 }
    }

    fn start(&mut self, plan: &Plan, values: &[*mut sqlite3_value]) -> Result<(), String> {
        self.rows = None;
        self.args = OwnedArgs::default();
        self.rowid = 0;

        self.table.signature.require(|position| plan.is_given(position))?;
        let mut values = values.iter().copied();
        for position in 0..self.table.signature.args.len() {
            // SAFETY: SQLite keeps the values until xFilter returns.
            unsafe { self.args.push(if plan.is_given(position) { values.next() } else { None })? };
        }
        // SAFETY: `open` cannot keep the arguments except in its rows, and those are dropped before `self.args`.
        let args = unsafe { mem::transmute::<Args<'_>, Args<'static>>(self.args.args()) };
        let scan = Scan { args, used_columns: plan.used_columns, interrupt: Interrupt::new(self.db) };
        self.rows = Some((self.table.open)(scan)?);
        self.advance()
    }

    fn advance(&mut self) -> Result<(), String> {
        if let Some(rows) = &mut self.rows
            && !rows.advance()?
        {
            self.rows = None;
        }
        self.rowid += 1;
        Ok(())
    }

    /// Moves the cursor. After a failure the scan is over.
    fn step(&mut self, step: impl FnOnce(&mut Self) -> Result<(), String>) -> sqlite_loadable::Result<()> {
        guard(self.table.signature.name, || step(self)).map_err(|message| {
            self.stop();
            self.error(&message)
        })
    }

    fn stop(&mut self) {
        // There is no way to report a panic from here, and nothing more to lose by one.
        let _ = guard(self.table.signature.name, || {
            self.rows = None;
            Ok(())
        });
    }

    /// Hands the message to SQLite directly, and returns an error for which sqlite-loadable sets none.
    fn error(&self, message: &str) -> Error {
        // SAFETY: SQLite set `pVtab` when it opened the cursor.
        unsafe { Host::get().set_message(&raw mut (*self.base.pVtab).zErrMsg, message) };
        Error::new(ErrorKind::TableFunction(SQLITE_ERROR))
    }
}

impl Drop for Cursor {
    fn drop(&mut self) {
        self.stop();
    }
}

impl VTabCursor for Cursor {
    fn filter(&mut self, num: c_int, text: Option<&str>, values: &[*mut sqlite3_value]) -> sqlite_loadable::Result<()> {
        self.step(|cursor| cursor.start(&Plan::recall(num, text), values))
    }

    fn next(&mut self) -> sqlite_loadable::Result<()> {
        self.step(Cursor::advance)
    }

    fn eof(&self) -> bool {
        self.rows.is_none()
    }

    fn column(&self, context: *mut sqlite3_context, column: c_int) -> sqlite_loadable::Result<()> {
        let column = column as usize;
        let outcome = guard(self.table.signature.name, || {
            // SAFETY: `context` is this call's.
            match (column.checked_sub(self.table.columns.len()), &self.rows) {
                (Some(position), _) => unsafe { self.args.set_result(context, position) },
                (None, Some(rows)) => unsafe { set_result(context, &rows.cell(column)) },
                (None, None) => {}
            }
            Ok(())
        });
        outcome.map_err(|message| self.error(&message))
    }

    fn rowid(&self) -> sqlite_loadable::Result<i64> {
        Ok(self.rowid)
    }
}

/// sqlite-loadable reports every failure as `SQLITE_ERROR`, but hosts tell a cancelled query by `SQLITE_INTERRUPT`.
/// This returns its module with the two methods that can be interrupted wrapped to say so.
///
/// # Safety
/// On the first call, `module` must be sqlite-loadable's module for [`Cursor`].
pub unsafe fn reporting_interrupts(module: *const sqlite3_module) -> *const sqlite3_module {
    static ORIGINAL: OnceLock<sqlite3_module> = OnceLock::new();
    static WRAPPED: OnceLock<sqlite3_module> = OnceLock::new();

    type Base = *mut sqlite3_vtab_cursor;
    type Values = *mut *mut sqlite3_value;

    unsafe extern "C" fn filter(base: Base, num: c_int, text: *const c_char, count: c_int, values: Values) -> c_int {
        unsafe { refine(base, ORIGINAL.wait().xFilter.map(|filter| filter(base, num, text, count, values))) }
    }

    unsafe extern "C" fn next(base: Base) -> c_int {
        unsafe { refine(base, ORIGINAL.wait().xNext.map(|next| next(base))) }
    }

    unsafe fn refine(base: Base, code: Option<c_int>) -> c_int {
        match code {
            Some(SQLITE_OKAY) => SQLITE_OKAY,
            _ if Interrupt::new(unsafe { (*base.cast::<Cursor>()).db }).check().is_err() => SQLITE_INTERRUPT,
            _ => SQLITE_ERROR,
        }
    }

    let original = ORIGINAL.get_or_init(|| unsafe { *module });
    ptr::from_ref(WRAPPED.get_or_init(|| sqlite3_module { xFilter: Some(filter), xNext: Some(next), ..*original }))
}
