//! The report: a static site that opens from disk.
//!
//! A [`Report`] begins with a snapshot, which `index` joins up into portals, publishers and resources. Profiles, findings
//! and history are too many to hold, so they come a [`Batch`] of resources at a time. Each resource gets its page, and
//! little is kept of it: its `tasks`, what it adds to each of the `charts`, and the names of its fields.
//!
//! The other pages are written last, from what was kept. A `table` is written once, as CSV and as data for the script
//! that searches it. A `list` is the pages that show a table or a selection of its rows, so that a resource that is
//! behind thirty figures is not written thirty times. Every file goes through `folder`, which puts all in place at once.

mod batch;
mod charts;
mod error;
mod families;
mod fields;
mod findings;
mod folder;
mod index;
mod list;
mod listings;
mod overview;
mod portals;
mod publisher;
mod resource;
mod structure;
mod table;
mod tasks;

use std::{
    collections::HashMap,
    ops::Deref,
    path::{Path, PathBuf},
};

use jhound_audit::{
    figures::Figure,
    report::{Details, PastChange, Snapshot},
};
use jhound_model::{CommandContext, ResourceKey};
use rayon::prelude::*;

pub use self::{batch::Batch, error::Error};
use self::{
    batch::{Collected, Parts},
    charts::Entry,
    folder::Folder,
    index::SiteIndex,
    table::Table,
    tasks::{Subject, Task, Totals},
};

/// The resources whose findings and history are in memory at once.
const RESOURCES_AT_ONCE: usize = 1000;

/// Gives the query by which a reader can check a figure.
pub type SqlOf<'a> = &'a (dyn Fn(&Figure) -> String + Sync);

/// A report in the making. If it is dropped, the one before it stays.
pub struct Report<'a> {
    site: SiteIndex<'a>,
    folder: Folder,
    /// The figures of all charts.
    entries: Vec<Entry>,
    /// By their resources.
    changes: HashMap<usize, Vec<&'a PastChange>>,
    collected: Collected,
}

/// A report that is in place.
#[derive(Debug)]
pub struct Written {
    /// Its first page.
    pub index: PathBuf,
    /// How many resources it covers.
    pub resources: usize,
    /// How many files it has.
    pub files: usize,
}

impl<'a> Report<'a> {
    /// Begins the report of a snapshot, in the folder `out`.
    pub fn begin(snapshot: &'a Snapshot, commands: &'a CommandContext, out: &Path) -> Result<Self, Error> {
        if snapshot.runs.is_empty() {
            return Err(Error::NoRun(commands.on_database("crawl URL")));
        }
        let site = SiteIndex::new(snapshot, commands);
        let entries: Vec<_> = charts::all().into_iter().flat_map(|chart| chart.entries).collect();
        let mut changes: HashMap<_, Vec<_>> = HashMap::new();
        for change in &snapshot.changes {
            if let Some(at) = site.find(change.resource_key, change.member.as_deref()) {
                changes.entry(at).or_default().push(change);
            }
        }
        let collected = Collected {
            documents: site.resources.iter().map(|_| None).collect(),
            parts: entries
                .iter()
                .map(|entry| (entry.name.clone(), Parts::with_room_for(site.resources.len())))
                .collect(),
            tasks: tasks::gather(&site, &snapshot.other_findings),
            ..Collected::default()
        };
        Ok(Self { site, folder: Folder::begin(out)?, entries, changes, collected })
    }

    /// Its resources, in groups that must each be made a [batch](Self::batch), in this order.
    pub fn batches(&self) -> Vec<Vec<ResourceKey>> {
        let mut keys: Vec<_> = self.site.resources.iter().map(|resource| resource.check.resource_key).collect();
        keys.dedup();
        keys.chunks(RESOURCES_AT_ONCE).map(Vec::from).collect()
    }

    /// Begins the pages of one of its [batches](Self::batches).
    pub fn batch(&mut self, resources: &[ResourceKey], details: Details) -> Batch<'_, 'a> {
        Batch::new(self, resources, details)
    }

    /// Writes the other pages on rayon's pool, and puts the report in place of the one before.
    pub fn finish(self, sql_of: SqlOf) -> Result<Written, Error> {
        let Self { site: index, folder, mut collected, .. } = self;
        collected.tasks.sort_unstable_by(|a, b| a.order().cmp(&b.order()));
        let mut tasks_per_resource = vec![0; index.resources.len()];
        for &at in collected.tasks.iter().filter(|task| task.is_to_do()).flat_map(Task::resources) {
            tasks_per_resource[at] += 1;
        }
        let of_portals =
            collected.tasks.iter().filter(|task| task.subject == Subject::Portal && task.is_to_do()).collect();
        Site { index: &index, collected: &collected, tasks_per_resource, of_portals, folder: &folder }.write(sql_of)?;
        let resources = index.resources.len();
        // Removing the old report takes memory of its own.
        drop((index, collected));
        Ok(Written { index: folder.path_of("index.html"), resources, files: folder.publish()? })
    }
}

/// All that is known once every resource has its page.
struct Site<'a> {
    index: &'a SiteIndex<'a>,
    collected: &'a Collected,
    /// How many tasks are to do for each resource.
    tasks_per_resource: Vec<u32>,
    of_portals: Vec<&'a Task>,
    folder: &'a Folder,
}

/// The tables of which an overview shows the first rows.
struct Tables<'a> {
    tasks: Table<'a>,
    changes: Table<'a>,
    portals: Table<'a>,
    publishers: Table<'a>,
    /// The publisher of each row of their table.
    ranked_publishers: &'a [(usize, Totals)],
}

impl<'a> Deref for Site<'a> {
    type Target = SiteIndex<'a>;

    fn deref(&self) -> &SiteIndex<'a> {
        self.index
    }
}

impl<'a> Site<'a> {
    /// Those that stand come first, and of those the gravest.
    fn tasks(&self) -> &'a [Task] {
        &self.collected.tasks
    }

    /// What is wrong with the portals themselves.
    fn portal_tasks(&self) -> impl Iterator<Item = &'a Task> {
        self.of_portals.iter().copied()
    }

    fn write(&self, sql_of: SqlOf) -> Result<(), Error> {
        let publisher_tasks = publisher::tasks_of_each(self);
        let ranked_publishers = &publisher::ranked(self, &publisher_tasks);
        let portal_totals = portals::totals(self);
        let resources = listings::resource_table(self);
        let tables = Tables {
            tasks: findings::table(self),
            changes: listings::change_table(self),
            portals: portals::table(self, &portal_totals),
            publishers: publisher::table(self, ranked_publishers),
            ranked_publishers,
        };
        let parts: [&(dyn Fn() -> Result<(), Error> + Sync); _] = [
            &|| structure::write(self, &resources, sql_of),
            &|| listings::write_resources(self, &resources),
            &|| listings::write_changes(self, &tables.changes),
            &|| findings::write(self, &tables.tasks),
            &|| publisher::write(self, &publisher_tasks, ranked_publishers, &tables.publishers),
            &|| portals::write(self, &tables.portals),
            &|| fields::write(self),
            &|| families::write(self),
            &|| overview::write(self, &tables),
            &|| self.folder.write("style.css", crate::html::STYLE_SHEET),
            &|| self.folder.write("lists.js", include_str!("../../assets/lists.js")),
        ];
        parts.par_iter().try_for_each(|part| part())
    }
}
