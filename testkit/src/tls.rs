//! Certificates made for one test.

use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::{ServerConfig, crypto::ring, pki_types::PrivatePkcs8KeyDer};
use tokio_rustls::TlsAcceptor;

/// A certificate authority that no machine trusts.
pub struct Authority(CertifiedIssuer<'static, KeyPair>);

/// A server's certificate and key.
pub struct Identity(Arc<ServerConfig>);

impl Authority {
    /// A new authority, with a new key.
    pub fn generate() -> Self {
        let mut parameters = CertificateParams::default();
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        parameters.distinguished_name.push(DnType::CommonName, "jhound test authority");
        Self(CertifiedIssuer::self_signed(parameters, key()).expect("the parameters are sound"))
    }

    /// What a client needs in order to trust it.
    pub fn pem(&self) -> String {
        self.0.pem()
    }

    /// A certificate for a name or an IP address, valid until the start of a year.
    pub fn issue(&self, name: &str, until_year: i32) -> Identity {
        let mut parameters = CertificateParams::new([name.to_owned()]).expect("the name is ASCII");
        parameters.not_after = rcgen::date_time_ymd(until_year, 1, 1);
        let key = key();
        let certificate = parameters.signed_by(&key, &self.0).expect("the parameters are sound");
        #[allow(deprecated, reason = "the provider that jhound itself uses")]
        let config = ServerConfig::builder_with_provider(ring::default_provider().into())
            .with_safe_default_protocol_versions()
            .expect("ring has them")
            .with_no_client_auth()
            .with_single_cert(vec![certificate.into()], PrivatePkcs8KeyDer::from(key.serialize_der()).into());
        Identity(Arc::new(config.expect("the key is the certificate's")))
    }
}

impl Identity {
    pub(crate) fn acceptor(&self) -> TlsAcceptor {
        self.0.clone().into()
    }
}

fn key() -> KeyPair {
    KeyPair::generate().expect("the system has randomness")
}
