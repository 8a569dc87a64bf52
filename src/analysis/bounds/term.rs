//! Reads index values as sums, looking through the arithmetic that made them.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::interfaces::Size;
use crate::dialects::{arith, shaped, vector};
use crate::ir::{AffineExpr, AffineOp, Atom, Block, Definition, Ir, Linear, Mixed, Value};

/// How many ops one sum looks through.
const EXPANDED_OPS: u32 = 48;

pub type Sum = Linear<Term>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    Vscale,
    Value(Value),
    /// A dim of a tensor or memref.
    Dim(Value, usize),
    /// With a constant divisor this is always `floordiv`, in which the other two are expressed.
    Nonlinear(AffineOp, Arc<(Sum, Sum)>),
}

impl Atom for Term {
    fn nonlinear(op: AffineOp, left: Sum, right: Sum) -> Self {
        Self::Nonlinear(op, Arc::new((left, right)))
    }
}

pub fn sum(ir: &Ir, index: impl Into<Mixed>) -> Sum {
    Reader { ir, fuel: EXPANDED_OPS }.mixed(index.into())
}

/// The size of dim `dim` of a ranked tensor or memref.
pub fn dim(ir: &Ir, shaped: Value, dim: usize) -> Sum {
    Reader { ir, fuel: EXPANDED_OPS }.dim(shaped, dim)
}

/// The number of lanes of a vector's dim.
pub fn lane_count(extent: vector::Extent) -> Sum {
    if extent.scalable { Sum::atom(Term::Vscale) * extent.size } else { extent.size.into() }
}

/// Each result of `applied`.
pub fn of_map(ir: &Ir, applied: &AppliedMap) -> Vec<Sum> {
    let mut reader = Reader { ir, fuel: EXPANDED_OPS };
    let mut sums = Vec::with_capacity(applied.results().len());
    applied.results().iter().for_each(|result| sums.push(reader.expr(applied, result)));
    sums
}

pub(super) fn binary(op: AffineOp, left: Sum, right: Sum) -> Sum {
    let floor = |dividend| Sum::binary(AffineOp::FloorDiv, dividend, right.clone());
    match (op, right.as_const()) {
        (AffineOp::Mod, Some(divisor @ 1..)) => left.clone() - floor(left) * divisor,
        (AffineOp::CeilDiv, Some(divisor @ 1..)) => floor(left + (divisor - 1)),
        _ => Sum::binary(op, left, right),
    }
}

struct Reader<'a> {
    ir: &'a Ir,
    fuel: u32,
}

impl Reader<'_> {
    fn mixed(&mut self, index: Mixed) -> Sum {
        match self.ir.mixed(index) {
            Mixed::Static(known) => known.into(),
            Mixed::Dynamic(value) => {
                self.expanded(value).unwrap_or_else(|| Sum::atom(Term::Value(value)))
            }
        }
    }

    fn expanded(&mut self, value: Value) -> Option<Sum> {
        let ir = self.ir;
        let op = ir.defining_op(value).filter(|_| ir.ty(value).is_index())?;
        self.fuel = self.fuel.checked_sub(1)?;
        if let Some(apply) = ir.cast::<affine::Apply>(op) {
            let applied = apply.applied(ir);
            return Some(self.expr(&applied, &applied.results()[0]));
        }
        if ir.is::<vector::Vscale>(op) {
            return Some(Sum::atom(Term::Vscale));
        }
        if let Some(size) = ir.cast::<shaped::Dim>(op) {
            return Some(self.dim(size.source(ir), size.constant_dim(ir)?));
        }
        let &[left, right] = ir.operands(op) else { return None };
        let (op, sign) = match ir.def(op) {
            def if *def == arith::ADDI => (AffineOp::Add, 1),
            def if *def == arith::SUBI => (AffineOp::Add, -1),
            def if *def == arith::MULI => (AffineOp::Mul, 1),
            def if *def == arith::FLOORDIVSI => (AffineOp::FloorDiv, 1),
            def if *def == arith::CEILDIVSI => (AffineOp::CeilDiv, 1),
            _ => return None,
        };
        Some(binary(op, self.mixed(left.into()), self.mixed(right.into()) * sign))
    }

    fn dim(&mut self, shaped: Value, dim: usize) -> Sum {
        self.ir.note_traced_size(shaped);
        match Size::of(self.ir, shaped, dim) {
            Size::Is(size) => self.mixed(size),
            Size::SameAs(origin, dim) => Sum::atom(Term::Dim(origin, dim)),
        }
    }

    fn expr(&mut self, applied: &AppliedMap, expr: &AffineExpr) -> Sum {
        let mut leaf =
            |leaf: &AffineExpr| self.mixed(applied.operand(leaf).map_or(0.into(), Mixed::from));
        expr.linear_over(&mut leaf, binary)
    }
}

/// The term of `sum` that is defined last, with its factor. What is known about a term mentions
/// only earlier ones, so eliminating in this order loses no cancellation.
pub(super) fn latest<'a>(ir: &Ir, sum: &'a Sum) -> Option<(&'a Term, i64)> {
    if let [(only, factor)] = sum.terms() {
        return Some((only, *factor));
    }
    let last = sum.terms().iter().max_by(|left, right| {
        let ((left, left_height), (right, right_height)) = (age(ir, &left.0), age(ir, &right.0));
        compare(ir, left, right).then(left_height.cmp(&right_height))
    });
    last.map(|(term, factor)| (term, *factor))
}

/// The last value that `term` rests on, and how deeply that is wrapped in it.
fn age(ir: &Ir, term: &Term) -> (Option<Value>, u32) {
    match term {
        Term::Vscale => (None, 0),
        Term::Value(value) | Term::Dim(value, _) => (Some(*value), 0),
        Term::Nonlinear(_, both) => {
            let inner = both.0.terms().iter().chain(both.1.terms()).map(|term| age(ir, &term.0));
            let last = inner.max_by(|a, b| compare(ir, a.0, b.0).then(a.1.cmp(&b.1)));
            last.map_or((None, 1), |(value, height)| (value, height + 1))
        }
    }
}

/// Orders two values that are both defined at some place.
fn compare(ir: &Ir, left: Option<Value>, right: Option<Value>) -> Ordering {
    let (Some(left), Some(right)) = (left, right) else { return left.cmp(&right) };
    let (left_home, right_home) = (ir.home(left), ir.home(right));
    if left_home != right_home {
        // Most sizes come from the top of the function.
        let is_top =
            |home: Option<Block>| home.and_then(|it| ir.block_owner(it)) == Some(ir.root());
        if left_home.and(right_home).is_some() && is_top(left_home) != is_top(right_home) {
            return is_top(right_home).cmp(&is_top(left_home));
        }
        let depth = |value| {
            let owner = ir.op_around(value);
            owner.map_or(0, |owner| ir.ancestry(owner).count())
        };
        return depth(left).cmp(&depth(right)).then(left.cmp(&right));
    }
    match (ir.definition(left), ir.definition(right)) {
        (Definition::Result(a, _), Definition::Result(b, _)) if a != b => {
            if ir.is_before(a, b) {
                Ordering::Less
            } else {
                Ordering::Greater
            }
        }
        (Definition::Argument(..), Definition::Result(..)) => Ordering::Less,
        (Definition::Result(..), Definition::Argument(..)) => Ordering::Greater,
        _ => left.cmp(&right),
    }
}
