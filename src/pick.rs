//! The flags that pick the files for `schema`, `transform` and `load`: by a pattern, or by family.

use std::path::PathBuf;

use anyhow::Context;
use indexmap::IndexMap;
use jhound_analyzer::Input;
use jhound_reports::human;

use crate::{
    database::DbFlag,
    exit,
    scope::{self, ScopeFlags},
    source::{Source, Sources},
    web::AllPagesByDefault,
};

/// Which files to read, given a command's `inputs`.
#[derive(clap::Args)]
pub struct PickFlags {
    /// Only the files whose paths match
    #[arg(long = "match", value_name = "REGEX", value_parser = pattern)]
    pattern: Option<regex::Regex>,
    /// The local or kept files of one family in --db; `jhound families` lists them
    #[arg(long, value_name = "ID", conflicts_with = "inputs")]
    pub family: Option<String>,
    /// With --family: only the members from this portal
    #[arg(long, value_name = "URL", requires = "family", conflicts_with = "inputs")]
    portal: Option<String>,
    /// With --family: the members from private datasets too
    #[arg(long, requires = "family", conflicts_with = "inputs")]
    include_private: bool,
    #[command(flatten)]
    db: DbFlag,
    #[command(flatten)]
    pub web: AllPagesByDefault,
}

fn pattern(text: &str) -> Result<regex::Regex, String> {
    text.parse().map_err(|error| format!("{error}\nGive a regular expression, such as '\\.json$', and not a glob."))
}

impl PickFlags {
    pub fn find(&self, arguments: &[PathBuf]) -> anyhow::Result<Sources> {
        let mut sources = Sources::find(arguments, &self.web.fetching()?)?;
        let files = &mut sources.found;
        if let Some(id) = &self.family {
            files.extend(self.family_files(id)?);
        }
        let count = files.len() as u64;
        files.retain(|source| self.pattern.as_ref().is_none_or(|pattern| pattern.is_match(&source.name())));
        if files.is_empty() && count > 0 {
            return Err(exit::usage(format!("--match matches none of {}", human::plural(count, "file"))));
        }
        Ok(sources)
    }

    /// Each file once, with the members that belong to the family if it is a zip.
    fn family_files(&self, id: &str) -> anyhow::Result<Vec<Source>> {
        let flags = ScopeFlags { portal: self.portal.clone(), run: None, include_private: self.include_private };
        let family = self.db.read(async |store| scope::family(store, &flags.resolve(store).await?, id).await)?;
        let mut files = IndexMap::new();
        for (index, member) in family.members.iter().enumerate().filter(|(_, member)| member.duplicate_of.is_none()) {
            let duplicates = family.members.iter().filter(|other| other.duplicate_of == Some(index));
            let kept = std::iter::once(member).chain(duplicates).find_map(|copy| Some((copy, copy.file.as_ref()?)));
            let (copy, file) =
                kept.with_context(|| format!("{} was not kept; crawl again with --keep", member.name))?;
            let input = || (Input::file(file).named(&copy.url), Vec::new());
            let (_, members) = files.entry(file).or_insert_with(input);
            members.extend(copy.member.clone());
        }
        Ok(files.into_values().map(|(input, members)| Source::Local(input.only(members))).collect())
    }
}
