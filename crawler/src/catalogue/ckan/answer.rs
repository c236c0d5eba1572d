//! The envelope round every answer of the API, and the results that a crawl reads.

use struson::reader::{JsonReader, ValueType};

use super::package::Package;
use crate::catalogue::lenient::{self, Reader, Result};

/// What an action answered.
pub(super) enum Envelope<T> {
    Success(T),
    /// CKAN's own refusal, in its words.
    Failure(String),
    /// A web page, or other JSON.
    Foreign,
}

/// The result of an action.
pub(super) trait ActionResult: Sized + Send + 'static {
    const ACTION: &str;

    /// `None` if the value is not what this action returns.
    fn read(reader: &mut Reader<'_>) -> Result<Option<Self>>;
}

impl<T: ActionResult> Envelope<T> {
    pub(super) fn parse(body: &[u8]) -> Self {
        lenient::parse(body, Self::read).unwrap_or(Self::Foreign)
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let mut success = None;
        let mut result = None;
        let mut error = [None, None];
        lenient::members(reader, |name, reader| {
            match name {
                "success" => success = lenient::scalar(reader)?,
                "result" => result = T::read(reader)?,
                "error" => error = lenient::texts(reader, ["__type", "message"])?,
                _ => reader.skip_value()?,
            }
            Ok(())
        })?;
        Ok(match (success.as_deref(), result) {
            (Some("false"), _) => Self::Failure(error.into_iter().flatten().collect::<Vec<_>>().join(": ")),
            (_, Some(result)) => Self::Success(result),
            (_, None) => Self::Foreign,
        })
    }
}

/// A page of `package_search`.
pub(super) struct SearchPage {
    /// How many datasets match, on all pages.
    pub(super) count: u64,
    pub(super) packages: Vec<Package>,
}

impl ActionResult for SearchPage {
    const ACTION: &str = "package_search";

    fn read(reader: &mut Reader<'_>) -> Result<Option<Self>> {
        let mut count = None;
        let mut packages = Vec::new();
        lenient::members(reader, |name, reader| {
            match name {
                "count" => count = lenient::scalar(reader)?.and_then(|text| text.parse().ok()),
                "results" => packages = lenient::items(reader, Package::read_any)?,
                _ => reader.skip_value()?,
            }
            Ok(())
        })?;
        Ok(count.map(|count| Self { count, packages }))
    }
}

/// The names of all public datasets.
pub(super) struct Names(pub(super) Vec<String>);

impl ActionResult for Names {
    const ACTION: &str = "package_list";

    fn read(reader: &mut Reader<'_>) -> Result<Option<Self>> {
        Ok(list(reader)?.map(|items| Self(items.into_iter().flatten().collect())))
    }
}

/// Whether the token's user belongs to any organization. One who is not known belongs to none.
pub(super) struct IsMember(pub(super) bool);

impl ActionResult for IsMember {
    const ACTION: &str = "organization_list_for_user";

    fn read(reader: &mut Reader<'_>) -> Result<Option<Self>> {
        Ok(list(reader)?.map(|organizations| Self(!organizations.is_empty())))
    }
}

/// The token's own user. Newer portals give it when no user is named.
pub(super) struct CurrentUser;

impl ActionResult for CurrentUser {
    const ACTION: &str = "user_show";

    fn read(reader: &mut Reader<'_>) -> Result<Option<Self>> {
        let [name] = lenient::texts(reader, ["name"])?;
        Ok(name.map(|_| Self))
    }
}

pub(super) struct Organization {
    /// An administrator is shown one that was deleted, too.
    pub(super) is_active: bool,
}

impl ActionResult for Organization {
    const ACTION: &str = "organization_show";

    fn read(reader: &mut Reader<'_>) -> Result<Option<Self>> {
        let [name, state] = lenient::texts(reader, ["name", "state"])?;
        Ok(name.map(|_| Self { is_active: state.as_deref() != Some("deleted") }))
    }
}

impl ActionResult for Package {
    const ACTION: &str = "package_show";

    /// DKAN wraps it in an array.
    fn read(reader: &mut Reader<'_>) -> Result<Option<Self>> {
        let is_wrapped = reader.peek()? == ValueType::Array;
        let mut found = lenient::items(reader, Self::read_any)?.into_iter().find(|dataset| !dataset.id.is_empty());
        if let Some(dataset) = &mut found {
            dataset.from_dkan |= is_wrapped;
        }
        Ok(found)
    }
}

/// The text of each item that is a scalar. None if the value is no array.
fn list(reader: &mut Reader<'_>) -> Result<Option<Vec<Option<String>>>> {
    if reader.peek()? != ValueType::Array {
        return reader.skip_value().map(|()| None);
    }
    lenient::items(reader, lenient::scalar).map(Some)
}
