//! What curl reads is read, and what a firewall sends is not blamed on the publisher.

use async_compression::tokio::bufread::{BrotliEncoder, DeflateEncoder, GzipEncoder, ZlibEncoder};
use jhound_crawler::Settings;
use jhound_model::Cause;
use jhound_testkit::{Portal, Reply, Server};
use tokio::io::{AsyncRead, AsyncReadExt};

use crate::{client, fetch, get, list, quick};

fn with_headers(headers: &[u8], body: &str) -> Reply {
    Reply::raw([b"HTTP/1.1 200 OK\r\nConnection: close\r\n", headers, b"\r\n", body.as_bytes()].concat())
}

async fn packed(mut encoder: impl AsyncRead + Unpin) -> Vec<u8> {
    let mut bytes = Vec::new();
    encoder.read_to_end(&mut bytes).await.unwrap();
    bytes
}

#[tokio::test]
async fn an_odd_header_loses_neither_a_resource_nor_a_portal() {
    let many: String = (0..150).map(|n| format!("X-{n}: a\r\n")).collect();
    let odd: [&[u8]; 5] =
        [b"X-A: a\r\n b\r\n", b"X-A : a\r\n", b"Set-Cookie: a=\x01\r\n", b"no colon\r\n", many.as_bytes()];
    let page =
        r#"{"success": true, "result": {"count": 1, "results": [{"id": "a", "resources": [{"format": "JSON"}]}]}}"#;
    for headers in odd {
        let server = Server::start();
        let url = server.serve("/x", with_headers(headers, "[1]"));
        assert_eq!(fetch(&client(&url, quick()), &url).await, Ok(b"[1]".to_vec()));
        server.serve("/api/3/action/package_search", with_headers(headers, page));
        assert_eq!(list(&server.url("")).await.0.len(), 1);
    }
}

#[tokio::test]
async fn every_usual_encoding_is_undone() {
    let server = Server::start();
    let plain = (0..30_000).map(|n| format!("[{n}]\n")).collect::<String>().into_bytes();
    let (front, back) = plain.split_at(1000);
    let gzip = packed(GzipEncoder::new(&plain[..])).await;
    let brotli = packed(BrotliEncoder::with_quality(&plain[..], async_compression::Level::Fastest)).await;
    let zlib = packed(ZlibEncoder::new(&plain[..])).await;
    let cases = [
        ("br", brotli.clone()),
        ("deflate", zlib.clone()),
        ("Deflate", packed(DeflateEncoder::new(&plain[..])).await),
        ("x-gzip", gzip.clone()),
        ("gzip", [&gzip[..], b"\n"].concat()),
        ("gzip", [&gzip[..], &[0; 512]].concat()),
        ("gzip", [packed(GzipEncoder::new(front)).await, packed(GzipEncoder::new(back)).await].concat()),
        ("br, gzip", packed(GzipEncoder::new(&brotli[..])).await),
        ("br", plain.clone()),
        ("deflate", plain.clone()),
        ("UTF-8", plain.clone()),
    ];
    let serve = |encoding, body: &[u8]| server.serve("/x", Reply::json(body).header("Content-Encoding", encoding));
    let roomy = client(&server.url(""), Settings { max_size: plain.len() as u64, ..quick() });
    let tight = client(&server.url(""), Settings { max_size: plain.len() as u64 - 1, ..quick() });
    for (encoding, body) in cases {
        let url = serve(encoding, &body);
        assert!(get(&roomy, &url).await == Ok(plain.clone()), "{encoding}");
        assert_eq!(get(&tight, &url).await.err(), Some(Cause::TooLarge), "{encoding}");
    }
    for (encoding, body) in [("br", brotli), ("deflate", zlib), ("gzip", gzip)] {
        assert_eq!(
            get(&roomy, &serve(encoding, &body[..body.len() / 2])).await.err(),
            Some(Cause::Truncated),
            "{encoding}"
        );
        let cut = server.serve("/x", Reply::json(&body).header("Content-Encoding", encoding).cut());
        assert_eq!(get(&roomy, &cut).await.err(), Some(Cause::ConnectionLost), "{encoding}");
    }
}

#[tokio::test]
async fn cookies_follow_one_chain_of_redirects_by_their_own_rules() {
    let (first, second) = (Server::start(), Server::start());
    let file = second.serve_with("/files/x", |request| Reply::json(request.header("Cookie").unwrap_or("none")));
    let lines = [
        "a=1; Path=/",
        "b=2; Path=/files",
        "c=3; Path=/other",
        "d=4; Path=/; Max-Age=0",
        "e=5; Path=/; Domain=a.example",
    ];
    let redirect = |to: &str| lines.iter().fold(Reply::redirect(to), |reply, line| reply.header("Set-Cookie", line));
    let client = client(&first.url(""), quick());
    assert_eq!(get(&client, &first.serve("/go", redirect(&file))).await.unwrap(), b"b=2; a=1");
    assert_eq!(get(&client, &file).await.unwrap(), b"none");
    let other_host = file.replace("127.0.0.1", "localhost");
    assert_eq!(get(&client, &first.serve("/go", redirect(&other_host))).await.unwrap(), b"none");
}

#[tokio::test]
async fn a_location_is_asked_for_in_the_bytes_that_it_came_in() {
    let server = Server::start();
    server.otherwise(|request| Reply::json(&request.target));
    for (location, target) in [(&b"/b\xe4r?q=\xe9"[..], "/b%E4r?q=%E9"), ("/bär a".as_bytes(), "/b%C3%A4r%20a")] {
        let head = [b"HTTP/1.1 302 Found\r\nConnection: close\r\nLocation: ", location, b"\r\n\r\n"].concat();
        let url = server.serve("/go", Reply::raw(head));
        assert_eq!(get(&client(&url, quick()), &url).await.unwrap(), target.as_bytes());
    }
}

#[tokio::test]
async fn json_is_preferred_and_anything_will_do() {
    let server = Server::start();
    let url = server.serve_with("/x", |request| match request.header("Accept") {
        Some(types) if types.starts_with("application/json,") && types.contains("*/*;q=0.") => Reply::json("[1]"),
        _ => Reply::html("<html></html>"),
    });
    assert_eq!(get(&client(&url, quick()), &url).await.unwrap(), b"[1]");
}

#[tokio::test]
async fn a_firewall_is_forbidden_on_a_resource_and_on_a_portal() {
    let rejection = "<html><head><title>Request Rejected</title></head><body>Your support ID is: 1</body></html>";
    for block in [
        Reply::status(202).header("x-amzn-waf-action", "challenge"),
        Reply::status(405).header("x-amzn-waf-action", "captcha"),
        Reply::status(503).header("cf-mitigated", "challenge").header("Retry-After", "60"),
        Reply::html(rejection),
    ] {
        let server = Server::start();
        server.otherwise(move |_| block.clone());
        let client = client(&server.url(""), Settings { retries: 2, ..quick() });
        let fault = fetch(&client, &server.url("/x")).await.unwrap_err();
        assert!(fault.cause == Cause::Forbidden && fault.detail.contains("firewall"), "{fault}");
        assert_eq!(server.requests().len(), 1);
        let error = jhound_crawler::Portal::find(&client, None).await.err().unwrap();
        assert!(error.to_string().contains("firewall"), "{error}");
    }
    let portal = Portal::start();
    let quoted = portal.serve("/log", Reply::json(format!("[{rejection:?}]")));
    assert!(get(&client(&quoted, quick()), &quoted).await.is_ok());
}
