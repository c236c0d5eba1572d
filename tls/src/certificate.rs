//! The checks on certificates that rustls does not make, or makes more strictly than OpenSSL.

use std::net::IpAddr;

use rustls::pki_types::{CertificateDer, UnixTime};
use x509_parser::prelude::{ASN1Time, FromDer, GeneralName, Validity, X509Certificate, X509Name, X509Version};

use crate::explain::Distrust;

/// The longest common name that X.509 allows.
const MAX_NAME_CHARS: usize = 64;

pub fn parse<'a>(der: &'a CertificateDer<'_>) -> Result<X509Certificate<'a>, Distrust> {
    X509Certificate::from_der(der).map(|(_, certificate)| certificate).or(Err(Distrust::Unreadable))
}

pub fn check_dates(certificate: &X509Certificate, now: UnixTime) -> Result<(), Distrust> {
    let Validity { not_before, not_after } = certificate.validity();
    let day = |time: &ASN1Time| time.to_datetime().date().to_string();
    match now.as_secs().cast_signed() {
        now if now < not_before.timestamp() => Err(Distrust::NotYetValid(day(not_before))),
        now if now > not_after.timestamp() => Err(Distrust::Expired(day(not_after))),
        _ => Ok(()),
    }
}

/// The likeliest reason why no trusted authority stands behind a certificate.
pub fn why_unknown(leaf: &X509Certificate, intermediates: &[CertificateDer]) -> Distrust {
    if leaf.subject() == leaf.issuer() {
        Distrust::SelfSigned
    } else if intermediates.is_empty() {
        let issuer = common_name(leaf.issuer()).unwrap_or("an authority with no name");
        Distrust::NoIntermediate(issuer.chars().take(MAX_NAME_CHARS).collect())
    } else {
        Distrust::UnknownAuthority
    }
}

fn common_name<'a>(name: &'a X509Name) -> Option<&'a str> {
    name.iter_common_name().next()?.as_str().ok()
}

/// Whether signatures lead from a version 1 certificate, through the intermediates in their order, to a root.
pub fn leads_to_root(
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
        && check_dates(issuer, now).is_ok()
        && subject.verify_signature(Some(issuer.public_key())).is_ok()
}

/// The common name counts only where there is no alternative name of the host's kind.
pub fn is_for(certificate: &X509Certificate, host: &str) -> bool {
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
    !has_name_of_kind && common_name(certificate.subject()).is_some_and(|pattern| name_matches(pattern, host))
}

/// A leading `*.` stands for one label.
fn name_matches(pattern: &str, host: &str) -> bool {
    match (pattern.strip_prefix("*."), host.split_once('.')) {
        (Some(domain), Some((label, rest))) => !label.is_empty() && domain.eq_ignore_ascii_case(rest),
        _ => pattern.eq_ignore_ascii_case(host),
    }
}
