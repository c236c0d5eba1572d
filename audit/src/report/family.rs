//! A family, with the resources that are its members now.

use std::{cmp::Reverse, collections::HashMap, path::PathBuf};

use jhound_model::ResourceKey;
use serde::Deserialize;

/// Resources that hold the same kind of rows.
#[derive(Debug, Clone)]
pub struct Family {
    /// The same from run to run.
    pub id: String,
    /// In the order of their addresses.
    pub members: Vec<FamilyMember>,
    /// Each field that any member has, with how many have it; the commonest first.
    pub fields: Vec<(String, usize)>,
}

/// A resource in a family, or one file of a zip.
#[derive(Debug, Clone, Deserialize)]
pub struct FamilyMember {
    /// The resource.
    pub resource_key: ResourceKey,
    /// Its name, or else its address.
    pub name: String,
    /// Its address, or the path of a local file.
    pub url: String,
    /// Its name in a zip.
    pub member: Option<String>,
    /// Where the download or the local file lies. None if it was not kept.
    pub file: Option<PathBuf>,
    /// Where its rows are.
    pub rows_path: Option<String>,
    /// How many there are.
    pub row_count: u64,
    /// The fields by which it was compared, in order.
    #[serde(skip)]
    pub fields: Vec<String>,
    /// The earlier member that has the very same bytes.
    #[serde(skip)]
    pub duplicate_of: Option<usize>,
    /// The hash of its bytes.
    pub hash: String,
}

impl Family {
    /// Puts the members in order, and finds the duplicates among them.
    pub fn new(id: String, mut members: Vec<FamilyMember>) -> Self {
        members.sort_by(|a, b| (&a.url, &a.member).cmp(&(&b.url, &b.member)));
        let mut firsts = HashMap::new();
        for (at, member) in members.iter_mut().enumerate() {
            let first = *firsts.entry(member.hash.clone()).or_insert(at);
            member.duplicate_of = (first != at).then_some(first);
        }
        let mut holders: HashMap<&str, usize> = HashMap::new();
        members.iter().flat_map(|member| &member.fields).for_each(|field| *holders.entry(field).or_default() += 1);
        let mut fields: Vec<_> = holders.into_iter().map(|(field, holders)| (field.to_owned(), holders)).collect();
        fields.sort_by(|(a, a_holders), (b, b_holders)| (Reverse(a_holders), a).cmp(&(Reverse(b_holders), b)));
        Self { id, members, fields }
    }

    /// The fields that every member has.
    pub fn common(&self) -> impl Iterator<Item = &str> {
        self.held_by(self.members.len())
    }

    /// The fields that a member has and most members do not.
    pub fn extra<'a>(&self, member: &'a FamilyMember) -> Vec<&'a str> {
        let mut usual: Vec<_> = self.usual().collect();
        usual.sort_unstable();
        member.fields.iter().map(String::as_str).filter(|field| usual.binary_search(field).is_err()).collect()
    }

    /// The fields that most members have and a member does not.
    pub fn lacking(&self, member: &FamilyMember) -> Vec<&str> {
        self.usual().filter(|field| !member.has(field)).collect()
    }

    /// The members that are no copy of another.
    pub fn distinct(&self) -> impl Iterator<Item = &FamilyMember> {
        self.members.iter().filter(|member| member.duplicate_of.is_none())
    }

    fn usual(&self) -> impl Iterator<Item = &str> {
        self.held_by(self.members.len() / 2 + 1)
    }

    fn held_by(&self, at_least: usize) -> impl Iterator<Item = &str> {
        self.fields.iter().take_while(move |(_, holders)| *holders >= at_least).map(|(field, _)| field.as_str())
    }
}

impl FamilyMember {
    /// Whether its rows have this field.
    pub fn has(&self, field: &str) -> bool {
        self.fields.binary_search_by(|own| own.as_str().cmp(field)).is_ok()
    }
}
