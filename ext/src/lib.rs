//! The loadable SQLite extension: it registers the functions and converts values. `toolcalls_core` does the work.

pub mod adapter;

use toolcalls_core::Cell;

use adapter::{Connection, FileAccess, Scalar, Signature};

static SCALARS: &[Scalar] = &[Scalar {
    signature: Signature { name: "toolcalls_version", args: &[], required: 0 },
    call: |_| Ok(Cell::Text(env!("CARGO_PKG_VERSION").into())),
}];

/// Defines everything on a connection that is loading the extension.
fn register(connection: &Connection, _files: FileAccess) -> Result<(), String> {
    SCALARS.iter().try_for_each(|scalar| connection.define_scalar(scalar))
}
