//! Loops, sequential and parallel.

use std::rc::Rc;

use super::affine::evaluate;
use super::elementwise::operation;
use super::shaped::SliceOf;
use crate::dialects::scalar::{Context, integer};
use crate::dialects::scf::{self, Axis, Loop};
use crate::dialects::{affine, tensor};
use crate::interpreter::decode::{Action, Body, Decoder, Table};
use crate::interpreter::failure::{Run, Site, Stop, ensure};
use crate::interpreter::grid;
use crate::interpreter::machine::Machine;
use crate::interpreter::value::{Content, Contents, Lane};
use crate::interpreter::view::{Element, View};
use crate::ir::{Op, Shape, Value};

pub static OPS: Table = &[
    (scf::For::DEF, scf_for),
    (scf::While::DEF, scf_while),
    (scf::Forall::DEF, forall),
    (scf::Parallel::DEF, scf_parallel),
    (affine::For::DEF, |d, op| {
        let axis = axes(d, op)?.remove(0);
        sequential(d, op, 64, move |m| Trips::along(m, &axis))
    }),
    (affine::Parallel::DEF, affine_parallel),
];

/// The values of an induction variable.
#[derive(Clone, Copy)]
struct Trips {
    first: i128,
    step: i128,
    count: u128,
}

impl Trips {
    fn new(first: i128, end: i128, step: i128) -> Run<Self> {
        ensure!(step > 0 || first >= end, "has the step {step}, which is not positive");
        let count = if first < end { end.abs_diff(first).div_ceil(step as u128) } else { 0 };
        Ok(Self { first, step, count })
    }

    fn along(m: &Machine, axis: &Axis) -> Run<Self> {
        let first = evaluate(m, &axis.lower)?.into_iter().max().unwrap_or(0);
        let end = evaluate(m, &axis.upper)?.into_iter().min().unwrap_or(0);
        Self::new(first.into(), end.into(), m.index(axis.step)?.into())
    }

    fn at(self, trip: u128, width: u32) -> Lane {
        let value = self.first.wrapping_add(self.step.wrapping_mul(trip as i128));
        Lane::new(value as u128 & integer::ones(width))
    }
}

fn axes(d: &Decoder, op: Op) -> Run<Vec<Axis>> {
    Loop(op).axes(d).ok_or_else(|| Stop::unsupported("has bounds that cannot be run"))
}

fn sequential(
    d: &Decoder,
    op: Op,
    width: u32,
    trips: impl Fn(&Machine) -> Run<Trips> + 'static,
) -> Run<Action> {
    let (body, inits) = (d.block(d.body(op)), d.consume_all(op, &Loop(op).inits(d)));
    d.define_all(op, move |m| {
        let (trips, mut carried) = (trips(m)?, m.take_all(&inits));
        for trip in 0..trips.count {
            m.set_lane(body.arguments[0], trips.at(trip, width));
            for (&argument, content) in body.arguments[1..].iter().zip(&mut carried) {
                m.set(argument, std::mem::take(content));
            }
            m.run(&body)?;
            for (content, &operand) in carried.iter_mut().zip(&body.yielded) {
                *content = m.take(operand);
            }
        }
        Ok(carried)
    })
}

fn scf_for(d: &Decoder, op: Op) -> Run<Action> {
    let for_op = scf::For(op);
    let bounds = [for_op.lower_bound(d), for_op.upper_bound(d), for_op.step(d)];
    let width = Element::new(d.ty(bounds[0]))?.ty.bits().unwrap_or(64);
    let unsigned = for_op.unsigned_cmp(d).is_some();
    sequential(d, op, width, move |m| {
        let read = |bits| if unsigned { bits as i128 } else { integer::signed(bits, width) };
        let [first, end, step] = bounds.map(|bound| m.lane(bound).defined().map(read));
        Trips::new(first?, end?, step?)
    })
}

fn scf_while(d: &Decoder, op: Op) -> Run<Action> {
    let blocks =
        [scf::While(op).before(d), scf::While(op).after(d)].map(|region| d.blocks(region)[0]);
    let ([before, after], inits) =
        (blocks.map(|block| d.block(block)), d.consume_all(op, d.operands(op)));
    d.define_all(op, move |m| {
        let mut carried = m.take_all(&inits);
        loop {
            let mut passed = m.enter(&before, carried)?;
            if !passed.remove(0).lanes()[0].is_true()? {
                return Ok(passed);
            }
            carried = m.enter(&after, passed)?;
        }
    })
}

/// The iteration space and body of a parallel loop.
struct Parallel {
    axes: Vec<Axis>,
    body: Body,
}

impl Parallel {
    fn decode(d: &Decoder, op: Op) -> Run<Self> {
        Ok(Self { axes: axes(d, op)?, body: d.block(d.body(op)) })
    }

    /// Runs each iteration with `shared` as the body's further arguments, and then `finish`.
    fn run(
        &self,
        m: &mut Machine,
        shared: &[Content],
        mut finish: impl FnMut(&mut Machine, Contents) -> Run,
    ) -> Run {
        let trips = self.axes.iter().map(|axis| Trips::along(m, axis)).collect::<Run<Vec<_>>>()?;
        let counts: Shape =
            trips.iter().map(|trips| trips.count.try_into().unwrap_or(i64::MAX)).collect();
        m.clock.enter_loop();
        grid::for_each(&counts, |point| {
            m.clock.start_iteration();
            let inductions =
                trips.iter().zip(point).map(|(trips, &trip)| trips.at(trip as u128, 64).into());
            let arguments = inductions.chain(shared.iter().cloned());
            let yielded = m.with_own_stack(|m| m.enter(&self.body, arguments))?;
            finish(m, yielded)
        })?;
        m.clock.leave_loop();
        Ok(())
    }
}

fn scf_parallel(d: &Decoder, op: Op) -> Run<Action> {
    let (parallel, reduce) = (Parallel::decode(d, op)?, scf::Parallel(op).reduce(d));
    let inits = d.consume_all(op, &Loop(op).inits(d));
    let combiners: Vec<Body> = (0..inits.len()).map(|at| d.block(reduce.combiner(d, at))).collect();
    d.define_all(op, move |m| {
        let mut totals = m.take_all(&inits);
        parallel.run(m, &[], |m, values| {
            // Combining is a critical section.
            let loops = m.clock.suspend();
            for ((total, value), combiner) in totals.iter_mut().zip(values).zip(&combiners) {
                *total = m.enter(combiner, [std::mem::take(total), value])?.remove(0);
            }
            m.clock.resume(loops);
            Ok(())
        })?;
        Ok(totals)
    })
}

fn affine_parallel(d: &Decoder, op: Op) -> Run<Action> {
    let parallel = Parallel::decode(d, op)?;
    let mut reductions = vec![];
    for (kind, ty) in affine::Parallel(op).reductions(d).into_iter().zip(d.types(d.results(op))) {
        let combiner = kind.combiner().filter(|_| ty.is_scalar() && Element::new(ty).is_ok());
        let combiner =
            combiner.ok_or_else(|| Stop::unsupported(format!("cannot reduce {ty} this way")))?;
        let combine = operation(combiner.def(ty), Context::uniform(ty)).under(d.freedoms(op));
        reductions.push((combine, Lane::new(combiner.identity(ty))));
    }
    d.define_all(op, move |m| {
        let mut totals: Vec<Lane> = reductions.iter().map(|(_, identity)| *identity).collect();
        parallel.run(m, &[], |m, values| {
            for ((total, value), (combine, _)) in totals.iter_mut().zip(values).zip(&reductions) {
                *total = combine.apply([*total, value.lanes()[0]], m)?;
            }
            Ok(())
        })?;
        Ok(totals.into_iter().map(Content::from))
    })
}

/// A `tensor.parallel_insert_slice`.
struct Write {
    source: Value,
    output: usize,
    slice: SliceOf,
    site: Site,
}

impl Write {
    fn run(&self, m: &mut Machine, outputs: &[Rc<View>]) -> Run {
        let outer = std::mem::replace(&mut m.site, self.site);
        let target = self.slice.of(m, &outputs[self.output])?;
        m.copy(m.view(self.source)?, &target)?;
        target
            .positions()
            .try_for_each(|position| m.record(&target, target.byte(position), true))?;
        m.site = outer;
        Ok(())
    }
}

/// Every iteration sees the shared tensors as they were before the loop.
fn forall(d: &Decoder, op: Op) -> Run<Action> {
    let (parallel, shared) = (Parallel::decode(d, op)?, scf::Forall(op).shared_outs(d));
    let write = |op| {
        let insert = d.cast::<tensor::ParallelInsertSlice>(op)?;
        let output = shared.iter().position(|&out| out == insert.dest(d))?;
        Some(Write {
            source: insert.source(d),
            output,
            slice: SliceOf::decode(d, op),
            site: Site::of(d, op),
        })
    };
    let writes: Option<Vec<Write>> = d.ops(scf::Forall(op).writes(d)).map(write).collect();
    let writes = writes.ok_or_else(|| Stop::unsupported("ends in an op that cannot be run"))?;
    let inits = d.consume_all(op, &scf::Forall(op).outputs(d));
    d.define_all(op, move |m| {
        let before = m.take_all(&inits);
        let copies = before.iter().map(|tensor| m.tensor_copy(tensor.view()?).map(Rc::new));
        let outputs = copies.collect::<Run<Vec<_>>>()?;
        let name = tensor::ParallelInsertSlice::DEF.name;
        parallel.run(m, &before, |m, _| {
            writes.iter().try_for_each(|write| {
                write.run(m, &outputs).map_err(|stop| stop.at(name, write.site))
            })
        })?;
        outputs.iter().for_each(|output| drop(output.store.history.take()));
        Ok(outputs.into_iter().map(Content::Shaped))
    })
}
