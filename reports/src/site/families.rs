//! The list of families, and for each its members against their fields.

use jhound_store::Family;
use rayon::prelude::*;

use super::{
    Error,
    catalogue::Catalogue,
    folder::Folder,
    list::{Chip, List, MOST_CHOICES},
};
use crate::{
    families::{difference, load_command, rows, size},
    html::{Column, Grid, Value, brief},
    human::{list, plural},
};

/// The fields that get a column. Those in which members differ come first.
const MOST_COLUMNS: usize = 24;

pub fn write(site: &Catalogue, folder: &Folder) -> Result<(), Error> {
    let (families, alone): (Vec<_>, Vec<_>) = site.snapshot.families.iter().partition(|it| it.members.len() > 1);
    families.par_iter().try_for_each(|family| write_family(site, family, folder))?;

    let lines = families.iter().map(|family| {
        let names = list(family.members.iter().map(|member| &member.name), 2);
        let id = Value::from(&*family.id).noted(names).opening(format!("families/{}.html", family.id));
        let (all, distinct) = (family.members.len() as u64, family.distinct().count() as u64);
        let [all, copies, rows] = [all, all - distinct, rows(family)].map(Value::count);
        [id, list(family.common(), 12).into(), all, copies, rows]
    });
    let [documents, duplicates, rows] = ["documents", "duplicates", "rows"].map(Column::number);
    let columns =
        [Column::text("family").with_notes("members"), Column::prose("common fields"), documents, duplicates, rows];
    let mut lead = String::from("Documents whose rows have much the same fields, whatever wraps them.");
    lead.extend(
        (!alone.is_empty()).then(|| format!(" Not listed: {} with no kin.", plural(alone.len() as u64, "document"))),
    );
    let list = List::new("lists/families", "Families", "Families", Grid::new(columns, lines));
    List { lead, searched_whole: true, ..list }.write(folder)
}

fn write_family(site: &Catalogue, family: &Family, folder: &Folder) -> Result<(), Error> {
    let (common, varying) = family.fields.split_at(family.common().count());
    let fields: Vec<_> = varying.iter().chain(common).take(MOST_COLUMNS).map(|(field, _)| field.as_str()).collect();
    let first = [Column::resources("member"), Column::number("rows"), Column::text("difference")];
    let rows = family.members.iter().map(|member| {
        let link = site.find(member.resource_key, &member.member).map(|at| site.resources[at].link());
        let first = [link.into(), Value::count(member.row_count), difference(family, member, 6).into()];
        first.into_iter().chain(fields.iter().map(|field| member.has(field).then_some("●").into())).collect()
    });
    let columns = first.into_iter().chain(fields.iter().map(|field| Column::text(field))).collect();
    let grid = Grid { columns, rows: rows.collect(), is_matrix: true };

    let chips = [("In every member", common), ("In some", varying)].map(|(label, fields)| {
        let named = fields.iter().take(MOST_CHOICES / 3).map(|(field, _)| brief(field));
        let more = fields.len().checked_sub(MOST_CHOICES / 3 + 1).map(|more| format!("and {} more", more + 1).into());
        (label, named.chain(more).map(|text| Chip { text, list: None }).collect())
    });
    let list = List::new(format!("families/{}", family.id), "Families", format!("Family {}", family.id), grid);
    List { lead: size(family) + ".", code: Some(load_command(family, site.commands)), chips: &chips, ..list }
        .write(folder)
}
