//! A steady field's numbers have moved tenfold or more, as when its unit changes.

use jhound_analyzer::{Field, names_a_code};
use serde::{Deserialize, Serialize};

use super::{Case, Drift, DriftKind, Usual, measures::rounded, series};
use crate::rules::VALUES_JUMPED;

/// Words of names whose numbers count up for ever.
const CLOCKS: [&str; 6] = ["clock", "elapsed", "seq", "tick", "timestamp", "uptime"];
/// Seconds since 1970, in 2001. A clock that is past this grows tenfold only if its unit changes.
const EPOCH: f64 = 1e9;

/// How large a field's numbers are.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Size {
    pub median: f64,
    /// The outer quartile, without its sign. Unlike the median, it is steady in a field that is often zero.
    quartile: f64,
}

impl Size {
    /// None where there are too few numbers, or they are labels or counters and not amounts.
    pub(super) fn of(field: &Field) -> Option<Self> {
        let numbers = field.numbers.as_ref()?;
        let [low, median, high] = numbers.spread.as_ref()?.quartiles;
        let size = Self { median: rounded(median), quartile: rounded(low.abs().max(high.abs())) };
        let count = field.counts.number_count;
        // Nearly every whole number from the least to the greatest, and nearly each once.
        let span = numbers.max.as_ref()?.to_f64() - numbers.min.as_ref()?.to_f64() + 1.0;
        let are_distinct = field.distinct.is_some_and(|distinct| distinct.count as f64 >= 0.9 * count as f64);
        let is_serial = numbers.decimals == 0 && are_distinct && span <= 1.1 * count as f64;
        let name = field.label().to_lowercase();
        let is_clock = CLOCKS.iter().any(|word| name.split(|c: char| !c.is_alphabetic()).any(|own| own == *word));
        let is_amount = !(is_serial || names_a_code(field.label()) || (is_clock && size.quartile < EPOCH));
        (is_amount && count >= VALUES_JUMPED.thresholds.numbers && size.quartile.is_normal()).then_some(size)
    }

    /// Whether the other is nearer to this than to a jump from it.
    pub(super) fn is_like(self, other: Self) -> bool {
        factor(self.quartile, other.quartile) < VALUES_JUMPED.thresholds.factor.sqrt()
    }
}

fn factor(a: f64, b: f64) -> f64 {
    (a / b).abs().max((b / a).abs())
}

pub(super) fn drift(case: &Case, name: &str, path: &str) -> Option<Drift> {
    let least = VALUES_JUMPED.thresholds.factor;
    let now = case.now.fields.get(name)?.size?;
    let recent = case.series(name, |field| field.size);
    let direction = if now.quartile > recent.last()?.quartile { 1.0 } else { -1.0 };
    let logarithms: Vec<_> = recent.iter().map(|size| direction * size.quartile.ln()).collect();
    let usual = recent[series::steady_level(&logarithms, least.ln())?];
    let was_steady = recent.iter().all(|size| factor(size.quartile, usual.quartile) < least);
    let has_medians = usual.median != 0.0 && now.median != 0.0;
    // A new unit moves all the numbers alike.
    let is_stark = has_medians && factor(now.median, usual.median) >= least;
    let is_jump = was_steady && factor(now.quartile, usual.quartile) >= least && (case.is_trusted || is_stark);

    let (figure, shown) = if is_stark {
        ("median", [usual.median, now.median])
    } else {
        ("outer quartile", [usual.quartile, now.quartile])
    };
    let [old_value, new_value] = shown.map(|number| number.to_string());
    is_jump.then(|| Drift {
        kind: DriftKind::ValuesJumped,
        path: Some(path.into()),
        sentence: format!("the {figure} of {name} was {old_value}, and is now {new_value}"),
        old_value,
        new_value,
        usual: Usual::Size { field: name.into(), size: usual },
    })
}
