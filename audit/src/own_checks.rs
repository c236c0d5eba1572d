//! The operator's own questions in SQL. Each row that one returns is a finding.

use std::collections::{BTreeMap, HashMap, HashSet};

use jhound_analyzer::Severity;
use jhound_model::{ResourceKey, Visibility};
use serde::{Deserialize, Serialize};

use crate::{Context, Fate, Finding, Resolution, Sighting, rules::OWN_CHECK};

/// The columns that say what a row is about. Where a row has any, its other columns may change and it is still one finding.
const NAMING_COLUMNS: [&str; 7] = ["dataset", "host", "member", "path", "publisher", "resource_id", "resource_key"];

/// A question whose rows are findings.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnCheck {
    /// The rule of its findings.
    pub name: String,
    /// One statement that reads.
    pub sql: String,
    /// How grave they are.
    pub severity: Severity,
    /// What to do about one.
    pub fix: Option<String>,
}

/// One row of a check's answer, and what it was found to be about.
#[derive(Debug, Clone, Default)]
pub struct Row {
    /// Each column's name and value.
    pub cells: Vec<(String, String)>,
    /// Private unless the same row comes when private datasets are left out.
    pub visibility: Visibility,
    /// The resource that it names.
    pub resource_key: Option<ResourceKey>,
    /// The dataset that it names.
    pub dataset: Option<String>,
    /// The publisher that it names, or that of its dataset.
    pub publisher: Option<String>,
}

impl Row {
    fn sighting(&self, check: &OwnCheck) -> Sighting {
        let spell = |cells: Vec<&(String, String)>| {
            cells.iter().map(|(column, value)| format!("{column} = {value}")).collect::<Vec<_>>().join(", ")
        };
        let detail = spell(self.cells.iter().collect());
        let naming = spell(self.cells.iter().filter(|(column, _)| NAMING_COLUMNS.contains(&column.as_str())).collect());
        let fix = check.fix.as_deref().unwrap_or("See the check of this name in the audit's file.");
        Sighting {
            resource_key: self.resource_key,
            dataset: self.dataset.clone(),
            publisher: self.publisher.clone(),
            visibility: self.visibility,
            rule: check.name.clone(),
            severity: check.severity,
            basis: Some(if naming.is_empty() { detail.clone() } else { naming }),
            ..Sighting::of(&OWN_CHECK, detail, fix)
        }
    }
}

/// Judges the answers to all of a portal's checks. `findings` are those of any check, ended ones too.
///
/// `is_listed` says whether what a finding is about is still in the catalogue.
pub fn judge_checks(
    findings: &[Finding],
    answers: &[(&OwnCheck, Vec<Row>)],
    is_listed: impl Fn(&Finding) -> bool,
    context: &Context,
) -> Vec<Fate> {
    let identity = |sighting: &Sighting| (sighting.rule.clone(), sighting.basis.clone());
    let mut unseen: HashMap<_, _> = findings.iter().map(|known| (identity(&known.last), known)).collect();
    let mut sightings: BTreeMap<_, Sighting> = BTreeMap::new();
    for sighting in answers.iter().flat_map(|(check, rows)| rows.iter().map(|row| row.sighting(check))) {
        let add = |first: &mut Sighting| first.count += 1;
        sightings.entry(identity(&sighting)).and_modify(add).or_insert(sighting);
    }
    let mut fates = Vec::new();
    for (identity, sighting) in sightings {
        fates.extend(context.see(unseen.remove(&identity), sighting));
    }
    let asked: HashSet<_> = answers.iter().map(|(check, _)| &check.name).collect();
    for known in unseen.into_values() {
        let is_mended = asked.contains(&known.last.rule) && is_listed(known);
        fates.extend(known.end(if is_mended { Resolution::Mended } else { Resolution::Withdrawn }));
    }
    fates
}
