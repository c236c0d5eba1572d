//! Gives each new document its family.

use std::collections::{HashMap, HashSet};

use jhound_model::fingerprint;

use super::grouping::group;

/// The digits of a new family's id, unless another family has those. Few enough to type.
const ID_DIGITS: usize = 7;
/// The digits of the id of a document with no named fields. Such ids are not looked up, so they must not collide.
const LONE_ID_DIGITS: usize = 12;

/// A family, by the fields of the document that founded it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Founder {
    /// The family's id, which is made from the fields and so is the same in any database.
    pub id: String,
    /// The fields.
    pub fields: Vec<String>,
}

/// A document that has no family yet.
#[derive(Debug, Clone)]
pub struct Newcomer {
    /// The hash of its bytes.
    pub hash: String,
    /// Its [`data_fields`](super::data_fields).
    pub fields: Vec<String>,
}

/// Where some newcomers belong.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Assignment {
    /// The family of each, in their order.
    pub family_ids: Vec<String>,
    /// The families that they founded.
    pub founded: Vec<Founder>,
}

/// Puts each newcomer in one of the `families`, or in a new one.
pub fn assign(families: &[Founder], newcomers: &[Newcomer]) -> Assignment {
    let founders: Vec<_> = families.iter().map(|family| family.fields.as_slice()).collect();
    let named: Vec<_> = newcomers.iter().map(|it| it.fields.as_slice()).filter(|fields| !fields.is_empty()).collect();
    let mut chosen = group(&founders, &named).into_iter();
    let mut ids: HashMap<_, _> = families.iter().map(|family| family.id.clone()).enumerate().collect();
    let mut taken: HashSet<_> = ids.values().cloned().collect();

    let mut assignment = Assignment::default();
    for newcomer in newcomers {
        let founder = if newcomer.fields.is_empty() { None } else { chosen.next() };
        let Some(founder) = founder else {
            // With no names to go by, a document's only kin are its copies.
            assignment.family_ids.push(format!("d{}", &fingerprint(&newcomer.hash)[..LONE_ID_DIGITS]));
            continue;
        };
        let id = ids.entry(founder).or_insert_with(|| {
            let fields = named[founder - families.len()];
            let id = free_id(&fingerprint(&fields), &mut taken);
            assignment.founded.push(Founder { id: id.clone(), fields: fields.to_vec() });
            id
        });
        assignment.family_ids.push(id.clone());
    }
    assignment
}

/// A letter first, so that no program takes the id for a number.
fn free_id(hash: &str, taken: &mut HashSet<String>) -> String {
    let mut ids = (ID_DIGITS..hash.len()).map(|length| format!("f{}", &hash[..length]));
    ids.find(|id| taken.insert(id.clone())).unwrap_or_else(|| format!("f{hash}"))
}
