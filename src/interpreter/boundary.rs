//! Passing data into a run, and observing what comes out.

use std::rc::Rc;

use super::decode::Program;
use super::drift::Range;
use super::failure::{Cause, Failure, Run, Site, Stop};
use super::machine::Machine;
use super::store::Kind;
use super::value::{Content, Contents, Lane};
use super::view::{Element, View, layout_for};
use crate::diagnostic::{Error, Result, Span};
use crate::dialects::func::Func;
use crate::dialects::scalar::float;
use crate::ir::{Ir, Strided, Type, UnitId};
use crate::runtime::{Array, Datum, check_arguments};

/// The elements in each gap of a [`Placement::Spaced`] argument.
pub const SPACING: i64 = 3;

/// Where the elements of a memref argument lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// In a buffer of their own, as densely as the type allows.
    #[default]
    Dense,
    /// In a buffer of their own, with gaps wherever the type leaves the offset or a stride open.
    Spaced,
    /// In one buffer with all other `Shared` arguments, this many elements from its start.
    /// Where they overlap, the later argument's data counts.
    Shared(usize),
}

/// Data that may be undefined in places.
#[derive(Clone)]
pub struct Observed {
    pub datum: Datum,
    /// For each scalar, the op that left it undefined. Empty if none did.
    undefined: Vec<Option<Site>>,
    /// For each scalar, the other values that it may have. Empty if none has any.
    pub ranges: Vec<Range>,
}

impl From<Datum> for Observed {
    fn from(datum: Datum) -> Self {
        Self { datum, undefined: vec![], ranges: vec![] }
    }
}

impl Observed {
    pub fn is_defined(&self, position: usize) -> bool {
        self.undefined.get(position).is_none_or(Option::is_none)
    }

    pub fn is_all_defined(&self) -> bool {
        self.undefined.iter().all(Option::is_none)
    }

    /// Takes scalar `position` from `other`, which has the same type.
    pub fn copy_scalar(&mut self, other: &Self, position: usize) {
        self.datum.set(position, other.datum.get(position));
        self.undefined.resize(self.datum.scalar_count(), None);
        self.undefined[position] = other.undefined.get(position).copied().flatten();
    }

    /// The op of `ir` that left scalar `position` undefined.
    pub fn origin(&self, ir: &Ir, position: usize) -> Option<Span> {
        Some((*self.undefined.get(position)?)?.span(ir.source()))
    }

    /// The data, if all of it is defined. It is `what` of the function that `ir` holds.
    pub fn defined(self, ir: &Ir, what: &str) -> Result<Datum> {
        let Some(origin) = self.undefined.iter().find_map(|&origin| origin) else {
            return Ok(self.datum);
        };
        let error =
            ir.error(ir.root(), format!("{what} of this function depends on an undefined value"));
        Err(error.at(origin.span(ir.source()), "the value comes from here"))
    }
}

/// What a run of a function came to.
pub struct Execution {
    pub results: Vec<Observed>,
    /// For each argument that is a memref, its elements at the end.
    pub buffers: Vec<Option<Observed>>,
    /// Each number that it printed and that may drift, with its range.
    pub printed_ranges: Vec<(f64, Range)>,
    pub steps: u64,
}

impl Program<'_> {
    /// Runs the function in `unit` on copies of `arguments`, with fresh globals.
    /// Arguments that have no placement are dense.
    pub fn call(
        &self,
        unit: UnitId,
        arguments: &[Datum],
        placements: &[Placement],
        max_steps: u64,
    ) -> Result<Execution, Failure> {
        let ir = self.module.unit(unit);
        let (function, site) = (Func(ir.root()), Site::of(ir, ir.root()));
        check_arguments(
            &function.sym_name(ir),
            function.inputs(ir),
            arguments,
            self.options.vscale,
        )
        .map_err(|error| Failure::new(Cause::Unsupported, error))?;
        let run = |m: &mut Machine| {
            let inputs = m.import_all(arguments, function.inputs(ir), placements)?;
            let is_memref = function.inputs(ir).iter().map(|ty| ty.is_memref());
            let buffers: Vec<_> =
                inputs.iter().zip(is_memref).map(|(at, is)| is.then(|| at.clone())).collect();
            let outputs = m.call(self.module.root_of(unit), inputs)?;
            m.check_leaks(&outputs)?;
            let results = outputs.iter().zip(function.outputs(ir));
            let buffers = buffers.iter().zip(function.inputs(ir));
            let observe = |(buffer, &ty): (&Option<Content>, _)| {
                buffer.as_ref().map(|buffer| m.observe(buffer, ty)).transpose()
            };
            Ok(Execution {
                results: results.map(|(output, &ty)| m.observe(output, ty)).collect::<Run<_>>()?,
                buffers: buffers.map(observe).collect::<Run<_>>()?,
                printed_ranges: m.drifts.iter().flat_map(|it| it.printed.take()).collect(),
                steps: max_steps - m.steps_left(),
            })
        };
        let m = &mut Machine::new(self, site, max_steps);
        run(m).map_err(|stop: Stop| {
            stop.at(Func::DEF.name, site).into_failure(ir.source(), max_steps - m.steps_left())
        })
    }
}

impl Machine<'_> {
    fn import_all(
        &mut self,
        data: &[Datum],
        types: &[Type],
        placements: &[Placement],
    ) -> Run<Contents> {
        let placement = |position| placements.get(position).copied().unwrap_or_default();
        let end = |position: usize| match (placement(position), &data[position]) {
            (Placement::Shared(start), Datum::Array(array)) => {
                Some(start + layout_for(types[position], array.shape(), 0).ok()?.1)
            }
            _ => None,
        };
        let shared_count = (0..data.len()).filter_map(end).max().unwrap_or(0);
        let (mut contents, mut shared) = (Contents::new(), None);
        for (position, (datum, &ty)) in data.iter().zip(types).enumerate() {
            let Datum::Array(array) = datum else {
                contents.push(import(datum));
                continue;
            };
            let kind = if ty.is_memref() { Kind::Fixed } else { Kind::Tensor };
            let gap = if placement(position) == Placement::Spaced { SPACING } else { 0 };
            let mut view = self.allocate_spaced(kind, ty, array.shape(), gap)?;
            if let Placement::Shared(start) = placement(position) {
                view.store = match &shared {
                    Some(store) => Rc::clone(store),
                    None => {
                        shared.insert(self.new_store(kind, view.element, shared_count)?).clone()
                    }
                };
                view.base = start as i64 * view.element.bytes();
            }
            self.write_all(&view, array.scalars().map(|bits| Ok(Lane::new(bits))))?;
            contents.push(view.into());
        }
        Ok(contents)
    }

    /// A copy of a content of type `ty`.
    pub fn observe(&self, content: &Content, ty: Type) -> Run<Observed> {
        let refusal = |error: Error| Stop::unsupported(format!("fails: {}", error.message()));
        let (mut undefined, mut ranges) = (vec![], vec![]);
        let follows = self.drifts.as_ref().zip(ty.element().as_lanes().element().float_kind());
        let mut fill = |array: Result<Array>, lanes: &mut dyn Iterator<Item = Run<Lane>>| {
            let mut array = array.map_err(refusal)?;
            for (position, lane) in lanes.enumerate() {
                let lane = lane?;
                array.set(position, lane.bits);
                if let Some(origin) = lane.undefined {
                    undefined.resize(array.scalar_count(), None);
                    undefined[position] = Some(origin);
                } else if let Some(range) = follows.and_then(|(all, kind)| all.range(lane, kind)) {
                    ranges.resize(array.scalar_count(), Range::EMPTY);
                    ranges[position] = range;
                }
            }
            Ok(array)
        };
        let datum = if ty.is_tensor() || ty.is_memref() {
            let view: &View = content.view()?;
            let mut array =
                fill(Array::zeroed(&view.sizes, view.element.ty), &mut self.read_all(view))?;
            let layout = Strided { offset: view.offset, strides: view.strides.clone() };
            array.origin = ty.is_memref().then_some(layout);
            Datum::Array(array)
        } else {
            Element::new(ty)?;
            let array = Array::zeroed(&self.program.shape(ty), ty.element());
            let array = fill(array, &mut content.lanes().iter().copied().map(Ok))?;
            Datum::of_kind(array, ty)
        };
        Ok(Observed { datum, undefined, ranges })
    }

    /// A copy of a content for the running op to print.
    pub fn export(&self, content: &Content, ty: Type) -> Run<Datum> {
        let observed = self.observe(content, ty)?;
        self.charge(observed.datum.scalar_count() * 8)?;
        if let Some((drifts, kind)) =
            self.drifts.as_ref().zip(observed.datum.scalar_type().float_kind())
        {
            let values = observed.datum.scalars().map(|bits| float::to_f64(bits, kind));
            drifts.printed.borrow_mut().extend(values.zip(observed.ranges.iter().copied()));
        }
        let origin = observed.undefined.iter().find_map(|&origin| origin);
        origin.map_or(Ok(observed.datum), |origin| Err(Stop::depends_on(origin)))
    }

    fn check_leaks(&self, results: &[Content]) -> Run {
        let returned: Vec<_> = results.iter().filter_map(|result| result.view().ok()).collect();
        let is_returned = |store| returned.iter().any(|view| Rc::ptr_eq(&view.store, store));
        match self.heap.iter().find(|store| store.is_live() && !is_returned(store)) {
            Some(store) => {
                Err(Stop::undefined("leaks a buffer").note(store.made_at, "allocated here"))
            }
            None => Ok(()),
        }
    }
}

/// A scalar or vector.
pub fn import(datum: &Datum) -> Content {
    match datum {
        Datum::Scalar(bits, _) => Lane::new(*bits).into(),
        _ => Content::Vector(datum.scalars().map(Lane::new).collect()),
    }
}
