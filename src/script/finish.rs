//! From a scheduled module to what code generation takes: the finishing script, then legalization.

use std::sync::Arc;

use super::engine::{self, Limits, Session, Settings};
use super::{Handle, Payload};
use crate::diagnostic::Result;
use crate::dialects::machine;
use crate::ir::{Ir, Module};
use crate::lower;
use crate::target::Target;

/// Runs the built-in script `finish` on the functions that need it, and lowers all of them. No
/// transaction that is open in `module` can be rolled back afterwards.
pub fn finish_and_lower(module: &mut Module, target: &Target) -> Result<()> {
    let _span = tracing::info_span!("lower").entered();
    lower::fix_vscale(module, target);
    if module.functions().iter().any(|&unit| !machine::is_finished(module.unit(unit))) {
        run_script(module, target)?;
    }
    lower::lower(module, target)
}

fn run_script(module: &mut Module, target: &Target) -> Result<()> {
    let mut placeholder = Ir::new(module.outer().source().clone());
    placeholder.create(module.outer().spec(module.outer().root()), 0);
    let root = Handle::root(Payload::new(Module::new(placeholder), Arc::new(target.clone())));
    root.payload.borrow_mut().is_verified_later = true;
    let swap = |module: &mut Module| std::mem::swap(module, &mut root.payload.borrow_mut().module);
    swap(module);
    let script = engine::built_in("finish").expect("the library has it");
    let limits = Limits { ops: usize::MAX, ..Limits::default() };
    let outcome =
        Session::new(root.clone(), Settings { limits, ..Settings::default() }).run(&script);
    swap(module);
    // The user did not ask for these lines, and cannot mend them.
    outcome.map_err(|error| error.without_places_in(&script))
}
