//! A structured op as scalar loops.

use super::arguments::as_structured;
use super::form::{Form, inline_body_at};
use super::nest::{Level, Nest};
use super::reach::Cuts;
use crate::diagnostic::Result;
use crate::dialects::linalg::Structured;
use crate::dialects::{affine, arith, memref, shaped, tensor};
use crate::ir::{AffineMap, Builder, Ir, Mixed, Op, Value, Values};
use crate::transforms::tidy::tidily;

/// Replaces `op`, on tensors or memrefs, by one `scf.for` for each of its loops, and returns those.
pub fn to_loops(ir: &mut Ir, op: Op) -> Result<Vec<Op>> {
    let op = as_structured(ir, op)?;
    tidily(ir, |ir| {
        let (form, b) = (Form::of(ir, op), &mut ir.before(op));
        let level = |(along, extent)| Level { along, extent, step: 1.into() };
        let levels: Vec<Level> = op.loop_sizes(b).into_iter().enumerate().map(level).collect();
        let mut nest = Nest {
            levels: &levels,
            rank: levels.len(),
            depends: &|_, _| false,
            part: &|_, _, _| unreachable!("no output depends on a loop, so none is sliced"),
            body: &mut |b, cuts, outputs| one_point(b, op, &form, cuts, outputs),
        };
        let built = nest.sequential(b, &op.inits(b));
        ir.forward(op, &built.loops[..built.loops.len().min(1)]);
        ir.replace(op, &built.results);
        Ok(built.loops)
    })
}

fn one_point(
    b: &mut Builder,
    op: Structured,
    form: &Form,
    cuts: &Cuts,
    outputs: &[Value],
) -> Values {
    let point: Vec<Mixed> = cuts.iter().flatten().map(|cut| cut.offset).collect();
    let indices = |b: &mut Builder, map: &AffineMap| -> Values {
        let indices: Vec<Mixed> =
            map.results().iter().map(|it| affine::apply(b, it.clone(), &point)).collect();
        arith::values_of(b, &indices)
    };
    let operands = form.inputs.iter().map(|input| input.0).chain(outputs.iter().copied());
    let mut elements = Values::new();
    for (at, (operand, (_, map))) in operands.zip(form.operands()).enumerate() {
        let is_scalar = Structured::argument_type(b.ty(operand)) == b.ty(operand);
        // The body never looks at what stands in for an element that it does not read.
        elements.push(if is_scalar || !op.reads(b, at) {
            operand
        } else {
            let indices = indices(b, map);
            shaped::read_element(b, operand, &indices)
        });
    }
    let yielded = inline_body_at(b, op, &elements, |b, dim| arith::value_of(b, point[dim]));
    let mut results = Values::new();
    for ((element, &output), (_, map)) in yielded.into_iter().zip(outputs).zip(&form.inits) {
        let indices = indices(b, map);
        if b.ty(output).is_tensor() {
            results.push(tensor::Insert::build(b, element, output, &indices).result(b));
        } else {
            memref::Store::build(b, element, output, &indices);
        }
    }
    results
}
