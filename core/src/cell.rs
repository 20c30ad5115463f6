//! One value of a row, as every host receives it.

use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    Null,
    Integer(i64),
    Bool(bool),
    Text(Cow<'a, str>),
    /// Text that is valid JSON.
    Json(Cow<'a, str>),
}
