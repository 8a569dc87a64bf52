//! The C API: the embedding API behind opaque pointers. `include/lanecraft.h` is made from this.
//!
//! The doc comments here are written for C. Their safety rules are the header's preamble.

mod call;

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use clap::ValueEnum;

use crate::{Emit, Error, FileAccess, Limits, Module, Result, Script, Source, Target};

/// A verified MLIR module. Use it on the thread that made it.
pub struct LanecraftModule(Module);

/// A script with its settings. Use it on the thread that made it.
pub struct LanecraftScript(Script);

/// Receives bytes that stay valid until it returns. They do not end in a NUL.
pub type LanecraftWriter =
    Option<unsafe extern "C" fn(user: *mut c_void, bytes: *const c_char, length: usize)>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Keeps errors, and any panic, from crossing into C.
fn guarded<T>(job: impl FnOnce() -> Result<T>) -> Option<T> {
    let panicked = |_| Err(Error::new("an internal error in lanecraft"));
    let keep =
        |error: Error| CString::new(error.to_string().replace('\0', "\\0")).unwrap_or_default();
    let outcome = catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(panicked);
    outcome.map_err(|error| LAST_ERROR.set(keep(error))).ok()
}

fn succeeds(job: impl FnOnce() -> Result<()>) -> bool {
    guarded(job).is_some()
}

fn boxed<T>(job: impl FnOnce() -> Result<T>) -> *mut T {
    guarded(job).map_or(std::ptr::null_mut(), |made| Box::into_raw(Box::new(made)))
}

fn present<T>(argument: Option<T>, name: &str) -> Result<T> {
    argument.ok_or_else(|| Error::new(format!("`{name}` is null")))
}

/// `pointer` is null or a C string that outlives `'a`.
unsafe fn optional_text<'a>(pointer: *const c_char) -> Result<Option<&'a str>> {
    // SAFETY: the caller's promise.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    text.transpose().map_err(|_| Error::new("a string is not UTF-8"))
}

/// As [`optional_text`].
unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: the caller's promise.
    present(unsafe { optional_text(pointer)? }, name)
}

/// `pointer` is null, or came from [`boxed`] and is not used again.
unsafe fn release<T>(pointer: *mut T) {
    // SAFETY: the caller's promise.
    drop((!pointer.is_null()).then(|| unsafe { Box::from_raw(pointer) }));
}

fn configure(
    script: Option<&mut LanecraftScript>,
    change: impl FnOnce(Script) -> Result<Script>,
) -> bool {
    succeeds(|| {
        let script = &mut present(script, "script")?.0;
        change(script.clone()).map(|changed| *script = changed)
    })
}

/// The message of this thread's last failure, with its source lines. It is valid until the next.
#[unsafe(no_mangle)]
pub extern "C" fn lanecraft_last_error() -> *const c_char {
    LAST_ERROR.with_borrow(|message| message.as_ptr())
}

/// Parses and verifies MLIR text. `name` is what messages call it, and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_module_parse(
    mlir: *const c_char,
    name: *const c_char,
) -> *mut LanecraftModule {
    boxed(|| {
        // SAFETY: both are C strings or null.
        let (mlir, name) = unsafe { (text(mlir, "mlir")?, optional_text(name)?) };
        Module::from_source(Source::new(name.unwrap_or("<payload>"), mlir)).map(LanecraftModule)
    })
}

/// Parses and verifies a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_module_load(path: *const c_char) -> *mut LanecraftModule {
    // SAFETY: it is a C string or null.
    boxed(|| Module::load(unsafe { text(path, "path")? }).map(LanecraftModule))
}

/// Schedules and compiles for this machine from now on. Null and 0 stand for the host's values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_module_set_target(
    module: Option<&mut LanecraftModule>,
    triple: *const c_char,
    cpu: *const c_char,
    vscale: u32,
) -> bool {
    succeeds(|| {
        // SAFETY: both are C strings or null.
        let (triple, cpu) = unsafe { (optional_text(triple)?, optional_text(cpu)?) };
        let target = Target::new(triple, cpu, (vscale > 0).then_some(vscale))?;
        let module = &mut present(module, "module")?.0;
        *module = module.clone().with_target(target);
        Ok(())
    })
}

/// Applies a script.
#[unsafe(no_mangle)]
pub extern "C" fn lanecraft_module_run(
    module: Option<&mut LanecraftModule>,
    script: Option<&LanecraftScript>,
) -> bool {
    succeeds(|| present(module, "module")?.0.run(&present(script, "script")?.0))
}

/// Gives `write` the module in a form that `--emit` names, such as "mlir", "asm" or "so".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_module_emit(
    module: Option<&LanecraftModule>,
    form: *const c_char,
    write: LanecraftWriter,
    user: *mut c_void,
) -> bool {
    succeeds(|| {
        // SAFETY: it is a C string or null.
        let form = Emit::from_str(unsafe { text(form, "form")? }, false).map_err(Error::new)?;
        let (write, bytes) = (present(write, "write")?, present(module, "module")?.0.emit(form)?);
        // SAFETY: the bytes outlive the call.
        unsafe { write(user, bytes.as_ptr().cast(), bytes.len()) };
        Ok(())
    })
}

/// Frees a module. Kernels made from it stay usable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_module_free(module: *mut LanecraftModule) {
    // SAFETY: the caller gives it up.
    unsafe { release(module) }
}

/// A Rhai script from its text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_script_new(rhai: *const c_char) -> *mut LanecraftScript {
    // SAFETY: it is a C string or null.
    boxed(|| Ok(LanecraftScript(Script::new(unsafe { text(rhai, "rhai")? }))))
}

/// A `.rhai` or `.mlir` file, or a script of the built-in library such as "auto".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_script_load(path: *const c_char) -> *mut LanecraftScript {
    // SAFETY: it is a C string or null.
    boxed(|| Script::load(unsafe { text(path, "path")? }).map(LanecraftScript))
}

/// Sets a knob, as `-D name=value` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_script_define(
    script: Option<&mut LanecraftScript>,
    name: *const c_char,
    value: *const c_char,
) -> bool {
    // SAFETY: both are C strings or null.
    configure(script, |script| unsafe {
        Ok(script.define(text(name, "name")?, text(value, "value")?))
    })
}

/// Bounds the script's steps and call depth; 0 stands for the default. It may read only the files
/// under `directory`, or none if that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_script_limit(
    script: Option<&mut LanecraftScript>,
    steps: u64,
    depth: usize,
    directory: *const c_char,
) -> bool {
    configure(script, |script| {
        // SAFETY: it is a C string or null.
        let directory = unsafe { optional_text(directory)? };
        let files = directory.map_or(FileAccess::Denied, |path| FileAccess::Under(path.into()));
        let usual = Limits::default();
        let steps = if steps == 0 { usual.steps } else { steps };
        let depth = if depth == 0 { usual.depth } else { depth };
        Ok(script.limits(Limits { steps, depth, files, ..usual }))
    })
}

/// Gives `write` each line that the script prints. `user` must stay valid while the script is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_script_on_print(
    script: Option<&mut LanecraftScript>,
    write: LanecraftWriter,
    user: *mut c_void,
) -> bool {
    configure(script, |script| {
        let write = present(write, "write")?;
        // SAFETY: the line outlives the call, and the caller keeps `user` valid.
        Ok(script.on_print(move |line| unsafe { write(user, line.as_ptr().cast(), line.len()) }))
    })
}

/// Frees a script.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanecraft_script_free(script: *mut LanecraftScript) {
    // SAFETY: the caller gives it up.
    unsafe { release(script) }
}
