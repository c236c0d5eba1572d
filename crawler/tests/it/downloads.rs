use std::{
    io::Write,
    num::NonZeroUsize,
    time::{Duration, Instant, SystemTime},
};

use flate2::{Compression, write::GzEncoder};
use futures_util::future::join_all;
use jhound_crawler::{Access, Client, HostPool, Settings};
use jhound_model::Cause;
use jhound_testkit::{Reply, Server};

use crate::{client, get, quick};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn gzipped(body: impl AsRef<[u8]>) -> Reply {
    Reply::json(body).header("Content-Encoding", "gzip")
}

#[tokio::test]
async fn content_encoding_is_undone_within_the_size_limit() {
    let (server, large) = (Server::start(), "[1234567]\n".repeat(100_000).into_bytes());
    let client = client(&server.url(""), Settings { max_size: large.len() as u64, ..quick() });
    let served = async |reply| get(&client, &server.serve("/x", reply)).await;
    let (packed, larger) = (gzip(&large), [&large[..], b" "].concat());
    for reply in [Reply::json(&large), gzipped(&packed), gzipped(&large)] {
        assert!(served(reply).await == Ok(large.clone()));
    }
    assert_eq!(served(gzipped(&packed[..packed.len() / 2])).await, Err(Cause::Truncated));
    for reply in [Reply::json(&larger), Reply::json(&larger).unsized_body(), gzipped(gzip(&larger))] {
        assert_eq!(served(reply).await, Err(Cause::TooLarge));
    }
}

#[tokio::test]
async fn only_failures_that_may_pass_are_tried_again() {
    let server = Server::start();
    let client = client(&server.url(""), Settings { retries: 2, ..quick() });
    let flaky = server.serve_in_turn("/flaky", [Reply::status(502), Reply::json("[1, 2]").cut(), Reply::json("[1]")]);
    let (down, gone) = (server.serve("/down", Reply::status(500)), server.url("/gone"));
    let results = join_all([&flaky, &down, &gone].map(|url| get(&client, url))).await;
    assert_eq!(results, [Ok(b"[1]".to_vec()), Err(Cause::ServerError), Err(Cause::NotFound)]);
    assert_eq!(["/flaky", "/down", "/gone"].map(|path| server.requests_for(path).len()), [3, 3, 1]);
}

#[tokio::test]
async fn retry_after_pauses_the_whole_host() {
    let by_date = |seconds| httpdate::fmt_http_date(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds));
    let replies = [
        Reply::status(429).header("Retry-After", "2"),
        Reply::status(503).header("Date", by_date(1000)).header("Retry-After", by_date(1002)),
    ];
    join_all(replies.map(async |refusal| {
        let server = Server::start();
        let client = client(&server.url(""), Settings { per_host: NonZeroUsize::MIN, retries: 1, ..quick() });
        let (a, b) = (server.serve_in_turn("/a", [refusal, Reply::json("1")]), server.serve("/b", Reply::json("2")));
        assert!(join_all([get(&client, &a), get(&client, &b)]).await.iter().all(Result::is_ok));
        let requests = server.requests();
        assert_eq!(requests[0].path(), "/a");
        assert!(requests[1].at - requests[0].at >= Duration::from_secs(2));
    }))
    .await;
}

#[tokio::test]
async fn a_host_that_wants_a_day_is_left_alone() {
    let server = Server::start();
    let client = client(&server.url(""), Settings { retries: 1, ..quick() });
    server.otherwise(|_| Reply::status(429).header("Retry-After", u64::MAX.to_string()));
    for path in ["/a", "/b"] {
        assert_eq!(get(&client, &server.url(path)).await, Err(Cause::RateLimited));
    }
    assert_eq!(server.requests().len(), 1);
}

#[tokio::test]
async fn the_limits_of_a_host_hold_across_redirects() {
    let (target, hops) = (Server::start(), [Server::start(), Server::start(), Server::start()]);
    let file = target.serve("/file", Reply::json("1"));
    let urls: Vec<_> = hops.iter().map(|hop| hop.serve("/hop", Reply::redirect(&file))).cycle().take(12).collect();
    let all = async |settings| {
        let client = client(&target.url(""), settings);
        let started = Instant::now();
        assert!(join_all(urls.iter().map(|url| get(&client, url))).await.iter().all(Result::is_ok));
        started.elapsed()
    };
    target.set_latency(Duration::from_millis(30));
    all(Settings { per_host: NonZeroUsize::new(2).unwrap(), ..quick() }).await;
    assert!(target.most_at_once() <= 2);
    assert!(all(Settings { rate: 10.0, ..quick() }).await >= Duration::from_millis(1100));
}

#[tokio::test]
async fn the_clients_of_a_pool_share_a_host_under_the_strictest_limits() {
    let host = Server::start();
    let url = host.serve("/file", Reply::json("1"));
    host.set_latency(Duration::from_millis(30));
    let pool = HostPool::default();
    let [lax, strict] = [8, 2].map(|connections| {
        let settings = Settings { per_host: NonZeroUsize::new(connections).unwrap(), ..quick() };
        Client::new(&pool, url.parse().unwrap(), settings, Access::default()).unwrap()
    });
    let clients = [&lax, &strict].into_iter().cycle().take(16);
    assert!(join_all(clients.map(|client| get(client, &url))).await.iter().all(Result::is_ok));
    assert!(host.most_at_once() <= 2);
}

#[tokio::test]
async fn a_host_that_keeps_failing_is_given_up() {
    let server = Server::start();
    server.otherwise(|_| Reply::hang_up());
    let client = client(&server.url(""), quick());
    let mut causes = Vec::new();
    for n in 0..8 {
        causes.push(get(&client, &server.url(&format!("/{n}"))).await.unwrap_err());
    }
    assert_eq!(causes, [[Cause::ConnectionLost; 5].as_slice(), &[Cause::HostDown; 3]].concat());
    assert_eq!(server.requests().len(), 5);
}

#[tokio::test]
async fn robots_txt_binds_every_host_but_the_named_one() {
    let (home, other, broken) = (Server::start(), Server::start(), Server::start());
    let rules = "\u{feff}User-agent: *\r\nDisallow: /\r\n\r\nUser-agent: JHound\r\nDisallow: /closed\r\nAllow: /closed/*.json$\r\n";
    for server in [&home, &other, &broken] {
        server.serve("/robots.txt", Reply::json(rules));
        server.otherwise(|_| Reply::json("1"));
    }
    broken.serve("/robots.txt", Reply::status(500));
    let polite = client(&home.url(""), quick());
    for (url, cause) in [
        (home.url("/closed"), None),
        (other.url("/open"), None),
        (other.url("/closed/a.json"), None),
        (other.url("/closed"), Some(Cause::Robots)),
        (home.serve("/away", Reply::redirect(other.url("/closed/b"))), Some(Cause::Robots)),
        (broken.url("/open"), Some(Cause::ServerError)),
    ] {
        assert_eq!(get(&polite, &url).await.err(), cause, "{url}");
    }
    assert_eq!([&home, &other].map(|server| server.requests_for("/robots.txt").len()), [0, 1]);
    assert_eq!(other.requests_for("/closed").len(), 1);
    assert!(
        get(&client(&home.url(""), Settings { ignore_robots: true, ..quick() }), &other.url("/closed")).await.is_ok()
    );
}

#[tokio::test]
async fn a_redirect_that_sets_a_cookie_is_no_loop() {
    let server = Server::start();
    let url = server.serve_with("/x", |request| match request.header("Cookie") {
        Some("seen=1") => Reply::json("1"),
        _ => Reply::redirect("/x").header("Set-Cookie", "seen=1; Path=/"),
    });
    assert!(get(&client(&server.url(""), quick()), &url).await.is_ok());
}

#[tokio::test]
async fn the_users_headers_follow_no_redirect_to_another_origin() {
    let (home, other) = (Server::start(), Server::start());
    let url = home.serve("/go", Reply::redirect(other.serve("/x", Reply::json("1"))));
    let headers = jhound_crawler::Headers::from_lines(["X-Key: abc", "Accept: text/json"]).unwrap();
    let access = Access { allow_private: true, headers, ..Access::default() };
    get(&Client::new(&HostPool::default(), url.parse().unwrap(), quick(), access).unwrap(), &url).await.unwrap();
    let first = &home.requests()[0];
    assert_eq!([first.header("X-Key"), first.header("Accept")], [Some("abc"), Some("text/json")]);
    assert!(other.requests().iter().all(|request| request.header("X-Key").is_none()));
}
