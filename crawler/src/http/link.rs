//! The `Link` header of RFC 8288.

use reqwest::{Response, header::LINK};
use url::Url;

/// The address whose relation is `next`, if there is one.
pub(super) fn next_link(response: &Response) -> Option<Url> {
    let mut lines = response.headers().get_all(LINK).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    lines.find_map(|line| response.url().join(next_target(&line)?).ok())
}

fn next_target(mut line: &str) -> Option<&str> {
    loop {
        let (target, after) = line.split_once('<')?.1.split_once('>')?;
        let parameters = split_outside_quotes(after, ',').next()?;
        let mut pairs = split_outside_quotes(parameters, ';').filter_map(|parameter| parameter.split_once('='));
        let relations = pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case("rel")).map_or("", |(_, value)| value);
        if relations.split([' ', '\t', '"']).any(|relation| relation.eq_ignore_ascii_case("next")) {
            return Some(target.trim());
        }
        line = &after[parameters.len()..];
    }
}

fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let mut is_escaped = false;
    text.split(move |next| {
        is_quoted ^= next == '"' && !is_escaped;
        is_escaped = next == '\\' && !is_escaped;
        next == separator && !is_quoted
    })
}

#[cfg(test)]
mod tests {
    use super::next_target;

    #[test]
    fn the_next_link_is_found_however_it_is_written() {
        for line in [
            r#"<a>; rel="prev", <b,c>; rel="next""#,
            "<b,c>;REL=Next",
            r#"<a>; title="x, <y>; rel=next \" z"; rel=first, <b,c>; rel="last next""#,
        ] {
            assert_eq!(next_target(line), Some("b,c"), "{line}");
        }
        assert_eq!(next_target(r#"<a>; rel="next-archive", <b>; title=next"#), None);
    }
}
