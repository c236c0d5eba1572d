//! HTTP/1.1 written by hand, because a server library refuses to misbehave.

use std::{
    fmt::Write as _,
    io,
    time::{Duration, Instant},
};

use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::reply::{Manner, Reply};

/// A request that a test server received.
#[derive(Debug, Clone)]
pub struct Request {
    /// As it was sent: the path and the query, or a whole address if the server is used as a proxy.
    pub target: String,
    /// When it came.
    pub at: Instant,
    /// What was posted.
    pub body: Vec<u8>,
    headers: Vec<(String, String)>,
}

impl Request {
    /// The target without its query.
    pub fn path(&self) -> &str {
        self.target.split_once('?').map_or(&self.target, |(path, _)| path)
    }

    /// The first value of this name in the query, decoded.
    pub fn parameter(&self, name: &str) -> Option<String> {
        let (_, query) = self.target.split_once('?')?;
        url::form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value.into())
    }

    /// The first header of this name, in any case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }
}

/// Fails at the end of the stream, and at once on anything but a request: a TLS greeting holds no line end to wait for.
pub(crate) async fn read(stream: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Request> {
    if !stream.fill_buf().await?.first().is_some_and(u8::is_ascii_uppercase) {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut lines = stream.lines();
    let first = lines.next_line().await?.unwrap_or_default();
    let target = first.split(' ').nth(1).ok_or(io::ErrorKind::InvalidData)?.to_owned();
    let mut headers = Vec::new();
    while let Some((name, value)) = lines.next_line().await?.unwrap_or_default().split_once(':') {
        headers.push((name.to_owned(), value.trim().to_owned()));
    }
    let mut request = Request { target, at: Instant::now(), body: Vec::new(), headers };
    request.body = vec![0; request.header("Content-Length").and_then(|length| length.parse().ok()).unwrap_or(0)];
    lines.into_inner().read_exact(&mut request.body).await?;
    Ok(request)
}

/// Returns whether the connection can take another request.
pub(crate) async fn write(stream: &mut (impl AsyncWrite + Unpin), request: &Request, reply: Reply) -> io::Result<bool> {
    let Reply { mut status, mut headers, body, manner, tagged, .. } = reply;
    let mut body = &body[..];
    if tagged && status == 200 {
        let tag = format!("\"{}\"", &blake3::hash(body).to_hex()[..16]);
        if request.header("If-None-Match") == Some(&tag) {
            (status, body) = (304, &[]);
        }
        headers.push(("ETag".into(), tag));
    }
    if !matches!(manner, Manner::Unsized | Manner::Endless) {
        headers.push(("Content-Length".into(), body.len().to_string()));
    }
    let mut head = format!("HTTP/1.1 {status} \r\n");
    for (name, value) in headers {
        write!(head, "{name}: {value}\r\n").expect("a string takes any text");
    }
    head.push_str("\r\n");

    match manner {
        Manner::Whole | Manner::Unsized => stream.write_all(&[head.as_bytes(), body].concat()).await?,
        Manner::Cut => stream.write_all(&[head.as_bytes(), &body[..body.len() / 2]].concat()).await?,
        Manner::Drip => {
            for piece in [head.as_bytes()].into_iter().chain(body.chunks(1)) {
                stream.write_all(piece).await?;
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
        Manner::Endless => {
            for piece in [head.as_bytes()].into_iter().chain(std::iter::repeat(body)) {
                stream.write_all(piece).await?;
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
        Manner::Raw => stream.write_all(body).await?,
        Manner::Silent => std::future::pending().await,
        Manner::HangUp => {}
    }
    stream.flush().await?;
    Ok(manner == Manner::Whole)
}
