//! Whether a map loses anything when a reader keeps only one value of each repeated key.

use std::fmt;

use foldhash::{HashMap, HashMapExt};
use serde::{
    Deserialize, Deserializer,
    de::{Error, MapAccess, Visitor},
};
use serde_json::value::RawValue;

use crate::{Step, Type, outline::Cursor};

/// The map is read again and held in memory. A larger one is taken to lose something.
const MOST_VALUES: u64 = 100_000;

/// Whether these are the entries of a single map, in which each key that is repeated has the same value each time.
pub(super) fn lose_nothing(entries: Cursor<'_>) -> bool {
    if entries.info.step != Step::Entry {
        return false;
    }
    let outline = entries.outline();
    let map = outline.at(entries.info.parent);
    let start = map.seen(Type::Object).first().filter(|_| map.count(Type::Object) == 1);
    map.weight() <= MOST_VALUES && start.and_then(|start| outline.document.value_at::<AgreeingKeys>(start)).is_some()
}

/// An object that fails to deserialize if a key has two different values.
struct AgreeingKeys;

impl<'de> Deserialize<'de> for AgreeingKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self)
    }
}

impl<'de> Visitor<'de> for AgreeingKeys {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self, A::Error> {
        let mut first_values = HashMap::new();
        while let Some((key, value)) = members.next_entry::<String, Box<RawValue>>()? {
            if first_values.entry(key).or_insert_with(|| value.clone()).get() != value.get() {
                return Err(A::Error::custom("a key has two values"));
            }
        }
        Ok(self)
    }
}
