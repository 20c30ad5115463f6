//! What could not be read as it stood. Damage is a row, never a failed query.

use serde::{Deserialize, Serialize};

use super::named_enum;
use crate::{
    json::MAX_DEPTH,
    records::{Flaw, MAX_RECORD_BYTES},
};

named_enum! {
    ProblemKind {
        NotJson = "not_json",
        DamagedRecord = "damaged_record",
        UnfinishedRecord = "unfinished_record",
        UnexpectedShape = "unexpected_shape",
        Repaired = "repaired",
        OverLimit = "over_limit",
        OrphanResult = "orphan_result",
        NotATranscript = "not_a_transcript",
        Unsupported = "unsupported",
        Unreadable = "unreadable",
    }
}

/// Something that was skipped or repaired.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    pub kind: ProblemKind,
    pub message: String,
}

impl Problem {
    pub fn new(kind: ProblemKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }
}

impl From<Flaw> for Problem {
    fn from(flaw: Flaw) -> Self {
        use ProblemKind::*;
        match flaw {
            Flaw::NotJson => Self::new(NotJson, "skipped text that is not a JSON record"),
            Flaw::Broken => Self::new(DamagedRecord, "skipped a record that is cut short or is not valid JSON"),
            Flaw::Unfinished => Self::new(UnfinishedRecord, "the transcript ends in the middle of a record"),
            Flaw::TooDeep => {
                Self::new(OverLimit, format!("skipped a record nested deeper than the limit of {MAX_DEPTH}"))
            }
            Flaw::TooLarge => Self::new(
                OverLimit,
                format!("skipped a record larger than the limit of {} MiB", MAX_RECORD_BYTES >> 20),
            ),
        }
    }
}
