//! The operator's own rules in `jhound.toml`: `[rules]`, `[[expect]]`, `[[check]]` and `[[waiver]]`.

use std::path::Path;

use jhound_analyzer::{Input, Severity};
use jhound_audit::{Level, Subject, Waiver, own_checks::OwnCheck, rules, stale};
use jhound_contract::{Contract, read_schema};
use jhound_pipeline::OwnRules;
use jiff::SignedDuration;
use serde::Deserialize;
use serde_json::Value;

use super::file::Section;
use crate::suggest::did_you_mean;

/// The tables that may stand at the top of the file, for all portals, or in one `[[portal]]`.
pub struct Sections<'a> {
    levels: Option<Section<'a>>,
    expectations: Vec<Section<'a>>,
    checks: Vec<Section<'a>>,
    waivers: Vec<Section<'a>>,
}

/// What those tables say.
#[derive(Clone, Default)]
pub struct Rules {
    pub own: OwnRules,
    /// Those that are expected of some resources.
    pub schemas: Vec<(Subject, Value)>,
}

impl<'a> Sections<'a> {
    pub fn take(section: &mut Section<'a>) -> anyhow::Result<Self> {
        Ok(Self {
            levels: section.take_table("rules")?,
            expectations: section.take_sections("expect")?,
            checks: section.take_sections("check")?,
            waivers: section.take_sections("waiver")?,
        })
    }

    /// Lays them over those for all portals. Where the first that fits is taken, a portal's own come first.
    pub fn read(self, top: &Section<'_>, folder: &Path, for_all: &Rules) -> anyhow::Result<Rules> {
        let mut rules = for_all.clone();
        let OwnRules { policy, checks, waivers } = &mut rules.own;
        for section in self.checks {
            let check = check(section, top, checks)?;
            checks.push(check);
        }
        if let Some(mut section) = self.levels {
            for name in section.keys() {
                let level = |value| {
                    known_rule(&name, checks)?;
                    Level::deserialize(value)
                        .map_err(|_| "write \"off\", \"note\", \"warning\" or \"error\"".to_owned())
                };
                policy.levels.extend(section.take_with(&name, level)?.map(|level| (name, level)));
            }
        }
        let mut max_ages = Vec::new();
        let mut schemas = Vec::new();
        for mut section in self.expectations {
            let subject = resources(&mut section)?;
            let schema = section.take_with("schema", |name| schema(&name, folder))?;
            let max_age = section.take_with("max_age", duration)?;
            section.refuse_the_rest(top)?;
            if subject == Subject::default() {
                return Err(
                    section.mistake("this expectation names nothing; give a resource_id, dataset, publisher or host")
                );
            } else if schema.is_none() && max_age.is_none() {
                return Err(section.mistake("this expectation expects nothing; give a schema or a max_age"));
            }
            schemas.extend(schema.map(|schema| (subject.clone(), schema)));
            max_ages.extend(max_age.map(|max_age| (subject, max_age)));
        }
        policy.max_ages.splice(..0, max_ages);
        rules.schemas.splice(..0, schemas);
        let own_waivers = self.waivers.into_iter().map(|section| waiver(section, top, checks));
        waivers.splice(..0, own_waivers.collect::<anyhow::Result<Vec<_>>>()?);
        Ok(rules)
    }
}

/// The keys that choose resources.
fn resources(section: &mut Section<'_>) -> anyhow::Result<Subject> {
    Ok(Subject {
        resource_id: section.take("resource_id")?,
        dataset: section.take("dataset")?,
        publisher: section.take("publisher")?,
        host: section.take("host")?,
        ..Subject::default()
    })
}

fn waiver(mut section: Section<'_>, top: &Section<'_>, checks: &[OwnCheck]) -> anyhow::Result<Waiver> {
    let rule = |value: Value| known_rule(value.as_str().ok_or("expected the name of a rule")?, checks);
    let subject =
        Subject { rule: section.take_with("rule", rule)?, path: section.take("path")?, ..resources(&mut section)? };
    let reason = section.take::<String>("reason")?;
    let until = section.take("until")?;
    section.refuse_the_rest(top)?;
    if subject == Subject::default() {
        return Err(
            section.mistake("this waiver names nothing; give a resource_id, dataset, publisher, host, rule or path")
        );
    }
    let reason = reason.filter(|reason| !reason.trim().is_empty());
    let reason = reason.ok_or_else(|| section.mistake("this waiver has no reason; add reason = \"…\""))?;
    let until = until.ok_or_else(|| section.mistake("this waiver has no end; add until = YYYY-MM-DD"))?;
    Ok(Waiver { subject, reason, until })
}

fn check(mut section: Section<'_>, top: &Section<'_>, others: &[OwnCheck]) -> anyhow::Result<OwnCheck> {
    let unused_name = |value: Value| match value.as_str() {
        Some(name) if known_rule(name, others).is_ok() => Err(format!("another rule is already called {name}")),
        Some(name) if !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) => {
            Ok(name.to_owned())
        }
        _ => Err("write a name of letters, digits, _ and -, such as no_licence".into()),
    };
    let name = section.take_with("name", unused_name)?;
    let sql = section.take("sql")?;
    let severity = section.take("severity")?.unwrap_or(Severity::Warning);
    let fix = section.take("fix")?;
    section.refuse_the_rest(top)?;
    let name = name.ok_or_else(|| section.mistake("this check has no name; add name = \"…\""))?;
    let sql = sql.ok_or_else(|| section.mistake("this check asks nothing; add sql = \"SELECT …\""))?;
    Ok(OwnCheck { name, sql, severity, fix })
}

/// A misspelled rule would have no effect, in silence.
fn known_rule(name: &str, checks: &[OwnCheck]) -> Result<String, String> {
    let mut names: Vec<&str> = rules::names().collect();
    names.extend(checks.iter().map(|check| check.name.as_str()));
    if names.contains(&name) {
        return Ok(name.into());
    }
    Err(format!(
        "no rule is called {name};{} the view findings has each finding's rule",
        did_you_mean(name, names.into_iter())
    ))
}

fn schema(name: &Value, folder: &Path) -> Result<Value, String> {
    let path = folder.join(name.as_str().ok_or("expected the name of a file")?);
    let schema = read_schema(Input::file(&path)).and_then(|schema| Contract::new(&schema).map(|_| schema));
    schema.map_err(|error| format!("{}: {error}", path.display()))
}

/// Such as `2d`, `36 hours` or `P1M`.
fn duration(value: Value) -> Result<SignedDuration, String> {
    value
        .as_str()
        .and_then(stale::length_of)
        .ok_or_else(|| "write a length of time in quotes, such as \"2d\", \"12h\" or \"3mo\"".into())
}
