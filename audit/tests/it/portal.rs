//! A portal that is audited in memory, so that a story of several runs fits on a line.
//!
//! A story has `;` between its runs and spaces between a run's resources. A resource is `name=what`, where `name@host`
//! puts it on a shared host, and a lone `what` is of the resource `a`. `what` is a cause, one of the [`DOCUMENTS`], or a
//! zip such as `x:good+y:html`. A run may also have the words `trial`, `incomplete`, `token` and `reread`.

use std::collections::BTreeMap;

use jhound_analyzer::{Input, Options, Profile, diff};
use jhound_audit::*;
use jhound_model::*;
use jiff::Timestamp;

const DOCUMENTS: &[(&str, &str)] = &[
    ("good", r#"[{"id":1,"name":"x"}]"#),
    ("later", r#"[{"id":2,"name":"y"}]"#),
    ("wider", r#"[{"id":1,"name":"x","size":1}]"#),
    ("nameless", r#"[{"id":1}]"#),
    ("retyped", r#"[{"id":1,"name":true}]"#),
    ("sloppy", r#"[{"id":1,"name":"x","fee":"1.5"},{"id":2,"name":"y","fee":"2.5"}]"#),
];

#[derive(Default)]
pub struct Portal {
    names: Vec<String>,
    resources: BTreeMap<ResourceKey, (Before, Visibility)>,
    findings: Vec<Finding>,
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
        let is_flag = |word: &&str| ["trial", "incomplete", "token", "reread"].contains(word);
        let (flags, resources): (Vec<_>, Vec<_>) = text.split_whitespace().partition(is_flag);
        let context = Context::new(self.record(&flags), &self.runs);
        let seen: Vec<_> =
            resources.iter().map(|text| Seen { is_reread: flags.contains(&"reread"), ..self.see(text) }).collect();

        let (mut fates, down) = judge_hosts(&self.findings_of(None), &seen, &context);
        let mut changes = Vec::new();
        for seen in &seen {
            let (mut before, _) = self.resources.remove(&seen.key).unwrap_or_default();
            before.findings = self.findings_of(Some(seen.key));
            let judgement = judge(&before, seen, &evidence(before.baseline.pairs(seen)), &down, &context);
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
                let open = self.findings.iter().filter(|it| it.is_unfixed() && it.last.resource_key == Some(key));
                fates.extend(open.map(|finding| Fate::Fixed(finding.id)));
            }
        }
        let mut news: Vec<_> = fates.into_iter().filter_map(|fate| self.meet(fate)).collect();
        news.sort();
        self.told.push((news, changes));
        self.runs.push(context.run);
        self.seen.push(seen);
    }

    fn record(&self, flags: &[&str]) -> RunRecord {
        RunRecord {
            run_id: RunId(self.runs.len() as i64 + 1),
            portal: "https://data.example.org".into(),
            kind: RunKind::Crawl,
            status: if flags.contains(&"incomplete") { RunStatus::Incomplete } else { RunStatus::Complete },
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

    /// Does to a finding what the store would, and spells what is news: `+` and the severity if new, `-` if fixed.
    fn meet(&mut self, fate: Fate) -> Option<String> {
        let (id, state, sighting) = match fate {
            Fate::Found(last) => {
                let id = FindingId(self.findings.len() as i64);
                self.findings.push(Finding { id, state: State::New, last });
                (id, State::New, None)
            }
            Fate::Worsened(id, now) | Fate::Reopened(id, now) => (id, State::New, Some(now)),
            Fate::Updated(id, now) => (id, State::Open, Some(now)),
            Fate::Fixed(id) => (id, State::Fixed, None),
            Fate::Unchanged(_) | Fate::MadePrivate(_) => return None,
        };
        let finding = &mut self.findings[id.0 as usize];
        finding.state = state;
        finding.last = sighting.unwrap_or_else(|| finding.last.clone());
        let Sighting { resource_key, host, rule, severity, .. } = &finding.last;
        let name = resource_key.map(|key| &self.names[key.0 as usize]).or(host.as_ref())?;
        match state {
            State::New => Some(format!("+{name} {rule} {severity}")),
            State::Open => None,
            State::Fixed => Some(format!("-{name} {rule}")),
        }
    }
}

fn check(text: &str) -> Check {
    let (member, what) = text.split_once(':').map_or((None, text), |(member, what)| (Some(member.into()), what));
    match DOCUMENTS.iter().position(|(name, _)| *name == what) {
        Some(index) => Check { member, document: Some(DocumentId(index as i64)), ..Check::default() },
        None => Check { member, cause: Some(what.parse().expect(what)), ..Check::default() },
    }
}

fn profile(document: DocumentId) -> Profile {
    Input::bytes("a.json", DOCUMENTS[document.0 as usize].1).profile(&Options::default()).remove(0).result.unwrap()
}

pub fn evidence(pairs: Vec<[DocumentId; 2]>) -> Evidence {
    let documents = (0..).map(DocumentId).take(DOCUMENTS.len());
    Evidence {
        findings: documents.map(|document| (document, profile(document).findings)).collect(),
        differences: pairs.into_iter().map(|pair| (pair, diff(&profile(pair[0]), &profile(pair[1])))).collect(),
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
