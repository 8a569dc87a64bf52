//! What runs the computations: native code with bounds checks, or without LLVM the interpreter.

use crate::diagnostic::Result;
use crate::ir::Module;
use crate::runtime::{Datum, Output};

#[cfg(feature = "llvm")]
pub struct Engine(crate::codegen::Jit);

#[cfg(feature = "llvm")]
impl Engine {
    pub fn new(mut module: Module) -> Result<Self> {
        use crate::codegen::{Jit, JitOptions};
        use crate::transforms;
        let target = crate::target::Target::host();
        module
            .for_units(&module.functions(), |_, ir| {
                transforms::unscheduled::vectorize_unscheduled(ir, ir.root(), &target);
                transforms::hoist::hoist(ir, ir.root())
            })
            .into_iter()
            .try_for_each(|outcome| outcome.map(drop))?;
        crate::lower::lower(&mut module, &target)?;
        Jit::new(&module, &target, &JitOptions { entry: None, check_bounds: true }).map(Self)
    }

    pub fn run(&self, function: &str, arguments: &mut [Datum]) -> Result<Datum> {
        let function = self.0.function(function)?;
        // SAFETY: the code has bounds checks.
        Ok(unsafe { function.run(arguments, &Output::capture()) }?.remove(0))
    }
}

#[cfg(not(feature = "llvm"))]
pub struct Engine(Module);

#[cfg(not(feature = "llvm"))]
impl Engine {
    pub fn new(module: Module) -> Result<Self> {
        Ok(Self(module))
    }

    pub fn run(&self, function: &str, arguments: &mut [Datum]) -> Result<Datum> {
        let options =
            crate::interpreter::Options { output: Output::capture(), ..Default::default() };
        Ok(crate::interpreter::run(&self.0, function, arguments, &options)?.remove(0))
    }
}
