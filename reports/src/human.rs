//! Figures as people write them.
//!
//! ```
//! use jhound_reports::human::{count, list, plural, size};
//!
//! assert_eq!([count(1234567), size(999), size(1_260_000)], ["1,234,567", "999 B", "1.3 MB"]);
//! assert_eq!([plural(1, "row"), plural(2000, "row"), plural(2, "family")], ["1 row", "2,000 rows", "2 families"]);
//! assert_eq!(list(["a", "b", "c", "d"], 2), "a, b and 2 more");
//! ```

use std::fmt::Display;

pub use jhound_analyzer::words::{count, percent, plural};

/// Bytes, in powers of a thousand.
pub fn size(bytes: u64) -> String {
    if bytes < 1000 {
        return format!("{bytes} B");
    }
    let mut value = bytes as f64 / 1000.0;
    let mut unit = 0;
    while value >= 999.5 {
        value /= 1000.0;
        unit += 1;
    }
    let decimals = usize::from(value < 9.95);
    format!("{value:.decimals$} {}B", ["k", "M", "G", "T", "P", "E"][unit])
}

/// A measured or computed number, to about five significant digits.
pub fn decimal(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        1e-4..1e15 => {
            let decimals = (4.0 - number.abs().log10().floor()).max(0.0) as usize;
            let written = format!("{number:.decimals$}");
            if decimals == 0 { written } else { written.trim_end_matches('0').trim_end_matches('.').into() }
        }
        _ => format!("{number:.3e}"),
    }
}

/// The first `most` items, and how many more there are.
pub fn list(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut named: Vec<_> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match items.count() {
        0 => {}
        more => named.push(format!("{} more", count(more as u64))),
    }
    match named.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => named.concat(),
    }
}
