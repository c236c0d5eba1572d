//! The list of all fields, where the spellings of one name are one row that opens every resource behind it.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap},
};

use jhound_analyzer::Type;
use serde_json::{Value as Json, json};

use super::{
    Error, Site,
    index::{filter, name},
    list::List,
    table::{Table, described, text_of, write_script},
};
use crate::{
    html::{Column, Value, brief},
    human::list,
};

/// The files over which the fields' resources are spread, so that opening one loads little. `lists.js` has the same.
const FILES: usize = 64;
/// The resources of a field that a reader without JavaScript is given.
const MOST_LINKS: usize = 10;
const MOST_SPELLINGS_SHOWN: usize = 5;

/// The fields of all documents' rows, by [`key_of`].
#[derive(Default)]
pub struct FieldGroups(HashMap<String, Group>);

#[derive(Default)]
struct Group {
    /// Each spelling with each type that it has, and its number.
    variants: HashMap<(String, Type), u32>,
    /// Each resource once, with the number of its variant.
    holders: Vec<(u32, u32)>,
}

/// What the spellings of a name have in common: the letters and digits of its last key, in lower case.
fn key_of(name: &str) -> String {
    let last = name.rsplit('.').next().unwrap_or(name);
    let key: String = last.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    brief(if key.is_empty() { name } else { &key }).into()
}

impl FieldGroups {
    /// Resources must come in order.
    pub fn add(&mut self, name: String, kind: Type, resource: usize) {
        let group = self.0.entry(key_of(&name)).or_default();
        if group.holders.last().is_none_or(|&(last, _)| last as usize != resource) {
            let next = group.variants.len() as u32;
            let variant = *group.variants.entry((name, kind)).or_insert(next);
            group.holders.push((resource as u32, variant));
        }
    }
}

impl Group {
    /// In the order of their numbers.
    fn variants(&self) -> Vec<(&str, Type)> {
        let by_number: BTreeMap<_, _> = self.variants.iter().map(|((name, kind), at)| (at, (&**name, *kind))).collect();
        by_number.into_values().collect()
    }

    /// The commonest first, of those that are a single key if there are any.
    fn spellings(&self) -> Vec<&str> {
        let variants = self.variants();
        let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
        for &(_, variant) in &self.holders {
            let (spelling, _) = variants[variant as usize];
            *uses.entry(spelling).or_default() += 1;
        }
        let mut spellings = Vec::from_iter(uses.keys().copied());
        spellings.sort_by_key(|spelling| (spelling.contains('.'), Reverse(uses[spelling])));
        spellings
    }
}

pub fn write(site: &Site) -> Result<(), Error> {
    let mut groups = Vec::from_iter(&site.collected.fields.0);
    groups.sort_unstable_by_key(|&(key, group)| (Reverse(group.holders.len()), key));
    write_holders(site, &groups)?;

    let columns = [
        Column::code("field").with_notes("other spellings"),
        Column::text("types"),
        Column::number("resources"),
        site.portal_column().hidden(),
    ];
    let table = Table::new("fields", columns, groups.len(), |at| {
        let (key, group) = groups[at];
        let spellings = group.spellings();
        let types: BTreeSet<_> = group.variants.keys().map(|&(_, kind)| kind).collect();
        let resources = group.holders.iter().map(|&(at, _)| &site.resources[at as usize]);
        let links = resources.clone().take(MOST_LINKS).map(|it| (it.name(), it.page())).collect();
        let field = Value::from(spellings[0]).noted(list(&spellings[1..], MOST_SPELLINGS_SHOWN));
        [
            Value { links, ..field.opening(format!("lists/resources.html#{}", filter("field", key))) },
            Vec::from_iter(types.into_iter().map(name)).join(", ").into(),
            Value::count(group.holders.len() as u64),
            site.portals_value(resources.map(|it| it.portal)),
        ]
    });
    table.write_data(site.folder)?;
    let lead = "The fields of every document's rows, the commonest first. Each opens the resources that have it, \
                however they spell it.";
    List { lead: lead.into(), ..List::new("lists/fields", "Fields", "Fields", &table) }.write(site.folder)
}

/// Writes which resources have each field, for the list of resources to be narrowed by.
fn write_holders(site: &Site, groups: &[(&String, &Group)]) -> Result<(), Error> {
    let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &(key, group) in groups {
        files.entry(key.bytes().map(usize::from).sum::<usize>() % FILES).or_default().push((key, group));
    }
    let columns = json!([described(&Column::code("spelling")), described(&Column::text("type"))]);
    for (file, groups) in files {
        let fields = groups.into_iter().map(|(key, group)| {
            let (rows, variants): (Vec<_>, Vec<_>) = group.holders.iter().copied().unzip();
            let cells = group.variants().into_iter().map(|(spelling, kind)| json!([brief(spelling), kind]));
            text_of(&(key, brief(group.spellings()[0]), rows, variants, Json::from_iter(cells)))
        });
        let fields = Vec::from_iter(fields).join(",\n");
        write_script(
            site.folder,
            &format!("field-{file}"),
            &format!(r#"{{"columns":{columns},"fields":[{fields}]}}"#),
        )?;
    }
    Ok(())
}
