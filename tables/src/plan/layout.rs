//! Decides what is flattened, what becomes a child table, and what stays JSON.

use jhound_analyzer::{Step, formats};

use super::{
    OnDrift, PlanOptions, Style,
    binding::{Authority, Binding},
    corpus::Corpus,
    stored::Place,
    tree::{Destination, Draft, Field, Node, Object, RowRoute, Tree},
};
use crate::{
    Dialect, names,
    shape::Shape,
    table::{Column, Role, Type},
};

/// Past this many tables, arrays and maps stay JSON. Each table of a folder holds a file open.
const MAX_TABLES: usize = 200;

/// Where records enter the tree.
#[derive(Debug, Clone, Copy)]
pub struct Roots {
    /// Records that are rows.
    pub rows: RowRoute,
    /// Records that hold rows.
    pub outside: Option<RowRoute>,
}

pub struct TreeBuilder<'a> {
    tree: &'a mut Tree,
    /// Whether arrays and maps may become tables.
    children: bool,
    /// The inputs have `NaN` or an infinity somewhere.
    non_finite: bool,
    rows: Option<RowRoute>,
    /// Only the way to the rows is taken apart.
    keeps_whole: bool,
    on_drift: OnDrift,
    /// The type for geometries, unless they are to stay JSON.
    geometry: Option<Type>,
    /// A GeoPackage has one column of geometries to a table.
    geometries_per_table: usize,
    /// The rows are features.
    has_own_geometry: bool,
}

/// Where a shape stands.
#[derive(Clone)]
struct Spot<'a> {
    table: Option<usize>,
    steps: Vec<Step>,
    /// What is left of each path to the rows that passes here.
    ways: Vec<&'a [Step]>,
    /// Where earlier loads put its values.
    stored: Option<&'a Place>,
}

impl Spot<'_> {
    fn row_of(table: usize) -> Self {
        Self { table: Some(table), steps: Vec::new(), ways: Vec::new(), stored: None }
    }

    fn down(&self, step: Step) -> Self {
        let takes = |way: &Step| *way == step || step.takes(way);
        let ways = self.ways.iter().filter_map(|way| way.split_first().filter(|(first, _)| takes(first)));
        let ways = ways.map(|(_, rest)| rest).collect();
        let stored = self.stored.and_then(|place| place.down(&step));
        Self { table: self.table, steps: self.steps.iter().cloned().chain([step]).collect(), ways, stored }
    }

    /// A row, or the way to the rows, is taken apart whatever else stands at its path.
    fn must_open(&self) -> bool {
        self.steps.is_empty() || !self.ways.is_empty()
    }

    fn stored_column(&self) -> Option<&Column> {
        self.stored?.column.as_ref()
    }
}

/// Lays out a corpus, with its rows as table 0.
pub fn infer(corpus: &Corpus, name: &str, options: &PlanOptions) -> (Tree, Roots) {
    let mut tree = Tree { style: corpus.style, ..Tree::default() };
    let mut own = vec![Role::Id, Role::Source];
    if corpus.rows_paths.iter().any(|path| path.contains(&Step::Entry)) {
        own.push(Role::Key);
    }
    let steps = corpus.rows_paths.first().cloned().unwrap_or_default();
    tree.tables.push(Draft { name: name.into(), named: true, steps, own: own.clone(), ..Draft::default() });

    let mut layout =
        TreeBuilder { children: true, on_drift: options.on_drift, ..TreeBuilder::flat(&mut tree, corpus.non_finite) };
    layout.geometry = corpus.is_geographic.then(|| options.geometry_type());
    layout.has_own_geometry = corpus.rows.keys.values().any(|member| member.is_spatial);
    if options.dialect == Dialect::GeoPackage {
        layout.geometries_per_table = 1;
    }
    let row = Spot { stored: Some(&options.stored.rows), ..Spot::row_of(0) };
    let rows = RowRoute { table: Some(0), node: layout.node(&corpus.rows, row) };
    layout.rows = Some(rows);
    for envelope in corpus.documents.iter().filter_map(|document| document.envelope) {
        if !layout.tree.envelopes.contains_key(&envelope) {
            let node = envelope.add_node(layout.tree, rows.node);
            layout.tree.envelopes.insert(envelope, node);
        }
    }
    let is_tidy = corpus.style == Style::Tidy;
    // The dimensions of a cube are in its rows now, and would make many tables of indexes.
    layout.keeps_whole = corpus.is_described || is_tidy;
    let outside = corpus.outside.as_ref().map(|outside| {
        // With one record to a file, and the rows in one collection, `_source` says all that `_parent_id` would.
        let one_record = corpus.documents.iter().all(|document| !document.wraps_rows || document.records <= 1);
        let one_collection = corpus.rows_paths.iter().all(|path| collections(path) == 1);
        let linked = !(is_tidy || (one_record && one_collection));
        let table = (linked || !(is_tidy || only_leads_to_rows(outside, &corpus.rows_paths))).then(|| {
            let name = format!("{name}__document");
            let own = vec![Role::Id, Role::Source];
            layout.add_table(Draft { name, own, ..Draft::default() })
        });
        if linked {
            layout.tree.tables[0].own.splice(2..2, [Role::ParentId, Role::Index]);
        }
        let ways = corpus.rows_paths.iter().map(Vec::as_slice).collect();
        let record = Spot { table, steps: Vec::new(), ways, stored: Some(&options.stored.outside) };
        RowRoute { table, node: layout.node(outside, record) }
    });
    (tree, Roots { rows, outside })
}

fn collections(path: &[Step]) -> usize {
    path.iter().filter(|step| !matches!(step, Step::Key(_))).count()
}

fn only_leads_to_rows(outside: &Shape, paths: &[Vec<Step>]) -> bool {
    let ends = |shape: &Shape| shape.children().next().is_none();
    fn count(shape: &Shape, test: &impl Fn(&Shape) -> bool) -> usize {
        usize::from(test(shape)) + shape.children().map(|child| count(child, test)).sum::<usize>()
    }
    let holds_more = |shape: &Shape| shape.open || shape.unknown || shape.conflicts() || shape.scalars.types() > 0;
    count(outside, &ends) == paths.len() && !outside.any(holds_more)
}

impl<'t> TreeBuilder<'t> {
    /// The layout of a mapped table, in which arrays and maps stay JSON.
    pub fn flat(tree: &'t mut Tree, non_finite: bool) -> Self {
        Self {
            tree,
            children: false,
            non_finite,
            rows: None,
            keeps_whole: false,
            on_drift: OnDrift::Refuse,
            geometry: None,
            has_own_geometry: false,
            geometries_per_table: usize::MAX,
        }
    }

    /// The node of a whole row, flattened.
    pub fn row(&mut self, table: usize, shape: &Shape) -> usize {
        self.node(shape, Spot::row_of(table))
    }

    /// The node of one value, in one cell.
    pub fn cell(&mut self, table: usize, shape: &Shape, name: &str) -> usize {
        self.whole(shape, &Spot::row_of(table).down(Step::Key(name.into())))
    }

    fn add_table(&mut self, draft: Draft) -> usize {
        self.tree.tables.push(draft);
        self.tree.tables.len() - 1
    }

    fn add_node(&mut self, node: Node) -> usize {
        self.tree.nodes.push(node);
        self.tree.nodes.len() - 1
    }

    fn want_extra(&mut self, spot: &Spot, wanted: bool) {
        if let Some(table) = spot.table {
            self.tree.tables[table].extra |= wanted;
        }
    }

    fn node(&mut self, shape: &Shape, spot: Spot) -> usize {
        if spot.must_open() {
            return self.open(shape, &spot);
        }
        if let Some(kind) = self.geometry_type(shape, &spot) {
            let node = self.whole(shape, &spot);
            if let Some(field) = self.tree.nodes[node].field {
                self.tree.fields[field].binding = Some(Binding { kind, cast: None, by: Authority::Format });
            }
            return node;
        }
        match spot.stored {
            Some(place) if place.opens_objects() || place.opens_arrays() => self.open_as_stored(shape, &spot, place),
            _ if spot.stored_column().is_some() || self.stays_whole(shape, &spot) => self.whole(shape, &spot),
            _ if shape.conflicts() => self.open_mixed(shape, &spot),
            _ => self.open(shape, &spot),
        }
    }

    /// The type of a new column of geometries, if this is the place for one.
    fn geometry_type(&self, shape: &Shape, spot: &Spot) -> Option<Type> {
        let kind = self.geometry.filter(|_| spot.stored.is_none() && (shape.is_spatial || is_geometry(shape, spot)))?;
        let is_rival =
            |field: &&Field| Some(field.table) == spot.table && field.binding.is_some_and(|it| it.kind == kind);
        // The first place is kept for the feature's own geometry.
        let is_kept = !shape.is_spatial && spot.table == Some(0) && self.has_own_geometry;
        let taken = self.tree.fields.iter().filter(is_rival).count() + usize::from(is_kept);
        (shape.is_spatial || taken < self.geometries_per_table).then_some(kind)
    }

    fn stays_whole(&self, shape: &Shape, spot: &Spot) -> bool {
        let is_empty = shape.children().next().is_none();
        self.keeps_whole || is_empty || shape.unknown || shape.scalars.types() > 0 || is_geometry(shape, spot)
    }

    fn open(&mut self, shape: &Shape, spot: &Spot) -> usize {
        let object = self.objects(shape, spot);
        let array = shape.items.as_ref().and_then(|items| self.rows(items, spot, Step::Item));
        let nested = shape.unknown || (shape.objects > 0 && object.is_none()) || (shape.arrays > 0 && array.is_none());
        let only_null = shape.nulls > 0 && shape.objects + shape.arrays == 0 && spot.ways.is_empty();
        let field =
            if nested || only_null || shape.scalars.types() > 0 { self.field(shape, spot, nested) } else { None };
        self.want_extra(spot, shape.repeats && !spot.steps.is_empty());
        self.want_extra(spot, shape.unknown && (object.is_some() || array.is_some()));
        self.add_node(Node { path: crate::shape::path(&spot.steps), field, object, array, ..Node::default() })
    }

    /// Objects beside arrays. Whichever are all empty count as the others, and else an object is a list of one.
    fn open_mixed(&mut self, shape: &Shape, spot: &Spot) -> usize {
        let node = if shape.items.is_some() {
            self.lists(shape, spot)
        } else {
            Node { object: self.objects(shape, spot), ..Node::default() }
        };
        if node.object.is_none() && node.array.is_none() {
            return self.whole(shape, spot);
        }
        self.want_extra(spot, shape.repeats);
        self.add_node(Node { path: crate::shape::path(&spot.steps), skips_empty: true, ..node })
    }

    /// Takes apart what earlier loads took apart. Any other value is a misfit, unless it has a column too.
    fn open_as_stored(&mut self, shape: &Shape, spot: &Spot, place: &Place) -> usize {
        let mut node = if place.opens_objects() {
            let items = shape.items.as_ref().filter(|_| place.opens_arrays());
            let array = items.and_then(|items| self.rows(items, spot, Step::Item));
            Node { object: self.objects(shape, spot), array, ..Node::default() }
        } else {
            self.lists(shape, spot)
        };
        if place.column.is_some() {
            node.field = self.field(shape, spot, shape.objects + shape.arrays > 0);
        }
        self.want_extra(spot, shape.repeats || shape.unknown || self.on_drift == OnDrift::Extra);
        self.add_node(Node { path: crate::shape::path(&spot.steps), skips_empty: true, is_stored: true, ..node })
    }

    fn objects(&mut self, shape: &Shape, spot: &Spot) -> Option<Object> {
        match &shape.entries {
            Some(entries) => self.rows(entries, spot, Step::Entry).map(Object::Map),
            None if shape.objects > 0 || shape.keys.values().any(|member| member.is_spatial) => {
                Some(self.members(shape, spot))
            }
            None => None,
        }
    }

    /// One table for the items of the arrays and for the objects beside them.
    fn lists(&mut self, shape: &Shape, spot: &Spot) -> Node {
        if !shape.has_full_objects() {
            let array = shape.items.as_ref().and_then(|items| self.rows(items, spot, Step::Item));
            return Node { array, ..Node::default() };
        }
        let array = shape.as_lists().items.and_then(|items| self.rows(&items, spot, Step::Item));
        if let Some(table) = array.and_then(|rows| rows.table) {
            self.tree.tables[table].has_lone_objects = true;
        }
        Node { object: array.map(Object::OnlyItem), array, ..Node::default() }
    }

    fn whole(&mut self, shape: &Shape, spot: &Spot) -> usize {
        self.want_extra(spot, shape.repeats);
        let field = self.field(shape, spot, shape.unknown || shape.objects + shape.arrays > 0);
        self.add_node(Node { path: crate::shape::path(&spot.steps), field, ..Node::default() })
    }

    fn field(&mut self, shape: &Shape, spot: &Spot, nested: bool) -> Option<usize> {
        self.tree.fields.push(Field {
            table: spot.table?,
            steps: spot.steps.clone(),
            role: Role::Value,
            scalars: shape.scalars,
            nested,
            non_finite: self.non_finite
                && shape.any(|s| s.scalars.non_finite || s.unknown || (s.open && s.objects > 0)),
            mapped: None,
            style: self.tree.style,
            binding: spot.stored_column().and_then(Binding::of_stored),
            destination: Destination::Extra,
        });
        Some(self.tree.fields.len() - 1)
    }

    fn members(&mut self, shape: &Shape, spot: &Spot) -> Object {
        self.want_extra(spot, shape.open);
        let typed = shape.keys.contains_key("type");
        let members = shape.keys.iter().map(|(key, member)| {
            let spot = spot.down(Step::Key(key.as_str().into()));
            let spatial = typed && spot.stored.is_none() && spot.ways.is_empty() && formats::holds_positions(key);
            (key.clone(), if spatial { self.whole(member, &spot) } else { self.node(member, spot) })
        });
        Object::Members(members.collect())
    }

    /// The table for the items or entries at a spot, unless they are to stay JSON.
    fn rows(&mut self, shape: &Shape, container: &Spot, step: Step) -> Option<RowRoute> {
        let spot = container.down(step.clone());
        if spot.ways.iter().any(|way| way.is_empty()) {
            let main = &mut self.tree.tables[0];
            if main.parent.is_none() && main.own.contains(&Role::ParentId) {
                main.parent = spot.table;
                main.steps = spot.steps;
            }
            return self.rows;
        }
        let Some(parent) = spot.table else {
            // A tidy plan has no tables on the way to the rows.
            return (!spot.ways.is_empty()).then(|| RowRoute { table: None, node: self.node(shape, spot) });
        };
        let is_item = self.tree.tables[parent].steps.last().is_none_or(|step| *step == Step::Item);
        let array_of_arrays = step == Step::Item && (shape.arrays > 0 || (container.steps.is_empty() && is_item));
        let room = self.children && self.tree.tables.len() < MAX_TABLES;
        let stays_json = container.stored_column().is_some() || array_of_arrays || shape.unknown || !room;
        if spot.ways.is_empty() && spot.stored.is_none() && stays_json {
            return None;
        }
        let word = match names::flatten(&spot.steps, self.tree.style) {
            word if !word.is_empty() => word,
            _ if step == Step::Item => "items".into(),
            _ => "entries".into(),
        };
        let mut own = vec![Role::Id, Role::Source, Role::ParentId, Role::Index];
        if step == Step::Entry {
            own.push(Role::Key);
        }
        let name = format!("{}__{word}", self.tree.tables[parent].name);
        let table = self.add_table(Draft { name, parent: Some(parent), steps: spot.steps, own, ..Draft::default() });
        Some(RowRoute {
            table: Some(table),
            node: self.node(shape, Spot { ways: spot.ways, stored: spot.stored, ..Spot::row_of(table) }),
        })
    }
}

fn is_geometry(shape: &Shape, spot: &Spot) -> bool {
    formats::is_geometry(spot.steps.last().and_then(Step::key), |member| shape.keys.contains_key(member))
}
