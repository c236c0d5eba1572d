//! The right name for a mistyped one.

/// ` did you mean NAME?`, or nothing where no name is close.
pub fn did_you_mean<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let scored = names.into_iter().map(|name| (strsim::jaro_winkler(typed, name), name));
    let closest = scored.filter(|(score, _)| *score > 0.75).max_by(|a, b| a.0.total_cmp(&b.0));
    closest.map(|(_, name)| format!(" did you mean {name}?")).unwrap_or_default()
}
