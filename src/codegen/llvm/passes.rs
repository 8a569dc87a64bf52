//! Which of LLVM's passes run, on what, and in which order.
//!
//! Scheduled code gets a short clean-up, which leaves its loops and vectors as they are. A function
//! that is [marked as a scalar nest](Function::mark_scalar_nest) first gets the loop passes and the
//! vectorizers of `-O3`. They take no float freedom but that of each instruction's own flags.
//!
//! The lists are cut wherever one of the [workarounds](super::workarounds) must come between.

use std::ffi::{CString, c_char};

use inkwell::attributes::AttributeLoc;
use inkwell::llvm_sys::error::{LLVMConsumeError, LLVMErrorRef};
use inkwell::llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};
use inkwell::llvm_sys::target_machine::LLVMTargetMachineRef;
use inkwell::llvm_sys::transforms::pass_builder::LLVMPassBuilderOptionsRef;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::TargetMachine;
use inkwell::values::{AsValueRef, FunctionValue};

use super::{Function, Llvm};

/// Enough for code that is born in SSA form, with its loops rotated and its vectors chosen.
const CLEAN_UP: &str = "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,\
                        loop-mssa(licm),early-cse<memssa>,adce,simplifycfg)";

/// What `-O3` does to a function, less what serves only C. [`CLEAN_UP`] follows.
const LOOP_OPTIMIZER: &str = "early-cse<memssa>,correlated-propagation,simplifycfg,instcombine<no-verify-fixpoint>,\
     reassociate,constraint-elimination,\
     loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm,\
               simple-loop-unswitch<nontrivial>),\
     simplifycfg,instcombine<no-verify-fixpoint>,\
     loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),\
     sroa,mldst-motion,gvn,sccp,bdce,instcombine<no-verify-fixpoint>,jump-threading,\
     correlated-propagation,adce,memcpyopt,dse,loop-mssa(licm),\
     simplifycfg<hoist-common-insts;sink-common-insts>,instcombine<no-verify-fixpoint>,\
     loop(loop-rotate,loop-deletion)";
const VECTORIZERS: [&str; 3] = [
    "loop-vectorize",
    "loop-load-elim,instcombine<no-verify-fixpoint>,\
     simplifycfg<no-keep-loops;hoist-common-insts;sink-common-insts>,slp-vectorizer",
    "vector-combine,instcombine<no-verify-fixpoint>,loop-unroll<O3>,div-rem-pairs",
];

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
    pub(super) fn optimize(&'l self, machine: &TargetMachine, inline: bool) {
        let _span = tracing::info_span!("optimize").entered();
        let inliner = if inline { "function(early-cse),cgscc(inline)," } else { "" };
        let prepare = format!("inferattrs,function(sroa),always-inline,{inliner}globaldce");
        self.run(machine, None, &prepare);
        if self.scalar_nests().next().is_some() {
            self.optimize_scalar_nests(machine);
        }
        self.pin_masked_reads();
        self.run(machine, None, CLEAN_UP);
        self.store_lone_lanes();
        self.permute_bytes();
        self.pin_short_divisions();
        self.hide_mask_fillers();
        self.widen_byte_accesses();
        self.keep_masked_loads_apart();
        self.keep_mask_registers();
    }

    fn scalar_nests(&self) -> impl Iterator<Item = FunctionValue<'l>> {
        self.module.get_functions().filter(|&function| has(function, SCALAR_NEST))
    }

    fn optimize_scalar_nests(&self, machine: &TargetMachine) {
        let _span = tracing::info_span!("optimize scalar nests").entered();
        // The layers of a model repeat the same nests.
        self.run(machine, None, "deadargelim,mergefunc");
        let run = |passes| {
            self.scalar_nests().for_each(|nest| self.run(machine, Some(nest), passes));
            self.pin_masked_reads();
        };
        run(LOOP_OPTIMIZER);
        self.hide_running_extremes(|function| has(function, SCALAR_NEST));
        VECTORIZERS.into_iter().for_each(run);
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
}
