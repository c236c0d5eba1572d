//! The little that a crawl needs of a package, which is what CKAN's API calls a dataset.

use jhound_model::{Dataset, Publisher, Visibility};
use struson::reader::{JsonReader, ValueType};
use url::Url;

use super::{facts::Facts, link::Listed};
use crate::catalogue::{
    clip::shorten_id,
    lenient::{self, Reader, Result},
    probe::under,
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
    facts: Facts,
    tags: Vec<String>,
    publisher: Publisher,
    resources: Vec<Listed>,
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
                "resources" => package.resources = lenient::objects(reader, Listed::read)?,
                "tags" => package.tags = lenient::items(reader, read_tag)?.into_iter().flatten().collect(),
                other => read_facts(&mut package.facts, other, reader)?,
            }
            Ok(())
        })?;
        package.is_hollow = package.resources.is_empty() && counted.is_some_and(|count| count > 0);
        // DKAN has no `organization` at all, and its groups are the publishers.
        package.publisher = organization.or(groups.into_iter().next()).unwrap_or_default();
        package.publisher.id = package.publisher.id.or(owner_id);
        package.id = id.or_else(|| name.clone()).unwrap_or_default();
        package.name = name.unwrap_or_else(|| package.id.clone());
        Ok(package)
    }

    pub(super) fn into_dataset(mut self, root: &Url) -> Dataset {
        // Both go into the address of each resource.
        shorten_id(&mut self.id);
        shorten_id(&mut self.name);
        let Self { id, name, facts, .. } = self;
        Dataset {
            links: self.resources.into_iter().map(|listed| listed.into_link(root, &id, &name)).collect(),
            url: Some(under(root, &["dataset", &name])),
            id,
            name,
            title: self.title,
            publisher: self.publisher,
            contact: if self.from_dkan { facts.contact_in_dkan() } else { facts.contact() },
            // To DKAN, `private` means published.
            visibility: if self.from_dkan { Visibility::Public } else { self.visibility },
            licence: facts.licence(),
            frequency: facts.frequency(),
            created: facts.created(),
            modified: facts.modified(),
            tags: self.tags,
            harvested_from: facts.harvested_from(),
        }
    }
}

/// Reads a member of a package that may hold some of its facts, and skips any other.
fn read_facts(facts: &mut Facts, member: &str, reader: &mut Reader<'_>) -> Result<()> {
    match member {
        // ckanext-dcat has a list of contacts where the portal has a schema for that, and extras where it has none.
        "contact" | "contact_points" => {
            for [address] in lenient::items(reader, |reader| lenient::texts(reader, ["email"]))? {
                facts.add("contact_email", address);
            }
        }
        "extras" => {
            for [key, value] in lenient::items(reader, |reader| lenient::texts(reader, ["key", "value"]))? {
                facts.add(&key.unwrap_or_default(), value);
            }
        }
        _ if Facts::key(member).is_some() => facts.add(member, lenient::text(reader)?),
        _ => reader.skip_value()?,
    }
    Ok(())
}

fn read_tag(reader: &mut Reader<'_>) -> Result<Option<String>> {
    if reader.peek()? != ValueType::Object {
        return lenient::scalar(reader);
    }
    let [name] = lenient::texts(reader, ["name"])?;
    Ok(name)
}

fn read_publisher(reader: &mut Reader<'_>) -> Result<Publisher> {
    let [id, name, title] = lenient::texts(reader, ["id", "name", "title"])?;
    Ok(Publisher { id, name, title })
}
