//! Who may see a thing.

use serde::{Deserialize, Serialize};

/// Who may see a thing: a resource, or a profile, finding or change that was drawn from one.
///
/// It also says how much a run or a reader is cleared to see. In JSON and SQL it is the boolean `private`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "bool", into = "bool")]
pub enum Visibility {
    /// Anyone.
    #[default]
    Public,
    /// Only someone who holds the portal's token, or who asks for private datasets.
    Private,
}

impl Visibility {
    /// Private if `is_private`, and otherwise public.
    pub fn private_if(is_private: bool) -> Self {
        if is_private { Self::Private } else { Self::Public }
    }

    /// Whether it is kept from the public.
    pub fn is_private(self) -> bool {
        self == Self::Private
    }

    /// The visibility of what is drawn from two things, which would give away either.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        self.max(other)
    }

    /// Whether a run or a reader with this `clearance` may see the thing.
    pub fn is_within(self, clearance: Self) -> bool {
        self <= clearance
    }

    /// Whether the values of its data may be stored, and not only their counts and types.
    pub fn allows_values(self) -> bool {
        self == Self::Public
    }
}

impl From<bool> for Visibility {
    fn from(is_private: bool) -> Self {
        Self::private_if(is_private)
    }
}

impl From<Visibility> for bool {
    fn from(visibility: Visibility) -> Self {
        visibility.is_private()
    }
}
