//! libpq's two spellings of an address. Its URIs are not those of the web: `+` and `#` mean themselves, and there may
//! be several hosts or none.

use percent_encoding::percent_decode_str;

use super::{BadAddress, parameters::Parameters};

pub fn without_scheme(text: &str) -> Option<&str> {
    text.strip_prefix("postgres://").or_else(|| text.strip_prefix("postgresql://"))
}

/// Reads `user:password@host:port,host:port/name?parameter=value&…`, of which every part may be left out.
pub fn uri(text: &str) -> Result<Parameters, BadAddress> {
    let mut parameters = Parameters::default();
    let (credentials, rest) = split_off_credentials(text);
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (servers, database) = rest.split_once('/').unwrap_or((rest, ""));
    // These come of a bare `/` or `@` in a password, part of which would then be shown as a name.
    if user.contains('?') || database.contains('@') {
        return Err(BadAddress::Malformed);
    }
    let (hosts, ports): (Vec<_>, Vec<_>) = servers.split(',').map(host_and_port).collect::<Result<_, _>>()?;
    let hosts = hosts.join(",");
    let ports = ports.join(",");
    for (name, value) in
        [("user", user), ("password", password), ("host", &hosts), ("port", &ports), ("dbname", database)]
    {
        if !value.is_empty() {
            parameters.set(name, &decode(value)?)?;
        }
    }
    let mut pairs = Vec::new();
    for pair in query.split_terminator('&') {
        let (name, value) = pair.split_once('=').ok_or(BadAddress::Malformed)?;
        pairs.push(match pair {
            // JDBC's spelling.
            "ssl=true" => ("sslmode".to_owned(), "require".to_owned()),
            _ => (decode(name)?, decode(value)?),
        });
    }
    set_all(parameters, pairs)
}

/// The credentials end at an `@` before the path: the last one before the query, if the password holds some too.
fn split_off_credentials(text: &str) -> (&str, &str) {
    let authority = text.split('/').next().unwrap_or_default();
    let Some(first) = authority.find('@') else { return ("", text) };
    let before_query = authority[first..].split('?').next().unwrap_or_default();
    let last = first + before_query.rfind('@').unwrap_or_default();
    (&text[..last], &text[last + 1..])
}

fn host_and_port(server: &str) -> Result<(&str, &str), BadAddress> {
    let Some(bracketed) = server.strip_prefix('[') else {
        return Ok(server.split_once(':').unwrap_or((server, "")));
    };
    let split = bracketed.split_once("]:").or_else(|| Some((bracketed.strip_suffix(']')?, "")));
    split.ok_or(BadAddress::Malformed)
}

fn decode(text: &str) -> Result<String, BadAddress> {
    percent_decode_str(text).decode_utf8().map(String::from).or(Err(BadAddress::Malformed))
}

/// Reads `host=db dbname='open data'`.
pub fn keywords(text: &str) -> Result<Parameters, BadAddress> {
    let mut pairs = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (name, after_name) = rest.split_once('=').ok_or(BadAddress::Malformed)?;
        let (value, after_value) = keyword_value(after_name.trim_start()).ok_or(BadAddress::Malformed)?;
        pairs.push((name.trim_end().to_owned(), value));
        rest = after_value.trim_start();
    }
    set_all(Parameters::default(), pairs)
}

/// The value that the text starts with, and what follows it.
fn keyword_value(text: &str) -> Option<(String, &str)> {
    let is_quoted = text.starts_with('\'');
    let mut chars = text[usize::from(is_quoted)..].chars();
    let mut value = String::new();
    loop {
        match chars.next() {
            Some('\\') => value.extend(chars.next()),
            Some('\'') if is_quoted => break,
            Some(space) if space.is_ascii_whitespace() && !is_quoted => break,
            Some(other) => value.push(other),
            None if is_quoted => return None,
            None => break,
        }
    }
    Some((value, chars.as_str()))
}

fn set_all(mut parameters: Parameters, pairs: Vec<(String, String)>) -> Result<Parameters, BadAddress> {
    let mut follows_password = false;
    for (name, value) in pairs {
        // Such a name may be the rest of a password, so it must not be quoted.
        if !Parameters::is_known(&name) && (follows_password || name.contains('@')) {
            return Err(BadAddress::Malformed);
        }
        parameters.set(&name, &value)?;
        follows_password = name.ends_with("password");
    }
    Ok(parameters)
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_spelling_takes_a_nul() {
        assert!(super::keywords("user=ann\0options").is_err());
        assert!(super::uri("ann%00options@db").is_err());
    }
}
