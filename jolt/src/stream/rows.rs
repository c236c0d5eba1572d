//! Finds where the rows lie, by a scan.

use std::{mem, ops::Range};

use jhound_analyzer::{
    Layout, Path, Step,
    scan::{BadLine, Number, Text, Visitor},
};

use super::batch::{Batch, Batcher};
use crate::error::Error;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Object,
    Array,
    Scalar,
    Null,
}

impl Shape {
    fn can_take(self, step: &Step) -> bool {
        match step {
            Step::Key(_) | Step::Entry => self == Self::Object,
            Step::Item | Step::Index(_) => self == Self::Array,
        }
    }
}

/// Values on the way to the rows, nulls aside, whose shape cannot take the next step of the path.
#[derive(Default)]
pub struct Misfits {
    pub count: u64,
    pub first_offset: Option<u64>,
}

/// A container on the way to the rows.
enum Open {
    /// The top-level array.
    Records,
    /// Its children must fit the step at this position of the path.
    Array {
        step: usize,
        items: u32,
    },
    Object {
        step: usize,
        key_fits: bool,
    },
}

pub struct RowFinder<'b, F> {
    path: Vec<Step>,
    items_are_records: bool,
    open: Vec<Open>,
    /// How deep the scan is inside a row, or inside a value that leads to none.
    inside: usize,
    row_start: Option<u64>,
    /// The key of the next row, if rows are the entries of a map.
    row_key: Option<String>,
    rows: &'b mut Batcher<F>,
    pub first_bad_line: Option<BadLine>,
    pub misfits: Misfits,
}

impl<'b, F: FnMut(Batch) -> Result<(), Error>> RowFinder<'b, F> {
    /// With no path, each top-level value is a row.
    pub fn new(layout: Layout, path: Option<Path>, rows: &'b mut Batcher<F>) -> Self {
        Self {
            items_are_records: layout == Layout::Document && path.is_some(),
            path: path.unwrap_or_default().0,
            open: Vec::new(),
            inside: 0,
            row_start: None,
            row_key: None,
            rows,
            first_bad_line: None,
            misfits: Misfits::default(),
        }
    }

    /// How many steps of the path lead to the value that starts now, if it is on the path.
    fn steps_taken(&mut self, shape: Shape) -> Option<usize> {
        match self.open.last_mut() {
            // A record that is no object is at the path `value`.
            None | Some(Open::Records) => match self.path.first() {
                Some(Step::Key(key)) if shape != Shape::Object && &**key == "value" => Some(1),
                _ => Some(0),
            },
            Some(Open::Object { step, key_fits }) => key_fits.then_some(*step + 1),
            Some(Open::Array { step, items }) => {
                let position = mem::replace(items, items.saturating_add(1));
                (self.path[*step] == Step::Item || self.path[*step] == Step::Index(position)).then_some(*step + 1)
            }
        }
    }

    /// The same, if the value is a row or may hold some. One that is on the path and cannot is counted.
    fn steps_towards_rows(&mut self, shape: Shape, offset: u64) -> Option<usize> {
        let taken = self.steps_taken(shape)?;
        if self.path.get(taken).is_none_or(|next| shape.can_take(next)) {
            return Some(taken);
        }
        if shape != Shape::Null {
            self.misfits.count += 1;
            self.misfits.first_offset.get_or_insert(offset);
        }
        None
    }

    #[inline]
    fn begin(&mut self, shape: Shape, offset: u64) -> Result<(), Error> {
        if self.inside > 0 {
            self.inside += 1;
        } else {
            self.begin_outside(shape, offset);
        }
        Ok(())
    }

    fn begin_outside(&mut self, shape: Shape, offset: u64) {
        if self.items_are_records && self.open.is_empty() && shape == Shape::Array {
            return self.open.push(Open::Records);
        }
        match self.steps_towards_rows(shape, offset) {
            Some(step) if step == self.path.len() => (self.row_start, self.inside) = (Some(offset), 1),
            Some(step) if shape == Shape::Array => self.open.push(Open::Array { step, items: 0 }),
            Some(step) => self.open.push(Open::Object { step, key_fits: false }),
            None => self.inside = 1,
        }
    }

    #[inline]
    fn end(&mut self, end: u64) -> Result<(), Error> {
        if self.inside == 0 {
            self.open.pop();
            return Ok(());
        }
        self.inside -= 1;
        if self.inside == 0
            && let Some(start) = self.row_start.take()
        {
            return self.add_row(start..end);
        }
        Ok(())
    }

    #[inline]
    fn scalar(&mut self, shape: Shape, range: Range<u64>) -> Result<(), Error> {
        if self.inside == 0 { self.scalar_outside(shape, range) } else { Ok(()) }
    }

    fn scalar_outside(&mut self, shape: Shape, range: Range<u64>) -> Result<(), Error> {
        if self.steps_towards_rows(shape, range.start).is_some() { self.add_row(range) } else { Ok(()) }
    }

    fn key_outside(&mut self, key: Text<'_>) {
        let Some(Open::Object { step, key_fits }) = self.open.last_mut() else { return };
        let mut scratch = String::new();
        *key_fits = match &self.path[*step] {
            Step::Key(wanted) => key.decode(&mut scratch) == &**wanted,
            Step::Entry if *step + 1 == self.path.len() => {
                self.row_key = Some(key.decode(&mut scratch).into());
                true
            }
            other => *other == Step::Entry,
        };
    }

    fn add_row(&mut self, row: Range<u64>) -> Result<(), Error> {
        self.rows.add(row, self.row_key.take())
    }
}

impl<F: FnMut(Batch) -> Result<(), Error>> Visitor for RowFinder<'_, F> {
    type Error = Error;

    #[inline]
    fn begin_object(&mut self, offset: u64) -> Result<(), Error> {
        self.begin(Shape::Object, offset)
    }

    #[inline]
    fn begin_array(&mut self, offset: u64) -> Result<(), Error> {
        self.begin(Shape::Array, offset)
    }

    #[inline]
    fn end_object(&mut self, end: u64) -> Result<(), Error> {
        self.end(end)
    }

    #[inline]
    fn end_array(&mut self, end: u64) -> Result<(), Error> {
        self.end(end)
    }

    #[inline]
    fn key(&mut self, key: Text<'_>) -> Result<(), Error> {
        if self.inside == 0 {
            self.key_outside(key);
        }
        Ok(())
    }

    #[inline]
    fn string(&mut self, text: Text<'_>) -> Result<(), Error> {
        self.scalar(Shape::Scalar, text.offset()..text.end())
    }

    #[inline]
    fn number(&mut self, number: Number<'_>) -> Result<(), Error> {
        self.scalar(Shape::Scalar, number.offset()..number.end())
    }

    #[inline]
    fn boolean(&mut self, value: bool, offset: u64) -> Result<(), Error> {
        self.scalar(Shape::Scalar, offset..offset + if value { 4 } else { 5 })
    }

    #[inline]
    fn null(&mut self, offset: u64) -> Result<(), Error> {
        self.scalar(Shape::Null, offset..offset + 4)
    }

    fn malformed_line(&mut self, line: BadLine) -> Result<(), Error> {
        self.first_bad_line.get_or_insert(line);
        Ok(())
    }
}
