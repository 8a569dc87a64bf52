//! Indices as functions of the lane, which is what tells contiguous accesses from others.
//!
//! A subscript is an [`AffineExpr`]. Its dim `d` is the lane number along loop `d`, and its
//! symbols stand for values that are taken as they are.

use rustc_hash::FxHashMap;

use super::tile::{Dims, Lanes, Tile, lane};
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::arith::{self, Overflow};
use crate::dialects::vector::Step;
use crate::ir::{AffineExpr, AffineMap, Builder, Ir, Mixed, Mixeds, Type, Value, Values};

pub(super) struct Subscripts<'a> {
    tile: &'a Tile,
    symbols: Vec<Lanes>,
    numbers: FxHashMap<Value, usize>,
}

impl<'a> Subscripts<'a> {
    pub fn new(tile: &'a Tile) -> Self {
        Self { tile, symbols: vec![], numbers: FxHashMap::default() }
    }

    pub fn symbol(&mut self, ir: &Ir, lanes: Lanes) -> AffineExpr {
        if let Some(known) = ir.constant_int(lanes.value) {
            return known.into();
        }
        AffineExpr::Symbol(*self.numbers.entry(lanes.value).or_insert_with(|| {
            self.symbols.push(lanes);
            self.symbols.len() - 1
        }))
    }

    pub fn uniform(&mut self, ir: &Ir, index: Mixed) -> AffineExpr {
        match index {
            Mixed::Static(known) => known.into(),
            Mixed::Dynamic(value) => self.symbol(ir, Lanes::uniform(value)),
        }
    }

    /// The iteration of loop `dim` that each lane stands for.
    pub fn iteration(&mut self, ir: &Ir, dim: usize) -> AffineExpr {
        AffineExpr::Dim(dim) + self.uniform(ir, self.tile.axes[dim].offset)
    }

    /// The subscripts of an operand with this indexing map.
    pub fn of_map(&mut self, ir: &Ir, map: &AffineMap) -> Vec<AffineExpr> {
        let iterations: Vec<_> = (0..map.dims()).map(|dim| self.iteration(ir, dim)).collect();
        map.results().iter().map(|result| result.with_dims(&iterations)).collect()
    }

    /// Whether `expr` may change from lane to lane along loop `dim`.
    pub fn varies(&self, expr: &AffineExpr, dim: usize) -> bool {
        expr.any(&mut |leaf| match *leaf {
            AffineExpr::Dim(own) => own == dim,
            AffineExpr::Symbol(symbol) => self.symbols[symbol].dims.contains(&dim),
            _ => false,
        })
    }

    /// Those loops of `layout` that have several lanes, and along which one of `exprs` varies.
    pub fn varying_dims(&self, exprs: &[AffineExpr], layout: &[usize]) -> Dims {
        let varies =
            |dim| !self.tile.is_unit(dim) && exprs.iter().any(|expr| self.varies(expr, dim));
        layout.iter().copied().filter(|&dim| varies(dim)).collect()
    }

    /// The value of `expr` in one lane.
    pub fn at(&self, b: &mut Builder, expr: &AffineExpr, position: impl Fn(usize) -> i64) -> Value {
        let mut operands = Mixeds::new();
        let expr = expr.substitute(&mut |leaf| match *leaf {
            AffineExpr::Symbol(symbol) => {
                operands.push(lane(b, &self.symbols[symbol], &position).into());
                AffineExpr::Dim(operands.len() - 1)
            }
            _ => leaf.as_dim().map_or(0, &position).into(),
        });
        let index = affine::apply(b, expr, &operands);
        arith::value_of(b, index)
    }

    /// The value of `expr` in every lane of `dims`, computed in integers of type `element`.
    pub fn over(&self, b: &mut Builder, expr: &AffineExpr, dims: &[usize], element: Type) -> Value {
        let mut operands = Values::new();
        let expr = expr.substitute(&mut |leaf| {
            let lanes = match *leaf {
                AffineExpr::Symbol(symbol) => self.symbols[symbol].clone(),
                AffineExpr::Dim(dim) if !self.tile.is_unit(dim) => {
                    let step = Step::build(b, self.tile.ty(&[dim], Type::INDEX));
                    Lanes { value: step.result(b), dims: [dim][..].into() }
                }
                _ => return 0.into(),
            };
            let value = converted(b, lanes.value, element);
            operands.push(self.tile.arrange(b, &Lanes { value, ..lanes }, dims));
            AffineExpr::Dim(operands.len() - 1)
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
    pub fn is_narrow(&self, ir: &Ir, expr: &AffineExpr) -> bool {
        let AffineExpr::Symbol(symbol) = *expr else { return false };
        widened_from(ir, self.symbols[symbol].value).is_some_and(|(source, signed)| {
            ir.ty(source).element().bits().is_some_and(|bits| bits + u32::from(!signed) <= 32)
        })
    }
}

/// The integer that `index` was cast from, and whether with its sign.
fn widened_from(ir: &Ir, index: Value) -> Option<(Value, bool)> {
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
