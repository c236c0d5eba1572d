//! The first step of a run: from a catalogue to resources with lasting ids, and whether that was all of them.
//!
//! What a whole listing lacks counts as removed, so a listing is doubted before it is believed. Where it has no dataset
//! at all, or far fewer than last time, the portal's second source is asked. Only a loss that both agree on is real.

use std::collections::BTreeSet;

use jhound_audit::{Loss, rules::has_shrunk};
use jhound_crawler::{ChosenPublisher, Coverage, Listing, Page, Portal, Selection};
use jhound_model::Resource;
use jhound_store::Holder;

use crate::{Error, Result, Stage, event::Reporter, identity::Identities, recheck};

/// What earlier runs have learnt of a portal.
#[derive(Default)]
pub(crate) struct Earlier {
    pub(crate) holders: Vec<Holder>,
    pub(crate) publishers: Vec<ChosenPublisher>,
    /// How many datasets the last whole listing of the same selection had.
    pub(crate) datasets: Option<u64>,
}

/// How a listing went.
pub(crate) struct Listed {
    pub(crate) listing: jhound_audit::Listing,
    /// The listing was doubted, and a second source has answered.
    pub(crate) has_second_source: bool,
    pub(crate) publishers: Vec<ChosenPublisher>,
    /// Those of the selection's `resources` that were met.
    pub(crate) met_resources: BTreeSet<String>,
}

/// Gives `take` the chosen resources, some at a time, and tells the observer of whatever is amiss.
pub(crate) async fn list<E: From<Error>>(
    portal: &Portal,
    selection: &Selection,
    earlier: Earlier,
    reporter: &Reporter<'_>,
    take: impl AsyncFnMut(&Page) -> Result<(), E>,
) -> Result<Listed, E> {
    let asked_for = recheck::datasets_to_list(selection, &earlier.holders);
    let private_datasets = private_datasets(&earlier.holders, portal);
    let mut pages = portal.list(&asked_for, &earlier.publishers);
    let identities = Identities::new(earlier.holders);
    let mut intake = Intake { selection, reporter, identities, take, resources: 0, met: BTreeSet::new() };
    intake.drain(&mut pages).await?;

    let first_count = pages.coverage().chosen;
    let mut has_second_source = false;
    if is_doubtful(&asked_for, pages.coverage(), earlier.datasets) {
        has_second_source = pages.ask_second_source(private_datasets).await.map_err(Error::from)?;
        intake.drain(&mut pages).await?;
    }
    let coverage = pages.coverage().clone();
    if coverage.chosen > first_count {
        let lost = coverage.chosen - first_count;
        reporter.notice(format!("the portal's search lacks {lost} of its datasets, so those were listed one by one"));
    }

    let lost_private = !portal.clearance().is_within(coverage.clearance);
    let shortfall = coverage.shortfall.as_ref().map(|fault| fault.detail.clone());
    let can_remove = selection.can_remove();
    let counts =
        Counts { before: earlier.datasets, first: first_count, both: has_second_source.then_some(coverage.chosen) };
    let listing = jhound_audit::Listing {
        loss: counts.loss().filter(|_| can_remove && shortfall.is_none()),
        shortfall: shortfall.or(lost_private.then(|| "private datasets could not be listed".into())),
        note: coverage.token_fault.clone(),
        datasets: Some(coverage.chosen),
        has_whole_datasets: selection.limit.is_none() && selection.resources.is_empty(),
    };
    if can_remove && coverage.shortfall.is_none() && listing.loss.is_none_or(|loss| loss.is_confirmed) {
        require_publishers(portal, &coverage.publishers).await?;
    }

    let is_all = listing.is_whole() && !selection.is_narrowed();
    let undecided = std::mem::take(&mut intake.identities).finish(is_all.then_some(coverage.clearance));
    intake.pass_on(Page { datasets: Vec::new(), resources: undecided }).await?;
    if intake.resources == 0 && selection.is_narrowed() && selection.resources.is_empty() {
        reporter.notice(format!("no JSON resource of {} is among those chosen", portal.root()));
    }
    tell(reporter, &coverage);
    Ok(Listed { listing, has_second_source, publishers: coverage.publishers, met_resources: intake.met })
}

/// Where the pages of a listing go.
struct Intake<'a, F> {
    selection: &'a Selection,
    reporter: &'a Reporter<'a>,
    identities: Identities,
    take: F,
    /// How many have been passed on.
    resources: u64,
    met: BTreeSet<String>,
}

impl<E: From<Error>, F: AsyncFnMut(&Page) -> Result<(), E>> Intake<'_, F> {
    async fn drain(&mut self, pages: &mut Listing<'_>) -> Result<(), E> {
        let mut next = pages.next_page().await;
        while let Some(mut page) = next.map_err(Error::from)? {
            let &Coverage { datasets, expected, .. } = pages.coverage();
            page.resources = self.identities.assign(page.resources);
            let reporter = self.reporter;
            let pass_on = async {
                self.pass_on(page).await?;
                reporter.stage(Stage::Listing { datasets, expected, resources: self.resources });
                Ok::<_, E>(())
            };
            // One page is stored while the next is on its way.
            let passed;
            (passed, next) = tokio::join!(pass_on, pages.next_page());
            passed?;
        }
        Ok(())
    }

    async fn pass_on(&mut self, mut page: Page) -> Result<(), E> {
        if !self.selection.resources.is_empty() {
            page.resources.retain(|Resource { id, url, .. }| {
                let mut naming =
                    self.selection.resources.iter().filter(|typed| recheck::names(typed, id, url)).peekable();
                let is_named = naming.peek().is_some();
                self.met.extend(naming.cloned());
                is_named
            });
        }
        self.resources += page.resources.len() as u64;
        (self.take)(&page).await
    }
}

/// Whether a listing that seems whole is too short to be taken at its word.
fn is_doubtful(selection: &Selection, coverage: &Coverage, before: Option<u64>) -> bool {
    let has_searched_all = selection.query.is_none() && selection.datasets.is_empty() && coverage.shortfall.is_none();
    has_searched_all && (coverage.datasets == 0 || before.is_some_and(|before| has_shrunk(before, coverage.chosen)))
}

/// How many datasets a catalogue has, by each account.
struct Counts {
    /// At the last whole listing.
    before: Option<u64>,
    /// In the first source.
    first: u64,
    /// In the first and the second together, if a second answered.
    both: Option<u64>,
}

impl Counts {
    fn loss(&self) -> Option<Loss> {
        // A search that lacks what the portal has is at fault even in the first run.
        let before = self.before.or(self.both).filter(|&before| has_shrunk(before, self.first))?;
        Some(match self.both {
            Some(now) if has_shrunk(before, now) => Loss { before, now, is_confirmed: true },
            _ => Loss { before, now: self.first, is_confirmed: false },
        })
    }
}

fn private_datasets(holders: &[Holder], portal: &Portal) -> Vec<String> {
    let is_hidden =
        |holder: &&Holder| holder.listed && holder.visibility.is_private() && portal.clearance().is_private();
    let ids = holders.iter().filter(is_hidden).map(|holder| holder.dataset_id.as_ref().unwrap_or(&holder.dataset));
    ids.collect::<BTreeSet<_>>().into_iter().cloned().collect()
}

/// A publisher with no dataset has withdrawn them all only if it is there at all.
async fn require_publishers(portal: &Portal, publishers: &[ChosenPublisher]) -> Result<()> {
    for publisher in publishers.iter().filter(|publisher| !publisher.is_met) {
        if !portal.has_publisher(publisher).await? {
            let reason = format!("the publisher {:?} cannot be found; check its name", publisher.typed);
            return Err(jhound_crawler::Error::NotListed { portal: portal.root().into(), reason }.into());
        }
    }
    Ok(())
}

fn tell(reporter: &Reporter<'_>, coverage: &Coverage) {
    if let Some(fault) = &coverage.token_fault {
        reporter.warning(fault.clone());
    }
    for note in &coverage.notes {
        reporter.notice(note.clone());
    }
    if let Some(fault) = &coverage.shortfall {
        reporter.notice(format!("the listing is incomplete: {fault}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loss_is_real_only_where_both_sources_agree() {
        let loss =
            |before, first, both| Counts { before, first, both }.loss().map(|loss| (loss.now, loss.is_confirmed));
        assert_eq!(loss(Some(20), 16, None), None);
        assert_eq!(loss(Some(20), 15, None), Some((15, false)));
        assert_eq!(loss(Some(20), 15, Some(15)), Some((15, true)));
        assert_eq!(loss(Some(20), 0, Some(19)), Some((0, false)));
        assert_eq!(loss(Some(20), 0, Some(5)), Some((5, true)));
        assert_eq!(loss(None, 0, Some(3)), Some((0, false)));
        assert_eq!(loss(None, 0, Some(0)), None);
    }
}
