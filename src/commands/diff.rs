//! `jhound diff`: how the shape of JSON changed, between two files or two runs.

use std::path::{Path, PathBuf};

use jhound_analyzer::Profile;
use jhound_audit::{Compared, Documents, compare_documents, history::runs_to_compare};
use jhound_model::{RunId, RunRecord, Visibility};
use jhound_reports::{Table, Terminal, Tone, changes, human::plural, markdown};
use jhound_store::Store;
use serde::Serialize;

use crate::{
    database::{self, DbFlag},
    exit::{self, Status},
    flags::{ProfileFlags, ReadFlags},
    source::addresses_among,
    summary::{self, Format},
    version::read_version,
    web::FirstPageByDefault,
};

/// Show how the shape of JSON changed, between two files or two runs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  jhound diff old.json new.json --fail-on breaking
  jhound diff                       each portal's last two runs
  jhound diff --from 3 --to 12")]
pub struct Args {
    /// The old version: a file, a folder, a URL, or - for standard input
    #[arg(requires = "new")]
    old: Option<PathBuf>,
    /// The new version
    new: Option<PathBuf>,
    /// The old run [default: the one before the new run, passing over trials]
    #[arg(long, value_name = "ID", conflicts_with = "old")]
    from: Option<RunId>,
    /// The new run [default: the latest]
    #[arg(long, value_name = "ID", conflicts_with = "old")]
    to: Option<RunId>,
    /// Only this portal: its address, or any part of it that no other has
    #[arg(long, value_name = "URL", conflicts_with = "old")]
    portal: Option<String>,
    /// Exit with status 1 on a breaking change, or on any change
    #[arg(long, value_name = "RULE")]
    fail_on: Option<FailOn>,
    /// List the changes of private datasets, which are otherwise only counted
    #[arg(long, conflicts_with = "old")]
    include_private: bool,
    /// The form of the changes; json is one object a line
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    db: DbFlag,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    profile: ProfileFlags,
    #[command(flatten)]
    web: FirstPageByDefault,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    Breaking,
    Any,
}

/// One comparison, in each form that it may be shown in.
struct Comparison {
    title: Option<String>,
    breaking: u64,
    harmless: u64,
    drifts: u64,
    /// Those of them that are counted and not listed.
    private: usize,
    /// The documents whose two versions were compared, and those whose could not be.
    compared: u64,
    not_compared: u64,
    table: Table,
    json: String,
}

impl Comparison {
    fn new<T: Serialize>(
        listed: &[T],
        withheld: &[T],
        table: Table,
        is_breaking: fn(&T) -> bool,
    ) -> anyhow::Result<Self> {
        let breaking = listed.iter().chain(withheld).filter(|change| is_breaking(change)).count() as u64;
        let harmless = (listed.len() + withheld.len()) as u64 - breaking;
        let json =
            listed.iter().map(|change| Ok(serde_json::to_string(change)? + "\n")).collect::<anyhow::Result<_>>()?;
        Ok(Self {
            title: None,
            breaking,
            harmless,
            drifts: 0,
            private: withheld.len(),
            compared: 0,
            not_compared: 0,
            table,
            json,
        })
    }

    /// What the comparison says nothing of.
    fn gap(&self) -> Option<String> {
        let why = "one version is unusable, unchecked or read with other options, or the old one has no rows";
        (self.not_compared > 0)
            .then(|| format!("Not compared: {}, where {why}.", plural(self.not_compared, "document")))
    }

    fn shown(&self, format: Format, terminal: Terminal) -> String {
        let mut line = match (self.breaking + self.harmless + self.drifts, self.compared) {
            (0, 0) => "Nothing could be compared.".into(),
            _ => changes::sentence(self.breaking, self.drifts, self.harmless),
        };
        if let Some(title) = &self.title {
            line = format!("{title}: {}", line.to_lowercase());
        }
        if self.private > 0 {
            line += &format!(" Private datasets have {} of them, which --include-private lists.", self.private);
        }
        if let Some(gap) = self.gap() {
            line += &format!(" {gap}");
        }
        match (format, self.table.is_empty()) {
            (Format::Json, _) => self.json.clone(),
            (Format::Text, true) => terminal.paragraph(0, Tone::Strong, &line),
            (Format::Text, false) => terminal.paragraph(0, Tone::Strong, &line) + &self.table.text(terminal),
            (Format::Markdown, true) => format!("{}\n", markdown::escape(&line)),
            (Format::Markdown, false) => format!("{}\n\n{}", markdown::escape(&line), self.table.markdown()),
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    args.read.start_threads()?;
    let (compared, all_read) = match args.old.as_deref().zip(args.new.as_deref()) {
        Some((old, new)) => compare_files(&args, old, new)?,
        None => (args.db.read(async |store| compare_runs(&args, store).await)?, true),
    };
    let pages: Vec<_> = compared.iter().map(|one| one.shown(args.format, Terminal::stdout())).collect();
    summary::print(&pages.join(if args.format == Format::Json { "" } else { "\n" }))?;
    if args.format == Format::Json {
        compared.iter().filter_map(Comparison::gap).for_each(exit::complain);
    }
    let is_met = |one: &Comparison| match args.fail_on {
        Some(FailOn::Breaking) => one.breaking > 0,
        Some(FailOn::Any) => one.breaking + one.drifts + one.harmless > 0,
        None => false,
    };
    Ok(Status::failed_if(!all_read || compared.iter().any(is_met)))
}

fn compare_files(args: &Args, old: &Path, new: &Path) -> anyhow::Result<(Vec<Comparison>, bool)> {
    if [old, new] == [Path::new("-"); 2] {
        return Err(exit::usage("standard input can be only one of the two versions"));
    }
    if [old, new].iter().all(|path| !path.exists() && path.to_string_lossy().parse::<RunId>().is_ok()) {
        return Err(exit::usage(format_args!("to compare runs, give --from {} --to {}", old.display(), new.display())));
    }
    let options = args.profile.options(&args.read);
    let fetching = args.web.fetching()?;
    addresses_among(&[old, new], &fetching)?;
    let old = read_version(old, &fetching, &options, &Documents::new())?;
    let new = read_version(new, &fetching, &options, &old)?;
    let is_whole = |profile: &Profile| profile.malformed_lines == 0 && !profile.max_paths_met;
    let all_read = old.values().chain(new.values()).all(|read| read.as_ref().is_some_and(is_whole));
    let Some(found) = compare_documents(&old, &new) else { return Ok((Vec::new(), false)) };
    let Compared { changes: all, compared, not_compared } = &found.shapes;
    let mut one = Comparison::new(all, &[], changes::of_files(&found), |of| of.change.breaking)?;
    for drift in &found.drifts {
        let mut line = serde_json::to_value(drift)?;
        line["breaking"] = false.into();
        one.json += &format!("{line}\n");
    }
    let drifts = found.drifts.len() as u64;
    Ok((vec![Comparison { drifts, compared: *compared, not_compared: *not_compared, ..one }], all_read))
}

async fn compare_runs(args: &Args, store: &Store) -> anyhow::Result<Vec<Comparison>> {
    let runs = database::runs_of(store, args.portal.as_deref()).await?;
    let clearance = Visibility::private_if(args.include_private);
    let mut comparisons = Vec::new();
    for [old, new] in pairs(store, &runs, args.from, args.to)? {
        let Compared { changes: all, compared, not_compared } = store.compare_runs(old, new).await?;
        let (listed, withheld): (Vec<_>, Vec<_>) = all.into_iter().partition(|of| of.visibility.is_within(clearance));
        let caveat = if old.covers(new) { "" } else { ", where both looked" };
        let title = format!("{}, from run {} to run {}{caveat}", new.portal, old.run_id, new.run_id);
        let one = Comparison::new(&listed, &withheld, changes::of_resources(&listed), |of| of.change.breaking)?;
        comparisons.push(Comparison { title: Some(title), compared, not_compared, ..one });
    }
    Ok(comparisons)
}

/// The runs that were named; for the rest, the latest of each portal and the one before it.
fn pairs<'a>(
    store: &Store,
    runs: &'a [RunRecord],
    from: Option<RunId>,
    to: Option<RunId>,
) -> anyhow::Result<Vec<[&'a RunRecord; 2]>> {
    let named = |id: RunId| {
        let found = runs.iter().find(|run| run.run_id == id);
        found.ok_or_else(|| database::no_such_run(store, id))
    };
    let pairs = runs_to_compare(runs, from.map(named).transpose()?, to.map(named).transpose()?);
    if pairs.is_empty() {
        return Err(exit::usage(
            "there are no two runs of one portal to compare; crawl it again or name two files (keep_runs, if set, must be 2 or more)",
        ));
    }
    Ok(pairs)
}
