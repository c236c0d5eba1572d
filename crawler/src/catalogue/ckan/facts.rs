//! What a package says of itself in single texts. Each portal has its own keys for them, as members or as extras.

use std::collections::HashMap;

use jiff::Timestamp;

use crate::catalogue::{frequency, lenient};

// The keys of each fact, the best first, in lower case and with no marks between their words.
const MAINTAINER: &[&str] = &["maintaineremail"];
const CONTACT: &[&str] = &["contactemail", "contactpoint"];
const AUTHOR: &[&str] = &["authoremail"];
const LICENCE: &[&str] = &["licensetitle", "licenseid", "licenseurl", "license", "licence"];
const FREQUENCY: &[&str] = &[
    "frequency",
    "updatefrequency",
    "accrualperiodicity",
    "dataupdatefrequency",
    "updatefreq",
    "updateinterval",
    "frequencyofupdate",
    "periodicity",
    "periodicidade",
];
const CREATED: &[&str] = &["metadatacreated", "issued"];
/// A harvester touches `metadata_modified` each time that it comes by, and keeps the source's own date in `modified`.
const MODIFIED: &[&str] = &["modified", "metadatamodified"];
const SOURCE: &[&str] = &["harvestsourcetitle", "harvesturl", "harvestsourceid"];
const ALL: [&[&str]; 8] = [MAINTAINER, CONTACT, AUTHOR, LICENCE, FREQUENCY, CREATED, MODIFIED, SOURCE];

#[derive(Default)]
pub(super) struct Facts(HashMap<&'static str, Vec<String>>);

impl Facts {
    /// The spelling under which a member or an extra of this name is kept, if it is.
    pub(super) fn key(name: &str) -> Option<&'static str> {
        let letters = || name.bytes().filter(u8::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase());
        ALL.into_iter().flatten().copied().find(|key| key.bytes().eq(letters()))
    }

    pub(super) fn add(&mut self, name: &str, text: Option<String>) {
        if let Some(key) = Self::key(name) {
            self.0.entry(key).or_default().extend(text);
        }
    }

    pub(super) fn contact(&self) -> Option<String> {
        self.email([MAINTAINER, CONTACT, AUTHOR])
    }

    /// DKAN's maintainer is the whole site, and its author is the dataset's own contact.
    pub(super) fn contact_in_dkan(&self) -> Option<String> {
        self.email([AUTHOR, CONTACT, MAINTAINER])
    }

    pub(super) fn licence(&self) -> Option<String> {
        let is_unspecified = self.texts(LICENCE).any(|text| text == "notspecified");
        self.texts(LICENCE).next().filter(|_| !is_unspecified).cloned()
    }

    pub(super) fn frequency(&self) -> Option<String> {
        self.texts(FREQUENCY).find_map(|text| frequency::parse(text))
    }

    pub(super) fn created(&self) -> Option<Timestamp> {
        self.texts(CREATED).find_map(|text| lenient::time(text))
    }

    pub(super) fn modified(&self) -> Option<Timestamp> {
        self.texts(MODIFIED).find_map(|text| lenient::time(text))
    }

    pub(super) fn harvested_from(&self) -> Option<String> {
        self.texts(SOURCE).next().cloned()
    }

    fn email(&self, facts: [&[&str]; 3]) -> Option<String> {
        facts.into_iter().flat_map(|keys| self.texts(keys)).find_map(|text| lenient::email(text))
    }

    fn texts(&self, keys: &[&str]) -> impl Iterator<Item = &String> {
        keys.iter().filter_map(|&key| self.0.get(key)).flatten()
    }
}
