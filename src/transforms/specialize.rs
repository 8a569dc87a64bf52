//! Gives code one copy for each range that a size may lie in, chosen at run time. Value bounds
//! then know each copy's range, so each can have a schedule of its own.

use crate::analysis::dependence;
use crate::diagnostic::Result;
use crate::dialects::affine;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::scf::{self, Loop};
use crate::ir::{Builder, Ir, Op, Traits, Value, ValueMap, Values};
use crate::transforms::materialize::build_sum;
use crate::transforms::structured::arguments::as_structured;

/// Each case is one more level of nesting, and one more copy.
const MOST_CASES: usize = 32;

/// Makes the body of loop `op` branch on how far the induction variable is from the upper bound:
/// further than all of `distances`, or within one of them and further than the next smaller.
/// Handles to ops in the body then name a copy for each case, the furthest first.
pub fn specialize(ir: &mut Ir, op: Op, distances: &[i64]) -> Result<()> {
    let Some(at) = ir.cast::<scf::For>(op).filter(|_| Loop(op).axis(ir, 0).is_some()) else {
        return Err(ir.error(op, format!("needs an `scf.for` over indices, not `{}`", ir.name(op))));
    };
    let distances = descending(ir, op, distances)?;
    let (originals, end) = (ir.body_ops(at.body(ir)), ir.terminator(at.body(ir)));
    let b = &mut ir.before(end);
    let left = affine::sub(b, at.upper_bound(b).into(), at.induction(b).into());
    let cases =
        Cases { originals, yielded: at.yielded(b), size: arith::value_of(b, left), copies: vec![] };
    let results = cases.replace_originals(b, &distances);
    ir.set_operands(end, &results);
    Ok(())
}

/// Makes structured `op` branch likewise on the extent of its loop `along`. With `producers`, the
/// tensors that only it needs are computed in each branch too, to be fused with it there.
pub fn specialize_size(
    ir: &mut Ir,
    op: Op,
    along: usize,
    sizes: &[i64],
    producers: bool,
) -> Result<()> {
    let (structured, sizes) = (as_structured(ir, op)?, descending(ir, op, sizes)?);
    if along >= structured.loop_count(ir) {
        return Err(ir.error(
            op,
            format!("the op has {} loops, and no loop {along}", structured.loop_count(ir)),
        ));
    }
    let b = &mut ir.before(op);
    let extent = structured.loop_sizes(b)[along];
    let size = arith::value_of(b, extent);
    let originals = if producers { with_own_producers(ir, op) } else { vec![op] };
    branch_on(ir, op, originals, size, &sizes);
    Ok(())
}

/// Makes loop `op` branch on the distance of a dependence that only run time tells: at least
/// `lanes`, shorter, or none that is positive.
pub fn specialize_distance(ir: &mut Ir, op: Op, lanes: usize) -> Result<()> {
    let Some(distance) =
        ir.cast::<Loop>(op).and_then(|target| dependence::open_distance(ir, target))
    else {
        let message =
            "needs a loop that loads what it stores, at a distance that only run time tells";
        return Err(ir
            .error(op, message)
            .help("`widen_subscripts` and `hoist_invariants` may show one"));
    };
    let distance = build_sum(&mut ir.before(op), &distance);
    branch_on(ir, op, vec![op], distance, &[lanes.saturating_sub(1) as i64, 0]);
    Ok(())
}

/// Replaces `originals`, which end in `last`, by a copy for each range that `limits` cut `size` into.
fn branch_on(ir: &mut Ir, last: Op, originals: Vec<Op>, size: Value, limits: &[i64]) {
    let yielded = Values::from_slice(ir.results(last));
    let cases = Cases { originals, yielded: yielded.clone(), size, copies: vec![] };
    let results = cases.replace_originals(&mut ir.after(last), limits);
    yielded.into_iter().zip(results).for_each(|(old, new)| ir.replace_uses(old, new));
}

fn descending(ir: &Ir, op: Op, sizes: &[i64]) -> Result<Vec<i64>> {
    let mut sizes = sizes.to_vec();
    sizes.sort_unstable_by_key(|&size| std::cmp::Reverse(size));
    sizes.dedup();
    if sizes.len() > MOST_CASES || sizes.last().is_some_and(|&least| least < 1) {
        return Err(ir.error(op, format!("takes up to {MOST_CASES} sizes, each at least 1")));
    }
    Ok(sizes)
}

/// `op` and the ops before it that compute tensors for nothing else, in program order.
fn with_own_producers(ir: &Ir, op: Op) -> Vec<Op> {
    let mut own = vec![op];
    let mut next = 0;
    while let Some(&user) = own.get(next) {
        next += 1;
        for producer in ir.operands(user).iter().filter_map(|&operand| ir.defining_op(operand)) {
            let is_own = |&result: &Value| {
                ir.ty(result).is_tensor() && ir.users(result).all(|user| own.contains(&user))
            };
            if ir.block_of(producer) == ir.block_of(op)
                && !own.contains(&producer)
                && !ir.has(producer, Traits::CONSTANT)
                && ir.results(producer).iter().all(is_own)
                && crate::analysis::effects::summary(ir, producer).is_empty()
                && !ir
                    .descendants(producer)
                    .any(|inner| ir.is::<Loop>(inner) || ir.is::<scf::If>(inner))
            {
                own.push(producer);
            }
        }
    }
    own.sort_by(|&left, &right| ir.is_before(right, left).cmp(&ir.is_before(left, right)));
    own
}

struct Cases {
    originals: Vec<Op>,
    yielded: Values,
    size: Value,
    copies: Vec<ValueMap>,
}

impl Cases {
    /// Builds the branches, erases the originals, and gives what stands for `yielded`.
    fn replace_originals(mut self, b: &mut Builder, limits: &[i64]) -> Values {
        let results = self.build(b, limits);
        for &op in &self.originals {
            for inner in b.walk(op) {
                let heirs: Vec<Op> =
                    self.copies.iter().filter_map(|copies| copies.copy_of(inner)).collect();
                b.forward(inner, &heirs);
            }
            b.erase(op);
        }
        results
    }

    fn build(&mut self, b: &mut Builder, limits: &[i64]) -> Values {
        let Some((&largest, smaller)) = limits.split_first() else {
            let mut map = ValueMap::default();
            self.originals.iter().for_each(|&op| _ = b.clone_op(op, &mut map));
            let results = map.get_all(&self.yielded);
            self.copies.push(map);
            return results;
        };

        let is_larger = arith::compare(b, self.size, CmpIPredicate::Sgt, largest);
        let branch = scf::If::build(b, is_larger, &b.types(&self.yielded));
        for (region, limits) in [&[], smaller].into_iter().enumerate() {
            b.fill_region(branch, region, &[], |b, _| {
                let results = self.build(b, limits);
                scf::Yield::build(b, &results);
            });
        }
        branch.results(b)
    }
}
