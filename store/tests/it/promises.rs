//! Random histories of a portal, played against a small model of the audit's three promises.
//!
//! Links die and mend, shapes change and return, and the portal fails. Audits, crawls, trials and rechecks come in any
//! order, and any of them may be killed at any step. Whenever one gets as far as telling, it must tell exactly the alarms
//! that the model says its audience is owed, and call fixed only what the model says was mended.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use jhound_analyzer::Options;
use jhound_audit::{
    Listing, Loss,
    report::{ListedFinding, Summary},
    rules::has_shrunk,
};
use jhound_model::{Cause, Fault, FindingId, Listener, RunId};
use jhound_store::{NewRun, Store, reading_of};

use crate::support::{Database, Is, cut_short, resource, rows, whole};

on_both_databases!(random_histories_keep_the_promises);

const RESOURCES: [&str; 4] = ["a", "b", "c", "d"];
const HISTORIES: u64 = 12;
const STEPS: usize = 40;

/// What a link gives.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Link {
    /// Rows with this key.
    Rows(&'static str),
    NoRows,
    Broken(Cause),
    Unlisted,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Catalogue {
    Sound,
    Down,
    SecondPageFails,
    IndexIsEmpty,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Command {
    Audit,
    Crawl,
    /// `crawl --limit 2`.
    Trial,
    /// `audit --resource`.
    Recheck(&'static str),
    /// `crawl --max-paths 1`, which sees too little of a shape to be compared.
    OtherOptions,
}

/// How far a command gets before it is killed.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
enum Reaches {
    Listing,
    Checks,
    Judging,
    Printing,
    End,
}

/// A finding, by its resource and its rule. One of the portal has no resource.
type Key = (String, String);

#[derive(Default)]
struct Model {
    /// How each finding ended, if it has, and how often it has been opened.
    findings: BTreeMap<Key, (Option<&'static str>, u64)>,
    /// The findings that were accepted while their problem was there.
    accepted: BTreeSet<Key>,
    /// The key of each resource's last rows, and whether it has been empty since.
    shapes: BTreeMap<&'static str, (&'static str, bool)>,
    /// Which opening of each finding an audience has been told.
    told: BTreeMap<(Command, Key), u64>,
}

impl Model {
    fn open(&mut self, resource: &str, rule: &str) {
        let key = (resource.to_owned(), rule.to_owned());
        let (resolution, openings) = self.findings.entry(key.clone()).or_insert((Some("unseen"), 0));
        if !self.accepted.contains(&key) && resolution.take().is_some() {
            *openings += 1;
        }
    }

    /// Ends the findings of a resource whose rule passes a test, and says whether any was open.
    fn end(&mut self, resource: &str, how: &'static str, is_meant: impl Fn(&str) -> bool) -> bool {
        self.accepted.retain(|(of, rule)| !(of == resource && is_meant(rule)));
        let meant = self.findings.iter_mut().filter(|((of, rule), _)| of == resource && is_meant(rule));
        meant.filter(|(_, (resolution, _))| resolution.is_none()).map(|(_, (it, _))| *it = Some(how)).count() > 0
    }

    fn check(&mut self, resource: &'static str, link: Link, command: Command) {
        let is_of_link = |rule: &str| rule.parse::<Cause>().is_ok();
        if let Link::Broken(cause) = link {
            self.end(resource, "replaced", |rule| is_of_link(rule) && rule != cause.to_string());
            return self.open(resource, &cause.to_string());
        }
        self.end(resource, "mended", is_of_link);
        let (old, was_empty) = self.shapes[resource];
        match link {
            _ if command == Command::OtherOptions => {}
            Link::Rows(new) => {
                self.shapes.insert(resource, (new, false));
                self.end(resource, "mended", |rule| rule == "row_count_collapsed");
                if new != old && !self.end(resource, "mended", |rule| rule == format!("field_removed {new}")) {
                    self.open(resource, &format!("field_removed {old}"));
                }
            }
            _ if was_empty => {}
            _ => {
                self.shapes.insert(resource, (old, true));
                self.open(resource, "row_count_collapsed");
            }
        }
    }

    fn accept(&mut self, key: &Key) {
        self.findings.get_mut(key).unwrap().0 = Some("accepted");
        if key.0.is_empty() || key.1.parse::<Cause>().is_ok() {
            self.accepted.insert(key.clone());
        }
    }

    /// The open findings that an audience has not been told, of the resources that concern it.
    fn owed(&self, audience: Command, checked: &[&str], is_narrowed: bool) -> BTreeSet<Key> {
        let is_owed = |&(key, &(resolution, openings)): &(&Key, &(Option<&str>, u64))| {
            let told = self.told.get(&(audience, key.clone()));
            let concerns = !is_narrowed || checked.contains(&&*key.0) || key.1 == "portal_down" || told.is_some();
            resolution.is_none() && concerns && told != Some(&openings)
        };
        self.findings.iter().filter(is_owed).map(|(key, _)| key.clone()).collect()
    }
}

/// A portal, the real store's idea of it, and the model's.
struct History<'a> {
    store: &'a Store,
    portal: String,
    links: BTreeMap<&'static str, Link>,
    catalogue: Catalogue,
    model: Model,
    /// What has happened, for the message of a failure.
    log: Vec<String>,
}

impl History<'_> {
    async fn step(&mut self, random: &mut Rng) {
        let name = RESOURCES[random.usize(..RESOURCES.len())];
        match random.u8(..20) {
            0..7 => {
                let broken = [Link::Broken(Cause::NotFound), Link::Broken(Cause::Html)];
                let links =
                    [Link::Rows("name"), Link::Rows("title"), Link::NoRows, Link::Unlisted, broken[0], broken[1]];
                // The catalogue never really empties, which would be an alarm of its own.
                let link = random.choice(links).filter(|&link| link != Link::Unlisted || name != "a");
                self.links.insert(name, link.unwrap_or(Link::Rows("name")));
                self.log.push(format!("{name} is {:?}", self.links[name]));
            }
            7..9 => {
                let faults = [Catalogue::Down, Catalogue::SecondPageFails, Catalogue::IndexIsEmpty];
                self.catalogue = faults.get(random.usize(..2 * faults.len())).copied().unwrap_or(Catalogue::Sound);
                self.log.push(format!("the catalogue is {:?}", self.catalogue));
            }
            9 => self.accept_any(random).await,
            _ => {
                let others = [Command::Crawl, Command::Trial, Command::Recheck(name), Command::OtherOptions];
                let command = others.get(random.usize(..others.len() + 2)).copied().unwrap_or(Command::Audit);
                let kills = [Reaches::Listing, Reaches::Checks, Reaches::Judging, Reaches::Printing];
                let reaches = kills.get(random.usize(..3 * kills.len())).copied().unwrap_or(Reaches::End);
                self.log.push(format!("{command:?} reaches {reaches:?}"));
                self.command(command, reaches).await;
            }
        }
        self.holds_the_same_findings().await;
    }

    async fn accept_any(&mut self, random: &mut Rng) {
        let mut open = self.stored().await;
        // To accept an empty index is to say that the datasets are really gone.
        open.retain(|(key, _, resolution)| resolution.is_empty() && key.1 != "catalogue_shrank");
        if let Some((key, id, _)) = random.choice(open) {
            self.log.push(format!("{key:?} is accepted"));
            self.store.accept(&[id]).await.unwrap();
            self.model.accept(&key);
        }
    }

    async fn command(&mut self, command: Command, reaches: Reaches) {
        let options =
            Options { max_paths: if command == Command::OtherOptions { 1 } else { 10_000 }, ..Options::default() };
        let narrowed = matches!(command, Command::Trial | Command::Recheck(_));
        let listener = match command {
            Command::Audit => Listener::Audit,
            Command::Recheck(_) => Listener::Recheck,
            _ => Listener::Crawl,
        };
        let wanted = NewRun {
            portal: self.portal.clone(),
            narrowed,
            listener,
            selection: if narrowed { format!("{command:?}") } else { String::new() },
            reading: reading_of(&options),
            restart: true,
            ..whole()
        };
        let judged = if self.catalogue == Catalogue::Down {
            self.model.open("", "portal_down");
            Some((
                self.store.record_portal_down(&wanted, &Fault::new(Cause::Connect, "no answer")).await.unwrap(),
                vec![],
            ))
        } else {
            self.crawl(command, &wanted, &options, reaches).await
        };
        if let Some((run, checked)) = judged.filter(|_| reaches >= Reaches::Printing) {
            let summary = self.store.summary(run).await.unwrap();
            let owed = self.model.owed(command, &checked, narrowed);
            self.tells_the_truth(&summary, &owed);
            if reaches == Reaches::End {
                self.store.mark_told(&summary).await.unwrap();
                for key in owed {
                    self.model.told.insert((command, key.clone()), self.model.findings[&key].1);
                }
            }
        }
    }

    /// The run and what it checked, if it gets as far as being judged.
    async fn crawl(
        &mut self,
        command: Command,
        wanted: &NewRun,
        options: &Options,
        reaches: Reaches,
    ) -> Option<(RunId, Vec<&'static str>)> {
        let run = self.store.begin_run(wanted).await.unwrap();
        let mut listed: Vec<_> = RESOURCES.into_iter().filter(|name| self.links[name] != Link::Unlisted).collect();
        let mut listing = Listing::default();
        match (command, self.catalogue) {
            (Command::Trial, _) => listed.truncate(2),
            (Command::Recheck(only), _) => listed.retain(|&name| name == only),
            (_, Catalogue::SecondPageFails) => {
                listed.truncate(1);
                listing = cut_short("page 2 failed");
            }
            (_, Catalogue::IndexIsEmpty) => listed.clear(),
            _ => {}
        }
        let now = listed.len() as u64;
        let before = self.store.datasets_before(&run).await.unwrap().filter(|&before| has_shrunk(before, now));
        listing.loss = before.map(|before| Loss { before, now, is_confirmed: false });
        listing.datasets = Some(now);
        let keys =
            self.store.add_resources(&run, &Vec::from_iter(listed.iter().map(|name| resource(name)))).await.unwrap();
        self.store.mark_listed(run.id, &listing).await.unwrap();
        if reaches == Reaches::Listing {
            return None;
        }
        for (key, name) in keys.into_iter().zip(&listed) {
            let rows = |key| format!(r#"[{{"id":1,"{key}":"x"}},{{"id":2,"{key}":"y"}}]"#);
            let outcome = match self.links[name] {
                Link::Rows(field) => Is::Json(&rows(field)).outcome(key, options),
                Link::Broken(cause) => Is::Failing(cause).outcome(key, options),
                _ => Is::Json("[]").outcome(key, options),
            };
            self.store.record(run.id, &[outcome]).await.unwrap();
        }
        if reaches == Reaches::Checks {
            return None;
        }
        let id = run.id;
        self.store.finish_run(run).await.unwrap();
        self.judge(command, wanted, &listed);
        Some((id, listed))
    }

    fn judge(&mut self, command: Command, wanted: &NewRun, checked: &[&'static str]) {
        self.model.end("", "mended", |rule| rule == "portal_down");
        checked.iter().for_each(|name| self.model.check(name, self.links[name], command));
        match self.catalogue {
            _ if wanted.narrowed => {}
            Catalogue::SecondPageFails => self.model.open("", "listing_incomplete"),
            Catalogue::IndexIsEmpty => self.model.open("", "catalogue_shrank"),
            _ => {
                self.model.end("", "mended", |_| true);
                for gone in RESOURCES.into_iter().filter(|name| !checked.contains(name)) {
                    self.model.end(gone, "withdrawn", |_| true);
                }
            }
        }
    }

    fn tells_the_truth(&self, summary: &Summary, owed: &BTreeSet<Key>) {
        let keys = |findings: &[ListedFinding]| -> BTreeSet<Key> {
            let key =
                |it: &ListedFinding| key_of(it.resource_id.as_deref().unwrap_or(""), &it.rule, it.path.as_deref());
            findings.iter().map(key).collect()
        };
        assert_eq!(keys(&summary.new_findings), *owed, "{:#?}", self.log);
        assert_eq!((summary.new.errors, summary.has_news() || owed.is_empty()), (owed.len() as u64, true));
        for key in keys(&summary.fixed_findings) {
            assert_eq!(self.model.findings[&key].0, Some("mended"), "{key:?} is called fixed after {:#?}", self.log);
        }
    }

    async fn holds_the_same_findings(&self) {
        let stored: BTreeMap<_, _> =
            self.stored().await.into_iter().map(|(key, _, resolution)| (key, resolution)).collect();
        let modelled = self.model.findings.iter().map(|(key, (it, _))| (key.clone(), it.unwrap_or("").to_owned()));
        assert_eq!(stored, modelled.collect(), "{:#?}", self.log);
    }

    /// Each finding of the portal, with its number and its resolution.
    async fn stored(&self) -> Vec<(Key, FindingId, String)> {
        let columns = "resource_id, rule, path, finding_id, resolution";
        let sql = format!("SELECT {columns} FROM findings WHERE portal = '{}' ORDER BY 1, 2, 3", self.portal);
        let parse = |row: String| {
            let [resource, rule, path, id, resolution] = row.split('|').collect::<Vec<_>>()[..] else {
                panic!("{row}")
            };
            (key_of(resource, rule, Some(path)), id.parse().unwrap(), resolution.to_owned())
        };
        let mut stored: Vec<_> = rows(self.store, &sql).await.into_iter().map(parse).collect();
        stored.sort();
        stored
    }
}

fn key_of(resource: &str, rule: &str, path: Option<&str>) -> Key {
    (resource.into(), if rule == "field_removed" { format!("{rule} {}", path.unwrap()) } else { rule.into() })
}

async fn random_histories_keep_the_promises(database: Database) {
    let store = database.open().await;
    let mut endings = BTreeSet::new();
    for seed in 0..HISTORIES {
        let mut history = History {
            store: &store,
            portal: format!("https://{seed}.example.org"),
            links: RESOURCES.map(|name| (name, Link::Rows("name"))).into(),
            catalogue: Catalogue::Sound,
            model: Model { shapes: RESOURCES.map(|name| (name, ("name", false))).into(), ..Model::default() },
            log: vec![format!("seed {seed}")],
        };
        history.command(Command::Audit, Reaches::End).await;
        let mut random = Rng::with_seed(seed);
        for _ in 0..STEPS {
            history.step(&mut random).await;
            endings.extend(history.model.findings.values().filter_map(|(resolution, _)| *resolution));
        }
    }
    assert_eq!(
        Vec::from_iter(endings),
        ["accepted", "mended", "replaced", "withdrawn"],
        "the histories meet every ending"
    );
}
