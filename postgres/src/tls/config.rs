//! Which certificates an address trusts, and which it presents.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use jhound_tls::{HostName, Trust, Verifier};
use rustls::{
    ClientConfig,
    crypto::CryptoProvider,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    sign::{CertifiedKey, SingleCertAndKey},
    version::{TLS12, TLS13},
};

use crate::{Address, address::SslMode};

/// Why TLS cannot be set up as the address asks.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} cannot be used as {parameter}: {why}", path.display())]
    File { parameter: &'static str, path: PathBuf, why: String },
    #[error("sslmode=verify-ca needs the authority's certificate; name its file with sslrootcert")]
    NoAuthority,
    #[error("the TLS versions that the address allows cannot be used: {0}")]
    Versions(#[from] rustls::Error),
}

pub fn client_config(address: &Address) -> Result<ClientConfig, Error> {
    let provider = jhound_tls::provider();
    let mut versions = Vec::new();
    if address.get("ssl_max_protocol_version") != Some("TLSv1.2") {
        versions.push(&TLS13);
    }
    if address.get("ssl_min_protocol_version") != Some("TLSv1.3") {
        versions.push(&TLS12);
    }
    let builder = ClientConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(&versions)?
        .dangerous()
        .with_custom_certificate_verifier(Verifier::new(trust(address)?));
    let mut config = match identity(address, &provider)? {
        Some(identity) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity))),
        None => builder.with_no_client_auth(),
    };
    config.enable_sni = address.get("sslsni") != Some("0");
    Ok(config)
}

/// A file of authorities that is there counts in every mode.
fn trust(address: &Address) -> Result<Trust, Error> {
    let named = address.get("sslrootcert");
    if named == Some("system") {
        return Ok(Trust::SystemAnd(Vec::new()));
    }
    let host_name = if address.ssl_mode == SslMode::VerifyFull { HostName::Checked } else { HostName::Ignored };
    let must_verify = matches!(address.ssl_mode, SslMode::VerifyCa | SslMode::VerifyFull);
    match address.certificate_file("sslrootcert", "root.crt") {
        Some(path) if path.exists() || (must_verify && named.is_some()) => {
            Ok(Trust::Only(certificates("sslrootcert", &path)?, host_name))
        }
        _ if host_name == HostName::Checked => Ok(Trust::SystemAnd(Vec::new())),
        _ if must_verify => Err(Error::NoAuthority),
        _ => Ok(Trust::Anyone),
    }
}

/// The client's own certificate and key, if it has them.
fn identity(address: &Address, provider: &CryptoProvider) -> Result<Option<CertifiedKey>, Error> {
    let Some(path) = address.certificate_file("sslcert", "postgresql.crt").filter(|path| path.exists()) else {
        return Ok(None);
    };
    let chain = certificates("sslcert", &path)?;
    let path = address.certificate_file("sslkey", "postgresql.key").unwrap_or_default();
    let pem = std::fs::read(&path).map_err(|error| unusable("sslkey", &path, error))?;
    let key = PrivateKeyDer::from_pem_slice(&pem).ok().and_then(|key| provider.key_provider.load_private_key(key).ok());
    let key =
        key.ok_or_else(|| unusable("sslkey", &path, "it holds no unencrypted RSA, ECDSA or Ed25519 key in PEM"))?;
    Ok(Some(CertifiedKey::new(chain, key)))
}

fn certificates(parameter: &'static str, path: &Path) -> Result<Vec<CertificateDer<'static>>, Error> {
    let pem = std::fs::read(path).map_err(|error: io::Error| unusable(parameter, path, error))?;
    let found: Vec<_> = CertificateDer::pem_slice_iter(&pem).flatten().collect();
    if found.is_empty() { Err(unusable(parameter, path, "it holds no certificate in PEM")) } else { Ok(found) }
}

fn unusable(parameter: &'static str, path: &Path, why: impl ToString) -> Error {
    Error::File { parameter, path: path.to_owned(), why: why.to_string() }
}
