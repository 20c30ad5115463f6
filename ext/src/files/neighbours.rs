//! Reads the files that an agent keeps beside a transcript. Their names may come from the transcript, so no name can
//! lead out of its folder.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use toolcalls_core::{MAX_RECORD_BYTES, Neighbours};

/// The full path of a transcript.
pub struct Beside(pub PathBuf);

impl Neighbours for Beside {
    fn read(&self, up: usize, names: &[&str]) -> Option<Vec<u8>> {
        let mut path = self.0.ancestors().nth(up + 1)?.to_owned();
        let mut metadata = None;
        for name in names {
            let [Component::Normal(name)] = Path::new(name).components().collect::<Vec<_>>()[..] else { return None };
            path.push(name);
            metadata = Some(fs::symlink_metadata(&path).ok().filter(|metadata| !metadata.is_symlink())?);
        }
        metadata.filter(|metadata| metadata.is_file() && metadata.len() <= MAX_RECORD_BYTES as u64)?;
        fs::read(path).ok()
    }
}
