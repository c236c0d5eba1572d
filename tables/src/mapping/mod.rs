//! Tables as the user lays them out, with JSONPath.
//!
//! A mapped load first copies what each table selects into a temporary document, every value as it is written. Those
//! documents are then profiled and loaded like any other, so types and limits are decided in one place.

mod export;
mod file;
mod filter;
mod fit;
mod project;
mod query;
mod row_starts;
mod select;

use std::sync::Arc;

use jhound_analyzer::{Input, Options, ReadOptions};

pub use self::file::Mapping;
use self::file::{Fill, MappedTable};
pub(crate) use self::row_starts::RowStarts;
use crate::{
    Error, Plan, PlanOptions, Result, Style,
    names::{Names, Wish},
    plan::{
        Feed, Origin,
        columns::column_word,
        corpus::{Corpus, Surveyed},
        layout::{Roots, TreeBuilder},
        tree::{Destination, Draft, Field, Mapped, Members, Node, Object, RowRoute, Tree},
    },
    shape::{self, Shape},
    sources::Sources,
    survey::Survey,
    table::Role,
};

/// How many fields a message lists, so that it stays a few lines long.
const FIELDS_NAMED: usize = 20;

impl Plan {
    /// Profiles what a mapping selects from the inputs, and lays out its tables.
    pub fn mapped(inputs: Vec<Input>, mapping: &Mapping, options: &PlanOptions) -> Result<Self> {
        let corpus = Arc::new(Corpus::survey(inputs, options, Style::Full, |survey| fit::better(mapping, survey))?);
        let paths = select::Paths::of(mapping);
        let mut projection = project::Projection::new(mapping)?;
        corpus.sources.each(|position, source, document| {
            projection.begin_source(position, &source.name);
            paths.select(document, &corpus.documents[position], &mut projection)
        })?;
        let mut tree = Tree::default();
        let mut feeds = Vec::new();
        for (index, (table, (rows, starts))) in mapping.tables.iter().zip(projection.finish(&corpus)?).enumerate() {
            let mut surveyed = None;
            let survey = |document: &_| survey_rows(document, table, &options.profile);
            let input = Input::reader(&table.name, rows);
            let sources = Sources::open(vec![input], &ReadOptions::default(), survey, |_, survey| {
                surveyed = Some(survey);
                Ok(())
            })?;
            let survey = surveyed.ok_or(Error::NoInputs)?;
            let node = lay_out(&mut tree, table, &survey.record, corpus.non_finite)?;
            let roots = Roots { rows: RowRoute { table: Some(index), node }, outside: None };
            feeds.push(Feed { sources, documents: vec![Surveyed::of(&survey)], roots, row_starts: Some(starts) });
        }
        Self::settle(tree, feeds, Origin::of(&corpus, options), options)
    }
}

fn survey_rows(document: &jhound_analyzer::Document, table: &MappedTable, options: &Options) -> Result<Survey> {
    let flattens = table.slots.iter().any(|slot| matches!(slot.fill, Fill::Row));
    let options = Options {
        read: ReadOptions::default(),
        rows: None,
        maps: options.maps && flattens,
        // Each row is one step down, in its slot.
        max_depth: if flattens { options.max_depth + 1 } else { 1 },
        max_paths: options.max_paths + table.slots.len(),
        maps_at: Vec::new(),
        ..*options
    };
    let survey = Survey::of(document, &options)?;
    let took_slots_for_data = survey.record.entries.is_some();
    if took_slots_for_data { Survey::of(document, &Options { maps: false, ..options }) } else { Ok(survey) }
}

/// Adds a table to the tree, and gives the node of its rows.
fn lay_out(tree: &mut Tree, table: &MappedTable, row: &Shape, non_finite: bool) -> Result<usize> {
    let index = tree.tables.len();
    let parent = table.parent.filter(|_| table.has(Role::ParentId));
    let load = parent.map_or(index, |parent| tree.tables[parent].load);
    let mapped = Some(table.rows.text.clone());
    tree.tables.push(Draft { name: table.name.clone(), named: true, load, parent, mapped, ..Draft::default() });

    let mut members = Members::default();
    let nothing = Shape::default();
    for (position, slot) in table.slots.iter().enumerate() {
        let key = project::slot_key(position);
        let first = tree.fields.len();
        let shape = row.keys.get(&key).unwrap_or(&nothing);
        let mut layout = TreeBuilder::flat(tree, non_finite);
        let (role, path) = match &slot.fill {
            Fill::Row => {
                members.insert(key, layout.row(index, shape));
                choose_columns(table, &mut tree.fields[first..], shape.objects > 0)?;
                continue;
            }
            Fill::Own(role) => (*role, String::new()),
            Fill::Column(query) => (Role::Value, query.text.clone()),
            Fill::Member(query) => (Role::Value, format!("^{}", &query.text[1..])),
        };
        members.insert(key, layout.cell(index, shape, &slot.name));
        tree.fields[first].role = role;
        tree.fields[first].mapped = Some(Mapped { name: slot.name.clone(), path });
    }
    if tree.fields.iter().all(|field| field.table != index || field.destination == Destination::Dropped) {
        return Err(Error::Mapping(format!(
            "table {} has no columns: check what {} selects",
            table.name, table.rows.text
        )));
    }
    tree.nodes.push(Node { object: Some(Object::Members(members)), ..Node::default() });
    Ok(tree.nodes.len() - 1)
}

/// Applies `keep`, `drop` and `rename` to the fields of a flattened row, which go by their inferred names.
fn choose_columns(table: &MappedTable, fields: &mut [Field], has_rows: bool) -> Result<()> {
    let wishes: Vec<_> =
        fields.iter().map(|field| Wish::column(column_word(field), shape::path(&field.steps))).collect();
    let names = Names::default().grant(&wishes);
    let mut mentioned = table.keep.iter().flatten().chain(&table.drop).chain(table.rename.keys());
    if let Some(stranger) = mentioned.find(|name| has_rows && !names.contains(name)) {
        let some = names[..names.len().min(FIELDS_NAMED)].join(", ");
        return Err(Error::Mapping(format!(
            "the rows of {} have no {stranger} in these inputs; their first fields are {some}. \
             Mend the name, or choose with `columns`, which takes fields that come and go",
            table.name
        )));
    }
    for (field, name) in fields.iter_mut().zip(names) {
        if table.drop.contains(&name) || table.keep.as_ref().is_some_and(|keep| !keep.contains(&name)) {
            field.destination = Destination::Dropped;
        }
        let name = table.rename.get(&name).cloned().unwrap_or(name);
        field.mapped = Some(Mapped { name, path: query::json_path(&field.steps) });
    }
    Ok(())
}
