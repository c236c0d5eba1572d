//! How earlier loads laid out their inputs, as far as their tables show. New values go where those went.

use std::collections::HashMap;

use jhound_analyzer::{BARE_RECORD, Path, Precedent, Step};

use crate::{
    Style,
    geo::Crs,
    names::fold,
    shape::Shape,
    table::{Column, Role, Table, Type},
    tidy::envelope::WRAPPERS,
};

/// How the rows in stored tables were read. [`Target::stored_layout`](crate::Target::stored_layout) gives it.
#[derive(Debug, Clone, Default)]
pub struct StoredLayout {
    pub(crate) precedent: Precedent,
    pub(crate) rows: Place,
    /// The records round the rows.
    pub(crate) outside: Place,
    /// The name of the main table, and the coordinate system of its geometries.
    pub(crate) crs: Option<(String, Crs)>,
    /// That of the main table.
    pub(crate) style: Option<Style>,
    pub(crate) lacks_postgis: bool,
    /// Every table of the target.
    tables: Vec<Table>,
}

/// Where the values at one path went.
#[derive(Debug, Clone, Default)]
pub struct Place {
    /// The column that holds them whole. One that has had nothing but null has decided nothing, and is left out.
    pub column: Option<Column>,
    members: HashMap<String, Place>,
    items: Option<Box<Place>>,
    entries: Option<Box<Place>>,
}

impl Place {
    /// The place of a table's rows. `main` is not followed, and neither is a circle in an edited catalog.
    fn of(table: &Table, main: &Table, tables: &[Table], depth: usize) -> Self {
        let mut row = Self::default();
        for column in table.columns.iter().filter(|column| column.role == Role::Value && column.kind != Type::Null) {
            row.make(&column.path).column = Some(column.clone());
        }
        let is_child = |child: &&Table| child.parent.as_ref() == Some(&table.name) && child.name != main.name;
        for child in tables.iter().filter(|child| depth < tables.len() && is_child(child)) {
            *row.make(&child.path) = Self::of(child, main, tables, depth + 1);
        }
        row
    }

    fn make(&mut self, path: &str) -> &mut Self {
        steps(path).iter().fold(self, |place, step| match step {
            Step::Key(key) => place.members.entry(key.to_string()).or_default(),
            Step::Entry => place.entries.get_or_insert_default(),
            Step::Item | Step::Index(_) => place.items.get_or_insert_default(),
        })
    }

    pub fn down(&self, step: &Step) -> Option<&Self> {
        match step {
            Step::Key(key) => self.members.get(&**key),
            Step::Entry => self.entries.as_deref(),
            Step::Item | Step::Index(_) => self.items.as_deref(),
        }
    }

    /// Whether objects were taken apart here.
    pub fn opens_objects(&self) -> bool {
        !self.members.is_empty() || self.entries.is_some()
    }

    /// Whether arrays became a table here.
    pub fn opens_arrays(&self) -> bool {
        self.items.is_some()
    }

    /// Makes a map of each object that was one, however few keys it has today.
    pub fn impose_maps(&self, shape: &mut Shape) {
        if let Some(entries) = self.entries.as_ref().filter(|_| shape.has_full_objects()) {
            entries.impose_maps(shape.make_map());
        }
        for (key, member) in &mut shape.keys {
            self.members.get(key).inspect(|place| place.impose_maps(member));
        }
        if let Some(items) = &self.items {
            shape.items.iter_mut().for_each(|shape| items.impose_maps(shape));
            if !self.opens_objects() && shape.has_full_objects() {
                items.impose_maps(shape);
            }
        }
    }

    /// The place of the object itself, which among lists is an item.
    fn for_object(&self) -> &Self {
        self.items.as_deref().filter(|_| !self.opens_objects()).unwrap_or(self)
    }
}

impl StoredLayout {
    /// `tables` are all those of the target. Without a `main` table, only a mapping has a use for them.
    pub(crate) fn of(main: Option<&Table>, tables: &[Table]) -> Self {
        let mut layout = Self { tables: tables.to_vec(), ..Self::default() };
        let Some(main) = main else { return layout };
        let is_side = |side: &&Table| side.load == main.name && side.name != main.name && side.parent.is_none();
        layout.outside = tables.iter().find(is_side).map(|side| Place::of(side, main, tables, 0)).unwrap_or_default();
        layout.rows = Place::of(main, main, tables, 0);
        layout.style = Some(main.style);
        layout.crs = main.crs.clone().map(|crs| (main.name.clone(), crs));

        let columns = main.columns.iter().filter(|column| column.role == Role::Value).map(|column| steps(&column.path));
        let children = tables.iter().filter(|child| child.parent.as_ref() == Some(&main.name));
        let paths: Vec<_> = columns.chain(children.map(|child| steps(&child.path))).collect();
        // A table that has never held a value has shown nothing.
        if !paths.is_empty() {
            let first_key = |path: &Vec<Step>| path.first().and_then(Step::key).unwrap_or_default().to_owned();
            let is_list = |path: &&Vec<Step>| matches!(path.get(1), Some(Step::Item | Step::Entry));
            layout.precedent = Precedent {
                rows: Some(rows_of(main, tables)),
                columns: paths.iter().map(first_key).collect(),
                lists: paths.iter().filter(is_list).map(first_key).collect(),
                ..Precedent::default()
            };
        }
        layout
    }

    /// For a load that replaces the rows. It may lay them out anew, but knows a header when it sees these names.
    pub(crate) fn names_only(self) -> Self {
        let mut columns = self.precedent.columns;
        columns.retain(|name| !name.is_empty() && !self.precedent.lists.contains(name) && name != "index");
        Self {
            precedent: Precedent { columns, ..Precedent::default() },
            lacks_postgis: self.lacks_postgis,
            ..Self::default()
        }
    }

    /// Whether the keys of the objects at a path from the row became columns.
    pub(crate) fn has_flattened(&self, object: &[Step]) -> bool {
        let object = match object {
            [Step::Key(key), inside @ ..] if self.style == Some(Style::Tidy) && WRAPPERS.contains(&&**key) => inside,
            _ => object,
        };
        let place = object.iter().try_fold(&self.rows, |place, step| match step {
            Step::Key(_) => place.for_object().down(step).or_else(|| place.for_object().down(&Step::Entry)),
            _ => place.down(step),
        });
        place.is_some_and(|place| !place.for_object().members.is_empty())
    }

    /// A stored column of data, by its name and its table's.
    pub(crate) fn column(&self, table: &str, column: &str) -> Option<&Column> {
        let table = self.tables.iter().find(|stored| stored.name == table)?;
        let name = fold(column);
        table.columns.iter().find(|stored| stored.role == Role::Value && fold(&stored.name) == name)
    }

    /// Whether any stored table has a column of this name, which may start with the table's.
    pub(crate) fn has_column(&self, name: &str) -> bool {
        let name = name.rsplit('.').next().unwrap_or(name);
        self.tables.iter().any(|table| self.column(&table.name, name).is_some())
    }
}

/// The path from a record to the rows of a table.
fn rows_of(main: &Table, tables: &[Table]) -> Path {
    let parent_of = |table: &&Table| tables.iter().find(|parent| table.parent.as_ref() == Some(&parent.name));
    let line: Vec<_> = std::iter::successors(Some(main), parent_of).take(tables.len()).collect();
    let mut rows: Vec<_> = line.iter().rev().flat_map(|table| steps(&table.path)).collect();
    if rows.first() == Some(&Step::Item) {
        rows.insert(0, Step::Key(BARE_RECORD.into()));
    }
    Path(rows)
}

/// The catalog has its paths as text.
fn steps(path: &str) -> Vec<Step> {
    path.parse().map_or_else(|_| vec![Step::Key(path.into())], |Path(steps)| steps)
}
