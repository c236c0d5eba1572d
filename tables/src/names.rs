//! Names for tables and columns: readable, distinct ignoring case, and short enough for PostgreSQL.

use std::{cmp::Reverse, collections::HashSet, fmt, fs, path::PathBuf, str::FromStr};

use jhound_analyzer::Step;

use crate::{Error, Result, Style, table::Role, tidy};

/// PostgreSQL cuts a longer name short.
const MAX_BYTES: usize = 63;
/// Hex digits that tell two names apart. A suffix that is taken is hashed again.
const SUFFIX_DIGITS: usize = 4;
/// PostgreSQL's system columns. They are avoided everywhere, so that a column has one name in every target.
const SYSTEM_COLUMNS: [&str; 6] = ["tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"];
const RESERVED_TABLES: [&str; 2] = ["_jhound", "sqlite_"];

/// A name that every target takes for a table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TableName(String);

impl TableName {
    /// The name that suits files, folders or URLs: what their last parts share, without extensions.
    ///
    /// ```
    /// use jhound_tables::TableName;
    ///
    /// assert_eq!(TableName::after(["data/bus stops.jsonl.gz"]).to_string(), "bus_stops");
    /// assert_eq!(TableName::after(["sales-2023.json", "sales-2024.json"]).to_string(), "sales");
    /// ```
    pub fn after<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut stems = names.into_iter().map(stem);
        let first = stems.next().unwrap_or_default();
        let shared = stems.fold(first.as_str(), |shared, stem| {
            let same = shared.chars().zip(stem.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum();
            if same == shared.len() { shared } else { shared[..same].rsplit_once('_').map_or("", |(words, _)| words) }
        });
        let name = [shared, &first].into_iter().find(|name| !name.is_empty()).unwrap_or("data");
        let name = if is_reserved_table(name) { format!("t_{name}") } else { name.to_owned() };
        Self(name[..name.floor_char_boundary(MAX_BYTES)].to_owned())
    }

    /// The name that suits what a user asked for: paths, addresses, `-` for standard input, and a family.
    pub fn for_inputs(inputs: &[PathBuf], family: Option<&str>) -> Self {
        let name = |path: &PathBuf| match path.to_str() {
            Some("-") => "stdin".into(),
            // `.` says nothing, where the folder's own name may.
            _ if path.is_dir() => fs::canonicalize(path).as_ref().unwrap_or(path).to_string_lossy().into_owned(),
            _ => path.to_string_lossy().into_owned(),
        };
        let names: Vec<String> = inputs.iter().map(name).chain(family.map(|id| format!("family_{id}"))).collect();
        Self::after(names.iter().map(String::as_str))
    }

    /// The name in snake_case, so that it needs no quotes.
    pub fn tidied(&self) -> Self {
        let name = tidy::names::unquoted(tidy::names::word(&self.0));
        Self::after([name.as_str()])
    }

    /// The name as Trino's catalogs keep it, which is in lower case.
    pub fn for_trino(&self) -> String {
        self.0.to_lowercase()
    }
}

fn stem(name: &str) -> String {
    // Neither the query of an address nor its password belongs in a name.
    let address = name.split(['?', '#']).next().and_then(|address| address.rsplit('@').next());
    let path = address.filter(|_| name.contains("://")).unwrap_or(name);
    let mut stem = path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or_default();
    while let Some((rest, extension)) = stem.rsplit_once('.')
        && extension.chars().all(|c| c.is_ascii_alphabetic())
    {
        stem = rest;
    }
    readable(stem)
}

fn is_reserved_table(name: &str) -> bool {
    // With a child's `__`, `sqlite` would come to start as the reserved names do.
    RESERVED_TABLES.iter().any(|prefix| (fold(name) + "_").starts_with(prefix))
}

impl FromStr for TableName {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        check(name)?;
        let reason = if name.starts_with('.') || name.contains(['/', '\\', ':']) {
            "a table may become a file, so its name has no slash or colon, and no dot at the start"
        } else if is_reserved_table(name) {
            "names that start with _jhound or sqlite_ are reserved"
        } else {
            return Ok(Self(name.into()));
        };
        Err(Error::Name { name: name.into(), reason })
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Checks a name that the user chose.
pub fn check(name: &str) -> Result<()> {
    if name.is_empty() || name.len() > MAX_BYTES || name.contains(char::is_control) {
        return Err(Error::Name { name: name.into(), reason: "use 1 to 63 bytes, and no control characters" });
    }
    Ok(())
}

/// A name as it stands in SQL.
pub fn quote(name: &str) -> String {
    ["\"", &name.replace('"', "\"\""), "\""].concat()
}

/// The form in which two names that a database may confuse are equal.
pub fn fold(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}

/// The text with one underscore for each run of spaces and punctuation inside it.
fn readable(text: &str) -> String {
    // Combining marks are not alphanumeric, yet Indic and Thai words need them.
    let is_mark = |c| matches!(c, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{eff}');
    let words = text.split(|c: char| !(c.is_alphanumeric() || c == '_' || is_mark(c)));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// The keys of a path, joined: `pet__type`.
pub fn flatten(steps: &[Step], style: Style) -> String {
    let word = |step: &Step| match step {
        Step::Key(key) if style == Style::Tidy => Some(tidy::names::word(&readable(key))),
        Step::Key(key) => Some(Some(readable(key)).filter(|word| !word.is_empty()).unwrap_or_else(|| "unnamed".into())),
        _ => None,
    };
    steps.iter().filter_map(word).collect::<Vec<_>>().join("__")
}

/// A name that a table or column would like.
pub struct Wish {
    pub name: String,
    /// What tells it from the others.
    pub path: String,
}

impl Wish {
    /// A column's wish, clear of the names that jhound and PostgreSQL keep for themselves.
    pub fn column(mut name: String, path: String) -> Self {
        let folded = fold(&name);
        if SYSTEM_COLUMNS.contains(&&*folded) || Role::OWN.iter().any(|own| own.own_name() == folded) {
            name.push('_');
        }
        Self { name, path }
    }
}

/// The names in use among the tables of a target, or the columns of a table.
#[derive(Default)]
pub struct Names(HashSet<String>);

impl Names {
    /// Takes a name as it is, and says whether it was free.
    pub fn take(&mut self, name: &str) -> bool {
        self.0.insert(fold(name))
    }

    /// A free name for each wish. The order of the wishes has no say: a key that is spelled just so has the first
    /// claim, and whoever loses, or is too long, gets a suffix made from its path.
    pub fn grant(&mut self, wishes: &[Wish]) -> Vec<String> {
        let mut order: Vec<_> = (0..wishes.len()).collect();
        order.sort_by_key(|&i| (wishes[i].name != wishes[i].path, wishes[i].path.len(), Reverse(&wishes[i].path)));
        let mut granted: Vec<_> = wishes.iter().map(|wish| wish.name.clone()).collect();
        order.retain(|&i| granted[i].len() > MAX_BYTES || !self.take(&granted[i]));
        for i in order {
            let mut hash = blake3::hash(wishes[i].path.as_bytes());
            granted[i] = loop {
                let name = with_suffix(&wishes[i].name, &hash.to_hex()[..SUFFIX_DIGITS]);
                if self.take(&name) {
                    break name;
                }
                hash = blake3::hash(hash.as_bytes());
            };
        }
        granted
    }
}

/// A long name loses its middle, since its two ends say the most.
fn with_suffix(name: &str, suffix: &str) -> String {
    let room = MAX_BYTES - 1 - suffix.len();
    if name.len() <= room {
        return format!("{name}_{suffix}");
    }
    let head = &name[..name.floor_char_boundary(room / 2 - 1)];
    let tail = &name[name.ceil_char_boundary(name.len() - room / 2)..];
    format!("{head}_{tail}_{suffix}")
}
