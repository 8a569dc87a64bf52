//! Run-time tests that memrefs do not overlap, for transforms that reorder their accesses.
//!
//! This is loop versioning. Two memrefs are apart if their address ranges are, which is sufficient
//! but not necessary. The original code is kept in the other branch, so a test that fails costs
//! only time.

use crate::analysis::self_overlap::{DISTINCT_ELEMENTS, SelfOverlap, one_to_one_source};
use crate::analysis::{bounds, effects};
use crate::diagnostic::Result;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::linalg::Structured;
use crate::dialects::memref::{
    DistinctObjects, ExtractAlignedPointerAsIndex, ExtractStridedMetadata, ReinterpretCast,
};
use crate::dialects::{affine, cf, scf, shaped};
use crate::ir::{
    Access, AffineExpr, Attr, Builder, Dense, Ir, Mixed, Op, Point, Strided, Traits, Type, Value,
    ValueMap, Values,
};

/// Makes sure that when `op` runs, the two memrefs of each pair share no element. A memref that
/// is paired with itself must have a different element at each subscript.
///
/// If that needs a test, the outermost loop around `op` that can be tested for as a whole (or else
/// `op`) moves into the first branch of an `scf.if`, where `memref.distinct_objects` tells later
/// transforms what was found. The other branch gets a copy; the result is the copy of `op` in it.
pub fn run_when_apart(ir: &mut Ir, op: Op, pairs: &[(Value, Value)]) -> Result<Option<Op>> {
    let mut doubtful = pairs.to_vec();
    doubtful.retain(|&pair| may_overlap(ir, pair));
    let repeats = |&&(first, second): &&(Value, Value)| {
        first == second && SelfOverlap::of(ir, first) == SelfOverlap::Possible
    };
    if let Some(&(memref, _)) = doubtful.iter().find(repeats) {
        let message = format!("several subscripts of {} may name one element", ir.ty(memref));
        return Err(ir.error(op, message).help("`to_loops` keeps the order of the writes"));
    }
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

/// Whether `op` is the copy that a verb keeps for buffers that overlap, which seldom runs.
pub fn is_fallback(ir: &Ir, op: Op) -> bool {
    ir.ancestry(op).zip(ir.ancestry(op).skip(1)).any(|(inner, outer)| {
        let promised = ir.cast::<scf::If>(outer).map(|test| ir.body(test));
        promised.is_some_and(|block| {
            ir.block_of(inner) != Some(block)
                && ir.ops(block).any(|op| ir.is::<DistinctObjects>(op))
        })
    })
}

/// The same for neighbours with no results, which stay together in both branches.
pub fn run_all_when_apart(ir: &mut Ir, ops: &[Op], pairs: &[(Value, Value)]) -> Result<()> {
    if !pairs.iter().any(|&pair| may_overlap(ir, pair)) {
        return Ok(());
    }
    let b = &mut ir.before(ops[0]);
    let always = arith::int(b, 1, Type::I1);
    let gather = |b: &mut Builder| {
        ops.iter().for_each(|&op| b.ir.insert(op, b.point));
        Values::new()
    };
    let group = scf::If::create(b, always, &[], gather, |_| Values::new()).0;
    let copy = run_when_apart(ir, group, pairs)?;
    for group in [Some(group), copy].into_iter().flatten() {
        ir.inline_block(ir.body(group), &[], Point::Before(group));
        ir.erase(group);
    }
    Ok(())
}

/// Whether a pair of [`run_when_apart`] is in doubt.
pub fn may_overlap(ir: &Ir, (first, second): (Value, Value)) -> bool {
    match first == second {
        true => SelfOverlap::of(ir, first) != SelfOverlap::None,
        false => effects::may_alias(ir, first, second),
    }
}

/// Whether `op` is a view that reaches only addresses between the ends of its source.
fn stays_inside(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::VIEW)
        && !ir.is::<ReinterpretCast>(op)
        && !ir.is::<ExtractStridedMetadata>(op)
}

/// For each pair, the buffers outside `nest` that it is made of views of, if those differ.
fn seen_from(ir: &Ir, nest: Op, pairs: &[(Value, Value)]) -> Option<Vec<(Value, Value)>> {
    let outside = |mut view: Value| {
        while ir.is_defined_in(view, nest) {
            let op = ir.defining_op(view).filter(|&op| stays_inside(ir, op))?;
            view = ir.operands(op)[0];
        }
        ir.ty(view).strided().map(|_| view)
    };
    let lift = |&(first, second): &(Value, Value)| {
        if first == second {
            let mut sources = std::iter::successors(Some(first), |&it| one_to_one_source(ir, it));
            let source = sources.find(|&source| !ir.is_defined_in(source, nest))?;
            let is_testable = SelfOverlap::of(ir, source) == SelfOverlap::Testable;
            return (is_testable && ir.ty(source).is_ranked()).then_some((source, source));
        }
        let unrelated = effects::root_buffer(ir, first) != effects::root_buffer(ir, second);
        Some((outside(first)?, outside(second)?)).filter(|_| unrelated)
    };
    pairs.iter().map(lift).collect()
}

/// Promises pair by pair, as two buffers that are only read may well overlap.
fn promise_apart(ir: &mut Ir, nest: Op, pairs: &[(Value, Value)]) {
    let mut latest = ValueMap::default();
    for &(first, second) in pairs {
        let originals = &[first, second][usize::from(first == second)..];
        let promise = DistinctObjects::build(&mut ir.before(nest), &latest.get_all(originals));
        ir.set_attr(promise, DISTINCT_ELEMENTS, (first == second).then_some(Attr::Unit));
        latest.insert_all(originals, ir.results(promise));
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
        if first == second {
            tests.extend(has_distinct_elements(b, user, first)?);
            continue;
        }
        let (first, second) = (address_range(b, user, first)?, address_range(b, user, second)?);
        let sides = [(first, second), (second, first)]
            .map(|([_, end], [start, _])| arith::compare(b, end, CmpIPredicate::Ule, start));
        tests.push(b.value(&arith::ORI, &sides));
    }
    Ok(arith::all(b, tests).unwrap_or_else(|| arith::int(b, 1, Type::I1)))
}

/// For each dim of `buffer`, a test that it steps over all that the dims with smaller strides reach.
fn has_distinct_elements(b: &mut Builder, user: Op, buffer: Value) -> Result<Vec<Value>> {
    testable_layout(b, user, buffer)?;
    let (parts, zero) = (ExtractStridedMetadata::build(b, buffer), arith::index(b, 0));
    let pairs = parts.sizes(b).into_iter().zip(parts.strides(b));
    let measure = |(size, stride): (Value, Value)| {
        let step = affine::max(b, &[AffineExpr::Dim(0), -AffineExpr::Dim(0)], &[stride.into()]);
        let steps = affine::max(b, &[AffineExpr::Dim(0) - 1, 0.into()], &[size.into()]);
        [step, steps].map(|index| arith::value_of(b, index))
    };
    let dims: Vec<[Value; 2]> = pairs.map(measure).collect();
    let mut tests = vec![];
    for (dim, &[step, steps]) in dims.iter().enumerate() {
        let mut covered = Mixed::Static(0);
        for (_, other) in dims.iter().enumerate().filter(|other| other.0 != dim) {
            let is_finer = arith::compare(b, other[0], CmpIPredicate::Sle, step);
            let reach = b.value(&arith::MULI, other);
            let reach = arith::Select::build(b, is_finer, reach, zero).result(b);
            covered = affine::add(b, covered, reach.into());
        }
        let is_single = arith::compare(b, steps, CmpIPredicate::Eq, zero);
        let is_clear = arith::compare(b, covered, CmpIPredicate::Slt, step);
        tests.push(b.value(&arith::ORI, &[is_single, is_clear]));
    }
    Ok(tests)
}

fn testable_layout(ir: &Ir, user: Op, buffer: Value) -> Result<Strided> {
    let ty = ir.ty(buffer);
    ty.strided().filter(|_| ty.element().is_scalar()).ok_or_else(|| {
        let message = format!("cannot test at run time whether a {ty} overlaps another buffer");
        ir.error(user, message).help("promise it with `memref.distinct_objects`")
    })
}

/// The address of the lowest byte of `buffer`, and the one after its highest.
fn address_range(b: &mut Builder, user: Op, buffer: Value) -> Result<[Value; 2]> {
    let (ty, layout) = (b.ty(buffer), testable_layout(b, user, buffer)?);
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
        pairs.push((written, written));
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
            && let Some(view) = ir.defining_op(buffer).filter(|&view| stays_inside(ir, view))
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
