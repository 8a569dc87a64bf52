//! Computes at compile time what depends only on constants.
//!
//! 1. [`simplify`] does what needs no code: it folds integers and retypes reshaped constants.
//! 2. [`select`] chooses the values to store, so that no constant grows much.
//! 3. Each of those is an [`Excerpt`] whose inputs are stored constants. Equal excerpts, as from
//!    the layers of a network, share one function, and [`engine`] compiles all in one go.
//! 4. They run in source order, and each result becomes an `arith.constant`.
//!
//! The code is what lowering makes of the same ops for this machine, and the result of no op
//! depends on the target. What fails here is left, to fail at run time if it is reached.

mod engine;
mod select;
mod simplify;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use self::engine::Engine;
use self::select::Graph;
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::{arith, builtin, tensor};
use crate::ir::{Attr, Dense, Ir, Module, Op, OpRef, OpSpec, Point, UnitId, Value};
use crate::runtime::{Array, Datum};
use crate::transforms::excerpt::Excerpt;

/// A value to compute, by the function with this number.
struct Job {
    unit: UnitId,
    excerpt: Excerpt,
    function: usize,
}

/// Replaces by constants the values in `roots` that depend only on constants and are worth
/// storing. Says whether anything changed.
pub fn evaluate_constants(module: &mut Module, roots: &[OpRef]) -> Result<bool> {
    let named_before = module.named_resources();
    let (mut changed, mut jobs, mut spent) = (false, vec![], vec![]);
    let mut functions = IndexMap::new();
    for &OpRef { unit, op: root } in roots {
        changed |= simplify::simplify(module, unit, root);
        let ir = module.unit(unit);
        let graph = Graph::new(module, ir, root);
        for excerpt in graph.excerpts() {
            let entry = functions.entry(excerpt.fingerprint(ir));
            let function = entry.index();
            entry.or_insert_with(|| function_for(ir, &excerpt, function));
            jobs.push(Job { unit, excerpt, function });
        }
        spent.push((unit, graph.into_ops()));
    }
    let done = run_all(module, &jobs, functions.into_values().collect())?;
    changed |= !done.is_empty();
    for (unit, ops) in spent {
        for op in ops.into_iter().rev().filter(|_| changed) {
            // An assertion goes only once it has held.
            let ir = module.unit(unit);
            if ir.is_unused(op)
                && (done.contains(&OpRef { unit, op }) || effects::is_removable(ir, op))
            {
                module.unit_mut(unit).erase(op);
            }
        }
    }
    let named = module.named_resources();
    named_before.difference(&named).for_each(|name| module.remove_resource(name));
    Ok(changed)
}

fn name(function: usize) -> String {
    format!("constant_{function}")
}

fn function_for(ir: &Ir, excerpt: &Excerpt, number: usize) -> Ir {
    let mut function = excerpt.to_function(ir, &name(number));
    // What is left undefined must not be whatever the compiler's own memory held.
    for empty in function.find::<tensor::Empty>(function.root()) {
        let ty = function.ty(function.result(empty));
        let zeros = arith::zero(&mut function.before(empty), ty);
        function.replace(empty, &[zeros]);
    }
    function
}

fn module_of(functions: Vec<Ir>) -> Module {
    let mut outer = Ir::default();
    let root = outer.create(OpSpec::new(builtin::Module::DEF), 0);
    let body = outer.add_block(outer.regions(root)[0], &[]);
    let mut module = Module::new(outer);
    for function in functions {
        module.add_function(function, Point::End(body));
    }
    module
}

/// Stores the results of the jobs that succeed, and gives their ops.
fn run_all(module: &mut Module, jobs: &[Job], functions: Vec<Ir>) -> Result<FxHashSet<OpRef>> {
    let mut done = FxHashSet::default();
    if jobs.is_empty() {
        return Ok(done);
    }
    let engine = Engine::new(module_of(functions))?;
    let _span = tracing::info_span!("evaluate").entered();
    let mut results = FxHashMap::default();
    for Job { unit, excerpt, function } in jobs {
        let input = |&value: &Value| {
            let stored = module.unit(*unit).constant(value);
            argument(module, stored.as_ref().or_else(|| results.get(&(*unit, value)))?)
        };
        let Some(mut arguments) = excerpt.inputs.iter().map(input).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let Ok(result) = engine.run(&name(*function), &mut arguments) else { continue };
        let (value, ir) = (excerpt.outputs[0], module.unit_mut(*unit));
        let constant = match result {
            Datum::Scalar(bits, ty) => Attr::from_bits(bits, ty),
            Datum::Vector(array) | Datum::Array(array) => {
                Dense::from_bytes(ir.ty(value), array.bytes().to_vec()).into()
            }
        };
        store(ir, value, constant.clone());
        results.insert((*unit, value), constant);
        done.extend(excerpt.ops.iter().map(|&op| OpRef { unit: *unit, op }));
    }
    Ok(done)
}

fn argument(module: &Module, constant: &Attr) -> Option<Datum> {
    let ty = constant.ty()?;
    let datum = match constant.splat_bits() {
        Some(bits) if ty.is_scalar() => Datum::Scalar(bits, ty),
        Some(bits) => {
            Array::from_scalars(ty.shape(), ty.element(), std::iter::repeat(bits)).ok()?.into()
        }
        None => {
            let mut array = Array::zeroed(ty.shape(), ty.element()).ok()?;
            module.elements(constant)?.copy_to(array.bytes_mut());
            array.into()
        }
    };
    Some(datum)
}

/// Gives the users of the result `value` a constant in its place.
fn store(ir: &mut Ir, value: Value, constant: Attr) {
    let op: Op = ir.defining_op(value).expect("an argument is no constant");
    let new = arith::Constant::build(&mut ir.before(op), constant);
    ir.replace_uses(value, ir.result(new));
    if ir.results(op).len() == 1 {
        ir.forward(op, &[new.0]);
    }
}
