//! Where a transcript lies. Core opens no file: a host that can lends it the neighbours.

use std::sync::Arc;

/// Where a transcript comes from. Content has no origin.
#[derive(Clone, Default)]
pub struct Origin {
    /// The path as the user gave it.
    pub source: Option<String>,
    /// Set for a regular file.
    pub full_path: Option<String>,
    pub neighbours: Option<Arc<dyn Neighbours>>,
}

/// The files that an agent keeps beside a transcript.
pub trait Neighbours: Send + Sync {
    /// The file reached by going `up` from the transcript's folder, then through `names`: plain names, none a link.
    fn read(&self, up: usize, names: &[&str]) -> Option<Vec<u8>>;
}

impl Origin {
    /// The file's name, then those of the folders that hold it, innermost first.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.full_path.iter().flat_map(|path| path.rsplit(['/', '\\']))
    }

    pub(crate) fn read_neighbour(&self, up: usize, names: &[&str]) -> Option<String> {
        Some(String::from_utf8_lossy(&self.neighbours.as_ref()?.read(up, names)?).into_owned())
    }
}
