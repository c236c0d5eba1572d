//! Hands batches to the pool, and writes their results in order. Only a few are ever in flight.

use std::{
    collections::VecDeque,
    io::Write,
    sync::mpsc::{self, Receiver},
};

use super::{
    Summary,
    batch::Batch,
    job::{Done, Job},
};
use crate::error::Error;

const IN_FLIGHT_PER_THREAD: usize = 4;

pub struct Queue<'q, 'scope> {
    job: &'scope Job<'scope>,
    scope: &'q rayon::Scope<'scope>,
    out: &'q mut dyn Write,
    in_flight: VecDeque<Receiver<Done>>,
    summary: Summary,
}

impl<'q, 'scope> Queue<'q, 'scope> {
    pub fn new(job: &'scope Job<'scope>, scope: &'q rayon::Scope<'scope>, out: &'q mut dyn Write) -> Self {
        Self { job, scope, out, in_flight: VecDeque::new(), summary: Summary::default() }
    }

    pub fn push(&mut self, batch: Batch) -> Result<(), Error> {
        let ((sender, receiver), job) = (mpsc::sync_channel(1), self.job);
        // Nobody listens any more if an earlier batch failed.
        self.scope.spawn(move |_| drop(sender.send(job.run(batch))));
        self.in_flight.push_back(receiver);
        self.drain_to(IN_FLIGHT_PER_THREAD * rayon::current_num_threads())
    }

    pub fn finish(mut self, last: Batch) -> Result<Summary, Error> {
        let done = self.job.run(last);
        self.drain_to(0)?;
        self.write(done)?;
        Ok(self.summary)
    }

    fn drain_to(&mut self, length: usize) -> Result<(), Error> {
        while self.in_flight.len() > length
            && let Some(oldest) = self.in_flight.pop_front()
        {
            self.write(wait_for(&oldest))?;
        }
        Ok(())
    }

    fn write(&mut self, mut done: Done) -> Result<(), Error> {
        loop {
            self.out.write_all(&done.out).map_err(Error::Write)?;
            self.summary.results += done.results;
            self.summary.nulls += done.nulls;
            self.summary.repeated_keys += done.repeats.count;
            if let (None, Some((key, offset))) = (&self.summary.first_repeated_key, done.repeats.first) {
                self.summary.first_repeated_key = Some((key, self.job.locate(offset)?));
            }
            self.summary.dropped.merge(done.dropped);
            let rest = done.rest?;
            if rest.rows.is_empty() {
                return Ok(());
            }
            done = self.job.run(rest);
        }
    }
}

/// A thread of the pool helps while it waits. If it only blocked, a pool of one would never finish.
fn wait_for(receiver: &Receiver<Done>) -> Done {
    loop {
        if let Ok(done) = receiver.try_recv() {
            return done;
        }
        if rayon::yield_now() != Some(rayon::Yield::Executed) {
            return receiver.recv().expect("a batch always sends its result");
        }
    }
}
