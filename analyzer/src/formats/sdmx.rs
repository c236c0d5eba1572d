//! An SDMX-JSON data message. Later versions wrap it in `data`.
//!
//! A *structure* lists the components: dimensions, measures and attributes, each with its codes and each on a level.
//! The data sets hold observations, bare or in series. A key such as `0:2` has the index of a code for each dimension
//! of its level, and an array has the measures and then the index of a code for each attribute. A row is an
//! observation with all of that looked up.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use serde_json::{Value, json};

use super::{
    Format,
    jsonstat::{self, LABEL, VALUE},
};
use crate::{
    Document, Error, Layout, Path, Precedent, Reading, Step,
    outline::Cursor,
    reading::{Arrangement, Block, Child, Children, Columns, Halt, RowSource, RowWriter},
};

const OBSERVATIONS: &str = "observations";
const ANNOTATIONS: &str = "annotations";
/// The one measure of version 1, and mostly of version 2. Its column is called `value`, as a JSON-stat cube's is.
const USUAL_MEASURE: &str = "OBS_VALUE";
const NULL: &[u8] = b"null";

pub(super) struct Sdmx;

impl Format for Sdmx {
    fn title(&self, _: Layout) -> &'static str {
        "An SDMX message"
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        is_message(root) || root.get("data").is_some_and(is_message)
    }

    fn reading(&self, root: Cursor<'_>, _: Option<Cursor<'_>>, _: &Precedent) -> Option<Reading> {
        read_message(if is_message(root) { root } else { root.get("data")? })
    }

    /// Every message has a value, a time and a status.
    fn publisher_name<'n>(&self, name: &'n str) -> Option<&'n str> {
        let is_usual = [VALUE, "TIME_PERIOD", "FREQ"].contains(&name) || name.starts_with("OBS_");
        (!is_usual && !name.ends_with(LABEL) && !name.starts_with(ANNOTATIONS)).then_some(name)
    }
}

fn is_message(at: Cursor<'_>) -> bool {
    at.get("dataSets").is_some() && (at.get("structure").is_some() || at.get("structures").is_some())
}

/// Where in a message the value of a component is given.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    DataSet,
    /// For all observations that have some dimensions' values.
    Group,
    Series,
    Observation,
}

impl Level {
    const ALL: [Self; 4] = [Self::DataSet, Self::Group, Self::Series, Self::Observation];

    /// The components of one role that a structure has on this level.
    fn described(self, role: &Value) -> &[Value] {
        let keys: &[&str] = match self {
            Self::DataSet => &["dataSet", "dataset"],
            Self::Group => &["dimensionGroup"],
            Self::Series => &["series"],
            Self::Observation => &["observation"],
        };
        keys.iter().find_map(|key| role[key].as_array()).map_or(&[], Vec::as_slice)
    }
}

/// A dimension, a measure or an attribute.
struct Component {
    is_dimension: bool,
    level: Level,
    /// Its place in the key or in the array of its level.
    position: usize,
    column: usize,
    /// Its labels are in the column after its codes.
    has_labels: bool,
    /// What the data refers to by index. Without any, the data has the values themselves.
    codes: Vec<Code>,
    default: Option<Code>,
}

/// Both as JSON.
#[derive(Clone)]
struct Code {
    id: String,
    label: String,
}

impl Code {
    fn of(value: &Value) -> Self {
        // A name may come in several languages.
        let name = value["name"].as_object().and_then(|names| names.values().next()).unwrap_or(&value["name"]);
        let id = [&value["id"], &value["value"], &value["values"], name].into_iter().find(|id| !id.is_null());
        let id = id.unwrap_or(if value.is_object() { &Value::Null } else { value });
        Self { id: id.to_string(), label: if name.is_null() { id } else { name }.to_string() }
    }
}

/// Gives columns to the components of all structures. Those that have one id share theirs.
#[derive(Default)]
struct Assigner {
    columns: Columns,
    by_id: HashMap<String, (usize, bool)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Dimension,
    Measure,
    Attribute,
}

impl Assigner {
    fn component(&mut self, described: &Value, role: Role, level: Level, position: usize) -> Option<Component> {
        let id = described["id"].as_str()?;
        let values = described["values"].as_array();
        let is_coded = values.is_some_and(|all| all.is_empty() || all.iter().any(|value| value["id"].is_string()));
        let (column, has_labels) = *self.by_id.entry(id.into()).or_insert_with(|| {
            let column = match role {
                Role::Measure => self.columns.add(if id == USUAL_MEASURE { VALUE } else { id }),
                _ => self.columns.add_coded(id),
            };
            let has_labels = role == Role::Dimension || (role == Role::Attribute && is_coded);
            if has_labels {
                self.columns.add_coded(format!("{id}{LABEL}"));
            }
            (column, has_labels)
        });
        let codes: Vec<_> = values.into_iter().flatten().map(Code::of).collect();
        let default = described.get("default").map(Code::of);
        let default =
            default.map(|default| codes.iter().find(|code| code.id == default.id).cloned().unwrap_or(default));
        Some(Component { is_dimension: role == Role::Dimension, level, position, column, has_labels, codes, default })
    }

    fn structure(&mut self, described: &Value) -> Option<Structure> {
        let mut dimensions = Vec::new();
        for level in Level::ALL {
            let on_level = level.described(&described["dimensions"]).iter().enumerate();
            dimensions.extend(on_level.map(|(position, dimension)| (level, position, dimension)));
        }
        let listed_order = dimensions.iter().map(|&(level, position, _)| (level, position)).collect();
        dimensions.sort_by_key(|(.., dimension)| dimension["keyPosition"].as_u64().unwrap_or(u64::MAX));
        let mut components = Vec::new();
        for (level, position, dimension) in dimensions {
            components.push(self.component(dimension, Role::Dimension, level, position)?);
        }

        let usual = [json!({ "id": USUAL_MEASURE })];
        let measures = described["measures"]["observation"].as_array().map_or(&usual[..], Vec::as_slice);
        for (position, measure) in measures.iter().enumerate() {
            components.push(self.component(measure, Role::Measure, Level::Observation, position)?);
        }
        let mut widths = [0; Level::ALL.len()];
        widths[Level::Observation as usize] = measures.len();
        for level in Level::ALL {
            for attribute in level.described(&described["attributes"]) {
                components.push(self.component(attribute, Role::Attribute, level, widths[level as usize])?);
                widths[level as usize] += 1;
            }
        }
        components.sort_by_key(|component| component.column);
        let are_distinct = components.windows(2).all(|pair| pair[0].column != pair[1].column);
        are_distinct.then_some(Structure {
            components,
            listed_order,
            observation_width: widths[Level::Observation as usize],
        })
    }
}

struct Structure {
    /// In the order of their columns.
    components: Vec<Component>,
    /// The level and the position of each dimension, in the order that the key of a group has them.
    listed_order: Vec<(Level, usize)>,
    /// The measures and attributes in the array of an observation. What follows them are its annotations.
    observation_width: usize,
}

/// What the data gives on one level: an index for each dimension, and JSON for each attribute.
#[derive(Clone, Default)]
struct Given {
    key: Vec<Option<usize>>,
    values: Vec<Vec<u8>>,
}

impl Given {
    fn set_key(&mut self, key: &str) {
        self.key.clear();
        self.key.extend(key.split([':', '.']).map(|index| index.parse().ok()));
    }

    fn set_values(&mut self, list: Child<'_>) -> Result<(), Error> {
        self.values.clear();
        if !list.is_array() {
            self.values.push(list.json.to_vec());
            return Ok(());
        }
        let mut items = list.children()?;
        while let Some(item) = items.next()? {
            self.values.push(item.json.to_vec());
        }
        Ok(())
    }
}

/// The `series` or the `observations` of one data set.
struct Observations {
    structure: Arc<Structure>,
    offset: u64,
    /// [`Level::Series`] if each member is a series, and [`Level::Observation`] if it is an observation.
    members: Level,
    data_set: Given,
    groups: Groups,
    /// The column for the indexes of annotations, if the message has any.
    annotations: Option<usize>,
}

/// The attributes of groups: for each choice of dimensions, the values by the indexes of those dimensions.
type Groups = BTreeMap<Vec<usize>, HashMap<Vec<Option<usize>>, Vec<Vec<u8>>>>;

impl RowSource for Observations {
    fn write_rows(&self, document: &Document, out: &mut RowWriter<'_>) -> Result<(), Halt> {
        let mut given: [Given; Level::ALL.len()] = Default::default();
        given[Level::DataSet as usize] = self.data_set.clone();
        if self.members == Level::Observation {
            return self.write_observations(Children::at(document, self.offset)?, &mut given, &[], out);
        }
        let mut all_series = Children::at(document, self.offset)?;
        while let Some(series) = all_series.skip()? {
            if !series.is_object() {
                continue;
            }
            let on_series = &mut given[Level::Series as usize];
            on_series.set_key(series.raw_key());
            on_series.values.clear();
            let members = members_of(document, series.offset)?;
            let mut annotations = Given::default();
            for (key, given) in [("attributes", on_series), (ANNOTATIONS, &mut annotations)] {
                if let Some(member) = members.get(key).filter(|member| member.first_byte == b'[') {
                    given.set_values(Children::values_from(document, member.offset).expect_next()?)?;
                }
            }
            if let Some(member) = members.get(OBSERVATIONS).filter(|member| member.first_byte == b'{') {
                self.write_observations(Children::at(document, member.offset)?, &mut given, &annotations.values, out)?;
            }
        }
        Ok(())
    }
}

impl Observations {
    fn write_observations(
        &self,
        mut observations: Children,
        given: &mut [Given; Level::ALL.len()],
        series_annotations: &[Vec<u8>],
        out: &mut RowWriter<'_>,
    ) -> Result<(), Halt> {
        while let Some(observation) = observations.next()? {
            given[Level::Observation as usize].set_key(observation.raw_key());
            given[Level::Observation as usize].set_values(observation)?;
            given[Level::Group as usize].values = self.group_values(given);
            for component in &self.structure.components {
                component.write(&given[component.level as usize], observation.offset, out)?;
            }
            if let Some(column) = self.annotations {
                let own = given[Level::Observation as usize].values.iter().skip(self.structure.observation_width);
                let indexes: Vec<_> = series_annotations.iter().chain(own).map(Vec::as_slice).collect();
                out.made_cell(column, &[b"[", &indexes.join(&b',')[..], b"]"].concat(), observation.offset)?;
            }
            out.end_row()?;
        }
        Ok(())
    }

    /// The attributes of all the groups that an observation is in.
    fn group_values(&self, given: &[Given]) -> Vec<Vec<u8>> {
        let index_of = |dimension: &usize| {
            let &(level, position) = self.structure.listed_order.get(*dimension)?;
            if level == Level::DataSet { Some(0) } else { *given[level as usize].key.get(position)? }
        };
        let mut merged = Vec::new();
        for (dimensions, groups) in &self.groups {
            let Some(values) = groups.get(&dimensions.iter().map(index_of).collect::<Vec<_>>()) else { continue };
            merged.resize(merged.len().max(values.len()), NULL.to_vec());
            for (merged, value) in merged.iter_mut().zip(values).filter(|(_, value)| *value != NULL) {
                merged.clone_from(value);
            }
        }
        merged
    }
}

impl Component {
    fn write(&self, given: &Given, origin: u64, out: &mut RowWriter<'_>) -> Result<(), Halt> {
        let value = given.values.get(self.position).map_or(NULL, Vec::as_slice);
        let code = match self.level {
            Level::DataSet if self.is_dimension => self.codes.first(),
            _ if self.is_dimension => given.key.get(self.position).and_then(|&index| self.codes.get(index?)),
            _ if value == NULL => self.default.as_ref(),
            _ => str::from_utf8(value).ok().and_then(|json| self.codes.get(jsonstat::index(json)?)),
        };
        // An index that points at nothing is kept as it is, and has no label.
        let index = given.key.get(self.position).copied().flatten().filter(|_| self.is_dimension && code.is_none());
        let index = index.map(|index| index.to_string());
        let uncoded = if self.is_dimension { index.as_deref().map_or(NULL, str::as_bytes) } else { value };
        out.made_cell(self.column, code.map_or(uncoded, |code| code.id.as_bytes()), origin)?;
        if self.has_labels {
            out.made_cell(self.column + 1, code.map_or(NULL, |code| code.label.as_bytes()), origin)?;
        }
        Ok(())
    }
}

/// A member of an object that may be too large to hold.
struct Member {
    key_offset: u64,
    offset: u64,
    first_byte: u8,
}

fn members_of(document: &Document, object: u64) -> Result<HashMap<String, Member>, Error> {
    let mut children = Children::at(document, object)?;
    let mut members = HashMap::new();
    while let Some(child) = children.skip()? {
        let first_byte = child.json.first().copied().unwrap_or_default();
        members
            .insert(child.raw_key().into(), Member { key_offset: child.key_offset, offset: child.offset, first_byte });
    }
    Ok(members)
}

fn groups_at(document: &Document, offset: u64) -> Result<Groups, Error> {
    let mut members = Children::at(document, offset)?;
    let mut groups = Groups::new();
    while let Some(member) = members.next()? {
        let mut group = Given::default();
        group.set_key(member.raw_key());
        group.set_values(member)?;
        let dimensions = (0..group.key.len()).filter(|&dimension| group.key[dimension].is_some()).collect();
        group.key.retain(Option::is_some);
        groups.entry(dimensions).or_default().insert(group.key, group.values);
    }
    Ok(groups)
}

/// The observations of every data set in a message.
fn read_message(message: Cursor<'_>) -> Option<Reading> {
    let document = message.outline().document;
    let described: Vec<Value> = match message.get("structures") {
        Some(structures) => document.value_at(structures.only_array()?)?,
        None => vec![document.value_at(message.get("structure")?.only_object()?)?],
    };
    let mut assigner = Assigner::default();
    let structures: Vec<_> =
        described.iter().map(|one| assigner.structure(one).map(Arc::new)).collect::<Option<_>>()?;
    let is_annotated = described.iter().any(|one| one[ANNOTATIONS].as_array().is_some_and(|all| !all.is_empty()));
    let annotations = is_annotated.then(|| assigner.columns.add_coded(ANNOTATIONS));

    let data_sets = message.get("dataSets")?;
    let mut items = Children::at(document, data_sets.only_array()?).ok()?;
    let mut blocks = Vec::new();
    while let Some(data_set) = items.skip().ok()? {
        let members = members_of(document, data_set.offset).ok()?;
        let container = |key: &str, bracket: u8| members.get(key).filter(|member| member.first_byte == bracket);
        let index = members.get("structure").and_then(|member| document.value_at(member.offset));
        let structure = Arc::clone(structures.get(index.unwrap_or(0_usize))?);
        let mut data_set = Given::default();
        if let Some(member) = container("attributes", b'[') {
            data_set.set_values(Children::values_from(document, member.offset).expect_next().ok()?).ok()?;
        }
        let groups = container("dimensionGroupAttributes", b'{').map(|member| groups_at(document, member.offset));
        let groups = groups.transpose().ok()?.unwrap_or_default();
        let (member, members) = match (container("series", b'{'), container(OBSERVATIONS, b'{')) {
            (Some(series), None) => (series, Level::Series),
            (None, Some(observations)) => (observations, Level::Observation),
            (None, None) => continue,
            (Some(_), Some(_)) => return None,
        };
        let source = Observations { structure, offset: member.offset, members, data_set, groups, annotations };
        blocks.push(Block { renamed: Some((member.key_offset, OBSERVATIONS)), ..Block::of(member.offset, source) });
    }
    let under = |key: &str| Path([data_sets.items().0, vec![Step::Key(key.into())]].concat());
    let mut rows = under(OBSERVATIONS);
    rows.0.push(Step::Item);
    if blocks.is_empty() {
        return None;
    }
    let covers = vec![under("series"), under(OBSERVATIONS)];
    Some(Reading {
        rows,
        columns: assigner.columns,
        blocks,
        covers,
        arrangement: Arrangement::Scattered,
        is_described: true,
    })
}
