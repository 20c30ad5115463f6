//! Calls and sessions as HTML.

use toolcalls_core::{Cell, render};

use crate::adapter::{Args, Scalar, Signature};

pub const TOOL_HTML: Scalar = Scalar {
    signature: Signature { name: "tool_html", args: &["tool_json", "options"], required: 1 },
    call: |args| {
        let Some(json) = args.text(0) else { return Ok(Cell::Null) };
        Ok(Cell::Text(render::tool_call(&json, &options(args)?)?.into()))
    },
};

pub const TRANSCRIPT_HTML: Scalar = Scalar {
    signature: Signature { name: "transcript_html", args: &["transcript", "options"], required: 1 },
    call: |args| {
        let Some(transcript) = args.bytes(0) else { return Ok(Cell::Null) };
        let options = options(args)?;
        let rows = render::rows(transcript, &options).map_err(|refusal| {
            format!("{}. Pass a transcript's content (not its path), or a JSON array of its messages", refusal.message)
        })?;
        Ok(Cell::Text(render::page(&rows, &options)?.into()))
    },
};

fn options(args: &Args) -> Result<render::Options, String> {
    render::Options::default().with_json(&args.text(1).unwrap_or_default())
}
