//! How the body of a structured op or a loop uses its counters: in look-ups, and in divisions.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::dialects::linalg::{Index, Structured};
use crate::dialects::scf::Loop;
use crate::dialects::{affine, arith, memref, tensor};
use crate::ir::{AffineExpr, AffineOp, Ir, Op, Value};

/// The loops that each value of a body follows from, by arithmetic on their counters.
pub struct Counters(FxHashMap<Value, BTreeSet<usize>>);

impl Counters {
    pub fn of(ir: &Ir, op: impl Into<Op>) -> Self {
        let (op, mut known) = (op.into(), Self(FxHashMap::default()));
        let inductions = ir.cast::<Loop>(op).map(|it| it.inductions(ir)).unwrap_or_default();
        known
            .0
            .extend(inductions.into_iter().zip(0..).map(|(counter, dim)| (counter, [dim].into())));
        for inner in ir.descendants(op).skip(1).filter(|&inner| lookup(ir, inner).is_none()) {
            let loops = match ir.cast::<Index>(inner) {
                Some(index) => [index.position(ir)].into(),
                None => known.behind(&ir.needs(inner)),
            };
            known.0.extend(ir.results(inner).iter().map(|&result| (result, loops.clone())));
        }
        known
    }

    pub fn behind(&self, values: &[Value]) -> BTreeSet<usize> {
        values.iter().filter_map(|value| self.0.get(value)).flatten().copied().collect()
    }
}

/// The source and the subscripts of an op that reads one element.
pub fn lookup(ir: &Ir, op: Op) -> Option<(Value, &[Value])> {
    let reads = ir.is::<tensor::Extract>(op) || ir.is::<memref::Load>(op);
    reads.then(|| (ir.operands(op)[0], &ir.operands(op)[1..]))
}

/// For each look-up in `op` and each of its subscripts, the loops that it follows from.
pub fn loops_of_lookups(ir: &Ir, op: Structured) -> Vec<Vec<Vec<usize>>> {
    let counters = Counters::of(ir, op);
    let loops = |&subscript: &Value| counters.behind(&[subscript]).into_iter().collect();
    let lookups = ir.descendants(op).filter_map(|inner| lookup(ir, inner));
    lookups.map(|(_, subscripts)| subscripts.iter().map(loops).collect()).collect()
}

/// For each loop of `op`, the constants by which its counter is divided, in the maps or the body.
pub fn divisors(ir: &Ir, op: Op) -> Vec<BTreeSet<i64>> {
    let (loops, maps) = match (ir.cast::<Structured>(op), ir.cast::<Loop>(op)) {
        (Some(op), _) => (op.loop_count(ir), op.indexing_maps(ir)),
        (_, Some(op)) => (op.rank(ir), vec![]),
        _ => return vec![],
    };
    let (counters, mut found) = (Counters::of(ir, op), vec![BTreeSet::new(); loops]);
    let mut note = |loops: BTreeSet<usize>, divisor: i64| {
        let is_divided = |(dim, _): &(usize, _)| divisor > 1 && loops.contains(dim);
        found
            .iter_mut()
            .enumerate()
            .filter(is_divided)
            .for_each(|(_, all)| _ = all.insert(divisor));
    };
    for map in maps {
        for (dividend, divisor) in map.results().iter().flat_map(divisions) {
            note((0..map.dims()).filter(|&dim| dividend.uses_dim(dim)).collect(), divisor);
        }
    }
    for inner in ir.descendants(op).skip(1) {
        let (def, loops) = (ir.def(inner), || counters.behind(ir.operands(inner)));
        let constant = ir.operands(inner).get(1).and_then(|&right| ir.constant_int(right));
        let divides =
            [&arith::DIVSI, &arith::DIVUI, &arith::FLOORDIVSI, &arith::REMSI, &arith::REMUI];
        match (ir.cast::<affine::Apply>(inner), constant) {
            (Some(apply), _) => divisions(&apply.map(ir).results()[0])
                .into_iter()
                .for_each(|it| note(loops(), it.1)),
            (_, Some(divisor)) if divides.contains(&def) => note(loops(), divisor),
            (_, Some(shift @ 0..32)) if [&arith::SHRSI, &arith::SHRUI].contains(&def) => {
                note(loops(), 1 << shift)
            }
            _ => {}
        }
    }
    found
}

/// Each dividend in `expr` whose divisor is a constant, with that divisor.
fn divisions(expr: &AffineExpr) -> Vec<(AffineExpr, i64)> {
    let mut found = vec![];
    expr.any(&mut |part| {
        if let AffineExpr::Binary(AffineOp::Mod | AffineOp::FloorDiv | AffineOp::CeilDiv, both) =
            part
        {
            found.extend(both.1.as_const().map(|divisor| (both.0.clone(), divisor)));
        }
        false
    });
    found
}
