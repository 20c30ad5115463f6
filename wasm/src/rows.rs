//! Cells as JavaScript objects, made in bulk.
//!
//! One `JSON.parse` builds objects much faster than a crossing per property, and keeps a `__proto__` key as data.
//! Long texts stay out of that JSON, where they would be escaped and unescaped, and are set afterwards.

use js_sys::{Array, JSON, Reflect};
use toolcalls_core::{Cell, json};
use wasm_bindgen::prelude::*;

/// From this many bytes, a text is worth a crossing of its own.
const LONG_TEXT: usize = 256;

#[derive(Default)]
pub struct Rows {
    json: String,
    count: u32,
    long_texts: Vec<(u32, &'static str, JsValue)>,
}

impl Rows {
    pub fn add<'a>(&mut self, cells: impl IntoIterator<Item = (&'static str, Cell<'a>)>) {
        self.write(if self.count == 0 { "[{" } else { ",{" });
        for (position, (name, cell)) in cells.into_iter().enumerate() {
            self.add_cell(position, name, cell);
        }
        self.write("}");
        self.count += 1;
    }

    /// The array of the rows.
    pub fn finish(mut self) -> Result<JsValue, JsValue> {
        if self.count == 0 {
            return Ok(Array::new().into());
        }
        self.write("]");
        let rows: Array = JSON::parse(&self.json)?.unchecked_into();
        for (row, name, text) in self.long_texts {
            Reflect::set(&rows.get(row), &name.into(), &text)?;
        }
        Ok(rows.into())
    }

    fn add_cell(&mut self, position: usize, name: &'static str, cell: Cell) {
        self.write(if position == 0 { "\"" } else { ",\"" });
        self.write(name);
        self.write("\":");
        match cell {
            Cell::Null => self.write("null"),
            Cell::Bool(flag) => self.write(if flag { "true" } else { "false" }),
            Cell::Integer(integer) => self.write(itoa::Buffer::new().format(integer)),
            Cell::Json(json) => json::push_ascii(&mut self.json, &json),
            Cell::Text(text) if text.len() < LONG_TEXT => json::push_ascii(&mut self.json, &json::quote(&text)),
            Cell::Text(text) => {
                self.write("\"\"");
                self.long_texts.push((self.count, name, JsValue::from_str(&text)));
            }
        }
    }

    fn write(&mut self, json: &str) {
        self.json.push_str(json);
    }
}
