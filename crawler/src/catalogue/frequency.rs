//! How often a dataset is meant to change, from the many ways in which catalogues say so.

use jiff::Span;

/// Each duration, with its spellings in lower case and without accents, spaces or marks. Those in the EU's vocabulary
/// count within a period, so that `ANNUAL_2` is twice a year. The fractions are those of DCAT-US.
const SPELLINGS: [(&str, &str); 22] = [
    ("PT1H", "hourly hour horaire stundlich stuendlich"),
    ("PT6H", "fourtimesaday"),
    ("PT8H", "threetimesaday"),
    ("PT12H", "semidaily daily2 twicedaily twiceaday"),
    (
        "P1D",
        "daily day 1 quotidien quotidienne journaliere taglich taeglich diaria diario diariamente giornaliera dagelijks",
    ),
    ("P3D", "threetimesaweek weekly3 p033w"),
    ("P4D", "semiweekly weekly2 twiceweekly twiceaweek p35d"),
    ("P1W", "weekly week 7 p7d hebdomadaire wochentlich woechentlich semanal semanalmente settimanale wekelijks"),
    ("P10D", "threetimesamonth monthly3 p033m"),
    ("P2W", "biweekly fortnightly 14 p14d p05m quinzenal quincenal"),
    ("P15D", "semimonthly monthly2 twicemonthly twiceamonth"),
    ("P1M", "monthly month 30 31 mensuel mensuelle monatlich mensal mensalmente mensual mensile maandelijks"),
    ("P2M", "bimonthly 60 bimestriel bimestrielle bimestral"),
    (
        "P3M",
        "quarterly quarter 90 trimestriel trimestrielle vierteljahrlich vierteljaehrlich quartalsweise trimestral \
         trimestralmente trimestrale",
    ),
    ("P4M", "threetimesayear annual3"),
    (
        "P6M",
        "semiannual semiannually biannual biannually halfyearly twiceayear annual2 180 semestriel semestrielle \
         halbjahrlich halbjaehrlich semestral semestrale",
    ),
    (
        "P1Y",
        "annual annually yearly year 365 p12m annuel annuelle jahrlich jaehrlich anual anualmente annuale jaarlijks",
    ),
    ("P2Y", "biennial biennially 730"),
    ("P3Y", "triennial"),
    ("P4Y", "quadrennial"),
    ("P5Y", "quinquennial"),
    ("P10Y", "decennial"),
];

/// The ISO 8601 duration that a text stands for. None for one that promises no period, such as `irregular`.
pub(super) fn parse(text: &str) -> Option<String> {
    // The last part serves for the address of a term, and for a repeating interval such as `R/P1Y`.
    let last = text.trim().trim_end_matches('/').rsplit(['/', '#', ':']).next()?.to_lowercase();
    let period = last.trim_start_matches("every").trim();
    // Some portals write "never" and "as needed" as -1 and -2.
    if period.starts_with('-') {
        return None;
    }
    let word: String = period.chars().map(without_accent).filter(char::is_ascii_alphanumeric).collect();
    // Without its point, the 3.5 days of DCAT-US would be 35.
    let is_known = |spelling: &str| spelling == word && (spelling != "p35d" || period.contains('.'));
    if let Some((duration, _)) = SPELLINGS.iter().find(|(_, spellings)| spellings.split_whitespace().any(is_known)) {
        return Some((*duration).into());
    }
    let span = match period.parse::<u16>() {
        Ok(days) => Span::new().days(days),
        Err(_) => period.parse::<Span>().ok()?,
    };
    let duration = span.to_string();
    // DCAT-US writes "continuously" as a second.
    (span.is_positive() && duration != "PT1S").then_some(duration)
}

fn without_accent(letter: char) -> char {
    match letter {
        'ä' | 'á' => 'a',
        'è' | 'é' => 'e',
        'ö' => 'o',
        'ü' => 'u',
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn words_periods_days_and_addresses_come_to_one_form() {
        for (duration, spellings) in [
            ("P1D", &["Daily", "Diária", "täglich", "1", "R/P1D", "every day", "http://purl.org/cld/freq/daily"][..]),
            ("P1W", &["7", "P7D", "http://publications.europa.eu/resource/authority/frequency/WEEKLY"]),
            ("P1M", &["30", " monthly ", "R/P1M"]),
            ("P6M", &["http://publications.europa.eu/resource/authority/frequency/ANNUAL_2", "half-yearly"]),
            ("P4D", &["R/P3.5D"]),
            ("P35D", &["35", "P35D"]),
            ("PT15M", &["every 15 minutes", "R/PT15M"]),
            ("P2Y", &["2 years"]),
        ] {
            spellings.iter().for_each(|text| assert_eq!(parse(text).as_deref(), Some(duration), "{text}"));
        }
        for text in ["", "irregular", "never", "as needed", "0", "-1", "R/PT1S", "99999999", "2 days ago", "x/IRREG"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
