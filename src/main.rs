//! The `lanecraft` command.

use lanecraft::cli;

#[global_allocator]
static ALLOCATOR: cli::Allocator = cli::Allocator;

fn main() -> std::process::ExitCode {
    cli::main(std::env::args_os().collect(), vec![]).into()
}

/// Makes mimalloc the C allocator too, so that LLVM shares it. `build.rs` exports these.
#[cfg(all(feature = "llvm", target_os = "linux", target_env = "gnu"))]
mod c_allocator {
    use std::ffi::{c_int, c_void};

    type Block = *mut c_void;

    macro_rules! forward {
        ($($name:ident($($argument:ident: $ty:ty),*) -> $result:ty = $mimalloc:ident;)*) => {$(
            unsafe extern "C" {
                fn $mimalloc($($argument: $ty),*) -> $result;
            }

            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name($($argument: $ty),*) -> $result {
                // SAFETY: the two have the same contract, and every block comes from this family.
                unsafe { $mimalloc($($argument),*) }
            }
        )*};
    }

    forward! {
        malloc(size: usize) -> Block = mi_malloc;
        free(block: Block) -> () = mi_free;
        calloc(count: usize, size: usize) -> Block = mi_calloc;
        realloc(block: Block, size: usize) -> Block = mi_realloc;
        aligned_alloc(alignment: usize, size: usize) -> Block = mi_aligned_alloc;
        malloc_usable_size(block: Block) -> usize = mi_malloc_usable_size;
        memalign(alignment: usize, size: usize) -> Block = mi_memalign;
        posix_memalign(to: *mut Block, alignment: usize, size: usize) -> c_int = mi_posix_memalign;
        pvalloc(size: usize) -> Block = mi_pvalloc;
        valloc(size: usize) -> Block = mi_valloc;
    }
}
