//! A portal's own failure is a finding: it is down, its listing is cut short, or its catalogue has shrunk.

use jhound_model::RunStatus;
use serde::{Deserialize, Serialize};

use crate::{
    Context, Fate, Finding, Resolution, Sighting,
    rules::{CATALOGUE_SHRANK, LISTING_INCOMPLETE, PORTAL_DOWN, has_shrunk},
};

/// How the listing of a catalogue went.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Listing {
    /// What it lacks, if it is not whole.
    pub shortfall: Option<String>,
    /// Anything else that its user should know.
    pub note: Option<String>,
    /// How many datasets it listed.
    pub datasets: Option<u64>,
    /// The datasets that seem to be gone, if that is [too many](has_shrunk).
    pub loss: Option<Loss>,
    /// Each dataset that it listed came with all its resources, although the run may be of only some datasets.
    pub has_whole_datasets: bool,
}

/// Many datasets are missing from the portal's search.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loss {
    /// How many the last whole listing had.
    pub before: u64,
    /// How many the search has now.
    pub now: u64,
    /// A second source, such as the list of names, agrees that they are gone.
    pub is_confirmed: bool,
}

impl Listing {
    /// Whether what it does not list can be taken to be gone.
    pub fn is_whole(&self) -> bool {
        self.shortfall.is_none() && self.loss.is_none_or(|loss| loss.is_confirmed)
    }

    /// What the run's note says: why it is not whole, or else anything worth knowing.
    pub fn remark(&self) -> Option<String> {
        let doubt = || self.loss.filter(|loss| !loss.is_confirmed).map(Loss::detail);
        self.shortfall.clone().or_else(doubt).or_else(|| self.note.clone())
    }
}

impl Loss {
    fn detail(self) -> String {
        let Self { before, now, is_confirmed } = self;
        if is_confirmed {
            format!("the catalogue had {before} datasets, and now has {now}")
        } else {
            format!("the search had {before} datasets and now has {now}, but nothing confirms that the rest are gone")
        }
    }

    fn sighting(self) -> Sighting {
        let fix = if self.is_confirmed {
            "Restore the datasets, or accept this finding if they were meant to go."
        } else {
            "Rebuild the portal's search index."
        };
        Sighting {
            count: self.before.saturating_sub(self.now),
            old_datasets: self.is_confirmed.then_some(self.before),
            ..Sighting::of(&CATALOGUE_SHRANK, self.detail(), fix)
        }
    }
}

/// Judges the portal itself. `findings` are its own, ended ones too.
pub fn judge_portal(findings: &[Finding], context: &Context) -> Vec<Fate> {
    let run = &context.run;
    let down = findings.iter().find(|known| known.last.rule == PORTAL_DOWN.name);
    if run.status == RunStatus::Failed {
        let fix = "Check that the portal and its API are running, and that its address is right.";
        return Vec::from_iter(
            context.see(down, Sighting::of(&PORTAL_DOWN, run.note.clone().unwrap_or_default(), fix)),
        );
    }
    let mut fates = Vec::from_iter(down.and_then(|down| down.end(Resolution::Mended)));

    // A listing of one part may fail while that of another works, so each extent has findings of its own.
    let extent = run.extent();
    let (own, others): (Vec<_>, Vec<_>) =
        findings.iter().filter(|it| it.last.extent.is_some()).partition(|it| it.last.extent.as_ref() == Some(&extent));
    for (rule, sighting) in [
        (LISTING_INCOMPLETE.name, shortfall(context)),
        (CATALOGUE_SHRANK.name, context.listing.loss.map(Loss::sighting)),
    ] {
        let known = own.iter().copied().find(|known| known.last.rule == rule);
        match (sighting, known) {
            (Some(now), _) => fates.extend(context.see(known, Sighting { extent: Some(extent.clone()), ..now })),
            (None, Some(known)) if run.status == RunStatus::Complete => {
                fates.extend(after_whole_listing(known, context))
            }
            (None, _) => {}
        }
    }
    // Nobody may ever ask for just that part again.
    let is_outdated = |known: &&Finding| context.lists_all_of(known.last.extent.as_deref().unwrap_or_default());
    let outdated = others.into_iter().filter(is_outdated);
    fates.extend(outdated.filter_map(|known| match known.last.old_datasets {
        Some(_) => known.is_open().then(|| context.stand(known)),
        None => known.end(Resolution::Withdrawn),
    }));
    fates
}

fn shortfall(Context { run, listing, .. }: &Context) -> Option<Sighting> {
    let unchecked =
        (run.status == RunStatus::Incomplete && listing.is_whole()).then_some("some resources were not checked");
    let detail = listing.shortfall.as_deref().or(unchecked)?;
    let fix = "Look in the portal's log for why its search or its API failed.";
    Some(Sighting::of(&LISTING_INCOMPLETE, detail.into(), fix))
}

/// A confirmed loss is a change like that of a shape: it stands until the datasets return or it is accepted.
fn after_whole_listing(known: &Finding, context: &Context) -> Option<Fate> {
    let is_still_smaller = |before| context.listing.datasets.is_none_or(|now| has_shrunk(before, now));
    if known.last.old_datasets.is_some_and(is_still_smaller) {
        known.is_open().then(|| context.stand(known))
    } else {
        known.end(Resolution::Mended)
    }
}
