//! The right side of a `modify` rule.

use super::function::{Function, PatternError, Separator};
use crate::{
    error::ApplyError,
    spec::{Compiler, Json, Kind, Lookup, Note, Part, Path, intern},
    value::{Number, Slot, Slots, Span, Value, Workspace},
    walk::Walk,
};

/// A few bytes of a regular expression can compile to a megabyte. Those past this many are compiled when they are
/// used, where the budget counts them.
const MAX_COMPILED_AHEAD: usize = 2 << 10;

pub enum Expression {
    Operand(Operand),
    /// With no operands, as in `=trim`, a function takes the value that is there.
    Call(Function, Vec<Operand>),
}

pub enum Operand {
    Constant(Value),
    Input(Lookup),
    Context(Path),
}

impl Expression {
    /// One expression, or a list of alternatives.
    pub fn compile_all(compiler: &mut Compiler, json: &Json) -> Result<Vec<Self>, Note> {
        let alternatives = match &json.kind {
            Kind::Array(items) if !items.is_empty() => items.as_slice(),
            _ => std::slice::from_ref(json),
        };
        let is_listed = matches!(json.kind, Kind::Array(_));
        let mut expressions = Vec::new();
        for json in alternatives {
            let Kind::String(text) = &json.kind else {
                expressions.push(Self::Operand(Operand::Constant(intern(json, &mut compiler.constants))));
                continue;
            };
            let note = Note::about(text, json.offset);
            let Some(call) = text.strip_prefix('=') else {
                let operand = Operand::reference(text, compiler).map_err(note)?;
                expressions.push(Self::Operand(operand.unwrap_or_else(|| Operand::text(text, compiler))));
                continue;
            };
            let (name, arguments) = split_call(call).map_err(&note)?;
            match Function::named(name) {
                Ok(function) => expressions.push(Self::call(function, &arguments, compiler, &note)?),
                Err(unknown) if is_listed => compiler.warn(note(format!("this alternative is skipped: {unknown}"))),
                Err(unknown) => return Err(note(unknown)),
            }
        }
        Ok(expressions)
    }

    fn call(
        mut function: Function,
        arguments: &[&str],
        compiler: &mut Compiler,
        note: &impl Fn(String) -> Note,
    ) -> Result<Self, Note> {
        if let Some(call) = arguments.iter().find(|argument| argument.starts_with('=')) {
            compiler.warn(note(format!("calls do not nest, so {call} is taken as text; give it a key of its own")));
        }
        let operands = arguments.iter().map(|argument| Operand::argument(argument, compiler));
        let operands = operands.collect::<Result<Vec<_>, _>>().map_err(note)?;
        if let Function::Split(compiled) = &mut function
            && let Some(Operand::Constant(Value::String(span))) = operands.first()
        {
            *compiled = separator(*span, compiler, note)?;
        }
        Ok(Self::Call(function, operands))
    }

    /// The result may be a part of the workspace's tree, so it must be copied before it is stored.
    pub fn evaluate(
        &self,
        current: Option<Value>,
        work: &mut Workspace,
        walk: &Walk,
    ) -> Result<Option<Value>, ApplyError> {
        let (function, operands) = match self {
            Self::Operand(operand) => return operand.evaluate(work, walk),
            Self::Call(function, operands) => (function, operands.as_slice()),
        };
        if let [before @ .., Operand::Context(path)] = operands
            && function.only_looks_up(operands.len())
        {
            let index = before.first().map_or(Ok(None), |index| index.evaluate(work, walk))?;
            return in_context(path, work, walk)?.map_or(Ok(None), |constant| function.look_up(index, constant, work));
        }
        let before = work.tree.checkpoint();
        let arguments = if let [_, _, ..] = operands {
            let list = work.tree.open();
            for operand in operands {
                // Among several arguments, a missing one is null.
                let value = operand.evaluate(work, walk)?.unwrap_or_default();
                work.tree.push(list, value);
            }
            work.tree.slots(list)
        } else {
            let only = operands.first().map_or(Ok(current), |operand| operand.evaluate(work, walk))?;
            only.map_or_else(Slots::default, |value| {
                let list = work.list_of(value);
                work.tree.slots(list)
            })
        };
        let result = function.call(arguments, work)?;
        if result.and_then(Value::node).is_none() {
            work.tree.rewind(before);
        }
        Ok(result)
    }
}

/// Compiles the separator of a `split`, unless that is left until it is used.
fn separator(
    pattern: Span,
    compiler: &mut Compiler,
    note: &impl Fn(String) -> Note,
) -> Result<Option<Separator>, Note> {
    let pattern = compiler.constants.get(pattern);
    let compiled = if compiler.separator_bytes <= MAX_COMPILED_AHEAD {
        Separator::new(pattern).map(Some)
    } else {
        Separator::check(pattern).map(|()| None)
    };
    compiler.separator_bytes += pattern.len();
    match compiled {
        Ok(separator) => Ok(separator),
        Err(PatternError::Invalid(why)) => {
            compiler.warn(note(format!("this writes nothing, as its regular expression is bad: {why}")));
            Ok(None)
        }
        Err(PatternError::Unsupported(what)) => {
            Err(note(format!("jhound cannot split as Java does on {what}; write the regular expression without it")))
        }
    }
}

/// The name and the arguments of `name` or `name(a, 'b,c', @(1,d))`.
fn split_call(call: &str) -> Result<(&str, Vec<&str>), String> {
    let Some((name, rest)) = call.split_once('(') else { return Ok((call, Vec::new())) };
    let inside = rest.trim_end().strip_suffix(')').ok_or("expected the call to end with )")?;
    let mut open = 0_usize;
    let mut quoted = false;
    let arguments = inside.split(|c| {
        match c {
            '\'' => quoted = !quoted,
            '(' if !quoted => open += 1,
            ')' if !quoted => open = open.saturating_sub(1),
            _ => {}
        }
        c == ',' && !quoted && open == 0
    });
    let arguments = arguments.map(str::trim_ascii).collect();
    if quoted {
        return Err("expected a ' to close the quote; text with a ' in it can come from a key or from ^".into());
    }
    Ok((name, arguments))
}

impl Operand {
    fn text(text: &str, compiler: &mut Compiler) -> Self {
        Self::Constant(Value::String(compiler.constants.span(text)))
    }

    /// `@(1,path)` or `^path`; `None` for other text.
    fn reference(text: &str, compiler: &mut Compiler) -> Result<Option<Self>, String> {
        if let Some(path) = text.strip_prefix('^') {
            compiler.reads_context = true;
            return Ok(Some(Self::Context(Path::parse_readable(path, compiler)?)));
        }
        if !text.starts_with('@') {
            return Ok(None);
        }
        match <[Part; 1]>::try_from(Path::parse(text, compiler)?.0) {
            Ok([Part::Lookup(lookup)]) => Ok(Some(Self::Input(lookup))),
            _ => Err("expected the whole path inside the parentheses, as in @(1,a.b[0])".into()),
        }
    }

    fn argument(text: &str, compiler: &mut Compiler) -> Result<Self, String> {
        if let Some(reference) = Self::reference(text, compiler)? {
            return Ok(reference);
        }
        if let Some(quoted) = text.strip_prefix('\'').and_then(|text| text.strip_suffix('\'')) {
            return Ok(Self::text(quoted, compiler));
        }
        Ok(match (text.to_ascii_lowercase().parse::<bool>(), Number::parse(text)) {
            _ if text.is_empty() => Self::Constant(Value::Null),
            (Ok(boolean), _) => Self::Constant(Value::from(boolean)),
            (_, Some(number)) => Self::Constant(Value::Number(compiler.constants.span(&number.to_string()))),
            _ => Self::text(text, compiler),
        })
    }

    fn evaluate(&self, work: &mut Workspace, walk: &Walk) -> Result<Option<Value>, ApplyError> {
        work.spend(1)?;
        let constants = work.constants;
        let constant = match self {
            Self::Input(lookup) => return Ok(walk.look_up(lookup, None, work)?.map(|slot| work.tree.get(slot))),
            Self::Constant(value) => Some(*value),
            Self::Context(path) => in_context(path, work, walk)?,
        };
        constant.map(|value| work.copy(Some(constants), value)).transpose()
    }
}

/// The value stays among the constants, so it must be copied before the workspace's tree can hold it.
fn in_context(path: &Path, work: &mut Workspace, walk: &Walk) -> Result<Option<Value>, ApplyError> {
    let constants = work.constants;
    Ok(walk.follow(path, Some(constants), Slot::ROOT, None, work)?.map(|slot| constants.get(slot)))
}
