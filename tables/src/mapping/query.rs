//! A JSONPath, split into the start that can be followed in a stream and the rest, which needs its value in memory.

use std::{str::FromStr, sync::LazyLock};

use jhound_analyzer::{Path, Step};
use regex::Regex;
use serde_json_path::JsonPath;

/// A segment with one name, one index or a wildcard.
static SIMPLE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"^(?:\.(?<name>[\w[^\x00-\x7f]]+)|\['(?<name1>[^'\\]*)'\]|\[(?<json>"(?:[^"\\]|\\.)*")\]|\[(?<index>-?[0-9]+)\]|\.\*|\[\*\])"#;
    Regex::new(pattern).expect("the pattern is valid")
});

pub struct Query {
    pub text: String,
    /// Names, indexes, and [`Step::Entry`] for any key or index.
    pub start: Vec<Step>,
    pub rest: Option<Rest>,
    /// It can select one value at most.
    pub is_singular: bool,
}

pub struct Rest {
    pub path: JsonPath,
    /// It begins with a filter, which is put to one child at a time as the only item of an array.
    pub is_wrapped: bool,
}

/// Takes a JSONPath, or a path as a profile shows it.
impl FromStr for Query {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // A key may begin with a dollar, as `$schema` does.
        let is_json_path = text.split(['.', '[', ' ']).next() == Some("$");
        match text.parse() {
            Ok(Path(steps)) if !(is_json_path || text.is_empty() || text.starts_with('.')) => {
                Self::of_json_path(&json_path(&steps))
            }
            _ => Self::of_json_path(text),
        }
    }
}

impl Query {
    fn of_json_path(text: &str) -> Result<Self, String> {
        let parse = |path: &str| JsonPath::parse(path).map_err(|error| format!("{text} is no JSONPath: {error}"));
        parse(text)?;
        let all = &text[1..];
        let mut steps = Vec::new();
        let mut unread = all;
        let mut start = Vec::new();
        let mut rest = all;
        while let Some(segment) = SIMPLE.captures(unread) {
            let part = |name| segment.name(name).map(|part| part.as_str());
            // An index from the end is not known until the array has ended.
            steps.push(match (part("name").or(part("name1")), part("json"), part("index")) {
                (Some(name), ..) => Some(Step::Key(name.into())),
                (_, Some(json), _) => serde_json::from_str(json).ok().map(Step::Key),
                (.., Some(index)) => index.parse().ok().map(Step::Index),
                _ => Some(Step::Entry),
            });
            unread = &unread[segment[0].len()..];
            if steps.iter().all(Option::is_some) {
                start = steps.iter().flatten().cloned().collect();
                rest = unread;
            }
        }
        let is_singular = unread.is_empty() && !steps.contains(&Some(Step::Entry));
        if rest.contains('$') {
            // A filter that looks back at the root needs all of it.
            start = Vec::new();
            rest = all;
        }
        let is_wrapped = rest.starts_with("[?") && !rest.contains([',', '$']);
        if is_wrapped {
            start.push(Step::Entry);
        }
        let rest =
            (!rest.is_empty()).then(|| parse(&format!("${rest}")).map(|path| Rest { path, is_wrapped })).transpose()?;
        Ok(Self { text: text.into(), start, rest, is_singular })
    }
}

/// The JSONPath for the steps of a profile's path.
pub fn json_path(steps: &[Step]) -> String {
    let is_plain = |key: &str| {
        key.starts_with(|c: char| !c.is_ascii_digit()) && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let segments = steps.iter().map(|step| match step {
        Step::Key(key) if is_plain(key) => format!(".{key}"),
        Step::Key(key) => format!("[{}]", serde_json::Value::from(&**key)),
        Step::Item | Step::Entry => "[*]".into(),
        Step::Index(index) => format!("[{index}]"),
    });
    std::iter::once("$".into()).chain::<_>(segments).collect::<Vec<String>>().concat()
}
