//! Tensor ops with no twin on memrefs, as structured ops and insertions into `tensor.empty`.

use crate::diagnostic::Result;
use crate::dialects::bufferization::DeallocTensor;
use crate::dialects::builtin::UnrealizedConversionCast;
use crate::dialects::{arith, linalg, scf, shaped, tensor, ub};
use crate::ir::{Builder, Ir, Op, Traits, Type, Value, Values};
use crate::transforms::pad_and_concat::{border, empty_of, from_concat, padded_empty, place};
use crate::transforms::tabulate::{
    for_each_point, from_elements, from_pad, from_region, pointwise, tabulate,
};

pub fn expand_all(ir: &mut Ir) -> Result<()> {
    // Inner ops go first, so that the regions that get copied are final.
    for op in ir.walk(ir.root()).into_iter().rev() {
        if ir.is::<DeallocTensor>(op) {
            ir.erase(op);
        } else if ir.results(op).first().is_some_and(|&result| ir.ty(result).is_tensor())
            && let Some(values) = expand(&mut ir.before(op), op)?
        {
            let heir = ir.defining_op(values[0]);
            ir.forward(op, heir.as_slice());
            ir.replace(op, &values);
        }
    }
    Ok(())
}

fn expand(b: &mut Builder, op: Op) -> Result<Option<Values>> {
    let ty = b.ty(b.result(op));
    let value = if let Some(select) =
        b.cast::<arith::Select>(op).filter(|select| !b.ty(select.condition(b)).is_shaped())
    {
        let (condition, choices) =
            (select.condition(b), [select.true_value(b), select.false_value(b)]);
        let choice =
            scf::If::create(b, condition, &[ty], |_| choices[..1].into(), |_| choices[1..].into());
        b.result(choice)
    } else if b.has(op, Traits::ELEMENTWISE) || b.is::<tensor::Bitcast>(op) {
        return elementwise(b, op).map(Some);
    } else if let Some(splat) = b.cast::<tensor::Splat>(op) {
        let (input, sizes) = (splat.input(b), splat.dynamic_sizes(b));
        let empty = tensor::Empty::build(b, &sizes, ty).result(b);
        filled(b, input, empty)
    } else if b.is::<ub::Poison>(op) && ty.has_static_shape() {
        tensor::Empty::build(b, &[], ty).result(b)
    } else if let Some(generate) = b.cast::<tensor::Generate>(op) {
        let sizes = generate.dynamic_extents(b);
        let empty = tensor::Empty::build(b, &sizes, ty).result(b);
        from_region(b, op, empty)
    } else if let Some(op) = b.cast(op) {
        from_elements(b, op)
    } else if let Some(op) = b.cast(op) {
        pad(b, op)
    } else if let Some(op) = b.cast(op) {
        from_concat(b, op)
    } else if let Some(op) = b.cast(op) {
        gather(b, op)
    } else if let Some(op) = b.cast(op) {
        scatter(b, op)
    } else {
        return Ok(None);
    };
    Ok(Some([value][..].into()))
}

pub fn filled(b: &mut Builder, value: Value, dest: Value) -> Value {
    if !b.ty(value).is_scalar() {
        return tabulate(b, dest, |_, _| value);
    }
    let fill = linalg::fill(b, value, dest);
    b.result(fill)
}

fn elementwise(b: &mut Builder, op: Op) -> Result<Values> {
    let mut spec = b.spec(op);
    let inputs: Values =
        spec.operands.iter().copied().filter(|&value| b.ty(value).is_tensor()).collect();
    if !b.types(&inputs).iter().chain(&spec.results).all(|ty| ty.is_ranked()) {
        let message = format!("`{}` needs ranked tensors to be bufferized", b.name(op));
        return Err(b.error(op, message).help("give them a rank with `tensor.cast`"));
    }
    let like_input = |&ty: &Type| empty_of(b, ty, |b, dim| shaped::dim(b, inputs[0], dim));
    let inits: Values = spec.results.iter().map(like_input).collect();
    spec.results.iter_mut().for_each(|ty| *ty = ty.element());
    Ok(pointwise(b, &inputs, &inits, |b, elements| {
        if spec.def == tensor::Bitcast::DEF {
            return [bitcast(b, elements[0], spec.results[0])][..].into();
        }
        for (operand, &element) in
            spec.operands.iter_mut().filter(|value| b.ty(**value).is_tensor()).zip(elements)
        {
            *operand = element;
        }
        let scalar = b.op(spec);
        b.results(scalar).into()
    }))
}

/// `arith.bitcast`, which takes no signed or unsigned integers, for any scalar.
fn bitcast(b: &mut Builder, value: Value, to: Type) -> Value {
    let signless = |ty: Type| ty.bits().filter(|_| ty.is_integer()).map_or(ty, Type::integer);
    let relabel = |b: &mut Builder, value: Value, ty: Type| match b.ty(value) == ty {
        true => value,
        false => b.value_as(UnrealizedConversionCast::DEF, &[value], ty),
    };
    let from = signless(b.ty(value));
    let plain = relabel(b, value, from);
    let cast = b.value_as(&arith::BITCAST, &[plain], signless(to));
    relabel(b, cast, to)
}

fn pad(b: &mut Builder, op: tensor::Pad) -> Value {
    let empty = padded_empty(b, op);
    let padded = match border(b, op) {
        Some(value) => filled(b, value, empty),
        None => from_pad(b, op, empty),
    };
    place(b, op.source(b), padded, &op.mixed_low(b))
}

/// How the elements of the slices of a gather or scatter lie in the whole tensor.
struct Picks {
    coordinates: Value,
    /// What indexes each dim of the whole tensor.
    dims: Vec<Pick>,
}

#[derive(Clone, Copy, PartialEq)]
enum Pick {
    /// This column of the coordinates.
    Column(usize),
    /// This dim of the slices.
    Dim(usize),
}

impl Picks {
    fn new(ir: &Ir, coordinates: Value, picked: &[i64], whole: Value, slices: Value) -> Self {
        let (rows, rank) = (ir.ty(coordinates).rank() - 1, ir.ty(whole).rank());
        let keeps_units = ir.ty(slices).rank() == rows + rank;
        let source = |dim: usize| match picked.binary_search(&(dim as i64)) {
            Ok(column) => Pick::Column(column),
            Err(dropped) => Pick::Dim(rows + dim - if keeps_units { 0 } else { dropped }),
        };
        Self { coordinates, dims: (0..rank).map(source).collect() }
    }

    fn indices(&self, b: &mut Builder, in_slices: &[Value]) -> Values {
        let row = &in_slices[..b.ty(self.coordinates).rank() - 1];
        let index = |&source: &Pick| match source {
            Pick::Column(column) => {
                let column = arith::index(b, column as i64);
                let coordinate =
                    shaped::read_element(b, self.coordinates, &[row, &[column]].concat());
                arith::cast(b, coordinate, Type::INDEX, true)
            }
            Pick::Dim(dim) => in_slices[dim],
        };
        self.dims.iter().map(index).collect()
    }
}

fn gather(b: &mut Builder, op: tensor::Gather) -> Value {
    let (source, ty) = (op.source(b), b.ty(op.result(b)));
    let picks = Picks::new(b, op.indices(b), &op.gather_dims(b), source, op.result(b));
    let empty = empty_of(b, ty, |b, dim| {
        match picks.dims.iter().position(|&source| source == Pick::Dim(dim)) {
            Some(whole_dim) => shaped::dim(b, source, whole_dim),
            None => shaped::dim(b, picks.coordinates, dim),
        }
    });
    tabulate(b, empty, |b, indices| {
        let indices = picks.indices(b, indices);
        shaped::read_element(b, source, &indices)
    })
}

fn scatter(b: &mut Builder, op: tensor::Scatter) -> Value {
    let (source, dest) = (op.source(b), op.dest(b));
    let picks = Picks::new(b, op.indices(b), &op.scatter_dims(b), dest, source);
    let sizes = shaped::dims(b, source);
    for_each_point(b, &sizes, &[dest], &|b, point, dest| {
        let (element, indices) = (shaped::read_element(b, source, point), picks.indices(b, point));
        [tensor::Insert::build(b, element, dest[0], &indices).result(b)][..].into()
    })[0]
}
