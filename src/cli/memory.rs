//! Ends the command with a message, and not with a signal, when memory runs out.

use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;

use mimalloc::MiMalloc;

/// mimalloc, whose failure is final. Rust would abort.
pub struct Allocator;

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { out_of_memory() } else { block }
}

// SAFETY: each method is mimalloc's, or does not return.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { MiMalloc.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

#[cold]
extern "C" fn out_of_memory() -> ! {
    _ = std::io::stderr().write_all(b"error: out of memory\n");
    // SAFETY: it takes any status, and runs no handler that could allocate.
    unsafe { libc::_exit(1) }
}

/// Covers what does not come from Rust's allocator: LLVM's objects, stacks and threads.
pub fn report_exhaustion() {
    #[cfg(feature = "llvm")]
    {
        unsafe extern "C" {
            #[link_name = "_ZSt15set_new_handlerPFvvE"]
            safe fn set_new_handler(handler: extern "C" fn() -> !) -> usize;
        }
        set_new_handler(out_of_memory);
    }
    // stacker and rayon panic with the system's error.
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let mentions = |code| {
            let error = std::io::Error::from_raw_os_error(code);
            let forms = [error.to_string(), format!("{error:?}")];
            panic.payload_as_str().is_some_and(|text| forms.iter().any(|it| text.contains(it)))
        };
        if mentions(libc::ENOMEM) || mentions(libc::EAGAIN) {
            out_of_memory()
        } else {
            usual(panic)
        }
    }));
}
