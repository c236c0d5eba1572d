//! The one writer of a process, which gathers outcomes into batches.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use jhound_model::RunId;
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, timeout_at},
};

use crate::{Error, Outcome, Problem, Result, Store};

/// The longest that an outcome waits for others to share its commit.
const LINGER: Duration = Duration::from_millis(100);
const MOST_OUTCOMES: usize = 1024;
const MOST_BYTES: usize = 16 << 20;
/// Outcomes that may wait while a batch is written. Past that, a slow database slows its senders.
const QUEUE: usize = 64;

/// Stores the outcomes of a run in the background. Clones share one queue.
#[derive(Debug, Clone)]
pub struct Writer {
    queue: mpsc::Sender<Message>,
    failure: Arc<OnceLock<Error>>,
    store: Store,
}

#[derive(Debug)]
enum Message {
    Store(Box<Outcome>),
    Flush(oneshot::Sender<()>),
}

impl Store {
    /// Starts a writer. It ends with its last clone; [`flush`](Writer::flush) it before that.
    pub fn writer(&self, run: RunId) -> Writer {
        let (queue, mut messages) = mpsc::channel(QUEUE);
        let writer = Writer { queue, failure: Arc::default(), store: self.clone() };
        let (store, failure) = (self.clone(), writer.failure.clone());
        tokio::spawn(async move {
            // The flush outlives the batch, so that whoever waits for it finds the failure.
            while let Some((batch, flush)) = gather(&mut messages).await {
                if !batch.is_empty()
                    && let Err(error) = store.record(run, &batch).await
                {
                    failure.get_or_init(|| error);
                    return;
                }
                flush.map(|flush| flush.send(()));
            }
        });
        writer
    }
}

impl Writer {
    /// Queues an outcome, and waits while the queue is full. Fails once any earlier batch has.
    pub async fn send(&self, outcome: Outcome) -> Result<()> {
        self.queue.send(Message::Store(Box::new(outcome))).await.map_err(|_| self.failure())
    }

    /// Waits until all that was sent is committed.
    pub async fn flush(&self) -> Result<()> {
        let (done, is_done) = oneshot::channel();
        self.queue.send(Message::Flush(done)).await.map_err(|_| self.failure())?;
        is_done.await.map_err(|_| self.failure())
    }

    fn failure(&self) -> Error {
        let crashed = || self.store.error(Problem::Other("the writer stopped, which is a bug in jhound".into()));
        self.failure.get().cloned().unwrap_or_else(crashed)
    }
}

async fn gather(messages: &mut mpsc::Receiver<Message>) -> Option<(Vec<Outcome>, Option<oneshot::Sender<()>>)> {
    let mut next = Some(messages.recv().await?);
    let (mut batch, mut bytes, deadline) = (Vec::new(), 0, Instant::now() + LINGER);
    while let Some(message) = next {
        match message {
            Message::Flush(done) => return Some((batch, Some(done))),
            Message::Store(outcome) => {
                bytes += outcome.content.as_ref().map_or(0, |content| content.weight());
                batch.push(*outcome);
            }
        }
        let has_room = batch.len() < MOST_OUTCOMES && bytes < MOST_BYTES;
        next = if has_room { timeout_at(deadline, messages.recv()).await.ok().flatten() } else { None };
    }
    Some((batch, None))
}
