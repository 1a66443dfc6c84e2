//! Counts what the current thread allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub allocations: usize,
    pub peak_bytes: usize,
    bytes: usize,
}

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { allocations: 0, peak_bytes: 0, bytes: 0 }) };
}

pub fn measure<T>(work: impl FnOnce() -> T) -> Usage {
    USAGE.take();
    let _result = work();
    USAGE.get()
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every request goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Usage { allocations, peak_bytes, bytes } = USAGE.get();
        let bytes = bytes + layout.size();
        USAGE.set(Usage { allocations: allocations + 1, peak_bytes: peak_bytes.max(bytes), bytes });
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        USAGE.set(Usage { bytes: USAGE.get().bytes.saturating_sub(layout.size()), ..USAGE.get() });
        unsafe { System.dealloc(pointer, layout) }
    }
}
