//! Changes from run to run, and between any two runs.

use std::collections::BTreeMap;

use jhound_audit::history::{Timeline, lacks_past, runs_to_compare};

use crate::portal::{Portal, by_run, evidence, holds};

#[test]
fn each_version_is_compared_with_the_last_good_one() {
    let cases = [
        ("good; later; wider", ".; .; a field_added"),
        ("good; html; nameless", ".; .; a field_removed"),
        ("good; none; nameless", ".; a row_count_collapsed; a field_removed"),
        ("good; nulled", ".; a became_null"),
        ("may:good; june:nameless", ".; june field_removed"),
        ("x:good+y:good; x:nameless+z:good", ".; z member_added, y member_removed, x field_removed"),
        ("x:good+y:good; x:html+y:good; x:nameless+y:good", ".; .; x field_removed"),
        (
            "good; b=good; nameless",
            ".; b resource_added, a resource_removed; a resource_added, a field_removed, b resource_removed",
        ),
        ("trial good; good b=good", ".; ."),
        ("good; token good secret=good", ".; ."),
    ];
    holds(&cases, |portal| by_run(portal.told.iter().map(|(_, changes)| changes)));
}

/// What `jhound diff` shows with no arguments.
fn diff(portal: &Portal) -> String {
    let runs = runs_to_compare(&portal.runs, None, None)[0];
    let [old, new] = runs.map(|run| run.run_id.0 as usize - 1);
    let mut timelines = BTreeMap::<_, Timeline>::new();
    for seen in &portal.seen[old] {
        timelines.entry(seen.key).or_default().then = Some(seen.clone());
    }
    for seen in &portal.seen[new] {
        let timeline = timelines.entry(seen.key).or_default();
        if lacks_past(timeline.then.as_ref(), seen) {
            timeline.earlier = portal.seen[..old].iter().flatten().filter(|it| it.key == seen.key).cloned().collect();
        }
        timeline.now = Some(seen.clone());
    }
    let differences = timelines.values().filter_map(|timeline| timeline.difference(runs, &evidence(timeline.pairs())));
    let changes = differences.flat_map(|it| Vec::from_iter(it.found.changes.iter().map(|of| portal.spell(it.key, of))));
    changes.collect::<Vec<_>>().join(", ")
}

#[test]
fn two_runs_are_compared_past_what_the_old_one_could_not_read() {
    let cases = [
        ("good; not_found", "a resource_broke"),
        ("good; timeout", ""),
        ("good; timeout; not_found", "a resource_broke"),
        ("good; not_found; nameless", "a resource_mended, a field_removed"),
        ("good; none; nameless", "a field_removed"),
        ("good; later; down", ""),
        ("good; b=good", "a resource_removed, b resource_added"),
        ("good; trial b=good; nameless", "a field_removed"),
        ("good b=good; incomplete good", ""),
        ("x:good+y:html; x:html+y:good", "x resource_broke, y resource_mended"),
    ];
    holds(&cases, diff);
}
