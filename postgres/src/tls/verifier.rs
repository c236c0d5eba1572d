//! Judges a server's certificate as libpq does.
//!
//! rustls has the rules of the web, which refuse three things that the recipes in PostgreSQL's manual produce: version 1
//! certificates, a self-signed one that calls itself an authority, and a host named only as the common name. rustls
//! judges every chain that it can. The first two kinds, and all names, are judged here.

use std::net::IpAddr;

use rustls::{
    CertificateError, DigitallySignedStruct, OtherError, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor,
    },
    crypto::WebPkiSupportedAlgorithms,
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};
use x509_parser::prelude::{FromDer, GeneralName, X509Certificate, X509Version};

#[derive(Debug)]
pub struct Verifier {
    /// With none, any certificate will do.
    pub roots: Option<Vec<CertificateDer<'static>>>,
    /// The name that the certificate must have, if that is checked.
    pub host: Option<String>,
    pub algorithms: WebPkiSupportedAlgorithms,
}

/// Why a certificate is not trusted.
#[derive(Debug, thiserror::Error)]
pub enum Distrust {
    #[error("the server's certificate cannot be read")]
    Unreadable,
    #[error("the server's certificate has expired, or is not valid yet")]
    OutOfDate,
    #[error("the server's certificate is not from an authority that is trusted; name the right one with sslrootcert")]
    UnknownAuthority,
    #[error("the server's certificate is not for {0}")]
    OtherHost(String),
}

impl From<Distrust> for rustls::Error {
    fn from(distrust: Distrust) -> Self {
        CertificateError::Other(OtherError(std::sync::Arc::new(distrust))).into()
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let Some(roots) = &self.roots else { return Ok(ServerCertVerified::assertion()) };
        let certificate = parse(leaf)?;
        if !is_current(&certificate, now) {
            return Err(Distrust::OutOfDate.into());
        }
        let is_trusted = if roots.iter().any(|root| root == leaf) {
            true
        } else if certificate.version() == X509Version::V1 {
            leads_to_root(&certificate, intermediates, roots, now)
        } else {
            let mut anchors = RootCertStore::empty();
            anchors.add_parsable_certificates(roots.iter().cloned());
            let leaf = ParsedCertificate::try_from(leaf).or(Err(Distrust::Unreadable))?;
            verify_server_cert_signed_by_trust_anchor(&leaf, &anchors, intermediates, now, self.algorithms.all).is_ok()
        };
        match &self.host {
            _ if !is_trusted => Err(Distrust::UnknownAuthority.into()),
            Some(host) if !is_for(&certificate, host) => Err(Distrust::OtherHost(host.clone()).into()),
            _ => Ok(ServerCertVerified::assertion()),
        }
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
        let schemes = self.algorithms.mapping.iter().filter(|(scheme, _)| *scheme == signed.scheme);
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
        rustls::crypto::verify_tls13_signature_with_raw_key(message, &key, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

fn parse<'a>(der: &'a CertificateDer<'_>) -> Result<X509Certificate<'a>, Distrust> {
    X509Certificate::from_der(der).map(|(_, certificate)| certificate).or(Err(Distrust::Unreadable))
}

fn is_current(certificate: &X509Certificate, now: UnixTime) -> bool {
    let validity = certificate.validity();
    (validity.not_before.timestamp()..=validity.not_after.timestamp()).contains(&now.as_secs().cast_signed())
}

/// Whether signatures lead from a version 1 certificate, through the intermediates in their order, to a root.
fn leads_to_root(
    leaf: &X509Certificate,
    intermediates: &[CertificateDer],
    roots: &[CertificateDer],
    now: UnixTime,
) -> bool {
    let roots: Vec<_> = roots.iter().flat_map(parse).collect();
    let intermediates: Vec<_> = intermediates.iter().flat_map(parse).collect();
    let mut subject = leaf;
    for depth in 0..=intermediates.len() {
        if roots.iter().any(|root| has_issued(root, subject, depth, now)) {
            return true;
        }
        match intermediates.get(depth) {
            Some(issuer) if issuer.is_ca() && has_issued(issuer, subject, depth, now) => subject = issuer,
            _ => break,
        }
    }
    false
}

/// `depth` is how many authorities stand between the issuer and the server.
fn has_issued(issuer: &X509Certificate, subject: &X509Certificate, depth: usize, now: UnixTime) -> bool {
    let may_issue = match issuer.basic_constraints() {
        Ok(Some(limits)) => {
            limits.value.ca && limits.value.path_len_constraint.is_none_or(|most| depth <= most as usize)
        }
        Ok(None) => issuer.version() == X509Version::V1,
        Err(_) => false,
    };
    let may_sign = issuer.key_usage().is_ok_and(|usage| usage.is_none_or(|usage| usage.value.key_cert_sign()));
    // Limits on names are not checked here, so an authority that has any is not believed.
    let is_unconstrained = matches!(issuer.name_constraints(), Ok(None));
    issuer.subject() == subject.issuer()
        && may_issue
        && may_sign
        && is_unconstrained
        && is_current(issuer, now)
        && subject.verify_signature(Some(issuer.public_key())).is_ok()
}

/// The common name counts only where there is no alternative name of the host's kind.
fn is_for(certificate: &X509Certificate, host: &str) -> bool {
    let Ok(extension) = certificate.subject_alternative_name() else { return false };
    let octets = host.parse().ok().map(|ip| match ip {
        IpAddr::V4(ip) => ip.octets().to_vec(),
        IpAddr::V6(ip) => ip.octets().to_vec(),
    });
    let mut has_name_of_kind = false;
    for name in extension.iter().flat_map(|extension| &extension.value.general_names) {
        match name {
            GeneralName::DNSName(pattern) if name_matches(pattern, host) => return true,
            GeneralName::IPAddress(listed) if octets.as_deref() == Some(listed) => return true,
            GeneralName::DNSName(_) => has_name_of_kind |= octets.is_none(),
            GeneralName::IPAddress(_) => has_name_of_kind |= octets.is_some(),
            _ => {}
        }
    }
    let common_name = certificate.subject().iter_common_name().next().and_then(|name| name.as_str().ok());
    !has_name_of_kind && common_name.is_some_and(|pattern| name_matches(pattern, host))
}

/// A leading `*.` stands for one label.
fn name_matches(pattern: &str, host: &str) -> bool {
    match (pattern.strip_prefix("*."), host.split_once('.')) {
        (Some(domain), Some((label, rest))) => !label.is_empty() && domain.eq_ignore_ascii_case(rest),
        _ => pattern.eq_ignore_ascii_case(host),
    }
}
