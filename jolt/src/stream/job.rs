//! Transforms a batch of rows: reads each into the same arena, applies the chain, and writes the result.

use std::{io, ops::Range};

use jhound_analyzer::{
    Document, Place, Reading,
    scan::{Number, Text, Visitor, scan_str},
};

use super::{Options, batch::Batch};
use crate::{
    error::{ApplyError, Error},
    explain::Dropped,
    limits::{Budget, check_memory_for, most_values_in},
    ops::{Chain, Scratch},
    value::{Builder, Constants, JsonWriter, Key, MAX_TEXT, Repeats, Slot, Span, Style, Value, Workspace},
};

/// A batch stops early once it has written this much, so that memory is bounded however much a spec makes of a row.
const MAX_OUTPUT: usize = 2 << 20;

pub struct Program {
    pub chain: Chain,
    pub constants: Constants,
    /// The name by which rules know the value that they are applied to.
    pub root: Key,
}

pub struct Done {
    pub out: Vec<u8>,
    pub results: u64,
    pub nulls: u64,
    pub repeats: Repeats,
    pub dropped: Dropped,
    /// The rows that are still to do, or what stopped the next one.
    pub rest: Result<Batch, Error>,
}

pub struct Job<'a> {
    pub program: &'a Program,
    /// What the rows are cut from: the document, or what its reading has made of it.
    pub text: &'a Document,
    pub document: &'a Document,
    pub reading: Option<&'a Reading>,
    pub options: &'a Options,
}

impl Job<'_> {
    pub fn locate(&self, offset: u64) -> Result<Place, Error> {
        let origins = match self.reading {
            Some(reading) => reading.origins(self.document, &[offset])?,
            None => vec![offset],
        };
        Ok(self.document.locate(&origins)?[0])
    }

    fn fail(&self, fault: ApplyError, row: &Range<u64>) -> Error {
        self.locate(row.start).map_or_else(|error| error, |place| Error::Apply { fault, place })
    }

    pub fn run(&self, mut batch: Batch) -> Done {
        let (text, unread) =
            self.read(&batch.rows).map_or_else(|error| (String::new(), Some(error)), |text| (text, None));
        let mut worker = Worker {
            job: self,
            batch: &batch,
            work: Workspace::new(&text, &self.program.constants),
            builder: Builder::default(),
            scratch: Scratch::default(),
            dropped: Dropped::default(),
            out: Vec::with_capacity(text.len().min(MAX_OUTPUT)),
            finished: 0,
            nulls: 0,
        };
        let scanned = if text.is_empty() { Ok(()) } else { scan_str(&text, &mut worker) };
        let Worker { builder: Builder { mut repeats, .. }, dropped, out, finished, nulls, .. } = worker;
        if let Some((_, offset)) = &mut repeats.first {
            *offset += batch.rows[0].start;
        }
        let rest = match (unread, scanned) {
            (Some(error), _) => Err(error),
            (_, Err(Stop::Unreadable(error))) => Err(Error::Read(error)),
            (_, Err(Stop::ApplyError(fault))) => Err(self.fail(fault, &batch.rows[finished])),
            (_, Ok(()) | Err(Stop::Full)) => {
                batch.rows.drain(..finished);
                batch.keys.drain(..finished.min(batch.keys.len()));
                Ok(batch)
            }
        };
        Done { out, results: finished as u64, nulls, repeats, dropped, rest }
    }

    /// The rows' text, with spaces for whatever stands between them.
    fn read(&self, rows: &[Range<u64>]) -> Result<String, Error> {
        let (Some(first), Some(last)) = (rows.first(), rows.last()) else { return Ok(String::new()) };
        if last.end - first.start > MAX_TEXT as u64 {
            return Err(self.fail(ApplyError::InputTooLarge, first));
        }
        let length = last.end - first.start;
        let refuse = |fault| self.fail(fault, first);
        // The values can be counted only once the text is held.
        check_memory_for(length, || 0).map_err(refuse)?;
        let mut bytes = self.text.read(first.start..last.end)?;
        if bytes.len() as u64 != length {
            return Err(changed().into());
        }
        for pair in rows.windows(2) {
            bytes[(pair[0].end - first.start) as usize..(pair[1].start - first.start) as usize].fill(b' ');
        }
        check_memory_for(length, || most_values_in(&bytes)).map_err(refuse)?;
        Ok(String::from_utf8(bytes).map_err(|_| changed())?)
    }
}

fn changed() -> jhound_analyzer::Error {
    io::Error::other("the file changed while it was being read; run again when it is complete").into()
}

enum Stop {
    Full,
    ApplyError(ApplyError),
    Unreadable(jhound_analyzer::Error),
}

impl From<jhound_analyzer::Error> for Stop {
    fn from(error: jhound_analyzer::Error) -> Self {
        Self::Unreadable(error)
    }
}

impl From<ApplyError> for Stop {
    fn from(fault: ApplyError) -> Self {
        Self::ApplyError(fault)
    }
}

struct Worker<'a> {
    job: &'a Job<'a>,
    batch: &'a Batch,
    work: Workspace<'a>,
    builder: Builder,
    scratch: Scratch,
    dropped: Dropped,
    out: Vec<u8>,
    finished: usize,
    nulls: u64,
}

impl Worker<'_> {
    #[inline]
    fn value(&mut self, value: Value) -> Result<(), Stop> {
        self.builder.value(value, &mut self.work);
        self.after_value()
    }

    #[inline]
    fn after_value(&mut self) -> Result<(), Stop> {
        if self.builder.is_done() { self.finish_row() } else { Ok(()) }
    }

    #[inline(never)]
    fn finish_row(&mut self) -> Result<(), Stop> {
        let (Job { program, options, .. }, work) = (self.job, &mut self.work);
        let row = self.batch.rows.get(self.finished).ok_or_else(changed)?;
        work.budget = Budget::new(options.limits, (row.end - row.start) as usize + program.constants.text.len());
        let root = match self.batch.keys.get(self.finished) {
            Some(key) => Key::new(work.texts.make(key)?, key),
            None => program.root,
        };
        program.chain.apply(root, work, &mut self.scratch, options.explain.then_some(&mut self.dropped))?;

        let start = self.out.len();
        let style = if options.pretty { Style::Indented } else { Style::Compact };
        let max_len = start.saturating_add(work.budget.memory);
        let mut writer = JsonWriter { tree: &work.tree, texts: &work.texts, style, out: &mut self.out, max_len };
        writer.write(work.tree.get(Slot::ROOT)).inspect_err(|_| self.out.truncate(start))?;
        self.out.push(b'\n');
        self.finished += 1;
        if matches!(work.tree.get(Slot::ROOT), Value::Null) {
            self.nulls += 1;
            if options.drop_null {
                self.out.truncate(start);
            }
        }
        work.tree.clear();
        work.texts.clear();
        if self.out.len() > MAX_OUTPUT { Err(Stop::Full) } else { Ok(()) }
    }
}

impl Visitor for Worker<'_> {
    type Error = Stop;

    #[inline]
    fn begin_object(&mut self, offset: u64) -> Result<(), Stop> {
        self.begin_array(offset)
    }

    #[inline]
    fn begin_array(&mut self, offset: u64) -> Result<(), Stop> {
        self.builder.begin(offset);
        Ok(())
    }

    #[inline]
    fn end_object(&mut self, _: u64) -> Result<(), Stop> {
        self.builder.end_object(&mut self.work);
        self.after_value()
    }

    #[inline]
    fn end_array(&mut self, _: u64) -> Result<(), Stop> {
        self.builder.end_array(&mut self.work);
        self.after_value()
    }

    #[inline]
    fn key(&mut self, key: Text<'_>) -> Result<(), Stop> {
        Ok(self.builder.key(key, &mut self.work)?)
    }

    #[inline]
    fn string(&mut self, text: Text<'_>) -> Result<(), Stop> {
        self.builder.string(text, &mut self.work)?;
        self.after_value()
    }

    #[inline]
    fn number(&mut self, number: Number<'_>) -> Result<(), Stop> {
        self.value(Value::Number(Span::of_input(number.offset() as usize..number.end() as usize)))
    }

    #[inline]
    fn boolean(&mut self, value: bool, _: u64) -> Result<(), Stop> {
        self.value(value.into())
    }

    #[inline]
    fn null(&mut self, _: u64) -> Result<(), Stop> {
        self.value(Value::Null)
    }
}
