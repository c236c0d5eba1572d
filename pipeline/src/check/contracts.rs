//! Holding downloads against the JSON Schemas that the operator expects of them.

use std::{collections::HashMap, sync::Arc};

use jhound_analyzer::{Input, ReadOptions};
use jhound_audit::{Subject, Violations};
use jhound_contract::{Contract, Quoting};
use jhound_crawler::Client;
use jhound_model::{ResourceKey, RunId};
use jhound_store::Store;
use serde_json::Value;
use tokio::task::spawn_blocking;

use super::Job;
use crate::{Error, Result};

/// The schema of each resource of a run that has one.
#[derive(Default)]
pub(crate) struct Contracts(HashMap<ResourceKey, Arc<Contract>>);

impl Contracts {
    /// The first of the `schemas` that covers a resource is its own.
    pub(super) async fn load(store: &Store, run: RunId, schemas: &[(Subject, Value)]) -> Result<Self> {
        if schemas.is_empty() {
            return Ok(Self::default());
        }
        let compiled: Result<Vec<_>, _> =
            schemas.iter().map(|(of, schema)| Ok((of, Arc::new(Contract::new(schema)?)))).collect();
        let compiled = compiled.map_err(Error::Schema)?;
        let contract_of = |(key, subject): (ResourceKey, Subject)| {
            compiled.iter().find(|(of, _)| of.covers(&subject)).map(|(_, contract)| (key, Arc::clone(contract)))
        };
        Ok(Self(store.subjects(run).await?.into_iter().filter_map(contract_of).collect()))
    }

    /// Whether a job's bytes are needed even if they have not changed, since its schema may have.
    pub(crate) fn wants(&self, job: &Job) -> bool {
        job.keys.iter().any(|key| self.0.contains_key(key))
    }

    /// How each document of a download stands to the schema of each of its resources.
    pub(super) async fn check(
        &self,
        client: &Client,
        job: &Job,
        mut input: Input,
        options: &ReadOptions,
    ) -> Result<Vec<(ResourceKey, Option<String>, Violations)>> {
        let contracts: Vec<_> = job.keys.iter().filter_map(|&key| Some((key, Arc::clone(self.0.get(&key)?)))).collect();
        let client = client.clone();
        let options = options.clone();
        let check = move || {
            let name = input.name().to_owned();
            let ours = |reason| Error::Profile { name: name.clone(), reason };
            let quoting = if options.values { Quoting::Values } else { Quoting::Nothing };
            let mut all = Vec::new();
            for (key, contract) in contracts {
                for outcome in contract.check_all(input.share().map_err(ours)?, &options, quoting) {
                    match outcome.result {
                        Ok(found) => {
                            let first =
                                found.first.first().map(|first| client.scrub(&first.to_string())).unwrap_or_default();
                            all.push((key, outcome.member, Violations { count: found.count, first }));
                        }
                        Err(reason @ jhound_analyzer::Error::Io(_)) => return Err(ours(reason)),
                        // A document that cannot be read has a finding for that.
                        Err(_) => {}
                    }
                }
            }
            Ok(all)
        };
        spawn_blocking(check).await?
    }
}
