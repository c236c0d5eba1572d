//! What a format puts round the fields of a row, such as a feature's `type` and `properties`.
//!
//! Each document's rows lose their envelope before the shapes are merged. So a feature's property and a flat record's
//! member have one path, and one column. The tree then gets one more node for each kind of envelope, which leads from
//! the keys as they are written to the nodes of that bare row.

use jhound_analyzer::{Kind, Profile, formats};

use crate::{
    plan::tree::{Members, Node, Object, Tree},
    shape::Shape,
};

/// The members under which formats keep a row's own fields.
pub const WRAPPERS: [&str; 3] = ["properties", "attributes", "fields"];
pub const GEOMETRY: &str = "geometry";
/// The members that make up the geometry, in a row that is one.
const GEOMETRY_PARTS: [&str; 4] = ["type", "coordinates", "arcs", "geometries"];
/// A feature's own members, and the keys that keep them apart from its properties.
const RENAMED: [(&str, &str); 2] = [("id", "feature_id"), ("bbox", "feature_bbox")];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Envelope {
    wrapper: Option<&'static str>,
    rows: Rows,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Rows {
    Records,
    /// Each has a `geometry`.
    Features,
    /// The same, and the `type` of each is `Feature`.
    GeojsonFeatures,
    /// Each is a geometry, as in TopoJSON.
    Geometries,
}

impl Envelope {
    /// Takes the envelope, if there is one, from the shape of a document's rows.
    pub fn remove(row: &mut Shape, profile: &Profile) -> Option<Self> {
        let features = profile.geo.as_ref().map_or(0, |geo| geo.features);
        let is_geometry = formats::is_geometry(None, |key| row.keys.contains_key(key));
        let rows = match profile.kind {
            _ if row.objects == 0 => return None,
            _ if features >= row.objects && row.keys.contains_key("type") => Rows::GeojsonFeatures,
            Kind::Esri => Rows::Features,
            Kind::Geojson | Kind::Topojson if is_geometry => Rows::Geometries,
            Kind::Geojson => Rows::Features,
            _ => Rows::Records,
        };
        let wraps = |key: &&str| {
            let is_plain = |it: &Shape| it.entries.is_none() && it.items.is_none() && it.scalars.types() == 0;
            row.keys.get(*key).is_some_and(|it| is_plain(it) && (it.objects > 0 || rows != Rows::Records))
        };
        let envelope = Self { wrapper: WRAPPERS.into_iter().find(wraps), rows };
        if envelope.wrapper.is_none() && rows == Rows::Records {
            return None;
        }
        for (key, member) in std::mem::take(&mut row.keys) {
            if Some(key.as_str()) == envelope.wrapper {
                member.keys.into_iter().for_each(|(key, member)| row.keys.entry(key).or_default().merge(member));
            } else if envelope.is_part(&key) || (key == GEOMETRY && rows != Rows::Records) {
                row.keys.entry(GEOMETRY.into()).or_default().is_spatial = true;
            } else if !envelope.is_constant(&key) {
                row.keys.entry(envelope.bare_key(&key).into()).or_default().merge(member);
            }
        }
        Some(envelope)
    }

    fn is_part(self, key: &str) -> bool {
        self.rows == Rows::Geometries && GEOMETRY_PARTS.contains(&key)
    }

    fn is_constant(self, key: &str) -> bool {
        self.rows == Rows::GeojsonFeatures && key == "type"
    }

    fn bare_key(self, key: &str) -> &str {
        let renamed = RENAMED.into_iter().find(|(own, _)| *own == key && self.rows != Rows::Records);
        renamed.map_or(key, |(_, bare)| bare)
    }

    /// Adds the node of a row in this envelope, given that of the bare row.
    pub fn add_node(self, tree: &mut Tree, bare: usize) -> usize {
        let Node { field, array, object: Some(Object::Members(inside)), .. } = &tree.nodes[bare] else { return bare };
        let row = Node { field: *field, array: *array, ..Node::default() };
        let inside = inside.clone();
        let geometry = inside.get(GEOMETRY).and_then(|&node| tree.nodes[node].field);
        let mut add = |node| {
            tree.nodes.push(node);
            tree.nodes.len() - 1
        };
        let mut members = Members::default();
        for key in inside.keys().map(String::as_str).chain(RENAMED.map(|(own, _)| own)) {
            if let Some(&node) = inside.get(self.bare_key(key)) {
                members.insert(key.into(), node);
            }
        }
        for key in GEOMETRY_PARTS {
            if self.is_part(key) {
                members.insert(key.into(), add(Node { path: key.into(), part_of: geometry, ..Node::default() }));
            } else if self.is_constant(key) {
                members.insert(key.into(), add(Node { is_constant: true, ..Node::default() }));
            }
        }
        if let Some(wrapper) = self.wrapper {
            let object = Some(Object::Members(inside));
            members.insert(wrapper.into(), add(Node { object, skips_empty: true, ..Node::default() }));
        }
        add(Node { object: Some(Object::Members(members)), ..row })
    }
}
