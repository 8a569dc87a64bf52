//! `tm_tensor.attention` as two contractions around a softmax.
//!
//! ```text
//! scores  = query * key^T                 contraction
//! logits  = scale * scores + mask         elementwise
//! largest = max(logits)                   along the keys
//! weights = exp(logits - largest)         elementwise
//! total   = sum(weights)                  along the keys
//! mixed   = weights * value               contraction
//! output  = mixed / total                 elementwise
//! ```
//!
//! Each op's loops are the leading dims, the queries, and then its own. Floats narrower than `f32`
//! are widened until the end. A query whose keys are all masked gives zeros, as in PyTorch.

use smallvec::smallvec;

use super::Pieces;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::scalar::{Combiner, float};
use crate::dialects::tm_tensor::Attention;
use crate::dialects::{linalg, math, shaped, tensor};
use crate::ir::{AffineMap, Builder, Mixed, Op, Type, Value};
use crate::transforms::structured::form::{Form, Indexed};

const ANY_ORDER: FastMath = FastMath::REASSOC.union(FastMath::CONTRACT);

struct Stages {
    /// The sizes of the leading dims, and the number of queries.
    rows: Vec<Mixed>,
    /// The type that is computed in.
    wide: Type,
    ops: Vec<Op>,
}

pub(super) fn decompose(b: &mut Builder, op: Attention) -> Pieces {
    let (inputs, output) = (op.inputs(b), op.outputs(b)[0]);
    let (query, key, value, last) = (inputs[0], inputs[1], inputs[2], b.ty(output).rank() - 1);
    let elements = [query, key, value].map(|input| b.ty(input).element());
    let wide =
        elements.into_iter().chain([Type::F32]).max_by_key(|ty| ty.bits()).unwrap_or(Type::F32);
    let mut s = Stages { rows: shaped::dims(b, output)[..last].into(), wide, ops: vec![] };
    let (all, row) = (AffineMap::identity(last + 1), AffineMap::of_dims(last + 1, 0..last));
    let (keys, width) = (shaped::dim(b, key, last - 1), shaped::dim(b, output, last));

    let scores = s.contract(b, query, (key, [last, last + 1]), keys);
    let scale = scale(b, op, wide);
    let operands = std::iter::once(scores).chain(op.mask(b)).map(|it| (it, all.clone())).collect();
    let logits = s.map(b, operands, scores, |b, elements| {
        let scaled = b.value(&arith::MULF, &[elements[0], scale]);
        op.mask(b).map_or(scaled, |_| masked(b, scaled, elements[1]))
    });
    // Where all logits are -inf, these starts give weights of 0 and a total that is not. In any
    // other row they vanish, as its total is at least 1.
    let kind = wide.float_kind().expect("the verifier checks for floats");
    let lowest = arith::splat(b, float::with_sign(float::largest(kind), true, kind), wide);
    let tiny = arith::float(b, f32::MIN_POSITIVE.into(), wide);
    let largest = s.reduce(b, logits, Combiner::MaxNumF, lowest);
    let weights =
        s.map(b, vec![(logits, all.clone()), (largest, row.clone())], scores, |b, pair| {
            let shifted = b.value(&arith::SUBF, &pair[..2]);
            b.value(&math::EXP, &[shifted])
        });
    let total = s.reduce(b, weights, Combiner::Add, tiny);
    let mixed = s.contract(b, weights, (value, [last + 1, last]), width);
    let form = Form::writing(vec![(mixed, all.clone()), (total, row)], (output, all));
    let result = s.add(b, form, |b, elements| {
        let share = b.value(&arith::DIVF, &elements[..2]);
        arith::cast(b, share, b.ty(output).element(), true)
    });
    Pieces::of(s.ops, result)
}

fn scale(b: &mut Builder, op: Attention, ty: Type) -> Value {
    let query = op.inputs(b)[0];
    match (op.scale(b), shaped::dim(b, query, b.ty(query).rank() - 1)) {
        (Some(given), _) => arith::float(b, given, ty),
        (None, Mixed::Static(depth)) => arith::float(b, (depth as f64).sqrt().recip(), ty),
        (None, Mixed::Dynamic(depth)) => {
            let depth = arith::cast(b, depth, Type::I64, true);
            let depth = arith::cast(b, depth, ty, true);
            b.value(&math::RSQRT, &[depth])
        }
    }
}

fn masked(b: &mut Builder, logit: Value, mask: Value) -> Value {
    let ty = b.ty(logit);
    if b.ty(mask) == Type::I1 {
        let never = arith::float(b, f64::NEG_INFINITY, ty);
        return b.value(arith::Select::DEF, &[mask, logit, never]);
    }
    let bias = arith::cast(b, mask, ty, true);
    b.value(&arith::ADDF, &[logit, bias])
}

impl Stages {
    fn add(
        &mut self,
        b: &mut Builder,
        form: Form,
        body: impl FnOnce(&mut Builder, &[Value]) -> Value,
    ) -> Value {
        let op = form.build(b, |b, elements| smallvec![body(b, elements)]);
        self.ops.push(op.0);
        b.result(op)
    }

    /// A tensor of `value`, with a last dim of `columns` if that is given.
    fn filled(&mut self, b: &mut Builder, value: Value, columns: Option<Mixed>) -> Value {
        let empty = tensor::empty(b, &[&self.rows, columns.as_slice()].concat(), self.wide);
        let fill = linalg::fill(b, value, empty);
        self.ops.push(fill.0);
        b.result(fill)
    }

    /// `right` comes with the loops that index its last two dims.
    fn contract(
        &mut self,
        b: &mut Builder,
        left: Value,
        (right, loops): (Value, [usize; 2]),
        columns: Mixed,
    ) -> Value {
        let (column, wide) = (self.rows.len(), self.wide);
        let map = |last: [usize; 2]| AffineMap::of_dims(column + 2, (0..column - 1).chain(last));
        let zero = arith::zero(b, wide);
        let init = (self.filled(b, zero, Some(columns)), map([column - 1, column]));
        let inputs = vec![(left, map([column - 1, column + 1])), (right, map(loops))];
        self.add(b, Form::writing(inputs, init), |b, elements| {
            let [x, y] = [0, 1].map(|at| arith::cast(b, elements[at], wide, true));
            let product = Combiner::Mul.combine_under(b, x, y, ANY_ORDER);
            Combiner::Add.combine_under(b, elements[2], product, ANY_ORDER)
        })
    }

    fn map(
        &mut self,
        b: &mut Builder,
        inputs: Vec<Indexed>,
        like: Value,
        body: impl FnOnce(&mut Builder, &[Value]) -> Value,
    ) -> Value {
        let init = (tensor::empty_like(b, like), AffineMap::identity(self.rows.len() + 1));
        self.add(b, Form::writing(inputs, init), body)
    }

    fn reduce(&mut self, b: &mut Builder, source: Value, kind: Combiner, start: Value) -> Value {
        let last = self.rows.len();
        let init = (self.filled(b, start, None), AffineMap::of_dims(last + 1, 0..last));
        let form = Form::writing(vec![(source, AffineMap::identity(last + 1))], init);
        self.add(b, form, |b, pair| kind.combine_under(b, pair[0], pair[1], FastMath::REASSOC))
    }
}
