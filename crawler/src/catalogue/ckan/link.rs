//! A resource of a package, and the address at which its JSON is.

use std::sync::LazyLock;

use jhound_model::Link;
use regex::Regex;
use url::Url;

use crate::{
    address,
    catalogue::{
        format,
        lenient::{self, Reader, Result},
        link_address::address_to_fetch,
        probe::under,
    },
};

/// The members of a resource that are read.
const MEMBERS: [&str; 11] = [
    "id",
    "name",
    "url",
    "download_url",
    "format",
    "mimetype",
    "url_type",
    "created",
    "issued",
    "last_modified",
    "modified",
];

/// A resource as CKAN lists it.
pub(super) struct Listed {
    /// Without its id and its addresses, which depend on its dataset.
    link: Link,
    id: Option<String>,
    url: String,
    /// Portals that follow DCAT keep the file here, and may have a page about it in `url`.
    download_url: Option<String>,
    is_upload: bool,
}

impl Listed {
    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let [id, name, url, download_url, format, media_type, url_type, created, issued, last_modified, modified] =
            lenient::texts(reader, MEMBERS)?;
        let url = url.map(|url| address_in_html(&url).unwrap_or(url)).unwrap_or_default();
        let is_upload = url_type.is_some_and(|kind| kind == "upload");
        let download_url = download_url.filter(|url| !is_upload && address::parse_link(url).is_ok());
        let claim = [download_url.as_ref(), Some(&url)].into_iter().flatten().find_map(|url| {
            format::claim(format.as_deref().unwrap_or_default(), media_type.as_deref().unwrap_or_default(), url)
        });
        let times = |texts: [Option<String>; 2]| texts.into_iter().flatten().filter_map(|text| lenient::time(&text));
        let created = times([created, issued]).next();
        let modified = times([last_modified, modified]).max();
        let link = Link { name, format, claim, created, modified, ..Link::default() };
        Ok(Self { link, id, url: address::without_login(&url), download_url, is_upload })
    }

    pub(super) fn into_link(self, root: &Url, dataset_id: &str, dataset_name: &str) -> Link {
        let upload_id = self.id.as_ref().filter(|_| self.is_upload);
        let download = upload_id.map(|id| under(root, &["dataset", dataset_id, "resource", id, "download"]));
        let made_id = || format!("{dataset_name}/{}", &blake3::hash(self.url.as_bytes()).to_hex()[..16]);
        let id = self.id.unwrap_or_else(made_id);
        let url = self.download_url.map_or(self.url, |url| address::without_login(&url));
        let url = address_to_fetch(url, root, self.link.claim);
        let fallback_url = download.filter(|download| !url.starts_with(download));
        Link { id, url, fallback_url, ..self.link }
    }
}

/// DKAN gives the address of a remote file as the HTML that shows it on a page: as a link, or as text.
fn address_in_html(html: &str) -> Option<String> {
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| lenient::pattern(r#"(?i)<a\s[^>]*?href=(?:"([^"]+)"|'([^']+)')|>\s*([a-z]+://[^<]+)<"#));
    const ENTITIES: [(&str, &str); 4] = [("&quot;", "\""), ("&#039;", "'"), ("&#39;", "'"), ("&amp;", "&")];
    if !html.starts_with('<') {
        return None;
    }
    let (_, [address]) = ADDRESS.captures(html)?.extract();
    Some(ENTITIES.iter().fold(address.trim().to_owned(), |text, (entity, plain)| text.replace(entity, plain)))
}
