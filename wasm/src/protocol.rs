//! The XML-style tool protocol: `assistantBlocks`, `displayChunks` and `MessageBuffer`.

use toolcalls_core::{
    json::{Json, with_parsed},
    xml::{self, DisplayOptions},
};
use wasm_bindgen::prelude::*;

use crate::to_js;

#[wasm_bindgen]
pub fn assistant_blocks(text: &[u8]) -> Result<JsValue, JsValue> {
    to_js(&xml::assistant_blocks(&String::from_utf8_lossy(text)))
}

#[wasm_bindgen]
pub fn display_chunks(text: &[u8]) -> Result<JsValue, JsValue> {
    to_js(&xml::display_chunks(&String::from_utf8_lossy(text)))
}

#[wasm_bindgen]
pub struct MessageBuffer(xml::MessageBuffer);

#[wasm_bindgen]
impl MessageBuffer {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Self, String> {
        Ok(Self(xml::MessageBuffer::new(with_parsed(options, display_options)?)))
    }

    pub fn process_message(&mut self, chunk: &str) -> Result<JsValue, JsValue> {
        to_js(&self.0.process_message(chunk))
    }

    pub fn flush(&mut self) -> Result<JsValue, JsValue> {
        to_js(&self.0.flush())
    }

    pub fn reset(&mut self) {
        self.0.reset();
    }
}

fn display_options(object: Json) -> Result<DisplayOptions, String> {
    let mut options = DisplayOptions::default();
    for (key, value) in object.members().filter(|(_, value)| !value.is_null()) {
        let expected = |what: &str| format!("option {key} must be {what}, not {}", value.raw());
        let flag = || value.raw().parse().map_err(|_| expected("true or false"));
        match &*key {
            "hide_thinking" => options.hide_thinking = flag()?,
            "pass_through" => options.pass_through = flag()?,
            "extra_tools" => {
                let names: Option<_> = value.items().map(Json::string).collect();
                options.extra_tools =
                    names.filter(|_| value.is_array()).ok_or_else(|| expected("an array of names"))?;
            }
            _ => return Err(format!("unknown option {key}; the options are hide_thinking, extra_tools, pass_through")),
        }
    }
    Ok(options)
}
