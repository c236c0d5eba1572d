//! The little that a crawl needs of a package, which is what CKAN's API calls a dataset.

use std::sync::LazyLock;

use jhound_model::{Resource, Visibility};
use regex::Regex;
use struson::reader::JsonReader;
use url::Url;

use crate::{
    address,
    catalogue::{
        dataset::{Dataset, Publisher},
        format::{self, Claim},
        lenient::{self, Reader, Result},
    },
};

#[derive(Default)]
pub(super) struct Package {
    /// Its name, where it has no id. Empty if it has neither.
    pub(super) id: String,
    pub(super) name: String,
    /// DKAN 1 sent it, which gives some members another meaning than CKAN does.
    pub(super) from_dkan: bool,
    title: Option<String>,
    visibility: Visibility,
    maintainer_email: Option<String>,
    contact_email: Option<String>,
    author_email: Option<String>,
    publisher: Publisher,
    links: Vec<Link>,
}

/// A resource that is taken for JSON.
struct Link {
    id: Option<String>,
    name: Option<String>,
    url: String,
    format: Option<String>,
    claim: Claim,
    upload: bool,
}

impl Package {
    /// Reads any value. What is missing or of the wrong type is left out.
    pub(super) fn read_any(reader: &mut Reader<'_>) -> Result<Self> {
        let mut package = Self::default();
        let mut id = None;
        let mut name = None;
        let mut organization = None;
        let mut groups = Vec::new();
        lenient::members(reader, |member, reader| {
            match member {
                "id" => id = lenient::text(reader)?,
                "name" => name = lenient::text(reader)?,
                "title" => package.title = lenient::text(reader)?,
                "private" => {
                    let says_so = lenient::text(reader)?.is_some_and(|text| text.eq_ignore_ascii_case("true"));
                    package.visibility = Visibility::private_if(says_so);
                }
                // CKAN's types are in lower case.
                "type" => package.from_dkan = lenient::text(reader)?.as_deref() == Some("Dataset"),
                "organization" => organization = Some(read_publisher(reader)?),
                "groups" => groups = lenient::items(reader, read_publisher)?,
                "maintainer_email" => package.maintainer_email = lenient::text(reader)?,
                "contact_point" | "contact_email" | "contact-email" => package.contact_email = lenient::text(reader)?,
                "contact_points" => {
                    let points = lenient::items(reader, |reader| lenient::texts(reader, ["email"]))?;
                    package.contact_email = points.into_iter().flatten().flatten().next();
                }
                "author_email" => package.author_email = lenient::text(reader)?,
                "resources" => package.links = lenient::items(reader, Link::read)?.into_iter().flatten().collect(),
                _ => reader.skip_value()?,
            }
            Ok(())
        })?;
        // DKAN has no `organization` at all, and its groups are the publishers.
        package.publisher = organization.or(groups.into_iter().next()).unwrap_or_default();
        package.id = id.or_else(|| name.clone()).unwrap_or_default();
        package.name = name.unwrap_or_else(|| package.id.clone());
        Ok(package)
    }

    pub(super) fn into_dataset(mut self, root: &Url) -> Dataset {
        let links = std::mem::take(&mut self.links);
        let shared = Resource {
            dataset: self.name.clone(),
            dataset_id: Some(self.id.clone()),
            dataset_title: self.title.clone(),
            dataset_url: Some(under(root, &["dataset", &self.name])),
            publisher: self.publisher.title.clone().or_else(|| self.publisher.name.clone()),
            contact: self.contact(),
            // To DKAN, `private` means published.
            visibility: if self.from_dkan { Visibility::Public } else { self.visibility },
            ..Resource::default()
        };
        let resource = |link: Link| {
            let upload_id = link.id.as_ref().filter(|_| link.upload);
            let download = upload_id.map(|id| under(root, &["dataset", &self.id, "resource", id, "download"]));
            let made_id = || format!("{}/{}", self.name, &blake3::hash(link.url.as_bytes()).to_hex()[..16]);
            Resource {
                id: link.id.unwrap_or_else(made_id),
                name: link.name,
                fallback_url: download.filter(|download| !link.url.starts_with(download)),
                url: link.url,
                declared_format: link.format,
                guessed: link.claim == Claim::Guessed,
                ..shared.clone()
            }
        };
        let resources = links.into_iter().map(resource).collect();
        Dataset { id: self.id, publisher: self.publisher, resources }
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
}

fn read_publisher(reader: &mut Reader<'_>) -> Result<Publisher> {
    let [name, title] = lenient::texts(reader, ["name", "title"])?;
    Ok(Publisher { name, title })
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
