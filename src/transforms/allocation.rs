//! Steering bufferization: where a tensor's buffer comes from.

use rustc_hash::FxHashSet;

use crate::analysis::bounds;
use crate::diagnostic::Result;
use crate::dialects::bufferization::{AllocTensor, MaterializeInDestination, ToTensor};
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::{self, Structured};
use crate::dialects::scf::Loop;
use crate::dialects::shaped::{self, Slice, typed_dims};
use crate::dialects::{memref, tensor, vector};
use crate::ir::{Attr, Builder, Ir, Op, OpSpec, Traits, Type, TypeKind, Use, Value, Values};
use crate::transforms::hoist::surely_runs;
use crate::transforms::motion::make_available;
use crate::transforms::pad_and_concat::{border, padded_empty};
use crate::transforms::structured::make_points_independent;

/// What kind of buffer to make.
#[derive(Clone, Default)]
pub struct Placement {
    pub on_stack: bool,
    pub space: Option<Attr>,
}

/// Makes `op` compute its tensor in a new buffer. Returns its allocation and then its users.
pub fn allocate(ir: &mut Ir, op: Op, placement: &Placement) -> Result<Vec<Op>> {
    let (&[result], true) = (ir.results(op), ir.block_of(op).is_some()) else {
        return Err(ir.error(op, "this op must have exactly one result"));
    };
    let ty = ir.ty(result);
    if !(ty.is_tensor() && ty.is_ranked()) {
        return Err(ir.error(op, format!("the result must be a ranked tensor, but is {ty}")));
    }
    let stays = !escapes(ir, result);
    let new_buffer = |b: &mut Builder, sizes: &[Value]| buffer_for(b, op, sizes, placement, stays);
    let buffer = if let Some(pad) = ir.cast::<tensor::Pad>(op) {
        let b = &mut ir.before(op);
        let model = padded_empty(b, pad);
        let sizes = shaped::dynamic_sizes(b, model);
        b.defining_op(model).into_iter().for_each(|empty| b.erase(empty));
        let buffer = new_buffer(b, &sizes);
        pad_into(b, pad, buffer)?;
        buffer
    } else {
        let (destination, contents) = starting_point(ir, op, result)?;
        let b = &mut ir.before(op);
        let sizes = match contents {
            Some(contents) => shaped::dynamic_sizes(b, contents),
            None => b.operand_group(op, 0).into(),
        };
        let buffer = new_buffer(b, &sizes);
        contents.into_iter().for_each(|contents| store(b, contents, buffer));
        let tensor = as_tensor(b, buffer, ty);
        match destination {
            Some(destination) => b.set_operand(destination, tensor),
            None => b.replace(op, &[tensor]),
        }
        buffer
    };
    let allocation = ir.defining_op(buffer).expect("the buffer was just allocated");
    let mut made = vec![allocation];
    for user in ir.users(buffer) {
        let views = ir.results(user).iter().filter(|&&view| ir.ty(view).is_memref());
        made.extend(std::iter::once(user).chain(views.flat_map(|&view| ir.users(view))));
    }
    made.sort_unstable();
    Ok(made)
}

/// The operand that `op` updates, if any, and what the buffer must hold before `op` runs.
fn starting_point(ir: &Ir, op: Op, result: Value) -> Result<(Option<Use>, Option<Value>)> {
    if let Some(allocation) = ir.cast::<AllocTensor>(op) {
        return Ok((None, allocation.copy(ir)));
    }
    if ir.is::<tensor::Empty>(op) {
        return Ok((None, None));
    }
    let masked = ir.cast::<vector::Mask>(op).and_then(|mask| mask.only_op(ir));
    let Some(used) = Destination::of_result(ir, masked.map_or(result, |inner| ir.result(inner)))
    else {
        return Err(
            ir.error(op, format!("`{}` has no destination to put in a buffer", ir.name(op)))
        );
    };
    Ok((Some(used), Some(ir.operand(used))))
}

/// Whether `tensor`, or one that may share its buffer, may be used after its block has ended.
fn escapes(ir: &Ir, tensor: Value) -> bool {
    let (home, mut pending, mut seen) = (ir.home(tensor), vec![tensor], FxHashSet::default());
    while let Some(value) = pending.pop() {
        for used in ir.uses(value) {
            let Some(top) = home.and_then(|home| ir.ancestor_in(home, used.op)) else {
                return true;
            };
            if ir.has(top, Traits::TERMINATOR) {
                return true;
            }
            let is_only_read = |op| {
                let updated = Destination::operands(ir, op);
                !updated.is_empty() && !updated.contains(&(used.index as usize))
            };
            if is_only_read(used.op) {
                continue;
            }
            let carriers = ir.ancestry(used.op).take_while(|&op| op != top).chain([top]);
            let own = ir.cast::<Loop>(used.op).map(|inner| inner.iter_args(ir)).unwrap_or_default();
            let derived: Values = match ir.has(used.op, Traits::TERMINATOR) {
                true => carriers.flat_map(|op| ir.results(op)).copied().collect(),
                false => ir.results(used.op).iter().copied().chain(own).collect(),
            };
            let may_share = |value: &Value| ir.ty(*value).is_tensor() || ir.ty(*value).is_memref();
            pending.extend(
                derived.into_iter().filter(|value| may_share(value) && seen.insert(*value)),
            );
        }
    }
    false
}

/// Whether a buffer with these dynamic `sizes` can be had even where the program would not ask.
fn is_harmless(ir: &Ir, sizes: &[Value]) -> bool {
    let times = |count: i64, &size: &Value| {
        bounds::at_most(ir, 0, size).then_some(())?;
        count.checked_mul(bounds::upper_bound(ir, &bounds::sum(ir, size))?)
    };
    sizes.iter().try_fold(1, times).is_some_and(|count| count <= 1 << 20)
}

/// A buffer for the result of `op`. One that `stays` in its block is freed, and serves all trips
/// of the loops around it.
fn buffer_for(
    b: &mut Builder,
    op: Op,
    sizes: &[Value],
    placement: &Placement,
    stays: bool,
) -> Value {
    let (ty, mut anchor) = (b.ty(b.result(op)), op);
    while let Some(outer) = b.parent(anchor).and_then(|outer| b.cast::<Loop>(outer))
        && stays
        && outer.is_sequential(b)
        && (surely_runs(b, outer) || is_harmless(b, sizes))
        && make_available(b, sizes, outer.0)
    {
        anchor = outer.0;
    }
    let (shape, element, space) = (ty.shape().into(), ty.element(), placement.space.clone());
    let ty = Type::new(TypeKind::MemRef { shape, element, layout: None, space });
    if placement.on_stack {
        return memref::Alloca::build(&mut b.before(anchor), sizes, &[], ty).memref(b);
    }
    let buffer = memref::Alloc::aligned(&mut b.before(anchor), sizes, ty).memref(b);
    if let Some(end) = b.block_of(anchor).and_then(|block| b.last_op(block)).filter(|_| stays) {
        memref::Dealloc::build(&mut b.before(end), buffer);
    }
    buffer
}

fn store(b: &mut Builder, tensor: Value, buffer: Value) {
    let copy = MaterializeInDestination::build(b, tensor, buffer, None);
    b.set_attr(copy, "writable", Attr::Unit);
}

fn as_tensor(b: &mut Builder, buffer: Value, ty: Type) -> Value {
    let tensor = ToTensor::build(b, buffer, ty);
    ["restrict", "writable"].into_iter().for_each(|flag| b.set_attr(tensor, flag, Attr::Unit));
    tensor.result(b)
}

fn pad_into(b: &mut Builder, pad: tensor::Pad, buffer: Value) -> Result<()> {
    let Some(fill) = border(b, pad) else {
        let error = b.error(pad, "the padding is not the same everywhere");
        return Err(error.help("use `into_destination_style` first"));
    };
    linalg::fill(b, fill, buffer);
    let (source, ty) = (pad.source(b), b.ty(pad.result(b)));
    let middle = Slice::new(&pad.mixed_low(b), &typed_dims(b, source));
    let middle = shaped::extract_slice(b, buffer, &middle);
    store(b, source, middle);
    let tensor = as_tensor(b, buffer, ty);
    b.replace(pad, &[tensor]);
    Ok(())
}

/// Replaces a `tensor.empty` by a `bufferization.alloc_tensor`, which is never merged away.
pub fn pin_empty(ir: &mut Ir, op: Op) -> Result<Op> {
    let empty =
        ir.cast::<tensor::Empty>(op).ok_or_else(|| ir.error(op, "this is no `tensor.empty`"))?;
    let (sizes, ty) = (empty.dynamic_sizes(ir), ir.ty(empty.result(ir)));
    let new = AllocTensor::build(&mut ir.before(op), &sizes, None, None, ty);
    ir.replace_with(op, new);
    Ok(new.0)
}

/// Gives the users of `tensor` a tensor in a new allocation in `space`, and returns the op that makes it.
pub fn pin(ir: &mut Ir, op: Op, tensor: Value, space: Option<Attr>) -> Result<Op> {
    let ty = ir.ty(tensor);
    let Some(home) = ir.home(tensor).filter(|_| ty.is_tensor() && ty.is_ranked()) else {
        return Err(ir.error(op, format!("the value must be a ranked tensor, but is {ty}")));
    };
    let uses = ir.uses(tensor).to_vec();
    if uses.iter().any(|used| used.index == 1 && ir.is::<tensor::ParallelInsertSlice>(used.op)) {
        return Err(
            ir.error(op, "the shared output of an `scf.forall` has no allocation of its own")
        );
    }
    let overwrites = |used: &Use| {
        let user = ir.cast::<Structured>(used.op);
        user.is_some_and(|user| {
            used.index as usize >= user.input_count(ir) && user.overwrites(ir, used.index as usize)
        })
    };
    let is_read = !uses.iter().all(overwrites);
    let b =
        &mut ir.at(ir.defining_op(tensor).map_or(ir.start_of(home), |maker| ir.point_after(maker)));
    let sizes = shaped::dynamic_sizes(b, tensor);
    let mut new = AllocTensor::build(b, &sizes, None, None, ty).0;
    b.set_attr(new, "memory_space", space);
    if is_read {
        new = MaterializeInDestination::build(b, tensor, b.result(new), Some(ty)).0;
    }
    uses.into_iter().for_each(|used| ir.set_operand(used, ir.result(new)));
    Ok(new)
}

/// Makes the copy of a `tensor.insert_slice` or its parallel form a `linalg.copy`, and gives that.
pub fn expose_copy(ir: &mut Ir, op: Op) -> Result<Op> {
    let anchor = match ir.parent(op) {
        _ if ir.is::<tensor::InsertSlice>(op) => op,
        Some(writes) if ir.is::<tensor::ParallelInsertSlice>(op) => writes,
        _ => return Err(ir.error(op, "this is no `tensor.insert_slice`")),
    };
    let (source, dest, slice) = (ir.operands(op)[0], ir.operands(op)[1], Slice::of(ir, op));
    if let Some(copy) = ir.defining_op(source).filter(|&it| *ir.def(it) == linalg::COPY) {
        return Ok(copy);
    }
    let (shape, b) = (ir.ty(source).shape(), &mut ir.before(anchor));
    let place = shaped::extract_slice_as(b, dest, &slice, shape);
    let copy = linalg::copy(b, source, place);
    ir.set_operand(Use { op, index: 0 }, ir.result(copy));
    Ok(copy.0)
}

/// Replaces a `memref.alloc` of under `limit` bytes, which its own block frees, by a `memref.alloca`.
pub fn to_stack(ir: &mut Ir, op: Op, limit: i64) -> Result<Op> {
    let is_small = |buffer: &Value| {
        let ty = ir.ty(*buffer);
        let bytes = || ty.element_count()?.checked_mul(ty.element().bits()?.div_ceil(8).into());
        ty.layout().is_none() && bytes().is_some_and(|bytes| bytes < limit)
    };
    let buffer = ir.cast::<memref::Alloc>(op).map(|alloc| alloc.memref(ir)).filter(is_small);
    let frees = |&user: &Op| ir.is::<memref::Dealloc>(user) && ir.block_of(user) == ir.block_of(op);
    let Some(free) = buffer.and_then(|buffer| ir.users(buffer).find(frees)) else {
        return Err(ir.error(
            op,
            format!("this needs a `memref.alloc` of under {limit} bytes that its block frees"),
        ));
    };
    let spec = OpSpec { def: memref::Alloca::DEF, ..ir.spec(op) };
    // A loop would take more of the stack on each trip.
    let is_sequential =
        |&outer: &Op| !ir.has(outer, Traits::PARALLEL) && !ir.has(outer, Traits::ISOLATED);
    let anchor = ir.ancestry(op).take_while(is_sequential).last().unwrap_or(op);
    let new = ir.before(anchor).op(spec);
    ir.erase(free);
    ir.replace_with(op, new);
    Ok(new)
}

/// Where a structured op in `root` overwrites a tensor point by point from an input that was
/// computed in a `tensor.empty`, computes that input in the tensor instead.
pub fn reuse_outputs(ir: &mut Ir, root: Op) -> bool {
    let mut changed = false;
    for op in ir.find::<Structured>(root) {
        let (maps, inputs) = (op.indexing_maps(ir), op.input_count(ir));
        for init in inputs..maps.len() {
            let output = ir.operands(op)[init];
            let start = |input: usize| {
                let value = ir.operands(op)[input];
                let alike = maps[input] == maps[init] && ir.ty(value) == ir.ty(output);
                // Only a consumer that runs says that the sizes agree.
                let fits = |used: &Use| {
                    ir.ty(output).has_static_shape() || ir.block_of(used.op) == ir.block_of(op.0)
                };
                empty_behind(ir, value)
                    .filter(|used| alike && fits(used) && ir.is_available(output, used.op))
            };
            let found = (0..inputs).find_map(|input| Some((ir.operands(op)[input], start(input)?)));
            if let Some((input, used)) = found.filter(|_| op.overwrites(ir, init)) {
                ir.set_operand(used, output);
                ir.set_operand(op.operand_use(init), input);
                changed = true;
            }
        }
    }
    changed
}

/// The use of the `tensor.empty` of which `value` is a later version, if no version has another
/// use.
fn empty_behind(ir: &Ir, mut value: Value) -> Option<Use> {
    loop {
        ir.single_user(value)?;
        let used = Destination::of_result(ir, value)?;
        value = ir.operand(used);
        if ir.defined_by::<tensor::Empty>(value).is_some() {
            return Some(used);
        }
    }
}

/// Replaces a `linalg.copy` between memrefs of one element type by a `memref.copy`.
pub fn to_memref_copy(ir: &mut Ir, op: Op) -> Result<Op> {
    let is_plain = |from: Type, to: Type| from.is_memref() && from.element() == to.element();
    match *ir.operands(op) {
        [from, to] if *ir.def(op) == linalg::COPY && is_plain(ir.ty(from), ir.ty(to)) => {
            // Where the two overlap, a `linalg.copy` reads what it has written.
            make_points_independent(ir, Structured(op))?;
            let (from, to) = (ir.operands(op)[0], ir.operands(op)[1]);
            let new = memref::Copy::build(&mut ir.before(op), from, to);
            ir.replace_with(op, new);
            Ok(new.0)
        }
        _ => Err(ir.error(op, "this is no `linalg.copy` between memrefs of one element type")),
    }
}
