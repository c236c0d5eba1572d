//! What each rule means, for someone who has never seen its name.

use jhound_analyzer::{ChangeKind, Rule};
use jhound_model::Cause;

use crate::rules::*;

/// The rules that are no cause, no change and no rule of the analyzer.
const OTHERS: &[(&str, &str)] = &[
    (HOST_DOWN.name, "The server cannot be reached."),
    (PORTAL_DOWN.name, "The portal is down."),
    (LISTING_INCOMPLETE.name, "Only a part of the catalogue could be read."),
    (CATALOGUE_SHRANK.name, "The catalogue has lost many datasets."),
    (NOT_GEOJSON.name, "The file is labelled GeoJSON, and is other JSON."),
    (LINES_AS_JSON.name, "The file is JSON Lines, but is named as plain JSON."),
    (STALE.name, "The data is no longer being updated."),
    (NULLS_JUMPED.name, "A field is empty far more often than it was."),
    (VALUES_JUMPED.name, "A field's numbers have moved tenfold or more."),
    (DATES_RESPELLED.name, "A field spells its dates in a new way."),
    (BOUNDS_MOVED.name, "The positions lie elsewhere than they did."),
    (ROWS_DWINDLED.name, "Under half of the rows are left."),
    (SCHEMA_VIOLATED.name, "The data does not fit its schema."),
];

/// A sentence for the name of a finding's rule, or of a change. None for an operator's own check.
pub fn meaning(name: &str) -> Option<&'static str> {
    let other = || OTHERS.iter().find(|(own, _)| *own == name).map(|&(_, meaning)| meaning);
    let of_analyzer = || name.parse().ok().map(Rule::meaning).or_else(|| name.parse().ok().map(of_change));
    other().or_else(|| name.parse().ok().map(Cause::meaning)).or_else(of_analyzer)
}

fn of_change(change: ChangeKind) -> &'static str {
    match change {
        ChangeKind::RowsMoved => "The rows have moved.",
        ChangeKind::RowCountCollapsed => "Most or all of the rows are gone.",
        ChangeKind::FieldRemoved => "A field is gone.",
        ChangeKind::FieldRetyped => "A field has another type.",
        ChangeKind::BecameOptional => "A field is no longer in every row.",
        ChangeKind::GeometryChanged => "The geometries are of another type.",
        ChangeKind::FieldAdded => "A field is new.",
        ChangeKind::BecameRequired => "A field is now in every row.",
        ChangeKind::BecameNull => "A field now holds only nulls.",
        ChangeKind::TypesNarrowed => "A field has fewer types.",
        ChangeKind::IntegersBecameDecimals => "Whole numbers now have decimals.",
        ChangeKind::ResourceAdded => "The resource is new.",
        ChangeKind::ResourceRemoved => "The resource is gone.",
        ChangeKind::MemberAdded => "The archive has a new file.",
        ChangeKind::MemberRemoved => "The archive has lost a file.",
        ChangeKind::ResourceBroke => "The resource has broken.",
        ChangeKind::ResourceMended => "The resource is usable again.",
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_rule_has_a_meaning() {
        let lacking: Vec<_> = crate::rules::names().filter(|name| super::meaning(name).is_none()).collect();
        assert_eq!(lacking, [""; 0]);
    }
}
