//! Reading from stored profiles what the audit needs of them.

use std::collections::HashMap;

use jhound_analyzer::Finding;
use jhound_audit::{Evidence, Origin, Seen};
use jhound_model::DocumentId;
use rayon::prelude::*;

use crate::{
    Result,
    db::{Packed, Param, Session},
};

/// Pairs of profiles that are in memory at once. One may be megabytes.
const PAIRS_AT_ONCE: usize = 32;

/// Compares some pairs of an old and a new document.
pub(crate) async fn of_pairs(session: &mut Session, mut pairs: Vec<[DocumentId; 2]>) -> Result<Evidence> {
    let mut evidence = Evidence::default();
    if pairs.is_empty() {
        return Ok(evidence);
    }
    pairs.sort_unstable();
    pairs.dedup();
    let sql = "SELECT document_id, hash, shaping, analyzer_version FROM document_rows WHERE document_id IN (EACH $1)";
    let rows: Vec<(DocumentId, String, String, u32)> = session.all(sql, &[ids(&pairs)]).await?;
    let origins: HashMap<_, _> =
        rows.into_iter().map(|(id, hash, shaping, analyzer)| (id, Origin { hash, shaping, analyzer })).collect();
    let mut to_read = Vec::new();
    for pair in pairs {
        let [Some(old), Some(new)] = pair.map(|id| origins.get(&id)) else { continue };
        match old.settles(new) {
            Some(comparison) => _ = evidence.comparisons.insert(pair, comparison),
            None => to_read.push(pair),
        }
    }

    for pairs in to_read.chunks(PAIRS_AT_ONCE) {
        let sql = "SELECT document_id, profile FROM profile_rows WHERE document_id IN (EACH $1)";
        let texts: HashMap<DocumentId, Packed> = session.all(sql, &[ids(pairs)]).await?.into_iter().collect();
        // Parsing the profiles is nearly all of the work.
        let is_stored = |pair: &&[DocumentId; 2]| pair.iter().all(|id| texts.contains_key(id));
        let read = |&[old, new]: &[DocumentId; 2]| {
            Ok(([old, new], origins[&old].compare(&origins[&new], texts[&old].parse()?, texts[&new].parse()?)))
        };
        let compared: serde_json::Result<Vec<_>> = pairs.par_iter().filter(is_stored).map(read).collect();
        for (pair, (comparison, measures)) in compared.map_err(|error| session.error(error))? {
            evidence.comparisons.insert(pair, comparison);
            evidence.measures.extend(pair.into_iter().zip(measures));
        }
    }
    Ok(evidence)
}

/// The rules that the documents of some resources break.
pub(crate) async fn findings_in(session: &mut Session, seen: &[Seen]) -> Result<HashMap<DocumentId, Vec<Finding>>> {
    let ids = Param::ints(seen.iter().flat_map(|seen| &seen.checks).filter_map(|check| Some(check.usable?.document)));
    let sql = "SELECT document_id, findings FROM profile_rows WHERE document_id IN (EACH $1) AND length(findings) > 2";
    let rows: Vec<(DocumentId, Packed)> = session.all(sql, &[ids]).await?;
    let parsed: serde_json::Result<_> = rows.par_iter().map(|(id, json)| Ok((*id, json.parse()?))).collect();
    parsed.map_err(|error| session.error(error))
}

fn ids(pairs: &[[DocumentId; 2]]) -> Param<'static> {
    Param::ints(pairs.iter().flatten().copied())
}
