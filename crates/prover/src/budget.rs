//! What a proof may spend.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// How much work is done between looks at the clock.
const STINT: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Time,
    Memory,
    Work,
}

#[derive(Clone, Copy)]
pub struct Budget<'a> {
    time: Duration,
    began: Instant,
    bytes: usize,
    /// It is the same on any computer, as time is not.
    work: usize,
    spent: usize,
    since_look: usize,
    /// Classes, and bytes.
    kept: (usize, usize),
    /// Is told now and then how many classes there are, and their bytes.
    progress: Option<&'a dyn Fn(usize, usize)>,
    /// Once this is set, the time is up.
    cancelled: Option<&'a AtomicBool>,
}

impl<'a> Budget<'a> {
    pub fn new(time: Duration, bytes: usize) -> Self {
        Self {
            time,
            began: Instant::now(),
            bytes,
            work: usize::MAX,
            spent: 0,
            since_look: 0,
            kept: (0, 0),
            progress: None,
            cancelled: None,
        }
    }

    pub fn reporting(self, progress: &'a dyn Fn(usize, usize)) -> Self {
        Self { progress: Some(progress), ..self }
    }

    pub fn until(self, cancelled: &'a AtomicBool) -> Self {
        Self { cancelled: Some(cancelled), ..self }
    }

    pub fn with_work(self, work: usize) -> Self {
        Self { work, ..self }
    }

    /// With all of its time again.
    pub fn renewed(self) -> Self {
        Self { began: Instant::now(), ..self }
    }

    /// Leaves no more than this much work, and gives the rest.
    pub(crate) fn set_aside(&mut self, most: usize) -> usize {
        let rest = self.work.saturating_sub(most);
        self.work -= rest;
        rest
    }

    pub(crate) fn put_back(&mut self, work: usize) {
        self.work += work;
    }

    pub(crate) fn spent(&self) -> usize {
        self.spent
    }

    pub fn keep(&mut self, classes: usize, bytes: usize) {
        self.kept = (classes, bytes);
    }

    /// `passing` is the bytes in use for now, besides those that are kept.
    pub fn spend(&mut self, work: usize, passing: usize) -> Result<(), Limit> {
        let bytes = self.kept.1 + passing;
        self.work = self.work.checked_sub(work).ok_or(Limit::Work)?;
        self.spent += work;
        self.since_look += work;
        if bytes > self.bytes {
            return Err(Limit::Memory);
        }
        if self.since_look >= STINT {
            self.check_time(bytes)?;
            self.since_look = 0;
        }
        Ok(())
    }

    pub fn check_time(&self, bytes: usize) -> Result<(), Limit> {
        self.progress.inspect(|progress| progress(self.kept.0, bytes.max(self.kept.1)));
        let is_cancelled = self.cancelled.is_some_and(|flag| flag.load(Ordering::Relaxed));
        if is_cancelled || self.began.elapsed() > self.time { Err(Limit::Time) } else { Ok(()) }
    }
}
