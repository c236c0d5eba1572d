//! Gives each new document its family. Documents that have one keep it, and so ids are stable.

use std::collections::{HashMap, HashSet};

use jhound_analyzer::Kind;

use super::{grouping::group, shape::shape};
use crate::{
    DocumentId, Result, Store,
    db::{Param, Session, params},
    ids::{fingerprint, to_json},
};

/// Documents whose fields are read in one query.
const BATCH: usize = 2000;

struct Newcomer {
    id: DocumentId,
    hash: String,
    shape: Vec<String>,
}

impl Store {
    pub(crate) async fn assign_families(&self) -> Result<()> {
        let mut session = self.session().await?;
        let (named, nameless): (Vec<_>, Vec<_>) =
            newcomers(&mut session).await?.into_iter().partition(|newcomer| !newcomer.shape.is_empty());
        if named.is_empty() && nameless.is_empty() {
            return Ok(());
        }
        let stored: Vec<(String, String)> = session.all("SELECT family_id, fields FROM family_rows", &[]).await?;
        let founders = stored.iter().map(|(_, fields)| session.parse(fields)).collect::<Result<Vec<Vec<String>>>>()?;
        drop(session);

        let shapes: Vec<_> = named.iter().map(|newcomer| newcomer.shape.as_slice()).collect();
        let chosen = group(&founders.iter().map(Vec::as_slice).collect::<Vec<_>>(), &shapes);
        let mut taken: HashSet<_> = stored.iter().map(|(id, _)| id.clone()).collect();
        let mut ids: HashMap<_, _> = stored.iter().map(|(id, _)| id.clone()).enumerate().collect();
        let (mut families, mut members) = (Vec::new(), Vec::new());
        for (newcomer, founder) in named.iter().zip(chosen) {
            let id = ids.entry(founder).or_insert_with(|| {
                let shape = shapes[founder - stored.len()];
                let id = free_id(&fingerprint(&shape), &mut taken);
                families.push((id.clone(), to_json(&shape)));
                id
            });
            members.push(params![newcomer.id, id.clone(), to_json(&newcomer.shape)]);
        }
        // With no names to go by, a document's only kin are its copies. Such an id is too long to need a check.
        members.extend(nameless.iter().map(|it| params![it.id, format!("d{}", &fingerprint(&it.hash)[..12]), "[]"]));

        // In order, so that two runs that end together never wait for each other.
        families.sort_unstable();
        let families: Vec<_> = families.iter().map(|(id, fields)| params![id, fields]).collect();
        let mut tx = self.transaction().await?;
        tx.insert("family_rows (family_id, fields)", &families, "ON CONFLICT DO NOTHING").await?;
        tx.insert("family_member_rows (document_id, family_id, fields)", &members, "ON CONFLICT DO NOTHING").await?;
        tx.commit().await
    }
}

async fn newcomers(session: &mut Session) -> Result<Vec<Newcomer>> {
    let sql = "SELECT document_id, hash, kind FROM document_rows d
               WHERE NOT EXISTS (SELECT 1 FROM family_member_rows m WHERE m.document_id = d.document_id)
               ORDER BY document_id";
    let documents: Vec<(DocumentId, String, Kind)> = session.all(sql, &[]).await?;
    let mut newcomers = Vec::with_capacity(documents.len());
    for batch in documents.chunks(BATCH) {
        // A row for each document, not each field, is several times as quick. A column's name with a line end in it
        // counts as two, which does no harm.
        let sql = "SELECT document_id, positional, string_agg(name, $2) FROM field_rows
                   WHERE document_id IN (EACH $1) AND name IS NOT NULL
                   GROUP BY document_id, positional ORDER BY positional";
        let wanted = [Param::ints(batch.iter().map(|document| document.0)), "\n".into()];
        let lists: Vec<(DocumentId, bool, String)> = session.all(sql, &wanted).await?;
        let names: HashMap<_, _> = lists.iter().map(|(id, _, names)| (id, names)).collect();
        newcomers.extend(batch.iter().map(|(id, hash, kind)| {
            let names: Vec<_> = names.get(id).into_iter().flat_map(|names| names.split('\n')).collect();
            Newcomer { id: *id, hash: hash.clone(), shape: shape(*kind, &names) }
        }));
    }
    Ok(newcomers)
}

/// A letter first, so that no program takes the id for a number.
fn free_id(hash: &str, taken: &mut HashSet<String>) -> String {
    let mut ids = (7..hash.len()).map(|length| format!("f{}", &hash[..length]));
    ids.find(|id| taken.insert(id.clone())).unwrap_or_else(|| format!("f{hash}"))
}
