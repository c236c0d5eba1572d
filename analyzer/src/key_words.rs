//! What the words of a key say of its values. Only whole words count: `hotel` holds no `tel`.

use heck::ToSnakeCase;

/// The words of a key or a short text in lower case, without digits: `zipCode5`, `ZIP CODE` and `zip_code` have the same two.
pub(crate) fn words_of(key: &str) -> Vec<String> {
    /// A longer key is a sentence or data, and is not taken apart again for each path below it.
    const LONGEST: usize = 1000;
    if key.len() > LONGEST {
        return Vec::new();
    }
    let separated = if key.contains(char::is_uppercase) { &key.to_snake_case() } else { key };
    separated.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether a word is in a list, in the singular or with an `s`.
pub(crate) fn is_among(word: &str, list: &[&str]) -> bool {
    list.contains(&word) || word.strip_suffix('s').is_some_and(|singular| list.contains(&singular))
}

/// Words that name a label made of digits.
const CODES: &[&str] = &[
    "cod",
    "codice",
    "codigo",
    "código",
    "codpostal",
    "fax",
    "insee",
    "isbn",
    "istat",
    "countyfp",
    "statefp",
    "tractce",
    "precinct",
    "siren",
    "siret",
    "issn",
    "plz",
    "postal",
    "tel",
    "telefax",
    "telefon",
    "telefono",
    "teléfono",
    "téléphone",
    "tract",
    "version",
    "zip",
    "zipcd",
];
/// The same, for words that are often written as one with the word before: `postcode`, `countyfips`, `cellphone`.
const CODE_ENDINGS: &[&str] = &["code", "codes", "fips", "phone"];
/// After one of these a name means an amount again, as in `zip_count`.
const AMOUNTS: &[&str] = &["amount", "area", "calls", "cost", "count", "length", "population", "size", "sum", "total"];
/// Words that end in `id` and are no ids, unlike `objectid` and `pruid`.
const ORDINARY_WORDS: &[&str] = &[
    "acid", "aid", "arid", "avoid", "bid", "centroid", "covid", "fluid", "grid", "humid", "hybrid", "invalid", "kid",
    "lipid", "liquid", "madrid", "medicaid", "mid", "opioid", "overpaid", "paid", "prepaid", "rapid", "repaid",
    "solid", "tid", "unpaid", "valid", "void",
];

/// Whether a field's name says that its digits are a label, which no sum is ever taken of.
///
/// Of a name with dots in it, only the last part counts.
///
/// ```
/// use jhound_analyzer::names_a_code;
///
/// assert!(["Tel", "address.zipCode", "POSTCODE", "house_number", "stationid"].map(names_a_code) == [true; 5]);
/// assert!(["hotel", "number_of_beds", "AMOUNT_PAID", "zip.rent"].map(names_a_code) == [false; 4]);
/// ```
pub fn names_a_code(name: &str) -> bool {
    let words = words_of(name.rsplit('.').find(|part| part.contains(char::is_alphabetic)).unwrap_or(name));
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
    if AMOUNTS.contains(&last.as_str()) {
        return false;
    }
    let is_code = |word: &str| CODES.contains(&word) || CODE_ENDINGS.iter().any(|ending| word.ends_with(ending));
    // `votes_no` and `no_of_beds` are counts.
    let is_count = first.ends_with('s') || first == "no";
    let is_id = |word: &str| word.ends_with("id") && !ORDINARY_WORDS.contains(&word);
    is_code(first)
        || first == "id"
        || is_code(last)
        || is_id(last)
        || last.ends_with("number")
        || (words.len() > 1 && ["no", "nr"].contains(&last.as_str()) && !is_count)
}
