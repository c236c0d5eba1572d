//! JSON-stat: a cube with `dimension` and `value`. Version 1 wraps one or more of them in a bundle.
//!
//! `value` lists the cells with the last dimension changing fastest, or in a sparse cube is an object by the number of
//! each cell. A row is an entry of `value`, with a code and a label for each dimension, its value and its status.

use std::collections::HashMap;

use serde_json::Value;

use super::Format;
use crate::{
    Document, Error, Layout, Precedent, Reading, Step,
    Type::{self, Null, Object},
    outline::Cursor,
    reading::{Arrangement, Block, Child, Children, Columns, Halt, RowSource, RowWriter},
};

/// The keys of a cube, and the names of their columns.
pub(super) const VALUE: &str = "value";
const STATUS: &str = "status";
/// What follows the name of a column of codes in the name of the column of their labels.
pub(super) const LABEL: &str = "_label";

pub(super) struct JsonStat;

impl Format for JsonStat {
    fn title(&self, _: Layout) -> &'static str {
        "A JSON-stat cube"
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        is_cube(root) || (root.has_children() && root.children().all(is_cube))
    }

    fn reading(&self, root: Cursor<'_>, _: Option<Cursor<'_>>, _: &Precedent) -> Option<Reading> {
        read_cubes(&if is_cube(root) { vec![root] } else { root.children().collect() })
    }

    /// Only the dimensions tell one cube from another.
    fn publisher_name<'n>(&self, name: &'n str) -> Option<&'n str> {
        (![VALUE, STATUS].contains(&name) && !name.ends_with(LABEL)).then_some(name)
    }
}

fn is_cube(at: Cursor<'_>) -> bool {
    at.has("dimension", Object) && at.get("value").is_some()
}

/// What a cube says of its dimensions, in the order of its `id`.
fn dimensions(cube: Cursor<'_>) -> Option<Vec<(String, Vec<Category>)>> {
    let document = cube.outline().document;
    let described: Value = document.value_at(cube.get("dimension")?.only_object()?)?;
    // Version 1 has these two inside `dimension`.
    let list = |key: &str| cube.get(key).map_or(Some(described[key].clone()), |at| document.value_at(at.only_array()?));
    let ids: Vec<String> = serde_json::from_value(list("id")?).ok()?;
    let sizes: Vec<usize> =
        list("size")?.as_array()?.iter().map(|size| index(&size.to_string())).collect::<Option<_>>()?;
    let dimension = |(id, &size): (&String, &usize)| {
        let categories = categories(&described[id]["category"]).filter(|all| all.len() == size)?;
        Some((id.clone(), categories))
    };
    ids.iter().zip(&sizes).map(dimension).collect::<Option<_>>().filter(|_| ids.len() == sizes.len())
}

/// A position or a size, from its JSON. Some writers give it a point or quotes.
pub(super) fn index(json: &str) -> Option<usize> {
    let number = json.trim_matches('"');
    number.strip_suffix(".0").unwrap_or(number).parse().ok()
}

/// A dimension's categories in order. One that has a single category need not have an `index`.
fn categories(category: &Value) -> Option<Vec<Category>> {
    let codes: Vec<&str> = match &category["index"] {
        Value::Array(codes) => codes.iter().map(Value::as_str).collect::<Option<_>>()?,
        Value::Object(positions) => {
            let mut codes = vec![None; positions.len()];
            for (code, position) in positions {
                *codes.get_mut(index(&position.to_string())?)? = Some(code.as_str());
            }
            codes.into_iter().collect::<Option<_>>()?
        }
        _ => category["label"].as_object()?.keys().map(String::as_str).collect(),
    };
    let described = |code: &str| Category {
        code: Value::from(code).to_string(),
        label: Value::from(category["label"][code].as_str().unwrap_or(code)).to_string(),
    };
    Some(codes.into_iter().map(described).collect())
}

/// Both as JSON.
struct Category {
    code: String,
    label: String,
}

struct Dimension {
    /// The column of its codes. That of its labels is the next.
    column: usize,
    /// How many cells lie between one of its categories and the next.
    stride: u64,
    categories: Vec<Category>,
}

struct Cube {
    /// In the order of their columns.
    dimensions: Vec<Dimension>,
    /// The column of the values. That of their status is the next.
    value_column: usize,
    values: u64,
    status: Status,
}

enum Status {
    None,
    /// One for all cells, as JSON.
    Same(String),
    /// An array or an object with one for each cell, or for some.
    At(u64),
}

impl Status {
    fn of(cube: Cursor<'_>) -> Option<Self> {
        let Some(status) = cube.get(STATUS).filter(|status| status.count(Null) == 0) else { return Some(Self::None) };
        let is_one = status.counts.array_lengths.0.max == 1;
        let one = if is_one { status.item()? } else { status };
        Some(match (one.seen(Type::String).first(), status.only_object().or(status.only_array())) {
            (Some(text), _) => Self::Same(cube.outline().document.value_at::<Value>(text)?.to_string()),
            (None, offset) => Self::At(offset?),
        })
    }
}

/// The entries of `value` or `status`, each with the number of its cell: its position, or in an object its key.
struct Cells {
    entries: Children,
    position: u64,
}

impl Cells {
    fn at(document: &Document, offset: u64) -> Result<Self, Error> {
        Ok(Self { entries: Children::at(document, offset)?, position: 0 })
    }

    /// A key that is no number gives a cell past the end of any cube.
    fn next(&mut self) -> Result<Option<(u64, Child<'_>)>, Error> {
        let Some(entry) = self.entries.next()? else { return Ok(None) };
        self.position += 1;
        let cell = if entry.key.is_empty() { self.position - 1 } else { entry.raw_key().parse().unwrap_or(u64::MAX) };
        Ok(Some((cell, entry)))
    }

    /// The greatest cell, and whether the cells come in rising order.
    fn extent(mut self) -> Result<(Option<u64>, bool), Error> {
        let mut greatest = None;
        let mut are_rising = true;
        while let Some((cell, _)) = self.next()? {
            are_rising &= Some(cell) > greatest;
            greatest = greatest.max(Some(cell));
        }
        Ok((greatest, are_rising))
    }
}

/// Finds each cell's status by reading along with the values. It holds only those that come before their cell does.
struct Statuses {
    cells: Cells,
    are_rising: bool,
    latest: Option<u64>,
    early: HashMap<u64, Box<[u8]>>,
}

impl Statuses {
    fn at(document: &Document, offset: u64) -> Result<Self, Error> {
        let (_, are_rising) = Cells::at(document, offset)?.extent()?;
        Ok(Self { cells: Cells::at(document, offset)?, are_rising, latest: None, early: HashMap::new() })
    }

    fn take(&mut self, cell: u64) -> Result<Option<Box<[u8]>>, Error> {
        let may_come = |latest: Option<u64>| !self.are_rising || latest < Some(cell);
        while !self.early.contains_key(&cell) && may_come(self.latest) {
            let Some((its_cell, status)) = self.cells.next()? else { break };
            self.latest = Some(its_cell);
            self.early.insert(its_cell, status.json.into());
        }
        Ok(self.early.remove(&cell))
    }
}

impl RowSource for Cube {
    fn write_rows(&self, document: &Document, out: &mut RowWriter<'_>) -> Result<(), Halt> {
        let mut values = Cells::at(document, self.values)?;
        let mut statuses = match self.status {
            Status::At(offset) => Some(Statuses::at(document, offset)?),
            _ => None,
        };
        while let Some((cell, value)) = values.next()? {
            for Dimension { column, stride, categories } in &self.dimensions {
                let category = &categories[(cell / stride % categories.len() as u64) as usize];
                out.made_cell(*column, category.code.as_bytes(), value.offset)?;
                out.made_cell(column + 1, category.label.as_bytes(), value.offset)?;
            }
            out.cell(self.value_column, value)?;
            let own = statuses.as_mut().map(|statuses| statuses.take(cell)).transpose()?.flatten();
            let status = match &self.status {
                Status::Same(status) => status.as_bytes(),
                _ => own.as_deref().unwrap_or(b"null"),
            };
            out.made_cell(self.value_column + 1, status, value.offset)?;
            out.end_row()?;
        }
        Ok(())
    }
}

/// The cells of some cubes, which share the columns of the dimensions that they share.
fn read_cubes(cubes: &[Cursor<'_>]) -> Option<Reading> {
    let described: Vec<_> = cubes.iter().map(|&cube| dimensions(cube)).collect::<Option<_>>()?;
    let mut columns = Columns::default();
    let mut column_of = HashMap::new();
    for (id, _) in described.iter().flatten() {
        column_of.entry(id.clone()).or_insert_with(|| {
            let name = if [VALUE, STATUS].contains(&id.as_str()) { format!("{id}_code") } else { id.clone() };
            let column = columns.add_coded(name);
            columns.add_coded(format!("{id}{LABEL}"));
            column
        });
    }
    let value_column = columns.add(VALUE);
    columns.add_coded(STATUS);

    let mut blocks = Vec::new();
    let mut covers = Vec::new();
    for (&cube, described) in cubes.iter().zip(described) {
        let mut dimensions = Vec::new();
        let mut cells = 1_u64;
        for (id, categories) in described.into_iter().rev() {
            let stride = cells;
            cells = cells.checked_mul(categories.len() as u64)?;
            dimensions.push(Dimension { column: column_of[&id], stride, categories });
        }
        dimensions.sort_by_key(|dimension| dimension.column);
        if dimensions.windows(2).any(|pair| pair[0].column == pair[1].column) {
            return None;
        }
        let value = cube.get(VALUE)?;
        let values = values_within(value, cells)?;
        let status = Status::of(cube)?;
        covers.push(value.path());
        covers.extend(cube.get(STATUS).map(Cursor::path));
        // A sparse cube may give a status to a cell that it omits, which then stays where it is.
        if let (Status::At(offset), true) = (&status, value.counts.array_lengths.0.max == cells) {
            blocks.push(Block::spent(*offset));
        }
        blocks.push(Block::of(values, Cube { dimensions, value_column, values, status }));
    }
    let mut rows = cubes.first()?.get(VALUE)?.items();
    if cubes.len() > 1 {
        rows.0[0] = Step::Entry;
    }
    Some(Reading { rows, columns, blocks, covers, arrangement: Arrangement::Scattered, is_described: true })
}

/// Where `value` starts, if its entries fit a cube of so many cells. Those that do not could only be given wrong codes.
fn values_within(value: Cursor<'_>, cells: u64) -> Option<u64> {
    if let Some(offset) = value.only_array() {
        return [0, cells].contains(&value.counts.array_lengths.0.max).then_some(offset);
    }
    let offset = value.only_object()?;
    let (greatest, _) = Cells::at(value.outline().document, offset).and_then(Cells::extent).ok()?;
    (greatest < Some(cells)).then_some(offset)
}
