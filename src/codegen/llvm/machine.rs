//! Optimizes a module and turns it into machine code, with LLVM's failures as errors.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::null_mut;

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::llvm_sys::LLVMDiagnosticSeverity;
use inkwell::llvm_sys::core::{
    LLVMContextSetDiagnosticHandler, LLVMDisposeMessage, LLVMGetDiagInfoDescription,
    LLVMGetDiagInfoSeverity,
};
use inkwell::llvm_sys::prelude::{LLVMBool, LLVMDiagnosticInfoRef};
use inkwell::llvm_sys::prelude::{LLVMMemoryBufferRef, LLVMModuleRef};
use inkwell::llvm_sys::target_machine::{LLVMCodeGenFileType, LLVMTargetMachineRef};
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::targets::{self, CodeModel, RelocMode};
use inkwell::targets::{TargetMachine, TargetTriple};

use super::Llvm;
use crate::diagnostic::{Error, Result};
use crate::target::Target;

/// LLVM's analyses recurse on the depth of loops and expressions.
const STACK_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Ir,
    Assembly,
    Object,
    /// An object that this process will load.
    ObjectForHost,
}

// Declared again as able to unwind, which is how a fatal error leaves them.
unsafe extern "C-unwind" {
    fn LLVMInstallFatalErrorHandler(handler: extern "C-unwind" fn(*const c_char));
    /// The C API lacks it.
    #[link_name = "_ZN4llvm31install_bad_alloc_error_handlerEPFvPvPKcbES0_"]
    fn install_bad_alloc_error_handler(
        handler: extern "C-unwind" fn(*mut c_void, *const c_char, bool),
        state: *mut c_void,
    );
    fn LLVMTargetMachineEmitToMemoryBuffer(
        machine: LLVMTargetMachineRef,
        module: LLVMModuleRef,
        kind: LLVMCodeGenFileType,
        message: *mut *mut c_char,
        buffer: *mut LLVMMemoryBufferRef,
    ) -> LLVMBool;
}

thread_local! {
    /// The first error that LLVM reported on this thread.
    static REPORTED: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// # Safety
/// `message` is a C string.
pub(super) unsafe fn report(message: *const c_char) {
    // SAFETY: the caller's promise.
    let message = unsafe { CStr::from_ptr(message) }.to_string_lossy();
    REPORTED.with_borrow_mut(|first| _ = first.get_or_insert(message.into()));
}

/// LLVM would exit the process if this returned.
extern "C-unwind" fn on_fatal_error(message: *const c_char) {
    // SAFETY: LLVM passes a C string.
    unsafe { report(message) };
    resume_unwind(Box::new(()));
}

extern "C-unwind" fn on_bad_alloc(_: *mut c_void, _: *const c_char, _: bool) {
    on_fatal_error(c"it ran out of memory".as_ptr());
}

extern "C" fn on_diagnostic(info: LLVMDiagnosticInfoRef, _: *mut c_void) {
    // SAFETY: LLVM passes a live diagnostic, and its description is ours to free.
    unsafe {
        if LLVMGetDiagInfoSeverity(info) == LLVMDiagnosticSeverity::LLVMDSError {
            let description = LLVMGetDiagInfoDescription(info);
            report(description);
            LLVMDisposeMessage(description);
        }
    }
}

fn failure(message: impl std::fmt::Display) -> Error {
    Error::new(format!("LLVM cannot compile this for the target: {message}"))
}

pub(super) fn catch_fatal_errors() {
    // SAFETY: the handlers are plain functions, valid for the life of the process.
    unsafe {
        LLVMInstallFatalErrorHandler(on_fatal_error);
        install_bad_alloc_error_handler(on_bad_alloc, null_mut());
    }
}

fn target_machine(target: &Target, format: Format) -> Result<TargetMachine> {
    super::start();
    let (cpu, features) = if target.cpu == Target::NATIVE {
        let features = TargetMachine::get_host_cpu_features();
        (TargetMachine::get_host_cpu_name().to_string(), features.to_string())
    } else {
        let mut features: Vec<_> = target.features.iter().map(|name| format!("+{name}")).collect();
        if format == Format::ObjectForHost {
            // LLVM knows more of a CPU's extensions than a target lists, such as AMD's SSE4a.
            let host = TargetMachine::get_host_cpu_features().to_string();
            features.extend(host.split(',').filter(|it| it.starts_with('-')).map(String::from));
        }
        (target.cpu.trim_end_matches("-sve").to_owned(), features.join(","))
    };
    let triple = TargetTriple::create(&target.triple());
    let (level, relocation) = (OptimizationLevel::Default, RelocMode::PIC);
    targets::Target::from_triple(&triple)
        .map_err(failure)?
        .create_target_machine(&triple, &cpu, &features, level, relocation, CodeModel::Small)
        .ok_or_else(|| failure("it has no such machine"))
}

/// Has `build` fill a module, and gives that module in `format` with what `build` returned.
/// `inline` says whether there are calls that may be worth inlining.
pub fn compile<T>(
    target: &Target,
    format: Format,
    inline: bool,
    build: impl for<'l> FnOnce(&'l Llvm<'l>) -> Result<T>,
) -> Result<(Vec<u8>, T)> {
    let owned = (target_machine(target, format)?, Context::create());
    let (machine, context) = &owned;
    // SAFETY: the handler uses no state of the context's.
    unsafe { LLVMContextSetDiagnosticHandler(context.raw(), Some(on_diagnostic), null_mut()) };
    let job = || {
        let (builder, module) = (context.create_builder(), context.create_module("lanecraft"));
        module.set_triple(&machine.get_triple());
        module.set_data_layout(&machine.get_target_data().get_data_layout());
        let ll = Llvm {
            context,
            module: ManuallyDrop::new(module),
            builder: &builder,
            target,
            lines: RefCell::default(),
        };
        let extra = tracing::info_span!("emit LLVM IR").in_scope(|| build(&ll));
        ll.finish_line_table();
        let extra = extra?;
        ll.module.verify().map_err(failure)?;
        ll.optimize(machine, inline);
        Ok((ll.write(machine, format), extra))
    };
    let outcome = catch_unwind(AssertUnwindSafe(|| stacker::grow(STACK_BYTES, job)));
    match (outcome, REPORTED.take()) {
        (Ok(outcome), None) => outcome,
        (Ok(_), Some(message)) => Err(failure(message)),
        (Err(_), Some(message)) => {
            // LLVM was stopped halfway through a change, so its objects cannot be freed.
            std::mem::forget(owned);
            Err(failure(message))
        }
        (Err(panic), None) => resume_unwind(panic),
    }
}

impl Llvm<'_> {
    fn write(&self, machine: &TargetMachine, format: Format) -> Vec<u8> {
        let _span = tracing::info_span!("select instructions").entered();
        let kind = match format {
            Format::Ir => return self.module.to_string().into_bytes(),
            Format::Assembly => LLVMCodeGenFileType::LLVMAssemblyFile,
            Format::Object | Format::ObjectForHost => LLVMCodeGenFileType::LLVMObjectFile,
        };
        machine.set_asm_verbosity(format == Format::Assembly);
        let (machine, module) = (machine.as_mut_ptr(), self.module.as_mut_ptr());
        let (mut message, mut buffer) = (null_mut(), null_mut());
        // SAFETY: LLVM sets `message` on failure and `buffer` otherwise; both are ours to free.
        unsafe {
            if LLVMTargetMachineEmitToMemoryBuffer(machine, module, kind, &mut message, &mut buffer)
                != 0
            {
                report(message);
                LLVMDisposeMessage(message);
                return vec![];
            }
            MemoryBuffer::new(buffer).as_slice().to_vec()
        }
    }
}
