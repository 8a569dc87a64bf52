//! A quantized contraction as a plain product of bytes and a correction.
//!
//! With zero points `p` and `q` that are the same all along the sum of `n` terms,
//! `Σ (x - p)(w - q) = Σ xw - q Σ x - p Σ w + n p q`. That is exact in 32 bits that wrap. For a wider
//! sum, the ranges of the factors must show that it fits 32 bits.

use super::reshapes::is_on_plain_tensors;
use super::transposes::blank_of;
use crate::diagnostic::Result;
use crate::dialects::linalg::{self, IteratorType, Structured};
use crate::dialects::{arith, shaped, tensor};
use crate::ir::{
    AffineExpr, AffineMap, Builder, Ir, Mixeds, Op, OpDef, Type, Value, ValueMap, Values,
};
use crate::transforms::motion::{Dependencies, has_effects};
use crate::transforms::structured::arguments::as_structured;
use crate::transforms::structured::form::{Form, Indexed, inherit_attributes};
use crate::transforms::structured::{fuse_elementwise, generalize};
use crate::transforms::tidy::tidily;

/// One factor of the body: a byte of input `input`, extended, less a zero point.
struct Factor {
    input: usize,
    signed: bool,
    zero_point: Option<Value>,
    /// The largest magnitude that it can have, if that is known.
    largest: Option<i64>,
}

/// Rewrites `op`, with the ops that extend and shift its inputs. Gives the product of bytes.
pub fn factor_zero_points(ir: &mut Ir, op: Op) -> Result<Op> {
    let op = as_structured(ir, op)?;
    tidily(ir, |ir| {
        let op = with_widening_producers(ir, op)?;
        let Some(factors) = factors(ir, op) else {
            let message =
                "needs an op on tensors that sums products of bytes, less their zero points";
            return Err(ir.error(op, message));
        };
        let is_wide = ir.ty(op.inits(ir)[0]).element() != Type::I32;
        if !is_wide
            && factors.iter().all(|it| it.zero_point.is_none())
            && factors.iter().any(|it| it.signed)
        {
            return Ok(op.0);
        }
        let sizes = op.static_loop_sizes(ir);
        let summed = op.loops_of(ir, IteratorType::Reduction).into_iter().map(|dim| sizes[dim]);
        let terms = Some(summed.fold(1, shaped::product)).filter(|&terms| terms >= 0);
        let bound = factors.iter().fold(terms, |bound, factor| bound?.checked_mul(factor.largest?));
        if is_wide && bound.is_none_or(|bound| bound > i32::MAX.into()) {
            return Err(ir.error(op, "the sum may not fit 32 bits"));
        }
        rewrite(&mut ir.before(op), op, factors).ok_or_else(|| {
            ir.error(op, "a zero point needs the sums of the other input, which is read in windows")
        })
    })
}

/// `op` with its own copy of each elementwise op that makes an input of wide integers.
fn with_widening_producers(ir: &mut Ir, op: Structured) -> Result<Structured> {
    let mut op = Structured(generalize(ir, op.0)?);
    loop {
        let found = op.inputs(ir).into_iter().enumerate().find_map(|(at, input)| {
            let producer = ir.defined_by::<Structured>(input)?;
            let only_shifts = ir
                .body_ops(producer.body(ir))
                .into_iter()
                .all(|inner| [&arith::EXTSI, &arith::EXTUI, &arith::SUBI].contains(&ir.def(inner)));
            let is_wide =
                ir.ty(input).element().bits() > Some(8) && ir.results(producer).len() == 1;
            let is_parallel = producer.loops_of(ir, IteratorType::Reduction).is_empty();
            (is_wide && only_shifts && is_parallel).then_some((at, producer))
        });
        let Some((at, producer)) = found else { return Ok(op) };
        let copy = ir.before(op).clone_op(producer, &mut ValueMap::default());
        ir.set_operand(op.operand_use(at), ir.result(copy));
        op = Structured(fuse_elementwise(ir, copy, op.0)?);
    }
}

fn operands_of(ir: &Ir, value: Value, def: &OpDef) -> Option<Values> {
    ir.made_by(value, def).map(|op| ir.operands(op).into())
}

/// The byte that `value` extends, and whether that keeps its sign.
fn extended_byte(ir: &Ir, value: Value) -> Option<(Value, bool)> {
    let signed = operands_of(ir, value, &arith::EXTSI);
    let source = signed.clone().or_else(|| operands_of(ir, value, &arith::EXTUI))?[0];
    match ir.ty(source) == Type::I8 {
        true => Some((source, signed.is_some())),
        false => signed.and_then(|_| extended_byte(ir, source)),
    }
}

fn byte_range(signed: bool) -> (i64, i64) {
    if signed { (-128, 127) } else { (0, 255) }
}

fn factors(ir: &Ir, op: Structured) -> Option<[Factor; 2]> {
    let (first_init, maps) = (op.input_count(ir), op.indexing_maps(ir));
    let summed = op.loops_of(ir, IteratorType::Reduction);
    let is_plain = is_on_plain_tensors(ir, op.0)
        && maps.len() == first_init + 1
        && maps[first_init].projected_permutation()?.len() + summed.len() == op.loop_count(ir)
        && op.index_ops(ir).is_empty()
        && !has_effects(ir, op.0)
        && ir.ty(op.inits(ir)[0]).element().bits() >= Some(32);
    let (sum, running) =
        (operands_of(ir, op.yielded(ir)[0], &arith::ADDI)?, op.argument(ir, first_init));
    (is_plain && sum.contains(&running) && ir.uses(running).len() == 1).then_some(())?;
    let product = operands_of(ir, *sum.iter().find(|&&it| it != running)?, &arith::MULI)?;
    let position = |value: Value| ir.arguments(op.body(ir)).iter().position(|&it| it == value);
    let factor = |mut value: Value| {
        while let Some(narrow) =
            operands_of(ir, value, &arith::EXTSI).filter(|it| ir.ty(it[0]).bits() >= Some(32))
        {
            value = narrow[0];
        }
        let (value, zero_point) =
            operands_of(ir, value, &arith::SUBI).map_or((value, None), |it| (it[0], Some(it[1])));
        let (byte, signed) = extended_byte(ir, value)?;
        let needed = Dependencies::of(ir, zero_point.as_slice(), op.0).arguments;
        let varies = |at: usize| summed.iter().any(|&dim| maps[at].uses_dim(dim));
        needed.into_iter().all(|it| position(it).is_some_and(|at| !varies(at))).then_some(())?;
        let offsets = zero_point.map_or(Some((0, 0)), |point| {
            let constant = ir.constant_int(point).filter(|it| it.unsigned_abs() < 1 << 16);
            constant.map(|it| (it, it)).or_else(|| Some(byte_range(extended_byte(ir, point)?.1)))
        });
        let (least, most) = byte_range(signed);
        let largest = offsets.map(|(low, high)| (most - low).abs().max((least - high).abs()));
        let zero_point = zero_point.filter(|&point| ir.constant_int(point) != Some(0));
        let input = position(byte).filter(|&at| ir.ty(ir.operands(op)[at]).is_tensor())?;
        Some(Factor { input, signed, zero_point, largest })
    };
    let both = [factor(product[0])?, factor(product[1])?];
    // The new op has no other inputs to size its loops.
    let is_sized = |&dim: &usize| both.iter().any(|it| maps[it.input].position_of(dim).is_some());
    summed.iter().all(is_sized).then_some(both)
}

/// Sums the products of `inputs` over the loops that `kept` leaves out, from zero, in 32 bits.
fn summed(
    b: &mut Builder,
    inputs: &[(Indexed, bool)],
    kept: AffineMap,
    sizes: &Mixeds,
) -> Structured {
    let dims = kept.projected_permutation().unwrap_or_default();
    let empty =
        tensor::empty(b, &dims.iter().map(|&dim| sizes[dim]).collect::<Mixeds>(), Type::I32);
    let zero = arith::zero(b, Type::I32);
    let zeros = linalg::fill(b, zero, empty);
    let form =
        Form::writing(inputs.iter().map(|it| it.0.clone()).collect(), (b.result(zeros), kept));
    form.build(b, |b, elements| {
        let wide: Values = inputs
            .iter()
            .zip(elements)
            .map(|(it, &byte)| arith::cast(b, byte, Type::I32, it.1))
            .collect();
        let term = if let [only] = wide[..] { only } else { b.value(&arith::MULI, &wide) };
        [b.value(&arith::ADDI, &[elements[inputs.len()], term])][..].into()
    })
}

/// The sums of one input by itself, and how the loops of the whole op index them.
fn sums_of(b: &mut Builder, (input, signed): &(Indexed, bool), form: &Form) -> Option<Indexed> {
    let loops = input.1.projected_permutation()?;
    let is_summed = |dim: usize| form.iterators[dim] == IteratorType::Reduction;
    (0..form.iterators.len()).all(|dim| !is_summed(dim) || loops.contains(&dim)).then_some(())?;
    let kept: Vec<usize> = (0..loops.len()).filter(|&dim| !is_summed(loops[dim])).collect();
    let (sizes, own) = (shaped::dims(b, input.0), (input.0, AffineMap::identity(loops.len())));
    let sums = summed(b, &[(own, *signed)], AffineMap::of_dims(loops.len(), kept.clone()), &sizes);
    Some((b.result(sums), AffineMap::of_dims(input.1.dims(), kept.iter().map(|&dim| loops[dim]))))
}

/// `bytes` less 128, as signed bytes.
fn made_signed(b: &mut Builder, bytes: Value) -> Value {
    let (identity, init) = (AffineMap::identity(b.ty(bytes).rank()), tensor::empty_like(b, bytes));
    let shift =
        Form::writing(vec![(bytes, identity.clone())], (init, identity)).build(b, |b, old| {
            let top_bit = arith::splat(b, 0x80, Type::I8);
            [b.value(&arith::XORI, &[old[0], top_bit])][..].into()
        });
    b.result(shift)
}

fn rewrite(b: &mut Builder, op: Structured, factors: [Factor; 2]) -> Option<Op> {
    let (form, sizes) = (Form::of(b, op), op.loop_sizes(b));
    let mut bytes = factors.each_ref().map(|it| (form.inputs[it.input].clone(), it.signed));
    // No target multiplies two unsigned bytes, so the second is shifted with its zero point.
    let shifts = !bytes[0].1 && !bytes[1].1;
    if shifts {
        (bytes[1].0.0, bytes[1].1) = (made_signed(b, bytes[1].0.0), true);
    }
    let has_point = [factors[0].zero_point.is_some(), factors[1].zero_point.is_some() || shifts];
    let (init, output) = form.inits[0].clone();
    let product = summed(b, &bytes, output.clone(), &sizes);
    inherit_attributes(b, op, product);
    let mut inputs = vec![(b.result(product), output.clone())];
    for side in (0..2).filter(|&side| has_point[side]) {
        inputs.push(sums_of(b, &bytes[1 - side], &form)?);
    }
    let mut terms = arith::index(b, 1);
    for dim in op.loops_of(b, IteratorType::Reduction) {
        let size = arith::value_of(b, sizes[dim]);
        terms = b.value(&arith::MULI, &[terms, size]);
    }
    let terms = arith::cast(b, terms, Type::I32, true);

    let points: Values = factors.iter().filter_map(|factor| factor.zero_point).collect();
    let needed = Dependencies::of(b, &points, op.0);
    let (first_needed, arguments) = (inputs.len(), b.arguments(op.body(b)));
    let operand =
        |value: &Value| Some(form.inputs[arguments.iter().position(|it| it == value)?].clone());
    inputs.extend(needed.arguments.iter().map(operand).collect::<Option<Vec<_>>>()?);
    // As an input, a start value that is a fill folds into the body.
    inputs.push((init, output.clone()));
    let dims = output.projected_permutation()?;
    let new_loop = |dim| dims.iter().position(|&it| it == dim).map_or(0.into(), AffineExpr::Dim);
    let old_loops = AffineMap::new(dims.len(), 0, (0..sizes.len()).map(new_loop));
    inputs.iter_mut().for_each(|(_, map)| *map = map.after(&old_loops));
    let blank = blank_of(b, init);
    let correction =
        Form::writing(inputs, (blank, AffineMap::identity(dims.len()))).build(b, |b, all| {
            let mut map = ValueMap::default();
            map.insert_all(&needed.arguments, &all[first_needed..][..needed.arguments.len()]);
            needed.ops.iter().for_each(|&inner| _ = b.clone_op(inner, &mut map));
            let [p, q] = [0, 1].map(|side| {
                let given = factors[side].zero_point.map(|point| map.get(point));
                let point = given.unwrap_or_else(|| arith::zero(b, Type::I32));
                let point = arith::cast(b, point, Type::I32, true);
                let shift = arith::int(b, if shifts && side == 1 { 128 } else { 0 }, Type::I32);
                b.value(&arith::SUBI, &[point, shift])
            });
            let both = b.value(&arith::MULI, &[p, q]);
            let offset = b.value(&arith::MULI, &[both, terms]);
            let mut total = b.value(&arith::ADDI, &[all[0], offset]);
            let points = [p, q].into_iter().zip(has_point).filter(|it| it.1);
            for ((point, _), &sums) in points.zip(&all[1..]) {
                let excess = b.value(&arith::MULI, &[point, sums]);
                total = b.value(&arith::SUBI, &[total, excess]);
            }
            let start = all[all.len() - 2];
            let total = arith::cast(b, total, b.ty(start), true);
            [b.value(&arith::ADDI, &[start, total])][..].into()
        });
    let result = b.result(correction);
    b.forward(op, &[product.0]);
    b.replace(op, &[result]);
    Some(product.0)
}
