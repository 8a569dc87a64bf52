//! The heap of one call under bounds checks.
//!
//! A freed block is used again but stays with the call to its end. So checks can read the header
//! of a freed buffer, and a thread that races with the freeing touches only the call's own memory.

use std::ffi::c_void;

use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Heap {
    /// The size of each block, a power of two, and whether it is in use.
    blocks: FxHashMap<usize, (usize, bool)>,
    /// The addresses of the free blocks of each size.
    free: FxHashMap<usize, Vec<usize>>,
    allocations: i64,
}

impl Heap {
    /// The address of a block from `malloc` that starts with a new serial number; zero if there is
    /// no memory.
    pub fn allocate(&mut self, bytes: usize) -> usize {
        let size = bytes.max(size_of::<i64>()).next_power_of_two();
        let used_before = self.free.get_mut(&size).and_then(Vec::pop);
        // SAFETY: `malloc` takes any size.
        let address = used_before.unwrap_or_else(|| unsafe { libc::malloc(size) } as usize);
        if address != 0 {
            self.blocks.insert(address, (size, true));
            self.allocations += 1;
            // SAFETY: the block is ours, and has the size and alignment of a word at least.
            unsafe { (address as *mut i64).write(self.allocations) };
        }
        address
    }

    /// Whether `address` was that of a block in use.
    pub fn release(&mut self, address: usize) -> bool {
        let Some((size, in_use @ true)) = self.blocks.get_mut(&address) else { return false };
        *in_use = false;
        self.free.entry(*size).or_default().push(address);
        true
    }

    pub fn is_freed(&self, address: usize) -> bool {
        matches!(self.blocks.get(&address), Some((_, false)))
    }

    /// Ends the call. Blocks in use may be its results, unless it `failed`.
    #[inline]
    pub fn finish(self, failed: bool) {
        for (address, _) in self.blocks.into_iter().filter(|(_, (_, in_use))| failed || !in_use) {
            // SAFETY: it came from `malloc`, and nothing that outlives the call points to it.
            unsafe { libc::free(address as *mut c_void) };
        }
    }
}
