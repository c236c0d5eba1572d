//! The operations, and chains of them.

mod cardinality;
mod default;
mod modify;
mod remove;
mod shift;
mod sort;

use std::str::FromStr;

use self::modify::Mode;
use crate::{
    error::ApplyError,
    explain::Dropped,
    spec::{Compiler, Json, Kind, Note},
    value::{Key, Slot, Workspace},
    walk::Walk,
};

/// What a spec does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Operation {
    /// A list of `{"operation": …, "spec": …}`.
    #[default]
    Chain,
    /// Moves values to new paths.
    Shift,
    /// Fills in what is missing or null.
    Default,
    /// Takes keys and items out.
    Remove,
    /// Makes a list of a value, or one value of a list.
    Cardinality,
    /// Sorts the keys of every object.
    Sort,
    /// Computes values, and always writes them.
    ModifyOverwrite,
    /// Computes values for what is missing or null.
    ModifyDefault,
    /// Computes values for what is missing.
    ModifyDefine,
}

const NAMES: &str = "shift, default, remove, cardinality, sort, modify-overwrite, modify-default or modify-define";

/// A name that no operation has.
#[derive(Debug, thiserror::Error)]
#[error("expected chain, {NAMES}")]
pub struct UnknownOperation;

impl FromStr for Operation {
    type Err = UnknownOperation;

    /// Takes JOLT's names, those of its Java classes, and NiFi's.
    fn from_str(name: &str) -> Result<Self, UnknownOperation> {
        Ok(match name.strip_prefix("jolt-transform-").unwrap_or(name) {
            "chain" => Self::Chain,
            "shift" | "com.bazaarvoice.jolt.Shiftr" => Self::Shift,
            "default" | "com.bazaarvoice.jolt.Defaultr" => Self::Default,
            "remove" | "com.bazaarvoice.jolt.Removr" => Self::Remove,
            "cardinality" | "card" | "com.bazaarvoice.jolt.CardinalityTransform" => Self::Cardinality,
            "sort" | "com.bazaarvoice.jolt.Sortr" => Self::Sort,
            "modify-overwrite" | "modify-overwrite-beta" => Self::ModifyOverwrite,
            "modify-default" | "modify-default-beta" => Self::ModifyDefault,
            "modify-define" | "modify-define-beta" => Self::ModifyDefine,
            _ => return Err(UnknownOperation),
        })
    }
}

enum CompiledStep {
    Shift(shift::Level),
    Default(default::Level),
    Remove(remove::Level),
    Cardinality(cardinality::Level),
    Sort,
    Modify(modify::Level),
}

/// Buffers that steps keep from one row to the next.
#[derive(Default)]
pub struct Scratch {
    walk: Walk,
    shift: shift::Scratch,
}

pub struct Chain(Vec<CompiledStep>);

impl Chain {
    pub fn compile(operation: Operation, spec: &Json, compiler: &mut Compiler) -> Result<Self, Note> {
        let step = match operation {
            Operation::Chain => return Self::compile_list(spec, compiler),
            Operation::Shift => CompiledStep::Shift(shift::Level::compile(compiler, spec)?),
            Operation::Default => CompiledStep::Default(default::Level::compile(compiler, spec)?),
            Operation::Remove => CompiledStep::Remove(remove::Level::compile(compiler, spec)?),
            Operation::Cardinality => CompiledStep::Cardinality(cardinality::Level::compile(compiler, spec)?),
            Operation::Sort => CompiledStep::Sort,
            Operation::ModifyOverwrite => {
                CompiledStep::Modify(modify::Level::compile(compiler, spec, Mode::Overwrite)?)
            }
            Operation::ModifyDefault => CompiledStep::Modify(modify::Level::compile(compiler, spec, Mode::Default)?),
            Operation::ModifyDefine => CompiledStep::Modify(modify::Level::compile(compiler, spec, Mode::Define)?),
        };
        Ok(Self(vec![step]))
    }

    fn compile_list(list: &Json, compiler: &mut Compiler) -> Result<Self, Note> {
        const STEP: &str = r#"{"operation": "shift", "spec": {…}}"#;
        let entries = match &list.kind {
            Kind::Array(entries) if !entries.is_empty() => entries,
            _ => {
                return Err(
                    list.expected(&format!("a list of steps such as [{STEP}] (for a bare spec, use --operation)"))
                );
            }
        };
        let mut steps = Vec::new();
        for entry in entries {
            let members = entry.members(&format!("a step such as {STEP}"))?;
            let member = |key| {
                let found = members.iter().find(|member| member.key == key).map(|member| &member.value);
                found.ok_or_else(|| {
                    Note::new(entry.offset, format!("expected the key {key:?} in this step, as in {STEP}"))
                })
            };
            let name = member("operation")?;
            let operation = if let Kind::String(name) = &name.kind { name.parse().ok() } else { None };
            match operation {
                None | Some(Operation::Chain) => return Err(name.expected(NAMES)),
                Some(Operation::Sort) => steps.push(CompiledStep::Sort),
                Some(operation) => steps.extend(Self::compile(operation, member("spec")?, compiler)?.0),
            }
        }
        Ok(Self(steps))
    }

    /// Transforms the workspace's root, which rules know by the name `root`.
    pub fn apply(
        &self,
        root: Key,
        work: &mut Workspace,
        Scratch { walk, shift }: &mut Scratch,
        mut dropped: Option<&mut Dropped>,
    ) -> Result<(), ApplyError> {
        for (position, step) in self.0.iter().enumerate() {
            walk.start(root);
            match step {
                CompiledStep::Shift(level) => {
                    shift.tracks_use = dropped.is_some();
                    level.apply(work, walk, shift)?;
                    if let Some(dropped) = &mut dropped {
                        dropped.gather(position + 1, &shift.source, &shift.used, work)?;
                    }
                }
                CompiledStep::Default(level) => level.apply_to_root(work)?,
                CompiledStep::Remove(level) => level.apply(work.tree.get(Slot::ROOT), work)?,
                CompiledStep::Cardinality(level) => level.apply(Slot::ROOT, work, walk)?,
                CompiledStep::Sort => sort::apply(work)?,
                CompiledStep::Modify(level) => level.apply(work.tree.get(Slot::ROOT), work, walk)?,
            }
        }
        Ok(())
    }
}
