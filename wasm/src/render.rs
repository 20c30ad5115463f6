//! The renderer. Rows come in as JSON.

use toolcalls_core::render::{self, Options};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    #[wasm_bindgen(js_name = scanSyntax)]
    fn scan_syntax(text: &[u8], language: &[u8]) -> Vec<u32>;
}

#[wasm_bindgen]
pub fn stylesheet() -> String {
    render::STYLESHEET.into()
}

#[wasm_bindgen]
pub fn render_tool_call(row: &[u8], options: &str) -> Result<String, String> {
    draw(render::tool_call, row, options)
}

#[wasm_bindgen]
pub fn render_diff(diff: &[u8], options: &str) -> Result<String, String> {
    draw(|diff, options| Ok(render::diff(diff, options)), diff, options)
}

#[wasm_bindgen]
pub fn render_message(row: &[u8], options: &str) -> Result<String, String> {
    draw(render::message, row, options)
}

#[wasm_bindgen]
pub fn render_transcript(rows: &[u8], options: &str) -> Result<String, String> {
    draw(render::transcript, rows, options)
}

#[wasm_bindgen]
pub fn transcript_html(transcript: &[u8], options: &str) -> Result<String, String> {
    let options = parse(options)?;
    render::page(&render::rows(transcript, &options).map_err(|refusal| refusal.message)?, &options)
}

fn draw(render: fn(&str, &Options) -> Result<String, String>, input: &[u8], options: &str) -> Result<String, String> {
    render(&String::from_utf8_lossy(input), &parse(options)?)
}

fn parse(options: &str) -> Result<Options, String> {
    Options::new(|text, language| scan_syntax(text.as_bytes(), language.as_bytes())).with_json(options)
}
