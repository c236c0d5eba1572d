//! What a test server answers, well or badly.

use std::{sync::Arc, time::Duration};

/// One answer. A 200 carries an `ETag` of its body, and becomes a 304 for a request that names it.
#[derive(Debug, Clone)]
pub struct Reply {
    pub(crate) status: u16,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) body: Arc<[u8]>,
    pub(crate) delay: Duration,
    pub(crate) manner: Manner,
    pub(crate) tagged: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    Whole,
    Unsized,
    Cut,
    Drip,
    Endless,
    Raw,
    Silent,
    HangUp,
}

impl Reply {
    /// This status, with no body.
    pub fn status(status: u16) -> Self {
        let (body, delay) = (Arc::default(), Duration::ZERO);
        Self { status, headers: Vec::new(), body, delay, manner: Manner::Whole, tagged: true }
    }

    /// 200, labelled as JSON whatever the bytes are.
    pub fn json(body: impl AsRef<[u8]>) -> Self {
        Self::status(200).header("Content-Type", "application/json").body(body)
    }

    /// 200, labelled as a web page.
    pub fn html(body: impl AsRef<[u8]>) -> Self {
        Self::status(200).header("Content-Type", "text/html").body(body)
    }

    /// 302 to this address.
    pub fn redirect(to: impl AsRef<str>) -> Self {
        Self::status(302).header("Location", to)
    }

    /// Sends these bytes as the whole answer, head and all, and closes the connection.
    pub fn raw(bytes: impl AsRef<[u8]>) -> Self {
        Self { manner: Manner::Raw, tagged: false, ..Self::status(200).body(bytes) }
    }

    /// Never answers, and keeps the connection open.
    pub fn silence() -> Self {
        Self { manner: Manner::Silent, ..Self::status(200) }
    }

    /// Closes the connection without a word.
    pub fn hang_up() -> Self {
        Self { manner: Manner::HangUp, ..Self::status(200) }
    }

    /// The same answer with another status.
    pub fn with_status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    /// Adds a header.
    pub fn header(mut self, name: &str, value: impl AsRef<str>) -> Self {
        self.headers.push((name.into(), value.as_ref().into()));
        self
    }

    /// Replaces the body.
    pub fn body(self, body: impl AsRef<[u8]>) -> Self {
        Self { body: body.as_ref().into(), ..self }
    }

    /// Waits before it answers.
    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Sends no `ETag`, and never a 304.
    pub fn untagged(self) -> Self {
        Self { tagged: false, ..self }
    }

    /// Sends no `Content-Length`: the body ends when the connection does.
    pub fn unsized_body(self) -> Self {
        Self { manner: Manner::Unsized, ..self }
    }

    /// Closes the connection half way through the body.
    pub fn cut(self) -> Self {
        Self { manner: Manner::Cut, ..self }
    }

    /// Sends the body ten times a second, for ever.
    pub fn endless(self) -> Self {
        Self { manner: Manner::Endless, ..self }
    }

    /// Sends ten bytes a second.
    pub fn dripping(self) -> Self {
        Self { manner: Manner::Drip, ..self }
    }
}
