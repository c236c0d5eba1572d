//! What changed, what is a finding, and what is a family. Everything here is a pure function: no SQL, tasks or clock.
//!
//! An audit sets what a run has [`Seen`] of a resource beside what was known of it [`Before`]. From the two, [`judge`]
//! draws a [`Judgement`]:
//!
//! - A *change* is a difference between the resource's [`Baseline`], which is its last good [`Version`], and the version
//!   that it has now. The same comparison serves `jhound diff`, for [two files](compare_documents) or for
//!   [two runs](history).
//! - A *finding* is a problem that lasts over runs. Each run has a [`Sighting`] of it or does not, and that decides its
//!   [`Fate`]. What makes a finding, and how grave it is, stands in the table of [`rules`]. A finding ends with a
//!   [`Resolution`], and only one of those means that it was mended.
//! - [`drift`] and [`stale`] find data that keeps its shape and is no longer what it was, or has stopped changing. The
//!   operator's [`Policy`] and [`own_checks`] add to the rules, or change how grave they are.
//! - [`news`] is whatever has become of findings since those who wait for this kind of run were last told.
//!
//! Some things can be told only from the whole run, and its [`Context`] says what it can speak for. [`judge_portal`]
//! judges the portal and its [`Listing`]. A host that is down is one finding for all its resources, so [`judge_hosts`]
//! comes before them. A resource is gone only if the run [should have met it](Unseen), which comes last.
//!
//! The store loads what these functions take and saves what they give. Profiles are large, so it is told
//! [which ones will be compared](Before::pairs), and hands over what they show as [`Evidence`].

mod breaking;
mod coverage;
pub mod drift;
mod evidence;
pub mod families;
pub mod figures;
mod files;
mod finding;
pub mod gate;
pub mod history;
mod hosts;
mod meanings;
pub mod news;
pub mod own_checks;
mod policy;
mod portal;
pub mod report;
mod resource;
pub mod rules;
mod seen;
pub mod stale;
mod succession;
mod version;
mod waivers;

pub use crate::{
    coverage::{Context, Unseen},
    evidence::{Comparison, Evidence, Origin},
    files::{Documents, FileComparison, MemberDrift, compare_documents, precedents_in},
    finding::{Category, Fate, Finding, Resolution, Sighting, State},
    hosts::{DownHosts, judge_hosts},
    meanings::meaning,
    policy::{Level, Policy},
    portal::{Listing, Loss, judge_portal},
    resource::{Before, Judgement, Lineage, judge},
    seen::{Check, Seen, Violations},
    succession::{Named, Succession, successions},
    version::{Baseline, Compared, Member, MemberChange, ResourceChange, Usable, Version},
    waivers::{Subject, Waivable, Waiver, Waiving, waive},
};
