//! The table of the audit's rules: what each is called, how grave it is, and when it holds.
//!
//! The rules that a single document may break are the analyzer's, and [`QUALITY`] takes them all in.

use jhound_analyzer::{
    ChangeKind,
    Severity::{self, Error, Warning},
};
use jhound_model::Cause;
use jiff::SignedDuration;
use strum::VariantArray;

use crate::Category::{self, Broken, Change, Host, Portal, Quality, Unreachable};

/// One way in which a run may find fault.
#[derive(Debug, Clone, Copy)]
pub struct Rule<Thresholds = ()> {
    /// What it is called. Where it has many forms, a finding is named after the cause, change or rule that it met.
    pub name: &'static str,
    /// What its findings are filed under.
    pub category: Category,
    /// How grave its findings are at most.
    pub severity: Severity,
    /// When it holds.
    pub thresholds: Thresholds,
}

/// The verdict is `broken`.
pub const BROKEN: Rule = rule("broken", Broken, Error, ());
/// The verdict stays `unknown`.
pub const UNREACHABLE: Rule<Lasting> = rule("unreachable", Unreachable, Error, Lasting { runs: 3 });
/// A host does not answer.
pub const HOST_DOWN: Rule<Outage> = rule("host_down", Host, Error, Outage { unconnected: 2, failed: 3, runs: 3 });
/// A usable document breaks a rule of the analyzer. An error is kept for what makes a resource useless to its readers.
pub const QUALITY: Rule = rule("quality", Quality, Warning, ());
/// A document changed in a way that breaks its readers.
pub const BREAKING_CHANGE: Rule = rule("breaking_change", Change, Error, ());
/// The portal's catalogue cannot be read at all.
pub const PORTAL_DOWN: Rule = rule("portal_down", Portal, Error, ());
/// Only a part of the catalogue could be read, so some resources went unchecked.
pub const LISTING_INCOMPLETE: Rule = rule("listing_incomplete", Portal, Error, ());
/// The catalogue has lost all its datasets, or many of them.
pub const CATALOGUE_SHRANK: Rule<Shrinking> = rule("catalogue_shrank", Portal, Error, Shrinking { of: 10, one_in: 5 });

/// How long a changed shape or a smaller catalogue stands before it counts as meant. A monthly job has met it by then.
pub const ACCEPTED_AFTER: SignedDuration = SignedDuration::from_hours(30 * 24);

/// How long a doubt must last before it is a finding.
#[derive(Debug, Clone, Copy)]
pub struct Lasting {
    /// Runs in a row. Servers fail now and then, and one or two bad moments are not worth an alarm.
    pub runs: u64,
}

/// When a host on which nothing answered is down.
#[derive(Debug, Clone, Copy)]
pub struct Outage {
    /// Resources that could not connect. No address is to blame for that, so few are enough.
    pub unconnected: usize,
    /// Resources that failed in any way. Fewer may be a few bad addresses.
    pub failed: usize,
    /// Runs in a row before it is more than a warning, for the reason given at [`Lasting::runs`].
    pub runs: u64,
}

/// When the loss of some datasets is more than ordinary tidying.
#[derive(Debug, Clone, Copy)]
pub struct Shrinking {
    /// The fewest that there were. In a smaller catalogue, two datasets are a large share.
    pub of: u64,
    /// Over one in this many are gone.
    pub one_in: u64,
}

/// Whether a catalogue that listed `before` datasets, and lists `now`, has lost too many to be taken at its word.
pub fn has_shrunk(before: u64, now: u64) -> bool {
    let Shrinking { of, one_in } = CATALOGUE_SHRANK.thresholds;
    let lost = before.saturating_sub(now);
    lost > 0 && (now == 0 || (before >= of && lost.saturating_mul(one_in) > before))
}

/// Every name that a finding's rule may have.
pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    fn all<T: VariantArray + Copy + Into<&'static str>>() -> impl Iterator<Item = &'static str> + Clone {
        T::VARIANTS.iter().map(|&variant| variant.into())
    }
    let of_portals = [PORTAL_DOWN.name, LISTING_INCOMPLETE.name, CATALOGUE_SHRANK.name];
    all::<Cause>().chain(all::<jhound_analyzer::Rule>()).chain(all::<ChangeKind>()).chain(of_portals)
}

const fn rule<T>(name: &'static str, category: Category, severity: Severity, thresholds: T) -> Rule<T> {
    Rule { name, category, severity, thresholds }
}
