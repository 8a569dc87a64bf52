//! Loads objects into this process, and finds the functions that they call.

use std::ffi::{CStr, CString, OsStr, c_void};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::Once;

use inkwell::llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use inkwell::llvm_sys::error::{
    LLVMConsumeError, LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage,
};
use inkwell::llvm_sys::orc2::lljit::{
    LLVMOrcCreateLLJIT, LLVMOrcDisposeLLJIT, LLVMOrcLLJITAddObjectFile,
    LLVMOrcLLJITGetExecutionSession, LLVMOrcLLJITGetMainJITDylib, LLVMOrcLLJITLookup,
    LLVMOrcLLJITMangleAndIntern, LLVMOrcLLJITRef,
};
use inkwell::llvm_sys::orc2::{
    LLVMJITEvaluatedSymbol, LLVMJITSymbolFlags, LLVMOrcAbsoluteSymbols, LLVMOrcCSymbolMapPair,
    LLVMOrcExecutionSessionSetErrorReporter, LLVMOrcJITDylibDefine,
};

use super::call::Entry;
use crate::codegen::arena;
use crate::codegen::part::{Compiled, Mode};
use crate::codegen::plan::Plan;
use crate::codegen::threads::{self, OPENMP};
use crate::codegen::weights::WEIGHTS;
use crate::diagnostic::{Error, Result};
use crate::dialects::func::Func;
use crate::ir::{Ir, Type};
use crate::runtime::{Builtin, Storage};

/// What the dynamic loader would call in a library.
type Hook = unsafe extern "C" fn();

pub struct Loader {
    session: LLVMOrcLLJITRef,
    weights: Option<Storage>,
    /// Frees the arenas of the code, if it has any.
    clear: Option<Hook>,
}

// SAFETY: an ORC session locks its own state.
unsafe impl Send for Loader {}
unsafe impl Sync for Loader {}

/// # Safety
/// `error` is null, or an error that nothing has consumed.
unsafe fn check(error: LLVMErrorRef) -> Result<()> {
    if error.is_null() {
        return Ok(());
    }
    // SAFETY: the message is a C string that is ours to free.
    unsafe {
        let message = LLVMGetErrorMessage(error);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(message);
        Err(Error::new(format!("cannot load the native code: {text}")))
    }
}

/// ORC would print these. The look-up that caused one fails as well.
extern "C" fn ignore(_: *mut c_void, error: LLVMErrorRef) {
    // SAFETY: the reporter owns the error.
    unsafe { LLVMConsumeError(error) };
}

/// Loads a system library for good, with its symbols open to all code.
fn open(library: impl AsRef<Path>) -> Option<*mut c_void> {
    let name = CString::new(library.as_ref().as_os_str().as_bytes()).ok()?;
    // SAFETY: only the system's math, compiler support and OpenMP libraries are opened.
    let handle = unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_NOW | libc::RTLD_GLOBAL) };
    (!handle.is_null()).then_some(handle)
}

/// The OpenMP runtime of the process or the system, or else the one that a package has put beside
/// the file that this code is in. Two of them would compete for the cores.
fn open_openmp() -> Option<*mut c_void> {
    open(OPENMP).or_else(|| {
        let mut found = MaybeUninit::uninit();
        // SAFETY: a success fills in the record, with a name that lives as long as this code.
        let own_file = unsafe {
            (libc::dladdr(open_openmp as *const c_void, found.as_mut_ptr()) != 0).then_some(())?;
            Path::new(OsStr::from_bytes(CStr::from_ptr(found.assume_init().dli_fname).to_bytes()))
        };
        // A relative name would be taken from the working directory.
        open(own_file.is_absolute().then(|| own_file.with_file_name(OPENMP))?)
    })
}

/// LLVM's code calls these, and a host that has loaded us as a plugin may keep them out of sight.
fn open_support_libraries() {
    static OPEN: Once = Once::new();
    OPEN.call_once(|| _ = ["libm.so.6", "libgcc_s.so.1"].map(open));
}

impl Loader {
    pub fn new(plan: &Plan, parts: &[Compiled], mode: Mode) -> Result<Self> {
        let _span = tracing::info_span!("load").entered();
        crate::codegen::llvm::start();
        open_support_libraries();
        if plan.has_threads && open_openmp().is_none() {
            return Err(Error::new(format!("threads need the OpenMP runtime, {OPENMP}"))
                .help("on Debian it is in the package `libgomp1`"));
        }
        // SAFETY: the session is used only once it exists, and takes each buffer for its own.
        unsafe {
            let mut jit = null_mut();
            check(LLVMOrcCreateLLJIT(&mut jit, null_mut()))?;
            let mut loader = Self { session: jit, weights: None, clear: None };
            loader.map_weights(plan)?;
            let session = LLVMOrcLLJITGetExecutionSession(jit);
            LLVMOrcExecutionSessionSetErrorReporter(session, ignore, null_mut());
            for Compiled { code, .. } in parts {
                let (start, name) = (code.as_ptr().cast(), c"lanecraft".as_ptr());
                let object = LLVMCreateMemoryBufferWithMemoryRangeCopy(start, code.len(), name);
                check(LLVMOrcLLJITAddObjectFile(jit, LLVMOrcLLJITGetMainJITDylib(jit), object))?;
            }
            let hook = |name| {
                loader
                    .address(&plan.shared_name(name))
                    .map(|it| std::mem::transmute::<usize, Hook>(it))
            };
            if plan.has_threads {
                static START: Once = Once::new();
                let start = hook(threads::START)?;
                START.call_once(|| start());
            }
            loader.clear = plan.needs_arena(mode).then(|| hook(arena::CLEAR)).transpose()?;
            Ok(loader)
        }
    }

    fn map_weights(&mut self, plan: &Plan) -> Result<()> {
        if plan.weights.bytes == 0 {
            return Ok(());
        }
        let block = self.weights.insert(Storage::in_huge_pages(plan.weights.bytes)?).bytes_mut();
        for &(offset, elements) in &plan.weights.pieces {
            elements.copy_to(&mut block[offset..][..elements.byte_count()]);
        }
        let name = CString::new(plan.shared_name(WEIGHTS)).expect("shared names are plain");
        let flags = LLVMJITSymbolFlags { GenericFlags: 0, TargetFlags: 0 };
        let place = LLVMJITEvaluatedSymbol { Address: block.as_mut_ptr() as u64, Flags: flags };
        // SAFETY: the session is alive. The unit takes the name, and the library takes the unit.
        unsafe {
            let name = LLVMOrcLLJITMangleAndIntern(self.session, name.as_ptr());
            let unit =
                LLVMOrcAbsoluteSymbols(&mut LLVMOrcCSymbolMapPair { Name: name, Sym: place }, 1);
            check(LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(self.session), unit))
        }
    }

    /// The entry called `name`, which is valid while the loader is.
    pub fn entry(&self, name: &str) -> Result<Entry> {
        // SAFETY: `abi` gives every entry this signature.
        self.address(name).map(|address| unsafe { std::mem::transmute::<usize, Entry>(address) })
    }

    fn address(&self, name: &str) -> Result<usize> {
        let (name, mut address) = (CString::new(name).expect("our symbols have plain names"), 0);
        // SAFETY: the session is alive.
        unsafe { check(LLVMOrcLLJITLookup(self.session, &mut address, name.as_ptr()))? };
        Ok(address as usize)
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        // SAFETY: no function outlives its loader. Nothing can be done about a failure.
        unsafe {
            self.clear.inspect(|clear| clear());
            check(LLVMOrcDisposeLLJIT(self.session)).ok();
        }
    }
}

/// The runtime's function that the declaration `func` stands for, if it has the name of one.
pub fn built_in(ir: &Ir, func: Func) -> Result<Option<Builtin>> {
    let builtin = Builtin::named(&func.sym_name(ir));
    if builtin.is_some_and(|builtin| !builtin.accepts(func.function_type(ir))) {
        return Err(ir.error(func, "the built-in function of this name has another type"));
    }
    Ok(builtin)
}

/// The functions of C's math library that take and give only numbers, by their `double` names.
const MATH_FUNCTIONS: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh \
    erf erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod hypot j0 j1 lgamma log log10 \
    log1p log2 logb nearbyint nextafter pow remainder rint round roundeven sin sinh sqrt tan tanh \
    tgamma trunc y0 y1";

fn is_math_function(ir: &Ir, func: Func, name: &str) -> bool {
    let mut types = func.inputs(ir).iter().chain(func.outputs(ir));
    func.outputs(ir).len() == 1
        && types.all(|ty| [Type::F32, Type::F64].contains(ty))
        && MATH_FUNCTIONS.split(' ').any(|known| matches!(name.strip_prefix(known), Some("" | "f")))
}

/// The address of the C function `name`, which `func` declares.
pub fn address_of(ir: &Ir, func: Func, name: &str, mode: Mode) -> Result<usize> {
    open_support_libraries();
    // SAFETY: a look-up by a C string, which runs none of the code that it finds.
    let find = |name: CString| unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) };
    let Some(address) = CString::new(name).ok().map(find).filter(|found| !found.is_null()) else {
        let error =
            ir.error(func, format!("nothing defines the function `{}`", name.escape_debug()));
        return Err(error.help("give it a body, or use `--emit obj` and link with its definition"));
    };
    if mode.checks_bounds() && !is_math_function(ir, func, name) {
        let error = ir.error(func, format!("`{name}` is C code, whose accesses cannot be checked"));
        return Err(error.help("to call it, use `--unchecked`, or `compile_unchecked` in a host"));
    }
    Ok(address as usize)
}
