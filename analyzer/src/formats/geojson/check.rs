//! GeoJSON's figures, and its breaches of RFC 7946's structure.

use std::fmt::Display;

use strum::VariantArray;

use crate::{
    Error, FieldPath, Geo, Kind, Rule, Step, Type,
    explain::{Claim, DraftFindings, Listing, subject},
    formats::bounds::Positions,
    outline::Cursor,
    tally::{GeoTally, GeoType, Member, NodeId},
    values::Seen,
    walk::FoundRow,
    words::{self, plural},
};

/// What may stand at a path.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    /// Anything, so only the objects that are GeoJSON are checked.
    Free,
    /// The root of what was plainly meant to be GeoJSON.
    Root,
    Feature,
    Geometry,
    GeometryOrNull,
}

/// The figures of any GeoJSON in a document, and where it lies. Its findings go to `drafts`.
pub(crate) fn describe(listing: &Listing<'_>, kind: Kind, drafts: &mut DraftFindings) -> Option<(Geo, Positions)> {
    let outline = listing.outline;
    if !kind.format().may_hold_geojson() {
        return None;
    }
    let mut checker = Checker {
        geo: Geo::default(),
        drafts,
        listing,
        shows_values: outline.shows_values,
        is_geojson: false,
        positions: Positions::default(),
    };
    let root = outline.root();
    let mut pending =
        vec![(root, if outline.is_one_object && is_meant_as_geojson(root) { Slot::Root } else { Slot::Free })];
    while let Some((at, slot)) = pending.pop() {
        if slot != Slot::Free || at.geo.as_ref().is_some_and(|tally| tally.any_whole()) {
            checker.check(at, slot, &mut pending);
        } else {
            let waiting = pending.len();
            pending.extend(at.children().map(|child| (child, Slot::Free)));
            pending[waiting..].reverse();
        }
    }
    let bbox = checker.positions.corners().filter(|_| outline.shows_values);
    let code = checker.geo.crs.as_ref().and_then(|name| name.rsplit([':', '/']).next()?.parse().ok());
    checker.is_geojson.then_some((Geo { bbox, ..checker.geo }, checker.positions.in_system(code)))
}

fn is_meant_as_geojson(root: Cursor<'_>) -> bool {
    let has_known_type = root.geo.as_ref().is_some_and(|tally| !tally.untyped.any());
    let is_misnamed =
        root.get("type").is_some() && (root.has("coordinates", Type::Array) || root.has("features", Type::Array));
    let is_only = |keys: &[&str]| root.children().all(|member| member.key().is_some_and(|key| keys.contains(&key)));
    let is_plain = is_only(&["type", "features", "coordinates", "bbox", "crs", "name"])
        || root.get("features[].geometry").is_some();
    has_known_type
        || (is_misnamed && is_plain)
        || (root.has("coordinates", Type::Array) && is_only(&["coordinates", "bbox"]))
}

struct Checker<'a> {
    geo: Geo,
    drafts: &'a mut DraftFindings,
    listing: &'a Listing<'a>,
    shows_values: bool,
    is_geojson: bool,
    positions: Positions,
}

impl Checker<'_> {
    fn check<'o>(&mut self, at: Cursor<'o>, slot: Slot, pending: &mut Vec<(Cursor<'o>, Slot)>) {
        match slot {
            Slot::Feature => self.expect(at, &[Type::Object], "a feature"),
            Slot::Geometry => self.expect(at, &[Type::Object], "a geometry"),
            Slot::GeometryOrNull => self.expect(at, &[Type::Object, Type::Null], "a geometry or null"),
            Slot::Free | Slot::Root => {}
        }
        if slot == Slot::GeometryOrNull {
            let nulls = at.seen(Type::Null);
            self.geo.null_geometries += nulls.count;
            self.report(Rule::GeojsonNoGeometry, at, nulls, "no location");
        }
        let Some(tally) = at.node().geo.as_deref() else { return };
        self.is_geojson |= tally.any_whole();
        self.check_objects(at, tally, slot);

        let has = |kind: GeoType| tally.whole[kind as usize].any() || tally.lacking[kind as usize].any();
        let collections = [
            (has(GeoType::FeatureCollection) || (slot == Slot::Root && tally.untyped.any()), "features", Slot::Feature),
            (has(GeoType::GeometryCollection), "geometries", Slot::Geometry),
        ];
        for (key, slot) in collections.into_iter().filter_map(|(applies, key, slot)| applies.then_some((key, slot))) {
            let Some(member) = at.get(key) else { continue };
            self.expect(member, &[Type::Array], "an array");
            pending.extend(member.item().map(|item| (item, slot)));
        }
        if has(GeoType::Feature) || slot == Slot::Feature {
            pending.extend(at.get("geometry").map(|geometry| (geometry, Slot::GeometryOrNull)));
            if let Some(properties) = at.get("properties") {
                self.expect(properties, &[Type::Object, Type::Null], "an object or null");
            }
            if let Some(id) = at.get("id") {
                self.expect(id, &[Type::String, Type::Number, Type::Null], "a string or a number");
            }
        }
        let has_positions = GeoType::VARIANTS.iter().any(|&kind| kind.needs().0 == Member::COORDINATES && has(kind));
        if let Some(coordinates) = at.get("coordinates").filter(|_| has_positions) {
            self.check_coordinates(coordinates);
        }
        if let Some(bbox) = at.get("bbox") {
            self.check_bbox(bbox);
        }
        if let Some(crs) = at.get("crs") {
            let name = crs.text("properties.name");
            let is_redundant = name.as_deref().is_some_and(is_wgs84);
            let name = name.filter(|_| self.shows_values);
            if !is_redundant {
                let system = name.as_deref().unwrap_or("a coordinate system");
                self.drafts.add(Rule::GeojsonLegacyCrs, self.listed_path(crs).as_ref(), crs.seen(Type::Object), || {
                    format!("The document names {system} in a crs member, which many programs ignore")
                });
            }
            self.geo.crs = self.geo.crs.take().or(name);
        }
    }

    fn check_objects(&mut self, at: Cursor<'_>, tally: &GeoTally, slot: Slot) {
        if slot != Slot::Free {
            self.report(Rule::GeojsonType, at, tally.untyped, "an object with no known type");
        }
        for &kind in GeoType::VARIANTS {
            let whole = tally.whole[kind as usize];
            let lacking = tally.lacking[kind as usize];
            let name: &str = kind.into();
            let belongs = match slot {
                Slot::Free | Slot::Root => true,
                Slot::Feature => kind == GeoType::Feature,
                Slot::Geometry | Slot::GeometryOrNull => kind.is_geometry(),
            };
            if !belongs {
                self.report(
                    Rule::GeojsonType,
                    at,
                    [whole, lacking].into_iter().sum(),
                    format_args!("a {name} where none may stand"),
                );
            }
            self.report(Rule::GeojsonMember, at, lacking, format_args!("a {name} without {}", kind.needs().1));
            if kind == GeoType::Feature {
                self.geo.features += whole.count;
            } else if kind.is_geometry() && whole.any() {
                *self.geo.geometry_types.entry(name.into()).or_default() += whole.count;
            }
        }
        self.geo.empty_geometries += tally.empty.count;
        let faults = [
            (Rule::GeojsonMember, tally.without_properties, "a Feature without properties"),
            (Rule::GeojsonCoordinates, tally.bad_nesting, "coordinates nested too deep or too shallow for the type"),
            (Rule::GeojsonCoordinates, tally.bad_positions, "a point with fewer than two numbers"),
            (Rule::GeojsonCoordinates, tally.short_lines, "a line with fewer than the two points that it needs"),
            (Rule::GeojsonCoordinates, tally.short_rings, "a polygon with fewer than the four points that it needs"),
            (Rule::GeojsonNoGeometry, tally.empty, "a shape with no position"),
        ];
        for (rule, seen, detail) in faults {
            self.report(rule, at, seen, detail);
        }
    }

    fn check_coordinates(&mut self, coordinates: Cursor<'_>) {
        self.expect(coordinates, &[Type::Array], "an array");
        let strangers = std::iter::successors(coordinates.item(), |at| at.item())
            .map(|at| other_than(at, &[Type::Array, Type::Number]));
        self.report(
            Rule::GeojsonCoordinates,
            coordinates,
            strangers.sum(),
            "something other than a number in a position",
        );
        self.positions.add_arrays(coordinates);
        let mut outside = Seen::default();
        for numbers in std::iter::successors(coordinates.item(), |at| at.item()).filter_map(|at| at.node().numbers()) {
            outside += numbers.out_of_range;
        }
        self.geo.positions_out_of_range += outside.count;
        self.report(
            Rule::GeojsonOutOfRange,
            coordinates,
            outside,
            "coordinates that cannot be longitudes and latitudes",
        );
    }

    fn check_bbox(&mut self, bbox: Cursor<'_>) {
        let arrays = bbox.seen(Type::Array);
        let lengths = bbox.counts.array_lengths.0;
        self.report(
            Rule::GeojsonBbox,
            bbox,
            other_than(bbox, &[Type::Array, Type::Null]),
            "something other than an array",
        );
        let strangers = bbox.item().map(|item| other_than(item, &[Type::Number])).unwrap_or_default();
        self.report(Rule::GeojsonBbox, bbox, strangers, "an item that is not a number");
        if arrays.any() && (lengths.min < 4 || (lengths.min | lengths.max | lengths.total) % 2 == 1) {
            // Only the range of the lengths is known, so with several the first at fault cannot be pointed to.
            let path = self.listed_path(bbox);
            let claim = "A bbox does not have two numbers for each axis".to_owned();
            if lengths.min == lengths.max {
                self.drafts.add(Rule::GeojsonBbox, path.as_ref(), arrays, || claim);
            } else {
                self.drafts.add_unplaced(Rule::GeojsonBbox, path.as_ref(), claim);
            }
        }
    }

    /// None for the root, and for a path that is past a limit.
    fn listed_path(&self, at: Cursor<'_>) -> Option<FieldPath> {
        (at.id != NodeId::ROOT && self.listing.is_listed(at.id)).then(|| at.path().into())
    }

    fn expect(&mut self, at: Cursor<'_>, allowed: &[Type], wanted: &str) {
        self.report(Rule::GeojsonMember, at, other_than(at, allowed), format_args!("something other than {wanted}"));
    }

    fn report(&mut self, rule: Rule, at: Cursor<'_>, seen: Seen, fault: impl Display) {
        if !seen.any() {
            return;
        }
        let path = self.listed_path(at);
        // Inside the features, a path is said from the feature, as the list of fields says it.
        let name = path.as_deref().map(|path| path.rsplit_once("features[].").map_or(path, |(_, inside)| inside));
        let subject = name.map_or_else(|| "The document".into(), |name| subject(at, name));
        let times = if seen.count > 1 { format!(" in {}", plural(seen.count, "place")) } else { String::new() };
        let text = format!("{subject} has {fault}{times}");
        // A GIS shows no lines, and many files are a single line.
        let claim = || match rule {
            Rule::GeojsonCoordinates => Claim::pointing_to(text, feature_at(at, seen)),
            _ => Claim::with_example(text, at, seen),
        };
        self.drafts.add(rule, path.as_ref(), seen, claim);
    }
}

/// The feature of a collection in which the first of some values stands, by its number from 1.
fn feature_at(at: Cursor<'_>, seen: Seen) -> Option<String> {
    let outline = at.outline();
    let features = [Step::Key("features".into()), Step::Item];
    let offset = seen.first().filter(|_| outline.is_one_object && at.path().0.starts_with(&features))?;
    let mut number = 0;
    let count = |feature: FoundRow| {
        number += u64::from(feature.span.start <= offset);
        Ok::<_, Error>(())
    };
    outline.document.find_rows(outline.layout, &features, count).ok()?;
    Some(format!("feature {}", words::count(number)))
}

/// Whether the name in a `crs` is that of the system which GeoJSON has anyway.
fn is_wgs84(name: &str) -> bool {
    let code = name.rsplit([':', '/']).next().unwrap_or(name);
    ["4326", "4979", "CRS84", "CRS84h", "WGS84", "WGS 84"].iter().any(|known| code.eq_ignore_ascii_case(known))
}

fn other_than(at: Cursor<'_>, allowed: &[Type]) -> Seen {
    Type::VARIANTS.iter().filter(|kind| !allowed.contains(kind)).map(|&kind| at.seen(kind)).sum()
}
