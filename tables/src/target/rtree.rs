//! Builds one of SQLite's R-trees in one go, which is many times faster than inserting its entries one by one.
//!
//! Entries are packed by sort-tile-recursive: sorted into upright strips, and within each strip from south to north.
//! The nodes go straight into the three tables in which SQLite keeps a tree. A node is its depth (in the root only) and
//! its number of cells in two bytes each, and then the cells, all big-endian.

use rusqlite::{Connection, Result, params};

use crate::names::quote;

const HEADER_BYTES: usize = 4;
/// An id and four sides.
const CELL_BYTES: usize = 24;
const ROOT: i64 = 1;

/// A row or a node, with its west, east, south and north.
#[derive(Clone, Copy)]
pub struct Entry {
    id: i64,
    sides: [f32; 4],
}

impl Entry {
    /// The tree has single precision, so the sides are rounded outwards.
    pub fn round(id: i64, [west, east, south, north]: [f64; 4]) -> Self {
        let down = |side: f64| if f64::from(side as f32) > side { (side as f32).next_down() } else { side as f32 };
        Self { id, sides: [down(west), -down(-east), down(south), -down(-north)] }
    }
}

pub fn extent(entries: &[Entry]) -> [f32; 4] {
    let nothing = [f32::INFINITY, f32::NEG_INFINITY, f32::INFINITY, f32::NEG_INFINITY];
    entries.iter().fold(nothing, |[west, east, south, north], Entry { sides, .. }| {
        [west.min(sides[0]), east.max(sides[1]), south.min(sides[2]), north.max(sides[3])]
    })
}

pub fn build(connection: &Connection, name: &str, mut entries: Vec<Entry>) -> Result<()> {
    let [nodes, leaves, parents] = ["node", "rowid", "parent"].map(|part| quote(&format!("{name}_{part}")));
    connection.execute(&format!("CREATE VIRTUAL TABLE {} USING rtree(id, minx, maxx, miny, maxy)", quote(name)), [])?;
    let node_bytes =
        connection.query_row(&format!("SELECT length(data) FROM {nodes}"), [], |row| row.get::<_, u16>(0))?;
    let capacity = (usize::from(node_bytes) - HEADER_BYTES) / CELL_BYTES;
    let mut add_node = connection.prepare(&format!("INSERT OR REPLACE INTO {nodes} VALUES (?, ?)"))?;
    let mut last_id = ROOT;
    for depth in 0_u16.. {
        let is_root = entries.len() <= capacity;
        tile(&mut entries, capacity);
        let mut level = Vec::new();
        let mut homes = Vec::with_capacity(entries.len());
        for cells in entries.chunks(capacity) {
            last_id += 1;
            let id = if is_root { ROOT } else { last_id };
            add_node.execute(params![id, node(if is_root { depth } else { 0 }, cells, node_bytes)])?;
            homes.extend(cells.iter().map(|cell| (cell.id, id)));
            level.push(Entry { id, sides: extent(cells) });
        }
        // In the order of their ids they are only appended.
        homes.sort_unstable();
        let mut add_home = connection
            .prepare(&format!("INSERT INTO {} VALUES (?, ?)", if depth == 0 { &leaves } else { &parents }))?;
        homes.into_iter().try_for_each(|home| add_home.execute(home).map(drop))?;
        if is_root {
            break;
        }
        entries = level;
    }
    Ok(())
}

/// Orders entries so that each run of `capacity` lies close together.
fn tile(entries: &mut [Entry], capacity: usize) {
    let middle = |entry: &Entry, low: usize| entry.sides[low] + entry.sides[low + 1];
    entries.sort_unstable_by(|a, b| middle(a, 0).total_cmp(&middle(b, 0)));
    let nodes_per_strip = entries.len().div_ceil(capacity).isqrt().max(1);
    for strip in entries.chunks_mut(nodes_per_strip * capacity) {
        strip.sort_unstable_by(|a, b| middle(a, 2).total_cmp(&middle(b, 2)));
    }
}

fn node(depth: u16, cells: &[Entry], bytes: u16) -> Vec<u8> {
    let mut data = [depth, cells.len() as u16].map(u16::to_be_bytes).concat();
    for cell in cells {
        data.extend(cell.id.to_be_bytes());
        data.extend(cell.sides.map(f32::to_be_bytes).as_flattened());
    }
    data.resize(bytes.into(), 0);
    data
}
