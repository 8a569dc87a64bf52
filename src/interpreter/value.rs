//! What an SSA value holds at run time.

use std::rc::Rc;

use smallvec::SmallVec;

use super::drift::{self, Drift};
use super::failure::{Run, Site, Stop};
use super::machine::Machine;
use super::view::View;
use crate::dialects::arith::FastMath;
use crate::dialects::scalar::{Context, Fault, Meaning};
use crate::ir::OpRef;

/// One scalar. Packing keeps the alignment of `u128` from making it a third larger.
#[derive(Clone, Copy)]
#[repr(Rust, packed(8))]
pub struct Lane {
    pub bits: u128,
    /// The op that left it undefined.
    pub undefined: Option<Site>,
    /// What else a float may be, in a run that follows that.
    pub drift: Option<Drift>,
}

impl Lane {
    #[inline]
    pub const fn new(bits: u128) -> Self {
        Self { bits, undefined: None, drift: None }
    }

    #[inline]
    pub const fn index(value: i64) -> Self {
        Self::new(value as u64 as u128)
    }

    pub const fn undefined(origin: Site) -> Self {
        Self { bits: 0, undefined: Some(origin), drift: None }
    }

    /// The bits, for an op that cannot do without them.
    #[inline]
    pub fn defined(self) -> Run<u128> {
        match self.undefined {
            None => Ok(self.bits),
            Some(origin) => Err(Stop::depends_on(origin)),
        }
    }

    #[inline]
    pub fn is_true(self) -> Run<bool> {
        Ok(self.defined()? != 0)
    }
}

/// An elementwise op on given types.
#[derive(Clone, Copy)]
pub struct Operation {
    pub meaning: Meaning,
    pub context: Context,
    pub rule: drift::Rule,
}

impl Operation {
    /// The same op with these float freedoms.
    pub fn under(mut self, flags: FastMath) -> Self {
        self.rule.flags = flags;
        self
    }

    /// Undefined if an operand is. Poison is put down to the op that `m` is running.
    #[inline]
    pub fn apply<const N: usize>(&self, operands: [Lane; N], m: &Machine) -> Run<Lane> {
        let mut bits = [0; 3];
        for (position, lane) in operands.into_iter().enumerate() {
            if let Some(origin) = lane.undefined {
                return Ok(Lane::undefined(origin));
            }
            bits[position] = lane.bits;
        }
        match (self.meaning)(&self.context, &bits) {
            Ok(bits) if m.drifts.is_none() => Ok(Lane::new(bits)),
            Ok(bits) => m.with_drift(self, &operands, bits),
            Err(Fault::Poison) => Ok(m.undefined()),
            Err(Fault::Trap(message)) => Err(Stop::undefined(message)),
        }
    }
}

#[derive(Clone, Default)]
pub enum Content {
    /// Not computed yet, or past its last use.
    #[default]
    Empty,
    Scalar(Lane),
    /// Row-major. The shape is in the value's type.
    Vector(Rc<[Lane]>),
    /// A tensor or memref.
    Shaped(Rc<View>),
    Function(OpRef),
    /// The result of an op that went wrong but may be run early: only a use of it is an error.
    Broken(Stop),
}

pub type Contents = SmallVec<[Content; 4]>;

impl Content {
    /// The lanes of a vector, or a scalar as one lane.
    #[inline]
    pub fn lanes(&self) -> &[Lane] {
        match self {
            Self::Scalar(lane) => std::slice::from_ref(lane),
            Self::Vector(lanes) => lanes,
            _ => &[],
        }
    }

    #[inline]
    pub fn view(&self) -> Run<&Rc<View>> {
        match self {
            Self::Shaped(view) => Ok(view),
            Self::Broken(stop) => Err(stop.clone()),
            _ => Err(Stop::unsupported("needs a tensor or memref")),
        }
    }
}

impl From<Lane> for Content {
    fn from(lane: Lane) -> Self {
        Self::Scalar(lane)
    }
}

impl From<View> for Content {
    fn from(view: View) -> Self {
        Self::Shaped(Rc::new(view))
    }
}
