//! Query planning for a table function: which arguments a scan receives, and which columns it must produce.

use std::ffi::c_int;

use sqlite_loadable::{
    BestIndexError,
    table::{ConstraintOperator, IndexInfo},
};

use super::Table;

/// What the planner decided, carried to each scan in `idxNum` and `idxStr`.
pub struct Plan {
    given_args: c_int,
    pub used_columns: u64,
}

impl Plan {
    pub fn choose(table: &Table, mut info: IndexInfo) -> Result<(), BestIndexError> {
        let mut constraints = info.constraints();
        constraints.retain(|constraint| constraint.op() == Some(ConstraintOperator::EQ));

        let mut plan = Plan { given_args: 0, used_columns: info.columns_used() };
        for position in 0..table.signature.args.len() {
            let column = (table.columns.len() + position) as c_int;
            let mut candidates = constraints.iter_mut().filter(|it| it.column_idx() == column).peekable();
            if candidates.peek().is_none() {
                continue;
            }
            // The value comes from a table that this join order visits later: ask for another order.
            let constraint = candidates.find(|it| it.usable()).ok_or(BestIndexError::Constraint)?;
            plan.given_args |= 1 << position;
            constraint.set_argv_index(plan.given_args.count_ones() as c_int);
            constraint.set_omit(true);
        }

        // SQLite 3.40 also asks about each branch of an OR, without the arguments. So a plan that lacks one is only
        // priced out here, and fails if it is ever run.
        let is_complete = (0..table.signature.required).all(|position| plan.is_given(position));
        info.set_estimated_cost(if is_complete { 1e6 } else { 1e99 });
        info.set_estimated_rows(1000);
        info.set_idxnum(plan.given_args);
        info.set_idxstr(&plan.used_columns.to_string()).map_err(|_| BestIndexError::Error)
    }

    pub fn recall(idx_num: c_int, idx_str: Option<&str>) -> Plan {
        Plan { given_args: idx_num, used_columns: idx_str.and_then(|mask| mask.parse().ok()).unwrap_or(u64::MAX) }
    }

    pub fn is_given(&self, position: usize) -> bool {
        self.given_args & (1 << position) != 0
    }
}
