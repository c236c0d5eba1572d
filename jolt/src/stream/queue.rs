//! Hands batches to the pool, and writes their results in order. Only a few are ever in flight.

use std::io::Write;

use jhound_support::OrderedQueue;

use super::{
    Summary,
    batch::Batch,
    job::{Done, Job},
};
use crate::error::Error;

/// Enough that no thread idles while the oldest batch is written.
const IN_FLIGHT_PER_THREAD: usize = 4;

pub struct Queue<'q, 'scope> {
    job: &'scope Job<'scope>,
    out: &'q mut dyn Write,
    in_flight: OrderedQueue<'q, 'scope, Done>,
    summary: Summary,
}

impl<'q, 'scope> Queue<'q, 'scope> {
    pub fn new(job: &'scope Job<'scope>, scope: &'q rayon::Scope<'scope>, out: &'q mut dyn Write) -> Self {
        Self { job, out, in_flight: OrderedQueue::new(scope, IN_FLIGHT_PER_THREAD), summary: Summary::default() }
    }

    pub fn push(&mut self, batch: Batch) -> Result<(), Error> {
        let job = self.job;
        self.in_flight.push(move || job.run(batch)).map_or(Ok(()), |oldest| self.write(oldest))
    }

    pub fn finish(mut self, last: Batch) -> Result<Summary, Error> {
        let done = self.job.run(last);
        while let Some(oldest) = self.in_flight.pop() {
            self.write(oldest)?;
        }
        self.write(done)?;
        Ok(self.summary)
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
