//! A dataset of a test portal, as CKAN describes one.

use serde_json::{Value, json};

/// A dataset. Its id is its name with `id-` in front.
#[derive(Debug, Clone)]
pub struct Dataset(pub(crate) Value);

impl Dataset {
    /// A public dataset with no resources, published by `Test Office`.
    pub fn new(name: &str) -> Self {
        Self(json!({"id": format!("id-{name}"), "name": name, "title": name, "private": false, "resources": []}))
            .publisher("Test Office")
    }

    /// The organization's title. Its name is that in lower case, with hyphens for spaces, and its id is that
    /// name with `org-` in front.
    pub fn publisher(self, title: &str) -> Self {
        let name = title.to_lowercase().replace(' ', "-");
        self.with("organization", json!({"id": format!("org-{name}"), "name": name, "title": title}))
    }

    /// Gives it a maintainer's address.
    pub fn contact(self, email: &str) -> Self {
        self.with("maintainer_email", email)
    }

    /// Listed only for the portal's token.
    pub fn private(self) -> Self {
        self.with("private", true)
    }

    /// Sets any member.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0[key] = value.into();
        self
    }

    /// Adds a resource labelled JSON, whose name is its id.
    pub fn link(self, id: &str, url: impl AsRef<str>) -> Self {
        self.resource(json!({"id": id, "name": id, "url": url.as_ref(), "format": "JSON"}))
    }

    /// Adds any resource.
    pub fn resource(mut self, resource: Value) -> Self {
        self.0["resources"].as_array_mut().expect("the resources are a list").push(resource);
        self
    }
}
