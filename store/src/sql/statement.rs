//! Takes one reading statement out of a user's text.
//!
//! A read-only connection is not enough: `VACUUM INTO` writes a file from one on SQLite, and `COMMIT; INSERT` leaves
//! the transaction on PostgreSQL.

use crate::Problem;

const READING: [&str; 5] = ["select", "with", "values", "table", "explain"];

/// The statement, from its first word. Comments before it are cut, since the two databases end them differently.
pub(crate) fn query(text: &str, is_sqlite: bool) -> Result<&str, Problem> {
    let text = skip_blanks(text);
    let opened = text.trim_start_matches(|c: char| c == '(' || c.is_ascii_whitespace());
    let word = opened.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    if !READING.iter().any(|reading| word.eq_ignore_ascii_case(reading)) {
        return Err(Problem::NotAQuery);
    }
    if is_sqlite { only_statement(text) } else { Ok(text) }
}

/// By the rules of SQLite's tokenizer.
fn only_statement(text: &str) -> Result<&str, Problem> {
    let mut rest = text;
    loop {
        let mut chars = skip_blanks(rest).chars();
        rest = match chars.next() {
            None => return Ok(text),
            Some(';') if skip_blanks(chars.as_str()).is_empty() => {
                return Ok(&text[..text.len() - chars.as_str().len()]);
            }
            Some(';') => return Err(Problem::NotAQuery),
            Some(quote @ ('\'' | '"' | '`')) => after(chars.as_str(), quote.encode_utf8(&mut [0; 1])),
            Some('[') => after(chars.as_str(), "]"),
            // The name of a parameter may hold a quote, and so hide a second statement.
            Some(sign @ ('$' | '@' | ':' | '#' | '?')) => {
                return Err(Problem::Statement(format!(
                    "SQLite reads {sign} as the start of a parameter; write the value"
                )));
            }
            Some(_) => chars.as_str(),
        };
    }
}

fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '\u{feff}');
        text = match (text.strip_prefix("--"), text.strip_prefix("/*")) {
            (Some(comment), _) => after(comment, "\n"),
            (_, Some(comment)) => after(comment, "*/"),
            _ => return text,
        };
    }
}

fn after<'a>(text: &'a str, end: &str) -> &'a str {
    text.split_once(end).map_or("", |(_, rest)| rest)
}
