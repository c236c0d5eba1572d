//! How a resource's last good version was read, which settles what its next version leaves open.

use jhound_analyzer::{Options, Precedent, Precedents, VERSION};
use jhound_model::ResourceKey;

use crate::{
    ContentKey, Result, Store,
    db::{Packed, Param, params},
    documents::shaping,
};

impl Store {
    /// How the last good version that had rows was read.
    ///
    /// The resources have one address. A version that other options or another analyzer read is no precedent.
    pub async fn precedents(
        &self,
        resources: &[ResourceKey],
        content: &ContentKey,
        options: &Options,
    ) -> Result<Precedents> {
        let sql = "SELECT b.member, p.profile FROM baseline_rows b
                   JOIN document_rows d ON d.document_id = b.with_rows
                   JOIN profile_rows p ON p.document_id = d.document_id
                   WHERE b.resource_key = (SELECT min(resource_key) FROM baseline_rows WHERE resource_key IN (EACH $1))
                       AND d.analyzer_version = $2 AND d.shaping = $3";
        let mut session = self.session().await?;
        let parameters = params![Param::ints(resources.iter().copied()), VERSION, shaping(content, options)];
        let profiles: Vec<(Option<String>, Packed)> = session.all(sql, &parameters).await?;
        profiles.into_iter().map(|(member, profile)| Ok((member, Precedent::of(&session.unpack(&profile)?)))).collect()
    }
}
