//! What every format is turned into. Nothing here knows how an agent spells things.

mod action;
mod call;
mod edit;
mod edit_diff;
mod message;
mod path;
mod problem;
mod row;
mod session;
mod time;
mod usage;

pub use action::{Action, Kind, Todo};
pub use call::{Call, Notice, Outcome, Progress, Status};
pub use edit::{Edit, Operation, Replacement};
pub use edit_diff::{Basis, EditDiff};
pub use message::{Content, Event, Media, Message, Role};
pub use problem::{Problem, ProblemKind};
pub use row::{Change, Context, Data, Place, Row};
pub use session::{Session, Title, TitleRank};
pub use time::Time;
pub use usage::{Tokens, Usage};

/// An enum whose variants have fixed public names.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $text)] $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub const NAMES: &[&str] = &[$($text),*];

            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|known| known.name() == name)
            }

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }
    };
}
pub(crate) use named_enum;
