//! Pages of one answer, which are no part of their data if together they are all of it.

use std::collections::HashSet;

use indexmap::IndexMap;
use jhound_analyzer::{Document, Profile};

use crate::{Error, Result};

/// A document that says how many rows there are in all, and has fewer.
#[derive(Debug, Clone, Copy)]
pub struct Page {
    total: u64,
    rows: u64,
    hash: blake3::Hash,
}

impl Page {
    pub fn of(document: &Document, profile: &Profile) -> Result<Option<Self>> {
        const CHUNK: u64 = 1 << 20;
        let Some(total) = profile.total_rows else { return Ok(None) };
        let mut hasher = blake3::Hasher::new();
        loop {
            let chunk = document.read(hasher.count()..hasher.count() + CHUNK)?;
            if chunk.is_empty() {
                return Ok(Some(Self { total, rows: profile.row_count, hash: hasher.finalize() }));
            }
            hasher.update(&chunk);
        }
    }
}

/// The pages among some inputs. Those that state the same total are taken for pages of one answer.
#[derive(Default)]
pub struct Pages {
    /// For each total, the first input that states it and the rows so far.
    answers: IndexMap<u64, (String, u64)>,
    /// A page that was saved twice must not make up for a missing one.
    seen: HashSet<blake3::Hash>,
}

impl Pages {
    pub fn add(&mut self, input: &str, page: Page) {
        if self.seen.insert(page.hash) {
            self.answers.entry(page.total).or_insert_with(|| (input.into(), 0)).1 += page.rows;
        }
    }

    pub fn refuse_incomplete(&self) -> Result<()> {
        let Some((total, (input, rows))) = self.answers.iter().find(|(total, (_, rows))| rows < total) else {
            return Ok(());
        };
        Err(Error::OnlyPart(format!("the inputs hold {rows} of its {total} rows")).within(input))
    }
}
