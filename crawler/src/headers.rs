//! Headers that the user gives for an address. Any of them may be a key, so none is ever shown.

use std::fmt;

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};

use crate::Error;

/// Headers for the origin of one address. They replace jhound's own of the same name.
#[derive(Clone, Default)]
pub struct Headers(pub(crate) HeaderMap);

impl Headers {
    /// From lines such as `X-Api-Key: abc`. Empty lines are passed over.
    pub fn from_lines<'a>(lines: impl IntoIterator<Item = &'a str>) -> Result<Self, Error> {
        let mut headers = HeaderMap::new();
        for line in lines.into_iter().filter(|line| !line.trim().is_empty()) {
            let (name, value) = line.split_once(':').ok_or(Error::BadHeader)?;
            let name: HeaderName = name.trim().parse().or(Err(Error::BadHeader))?;
            let mut value = HeaderValue::from_bytes(value.trim().as_bytes()).or(Err(Error::BadHeader))?;
            value.set_sensitive(true);
            headers.try_append(name, value).or(Err(Error::BadHeader))?;
        }
        Ok(Self(headers))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The values that may be credentials: all but those that only say which kind of answer is wanted.
    pub(crate) fn credentials(&self) -> impl Iterator<Item = &str> {
        let private = self.0.iter().filter(|(name, _)| !name.as_str().starts_with("accept"));
        // Of `Bearer abc`, a server may quote the second word alone.
        private.filter_map(|(_, value)| value.to_str().ok()?.rsplit(' ').next())
    }
}

impl fmt::Debug for Headers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} headers", self.0.len())
    }
}
