//! Kernels and their calls, for C.

use std::ffi::{c_char, c_void};

use super::{LanecraftModule, boxed, guarded, present, release, succeeds, text};
use crate::{Argument, Array, Call, Datum, Error, Kernel, Result, Returned, Type};

/// A function that can be called, from any number of threads at once.
pub struct LanecraftKernel(Kernel);

/// A kernel with arguments that have been checked.
pub struct LanecraftCall(Call<'static>);

/// The results of one call.
pub struct LanecraftResults {
    tensors: Vec<LanecraftTensor>,
    /// What those point into, unless it is an argument.
    _owned: Vec<Array>,
}

/// The values of `LanecraftTensor.element`.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum LanecraftElement {
    F32,
    F64,
    F16,
    BF16,
    /// One byte, 0 or 1.
    I1,
    I8,
    I16,
    I32,
    I64,
    /// 64 bits.
    Index,
}

const ELEMENTS: [(LanecraftElement, Type); 10] = {
    use LanecraftElement::*;
    [
        (F32, Type::F32),
        (F64, Type::F64),
        (F16, Type::F16),
        (BF16, Type::BF16),
        (I1, Type::I1),
        (I8, Type::I8),
        (I16, Type::I16),
        (I32, Type::I32),
        (I64, Type::I64),
        (Index, Type::INDEX),
    ]
};

/// Dense row-major data. A number has rank 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LanecraftTensor {
    /// A `LanecraftElement`.
    pub element: u32,
    pub rank: usize,
    pub shape: *const i64,
    pub data: *mut c_void,
    /// Whether the kernel may write it. A destination (`outs`) should be writable.
    pub writable: bool,
}

impl LanecraftTensor {
    /// The pointers are as the header says.
    unsafe fn argument<'a>(&self) -> Result<Argument<'a>> {
        let known = ELEMENTS.iter().find(|(code, _)| *code as u32 == self.element);
        let &(_, element) = known.ok_or_else(|| Error::new("its element type is unknown"))?;
        // SAFETY: `shape` points to `rank` sizes.
        let shape = unsafe { items(self.shape, self.rank, "shape")? };
        if shape.iter().any(|&size| size < 0) {
            return Err(Error::new("it has a negative size"));
        }
        if !self.data.addr().is_multiple_of(crate::api::scalar_bytes(element)) {
            return Err(Error::new("its data is not aligned"));
        }
        // SAFETY: `data` points to that many elements, for the length of the call.
        Ok(unsafe { Argument::from_raw(element, shape, self.data.cast(), self.writable) })
    }

    fn of(array: &mut Array) -> Result<Self> {
        let known = ELEMENTS.iter().find(|(_, ty)| *ty == array.element());
        let unknown =
            || Error::new(format!("the C API has no element type for {}", array.element()));
        let element = known.ok_or_else(unknown)?.0 as u32;
        let data = array.bytes_mut().as_mut_ptr().cast();
        Ok(Self {
            element,
            rank: array.shape().len(),
            shape: array.shape().as_ptr(),
            data,
            writable: true,
        })
    }
}

/// `first` points to `count` items, unless that is 0.
unsafe fn items<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    present((!first.is_null()).then_some(()), name)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

/// The pointers are as the header says, for as long as the arguments live.
unsafe fn lent<'a>(tensors: &[LanecraftTensor]) -> impl Iterator<Item = Argument<'a>> {
    tensors.iter().map(|tensor| {
        // SAFETY: the caller's promise.
        unsafe { tensor.argument() }.unwrap_or_else(|error| Argument::owned(Err(error), false))
    })
}

unsafe fn kernel(
    module: Option<&LanecraftModule>,
    name: *const c_char,
    make: impl FnOnce(&crate::Module, &str) -> Result<Kernel>,
) -> *mut LanecraftKernel {
    // SAFETY: `name` is a C string or null.
    boxed(|| {
        make(&present(module, "module")?.0, unsafe { text(name, "name")? }).map(LanecraftKernel)
    })
}

/// Makes constants of the parameters of `function` at `count` `positions`, from 0. They leave its
/// signature. The `values` are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_module_freeze(
    module: Option<&mut LanecraftModule>,
    function: *const c_char,
    positions: *const usize,
    values: *const LanecraftTensor,
    count: usize,
) -> bool {
    succeeds(|| {
        // SAFETY: `function` is a C string or null, and there are `count` of each.
        let (function, positions, values) = unsafe {
            (
                text(function, "function")?,
                items(positions, count, "positions")?,
                items(values, count, "values")?,
            )
        };
        // SAFETY: each describes live memory.
        let values =
            unsafe { lent(values) }.map(Argument::into_datum).collect::<Result<Vec<_>>>()?;
        present(module, "module")?.0.freeze(function, positions.iter().copied().zip(values))
    })
}

/// The same for each parameter of a public function that a `.npz` or `.safetensors` file names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_module_freeze_from(
    module: Option<&mut LanecraftModule>,
    path: *const c_char,
) -> bool {
    // SAFETY: it is a C string or null.
    succeeds(|| present(module, "module")?.0.freeze_from(unsafe { text(path, "path")? }))
}

/// Compiles the function `name` to native code that checks its sizes, and its accesses unless
/// those follow from the sizes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_compile(
    module: Option<&LanecraftModule>,
    name: *const c_char,
) -> *mut LanecraftKernel {
    // SAFETY: passed on.
    unsafe { kernel(module, name, crate::Module::compile) }
}

/// The same, but single accesses are never checked: each call must stay inside its buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_compile_unchecked(
    module: Option<&LanecraftModule>,
    name: *const c_char,
) -> *mut LanecraftKernel {
    // SAFETY: passed on.
    unsafe { kernel(module, name, |module, name| module.compile_unchecked(name)) }
}

/// The function `name` on the reference interpreter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_interpret(
    module: Option<&LanecraftModule>,
    name: *const c_char,
) -> *mut LanecraftKernel {
    // SAFETY: passed on.
    unsafe { kernel(module, name, crate::Module::interpret) }
}

/// Calls a kernel, after checking the number, types, sizes and overlap of the arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_call(
    kernel: Option<&LanecraftKernel>,
    arguments: *const LanecraftTensor,
    count: usize,
) -> *mut LanecraftResults {
    boxed(|| {
        let kernel = &present(kernel, "kernel")?.0;
        // SAFETY: there are `count` of them.
        let given = unsafe { items(arguments, count, "arguments")? };
        // SAFETY: each describes live memory.
        let results = kernel.call(unsafe { lent(given) })?;
        // A tensor points into its array, so `owned` must never grow.
        let (mut tensors, mut owned) = (vec![], Vec::with_capacity(results.len()));
        for result in results {
            let array = match result {
                Returned::InArgument(position) => {
                    tensors.push(given[position]);
                    continue;
                }
                Returned::New(Datum::Scalar(bits, ty)) => Array::from_scalars(&[], ty, [bits])?,
                Returned::New(Datum::Vector(array) | Datum::Array(array)) => array,
            };
            tensors.push(LanecraftTensor::of(owned.push_mut(array))?);
        }
        Ok(LanecraftResults { tensors, _owned: owned })
    })
}

/// Makes the checks of `lanecraft_call` once, for any number of runs on the same buffers. Those and
/// the kernel must outlive the call. Numbers are read now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_bind(
    kernel: Option<&'static LanecraftKernel>,
    arguments: *const LanecraftTensor,
    count: usize,
) -> *mut LanecraftCall {
    boxed(|| {
        // SAFETY: there are `count` of them, and each describes memory that outlives the call.
        let arguments = unsafe { lent(items(arguments, count, "arguments")?) };
        present(kernel, "kernel")?.0.bind(arguments).map(LanecraftCall)
    })
}

/// Runs the kernel on what the buffers hold now. Each result must go to a writable destination.
#[unsafe(no_mangle)]
pub extern "C" fn lanecraft_call_run(call: Option<&mut LanecraftCall>) -> bool {
    let run = || {
        let results = present(call, "call")?.0.run()?;
        match results.iter().position(|result| matches!(result, Returned::New(_))) {
            Some(lost) => Err(Error::new(format!("result {lost} has no writable destination"))
                .help("use `lanecraft_call`, which returns it")),
            None => Ok(()),
        }
    };
    succeeds(run)
}

/// Frees a call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_call_free(call: *mut LanecraftCall) {
    // SAFETY: the caller gives it up.
    unsafe { release(call) }
}

/// The number of results.
#[unsafe(no_mangle)]
pub extern "C" fn lanecraft_results_count(results: Option<&LanecraftResults>) -> usize {
    results.map_or(0, |results| results.tensors.len())
}

/// One result, valid until the results are freed. If it was computed in a writable argument, it
/// has that argument's pointers.
#[unsafe(no_mangle)]
pub extern "C" fn lanecraft_results_get(
    results: Option<&LanecraftResults>,
    position: usize,
) -> Option<&LanecraftTensor> {
    let missing = || Error::new(format!("there is no result {position}"));
    guarded(|| present(results, "results")?.tensors.get(position).ok_or_else(missing))
}

/// Frees results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_results_free(results: *mut LanecraftResults) {
    // SAFETY: the caller gives it up.
    unsafe { release(results) }
}

/// Frees a kernel and its code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_kernel_free(kernel: *mut LanecraftKernel) {
    // SAFETY: the caller gives it up.
    unsafe { release(kernel) }
}
