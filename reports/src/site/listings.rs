//! The lists of all resources and of all changes.

use super::{Error, Site, index::name, list::List, table::Table, tasks::rule_value};
use crate::html::{Column, Value};

/// The table that the list of resources shows, and that every figure and field selects from.
pub fn resource_table<'a>(site: &'a Site) -> Table<'a> {
    let columns = [
        Column::resources("resource"),
        site.portal_column(),
        site.publisher_column(),
        Column::state("verdict").filter(),
        Column::text("kind or cause").with_notes("code").filter(),
        Column::number("rows"),
        Column::number("size"),
        Column::number("tasks"),
        Column::text("listing").filter().hidden(),
    ];
    Table::new("resources", columns, site.resources.len(), |at| {
        let it = &site.resources[at];
        let facts = site.collected.documents[at].as_ref();
        let found = it.check.cause.map_or_else(|| facts.map(|it| name(it.kind)).into(), |it| rule_value(name(it)));
        let listing = if it.is_repeat { "repeats an address" } else { "each address once" };
        [
            it.link(),
            site.portal_value(it.portal),
            site.publisher_value(it.publisher),
            Value::from(name(it.check.verdict)).ranked(it.check.verdict as u64),
            found,
            facts.map(|it| Value::count(it.rows)).into(),
            facts.map(|it| Value::size(it.bytes)).into(),
            Value::count(site.tasks_per_resource[at].into()),
            Value::from(listing).chosen_by(if it.is_repeat { "repeat" } else { "pooled" }, listing),
        ]
    })
}

pub fn write_resources(site: &Site, table: &Table) -> Result<(), Error> {
    table.write_data(site.folder)?;
    let lead = "Every resource, as its last check found it.".into();
    List { lead, is_by_field: true, ..List::new("lists/resources", "Resources", "Resources", table) }.write(site.folder)
}

pub fn change_table<'a>(site: &'a Site) -> Table<'a> {
    let columns = [
        Column::state("effect").filter(),
        Column::text("change").with_notes("code").filter(),
        Column::resources("resource"),
        Column::code("field"),
        Column::labelled("from"),
        Column::labelled("to"),
        site.portal_column(),
        site.publisher_column(),
        Column::date("seen"),
    ];
    Table::new("changes", columns, site.snapshot.changes.len(), |at| {
        let it = &site.snapshot.changes[at];
        let resource = site.find(it.resource_key, it.member.as_deref()).map(|at| site.resources[at].link());
        let publisher = site.publisher_at(&it.portal, it.publisher.as_deref());
        [
            crate::changes::effect(it.breaking).into(),
            rule_value(&it.change),
            resource.unwrap_or_else(|| it.name.as_deref().into()),
            it.path.as_deref().into(),
            it.old_value.as_deref().into(),
            it.new_value.as_deref().into(),
            site.portal_value(site.portal_at(&it.portal)),
            publisher.map_or_else(|| it.publisher.as_deref().into(), |at| site.publisher_value(at)),
            site.day_of_run(it.run_id).into(),
        ]
    })
}

pub fn write_changes(site: &Site, table: &Table) -> Result<(), Error> {
    table.write_data(site.folder)?;
    let lead = "How resources differ from their last good version, the latest first.".into();
    List { lead, ..List::new("lists/changes", "Changes", "Changes", table) }.write(site.folder)
}
