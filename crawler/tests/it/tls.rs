//! Secure connections: what is taken, and what is said of the rest.

use std::{
    io::{Read, Write},
    net::TcpListener,
};

use jhound_crawler::{Certificates, Settings};
use jhound_model::{Cause, Fault};
use jhound_testkit::{Authority, Identity, Reply, Server};

use crate::{client, fetch, quick};

const HOST: &str = "127.0.0.1";

async fn fetch_trusting(trusted: &Authority, identity: &Identity, reply: Reply) -> Result<Vec<u8>, Fault> {
    let server = Server::start_tls(identity);
    let url = server.serve("/x", reply);
    let certificates = Certificates::from_pem(trusted.pem().as_bytes()).unwrap();
    fetch(&client(&url, Settings { certificates, ..quick() }), &url).await
}

/// The test server never says close_notify.
#[tokio::test]
async fn an_answer_without_a_goodbye_is_read_if_it_is_whole() {
    let authority = Authority::generate();
    let identity = authority.issue(HOST, 4000);
    let large = format!("[{}0]", "0,".repeat(200_000));
    for body in ["[1]", "\u{feff}{}\n{}\n", "<html>", &large] {
        let read = fetch_trusting(&authority, &identity, Reply::json(body).unsized_body()).await;
        assert!(read == Ok(body.as_bytes().to_vec()), "{body:.20}: {:?}", read.err());
    }
    let cut = ["", "[1", "{}\n{\"a\": tr", &large[..300_000]].map(|body| Reply::json(body).unsized_body());
    for reply in cut.into_iter().chain([Reply::json("{}\n{}\n").cut()]) {
        let fault = fetch_trusting(&authority, &identity, reply).await.unwrap_err();
        assert!(fault.cause == Cause::ConnectionLost && !fault.detail.contains("rustls"), "{fault}");
    }
}

#[tokio::test]
async fn a_self_signed_certificate_can_be_trusted_for_its_own_name() {
    let own = Authority::named(HOST);
    assert!(fetch_trusting(&own, &own.identity(), Reply::json("1")).await.is_ok());
    let elsewhere = Authority::named("a.example");
    let fault = fetch_trusting(&elsewhere, &elsewhere.identity(), Reply::json("1")).await.unwrap_err();
    assert!(fault.detail.ends_with("the server's certificate is not for 127.0.0.1"), "{fault}");
}

#[tokio::test]
async fn a_bad_certificate_is_explained() {
    let trusted = Authority::generate();
    for (identity, words) in [
        (trusted.issue(HOST, 2001), "expired on 2001-01-01"),
        (trusted.issue("a.example", 4000), "is not for 127.0.0.1"),
        (
            trusted.delegate("Middle").issue(HOST, 4000),
            "\"Middle\", which is not trusted, and comes with no intermediate",
        ),
        (Authority::named(HOST).identity(), "self-signed, and not trusted; --ca-file"),
    ] {
        let fault = fetch_trusting(&trusted, &identity, Reply::json("1")).await.unwrap_err();
        assert!(fault.cause == Cause::Tls && fault.detail.contains(words), "{fault}");
    }
}

#[tokio::test]
async fn a_refused_handshake_is_explained() {
    let alert = |description| vec![21, 3, 3, 0, 2, 2, description];
    for (answer, words) in [
        (alert(40), "old ciphers"),
        (alert(70), "older than 1.2"),
        (b"HTTP/1.1 400 Bad Request\r\n\r\n".to_vec(), "does not speak TLS"),
        (Vec::new(), "hung up during the TLS handshake"),
    ] {
        let listener = TcpListener::bind((HOST, 0)).unwrap();
        let url = format!("https://{}/x", listener.local_addr().unwrap());
        let server = std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            assert!(stream.read(&mut [0; 8192]).unwrap() > 0);
            stream.write_all(&answer).unwrap();
        });
        let fault = fetch(&client(&url, quick()), &url).await.unwrap_err();
        assert!(fault.detail.contains(words) && !fault.detail.contains("--ca-file"), "{fault}");
        server.join().unwrap();
    }
}
