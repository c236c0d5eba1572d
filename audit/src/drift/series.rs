//! Whether a figure has been steady, and at what level.

/// Which of a figure's recent values is its usual level. The figure is given so that more is worse, the oldest first.
///
/// That is the best level that it held for two versions, or began at, so that a slow slide is measured from its start.
/// There is none if it has already gone `limit` past that level, which was told of then, or if it has swung: gone half as
/// far and come back.
pub(super) fn steady_level(values: &[f64], limit: f64) -> Option<usize> {
    let held = |at: usize| if at > 0 && values[at - 1] > values[at] { at - 1 } else { at };
    let level = (0..values.len()).map(held).min_by(|&a, &b| values[a].total_cmp(&values[b]))?;
    let has_left = values[level..].iter().any(|value| value - values[level] >= limit);
    let is_peak = |at: usize| {
        let is_far_below = |other: &f64| values[at] - other > limit / 2.0;
        values[..at].iter().any(is_far_below) && values[at..].iter().any(is_far_below)
    };
    (!has_left && !(0..values.len()).any(is_peak)).then_some(level)
}
