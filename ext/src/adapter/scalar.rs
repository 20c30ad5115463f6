//! Scalar functions. All are pure: deterministic, and allowed in views, triggers and indexes.

use std::{
    ffi::{CString, c_int},
    ptr, slice,
};

use sqlite_loadable::{
    FunctionFlags, SQLITE_ERROR, SQLITE_OKAY, api,
    ext::{sqlite3_context, sqlite3_value, sqlite3ext_create_function_v2, sqlite3ext_user_data},
};
use toolcalls_core::Cell;

use super::{Args, Connection, Signature, host::guard, value::set_result};

/// Newer hosts refuse a JSON result from a function without this flag; older ones ignore it.
const SQLITE_RESULT_SUBTYPE: c_int = 0x100_0000;

/// The count is checked here rather than by SQLite, whose message does not say what is expected.
const ANY_ARGUMENT_COUNT: c_int = -1;

pub struct Scalar {
    pub signature: Signature,
    pub call: for<'call> fn(&Args<'call>) -> Result<Cell<'call>, String>,
}

impl Connection {
    pub fn define_scalar(&self, scalar: &'static Scalar) -> Result<(), String> {
        let name = CString::new(scalar.signature.name).map_err(|error| error.to_string())?;
        let pure = FunctionFlags::UTF8 | FunctionFlags::DETERMINISTIC | FunctionFlags::INNOCUOUS;
        let flags = pure.bits() | SQLITE_RESULT_SUBTYPE;
        let data = ptr::from_ref(scalar).cast_mut().cast();
        // SAFETY: `data` is static and only read. `define_scalar_function` would leak it on every connection.
        let code = unsafe {
            let (name, count) = (name.as_ptr(), ANY_ARGUMENT_COUNT);
            sqlite3ext_create_function_v2(self.0, name, count, flags, data, Some(invoke), None, None, None)
        };
        if code == SQLITE_OKAY { Ok(()) } else { Err(format!("cannot define {}: code {code}", scalar.signature.name)) }
    }
}

unsafe extern "C" fn invoke(context: *mut sqlite3_context, count: c_int, values: *mut *mut sqlite3_value) {
    let count = count as usize;
    // SAFETY: the user data is what `define_scalar` stored, and SQLite keeps the arguments until this returns.
    let Scalar { signature, call } = unsafe { &*sqlite3ext_user_data(context).cast() };
    let args = unsafe { Args::new(if count == 0 { &[] } else { slice::from_raw_parts(values, count) }) };
    let outcome = guard(signature.name, || {
        signature.require(|position| position < count)?;
        if count > signature.args.len() {
            return Err(format!("too many arguments; call {}", signature.usage()));
        }
        call(&args).map(|cell| unsafe { set_result(context, &cell) })
    });
    if outcome.or_else(|message| api::result_error(context, &message)).is_err() {
        api::result_error_code(context, SQLITE_ERROR);
    }
}
