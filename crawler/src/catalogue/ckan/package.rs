//! The little that a crawl needs of a package, which is what CKAN's API calls a dataset.

use jhound_model::Visibility;
use struson::reader::JsonReader;
use url::Url;

use super::link::{Listed, under};
use crate::catalogue::{
    dataset::{Dataset, Publisher, short_id},
    lenient::{self, Reader, Result},
};

#[derive(Default)]
pub(super) struct Package {
    /// Its name, where it has no id. Empty if it has neither.
    pub(super) id: String,
    pub(super) name: String,
    /// DKAN 1 sent it, which gives some members another meaning than CKAN does.
    pub(super) from_dkan: bool,
    /// It was deleted, or is a draft. Only an administrator or its editor is shown such a one.
    pub(super) is_withdrawn: bool,
    /// It counts resources and holds none, as where a portal trims its search results.
    pub(super) is_hollow: bool,
    title: Option<String>,
    visibility: Visibility,
    emails: Emails,
    publisher: Publisher,
    resources: Vec<Listed>,
}

#[derive(Default)]
struct Emails {
    maintainer: Option<String>,
    contact: Option<String>,
    author: Option<String>,
}

impl Package {
    /// Reads any value. What is missing or of the wrong type is left out.
    pub(super) fn read_any(reader: &mut Reader<'_>) -> Result<Self> {
        let mut package = Self::default();
        let mut id = None;
        let mut name = None;
        let mut organization = None;
        let mut owner_id = None;
        let mut groups = Vec::new();
        let mut counted = None;
        let mut resources = Vec::new();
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
                "state" => {
                    package.is_withdrawn = matches!(lenient::text(reader)?.as_deref(), Some("deleted" | "draft"))
                }
                "organization" => organization = Some(read_publisher(reader)?),
                "owner_org" => owner_id = lenient::text(reader)?,
                "groups" => groups = lenient::items(reader, read_publisher)?,
                "num_resources" => counted = lenient::text(reader)?.and_then(|count| count.parse::<u64>().ok()),
                "resources" => resources = lenient::objects(reader, Listed::read)?,
                other => package.emails.read(other, reader)?,
            }
            Ok(())
        })?;
        package.is_hollow = resources.is_empty() && counted.is_some_and(|count| count > 0);
        package.resources = resources.into_iter().flatten().collect();
        // DKAN has no `organization` at all, and its groups are the publishers.
        package.publisher = organization.or(groups.into_iter().next()).unwrap_or_default();
        package.publisher.id = package.publisher.id.or(owner_id);
        package.id = id.or_else(|| name.clone()).unwrap_or_default();
        package.name = name.unwrap_or_else(|| package.id.clone());
        Ok(package)
    }

    pub(super) fn into_dataset(self, root: &Url) -> Dataset {
        let id = short_id(self.id);
        let name = short_id(self.name);
        let Emails { maintainer, contact, author } = self.emails;
        // DKAN's maintainer is the whole site, and its author is the dataset's own contact.
        let emails = if self.from_dkan { [author, contact, maintainer] } else { [maintainer, contact, author] };
        Dataset {
            links: self.resources.into_iter().map(|listed| listed.into_link(root, &id, &name)).collect(),
            url: Some(under(root, &["dataset", &name])),
            id,
            name,
            title: self.title,
            contact: emails.into_iter().flatten().next(),
            // To DKAN, `private` means published.
            visibility: if self.from_dkan { Visibility::Public } else { self.visibility },
            publisher: self.publisher,
        }
    }
}

impl Emails {
    /// Reads a member of a package that may hold an e-mail address, and skips any other.
    fn read(&mut self, member: &str, reader: &mut Reader<'_>) -> Result<()> {
        match member {
            "maintainer_email" => self.maintainer = email(lenient::text(reader)?),
            "author_email" => self.author = email(lenient::text(reader)?),
            "contact_point" | "contact_email" | "contact-email" => self.add_contact(lenient::text(reader)?),
            // ckanext-dcat has a list of contacts where the portal has a schema for that, and extras where it has none.
            "contact" | "contact_points" => {
                for [address] in lenient::items(reader, |reader| lenient::texts(reader, ["email"]))? {
                    self.add_contact(address);
                }
            }
            "extras" => {
                for [key, value] in lenient::items(reader, |reader| lenient::texts(reader, ["key", "value"]))? {
                    if matches!(key.as_deref(), Some("contact_email" | "contact-email")) {
                        self.add_contact(value);
                    }
                }
            }
            _ => reader.skip_value()?,
        }
        Ok(())
    }

    fn add_contact(&mut self, text: Option<String>) {
        self.contact = self.contact.take().or(email(text));
    }
}

fn email(text: Option<String>) -> Option<String> {
    text.filter(|text| text.contains('@')).map(|text| text.trim_start_matches("mailto:").to_owned())
}

fn read_publisher(reader: &mut Reader<'_>) -> Result<Publisher> {
    let [id, name, title] = lenient::texts(reader, ["id", "name", "title"])?;
    Ok(Publisher { id, name, title })
}
