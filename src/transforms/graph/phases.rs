//! A transposed convolution as a plain one with more channels, whose results are interleaved.
//!
//! Front ends spread the input out, `s` apart in a tensor of zeros, and slide the window over
//! that. Where output `o = s q + p - shift`, only the taps `k = s r + s - 1 - p` meet the input,
//! at `q + r`. So each *phase* `p` is a convolution of the compact input with a part of the filter.
//! The other taps meet only zeros, and their sum is the same all over a phase. It is computed once
//! and added, which keeps the NaN of an infinite weight and the sign of a zero.

use smallvec::smallvec;

use crate::analysis::reduction::Reduction;
use crate::analysis::{effects, reorder};
use crate::diagnostic::Result;
use crate::dialects::affine;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::linalg::{self, IteratorType, Structured};
use crate::dialects::shaped::{self, Slice};
use crate::dialects::tensor::{self, InsertSlice, Pad};
use crate::ir::AffineExpr::{self, Const, Dim};
use crate::ir::{AffineMap, Builder, Ir, Mixed, Mixeds, Op, Shape, Type, Value};
use crate::transforms::structured::arguments::as_structured;
use crate::transforms::structured::form::{Form, copy_with, inline_body, position};
use crate::transforms::structured::reduction;
use crate::transforms::tabulate::{pointwise, tabulate};
use crate::transforms::tidy::tidily;

/// A dim along which the input is spread out.
struct Axis {
    /// The dim in the input, the filter and the result.
    dims: [usize; 3],
    stride: i64,
    shift: i64,
}

struct Convolution {
    op: Structured,
    sum: Reduction,
    spread: InsertSlice,
    /// What lies between the elements of the input.
    gap: Value,
    axes: Vec<Axis>,
    /// The dim of the filter and of the result that takes the phases too, as its major part.
    channel: [usize; 2],
}

/// Rewrites `op`, and gives the convolution of the compact input.
pub fn split_phases(ir: &mut Ir, op: Op) -> Result<Op> {
    let op = as_structured(ir, op)?;
    let Some(found) = Convolution::of(ir, op) else {
        let message = "needs a convolution of a spread-out tensor, by whole strides of taps";
        return Err(ir
            .error(op, message)
            .help("sizes must be static, and the sum free to reorder"));
    };
    tidily(ir, |ir| {
        found.sum.allow_reordering(ir);
        Ok(found.rewrite(&mut ir.before(op)))
    })
}

fn statics(list: &[Mixed]) -> Option<Shape> {
    list.iter().map(|entry| entry.as_static()).collect()
}

fn blank(b: &mut Builder, shape: &[i64], element: Type) -> Value {
    tensor::Empty::build(b, &[], Type::tensor(shape, element)).result(b)
}

impl Convolution {
    fn of(ir: &Ir, op: Structured) -> Option<Self> {
        let (&[input, filter, _], maps) = (ir.operands(op), op.indexing_maps(ir)) else {
            return None;
        };
        let is_plain = |&value: &Value| {
            let ty = ir.ty(value);
            ty.element_count() > Some(0) && ty == Type::tensor(ty.shape(), ty.element())
        };
        let is_safe = |inner| effects::is_speculatable(ir, inner);
        let suits = op.input_count(ir) == 2
            && ir.operands(op).iter().all(is_plain)
            && op.index_ops(ir).is_empty()
            && ir.body_ops(op.body(ir)).into_iter().all(is_safe)
            && reorder::may_reorder(ir, op.0);
        let spread = ir.defined_by::<InsertSlice>(input).filter(|_| suits)?;
        let fill = ir.defining_op(spread.dest(ir)).filter(|&it| *ir.def(it) == linalg::FILL)?;
        let gap = Some(ir.operands(fill)[0]).filter(|&it| ir.ty(it) == ir.ty(input).element())?;
        let slice = Slice::of(ir, spread);
        let (offsets, strides) = (statics(&slice.offsets)?, statics(&slice.strides)?);
        let (taps, kept) = (maps[1].projected_permutation()?, maps[2].projected_permutation()?);
        let summed = op.loops_of(ir, IteratorType::Reduction);
        let is_convolution = statics(&slice.sizes)?[..] == *ir.ty(spread.source(ir)).shape()
            && kept.len() + summed.len() == op.loop_count(ir)
            && summed.iter().all(|dim| taps.contains(dim) && !kept.contains(dim));
        let uses = |dim| maps[0].results().iter().filter(|index| index.uses_dim(dim)).count();
        let axis = |dim: usize| {
            let (index, stride) = (&maps[0].results()[dim], strides[dim]);
            let find = |dims: &[usize]| dims.iter().position(|&it| index.uses_dim(it));
            let (tap, out) = (find(&taps)?, find(&kept)?);
            let slides = index.simplified() == (Dim(kept[out]) + Dim(taps[tap])).simplified()
                && summed.contains(&taps[tap])
                && !taps.contains(&kept[out])
                && uses(kept[out]) + uses(taps[tap]) == 2;
            (slides && stride > 1 && ir.ty(filter).shape()[tap] % stride == 0).then(|| Axis {
                dims: [dim, tap, out],
                stride,
                shift: stride - 1 - offsets[dim] % stride,
            })
        };
        let spread_dims = (0..strides.len()).filter(|&dim| strides[dim] != 1);
        let axes = spread_dims.map(axis).collect::<Option<Vec<_>>>()?;
        let own = kept.iter().rposition(|&dim| taps.contains(&dim) && uses(dim) == 0)?;
        let channel = [maps[1].position_of(kept[own])?, own];
        let sum = reduction(ir, op, 0).filter(|_| is_convolution && !axes.is_empty())?;
        Some(Self { op, sum, spread, gap, axes, channel })
    }

    fn phases(&self) -> i64 {
        self.axes.iter().map(|axis| axis.stride).product()
    }

    fn rewrite(&self, b: &mut Builder) -> Op {
        let init = self.op.inits(b)[0];
        let mut shape = Shape::from_slice(b.ty(init).shape());
        shape[self.channel[1]] *= self.phases();
        for &Axis { dims: [.., dim], stride, shift } in &self.axes {
            shape[dim] = (shape[dim] + shift + stride - 1) / stride;
        }
        let filter = self.filter(b);
        let (input, start) = (self.input(b, filter, &shape), self.start(b, &shape));
        let mut spec = b.spec(self.op).results(&[b.ty(start)]);
        spec.operands = smallvec![input, filter, start];
        let compact = copy_with(b, self.op.0, spec);
        let result = b.result(compact);
        let all = self.interleaved(b, result);

        let mut wanted = Slice::leading(&shaped::dims(b, init));
        self.axes.iter().for_each(|axis| wanted.offsets[axis.dims[2]] = axis.shift.into());
        let sums = shaped::extract_slice(b, all, &wanted);
        let result = pointwise(b, &[sums], &[init], |b, pair| {
            smallvec![self.sum.combine(b, pair[1], pair[0])]
        });
        b.forward(self.op, &[compact]);
        b.replace(self.op, &result);
        compact
    }

    /// The tensor from which sums of this shape start.
    fn start(&self, b: &mut Builder, shape: &[i64]) -> Value {
        let element = b.ty(self.op.inits(b)[0]).element();
        let identity = self.sum.identity(b, element);
        let identity = arith::splat(b, identity, element);
        let empty = blank(b, shape, element);
        let fill = linalg::fill(b, identity, empty);
        b.result(fill)
    }

    /// The taps of each phase, as further channels.
    fn filter(&self, b: &mut Builder) -> Value {
        let (old, along) = (self.op.inputs(b)[1], self.channel[0]);
        let mut shape = Shape::from_slice(b.ty(old).shape());
        let channels = shape[along];
        let mut subscripts: Vec<AffineExpr> = (0..shape.len()).map(Dim).collect();
        subscripts[along] = Dim(along).modulo(channels);
        for &Axis { dims: [_, dim, _], stride, .. } in self.axes.iter().rev() {
            let phase = Dim(along).floor_div(shape[along]).modulo(stride);
            subscripts[dim] = Dim(dim) * stride + Const(stride - 1) - phase;
            (shape[along], shape[dim]) = (shape[along] * stride, shape[dim] / stride);
        }
        let element = b.ty(old).element();
        let empty = blank(b, &shape, element);
        tabulate(b, empty, |b, indices| {
            let indices: Mixeds = indices.iter().map(|&index| index.into()).collect();
            let at: Mixeds =
                subscripts.into_iter().map(|it| affine::apply(b, it, &indices)).collect();
            let at = arith::values_of(b, &at);
            shaped::read_element(b, old, &at)
        })
    }

    /// The input without its gaps, with the border that `filter` needs for a result of `shape`.
    fn input(&self, b: &mut Builder, filter: Value, shape: &[i64]) -> Value {
        let source = self.spread.source(b);
        let mut needed = Shape::from_slice(b.ty(self.spread.dest(b)).shape());
        let mut low = Slice::of(b, self.spread).offsets;
        for &Axis { dims: [dim, tap, out], stride, .. } in &self.axes {
            needed[dim] = shape[out] + b.ty(filter).shape()[tap] - 1;
            low[dim] = affine::apply(b, Dim(0).floor_div(stride), &[low[dim]]);
        }
        let (mut padded, mut high) = (needed.clone(), low.clone());
        for (dim, &size) in b.ty(source).shape().iter().enumerate() {
            let end = low[dim].as_static().unwrap_or_default() + size;
            padded[dim] = needed[dim].max(end);
            high[dim] = (padded[dim] - end).into();
        }
        let pad = Pad::create(b, source, &low, &high, self.gap, &padded).result(b);
        let sizes: Mixeds = needed.into_iter().map(Mixed::Static).collect();
        shaped::extract_slice(b, pad, &Slice::leading(&sizes))
    }

    /// The sum over the taps that meet gaps. It has the dims of the result that the filter has
    /// too, and each axis stands for its phase.
    fn gap_sums(&self, b: &mut Builder) -> Value {
        let Form { mut inputs, mut inits, iterators } = Form::of(b, self.op);
        let ((filter, taps), (init, kept)) = (inputs.remove(1), inits.remove(0));
        let size = |(index, &size): (&AffineExpr, &i64)| {
            if index.as_dim().is_some_and(|dim| taps.uses_dim(dim)) { size } else { 1 }
        };
        let mut shape: Shape = kept.results().iter().zip(b.ty(init).shape()).map(size).collect();
        self.axes.iter().for_each(|axis| shape[axis.dims[2]] = axis.stride);
        let (inputs, inits) =
            (vec![(filter, taps.clone())], vec![(self.start(b, &shape), kept.clone())]);
        let sums = Form { inputs, inits, iterators }.build(b, |b, pair| {
            let loops = AffineMap::identity(taps.dims());
            let mut total = inline_body(b, self.op, &[self.gap, pair[0], pair[1]], &loops)[0];
            let meets = |axis: &Axis| {
                let (tap, phase) = (&taps.results()[axis.dims[1]], &kept.results()[axis.dims[2]]);
                let rest = (tap.clone() + phase.clone()).modulo(axis.stride);
                let rest = position(b, &rest, taps.dims());
                arith::compare(b, rest, CmpIPredicate::Eq, axis.stride - 1)
            };
            let tests: Vec<Value> = self.axes.iter().map(meets).collect();
            if let Some(meets_input) = arith::all(b, tests) {
                total = b.value(arith::Select::DEF, &[meets_input, pair[1], total]);
            }
            smallvec![total]
        });
        b.result(sums)
    }

    /// Moves each phase of `compact` from the channels to its place along its axis, and adds the
    /// sums over the gaps.
    fn interleaved(&self, b: &mut Builder, compact: Value) -> Value {
        let (gaps, ty, along) = (self.gap_sums(b), b.ty(compact), self.channel[1]);
        // One loop for each dim, and after it one for its phase if it is an axis.
        let (mut sizes, mut groups) = (Shape::new(), vec![]);
        for (dim, &size) in ty.shape().iter().enumerate() {
            let first = sizes.len();
            sizes.push(if dim == along { size / self.phases() } else { size });
            sizes.extend(self.axes.iter().find(|axis| axis.dims[2] == dim).map(|it| it.stride));
            groups.push(first..sizes.len());
        }
        let mut loops: Vec<usize> = groups.iter().map(|group| group.start).collect();
        loops.splice(along..along, self.axes.iter().map(|axis| groups[axis.dims[2]].start + 1));
        let after = |dim: usize| if dim > along { dim + self.axes.len() } else { dim };
        let parts: Vec<_> = (0..ty.rank()).map(|dim| after(dim)..after(dim + 1)).collect();
        let split: Mixeds = loops.iter().map(|&dim| sizes[dim].into()).collect();
        let split = shaped::expand_shape(b, compact, &parts, &split);

        let own = groups.iter().zip(b.ty(gaps).shape());
        let own = own.map(|(group, &size)| if size == 1 { Const(0) } else { Dim(group.end - 1) });
        let inputs = vec![
            (split, AffineMap::of_dims(sizes.len(), loops)),
            (gaps, AffineMap::new(sizes.len(), 0, own)),
        ];
        let init = (blank(b, &sizes, ty.element()), AffineMap::identity(sizes.len()));
        let all = Form::writing(inputs, init)
            .build(b, |b, terms| smallvec![self.sum.combine(b, terms[0], terms[1])]);
        let all = b.result(all);
        shaped::collapse_shape(b, all, &groups)
    }
}
