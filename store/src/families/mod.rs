//! Documents whose rows have much the same fields.

mod assign;

use std::{cmp::Reverse, collections::HashMap};

use jhound_audit::report::{Family, FamilyMember};
use jhound_model::Scope;
use serde::Deserialize;

use crate::{Result, Store, db::params, scope};

#[derive(Deserialize)]
struct MemberRow {
    family_id: String,
    fields_json: String,
    #[serde(flatten)]
    member: FamilyMember,
}

impl Store {
    /// Every family in a scope, the largest first. A resource with no kin is a family of one.
    pub async fn families(&self, scope: &Scope) -> Result<Vec<Family>> {
        self.read_families(scope, None).await
    }

    /// One family, if the scope has a member of it.
    pub async fn family(&self, scope: &Scope, id: &str) -> Result<Option<Family>> {
        Ok(self.read_families(scope, Some(id)).await?.pop())
    }

    async fn read_families(&self, scope: &Scope, id: Option<&str>) -> Result<Vec<Family>> {
        let sql = scope::select(
            scope,
            "r.resource_key, coalesce(r.name, r.url) AS name, r.url, r.member, r.file, d.rows_path, d.row_count, d.hash,
             m.family_id, m.fields AS fields_json",
            &["documents d USING (document_id)", "family_member_rows m USING (document_id)"],
            &["m.family_id = coalesce($1, m.family_id)"],
        );
        let mut session = self.session().await?;
        let mut by_id: HashMap<String, Vec<FamilyMember>> = HashMap::new();
        for MemberRow { family_id, fields_json, member } in session.all(&sql, &params![id]).await? {
            let fields = session.parse(&fields_json)?;
            by_id.entry(family_id).or_default().push(FamilyMember { fields, ..member });
        }
        let mut families: Vec<_> = by_id.into_iter().map(|(id, members)| Family::new(id, members)).collect();
        families.sort_by(|a, b| (Reverse(a.members.len()), &a.id).cmp(&(Reverse(b.members.len()), &b.id)));
        Ok(families)
    }
}
