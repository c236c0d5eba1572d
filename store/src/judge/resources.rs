//! The findings of each resource that a run checked.

use std::collections::HashMap;

use jhound_analyzer::{Change, Severity};
use jhound_model::{Cause, Verdict};

use super::{
    Check, RUNS_BEFORE_ERROR,
    changes::Drawn,
    hosts::Down,
    ledger::{Category, Finding, Ledger, Sighting, State},
};
use crate::{
    DocumentId, ResourceKey, Result,
    advice::advice,
    db::{Param, Session},
};

type Quality = HashMap<DocumentId, Vec<jhound_analyzer::Finding>>;

pub(super) async fn judge(
    tx: &mut Session,
    ledger: &mut Ledger<'_>,
    down: &Down<'_>,
    page: &[&[Check]],
    drawn: &Drawn,
) -> Result<()> {
    let keys = [Param::ints(page.iter().map(|checks| checks[0].resource_key))];
    let mut stored: HashMap<Option<ResourceKey>, Vec<Finding>> = HashMap::new();
    for finding in Ledger::load(tx, "resource_key IN (EACH $1)", &keys).await? {
        stored.entry(finding.last.resource_key).or_default().push(finding);
    }
    let quality = quality(tx, page).await?;
    let mut breaking: HashMap<_, Vec<&Change>> = HashMap::new();
    for (key, member, change) in drawn.changes.iter().filter(|(.., change)| change.breaking) {
        breaking.entry((*key, member)).or_default().push(change);
    }

    let (mut doubtful, mut settled) = (Vec::new(), Vec::new());
    for checks in page {
        let Check { resource_key: key, known, unknown_runs, .. } = checks[0];
        let mut seen = Vec::new();
        for check in *checks {
            seen.extend(of_verdict(check).filter(|_| !down.explains(check)));
            let rules = check.document_id.and_then(|id| quality.get(&id)).into_iter().flatten();
            seen.extend(rules.map(|finding| of_rule(check, finding)));
            let changes = breaking.get(&(key, &check.member)).into_iter().flatten();
            seen.extend(changes.map(|change| of_change(check, change, drawn.private.contains(&key))));
        }
        reconcile(ledger, checks, seen, &stored.remove(&Some(key)).unwrap_or_default());
        if checks.iter().any(|check| check.cause.is_some_and(is_doubtful)) {
            doubtful.push(key);
        } else if !known || unknown_runs > 0 {
            settled.push(key);
        }
    }
    for (keys, unknown_runs) in [(doubtful, "unknown_runs + 1"), (settled, "0")] {
        let sql = format!(
            "UPDATE state_rows SET known = TRUE, unknown_runs = {unknown_runs} WHERE resource_key IN (EACH $1)"
        );
        tx.execute(&sql, &[Param::ints(keys)]).await?;
    }
    Ok(())
}

async fn quality(tx: &mut Session, page: &[&[Check]]) -> Result<Quality> {
    let ids = Param::ints(page.iter().copied().flatten().filter_map(|check| check.document_id));
    let sql = "SELECT document_id, findings FROM profile_rows WHERE document_id IN (EACH $1) AND findings <> '[]'";
    let rows: Vec<(DocumentId, String)> = tx.all(sql, &[ids]).await?;
    rows.into_iter().map(|(id, json)| Ok((id, tx.parse(&json)?))).collect()
}

/// Matches what a run saw of one resource with what was known of it.
fn reconcile(ledger: &mut Ledger<'_>, checks: &[Check], seen: Vec<Sighting>, stored: &[Finding]) {
    // An only member is the same one under any name.
    let (fixed, open): (Vec<_>, Vec<_>) = stored.iter().partition(|known| known.state == State::Fixed);
    let mut members = open.iter().filter_map(|known| known.last.member.as_ref());
    let is_only = checks.len() == 1 && members.next().is_none_or(|first| members.all(|other| other == first));
    let is_of_reread_bytes = |of: &Sighting| checks[0].is_reread && of.category == Category::Broken;
    let identity = |of: &Sighting| {
        // A link that times out one week and is refused the next has one problem, not two.
        // Nor has a file a second problem because a later analyzer has another name for the first.
        let is_one_problem = of.category == Category::Unreachable || is_of_reread_bytes(of);
        let rule = (!is_one_problem).then(|| of.rule.clone());
        (of.member.clone().filter(|_| !is_only), of.category, rule, of.path.clone())
    };
    let mut unseen: HashMap<_, _> = fixed.into_iter().chain(open).map(|known| (identity(&known.last), known)).collect();
    for mut sighting in seen {
        let known = unseen.remove(&identity(&sighting));
        if is_of_reread_bytes(&sighting) {
            // The publisher has done nothing since an audit let these bytes pass, so that is no cause for an alarm.
            let open = known.filter(|known| known.state != State::Fixed);
            sighting.severity = open.map_or(Severity::Warning, |open| open.last.severity);
        }
        ledger.see(known, sighting);
    }

    let verdicts: HashMap<_, _> = checks.iter().map(|check| (&check.member, check.verdict())).collect();
    for known in unseen.into_values() {
        let Sighting { member, category, .. } = &known.last;
        let own = if is_only { Some(checks[0].verdict()) } else { verdicts.get(member).copied() };
        let is_fixed = match own {
            Some(Verdict::Unknown) => false,
            // A document that cannot be read has not been mended.
            Some(Verdict::Broken) => *category != Category::Quality,
            Some(Verdict::Ok) => true,
            None => !Check::is_total_failure(checks),
        };
        if is_fixed {
            ledger.fix(known);
        }
        if checks[0].private {
            ledger.make_private(known);
        }
    }
}

/// Unknown, and not by our own doing.
fn is_doubtful(cause: Cause) -> bool {
    cause.verdict() == Verdict::Unknown && !cause.is_ours()
}

fn of_verdict(check: &Check) -> Option<Sighting> {
    let (cause, detail) = (check.cause?, check.detail.clone().unwrap_or_default());
    let category = match cause.verdict() {
        _ if check.only_guessed && cause.group() == jhound_model::CauseGroup::OtherFormat => return None,
        Verdict::Broken => Category::Broken,
        _ if is_doubtful(cause) && check.unknown_runs + 1 >= RUNS_BEFORE_ERROR => Category::Unreachable,
        _ => return None,
    };
    Some(error(check, category, cause.into(), detail, advice(cause)))
}

fn of_rule(check: &Check, finding: &jhound_analyzer::Finding) -> Sighting {
    Sighting {
        // In an audit, an error is what makes a resource useless or breaks its readers.
        severity: finding.severity.max(Severity::Warning),
        path: finding.path.clone(),
        count: finding.count,
        ..error(check, Category::Quality, finding.rule.into(), finding.detail.clone(), &finding.fix)
    }
}

fn of_change(check: &Check, change: &Change, private: bool) -> Sighting {
    let finding = error(check, Category::Change, change.change.into(), change.to_string(), change.fix());
    Sighting { path: change.path.clone(), private, ..finding }
}

fn error(check: &Check, category: Category, rule: &str, detail: String, fix: &str) -> Sighting {
    Sighting {
        resource_key: Some(check.resource_key),
        member: check.member.clone(),
        host: None,
        publisher: None,
        private: check.private,
        category,
        rule: rule.into(),
        severity: Severity::Error,
        path: None,
        detail,
        fix: fix.into(),
        count: 1,
        runs_down: 0,
    }
}
