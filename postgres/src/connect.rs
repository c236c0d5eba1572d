//! Finding the server and the transport that an address allows and that work.

use std::{env, io, net::Ipv4Addr};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sqlx::{
    ConnectOptions, Error, PgConnection,
    postgres::{PgConnectOptions, PgSslMode},
};

use crate::{
    Address,
    address::{Server, SessionKind, SslMode},
    tls::{NO_TLS, Tunnel},
};

/// The SQLSTATE of `pg_hba.conf` saying no, and of a handshake that failed.
pub(crate) const NOT_AUTHORIZED: &str = "28000";
/// The SQLSTATE of a server that is starting or stopping.
pub(crate) const CANNOT_CONNECT_NOW: &str = "57P03";

/// A first connection, and the means to open more.
pub struct Connected {
    /// The connection.
    pub connection: PgConnection,
    /// Opens others to the same server in the same way, for as long as the tokio runtime that connected runs.
    pub options: PgConnectOptions,
}

#[derive(Clone, Copy)]
enum Transport {
    Plain,
    Tls,
}

impl Address {
    /// Connects to the first of the address's servers that is there and is of the kind wanted.
    pub async fn connect(&self) -> Result<Connected, Error> {
        if self.session != SessionKind::PreferStandby {
            return self.connect_to_first(self.session).await;
        }
        match self.connect_to_first(SessionKind::Standby).await {
            Ok(connected) => Ok(connected),
            Err(_) => self.connect_to_first(SessionKind::Any).await,
        }
    }

    async fn connect_to_first(&self, wanted: SessionKind) -> Result<Connected, Error> {
        let mut failure = Error::Configuration("no server is of the kind that target_session_attrs asks for".into());
        for server in &self.servers {
            match self.connect_to(server).await {
                Ok(mut connected) => {
                    if is_of_kind(&mut connected.connection, wanted).await? {
                        return Ok(connected);
                    }
                }
                Err(error) if matches!(error, Error::Io(_)) || has_code(&error, CANNOT_CONNECT_NOW) => failure = error,
                // A server that is there and refuses ends the search.
                Err(error) => return Err(error),
            }
        }
        Err(failure)
    }

    async fn connect_to(&self, server: &Server) -> Result<Connected, Error> {
        let (first, second) = match self.ssl_mode {
            _ if server.socket_folder().is_some() => (Transport::Plain, None),
            SslMode::Disable => (Transport::Plain, None),
            SslMode::Allow => (Transport::Plain, Some(Transport::Tls)),
            SslMode::Prefer => (Transport::Tls, Some(Transport::Plain)),
            SslMode::Require | SslMode::VerifyCa | SslMode::VerifyFull => (Transport::Tls, None),
        };
        let failure = match self.attempt(server, first).await {
            Ok(connected) => return Ok(connected),
            Err(failure) => failure,
        };
        match second {
            Some(second) if has_code(&failure, NO_TLS) => self.attempt(server, second).await,
            Some(second) if is_refusal_of_transport(&failure) => {
                let attempt = self.attempt(server, second).await;
                // Where both are refused, the reason for the one that was preferred says more.
                attempt.map_err(|error| if is_refusal_of_transport(&error) { failure } else { error })
            }
            _ => Err(failure),
        }
    }

    async fn attempt(&self, server: &Server, transport: Transport) -> Result<Connected, Error> {
        let options = self.session_options(server)?;
        match (transport, server.socket_folder()) {
            (Transport::Plain, Some(folder)) => self.open(options.socket(folder).port(server.port)).await,
            (Transport::Plain, None) => {
                let options = options.host(&server.tcp_host()).port(server.port);
                self.open(match server.ip {
                    Some(ip) => options.hostaddr(ip),
                    None => options,
                })
                .await
            }
            (Transport::Tls, _) => {
                let tunnel = Tunnel::start(self, server).await?;
                let options = options.host("localhost").hostaddr(Ipv4Addr::LOCALHOST).port(tunnel.port);
                self.open(options.application_name(&tunnel.key)).await.inspect_err(|_| tunnel.close())
            }
        }
    }

    async fn open(&self, options: PgConnectOptions) -> Result<Connected, Error> {
        let late =
            |_| io::Error::new(io::ErrorKind::TimedOut, format!("no answer in {} seconds", self.timeout.as_secs()));
        let connection = tokio::time::timeout(self.timeout, options.connect()).await.map_err(late)??;
        Ok(Connected { connection, options })
    }

    /// Who connects, to which database and with which settings: all but the way there.
    fn session_options(&self, server: &Server) -> Result<PgConnectOptions, Error> {
        // sqlx takes `options` as they are only from a URL, and reads PGOPTIONS itself.
        let settings = self.get("options").filter(|settings| env::var("PGOPTIONS").as_deref() != Ok(settings));
        let options = match settings {
            Some(settings) => {
                format!("postgres://?options={}", utf8_percent_encode(settings, NON_ALPHANUMERIC)).parse()?
            }
            None => PgConnectOptions::new_without_pgpass(),
        };
        Ok(options
            .username(&self.user)
            .password(&self.password_for(server).unwrap_or_default())
            .database(self.database())
            .application_name(self.application_name())
            .ssl_mode(PgSslMode::Disable)
            // PgBouncer refuses a connection that starts with this setting.
            .extra_float_digits(None))
    }

    pub(crate) fn application_name(&self) -> &str {
        self.get("application_name").or(self.get("fallback_application_name")).unwrap_or("jhound")
    }
}

fn has_code(error: &Error, code: &str) -> bool {
    error.as_database_error().is_some_and(|error| error.code().as_deref() == Some(code))
}

/// Whether the other transport might be let through.
fn is_refusal_of_transport(error: &Error) -> bool {
    // PgBouncer calls every refusal a violation of the protocol.
    const PROTOCOL_VIOLATION: &str = "08P01";
    matches!(error, Error::Tls(_))
        || [NOT_AUTHORIZED, NO_TLS, PROTOCOL_VIOLATION].iter().any(|code| has_code(error, code))
}

async fn is_of_kind(connection: &mut PgConnection, wanted: SessionKind) -> Result<bool, Error> {
    let question = match wanted {
        SessionKind::Any => return Ok(true),
        SessionKind::ReadWrite => "SELECT current_setting('transaction_read_only') = 'off'",
        SessionKind::ReadOnly => "SELECT current_setting('transaction_read_only') = 'on'",
        SessionKind::Primary => "SELECT NOT pg_is_in_recovery()",
        SessionKind::Standby | SessionKind::PreferStandby => "SELECT pg_is_in_recovery()",
    };
    sqlx::query_scalar(question).fetch_one(connection).await
}
