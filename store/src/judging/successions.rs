//! Loads what a resource inherits from the one that it was added in place of.

use std::collections::HashMap;

use jhound_audit::{Before, Context, Lineage, Named, Resolution, Seen, Succession, successions};
use jhound_model::ResourceKey;

use super::{findings, load};
use crate::{
    Result,
    db::{Session, params},
};

const NAMED: &str =
    "SELECT s.resource_key, s.run_id, e.dataset, e.name, e.declared_format, e.private, s.listed AS is_listed
    FROM state_rows s JOIN entry_rows e ON e.entry_key = s.entry_key WHERE s.portal = $1 AND e.name IS NOT NULL";
const HAS_BASELINE: &str = "EXISTS (SELECT 1 FROM baseline_rows b WHERE b.resource_key = s.resource_key)";

pub(super) async fn find(tx: &mut Session, context: &Context) -> Result<HashMap<ResourceKey, Succession>> {
    let of_run = params![&context.run.portal, context.run.run_id];
    let newcomers: Vec<Named> = tx.all(&format!("{NAMED} AND s.run_id = $2 AND NOT {HAS_BASELINE}"), &of_run).await?;
    if newcomers.is_empty() {
        return Ok(HashMap::new());
    }
    let absent: Vec<Named> = tx.all(&format!("{NAMED} AND s.run_id <> $2 AND {HAS_BASELINE}"), &of_run).await?;
    Ok(successions(&newcomers, &absent, context))
}

/// Gives each resource of a page that succeeds another the last good version of that one.
pub(super) async fn inherit(
    tx: &mut Session,
    successions: &HashMap<ResourceKey, Succession>,
    page: &[Seen],
    before: &mut [Before],
) -> Result<()> {
    let mut heirs = HashMap::new();
    for (seen, before) in page.iter().zip(before) {
        match successions.get(&seen.key) {
            Some(&Succession::Of(old)) => _ = heirs.insert(old, before),
            Some(Succession::Undecided) => before.lineage = Lineage::Undecided,
            None => {}
        }
    }
    if heirs.is_empty() {
        return Ok(());
    }
    let mut baselines = load::baselines(tx, heirs.keys().copied()).await?;
    let mut old_documents: HashMap<_, Vec<_>> = HashMap::new();
    for finding in findings::of_resources(tx, heirs.keys().copied()).await? {
        if matches!(finding.resolution, None | Some(Resolution::Withdrawn)) {
            old_documents.entry(finding.last.resource_key).or_default().extend(finding.last.old_document);
        }
    }
    for (old, heir) in heirs {
        heir.baseline = baselines.remove(&old).unwrap_or_default();
        heir.lineage = Lineage::Inherited(old_documents.remove(&Some(old)).unwrap_or_default());
    }
    Ok(())
}
