//! Whether to believe a server.

use std::sync::{Arc, OnceLock};

use rustls::{
    CertificateError, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor,
    },
    crypto::{CryptoProvider, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};
use x509_parser::prelude::X509Version;

use crate::{
    certificate::{check_dates, is_for, leads_to_root, parse, why_unknown},
    explain::Distrust,
};

/// Whose certificates are believed.
#[derive(Debug)]
pub enum Trust {
    /// Anyone's. The connection is encrypted, to whoever answers.
    Anyone,
    /// These certificates, and those that they have signed.
    Only(Vec<CertificateDer<'static>>, HostName),
    /// The same, and those of the system's authorities. The host's name is always checked.
    SystemAnd(Vec<CertificateDer<'static>>),
}

/// Whether a certificate must name the host that was connected to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum HostName {
    Checked,
    Ignored,
}

/// rustls's judge of servers, by a [`Trust`].
#[derive(Debug)]
pub struct Verifier {
    trust: Trust,
    provider: Arc<CryptoProvider>,
    /// Loaded at the first need, so that plain HTTP works on a machine that has no authorities.
    system: OnceLock<Option<rustls_platform_verifier::Verifier>>,
}

impl Verifier {
    /// It reads no file yet.
    pub fn new(trust: Trust) -> Arc<Self> {
        Arc::new(Self { trust, provider: crate::provider(), system: OnceLock::new() })
    }

    fn algorithms(&self) -> &WebPkiSupportedAlgorithms {
        &self.provider.signature_verification_algorithms
    }

    fn system(&self) -> Result<&rustls_platform_verifier::Verifier, Distrust> {
        let system = self.system.get_or_init(|| rustls_platform_verifier::Verifier::new(self.provider.clone()).ok());
        system.as_ref().ok_or(Distrust::NoSystemAuthorities)
    }

    /// Whether the certificate is one of the roots, or leads to one.
    fn is_vouched_for(
        &self,
        leaf: &CertificateDer,
        intermediates: &[CertificateDer],
        roots: &[CertificateDer<'static>],
        now: UnixTime,
    ) -> bool {
        if roots.iter().any(|root| root == leaf) {
            return true;
        }
        if let Ok(certificate) = parse(leaf)
            && certificate.version() == X509Version::V1
        {
            return leads_to_root(&certificate, intermediates, roots, now);
        }
        let mut anchors = RootCertStore::empty();
        anchors.add_parsable_certificates(roots.iter().cloned());
        ParsedCertificate::try_from(leaf).is_ok_and(|leaf| {
            verify_server_cert_signed_by_trust_anchor(&leaf, &anchors, intermediates, now, self.algorithms().all)
                .is_ok()
        })
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let (roots, host_name) = match &self.trust {
            Trust::Anyone => return Ok(ServerCertVerified::assertion()),
            Trust::Only(roots, host_name) => (roots, *host_name),
            Trust::SystemAnd(roots) => (roots, HostName::Checked),
        };
        let certificate = parse(leaf)?;
        check_dates(&certificate, now)?;
        let other_host = || Distrust::OtherHost(host.to_str().into()).into();
        if self.is_vouched_for(leaf, intermediates, roots, now) {
            let is_named = host_name == HostName::Ignored || is_for(&certificate, &host.to_str());
            return if is_named { Ok(ServerCertVerified::assertion()) } else { Err(other_host()) };
        }
        let unknown = || why_unknown(&certificate, intermediates).into();
        if let Trust::Only(..) = self.trust {
            return Err(unknown());
        }
        let verdict = self.system()?.verify_server_cert(leaf, intermediates, host, ocsp_response, now);
        verdict.map_err(|error| match error {
            rustls::Error::InvalidCertificate(
                CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
            ) => other_host(),
            rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer) => unknown(),
            _ if certificate.subject() == certificate.issuer() || certificate.version() == X509Version::V1 => unknown(),
            other => other,
        })
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let certificate = parse(leaf)?;
        let key = &certificate.public_key().subject_public_key.data;
        // In TLS 1.2 a scheme does not name its curve, so it may stand for several algorithms.
        let schemes = self.algorithms().mapping.iter().filter(|(scheme, _)| *scheme == signed.scheme);
        let mut algorithms = schemes.flat_map(|(_, algorithms)| *algorithms);
        if algorithms.any(|algorithm| algorithm.verify_signature(key, message, signed.signature()).is_ok()) {
            Ok(HandshakeSignatureValid::assertion())
        } else {
            Err(CertificateError::BadSignature.into())
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let certificate = parse(leaf)?;
        let key = certificate.public_key().raw.into();
        rustls::crypto::verify_tls13_signature_with_raw_key(message, &key, signed, self.algorithms())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms().supported_schemes()
    }
}
