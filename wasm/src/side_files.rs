//! Asks JavaScript for the files that an agent keeps beside a transcript.

use std::sync::Arc;

use js_sys::{Function, Uint8Array};
use toolcalls_core::Neighbours;
use wasm_bindgen::JsValue;

/// `read` takes a path and gives its bytes.
pub fn beside(path: String, read: Function) -> Arc<dyn Neighbours> {
    Arc::new(Beside { path, read })
}

struct Beside {
    path: String,
    read: Function,
}

impl Neighbours for Beside {
    fn read(&self, up: usize, names: &[&str]) -> Option<Vec<u8>> {
        // Names may come from the transcript, so none may lead out of its folder.
        let is_plain = |name: &&str| !matches!(*name, "" | "." | "..") && !name.contains(['/', '\\', ':']);
        let mut folder_ends = self.path.rmatch_indices(['/', '\\']).map(|(at, _)| at + 1).chain([0]);
        let folder = &self.path[..folder_ends.nth(up).filter(|_| names.iter().all(is_plain))?];
        let content = self.read.call1(&JsValue::NULL, &[folder, &names.join("/")].concat().into()).ok()?;
        (!content.is_undefined()).then(|| Uint8Array::from(content).to_vec())
    }
}
