//! The list of families, and for each its members with how they differ.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    path::PathBuf,
};

use jhound_analyzer::Type;
use jhound_audit::report::{Family, FamilyMember};

use super::{
    Error, Site,
    list::{Chip, List, Written},
    table::Table,
};
use crate::{
    families::{difference, load_command, rows, size},
    html::{Column, Value, brief},
    human::{count, list, plural},
};

/// The fields that are named above a family's table, in each of its two rows.
const MOST_CHIPS: usize = 60;
/// The common fields that are named in a family's line of the list.
const COMMON_FIELDS_NAMED: usize = 12;
/// The fields that a member is said to add, to lack, or to give another type.
const DIFFERENCES_NAMED: usize = 6;

/// What the list says of a family once its page is written.
struct Line<'a> {
    id: &'a str,
    members: &'a [usize],
    common: String,
    copies: u64,
    differing: u64,
    rows: u64,
}

pub fn write(site: &Site) -> Result<(), Error> {
    let mut members: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (at, resource) in site.resources.iter().enumerate() {
        if let Some(id) = resource.check.family_id.as_deref().filter(|id| site.family_sizes[id] > 1) {
            members.entry(id).or_default().push(at);
        }
    }
    let names: HashMap<u32, &str> = site.collected.family_fields.iter().map(|(name, &at)| (at, &**name)).collect();
    // One at a time, since a family is held with the name of every field of every member.
    let lines = members.iter().map(|(id, members)| write_family(site, id, members, &names));
    let mut lines = lines.collect::<Result<Vec<_>, _>>()?;
    lines.sort_by_key(|line| Reverse(line.members.len()));

    let columns = [
        Column::text("family").with_notes("members"),
        Column::prose("common fields"),
        Column::number("documents"),
        Column::number("differing"),
        Column::number("duplicates"),
        Column::number("rows"),
        site.portal_column().hidden(),
    ];
    let table = Table::new("families", columns, lines.len(), |at| {
        let line = &lines[at];
        let resources = line.members.iter().map(|&at| &site.resources[at]);
        let names = list(resources.clone().map(|it| it.name()), 2);
        [
            Value::from(line.id).noted(names).opening(format!("families/{}.html", line.id)),
            Value::from(&*line.common),
            Value::count(line.members.len() as u64),
            Value::count(line.differing),
            Value::count(line.copies),
            Value::count(line.rows),
            site.portals_value(resources.map(|it| it.portal)),
        ]
    });
    table.write_data(site.folder)?;
    let mut lead = String::from("Documents whose rows have much the same fields, whatever wraps them.");
    if let alone @ 1.. = (site.family_sizes.len() - lines.len()) as u64 {
        lead += &format!(" Not listed: {} with no kin.", plural(alone, "document"));
    }
    List { lead, ..List::new("lists/families", "Families", "Families", &table) }.write(site.folder)
}

fn write_family<'a>(
    site: &Site,
    id: &'a str,
    members: &'a [usize],
    names: &HashMap<u32, &str>,
) -> Result<Line<'a>, Error> {
    let family = Family::new(id.into(), members.iter().filter_map(|&at| member(site, at, names)).collect());
    let usual_types = usual_types(site, members);
    let mut differences = Vec::new();
    for member in &family.members {
        let Some(at) = site.find(member.resource_key, member.member.as_deref()) else { continue };
        let is_retyped = |&&(field, kind): &&(u32, Type)| kind != Type::Null && kind != usual_types[&field];
        let retyped = typed_fields(site, at).iter().filter(is_retyped);
        let retyped = retyped.map(|(field, kind)| format!("{} as {kind}, not {}", names[field], usual_types[field]));
        let types = list(retyped, DIFFERENCES_NAMED);
        differences.push((at, member, difference(&family, member, DIFFERENCES_NAMED), types));
    }
    let differs = |(_, member, fields, types): &(usize, &FamilyMember, String, String)| {
        member.duplicate_of.is_none() && !(fields.is_empty() && types.is_empty())
    };
    differences.sort_by_key(|it| !differs(it));
    let differing = differences.partition_point(differs) as u64;

    let columns = [
        Column::resources("member"),
        site.portal_column(),
        Column::number("rows"),
        Column::prose("fields that differ"),
        Column::prose("types that differ"),
    ];
    let table = Table::new(format!("family-{id}"), columns, differences.len(), |row| {
        let (at, member, fields, types) = &differences[row];
        let resource = &site.resources[*at];
        let portal = site.portal_value(resource.portal);
        [resource.link(), portal, Value::count(member.row_count), (&**fields).into(), (&**types).into()]
    });
    table.write_data(site.folder)?;

    let (common, varying) = family.fields.split_at(family.common().count());
    let chips = [("In every member", common), ("In some", varying)].map(|(label, fields)| {
        let named = fields.iter().take(MOST_CHIPS).map(|(field, _)| brief(field));
        let more = fields.len().checked_sub(MOST_CHIPS + 1).map(|more| format!("and {} more", more + 1).into());
        (label, named.chain(more).map(|text| Chip { text, list: None }).collect())
    });
    let lead = match differing {
        0 => format!("{}. All have the same fields, of the same types.", size(&family)),
        _ => format!("{}. Those that differ from most come first: {}.", size(&family), count(differing)),
    };
    let code = Some(load_command(&family, site.commands));
    let list_of_members = List::new(format!("families/{id}"), "Families", format!("Family {id}"), &table);
    List { lead, code, chips: &chips, written: Written::FirstPage, ..list_of_members }.write(site.folder)?;
    Ok(Line {
        id,
        members,
        common: list(family.common(), COMMON_FIELDS_NAMED),
        copies: (family.members.len() - family.distinct().count()) as u64,
        differing,
        rows: rows(&family),
    })
}

fn typed_fields<'a>(site: &'a Site, resource: usize) -> &'a [(u32, Type)] {
    site.collected.documents[resource].as_ref().map_or(&[], |facts| &facts.family_fields)
}

/// The type that most members give each field. A field that is all null in a member has none there.
fn usual_types(site: &Site, members: &[usize]) -> HashMap<u32, Type> {
    let mut uses: BTreeMap<(u32, Type), usize> = BTreeMap::new();
    for &typed in members.iter().flat_map(|&at| typed_fields(site, at)).filter(|&&(_, kind)| kind != Type::Null) {
        *uses.entry(typed).or_default() += 1;
    }
    let mut rarest_first = Vec::from_iter(uses);
    rarest_first.sort_by_key(|&(_, uses)| uses);
    rarest_first.into_iter().map(|(typed, _)| typed).collect()
}

fn member(site: &Site, at: usize, names: &HashMap<u32, &str>) -> Option<FamilyMember> {
    let resource = &site.resources[at];
    let facts = site.collected.documents[at].as_ref()?;
    Some(FamilyMember {
        resource_key: resource.check.resource_key,
        name: resource.name().into(),
        url: resource.check.url.to_string(),
        member: resource.check.member.as_deref().map(Into::into),
        // Only whether there is one matters here.
        file: resource.check.is_kept.then(PathBuf::new),
        rows_path: None,
        row_count: facts.rows,
        fields: facts.family_fields.iter().map(|(field, _)| names[field].into()).collect(),
        duplicate_of: None,
        hash: facts.hash.to_string(),
    })
}
