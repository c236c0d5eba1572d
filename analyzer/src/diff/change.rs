//! One difference between two versions of a document.

use std::fmt;

use jhound_model::stable_names;
use serde::{Deserialize, Serialize};

use crate::Profile;

/// One difference in shape. It displays as a sentence, which may quote keys and so is not safe to print as it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// What happened.
    pub change: ChangeKind,
    /// The field that it happened to.
    pub path: Option<String>,
    /// How it was: a type, a share, a place or a count. Never a value of the data.
    pub old_value: Option<String>,
    /// How it is now.
    pub new_value: Option<String>,
    /// A program that read the old version may fail on the new one.
    pub breaking: bool,
}

stable_names! {
    /// What happened to a document, or to the resource that holds it.
    pub enum ChangeKind {
        /// The rows are at another path.
        RowsMoved,
        /// No rows are left, or fewer than half of ten or more.
        RowCountCollapsed,
        /// A key is gone. That is breaking if it was required.
        FieldRemoved,
        /// A field holds a type that it did not hold before.
        FieldRetyped,
        /// A required key is missing from some objects.
        BecameOptional,
        /// GeoJSON has a new type of geometry. That is breaking if none of the old types is left.
        GeometryChanged,
        /// A key is new.
        FieldAdded,
        /// An optional key is now in every object.
        BecameRequired,
        /// A field that held values holds only nulls.
        BecameNull,
        /// A field of several types holds fewer.
        TypesNarrowed,
        /// A field of integers holds decimals.
        IntegersBecameDecimals,
        /// A catalogue lists a resource that it did not list before.
        ResourceAdded,
        /// It no longer lists one.
        ResourceRemoved,
        /// A zip or a folder has a new member.
        MemberAdded,
        /// It has lost one.
        MemberRemoved,
        /// A resource that was usable is broken.
        ResourceBroke,
        /// A resource that was broken is usable.
        ResourceMended,
    }
}

impl Change {
    /// A harmless change with no path or values.
    pub fn bare(change: ChangeKind) -> Self {
        Self { change, path: None, old_value: None, new_value: None, breaking: false }
    }

    pub(super) fn of_rows(change: ChangeKind, profile: &Profile, old_value: String, new_value: String) -> Self {
        let old_value = Some(old_value);
        let new_value = Some(new_value);
        Self { change, path: profile.rows_path.as_ref().map(ToString::to_string), old_value, new_value, breaking: true }
    }

    /// What the publisher can do about a breaking change, in a line.
    pub fn fix(&self) -> &'static str {
        match self.change {
            ChangeKind::RowCountCollapsed => "Check that the export ran to its end.",
            _ => "Restore the old shape, or tell the readers of this data and publish the new shape beside it.",
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use ChangeKind::*;
        let [path, old, new] = [&self.path, &self.old_value, &self.new_value].map(|text| text.as_deref().unwrap_or(""));
        match self.change {
            RowsMoved => write!(f, "the rows moved from {old} to {new}"),
            RowCountCollapsed => write!(f, "the rows fell from {old} to {new}"),
            FieldRemoved => write!(f, "{path} ({old}) is gone"),
            FieldAdded => write!(f, "{path} ({new}) is new"),
            BecameOptional => write!(f, "{path} was always there, and is now in {new} of objects"),
            BecameRequired => write!(f, "{path} was in {old} of objects, and is now always there"),
            FieldRetyped | TypesNarrowed | BecameNull | IntegersBecameDecimals => {
                write!(f, "{path} was {old}, and is now {new}")
            }
            GeometryChanged => write!(f, "the geometries were {old}, and are now {new}"),
            ResourceAdded => f.write_str("it is newly listed"),
            ResourceRemoved => f.write_str("it is no longer listed"),
            MemberAdded => f.write_str("the file is new"),
            MemberRemoved => f.write_str("the file is gone"),
            ResourceBroke => write!(f, "it was usable, and is now {new}"),
            ResourceMended => write!(f, "it was {old}, and is now usable"),
        }
    }
}
