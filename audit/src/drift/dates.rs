//! A field spells its dates in another way.

use super::{Case, Drift, DriftKind, Usual};

pub(super) fn drift(case: &Case, name: &str, path: &str) -> Option<Drift> {
    let now = case.now.fields.get(name)?.spelling.as_ref()?;
    let mut spellings = case.series(name, |field| field.spelling.clone());
    // A spelling that shows the order of day and month says more than a later one that does not.
    let last = spellings.iter().max_by_key(|spelling| !spelling.contains("??"))?.clone();
    let was_steady = spellings.iter().all(|spelling| is_same(spelling, &last));
    spellings.sort_unstable();
    spellings.dedup();
    (was_steady && !is_among(now, &spellings)).then(|| Drift {
        kind: DriftKind::DatesRespelled,
        path: Some(path.into()),
        sentence: format!("the dates in {name} were written as {last}, and are now written as {now}"),
        old_value: last,
        new_value: now.clone(),
        usual: Usual::Spellings { field: name.into(), spellings },
    })
}

/// Whether a reader of these spellings would read this one. One that shows the order of day and month must agree on it.
pub(super) fn is_among(spelling: &str, usual: &[String]) -> bool {
    usual.iter().all(|usual| is_same(spelling, usual))
}

/// One program writes a fraction only where there is one, and `Z` only in winter. Early in a month, no date shows
/// whether its day comes first.
fn is_same(a: &str, b: &str) -> bool {
    let is_order_unknown = a.contains("??") || b.contains("??");
    let plain = |spelling: &str| {
        let plain = spelling.replace("ss.s", "ss").replace("±hh:mm", "Z");
        if is_order_unknown { plain.replace("DD", "??").replace("MM", "??") } else { plain }
    };
    plain(a) == plain(b)
}
