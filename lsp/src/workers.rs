//! The thread pools that work out requests and diagnostics.

use std::collections::HashMap;
use std::io;
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, unbounded};
use sysm_base::{catch_panic, large_stack_thread};

use crate::transport::{Answer, internal_error};

const THREADS_PER_POOL: usize = 2;

/// z3 keeps a little of every query until its thread ends, so a solver thread is replaced after this many jobs.
const JOBS_PER_SOLVER_THREAD: usize = 250;

/// A thread pool. They are separate so that a slow proof delays only other proofs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pool {
    Quick,
    Solver,
    Diagnostics,
}

type Job = Box<dyn FnOnce() + Send>;

pub(crate) struct Workers {
    queues: HashMap<Pool, Sender<Job>>,
    threads: Vec<JoinHandle<()>>,
}

impl Workers {
    pub fn new() -> io::Result<Self> {
        let mut workers = Workers { queues: HashMap::new(), threads: Vec::new() };
        for pool in [Pool::Quick, Pool::Solver, Pool::Diagnostics] {
            let (queue, jobs) = unbounded::<Job>();
            workers.queues.insert(pool, queue);
            for jobs in std::iter::repeat_n(jobs, THREADS_PER_POOL) {
                workers.threads.push(match pool {
                    Pool::Solver => builder(pool).spawn(move || work_on_fresh_threads(&jobs))?,
                    _ => builder(pool).spawn(move || jobs.iter().for_each(|job| job()))?,
                });
            }
        }
        Ok(workers)
    }

    pub fn spawn(&self, pool: Pool, job: impl FnOnce() + Send + 'static) {
        // The threads outlive their queue, so this can't fail.
        let _ = self.queues[&pool].send(Box::new(job));
    }
}

fn builder(pool: Pool) -> thread::Builder {
    large_stack_thread(&format!("{pool:?}"))
}

fn work_on_fresh_threads(jobs: &Receiver<Job>) {
    loop {
        let shift = jobs.clone();
        let work = move || shift.iter().take(JOBS_PER_SOLVER_THREAD).map(|job| job()).count();
        match builder(Pool::Solver).spawn(work).map(JoinHandle::join) {
            Ok(Ok(JOBS_PER_SOLVER_THREAD)) => {}
            // The queue has closed, or no thread could be started and this one takes over.
            _ => return jobs.iter().for_each(|job| job()),
        }
    }
}

impl Drop for Workers {
    /// The process must not end while a thread is inside z3.
    fn drop(&mut self) {
        self.queues.clear();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

/// Runs `work`, so that a bug costs one answer and not the session.
pub(crate) fn contain_panic(work: impl FnOnce() -> Answer) -> Answer {
    catch_panic(work).unwrap_or_else(|bug| Err(internal_error(bug)))
}

#[cfg(test)]
mod tests {
    use lsp_server::ErrorCode;

    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let error = contain_panic(|| panic!("out of step")).unwrap_err();
        assert_eq!((error.code, &*error.message), (ErrorCode::InternalError as i32, "a bug in sysm: out of step"));
    }

    #[test]
    fn solver_threads_are_replaced_without_losing_a_job() {
        let (workers, (report, ran_on)) = (Workers::new().unwrap(), unbounded());
        for report in std::iter::repeat_n(report, 5 * JOBS_PER_SOLVER_THREAD) {
            workers.spawn(Pool::Solver, move || report.send(thread::current().id()).unwrap());
        }
        let threads: Vec<_> = ran_on.iter().collect();
        assert_eq!(threads.len(), 5 * JOBS_PER_SOLVER_THREAD);
        assert!(threads.iter().collect::<std::collections::HashSet<_>>().len() >= 5);
    }

    #[test]
    fn a_busy_solver_leaves_the_other_lanes_free() {
        let workers = Workers::new().unwrap();
        let ((release, held), (report, finished)) = (unbounded::<()>(), unbounded());
        for pool in [Pool::Solver; 8].into_iter().chain([Pool::Quick]) {
            let (held, report) = (held.clone(), report.clone());
            workers.spawn(pool, move || {
                if pool == Pool::Solver {
                    let _ = held.recv();
                }
                let _ = report.send(pool);
            });
        }
        assert_eq!(finished.recv(), Ok(Pool::Quick));
        drop(release);
    }
}
