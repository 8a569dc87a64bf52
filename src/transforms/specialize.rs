//! Gives the last, partial trip of a loop code of its own for each size that it may have.

use crate::diagnostic::Result;
use crate::dialects::arith::{self, CmpI, CmpIPredicate};
use crate::dialects::scf::{self, Loop};
use crate::dialects::affine;
use crate::ir::{Builder, Ir, Op, Type, Value, ValueMap, Values};

/// Each case is one more level of nesting, and one more copy.
const MOST_CASES: usize = 32;

/// Makes the body of loop `op` branch on how far the induction variable is from the upper bound:
/// further than all of `distances`, or within one of them and further than the next smaller.
/// Handles to ops in the body then name a copy for each case, the furthest first.
pub fn specialize(ir: &mut Ir, op: Op, distances: &[i64]) -> Result<()> {
    let Some(at) = ir.cast::<scf::For>(op).filter(|_| Loop(op).axis(ir, 0).is_some()) else {
        return Err(ir.error(op, format!("needs an `scf.for` over indices, not `{}`", ir.name(op))));
    };
    let mut distances = distances.to_vec();
    distances.sort_unstable_by_key(|&distance| std::cmp::Reverse(distance));
    distances.dedup();
    if distances.len() > MOST_CASES || distances.last().is_some_and(|&least| least < 1) {
        return Err(ir.error(op, format!("takes up to {MOST_CASES} sizes, each at least 1")));
    }
    let (originals, end) = (ir.body_ops(at.body(ir)), ir.terminator(at.body(ir)));
    let b = &mut ir.before(end);
    let left = affine::sub(b, at.upper_bound(b).into(), at.induction(b).into());
    let mut cases = Cases { originals: &originals, yielded: at.yielded(b), left: arith::value_of(b, left), copies: vec![] };
    let results = cases.build(b, &distances);
    ir.set_operands(end, &results);
    for &op in &originals {
        for inner in ir.walk(op) {
            let heirs: Vec<Op> = cases.copies.iter().filter_map(|copies| copies.copy_of(inner)).collect();
            ir.forward(inner, &heirs);
        }
        ir.erase(op);
    }
    Ok(())
}

struct Cases<'a> {
    originals: &'a [Op],
    yielded: Values,
    left: Value,
    copies: Vec<ValueMap>,
}

impl Cases<'_> {
    fn build(&mut self, b: &mut Builder, distances: &[i64]) -> Values {
        let Some((&furthest, nearer)) = distances.split_first() else {
            let mut map = ValueMap::default();
            self.originals.iter().for_each(|&op| _ = b.clone_op(op, &mut map));
            let results = map.get_all(&self.yielded);
            self.copies.push(map);
            return results;
        };
        let limit = arith::int(b, furthest, Type::INDEX);
        let is_further = CmpI::build(b, self.left, limit, CmpIPredicate::Sgt).result(b);
        let branch = scf::If::build(b, is_further, &b.types(&self.yielded));
        for (region, distances) in [&[], nearer].into_iter().enumerate() {
            b.fill_region(branch, region, &[], |b, _| {
                let results = self.build(b, distances);
                scf::Yield::build(b, &results);
            });
        }
        branch.results(b)
    }
}
