//! Profiles as compact JSON, byte for byte as `serde_json` writes them.
//!
//! A small document's profile is nearly as long as the document, and mostly keys. `serde_json` searches every key for
//! characters to escape, each time. A profile's keys are all jhound's own names, so here they are just copied.
//! That saves 11% on real small files.

use serde::{
    Serialize, Serializer,
    ser::{Error as _, Impossible, SerializeMap, SerializeSeq, SerializeStruct, SerializeTuple},
};
use serde_json::{Error, Result};

use crate::{Outcome, Profile, simd::copy_verbatim};

/// More than nearly any field takes as JSON.
const BYTES_PER_FIELD: usize = 2000;

impl Profile {
    /// The profile as one line of JSON.
    pub fn to_json(&self) -> String {
        let mut text = Vec::new();
        write(self, &mut text);
        String::from_utf8(text).expect("only whole strings and ASCII were written")
    }
}

impl Outcome<Profile> {
    /// Appends the line that `jhound profile --format json` prints, with its line end.
    pub fn write_json_line(&self, text: &mut Vec<u8>) {
        // Ample, since capacity that is not written to costs nothing, where growing leaves each smaller copy in memory.
        let fields = self.result.as_ref().map_or(0, |profile| profile.fields.len() + profile.columns.len());
        let wanted = text.len() + fields * BYTES_PER_FIELD;
        if wanted > text.capacity() {
            // Not `reserve`, which would copy the unwritten capacity too.
            let written = std::mem::replace(text, Vec::with_capacity(wanted.next_power_of_two()));
            text.extend(written);
        }
        write(self, text);
        text.push(b'\n');
    }
}

fn write(value: &impl Serialize, text: &mut Vec<u8>) {
    let mut stage = Staging { buffer: [0; _], len: 0, text };
    value.serialize(JsonSerializer::<false>(&mut stage)).expect("a profile has only types that JSON has");
    stage.flushed();
}

/// Up to three digits, and in the last byte how many.
static SHORT_COUNTS: [[u8; 4]; 1000] = {
    let mut all = [[0; 4]; 1000];
    let mut count = 0;
    while count < all.len() {
        let mut spelled = if count < 10 { [0; 4] } else { all[count / 10] };
        spelled[spelled[3] as usize] = b'0' + (count % 10) as u8;
        spelled[3] += 1;
        all[count] = spelled;
        count += 1;
    }
    all
};

/// Text on its way to a vector. Unlike a `BufWriter`, it takes several parts for one check of its space.
struct Staging<'t> {
    buffer: [u8; Staging::FULL + Staging::LONGEST],
    len: usize,
    text: &'t mut Vec<u8>,
}

impl Staging<'_> {
    const FULL: usize = 2048;
    /// The most that is pushed at once.
    const LONGEST: usize = 256;

    #[inline(always)]
    fn push<const N: usize>(&mut self, parts: [&[u8]; N]) {
        let mut at = self.len;
        if at > Self::FULL {
            self.flushed();
            at = 0;
        }
        for part in parts {
            self.buffer[at..at + part.len()].copy_from_slice(part);
            at += part.len();
        }
        self.len = at;
    }

    #[inline(always)]
    fn push_count(&mut self, count: u64) {
        // Nearly every count is this short. The table saves 4% on real small files.
        let Some(spelled @ [.., len]) = SHORT_COUNTS.get(count as usize) else { return self.push_long_count(count) };
        self.push([spelled]);
        self.len -= spelled.len() - usize::from(*len);
    }

    #[inline(never)]
    fn push_long_count(&mut self, count: u64) {
        self.push([itoa::Buffer::new().format(count).as_bytes()]);
    }

    #[inline(never)]
    fn push_string(&mut self, string: &str) -> Result<()> {
        self.push([]);
        let buffer = &mut self.buffer[self.len..];
        let len = string.len();
        if len > Self::LONGEST - 2 || !copy_verbatim(string.as_bytes(), &mut buffer[1..]) {
            return serde_json::to_writer(self.flushed(), string);
        }
        buffer[0] = b'"';
        buffer[len + 1] = b'"';
        self.len += len + 2;
        Ok(())
    }

    #[cold]
    fn flushed(&mut self) -> &mut Vec<u8> {
        self.text.extend_from_slice(&self.buffer[..std::mem::take(&mut self.len)]);
        self.text
    }
}

struct JsonSerializer<'a, 't, const IS_KEY: bool>(&'a mut Staging<'t>);

impl<'a, 't, const IS_KEY: bool> JsonSerializer<'a, 't, IS_KEY> {
    fn through_serde_json(self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        serde_json::to_writer(self.0.flushed(), value)
    }

    #[inline(always)]
    fn copy(self, text: &str) -> Result<()> {
        self.0.push([text.as_bytes()]);
        Ok(())
    }

    #[inline(always)]
    fn open(self, brackets: &[u8; 2]) -> Result<Container<'a, 't>> {
        Ok(Container { start: self.0.text.len() + self.0.len, stage: self.0, brackets: *brackets })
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

impl<'a, 't, const IS_KEY: bool> Serializer for JsonSerializer<'a, 't, IS_KEY> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Container<'a, 't>;
    type SerializeTuple = Container<'a, 't>;
    type SerializeMap = Container<'a, 't>;
    type SerializeStruct = Container<'a, 't>;
    type SerializeTupleStruct = Impossible<(), Error>;
    type SerializeTupleVariant = Impossible<(), Error>;
    type SerializeStructVariant = Impossible<(), Error>;

    through_serde_json! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_u8(u8) serialize_u16(u16)
        serialize_f32(f32) serialize_char(char)
    }

    #[inline(always)]
    fn serialize_str(self, text: &str) -> Result<()> {
        if !IS_KEY {
            return self.0.push_string(text);
        }
        self.0.push([b",\"", text.as_bytes(), b"\":"]);
        Ok(())
    }

    #[inline(always)]
    fn serialize_u64(self, number: u64) -> Result<()> {
        self.0.push_count(number);
        Ok(())
    }

    #[inline(always)]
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

    #[inline]
    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Result<()> {
        self.0.push_string(name)
    }

    /// This has a [`Decimal`](crate::Decimal) give its digits as bytes, where `serde_json` must parse them first.
    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_bytes(self, digits: &[u8]) -> Result<()> {
        if digits.len() > Staging::LONGEST {
            self.0.flushed().extend(digits)
        } else {
            self.0.push([digits])
        }
        Ok(())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<()> {
        value.serialize(self)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Container<'a, 't>> {
        self.open(b"[]")
    }

    fn serialize_tuple(self, _: usize) -> Result<Container<'a, 't>> {
        self.open(b"[]")
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Container<'a, 't>> {
        self.open(b"{}")
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Container<'a, 't>> {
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
struct Container<'a, 't> {
    stage: &'a mut Staging<'t>,
    start: usize,
    brackets: [u8; 2],
}

impl Container<'_, '_> {
    #[inline(always)]
    fn push_item(&mut self, item: &(impl Serialize + ?Sized)) -> Result<()> {
        self.stage.push([b","]);
        item.serialize(JsonSerializer::<false>(self.stage))
    }

    #[inline]
    fn close(self) -> Result<()> {
        let Staging { buffer, len, text } = &mut *self.stage;
        let [opening, closing] = self.brackets;
        match self.start.checked_sub(text.len()) {
            None => text[self.start] = opening,
            Some(staged) if staged < *len => buffer[staged] = opening,
            Some(_) => self.stage.push([&[opening]]),
        }
        self.stage.push([&[closing]]);
        Ok(())
    }
}

macro_rules! container {
    ($trait:ident { $($methods:item)* }) => {
        impl $trait for Container<'_, '_> {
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
        key.serialize(JsonSerializer::<true>(self.stage))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(JsonSerializer::<false>(self.stage))
    }

    fn serialize_entry<K: Serialize + ?Sized, V: Serialize + ?Sized>(&mut self, key: &K, value: &V) -> Result<()> {
        self.serialize_key(key)?;
        self.serialize_value(value)
    }
});
