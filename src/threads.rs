//! Work that must stay off rayon's threads.
//!
//! A rayon thread that waits takes other jobs onto its own stack. If those wait too, the stack overflows; if they
//! need a value that the first job is still loading, they deadlock. Threads from here simply block.

use std::sync::{Mutex, PoisonError};

/// Runs the task on up to `at_once` items together, and returns the results in order.
pub fn side_by_side<T: Send, R: Send>(items: Vec<T>, at_once: usize, task: impl Fn(T) -> R + Sync) -> Vec<R> {
    let threads = at_once.min(items.len());
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || std::iter::from_fn(next).map(|(at, item)| (at, task(item))).collect::<Vec<_>>();
    let mut results = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        work().into_iter().chain(helpers.into_iter().flat_map(joined)).collect::<Vec<_>>()
    });
    results.sort_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Runs a task that waits for another rayon pool.
pub fn outside_rayon<R: Send>(task: impl FnOnce() -> R + Send) -> R {
    match rayon::current_thread_index() {
        Some(_) => std::thread::scope(|scope| joined(scope.spawn(task))),
        None => task(),
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn joined<R>(thread: std::thread::ScopedJoinHandle<R>) -> R {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
