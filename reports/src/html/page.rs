//! The page of one document.

use std::borrow::Cow;

use askama::Template;
use jhound_analyzer::Profile;

use super::{Column, Grid, Room, Value, brief, document, document_facts, page};
use crate::profile::words;

/// More would make the page slow to open.
const MOST_UNFOLDING: usize = 250;

/// The body of the page of a file, or of a portal's resource.
#[derive(Template, Default)]
#[template(path = "profile.html")]
pub(crate) struct ProfilePage<'a> {
    pub above: Cow<'a, str>,
    pub title: Cow<'a, str>,
    pub verdict: &'a str,
    pub answer: Cow<'a, str>,
    /// Headings, each with its labelled lines.
    pub facts: Vec<(&'static str, Vec<(&'static str, Value<'a>)>)>,
    /// Headings, each with the HTML of its table.
    pub tables: Vec<(&'static str, String)>,
    /// The HTML of [`document`].
    pub document: &'a str,
}

/// A whole profile as one web page, which needs no other file.
pub fn profile_page(source: &str, profile: &Profile) -> String {
    let findings = profile.findings.iter().map(|finding| {
        let rule = Value::from(finding.rule.meaning().trim_end_matches('.')).noted(finding.rule.to_string());
        [finding.severity.to_string().into(), rule, Value::from(&*finding.detail), Value::from(&*finding.fix)]
    });
    let columns = [Column::state("severity"), Column::prose("rule"), Column::prose("evidence"), Column::prose("fix")];
    let findings = Grid::new(columns, findings);
    let mut tables = Vec::new();
    if !findings.is_empty() {
        tables.push(("Findings", findings.html()));
    }
    let answer = words::answer(profile);
    let body = ProfilePage {
        title: brief(source),
        verdict: if words::is_message(profile) { "broken" } else { "ok" },
        answer: brief(&answer),
        facts: vec![("Document", document_facts(profile))],
        tables,
        document: &document(profile, Room { fields: usize::MAX, unfolding: MOST_UNFOLDING }),
        ..ProfilePage::default()
    };
    page(source, None, &body)
}
