//! The part of `sqlite3.h` and `sqlite3ext.h` that sqlite-loadable and the adapter use.
//!
//! It stands in for the published crate of this name, which compiles all of SQLite and needs libclang. These are
//! declarations only, spelled as sqlite-loadable expects them. SQLite only ever appends to these structures.

#![no_std]
#![allow(non_camel_case_types, non_snake_case)]

mod routines;
mod vtab;

pub use routines::*;
pub use vtab::*;

macro_rules! opaque {
    ($($name:ident),*) => {$(
        #[repr(C)]
        pub struct $name([u8; 0]);
    )*};
}

opaque!(sqlite3, sqlite3_context, sqlite3_stmt, sqlite3_value);

pub const SQLITE_OK: u32 = 0;

pub const SQLITE_INTEGER: u32 = 1;
pub const SQLITE_FLOAT: u32 = 2;
pub const SQLITE_TEXT: u32 = 3;
pub const SQLITE_BLOB: u32 = 4;
pub const SQLITE_NULL: u32 = 5;

pub const SQLITE_UTF8: u32 = 1;
pub const SQLITE_UTF16LE: u32 = 2;
pub const SQLITE_UTF16BE: u32 = 3;
pub const SQLITE_UTF16: u32 = 4;

pub const SQLITE_DETERMINISTIC: u32 = 0x800;
pub const SQLITE_DIRECTONLY: u32 = 0x8_0000;
pub const SQLITE_SUBTYPE: u32 = 0x10_0000;
pub const SQLITE_INNOCUOUS: u32 = 0x20_0000;
