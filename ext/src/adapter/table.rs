//! The one table function behind every table: a [`Table`] describes it, and its [`Rows`] produce the data.

use std::{ffi::c_int, rc::Rc};

use sqlite_loadable::{
    BestIndexError, define_table_function,
    ext::{sqlite3, sqlite3_vtab},
    table::{IndexInfo, VTab, VTabArguments},
};
use toolcalls_core::Cell;

use super::{
    Args, Connection, Interrupt, Signature,
    cursor::{self, Cursor},
    host::{Host, call},
    plan::Plan,
};

pub struct Table {
    /// Each argument is also a hidden column, `arg_NAME`.
    pub signature: Signature,
    /// Names and SQL types.
    pub columns: Vec<(&'static str, &'static str)>,
    pub safety: Safety,
    pub open: Box<Open>,
}

/// Starts a scan, positioned before its first row. The rows may borrow from the arguments.
pub type Open = dyn for<'scan> Fn(Scan<'scan>) -> Result<Box<dyn Rows + 'scan>, String>;

/// Who may use a table. The numbers are those of `sqlite3_vtab_config`.
#[derive(Clone, Copy)]
pub enum Safety {
    /// Depends on its arguments alone, so any view or trigger may.
    Innocuous = 2,
    /// Only the application's own statements, never a view or trigger stored in a database.
    DirectOnly = 3,
}

/// What one scan is asked for.
#[derive(Clone, Copy)]
pub struct Scan<'scan> {
    pub args: Args<'scan>,
    /// Bit `n` is set if the statement may read column `n`. Bit 63 stands for all later columns too.
    pub used_columns: u64,
    pub interrupt: Interrupt<'scan>,
}

/// A running scan. It is dropped as soon as it ends, fails or is abandoned.
pub trait Rows {
    /// Moves to the next row and says whether there is one.
    fn advance(&mut self) -> Result<bool, String>;

    /// A value of the current row, by its position in [`Table::columns`].
    fn cell(&self, column: usize) -> Cell<'_>;
}

impl Connection {
    pub fn define_table(&self, table: Table) -> Result<(), String> {
        let name = table.signature.name;
        define_table_function::<VirtualTable>(self.0, name, Some(Rc::new(table)))
            .map_err(|error| format!("cannot define {name}: {:?}", error.kind()))
    }
}

impl Table {
    fn schema(&self) -> String {
        let columns = self.columns.iter().map(|(name, sql_type)| format!("\"{name}\" {sql_type}"));
        let args = self.signature.args.iter().map(|name| format!("arg_{name} HIDDEN"));
        format!("CREATE TABLE x({})", columns.chain(args).collect::<Vec<_>>().join(", "))
    }
}

#[repr(C)] // SQLite reads `base` through a pointer to the whole.
struct VirtualTable {
    base: sqlite3_vtab,
    db: *mut sqlite3,
    table: Rc<Table>,
}

impl VTab<'_> for VirtualTable {
    type Aux = Rc<Table>;
    type Cursor = Cursor;

    fn connect(db: *mut sqlite3, aux: Option<&Rc<Table>>, _: VTabArguments) -> sqlite_loadable::Result<(String, Self)> {
        let table = Rc::clone(aux.ok_or("the table has no definition")?);
        let host = Host::get();
        // SAFETY: `db` is connecting this table, which is when SQLite takes the call.
        unsafe { call!(host.vtab_config(db, table.safety as c_int)) };
        Ok((table.schema(), VirtualTable { base: sqlite3_vtab::default(), db, table }))
    }

    fn best_index(&self, info: IndexInfo) -> Result<(), BestIndexError> {
        Plan::choose(&self.table, info)
    }

    fn open(&mut self) -> sqlite_loadable::Result<Cursor> {
        // SAFETY: SQLite has set `pModule` to the module that `define_table_function` registered.
        self.base.pModule = unsafe { cursor::reporting_interrupts(self.base.pModule) };
        Ok(Cursor::new(self.db, Rc::clone(&self.table)))
    }
}
