//! The closed list of reasons why a resource is of no use, and whom each one blames.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// What a check says of a resource.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    /// It was fetched and profiled.
    Ok,
    /// The publisher can fix it.
    Broken,
    /// We could not tell.
    Unknown,
}

/// Why a resource is of no use. The names are stable, and the analyzer's codes parse as these.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    /// The address is empty, or is no address.
    BadUrl,
    /// 404 or 410.
    NotFound,
    /// Any other status that is the request's fault.
    HttpError,
    /// Redirects that go round, or on for too long.
    RedirectLoop,
    /// A server's error message, sent as a success.
    ErrorBody,
    /// Nothing, or only whitespace.
    Empty,
    /// A web page.
    Html,
    /// XML.
    Xml,
    /// Delimited text.
    Csv,
    /// A script, such as JSONP.
    Javascript,
    /// Other text.
    Text,
    /// Not text.
    Binary,
    /// Not UTF-8, or not the encoding that was named.
    BadEncoding,
    /// JSON that stops early.
    Truncated,
    /// JSON with a mistake.
    Malformed,
    /// 401 or 403.
    Forbidden,
    /// 429, after every retry.
    RateLimited,
    /// 5xx, after every retry.
    ServerError,
    /// The host's name did not resolve.
    Dns,
    /// No connection could be made.
    Connect,
    /// The certificate or the handshake was refused.
    Tls,
    /// Nothing came, or too little.
    Timeout,
    /// The answer broke off.
    ConnectionLost,
    /// Not asked for, since its host kept failing.
    HostDown,
    /// An export that was not ready.
    Pending,
    /// The host's robots.txt forbids it.
    Robots,
    /// It leads into a private network.
    PrivateAddress,
    /// Neither HTTP nor HTTPS.
    UnsupportedScheme,
    /// Past the limit on size.
    TooLarge,
    /// Past the limit on nesting.
    TooDeep,
    /// It holds no rows where the user said that they are.
    NoSuchRows,
    /// A local file, or its folder, could not be read.
    Unreadable,
    /// It crashed the analyzer, or killed each worker that took it.
    Crashed,
}

impl Cause {
    /// Whether the publisher is to blame.
    pub fn verdict(self) -> Verdict {
        use Cause::*;
        match self {
            BadUrl | NotFound | HttpError | RedirectLoop | ErrorBody | Empty | Html | Xml | Csv | Javascript | Text
            | Binary | BadEncoding | Truncated | Malformed => Verdict::Broken,
            Forbidden | RateLimited | ServerError | Dns | Connect | Tls | Timeout | ConnectionLost | HostDown
            | Pending | Robots | PrivateAddress | UnsupportedScheme | TooLarge | TooDeep | NoSuchRows | Unreadable
            | Crashed => Verdict::Unknown,
        }
    }

    /// Whether it follows from jhound's own limits, guard, manners or bugs, and so never counts against a resource.
    pub fn is_ours(self) -> bool {
        use Cause::*;
        matches!(
            self,
            Robots | PrivateAddress | UnsupportedScheme | TooLarge | TooDeep | NoSuchRows | Unreadable | Crashed
        )
    }

    /// Whether it speaks of a whole host, and not of one address on it.
    pub fn is_of_host(self) -> bool {
        use Cause::*;
        matches!(self, Dns | Connect | Tls | HostDown)
    }

    /// Whether it is what a host that is down looks like, though one address may fail so too.
    pub fn is_outage(self) -> bool {
        self.is_of_host() || matches!(self, Self::Timeout | Self::ConnectionLost | Self::ServerError)
    }

    /// Whether the bytes came, and were some other format than JSON.
    pub fn is_other_format(self) -> bool {
        use Cause::*;
        matches!(self, Html | Xml | Csv | Javascript | Text | Binary)
    }
}

/// A cause, and the particulars in words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{detail}")]
pub struct Fault {
    /// The stable code.
    pub cause: Cause,
    /// It may quote a server, so it is not safe to print as it is.
    pub detail: String,
}

impl Fault {
    /// A fault of this cause.
    pub fn new(cause: Cause, detail: impl Into<String>) -> Self {
        Self { cause, detail: detail.into() }
    }
}
