//! Settles a plan, with a trial pass over the values where some field's [`Evidence`] needs one.

use jhound_analyzer::{Input, scan::Text, walk::Scalar};

use crate::{
    Error, OnDrift, Plan, PlanOptions, Result, Style, TableName,
    plan::{Feed, Origin, binding, columns, corpus::Corpus, evidence::Evidence, layout, tree::Tree, twins::TwinSearch},
    rows::{Leftover, Router, Sink},
};

impl Plan {
    /// Profiles all of the inputs, and lays out their rows as the table `name`, with tables for what the rows hold.
    pub fn inferred(inputs: Vec<Input>, name: &TableName, options: &PlanOptions) -> Result<Self> {
        let style = options.stored.style.unwrap_or(options.style_asked_for());
        if options.style == Style::Tidy && style != Style::Tidy {
            return Err(Error::NotTidy(name.to_string()));
        }
        let corpus = Corpus::survey(inputs, options, style, |survey| survey)?;
        let (tree, roots) = layout::infer(&corpus, &name.to_string(), options);
        let origin = Origin::of(&corpus, options);
        let feed = Feed { sources: corpus.sources, documents: corpus.documents, roots, row_starts: None };
        Self::settle(tree, vec![feed], origin, options)
    }

    pub(crate) fn settle(mut tree: Tree, feeds: Vec<Feed>, mut origin: Origin, options: &PlanOptions) -> Result<Self> {
        binding::bind_declared(&mut tree, &origin.declared);
        binding::bind_by_name(&mut tree, options)?;
        for field in tree.fields.iter().filter(|field| field.binding.is_some()) {
            tree.tables[field.table].extra |= options.on_drift == OnDrift::Extra;
        }
        let evidence_by_field = try_values(&tree, &feeds, options)?;
        let mut notes = std::mem::take(&mut origin.notes);
        let tables = columns::settle(&mut tree, &evidence_by_field, options.dialect, &origin, &mut notes)?;
        Ok(Self { dialect: options.dialect, on_drift: options.on_drift, tables, tree, feeds, origin, notes })
    }
}

/// The evidence of each field.
fn try_values(tree: &Tree, feeds: &[Feed], options: &PlanOptions) -> Result<Vec<Evidence>> {
    let mut evidence_by_field: Vec<_> =
        tree.fields.iter().map(|field| Evidence::before(field, &tree.tables[field.table], options)).collect();
    let mut scratch = String::new();
    if evidence_by_field.iter().any(Evidence::is_open) {
        each_scalar(tree, feeds, |field, value| {
            evidence_by_field[field].weigh(value, &mut scratch);
            Ok(())
        })?;
    }
    if evidence_by_field.iter().any(Evidence::may_have_twins) {
        let mut search = TwinSearch::new()?;
        each_scalar(tree, feeds, |field, value| match value {
            Scalar::String(text) if evidence_by_field[field].may_have_twins() && !text.raw().is_empty() => {
                search.add(field, text.decode(&mut scratch))
            }
            _ => Ok(()),
        })?;
        for (field, twins) in search.finish()? {
            evidence_by_field[field].refuse_twins(twins);
        }
    }
    Ok(evidence_by_field)
}

/// Reads the inputs, and gives `take` each scalar with its field.
fn each_scalar(tree: &Tree, feeds: &[Feed], take: impl FnMut(usize, Scalar<'_>) -> Result<()>) -> Result<()> {
    let mut trial = Trial { take, failure: None };
    for feed in feeds {
        feed.sources.each(|position, _, document| {
            Router::route(tree, feed.roots, &feed.documents[position], document, &mut trial)
        })?;
    }
    trial.failure.map_or(Ok(()), Err)
}

struct Trial<F> {
    take: F,
    failure: Option<Error>,
}

impl<F: FnMut(usize, Scalar<'_>) -> Result<()>> Sink for Trial<F> {
    const TAKES_JSON: bool = false;

    fn begin_row(&mut self, _: usize, _: u64, _: Option<Text<'_>>) {}

    #[inline]
    fn scalar(&mut self, field: usize, value: Scalar<'_>) -> bool {
        if let Err(error) = (self.take)(field, value) {
            self.failure = Some(error);
        }
        true
    }

    fn json(&mut self, _: usize, _: &str, _: u64) -> Result<bool> {
        Ok(true)
    }

    fn extra(&mut self, _: Leftover<'_>) -> Result<()> {
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }
}
