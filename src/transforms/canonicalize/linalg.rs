//! Canonical forms of `linalg` ops.

use super::tensor::shared::before_cast;
use crate::analysis::{bounds, effects};
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::{self, Generic, Pack, Structure, Structured, Unpack};
use crate::dialects::shaped::{self, Window};
use crate::dialects::{arith, memref, tensor};
use crate::ir::{AffineMap, Attr, Builder, DYNAMIC, Ir, Op, OpDef, Shape, Value, Values};
use crate::rewrite::Pattern;
use crate::transforms::structured::feeds_only_itself;
use crate::transforms::structured::form::{
    Form, copy_with, inherit_attributes, inline_body, without_inputs,
};

pub fn is_structured(def: &OpDef) -> bool {
    def.interface::<Structure>().is_some()
}

pub static PATTERNS: &[Pattern] = &[
    Pattern::on_any(is_structured, "linalg-without-points", without_points),
    Pattern::on_any(is_structured, "linalg-static-sizes", static_sizes),
    Pattern::on_any(is_structured, "linalg-overwritten-init", overwritten_init),
    Pattern::on(&linalg::COPY, "linalg-copy-onto-itself", copy_onto_itself),
    Pattern::on(Generic::DEF, "linalg-identity", identity),
    Pattern::on(Generic::DEF, "linalg-redundant-input", redundant_input),
    Pattern::on(Generic::DEF, "linalg-dead-result", dead_result),
    Pattern::on(tensor::ExtractSlice::DEF, "slice-of-fill", slice_of_fill),
    Pattern::on(tensor::Extract::DEF, "element-of-fill", element_of_fill),
    Pattern::on(Unpack::DEF, "unpack-of-pack", unpack_of_pack),
];

fn without_points(b: &mut Builder, op: Op) -> Option<()> {
    let op = Structured(op);
    op.static_loop_sizes(b).contains(&0).then_some(())?;
    let (inits, count) = (op.inits(b), b.results(op).len());
    b.replace(op, &inits[..count]);
    Some(())
}

/// Gives every operand the static sizes that any of them has, or had before a cast.
fn static_sizes(b: &mut Builder, op: Op) -> Option<()> {
    let mut spec = b.spec(op);
    spec.operands.iter_mut().for_each(|operand| *operand = before_cast(b, *operand));
    let shapes = || spec.operands.iter().map(|&operand| Structured::indexed_shape(b.ty(operand)));
    let is_settled = shapes().flatten().all(|&size| size == DYNAMIC)
        || shapes().flatten().all(|&size| size != DYNAMIC);
    (!is_settled || spec.operands[..] != *b.operands(op)).then_some(())?;
    let maps = Structured(op).indexing_maps(b);
    let mut loops = vec![DYNAMIC; maps.first()?.dims()];
    for (&size, index) in
        shapes().zip(&maps).flat_map(|(shape, map)| shape.iter().zip(map.results()))
    {
        if let Some(dim) = index.as_dim() {
            loops[dim] = loops[dim].max(size);
        }
    }
    for (operand, map) in
        spec.operands.iter_mut().zip(&maps).filter(|(_, map)| !map.results().is_empty())
    {
        let ty = b.ty(*operand);
        let known = ty.shape().iter().zip(map.results());
        let shape: Shape = known
            .map(|(&size, index)| {
                index.as_dim().filter(|_| size == DYNAMIC).map_or(size, |dim| loops[dim])
            })
            .collect();
        if shape[..] != *ty.shape() {
            let ty = if ty.is_tensor() {
                shaped::with_shape(ty, &shape)
            } else {
                memref::with_sizes(ty, &shape)
            };
            *operand = shaped::cast(b, *operand, ty);
        }
    }
    (spec.operands[..] != *b.operands(op)).then_some(())?;
    spec.results = b.types(&spec.operands[spec.operands.len() - spec.results.len()..]);
    let new = copy_with(b, op, spec);
    // Sizes that disagree, in code that never runs, must stay out of the verifier's sight.
    b.def(new).verify?(b, new).ok()?;
    let mut results = Values::from_slice(b.results(new));
    for (result, ty) in results.iter_mut().zip(b.types(b.results(op))) {
        *result = shaped::cast(b, *result, ty);
    }
    b.forward(op, &[new]);
    b.replace(op, &results);
    Some(())
}

/// What an op is about to overwrite need not be computed.
fn overwritten_init(b: &mut Builder, op: Op) -> Option<()> {
    let op = Structured(op);
    let (operand, earlier) = (op.input_count(b)..b.operands(op).len()).find_map(|operand| {
        let init = b.operands(op)[operand];
        let earlier =
            Destination::previous_version(b, init).filter(|_| b.single_user(init).is_some())?;
        op.overwrites(b, operand).then_some((operand, earlier))
    })?;
    b.set_operand(op.operand_use(operand), earlier);
    Some(())
}

/// Any other `linalg.copy` stays, as it may be there to put the data in a better place.
fn copy_onto_itself(b: &mut Builder, op: Op) -> Option<()> {
    let (inputs, count) = (Structured(op).inputs(b), b.results(op).len());
    (inputs == Structured(op).inits(b)).then(|| b.replace(op, &inputs[..count]))
}

/// A generic on tensors whose results are its operands, element for element.
fn identity(b: &mut Builder, op: Op) -> Option<()> {
    let op = Structured(op);
    (op.is_on_tensors(b) && b.body_ops(op.body(b)).is_empty()).then_some(())?;
    let (maps, inputs) = (op.indexing_maps(b), op.input_count(b));
    let mut results = Values::new();
    for (init, yielded) in op.yielded(b).into_iter().enumerate() {
        let source = b.arguments(op.body(b)).iter().position(|&argument| argument == yielded)?;
        let (value, ty) = (b.operands(op)[source], b.ty(b.results(op)[init]));
        let is_same = maps[source] == maps[inputs + init] && maps[source].is_permutation();
        (is_same && b.ty(value).is_tensor() && shaped::with_shape(b.ty(value), ty.shape()) == ty)
            .then_some(())?;
        // An argument that is only read must be copied, and this copy can still be scheduled.
        let guards_input = source < inputs && effects::is_argument(b, value);
        (!guards_input || !effects::is_updated(b, b.results(op)[init])).then_some(())?;
        results.push(shaped::cast(b, value, ty));
    }
    b.replace(op, &results);
    Some(())
}

/// The scalar that each element of `tensor` is, if a fill made it.
fn filled_with(ir: &Ir, tensor: Value) -> Option<Value> {
    let fill = ir.defining_op(tensor).filter(|&op| *ir.def(op) == linalg::FILL)?;
    Some(Structured(fill).inputs(ir)[0])
}

/// Where the body can get an input's element without that operand.
enum Substitute {
    Argument(usize),
    Scalar(Value),
    Constant(Attr),
}

/// Drops an input that is unread, repeats an earlier one, or is the same everywhere.
fn redundant_input(b: &mut Builder, op: Op) -> Option<()> {
    let (op, inputs) = (Structured(op), Form::of(b, Structured(op)).inputs);
    (0..inputs.len()).find_map(|at| {
        let (value, element) = (inputs[at].0, b.ty(op.argument(b, at)));
        let splat = || b.constant(value)?.splat_bits().filter(|_| element.is_scalar());
        let substitute = match inputs[..at].iter().position(|earlier| *earlier == inputs[at]) {
            Some(earlier) => Substitute::Argument(earlier),
            None if !op.reads(b, at) || b.ty(value) == element => Substitute::Scalar(value),
            None if let Some(scalar) = filled_with(b, value) => Substitute::Scalar(scalar),
            None => Substitute::Constant(Attr::from_bits(splat()?, element)),
        };
        let new = without_inputs(b, op, &[at], |b, _, elements| match &substitute {
            Substitute::Argument(earlier) => elements[*earlier],
            Substitute::Scalar(scalar) => *scalar,
            Substitute::Constant(constant) => arith::constant(b, constant.clone()),
        });
        new.map(drop)
    })
}

/// Drops a result that is unused, if the others do not depend on its running value.
fn dead_result(b: &mut Builder, op: Op) -> Option<()> {
    let op = Structured(op);
    let (inputs, results) = (op.input_count(b), Values::from_slice(b.results(op)));
    let dead = (0..results.len()).find(|&at| {
        results.len() > 1 && b.uses(results[at]).is_empty() && feeds_only_itself(b, op, at)
    })?;
    let mut form = Form::of(b, op);
    let dropped = form.inits.remove(dead);
    // As an input it still gives the loops their sizes, until it is found to be redundant.
    form.inputs.push(dropped);
    let new = form.build(b, |b, elements| {
        let mut elements = Values::from_slice(elements);
        elements[inputs..=inputs + dead].rotate_left(1);
        let mut yielded = inline_body(b, op, &elements, &AffineMap::identity(form.iterators.len()));
        yielded.remove(dead);
        yielded
    });
    inherit_attributes(b, op, new);
    let mut values = Values::from_slice(b.results(new));
    values.insert(dead, form.inputs[inputs].0);
    b.forward(op, &[new.0]);
    b.replace(op, &values);
    Some(())
}

/// Fills only the slice, when nothing else of the fill is wanted.
fn slice_of_fill(b: &mut Builder, op: Op) -> Option<()> {
    let (window, source) = (Window(op), Window(op).source(b));
    let (scalar, fill) = (filled_with(b, source)?, Structured(b.defining_op(source)?));
    (b.single_user(source).is_some() && b.block_of(fill) == b.block_of(op)).then_some(())?;
    let part =
        shaped::extract_slice_as(b, fill.inits(b)[0], &window.slice(b), b.ty(b.result(op)).shape());
    let new = linalg::fill(b, scalar, part);
    inherit_attributes(b, fill, new);
    b.forward(fill, &[new.0]);
    let result = b.result(new);
    b.replace(op, &[result]);
    Some(())
}

fn element_of_fill(b: &mut Builder, op: Op) -> Option<()> {
    let scalar = filled_with(b, tensor::Extract(op).tensor(b))?;
    b.replace(op, &[scalar]);
    Some(())
}

fn unpack_of_pack(b: &mut Builder, op: Op) -> Option<()> {
    let unpack = Unpack(op);
    let pack = b.defined_by::<Pack>(unpack.source(b))?;
    let (source, ty) = (pack.source(b), b.ty(unpack.result(b)));
    // With padding, the unpack may keep more or fewer elements than the source had.
    let same_size = |dim| bounds::dim(b, source, dim) == bounds::dim(b, unpack.dest(b), dim);
    (b.ty(source) == ty && pack.packing(b) == unpack.packing(b) && (0..ty.rank()).all(same_size))
        .then_some(())?;
    b.replace(op, &[source]);
    Some(())
}
