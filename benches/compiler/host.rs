//! lanecraft inside a host: warm compiles, calls, and what each interface adds.

use std::ffi::{CStr, CString, c_char, c_void};
use std::hint::black_box;
use std::path::Path;
use std::ptr::{null, null_mut};

use lanecraft::ndarray::{Array1, Array2};
use lanecraft::{Emit, Module, Script};

use crate::inputs::{self, Kernel};
use crate::measure::{
    Time, closures, command, file, lanecraft, processes, resident_megabytes, table,
};
use crate::versus::tuned_library;

const CYCLES: usize = 10_000;
const CALLS: usize = 500;
const ROWS: usize = 4;
const COLUMNS: usize = 16;

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).expect("the file is there")
}

fn scheduled(payload: &str, script: &str) -> Module {
    let module = Module::parse(payload).expect("the payload is valid");
    module.run(&Script::new(script)).expect("the script applies");
    module
}

pub fn warm() {
    table("`bias_relu` | lanecraft | Beside | Ratio");
    let kernel = Kernel("bias_relu".into());
    let (payload, script) = (read(&kernel.payload()), read(&kernel.script()));
    let compile = || scheduled(&payload, &script).compile("kernel").expect("it compiles");

    let [theirs] = processes([tuned_library(&kernel)]);
    let [ours] = closures([&mut || drop(compile())]);
    let (ratio, ours, theirs) = (ours / theirs.wall, Time(ours), Time(theirs.wall));
    println!("| Text to callable | {ours} | MLIR's tools: {theirs} | {ratio:.3} |");

    let (x, bias) = (Array2::<f32>::ones((ROWS, COLUMNS)), Array1::<f32>::ones(COLUMNS));
    let (mut out, mut bound_out, mut raw_out) = (x.clone(), x.clone(), x.clone());
    let (safe, raw) = (compile(), load(&scheduled(&payload, &script)));
    let mut call_safely = || {
        let arguments = [x.view().into(), bias.view().into(), out.view_mut().into()];
        black_box(safe.call(arguments).expect("the sizes agree"));
    };
    let mut call_raw = || {
        let matrix = |data| Memref::new(data, [ROWS, COLUMNS], [COLUMNS, 1]);
        let (mut result, bias) = (matrix(null()), Memref::new(bias.as_ptr(), [COLUMNS], [1]));
        // SAFETY: the sizes agree, and only `raw_out` is written.
        unsafe { raw(&mut result, &matrix(x.as_ptr()), &bias, &matrix(raw_out.as_mut_ptr())) };
    };
    let arguments = [x.view().into(), bias.view().into(), bound_out.view_mut().into()];
    let mut bound = safe.bind(arguments).expect("the sizes agree");
    let [safe_time, bound_time, raw_time] = closures([
        &mut || (0..CALLS).for_each(|_| call_safely()),
        &mut || (0..CALLS).for_each(|_| _ = black_box(bound.run().expect("it runs"))),
        &mut || (0..CALLS).for_each(|_| call_raw()),
    ]);
    drop(bound);
    assert!(out == raw_out && bound_out == raw_out);
    for (what, time) in [("`Kernel::call`", safe_time), ("`Call::run`", bound_time)] {
        let (ratio, [time, raw]) =
            (time / raw_time, [time, raw_time].map(|it| Time(it / CALLS as f64)));
        println!("| {what}, {ROWS}x{COLUMNS} | {time} | from C, unchecked: {raw} | {ratio:.1} |");
    }
}

/// Whether a host's memory stays flat.
pub fn cycles() {
    table("Compiles of `bias_relu`, each dropped | Resident memory");
    let kernel = Kernel("bias_relu".into());
    let (payload, script) = (read(&kernel.payload()), read(&kernel.script()));
    for cycle in 1..=CYCLES {
        scheduled(&payload, &script).compile("kernel").expect("it compiles");
        if [CYCLES / 100, CYCLES / 10, CYCLES / 2, CYCLES].contains(&cycle) {
            println!("| {cycle} | {:.1} MB |", resident_megabytes());
        }
    }
}

/// MLIR's descriptor.
#[repr(C)]
struct Memref<const RANK: usize>([*const f32; 2], usize, [[usize; RANK]; 2]);

impl<const RANK: usize> Memref<RANK> {
    fn new(data: *const f32, sizes: [usize; RANK], strides: [usize; RANK]) -> Self {
        Self([data; 2], 0, [sizes, strides])
    }
}

type BiasRelu = unsafe extern "C" fn(&mut Memref<2>, &Memref<2>, &Memref<1>, &Memref<2>);

/// `bias_relu` as a C program would call it, from a shared library.
fn load(module: &Module) -> BiasRelu {
    let library = file("bias_relu.so", module.emit(Emit::So).expect("it links"));
    let path = c_string(&library.to_string_lossy());
    // SAFETY: the library is never closed, and the payload gives the function this signature.
    unsafe {
        let library = libc::dlopen(path.as_ptr(), libc::RTLD_NOW);
        let function = libc::dlsym(library, c"_mlir_ciface_kernel".as_ptr());
        std::mem::transmute::<*mut c_void, Option<BiasRelu>>(function).expect("it is exported")
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text).expect("it holds no zero")
}

type Writer = extern "C" fn(*mut c_void, *const c_char, usize);

// As in `include/lanecraft.h`.
unsafe extern "C" {
    fn lanecraft_module_parse(mlir: *const c_char, name: *const c_char) -> *mut c_void;
    fn lanecraft_script_new(rhai: *const c_char) -> *mut c_void;
    fn lanecraft_module_run(module: *mut c_void, script: *const c_void) -> bool;
    fn lanecraft_module_emit(
        module: *const c_void,
        form: *const c_char,
        write: Writer,
        user: *mut c_void,
    ) -> bool;
    fn lanecraft_script_free(script: *mut c_void);
    fn lanecraft_module_free(module: *mut c_void);
}

fn through_c(payload: &CStr, script: &CStr, form: &CStr) {
    extern "C" fn discard(_: *mut c_void, _: *const c_char, _: usize) {}
    // SAFETY: the strings outlive the calls, and each object is freed once, after its last use.
    unsafe {
        let module = lanecraft_module_parse(payload.as_ptr(), null());
        let script = lanecraft_script_new(script.as_ptr());
        assert!(lanecraft_module_run(module, script));
        assert!(lanecraft_module_emit(module, form.as_ptr(), discard, null_mut()));
        lanecraft_script_free(script);
        lanecraft_module_free(module);
    }
}

/// The same job through Rust, C and the command line.
pub fn interfaces() {
    table("Job | Rust | C | Command line");
    let small = Kernel("bias_relu".into());
    let large =
        (file("layers.mlir", inputs::layers(1000)), file("layers.rhai", inputs::VECTORIZE_LAYERS));
    for (job, (payload, script), emit, form) in [
        ("`bias_relu` to an object", (small.payload(), small.script()), Emit::Obj, "obj"),
        ("1,000 functions, scheduled and printed", large, Emit::Mlir, "mlir"),
    ] {
        let [cli] =
            processes([vec![command!(lanecraft(), "run", script, payload, "--emit", form)]]);
        let (payload, script) = (read(&payload), read(&script));
        let [c_payload, c_script, c_form] = [&payload, &script, form].map(c_string);
        let [rust, c] = closures([
            &mut || drop(scheduled(&payload, &script).emit(emit).expect("it can be written")),
            &mut || through_c(&c_payload, &c_script, &c_form),
        ]);
        let beside = |time| format!("{} ({:+.0}%)", Time(time), (time / rust - 1.0) * 100.0);
        println!("| {job} | {} | {} | {} |", Time(rust), beside(c), beside(cli.wall));
    }
}
