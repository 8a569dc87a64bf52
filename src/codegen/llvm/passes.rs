//! Which of LLVM's passes run, on what, and in which order.
//!
//! Scheduled code gets a short clean-up, which leaves its loops and vectors as they are. A function
//! that is [marked as a scalar nest](Function::mark_scalar_nest) first gets the loop passes and the
//! vectorizers of `-O3`. They take no float freedom but that of each instruction's own flags.
//!
//! LLVM 22's `instcombine` folds `select(m, masked.load(p, m), x)` into a new load at the select,
//! past any store or `free` between the two. So the only user of a masked read is a `freeze`, which
//! no fold looks through. That is restored after every run of passes, and as the vectorizers make
//! masked reads of their own, each of them is the last of its run.

use std::ffi::{CString, c_char};

use inkwell::attributes::AttributeLoc;
use inkwell::llvm_sys::core::{LLVMBuildFreeze, LLVMReplaceAllUsesWith, LLVMSetOperand};
use inkwell::llvm_sys::error::{LLVMConsumeError, LLVMErrorRef};
use inkwell::llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};
use inkwell::llvm_sys::target_machine::LLVMTargetMachineRef;
use inkwell::llvm_sys::transforms::pass_builder::LLVMPassBuilderOptionsRef;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::TargetMachine;
use inkwell::values::{AsValueRef, BasicValue, BasicValueUse, FunctionValue};
use inkwell::values::{InstructionOpcode, InstructionValue};

use super::{Function, Llvm};

/// Enough for code that is born in SSA form, with its loops rotated and its vectors chosen.
const CLEAN_UP: &str = "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,\
                        loop-mssa(licm),early-cse<memssa>,adce,simplifycfg)";

/// What `-O3` does to a function, less what serves only C. [`CLEAN_UP`] follows.
const LOOP_OPTIMIZER: [&str; 4] = [
    "early-cse<memssa>,correlated-propagation,simplifycfg,instcombine<no-verify-fixpoint>,\
     reassociate,constraint-elimination,\
     loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm,\
               simple-loop-unswitch<nontrivial>),\
     simplifycfg,instcombine<no-verify-fixpoint>,\
     loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),\
     sroa,mldst-motion,gvn,sccp,bdce,instcombine<no-verify-fixpoint>,jump-threading,\
     correlated-propagation,adce,memcpyopt,dse,loop-mssa(licm),\
     simplifycfg<hoist-common-insts;sink-common-insts>,instcombine<no-verify-fixpoint>,\
     loop(loop-rotate,loop-deletion)",
    "loop-vectorize",
    "loop-load-elim,instcombine<no-verify-fixpoint>,\
     simplifycfg<no-keep-loops;hoist-common-insts;sink-common-insts>,slp-vectorizer",
    "vector-combine,instcombine<no-verify-fixpoint>,loop-unroll<O3>,div-rem-pairs",
];

const MASKED_READS: [&str; 3] =
    ["llvm.masked.load.", "llvm.masked.gather.", "llvm.masked.expandload."];

/// Attributes of our own, which outlast the merging of equal functions.
const SCALAR_NEST: &str = "lanecraft-scalar-nest";
const INLINE_LATE: &str = "lanecraft-inline-late";

// Declared again as able to unwind, which is how a fatal error leaves them.
unsafe extern "C-unwind" {
    fn LLVMRunPasses(
        module: LLVMModuleRef,
        passes: *const c_char,
        machine: LLVMTargetMachineRef,
        options: LLVMPassBuilderOptionsRef,
    ) -> LLVMErrorRef;
    fn LLVMRunPassesOnFunction(
        function: LLVMValueRef,
        passes: *const c_char,
        machine: LLVMTargetMachineRef,
        options: LLVMPassBuilderOptionsRef,
    ) -> LLVMErrorRef;
}

fn has(function: FunctionValue, attribute: &str) -> bool {
    function.get_string_attribute(AttributeLoc::Function, attribute).is_some()
}

fn users(first: Option<BasicValueUse>) -> impl Iterator<Item = InstructionValue> {
    let uses = std::iter::successors(first, |used| used.get_next_use());
    // SAFETY: only instructions use an intrinsic or the result of an instruction.
    uses.map(|used| unsafe { InstructionValue::new(used.get_user().as_value_ref()) })
}

impl Function<'_> {
    /// Hands the function to the loop optimizer. With `inline`, the outcome replaces its calls.
    pub fn mark_scalar_nest(&self, inline: bool) {
        self.mark("noinline");
        for name in std::iter::once(SCALAR_NEST).chain(inline.then_some(INLINE_LATE)) {
            let attribute = self.ll.context.create_string_attribute(name, "");
            self.raw.add_attribute(AttributeLoc::Function, attribute);
        }
    }
}

impl<'l> Llvm<'l> {
    /// `inline` says whether there are calls that may be worth inlining.
    pub(super) fn optimize(&self, machine: &TargetMachine, inline: bool) {
        let _span = tracing::info_span!("optimize").entered();
        let inliner = if inline { "function(early-cse),cgscc(inline)," } else { "" };
        let prepare = format!("inferattrs,function(sroa),always-inline,{inliner}globaldce");
        self.run(machine, None, &prepare);
        if self.scalar_nests().next().is_some() {
            self.optimize_scalar_nests(machine);
        }
        self.pin_masked_reads();
        self.run(machine, None, CLEAN_UP);
    }

    fn scalar_nests(&self) -> impl Iterator<Item = FunctionValue<'l>> {
        self.module.get_functions().filter(|&function| has(function, SCALAR_NEST))
    }

    fn optimize_scalar_nests(&self, machine: &TargetMachine) {
        let _span = tracing::info_span!("optimize scalar nests").entered();
        // The layers of a model repeat the same nests.
        self.run(machine, None, "deadargelim,mergefunc");
        for passes in LOOP_OPTIMIZER {
            self.scalar_nests().for_each(|nest| self.run(machine, Some(nest), passes));
            self.pin_masked_reads();
            self.order_running_extremes();
        }
        for nest in self.scalar_nests().filter(|&nest| has(nest, INLINE_LATE)) {
            let kept = self.attribute("noinline", 0).get_enum_kind_id();
            nest.remove_enum_attribute(AttributeLoc::Function, kept);
            nest.add_attribute(AttributeLoc::Function, self.attribute("alwaysinline", 0));
        }
        self.run(machine, None, "always-inline");
    }

    /// Runs `passes` on one function, or else on the module.
    fn run(&self, machine: &TargetMachine, function: Option<FunctionValue>, passes: &str) {
        let passes = CString::new(passes).expect("pass names hold no zero");
        let options = PassBuilderOptions::create();
        let (passes, machine, options) =
            (passes.as_ptr(), machine.as_mut_ptr(), options.as_mut_ptr());
        // SAFETY: all four are alive, and an error is consumed once.
        unsafe {
            let error = match function {
                Some(it) => LLVMRunPassesOnFunction(it.as_value_ref(), passes, machine, options),
                None => LLVMRunPasses(self.module.as_mut_ptr(), passes, machine, options),
            };
            if !error.is_null() {
                LLVMConsumeError(error);
                super::machine::report(c"it does not know the optimization passes".as_ptr());
            }
        }
    }

    /// LLVM 22's vectorizer guards a reduction by `maxnum` against NaNs, and can then skip its last
    /// trips. One by `maximumnum`, which also orders the two zeros, needs no guard.
    fn order_running_extremes(&self) {
        let is_running = |call: &InstructionValue| {
            let function = call.get_parent().and_then(|block| block.get_parent());
            let mut sources =
                call.get_operands().flatten().filter_map(|it| it.value()?.as_instruction_value());
            function.is_some_and(|function| has(function, SCALAR_NEST))
                && sources.any(|source| source.get_opcode() == InstructionOpcode::Phi)
        };
        for (name, ty) in [("f32", self.context.f32_type()), ("f64", self.context.f64_type())] {
            for side in ["min", "max"] {
                let Some(old) = self.module.get_function(&format!("llvm.{side}num.{name}")) else {
                    continue;
                };
                let new = self.declare_intrinsic(&format!("{side}imumnum"), &[ty.into()]);
                let [old, new] = [old, new].map(|it| it.as_global_value().as_pointer_value());
                let calls: Vec<_> = users(old.get_first_use()).filter(is_running).collect();
                calls.into_iter().for_each(|call| _ = call.set_operand(2, new));
            }
        }
    }

    /// Makes a `freeze` the only user of each masked read.
    fn pin_masked_reads(&self) {
        let is_read = |intrinsic: &FunctionValue| {
            let name = intrinsic.get_name().to_bytes();
            MASKED_READS.iter().any(|prefix| name.starts_with(prefix.as_bytes()))
        };
        for intrinsic in self.module.get_functions().filter(is_read) {
            let first = intrinsic.as_global_value().as_pointer_value().get_first_use();
            users(first).for_each(|read| self.pin(read));
        }
    }

    fn pin(&self, read: InstructionValue<'l>) {
        absorb_select(read);
        if users(read.get_first_use()).all(|user| user.get_opcode() == InstructionOpcode::Freeze) {
            return;
        }
        self.builder.position_before(&read.get_next_instruction().expect("a call ends no block"));
        // SAFETY: inkwell lacks `freeze`. It has the type of `read`, which it directly follows.
        unsafe {
            let read = read.as_value_ref();
            let frozen = LLVMBuildFreeze(self.builder.as_mut_ptr(), read, c"".as_ptr());
            LLVMReplaceAllUsesWith(read, frozen);
            LLVMSetOperand(frozen, 0, read);
        }
    }
}

/// The safe part of `instcombine`'s fold: a constant or parameter that replaces the lanes that are off becomes
/// the pass-through value, and the read stays where it is.
fn absorb_select(read: InstructionValue) -> Option<()> {
    let [select] = users(read.get_first_use()).collect::<Vec<_>>()[..] else { return None };
    let (mask, other) = (read.get_operand(1)?.value()?, select.get_operand(2)?.value()?);
    let selects_by_mask =
        select.get_opcode() == InstructionOpcode::Select && select.get_operand(0)?.value()? == mask;
    (selects_by_mask && other.as_instruction_value().is_none()).then(|| {
        read.set_operand(2, other);
        select.replace_all_uses_with(&read);
        select.erase_from_basic_block();
    })
}
