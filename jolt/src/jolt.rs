//! A compiled spec.

use std::io::Write;

use jhound_analyzer::{Document, Input};

use crate::{
    error::{Diagnostic, Error, SpecError},
    ops::{Chain, Operation},
    spec::{Compiler, Source, intern, unevaluated_expressions},
    stream::{self, Options, Program, Summary},
    value::Slot,
};

/// A spec that has been checked, and can be applied to any number of documents, from any number of threads.
pub struct Jolt {
    program: Program,
    warnings: Vec<Diagnostic>,
    reads_context: bool,
}

impl Jolt {
    /// Reads a spec, which may hold `//` and `/* */` comments.
    pub fn compile(operation: Operation, spec: Input) -> Result<Self, SpecError> {
        let mut source = Source::read(spec)?;
        let mut compiler = Compiler::new();
        source.repeats.drain(..).for_each(|note| compiler.warn(note));
        let expressions = unevaluated_expressions(&source.root);
        let chain = match Chain::compile(operation, &source.root, &mut compiler) {
            Ok(chain) => chain,
            Err(mut refusal) => {
                // Where an expression stands, it is the likely cause.
                if let Some(expression) = expressions.iter().find(|note| note.offset == refusal.offset) {
                    refusal.message = format!("{}; {}", refusal.message, expression.message);
                }
                return Err(source.refuse(refusal));
            }
        };
        expressions.into_iter().for_each(|note| compiler.warn(note));
        let Compiler { mut constants, warnings, reads_context, .. } = compiler;
        let program = Program { root: constants.key("root"), chain, constants };
        Ok(Self { program, warnings: source.locate(warnings)?, reads_context })
    }

    /// Sets the value that `^` reads. Returns a diagnostic on the first key that is repeated in it, if any is.
    pub fn set_context(&mut self, context: Input) -> Result<Option<Diagnostic>, SpecError> {
        let mut source = Source::read(context)?;
        let constants = &mut self.program.constants;
        let value = intern(&source.root, constants);
        constants.tree.set(Slot::ROOT, value);
        let first_repeat = source.repeats.drain(..).take(1).collect();
        Ok(source.locate(first_repeat)?.pop())
    }

    /// Whether the spec has a `^`.
    pub fn reads_context(&self) -> bool {
        self.reads_context
    }

    /// What is allowed in the spec, but is unlikely to do what was meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Writes each result, followed by a newline, in the document's order. Uses the current rayon pool.
    ///
    /// Nothing is written for a document that is not valid JSON. After an [`Error::Apply`], the results of the
    /// values before that one have been written.
    pub fn transform(&self, document: &Document, options: &Options, out: &mut dyn Write) -> Result<Summary, Error> {
        stream::transform(&self.program, document, options, out)
    }
}
