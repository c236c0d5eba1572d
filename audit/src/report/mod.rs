//! What the store reads for people to see, as plain data.
//!
//! A [`Summary`] tells of one run that has just ended. A [`Snapshot`] is the state of many resources with their recent
//! past, from which the site is written. A [`Family`] is a group of resources whose rows are alike.

mod family;
mod snapshot;
mod summary;

pub use self::{
    family::{Family, FamilyMember},
    snapshot::{
        CheckRecord, Details, DocumentRecord, FindingRecord, PastChange, PastCheck, PastRun, PublisherTitle, Snapshot,
        news_runs, regular_runs,
    },
    summary::{BySeverity, CauseCount, Ended, FailOn, Headed, ListedFinding, MOST_LISTED, Structure, Summary, tasks},
};
