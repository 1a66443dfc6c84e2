//! Works on items in parallel, and hands their results over in the items' order.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZero;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

/// How many bytes of results may wait for an earlier one before the threads stop taking items.
const BACKLOG_BYTES: usize = 2 << 20;
const MOST_THREADS: usize = 256;

/// A result that knows roughly how much memory it holds.
pub trait Weighed {
    fn bytes(&self) -> usize;
}

struct State<Items, Output, Sink> {
    items: std::iter::Enumerate<Items>,
    sink: Sink,
    /// The number of the next result for the sink.
    turn: usize,
    backlog: BTreeMap<usize, Output>,
    backlog_bytes: usize,
    /// Once set, no more items are taken.
    failure: Option<io::Error>,
}

/// Each of up to `jobs` threads, or one for each processor if that is 0, has its own worker. Stops if `sink` fails.
pub fn run<Item: Send, Output: Weighed + Send, Worker: FnMut(Item) -> Output>(
    mut items: impl Iterator<Item = Item> + Send,
    jobs: usize,
    new_worker: impl Fn() -> Worker + Sync,
    sink: impl FnMut(Output) -> io::Result<()> + Send,
) -> io::Result<()> {
    // Counting the processors takes system calls, which a single item does not need.
    let mut first: Vec<_> = items.by_ref().take(2).collect();
    let wanted = match jobs {
        0 if first.len() > 1 => thread::available_parallelism().map_or(1, NonZero::get),
        jobs => jobs,
    };
    let wanted = wanted.min(MOST_THREADS);
    first.extend(items.by_ref().take(wanted.saturating_sub(2)));
    let threads = wanted.min(first.len());
    let items = first.into_iter().chain(items);
    if threads <= 1 {
        return items.map(new_worker()).try_for_each(sink);
    }

    let items = items.enumerate();
    let state = Mutex::new(State { items, sink, turn: 0, backlog: BTreeMap::new(), backlog_bytes: 0, failure: None });
    let has_room = Condvar::new();
    let work = || {
        let _stop_others = StopOnPanic(&state, &has_room);
        let (mut worker, mut done) = (new_worker(), None);
        loop {
            let mut state = lock(&state);
            if let Some((number, output)) = done.take() {
                let was_full = state.is_full();
                state.deliver(number, output);
                if was_full {
                    has_room.notify_all();
                }
            }
            state = has_room.wait_while(state, |state| state.is_full()).unwrap_or_else(PoisonError::into_inner);
            let Some((number, item)) = state.take() else { return };
            drop(state);
            done = Some((number, worker(item)));
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // Fewer threads do the same work.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    lock(&state).failure.take().map_or(Ok(()), Err)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<Items: Iterator, Output: Weighed, Sink: FnMut(Output) -> io::Result<()>> State<Items, Output, Sink> {
    fn is_full(&self) -> bool {
        self.failure.is_none() && self.backlog_bytes > BACKLOG_BYTES
    }

    fn take(&mut self) -> Option<(usize, Items::Item)> {
        if self.failure.is_none() { self.items.next() } else { None }
    }

    fn deliver(&mut self, number: usize, output: Output) {
        self.backlog_bytes += output.bytes();
        self.backlog.insert(number, output);
        while self.failure.is_none()
            && let Some(output) = self.backlog.remove(&self.turn)
        {
            self.turn += 1;
            self.backlog_bytes -= output.bytes();
            self.failure = (self.sink)(output).err();
        }
    }
}

/// Keeps the other threads from waiting for the result of one that has panicked.
struct StopOnPanic<'a, Items, Output, Sink>(&'a Mutex<State<Items, Output, Sink>>, &'a Condvar);

impl<Items, Output, Sink> Drop for StopOnPanic<'_, Items, Output, Sink> {
    fn drop(&mut self) {
        if thread::panicking() {
            lock(self.0).failure = Some(io::Error::other("a thread has panicked"));
            self.1.notify_all();
        }
    }
}
