//! Finding a portal's catalogue, and listing its JSON resources.
//!
//! A [`Platform`] is a kind of catalogue software. It looks at an address and, if it runs there, gives a
//! [`Catalogue`](platform::Catalogue), whose [`Pager`](platform::Pager) yields [`Dataset`](jhound_model::Dataset)s. That is
//! all that differs between platforms. [`Portal`] and [`Listing`] stand in front of it, and do what is the same for
//! all: they try each platform, drop repeated datasets, and apply the [`Selection`].
//!
//! [`probe`] finds an API, [`feed`] streams a catalogue that is one large file, and [`entry`] reads its loose JSON.
//! A new platform is one folder or file here, and one entry in [`PLATFORMS`].

mod address_list;
mod arcgis;
mod ckan;
mod clip;
mod coverage;
mod dcat;
mod entry;
mod feed;
mod format;
mod frequency;
mod lenient;
mod link_address;
mod listing;
mod opendatasoft;
mod platform;
mod portal;
mod probe;
mod publishers;
mod selection;
mod socrata;
mod udata;

use self::platform::Platform;
pub use self::{
    address_list::AddressList,
    coverage::Coverage,
    listing::{Listing, Page},
    portal::Portal,
    publishers::ChosenPublisher,
    selection::Selection,
};

/// The platforms, in the order in which they are tried. DCAT is last, since several others serve it beside a better API.
const PLATFORMS: &[&dyn Platform] =
    &[&ckan::Ckan, &opendatasoft::OpenDataSoft, &socrata::Socrata, &udata::UData, &arcgis::Hub, &dcat::Dcat];

/// The name of every platform, and of the [`AddressList`].
pub fn platform_names() -> impl Iterator<Item = &'static str> {
    PLATFORMS.iter().map(|platform| platform.name()).chain([AddressList::PLATFORM])
}
