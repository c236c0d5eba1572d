//! A TOML file whose mistakes are told by line and key.

use std::{fmt, fs, path::Path};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use toml::{
    Spanned,
    de::{DeTable, DeValue, ValueDeserializer},
};

use crate::{exit, suggest::did_you_mean};

/// Options by their keys. Layers of them are merged, the later over the earlier.
pub type Layer = Map<String, Value>;

pub struct File<'a> {
    pub path: &'a Path,
    text: String,
}

/// The top of a file, or one `[[table]]` in it.
pub struct Section<'a> {
    file: &'a File<'a>,
    table: Spanned<DeTable<'a>>,
    /// The keys that were asked for, and so are the right ones.
    known: Vec<String>,
}

impl<'a> File<'a> {
    pub fn read(path: &'a Path) -> anyhow::Result<Self> {
        let unreadable =
            |error| exit::usage(format_args!("cannot read {}: {error}; name the file with --config", path.display()));
        Ok(Self { path, text: fs::read_to_string(path).map_err(unreadable)? })
    }

    pub fn top(&'a self) -> anyhow::Result<Section<'a>> {
        // The error's own text would quote the line, which may hold a password.
        let wrong = |error: toml::de::Error| self.mistake(error.span().unwrap_or_default().start, error.message());
        Ok(Section { file: self, table: DeTable::parse(&self.text).map_err(wrong)?, known: Vec::new() })
    }

    fn mistake(&self, offset: usize, what: impl fmt::Display) -> anyhow::Error {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        exit::usage(format_args!("{}, line {line}: {what}", self.path.display()))
    }
}

impl<'a> Section<'a> {
    /// A mistake in this section as a whole.
    pub fn mistake(&self, what: impl fmt::Display) -> anyhow::Error {
        self.file.mistake(self.table.span().start, what)
    }

    /// The value of a key, as `read` makes it.
    pub fn take_with<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Value) -> Result<T, String>,
    ) -> anyhow::Result<Option<T>> {
        let Some(value) = self.remove(key) else { return Ok(None) };
        let start = value.span().start;
        let value =
            toml::Value::deserialize(ValueDeserializer::from(value)).map_err(|error| error.message().to_owned());
        let json = value.and_then(|value| match value {
            toml::Value::Datetime(date) => Ok(date.to_string().into()),
            other => serde_json::to_value(other).map_err(|error| error.to_string()),
        });
        json.and_then(read).map(Some).map_err(|why| self.file.mistake(start, format_args!("{key}: {why}")))
    }

    pub fn take<T: DeserializeOwned>(&mut self, key: &str) -> anyhow::Result<Option<T>> {
        self.take_with(key, |value| T::deserialize(value).map_err(|error| error.to_string()))
    }

    /// The keys that are options of `T`. Each is tried alone, so that a wrong value is told with its key.
    pub fn take_options<T: Default + Serialize + DeserializeOwned>(&mut self) -> anyhow::Result<Layer> {
        let mut layer = Layer::new();
        for key in layer_of(&T::default())?.keys() {
            let check = |value: Value| {
                let alone = Layer::from_iter([(key.clone(), value.clone())]);
                T::deserialize(Value::Object(alone)).map(|_| value).map_err(in_plain_words)
            };
            layer.extend(self.take_with(key, check)?.map(|value| (key.clone(), value)));
        }
        Ok(layer)
    }

    /// Each `[[key]]`.
    pub fn take_sections(&mut self, key: &str) -> anyhow::Result<Vec<Self>> {
        let Some(value) = self.remove(key) else { return Ok(Vec::new()) };
        let file = self.file;
        let start = value.span().start;
        let wrong = || file.mistake(start, format_args!("write each {key} as a table that starts with [[{key}]]"));
        let DeValue::Array(items) = value.into_inner() else { return Err(wrong()) };
        let section = |item: Spanned<DeValue<'a>>| match (item.span(), item.into_inner()) {
            (span, DeValue::Table(table)) => Ok(Self { file, table: Spanned::new(span, table), known: Vec::new() }),
            _ => Err(wrong()),
        };
        items.into_iter().map(section).collect()
    }

    /// The table `[key]`.
    pub fn take_table(&mut self, key: &str) -> anyhow::Result<Option<Self>> {
        let Some(value) = self.remove(key) else { return Ok(None) };
        let span = value.span();
        let DeValue::Table(table) = value.into_inner() else {
            return Err(self
                .file
                .mistake(span.start, format_args!("write {key} as one table that starts with [{key}]")));
        };
        Ok(Some(Self { file: self.file, table: Spanned::new(span, table), known: Vec::new() }))
    }

    /// The keys that have not been taken.
    pub fn keys(&self) -> Vec<String> {
        self.table.get_ref().keys().map(|key| key.get_ref().to_string()).collect()
    }

    /// Refuses any key that was not taken. One that the top of the file takes is said to belong there.
    pub fn refuse_the_rest(&self, top: &Self) -> anyhow::Result<()> {
        let Some(key) = self.table.get_ref().keys().min_by_key(|key| key.span().start) else { return Ok(()) };
        let start = key.span().start;
        let key = key.get_ref();
        if top.known.iter().any(|known| known == key) {
            return Err(self
                .file
                .mistake(start, format_args!("{key} belongs at the top of the file, before any [[table]]")));
        }
        let hint = match key.to_lowercase().as_str() {
            "token" => " a token goes in a file of its own, which token_file names.".into(),
            key => did_you_mean(key, self.known.iter().map(String::as_str)),
        };
        Err(self.file.mistake(start, format_args!("unknown key {key};{hint} `jhound help audit` lists the options")))
    }

    fn remove(&mut self, key: &str) -> Option<Spanned<DeValue<'a>>> {
        self.known.push(key.into());
        self.table.get_mut().remove(key)
    }
}

/// serde names Rust's types.
fn in_plain_words(error: serde_json::Error) -> String {
    let words = [
        ("f64", "a number"),
        ("a nonzero usize", "a whole number above 0"),
        ("usize", "a whole number"),
        ("u8", "a whole number up to 255"),
    ];
    let message = error.to_string();
    let plain = |(rust, plain): (&str, &str)| Some(format!("{}{plain}", message.strip_suffix(rust)?));
    words.into_iter().find_map(plain).unwrap_or_else(|| message.clone())
}

/// Every option of a struct of flags, set or not.
pub fn layer_of(options: &impl Serialize) -> anyhow::Result<Layer> {
    Ok(serde_json::from_value(serde_json::to_value(options)?)?)
}
