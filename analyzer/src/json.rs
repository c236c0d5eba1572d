//! Profiles as compact JSON, byte for byte as `serde_json` writes them.
//!
//! A small document's profile is nearly as long as the document, and mostly keys. `serde_json` searches every key for
//! characters to escape, each time. A profile's keys are all jhound's own names, so here they are just copied.

use serde::{
    Serialize, Serializer,
    ser::{Error as _, Impossible, SerializeMap, SerializeSeq, SerializeStruct, SerializeTuple},
};
use serde_json::{Error, Result};

use crate::{Outcome, Profile};

impl Profile {
    /// The profile as one line of JSON.
    pub fn to_json(&self) -> String {
        let mut text = String::with_capacity(self.fields.len() * 800 + 1000);
        self.serialize(Writer::<false>(&mut text)).expect("a profile has only types that JSON has");
        text
    }
}

impl Outcome<Profile> {
    /// The line that `jhound profile --format json` prints, with its line end.
    pub fn to_json_line(&self) -> String {
        let mut text = String::with_capacity(self.result.as_ref().map_or(0, |it| it.fields.len() * 800) + 1000);
        self.serialize(Writer::<false>(&mut text)).expect("a profile has only types that JSON has");
        text + "\n"
    }
}

struct Writer<'a, const IS_KEY: bool>(&'a mut String);

impl<'a, const IS_KEY: bool> Writer<'a, IS_KEY> {
    fn through_serde_json(self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        serde_json::to_string(value).map(|text| self.0.push_str(&text))
    }

    #[inline(always)]
    fn open(self, opener: char, closer: char) -> Result<Container<'a>> {
        self.0.push(opener);
        Ok(Container { text: self.0, closer })
    }
}

/// The methods for what a profile has little or none of.
macro_rules! through_serde_json {
    ($($method:ident($type:ty))*) => {
        $(fn $method(self, value: $type) -> Result<()> {
            self.through_serde_json(&value)
        })*
    };
}

impl<'a, const IS_KEY: bool> Serializer for Writer<'a, IS_KEY> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Container<'a>;
    type SerializeTuple = Container<'a>;
    type SerializeMap = Container<'a>;
    type SerializeStruct = Container<'a>;
    type SerializeTupleStruct = Impossible<(), Error>;
    type SerializeTupleVariant = Impossible<(), Error>;
    type SerializeStructVariant = Impossible<(), Error>;

    through_serde_json! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_u8(u8) serialize_u16(u16)
        serialize_f32(f32) serialize_char(char) serialize_bytes(&[u8])
    }

    #[inline(always)]
    fn serialize_str(self, text: &str) -> Result<()> {
        if !IS_KEY && text.bytes().fold(false, |found, byte| found | (byte < b' ') | (byte == b'"') | (byte == b'\\')) {
            return self.through_serde_json(text);
        }
        self.0.push('"');
        self.0.push_str(text);
        self.0.push('"');
        Ok(())
    }

    #[inline]
    fn serialize_u64(self, number: u64) -> Result<()> {
        match number {
            ..10 => self.0.push(char::from(b'0' + number as u8)),
            _ => self.0.push_str(itoa::Buffer::new().format(number)),
        }
        Ok(())
    }

    fn serialize_u32(self, number: u32) -> Result<()> {
        self.serialize_u64(number.into())
    }

    fn serialize_f64(self, number: f64) -> Result<()> {
        if !number.is_finite() {
            return self.serialize_unit();
        }
        self.0.push_str(zmij::Buffer::new().format_finite(number));
        Ok(())
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Result<()> {
        self.0.push_str(if value { "true" } else { "false" });
        Ok(())
    }

    fn serialize_unit(self) -> Result<()> {
        self.0.push_str("null");
        Ok(())
    }

    fn serialize_none(self) -> Result<()> {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_unit_struct(self, _: &str) -> Result<()> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Result<()> {
        self.serialize_str(name)
    }

    /// A [`Decimal`](crate::Decimal), whose raw digits only `serde_json` can reach.
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<()> {
        self.through_serde_json(value)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Container<'a>> {
        self.open('[', ']')
    }

    fn serialize_tuple(self, _: usize) -> Result<Container<'a>> {
        self.open('[', ']')
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Container<'a>> {
        self.open('{', '}')
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Container<'a>> {
        self.open('{', '}')
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, name: &str, _: u32, _: &str, _: &T) -> Result<()> {
        unsupported(name)
    }

    fn serialize_tuple_struct(self, name: &str, _: usize) -> Result<Impossible<(), Error>> {
        unsupported(name)
    }

    fn serialize_tuple_variant(self, name: &str, _: u32, _: &str, _: usize) -> Result<Impossible<(), Error>> {
        unsupported(name)
    }

    fn serialize_struct_variant(self, name: &str, _: u32, _: &str, _: usize) -> Result<Impossible<(), Error>> {
        unsupported(name)
    }
}

fn unsupported<T>(name: &str) -> Result<T> {
    Err(Error::custom(format_args!("{name} is of a kind that no profile has")))
}

/// Writes a comma after each value, and takes back the last.
struct Container<'a> {
    text: &'a mut String,
    closer: char,
}

impl Container<'_> {
    #[inline(always)]
    fn write(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        value.serialize(Writer::<false>(self.text))?;
        self.text.push(',');
        Ok(())
    }

    #[inline(always)]
    fn close(self) -> Result<()> {
        if self.text.ends_with(',') {
            self.text.pop();
        }
        self.text.push(self.closer);
        Ok(())
    }
}

macro_rules! container {
    ($trait:ident { $($methods:item)* }) => {
        impl $trait for Container<'_> {
            type Ok = ();
            type Error = Error;

            $(#[inline(always)] $methods)*

            #[inline(always)]
            fn end(self) -> Result<()> {
                self.close()
            }
        }
    };
}

container!(SerializeSeq {
    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
        self.write(item)
    }
});

container!(SerializeTuple {
    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
        self.write(item)
    }
});

container!(SerializeStruct {
    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<()> {
        self.serialize_entry(key, value)
    }
});

container!(SerializeMap {
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        key.serialize(Writer::<true>(self.text)).map(|()| self.text.push(':'))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.write(value)
    }

    fn serialize_entry<K: Serialize + ?Sized, V: Serialize + ?Sized>(&mut self, key: &K, value: &V) -> Result<()> {
        self.serialize_key(key)?;
        self.serialize_value(value)
    }
});
