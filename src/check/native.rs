//! Running the changed functions as native code too.

use super::Reference;
use super::compare::Behaviour;
use super::search::Case;
use super::subject::Subject;
use crate::codegen::{Jit, JitOptions};
use crate::diagnostic::Result;
use crate::ir::{Module, UnitId};
use crate::runtime::{Builtin, Output};
use crate::script::finish_and_lower;
use crate::target::Target;

pub struct Native<'a> {
    lowered: Result<Module>,
    target: &'a Target,
    /// Native code has a real clock, so what it computes from that cannot be compared.
    reads_clock: bool,
}

impl<'a> Native<'a> {
    pub fn new(module: &Module, target: &'a Target) -> Self {
        let names = module
            .functions()
            .into_iter()
            .filter_map(|unit| module.symbol_name(module.root_of(unit)));
        let reads_clock = names.filter_map(Builtin::named).any(Builtin::reads_clock);
        let mut lowered = module.clone();
        Self {
            lowered: finish_and_lower(&mut lowered, target).map(|()| lowered),
            target,
            reads_clock,
        }
    }

    pub fn test(
        &self,
        reference: &Reference,
        old: &Subject,
        unit: UnitId,
        name: &str,
    ) -> Result<()> {
        let options = JitOptions { entry: Some(name.into()), check_bounds: true };
        let lowered = self.lowered.as_ref().map_err(Clone::clone)?;
        let function = Jit::new(lowered, self.target, &options)?.function(name)?;
        let (tolerances, output) = (reference.tolerances.for_native_code(), Output::capture());
        let mut difference = |case: &Case| {
            if !case.plan.placements.is_empty() {
                return None;
            }
            let mut arguments = case.arguments.clone();
            // SAFETY: it is compiled with bounds checks.
            let results = unsafe { function.run(&mut arguments, &output) };
            match (results, output.take()) {
                (Err(error), _) => Some(error),
                (Ok(_), _) if self.reads_clock => None,
                (Ok(results), printed) => reference.difference(
                    case,
                    &Behaviour::of_data(results, arguments, printed),
                    &tolerances,
                    None,
                ),
            }
        };
        let verdict = reference.first_difference(old, unit, &mut difference);
        verdict.map_err(|error| error.context(format!("`{name}` differs as native code")))
    }
}
