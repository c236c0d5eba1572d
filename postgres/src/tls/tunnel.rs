//! A listener on loopback that carries sqlx's plain connections to a server over TLS.
//!
//! Other users of the machine can reach the listener, and must not get to borrow the client's certificate. So it carries
//! only a connection whose first message holds its random key, which sqlx is given as the application's name.
//!
//! Where the server cannot be reached, the tunnel answers as a server would, with an error message. That way a pool
//! that connects again in mid-run learns the reason too.

use std::{io, net::Ipv4Addr, sync::Arc, time::Duration};

use jhound_tls::{explain, lacks_authority};
use rustls::pki_types::ServerName;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional},
    net::{TcpListener, TcpStream},
    task::AbortHandle,
    time::timeout,
};
use tokio_rustls::{TlsConnector, client::TlsStream};

use super::config::client_config;
use crate::{
    Address,
    address::Server,
    connect::{CANNOT_CONNECT_NOW, NOT_AUTHORIZED},
};

/// A SQLSTATE of our own, in the class of refused connections, for a server that has no TLS.
pub const NO_TLS: &str = "28T00";
/// The protocol's `SSLRequest`: its length, and a number that is no version.
const TLS_REQUEST: [u8; 8] = [0, 0, 0, 8, 4, 210, 22, 47];
/// PostgreSQL's own limit.
const MAX_STARTUP_BYTES: u32 = 10_000;
/// Accepting fails while the process is out of file handles, which takes a moment to pass.
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

/// A tunnel runs until it is closed or its tokio runtime ends.
pub struct Tunnel {
    pub port: u16,
    pub key: String,
    listener: AbortHandle,
}

/// What each connection through a tunnel needs to know.
struct Route {
    key: String,
    application_name: String,
    server: Server,
    name: ServerName<'static>,
    connector: TlsConnector,
    timeout: Duration,
}

/// Why the server was not reached, as PostgreSQL would put it.
struct Failure {
    code: &'static str,
    message: String,
}

impl Tunnel {
    pub async fn start(address: &Address, server: &Server) -> Result<Self, sqlx::Error> {
        let config = client_config(address).map_err(|error| sqlx::Error::Tls(error.into()))?;
        let mut random = [0; 16];
        config.crypto_provider().secure_random.fill(&mut random).map_err(|_| io::Error::other("no random numbers"))?;
        let key = format!("{:032x}", u128::from_be_bytes(random));
        let route = Route {
            key: key.clone(),
            application_name: address.application_name().to_owned(),
            server: server.clone(),
            // No certificate is for a name that DNS does not allow, and none need be unless it is checked.
            name: server.name().try_into().unwrap_or(Ipv4Addr::UNSPECIFIED.into()),
            connector: Arc::new(config).into(),
            timeout: address.timeout,
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let port = listener.local_addr()?.port();
        Ok(Self { port, key, listener: tokio::spawn(serve(listener, Arc::new(route))).abort_handle() })
    }

    pub fn close(&self) {
        self.listener.abort();
    }
}

async fn serve(listener: TcpListener, route: Arc<Route>) {
    loop {
        match listener.accept().await {
            // An error ends the connection, which is how the client learns of it.
            Ok((client, _)) => drop(tokio::spawn(route.clone().carry(client))),
            Err(_) => tokio::time::sleep(PAUSE_AFTER_FAILED_ACCEPT).await,
        }
    }
}

impl Route {
    async fn carry(self: Arc<Self>, mut client: TcpStream) -> io::Result<()> {
        client.set_nodelay(true)?;
        let startup = timeout(self.timeout, self.admit(&mut client)).await??;
        let mut server = match self.reach().await {
            Ok(server) => server,
            Err(failure) => return client.write_all(&failure.encode()).await,
        };
        server.write_all(&startup).await?;
        server.flush().await?;
        copy_bidirectional(&mut client, &mut server).await.map(drop)
    }

    /// The client's first message, with the application's real name in place of the key.
    async fn admit(&self, client: &mut TcpStream) -> io::Result<Vec<u8>> {
        let length = client.read_u32().await?.clamp(4, MAX_STARTUP_BYTES);
        let mut body = vec![0; length as usize - 4];
        client.read_exact(&mut body).await?;
        let mut fields: Vec<_> = body.split(|&byte| byte == 0).collect();
        let key = fields.iter_mut().find(|field| **field == self.key.as_bytes());
        *key.ok_or(io::ErrorKind::PermissionDenied)? = self.application_name.as_bytes();
        Ok(with_length(&fields.join(&0)))
    }

    async fn reach(&self) -> Result<TlsStream<TcpStream>, Failure> {
        let connecting = async {
            let mut stream = TcpStream::connect((self.server.tcp_host(), self.server.port)).await?;
            stream.set_nodelay(true)?;
            stream.write_all(&TLS_REQUEST).await?;
            match stream.read_u8().await? {
                b'S' => Ok(self.connector.connect(self.name.clone(), stream).await?),
                b'N' => Err(Failure {
                    code: NO_TLS,
                    message: "the server does not offer TLS, which the address asks for".into(),
                }),
                _ => Err(io::Error::other("what answers there is not PostgreSQL, or is out of order").into()),
            }
        };
        let late = |_| io::Error::other(format!("no answer in {} seconds", self.timeout.as_secs()));
        timeout(self.timeout, connecting).await.map_err(late)?
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        let message = match error.get_ref().and_then(|inner| inner.downcast_ref()) {
            None => return Self { code: CANNOT_CONNECT_NOW, message: error.to_string() },
            Some(refusal) if lacks_authority(refusal) => {
                format!("{}; name the right authority with sslrootcert", explain(refusal))
            }
            Some(refusal) => explain(refusal),
        };
        Self { code: NOT_AUTHORIZED, message }
    }
}

impl Failure {
    /// As the protocol's `ErrorResponse`, each field of which is a letter and a text.
    fn encode(&self) -> Vec<u8> {
        let fields = format!("SFATAL\0VFATAL\0C{}\0M{}\0\0", self.code, self.message);
        [b"E".to_vec(), with_length(fields.as_bytes())].concat()
    }
}

/// A message starts with its length, which counts its own four bytes.
fn with_length(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32 + 4).to_be_bytes(), body].concat()
}
