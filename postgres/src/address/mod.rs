//! What an address says, once its defaults are filled in.

mod files;
mod parameters;
mod syntax;

use std::{fmt, net::IpAddr, path::PathBuf, str::FromStr, time::Duration};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use strum::{EnumString, VariantNames};

use self::parameters::Parameters;

const DEFAULT_PORT: u16 = 5432;
/// libpq would wait for ever, which a scheduled command must not.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// Where builds of libpq look for a socket when no host is named: Debian's, and PostgreSQL's own.
const SOCKET_FOLDERS: [&str; 2] = ["/var/run/postgresql", "/tmp"];

/// A PostgreSQL database and the way to it, from a URI or from `keyword=value` pairs.
///
/// `Display` gives a URI that reaches the same database in the same way. Neither it nor `Debug` shows a password.
#[derive(Clone)]
pub struct Address {
    parameters: Parameters,
    pub(crate) servers: Vec<Server>,
    pub(crate) user: String,
    pub(crate) ssl_mode: SslMode,
    pub(crate) session: SessionKind,
    /// For each try at each server.
    pub(crate) timeout: Duration,
}

/// An address with a mistake. No value is quoted, since it may be part of a password.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum BadAddress {
    #[error(
        "the PostgreSQL address is not valid; write postgres://user:password@host:5432/name?sslmode=verify-full, \
         with any of / ? # @ & in the password percent-encoded"
    )]
    Malformed,
    #[error("PostgreSQL has no connection parameter {0:?}; check its spelling")]
    Unknown(String),
    #[error("jhound cannot honour the PostgreSQL parameter {0}; take it out of the address or the environment")]
    Unsupported(&'static str),
    #[error("the PostgreSQL parameter {name} must be {expected}")]
    Value { name: &'static str, expected: String },
    #[error("no PostgreSQL service {0:?} is defined; check ~/.pg_service.conf, or the file that PGSERVICEFILE names")]
    NoService(String),
    #[error("the PostgreSQL service {0:?} has a line that is not name=value")]
    BadService(String),
}

/// One of the places that an address lists.
#[derive(Clone)]
pub(crate) struct Server {
    /// A name, an IP address or a socket's folder. Empty if none was given.
    pub host: String,
    /// Where to connect to, in place of looking `host` up.
    pub ip: Option<IpAddr>,
    pub port: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum SslMode {
    Disable,
    Allow,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

/// `target_session_attrs`: which of several servers will do.
#[derive(Clone, Copy, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum SessionKind {
    Any,
    ReadWrite,
    ReadOnly,
    Primary,
    Standby,
    PreferStandby,
}

impl Address {
    /// Whether text is meant as an address, sound or not, and not as the name of a file.
    pub fn is_meant_by(text: &str) -> bool {
        let starts_with_keyword = text.split_once('=').is_some_and(|(name, _)| Parameters::is_known(name.trim()));
        syntax::without_scheme(text.trim()).is_some() || starts_with_keyword
    }

    pub(crate) fn get(&self, parameter: &str) -> Option<&str> {
        self.parameters.get(parameter)
    }

    pub(crate) fn database(&self) -> &str {
        self.get("dbname").unwrap_or(&self.user)
    }

    /// The file that a parameter names, or else the one of this name among the user's certificates.
    pub(crate) fn certificate_file(&self, parameter: &str, name: &str) -> Option<PathBuf> {
        self.get(parameter).map(PathBuf::from).or_else(|| files::users_file(&format!(".postgresql/{name}"), name))
    }

    pub(crate) fn password_for(&self, server: &Server) -> Option<String> {
        if let Some(password) = self.get("password") {
            return Some(password.to_owned());
        }
        let file = self.get("passfile").map(PathBuf::from).or_else(|| files::users_file(".pgpass", "pgpass.conf"))?;
        let host = if server.host == SOCKET_FOLDERS[0] { "localhost".to_owned() } else { server.name() };
        files::password(&file, [&host, &server.port.to_string(), self.database(), &self.user])
    }
}

impl Server {
    /// The name that its certificate must have.
    pub fn name(&self) -> String {
        match (self.host.as_str(), self.ip) {
            ("", Some(ip)) => ip.to_string(),
            ("", None) => "localhost".to_owned(),
            (host, _) => host.to_owned(),
        }
    }

    /// The folder of its Unix socket, unless it is reached by TCP.
    pub fn socket_folder(&self) -> Option<&str> {
        let holds_socket = |folder: &&str| PathBuf::from(format!("{folder}/.s.PGSQL.{}", self.port)).exists();
        match self.host.as_str() {
            _ if self.ip.is_some() => None,
            "" => SOCKET_FOLDERS.into_iter().find(holds_socket),
            host => host.starts_with('/').then_some(host),
        }
    }

    /// The name or the IP address to open a TCP connection to.
    pub fn tcp_host(&self) -> String {
        self.ip.map_or_else(|| self.name(), |ip| ip.to_string())
    }
}

impl FromStr for Address {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        let mut parameters = match syntax::without_scheme(text.trim()) {
            Some(uri) => syntax::uri(uri)?,
            None => syntax::keywords(text)?,
        };
        let environment = Parameters::from_environment();
        if let Some(service) = parameters.get("service").or(environment.get("service")) {
            parameters.fall_back_on(files::service(service)?);
        }
        parameters.fall_back_on(environment);
        parameters.check_support()?;
        Ok(Self {
            servers: servers(&parameters)?,
            user: user(&parameters)?,
            ssl_mode: ssl_mode(&parameters)?,
            session: choice(&parameters, "target_session_attrs")?.unwrap_or(SessionKind::Any),
            timeout: timeout(&parameters)?,
            parameters,
        })
    }
}

fn must_be(name: &'static str, expected: &str) -> BadAddress {
    BadAddress::Value { name, expected: expected.to_owned() }
}

fn choice<T: FromStr + VariantNames>(parameters: &Parameters, name: &'static str) -> Result<Option<T>, BadAddress> {
    let parsed = parameters.get(name).map(str::parse).transpose();
    parsed.map_err(|_| must_be(name, &format!("one of {}", T::VARIANTS.join(", "))))
}

fn servers(parameters: &Parameters) -> Result<Vec<Server>, BadAddress> {
    let list = |name| parameters.get(name).map_or_else(Vec::new, |list| list.split(',').collect());
    let [hosts, ips, ports] = ["host", "hostaddr", "port"].map(list);
    let count = hosts.len().max(ips.len()).max(1);
    if !hosts.is_empty() && !ips.is_empty() && hosts.len() != ips.len() {
        return Err(must_be("hostaddr", "a list as long as that of the hosts"));
    }
    if ports.len() > 1 && ports.len() != count {
        return Err(must_be("port", "one port, or one for each host"));
    }
    let server = |index: usize| {
        let ip = match ips.get(index).copied() {
            None | Some("") => None,
            Some(ip) => Some(ip.parse().map_err(|_| must_be("hostaddr", "an IP address"))?),
        };
        let port = match ports.get(index).or(ports.first()).copied() {
            None | Some("") => DEFAULT_PORT,
            Some(port) => port.parse().or(Err(BadAddress::Malformed))?,
        };
        Ok(Server { host: hosts.get(index).copied().unwrap_or_default().to_owned(), ip, port })
    };
    (0..count).map(server).collect()
}

fn user(parameters: &Parameters) -> Result<String, BadAddress> {
    match parameters.get("user") {
        Some(user) => Ok(user.to_owned()),
        None => whoami::username().map_err(|_| must_be("user", "given, since this account has no name")),
    }
}

fn ssl_mode(parameters: &Parameters) -> Result<SslMode, BadAddress> {
    let mode = choice(parameters, "sslmode")?;
    // Anyone can get some certificate from one of the system's authorities, so only the name in it proves anything.
    if parameters.get("sslrootcert") == Some("system") {
        return match mode {
            None | Some(SslMode::VerifyFull) => Ok(SslMode::VerifyFull),
            Some(_) => Err(must_be("sslmode", "verify-full, since sslrootcert is system")),
        };
    }
    // sqlx cannot bind the channel. Checking the certificate keeps out the same attacker, the one in the middle.
    if parameters.get("channel_binding") == Some("require") {
        return Ok(SslMode::VerifyFull);
    }
    Ok(mode.unwrap_or(SslMode::Prefer))
}

fn timeout(parameters: &Parameters) -> Result<Duration, BadAddress> {
    let Some(seconds) = parameters.get("connect_timeout") else { return Ok(DEFAULT_TIMEOUT) };
    let seconds: i32 = seconds.trim().parse().map_err(|_| must_be("connect_timeout", "a whole number of seconds"))?;
    Ok(if seconds > 0 { Duration::from_secs(seconds.unsigned_abs().into()) } else { Duration::MAX })
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
        const IN_VALUES: &AsciiSet = &IN_NAMES.remove(b'/').remove(b',').remove(b':');
        let name = |text| utf8_percent_encode(text, IN_NAMES);

        write!(f, "postgres://{}@", name(&self.user))?;
        let mut left_out = vec!["user", "password", "dbname"];
        // A socket's folder reads better in the query, where its slashes need no encoding.
        if self.servers.iter().all(|server| !server.host.is_empty() && !server.host.starts_with('/')) {
            let servers = self.servers.iter().map(|Server { host, port, .. }| match host.parse() {
                Ok(IpAddr::V6(_)) => format!("[{host}]:{port}"),
                _ => format!("{}:{port}", name(host)),
            });
            f.write_str(&servers.collect::<Vec<_>>().join(","))?;
            left_out.extend(["host", "port"]);
        }
        write!(f, "/{}", name(self.database()))?;
        let query = self.parameters.iter().filter(|(parameter, _)| !left_out.contains(parameter));
        for (index, (parameter, value)) in query.enumerate() {
            write!(f, "{}{parameter}={}", if index == 0 { '?' } else { '&' }, utf8_percent_encode(value, IN_VALUES))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
