//! JSON with nothing rounded, replaced or merged, to hold tables and schemas against.

use jhound_analyzer::{
    Document, Error,
    scan::{Number, Part, Text, Visitor, scan_str},
};
use serde_json::Value;

/// Text as UTF-16, which can hold half a character.
pub type Units = Vec<u16>;

#[derive(Debug, Clone)]
pub enum Json {
    Object(Vec<(Units, Json)>),
    Array(Vec<Json>),
    String(Units),
    Number(String),
    Boolean(bool),
    Null,
}

/// The keys and indexes that lead to a value.
pub type Route = Vec<Result<Units, usize>>;

impl Json {
    pub fn parse(text: &str) -> Self {
        let mut builder = Builder::default();
        scan_str(text, &mut builder).unwrap();
        builder.values.remove(0)
    }

    /// The top-level values.
    pub fn read(document: &Document) -> Result<Vec<Self>, Error> {
        let mut builder = Builder::default();
        document.scan(document.layout()?, &mut builder).map(|()| builder.values)
    }

    /// Adds each string, number and boolean with its route. Equal numbers look the same however they are written.
    pub fn leaves(&self, route: &Route, leaves: &mut Vec<(Route, String)>) {
        let down = |step| route.iter().cloned().chain([step]).collect();
        match self {
            Self::Object(members) => {
                members.iter().for_each(|(key, value)| value.leaves(&down(Ok(key.clone())), leaves))
            }
            Self::Array(items) => items.iter().enumerate().for_each(|(i, item)| item.leaves(&down(Err(i)), leaves)),
            Self::String(units) => leaves.push((route.clone(), format!("{units:x?}"))),
            Self::Number(number) => leaves.push((route.clone(), normal(number))),
            Self::Boolean(value) => leaves.push((route.clone(), value.to_string())),
            Self::Null => {}
        }
    }

    /// The nearest that a validator takes. A number that it cannot hold stays a number of its kind.
    pub fn to_value(&self) -> Value {
        match self {
            Self::Object(members) => {
                members.iter().map(|(key, value)| (String::from_utf16_lossy(key), value.to_value())).collect()
            }
            Self::Array(items) => items.iter().map(Self::to_value).collect(),
            Self::String(units) => String::from_utf16_lossy(units).into(),
            Self::Number(number) => serde_json::from_str(number).unwrap_or(0.5.into()),
            Self::Boolean(value) => (*value).into(),
            Self::Null => Value::Null,
        }
    }
}

fn normal(number: &str) -> String {
    if number.ends_with(['N', 'y']) {
        return number.into();
    }
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) =
        mantissa.trim_start_matches('-').split_once('.').unwrap_or((mantissa.trim_start_matches('-'), ""));
    let digits = format!("{whole}{fraction}");
    let trimmed = digits.trim_end_matches('0');
    let exponent = exponent.parse::<i64>().unwrap() - fraction.len() as i64 + (digits.len() - trimmed.len()) as i64;
    match trimmed.trim_start_matches('0') {
        "" => "0".into(),
        digits => format!("{}{digits}e{exponent}", if number.starts_with('-') { "-" } else { "" }),
    }
}

fn units(text: Text<'_>) -> Units {
    let part = |part| match part {
        Part::Plain(plain) => plain.encode_utf16().collect(),
        Part::Escaped(c) => c.encode_utf16(&mut [0; 2]).to_vec(),
        Part::LoneSurrogate(unit) => vec![unit],
    };
    text.parts().flat_map(part).collect()
}

#[derive(Default)]
struct Builder {
    values: Vec<Json>,
    open: Vec<Json>,
}

impl Builder {
    fn add(&mut self, value: Json) -> Result<(), Error> {
        match self.open.last_mut() {
            Some(Json::Object(members)) => members.last_mut().unwrap().1 = value,
            Some(Json::Array(items)) => items.push(value),
            _ => self.values.push(value),
        }
        Ok(())
    }
}

impl Visitor for Builder {
    type Error = Error;

    fn begin_object(&mut self, _: u64) -> Result<(), Error> {
        self.open.push(Json::Object(Vec::new()));
        Ok(())
    }

    fn begin_array(&mut self, _: u64) -> Result<(), Error> {
        self.open.push(Json::Array(Vec::new()));
        Ok(())
    }

    fn end_object(&mut self, _: u64) -> Result<(), Error> {
        let container = self.open.pop().unwrap();
        self.add(container)
    }

    fn end_array(&mut self, end: u64) -> Result<(), Error> {
        self.end_object(end)
    }

    fn key(&mut self, key: Text<'_>) -> Result<(), Error> {
        if let Some(Json::Object(members)) = self.open.last_mut() {
            members.push((units(key), Json::Null));
        }
        Ok(())
    }

    fn string(&mut self, text: Text<'_>) -> Result<(), Error> {
        self.add(Json::String(units(text)))
    }

    fn number(&mut self, number: Number<'_>) -> Result<(), Error> {
        self.add(Json::Number(number.raw().into()))
    }

    fn boolean(&mut self, value: bool, _: u64) -> Result<(), Error> {
        self.add(Json::Boolean(value))
    }

    fn null(&mut self, _: u64) -> Result<(), Error> {
        self.add(Json::Null)
    }
}
