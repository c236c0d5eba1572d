//! Profiles as compact JSON, byte for byte as `serde_json` writes them.
//!
//! A small document's profile is nearly as long as the document, and mostly keys. `serde_json` searches every key for
//! characters to escape, each time. A profile's keys are all jhound's own names, so here they are just copied.

use serde::{
    Serialize, Serializer,
    ser::{Error as _, Impossible, SerializeMap, SerializeSeq, SerializeStruct, SerializeTuple},
};
use serde_json::{Error, Result};

use crate::{
    Outcome, Profile,
    lanes::{mask, string_stops},
};

/// More than any of jhound's own names needs.
const ROOM: usize = 48;

impl Profile {
    /// The profile as one line of JSON.
    pub fn to_json(&self) -> String {
        let mut text = Vec::with_capacity(self.fields.len() * 800 + 1000);
        write(self, &mut text);
        String::from_utf8(text).expect("only whole strings and ASCII were written")
    }
}

impl Outcome<Profile> {
    /// Appends the line that `jhound profile --format json` prints, with its line end.
    pub fn write_json_line(&self, text: &mut Vec<u8>) {
        // Ample, since room that is not written to costs nothing, where growing leaves each smaller copy in memory.
        text.reserve(self.result.as_ref().map_or(0, |profile| (profile.fields.len() + profile.columns.len()) * 2000));
        write(self, text);
        text.push(b'\n');
    }
}

fn write(value: &impl Serialize, text: &mut Vec<u8>) {
    value.serialize(Writer::<false>(text)).expect("a profile has only types that JSON has");
}

struct Writer<'a, const IS_KEY: bool>(&'a mut Vec<u8>);

impl<'a, const IS_KEY: bool> Writer<'a, IS_KEY> {
    fn through_serde_json(self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        serde_json::to_writer(self.0, value)
    }

    #[inline(always)]
    fn copy(self, text: &str) -> Result<()> {
        self.0.extend_from_slice(text.as_bytes());
        Ok(())
    }

    #[inline(always)]
    fn open(self, brackets: &[u8; 2]) -> Result<Container<'a>> {
        Ok(Container { start: self.0.len(), text: self.0, brackets: *brackets })
    }
}

/// Appends several parts for one check of capacity, and lets `look` see them with spaces after them.
#[inline(always)]
fn with_room<T>(text: &mut Vec<u8>, parts: [&[u8]; 3], look: impl FnOnce(&[u8; ROOM]) -> T) -> T {
    let start = text.len();
    text.extend_from_slice(&[b' '; ROOM]);
    let (room, mut len) = (text.last_chunk_mut().expect("it was just added"), 0);
    for part in parts {
        room[len..len + part.len()].copy_from_slice(part);
        len += part.len();
    }
    let seen = look(room);
    text.truncate(start + len);
    seen
}

#[inline(never)]
fn push_string(text: &mut Vec<u8>, string: &str) -> Result<()> {
    let start = text.len();
    if string.len() <= ROOM - 2 {
        // Searched where it lands, since there the end needs no care. Its own quotes are two stops.
        let stops = with_room(text, [b"\"", string.as_bytes(), b"\""], |room| mask::<3>(room, string_stops));
        if stops == 1 | 2 << string.len() {
            return Ok(());
        }
        text.truncate(start);
    }
    serde_json::to_writer(text, string)
}

#[inline(never)]
fn push_digits(text: &mut Vec<u8>, number: u64) {
    itoa::Buffer::new().format(number).bytes().for_each(|digit| text.push(digit));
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
        if !IS_KEY {
            return push_string(self.0, text);
        }
        with_room(self.0, [b",\"", text.as_bytes(), b"\":"], |_| Ok(()))
    }

    #[inline(always)]
    fn serialize_u64(self, number: u64) -> Result<()> {
        match number {
            ..10 => self.0.push(b'0' + number as u8),
            _ => push_digits(self.0, number),
        }
        Ok(())
    }

    fn serialize_u32(self, number: u32) -> Result<()> {
        self.serialize_u64(number.into())
    }

    fn serialize_f64(self, number: f64) -> Result<()> {
        if number.is_finite() { self.copy(zmij::Buffer::new().format_finite(number)) } else { self.serialize_unit() }
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Result<()> {
        if value { self.copy("true") } else { self.copy("false") }
    }

    fn serialize_unit(self) -> Result<()> {
        self.copy("null")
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
        with_room(self.0, [b"\"", name.as_bytes(), b"\""], |_| Ok(()))
    }

    /// A [`Decimal`](crate::Decimal), whose raw digits only `serde_json` can reach.
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<()> {
        self.through_serde_json(value)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Container<'a>> {
        self.open(b"[]")
    }

    fn serialize_tuple(self, _: usize) -> Result<Container<'a>> {
        self.open(b"[]")
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Container<'a>> {
        self.open(b"{}")
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Container<'a>> {
        self.open(b"{}")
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

/// Writes a comma before each member or item, and in the end turns the first into the opening bracket.
struct Container<'a> {
    text: &'a mut Vec<u8>,
    start: usize,
    brackets: [u8; 2],
}

impl Container<'_> {
    #[inline(always)]
    fn push_item(&mut self, item: &(impl Serialize + ?Sized)) -> Result<()> {
        self.text.push(b',');
        item.serialize(Writer::<false>(self.text))
    }

    fn close(self) -> Result<()> {
        match self.text.get_mut(self.start) {
            Some(comma) => *comma = self.brackets[0],
            None => self.text.push(self.brackets[0]),
        }
        self.text.push(self.brackets[1]);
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
        self.push_item(item)
    }
});

container!(SerializeTuple {
    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
        self.push_item(item)
    }
});

container!(SerializeStruct {
    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<()> {
        self.serialize_entry(key, value)
    }
});

container!(SerializeMap {
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        key.serialize(Writer::<true>(self.text))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(Writer::<false>(self.text))
    }

    fn serialize_entry<K: Serialize + ?Sized, V: Serialize + ?Sized>(&mut self, key: &K, value: &V) -> Result<()> {
        self.serialize_key(key)?;
        self.serialize_value(value)
    }
});
