//! The threads on which the compiler works on many functions at once.
//!
//! Rayon's global pool cannot be started again, so a forked child would wait forever for threads that
//! it has not inherited. This pool belongs to one process, and a child starts its own.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Enough for the deepest input that the parser accepts.
const STACK_BYTES: usize = 32 << 20;

/// Runs `job` on the rayon pool that the caller is in, or else on ours.
fn install<R: Send>(job: impl FnOnce() -> R + Send) -> R {
    if rayon::current_thread_index().is_some() { job() } else { own().install(job) }
}

fn own() -> &'static ThreadPool {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let (mut pool, process) =
        (POOL.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
    pool.take_if(|(owner, _)| *owner != process);
    let start = || {
        let started = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
        (process, &*Box::leak(Box::new(started.expect("the system has threads to spare"))))
    };
    pool.get_or_insert_with(start).1
}

/// How many threads there are.
pub fn size() -> usize {
    install(rayon::current_num_threads)
}

/// What `job` gives for each of `items`, in their order. A single item starts no thread.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    job: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let (items, span) = (Vec::from_iter(items), tracing::Span::current());
    if items.len() <= 1 {
        return items.into_iter().map(job).collect();
    }
    install(|| items.into_par_iter().map(|item| span.in_scope(|| job(item))).collect())
}

/// Like [`map`], in a few batches for each thread. The items of a batch share what `start` makes.
pub fn map_in_batches<T: Send, S, R: Send>(
    items: Vec<T>,
    start: impl Fn() -> S + Send + Sync,
    job: impl Fn(&mut S, T) -> R + Send + Sync,
) -> Vec<R> {
    install(|| {
        let batch = items.len().div_ceil(8 * rayon::current_num_threads());
        items.into_par_iter().with_min_len(batch).map_init(start, job).collect()
    })
}
