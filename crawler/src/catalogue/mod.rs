//! Finding a portal's catalogue, and listing its JSON resources.
//!
//! A [`Platform`] is a kind of catalogue software. It looks at an address and, if it runs there, gives a
//! [`Catalogue`](platform::Catalogue), whose [`Pager`](platform::Pager) yields [`Dataset`](jhound_model::Dataset)s. That is
//! all that differs between platforms. [`Portal`] and [`Listing`] stand in front of it, and do what is the same for
//! all: they try each platform, drop repeated datasets, and apply the [`Selection`].
//!
//! A new platform is one folder or file here, and one entry in [`PLATFORMS`].

mod ckan;
mod clip;
mod coverage;
mod format;
mod frequency;
mod lenient;
mod listing;
mod platform;
mod portal;
mod publishers;
mod selection;

use self::platform::Platform;
pub use self::{
    coverage::Coverage,
    listing::{Listing, Page},
    portal::Portal,
    publishers::ChosenPublisher,
    selection::Selection,
};

/// The platforms, in the order in which they are tried.
const PLATFORMS: &[&dyn Platform] = &[&ckan::Ckan];
