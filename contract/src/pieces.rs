//! The walk that cuts a document into the values that are judged whole, and judges those on all cores.

use std::{mem::take, ops::Range, sync::Arc};

use jhound_analyzer::{
    Document, Error, Layout, Step,
    scan::Text,
    walk::{self, Guide, Scalar},
};
use rayon::prelude::*;
use serde_json::Value;

use crate::{
    Quoting, Violations,
    plan::{Container, Node, Others, Plan},
    violation::Draft,
};

/// The text whose values are judged together. Enough to share among threads, and little to hold.
const BATCH_BYTES: u64 = 512 << 10;

/// A value that is judged whole.
struct Piece<'p> {
    node: &'p Node,
    parent: Arc<[Step]>,
    step: Option<Step>,
    span: Range<u64>,
}

/// A container that was entered, or the text as a whole.
pub(crate) struct Frame<'p> {
    /// None for the text, each of whose values is for the root.
    schema: Option<(&'p str, &'p Container)>,
    kind: Option<walk::Container>,
    path: Arc<[Step]>,
    offset: u64,
    key: Option<String>,
    items: u64,
    /// The required keys that have not come yet.
    lacking: Vec<&'p str>,
}

pub(crate) struct Pieces<'p> {
    plan: &'p Plan,
    document: &'p Document,
    quoting: Quoting,
    /// The values of the text are rows, and so are not entered.
    has_rows_at_top: bool,
    /// The container that is being passed, if it is to be judged.
    passing: Option<Piece<'p>>,
    batch: Vec<Piece<'p>>,
    count: u64,
    drafts: Vec<Draft>,
}

impl<'p> Pieces<'p> {
    pub fn judge(
        plan: &'p Plan,
        document: &'p Document,
        layout: Layout,
        quoting: Quoting,
    ) -> Result<Violations, Error> {
        let has_rows_at_top = layout != Layout::Document;
        let mut pieces = Self {
            plan,
            document,
            quoting,
            has_rows_at_top,
            passing: None,
            batch: Vec::new(),
            count: 0,
            drafts: Vec::new(),
        };
        let text = Frame {
            schema: None,
            kind: None,
            path: Arc::default(),
            offset: 0,
            key: None,
            items: 0,
            lacking: Vec::new(),
        };
        document.walk(if has_rows_at_top { layout } else { Layout::Sequence }, text, &mut pieces)?;
        pieces.judge_batch()?;
        pieces.keep_first();
        let places = document.locate(&Vec::from_iter(pieces.drafts.iter().map(|draft| draft.offset)))?;
        let first = pieces.drafts.into_iter().zip(places).map(|(draft, place)| draft.at(place)).collect();
        Ok(Violations { count: pieces.count, first })
    }

    /// The value that comes next in a container, if its schema says anything of it.
    fn next_in(&mut self, parent: &mut Frame<'p>, offset: u64) -> Option<Piece<'p>> {
        let piece = |node, step| Piece { node, parent: parent.path.clone(), step, span: offset..offset };
        let Some((pointer, schema)) = parent.schema else { return Some(piece(&self.plan.root, None)) };
        let Some(key) = parent.key.take() else {
            let item = schema
                .items
                .as_ref()
                .map(|node| piece(node, Some(Step::Index(u32::try_from(parent.items).unwrap_or(u32::MAX)))));
            parent.items += 1;
            return item;
        };
        parent.lacking.retain(|&required| required != key);
        match (schema.properties.get(&key), &schema.other_properties) {
            (Some(node), _) | (None, Others::Like(node)) => Some(piece(node, Some(Step::Key(key.into())))),
            (None, Others::Anything) => None,
            (None, Others::Forbidden) => {
                let message = format!("Additional properties are not allowed ('{key}' was unexpected)");
                self.note(offset, &parent.path, &message, &format!("{pointer}/additionalProperties"));
                None
            }
        }
    }

    fn note(&mut self, offset: u64, path: &[Step], message: &str, pointer: &str) {
        self.count += 1;
        self.drafts.push(Draft::new(offset, path.to_vec(), message, pointer, self.quoting));
        if self.drafts.len() > 2 * Violations::LISTED {
            self.keep_first();
        }
    }

    fn keep_first(&mut self) {
        self.drafts.sort_unstable();
        self.drafts.truncate(Violations::LISTED);
    }

    fn add(&mut self, piece: Piece<'p>) -> Result<(), Error> {
        if self.batch.first().is_some_and(|first| piece.span.end - first.span.start > BATCH_BYTES) {
            self.judge_batch()?;
        }
        self.batch.push(piece);
        Ok(())
    }

    fn judge_batch(&mut self) -> Result<(), Error> {
        let batch = take(&mut self.batch);
        let (Some(first), Some(last)) = (batch.first(), batch.last()) else { return Ok(()) };
        let start = first.span.start;
        let bytes = self.document.read(start..last.span.end)?;
        let to_list =
            Violations::LISTED.saturating_sub(self.drafts.iter().filter(|draft| draft.offset < start).count());
        let judge = |piece: &Piece| {
            let text =
                String::from_utf8_lossy(&bytes[(piece.span.start - start) as usize..(piece.span.end - start) as usize]);
            self.judge_piece(piece, &text, to_list)
        };
        let judged: Vec<_> = batch.par_iter().map(judge).filter(|(count, _)| *count > 0).collect();
        for (count, drafts) in judged {
            self.count += count;
            self.drafts.extend(drafts);
        }
        self.keep_first();
        Ok(())
    }

    /// How many violations a piece has, and so many of them in words.
    fn judge_piece(&self, piece: &Piece, text: &str, to_list: usize) -> (u64, Vec<Draft>) {
        let path = || piece.parent.iter().chain(&piece.step).cloned().collect();
        let Piece { node, span, .. } = piece;
        let value: Value = match serde_json::from_str(text) {
            Ok(value) => value,
            Err(error) => {
                let message = error.to_string();
                let why = message.split(" at line ").next().unwrap_or_default();
                let message = format!("it is not strict JSON ({why}), so no schema fits it");
                return (1, vec![Draft::new(span.start, path(), &message, &node.pointer, self.quoting)]);
            }
        };
        let validator = self.plan.validator(node);
        if validator.is_valid(&value) {
            return (0, Vec::new());
        }
        let mut errors = validator.iter_errors(&value);
        let listed = errors.by_ref().take(to_list);
        let drafts: Vec<_> =
            listed.map(|it| Draft::of_error(&it, text, span.start, path(), &node.pointer, self.quoting)).collect();
        ((drafts.len() + errors.count()) as u64, drafts)
    }
}

impl<'p> Guide for Pieces<'p> {
    type Error = Error;
    type Frame = Frame<'p>;

    fn key(&mut self, parent: &mut Frame<'p>, key: Text<'_>) -> Result<(), Error> {
        parent.key = Some(key.decode(&mut String::new()).to_owned());
        Ok(())
    }

    fn scalar(&mut self, parent: &mut Frame<'p>, _: Scalar<'_>, span: Range<u64>) -> Result<(), Error> {
        self.next_in(parent, span.start).map_or(Ok(()), |piece| self.add(Piece { span, ..piece }))
    }

    fn enter(
        &mut self,
        parent: &mut Frame<'p>,
        kind: walk::Container,
        offset: u64,
    ) -> Result<Option<Frame<'p>>, Error> {
        let Some(piece) = self.next_in(parent, offset) else { return Ok(None) };
        let is_row = self.has_rows_at_top && parent.schema.is_none();
        let Some(schema) = piece.node.container.as_deref().filter(|_| !is_row) else {
            self.passing = Some(piece);
            return Ok(None);
        };
        let path: Arc<[Step]> = piece.parent.iter().cloned().chain(piece.step).collect();
        let (is_allowed, name) = match kind {
            walk::Container::Object => (schema.may_be_object, "an object"),
            walk::Container::Array => (schema.may_be_array, "a list"),
        };
        if !is_allowed {
            self.note(
                offset,
                &path,
                &format!("it is {name}, which its type does not allow"),
                &format!("{}/type", piece.node.pointer),
            );
        }
        let lacking = schema.required.iter().map(String::as_str).collect();
        Ok(Some(Frame {
            schema: Some((&piece.node.pointer, schema)),
            kind: Some(kind),
            path,
            offset,
            key: None,
            items: 0,
            lacking,
        }))
    }

    fn leave(&mut self, frame: Frame<'p>, _: u64) -> Result<(), Error> {
        let Frame { schema: Some((pointer, schema)), kind, path, offset, items, lacking, .. } = frame else {
            return Ok(());
        };
        let mut note = |message: String, keyword| self.note(offset, &path, &message, &format!("{pointer}/{keyword}"));
        if kind == Some(walk::Container::Object) {
            lacking.iter().for_each(|key| note(format!("{key:?} is a required property"), "required"));
            return Ok(());
        }
        if items < schema.min_items {
            note(format!("the list has {items} items, and needs {}", schema.min_items), "minItems");
        }
        if items > schema.max_items {
            note(format!("the list has {items} items, and may have {}", schema.max_items), "maxItems");
        }
        Ok(())
    }

    fn passed(&mut self, span: Range<u64>) -> Result<(), Error> {
        self.passing.take().map_or(Ok(()), |piece| self.add(Piece { span, ..piece }))
    }
}
