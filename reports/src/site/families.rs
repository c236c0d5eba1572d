//! The list of families, and for each its members against their fields.

use jhound_audit::report::Family;
use rayon::prelude::*;

use super::{
    Error,
    folder::Folder,
    index::SiteIndex,
    list::{Chip, List},
};
use crate::{
    families::{difference, load_command, rows, size},
    html::{Column, Grid, Value, brief},
    human::{list, plural},
};

/// The fields that get a column. Those in which members differ come first.
const MOST_COLUMNS: usize = 24;
/// The fields that are named above a family's table, in each of its two rows.
const MOST_CHIPS: usize = 100;
/// The common fields that are named in a family's line of the list.
const COMMON_FIELDS_NAMED: usize = 12;
/// The fields that a member is said to add, or to lack.
const DIFFERENCES_NAMED: usize = 6;

pub fn write(site: &SiteIndex, folder: &Folder) -> Result<(), Error> {
    let (families, alone): (Vec<_>, Vec<_>) = site.snapshot.families.iter().partition(|it| it.members.len() > 1);
    families.par_iter().try_for_each(|family| write_family(site, family, folder))?;

    let lines = families.iter().map(|family| {
        let names = list(family.members.iter().map(|member| &member.name), 2);
        let id = Value::from(&*family.id).noted(names).opening(format!("families/{}.html", family.id));
        let all = family.members.len() as u64;
        let copies = all - family.distinct().count() as u64;
        [
            id,
            list(family.common(), COMMON_FIELDS_NAMED).into(),
            Value::count(all),
            Value::count(copies),
            Value::count(rows(family)),
        ]
    });
    let rows = Column::number("rows");
    let columns = [
        Column::text("family").with_notes("members"),
        Column::prose("common fields"),
        Column::number("documents"),
        Column::number("duplicates"),
        rows,
    ];
    let mut lead = String::from("Documents whose rows have much the same fields, whatever wraps them.");
    if !alone.is_empty() {
        lead += &format!(" Not listed: {} with no kin.", plural(alone.len() as u64, "document"));
    }
    let list = List::new("lists/families", "Families", "Families", Grid::new(columns, lines));
    List { lead, searched_whole: true, ..list }.write(folder)
}

fn write_family(site: &SiteIndex, family: &Family, folder: &Folder) -> Result<(), Error> {
    let (common, varying) = family.fields.split_at(family.common().count());
    let fields: Vec<_> = varying.iter().chain(common).take(MOST_COLUMNS).map(|(field, _)| field.as_str()).collect();
    let first = [Column::resources("member"), Column::number("rows"), Column::text("difference")];
    let rows = family.members.iter().map(|member| {
        let link = site.find(member.resource_key, &member.member).map(|at| site.resources[at].link());
        let first = [link.into(), Value::count(member.row_count), difference(family, member, DIFFERENCES_NAMED).into()];
        first.into_iter().chain(fields.iter().map(|field| member.has(field).then_some("●").into())).collect()
    });
    let columns = first.into_iter().chain(fields.iter().map(|field| Column::text(field))).collect();
    let grid = Grid { columns, rows: rows.collect(), is_matrix: true };

    let chips = [("In every member", common), ("In some", varying)].map(|(label, fields)| {
        let named = fields.iter().take(MOST_CHIPS).map(|(field, _)| brief(field));
        let more = fields.len().checked_sub(MOST_CHIPS + 1).map(|more| format!("and {} more", more + 1).into());
        (label, named.chain(more).map(|text| Chip { text, list: None }).collect())
    });
    let list = List::new(format!("families/{}", family.id), "Families", format!("Family {}", family.id), grid);
    List { lead: size(family) + ".", code: Some(load_command(family, site.commands)), chips: &chips, ..list }
        .write(folder)
}
