//! What several crates need in order to write for people: counts, advice, and cells of a spreadsheet.

use std::io;

/// A whole number with grouped digits.
pub fn count(number: u64) -> String {
    let mut digits = itoa::Buffer::new().format(number).to_owned();
    for at in (1..digits.len().saturating_sub(2)).rev().step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// A count and a regular English noun.
pub fn plural(number: u64, noun: &str) -> String {
    let after_consonant = |stem: &&str| !stem.ends_with(['a', 'e', 'o', 'u']);
    let (stem, ending) = match noun.strip_suffix('y').filter(after_consonant) {
        _ if number == 1 => (noun, ""),
        Some(stem) => (stem, "ies"),
        None if noun.ends_with(['s', 'x']) || noun.ends_with("ch") => (noun, "es"),
        None => (noun, "s"),
    };
    [&count(number), " ", stem, ending].concat()
}

/// A share in whole per cent that says `0%` only of none and `100%` only of all.
///
/// ```
/// use jhound_analyzer::words::percent;
///
/// assert_eq!([percent(2, 3), percent(1, 900), percent(899, 900)], ["67%", "<1%", ">99%"]);
/// ```
pub fn percent(part: u64, whole: u64) -> String {
    match (part as f64 * 100.0 / whole.max(1) as f64).round() as u64 {
        0 if part > 0 => "<1%".into(),
        100 if part < whole => ">99%".into(),
        share => format!("{share}%"),
    }
}

/// What to do about an error of the operating system, to follow its message. Empty where nothing is sure to help.
pub fn remedy(error: &io::Error) -> &'static str {
    use io::ErrorKind::*;
    match error.kind() {
        _ if error.raw_os_error().is_none() => "",
        // `ENFILE` and `EMFILE` have no kind.
        _ if cfg!(unix) && matches!(error.raw_os_error(), Some(23 | 24)) => "; raise the limit with `ulimit -n`",
        OutOfMemory => "; give jhound more memory",
        NotFound | NotADirectory => "; check the path",
        IsADirectory => "; name a file",
        PermissionDenied | ReadOnlyFilesystem => "; check its permissions, or name another place",
        StorageFull | QuotaExceeded | FileTooLarge => "; free some space and try again",
        _ => "",
    }
}

/// Whether a spreadsheet would run a cell of CSV, where it should show it. A negative number is only shown.
pub fn is_formula(cell: &str) -> bool {
    let is_number = |digits: &str| digits.starts_with(|c: char| c.is_ascii_digit()) && digits.parse::<f64>().is_ok();
    cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        && !cell.strip_prefix('-').is_some_and(is_number)
}
