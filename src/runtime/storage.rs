//! The memory behind an array, in the forms that native code is given.

use std::ptr::NonNull;

use crate::diagnostic::{Error, Result};

const CACHE_LINE: usize = 64;
/// The smallest multiple of the page size of every supported system.
const PAGE: usize = 1 << 16;
const HUGE_PAGE: usize = 2 << 20;

pub enum Storage {
    /// The bytes from `start` on, which is the first cache line in the vector.
    Heap { bytes: Vec<u8>, start: usize },
    /// `length` bytes at `data`.
    Raw { data: NonNull<u8>, length: usize, owner: Owner },
}

/// What must be given back when raw memory is dropped.
pub enum Owner {
    /// Nothing: it is lent.
    Host,
    /// Mapped pages, by their address and size.
    Pages(NonNull<u8>, usize),
    /// A block from `malloc`.
    Block(*mut libc::c_void),
}

// SAFETY: raw memory is either owned, or lent to this value alone (see `Array::lent`).
unsafe impl Send for Storage {}
// SAFETY: a shared reference only reads.
unsafe impl Sync for Storage {}

fn out_of_memory(length: usize) -> Error {
    Error::new(format!("there is no memory for an array of {length} bytes"))
}

/// Whether the machine has that much memory. An allocator may promise more, and the system then
/// ends the process that fills it.
fn can_hold(length: usize) -> bool {
    // SAFETY: `sysconf` only answers a question.
    let ask = |name| usize::try_from(unsafe { libc::sysconf(name) }).unwrap_or(usize::MAX);
    length < 1 << 28 || length < ask(libc::_SC_PHYS_PAGES).saturating_mul(ask(libc::_SC_PAGESIZE))
}

impl Storage {
    pub fn zeroed(length: usize) -> Result<Self> {
        can_hold(length).then_some(()).ok_or_else(|| out_of_memory(length))?;
        let mut bytes = Vec::<u8>::new();
        bytes
            .try_reserve_exact(length.saturating_add(CACHE_LINE))
            .or(Err(out_of_memory(length)))?;
        let start = bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        bytes.resize(start + length, 0);
        Ok(Self::Heap { bytes, start })
    }

    /// Zeroed bytes that end where an unreadable page starts, so that overrunning them faults.
    pub fn guarded(length: usize) -> Result<Self> {
        Self::mapped(length, length.next_multiple_of(PAGE) - length, PAGE)
    }

    /// Zeroed bytes that start where an unreadable page ends.
    pub fn guarded_at_start(length: usize) -> Result<Self> {
        let mut storage = Self::mapped(length, PAGE, 0)?;
        let guard = storage.bytes_mut().as_mut_ptr().wrapping_sub(PAGE);
        // SAFETY: these are the first pages of the mapping, and hold none of its bytes.
        let status = unsafe { libc::mprotect(guard.cast(), PAGE, libc::PROT_NONE) };
        if status == 0 { Ok(storage) } else { Err(out_of_memory(length)) }
    }

    /// Zeroed bytes for which the system is asked to use huge pages.
    pub fn in_huge_pages(length: usize) -> Result<Self> {
        // Linux puts a mapping of whole huge pages on the boundary of one.
        let mut storage = Self::mapped(length, 0, length.next_multiple_of(HUGE_PAGE) - length)?;
        // SAFETY: the advice changes no contents. Without it the pages are merely small.
        unsafe {
            libc::madvise(storage.bytes_mut().as_mut_ptr().cast(), length, libc::MADV_HUGEPAGE)
        };
        Ok(storage)
    }

    /// `length` bytes that start `lead` bytes into new pages, with a `guard` of unreadable ones.
    fn mapped(length: usize, lead: usize, guard: usize) -> Result<Self> {
        let usable = lead + length;
        let (size, flags) = (usable + guard, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: a fresh anonymous mapping, which touches no existing memory.
        let base = unsafe { libc::mmap(std::ptr::null_mut(), size, libc::PROT_NONE, flags, -1, 0) };
        let pages = NonNull::new(base.cast::<u8>()).filter(|_| base != libc::MAP_FAILED);
        let pages = pages.ok_or_else(|| out_of_memory(length))?;
        // SAFETY: the offset lies within the mapping.
        let data = unsafe { pages.add(lead) };
        let storage = Self::Raw { data, length, owner: Owner::Pages(pages, size) };
        // SAFETY: the range lies within the mapping.
        let status = unsafe { libc::mprotect(base, usable, libc::PROT_READ | libc::PROT_WRITE) };
        if status == 0 { Ok(storage) } else { Err(out_of_memory(length)) }
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Heap { bytes, start } => &bytes[*start..],
            // SAFETY: each constructor guarantees `length` initialised bytes for our lifetime.
            Self::Raw { data, length, .. } => unsafe {
                std::slice::from_raw_parts(data.as_ptr(), *length)
            },
        }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Heap { bytes, start } => &mut bytes[*start..],
            // SAFETY: as in `bytes`, and nothing else refers to them.
            Self::Raw { data, length, .. } => unsafe {
                std::slice::from_raw_parts_mut(data.as_ptr(), *length)
            },
        }
    }
}

impl Clone for Storage {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed(self.bytes().len()).expect("memory for a copy of an array");
        copy.bytes_mut().copy_from_slice(self.bytes());
        copy
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        let Self::Raw { owner, .. } = self else { return };
        // SAFETY: the memory is this value's alone, and no reference to it is left.
        match *owner {
            Owner::Host => {}
            Owner::Pages(pages, size) => _ = unsafe { libc::munmap(pages.as_ptr().cast(), size) },
            Owner::Block(block) => unsafe { libc::free(block) },
        }
    }
}
