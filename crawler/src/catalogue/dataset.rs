//! The little that a crawl needs of a dataset.

use struson::reader::JsonReader;
use url::Url;

use super::{
    format::{self, Claim},
    lenient::{self, Reader, Result},
};
use crate::{Resource, address};

#[derive(Default)]
pub(super) struct Dataset {
    /// Its name, where it has no id. Empty if it has neither.
    pub(super) id: String,
    pub(super) name: String,
    title: Option<String>,
    private: bool,
    contact: Option<String>,
    /// The name and the title.
    pub(super) organization: [Option<String>; 2],
    links: Vec<Link>,
}

struct Link {
    id: Option<String>,
    name: Option<String>,
    url: String,
    format: Option<String>,
    claim: Claim,
    upload: bool,
}

impl Dataset {
    /// Reads any value. What is missing or of the wrong type is left out.
    pub(super) fn read_any(reader: &mut Reader<'_>) -> Result<Self> {
        let mut dataset = Self::default();
        let (mut id, mut name, mut group) = (None, None, None);
        let mut contacts = [const { None }; 3];
        lenient::members(reader, |member, reader| {
            match member {
                "id" => id = lenient::text(reader)?,
                "name" => name = lenient::text(reader)?,
                "title" => dataset.title = lenient::text(reader)?,
                "private" => {
                    dataset.private = lenient::text(reader)?.is_some_and(|text| text.eq_ignore_ascii_case("true"))
                }
                "organization" => dataset.organization = lenient::texts(reader, ["name", "title"])?,
                "groups" => group = Some(lenient::items(reader, |reader| lenient::texts(reader, ["name", "title"]))?),
                "maintainer_email" => contacts[0] = lenient::text(reader)?,
                "contact_point" | "contact_email" | "contact-email" => contacts[1] = lenient::text(reader)?,
                "contact_points" => {
                    let points = lenient::items(reader, |reader| lenient::texts(reader, ["email"]))?;
                    contacts[1] = points.into_iter().flatten().flatten().next();
                }
                "author_email" => contacts[2] = lenient::text(reader)?,
                "resources" => dataset.links = lenient::items(reader, Link::read)?.into_iter().flatten().collect(),
                _ => reader.skip_value()?,
            }
            // DKAN has no `organization` at all, and its groups are the publishers.
            if member == "organization" {
                dataset.organization[0].get_or_insert_default();
            }
            Ok(())
        })?;
        if dataset.organization[0].is_none() {
            dataset.organization = group.into_iter().flatten().next().unwrap_or_default();
        }
        dataset.organization[0].take_if(|name| name.is_empty());
        dataset.contact = contacts.into_iter().flatten().find(|contact| contact.contains('@'));
        dataset.id = id.or_else(|| name.clone()).unwrap_or_default();
        dataset.name = name.unwrap_or_else(|| dataset.id.clone());
        Ok(dataset)
    }

    /// Its JSON resources.
    pub(super) fn into_resources(self, root: &Url) -> impl Iterator<Item = Resource> {
        let page = under(root, &["dataset", &self.name]);
        let [name, title] = self.organization;
        let publisher = title.or(name);
        self.links.into_iter().map(move |link| {
            let download = link.id.as_ref().filter(|_| link.upload);
            let download = download.map(|id| under(root, &["dataset", &self.id, "resource", id, "download"]));
            Resource {
                id: link
                    .id
                    .unwrap_or_else(|| format!("{}/{}", self.name, &blake3::hash(link.url.as_bytes()).to_hex()[..16])),
                name: link.name,
                fallback_url: download.filter(|download| !link.url.starts_with(download)),
                url: link.url,
                declared_format: link.format,
                guessed: link.claim == Claim::Guessed,
                dataset: self.name.clone(),
                dataset_title: self.title.clone(),
                dataset_url: Some(page.clone()),
                publisher: publisher.clone(),
                contact: self.contact.clone(),
                private: self.private,
            }
        })
    }
}

impl Link {
    fn read(reader: &mut Reader<'_>) -> Result<Option<Self>> {
        let [id, name, url, format, media_type, url_type] =
            lenient::texts(reader, ["id", "name", "url", "format", "mimetype", "url_type"])?;
        let url = url.unwrap_or_default();
        let claim = format::claim(format.as_deref().unwrap_or_default(), &media_type.unwrap_or_default(), &url);
        let upload = url_type.is_some_and(|kind| kind == "upload");
        Ok(claim.map(|claim| Self { id, name, url: address::without_login(&url), format, claim, upload }))
    }
}

/// Each segment is escaped, so that a name cannot lead elsewhere.
fn under(root: &Url, segments: &[&str]) -> String {
    let mut url = root.clone();
    url.path_segments_mut().expect("a web address has a path").pop_if_empty().extend(segments);
    url.into()
}
