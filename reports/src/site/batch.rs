//! Some resources at a time: their pages are written, and what the lists need of them is kept.

use std::{
    collections::{BTreeMap, HashMap},
    iter,
    ops::Range,
    sync::Mutex,
};

use jhound_analyzer::{Kind, Profile, Type};
use jhound_audit::report::{Details, DocumentRecord};
use jhound_model::{DocumentId, ResourceKey};
use rayon::prelude::*;

use super::{
    Error, Report,
    charts::Entry,
    fields::FieldGroups,
    resource::{self, Past},
    tasks::{self, Task},
};
use crate::profile::words;

/// Profiles in memory at once. Each may be megabytes.
const DOCUMENTS_AT_ONCE: usize = 64;

/// What is kept of all batches. Resources are known by their place in the site's index.
#[derive(Default)]
pub struct Collected {
    /// For each resource, unless it has no document.
    pub documents: Vec<Option<DocumentFacts>>,
    /// For each entry of the charts, by its name.
    pub parts: HashMap<String, Parts>,
    pub fields: FieldGroups,
    pub tasks: Vec<Task>,
    /// The names of the fields that families are compared by, each with its number.
    pub family_fields: HashMap<String, u32>,
}

pub struct DocumentFacts {
    pub kind: Kind,
    pub rows: u64,
    pub bytes: u64,
    /// The start of its hash, which is enough to tell the members of one family apart.
    pub hash: u64,
    /// By their numbers, each with its commonest type. A document with no kin has none.
    pub family_fields: Box<[(u32, Type)]>,
}

/// The resources that add to a figure, and what each adds.
pub struct Parts {
    resources: Vec<u32>,
    /// It ends with the last that is not 1, so a plain count has none.
    amounts: Vec<u64>,
}

impl Parts {
    /// Room that is never written to takes no memory, whereas growing leaves each smaller copy behind.
    pub fn with_room_for(resources: usize) -> Self {
        Self { resources: Vec::with_capacity(resources), amounts: Vec::with_capacity(resources) }
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, u64)> {
        self.resources.iter().map(|&at| at as usize).zip(self.amounts.iter().copied().chain(iter::repeat(1)))
    }

    fn add(&mut self, resource: usize, amount: u64) {
        if amount != 1 {
            self.amounts.resize(self.resources.len(), 1);
            self.amounts.push(amount);
        }
        self.resources.push(resource as u32);
    }
}

/// What the lists need of a resource once its page is written.
struct Digest {
    resource: usize,
    facts: Option<DocumentFacts>,
    /// Each entry of the charts that it adds to, by its place among them.
    parts: Vec<(usize, u64)>,
    fields: Vec<(String, Type)>,
    family_fields: Vec<(String, Type)>,
}

/// Some resources of a [`Report`] whose pages are being written.
pub struct Batch<'r, 'a> {
    report: &'r mut Report<'a>,
    resources: Range<usize>,
    details: Details,
    /// For each resource, where its findings and its checks are in the details.
    pasts: Vec<[Vec<usize>; 2]>,
    by_document: BTreeMap<DocumentId, Vec<usize>>,
    digests: Mutex<Vec<Digest>>,
}

impl<'r, 'a> Batch<'r, 'a> {
    pub(super) fn new(report: &'r mut Report<'a>, keys: &[ResourceKey], details: Details) -> Self {
        let site = &report.site;
        let start = keys.first().map_or(0, |&key| site.files_of(key).start);
        let end = keys.last().map_or(0, |&key| site.files_of(key).end);
        let mut pasts = vec![[Vec::new(), Vec::new()]; end - start];
        for (place, finding) in details.findings.iter().enumerate() {
            if let Some(at) = finding.resource_key.and_then(|key| site.find(key, finding.member.as_deref())) {
                let [findings, _] = &mut pasts[at - start];
                findings.push(place);
            }
        }
        for (place, check) in details.history.iter().enumerate() {
            let is_own = |&at: &usize| {
                let member = site.resources[at].check.member.as_deref();
                member.zip(check.member.as_deref()).is_none_or(|(own, seen)| own == seen)
            };
            if let Some(at) = site.find(check.resource_key, check.member.as_deref()).filter(is_own) {
                let [_, history] = &mut pasts[at - start];
                history.push(place);
            }
        }
        let mut by_document: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for at in start..end {
            if let Some(id) = site.resources[at].check.document_id {
                by_document.entry(id).or_default().push(at);
            }
        }
        Self { report, resources: start..end, details, pasts, by_document, digests: Mutex::default() }
    }

    /// The documents that it needs, in groups that are small enough to hold.
    pub fn documents(&self) -> Vec<Vec<DocumentId>> {
        Vec::from_iter(self.by_document.keys().copied()).chunks(DOCUMENTS_AT_ONCE).map(Vec::from).collect()
    }

    /// Writes the pages of one of its [documents](Self::documents). Any number of threads may do so at once.
    pub fn add_document(&self, document: &DocumentRecord) -> Result<(), Error> {
        self.by_document[&document.id].iter().try_for_each(|&at| self.add_resource(at, Some(document)))
    }

    /// Writes the pages of the resources that have no document, and hands over to the report what it needs of all.
    pub fn finish(self) -> Result<(), Error> {
        let unusable = self.resources.clone().filter(|&at| self.report.site.resources[at].check.document_id.is_none());
        Vec::from_iter(unusable).into_par_iter().try_for_each(|at| self.add_resource(at, None))?;

        let Report { site, entries, collected, .. } = self.report;
        collected.tasks.extend(tasks::gather(site, &self.details.findings));
        let mut digests = self.digests.into_inner().expect("no holder panics");
        digests.sort_unstable_by_key(|digest| digest.resource);
        for digest in digests {
            collected.add(digest, entries);
        }
        Ok(())
    }

    fn add_resource(&self, at: usize, document: Option<&DocumentRecord>) -> Result<(), Error> {
        let Report { site, folder, entries, changes, .. } = &*self.report;
        let resource = &site.resources[at];
        let profile = document.map(|document| &document.profile);
        let [findings, history] = &self.pasts[at - self.resources.start];
        let past = Past {
            findings: findings.iter().map(|&place| &self.details.findings[place]).collect(),
            history: history.iter().map(|&place| &self.details.history[place]).collect(),
            changes: changes.get(&at).map_or(&[], Vec::as_slice),
        };
        resource::write(site, resource, profile, past, folder)?;

        let parts = entries.iter().map(|entry| entry.figure.part_of(resource.check, profile));
        let fields = profile.map(row_fields).unwrap_or_default();
        let has_kin = resource.check.family_id.as_deref().is_some_and(|id| site.family_sizes[id] > 1);
        let family_fields = document.filter(|_| has_kin).map(|document| typed(&document.family_fields, &fields));
        let digest = Digest {
            resource: at,
            facts: document.map(facts),
            parts: parts.enumerate().filter(|&(_, amount)| amount > 0).collect(),
            fields,
            family_fields: family_fields.unwrap_or_default(),
        };
        self.digests.lock().expect("no holder panics").push(digest);
        Ok(())
    }
}

fn facts(DocumentRecord { hash, profile, .. }: &DocumentRecord) -> DocumentFacts {
    let hash = hash.get(..16).and_then(|start| u64::from_str_radix(start, 16).ok()).unwrap_or_default();
    DocumentFacts { kind: profile.kind, rows: profile.row_count, bytes: profile.bytes, hash, family_fields: [].into() }
}

/// The name and the commonest type of each field of the rows.
fn row_fields(profile: &Profile) -> Vec<(String, Type)> {
    let commonest = |counts: &jhound_analyzer::Counts| {
        counts.types().into_iter().map(|(kind, _)| kind).find(|&kind| kind != Type::Null).unwrap_or(Type::Null)
    };
    profile.row_fields().map(|field| (words::label(field).into(), commonest(&field.counts))).collect()
}

/// A family knows a field without the member that its format wraps it in, such as GeoJSON's `properties`.
fn typed(family_fields: &[String], row_fields: &[(String, Type)]) -> Vec<(String, Type)> {
    let unwrapped = row_fields.iter().filter_map(|(name, kind)| Some((name.split_once('.')?.1, *kind)));
    let whole = row_fields.iter().map(|(name, kind)| (name.as_str(), *kind));
    let types: HashMap<_, _> = whole.chain(unwrapped).collect();
    family_fields.iter().map(|name| (name.clone(), types.get(&**name).copied().unwrap_or(Type::Null))).collect()
}

impl Collected {
    fn add(&mut self, digest: Digest, entries: &[Entry]) {
        for (entry, amount) in digest.parts {
            let parts = self.parts.get_mut(&entries[entry].name).expect("every entry has its parts");
            parts.add(digest.resource, amount);
        }
        for (name, kind) in digest.fields {
            self.fields.add(name, kind, digest.resource);
        }
        let number = |(name, kind)| {
            let next = self.family_fields.len() as u32;
            (*self.family_fields.entry(name).or_insert(next), kind)
        };
        let family_fields = digest.family_fields.into_iter().map(number).collect();
        self.documents[digest.resource] = digest.facts.map(|facts| DocumentFacts { family_fields, ..facts });
    }
}
