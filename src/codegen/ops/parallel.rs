//! `scf.parallel` on OpenMP's threads.
//!
//! The body becomes a function that runs one thread's contiguous share of the flattened grid. What
//! it needs from around the loop passes through a record on the caller's stack. Each thread leaves
//! its partial reductions in a slot, and the caller combines those in thread order.

use super::{Emitter, handlers, work};
use crate::codegen::llvm::{Counter, Function, Linkage, Signature, Ty, Val, Vals};
use crate::codegen::types::Record;
use crate::diagnostic::{Error, Result};
use crate::dialects::scf::Parallel;
use crate::ir::Value;

/// The ops that repay waking one more thread: about ten microseconds of them.
const OPS_PER_THREAD: f64 = 80_000.0;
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

/// What all threads get, ahead of the captured values.
#[derive(Clone, Copy)]
struct Shared<'l> {
    /// The address of the number of threads: those asked for, and later those that ran.
    team: Val<'l>,
    is_alone: Val<'l>,
    partials: Val<'l>,
}

fn parallel(e: &mut Emitter, op: Parallel) -> Result<()> {
    let (ll, grid) = (e.ll, Grid::of(e, op));
    if e.part.mode.checks_bounds() && e.ir.types(e.ir.results(op)).iter().any(|ty| ty.is_memref()) {
        return Err(e.error(op.0, "cannot pass memrefs between threads under bounds checks"));
    }
    e.part.uses_threads.set(true);
    for &step in &grid.steps {
        e.guard(op.0, || step.le(0), "has a step that is not positive");
    }
    let (count, initial) = (grid.count(), e.parts(&op.init_vals(e.ir)));
    let results = ll.try_when(count.gt(0), &initial, || {
        let allowed = match ll.target.threads {
            _ if e.part.frame_bytes > THREAD_FRAME_BYTES => ll.index(1),
            Some(threads) => ll.index(threads.into()),
            None => ll.call_c("omp_get_max_threads", &[], &[Ty::I32])[0].signed(Ty::I64),
        };
        let worth = (work::of_grid(e, &grid, e.ir.body(op))? / OPS_PER_THREAD).at_most(1e6);
        let threads = worth.signed(Ty::I64).frozen().at_most(allowed).at_most(count).at_least(1);
        run(e, op, threads, &initial)
    })?;
    e.finish(op, &results)
}

/// The size of a thread's slot. It has its cache lines to itself.
fn slot_bytes(partial: &Record) -> i64 {
    partial.size.next_multiple_of(64).into()
}

fn run<'l>(
    e: &mut Emitter<'_, 'l>,
    op: Parallel,
    threads: Val<'l>,
    initial: &[Val<'l>],
) -> Result<Vals<'l>> {
    let (ll, ir, partial) = (e.ll, e.ir, Record::of(initial));
    let (saved, bytes) = (ll.save_stack(), threads * slot_bytes(&partial));
    if slot_bytes(&partial) > SMALL_PARTIAL_BYTES {
        e.need_stack(op.0, bytes);
    }
    let partials = ll.push_stack(bytes, 64);
    let shared = Shared { team: threads.spill(), is_alone: threads.eq(1), partials };
    let mut captured = ir.captures(op);
    captured.extend([op.lower_bound(ir), op.upper_bound(ir), op.step(ir)].into_iter().flatten());
    let mut passed = Vals::from_slice(&[shared.team, shared.is_alone, shared.partials]);
    passed.extend(e.parts(&captured));
    let (start, record) = outline(e, op, &captured, &passed, &partial)?;

    ll.when(shared.is_alone, || _ = start.call(&[record]));
    ll.when(!shared.is_alone, || {
        let arguments = [start.address(), record, threads.signed(Ty::I32), ll.zero(Ty::I32)];
        ll.call_c("GOMP_parallel", &arguments, &[]);
    });
    e.return_if_failed();
    let range = [ll.index(0), shared.team.load(Ty::I64), ll.index(1)];
    let results = ll.counted_loop(range, Counter::Bounded, initial, |thread, so_far| {
        combine(e, op, so_far, &partial.load(partials.advance(thread, slot_bytes(&partial))))
    })?;
    ll.restore_stack(saved);
    Ok(results)
}

/// Defines the function that each thread starts in, and gives it with the record that it takes.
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
    let worker = function("lanecraft.worker", arguments.iter().map(|value| value.ty).collect());
    let start = function("lanecraft.thread", vec![Ty::POINTER]);
    worker.mark("alwaysinline");
    start.mark("noinline");
    ll.elsewhere(|| {
        worker.call(&record.load(start.begin()[0]));
        ll.ret(&[]);
        let (mut inner, parameters) = Emitter::begin(e.part, e.symbol, &worker);
        inner.stack.is_used = e.stack.is_used;
        let mut parameters = parameters.into_iter();
        let receive =
            |&value: &Val<'l>| if value.is_constant() { Some(value) } else { parameters.next() };
        let received: Vals = passed.iter().filter_map(receive).collect();
        inner.bind(captured, &received[3..]);
        let shared = Shared { team: received[0], is_alone: received[1], partials: received[2] };
        run_share(&mut inner, op, shared, partial)
    })?;
    Ok((start, Record::spill(&arguments)))
}

/// The body of a thread's function.
fn run_share<'l>(
    e: &mut Emitter<'_, 'l>,
    op: Parallel,
    shared: Shared<'l>,
    partial: &Record,
) -> Result<()> {
    let (ll, grid) = (e.ll, Grid::of(e, op));
    // Alone, the loop is not in a team of its own, though it may be in that of an outer loop.
    let place =
        ll.try_when(!shared.is_alone, &[ll.index(0), ll.index(1)], || -> Result<Vals> {
            let ask = |name| ll.call_c(name, &[], &[Ty::I32])[0].signed(Ty::I64);
            Ok([ask("omp_get_thread_num"), ask("omp_get_num_threads")][..].into())
        })?;
    let (thread, team, count) = (place[0], place[1], grid.count());
    e.plan_arena(op.0, thread + 1);
    ll.when(thread.eq(0), || shared.team.store(team));
    let (each, left_over) = (count / team, count % team);
    let [first, end] = [thread, thread + 1].map(|it| it * each + it.at_most(left_over));

    // There are no more threads than iterations, so each has a first value to start from.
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
    partial.store(shared.partials.advance(thread, slot_bytes(partial)), &state[rank..]);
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
