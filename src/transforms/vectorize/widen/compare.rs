//! Comparisons of indices. One of subscripts becomes a constant or a `vector.create_mask`, which
//! value bounds settle once the borders are split off a loop.

use super::index::{Index, LARGEST_FACTOR};
use super::subscripts::{Separated, widened_from};
use super::{Wide, Widener};
use crate::analysis::bounds::{self, Sum, Term};
use crate::dialects::arith::{self, CmpI, CmpIPredicate, Overflow, Select};
use crate::dialects::{affine, index, scf, vector};
use crate::ir::AffineExpr::{self, Const, Dim, Symbol};
use crate::ir::{AffineOp, Builder, Dense, Ir, Op, Type, Value};

/// No size or trip count comes near this.
const FAR: i64 = 1 << 60;

impl Widener<'_> {
    pub(super) fn comparison(&mut self, b: &mut Builder, op: CmpI) -> Option<Wide> {
        use CmpIPredicate::{Sge, Slt, Uge, Ugt, Ule, Ult};
        let (mut operands, mut predicate) = ([op.lhs(b), op.rhs(b)], op.predicate(b));
        if matches!(predicate, Ugt | Ule) {
            (operands, predicate) = ([operands[1], operands[0]], predicate.swapped());
        }
        let [x, y] = operands.map(|operand| self.index(b, operand));
        if self.may_wrap(b, operands[0]) || self.may_wrap(b, operands[1]) {
            return None;
        }
        if !matches!(predicate, Ult | Uge) {
            return self.compare_forms(b, &x, predicate, &y);
        }
        // Against a natural number, a negative one counts as larger.
        self.is_natural(b, operands[1]).then_some(())?;
        let mut below = self.compare_forms(b, &x, Slt, &y)?;
        if !self.is_natural(b, operands[0]) && self.assume_natural(&x).is_none() {
            let is_natural = self.compare_forms(b, &x, Sge, &Index::Sum(Const(0)))?;
            below = self.apply(b, &arith::ANDI, &[below, is_natural]);
        }
        Some(if predicate == Ult { below } else { self.negated(b, &below) })
    }

    /// Whether `arith` makes `scalar` of lanes and of what may be any number, with no promise.
    fn may_wrap(&self, ir: &Ir, scalar: Value) -> bool {
        let wraps = |op: Op| {
            [&arith::ADDI, &arith::SUBI, &index::ADD, &index::SUB].contains(&ir.def(op))
                && !arith::overflow(ir, op).contains(Overflow::NSW)
        };
        let is_wild = |sum: &&AffineExpr| !self.wild_symbols(ir, sum).is_empty();
        ir.defining_op(scalar).is_some_and(wraps)
            && self.indices.get(&scalar).is_some_and(|form| form.pieces().iter().any(is_wild))
    }

    /// Where lanes run ahead, makes it a condition for that that `index` is not negative.
    fn assume_natural(&mut self, index: &Index) -> Option<()> {
        let Index::Sum(sum) = index else { return None };
        let Separated { uniform, lanes } = self.separated(sum)?;
        let least = uniform + self.span(&lanes)?.0;
        self.assumed.as_mut().map(|assumed| assumed.push(least))
    }

    /// The mask of a signed comparison.
    pub(super) fn compare(
        &mut self,
        b: &mut Builder,
        x: &Index,
        predicate: CmpIPredicate,
        y: &Index,
    ) -> Wide {
        self.compare_forms(b, x, predicate, y).unwrap_or_else(|| {
            let sides = [x, y].map(|side| self.value_of(b, side));
            let dims = self.joined(sides.iter().map(|side| &side.dims));
            let [x, y] = sides.map(|side| self.tile.arrange(b, &side, &dims));
            Wide { value: CmpI::build(b, x, y, predicate).result(b), dims }
        })
    }

    /// The same from constants and `vector.create_mask`s alone.
    fn compare_forms(
        &mut self,
        b: &mut Builder,
        x: &Index,
        predicate: CmpIPredicate,
        y: &Index,
    ) -> Option<Wide> {
        use CmpIPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt};
        (x.is_modest() && y.is_modest()).then_some(())?;
        let excess = match (x, y) {
            (Index::Sum(x), Index::Sum(y)) => x.clone() - y.clone(),
            (Index::Choice(choice), _) => {
                let yes = self.compare_forms(b, &choice.1, predicate, y)?;
                let no = self.compare_forms(b, &choice.2, predicate, y)?;
                return Some(self.apply(b, Select::DEF, &[choice.0.clone(), yes, no]));
            }
            _ => return self.compare_forms(b, y, predicate.swapped(), x),
        };
        match predicate {
            Sge => self.sign_mask(b, &excess),
            Sgt => self.sign_mask(b, &(excess - 1)),
            Sle => self.sign_mask(b, &-excess),
            Slt => self.sign_mask(b, &(-excess - 1)),
            Eq | Ne => {
                let sides = [self.sign_mask(b, &excess)?, self.sign_mask(b, &-excess)?];
                let equal = self.apply(b, &arith::ANDI, &sides);
                Some(if predicate == Eq { equal } else { self.negated(b, &equal) })
            }
            _ => None,
        }
    }

    /// The lanes in which `sum` is not negative.
    pub(super) fn sign_mask(&mut self, b: &mut Builder, sum: &AffineExpr) -> Option<Wide> {
        let Separated { uniform, lanes } = self.separated(sum)?;
        let dims = self.varying_dims(std::slice::from_ref(&lanes));
        if let Some(table) = self.table(&lanes, &dims).filter(|_| uniform == Const(0)) {
            let (ty, bits) =
                (self.tile.ty(&dims, Type::I1), table.iter().map(|&it| (it >= 0).into()));
            let value = match dims.is_empty() {
                true => arith::int(b, (table[0] >= 0).into(), ty),
                false => arith::constant(b, Dense::from_bits(ty, bits).into()),
            };
            return Some(Wide { value, dims });
        }
        let (table, lanes) = (self.table(&lanes, &dims), lanes.linear());
        if let (&[dim], Some(table)) = (&dims[..], table)
            && !matches!(lanes.terms(), [(Dim(_), _)])
        {
            return self.uneven_sign_mask(b, &uniform, (dim, &table));
        }
        let first = self.without_overflow(b, &uniform)? + lanes.constant;
        let count = match lanes.terms() {
            [] => {
                let first = self.at(b, &first, |_| 0);
                return Some(Wide::uniform(arith::compare(b, first, CmpIPredicate::Sge, 0)));
            }
            &[(Dim(_), step @ ..0)] => first.floor_div(-step) + 1,
            &[(Dim(_), step)] => (-first).ceil_div(step),
            _ => return None,
        };
        let leading = self.leading_lanes(b, dims[0], &count);
        Some(if lanes.terms()[0].1 < 0 { leading } else { self.negated(b, &leading) })
    }

    /// The same for lanes that add `table` to `uniform` along `dim`, as in `i / 2`. A comparison
    /// decides, but only where two masks of all or no lanes do not. Those mark the borders.
    fn uneven_sign_mask(
        &mut self,
        b: &mut Builder,
        uniform: &AffineExpr,
        (dim, table): (usize, &[i64]),
    ) -> Option<Wide> {
        let (least, most) = (*table.iter().min()?, *table.iter().max()?);
        let is_tame = least.unsigned_abs().max(most.unsigned_abs()) <= LARGEST_FACTOR;
        (is_tame && self.assumed.is_none() && self.wild_symbols(b, uniform).is_empty())
            .then_some(())?;
        let limit = self.at(b, &-uniform.clone(), |_| 0).into();
        let limit = affine::min(b, &[Dim(0), Const(most + 1)], &[limit]);
        let limit = affine::max(b, &[Dim(0), Const(least)], &[limit]);
        let (ty, limit) = (self.tile.ty(&[dim], Type::I32), arith::value_of(b, limit));
        let limit = arith::cast(b, limit, Type::I32, true);
        let bits = Dense::from_bits(ty, table.iter().map(|&it| it as u128));
        let sides = [arith::constant(b, bits.into()), vector::broadcast(b, limit, ty)];
        let value = CmpI::build(b, sides[0], sides[1], CmpIPredicate::Sge).result(b);

        let (scale, uniform) = self.without_quotient(b, uniform);
        let (size, rises) = (self.tile.axes[dim].extent.size, table.first() <= table.last());
        let [all, some] = [least, most].map(|lane| {
            let sum = uniform.clone() + lane * scale;
            let leading = self.leading_lanes(b, dim, &(if rises { -sum } else { sum + 1 } * size));
            if rises { self.negated(b, &leading) } else { leading }
        });
        let holds = self.apply(b, &arith::ORI, &[Wide { value, dims: [dim][..].into() }, all]);
        Some(self.apply(b, &arith::ANDI, &[holds, some]))
    }

    /// A factor, and `uniform` times that, in which a division that leaves no remainder is undone.
    fn without_quotient(&self, ir: &Ir, uniform: &AffineExpr) -> (i64, AffineExpr) {
        let undone = |(atom, factor): &(AffineExpr, i64)| {
            let AffineExpr::Binary(AffineOp::FloorDiv, both) = atom else { return None };
            let divisor = both
                .1
                .as_const()
                .filter(|&it| (2..=64).contains(&it) && self.is_multiple(ir, &both.0, it))?;
            let rest = (uniform.clone() - atom.clone() * *factor).simplified();
            Some((divisor, rest * divisor + both.0.clone() * *factor))
        };
        uniform.linear().terms().iter().find_map(undone).unwrap_or((1, uniform.clone()))
    }

    /// The mask of the first `count` lanes along `dim`.
    fn leading_lanes(&mut self, b: &mut Builder, dim: usize, count: &AffineExpr) -> Wide {
        if let Some(assumed) = &mut self.assumed {
            assumed.push(count.clone() - self.tile.axes[dim].extent.size);
            return Wide::uniform(arith::int(b, 1, Type::I1));
        }
        let count = self.at(b, count, |_| 0);
        let value = vector::create_mask(b, &[count.into()], self.tile.ty(&[dim], Type::I1));
        Wide { value, dims: [dim][..].into() }
    }

    /// The symbols of `expr` that may be any 64-bit number, as a sentinel or a hash is.
    pub(super) fn wild_symbols(&self, ir: &Ir, expr: &AffineExpr) -> Vec<usize> {
        let is_wild = |&symbol: &usize| {
            expr.any(&mut |leaf| *leaf == Symbol(symbol))
                && !is_tame(ir, &bounds::sum(ir, self.symbols[symbol].value), 4)
        };
        (0..self.symbols.len()).filter(is_wild).collect()
    }

    /// Whether `expr` holds a loop counter whose first value may be any 64-bit number.
    pub(super) fn may_start_anywhere(&self, ir: &Ir, expr: &AffineExpr) -> bool {
        expr.any(&mut |leaf| match *leaf {
            Symbol(symbol) => starts_wild(ir, &bounds::sum(ir, self.symbols[symbol].value)),
            _ => false,
        })
    }

    /// An expression with the sign of `uniform` plus any small number, which cannot overflow.
    fn without_overflow(&mut self, b: &mut Builder, uniform: &AffineExpr) -> Option<AffineExpr> {
        let &[wild] = &self.wild_symbols(b, uniform)[..] else {
            return self.wild_symbols(b, uniform).is_empty().then(|| uniform.clone());
        };
        let far = FAR.checked_div(uniform.linear().factor(&Symbol(wild)).abs())?;
        let value = self.at(b, &Symbol(wild), |_| 0).into();
        let value = affine::min(b, &[Dim(0), Const(far)], &[value]);
        let value = affine::max(b, &[Dim(0), Const(-far)], &[value]);
        let near = self.uniform_symbol(b, value);
        Some(
            uniform
                .substitute(&mut |leaf| if *leaf == Symbol(wild) { &near } else { leaf }.clone()),
        )
    }
}

fn starts_wild(ir: &Ir, sum: &Sum) -> bool {
    let is_wild = |start: &Sum| !is_tame(ir, start, 4) || starts_wild(ir, start);
    let counts_from_wild = |value| {
        scf::Axis::of(ir, value)
            .is_some_and(|axis| bounds::of_map(ir, &axis.lower).iter().any(is_wild))
    };
    sum.terms().iter().any(|(term, _)| term.mentions(&counts_from_wild))
}

/// Whether `sum` is made of sizes, loop counters and narrow integers, so that it is far from
/// overflowing.
fn is_tame(ir: &Ir, sum: &Sum, depth: u32) -> bool {
    let is_tame_value = |value: Value| {
        let is_narrow = |(source, _)| ir.ty(source).bits() <= Some(32);
        let picks_from_tame = |op: Op| {
            let picks = [affine::Min::DEF, affine::Max::DEF, &arith::MINSI, &arith::MAXSI];
            let divides = [&arith::DIVSI, &arith::FLOORDIVSI, &arith::CEILDIVSI, &arith::SHRSI];
            let is_natural = || bounds::is_nonnegative(ir, &bounds::sum(ir, ir.operands(op)[0]));
            let shrinks = divides.contains(&ir.def(op))
                || [&arith::DIVUI, &arith::SHRUI].contains(&ir.def(op)) && is_natural();
            let is_tame = |&it: &Value| is_tame(ir, &bounds::sum(ir, it), depth - 1);
            depth > 0
                && (shrinks || picks.contains(&ir.def(op)))
                && ir.operands(op).iter().all(is_tame)
        };
        scf::Axis::of(ir, value).is_some()
            || widened_from(ir, value).is_some_and(is_narrow)
            || ir.defining_op(value).is_some_and(picks_from_tame)
    };
    let is_tame_term = |(term, factor): &(Term, i64)| {
        factor.unsigned_abs() <= LARGEST_FACTOR
            && match term {
                Term::Value(value) => is_tame_value(*value),
                Term::Nonlinear(_, both) => {
                    is_tame(ir, &both.0, depth) && is_tame(ir, &both.1, depth)
                }
                _ => true,
            }
    };
    sum.constant.unsigned_abs() <= LARGEST_FACTOR && sum.terms().iter().all(is_tame_term)
}
