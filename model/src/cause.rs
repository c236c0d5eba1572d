//! The closed list of reasons why a resource is of no use.
//!
//! A new cause is one row of the table at the end. Its group decides its verdict and how audits treat it.

use strum::VariantArray;

use crate::stable_names;

stable_names! {
    /// What a check says of a resource.
    pub enum Verdict {
        /// It was fetched and profiled.
        Ok,
        /// The publisher can fix it.
        Broken,
        /// We could not tell.
        Unknown,
    }
}

impl Verdict {
    /// The verdict of a check that has this cause, or none.
    pub fn of(cause: Option<Cause>) -> Self {
        cause.map_or(Self::Ok, Cause::verdict)
    }
}

/// Causes that are treated alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CauseGroup {
    /// What is listed is no address, so nothing was asked for.
    NoAddress,
    /// The server says that the address leads nowhere.
    DeadLink,
    /// The bytes came, and are in some other format than JSON.
    OtherFormat,
    /// The bytes came, and hold no data that can be read.
    BadContent,
    /// The server answered, and would not give the file now.
    Refused,
    /// The server failed on this address. It may be down, or the one address may be bad.
    Interrupted,
    /// The host could not be reached, so no one address is to blame.
    HostFailure,
    /// jhound's own manners or guard kept it from asking.
    NotAsked,
    /// jhound's own limits, options or bugs kept it from reading the answer.
    OurLimit,
}

impl CauseGroup {
    /// Whether the publisher is to blame.
    pub fn verdict(self) -> Verdict {
        match self {
            Self::NoAddress | Self::DeadLink | Self::OtherFormat | Self::BadContent => Verdict::Broken,
            Self::Refused | Self::Interrupted | Self::HostFailure | Self::NotAsked | Self::OurLimit => Verdict::Unknown,
        }
    }
}

impl Cause {
    /// Every cause that passes a test, in the order of the table.
    pub fn all_that(test: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied().filter(move |&cause| test(cause))
    }

    /// Whether the publisher is to blame.
    pub fn verdict(self) -> Verdict {
        self.group().verdict()
    }

    /// Whether it follows from jhound's own limits, guard, manners or bugs, and so never counts against a resource.
    pub fn is_ours(self) -> bool {
        matches!(self.group(), CauseGroup::NotAsked | CauseGroup::OurLimit)
    }

    /// Whether it is what a host that is down looks like, though one address may fail so too.
    pub fn is_outage(self) -> bool {
        matches!(self.group(), CauseGroup::Interrupted | CauseGroup::HostFailure)
    }

    /// Whether it was found in bytes that came, and not on the way to them.
    pub fn is_of_content(self) -> bool {
        matches!(self.group(), CauseGroup::OtherFormat | CauseGroup::BadContent)
    }
}

macro_rules! causes {
    ($($(#[$doc:meta])* $cause:ident, $group:ident, $meaning:literal, $advice:literal;)*) => {
        stable_names! {
            /// Why a resource is of no use.
            pub enum Cause { $($(#[$doc])* $cause,)* }
        }

        impl Cause {
            /// The causes that it is treated like.
            pub fn group(self) -> CauseGroup {
                match self { $(Self::$cause => CauseGroup::$group,)* }
            }

            /// What is wrong, for someone who has never seen its name.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$cause => $meaning,)* }
            }

            /// What can be done about it: by the publisher, or by the user where it [is ours](Self::is_ours).
            pub fn advice(self) -> &'static str {
                match self { $(Self::$cause => $advice,)* }
            }
        }
    };
}

causes! {
    /// The address is empty, or is no address.
    BadUrl, NoAddress, "The link is not a web address.", "Give the resource a whole address that starts with https://.";
    /// 404 or 410.
    NotFound, DeadLink, "The link is dead.", "Link to where the file is now, or remove the resource.";
    /// Any other status that is the request's fault.
    HttpError, DeadLink, "The server refuses the link.", "Correct the address: the server refuses it as it stands.";
    /// Redirects that go round, or on for too long.
    RedirectLoop, DeadLink, "The link redirects without end.", "Link to the final address, and mend the redirects.";
    /// A server's error message, sent as a success.
    ErrorBody, BadContent, "The link gives an error message in place of the data.",
        "Correct the query in the address: the service answers it with an error.";
    /// Nothing, or only whitespace.
    Empty, BadContent, "The file is empty.", "Upload the file again.";
    /// A web page.
    Html, OtherFormat, "The link leads to a web page, not to JSON.", "Link to the JSON itself, not to a page about it.";
    /// XML.
    Xml, OtherFormat, "The file is XML, not JSON.", "Publish JSON, or label the resource with the format that it has.";
    /// Delimited text.
    Csv, OtherFormat, "The file is CSV, not JSON.", "Publish JSON, or label the resource with the format that it has.";
    /// A script, such as JSONP.
    Javascript, OtherFormat, "The file is a script, not JSON.", "Export the data as JSON, and publish that instead.";
    /// Other text.
    Text, OtherFormat, "The file is plain text, not JSON.",
        "Publish JSON, or label the resource with the format that it has.";
    /// Not text.
    Binary, OtherFormat, "The file is binary data, not JSON.",
        "Publish JSON, or label the resource with the format that it has.";
    /// Not UTF-8, or not the encoding that was named.
    BadEncoding, BadContent, "The file is not in UTF-8.", "Save the file as UTF-8.";
    /// JSON that stops early.
    Truncated, BadContent, "The file is cut short.", "Export the file again, and check that all of it is uploaded.";
    /// JSON with a mistake.
    Malformed, BadContent, "The JSON has a mistake.", "Correct the mistake, or write the file with a JSON library.";
    /// 401 or 403.
    Forbidden, Refused, "The link is closed to the public.", "Let anyone download it, or make the dataset private.";
    /// 429, after every retry.
    RateLimited, Refused, "The server did not deliver the file.",
        "Let the server answer more requests, or crawl with a lower --rate.";
    /// 5xx, after every retry.
    ServerError, Interrupted, "The server did not deliver the file.", "Look for the error in the server's log.";
    /// The host's name did not resolve.
    Dns, HostFailure, "The server cannot be reached.", "Correct the host's name, or renew its domain.";
    /// No connection could be made.
    Connect, HostFailure, "The server cannot be reached.", "Start the server, or link to where the files are now.";
    /// The certificate or the handshake was refused.
    Tls, HostFailure, "The server's certificate is not accepted.", "Renew the certificate, and serve its whole chain.";
    /// Nothing came, or too little.
    Timeout, Interrupted, "The download did not finish.", "Serve a prepared file, or mend the server or its network.";
    /// The answer broke off.
    ConnectionLost, Interrupted, "The download did not finish.",
        "Serve a prepared file, or mend the server or its network.";
    /// Its pages could not be followed to their end, or did not add up.
    Incomplete, Refused, "The pages of the data do not make a whole.",
        "Publish the whole data as one file, or mend the paging.";
    /// Not asked for, since its host kept failing.
    HostDown, HostFailure, "The server cannot be reached.", "Start the server, or link to where the files are now.";
    /// An export that was not ready.
    Pending, Refused, "The server did not deliver the file.",
        "Publish a prepared export, not one that is made on request.";
    /// The host's robots.txt forbids it.
    Robots, NotAsked, "The link could not be checked.", "Use --ignore-robots, if the host's owner agrees.";
    /// It leads into a private network.
    PrivateAddress, NotAsked, "The link could not be checked.",
        "Use --allow-private, if the portal may be trusted with your network.";
    /// Neither HTTP nor HTTPS.
    UnsupportedScheme, NotAsked, "The link could not be checked.", "Only http and https are fetched.";
    /// Past the limit on size.
    TooLarge, OurLimit, "The link could not be checked.", "Raise --max-size.";
    /// Past the limit on nesting.
    TooDeep, OurLimit, "The link could not be checked.", "Nesting past 1,000 levels is not read.";
    /// A file in a zip that is packed in a way that jhound does not read, such as 7z.
    NotUnpacked, OurLimit, "The file could not be checked.", "Unpack it, and profile what it holds.";
    /// It holds no rows where the user said that they are.
    NoSuchRows, OurLimit, "The link could not be checked.", "Leave out --rows.";
    /// A local file, or its folder, could not be read.
    Unreadable, OurLimit, "The file could not be read.", "Check the permissions of the file and its folders.";
    /// It crashed the analyzer, or killed each worker that took it.
    Crashed, OurLimit, "The link could not be checked.", "Report it as a bug in jhound, with the address.";
}
