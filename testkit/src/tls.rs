//! Certificates made for one test.

use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivatePkcs8KeyDer},
};
use tokio_rustls::TlsAcceptor;

/// A certificate authority that no machine trusts.
pub struct Authority(CertifiedIssuer<'static, KeyPair>);

/// A server's certificate and key.
pub struct Identity(Arc<ServerConfig>);

impl Authority {
    /// A new authority, with a new key.
    pub fn generate() -> Self {
        Self::named("jhound test authority")
    }

    /// The same, with this common name.
    pub fn named(name: &str) -> Self {
        Self(CertifiedIssuer::self_signed(authority(name), key()).expect("the parameters are sound"))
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
        Identity::new(certificate.der(), &key)
    }

    /// An authority that this one vouches for. Its servers do not send its certificate along with their own.
    pub fn delegate(&self, name: &str) -> Self {
        Self(CertifiedIssuer::signed_by(authority(name), key(), &self.0).expect("the parameters are sound"))
    }

    /// For a server that shows the authority's own certificate, as one made by `openssl req -x509` is.
    pub fn identity(&self) -> Identity {
        Identity::new(self.0.der(), self.0.key())
    }
}

impl Identity {
    fn new(certificate: &CertificateDer<'static>, key: &KeyPair) -> Self {
        let config = ServerConfig::builder_with_provider(jhound_tls::provider())
            .with_safe_default_protocol_versions()
            .expect("the provider has them")
            .with_no_client_auth()
            .with_single_cert(vec![certificate.clone()], PrivatePkcs8KeyDer::from(key.serialize_der()).into());
        Self(Arc::new(config.expect("the key is the certificate's")))
    }

    pub(crate) fn acceptor(&self) -> TlsAcceptor {
        self.0.clone().into()
    }
}

fn authority(name: &str) -> CertificateParams {
    let mut parameters = CertificateParams::default();
    parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    parameters.distinguished_name.push(DnType::CommonName, name);
    parameters
}

fn key() -> KeyPair {
    KeyPair::generate().expect("the system has randomness")
}
