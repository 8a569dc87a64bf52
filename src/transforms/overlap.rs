//! Run-time tests that memrefs do not overlap, for transforms that reorder their accesses.

use crate::analysis::{bounds, effects};
use crate::diagnostic::Result;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::linalg::Structured;
use crate::dialects::memref::{
    DistinctObjects, ExtractAlignedPointerAsIndex, ExtractStridedMetadata,
};
use crate::dialects::{affine, cf, scf, shaped};
use crate::ir::{
    Access, AffineExpr, Builder, Dense, Ir, Mixed, Op, Traits, Type, Value, ValueMap, Values,
};

/// Makes sure that when `op` runs, the two memrefs of each pair share no element.
///
/// If that needs a test, the outermost loop around `op` that can be tested for as a whole (or else
/// `op`) moves into the first branch of an `scf.if`, where `memref.distinct_objects` tells later
/// transforms what was found. The other branch gets a copy; the result is the copy of `op` in it.
pub fn run_when_apart(ir: &mut Ir, op: Op, pairs: &[(Value, Value)]) -> Result<Option<Op>> {
    let mut doubtful = pairs.to_vec();
    doubtful.retain(|&(first, second)| effects::may_alias(ir, first, second));
    if doubtful.is_empty() {
        return Ok(None);
    }
    let loops = ir.ancestry(op).skip(1).take_while(|&outer| ir.is::<scf::Loop>(outer));
    let outermost = loops.map_while(|outer| Some((outer, seen_from(ir, outer, &doubtful)?))).last();
    let (nest, mut tested) = outermost.unwrap_or((op, doubtful));
    tested.sort_unstable();
    tested.dedup();

    let apart = are_apart(&mut ir.before(nest), op, &tested)?;
    let mut copies = ValueMap::default();
    scf::If::around(ir, nest, apart, |b| {
        let copy = b.clone_op(nest, &mut copies);
        b.results(copy).into()
    });
    promise_apart(ir, nest, &tested);
    Ok(copies.copy_of(op))
}

/// For each pair, the buffers outside `nest` that it is made of views of, if those differ.
fn seen_from(ir: &Ir, nest: Op, pairs: &[(Value, Value)]) -> Option<Vec<(Value, Value)>> {
    let outside = |mut view: Value| {
        while ir.is_defined_in(view, nest) {
            let op = ir.defining_op(view).filter(|&op| ir.has(op, Traits::VIEW))?;
            view = ir.operands(op)[0];
        }
        ir.ty(view).strided().map(|_| view)
    };
    let lift = |&(first, second): &(Value, Value)| {
        let unrelated = effects::root_buffer(ir, first) != effects::root_buffer(ir, second);
        Some((outside(first)?, outside(second)?)).filter(|_| unrelated)
    };
    pairs.iter().map(lift).collect()
}

/// Promises pair by pair, as two buffers that are only read may well overlap.
fn promise_apart(ir: &mut Ir, nest: Op, pairs: &[(Value, Value)]) {
    let mut latest = ValueMap::default();
    for &(first, second) in pairs {
        let objects = latest.get_all(&[first, second]);
        let promise = DistinctObjects::build(&mut ir.before(nest), &objects);
        latest.insert_all(&[first, second], ir.results(promise));
    }
    // The `dim` of a value that is not defined at the top level is no valid affine symbol.
    let users = ir.descendants(nest).filter(|&op| !ir.is::<shaped::Dim>(op));
    for op in users.collect::<Vec<_>>() {
        let operands = latest.get_all(ir.operands(op));
        if operands[..] != *ir.operands(op) {
            ir.set_operands(op, &operands);
        }
    }
}

/// An `i1` that is true only if no pair overlaps. Errors point at `user`.
pub fn are_apart(b: &mut Builder, user: Op, pairs: &[(Value, Value)]) -> Result<Value> {
    let mut tests = vec![];
    for &(first, second) in pairs {
        let (first, second) = (address_range(b, user, first)?, address_range(b, user, second)?);
        let sides = [(first, second), (second, first)]
            .map(|([_, end], [start, _])| arith::compare(b, end, CmpIPredicate::Ule, start));
        tests.push(b.value(&arith::ORI, &sides));
    }
    Ok(arith::all(b, tests).unwrap_or_else(|| arith::int(b, 1, Type::I1)))
}

/// The address of the lowest byte of `buffer`, and the one after its highest.
fn address_range(b: &mut Builder, user: Op, buffer: Value) -> Result<[Value; 2]> {
    let ty = b.ty(buffer);
    let Some(layout) = ty.strided().filter(|_| ty.element().is_scalar()) else {
        let message = format!("cannot test at run time whether a {ty} overlaps another buffer");
        return Err(b.error(user, message).help("promise it with `memref.distinct_objects`"));
    };
    let parts = ExtractStridedMetadata::build(b, buffer);
    let (mut first, mut last) = (Mixed::from(parts.offset(b)), Mixed::from(parts.offset(b)));
    for ((size, stride), known) in
        parts.sizes(b).into_iter().zip(parts.strides(b)).zip(layout.strides)
    {
        let steps = affine::sub(b, size.into(), 1.into());
        let steps = arith::value_of(b, steps);
        let reach = Mixed::from(b.value(&arith::MULI, &[steps, stride]));
        let either = [AffineExpr::Dim(0), AffineExpr::Dim(0) + AffineExpr::Dim(1)];
        last = affine::max(b, &either, &[last, reach]);
        if known < 0 {
            first = affine::min(b, &either, &[first, reach]);
        }
    }
    let origin = Mixed::from(ExtractAlignedPointerAsIndex::build(b, buffer).aligned_pointer(b));
    let bytes = Dense::element_bytes(ty).next_power_of_two() as i64;
    Ok([(first, 0), (last, bytes)].map(|(element, beyond)| {
        let address = AffineExpr::Dim(0) + AffineExpr::Dim(1) * bytes + beyond;
        let address = affine::apply(b, address, &[origin, element]);
        arith::value_of(b, address)
    }))
}

/// Whether two memrefs are the same elements in the same places.
pub fn same_view(ir: &Ir, first: Value, second: Value) -> bool {
    let views =
        [first, second].map(|view| ir.defining_op(view).filter(|&op| ir.has(op, Traits::VIEW)));
    let same_operand = |(&left, &right): (&Value, &Value)| match ir.ty(left).is_index() {
        true => bounds::equal(ir, left, right),
        false => same_view(ir, left, right),
    };
    first == second
        || matches!(views, [Some(left), Some(right)] if ir.def(left) == ir.def(right)
            && ir.ty(first) == ir.ty(second)
            && ir.attrs(left) == ir.attrs(right)
            && ir.segments(left) == ir.segments(right)
            && ir.operands(left).iter().zip(ir.operands(right)).all(same_operand))
}

/// The pairs of memrefs whose overlap would show that the accesses of `op` were reordered.
pub fn must_be_apart(ir: &Ir, op: Structured) -> Result<Vec<(Value, Value)>> {
    let (operands, maps, first_init) = (ir.operands(op), op.indexing_maps(ir), op.input_count(ir));
    let looked_up = buffers_read_in_body(ir, op)?;
    let mut pairs = vec![];
    for init in (first_init..operands.len()).filter(|&init| ir.ty(operands[init]).is_memref()) {
        let written = operands[init];
        // An element that only one iteration touches may be updated in place.
        let in_place = |other: usize| {
            maps[init].is_permutation()
                && maps[other] == maps[init]
                && same_view(ir, written, operands[other])
        };
        let others = (0..init)
            .filter(|&other| other >= first_init || op.reads(ir, other))
            .filter(|&other| ir.ty(operands[other]).is_memref() && !in_place(other));
        for other in others.map(|other| operands[other]).chain(looked_up.iter().copied()) {
            if same_view(ir, written, other) {
                let message = "one iteration uses an element of the output that another one writes";
                return Err(ir
                    .error(op, message)
                    .help("write to another buffer, or use `to_loops`"));
            }
            pairs.push((written, other));
        }
    }
    Ok(pairs)
}

/// Refuses a body with any effect but reading and asserting.
fn buffers_read_in_body(ir: &Ir, op: Structured) -> Result<Values> {
    let inner = ir.body_ops(op.body(ir)).into_iter().flat_map(|inner| effects::effects(ir, inner));
    let mut buffers = Values::new();
    for effect in inner.filter(|effect| !ir.is::<cf::Assert>(effect.op)) {
        let only_reads = effect.access == Access::READ;
        let Some(mut buffer) = effect.buffer.filter(|_| only_reads) else {
            let message = format!("`{}` in the body has effects", ir.name(effect.op));
            return Err(ir.error(effect.op, message).help("`to_loops` works for any body"));
        };
        while ir.is_defined_in(buffer, op)
            && let Some(view) = ir.defining_op(buffer).filter(|&view| ir.has(view, Traits::VIEW))
        {
            buffer = ir.operands(view)[0];
        }
        if ir.is_defined_in(buffer, op) && !op.is_on_tensors(ir) {
            let message = "reads a buffer that the body itself picks, which may be the output";
            return Err(ir.error(effect.op, message).help("`to_loops` works for any body"));
        }
        buffers.push(buffer);
    }
    Ok(buffers)
}
