//! The walk that follows one path to the rows.

use std::{mem, ops::Range};

use super::{Container, Guide, Scalar};
use crate::{
    BARE_RECORD, Document, Error, Layout, Step,
    scan::{BadLine, Text},
    tally::KeyClass,
};

/// Where one row lies.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FoundRow {
    /// Its text, for [`Document::read`].
    pub span: Range<u64>,
    /// Its key, if the rows are the entries of a map.
    pub key: Option<String>,
}

/// What a search for rows had to leave out.
#[derive(Debug, Clone, Copy, Default)]
pub struct Skipped {
    /// Values on the way to the rows, nulls and labels aside, whose type cannot take the next step of the path.
    pub misfits: u64,
    /// Where the first of them starts.
    pub first_misfit: Option<u64>,
    /// The first line of JSON Lines that is not JSON.
    pub first_bad_line: Option<BadLine>,
}

impl Skipped {
    fn add_misfit(&mut self, offset: u64) {
        self.misfits += 1;
        self.first_misfit.get_or_insert(offset);
    }
}

impl Document {
    /// Gives `take` each value at a path from the records, in order.
    ///
    /// ```
    /// use jhound_analyzer::{Error, Input, Layout, Path, ReadOptions};
    ///
    /// let input = Input::bytes("docks.json", r#"{"docks": [{"size": 12}, 7]}"#);
    /// let document = input.open(&ReadOptions::default()).next().unwrap().result?;
    /// let path: Path = "docks[]".parse().unwrap();
    /// let mut rows = Vec::new();
    /// document.find_rows(Layout::Document, &path.0, |row| document.read(row.span).map(|text| rows.push(text)))?;
    /// assert_eq!(rows, [&br#"{"size": 12}"#[..], b"7"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn find_rows<E: From<Error>>(
        &self,
        layout: Layout,
        path: &[Step],
        take: impl FnMut(FoundRow) -> Result<(), E>,
    ) -> Result<Skipped, E> {
        let mut finder = RowFinder {
            path,
            take,
            is_in_row: false,
            key: None,
            is_under_word: false,
            has_ids: false,
            words: Skipped::default(),
            skipped: Skipped::default(),
        };
        self.walk(layout, Way::Records, &mut finder)?;
        let RowFinder { mut skipped, words, has_ids, .. } = finder;
        if !has_ids {
            skipped.misfits += words.misfits;
            skipped.first_misfit = skipped.first_misfit.into_iter().chain(words.first_misfit).min();
        }
        Ok(skipped)
    }
}

/// A container on the way to the rows. Its children must fit the `step` at this position of the path.
enum Way {
    Records,
    Array { step: usize, items: u32 },
    Object { step: usize, key_fits: bool },
}

struct RowFinder<'p, F> {
    path: &'p [Step],
    take: F,
    /// The container that is being passed is a row.
    is_in_row: bool,
    /// The key of the next row, if rows are the entries of a map.
    key: Option<String>,
    /// The latest key was taken by a `*` on the way to the rows, and is no id.
    is_under_word: bool,
    /// Some such key is an id, so that the scalars under words are labels, as a `title` beside years is.
    has_ids: bool,
    /// Those scalars.
    words: Skipped,
    skipped: Skipped,
}

impl<F> RowFinder<'_, F> {
    /// How many steps of the path lead to the value that starts now, if it is on the path.
    fn steps_taken(&self, parent: &mut Way, container: Option<Container>) -> Option<usize> {
        match parent {
            Way::Records => {
                let is_bare = container != Some(Container::Object);
                Some(usize::from(is_bare && self.path.first().and_then(Step::key) == Some(BARE_RECORD)))
            }
            Way::Object { step, key_fits } => key_fits.then_some(*step + 1),
            Way::Array { step, items } => {
                let position = mem::replace(items, items.saturating_add(1));
                (self.path[*step] == Step::Item || self.path[*step] == Step::Index(position)).then_some(*step + 1)
            }
        }
    }
}

impl<E: From<Error>, F: FnMut(FoundRow) -> Result<(), E>> Guide for RowFinder<'_, F> {
    type Error = E;
    type Frame = Way;

    fn key(&mut self, parent: &mut Way, key: Text<'_>) -> Result<(), E> {
        let Way::Object { step, key_fits } = parent else { return Ok(()) };
        let mut scratch = String::new();
        *key_fits = self.path[*step].key().is_none_or(|wanted| wanted == key.decode(&mut scratch));
        if self.path[*step..] == [Step::Entry] {
            self.key = Some(key.decode(&mut scratch).into());
        } else if self.path[*step] == Step::Entry {
            self.is_under_word = !KeyClass::of(key.decode(&mut scratch)).is_data();
            self.has_ids |= !self.is_under_word;
        }
        Ok(())
    }

    fn scalar(&mut self, parent: &mut Way, value: Scalar<'_>, span: Range<u64>) -> Result<(), E> {
        match self.steps_taken(parent, None) {
            Some(taken) if taken == self.path.len() => return (self.take)(FoundRow { span, key: self.key.take() }),
            Some(_) if value.is_null() => {}
            Some(taken) if self.is_under_word && self.path[..taken].ends_with(&[Step::Entry]) => {
                self.words.add_misfit(span.start)
            }
            Some(_) => self.skipped.add_misfit(span.start),
            None => {}
        }
        Ok(())
    }

    fn enter(&mut self, parent: &mut Way, container: Container, offset: u64) -> Result<Option<Way>, E> {
        let Some(step) = self.steps_taken(parent, Some(container)) else { return Ok(None) };
        match (self.path.get(step), container) {
            (Some(Step::Key(_) | Step::Entry), Container::Object) => {
                return Ok(Some(Way::Object { step, key_fits: false }));
            }
            (Some(Step::Item | Step::Index(_)), Container::Array) => return Ok(Some(Way::Array { step, items: 0 })),
            (Some(_), _) => self.skipped.add_misfit(offset),
            (None, _) => self.is_in_row = true,
        }
        Ok(None)
    }

    fn passed(&mut self, span: Range<u64>) -> Result<(), E> {
        if mem::take(&mut self.is_in_row) { (self.take)(FoundRow { span, key: self.key.take() }) } else { Ok(()) }
    }

    fn malformed_line(&mut self, line: BadLine) {
        self.skipped.first_bad_line.get_or_insert(line);
    }
}
