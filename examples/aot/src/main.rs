//! Calls the kernel that `build.rs` compiled, through MLIR's C interface.

/// MLIR's descriptor of a buffer of rank 1.
#[repr(C)]
struct Memref {
    allocated: *mut f32,
    data: *mut f32,
    offset: i64,
    size: i64,
    stride: i64,
}

impl Memref {
    fn of(slice: &mut [f32]) -> Self {
        let data = slice.as_mut_ptr();
        Self { allocated: data, data, offset: 0, size: slice.len() as i64, stride: 1 }
    }
}

unsafe extern "C" {
    fn _mlir_ciface_axpy(result: *mut Memref, a: f32, x: *const Memref, y: *const Memref);
}

fn main() {
    let (mut x, mut y) = ([1.0, 2.0, 3.0], [10.0, 20.0, 30.0]);
    let mut result = Memref::of(&mut []);
    // SAFETY: the buffers are equally long and apart. The result is computed in `y`.
    unsafe { _mlir_ciface_axpy(&mut result, 2.0, &Memref::of(&mut x), &Memref::of(&mut y)) };
    println!("{y:?}");
}
