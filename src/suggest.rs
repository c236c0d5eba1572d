//! The right name for a mistyped one.

/// By Jaro-Winkler, from 0 to 1. Below this, names share little more than their first letters.
const LEAST_LIKENESS: f64 = 0.75;

/// ` did you mean NAME?`, or nothing where no name is close.
pub fn did_you_mean<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let scored = names.into_iter().map(|name| (strsim::jaro_winkler(typed, name), name));
    let closest = scored.filter(|(score, _)| *score > LEAST_LIKENESS).max_by(|(a, _), (b, _)| a.total_cmp(b));
    closest.map(|(_, name)| format!(" did you mean {name}?")).unwrap_or_default()
}
