//! Where new buffers go: on the stack if small, and else on the heap, outside as many loops as
//! their sizes allow. Neither leaves a loop whose iterations may run at once.

use rustc_hash::FxHashSet;

use crate::analysis::bounds::{self, Bounds, Term};
use crate::analysis::effects::root_buffer;
use crate::dialects::memref::{self, Alloca};
use crate::dialects::shaped::{self, Slice};
use crate::dialects::{arith, scf};
use crate::ir::{Builder, DYNAMIC, Dense, Ir, Mixed, Mixeds, Op, Point, Traits, Type, Value};
use crate::transforms::bufferize::analysis::is_concurrent;
use crate::transforms::bufferize::insertion::{few_moves_for, is_index_arithmetic};
use crate::transforms::bufferize::plan::Demand;
use crate::transforms::loops::Range;

/// The bytes of the largest buffer that goes on the stack.
const LARGEST_ON_STACK: i64 = 32 << 10;
/// The bytes that one function may put there.
const STACK_PER_FUNCTION: i64 = 128 << 10;
/// The same for a function of which many calls may be open at once.
const STACK_IF_RECURSIVE: i64 = 256;
/// A bound on a size may be far above any real one, so a heap buffer grows to it only this far.
const LARGEST_BY_BOUND: i64 = 16 << 20;

/// The bytes that a buffer takes, alignment included.
fn bytes(shape: &[i64], element: Type) -> Option<i64> {
    let lanes = if element.is_vector() {
        element.element_count().filter(|_| !element.is_scalable())?
    } else {
        1
    };
    let each =
        lanes.checked_mul(Dense::element_bytes(element) as i64).filter(|_| !element.is_memref())?;
    let all = shape
        .iter()
        .try_fold(each, |bytes, &size| bytes.checked_mul(size).filter(|_| size != DYNAMIC))?;
    Some(all.checked_add(memref::ALIGNMENT - 1)? / memref::ALIGNMENT * memref::ALIGNMENT)
}

/// Whether the type alone shows that a tensor is small.
pub fn fits_on_stack(ty: Type) -> bool {
    ty.is_ranked() && bytes(ty.shape(), ty.element()).is_some_and(|bytes| bytes <= LARGEST_ON_STACK)
}

pub struct Storage {
    stack_left: i64,
    on_heap: Vec<Value>,
    given_away: FxHashSet<Value>,
}

impl Storage {
    pub fn new(is_recursive: bool) -> Self {
        let stack_left = if is_recursive { STACK_IF_RECURSIVE } else { STACK_PER_FUNCTION };
        Self { stack_left, on_heap: vec![], given_away: FxHashSet::default() }
    }

    /// Takes on the duty to free `buffer`.
    pub fn keep(&mut self, buffer: Value) {
        self.on_heap.push(buffer);
    }

    pub fn give_away(&mut self, ir: &Ir, view: Value) {
        self.given_away.insert(root_buffer(ir, view));
    }

    /// The buffers that the function must free.
    pub fn into_kept(mut self) -> Vec<Value> {
        self.on_heap.retain(|buffer| !self.given_away.contains(buffer));
        self.on_heap
    }

    /// A new buffer with the sizes of `model`.
    pub fn like(&mut self, b: &mut Builder, model: Value, demand: Demand) -> Value {
        let ty = b.ty(model);
        if !ty.is_ranked() {
            return self.like_unranked(b, model);
        }
        let sizes = shaped::dynamic_sizes(b, model);
        self.temporary(b, Type::memref(ty.shape(), ty.element()), &sizes, demand)
    }

    fn like_unranked(&mut self, b: &mut Builder, model: Value) -> Value {
        let ty = b.ty(model);
        let (rank, one) = (memref::Rank::build(b, model).result(b), arith::index(b, 1));
        let shape = self.allocate(b, &[rank.into()], Type::INDEX);
        let count =
            scf::For::create(b, 0.into(), rank.into(), 1.into(), &[one], |b, dim, count| {
                let size = memref::Dim::build(b, model, dim).result(b);
                memref::Store::build(b, size, shape, &[dim]);
                [b.value(&arith::MULI, &[count[0], size])][..].into()
            });
        let count = b.result(count);
        let flat = self.allocate(b, &[count.into()], ty.element());
        memref::Reshape::build(b, flat, shape, ty).result(b)
    }

    fn allocate(&mut self, b: &mut Builder, sizes: &[Mixed], element: Type) -> Value {
        let buffer = memref::alloc(b, sizes, element);
        self.keep(buffer);
        buffer
    }

    /// A new buffer of the shape of the dense type `ty`.
    pub fn temporary(
        &mut self,
        b: &mut Builder,
        ty: Type,
        dynamic: &[Value],
        demand: Demand,
    ) -> Value {
        let (sizes, element) = (Mixed::join(ty.shape(), dynamic), ty.element());
        let (Point::Before(user), false) = (b.point, demand == Demand::Heap) else {
            return self.allocate(b, &sizes, element);
        };
        let known = Bounds::at(b, user);
        let limit = |(dim, &size): (usize, &Mixed)| match b.mixed(size) {
            Mixed::Static(size) => Some(size.max(0)),
            // Spare room in any other dim would leave gaps between the rows.
            _ if dim > 0 && demand == Demand::Dense => None,
            size => Some(known.upper(&bounds::sum(b, size))?.max(1)),
        };
        let limits: Vec<Option<i64>> = sizes.iter().enumerate().map(limit).collect();
        let (whole, room) = self
            .on_stack(b, user, &limits, element)
            .unwrap_or_else(|| self.hoisted(b, user, &sizes, &limits, element));
        let is_exact = room.iter().zip(&sizes).all(|(&room, &size)| b.mixed(room) == b.mixed(size));
        let part =
            if is_exact { whole } else { shaped::extract_slice(b, whole, &Slice::leading(&sizes)) };
        if is_exact || demand == Demand::Dense { shaped::cast(b, part, ty) } else { part }
    }

    fn on_stack(
        &mut self,
        b: &mut Builder,
        user: Op,
        limits: &[Option<i64>],
        element: Type,
    ) -> Option<(Value, Mixeds)> {
        let shape: Vec<i64> = limits.iter().copied().collect::<Option<_>>()?;
        self.stack_left -= bytes(&shape, element)
            .filter(|&bytes| bytes <= LARGEST_ON_STACK.min(self.stack_left))?;
        // A combiner runs after the iteration's own stack is gone.
        let has_own_stack = |op| is_concurrent(b, op) || b.is::<scf::Reduce>(op);
        let frame = (b.ancestry(user).filter_map(|op| b.block_of(op)))
            .find(|&block| b.block_owner(block).is_some_and(has_own_stack));
        let start = b.start_of(frame.unwrap_or(b.body(b.root())));
        let buffer = Alloca::aligned(&mut b.moved_to(start), Type::memref(&shape, element));
        Some((buffer.memref(b), shape.into_iter().map(Mixed::Static).collect()))
    }

    /// A heap buffer with room for `sizes`, and its own sizes.
    fn hoisted(
        &mut self,
        b: &mut Builder,
        user: Op,
        sizes: &[Mixed],
        limits: &[Option<i64>],
        element: Type,
    ) -> (Value, Mixeds) {
        let unbounded = limits.iter().position(Option::is_none);
        // Such a buffer is in proportion to one that exists, so it may be made on the off chance.
        let follows_a_tensor = limits.iter().filter(|limit| limit.is_none()).count() == 1
            && unbounded.is_some_and(|dim| {
                bounds::sum(b, sizes[dim]).terms().iter().all(|it| matches!(it.0, Term::Dim(..)))
            });
        let room_before = |ir: &Ir, outer: Op| {
            let (mut moves, mut room, mut bounded) = (vec![], Mixeds::new(), vec![]);
            for (&size, &limit) in sizes.iter().zip(limits) {
                match few_moves_for(ir, size.as_value().as_slice(), outer, is_index_arithmetic) {
                    Some(needed) => {
                        moves.extend(needed);
                        room.push(size);
                    }
                    None => {
                        bounded.push(limit?);
                        room.push(limit?.into());
                    }
                }
            }
            let mut gates = vec![];
            for gate in unbounded.map_or(vec![], |_| gates_before(ir, user, outer)) {
                let needed = |range: &Range| {
                    let ends = [&range.lower.operands[..], &range.upper.operands].concat();
                    few_moves_for(ir, &ends, outer, is_index_arithmetic)
                };
                match gate.and_then(|range| needed(&range).zip(Some(range))) {
                    Some((needed, range)) => {
                        moves.extend(needed);
                        gates.push(range);
                    }
                    None => follows_a_tensor.then_some(())?,
                }
            }
            (bounded.is_empty() || bytes(&bounded, element)? <= LARGEST_BY_BOUND)
                .then_some((outer, moves, room, gates))
        };
        let around = b.ancestry(user).skip(1).take_while(|&op| !is_concurrent(b, op));
        let loops = around.filter(|&op| b.has(op, Traits::LOOP));
        let Some((outer, moves, room, gates)) =
            loops.map_while(|outer| room_before(b, outer)).last()
        else {
            return (self.allocate(b, sizes, element), sizes.into());
        };
        let b = &mut b.moved_to(Point::Before(outer));
        for op in moves {
            if b.contains(outer, op) {
                b.insert(op, Point::Before(outer));
            }
        }
        // A size can be negative where the loop would not have run.
        let clamped = |size: Mixed| match size {
            Mixed::Dynamic(value) if !bounds::at_most(b, 0, value) => {
                let zero = arith::index(b, 0);
                b.value(&arith::MAXSI, &[value, zero]).into()
            }
            _ => size,
        };
        let mut room: Mixeds = room.into_iter().map(clamped).collect();
        // It can also be more than there is memory for.
        if let Some(dim) = unbounded {
            for range in gates {
                let (runs, size) = (range.has_trips(b), arith::value_of(b, room[dim]));
                let zero = arith::index(b, 0);
                room[dim] = b.value(arith::Select::DEF, &[runs, size, zero]).into();
            }
        }
        (self.allocate(b, &room, element), room)
    }
}

/// What may keep `outer` from reaching `user`: a range with no trip, or `None` for anything else.
fn gates_before(ir: &Ir, user: Op, outer: Op) -> Vec<Option<Range>> {
    let mut gates = vec![];
    for op in ir.ancestry(user).skip(1).take_while(|&op| ir.contains(outer, op)) {
        match ir.cast::<scf::Loop>(op).and_then(|it| it.axes(ir)) {
            Some(axes) => {
                let ranges = axes.into_iter().map(Range::from);
                gates.extend(ranges.filter(|range| !range.is_at_least(ir, op, 1)).map(Some));
            }
            None => gates.push(None),
        }
    }
    gates
}
