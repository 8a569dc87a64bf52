//! Writes out the reduction loops of a structured op.
//!
//! ```text
//! out[i] += x[i + k] * w[k], k < 2    =>    out[i] = out[i] + x[i] * w[0] + x[i + 1] * w[1]
//! ```

use super::arguments::as_structured;
use super::form::{Form, Indexed, inherit_attributes, inline_body};
use super::make_points_independent;
use crate::analysis::{bounds, floats};
use crate::diagnostic::Result;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::linalg::{IteratorType, Structured};
use crate::dialects::shaped::{self, Slice};
use crate::ir::{AffineExpr, AffineMap, Builder, Ir, Mixed, Op, Values};
use crate::transforms::motion::has_effects;
use crate::transforms::tidy::tidily;

const MOST_TERMS: i64 = 256;

/// Replaces `op` by an elementwise op that takes the terms of each reduction in their order.
pub fn unroll_reduction(ir: &mut Ir, op: Op) -> Result<Op> {
    let op = as_structured(ir, op)?;
    let (old, lengths) = (Form::of(ir, op), op.static_loop_sizes(ir));
    let (kept, reduced): (Vec<usize>, Vec<usize>) =
        (0..lengths.len()).partition(|&dim| old.iterators[dim] == IteratorType::Parallel);
    let count = reduced.iter().map(|&dim| lengths[dim]).fold(1, shaped::product);
    if reduced.is_empty() || !(1..=MOST_TERMS).contains(&count) {
        let message =
            format!("needs reduction loops with a known count of 1 to {MOST_TERMS} trips");
        return Err(ir.error(op, message));
    }
    let is_pointwise = |(_, map): &Indexed| {
        map.results().len() == kept.len() && kept.iter().all(|&dim| map.position_of(dim).is_some())
    };
    if !old.inits.iter().all(is_pointwise) || has_effects(ir, op.0) {
        return Err(ir.error(
            op,
            "each point of the parallel loops must have an output of its own, and no other effect",
        ));
    }
    // For each term, the old loops in terms of the new ones.
    let loops_of = |mut term: i64| {
        let mut loops = vec![AffineExpr::Const(0); lengths.len()];
        kept.iter().zip(0..).for_each(|(&old, new)| loops[old] = AffineExpr::Dim(new));
        for &dim in reduced.iter().rev() {
            (loops[dim], term) = ((term % lengths[dim]).into(), term / lengths[dim]);
        }
        AffineMap::new(kept.len(), 0, loops)
    };
    let terms: Vec<AffineMap> = (0..count).map(loops_of).collect();
    tidily(ir, |ir| {
        make_points_independent(ir, op)?;
        keep_contractions(ir, op);
        let (old, b) = (Form::of(ir, op), &mut ir.before(op));
        let sizes = op.loop_sizes(b);
        let sizes: Vec<Mixed> = kept.iter().map(|&dim| sizes[dim]).collect();
        let (mut inputs, mut slots) = (vec![], vec![]);
        for term in &terms {
            let slot = |(at, (value, map)): (usize, &Indexed)| {
                let input = op.reads(b, at).then(|| (*value, map.after(term)))?;
                inputs.iter().position(|known| *known == input).or_else(|| {
                    inputs.push(input);
                    Some(inputs.len() - 1)
                })
            };
            slots.push(old.inputs.iter().enumerate().map(slot).collect::<Vec<_>>());
        }
        let form = Form {
            inputs: inputs.into_iter().map(|input| fitted(b, input, &sizes)).collect(),
            inits: old.inits.iter().map(|(value, map)| (*value, map.after(&terms[0]))).collect(),
            iterators: vec![IteratorType::Parallel; kept.len()],
        };
        let new = form.build(b, |b, elements| {
            let start = Values::from_slice(&elements[form.inputs.len()..]);
            terms.iter().zip(&slots).fold(start, |running, (term, slots)| {
                // An argument that is not read may as well stand for itself.
                let own = slots.iter().zip(b.arguments(op.body(b)));
                let given = own.map(|(slot, &own)| slot.map_or(own, |at| elements[at]));
                let given: Values = given.chain(running).collect();
                inline_body(b, op, &given, term)
            })
        });
        inherit_attributes(ir, op, new);
        ir.replace_with(op, new);
        Ok(new.0)
    })
}

/// A contraction may fuse its products with its sums. Flags say so once it no longer looks like one.
fn keep_contractions(ir: &mut Ir, op: Structured) {
    for product in ir.body_ops(op.body(ir)) {
        let sum =
            floats::is_element_product(ir, op, product).then(|| ir.single_user(ir.result(product)));
        let is_total =
            |&sum: &Op| *ir.def(sum) == arith::ADDF && op.yielded(ir).contains(&ir.result(sum));
        for step in sum.flatten().filter(is_total).into_iter().flat_map(|sum| [product, sum]) {
            arith::set_fastmath(ir, step, arith::fastmath(ir, step) | FastMath::CONTRACT);
        }
    }
}

/// A subscript that is just a loop gives that loop its size. So where the first tap of a window has
/// become one, the input is cut to `sizes`.
fn fitted(b: &mut Builder, (value, map): Indexed, sizes: &[Mixed]) -> Indexed {
    if !b.ty(value).is_shaped() {
        return (value, map);
    }
    let whole = shaped::dims(b, value);
    let size =
        |(result, &own): (&AffineExpr, &Mixed)| result.as_dim().map_or(own, |dim| sizes[dim]);
    let wanted: Vec<Mixed> = map.results().iter().zip(&whole).map(size).collect();
    let is_whole = wanted.iter().zip(&whole).all(|(&x, &y)| bounds::sum(b, x) == bounds::sum(b, y));
    (if is_whole { value } else { shaped::extract_slice(b, value, &Slice::leading(&wanted)) }, map)
}
