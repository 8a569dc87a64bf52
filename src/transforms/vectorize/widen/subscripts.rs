//! Subscripts: affine expressions in which dim `d` is the lane number along loop `d`, and symbols
//! stand for values that are taken as they are.
//!
//! A subscript is *separable* if it is a part that is the same in all lanes plus a part in lane
//! numbers alone, whose values are known now. Divisions are rewritten towards that form: where a
//! tile starts at a multiple of 2, `(start + lane) / 2` is `start / 2 + lane / 2`.

use super::{Dims, Wide, Widener, lane};
use crate::analysis::bounds::{self, Sum};
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::arith::{self, Overflow};
use crate::dialects::vector::{Step, WHOLE};
use crate::ir::AffineExpr::{self, Binary, Const, Dim, Symbol};
use crate::ir::{
    AffineMap, AffineOp, Builder, Dense, Ir, Linear, Mixed, Mixeds, Type, Value, Values, gcd,
};

/// The most lanes for which an expression is worked out one by one.
pub const MOST_TABULATED: usize = 4096;
/// Tiles are not looked at for alignments beyond this, but for the divisor itself.
const LARGEST_ALIGNMENT: i64 = 256;

/// The two parts of a separable subscript. The constant is in `lanes`.
pub struct Separated {
    pub uniform: AffineExpr,
    pub lanes: AffineExpr,
}

impl Widener<'_> {
    pub fn symbol(&mut self, ir: &Ir, wide: Wide) -> AffineExpr {
        if let Some(known) = ir.constant_int(wide.value) {
            return known.into();
        }
        Symbol(*self.numbers.entry(wide.value).or_insert_with(|| {
            self.symbols.push(wide);
            self.symbols.len() - 1
        }))
    }

    pub fn uniform_symbol(&mut self, ir: &Ir, index: Mixed) -> AffineExpr {
        match index {
            Mixed::Static(known) => known.into(),
            Mixed::Dynamic(value) => self.symbol(ir, Wide::uniform(value)),
        }
    }

    /// The iteration of loop `dim` that each lane stands for.
    pub fn iteration(&mut self, ir: &Ir, dim: usize) -> AffineExpr {
        Dim(dim) + self.uniform_symbol(ir, self.tile.axes[dim].offset)
    }

    /// The subscripts of an operand with this indexing map.
    pub fn subscripts_of_map(&mut self, ir: &Ir, map: &AffineMap) -> Vec<AffineExpr> {
        let iterations: Vec<_> = (0..map.dims()).map(|dim| self.iteration(ir, dim)).collect();
        let subscript = |result: &AffineExpr| self.simplified(ir, &result.with_dims(&iterations));
        map.results().iter().map(subscript).collect()
    }

    /// Whether `expr` may change from lane to lane along loop `dim`.
    pub(super) fn varies(&self, expr: &AffineExpr, dim: usize) -> bool {
        expr.any(&mut |leaf| match *leaf {
            Dim(own) => own == dim,
            Symbol(symbol) => self.symbols[symbol].dims.contains(&dim),
            _ => false,
        })
    }

    /// The loops that have several lanes, and along which one of `exprs` varies.
    pub(super) fn varying_dims(&self, exprs: &[AffineExpr]) -> Dims {
        let mut dims = self.tile.wide(&self.layout);
        dims.retain(|&mut dim| exprs.iter().any(|expr| self.varies(expr, dim)));
        dims
    }

    pub fn is_uniform(&self, expr: &AffineExpr) -> bool {
        self.varying_dims(std::slice::from_ref(expr)).is_empty()
    }

    /// `expr` as a separable part and the rest.
    fn partition(&self, expr: &AffineExpr) -> (Separated, AffineExpr) {
        let sum = expr.linear();
        let mut parts = [0, sum.constant, 0].map(Linear::constant);
        for (atom, factor) in sum.terms() {
            let has_symbol = atom.any(&mut |leaf| matches!(leaf, Symbol(_)));
            let part = if self.is_uniform(atom) { 0 } else { 1 + usize::from(has_symbol) };
            parts[part].add_term(atom, *factor);
        }
        let [uniform, lanes, rest] = parts.each_ref().map(AffineExpr::from);
        (Separated { uniform, lanes }, rest)
    }

    pub fn separated(&self, expr: &AffineExpr) -> Option<Separated> {
        let (parts, rest) = self.partition(expr);
        (rest == Const(0)).then_some(parts)
    }

    /// The value of `lanes`, which has no symbols, at each position in `dims`.
    pub(super) fn table(&self, lanes: &AffineExpr, dims: &[usize]) -> Option<Vec<i64>> {
        let mut point = vec![0; self.tile.axes.len()];
        let value = |position: &Vec<i64>| {
            dims.iter().zip(position).for_each(|(&dim, &at)| point[dim] = at);
            lanes.evaluate(&point, &[])
        };
        self.tile.positions(dims, MOST_TABULATED)?.iter().map(value).collect()
    }

    /// The least and the greatest value of `lanes`, which has no symbols.
    pub fn span(&self, lanes: &AffineExpr) -> Option<(i64, i64)> {
        let table = self.table(lanes, &self.varying_dims(std::slice::from_ref(lanes)))?;
        Some((*table.iter().min()?, *table.iter().max()?))
    }

    /// `expr` with each division by a constant made separable where it can be.
    pub(super) fn simplified(&self, ir: &Ir, expr: &AffineExpr) -> AffineExpr {
        let Binary(op, both) = expr else { return expr.clone() };
        let [left, right] = [&both.0, &both.1].map(|side| self.simplified(ir, side));
        let divided = match (op, &right) {
            (AffineOp::FloorDiv | AffineOp::Mod, &Const(divisor @ 2..)) => {
                self.divided(ir, *op, &left, divisor)
            }
            (AffineOp::CeilDiv, &Const(divisor @ 2..)) => {
                self.divided(ir, AffineOp::FloorDiv, &(left.clone() + (divisor - 1)), divisor)
            }
            _ => None,
        };
        divided.unwrap_or_else(|| AffineExpr::binary(*op, left, right))
    }

    fn divided(
        &self,
        ir: &Ir,
        op: AffineOp,
        dividend: &AffineExpr,
        divisor: i64,
    ) -> Option<AffineExpr> {
        let Separated { uniform, lanes } = self.separated(dividend)?;
        let (least, most) = self.span(&lanes).filter(|_| !self.is_uniform(dividend))?;
        let smaller = (1..=LARGEST_ALIGNMENT.min(divisor / 2)).rev();
        let mut steps = [divisor].into_iter().chain(smaller.filter(|step| divisor % step == 0));
        let alignment = steps.find(|&step| self.is_multiple(ir, &uniform, step))?;
        let divide = |part| AffineExpr::binary(op, part, divisor.into());
        let start = least.div_euclid(alignment).checked_mul(alignment)?;
        if most.checked_sub(start)? < alignment {
            // No multiple of the divisor lies between the lanes.
            let within = if op == AffineOp::Mod { lanes - start } else { Const(0) };
            return Some(divide(uniform + start) + within);
        }
        let whole = if op == AffineOp::Mod { Const(0) } else { divide(uniform) };
        (alignment == divisor).then(|| whole + divide(lanes))
    }

    pub(super) fn is_multiple(&self, ir: &Ir, uniform: &AffineExpr, of: i64) -> bool {
        let sum = uniform.linear();
        let divides = |(atom, factor): &(AffineExpr, i64)| {
            let of = of / gcd(factor.unsigned_abs(), of.unsigned_abs()) as i64;
            match atom {
                _ if of == 1 => true,
                Binary(AffineOp::FloorDiv, both) if let Const(by @ 1..) = both.1 => {
                    of.checked_mul(by).is_some_and(|of| self.is_multiple(ir, &both.0, of))
                }
                Binary(AffineOp::Mod, both) if let Const(by) = both.1 => {
                    by % of == 0 && self.is_multiple(ir, &both.0, of)
                }
                _ => bounds::is_multiple(ir, &self.sum(ir, atom), of),
            }
        };
        sum.constant % of == 0 && sum.terms().iter().all(divides)
    }

    /// `uniform` as value bounds read it.
    pub fn sum(&self, ir: &Ir, uniform: &AffineExpr) -> Sum {
        let mut leaf = |leaf: &AffineExpr| match *leaf {
            Symbol(symbol) => bounds::sum(ir, self.symbols[symbol].value),
            _ => 0.into(),
        };
        uniform.linear_over(&mut leaf, Sum::binary)
    }

    /// Whether `expr` is provably not negative in the lanes that are on.
    pub(super) fn is_nonnegative(&self, ir: &Ir, expr: &AffineExpr) -> bool {
        let Some(Separated { uniform, lanes }) = self.separated(expr) else { return false };
        let base = self.sum(ir, &uniform);
        let holds = |least: Sum| bounds::is_nonnegative(ir, &(base.clone() + least));
        // The last lane that is on may be all that keeps a falling expression from zero.
        let at_ends = || {
            let sum = lanes.linear();
            sum.terms().iter().try_fold(Sum::from(sum.constant), |least, (atom, factor)| {
                let axis = self.tile.axes[atom.as_dim()?];
                let count = match axis.active {
                    WHOLE => bounds::lane_count(axis.extent),
                    active => bounds::sum(ir, active),
                };
                Some(least + (count - 1) * *factor.min(&0))
            })
        };
        self.span(&lanes).is_some_and(|span| holds(span.0.into())) || at_ends().is_some_and(holds)
    }

    /// The value of `expr` in one lane.
    pub fn at(&self, b: &mut Builder, expr: &AffineExpr, position: impl Fn(usize) -> i64) -> Value {
        let mut operands = Mixeds::new();
        let expr = expr.substitute(&mut |leaf| match *leaf {
            Symbol(symbol) => {
                operands.push(lane(b, &self.symbols[symbol], &position).into());
                Dim(operands.len() - 1)
            }
            _ => leaf.as_dim().map_or(0, &position).into(),
        });
        let index = affine::apply(b, expr, &operands);
        arith::value_of(b, index)
    }

    /// The value of `expr` in every lane, as an integer of type `element`.
    pub(super) fn evaluate(&self, b: &mut Builder, expr: &AffineExpr, element: Type) -> Wide {
        let dims = self.varying_dims(std::slice::from_ref(expr));
        Wide { value: self.over(b, expr, &dims, element), dims }
    }

    /// The value of `expr` in every lane of `dims`. Only sums and products may wrap in `element`.
    pub(super) fn over(
        &self,
        b: &mut Builder,
        expr: &AffineExpr,
        dims: &[usize],
        element: Type,
    ) -> Value {
        let (Separated { mut uniform, mut lanes }, mut rest) = self.partition(expr);
        let mut parts = vec![];
        let own = self.varying_dims(std::slice::from_ref(&lanes));
        match self.table(&lanes, &own) {
            Some(table) if !own.is_empty() => {
                let bits = table.into_iter().map(|value| value as u128);
                let table = Dense::from_bits(self.tile.ty(&own, element), bits);
                parts.push(Wide { value: arith::constant(b, table.into()), dims: own });
            }
            Some(_) => uniform = uniform + std::mem::replace(&mut lanes, Const(0)),
            None => rest = rest + lanes,
        }
        if rest != Const(0) {
            parts.push(Wide { value: self.lanewise(b, &rest, dims, element), dims: dims.into() });
        }
        if uniform != Const(0) || parts.is_empty() {
            let scalar = self.at(b, &uniform, |_| 0);
            parts.push(Wide::uniform(converted(b, scalar, element)));
        }
        let total = parts.into_iter().reduce(|sum, part| self.apply(b, &arith::ADDI, &[part, sum]));
        self.tile.arrange(b, &total.expect("there is a part"), dims)
    }

    /// `expr`, op by op on vectors over `dims`.
    fn lanewise(&self, b: &mut Builder, expr: &AffineExpr, dims: &[usize], element: Type) -> Value {
        let mut operands = Values::new();
        let expr = expr.substitute(&mut |leaf| {
            let wide = match *leaf {
                Symbol(symbol) => self.symbols[symbol].clone(),
                Dim(dim) if !self.tile.is_unit(dim) => {
                    let step = Step::build(b, self.tile.ty(&[dim], Type::INDEX));
                    Wide { value: step.result(b), dims: [dim][..].into() }
                }
                _ => return 0.into(),
            };
            let value = converted(b, wide.value, element);
            operands.push(self.tile.arrange(b, &Wide { value, ..wide }, dims));
            Dim(operands.len() - 1)
        });
        if let Some(known) = expr.as_const() {
            return arith::int(b, known, self.tile.ty(dims, element));
        }
        let (map, built) = (AffineMap::new(operands.len(), 0, [expr]), b.begin());
        let value = affine::expand(b, &AppliedMap::new(map, &operands))[0];
        // Terms were reordered and perhaps narrowed, so they may wrap on the way to the result.
        for op in b.touched_since(built) {
            arith::set_overflow(b, op, Overflow::empty());
        }
        b.commit(built);
        value
    }

    /// Whether `expr` is an index that was widened from a number that fits an `i32`.
    pub(super) fn is_narrow(&self, ir: &Ir, expr: &AffineExpr) -> bool {
        let Symbol(symbol) = *expr else { return false };
        widened_from(ir, self.symbols[symbol].value).is_some_and(|(source, signed)| {
            ir.ty(source).element().bits().is_some_and(|bits| bits + u32::from(!signed) <= 32)
        })
    }
}

/// The integer that `index` was cast from, and whether with its sign.
pub(super) fn widened_from(ir: &Ir, index: Value) -> Option<(Value, bool)> {
    let cast = ir.defining_op(index)?;
    let signed = *ir.def(cast) == arith::INDEX_CAST;
    (signed || *ir.def(cast) == arith::INDEX_CASTUI).then(|| (ir.operands(cast)[0], signed))
}

fn converted(b: &mut Builder, index: Value, element: Type) -> Value {
    if element.is_index() {
        return index;
    }
    let (source, signed) = widened_from(b, index).unwrap_or((index, true));
    let ty = b.ty(index).with_element(element);
    arith::cast(b, source, ty, signed)
}
