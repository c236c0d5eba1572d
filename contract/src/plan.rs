//! Which containers of a schema can be entered, so that their members are judged one by one.

use std::collections::HashMap;

use jsonschema::{Validator, ValidatorMap, error::ValidationErrorKind};
use serde_json::{Map, Value};

use crate::BadSchema;

/// The keywords that say nothing of a value.
const ANNOTATIONS: [&str; 11] = [
    "$comment",
    "$defs",
    "$schema",
    "default",
    "definitions",
    "deprecated",
    "description",
    "examples",
    "readOnly",
    "title",
    "writeOnly",
];
/// The keywords that can be judged without holding the container.
const PIECEWISE: [&str; 7] =
    ["additionalProperties", "items", "maxItems", "minItems", "properties", "required", "type"];
/// Containers inside one another that may be entered. Rows lie nearer the top, and a schema may refer to itself.
const DEEPEST: usize = 8;

#[derive(Debug)]
pub(crate) struct Plan {
    /// A validator for each subschema, by its JSON Pointer.
    validators: ValidatorMap,
    pub root: Node,
}

/// One subschema.
#[derive(Debug)]
pub(crate) struct Node {
    pub pointer: String,
    /// What it says of a container, if that can be entered.
    pub container: Option<Box<Container>>,
}

#[derive(Debug, Default)]
pub(crate) struct Container {
    pub may_be_object: bool,
    pub may_be_array: bool,
    pub properties: HashMap<String, Node>,
    pub required: Vec<String>,
    pub other_properties: Others,
    pub items: Option<Node>,
    pub min_items: u64,
    pub max_items: u64,
}

/// What an object's keys may hold that its schema does not name.
#[derive(Debug, Default)]
pub(crate) enum Others {
    #[default]
    Anything,
    Forbidden,
    Like(Node),
}

impl Plan {
    pub fn new(schema: &Value) -> Result<Self, BadSchema> {
        let bad = |error: jsonschema::ValidationError| match error.kind() {
            ValidationErrorKind::Referencing(_) => BadSchema::Unresolved(error.to_string()),
            _ => BadSchema::Invalid(format!("{error}, at #{}", error.instance_path())),
        };
        // A map leaves out what it cannot compile, so the whole is tried first.
        jsonschema::validator_for(schema).map_err(bad)?;
        let validators = jsonschema::validator_map_for(schema).map_err(bad)?;
        let root = Planner { schema, validators: &validators }.node("#".into(), 0);
        let root = root.ok_or_else(|| BadSchema::Invalid("it is neither an object nor a boolean".into()))?;
        Ok(Self { validators, root })
    }

    pub fn validator(&self, node: &Node) -> &Validator {
        &self.validators[node.pointer.as_str()]
    }
}

struct Planner<'a> {
    schema: &'a Value,
    validators: &'a ValidatorMap,
}

impl Planner<'_> {
    /// None where the subschema has no validator of its own.
    fn node(&self, pointer: String, depth: usize) -> Option<Node> {
        self.validators
            .contains_key(&pointer)
            .then(|| Node { container: self.container(&pointer, depth).map(Box::new), pointer })
    }

    fn container(&self, pointer: &str, depth: usize) -> Option<Container> {
        let schema = self.schema.pointer(pointer.strip_prefix('#')?)?.as_object().filter(|_| depth < DEEPEST)?;
        let is_annotation = |key: &str| ANNOTATIONS.contains(&key) || (pointer == "#" && key == "$id");
        let keywords: Vec<_> = schema.keys().filter(|key| !is_annotation(key)).collect();
        if keywords == ["$ref"] {
            return self.container(schema["$ref"].as_str()?, depth + 1);
        }
        if !keywords.iter().all(|key| PIECEWISE.contains(&key.as_str())) {
            return None;
        }
        let allows = |kind: &str| match schema.get("type") {
            Some(Value::Array(kinds)) => kinds.contains(&kind.into()),
            only => only.is_none_or(|only| only == kind),
        };
        // The members of a row are not entered, since a row is small. Whatever is no row is at most `DEEPEST` deep.
        let row = |step: &str| {
            let mut node = self.node(format!("{pointer}/{step}"), DEEPEST)?;
            let of_lists = self.schema.pointer(&node.pointer[1..]).is_some_and(|items| items.get("items").is_some());
            node.container = of_lists.then(|| self.container(&node.pointer, depth + 1)).flatten().map(Box::new);
            Some(node)
        };
        let property = |key: &String| {
            let step = key.replace('~', "~0").replace('/', "~1");
            Some((key.clone(), self.node(format!("{pointer}/properties/{step}"), depth + 1)?))
        };
        let count = |keyword, otherwise| schema.get(keyword).map_or(Some(otherwise), Value::as_u64);
        let required = schema.get("required").and_then(Value::as_array).into_iter().flatten();
        Some(Container {
            may_be_object: allows("object"),
            may_be_array: allows("array"),
            properties: (schema.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::keys))
                .map(property)
                .collect::<Option<_>>()?,
            required: required.filter_map(|key| Some(key.as_str()?.to_owned())).collect(),
            other_properties: match schema.get("additionalProperties") {
                None | Some(Value::Bool(true)) => Others::Anything,
                Some(Value::Bool(false)) => Others::Forbidden,
                Some(_) => Others::Like(row("additionalProperties")?),
            },
            items: match schema.get("items") {
                None => None,
                Some(Value::Array(_)) => return None,
                Some(_) => Some(row("items")?),
            },
            min_items: count("minItems", 0)?,
            max_items: count("maxItems", u64::MAX)?,
        })
    }
}
