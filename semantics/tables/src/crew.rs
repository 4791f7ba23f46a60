//! Threads that parse the blocks ahead, and give them in the file's order.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use crate::batch::Batch;
use crate::error::Fault;
use crate::layout::Layout;
use crate::lines;
use crate::source::Source;
use crate::table::Parser;

/// How many batches each thread may be ahead.
const BATCHES_PER_THREAD: usize = 4;

/// The calling thread is one of the crew: it parses a block whenever the one that it wants isn't ready.
pub(crate) struct Crew {
    shared: Arc<Shared>,
    helpers: Vec<JoinHandle<()>>,
    parser: Parser,
    /// The number of the next block to give.
    next: u64,
}

struct Shared {
    /// `None` for lines.
    layout: Option<Layout>,
    /// With the number of its next block.
    source: Mutex<(Source, u64)>,
    queues: Mutex<Queues>,
    has_spare: Condvar,
    has_parsed: Condvar,
}

#[derive(Default)]
struct Queues {
    spare: Vec<Batch>,
    /// Each with whether it was filled.
    parsed: BTreeMap<u64, (Batch, Result<bool, Fault>)>,
    is_dismissed: bool,
}

impl Crew {
    pub fn new(source: Source, layout: Option<Layout>, threads: usize) -> Crew {
        let spare = Vec::from_iter((0..threads * BATCHES_PER_THREAD).map(|_| Batch::default()));
        let shared = Arc::new(Shared {
            layout,
            source: Mutex::new((source, 0)),
            queues: Mutex::new(Queues { spare, ..Queues::default() }),
            has_spare: Condvar::new(),
            has_parsed: Condvar::new(),
        });
        let spawn = |_| {
            let shared = shared.clone();
            thread::Builder::new().spawn(move || shared.help()).ok()
        };
        Crew { helpers: (1..threads).filter_map(spawn).collect(), shared, parser: Parser::default(), next: 0 }
    }

    /// Replaces `batch` with the next. False at the end.
    pub fn advance(&mut self, batch: &mut Batch) -> Result<bool, Fault> {
        if !self.helpers.is_empty() {
            match self.take_parsed(batch) {
                // The end, or a row that needs a larger block. One thread reads the rest, to bound the memory.
                Ok(false) => self.dismiss(),
                outcome => return outcome,
            }
        }
        self.shared.parse_next(&mut self.parser, batch, true).1
    }

    fn take_parsed(&mut self, batch: &mut Batch) -> Result<bool, Fault> {
        let mut queues = lock(&self.shared.queues);
        queues.spare.push(std::mem::take(batch));
        // Waking a thread costs about as much as a block, so it is woken for several.
        if queues.spare.len() >= (self.helpers.len() + 1) * BATCHES_PER_THREAD / 2 {
            self.shared.has_spare.notify_all();
        }
        loop {
            if let Some((parsed, outcome)) = queues.parsed.remove(&self.next) {
                (*batch, self.next) = (parsed, self.next + 1);
                return outcome;
            }
            queues = self.shared.work_or_wait(queues, &mut self.parser, &self.shared.has_parsed);
        }
    }

    fn dismiss(&mut self) {
        lock(&self.shared.queues).is_dismissed = true;
        self.shared.has_spare.notify_all();
        self.helpers.drain(..).for_each(|helper| drop(helper.join()));
        *lock(&self.shared.queues) = Queues::default();
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.dismiss();
    }
}

impl Shared {
    fn help(&self) {
        let (mut parser, mut queues) = (Parser::default(), lock(&self.queues));
        while !queues.is_dismissed {
            queues = self.work_or_wait(queues, &mut parser, &self.has_spare);
        }
    }

    fn work_or_wait<'a>(
        &'a self,
        mut queues: MutexGuard<'a, Queues>,
        parser: &mut Parser,
        news: &Condvar,
    ) -> MutexGuard<'a, Queues> {
        let Some(mut batch) = queues.spare.pop() else {
            return news.wait(queues).unwrap_or_else(PoisonError::into_inner);
        };
        drop(queues);
        let (number, outcome) = self.parse_next(parser, &mut batch, false);
        lock(&self.queues).parsed.insert(number, (batch, outcome));
        self.has_parsed.notify_one();
        lock(&self.queues)
    }

    /// Gives the block's number, and whether there was one.
    fn parse_next(&self, parser: &mut Parser, batch: &mut Batch, may_grow: bool) -> (u64, Result<bool, Fault>) {
        let mut source = lock_soon(&self.source);
        let (number, filled) = (source.1, source.0.fill(&mut batch.block, may_grow));
        source.1 += 1;
        drop(source);
        let outcome = match (filled, &self.layout) {
            (Ok(true), Some(layout)) => parser.parse(layout, batch).map(|()| true),
            (Ok(true), None) => lines::parse(batch).map(|()| true),
            (filled, _) => filled.map_err(Fault::from),
        };
        (number, outcome)
    }
}

/// Spins for about as long as a block takes to read, which is less than it takes to sleep and wake.
fn lock_soon<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    let attempt = |_| mutex.try_lock().inspect_err(|_| std::hint::spin_loop()).ok();
    (0..1000).find_map(attempt).unwrap_or_else(|| lock(mutex))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
