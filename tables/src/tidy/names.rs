//! Names in snake_case that need no quotes in SQLite, PostgreSQL or DuckDB.

use heck::ToSnakeCase;

/// The words that one of those databases does not take for a name.
const RESERVED: &str = "\
    add all alter analyse analyze and anti any array as asc asof asymmetric at authorization autoincrement between \
    binary both by case cast check collate collation column commit concurrently constraint create cross \
    current_catalog current_date current_role current_schema current_time current_timestamp current_user default \
    deferrable delete desc describe distinct do drop else end escape except exists false fetch for foreign freeze from \
    full glob grant group having ilike in index initially inner insert intersect into is isnull join lambda lateral \
    leading left like limit localtime localtimestamp natural not nothing notnull null offset on only or order outer \
    overlaps pivot placing positional primary qualify raise references returning right select semi session_user set show \
    similar some summarize symmetric system_user table tablesample then to trailing transaction true union unique \
    unpack unpivot update user using values variadic verbose when where window with";

/// One key as a word.
pub fn word(key: &str) -> String {
    // A script without capitals has no humps, and its combining marks must not be taken for breaks.
    let parts =
        key.split('_').map(|part| if part.contains(char::is_uppercase) { part.to_snake_case() } else { part.into() });
    let word = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
    if word.is_empty() { "unnamed".into() } else { word }
}

/// A whole name, clear of what SQL would read as a number or a keyword.
pub fn unquoted(name: String) -> String {
    if name.starts_with(char::is_numeric) {
        format!("_{name}")
    } else if RESERVED.split(' ').any(|reserved| reserved == name) {
        format!("{name}_")
    } else {
        name
    }
}
