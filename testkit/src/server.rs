//! A web server on loopback that answers as it is told, and remembers what it was asked.

use std::{
    collections::HashMap,
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::{
        Arc, LazyLock, Mutex, MutexGuard,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    time::{Duration, Instant},
};

use tokio::{
    io::{AsyncRead, AsyncWrite, BufReader},
    net::{TcpListener, TcpSocket},
    runtime::Runtime,
    task::{JoinHandle, JoinSet},
};
use tokio_rustls::TlsAcceptor;

use crate::{Identity, Reply, Request, wire};

/// The servers' own runtime, so that both plain and async tests can start them.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build().expect("a runtime starts")
});

type Handler = Arc<dyn Fn(&Request) -> Reply + Send + Sync>;

/// A host of its own, since hosts differ by port. It can be scripted at any time, and stops when dropped.
pub struct Server {
    /// Bound but never listening: it keeps the port ours while the server is down.
    reserved: TcpSocket,
    tls: Option<TlsAcceptor>,
    state: Arc<Mutex<State>>,
    listening: Mutex<Option<JoinHandle<()>>>,
}

#[derive(Default)]
struct State {
    routes: HashMap<String, Handler>,
    otherwise: Option<Handler>,
    latency: Duration,
    requests: Vec<Request>,
    waiting: usize,
    most_waiting: usize,
}

impl Server {
    /// A server that answers 404 until it is told better.
    pub fn start() -> Self {
        Self::new(None)
    }

    /// The same over TLS.
    pub fn start_tls(identity: &Identity) -> Self {
        Self::new(Some(identity.acceptor()))
    }

    fn new(tls: Option<TlsAcceptor>) -> Self {
        let reserved = bound((Ipv4Addr::LOCALHOST, 0).into()).expect("loopback has a free port");
        let server = Self { reserved, tls, state: Arc::default(), listening: Mutex::default() };
        server.come_up();
        server
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.reserved.local_addr().expect("the socket is bound")
    }

    /// The address of a path that begins with a slash.
    pub fn url(&self, path: &str) -> String {
        format!("{}://{}{path}", if self.tls.is_some() { "https" } else { "http" }, self.address())
    }

    /// Answers this path so from now on, and returns its address.
    pub fn serve(&self, path: &str, reply: Reply) -> String {
        self.serve_with(path, move |_| reply.clone())
    }

    /// Gives these answers one after another, and then the last for ever.
    pub fn serve_in_turn(&self, path: &str, replies: impl Into<Vec<Reply>>) -> String {
        let (replies, asked) = (replies.into(), AtomicUsize::new(0));
        self.serve_with(path, move |_| replies[asked.fetch_add(1, Ordering::Relaxed).min(replies.len() - 1)].clone())
    }

    /// Answers this path with whatever the handler gives, and returns its address.
    pub fn serve_with(&self, path: &str, handler: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> String {
        lock(&self.state).routes.insert(path.into(), Arc::new(handler));
        self.url(path)
    }

    /// Answers every path that has no answer of its own.
    pub fn otherwise(&self, handler: impl Fn(&Request) -> Reply + Send + Sync + 'static) {
        lock(&self.state).otherwise = Some(Arc::new(handler));
    }

    /// Delays every answer.
    pub fn set_latency(&self, latency: Duration) {
        lock(&self.state).latency = latency;
    }

    /// Drops every connection, and refuses new ones.
    pub fn go_down(&self) {
        if let Some(listening) = lock(&self.listening).take() {
            listening.abort();
            let (stopped, wait) = mpsc::channel();
            RUNTIME.spawn(async move { stopped.send(listening.await.is_err()) });
            wait.recv().expect("the runtime lives");
        }
    }

    /// Listens again, on the same port.
    pub fn come_up(&self) {
        let _runtime = RUNTIME.enter();
        lock(&self.listening).get_or_insert_with(|| {
            let listener = bound(self.address()).and_then(|socket| socket.listen(1024)).expect("the port is ours");
            RUNTIME.spawn(accept(listener, self.tls.clone(), self.state.clone()))
        });
    }

    /// Every request so far, in order.
    pub fn requests(&self) -> Vec<Request> {
        lock(&self.state).requests.clone()
    }

    /// The requests whose paths begin so.
    pub fn requests_for(&self, prefix: &str) -> Vec<Request> {
        lock(&self.state).requests.iter().filter(|request| request.target.starts_with(prefix)).cloned().collect()
    }

    /// Empties the list of requests.
    pub fn forget_requests(&self) {
        lock(&self.state).requests.clear();
    }

    /// Blocks until this many requests have come for paths that begin so.
    pub fn wait_for(&self, prefix: &str, count: usize) {
        let deadline = Instant::now() + Duration::from_secs(90);
        while self.requests_for(prefix).len() < count {
            assert!(Instant::now() < deadline, "{count} requests for {prefix} never came");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// The most requests that were waiting out their latency at one time.
    pub fn most_at_once(&self) -> usize {
        lock(&self.state).most_waiting
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.go_down();
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn bound(address: SocketAddr) -> io::Result<TcpSocket> {
    let socket = TcpSocket::new_v4()?;
    socket.set_reuseaddr(true)?;
    #[cfg(unix)]
    socket.set_reuseport(true)?;
    socket.bind(address)?;
    Ok(socket)
}

async fn accept(listener: TcpListener, tls: Option<TlsAcceptor>, state: Arc<Mutex<State>>) {
    let mut connections = JoinSet::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else { continue };
        let (tls, state) = (tls.clone(), state.clone());
        connections.spawn(async move {
            stream.set_nodelay(true)?;
            match tls {
                Some(tls) => converse(tls.accept(stream).await?, &state).await,
                None => converse(stream, &state).await,
            }
        });
        while connections.try_join_next().is_some() {}
    }
}

async fn converse(stream: impl AsyncRead + AsyncWrite + Unpin, state: &Mutex<State>) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    loop {
        let request = wire::read(&mut stream).await?;
        let (handler, latency) = {
            let mut state = lock(state);
            state.requests.push(request.clone());
            state.waiting += 1;
            state.most_waiting = state.most_waiting.max(state.waiting);
            (state.routes.get(request.path()).or(state.otherwise.as_ref()).cloned(), state.latency)
        };
        let reply = handler.map_or_else(|| Reply::status(404), |handler| handler(&request));
        let delay = latency + reply.delay;
        if !delay.is_zero() {
            tokio::time::sleep(delay).await;
        }
        lock(state).waiting -= 1;
        if !wire::write(&mut stream, &request, reply).await? {
            return Ok(());
        }
    }
}
