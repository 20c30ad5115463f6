//! The loadable SQLite extension: it registers the functions, reads files and converts values. `toolcalls_core` makes
//! every decision about a transcript.

pub mod adapter;
mod files;
mod functions;

use adapter::{Connection, FileAccess, Safety};

/// Defines everything on a connection that is loading the extension.
fn register(connection: &Connection, files: FileAccess) -> Result<(), String> {
    functions::SCALARS.iter().try_for_each(|scalar| connection.define_scalar(scalar))?;
    functions::tables()
        .filter(|table| matches!((table.safety, files), (Safety::Innocuous, _) | (_, FileAccess::Allowed)))
        .try_for_each(|table| connection.define_table(table))
}
