//! Which resources a reader is looking at.

use crate::{RunId, Visibility};

/// Which resources to look at. The default is the latest check of every public resource of every portal.
#[derive(Debug, Clone, Default)]
pub struct Scope {
    /// Only this portal, as the view `runs` names it.
    pub portal: Option<String>,
    /// The checks of this run, in place of the latest.
    pub run: Option<RunId>,
    /// How much the reader may see.
    pub clearance: Visibility,
}
