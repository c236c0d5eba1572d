//! Saves the family of each document that has none yet.

use std::collections::HashMap;

use jhound_analyzer::Kind;
use jhound_audit::families::{Assignment, Founder, Newcomer, assign, data_fields};
use jhound_model::DocumentId;

use crate::{
    Result, Store,
    db::{Param, Session, params, to_json},
};

/// Documents whose fields are read in one query.
const BATCH: usize = 2000;

impl Store {
    pub(crate) async fn assign_families(&self) -> Result<()> {
        let mut session = self.session().await?;
        let (documents, newcomers) = newcomers(&mut session).await?;
        if newcomers.is_empty() {
            return Ok(());
        }
        let mut families = Vec::new();
        for (id, fields) in session.all::<(String, String)>("SELECT family_id, fields FROM family_rows", &[]).await? {
            families.push(Founder { id, fields: session.parse(&fields)? });
        }
        drop(session);

        let Assignment { family_ids, mut founded } = assign(&families, &newcomers);
        // In order, so that two runs that end together never wait for each other.
        founded.sort_unstable();
        let founded: Vec<_> = founded.iter().map(|family| params![&family.id, to_json(&family.fields)]).collect();
        let members: Vec<_> = (documents.into_iter().zip(family_ids).zip(&newcomers))
            .map(|((document, family), newcomer)| params![document, family, to_json(&newcomer.fields)])
            .collect();
        let mut tx = self.transaction().await?;
        tx.insert("family_rows (family_id, fields)", &founded, "ON CONFLICT DO NOTHING").await?;
        tx.insert("family_member_rows (document_id, family_id, fields)", &members, "ON CONFLICT DO NOTHING").await?;
        tx.commit().await
    }
}

async fn newcomers(session: &mut Session) -> Result<(Vec<DocumentId>, Vec<Newcomer>)> {
    let sql = "SELECT document_id, hash, kind, shape_key, field_count FROM document_rows d
               WHERE NOT EXISTS (SELECT 1 FROM family_member_rows m WHERE m.document_id = d.document_id)
               ORDER BY document_id";
    let documents: Vec<(DocumentId, String, Kind, i64, u64)> = session.all(sql, &[]).await?;
    // The versions of a feed and the files of a series have the same fields, so one of them speaks for all.
    let mut examples = HashMap::new();
    let example_of: Vec<DocumentId> = (documents.iter())
        .map(|&(id, _, kind, shape, field_count)| *examples.entry((kind, shape, field_count)).or_insert(id))
        .collect();
    let examples = Vec::from_iter(examples.into_iter().map(|((kind, ..), id)| (id, kind)));
    let mut fields = HashMap::new();
    for batch in examples.chunks(BATCH) {
        fields.extend(fields_of(session, batch).await?);
    }
    let newcomers = documents.into_iter().zip(example_of);
    Ok(newcomers.map(|((id, hash, ..), example)| (id, Newcomer { hash, fields: fields[&example].clone() })).unzip())
}

async fn fields_of(session: &mut Session, documents: &[(DocumentId, Kind)]) -> Result<Vec<(DocumentId, Vec<String>)>> {
    // A row for each document, not each field, is several times as quick. A column's name with a line end in it
    // counts as two, which does no harm.
    let sql = "SELECT d.document_id, p.position >= d.field_count AS is_positional, string_agg(p.name, $2)
               FROM document_rows d JOIN path_rows p ON p.shape_key = d.shape_key
               WHERE d.document_id IN (EACH $1) AND p.name IS NOT NULL GROUP BY 1, 2 ORDER BY 2";
    let wanted = [Param::ints(documents.iter().map(|document| document.0)), "\n".into()];
    let lists: Vec<(DocumentId, bool, String)> = session.all(sql, &wanted).await?;
    let names: HashMap<_, _> = lists.iter().map(|(id, _, names)| (id, names)).collect();
    let fields = documents.iter().map(|&(id, kind)| {
        let names: Vec<_> = names.get(&id).into_iter().flat_map(|names| names.split('\n')).collect();
        (id, data_fields(kind, &names))
    });
    Ok(fields.collect())
}
