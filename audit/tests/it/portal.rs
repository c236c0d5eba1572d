//! A portal that is audited in memory, so that a story of several runs fits on a line.
//!
//! A story has `;` between its runs and spaces between a run's resources. A resource is `name=what`, where `name@host`
//! puts it on a shared host, and a lone `what` is of the resource `a`. `what` is a cause, one of the [`DOCUMENTS`], or a
//! zip such as `x:good+y:html`. A run may also have any of the [`FLAGS`].

use std::{collections::BTreeMap, sync::LazyLock};

use jhound_analyzer::{Input, Options, Profile, diff};
use jhound_audit::*;
use jhound_model::*;
use jiff::{SignedDuration, Timestamp};

const DOCUMENTS: &[(&str, &str)] = &[
    ("good", r#"[{"id":1,"name":"x"}]"#),
    ("later", r#"[{"id":2,"name":"y"}]"#),
    ("wider", r#"[{"id":1,"name":"x","size":1}]"#),
    ("nameless", r#"[{"id":1}]"#),
    ("retyped", r#"[{"id":1,"name":true}]"#),
    ("sloppy", r#"[{"id":1,"name":"x","fee":"1.5"},{"id":2,"name":"y","fee":"2.5"}]"#),
    ("mended", r#"[{"id":1,"name":"x","fee":1.5},{"id":2,"name":"y","fee":2.5}]"#),
    ("renamed", r#"[{"id":1,"title":"x"}]"#),
    ("renamed_too", r#"[{"key":1,"title":"x"}]"#),
    ("keyless", r#"[{"name":"x"}]"#),
    ("nulled", r#"[{"id":1,"name":null}]"#),
    ("wrapped", r#"{"data":[{"id":1,"name":"x"},{"id":2,"name":"y"}]}"#),
    ("wrapped_nameless", r#"{"data":[{"id":1},{"id":2}]}"#),
    ("none", "[]"),
    ("none_again", "[ ]"),
];

/// `audit` and `rows` are an audit and a crawl with other options, and `month` comes 30 days after the run before.
/// The listing is `incomplete`, or has `down`, `doubted` or `confirmed` a loss of half its datasets, or is still `small`.
const FLAGS: [&str; 11] =
    ["trial", "token", "reread", "audit", "rows", "month", "incomplete", "down", "doubted", "confirmed", "small"];

#[derive(Default)]
pub struct Portal {
    names: Vec<String>,
    resources: BTreeMap<ResourceKey, (Before, Visibility)>,
    findings: Vec<Finding>,
    now: Timestamp,
    pub runs: Vec<RunRecord>,
    /// What each run saw.
    pub seen: Vec<Vec<Seen>>,
    /// What each run did to findings, and the changes that it drew.
    pub told: Vec<(Vec<String>, Vec<String>)>,
}

impl Portal {
    pub fn after(story: &str) -> Self {
        let mut portal = Self::default();
        story.split(';').for_each(|run| portal.run(run));
        portal
    }

    pub fn name(&self, key: ResourceKey) -> &str {
        &self.names[key.0 as usize]
    }

    fn run(&mut self, text: &str) {
        let is_flag = |word: &&str| FLAGS.contains(word);
        let (flags, resources): (Vec<_>, Vec<_>) = text.split_whitespace().partition(is_flag);
        self.now += SignedDuration::from_hours(if flags.contains(&"month") { 30 * 24 } else { 24 });
        let listing = listing(&flags);
        let context = Context::new(self.record(&flags, &listing), listing, &self.runs, self.now);
        let seen: Vec<_> =
            resources.iter().map(|text| Seen { is_reread: flags.contains(&"reread"), ..self.see(text) }).collect();

        let (of_hosts, of_portal): (Vec<_>, Vec<_>) =
            self.findings_of(None).into_iter().partition(|it| it.last.host.is_some());
        let (mut fates, down) = judge_hosts(&of_hosts, &seen, &context);
        fates.extend(judge_portal(&of_portal, &context));
        let mut changes = Vec::new();
        for seen in &seen {
            let (mut before, _) = self.resources.remove(&seen.key).unwrap_or_default();
            before.findings = self.findings_of(Some(seen.key));
            let judgement = judge(&before, seen, &evidence(before.pairs(seen)), &down, &context);
            fates.extend(judgement.fates);
            changes.extend(judgement.changes.iter().map(|of| self.spell(seen.key, of)));
            before.baseline = judgement.baseline.unwrap_or(before.baseline);
            before.doubtful_runs = judgement.doubtful_runs;
            self.resources.insert(seen.key, (Before { is_known: true, ..before }, seen.visibility));
        }
        for (&key, (before, visibility)) in &mut self.resources {
            let is_listed = before.is_known && seen.iter().all(|seen| seen.key != key);
            if is_listed && context.is_gone(&Unseen { key, visibility: *visibility, ..Unseen::default() }) {
                before.is_known = false;
                changes.push(format!("{} resource_removed", self.names[key.0 as usize]));
                let left = self.findings.iter().filter(|it| it.last.resource_key == Some(key));
                fates.extend(left.filter_map(|finding| finding.end(Resolution::Withdrawn)));
            }
        }
        let mut news: Vec<_> = fates.into_iter().filter_map(|fate| self.meet(fate)).collect();
        news.sort();
        self.told.push((news, changes));
        self.runs.push(context.run);
        self.seen.push(seen);
    }

    fn record(&self, flags: &[&str], listing: &Listing) -> RunRecord {
        let status = if listing.is_whole() { RunStatus::Complete } else { RunStatus::Incomplete };
        RunRecord {
            run_id: RunId(self.runs.len() as i64 + 1),
            portal: "https://data.example.org".into(),
            kind: RunKind::Crawl,
            status: if flags.contains(&"down") { RunStatus::Failed } else { status },
            started_at: Timestamp::UNIX_EPOCH,
            finished_at: Some(Timestamp::UNIX_EPOCH),
            narrowed: flags.contains(&"trial"),
            publishers: None,
            clearance: Visibility::private_if(flags.contains(&"token")),
            judged: true,
            note: None,
            listed: None,
            ok: None,
            broken: None,
            unknown: None,
            bytes: None,
            cause: None,
            listener: if flags.contains(&"audit") { Listener::Audit } else { Listener::Crawl },
            selection: if flags.contains(&"trial") { "some" } else { "" }.into(),
            reading: if flags.contains(&"rows") { "other" } else { "" }.into(),
            is_standard: true,
        }
    }

    fn see(&mut self, text: &str) -> Seen {
        let (name, what) = text.split_once('=').unwrap_or(("a", text));
        let (name, host) = name.split_once('@').unwrap_or((name, name));
        if !self.names.iter().any(|known| known == name) {
            self.names.push(name.into());
        }
        Seen {
            key: ResourceKey(self.names.iter().position(|known| known == name).unwrap() as i64),
            host: Some(host.into()),
            visibility: Visibility::private_if(name == "secret"),
            is_only_guessed: name == "guessed",
            checks: what.split('+').map(check).collect(),
            ..Seen::default()
        }
    }

    fn findings_of(&self, key: Option<ResourceKey>) -> Vec<Finding> {
        self.findings.iter().filter(|finding| finding.last.resource_key == key).cloned().collect()
    }

    pub fn spell(&self, key: ResourceKey, of: &MemberChange) -> String {
        format!("{} {}", of.member.as_deref().unwrap_or(self.name(key)), of.change.change)
    }

    /// Does to a finding what the store would, and spells what is news: `+` and the severity, or `-` and the resolution.
    fn meet(&mut self, fate: Fate) -> Option<String> {
        let opened = |id, last| Finding { id, resolution: None, lingers: false, opened_at: self.now, last };
        let finding = match fate {
            Fate::Found(last) => opened(FindingId(self.findings.len() as i64), last),
            Fate::Reopened(id, last) | Fate::Worsened(id, last) => opened(id, last),
            Fate::Ended(id, resolution) => {
                Finding { resolution: Some(resolution), ..self.findings[id.0 as usize].clone() }
            }
            Fate::Updated(id, last) => {
                self.findings[id.0 as usize].last = last;
                return None;
            }
            Fate::Unchanged(_) | Fate::Cleared(_) | Fate::MadePrivate(_) => return None,
        };
        let Sighting { resource_key, host, rule, severity, .. } = &finding.last;
        let name = resource_key.map(|key| self.name(key)).or(host.as_deref()).unwrap_or("portal");
        let news = match finding.resolution {
            None => format!("+{name} {rule} {severity}"),
            Some(resolution) => format!("-{name} {rule} {resolution}"),
        };
        match self.findings.get_mut(finding.id.0 as usize) {
            Some(known) => *known = finding,
            None => self.findings.push(finding),
        }
        Some(news)
    }
}

fn listing(flags: &[&str]) -> Listing {
    let is_confirmed = flags.contains(&"confirmed");
    let loss = (is_confirmed || flags.contains(&"doubted")).then_some(Loss { before: 20, now: 10, is_confirmed });
    Listing {
        shortfall: flags.contains(&"incomplete").then(|| "page 2 failed".into()),
        datasets: Some(if loss.is_some() || flags.contains(&"small") { 10 } else { 20 }),
        loss,
        ..Listing::default()
    }
}

fn check(text: &str) -> Check {
    let (member, what) = text.split_once(':').map_or((None, text), |(member, what)| (Some(member.into()), what));
    match DOCUMENTS.iter().position(|(name, _)| *name == what) {
        Some(index) => {
            let document = DocumentId(index as i64);
            Check { member, usable: Some(Usable::new(document, profile(document).row_count)), ..Check::default() }
        }
        None => Check { member, cause: Some(what.parse().expect(what)), ..Check::default() },
    }
}

fn profile(document: DocumentId) -> &'static Profile {
    static PROFILES: LazyLock<Vec<Profile>> = LazyLock::new(|| {
        let read = |text| Input::bytes("a.json", text).profile(&Options::default()).remove(0).result.unwrap();
        DOCUMENTS.iter().map(|&(_, text)| read(text)).collect()
    });
    &PROFILES[document.0 as usize]
}

pub fn evidence(pairs: Vec<[DocumentId; 2]>) -> Evidence {
    let documents = (0..).map(DocumentId).take(DOCUMENTS.len());
    Evidence {
        findings: documents.map(|document| (document, profile(document).findings.clone())).collect(),
        measures: Default::default(),
        comparisons: pairs
            .into_iter()
            .map(|it| (it, Comparison::Changed(diff(profile(it[0]), profile(it[1])))))
            .collect(),
    }
}

/// Holds that `outcome` spells each story as its case says.
#[track_caller]
pub fn holds(cases: &[(&str, &str)], outcome: impl Fn(&Portal) -> String) {
    for (story, expected) in cases {
        assert_eq!(outcome(&Portal::after(story)), *expected, "{story}");
    }
}

/// What each run of a story told, with `;` between the runs and `.` for nothing.
pub fn by_run<'a>(runs: impl Iterator<Item = &'a Vec<String>>) -> String {
    runs.map(|told| if told.is_empty() { ".".into() } else { told.join(", ") }).collect::<Vec<_>>().join("; ")
}
