//! TopoJSON: geometries that share their arcs.

use super::Format;
use crate::{Layout, Path, Step, outline::Cursor};

pub(super) struct TopoJson;

/// In a topology, the member that holds all positions. In a geometry, the one that holds their indexes.
pub(crate) const ARCS: &str = "arcs";

impl Format for TopoJson {
    fn title(&self, _: Layout) -> &'static str {
        "TopoJSON"
    }

    fn fits(&self, root: Cursor<'_>) -> bool {
        root.text("type").is_some_and(|name| name == "Topology")
    }

    /// The geometries of all its objects.
    fn rows(&self, root: Cursor<'_>) -> Option<Path> {
        let mut collections = root.get("objects")?.children().filter_map(|object| object.items_of("geometries"));
        let mut path = collections.next()?;
        if collections.next().is_some() {
            path.0[1] = Step::Entry;
        }
        Some(path)
    }

    fn data_member(&self) -> Option<&'static str> {
        Some("properties")
    }

    fn may_hold_geojson(&self) -> bool {
        false
    }
}
