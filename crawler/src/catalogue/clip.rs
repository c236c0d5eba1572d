//! Bounds on what a catalogue says.
//!
//! Every resource carries a copy of what is said of its dataset, and so does every row and page that shows it. Long
//! texts are therefore clipped before they are multiplied.

use jhound_model::Dataset;

/// The most characters in a title, a name or a contact. CKAN's own names have 100 at most, and e-mail addresses 254.
const TEXT_CHARS: usize = 300;
/// The most characters in an id, or in the address of a page. Neither is of use if it is cut.
const ID_CHARS: usize = 1000;
/// Harvested maps list every place that they cover.
const MOST_TAGS: usize = 100;

pub(super) fn clip(dataset: &mut Dataset) {
    let Dataset { id, name, title, url, publisher, contact, licence, tags, harvested_from, links, .. } = dataset;
    url.take_if(|url| url.len() > ID_CHARS);
    tags.truncate(MOST_TAGS);
    [id, name].into_iter().chain(&mut publisher.id).for_each(shorten_id);
    let texts = [title, contact, licence, harvested_from, &mut publisher.name, &mut publisher.title];
    texts.into_iter().flatten().chain(tags).for_each(clip_text);
    for link in links {
        shorten_id(&mut link.id);
        link.name.iter_mut().chain(&mut link.format).for_each(clip_text);
    }
}

fn clip_text(text: &mut String) {
    if let Some((cut, _)) = text.char_indices().nth(TEXT_CHARS) {
        *text = format!("{}…", &text[..cut]);
    }
}

/// A hash of the whole keeps apart two ids that begin alike.
pub(super) fn shorten_id(id: &mut String) {
    if id.chars().nth(ID_CHARS).is_some() {
        let hash = blake3::hash(id.as_bytes()).to_hex();
        clip_text(id);
        id.push_str(&hash[..16]);
    }
}
