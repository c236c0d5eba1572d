//! The little that a crawl needs of a dataset.

use std::sync::LazyLock;

use jhound_model::{Resource, Visibility};
use regex::Regex;
use struson::reader::JsonReader;
use url::Url;

use super::{
    format::{self, Claim},
    lenient::{self, Reader, Result},
};
use crate::address;

#[derive(Default)]
pub(super) struct Dataset {
    /// Its name, where it has no id. Empty if it has neither.
    pub(super) id: String,
    pub(super) name: String,
    title: Option<String>,
    /// It says that it is private.
    pub(super) private: bool,
    /// DKAN 1 sent it, which gives some members another meaning than CKAN does.
    pub(super) from_dkan: bool,
    maintainer_email: Option<String>,
    contact_email: Option<String>,
    author_email: Option<String>,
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
        lenient::members(reader, |member, reader| {
            match member {
                "id" => id = lenient::text(reader)?,
                "name" => name = lenient::text(reader)?,
                "title" => dataset.title = lenient::text(reader)?,
                "private" => {
                    dataset.private = lenient::text(reader)?.is_some_and(|text| text.eq_ignore_ascii_case("true"))
                }
                // CKAN's types are in lower case.
                "type" => dataset.from_dkan = lenient::text(reader)?.as_deref() == Some("Dataset"),
                "organization" => dataset.organization = lenient::texts(reader, ["name", "title"])?,
                "groups" => group = Some(lenient::items(reader, |reader| lenient::texts(reader, ["name", "title"]))?),
                "maintainer_email" => dataset.maintainer_email = lenient::text(reader)?,
                "contact_point" | "contact_email" | "contact-email" => dataset.contact_email = lenient::text(reader)?,
                "contact_points" => {
                    let points = lenient::items(reader, |reader| lenient::texts(reader, ["email"]))?;
                    dataset.contact_email = points.into_iter().flatten().flatten().next();
                }
                "author_email" => dataset.author_email = lenient::text(reader)?,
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
        dataset.id = id.or_else(|| name.clone()).unwrap_or_default();
        dataset.name = name.unwrap_or_else(|| dataset.id.clone());
        Ok(dataset)
    }

    /// DKAN's maintainer is the whole site, and its author is the dataset's own contact.
    fn contact(&self) -> Option<String> {
        let emails = if self.from_dkan {
            [&self.author_email, &self.contact_email, &self.maintainer_email]
        } else {
            [&self.maintainer_email, &self.contact_email, &self.author_email]
        };
        emails.into_iter().flatten().find(|email| email.contains('@')).cloned()
    }

    /// Its JSON resources.
    pub(super) fn into_resources(self, root: &Url) -> impl Iterator<Item = Resource> {
        let page = under(root, &["dataset", &self.name]);
        let contact = self.contact();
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
                dataset_id: Some(self.id.clone()),
                dataset_title: self.title.clone(),
                dataset_url: Some(page.clone()),
                publisher: publisher.clone(),
                contact: contact.clone(),
                // To DKAN, `private` means published.
                visibility: Visibility::private_if(self.private && !self.from_dkan),
            }
        })
    }
}

impl Link {
    fn read(reader: &mut Reader<'_>) -> Result<Option<Self>> {
        let [id, name, url, format, media_type, url_type] =
            lenient::texts(reader, ["id", "name", "url", "format", "mimetype", "url_type"])?;
        let url = url.map(|url| address_in_html(&url).unwrap_or(url)).unwrap_or_default();
        let claim = format::claim(format.as_deref().unwrap_or_default(), &media_type.unwrap_or_default(), &url);
        let upload = url_type.is_some_and(|kind| kind == "upload");
        Ok(claim.map(|claim| Self { id, name, url: address::without_login(&url), format, claim, upload }))
    }
}

/// DKAN gives the address of a remote file as the HTML that shows it on a page: as a link, or as text.
fn address_in_html(html: &str) -> Option<String> {
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| lenient::pattern(r#"(?i)<a\s[^>]*?href=(?:"([^"]+)"|'([^']+)')|>\s*([a-z]+://[^<]+)<"#));
    const ENTITIES: [(&str, &str); 4] = [("&quot;", "\""), ("&#039;", "'"), ("&#39;", "'"), ("&amp;", "&")];
    if !html.starts_with('<') {
        return None;
    }
    let (_, [address]) = ADDRESS.captures(html)?.extract();
    Some(ENTITIES.iter().fold(address.trim().to_owned(), |text, (entity, plain)| text.replace(entity, plain)))
}

/// Each segment is escaped, so that a name cannot lead elsewhere.
fn under(root: &Url, segments: &[&str]) -> String {
    let mut url = root.clone();
    url.path_segments_mut().expect("a web address has a path").pop_if_empty().extend(segments);
    url.into()
}
