//! The numbers and hashes by which rows are known.

use std::{fmt, num::ParseIntError, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::db::Param;

macro_rules! ids {
    ($($(#[$meta:meta])* $name:ident;)*) => {$(
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub i64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, ParseIntError> {
                text.parse().map(Self)
            }
        }

        impl From<$name> for i64 {
            fn from(id: $name) -> Self {
                id.0
            }
        }

        impl From<$name> for Param<'_> {
            fn from(id: $name) -> Self {
                id.0.into()
            }
        }

        impl From<Option<$name>> for Param<'_> {
            fn from(id: Option<$name>) -> Self {
                id.map(i64::from).into()
            }
        }
    )*};
}

ids! {
    /// A run. Later runs have higher numbers.
    RunId;
    /// A resource of a portal, the same in every run. Keys start from 1.
    ResourceKey;
    /// A document.
    DocumentId;
}

/// 128 bits that stand for a value, in hexadecimal.
pub(crate) fn fingerprint(value: &impl Serialize) -> String {
    blake3::hash(to_json(value).as_bytes()).to_hex()[..32].to_owned()
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every map of ours has text for keys")
}
