//! What each op demands of sizes, and the sizes of its results.

use super::Writer;
use crate::analysis::bounds;
use crate::dialects::arith::{self, CmpFPredicate, CmpIPredicate};
use crate::dialects::linalg::Structured;
use crate::dialects::shaped::{self, Slice};
use crate::dialects::{affine, machine, math, tensor};
use crate::ir::AffineExpr::{self, Dim};
use crate::ir::{AffineOp, Attr, Builder, DYNAMIC, Mixed, Mixeds, Traits, Type, Value};

/// No tensor has this many elements, if an empty dim counts as one. With the limit on factors, no
/// arithmetic on sizes can then wrap round.
const TOO_MANY: i64 = 1 << 40;
const LARGEST_FACTOR: i64 = 1 << 16;

const DISAGREE: &str = "is given sizes that disagree";
const TOO_LARGE: &str = "is given a size that is negative or too large";
pub const OUTSIDE: &str = "goes outside its buffer";

fn product(b: &mut Builder, sizes: &[Mixed]) -> Mixed {
    let times = |product: Mixed, &size: &Mixed| match (product, size) {
        (Mixed::Static(left), Mixed::Static(right)) => left.wrapping_mul(right).into(),
        (Mixed::Static(1), other) | (other, Mixed::Static(1)) => other,
        _ => {
            let factors = arith::values_of(b, &[product, size]);
            b.value(&arith::MULI, &factors).into()
        }
    };
    sizes.iter().fold(1.into(), times)
}

/// Whether the product of `factors`, of which none counts as less than 1, is below `limit`.
fn is_product_below(b: &mut Builder, factors: &[Mixed], limit: i64) -> Value {
    let own = |b: &mut Builder, value: Value| {
        let op = b.defining_op(value).expect("it is a result");
        b.set_attr(op, machine::GUARD, Attr::Unit);
        value
    };
    let (one, mut product) = (arith::int(b, 1, Type::I64), arith::float(b, 1.0, Type::F64));
    for factor in arith::values_of(b, factors) {
        let size = arith::cast(b, factor, Type::I64, true);
        let size = b.value(&math::ABSI, &[size]);
        let size = b.value(&arith::MAXUI, &[size, one]);
        let size = b.value_as(&arith::UITOFP, &[size], Type::F64);
        product = b.value(&arith::MULF, &[product, size]);
        own(b, product);
    }
    let limit = arith::float(b, limit as f64, Type::F64);
    let is_below = arith::CmpF::build(b, product, limit, CmpFPredicate::Olt).result(b);
    own(b, is_below)
}

impl Writer<'_> {
    fn compare(&mut self, left: Mixed, predicate: CmpIPredicate, right: Mixed, fault: &str) {
        let is_met = match (left, right, predicate) {
            (_, _, CmpIPredicate::Eq) => left == right,
            (Mixed::Static(left), Mixed::Static(right), CmpIPredicate::Slt) => left < right,
            (Mixed::Static(left), Mixed::Static(right), _) => (left as u64) < right as u64,
            _ => false,
        };
        if !is_met && self.compared.insert((predicate, left, right)) {
            let b = &mut self.builder();
            let sides = arith::values_of(b, &[left, right]);
            let holds = arith::compare(b, sides[0], predicate, sides[1]);
            self.demand(holds, self.op, fault);
        }
    }

    fn equal(&mut self, left: &[Mixed], right: &[Mixed]) {
        for (&left, &right) in left.iter().zip(right) {
            self.compare(left, CmpIPredicate::Eq, right, DISAGREE);
        }
    }

    fn less(&mut self, left: Mixed, right: Mixed) {
        self.compare(left, CmpIPredicate::Slt, right, OUTSIDE);
    }

    fn apply(&mut self, expr: AffineExpr, operands: &[Mixed]) -> Mixed {
        affine::apply(&mut self.builder(), expr, operands)
    }

    /// The guard's own `quantities`, each of which it makes sure is from 0 up to `limit`.
    fn below(&mut self, quantities: &[Mixed], limit: i64) -> Option<Mixeds> {
        let own = |&quantity: &Mixed| {
            let own = match self.ir.mixed(quantity) {
                Mixed::Dynamic(value) => self.copy(value)?.into(),
                known => known.as_static().filter(|it| (0..limit).contains(it))?.into(),
            };
            self.compare(own, CmpIPredicate::Ult, limit.into(), TOO_LARGE);
            Some(own)
        };
        quantities.iter().map(own).collect()
    }

    /// Notes the `sizes` of `value`, which must be possible and agree with its type.
    pub(super) fn define(&mut self, value: Value, mut sizes: Mixeds) -> Option<()> {
        for (size, &known) in
            sizes.iter_mut().zip(self.ir.ty(value).shape()).filter(|it| *it.1 != DYNAMIC)
        {
            self.equal(&[*size], &[known.into()]);
            *size = known.into();
        }
        let (shape, dynamic) = Mixed::split(&sizes);
        (shape.iter().fold(1, |count: i64, &size| count.saturating_mul(size.max(1))) < TOO_MANY)
            .then_some(())?;
        if !dynamic.is_empty() && self.limited.insert(sizes.clone()) {
            for size in dynamic {
                self.compare(size.into(), CmpIPredicate::Ult, TOO_MANY.into(), TOO_LARGE);
            }
            let holds = is_product_below(&mut self.builder(), &sizes, TOO_MANY);
            self.demand(holds, self.op, TOO_LARGE);
        }
        self.sizes.insert(value, sizes);
        Some(())
    }

    /// The trip count of each loop.
    pub(super) fn trips(&self, op: Structured) -> Mixeds {
        op.loop_sources(self.ir)
            .into_iter()
            .map(|(operand, dim)| self.sizes[&operand][dim])
            .collect()
    }

    /// `None` for an op that is not known to be safe on any terms.
    pub(super) fn check_sizes(&mut self) -> Option<()> {
        let (ir, op) = (self.ir, self.op);
        if let Some(op) = ir.cast::<Structured>(op) {
            return self.structured(op);
        }
        if ir.has(op, Traits::ELEMENTWISE) {
            return self.elementwise();
        }
        match *ir.results(op) {
            [result] if ir.ty(result).is_tensor() => {
                let sizes = self.result_sizes(result)?;
                self.define(result, sizes)?;
                self.same_elements(result);
            }
            _ if ir.is::<tensor::Extract>(op) => {}
            ref results
                if self.is_harmless(op) && results.iter().all(|&it| ir.ty(it).is_scalar()) =>
            {
                self.limit_affine_operands()?;
            }
            _ => return None,
        }
        Some(())
    }

    /// Transforms take index arithmetic not to overflow. `None` for a hash, which may.
    fn limit_affine_operands(&mut self) -> Option<()> {
        let (ir, op) = (self.ir, self.op);
        let is_product = *ir.def(op) == arith::MULI && ir.ty(ir.result(op)).is_index();
        let known: Mixeds =
            ir.operands(op).iter().filter_map(|&it| Some(self.copy(it)?.into())).collect();
        let (size, limit) = match () {
            () if is_product => (2, TOO_MANY * LARGEST_FACTOR),
            () if ir.is::<affine::Apply>(op) => (1, TOO_MANY),
            () => return Some(()),
        };
        let is_size =
            |&it: &Value| ir.ty(it).is_scalar() && bounds::is_count(ir, &bounds::sum(ir, it));
        let (constants, open): (Vec<Value>, _) =
            ir.operands(op).iter().partition(|&&it| ir.constant(it).is_some());
        let is_modest = |&it: &Value| {
            ir.constant_int(it).is_some_and(|it| it.unsigned_abs() <= LARGEST_FACTOR as u64)
        };
        let scales = is_product && constants.iter().any(is_modest);
        (scales || open.is_empty() || open.iter().any(is_size)).then_some(())?;
        for factors in known.chunks(size) {
            let holds = is_product_below(&mut self.builder(), factors, limit);
            self.demand(holds, op, "overflows");
        }
        Some(())
    }

    fn elementwise(&mut self) -> Option<()> {
        let (ir, op) = (self.ir, self.op);
        self.is_harmless(op).then_some(())?;
        self.limit_affine_operands()?;
        let mut tensors = ir.operands(op).iter().filter(|&&operand| ir.ty(operand).is_tensor());
        let Some(sizes) = tensors.next().map(|first| self.sizes[first].clone()) else {
            return Some(());
        };
        tensors.for_each(|other| self.equal(&sizes, &self.sizes[other].clone()));
        ir.results(op).iter().try_for_each(|&result| self.define(result, sizes.clone()))
    }

    fn structured(&mut self, op: Structured) -> Option<()> {
        let (ir, trips) = (self.ir, self.trips(op));
        for (operand, map) in ir.operands(op).iter().zip(op.indexing_maps(ir)) {
            for (dim, index) in map.results().iter().enumerate() {
                let size = self.sizes[operand][dim];
                if let Some(along) = index.as_dim() {
                    self.equal(&[size], &[trips[along]]);
                    continue;
                }
                let [least, most] = self.range(index, &trips)?;
                // The range of anything but a plain sum may be wider than what it reaches.
                let plainly_fits =
                    || Some(least.as_static()? >= 0 && most.as_static()? < size.as_static()?);
                (index.linear().terms().iter().all(|term| term.0.as_dim().is_some())
                    || plainly_fits()?)
                .then_some(())?;
                self.within([least, most], size, &trips);
            }
        }
        let mut results = ir.results(op).iter().zip(op.inits(ir));
        results.try_for_each(|(&result, init)| self.define(result, self.sizes[&init].clone()))
    }

    /// Demands that `least` and `most` lie in a dim of `size`, unless one of the `trips` is 0.
    fn within(&mut self, [least, most]: [Mixed; 2], size: Mixed, trips: &[Mixed]) {
        let open: Mixeds = trips.iter().copied().filter(|it| it.as_static() < Some(1)).collect();
        let is_met = least.as_static() >= Some(0)
            && most.as_static().zip(size.as_static()).is_some_and(|(most, size)| most < size);
        if open.is_empty() || is_met {
            self.less((-1).into(), least);
            return self.less(most, size);
        }
        let b = &mut self.builder();
        let ends = [
            arith::compare(b, least, CmpIPredicate::Sge, 0),
            arith::compare(b, most, CmpIPredicate::Slt, size),
        ];
        let mut holds = b.value(&arith::ANDI, &ends);
        for trip in open {
            let is_empty = arith::compare(b, trip, CmpIPredicate::Eq, 0);
            holds = b.value(&arith::ORI, &[holds, is_empty]);
        }
        self.demand(holds, self.op, OUTSIDE);
    }

    /// Bounds on `index` over loops with these `trips`.
    fn range(&mut self, index: &AffineExpr, trips: &[Mixed]) -> Option<[Mixed; 2]> {
        let sum = index.linear();
        (sum.constant.unsigned_abs() < TOO_MANY as u64).then_some(())?;
        let mut range = [Mixed::Static(sum.constant); 2];
        for (term, factor) in sum.terms() {
            (factor.unsigned_abs() <= LARGEST_FACTOR as u64).then_some(())?;
            let mut ends = match term {
                Dim(dim) => [0.into(), self.apply(Dim(0) - 1, &[trips[*dim]])],
                AffineExpr::Binary(op, both) => match (op, both.1.as_const()?) {
                    (AffineOp::Mod, by @ 1..=TOO_MANY) => [0.into(), (by - 1).into()],
                    (AffineOp::FloorDiv | AffineOp::CeilDiv, by @ 1..) => {
                        let quotient = AffineExpr::binary(*op, Dim(0), by.into());
                        self.range(&both.0, trips)?.map(|end| self.apply(quotient.clone(), &[end]))
                    }
                    _ => return None,
                },
                _ => return None,
            };
            ends.swap(0, usize::from(*factor < 0));
            range =
                [0, 1].map(|end| self.apply(Dim(0) + Dim(1) * *factor, &[range[end], ends[end]]));
        }
        Some(range)
    }

    fn result_sizes(&mut self, result: Value) -> Option<Mixeds> {
        let (ir, op, shape) = (self.ir, self.op, self.ir.ty(result).shape());
        let first = ir
            .operands(op)
            .first()
            .and_then(|first| self.sizes.get(first))
            .cloned()
            .unwrap_or_default();
        if ir.has(op, Traits::CONSTANT) || ir.is::<tensor::FromElements>(op) {
            ir.ty(result).has_static_shape().then(|| Mixed::join(shape, &[]))
        } else if ir.is::<tensor::Empty>(op) || ir.is::<tensor::Generate>(op) {
            self.below(&Mixed::join(shape, ir.operands(op)), TOO_MANY)
        } else if ir.is::<tensor::Splat>(op) {
            self.below(&Mixed::join(shape, &ir.operands(op)[1..]), TOO_MANY)
        } else if ir.is::<tensor::Cast>(op) || ir.is::<tensor::Bitcast>(op) {
            Some(first)
        } else if ir.is::<tensor::Insert>(op) {
            Some(self.sizes[&ir.operands(op)[1]].clone())
        } else if ir.is::<tensor::ExtractSlice>(op) {
            self.slice(&first, shape)
        } else if ir.is::<tensor::InsertSlice>(op) {
            let whole = self.sizes[&ir.operands(op)[1]].clone();
            let part = self.slice(&whole, ir.ty(ir.operands(op)[0]).shape())?;
            self.equal(&part, &first);
            Some(whole)
        } else if ir.is::<tensor::CollapseShape>(op) {
            Some(
                shaped::groups(ir, op)
                    .into_iter()
                    .map(|group| product(&mut self.builder(), &first[group]))
                    .collect(),
            )
        } else if let Some(op) = ir.cast::<tensor::ExpandShape>(op) {
            self.below(&op.mixed_output_shape(ir), TOO_MANY)
        } else if let Some(op) = ir.cast::<tensor::Reshape>(op) {
            self.listed_sizes(op.shape(ir), shape.len())
        } else if let Some(op) = ir.cast::<tensor::Pad>(op) {
            let (low, high) = (
                self.below(&op.mixed_low(ir), TOO_MANY)?,
                self.below(&op.mixed_high(ir), TOO_MANY)?,
            );
            let padded = |dim: usize| {
                self.apply(Dim(0) + Dim(1) + Dim(2), &[low[dim], first[dim], high[dim]])
            };
            Some((0..shape.len()).map(padded).collect())
        } else {
            ir.cast::<tensor::Concat>(op).map(|op| self.concatenated(op, first))
        }
    }

    /// What a reshape demands once the sizes of its `result` are known to be possible.
    fn same_elements(&mut self, result: Value) {
        let (ir, op) = (self.ir, self.op);
        if !ir.is::<tensor::ExpandShape>(op) && !ir.is::<tensor::Reshape>(op) {
            return;
        }
        let (from, to) = (self.sizes[&ir.operands(op)[0]].clone(), self.sizes[&result].clone());
        let b = &mut self.builder();
        let (from, to): (Mixeds, Mixeds) = match ir.is::<tensor::Reshape>(op) {
            true => ([product(b, &from)][..].into(), [product(b, &to)][..].into()),
            false => (
                from,
                shaped::groups(ir, op).into_iter().map(|group| product(b, &to[group])).collect(),
            ),
        };
        self.equal(&from, &to);
    }

    fn listed_sizes(&mut self, list: Value, rank: usize) -> Option<Mixeds> {
        let (list, b) = (self.copy(list)?, &mut self.builder());
        let size = |dim: usize| {
            let position = arith::index(b, dim as i64);
            let size = match b.defined_by::<tensor::FromElements>(list) {
                Some(op) => op.elements(b)[dim],
                None => shaped::read_element(b, list, &[position]),
            };
            arith::cast(b, size, Type::INDEX, true).into()
        };
        Some((0..rank).map(size).collect())
    }

    /// The sizes of the op's slice of `whole`, as a part of this `shape` has them.
    fn slice(&mut self, whole: &[Mixed], shape: &[i64]) -> Option<Mixeds> {
        let slice = Slice::of(self.ir, self.op);
        let (offsets, sizes) =
            (self.below(&slice.offsets, TOO_MANY)?, self.below(&slice.sizes, TOO_MANY)?);
        for (dim, &stride) in slice.strides.iter().enumerate() {
            let stride =
                self.ir.constant_int(stride).filter(|it| (1..=LARGEST_FACTOR).contains(it))?;
            let last = self.apply(Dim(0) + (Dim(1) - 1) * stride, &[offsets[dim], sizes[dim]]);
            self.less(last, whole[dim]);
        }
        Some(slice.kept_dims(shape)?.into_iter().map(|dim| sizes[dim]).collect())
    }

    fn concatenated(&mut self, op: tensor::Concat, mut sizes: Mixeds) -> Mixeds {
        let along = op.dim(self.ir) as usize;
        for input in &self.ir.operands(op)[1..] {
            let mut other = self.sizes[input].clone();
            sizes[along] = self.apply(Dim(0) + Dim(1), &[sizes[along], other[along]]);
            other[along] = sizes[along];
            self.equal(&sizes, &other);
        }
        sizes
    }
}
