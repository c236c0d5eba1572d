//! Choosing single resources, by id or by address.

use jhound_crawler::Selection;
use jhound_store::Holder;

/// Whether something that the user typed names the resource with this id and address.
pub(crate) fn names(typed: &str, id: &str, url: &str) -> bool {
    let typed = typed.trim();
    typed == id || typed == url || on_page(typed).is_some_and(|page_of| page_of == id)
}

/// What must be listed to meet the chosen resources: their datasets if each is known, and otherwise everything.
pub(crate) fn datasets_to_list(selection: &Selection, holders: &[Holder]) -> Selection {
    if selection.resources.is_empty() {
        return selection.clone();
    }
    let datasets_of = |typed: &String| {
        let known = holders.iter().filter(|holder| holder.listed && names(typed, &holder.resource_id, &holder.url));
        let datasets: Vec<_> =
            known.map(|holder| holder.dataset_id.as_ref().unwrap_or(&holder.dataset).clone()).collect();
        (!datasets.is_empty()).then_some(datasets)
    };
    let mut listed = Selection { limit: None, ..selection.clone() };
    if let Some(datasets) = selection.resources.iter().map(datasets_of).collect::<Option<Vec<_>>>() {
        listed.datasets = datasets.concat();
        listed.datasets.sort();
        listed.datasets.dedup();
    }
    listed
}

/// The resource that an address such as `…/dataset/NAME/resource/ID` is the page of.
fn on_page(address: &str) -> Option<&str> {
    address.split_once("/dataset/")?.1.split_once("/resource/")?.1.split(['/', '?', '#']).next()
}
