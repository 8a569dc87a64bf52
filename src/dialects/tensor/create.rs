//! Ops that make a new tensor.

use crate::dialects::interfaces::{Size, Sizes};
use crate::dialects::shaped::{
    self, compatible, listed_size, same_element, same_type, verify_dynamic_sizes,
};
use crate::ir::{
    Attr, Builder, DYNAMIC, Dense, Folded, Ir, Mixed, Mixeds, Op, Shape, Type, Value, Verdict, is,
    kind, op, require,
};

op! {
    /// A tensor with a shape and no contents.
    Empty "tensor.empty" {
        operands { dynamic_sizes: Many(is::INDEX) }
        results { result: One(is::TENSOR) }
        traits: PURE,
        interfaces: [SIZES_ARE_OPERANDS],
        format: "`(` $dynamic_sizes `)` attr-dict `:` type($result)",
        verify: |ir, op| verify_dynamic_sizes(ir.ty(ir.result(op)), ir.operands(op)),
    }

    /// A tensor of the listed elements, in row-major order.
    FromElements "tensor.from_elements" {
        operands { elements: Many(is::ANY) }
        results { result: One(is::TENSOR) }
        traits: PURE,
        format: "$elements attr-dict `:` type($result)",
        verify: verify_from_elements,
        fold: fold_from_elements,
    }

    /// A tensor with one value in every element.
    Splat "tensor.splat" {
        operands { input: One(is::ANY), dynamic_sizes: Many(is::INDEX) }
        results { aggregate: One(is::TENSOR) }
        traits: PURE,
        interfaces: [Sizes(|ir, op, result, dim| {
            listed_size(ir, result, &Splat(op).dynamic_sizes(ir), dim)
        })],
        format: "$input (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($aggregate)",
        verify: verify_splat,
        fold: fold_splat,
    }

    /// A tensor whose region computes each element from its indices.
    Generate "tensor.generate" {
        operands { dynamic_extents: Many(is::INDEX) }
        results { result: One(is::TENSOR) }
        regions { body }
        traits: KNOWN_EFFECTS | SINGLE_BLOCK | LOOP,
        interfaces: [SIZES_ARE_OPERANDS],
        format: "$dynamic_extents $body attr-dict `:` type($result)",
        verify: |ir, op| {
            verify_dynamic_sizes(ir.ty(ir.result(op)), ir.operands(op))?;
            verify_element_region(ir, op)
        },
        terminator: Yield::DEF,
    }

    /// `source` with a border, whose elements the region computes from their indices in the result.
    Pad "tensor.pad" {
        operands { source: One(is::TENSOR.read()), low: Many(is::INDEX), high: Many(is::INDEX) }
        attributes { static_low: kind::I64s, static_high: kind::I64s }
        optional { nofold: kind::Unit }
        results { result: One(is::TENSOR) }
        regions { region }
        traits: KNOWN_EFFECTS | SINGLE_BLOCK | LOOP,
        interfaces: [Sizes(|ir, op, _, dim| {
            Pad(op).keeps_dim(ir, dim).then(|| Size::SameAs(Pad(op).source(ir), dim))
        })],
        format: "$source (`nofold` $nofold^)? `low` mixed($low, $static_low) \
                 `high` mixed($high, $static_high) $region attr-dict `:` type($source) \
                 `to` type($result)",
        verify: verify_pad,
        terminator: Yield::DEF,
    }

    /// Gives the element that a `tensor.generate` or `tensor.pad` asked for.
    Yield "tensor.yield" {
        operands { value: One(is::ANY) }
        traits: PURE | TERMINATOR,
        parents: ["tensor.generate", "tensor.pad"],
        format: "$value attr-dict `:` type($value)",
    }

    /// The inputs, one after another along `dim`.
    Concat "tensor.concat" {
        operands { inputs: Many(is::TENSOR.read()) }
        attributes { dim: kind::I64 }
        results { result: One(is::TENSOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [Sizes(|ir, op, _, dim| {
            (Concat(op).dim(ir) != dim as i64).then(|| Size::SameAs(ir.operands(op)[0], dim))
        })],
        format: "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
        verify: verify_concat,
        fold: |ir, op| match *ir.operands(op) {
            [only] if ir.ty(only) == ir.ty(ir.result(op)) => Some(Folded::Value(only)),
            _ => None,
        },
    }
}

const SIZES_ARE_OPERANDS: Sizes =
    Sizes(|ir, op, result, dim| listed_size(ir, result, ir.operands(op), dim));

pub fn empty(b: &mut Builder, sizes: &[Mixed], element: Type) -> Value {
    let (shape, dynamic) = Mixed::split(sizes);
    Empty::build(b, &dynamic, Type::tensor(&shape, element)).result(b)
}

/// An empty tensor with the type and the sizes of `model`.
pub fn empty_like(b: &mut Builder, model: Value) -> Value {
    let (dynamic, ty) = (shaped::dynamic_sizes(b, model), b.ty(model));
    Empty::build(b, &dynamic, ty).result(b)
}

impl Pad {
    /// Pads `source` with the scalar `fill`. `shape` is the result's.
    pub fn create(
        b: &mut Builder,
        source: Value,
        low: &[Mixed],
        high: &[Mixed],
        fill: Value,
        shape: &[i64],
    ) -> Self {
        let ((static_low, low), (static_high, high)) = (Mixed::split(low), Mixed::split(high));
        let ty = shaped::with_shape(b.ty(source), shape);
        let pad = Self::build(b, source, &low, &high, &static_low, &static_high, ty);
        b.fill_region(pad, 0, &vec![Type::INDEX; shape.len()], |b, _| Yield::build(b, fill));
        pad
    }

    pub fn mixed_low(self, ir: &Ir) -> Mixeds {
        Mixed::join(&self.static_low(ir), &self.low(ir))
    }

    pub fn mixed_high(self, ir: &Ir) -> Mixeds {
        Mixed::join(&self.static_high(ir), &self.high(ir))
    }

    /// Whether it plainly adds nothing along `dim`.
    pub fn keeps_dim(self, ir: &Ir, dim: usize) -> bool {
        [self.mixed_low(ir), self.mixed_high(ir)]
            .iter()
            .all(|side| ir.constant_int(side[dim]) == Some(0))
    }

    /// The value of the whole border, if it has one: a value from outside, or a constant that may
    /// stand in the region.
    pub fn padding_value(self, ir: &Ir) -> Option<Value> {
        let value = Yield(ir.terminator(ir.body(self))).value(ir);
        (!ir.is_defined_in(value, self) || ir.constant(value).is_some()).then_some(value)
    }
}

fn verify_from_elements(ir: &Ir, op: Op) -> Verdict {
    let (ty, elements) = (ir.ty(ir.result(op)), ir.operands(op));
    require!(ty.has_static_shape(), "needs a result of static shape, not {ty}");
    require!(
        ty.element_count() == Some(elements.len() as i64),
        "cannot fill {ty} with {} elements",
        elements.len()
    );
    elements.iter().try_for_each(|&element| same_type("each element", ty.element(), ir.ty(element)))
}

fn scalar_bits(ir: &Ir, value: Value) -> Option<u128> {
    ir.constant(value).filter(|_| ir.ty(value).is_scalar())?.splat_bits()
}

fn fold_from_elements(ir: &Ir, op: Op) -> Option<Folded> {
    let bits: Vec<u128> =
        ir.operands(op).iter().map(|&value| scalar_bits(ir, value)).collect::<Option<_>>()?;
    (!bits.is_empty())
        .then(|| Folded::Constant(Dense::from_bits(ir.ty(ir.result(op)), bits).into()))
}

fn verify_splat(ir: &Ir, op: Op) -> Verdict {
    let ty = ir.ty(ir.result(op));
    same_type("its input", ty.element(), ir.ty(Splat(op).input(ir)))?;
    verify_dynamic_sizes(ty, &Splat(op).dynamic_sizes(ir))
}

fn fold_splat(ir: &Ir, op: Op) -> Option<Folded> {
    let (ty, bits) = (ir.ty(ir.result(op)), scalar_bits(ir, Splat(op).input(ir))?);
    ty.has_static_shape().then(|| Folded::Constant(Attr::splat(bits, ty)))
}

fn verify_element_region(ir: &Ir, op: Op) -> Verdict {
    let ty = ir.ty(ir.result(op));
    let body = ir.entry(ir.regions(op)[0]).ok_or("needs a body")?;
    let indices = ir.types(ir.arguments(body));
    require!(
        indices.len() == ty.rank() && indices.iter().all(|index| index.is_index()),
        "needs a body with one index argument for each dim of {ty}"
    );
    let yielded = ir
        .last_op(body)
        .and_then(|last| ir.cast::<Yield>(last))
        .ok_or("needs a body that ends in `tensor.yield`")?;
    same_type("the value yielded", ty.element(), ir.ty(yielded.value(ir)))
}

fn verify_pad(ir: &Ir, op: Op) -> Verdict {
    let (pad, (from, to)) = (Pad(op), shaped::conversion(ir, op));
    same_element(from, to)?;
    require!(from.rank() == to.rank(), "needs {from} and {to} to have the same rank");
    let (low, high) = (pad.static_low(ir), pad.static_high(ir));
    for (statics, values) in [(&low, pad.low(ir)), (&high, pad.high(ir))] {
        let unknown = statics.iter().filter(|&&amount| amount == DYNAMIC).count();
        require!(
            statics.len() == from.rank() && unknown == values.len(),
            "needs a low and a high amount for each dim of {from}"
        );
    }
    for dim in 0..from.rank() {
        let size = shaped::sum(from.shape()[dim], shaped::sum(low[dim], high[dim]));
        require!(
            size == DYNAMIC || size == to.shape()[dim],
            "pads dim {dim} to size {size}, which {to} does not have"
        );
    }
    verify_element_region(ir, op)
}

fn verify_concat(ir: &Ir, op: Op) -> Verdict {
    let (ty, inputs) = (ir.ty(ir.result(op)), ir.types(ir.operands(op)));
    require!(!inputs.is_empty(), "needs at least one input");
    let along = usize::try_from(Concat(op).dim(ir)).ok().filter(|&dim| dim < ty.rank());
    let along = along.ok_or_else(|| format!("needs a dim that {ty} has"))?;
    let (mut shape, mut total) = (Shape::from_slice(ty.shape()), 0);
    for input in inputs {
        same_element(input, ty)?;
        require!(input.rank() == ty.rank(), "needs {input} and {ty} to have the same rank");
        total = shaped::sum(total, input.shape()[along]);
        for (dim, &size) in input.shape().iter().enumerate().filter(|&(dim, _)| dim != along) {
            require!(compatible(shape[dim], size), "needs all its tensors to agree in dim {dim}");
            shape[dim] = shape[dim].max(size);
        }
    }
    require!(
        compatible(total, shape[along]),
        "gives dim {along} size {total}, which {ty} does not have"
    );
    Ok(())
}
