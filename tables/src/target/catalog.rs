//! What jhound keeps beside the tables: the path of each column, the inputs of each load, and a digest of its rows.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::sql::{self, Database};
use crate::{
    Dialect, Result, Style,
    geo::Crs,
    rows::{Batch, Cell, Digest},
    table::{Column, Role, Table, Type},
};

const TABLES: (&str, &str) = ("_jhound_tables", "table_name, load_name, parent_table, path, made_by, digest, crs");
/// Earlier versions of jhound made `_jhound_tables` without these.
const LATER_COLUMNS: [&str; 2] = ["digest", "crs"];
const COLUMNS: (&str, &str) = ("_jhound_columns", "table_name, column_name, role, type, path_in_row, path, strings_as");
const SOURCES: (&str, &str) = ("_jhound_sources", "load_name, source");
pub const NAMES: [&str; 3] = [TABLES.0, COLUMNS.0, SOURCES.0];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Catalog {
    /// Every table of the target. Those that jhound never wrote to have no `load`, and are not saved.
    pub tables: Vec<Table>,
    /// For each load that holds nothing but what some inputs held, those inputs.
    pub sources: BTreeMap<String, BTreeSet<String>>,
    /// For each table of such a load, its rows as they were loaded. A folder has the hashes of its files instead.
    #[serde(skip)]
    pub digests: BTreeMap<String, Digest>,
    /// The tables in which someone has given one of jhound's columns another type.
    #[serde(skip)]
    pub altered: BTreeSet<String>,
}

impl Catalog {
    /// The catalog of a database, set right wherever its tables have been changed since.
    pub fn read(database: &mut impl Database) -> Result<Self> {
        let mut actual = IndexMap::<String, Vec<Column>>::new();
        for (table, column, kind) in database.columns()? {
            actual.entry(table).or_default().push(Column::foreign(column, kind));
        }
        let lacks = |name: &&str| actual.get(TABLES.0).is_some_and(|all| all.iter().all(|column| column.name != *name));
        for name in LATER_COLUMNS.into_iter().filter(lacks) {
            let column = sql::definition(&Column::foreign(name.into(), Type::Text), database.dialect());
            database.execute(&format!("ALTER TABLE {} ADD COLUMN {column}", database.qualified(TABLES.0)))?;
        }
        let mut select = |(table, columns): (&str, &str)| match actual.shift_remove(table) {
            Some(_) => database.query(&format!("SELECT {columns} FROM {}", database.qualified(table))),
            None => Ok(Vec::new()),
        };
        let tables = select(TABLES)?;
        let columns = select(COLUMNS)?;
        let sources = select(SOURCES)?;

        let mut catalog = Self::default();
        for [load, source] in arrays(sources) {
            catalog.sources.entry(load).or_default().insert(source);
        }
        let mut recorded = BTreeMap::new();
        for [name, load, parent, path, made_by, digest, crs] in arrays(tables) {
            if let Ok(digest) = digest.parse() {
                catalog.digests.insert(name.clone(), digest);
            }
            let parent = Some(parent).filter(|parent| !parent.is_empty());
            let mapped = made_by == "mapping";
            let style = if made_by == "tidy" { Style::Tidy } else { Style::Full };
            let crs = (!crs.is_empty()).then_some(Crs(crs));
            recorded.insert(name.clone(), Table { name, load, parent, path, mapped, style, crs, columns: Vec::new() });
        }
        for [table, name, role, kind, path, _, cast] in arrays(columns) {
            if let (Some(table), Ok(role), Ok(kind)) = (recorded.get_mut(&table), role.parse(), kind.parse()) {
                table.columns.push(Column { cast: cast.parse().ok(), ..Column::new(name, kind, role, path) });
            }
        }
        for (name, columns) in actual {
            let table = recorded.remove(&name).unwrap_or_else(|| Table { name, ..Table::default() });
            catalog.add_as_found(table, columns, database.dialect());
        }
        Ok(catalog)
    }

    fn add_as_found(&mut self, mut table: Table, actual: Vec<Column>, dialect: Dialect) {
        let ours = table.columns.drain(..).filter(|column| column.role != Role::Foreign);
        let mut recorded: BTreeMap<_, _> = ours.map(|column| (column.name.clone(), column)).collect();
        for found in actual {
            let Some(column) = recorded.remove(&found.name) else {
                table.columns.push(found);
                continue;
            };
            if column.kind.sql(dialect) != found.kind.sql(dialect)
                || (found.kind == Type::Other) != (column.kind == Type::Other)
            {
                self.altered.insert(table.name.clone());
            }
            table.columns.push(column);
        }
        if !recorded.is_empty() {
            self.sources.remove(&table.load);
        }
        if table.columns.iter().all(|column| column.role == Role::Foreign) {
            table.load.clear();
        }
        self.tables.push(table);
    }

    /// Adds a table, in place of any that has its name.
    pub fn put(&mut self, table: Table) {
        match self.tables.iter_mut().find(|known| known.name == table.name) {
            Some(known) => *known = table,
            None => self.tables.push(table),
        }
    }

    /// Gives inputs, and the members of those that are archives, their new names.
    pub fn rename_sources(&mut self, renamed: &[(String, String)]) {
        let new_name = |source: &str| {
            renamed.iter().find_map(|(old, new)| {
                let member = source.strip_prefix(old).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
                Some(format!("{new}{member}"))
            })
        };
        for sources in self.sources.values_mut() {
            *sources = std::mem::take(sources).into_iter().map(|source| new_name(&source).unwrap_or(source)).collect();
        }
    }

    pub fn ours(&self) -> impl Iterator<Item = &Table> {
        self.tables.iter().filter(|table| !table.load.is_empty())
    }

    pub fn children_of(&self, parent: &str) -> impl Iterator<Item = &Table> {
        self.ours().filter(move |child| child.parent.as_deref() == Some(parent))
    }

    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.name == name)
    }

    pub fn write(&self, database: &mut impl Database) -> Result<()> {
        let tables = self.ours().map(|table| {
            let made_by = match table.style {
                _ if table.mapped => "mapping",
                Style::Tidy => "tidy",
                Style::Full => "profile",
            };
            let parent = table.parent.clone();
            let digest = self.digests.get(&table.name).filter(|_| self.sources.contains_key(&table.load));
            let digest = digest.map(Digest::to_string);
            [
                Some(table.name.clone()),
                Some(table.load.clone()),
                parent,
                Some(table.path.clone()),
                Some(made_by.into()),
                digest,
                table.crs.as_ref().map(Crs::to_string),
            ]
        });
        let columns = self.ours().flat_map(|table| {
            let row = self.path_from_record(table);
            table.columns.iter().map(move |column| {
                let has_path = matches!(column.role, Role::Value | Role::Digits);
                let Column { name, role, kind, path, cast, .. } = column;
                let [in_row, from_record] =
                    [path.clone(), join(&row, path, table.mapped)].map(|p| has_path.then_some(p));
                [
                    Some(table.name.clone()),
                    Some(name.clone()),
                    Some(role.to_string()),
                    Some(kind.to_string()),
                    in_row,
                    from_record,
                    cast.map(|cast| cast.to_string()),
                ]
            })
        });
        let sources = self
            .sources
            .iter()
            .flat_map(|(load, sources)| sources.iter().map(move |source| [Some(load.clone()), Some(source.clone())]));
        refill(database, TABLES, tables)?;
        refill(database, COLUMNS, columns)?;
        refill(database, SOURCES, sources)
    }

    fn path_from_record(&self, table: &Table) -> String {
        let line = std::iter::successors(Some(table), |table| self.table(table.parent.as_ref()?));
        let line: Vec<_> = line.take(self.tables.len()).collect();
        line.iter().rev().fold(String::new(), |path, table| join(&path, &table.path, table.mapped))
    }
}

fn join(outer: &str, inner: &str, mapped: bool) -> String {
    match inner.strip_prefix('$') {
        Some(segments) if mapped && !outer.is_empty() => format!("{outer}{segments}"),
        _ if outer.is_empty() || inner.is_empty() || inner.starts_with('[') => format!("{outer}{inner}"),
        _ => format!("{outer}.{inner}"),
    }
}

fn arrays<const N: usize>(rows: Vec<Vec<String>>) -> impl Iterator<Item = [String; N]> {
    rows.into_iter().flat_map(<[String; N]>::try_from)
}

fn refill<const N: usize>(
    database: &mut impl Database,
    (name, columns): (&str, &str),
    rows: impl Iterator<Item = [Option<String>; N]>,
) -> Result<()> {
    let columns: Vec<_> = columns.split(", ").map(|name| Column::foreign(name.into(), Type::Text)).collect();
    let qualified = database.qualified(name);
    database.execute(&format!(
        "CREATE TABLE IF NOT EXISTS {qualified} ({})",
        sql::definitions(&columns, database.dialect())
    ))?;
    database.execute(&format!("DELETE FROM {qualified}"))?;
    let mut batch = Batch::new(0, N);
    for text in rows.flatten() {
        let cell = text.map_or(Cell::Null, |text| batch.write(|out| out.push_str(&text)));
        batch.cells.push(cell);
    }
    database.insert(name, &columns, &batch)
}
