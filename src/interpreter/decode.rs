//! Turning ops into closures, so that attributes and types are looked at once.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::failure::{Run, Site, Stop};
use super::liveness::Liveness;
use super::machine::Machine;
use super::ops::{self, Function};
use super::value::{Content, Lane};
use super::{Options, grid};
use crate::dialects::advice;
use crate::dialects::arith::FastMath;
use crate::ir::{
    Block, Ir, Mixed, Mixeds, Module, Op, OpDef, OpRef, Shape, Symbols, Traits, Type, UnitId,
    Value, Values,
};

pub type Action = Box<dyn Fn(&mut Machine) -> Run>;
pub type Decode = fn(&Decoder, Op) -> Run<Action>;
/// The ops of one family, each with its decoder.
pub type Table = &'static [(&'static OpDef, Decode)];

/// A module, with the functions that have been decoded so far.
pub struct Program<'a> {
    pub(super) module: &'a Module,
    pub(super) options: Options,
    symbols: Symbols,
    functions: RefCell<FxHashMap<OpRef, Rc<Function>>>,
}

impl<'a> Program<'a> {
    pub fn new(module: &'a Module, options: Options) -> Self {
        Self { module, options, symbols: module.symbols(), functions: RefCell::default() }
    }

    pub(super) fn function(&self, at: OpRef) -> Rc<Function> {
        let decode = || {
            let ir = ops::runnable(self.module.unit(at.unit), at.op);
            let liveness = Liveness::new(&ir, at.op);
            let decoder = Decoder { ir: &ir, program: self, unit: at.unit, liveness };
            Rc::new(Function::decode(&decoder, at.op))
        };
        self.functions.borrow_mut().entry(at).or_insert_with(decode).clone()
    }

    /// The sizes of a type, with scalable dims at their size in this run.
    pub(super) fn shape(&self, ty: Type) -> Shape {
        let mut shape = Shape::from_slice(ty.shape());
        for (size, _) in shape.iter_mut().zip(ty.scalable_dims()).filter(|(_, scales)| **scales) {
            *size = size.saturating_mul(self.options.vscale);
        }
        shape
    }

    /// `ty` with no scalable dim.
    pub(super) fn fixed(&self, ty: Type) -> Type {
        if ty.is_scalable() { Type::vector(&self.shape(ty), ty.element()) } else { ty }
    }
}

/// An operand that may be moved out of its slot.
#[derive(Clone, Copy)]
pub struct Operand {
    pub value: Value,
    pub is_last_use: bool,
}

pub struct Step {
    pub action: Action,
    pub name: &'static str,
    pub site: Site,
    pub released: Box<[Value]>,
}

/// A block.
pub struct Body {
    pub arguments: Values,
    pub steps: Vec<Step>,
    /// The operands of the terminator.
    pub yielded: Vec<Operand>,
}

/// Decodes the ops of one function. It dereferences to the [`Ir`].
pub struct Decoder<'a> {
    pub ir: &'a Ir,
    pub program: &'a Program<'a>,
    unit: UnitId,
    liveness: Liveness,
}

impl Deref for Decoder<'_> {
    type Target = Ir;
    fn deref(&self) -> &Ir {
        self.ir
    }
}

fn decoder_of(def: &'static OpDef) -> Option<Decode> {
    static BY_NAME: LazyLock<FxHashMap<&str, Decode>> = LazyLock::new(|| {
        ops::TABLES.iter().copied().flatten().map(|(def, decode)| (def.name, *decode)).collect()
    });
    BY_NAME.get(def.name).copied().or_else(|| ops::by_interface(def))
}

/// Whether the interpreter knows this kind of op. Terminators are run by the op around them.
pub fn can_run(def: &'static OpDef) -> bool {
    def.has(Traits::TERMINATOR) || decoder_of(def).is_some() || ops::is_decomposed(def)
}

impl Decoder<'_> {
    pub fn block(&self, block: Block) -> Body {
        let terminator = self.last_op(block).filter(|&op| self.has(op, Traits::TERMINATOR));
        let steps = self.ops(block).filter(|&op| Some(op) != terminator).map(|op| self.step(op));
        Body {
            arguments: self.arguments(block).into(),
            steps: steps.collect(),
            yielded: terminator.map_or_else(Vec::new, |op| self.consume_all(op, self.operands(op))),
        }
    }

    /// An op that cannot be run is an error only if it is reached.
    fn step(&self, op: Op) -> Step {
        let decode = decoder_of(self.def(op)).ok_or_else(|| {
            let advice = self.has(op, Traits::FOREIGN).then(|| advice::to_run(self.name(op)));
            let advice = advice.map_or(String::new(), |advice| format!(": {advice}"));
            Stop::unsupported(format!("has no meaning that the interpreter could run{advice}"))
        });
        let decoded = self.check_lanes(op).and(decode).and_then(|decode| decode(self, op));
        Step {
            action: decoded.unwrap_or_else(|stop| Box::new(move |_| Err(stop.clone()))),
            name: self.name(op),
            site: Site::of(self, op),
            released: self.liveness.released.get(&op).map_or(&[][..], Vec::as_slice).into(),
        }
    }

    fn check_lanes(&self, op: Op) -> Run {
        let is_huge = |value: &Value| {
            let bytes = self.lane_count(*value).saturating_mul(size_of::<Lane>());
            self.ty(*value).is_vector() && bytes > self.program.options.max_bytes / 8
        };
        if self.results(op).iter().any(is_huge) {
            return Err(Stop::new(super::Cause::Limit, "makes too large a vector to interpret"));
        }
        Ok(())
    }

    pub fn consume(&self, op: Op, value: Value) -> Operand {
        Operand { value, is_last_use: self.liveness.last_uses.contains(&(op, value)) }
    }

    pub fn consume_all(&self, op: Op, values: &[Value]) -> Vec<Operand> {
        values.iter().map(|&value| self.consume(op, value)).collect()
    }

    /// The sizes of a vector in this run; none for a scalar.
    pub fn shape(&self, value: Value) -> Shape {
        self.program.shape(self.ty(value))
    }

    pub fn lane_count(&self, value: Value) -> usize {
        grid::count(&self.shape(value))
    }

    /// The float freedoms of `op`, in a run that follows them.
    pub fn freedoms(&self, op: Op) -> FastMath {
        let grants = self.program.options.drift.as_ref();
        grants.map_or(FastMath::empty(), |grants| grants.freedoms(self, op))
    }

    pub fn result_type(&self, op: Op) -> Type {
        self.ty(self.result(op))
    }

    /// The sizes of `op`'s result, given a value for each `?`.
    pub fn result_sizes(&self, op: Op, dynamic: &[Value]) -> Mixeds {
        Mixed::join(self.result_type(op).shape(), dynamic)
    }

    pub fn symbol(&self, op: Op, name: &str) -> Run<OpRef> {
        let from = OpRef { unit: self.unit, op };
        let found = self.program.symbols.lookup(self.program.module, from, name);
        found.ok_or_else(|| Stop::unsupported(format!("names @{name}, which is not in the module")))
    }

    /// The action of an op that computes its one result.
    pub fn define<T: Into<Content>>(
        &self,
        op: Op,
        compute: impl Fn(&mut Machine) -> Run<T> + 'static,
    ) -> Run<Action> {
        let result = self.result(op);
        action(move |m| {
            match compute(m)?.into() {
                Content::Scalar(lane) => m.set_lane(result, lane),
                content => m.set(result, content),
            }
            Ok(())
        })
    }

    /// The action of an op that computes all its results.
    pub fn define_all<T: IntoIterator<Item = Content>>(
        &self,
        op: Op,
        compute: impl Fn(&mut Machine) -> Run<T> + 'static,
    ) -> Run<Action> {
        let results = Values::from_slice(self.results(op));
        action(move |m| compute(m).map(|contents| m.set_all(&results, contents)))
    }

    /// The action of an op that computes the lanes of its one result, a vector or a scalar.
    pub fn define_lanes(
        &self,
        op: Op,
        compute: impl Fn(&Machine) -> Run<Rc<[Lane]>> + 'static,
    ) -> Run<Action> {
        let is_vector = self.result_type(op).is_vector();
        self.define(op, move |m| {
            let lanes = compute(m)?;
            m.charge(lanes.len())?;
            Ok(if is_vector { Content::Vector(lanes) } else { lanes[0].into() })
        })
    }

    /// The action of an op that writes into `destination`, and on a tensor gives the new version.
    pub fn update(
        &self,
        op: Op,
        destination: Value,
        write: impl Fn(&mut Machine, &Rc<super::view::View>) -> Run + 'static,
    ) -> Run<Action> {
        let destination = self.consume(op, destination);
        self.define_all(op, move |m| {
            let view = m.writable(destination)?;
            write(m, &view).map(|()| [Content::Shaped(view)])
        })
    }
}

pub fn action(run: impl Fn(&mut Machine) -> Run + 'static) -> Run<Action> {
    Ok(Box::new(run))
}

/// For an op whose results are its operands.
pub fn forward(d: &Decoder, op: Op) -> Run<Action> {
    let operands = d.consume_all(op, d.operands(op));
    d.define_all(op, move |m| Ok(m.take_all(&operands)))
}

/// For an op that changes nothing that a program can see.
pub fn ignore(_: &Decoder, _: Op) -> Run<Action> {
    action(|_| Ok(()))
}
