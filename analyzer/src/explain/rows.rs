//! Where the rows are.

use std::collections::HashMap;

use serde_json::Value;

use super::names::unnamed_column;
use crate::{
    Error, Kind, Path, Step, Type,
    outline::Outline,
    tally::{NodeId, looks_like_data},
};

pub(super) struct FoundRows {
    /// None where the records are the rows.
    pub(super) path: Option<Path>,
    /// Whether the pass that found them had taken them for rows.
    pub(super) were_counted: bool,
}

impl FoundRows {
    pub(super) fn find(outline: &Outline<'_>, kind: Kind, named: Option<&Path>) -> Result<Self, Error> {
        let path = match named {
            Some(path) => completed(outline, path)?,
            None => kind.format().rows(outline.root()),
        };
        let were_counted = match &path {
            Some(path) => {
                named.is_none_or(|named| named == path) && outline.matches(&path.0).iter().all(|at| at.info.is_row)
            }
            None => outline.root().info.is_row || outline.tree.record_count() == 1,
        };
        Ok(Self { path, were_counted })
    }

    /// In order of id.
    pub(super) fn nodes(&self, outline: &Outline<'_>) -> Vec<NodeId> {
        match &self.path {
            Some(path) => {
                let mut ids: Vec<_> = outline.matches(&path.0).iter().map(|at| at.id).collect();
                ids.sort_unstable();
                ids
            }
            None => [NodeId::ROOT].into_iter().chain(outline.tree.bare_records).collect(),
        }
    }
}

/// A path that the user gave, with the last step added if they named the container.
fn completed(outline: &Outline<'_>, named: &Path) -> Result<Option<Path>, Error> {
    let holds = |steps: &[Step], kind| outline.matches(steps).iter().any(|at| at.seen(kind).any());
    let with = |step| Path(named.0.iter().cloned().chain([step]).collect());
    Ok(Some(match &named.0[..] {
        [] | [Step::Item] => return Ok(None),
        [container @ .., Step::Item] if holds(container, Type::Array) => named.clone(),
        [container @ .., Step::Entry] if holds(container, Type::Object) => named.clone(),
        steps @ [.., Step::Key(_)] if holds(steps, Type::Array) => with(Step::Item),
        steps @ [.., Step::Key(_)] if holds(steps, Type::Object) => with(Step::Entry),
        _ => return Err(Error::NoSuchRows { path: named.to_string() }),
    }))
}

/// The names of the columns, if the rows are arrays that a header describes.
pub(super) fn column_names(outline: &Outline<'_>, kind: Kind, rows: &FoundRows) -> Option<Vec<String>> {
    let format = kind.format();
    let root = outline.root();
    let header = format.header(root)?;
    let path = rows.path.as_ref().filter(|&path| format.rows(root).as_ref() == Some(path))?;
    outline.matches(&path.0).first().filter(|row| row.main_type() == Some(Type::Array))?;
    let columns: Vec<Value> = outline.document.value_at(header.columns.seen(Type::Array).first()?)?;
    let mut uses = HashMap::<_, usize>::new();
    for column in &columns {
        *uses.entry(label(column, header.name_key)).or_default() += 1;
    }
    let name = |(index, column)| {
        let own = label(column, header.name_key);
        let chosen = own.filter(|_| uses[&own] == 1).or(label(column, header.fallback_key)).or(own);
        let shown = chosen.filter(|name| outline.shows_values || !looks_like_data(name));
        shown.map_or_else(|| unnamed_column(index), str::to_owned)
    };
    Some(columns.iter().enumerate().map(name).collect())
}

fn label<'v>(column: &'v Value, key: &str) -> Option<&'v str> {
    column[key].as_str().or(column.as_str())
}
