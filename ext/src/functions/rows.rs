//! Tables whose rows are a plain iterator of cells.

use toolcalls_core::Cell;

use crate::adapter::Rows;

/// The scan that gives these rows.
pub fn scan<'a, const N: usize>(rows: impl IntoIterator<Item = [Cell<'a>; N]> + 'a) -> Box<dyn Rows + 'a> {
    Box::new(CellRows { rest: rows.into_iter(), current: None })
}

pub fn integer(integer: impl TryInto<i64>) -> Cell<'static> {
    integer.try_into().map_or(Cell::Null, Cell::Integer)
}

struct CellRows<'a, I, const N: usize> {
    rest: I,
    current: Option<[Cell<'a>; N]>,
}

impl<'a, const N: usize, I: Iterator<Item = [Cell<'a>; N]>> Rows for CellRows<'a, I, N> {
    fn advance(&mut self) -> Result<bool, String> {
        self.current = self.rest.next();
        Ok(self.current.is_some())
    }

    fn cell(&self, column: usize) -> Cell<'_> {
        self.current.as_ref().map_or(Cell::Null, |row| row[column].borrowed())
    }
}
