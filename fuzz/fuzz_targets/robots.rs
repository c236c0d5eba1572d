//! Any robots.txt is read without a panic, means the same with any line end, and never forbids itself.

#![no_main]

#[allow(dead_code, reason = "only the crawler waits")]
#[path = "../../crawler/src/http/robots_txt.rs"]
mod robots_txt;

use robots_txt::RobotsTxt;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The first line is the path that is asked about.
    let mut lines = bytes.split(|&byte| byte == b'\n');
    let path = String::from_utf8_lossy(lines.next().unwrap_or_default());
    let lines: Vec<_> = lines.collect();
    let [unix, windows] = [&b"\n"[..], b"\r\n"].map(|end| RobotsTxt::parse(&lines.join(end)));
    let address = |path: &str| format!("http://example.org/{path}").parse().unwrap();
    assert_eq!(unix.allows(&address(&path)), windows.allows(&address(&path)));
    assert!(unix.allows(&address("robots.txt")));
});
