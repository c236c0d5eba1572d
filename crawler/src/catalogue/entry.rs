//! A catalogue's entry for one dataset, as a tree of texts in which any member may be missing or of any type.

use jhound_model::{Dataset, Link};
use jiff::Timestamp;
use serde_json::{Map, Value};
use struson::reader::{JsonReader, ValueType};

use super::{
    format, frequency,
    lenient::{self, Reader, Result},
};
use crate::address;

/// No platform keeps what a crawl needs deeper than this.
const DEEPEST: usize = 8;
/// Members that are most of an entry's bytes, and that no platform's reader looks at.
const BULK: [&str; 4] = ["description", "spatial", "fields", "columns_description"];

/// Reads any value. Every scalar becomes a text, or null if it is empty.
pub(super) fn read(reader: &mut Reader<'_>) -> Result<Value> {
    read_within(reader, DEEPEST)
}

fn read_within(reader: &mut Reader<'_>, levels: usize) -> Result<Value> {
    Ok(match reader.peek()? {
        ValueType::Array if levels > 0 => lenient::items(reader, |reader| read_within(reader, levels - 1))?.into(),
        ValueType::Object if levels > 0 => {
            let mut members = Map::new();
            lenient::members(reader, |name, reader| {
                if BULK.contains(&name) {
                    return reader.skip_value();
                }
                members.insert(name.into(), read_within(reader, levels - 1)?);
                Ok(())
            })?;
            members.into()
        }
        _ => lenient::scalar(reader)?.into(),
    })
}

/// Looking things up in an entry. A path is some keys with `/` between them.
pub(super) trait Entry {
    /// The values at a path. Each array on the way, or at its end, stands for all its items.
    fn all(&self, path: &str) -> Vec<&Value>;

    /// The texts at each of some paths, but for templates that were never filled in.
    fn texts(&self, paths: &[&str]) -> impl Iterator<Item = &str> {
        let values = paths.iter().flat_map(|path| self.all(path));
        values.filter_map(Value::as_str).filter(|text| !text.starts_with("{{"))
    }

    fn text(&self, paths: &[&str]) -> Option<String> {
        self.texts(paths).next().map(String::from)
    }

    fn list(&self, paths: &[&str]) -> Vec<String> {
        self.texts(paths).map(String::from).collect()
    }

    fn count(&self, path: &str) -> Option<u64> {
        self.text(&[path])?.parse().ok()
    }

    fn time(&self, paths: &[&str]) -> Option<Timestamp> {
        self.texts(paths).find_map(lenient::time)
    }

    fn email(&self, paths: &[&str]) -> Option<String> {
        self.texts(paths).find_map(lenient::email)
    }

    fn frequency(&self, paths: &[&str]) -> Option<String> {
        self.texts(paths).find_map(frequency::parse)
    }
}

impl Entry for Value {
    fn all(&self, path: &str) -> Vec<&Value> {
        fn items(value: &Value) -> &[Value] {
            value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
        }
        let step =
            |values: Vec<_>, key| values.into_iter().filter_map(|it: &Value| it.get(key)).flat_map(items).collect();
        path.split('/').fold(vec![self], step)
    }
}

/// A link that a publisher has given. One with no format of its own is labelled by its media type.
pub(super) fn link(url: &str, format: Option<String>, media_type: Option<String>) -> Link {
    let format = format.or_else(|| media_type.clone());
    let claim = format::claim(format.as_deref().unwrap_or_default(), &media_type.unwrap_or_default(), url);
    Link { url: address::without_login(url), format, claim, ..Link::default() }
}

/// The one resource of a dataset whose rows the platform itself exports.
pub(super) fn export_of(dataset: &Dataset, url: String) -> Link {
    Link {
        id: dataset.id.clone(),
        name: dataset.title.clone(),
        created: dataset.created,
        modified: dataset.modified,
        ..link(&url, Some("JSON".into()), None)
    }
}
