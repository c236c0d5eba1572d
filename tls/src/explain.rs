//! A failed handshake in plain words. rustls displays many of its errors as the names of enum variants.

use std::sync::Arc;

use rustls::{AlertDescription, CertificateError, Error, OtherError};

/// Why a certificate is not trusted.
#[derive(Debug, thiserror::Error)]
pub enum Distrust {
    #[error("the server's certificate cannot be read")]
    Unreadable,
    #[error("the server's certificate expired on {0}")]
    Expired(String),
    #[error("the server's certificate is not valid until {0}")]
    NotYetValid(String),
    #[error("the server's certificate is not for {0}")]
    OtherHost(String),
    #[error("the server's certificate is self-signed, and not trusted")]
    SelfSigned,
    #[error(
        "the server's certificate is from {0:?}, which is not trusted, and comes with no intermediate certificate; \
         if browsers trust it, the server must send its whole chain"
    )]
    NoIntermediate(String),
    #[error("the server's certificate is not from an authority that is trusted")]
    UnknownAuthority,
    #[error("this machine has no certificates of authorities, which a package such as ca-certificates installs")]
    NoSystemAuthorities,
}

impl From<Distrust> for Error {
    fn from(distrust: Distrust) -> Self {
        CertificateError::Other(OtherError(Arc::new(distrust))).into()
    }
}

fn distrust_of(error: &Error) -> Option<&Distrust> {
    match error {
        Error::InvalidCertificate(CertificateError::Other(OtherError(other))) => other.downcast_ref(),
        _ => None,
    }
}

/// Whether naming the right authority would mend it.
pub fn lacks_authority(error: &Error) -> bool {
    use Distrust::*;
    matches!(distrust_of(error), Some(SelfSigned | NoIntermediate(_) | UnknownAuthority | NoSystemAuthorities))
}

/// What is wrong, as a clause with no full stop.
pub fn explain(error: &Error) -> String {
    use AlertDescription::*;
    if let Some(distrust) = distrust_of(error) {
        return distrust.to_string();
    }
    let words = match error {
        Error::InvalidCertificate(error) => explain_certificate(error),
        Error::AlertReceived(ProtocolVersion) => "the server has only versions of TLS older than 1.2, which are unsafe",
        Error::AlertReceived(HandshakeFailure | InsufficientSecurity) | Error::PeerIncompatible(_) => {
            "the server refused the handshake; it may have only old ciphers or an old version of TLS, which are unsafe"
        }
        Error::AlertReceived(CertificateRequired) => "the server wants a certificate from its clients",
        Error::AlertReceived(BadCertificate | UnknownCA | CertificateExpired | CertificateUnknown | AccessDenied) => {
            "the server wants a certificate from its clients, and got none that it trusts"
        }
        Error::AlertReceived(UnrecognisedName) => "the server has no certificate for this name",
        Error::AlertReceived(_) => "the server broke off the handshake",
        Error::InvalidMessage(_) | Error::PeerSentOversizedRecord => "what answers on that port does not speak TLS",
        Error::NoCertificatesPresented => "the server sent no certificate",
        Error::DecryptError => "the encrypted data was damaged on its way",
        _ => "the server does not keep to the rules of TLS",
    };
    words.to_owned()
}

fn explain_certificate(error: &CertificateError) -> &'static str {
    use CertificateError::*;
    match error {
        Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. } => {
            "a certificate in the server's chain has expired, or is not valid yet"
        }
        Revoked => "the server's certificate has been revoked",
        BadSignature => "the server's signature is wrong, or its key is too short to be safe",
        UnsupportedSignatureAlgorithmContext { .. } | UnsupportedSignatureAlgorithmForPublicKeyContext { .. } => {
            "the server's certificate is signed in a way that is unsafe or unknown, such as with SHA-1"
        }
        _ => "the server's certificate is malformed, or is not meant for a server",
    }
}
