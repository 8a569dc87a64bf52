//! One LLVM module: the functions and globals of one part of a [`Plan`].

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::checks::Buffer;
use super::function::{Emitter, line_of};
use super::host::Request;
use super::llvm::{self, Format, Function, Linkage, Llvm, Signature, Ty, Val};
use super::plan::{Plan, Symbol};
use super::{abi, arena, kernels, ops, threads, types};
use crate::diagnostic::Result;
use crate::dialects::func::Func;
use crate::dialects::memref::Global;
use crate::ir::{Ir, Op, Type, Value};
use crate::pool;
use crate::target::Target;

/// LLVM's time grows faster than a function does, so larger ones than this are not optimized.
const MAX_OPTIMIZED_OPS: usize = 30_000;

/// Who runs the code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A C program. A failure prints a message and aborts.
    Library,
    /// This process. Every function first takes a pointer to the [`Host`](super::host::Host), and
    /// a failure returns through all of them.
    Jit { check_bounds: bool },
}

impl Mode {
    pub fn is_jit(self) -> bool {
        self != Self::Library
    }

    pub fn checks_bounds(self) -> bool {
        self == Self::Jit { check_bounds: true }
    }

    /// What generated code keeps for a value: its C fields, and under bounds checks a memref's
    /// [`Buffer`].
    pub fn parts(self, ty: Type) -> Vec<Ty> {
        let mut parts = types::fields(ty);
        if ty.is_memref() && self.checks_bounds() {
            parts.extend(Buffer::PARTS);
        }
        parts
    }

    /// How generated functions call each other.
    pub fn signature(self, inputs: &[Type], results: &[Type]) -> Signature {
        let flatten = |types: &[Type]| types.iter().flat_map(|&ty| self.parts(ty)).collect();
        let host = Vec::from_iter(self.is_jit().then_some(Ty::POINTER));
        Signature { inputs: [host, flatten(inputs)].concat(), results: flatten(results) }
    }
}

/// A compiled part.
pub struct Compiled {
    pub code: Vec<u8>,
    /// What its code may ask of the host, by number.
    pub requests: Vec<Request>,
    /// As in [`Part`].
    pub frame_bytes: i64,
}

pub struct Part<'a, 'l> {
    pub ll: &'l Llvm<'l>,
    pub plan: &'a Plan<'a>,
    pub mode: Mode,
    /// Its position among the parts.
    pub number: usize,
    /// Under the JIT, about the most that the fixed frames of all its functions take together.
    pub frame_bytes: i64,
    /// Both by position in the plan.
    pub functions: FxHashMap<usize, Function<'l>>,
    pub globals: FxHashMap<usize, Val<'l>>,
    pub requests: RefCell<Vec<Request>>,
}

/// An object for each of the plan's [parts](Plan::parts).
pub fn compile_all(plan: &Plan, target: &Target, mode: Mode) -> Result<Vec<Compiled>> {
    abi::require_wide_index(plan.module)?;
    let format = if mode.is_jit() { Format::ObjectForHost } else { Format::Object };
    let one = |(number, members): (usize, Vec<usize>)| {
        compile(plan, (number, &members), target, mode, format)
    };
    pool::map(plan.parts().into_iter().enumerate(), one).into_iter().collect()
}

pub fn compile(
    plan: &Plan,
    (number, members): (usize, &[usize]),
    target: &Target,
    mode: Mode,
    format: Format,
) -> Result<Compiled> {
    let is_called = |symbol: &Symbol| {
        symbol.is_used
            && !symbol.is_kernel
            && plan.module.unit(symbol.at.unit).is::<Func>(symbol.at.op)
    };
    let has_calls = members.iter().any(|&member| is_called(&plan.symbols[member]));
    let measured = members.iter().filter(|_| mode.is_jit()).map(|&member| &plan.symbols[member]);
    let frame = |it: &Symbol| it.buffer_bytes + spill_bytes(plan.module.unit(it.at.unit), it.at.op);
    let frame_bytes = measured.map(frame).sum();
    let (code, requests) = llvm::compile(target, format, has_calls, |ll| {
        // In a listing the directives would only be in the way.
        if !mode.is_jit() && format == Format::Object {
            ll.add_line_table(&plan.module.outer().source().name);
        }
        let (functions, globals, requests) = Default::default();
        let mut part = Part { ll, plan, mode, number, frame_bytes, functions, globals, requests };
        if members.contains(&0) && plan.needs_arena(mode) {
            arena::define_runtime(&part);
        }
        if members.contains(&0) && plan.has_threads {
            threads::define_runtime(&part);
        }
        members.iter().try_for_each(|&member| part.declare(member))?;
        members.iter().try_for_each(|&member| part.define(member))?;
        Ok(part.requests.take())
    })
    .map_err(|error| match members.first().map(|&member| plan.symbols[member].at) {
        // LLVM's own errors have no place.
        Some(at) if error.labels().is_empty() => {
            let label = if members.len() > 1 { "in this or a later function" } else { "" };
            error.at(plan.module.unit(at.unit).span(at.op), label)
        }
        _ => error,
    })?;
    Ok(Compiled { code, requests, frame_bytes })
}

/// What `function` spills if that is each value, and one wider than a register for each use.
fn spill_bytes(ir: &Ir, function: Op) -> i64 {
    const WIDEST_REGISTER: i64 = 64;
    let bytes = |&value: &Value| types::spill_bytes(ir.ty(value));
    let spilled = |op| {
        let wide = ir.operands(op).iter().map(bytes).filter(|&bytes| bytes > WIDEST_REGISTER);
        ir.results(op).iter().map(bytes).chain(wide).sum::<i64>()
    };
    ir.descendants(function).map(spilled).sum()
}

impl Part<'_, '_> {
    /// Adds hand-written LLVM IR, in which `$.` stands for the prefix of [shared names](Plan::shared_name).
    pub fn link_runtime(&self, text: &str) {
        self.ll.link_text(&text.replace("$.", &self.plan.shared_name("")));
    }

    /// A name for what stays inside the object, which is none of LLVM's or the C library's.
    pub fn private_name(&self, position: usize) -> String {
        if self.plan.symbols[position].is_kernel {
            return self.plan.shared_name(&format!("kernel.{position}"));
        }
        let name = self.plan.name(&self.plan.symbols[position]);
        format!("{}.{position}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
            .replace("llvm.", "llvm_.")
    }

    /// Refuses, at `op`, a type that this code cannot hold.
    pub fn require_supported(&self, ir: &Ir, op: Op, ty: Type) -> Result<()> {
        types::require_supported(ir, op, ty, self.ll.target)
    }

    fn declare(&mut self, position: usize) -> Result<()> {
        let symbol = &self.plan.symbols[position];
        let ir = self.plan.module.unit(symbol.at.unit);
        let Some(func) = ir.cast::<Func>(symbol.at.op) else {
            let address = ops::globals::define(self, position, Global(symbol.at.op))?;
            self.globals.insert(position, address);
            return Ok(());
        };
        for &ty in func.inputs(ir).iter().chain(func.outputs(ir)) {
            self.require_supported(ir, func.0, ty)?;
        }
        let mut signature = self.mode.signature(func.inputs(ir), func.outputs(ir));
        let (host, mut linkage) = (usize::from(self.mode.is_jit()), Linkage::Internal);
        if symbol.is_kernel {
            let (parts, passed) = (
                signature.inputs.split_off(host),
                kernels::passed_parts(self.mode, func.inputs(ir)),
            );
            signature.inputs.extend(kernels::only_passed(parts, &passed));
            linkage = Linkage::Hidden;
        }
        let function = self.ll.function(&self.private_name(position), signature, linkage);
        if symbol.ops > MAX_OPTIMIZED_OPS {
            function.mark("optnone");
            function.mark("noinline");
        } else if func.no_inline(ir).is_some() || symbol.is_kernel {
            function.mark("noinline");
        } else if !symbol.is_used {
            function.mark("alwaysinline");
        }
        // The host makes sure of what it passes, but a call in the payload may break the promise.
        let is_trusted = !(symbol.is_used && self.mode.checks_bounds());
        let mut parameter = host;
        for (index, &ty) in func.inputs(ir).iter().enumerate() {
            if is_trusted && ty.is_memref() && ty.is_ranked() && abi::is_noalias(ir, func, index) {
                function.mark_noalias(parameter + 1);
            }
            parameter += kernels::passed_parts(self.mode, &[ty])
                .iter()
                .filter(|&&it| it || !symbol.is_kernel)
                .count();
        }
        self.functions.insert(position, function);
        Ok(())
    }

    fn define(&self, position: usize) -> Result<()> {
        let Some(function) = self.functions.get(&position) else { return Ok(()) };
        let symbol = &self.plan.symbols[position];
        self.ll.set_line(|| line_of(self.plan.module.unit(symbol.at.unit), symbol.at.op));
        let (mut emitter, mut arguments) = Emitter::begin(self, symbol, function);
        let func = Func(symbol.at.op);
        if func.is_declaration(emitter.ir) {
            return abi::import(&mut emitter, func, &arguments);
        }
        if symbol.is_kernel {
            // Binding the arguments replaces the zeros by what the types say.
            let mut given = arguments.into_iter();
            let passed = kernels::passed_parts(self.mode, func.inputs(emitter.ir)).into_iter();
            arguments = passed
                .filter_map(|it| if it { given.next() } else { Some(self.ll.index(0)) })
                .collect();
        }
        emitter.body(func, &arguments)?;
        if symbol.is_exported { abi::export(self, position, function) } else { Ok(()) }
    }
}
