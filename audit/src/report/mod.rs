//! What the store reads for people to see, as plain data.
//!
//! A [`Summary`] tells of one run that has just ended. A [`Snapshot`] is the state of many resources with their recent
//! past, from which the site is written. A [`Family`] is part of a snapshot, and is also shown alone.

mod family;
mod snapshot;
mod summary;

pub use self::{
    family::{Family, FamilyMember},
    snapshot::{CheckRecord, FindingRecord, PastChange, PastCheck, PastRun, Snapshot},
    summary::{BySeverity, CauseCount, Ended, FailOn, Headed, ListedFinding, MOST_LISTED, Structure, Summary, tasks},
};
