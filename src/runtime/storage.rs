//! The memory behind an array, in the forms that native code is given.

use std::ptr::NonNull;

use crate::diagnostic::{Error, Result};

const CACHE_LINE: usize = 64;
/// The smallest multiple of the page size of every supported system.
const PAGE: usize = 1 << 16;

pub enum Storage {
    /// The bytes from `start` on, which is the first cache line in the vector.
    Heap { bytes: Vec<u8>, start: usize },
    /// `length` bytes at `data`. `mapping` is the address and size of pages that we must unmap.
    Raw { data: NonNull<u8>, length: usize, mapping: Option<(NonNull<u8>, usize)> },
}

// SAFETY: raw memory is either owned, or lent to this value alone (see `Array::lent`).
unsafe impl Send for Storage {}
// SAFETY: a shared reference only reads.
unsafe impl Sync for Storage {}

fn out_of_memory(length: usize) -> Error {
    Error::new(format!("there is no memory for an array of {length} bytes"))
}

impl Storage {
    pub fn zeroed(length: usize) -> Result<Self> {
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
        let usable = length.next_multiple_of(PAGE);
        let (size, flags) = (usable + PAGE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: a fresh anonymous mapping, which touches no existing memory.
        let base = unsafe { libc::mmap(std::ptr::null_mut(), size, libc::PROT_NONE, flags, -1, 0) };
        let pages = NonNull::new(base.cast::<u8>()).filter(|_| base != libc::MAP_FAILED);
        let pages = pages.ok_or_else(|| out_of_memory(length))?;
        // SAFETY: the offset lies within the mapping.
        let data = unsafe { pages.add(usable - length) };
        let storage = Self::Raw { data, length, mapping: Some((pages, size)) };
        // SAFETY: the range lies within the mapping.
        let status = unsafe { libc::mprotect(base, usable, libc::PROT_READ | libc::PROT_WRITE) };
        if status == 0 { Ok(storage) } else { Err(out_of_memory(length)) }
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Heap { bytes, start } => &bytes[*start..],
            // SAFETY: both constructors guarantee `length` initialised bytes for our lifetime.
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
        if let Self::Raw { mapping: Some((pages, size)), .. } = self {
            // SAFETY: `guarded` mapped exactly these pages, and no reference to them is left.
            unsafe { libc::munmap(pages.as_ptr().cast(), *size) };
        }
    }
}
