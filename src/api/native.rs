//! The native engine behind a kernel.

use crate::codegen::{Function, Jit, JitOptions};
use crate::diagnostic::Result;
use crate::ir::{Module, Type};
use crate::runtime::{Datum, Output};
use crate::target::Target;

/// Code that is bounds-checked, or whose callers have shown or promised that it need not be.
#[derive(Clone)]
pub struct Native(Function);

impl Native {
    pub fn new(lowered: &Module, target: &Target, name: &str, check_bounds: bool) -> Result<Self> {
        let options = JitOptions { entry: Some(name.into()), check_bounds };
        Jit::new(lowered, target, &options)?.function(name).map(Self)
    }

    pub fn may_write(&self, position: usize) -> bool {
        self.0.writes(position)
    }

    /// Keeps those of the `inputs` that are tensors as they are.
    pub fn run(
        &self,
        inputs: &[Type],
        arguments: &mut [Datum],
        output: &Output,
    ) -> Result<Vec<Datum>> {
        let at_risk = (0..inputs.len()).filter(|&at| inputs[at].is_tensor() && self.may_write(at));
        let saved: Vec<(usize, Datum)> = at_risk.map(|at| (at, arguments[at].clone())).collect();
        // SAFETY: see the type's comment.
        let results = unsafe { self.0.run(arguments, output) };
        saved.into_iter().for_each(|(at, datum)| arguments[at] = datum);
        results
    }

    pub fn function(&self) -> &Function {
        &self.0
    }
}
