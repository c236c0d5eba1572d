//! Drift: the data keeps its shape, and is no longer what it was.
//!
//! Each version of a document is boiled down to a few [`Measures`]. A figure has drifted if it was steady over the
//! recent versions, and has now left that level by more than its rule allows. A false alarm costs more than a missed one,
//! so a figure that has swung before raises nothing, and after only a version or two the evidence must be stark.
//!
//! A finding remembers what was [`Usual`]. Like a changed shape, it stands until that returns or it is accepted.

mod bounds;
mod dates;
pub(crate) mod life;
mod measures;
mod series;
mod values;

use std::fmt;

use jhound_analyzer::{ChangeKind, Diff, words::count};
use jhound_model::stable_names;
use serde::{Deserialize, Serialize};

use self::{bounds::Bounds, measures::FieldMeasures, values::Size};
pub use self::{life::Trend, measures::Measures};
use crate::rules::{
    BOUNDS_MOVED, DATES_RESPELLED, NULLS_JUMPED, ROWS_DWINDLED, Rule, VALUES_JUMPED, VERSIONS_TO_TRUST,
};

stable_names! {
    /// The way in which a document has drifted.
    pub enum DriftKind {
        /// Under half the recent rows are left.
        RowsDwindled,
        /// The positions lie elsewhere.
        BoundsMoved,
        /// A field is null, empty or absent far more often.
        NullsJumped,
        /// A steady field's numbers moved tenfold or more.
        ValuesJumped,
        /// A field spells its dates in another way.
        DatesRespelled,
    }
}

impl DriftKind {
    pub(crate) fn rule(self) -> Rule {
        match self {
            Self::RowsDwindled => ROWS_DWINDLED.bare(),
            Self::BoundsMoved => BOUNDS_MOVED.bare(),
            Self::NullsJumped => NULLS_JUMPED.bare(),
            Self::ValuesJumped => VALUES_JUMPED.bare(),
            Self::DatesRespelled => DATES_RESPELLED.bare(),
        }
    }

    /// What is wrong, for someone who has never seen its name.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::RowsDwindled => "The data has lost most of its rows.",
            Self::BoundsMoved => "The positions have moved to another place.",
            Self::NullsJumped => "A field is empty far more often than it was.",
            Self::ValuesJumped => "A field's numbers are of another size than they were.",
            Self::DatesRespelled => "A field's dates are written in another way.",
        }
    }

    /// What the publisher can do, in a line.
    pub fn fix(self) -> &'static str {
        match self {
            Self::RowsDwindled => "Check that the export still takes all the rows that it should.",
            Self::BoundsMoved => "Check the coordinate system, and that the longitude comes first.",
            Self::NullsJumped => "Check that the source still fills this field.",
            Self::ValuesJumped => "Check whether the unit has changed, and if it was meant to, tell the readers.",
            Self::DatesRespelled => "Write the dates as before, or tell the readers of this data.",
        }
    }
}

/// One figure that has left its usual level. It displays as a sentence, which may quote a key.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Drift {
    /// What happened.
    #[serde(rename = "change")]
    pub kind: DriftKind,
    /// The field that it happened to.
    pub path: Option<String>,
    /// The usual figure.
    pub old_value: String,
    /// The figure now.
    pub new_value: String,
    #[serde(skip)]
    sentence: String,
    #[serde(skip)]
    usual: Usual,
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence)
    }
}

/// The level that a figure has left. Findings are stored with it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Usual {
    Rows(u64),
    Bounds(Bounds),
    Missing { field: String, share: f64 },
    Size { field: String, size: Size },
    Spellings { field: String, spellings: Vec<String> },
}

impl Usual {
    /// Whether a version can be seen to be at this level again.
    fn has_returned(&self, now: &Measures) -> bool {
        let of = |field: &String| now.fields.get(field);
        match self {
            Self::Rows(rows) => !has_dwindled(*rows, now.rows),
            Self::Bounds(bounds) => now.bounds.is_some_and(|now| bounds.is_near(now)),
            // Half way back would end the finding of a field that is still far emptier than it was.
            Self::Missing { field, share } => {
                of(field).and_then(|it| it.missing).is_some_and(|now| now - share < NULLS_JUMPED.thresholds.rise / 2.0)
            }
            Self::Size { field, size } => of(field).and_then(|it| it.size).is_some_and(|now| size.is_like(now)),
            Self::Spellings { field, spellings } => {
                of(field).and_then(|it| it.spelling.as_ref()).is_some_and(|now| dates::is_among(now, spellings))
            }
        }
    }
}

/// Who is asking, which decides how much a single earlier version may prove.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caution {
    /// An audit, which nobody asked about this document. It waits for more versions unless the case is stark.
    Unasked,
    /// Someone has named two versions, and wants to see how they differ.
    Asked,
}

/// The figures of a version that have left the level of the `recent` ones, the oldest first.
///
/// `diff` is from the last of those. What one of its breaking changes tells of is left out.
pub fn drifts(recent: &[Measures], now: &Measures, diff: &Diff, caution: Caution) -> Vec<Drift> {
    let Some(last) = recent.last().filter(|_| now.rows > 0) else { return Vec::new() };
    let breaking = || diff.changes.iter().filter(|change| change.breaking);
    let case = Case { recent, now, is_trusted: caution == Caution::Asked || recent.len() >= VERSIONS_TO_TRUST };

    let has_collapsed = breaking().any(|change| change.change == ChangeKind::RowCountCollapsed);
    let mut all = Vec::from_iter(case.rows().filter(|_| !has_collapsed));
    let moved = bounds::drift(&case);
    let of_fields = breaking().filter(|it| !matches!(it.change, ChangeKind::RowsMoved | ChangeKind::RowCountCollapsed));
    let mut told: Vec<_> = of_fields.filter_map(|change| change.path.clone()).collect();
    let vanished = last.fields.iter().filter(|(name, _)| now.lists_all && !now.fields.contains_key(*name));
    let mut fields: Vec<_> = now.fields.iter().chain(vanished).collect();
    // A field comes before those inside it, whose drift is the same event.
    fields.sort_by_key(|(name, _)| *name);
    for (name, FieldMeasures { path, .. }) in fields {
        if told.iter().any(|outer| is_within(path, outer)) {
            continue;
        }
        if let Some(drift) = case.missing(name, path) {
            told.push(path.clone());
            all.push(drift);
        }
        let is_coordinate = || moved.is_some() && last.holds_as_coordinate(name);
        all.extend(values::drift(&case, name, path).filter(|_| !is_coordinate()));
        all.extend(dates::drift(&case, name, path));
    }
    all.extend(moved);
    all.sort_by_key(|drift| drift.kind);
    all
}

fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

fn has_dwindled(usual: u64, now: u64) -> bool {
    usual >= ROWS_DWINDLED.thresholds.rows && now as f64 * ROWS_DWINDLED.thresholds.factor < usual as f64
}

/// A version, and those before it.
struct Case<'a> {
    recent: &'a [Measures],
    now: &'a Measures,
    /// The earlier versions are enough to show what is usual.
    is_trusted: bool,
}

impl Case<'_> {
    /// One figure of a field in each recent version that has it.
    fn series<'a, T>(&'a self, name: &str, figure: impl Fn(&'a FieldMeasures) -> Option<T>) -> Vec<T> {
        self.recent.iter().filter_map(|version| figure(version.fields.get(name)?)).collect()
    }

    fn rows(&self) -> Option<Drift> {
        // A hair over the limit, since exactly half the rows is not yet too few.
        let limit = ROWS_DWINDLED.thresholds.factor.ln() + 1e-9;
        let fewness: Vec<_> = self.recent.iter().map(|version| -(version.rows as f64).ln()).collect();
        let usual = self.recent[series::steady_level(&fewness, limit)?].rows;
        has_dwindled(usual, self.now.rows).then(|| Drift {
            kind: DriftKind::RowsDwindled,
            path: None,
            old_value: usual.to_string(),
            new_value: self.now.rows.to_string(),
            sentence: format!("the rows have dwindled from {} to {}", count(usual), count(self.now.rows)),
            usual: Usual::Rows(usual),
        })
    }

    fn missing(&self, name: &str, path: &str) -> Option<Drift> {
        let limits = NULLS_JUMPED.thresholds;
        // Before a field first appeared, its absence meant nothing.
        let since = self.recent.iter().skip_while(|version| !version.fields.contains_key(name));
        let shares: Vec<_> = since.filter_map(|version| version.missing(name)).collect();
        let usual = shares[series::steady_level(&shares, limits.rise)?];
        let now = self.now.missing(name)?;
        let rise = now - usual;
        let is_stark = usual <= limits.nearly_full || now == 1.0;
        let is_jump = rise >= limits.rise && rise * self.now.rows as f64 >= limits.rows as f64;
        let [old_value, new_value] = [usual, now].map(|share| format!("{:.0}%", share * 100.0));
        (is_jump && (self.is_trusted || is_stark)).then(|| Drift {
            kind: DriftKind::NullsJumped,
            path: Some(path.into()),
            sentence: format!("{name} was null, empty or absent in {old_value} of rows, and is now in {new_value}"),
            old_value,
            new_value,
            usual: Usual::Missing { field: name.into(), share: usual },
        })
    }
}
