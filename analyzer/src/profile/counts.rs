//! Values counted by type.

use std::cmp::Reverse;

use jhound_model::stable_names;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::words::percent;

stable_names! {
    /// The six types of JSON.
    pub enum Type {
        /// `{…}`
        Object,
        /// `[…]`
        Array,
        /// `"…"`
        String,
        /// `1.5`
        Number,
        /// `true` or `false`
        Boolean,
        /// `null`
        Null,
    }
}

impl Type {
    pub(crate) const NOT_NULL: [Self; 5] = [Self::Object, Self::Array, Self::String, Self::Number, Self::Boolean];

    /// The name in a type mix.
    pub fn short_name(self) -> &'static str {
        ["obj", "arr", "str", "num", "bool", "null"][self as usize]
    }
}

/// Values by type, and the strings that spell another type.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// All values.
    pub value_count: u64,
    /// Objects.
    pub object_count: u64,
    /// Arrays.
    pub array_count: u64,
    /// Strings.
    pub string_count: u64,
    /// Numbers.
    pub number_count: u64,
    /// `true` and `false`.
    pub boolean_count: u64,
    /// Explicit nulls.
    pub null_count: u64,
    /// Strings that spell a number, codes such as `"007"` among them.
    pub numeric_strings: u64,
    /// Strings that spell `true` or `false`.
    pub boolean_strings: u64,
    /// `""`.
    pub empty_strings: u64,
}

impl Counts {
    /// How many values have this type.
    pub fn of(&self, kind: Type) -> u64 {
        match kind {
            Type::Object => self.object_count,
            Type::Array => self.array_count,
            Type::String => self.string_count,
            Type::Number => self.number_count,
            Type::Boolean => self.boolean_count,
            Type::Null => self.null_count,
        }
    }

    /// The types that were seen, the commonest first.
    pub fn types(&self) -> Vec<(Type, u64)> {
        let mut seen: Vec<_> = Type::VARIANTS.iter().map(|&kind| (kind, self.of(kind))).filter(|t| t.1 > 0).collect();
        seen.sort_by_key(|&(_, count)| Reverse(count));
        seen
    }

    /// The type mix, such as `num 67% · str 33%`, or `num` where there is one type.
    pub fn mix(&self) -> String {
        let share =
            |&(kind, count): &(Type, u64)| format!("{} {}", kind.short_name(), percent(count, self.value_count));
        match &self.types()[..] {
            [(only, _)] => only.short_name().into(),
            types => types.iter().map(share).collect::<Vec<_>>().join(" · "),
        }
    }
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.value_count += other.value_count;
        self.object_count += other.object_count;
        self.array_count += other.array_count;
        self.string_count += other.string_count;
        self.number_count += other.number_count;
        self.boolean_count += other.boolean_count;
        self.null_count += other.null_count;
        self.numeric_strings += other.numeric_strings;
        self.boolean_strings += other.boolean_strings;
        self.empty_strings += other.empty_strings;
    }
}
