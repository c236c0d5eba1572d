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

use crate::Category::{self, Broken, Change, Check, Drift, Host, Portal, Quality, Unreachable};
use crate::drift::DriftKind;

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
/// A resource is labelled GeoJSON, and is other JSON.
pub const NOT_GEOJSON: Rule = rule("not_geojson", Quality, Warning, ());
/// A resource is named and labelled as plain JSON, and is JSON Lines.
pub const LINES_AS_JSON: Rule = rule("lines_as_json", Quality, Warning, ());
/// Nothing in a dataset has changed for too long.
pub const STALE: Rule<Overdue> =
    rule("stale", Drift, Warning, Overdue { periods: 2, grace: DAYS_2, changes: 3, unevenness: 4 });
/// A field is null, empty or absent far more often.
pub const NULLS_JUMPED: Rule<Emptier> =
    rule("nulls_jumped", Drift, Warning, Emptier { rise: 0.3, rows: 5, nearly_full: 0.05 });
/// A steady field's numbers moved tenfold or more.
pub const VALUES_JUMPED: Rule<Jump> = rule("values_jumped", Drift, Warning, Jump { factor: 9.0, numbers: 5 });
/// A field spells its dates in another way.
pub const DATES_RESPELLED: Rule = rule("dates_respelled", Drift, Warning, ());
/// The positions lie elsewhere.
pub const BOUNDS_MOVED: Rule<Move> = rule("bounds_moved", Drift, Warning, Move { degrees: 0.25, rows: 5 });
/// Under half the recent rows are left.
pub const ROWS_DWINDLED: Rule<Fewer> = rule("rows_dwindled", Drift, Warning, Fewer { factor: 2.0, rows: 10 });
/// A document does not fit the JSON Schema that the operator expects of it.
pub const SCHEMA_VIOLATED: Rule = rule("schema_violated", Check, Error, ());
/// A question of the operator's own returns a row. It has the name and the severity that the operator gave it.
pub const OWN_CHECK: Rule = rule("own_check", Check, Error, ());

/// The versions that drift is measured against: a quarter of a year of weekly ones, in which a slow slide shows.
pub const RECENT_VERSIONS: usize = 12;
/// The versions that it takes to show that a figure is steady. With fewer, only a stark case is drift.
pub const VERSIONS_TO_TRUST: usize = 3;
const DAYS_2: SignedDuration = SignedDuration::from_hours(48);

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

/// When data that has not changed is stale.
#[derive(Debug, Clone, Copy)]
pub struct Overdue {
    /// How many of its periods may pass, so that one missed update is forgiven.
    pub periods: i32,
    /// How long may pass on top of those, so that a daily feed may rest over a weekend.
    pub grace: SignedDuration,
    /// The changes that show a pace, where none is declared. Two may be chance.
    pub changes: usize,
    /// How many times the usual gap between them the longest may be. A weekend is three days to a weekday's one.
    pub unevenness: i32,
}

/// When a field is far emptier.
#[derive(Debug, Clone, Copy)]
pub struct Emptier {
    /// The share of all rows that have lost it. Optional fields wander by a tenth or two as rows come and go.
    pub rise: f64,
    /// The fewest rows that this must come to, since a share of a handful means little.
    pub rows: u64,
    /// The share missing at which a field counts as always filled, so that one version shows it to be steady.
    pub nearly_full: f64,
}

/// When numbers have jumped.
#[derive(Debug, Clone, Copy)]
pub struct Jump {
    /// A little under ten, since the data also moves on the day that its unit does.
    pub factor: f64,
    /// The fewest numbers whose quartiles mean anything.
    pub numbers: u64,
}

/// When positions lie elsewhere.
#[derive(Debug, Clone, Copy)]
pub struct Move {
    /// How far even the smallest layer may move: about 25 km, or across a large city.
    pub degrees: f64,
    /// The fewest rows for which one version shows where they belong.
    pub rows: u64,
}

/// When rows have dwindled. These are the limits of a collapse too, which is the same in one step.
#[derive(Debug, Clone, Copy)]
pub struct Fewer {
    /// How many times as many there were.
    pub factor: f64,
    /// The fewest that there were. A short list, as of today's road works, halves in the ordinary way.
    pub rows: u64,
}

impl<T> Rule<T> {
    /// The same, without its thresholds.
    pub(crate) fn bare(&self) -> Rule {
        rule(self.name, self.category, self.severity, ())
    }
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
    let of_resources = [NOT_GEOJSON.name, LINES_AS_JSON.name, STALE.name, SCHEMA_VIOLATED.name];
    all::<Cause>()
        .chain(all::<jhound_analyzer::Rule>())
        .chain(all::<ChangeKind>())
        .chain(all::<DriftKind>())
        .chain(of_portals)
        .chain(of_resources)
}

const fn rule<T>(name: &'static str, category: Category, severity: Severity, thresholds: T) -> Rule<T> {
    Rule { name, category, severity, thresholds }
}
