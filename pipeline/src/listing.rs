//! The first step of a run: from a catalogue to resources with lasting ids.

use jhound_crawler::{Coverage, Portal, Selection};
use jhound_model::Resource;

use crate::{Error, Event, Observer, Result, identity::Identities};

/// Gives `take` the chosen resources, some at a time, and tells the observer of whatever is amiss.
pub(crate) async fn list<E: From<Error>>(
    portal: &Portal,
    selection: &Selection,
    mut identities: Identities,
    observer: &Observer,
    mut take: impl AsyncFnMut(&[Resource]) -> Result<(), E>,
) -> Result<Coverage, E> {
    let mut listing = portal.list(selection);
    let mut resources = 0;
    let mut next = listing.next_page().await;
    while let Some(page) = next.map_err(Error::from)? {
        resources += page.len() as u64;
        let &Coverage { datasets, expected, .. } = listing.coverage();
        observer(Event::Listed { datasets, expected, resources });
        let page = identities.assign(page);
        // One page is stored while the next is on its way.
        let taken;
        (taken, next) = tokio::join!(take(&page), listing.next_page());
        taken?;
    }

    let coverage = listing.coverage().clone();
    let is_whole = coverage.shortfall.is_none() && !selection.is_narrowed();
    take(&identities.finish(is_whole.then_some(coverage.clearance))).await?;
    if resources == 0 && selection.is_narrowed() {
        observer(Event::Notice(format!("no JSON resource of {} is among those chosen", portal.root())));
    }
    tell(observer, portal.root(), selection, &coverage);
    Ok(coverage)
}

fn tell(observer: &Observer, portal: &str, selection: &Selection, coverage: &Coverage) {
    if let Some(fault) = &coverage.token_fault {
        observer(Event::Warning(fault.clone()));
    }
    if selection.whole_publishers().is_some() {
        for name in &coverage.unmet_publishers {
            observer(Event::Warning(format!("{portal} lists no dataset of the publisher {name:?}; check its name")));
        }
    }
    for note in &coverage.notes {
        observer(Event::Notice(note.clone()));
    }
    if let Some(reason) = &coverage.shortfall {
        observer(Event::Notice(format!("the listing is incomplete: {reason}")));
    }
}
