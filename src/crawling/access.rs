//! What a process is trusted with: a token, and private networks. Neither is ever taken from a database.

use std::{env, fs, path::PathBuf};

use anyhow::Context;
use jhound_crawler::{Address, Token};
use jhound_pipeline::Source;
use serde::{Deserialize, Serialize};

use crate::exit::usage;

const TOKEN: &str = "JHOUND_TOKEN";

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Access")]
pub struct AccessFlags {
    /// A file that holds the portal's API token, in place of the variable JHOUND_TOKEN
    #[arg(long, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// The portal that the token belongs to; needed with several portals, and by a worker
    #[arg(long, value_name = "URL", env = "JHOUND_TOKEN_FOR", hide_env_values = true)]
    pub token_for: Option<String>,
    /// The header that the portal reads the token from [default: Authorization]
    #[arg(long, value_name = "NAME")]
    pub token_header: Option<String>,
    /// Follow links to loopback, private and link-local addresses
    #[arg(long)]
    pub allow_private: bool,
}

impl AccessFlags {
    /// The portal that `--token-for` names.
    pub fn owner(&self) -> anyhow::Result<Option<Address>> {
        self.token_for.as_deref().filter(|url| !url.is_empty()).map(str::parse).transpose().map_err(usage)
    }

    fn secret(&self) -> anyhow::Result<Option<String>> {
        let Some(path) = &self.token_file else {
            return Ok(env::var_os(TOKEN)
                .filter(|secret| !secret.is_empty())
                .map(|it| it.to_string_lossy().into_owned()));
        };
        let secret =
            fs::read_to_string(path).with_context(|| format!("cannot read the token from {}", path.display()))?;
        if secret.trim().is_empty() {
            return Err(usage(format_args!("{} is empty; put the portal's API token in it", path.display())));
        }
        Ok(Some(secret))
    }

    /// The token, if there is one. It belongs to `--token-for`, or else to the only portal that could be meant.
    pub fn token(&self, only_portal: Option<&Address>) -> anyhow::Result<Option<Token>> {
        let Some(secret) = self.secret()? else { return Ok(None) };
        let owner = self.owner()?;
        let owner = owner.as_ref().or(only_portal);
        let owner = owner.ok_or_else(|| usage("say which portal the token belongs to, with --token-for URL"))?;
        let token = Token::new(&secret, owner).map_err(usage)?;
        match &self.token_header {
            Some(name) => token.in_header(name).map(Some).map_err(usage),
            None => Ok(Some(token)),
        }
    }

    /// The token for one portal of a crawl. `alone` says that the token was given for no other.
    pub fn token_of(&self, source: &Source, alone: bool) -> anyhow::Result<Option<Token>> {
        // A list is of many hosts, and none of them is its portal.
        let Source::Site(portal) = source else { return Ok(None) };
        let token = self.token(alone.then_some(portal))?;
        let is_owner = self.owner()?.is_none_or(|owner| owner.covers(portal));
        Ok(token.filter(|_| is_owner))
    }
}
