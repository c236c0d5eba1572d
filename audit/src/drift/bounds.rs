//! The positions lie elsewhere.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Case, Drift, DriftKind, Usual};
use crate::rules::BOUNDS_MOVED;

/// The box round some positions: west, south, east and north.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Bounds(pub [f64; 4]);

impl Bounds {
    /// Whether the other lies no further from this one than this one is large.
    pub(super) fn is_near(self, other: Self) -> bool {
        let [west, south, east, north] = self.unwrapped();
        let [other_west, other_south, other_east, other_north] = other.unwrapped();
        let reach = (east - west).max(north - south).max(BOUNDS_MOVED.thresholds.degrees);
        let gaps = [other_west - east, west - other_east, other_south - north, south - other_north];
        gaps.into_iter().all(|gap| gap <= reach)
    }

    /// Whether a number could be a coordinate of one of its positions, give or take its rounding.
    pub(super) fn spans(self, number: f64) -> bool {
        let [west, south, east, north] = self.unwrapped();
        let slack = number.abs() / 1000.0;
        [west - slack..=east + slack, south - slack..=north + slack].iter().any(|range| range.contains(&number))
    }

    /// A box across the 180th meridian is taken to go all the way round.
    fn unwrapped(self) -> [f64; 4] {
        let [west, south, east, north] = self.0;
        if west > east { [-180.0, south, 180.0, north] } else { self.0 }
    }

    fn swapped(self) -> Self {
        let [west, south, east, north] = self.unwrapped();
        Self([south, west, north, east])
    }

    fn with(self, other: Self) -> Self {
        let [a, b] = [self, other].map(Self::unwrapped);
        Self([a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [west, south, east, north] = self.0;
        write!(f, "[{west:.2}, {south:.2}, {east:.2}, {north:.2}]")
    }
}

pub(super) fn drift(case: &Case) -> Option<Drift> {
    let now = case.now.bounds?;
    let recent: Vec<_> = case.recent.iter().filter_map(|version| version.bounds).collect();
    let usual = recent.iter().copied().reduce(Bounds::with)?;
    let was_steady = recent.iter().all(|a| recent.iter().all(|&b| a.is_near(b) || b.is_near(*a)));
    let is_swapped = usual.is_near(now.swapped());
    // A few positions may be a vehicle, or the latest earthquakes.
    let is_stark = is_swapped || case.now.rows >= BOUNDS_MOVED.thresholds.rows;
    let how = if is_swapped { "; longitude and latitude seem to be swapped" } else { "" };
    (was_steady && !usual.is_near(now) && (case.is_trusted || is_stark)).then(|| Drift {
        kind: DriftKind::BoundsMoved,
        path: None,
        old_value: usual.to_string(),
        new_value: now.to_string(),
        sentence: format!("the positions lay within {usual}, and now lie within {now}{how}"),
        usual: Usual::Bounds(usual),
    })
}
