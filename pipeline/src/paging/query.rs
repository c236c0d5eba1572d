//! Reading and changing the query of an address. What is not changed keeps its spelling, which a signature may need.

use url::{Url, form_urlencoded};

/// Parameters that say how many rows are wanted. Others, such as `per_page`, only say how many at a time.
const LIMITS: [&str; 7] = ["limit", "$limit", "$top", "resultRecordCount", "maxFeatures", "count", "rows"];

/// The most rows that an address asks for, if its user typed it.
pub(crate) fn row_limit(address: &str) -> Option<u64> {
    let url: Url = address.parse().ok()?;
    LIMITS.iter().find_map(|name| url.number(name))
}

/// The same for a publisher's address, whose limit is mostly a page's size. Only OData's `$top` never is.
pub(crate) fn publishers_row_limit(address: &str) -> Option<u64> {
    address.parse::<Url>().ok()?.number("$top")
}

/// Names are matched in any case, as WFS and ArcGIS do.
pub(super) trait Query: Sized {
    /// An empty value counts as none.
    fn get(&self, name: &str) -> Option<String>;

    fn without(&self, names: &[&str]) -> Self;

    fn with(&self, name: &str, value: impl ToString) -> Self;

    fn number(&self, name: &str) -> Option<u64> {
        self.get(name)?.trim().parse().ok()
    }

    fn is_set(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| !value.eq_ignore_ascii_case("false"))
    }

    /// With an order that ends in a unique field, without which offsets may skip some rows and repeat others.
    fn ordered_by(&self, name: &str, field: &str) -> Self {
        match self.get(name) {
            None => self.with(name, field),
            Some(order) if order.split([',', ' ']).any(|word| word.eq_ignore_ascii_case(field)) => {
                self.with(name, order)
            }
            Some(order) => self.with(name, format!("{order},{field}")),
        }
    }
}

impl Query for Url {
    fn get(&self, name: &str) -> Option<String> {
        let mut pairs = self.query_pairs().filter(|(_, value)| !value.is_empty());
        pairs.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.into_owned())
    }

    fn without(&self, names: &[&str]) -> Self {
        let is_named = |pair: &str| {
            form_urlencoded::parse(pair.as_bytes())
                .any(|(key, _)| names.iter().any(|name| key.eq_ignore_ascii_case(name)))
        };
        let pairs = self.query().unwrap_or_default().split('&');
        let query = pairs.filter(|pair| !pair.is_empty() && !is_named(pair)).collect::<Vec<_>>().join("&");
        let mut url = self.clone();
        url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
        url
    }

    fn with(&self, name: &str, value: impl ToString) -> Self {
        let mut url = self.without(&[name]);
        url.query_pairs_mut().append_pair(name, &value.to_string());
        url
    }
}
