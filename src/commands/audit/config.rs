//! `jhound.toml`, with the flags and the environment laid over it.

use std::{env, path::Path};

use jhound_crawler::{Address, Webhook};
use jhound_model::Listener;
use jhound_pipeline::Target;
use jhound_store::Location;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    Args, AuditOptions, DEFAULT_REPORT,
    file::{File, Layer, layer_of},
    rules::Sections,
};
use crate::{
    crawling::{AccessFlags, CrawlOptions},
    database, exit,
};

/// The keys that name files. In the file, they are relative to its folder, so that cron may start anywhere.
const PATHS: [&str; 6] = ["db", "report", "keep", "token_file", "ca_file", "webhook_file"];

pub struct Config {
    pub(super) audit: AuditOptions,
    /// The crawl options that no portal has changed.
    pub shared: CrawlOptions,
    pub portals: Vec<Target>,
    pub webhook: Option<Webhook>,
}

impl Config {
    /// Checks everything that can be checked without a request.
    pub fn load(args: &Args) -> anyhow::Result<Self> {
        let file = File::read(&args.config)?;
        let mut top = file.top()?;
        let folder = file.path.parent().unwrap_or(Path::new(""));
        let defaults =
            [("db", database::DEFAULT), ("report", DEFAULT_REPORT)].map(|(key, path)| (key.into(), path.into()));
        let audit = anchored(defaults.into_iter().chain(top.take_options::<AuditOptions>()?).collect(), folder);
        let shared = anchored(top.take_options::<CrawlOptions>()?, folder);
        let sections = top.take_sections("portal")?;
        let for_all = Sections::take(&mut top)?;
        top.refuse_the_rest(&top)?;
        let for_all = for_all.read(&top, folder, &Default::default())?;
        let (audit, shared_options): (AuditOptions, _) =
            (merged(&[&audit], &args.audit)?, merged(&[&shared], &args.crawl)?);
        audit.db.location()?;
        // The two ways to name a webhook are one option, so that a `webhook_file` does not beat `--webhook`.
        let typed = &args.audit.summary.webhook;
        let webhook = if typed.is_set() { typed } else { &audit.summary.webhook }.webhook()?;
        if let Some(report) = audit.report.as_ref().filter(|report| !audit.no_report && report.is_file()) {
            return Err(exit::usage(format_args!("{} is a file; name a folder for the report", report.display())));
        }

        let portal_count = sections.len();
        let mut portals = Vec::new();
        for mut section in sections {
            let url: Option<String> = section.take("url")?;
            let own = anchored(section.take_options::<CrawlOptions>()?, folder);
            let own_rules = Sections::take(&mut section)?;
            section.refuse_the_rest(&top)?;
            if let Some(key) = ["threads", "parallel"].into_iter().find(|&key| own.contains_key(key)) {
                return Err(
                    section.mistake(format_args!("{key} belongs at the top of the file: it is for all portals"))
                );
            }
            let url = url.ok_or_else(|| section.mistake("this portal has no url"))?;
            let mut options: CrawlOptions = merged(&[&shared, &own], &args.crawl)?;
            let source = options.source(&url, folder).map_err(|error| section.mistake(error))?;

            let as_filed = merged(&[&shared, &own], &CrawlOptions::default())?;
            let listener = if options.asks_the_same_as(&as_filed) { Listener::Audit } else { Listener::Recheck };
            let is_alone = choose_token(&mut options.access, &own, &args.crawl.access, source.home(), portal_count)?;
            let in_file = |error: anyhow::Error| section.mistake(format_args!("{error:#}"));
            let is_from_flag =
                args.crawl.access.token_file.is_some() && options.access.token_file == args.crawl.access.token_file;
            let token = options.access.token_of(&source, is_alone);
            let token = if is_from_flag { token? } else { token.map_err(in_file)? };
            let mut target = options.target(source, token).map_err(in_file)?;
            let rules = own_rules.read(&top, folder, &for_all)?;
            target.settings.schemas = rules.schemas;
            portals.push(Target { rules: Some(rules.own), listener, is_from_file: true, ..target });
        }
        if portals.is_empty() {
            let name = file.path.display();
            return Err(exit::usage(format_args!(
                "{name} names no portal; add [[portal]], and under it url = \"https://…\""
            )));
        }
        Ok(Self { audit, shared: shared_options, portals, webhook })
    }
}

/// The layers of the file, and over them whatever the flags or the environment have set.
fn merged<T: Serialize + DeserializeOwned>(file: &[&Layer], flags: &T) -> anyhow::Result<T> {
    let is_set = |value: &Value| {
        !(value.is_null() || value == false || value == "" || value.as_array().is_some_and(Vec::is_empty))
    };
    let flags = layer_of(flags)?.into_iter().filter(|(_, value)| is_set(value));
    Ok(serde_json::from_value(file.iter().flat_map(|&layer| layer.clone()).chain(flags).collect())?)
}

fn anchored(mut layer: Layer, folder: &Path) -> Layer {
    for key in PATHS {
        let Some(Value::String(text)) = layer.get_mut(key) else { continue };
        let path = match text.parse() {
            Ok(Location::Sqlite(path)) => path,
            _ if key == "db" => continue,
            _ => text.as_str().into(),
        };
        *text = folder.join(path).to_string_lossy().into();
    }
    layer
}

/// A token and the portal that it is for come from one layer, so that neither is paired with another's.
/// Says whether the token can be meant for no other portal.
fn choose_token(
    access: &mut AccessFlags,
    own: &Layer,
    flags: &AccessFlags,
    portal: &Address,
    portal_count: usize,
) -> anyhow::Result<bool> {
    let is_only = portal_count == 1;
    let is_given = flags.token_file.is_some() || env::var_os("JHOUND_TOKEN").is_some_and(|token| !token.is_empty());
    let is_given_for_this = is_given && access.owner()?.map_or(is_only, |owner| owner.covers(portal));
    let own_text = |key| own.get(key).and_then(Value::as_str).map(String::from);
    match own_text("token_file") {
        Some(file) if !is_given_for_this => {
            access.token_file = Some(file.into());
            access.token_for = own_text("token_for");
            return Ok(true);
        }
        _ if is_given_for_this => access.token_file.clone_from(&flags.token_file),
        _ => {}
    }
    Ok(is_only)
}
