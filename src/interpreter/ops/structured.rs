//! Structured linalg ops: a body, run at each point of a box, in row-major order.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::dialects::linalg::Structured;
use crate::interpreter::decode::{Action, Body, Decoder, Operand};
use crate::interpreter::failure::{Clash, Run, Stop, ensure};
use crate::interpreter::grid;
use crate::interpreter::machine::Machine;
use crate::interpreter::value::{Content, Lane};
use crate::interpreter::view::View;
use crate::ir::{AffineExpr, AffineMap, Op, Shape, Value};

/// A tensor or memref operand.
struct Indexed {
    operand: Operand,
    /// Its position among the operands.
    number: usize,
    map: AffineMap,
    /// For each result of the map, its constant and its factor for each loop, if all are linear.
    linear: Option<Vec<(i64, Shape)>>,
    /// The body's argument, if the body uses it.
    argument: Option<Value>,
    /// What the body yields for it, if it is an init.
    yielded: Option<Value>,
}

struct Nest {
    loops: usize,
    indexed: Vec<Indexed>,
    /// The other operands, each with the body's argument.
    scalars: Vec<(Value, Value)>,
    /// The result of each `linalg.index`, with its loop.
    indices: Vec<(Value, usize)>,
    body: Body,
}

/// An operand during a run.
struct Cursor<'a> {
    indexed: &'a Indexed,
    view: Rc<View>,
    position: i64,
    /// See [`grid::jumps`]. `None` if the map has to be evaluated at each point.
    jumps: Option<Shape>,
}

pub fn decode(d: &Decoder, op: Op) -> Run<Action> {
    let structured = Structured(op);
    let (yielded, inputs) = (structured.yielded(d), structured.input_count(d));
    let indices =
        structured.index_ops(d).into_iter().map(|index| (index.result(d), index.position(d)));
    let mut nest = Nest {
        loops: structured.loop_count(d),
        indexed: vec![],
        scalars: vec![],
        indices: indices.collect(),
        body: d.block(structured.body(d)),
    };
    for (number, (&value, map)) in
        d.operands(op).iter().zip(structured.indexing_maps(d)).enumerate()
    {
        let argument = structured.argument(d, number);
        if !d.ty(value).is_tensor() && !d.ty(value).is_memref() {
            nest.scalars.push((value, argument));
            continue;
        }
        nest.indexed.push(Indexed {
            operand: d.consume(op, value),
            number,
            linear: map.results().iter().map(|result| factors(result, nest.loops)).collect(),
            map,
            argument: Some(argument).filter(|&argument| !d.uses(argument).is_empty()),
            yielded: number.checked_sub(inputs).map(|init| yielded[init]),
        });
    }
    d.define_all(op, move |m| nest.run(m))
}

fn factors(result: &AffineExpr, loops: usize) -> Option<(i64, Shape)> {
    let (sum, mut factors) = (result.linear(), Shape::from_elem(0, loops));
    for (atom, factor) in sum.terms() {
        factors[atom.as_dim()?] = *factor;
    }
    Some((sum.constant, factors))
}

impl Nest {
    fn run(&self, m: &mut Machine) -> Run<SmallVec<[Content; 4]>> {
        let mut cursors = Vec::with_capacity(self.indexed.len());
        for indexed in &self.indexed {
            let view = match indexed.yielded {
                Some(_) => m.writable(indexed.operand)?,
                None => m.view(indexed.operand.value)?.clone(),
            };
            cursors.push(Cursor { indexed, view, position: 0, jumps: None });
        }
        let sizes = self.loop_sizes(&cursors)?;
        if !sizes.contains(&0) {
            cursors.iter_mut().try_for_each(|cursor| cursor.start(&sizes))?;
            m.foresee(grid::count(&sizes).saturating_mul(self.body.steps.len() + 1))?;
            for &(value, argument) in &self.scalars {
                m.set(argument, m.get(value).clone());
            }
            self.visit_points(m, &mut cursors, &sizes)?;
        } else if m.program.options.strict {
            cursors.iter().try_for_each(|cursor| cursor.require_room(&sizes))?;
        }
        let inits = cursors.into_iter().filter(|cursor| cursor.indexed.yielded.is_some());
        Ok(inits.map(|cursor| Content::Shaped(cursor.view)).collect())
    }

    fn loop_sizes(&self, cursors: &[Cursor]) -> Run<Shape> {
        let mut sources: Vec<Option<(i64, usize, usize)>> = vec![None; self.loops];
        for Cursor { indexed, view, .. } in cursors {
            for (dim, (result, &size)) in indexed.map.results().iter().zip(&view.sizes).enumerate()
            {
                let Some(position) = result.as_dim() else { continue };
                let (known, operand, at) =
                    *sources[position].get_or_insert((size, indexed.number, dim));
                ensure!(
                    known == size => Clash::Unequal(known, size),
                    "has operands whose sizes disagree: loop {position} runs over dim {at} of operand \
                     {operand}, of size {known}, and dim {dim} of operand {}, of size {size}",
                    indexed.number
                );
            }
        }
        let sizes: Option<Shape> = sources.into_iter().map(|source| Some(source?.0)).collect();
        sizes.ok_or_else(|| Stop::unsupported("has a loop whose size no operand gives"))
    }

    fn visit_points(&self, m: &mut Machine, cursors: &mut [Cursor], sizes: &[i64]) -> Run {
        let mut point = Shape::from_elem(0, sizes.len());
        let point = point.as_mut_slice();
        loop {
            for cursor in cursors.iter_mut() {
                if cursor.jumps.is_none() {
                    let indices = cursor.indexed.map.evaluate(point);
                    let indices =
                        indices.ok_or_else(|| Stop::undefined("divides an index by zero"))?;
                    cursor.position = cursor.view.position(&indices)?;
                }
                let Some(argument) = cursor.indexed.argument else { continue };
                match m.load(&cursor.view, cursor.position)? {
                    Content::Scalar(lane) => m.set_lane(argument, lane),
                    element => m.set(argument, element),
                }
            }
            for &(result, position) in &self.indices {
                m.set_lane(result, Lane::index(point[position]));
            }
            m.run(&self.body)?;
            for cursor in cursors.iter() {
                if let Some(yielded) = cursor.indexed.yielded {
                    m.store(&cursor.view, cursor.position, m.lanes(yielded))?;
                }
            }
            let Some(grown) = grid::advance(point, sizes) else { return Ok(()) };
            for cursor in cursors.iter_mut() {
                let jump = cursor.jumps.as_ref().map_or(0, |jumps| jumps[grown]);
                cursor.position = cursor.position.wrapping_add(jump);
            }
        }
    }
}

impl Cursor<'_> {
    /// Checks each dim by itself against the last index of its window, although some loop is empty.
    fn require_room(&self, sizes: &[i64]) -> Run {
        for ((constant, factors), &size) in
            self.indexed.linear.iter().flatten().zip(&self.view.sizes)
        {
            let reach = factors
                .iter()
                .zip(sizes)
                .map(|(factor, size)| (*factor).max(0).saturating_mul(size - 1));
            let index = reach.fold(*constant, i64::saturating_add);
            ensure!(index < size => Clash::Outside { index, size }, "has a window up to {index} in a dim of size {size}");
        }
        Ok(())
    }

    /// For a linear map, checks the corners of the box, and so all points, once.
    fn start(&mut self, sizes: &[i64]) -> Run {
        let Some(linear) = &self.indexed.linear else { return Ok(()) };
        for side in [i64::min, i64::max] {
            let extreme = |(constant, factors): &(i64, Shape)| {
                let reach = factors
                    .iter()
                    .zip(sizes)
                    .map(|(factor, size)| side(0, factor.saturating_mul(size - 1)));
                reach.fold(*constant, i64::saturating_add)
            };
            self.view.position(&linear.iter().map(extreme).collect::<Shape>())?;
        }
        let stride = |position: usize| {
            let factors: Shape = linear.iter().map(|(_, factors)| factors[position]).collect();
            grid::dot(&factors, &self.view.strides)
        };
        self.jumps = Some(grid::jumps(sizes, &(0..sizes.len()).map(stride).collect::<Shape>()));
        self.position =
            self.view.position(&linear.iter().map(|(constant, _)| *constant).collect::<Shape>())?;
        Ok(())
    }
}
