//! Turns affine loops, conditions and accesses into the `scf`, `memref` and `vector` ops that
//! have no rules about their operands.

use super::Range;
use crate::diagnostic::Result;
use crate::dialects::affine::{self, AppliedMap, Extremum};
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::scalar::Combiner;
use crate::dialects::scf::{self, Loop};
use crate::dialects::{memref, vector};
use crate::ir::{Builder, Ir, Op, Type, Value, Values};

/// Replaces an affine op that is not index arithmetic, and returns what stands for it. Any other
/// op is left alone. The affine ops inside a loop may be invalid until they are converted too.
pub fn to_scf(ir: &mut Ir, op: Op) -> Result<Op> {
    let b = &mut ir.before(op);
    let new = match () {
        _ if b.is::<affine::For>(op) => {
            let [lower, upper, step] = build_bounds(b, Loop(op)).map(|all| all[0]);
            let inits = Loop(op).inits(b);
            scf::For::build(b, lower, upper, step, &inits, &b.types(&inits)).0
        }
        _ if let Some(branch) = b.cast::<affine::If>(op) => {
            let values = branch.constraints(b).build_values(b);
            let holds = satisfies(b, branch, &values, Type::INDEX);
            scf::If::build(b, holds, &b.types(b.results(op))).0
        }
        _ if let Some(parallel) = b.cast::<affine::Parallel>(op) => convert_parallel(b, parallel)?,
        _ if let Some(access) = b.cast::<affine::MemoryOp>(op) => convert_access(b, access),
        _ if b.is::<affine::DmaStart>(op) || b.is::<affine::DmaWait>(op) => {
            return Err(b.error(op, format!("`{}` has no meaning on a CPU", b.name(op))));
        }
        _ => return Ok(op),
    };
    for (&from, to) in ir.regions(op).to_vec().iter().zip(ir.regions(new).to_vec()) {
        ir.move_blocks(from, to);
        if let Some(end) = ir.entry(to).map(|block| ir.terminator(block))
            && let Some(end) = ir.cast::<affine::Yield>(end)
        {
            let values = end.values(ir);
            scf::Yield::build(&mut ir.before(end), &values);
            ir.erase(end);
        }
    }
    for (name, attr) in ir.attrs(op).clone().iter() {
        if !ir.def(op).attributes.iter().any(|declared| declared.name == name) {
            ir.set_attr(new, name, attr.clone());
        }
    }
    ir.replace_with(op, new);
    Ok(new)
}

/// Builds the lower bounds, the upper bounds and the steps.
pub fn build_bounds(b: &mut Builder, target: Loop) -> [Values; 3] {
    let mut lists = [const { Values::new_const() }; 3];
    for range in target.axes(b).into_iter().flatten().map(Range::from) {
        let entries = [range.start(b), range.end(b), range.step];
        lists
            .iter_mut()
            .zip(entries)
            .for_each(|(list, entry)| list.push(arith::value_of(b, entry)));
    }
    lists
}

/// Builds the test of `branch`, given the values of its constraints, which have type `ty`.
pub fn satisfies(b: &mut Builder, branch: affine::If, values: &[Value], ty: Type) -> Value {
    let (equalities, zero, mut all) = (branch.condition(b).equalities, arith::zero(b, ty), None);
    for (&value, &is_zero) in values.iter().zip(equalities.iter()) {
        let predicate = if is_zero { CmpIPredicate::Eq } else { CmpIPredicate::Sge };
        let holds = arith::compare(b, value, predicate, zero);
        all = Some(all.map_or(holds, |all| b.value(&arith::ANDI, &[all, holds])));
    }
    all.unwrap_or_else(|| arith::int(b, 1, ty.with_element(Type::I1)))
}

fn convert_parallel(b: &mut Builder, parallel: affine::Parallel) -> Result<Op> {
    let (types, body) = (b.types(b.results(parallel)), b.body(parallel));
    let combiners = parallel
        .reductions(b)
        .into_iter()
        .zip(&types)
        .map(|(kind, ty)| kind.combiner().filter(|_| ty.is_float() || ty.is_signless()));
    let Some(combiners) = combiners.collect::<Option<Vec<Combiner>>>() else {
        return Err(b.error(parallel, "`arith` has no op for one of this loop's reductions"));
    };
    let identity = |(combiner, &ty): (&Combiner, &Type)| arith::splat(b, combiner.identity(ty), ty);
    let inits: Values = combiners.iter().zip(&types).map(identity).collect();
    let lists = build_parallel_bounds(b, Loop(parallel.0));
    if Loop(parallel.0).rank(b) == 0 {
        b.add_argument(body, Type::INDEX);
    }
    let (end, values) = (b.terminator(body), Loop(parallel.0).yielded(b));
    scf::Reduce::create(&mut b.before(end), &values, |b, at, x, y| combiners[at].combine(b, x, y));
    b.erase(end);
    Ok(scf::Parallel::build(b, &lists[0], &lists[1], &lists[2], &inits, &types).0)
}

/// The bounds for an `scf.parallel`, which needs an induction variable even if `old` has none.
pub(super) fn build_parallel_bounds(b: &mut Builder, old: Loop) -> [Values; 3] {
    match old.rank(b) {
        0 => [0, 1, 1].map(|known| [arith::index(b, known)][..].into()),
        _ => build_bounds(b, old),
    }
}

fn convert_access(b: &mut Builder, access: affine::MemoryOp) -> Op {
    let (op, base, indices) = (access.0, access.memref(b), access.subscripts(b).build_values(b));
    match () {
        _ if let Some(store) = b.cast::<affine::Store>(op) => {
            memref::Store::build(b, store.value(b), base, &indices).0
        }
        _ if let Some(store) = b.cast::<affine::VectorStore>(op) => {
            vector::Store::build(b, store.value(b), base, &indices).0
        }
        _ if let Some(load) = b.cast::<affine::VectorLoad>(op) => {
            vector::Load::build(b, base, &indices, b.ty(load.result(b))).0
        }
        _ if let Some(hint) = b.cast::<affine::Prefetch>(op) => {
            let (write, locality, data) =
                (hint.is_write(b), hint.locality_hint(b), hint.is_data_cache(b));
            memref::Prefetch::build(b, base, &indices, write, locality, data).0
        }
        _ => memref::Load::build(b, base, &indices).0,
    }
}

/// Puts the maps of an affine loop, condition or access in normal form, if they are valid in it.
/// `None` if that changes nothing.
pub fn normalize_operands(ir: &mut Ir, op: Op) -> Option<()> {
    let better = |ir: &Ir, old: AppliedMap| {
        Some(old.normalized(ir)).filter(|new| *new != old && new.verify(ir).is_ok())
    };
    if let Some(access) = ir.cast::<affine::MemoryOp>(op) {
        access.set_subscripts(ir, better(ir, access.subscripts(ir))?);
    } else if let Some(branch) = ir.cast::<affine::If>(op) {
        branch.set_constraints(ir, better(ir, branch.constraints(ir))?);
    } else {
        let target = ir.cast::<affine::For>(op)?;
        let (lower, upper, step) = Range::from(Loop(op).axis(ir, 0)?).as_affine(ir)?;
        (lower != target.lower(ir) || upper != target.upper(ir)).then_some(())?;
        target.set_range(ir, lower, upper, step);
    }
    Some(())
}

/// Mends the affine ops in `root` that a change has left with operands that they may not have.
pub fn legalize(ir: &mut Ir, root: impl Into<Op>) -> Result<()> {
    for op in ir.walk(root) {
        let def = ir.def(op);
        let is_valid = |ir: &Ir| def.verify.is_none_or(|verify| verify(ir, op).is_ok());
        if ir.is_erased(op) || !affine::OPS.contains(&def) || is_valid(ir) {
            continue;
        }
        if let Some(apply) = ir.cast::<affine::Apply>(op) {
            let b = &mut ir.before(op);
            let index = apply.applied(b).build_extremum(b, Extremum::Min);
            let value = arith::value_of(b, index);
            ir.replace(op, &[value]);
        } else if normalize_operands(ir, op).is_none() {
            to_scf(ir, op)?;
        }
    }
    Ok(())
}
