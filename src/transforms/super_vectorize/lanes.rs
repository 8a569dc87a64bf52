//! What a scalar of the old loop is across the lanes, and which lanes are on.

use rustc_hash::FxHashMap;

use super::Vectorizer;
use crate::diagnostic::Result;
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::arith::{self, Select};
use crate::dialects::vector;
use crate::ir::{AffineExpr, Builder, Dense, Ir, Mixed, Mixeds, Op, Shape, Type, Value, Values};

#[derive(Clone)]
pub enum Lanes {
    /// The same scalar in every lane.
    Uniform(Value),
    /// An index that is `first` in lane 0, and grows by a constant along each leading vector dim.
    Strided { first: Value, strides: Shape },
    /// A vector over the leading dims: those of the loops around its definition.
    Vector(Value),
}

/// A place in the new loops.
#[derive(Clone, Default)]
pub struct Scope {
    /// The lanes of the vectorized loops around it.
    pub shape: Shape,
    /// How many lanes of each dim have a trip to do; [`vector::WHOLE`] if all always have.
    pub tails: Mixeds,
    /// The lanes that are on, unless all are.
    pub mask: Option<Value>,
    /// Whether a condition has turned lanes off as well, and so perhaps even lane 0.
    pub is_conditional: bool,
    /// The vectors built here or further out, for values that are not yet of this shape.
    built: FxHashMap<Value, Value>,
}

impl Scope {
    pub fn type_of(&self, element: Type) -> Type {
        Type::vector(&self.shape, element)
    }

    /// The scope inside a loop that adds a dim of `lanes`, of which the first `tail` are on.
    pub fn with_dim(&self, b: &mut Builder, lanes: i64, tail: Mixed) -> Self {
        let mut inner = Self { built: FxHashMap::default(), ..self.clone() };
        inner.shape.push(lanes);
        inner.tails.push(tail);
        inner.mask = inner.tail_mask(b, &(0..inner.shape.len()).collect::<Vec<_>>());
        match self.mask.filter(|_| self.is_conditional) {
            Some(outer) => {
                let outer = inner.spread(b, outer);
                inner.under(b, outer)
            }
            None => inner,
        }
    }

    /// The scope in which only the lanes that meet `condition` are on.
    pub fn under(&self, b: &mut Builder, condition: Value) -> Self {
        // Not an `and`: in lanes that are off already, the condition may be poison.
        let mask = Some(self.or_when_off(b, condition, 0));
        Self { mask, is_conditional: true, ..self.clone() }
    }

    /// The mask of the tails of `dims`, in that order.
    pub fn tail_mask(&self, b: &mut Builder, dims: &[usize]) -> Option<Value> {
        let (shape, tails): (Shape, Mixeds) =
            dims.iter().map(|&dim| (self.shape[dim], self.tails[dim])).unzip();
        let is_partial = tails.iter().any(|&tail| tail != vector::WHOLE);
        is_partial.then(|| vector::create_mask(b, &tails, Type::vector(&shape, Type::I1)))
    }

    /// `lanes`, with `bits` in those that are off.
    pub fn or_when_off(&self, b: &mut Builder, lanes: Value, bits: u128) -> Value {
        let Some(mask) = self.mask else { return lanes };
        let filler = arith::splat(b, bits, b.ty(lanes));
        Select::build(b, mask, lanes, filler).result(b)
    }

    /// Repeats a scalar, or a vector over the leading dims, along the other dims.
    fn spread(&self, b: &mut Builder, value: Value) -> Value {
        let (ty, rank) = (self.type_of(b.ty(value).element()), b.ty(value).rank());
        match b.constant(value).and_then(|constant| constant.splat_bits()) {
            _ if b.ty(value) == ty => value,
            Some(bits) => arith::splat(b, bits, ty),
            None if rank == 0 => vector::broadcast(b, value, ty),
            None => vector::spread(b, value, &(0..rank).collect::<Vec<_>>(), &vector::extents(ty)),
        }
    }

    /// The constant that holds each lane's distance from lane 0.
    pub fn offsets(&self, b: &mut Builder, strides: &[i64]) -> Value {
        let mut offsets = vec![0i64];
        for (dim, &lanes) in self.shape.iter().enumerate() {
            let stride = strides.get(dim).copied().unwrap_or(0);
            let row = |&start: &i64| {
                (0..lanes).map(move |at| start.wrapping_add(at.wrapping_mul(stride)))
            };
            offsets = offsets.iter().flat_map(row).collect();
        }
        let bits = offsets.into_iter().map(|offset| offset as u128);
        arith::constant(b, Dense::from_bits(self.type_of(Type::INDEX), bits).into())
    }

    /// `lanes` as a vector of this scope's shape. Outside all vectorized loops that is a scalar.
    pub fn vector(&mut self, b: &mut Builder, lanes: &Lanes) -> Value {
        match *lanes {
            Lanes::Uniform(value) if self.shape.is_empty() => value,
            Lanes::Uniform(value) | Lanes::Vector(value) => {
                let built =
                    self.built.get(&value).copied().unwrap_or_else(|| self.spread(b, value));
                *self.built.entry(value).or_insert(built)
            }
            Lanes::Strided { first, ref strides } => {
                let parts = [self.vector(b, &Lanes::Uniform(first)), self.offsets(b, strides)];
                b.value(&arith::ADDI, &parts)
            }
        }
    }
}

impl Vectorizer {
    pub(super) fn lanes(&self, old: Value) -> Lanes {
        self.values.get(&old).cloned().unwrap_or(Lanes::Uniform(old))
    }

    /// What `old` values became, if each is the same in all lanes.
    pub(super) fn uniform(&self, old: &[Value]) -> Option<Values> {
        let scalar =
            |&old| if let Lanes::Uniform(new) = self.lanes(old) { Some(new) } else { None };
        old.iter().map(scalar).collect()
    }

    /// Each of `old`, which `user` uses, as a vector.
    pub(super) fn vectors(
        &self,
        b: &mut Builder,
        scope: &mut Scope,
        user: Op,
        old: &[Value],
    ) -> Result<Values> {
        old.iter().try_for_each(|&value| require_scalar(b, user, b.ty(value)))?;
        Ok(old.iter().map(|&value| scope.vector(b, &self.lanes(value))).collect())
    }

    /// Records that `old` values became vectors, or scalars outside all vectorized loops.
    pub(super) fn define(&mut self, ir: &Ir, old: &[Value], new: &[Value]) {
        for (&old, &new) in old.iter().zip(new) {
            let is_same = ir.ty(old) == ir.ty(new);
            self.values.insert(old, if is_same { Lanes::Uniform(new) } else { Lanes::Vector(new) });
        }
    }

    /// Builds each result of a map over old values.
    pub(super) fn indices(
        &self,
        b: &mut Builder,
        scope: &mut Scope,
        old: &AppliedMap,
    ) -> Vec<Lanes> {
        let index = |single: AppliedMap| {
            let single = single.normalized(b);
            self.strided(b, &single).unwrap_or_else(|| {
                let lanes = single.operands.iter().map(|&old| scope.vector(b, &self.lanes(old)));
                let vectors = AppliedMap { operands: lanes.collect(), map: single.map.clone() };
                Lanes::Vector(affine::expand(b, &vectors)[0])
            })
        };
        old.split().map(index).collect()
    }

    /// Builds the one result of a normalized map, if it grows evenly from lane to lane.
    pub(super) fn strided(&self, b: &mut Builder, single: &AppliedMap) -> Option<Lanes> {
        let mut total = Shape::new();
        for (atom, factor) in single.results()[0].linear().terms() {
            let lanes = |part: &AffineExpr| single.operand(part).map(|old| self.lanes(old));
            if let Some(Lanes::Strided { strides, .. }) = lanes(atom) {
                total.resize(total.len().max(strides.len()), 0);
                for (sum, stride) in total.iter_mut().zip(strides) {
                    *sum = sum.checked_add(stride.checked_mul(*factor)?)?;
                }
            } else if atom.any(&mut |part| !matches!(lanes(part), None | Some(Lanes::Uniform(_)))) {
                return None;
            }
        }
        let in_lane_zero = |&old| match self.lanes(old) {
            Lanes::Uniform(first) | Lanes::Strided { first, .. } => Some(first),
            Lanes::Vector(_) => None,
        };
        let operands: Values = single.operands.iter().map(in_lane_zero).collect::<Option<_>>()?;
        let first = AppliedMap::new(single.map.clone(), &operands).build_values(b)[0];
        let varies = total.iter().any(|&stride| stride != 0);
        Some(if varies { Lanes::Strided { first, strides: total } } else { Lanes::Uniform(first) })
    }
}

pub fn require_scalar(ir: &Ir, op: Op, ty: Type) -> Result<()> {
    if ty.is_scalar() {
        return Ok(());
    }
    let error = ir.error(op, format!("`{}` works on {ty}, which cannot be a lane", ir.name(op)));
    Err(match ty.is_vector() {
        true => error.help("to vectorize two loops, give both sizes at once, as in `[4, 16]`"),
        false => error,
    })
}
