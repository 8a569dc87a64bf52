//! `scf.parallel` on threads.
//!
//! The body becomes a function that runs one contiguous piece of the flattened grid. What it needs
//! from around the loop passes through a record on the caller's stack. Each piece leaves its partial
//! reductions in a slot, and the caller combines those in order, whichever threads ran them.

use super::{Emitter, handlers, work};
use crate::codegen::llvm::{Counter, Function, Linkage, Signature, Ty, Val, Vals};
use crate::codegen::threads::MAX_PIECES;
use crate::codegen::types::Record;
use crate::diagnostic::{Error, Result};
use crate::dialects::scf::Parallel;
use crate::ir::Value;

/// The ops that repay one more thread: about five microseconds of them.
const OPS_PER_THREAD: f64 = 40_000.0;
/// A long share is cut into pieces that an idle thread can take over, each of this many times
/// [`OPS_PER_THREAD`] at least.
const WORTH_PER_PIECE: i64 = 8;
const MAX_PIECES_PER_SHARE: i64 = 8;
/// What the frames may take of a thread's stack, which has at least twice as much by default.
const THREAD_FRAME_BYTES: i64 = 1 << 20;
/// Partial results up to this size need no test that the stack holds one for each thread.
const SMALL_PARTIAL_BYTES: i64 = 256;

handlers! {
    Parallel => parallel,
}

/// A loop's grid of iterations.
pub struct Grid<'l> {
    pub starts: Vals<'l>,
    pub steps: Vals<'l>,
    pub trips: Vals<'l>,
}

impl<'l> Grid<'l> {
    pub fn new(e: &Emitter<'_, 'l>, [starts, ends, steps]: [&[Value]; 3]) -> Self {
        let (starts, steps) = (e.parts(starts), e.parts(steps));
        let trips = starts.iter().zip(e.parts(ends)).zip(&steps).map(|((&start, end), &step)| {
            let [start, end, step] = [start, end, step].map(|bound| bound.signed(Ty::I64));
            ((end - start - 1) / step.at_least(1) + 1).unless(end.le(start), 0)
        });
        Self { trips: trips.collect(), starts, steps }
    }

    pub fn of(e: &Emitter<'_, 'l>, op: Parallel) -> Self {
        Self::new(e, [&op.lower_bound(e.ir), &op.upper_bound(e.ir), &op.step(e.ir)])
    }

    fn count(&self) -> Val<'l> {
        self.trips[1..].iter().fold(self.trips[0], |count, &trips| count * trips)
    }

    /// The induction variables after so many trips along each dim.
    pub fn point(&self, counters: &[Val<'l>]) -> Vals<'l> {
        let dims = self.starts.iter().zip(&self.steps).zip(counters);
        dims.map(|((&start, &step), counter)| start + counter.signed(step.ty) * step).collect()
    }

    /// The counters of the iteration at flat `position`.
    fn counters(&self, mut position: Val<'l>) -> Vals<'l> {
        let mut counters = Vals::from_elem(position, self.trips.len());
        for dim in (1..counters.len()).rev() {
            (counters[dim], position) = (position % self.trips[dim], position / self.trips[dim]);
        }
        counters[0] = position;
        counters
    }

    /// The counters of the next iteration, without a division.
    fn advance(&self, counters: &[Val<'l>]) -> Vals<'l> {
        let (mut next, mut carries) = (Vals::from_slice(counters), counters[0].ll.bool(true));
        for (counter, &trips) in next.iter_mut().zip(&self.trips).rev() {
            let raised = *counter + carries.unsigned(Ty::I64);
            carries = raised.eq(trips);
            *counter = raised.unless(carries, 0);
        }
        next
    }
}

/// What all pieces get, ahead of the captured values.
#[derive(Clone, Copy)]
struct Shared<'l> {
    pieces: Val<'l>,
    partials: Val<'l>,
}

fn parallel(e: &mut Emitter, op: Parallel) -> Result<()> {
    let (ll, grid) = (e.ll, Grid::of(e, op));
    if e.part.mode.checks_bounds() && e.ir.types(e.ir.results(op)).iter().any(|ty| ty.is_memref()) {
        return Err(e.error(op.0, "cannot pass memrefs between threads under bounds checks"));
    }
    for &step in &grid.steps {
        e.guard(op.0, || step.le(0), "has a step that is not positive");
    }
    let (count, initial) = (grid.count(), e.parts(&op.init_vals(e.ir)));
    let results = ll.try_when(count.gt(0), &initial, || {
        let has_room = e.part.frame_bytes <= THREAD_FRAME_BYTES;
        let allowed = if has_room { e.part.allowed_threads() } else { ll.index(1) };
        let worth = (work::of_grid(e, &grid, e.ir.body(op))? / OPS_PER_THREAD).at_most(1e6);
        let worth = worth.signed(Ty::I64).frozen();
        let shares = worth.at_most(allowed).at_least(1);
        let most = if initial.is_empty() { MAX_PIECES_PER_SHARE } else { 1 };
        let cuts =
            (worth / WORTH_PER_PIECE / shares).at_most(most).at_least(1).unless(shares.eq(1), 1);
        run(e, op, (shares * cuts).at_most(count).at_most(MAX_PIECES), allowed, &initial)
    })?;
    e.finish(op, &results)
}

/// The size of a piece's slot. It has its cache lines to itself.
fn slot_bytes(partial: &Record) -> i64 {
    partial.size.next_multiple_of(64).into()
}

fn run<'l>(
    e: &mut Emitter<'_, 'l>,
    op: Parallel,
    pieces: Val<'l>,
    allowed: Val<'l>,
    initial: &[Val<'l>],
) -> Result<Vals<'l>> {
    let (ll, ir, partial) = (e.ll, e.ir, Record::of(initial));
    let (saved, bytes) = (ll.save_stack(), pieces * slot_bytes(&partial));
    if slot_bytes(&partial) > SMALL_PARTIAL_BYTES {
        e.need_stack(op.0, bytes);
    }
    let partials = ll.push_stack(bytes, 64);
    let mut captured = ir.captures(op);
    captured.extend([op.lower_bound(ir), op.upper_bound(ir), op.step(ir)].into_iter().flatten());
    let mut passed = Vals::from_slice(&[pieces, partials]);
    passed.extend(e.parts(&captured));
    let (start, record) = outline(e, op, &captured, &passed, &partial)?;

    e.part.run_pieces(&start, record, pieces, allowed);
    e.return_if_failed();
    let range = [ll.index(0), pieces, ll.index(1)];
    let results = ll.counted_loop(range, Counter::Bounded, initial, |piece, so_far| {
        combine(e, op, so_far, &partial.load(partials.advance(piece, slot_bytes(&partial))))
    })?;
    ll.restore_stack(saved);
    Ok(results)
}

/// Defines the function that runs a piece, and gives it with the record that it takes.
fn outline<'l>(
    e: &Emitter<'_, 'l>,
    op: Parallel,
    captured: &[Value],
    passed: &[Val<'l>],
    partial: &Record,
) -> Result<(Function<'l>, Val<'l>)> {
    // Constants are the same in any function, and fold there too.
    let variable = passed.iter().filter(|value| !value.is_constant()).copied();
    let arguments: Vals = e.host.into_iter().chain(variable).collect();
    let (ll, record) = (e.ll, Record::of(&arguments));
    let function =
        |name, inputs| ll.function(name, Signature { inputs, results: vec![] }, Linkage::Internal);
    let worker = function(
        "lanecraft.worker",
        arguments.iter().map(|value| value.ty).chain([Ty::I64; 2]).collect(),
    );
    let start = function("lanecraft.thread", vec![Ty::POINTER, Ty::I64, Ty::I64]);
    worker.mark("alwaysinline");
    start.mark("noinline");
    ll.elsewhere(|| {
        let given = start.begin();
        worker.call(&[&record.load(given[0])[..], &given[1..]].concat());
        ll.ret(&[]);
        let (mut inner, parameters) = Emitter::begin(e.part, e.symbol, &worker);
        inner.stack.is_used = e.stack.is_used;
        let place = *parameters.last_chunk().expect("the worker takes its place last");
        let mut parameters = parameters.into_iter();
        let receive =
            |&value: &Val<'l>| if value.is_constant() { Some(value) } else { parameters.next() };
        let received: Vals = passed.iter().filter_map(receive).collect();
        inner.bind(captured, &received[2..]);
        run_piece(
            &mut inner,
            op,
            Shared { pieces: received[0], partials: received[1] },
            place,
            partial,
        )
    })?;
    Ok((start, Record::spill(&arguments)))
}

/// The body of the function that runs `piece` on `thread`.
fn run_piece<'l>(
    e: &mut Emitter<'_, 'l>,
    op: Parallel,
    shared: Shared<'l>,
    [piece, thread]: [Val<'l>; 2],
    partial: &Record,
) -> Result<()> {
    let (ll, grid) = (e.ll, Grid::of(e, op));
    e.plan_arena(op.0, thread + 1);
    let (each, left_over) = (grid.count() / shared.pieces, grid.count() % shared.pieces);
    let [first, end] = [piece, piece + 1].map(|it| it * each + it * left_over / shared.pieces);

    // There are no more pieces than iterations, so each has a first value to start from.
    let (rank, mut state) = (grid.trips.len(), grid.counters(first));
    state.extend(partial.types().map(|ty| ll.zero(ty)));
    let state =
        ll.counted_loop([first, end, ll.index(1)], Counter::Bounded, &state, |position, state| {
            let (counters, so_far) = state.split_at(rank);
            let values = e.scoped(|e| e.yielded(e.ir.body(op), &grid.point(counters)))?;
            let so_far =
                ll.try_when(position.gt(first), &values, || combine(e, op, so_far, &values))?;
            Ok::<_, Error>(grid.advance(counters).into_iter().chain(so_far).collect())
        })?;
    partial.store(shared.partials.advance(piece, slot_bytes(partial)), &state[rank..]);
    e.leave(&[]);
    Ok(())
}

/// Combines two lists of partial results by the loop's reductions.
fn combine<'l>(
    e: &mut Emitter<'_, 'l>,
    op: Parallel,
    left: &[Val<'l>],
    right: &[Val<'l>],
) -> Result<Vals<'l>> {
    let (types, reduce) = (e.ir.types(e.ir.results(op)), op.reduce(e.ir));
    let pairs = e.split(&types, left).into_iter().zip(e.split(&types, right));
    let mut combined = Vals::new();
    for (position, (left, right)) in pairs.enumerate() {
        combined.extend(e.yielded(reduce.combiner(e.ir, position), &[left, right].concat())?);
    }
    Ok(combined)
}
