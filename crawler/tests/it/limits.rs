//! Whatever a server does, a download ends, and so does the waiting for its host.

use std::{num::NonZeroUsize, time::Duration};

use futures_util::future::join_all;
use jhound_crawler::Settings;
use jhound_model::Cause;
use jhound_testkit::{Reply, Server};

use crate::{client, fetch, get, quick};

fn within(seconds: f64) -> Settings {
    Settings { max_time: Duration::from_secs_f64(seconds), ..quick() }
}

fn urls(server: &Server, count: usize) -> Vec<String> {
    (0..count).map(|n| server.url(&format!("/file/{n}"))).collect()
}

fn with_crawl_delay(seconds: &str) -> Server {
    let server = Server::start();
    server.serve("/robots.txt", Reply::json(format!("User-agent: *\nCrawl-delay: {seconds}")));
    server.otherwise(|_| Reply::json("1"));
    server
}

#[tokio::test]
async fn a_download_has_one_allowance_for_all_its_tries() {
    for reply in [Reply::json("[1]\n".repeat(100)).endless(), Reply::silence()] {
        let server = Server::start();
        let url = server.serve("/x", reply);
        let fault = fetch(&client(&url, Settings { retries: 2, ..within(1.0) }), &url).await.unwrap_err();
        assert!(fault.cause == Cause::Timeout && fault.detail.contains("--max-time"), "{fault}");
        assert_eq!(server.requests().len(), 1);
    }
}

#[tokio::test]
async fn an_endless_catalogue_ends() {
    let server = Server::start();
    server.otherwise(|_| Reply::json(" ".repeat(400)).endless());
    let error = jhound_crawler::Portal::find(&client(&server.url(""), within(0.5)), None).await.err().unwrap();
    assert!(error.to_string().contains("--max-time"), "{error}");
}

#[tokio::test]
async fn pacing_is_no_part_of_it() {
    let server = Server::start();
    server.otherwise(|_| Reply::json("1"));
    let client = client(&server.url(""), Settings { rate: 1.0, ..within(2.0) });
    assert!(join_all(urls(&server, 4).iter().map(|url| get(&client, url))).await.iter().all(Result::is_ok));
}

#[tokio::test]
async fn a_trickling_robots_txt_gets_one_time_out() {
    let (home, other) = (Server::start(), Server::start());
    other.serve("/robots.txt", Reply::json("# more\n".repeat(100)).endless());
    let client = client(&home.url(""), Settings { timeout: Duration::from_secs(1), ..quick() });
    for url in urls(&other, 3) {
        let fault = fetch(&client, &url).await.unwrap_err();
        assert!(fault.cause == Cause::Timeout && fault.detail.contains("robots.txt"), "{fault}");
    }
    assert_eq!(other.requests().len(), 1);
}

#[tokio::test]
async fn the_waits_that_a_host_asks_for_add_up_even_if_it_answers_in_between() {
    let server = Server::start();
    let urls = urls(&server, 5);
    for n in 0..urls.len() {
        server.serve_in_turn(&format!("/file/{n}"), [Reply::status(429).header("Retry-After", "1"), Reply::json("1")]);
    }
    let client = client(&server.url(""), Settings { retries: 1, per_host: NonZeroUsize::MIN, ..within(2.5) });
    let mut causes = Vec::new();
    for url in &urls {
        causes.push(get(&client, url).await.err());
    }
    assert_eq!(causes, [None, None, Some(Cause::RateLimited), Some(Cause::RateLimited), Some(Cause::RateLimited)]);
    assert_eq!(server.requests().len(), 5);
}

#[tokio::test]
async fn a_crawl_delay_is_kept_until_the_waiting_is_spent() {
    let (home, other) = (with_crawl_delay("10"), with_crawl_delay("2"));
    let client = client(&home.url(""), within(2.9));
    let urls = [urls(&home, 3), urls(&other, 5)].concat();
    let started = std::time::Instant::now();
    let causes: Vec<_> =
        join_all(urls.iter().map(|url| get(&client, url))).await.into_iter().map(Result::err).collect();
    assert_eq!(causes, [&[None; 5][..], &[Some(Cause::Robots); 3]].concat());
    assert!(other.requests_for("/file")[1].at - started >= Duration::from_secs(2));
    let notices = client.crawl_delay_notices();
    assert!(matches!(&notices[..], [only] if only.starts_with("3 addresses were not checked")), "{notices:?}");
}

#[tokio::test]
async fn a_crawl_delay_counts_as_ten_seconds_at_most_and_not_where_robots_txt_is_ignored() {
    let (home, other) = (Server::start(), with_crawl_delay("3600"));
    let polite = client(&home.url(""), within(5.0));
    let urls = urls(&other, 2);
    fetch(&polite, &urls[0]).await.unwrap();
    let fault = fetch(&polite, &urls[1]).await.unwrap_err();
    assert!(fault.detail.contains("asks for 10s"), "{fault}");
    let rude = client(&home.url(""), Settings { ignore_robots: true, ..within(5.0) });
    assert!(join_all(urls.iter().map(|url| get(&rude, url))).await.iter().all(Result::is_ok));
}
