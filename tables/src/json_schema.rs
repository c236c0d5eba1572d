//! JSON Schema, draft 2020-12.

use jhound_analyzer::{Input, Options};
use serde_json::{Map, Value};

use crate::{BadLines, Result, shape::Shape, sources::Sources, survey::Survey};

/// How much more than its inputs a schema allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Openness {
    /// Only the keys and types that were seen.
    Closed,
    /// New keys too, and anything in a field that was only ever null. That is fit to be a contract.
    Open,
}

/// The schema that all the inputs satisfy: of the whole text where that is one value, else of each of its values.
pub fn json_schema(inputs: Vec<Input>, options: &Options, bad_lines: BadLines, openness: Openness) -> Result<Value> {
    let mut all = Shape::default();
    let survey = |document: &_| Survey::of(document, options);
    Sources::open(inputs, &options.read, survey, |_, survey| {
        if bad_lines == BadLines::Refuse {
            survey.refuse_malformed_lines()?;
        }
        all.merge(if survey.listed {
            let items = (survey.profile.record_count > 0).then(|| Box::new(survey.record));
            Shape { arrays: 1, items, ..Shape::default() }
        } else {
            survey.record
        });
        Ok(())
    })?;
    let mut schema = Map::from_iter([("$schema".into(), "https://json-schema.org/draft/2020-12/schema".into())]);
    schema.extend(keywords(&all, openness));
    Ok(schema.into())
}

fn keywords(shape: &Shape, openness: Openness) -> Map<String, Value> {
    let mut schema = Map::new();
    if shape.unknown {
        return schema;
    }
    let mut set = |keyword: &str, value: Value| drop(schema.insert(keyword.into(), value));
    match &types(shape)[..] {
        [] => {}
        ["null"] if openness == Openness::Open => {}
        [only] => set("type", (*only).into()),
        several => set("type", several.into()),
    }
    if !shape.keys.is_empty() {
        let members = shape.keys.iter();
        set(
            "properties",
            members.clone().map(|(key, member)| (key.clone(), Value::from(keywords(member, openness)))).collect(),
        );
        let required: Vec<_> = members.filter(|(_, member)| member.required).map(|(key, _)| key.as_str()).collect();
        if !required.is_empty() {
            set("required", required.into());
        }
        if !shape.open && openness == Openness::Closed {
            set("additionalProperties", false.into());
        }
    }
    if let Some(entries) = &shape.entries {
        set("additionalProperties", keywords(entries, openness).into());
    }
    if let Some(items) = &shape.items {
        set("items", keywords(items, openness).into());
    }
    schema
}

fn types(shape: &Shape) -> Vec<&'static str> {
    let scalars = shape.scalars;
    let number = if scalars.decimals || scalars.non_finite { "number" } else { "integer" };
    let seen = [
        ("object", shape.objects > 0),
        ("array", shape.arrays > 0),
        ("string", scalars.strings),
        (number, scalars.numbers()),
        ("boolean", scalars.booleans),
        ("null", shape.nulls > 0),
    ];
    seen.into_iter().filter_map(|(name, seen)| seen.then_some(name)).collect()
}
