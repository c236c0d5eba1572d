//! Where the rows are.

use serde_json::Value;

use super::{
    kind::datastore,
    outline::{At, Outline},
};
use crate::{
    Error, Kind, Path, Step, Type,
    tally::{NodeId, looks_like_data},
};

pub(super) struct Rows {
    /// None where the records are the rows.
    pub(super) path: Option<Path>,
    /// Whether the pass that found them had taken them for rows.
    pub(super) were_foreseen: bool,
}

impl Rows {
    pub(super) fn find(outline: &Outline<'_>, kind: Kind, named: Option<&Path>) -> Result<Self, Error> {
        let path = match named {
            Some(path) => completed(outline, path)?,
            None => {
                of_kind(outline, kind).or_else(|| matches!(kind, Kind::Other | Kind::Jsonld).then(|| bulk(outline))?)
            }
        };
        let were_foreseen = match &path {
            Some(path) => {
                named.is_none_or(|named| named == path) && outline.matches(&path.0).iter().all(|at| at.place.is_row)
            }
            None => outline.root().place.is_row || outline.tree.record_count() == 1,
        };
        Ok(Self { path, were_foreseen })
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

fn of_kind(outline: &Outline<'_>, kind: Kind) -> Option<Path> {
    let root = outline.root();
    let items = |at: At<'_>, key: &str| at.get(key).filter(|array| array.seen(Type::Array).any()).map(items_of);
    match kind {
        Kind::Geojson => match root.text("type")?.as_str() {
            "FeatureCollection" => items(root, "features"),
            "GeometryCollection" => items(root, "geometries"),
            _ => None,
        },
        Kind::Topojson => {
            let mut collections = root.get("objects")?.children().filter_map(|object| items(object, "geometries"));
            let mut path = collections.next()?;
            if collections.next().is_some() {
                path.0[1] = Step::Entry;
            }
            Some(path)
        }
        Kind::Esri => items(root, "features"),
        Kind::Socrata => items(root, "data"),
        Kind::CkanDatastore => items(datastore(root)?, "records"),
        Kind::Dcat => items(root, "dataset"),
        Kind::Jsonld => items(root, "@graph"),
        _ => None,
    }
}

fn items_of(array: At<'_>) -> Path {
    let mut path = array.path();
    path.0.push(Step::Item);
    path
}

/// The outermost array or map that holds most of the values.
fn bulk(outline: &Outline<'_>) -> Option<Path> {
    let (tree, root) = (outline.tree, outline.root());
    let total = root.weight() - root.value_count();
    let holds_most = |at: &At<'_>| at.weight() * 2 > total;
    let bare = tree.bare_records.map(|id| outline.at(id));
    let mut within = match (tree.record_count(), bare) {
        (1, _) => root,
        // `[meta, rows]`: one array among a few records that are not, or that is the only one with containers in it.
        (2..=3, Some(bare)) if bare.count(Type::Array) == 1 && bare.item()?.has_children() => bare,
        _ => return None,
    };
    let mut lone_item = None;
    loop {
        let Some(next) = within.children().find(holds_most) else {
            return lone_item.or_else(|| only_empty_array(outline));
        };
        match (&next.place.step, next.value_count()) {
            // A collection of one may only wrap the real one.
            (Step::Item | Step::Entry, 1) => lone_item = lone_item.or(Some(next.path())),
            (Step::Item | Step::Entry, _) if lone_item.is_none() || next.seen(Type::Object).any() => {
                return Some(next.path());
            }
            (Step::Item | Step::Entry, _) => return lone_item,
            _ => {}
        }
        within = next;
    }
}

/// An export with no rows today still has a place for them.
fn only_empty_array(outline: &Outline<'_>) -> Option<Path> {
    const NAMES: [&str; 9] = ["data", "results", "result", "records", "items", "rows", "features", "value", "values"];
    let mut arrays = outline.tree.ids().filter(|&id| outline.tree[id].seen(Type::Array).any());
    let array = outline.at(arrays.next().filter(|&id| arrays.next().is_none() && outline.tree[id].place.is_listed)?);
    let is_meant_for_rows = outline.is_one_object && array.key().is_some_and(|key| NAMES.contains(&key));
    is_meant_for_rows.then(|| items_of(array))
}

/// The names of the columns, if the rows are arrays that a header describes.
pub(super) fn column_names(outline: &Outline<'_>, kind: Kind, rows: &Rows) -> Option<Vec<String>> {
    let header = match kind {
        Kind::Socrata => outline.root().get("meta.view.columns"),
        Kind::CkanDatastore => datastore(outline.root())?.get("fields"),
        _ => None,
    }?;
    let path = rows.path.as_ref().filter(|&path| of_kind(outline, kind).as_ref() == Some(path))?;
    outline.matches(&path.0).first().filter(|row| row.main_type() == Some(Type::Array))?;
    let columns: Vec<Value> = outline.document.value_at(header.seen(Type::Array).first()?)?;
    let labels = |key: &str| columns.iter().map(|column| column[key].as_str().or(column.as_str())).collect::<Vec<_>>();
    let (first_choice, second_choice) =
        if kind == Kind::Socrata { (labels("name"), labels("fieldName")) } else { (labels("id"), labels("name")) };
    let mut uses = std::collections::HashMap::<_, usize>::new();
    first_choice.iter().for_each(|name| *uses.entry(*name).or_default() += 1);
    // Socrata's hidden columns may share a name with the publisher's; their field names tell them apart.
    let name = |(index, (first, second)): (usize, (&Option<&str>, Option<&str>))| {
        let chosen = first.filter(|_| uses[first] == 1).or(second).or(*first);
        let chosen = chosen.filter(|name| outline.shows_values || !looks_like_data(name));
        chosen.map_or_else(|| format!("column {}", index + 1), str::to_owned)
    };
    Some(first_choice.iter().zip(second_choice).enumerate().map(name).collect())
}
