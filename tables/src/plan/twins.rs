//! Finds two strings in a column that spell one number, such as `1.1` and `1.10`. A cast would merge them.

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
};

use rusqlite::Connection;

use crate::{Result, values::number};

/// How many strings are remembered, so that a column of few distinct values costs few inserts.
const REMEMBERED: usize = 1 << 16;

/// What the first look at a column's numbers shows. Most columns are cleared by it, and need no [`TwinSearch`].
#[derive(Debug, Clone, Copy, Default)]
pub struct Notation {
    /// Some number has a shorter spelling, or may have.
    is_padded: bool,
    /// The digits after the point in the first number.
    places: Option<usize>,
    places_vary: bool,
}

impl Notation {
    pub fn add(&mut self, number: &str) {
        let places = number.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        // An exponent or a negative zero has a twin with just as many places.
        let is_odd = number.contains(['e', 'E']) || number.starts_with("-0") && number::canonical(number) == "0";
        self.is_padded |= is_odd || (places > 0 && number.ends_with('0'));
        self.places_vary |= is_odd || *self.places.get_or_insert(places) != places;
    }

    /// Numbers that are all as short as can be, or that all have the same places, have one spelling each.
    pub fn allows_twins(self) -> bool {
        self.is_padded && self.places_vary
    }
}

/// The spellings of some fields' numbers, in a temporary database, so that memory does not grow with the input.
pub struct TwinSearch {
    database: Connection,
    recent: HashSet<u64>,
    hasher: RandomState,
}

impl TwinSearch {
    pub fn new() -> Result<Self> {
        let database = Connection::open("")?;
        database.execute_batch("BEGIN; CREATE TABLE spellings (field INTEGER, number TEXT, spelling TEXT)")?;
        Ok(Self { database, recent: HashSet::new(), hasher: RandomState::new() })
    }

    pub fn add(&mut self, field: usize, spelling: &str) -> Result<()> {
        if self.recent.len() == REMEMBERED {
            self.recent.clear();
        }
        if self.recent.insert(self.hasher.hash_one((field, spelling))) {
            let mut insert = self.database.prepare_cached("INSERT INTO spellings VALUES (?, ?, ?)")?;
            insert.execute((field as i64, number::canonical(spelling), spelling))?;
        }
        Ok(())
    }

    /// One pair of twins for each field that has any.
    pub fn finish(self) -> Result<Vec<(usize, [String; 2])>> {
        let mut select = self.database.prepare(
            "SELECT field, min(one), other FROM ( \
                 SELECT field, min(spelling) AS one, max(spelling) AS other FROM spellings GROUP BY field, number \
             ) WHERE one <> other GROUP BY field",
        )?;
        let twins = select.query_map([], |row| Ok((row.get::<_, i64>(0)? as usize, [row.get(1)?, row.get(2)?])))?;
        Ok(twins.collect::<Result<_, _>>()?)
    }
}
