//! libpq's connection parameters, and what jhound does with each.

use std::{collections::BTreeMap, env};

use super::BadAddress;

enum Support {
    Honoured,
    /// It tunes something, and has no bearing on which database is reached or how safely.
    Ignored,
    /// Any other value asks for something that jhound cannot do.
    Only(&'static [&'static str]),
}

/// The name, the environment variable that gives its default, and the support.
const KNOWN: &[(&str, Option<&str>, Support)] = {
    use Support::*;
    &[
        ("application_name", Some("PGAPPNAME"), Honoured),
        ("channel_binding", Some("PGCHANNELBINDING"), Only(&["disable", "prefer", "require"])),
        ("client_encoding", None, Ignored),
        ("connect_timeout", Some("PGCONNECT_TIMEOUT"), Honoured),
        ("dbname", Some("PGDATABASE"), Honoured),
        ("fallback_application_name", None, Honoured),
        ("gssdelegation", None, Ignored),
        ("gssencmode", Some("PGGSSENCMODE"), Only(&["disable", "prefer"])),
        ("gsslib", None, Ignored),
        ("host", Some("PGHOST"), Honoured),
        ("hostaddr", Some("PGHOSTADDR"), Honoured),
        ("keepalives", None, Ignored),
        ("keepalives_count", None, Ignored),
        ("keepalives_idle", None, Ignored),
        ("keepalives_interval", None, Ignored),
        ("krbsrvname", None, Ignored),
        ("load_balance_hosts", None, Ignored),
        ("options", Some("PGOPTIONS"), Honoured),
        ("passfile", Some("PGPASSFILE"), Honoured),
        ("password", Some("PGPASSWORD"), Honoured),
        ("port", Some("PGPORT"), Honoured),
        ("replication", None, Only(&["false", "off", "no", "0"])),
        ("require_auth", Some("PGREQUIREAUTH"), Only(&[])),
        ("requirepeer", Some("PGREQUIREPEER"), Only(&[])),
        ("service", Some("PGSERVICE"), Honoured),
        ("ssl_max_protocol_version", Some("PGSSLMAXPROTOCOLVERSION"), Only(&["TLSv1.2", "TLSv1.3"])),
        (
            "ssl_min_protocol_version",
            Some("PGSSLMINPROTOCOLVERSION"),
            Only(&["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"]),
        ),
        ("sslcert", Some("PGSSLCERT"), Honoured),
        ("sslcompression", None, Ignored),
        ("sslcrl", Some("PGSSLCRL"), Only(&[])),
        ("sslcrldir", Some("PGSSLCRLDIR"), Only(&[])),
        ("sslkey", Some("PGSSLKEY"), Honoured),
        ("sslmode", Some("PGSSLMODE"), Honoured),
        ("sslnegotiation", None, Ignored),
        ("sslpassword", None, Only(&[])),
        ("sslrootcert", Some("PGSSLROOTCERT"), Honoured),
        ("sslsni", Some("PGSSLSNI"), Only(&["0", "1"])),
        ("target_session_attrs", Some("PGTARGETSESSIONATTRS"), Honoured),
        ("tcp_user_timeout", None, Ignored),
        ("user", Some("PGUSER"), Honoured),
    ]
};

/// Parameters by name. It has no `Debug`, which would show the password.
#[derive(Clone, Default)]
pub struct Parameters(BTreeMap<&'static str, String>);

impl Parameters {
    pub fn is_known(name: &str) -> bool {
        KNOWN.iter().any(|(known, ..)| *known == name)
    }

    pub fn from_environment() -> Self {
        let set = KNOWN.iter().filter_map(|(name, variable, _)| Some((*name, env::var((*variable)?).ok()?)));
        Self(set.collect())
    }

    /// A later value replaces an earlier one.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), BadAddress> {
        // It would end the value early in the protocol, and start a parameter of its own.
        if value.contains('\0') {
            return Err(BadAddress::Malformed);
        }
        let Some((name, ..)) = KNOWN.iter().find(|(known, ..)| *known == name) else {
            return Err(BadAddress::Unknown(name.to_owned()));
        };
        self.0.insert(name, value.to_owned());
        Ok(())
    }

    /// Takes those of `defaults` that have not been set.
    pub fn fall_back_on(&mut self, defaults: Self) {
        for (name, value) in defaults.0 {
            self.0.entry(name).or_insert(value);
        }
    }

    /// An empty value counts as none.
    pub fn get(&self, name: &str) -> Option<&str> {
        debug_assert!(Self::is_known(name));
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.0.iter().map(|(name, value)| (*name, value.as_str()))
    }

    /// Refuses what jhound would otherwise have to pass over in silence.
    pub fn check_support(&self) -> Result<(), BadAddress> {
        for (name, _, support) in KNOWN {
            if let (Support::Only(values), Some(value)) = (support, self.get(name))
                && !values.contains(&value)
            {
                return Err(if values.is_empty() {
                    BadAddress::Unsupported(name)
                } else {
                    BadAddress::Value { name, expected: format!("one of {}", values.join(", ")) }
                });
            }
        }
        Ok(())
    }
}
