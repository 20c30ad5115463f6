//! A session's title, from whichever entries give one.

use serde::{Deserialize, Serialize};

use crate::{
    Map, Needs,
    json::Json,
    model::{Session, TitleRank},
    pipeline::Emitter,
};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Titles {
    /// A file may open with summaries of other sessions, so these count only once their last entry turns up here.
    opening_summaries: Map<String, String>,
    has_entries: bool,
}

impl Titles {
    pub fn read(&mut self, kind: &str, uuid: &str, entry: Json, out: &mut Emitter) {
        if !out.wants(Needs::SESSIONS) {
            return;
        }
        let (rank, text) = match kind {
            "custom-title" => (TitleRank::Chosen, entry.get("customTitle").string()),
            "ai-title" => (TitleRank::Generated, entry.get("aiTitle").string()),
            "summary" if self.has_entries => (TitleRank::Summary, entry.get("summary").string()),
            "summary" => {
                let [leaf, summary] = entry.pick(&["leafUuid", "summary"]).map(|value| value.owned_text());
                self.opening_summaries.insert(leaf, summary);
                return;
            }
            _ if uuid.is_empty() => return,
            _ => {
                self.has_entries = true;
                let mut take = |leaf| self.opening_summaries.swap_remove(leaf);
                (TitleRank::Summary, take(uuid).or_else(|| take("")))
            }
        };
        if let Some(text) = text.filter(|text| !text.is_empty()) {
            out.session(|| Session::titled(rank, Some(text)));
        }
    }
}
