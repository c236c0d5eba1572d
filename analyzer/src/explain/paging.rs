//! Whether a document is only the first page of its data.

use super::{findings::DraftFindings, rows::FoundRows};
use crate::{Kind, Rule, outline::Outline};

/// Names that can only mean a count of rows. A plain `total` may be a sum, so it counts only where the format says so.
const TOTALS: [&str; 8] = [
    "numberMatched",
    "totalFeatures",
    "total_count",
    "totalCount",
    "totalResults",
    "total_results",
    "nhits",
    "totalItems",
];
const NEXT_LINKS: [&str; 5] = ["next", "links.next", "next_page", "nextPage", "nextLink"];

pub(super) fn check(outline: &Outline<'_>, kind: Kind, rows: &FoundRows, drafts: &mut DraftFindings) {
    let Some(path) = &rows.path else { return };
    let root = outline.root();
    let row_count = outline.matches(&path.0).iter().map(|at| at.value_count()).sum::<u64>();
    let total = match kind.format().total_rows(root) {
        Some(total) => total.first_number(),
        // `[{"page": 1, "pages": 7, "total": 320}, […]]`
        None if root.number("pages") > Some(1.0) && root.get("per_page").is_some() => root.number("total"),
        None => TOTALS.iter().find_map(|name| root.number(name)),
    };
    let links_on = || {
        let has_odata_link = root.children().any(|at| at.key() == Some("@odata.nextLink"));
        has_odata_link || NEXT_LINKS.iter().filter_map(|name| root.text(name)).any(|link| link.starts_with("http"))
    };
    let detail = match total.filter(|&total| total > row_count as f64) {
        Some(total) if outline.shows_values => format!("it has {row_count} rows of {total}"),
        Some(_) => "it says that there are more rows than it has".into(),
        None if root.is_true("exceededTransferLimit") || root.is_true("properties.exceededTransferLimit") => {
            format!("the server stopped at {row_count} rows (exceededTransferLimit)")
        }
        None if total.is_none() && outline.is_one_object && links_on() => "it links to a next page".into(),
        None => return,
    };
    drafts.add_unplaced(Rule::CappedPage, None, 1, detail);
}
