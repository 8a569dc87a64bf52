//! The arenas of temporaries.

use lanecraft::{Array, Datum, Emit, Module};

use super::hosts::all_hold;
use crate::support::project;

fn module() -> Module {
    Module::load(project("tests/codegen/arena.mlir")).unwrap()
}

#[test]
fn a_library_keeps_its_pages_across_calls_threads_and_forks_until_it_is_unloaded() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("arena.so"), module().emit(Emit::So).unwrap()).unwrap();
    all_hold("arena.c", folder.path(), &[]);
}

#[test]
fn a_kernel_reuses_its_arena_at_any_size() {
    for name in ["sequential", "parallel"] {
        // SAFETY: the arrays are equally long, and not too long.
        let kernel = unsafe { module().compile_unchecked(name) }.unwrap();
        for size in [9000, 3, 200_000, 0, 9001] {
            let times = |factor: f32| -> Datum {
                let elements: Vec<f32> = (0..size).map(|at| factor * (at % 100) as f32).collect();
                Array::from_slice(&[size], &elements).unwrap().into()
            };
            let mut arguments = [times(1.0), times(0.0)];
            kernel.run(&mut arguments).unwrap();
            assert!(arguments[1] == times(6.0), "{name} at {size}");
        }
    }
}

#[test]
fn buffers_of_the_size_that_bufferization_stacks_need_no_stack_of_their_own() {
    let text = "func.func @address() -> index {
      %buffer = memref.alloca() : memref<32768xf32>
      %address = memref.extract_aligned_pointer_as_index %buffer : memref<32768xf32> -> index
      return %address : index
    }";
    let kernel = Module::parse(text).unwrap().compile("address").unwrap();
    let [Datum::Scalar(address, _)] = kernel.run(&mut []).unwrap()[..] else { panic!() };
    let below_here = (&raw const kernel as usize).wrapping_sub(address as usize);
    assert!(below_here < 1 << 20, "{below_here}");
}
