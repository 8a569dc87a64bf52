//! Finding the named op that a `linalg.generic` spells out.

use super::arguments::{as_structured, inverse_order};
use super::form::{Form, inherit_attributes, inverse};
use crate::diagnostic::Result;
use crate::dialects::arith;
use crate::dialects::linalg::{
    self, Broadcast, Cast, Generic, IteratorType, Structured, Transpose, WindowSteps,
};
use crate::ir::{
    AffineMap, AttrKind, Attrs, Builder, Definition, Ir, Op, OpDef, Traits, Value, kind,
};
use crate::transforms::motion::has_effects;

/// Replaces a generic by the first named op with the same maps and body, up to the names of the
/// loops and the order of two inputs.
pub fn to_named(ir: &mut Ir, op: Op) -> Result<Op> {
    let op = as_structured(ir, op)?;
    if !ir.is::<Generic>(op.0) {
        return Ok(op.0);
    }
    let no_match = ir.error(op, "no named op has these maps and this body");
    let form = normalized(Form::of(ir, op));
    let [(init, _)] = form.inits[..] else { return Err(no_match) };
    let mut swapped = form.clone();
    swapped.inputs.reverse();
    let rows = || linalg::OPS.iter().filter(|def| linalg::is_row(def));
    let candidates = [
        Candidate::Fill,
        Candidate::Row(&linalg::COPY, Cast::Signed),
        Candidate::Transpose,
        Candidate::Broadcast,
    ];
    let rows =
        rows().flat_map(|row| [Cast::Signed, Cast::Unsigned].map(|cast| Candidate::Row(row, cast)));
    for candidate in candidates.into_iter().chain(rows) {
        for (form, is_swapped) in [(&form, false), (&swapped, true)] {
            let attempt = ir.transaction(|ir| {
                let new = candidate.build(&mut ir.before(op), op, form, init).ok_or(())?;
                let is_valid = ir.def(new).verify.is_none_or(|verify| verify(ir, new.0).is_ok());
                let is_fill = matches!(candidate, Candidate::Fill);
                if is_valid && (is_fill || is_equivalent(ir, new, op, form, is_swapped)) {
                    Ok(new)
                } else {
                    Err(())
                }
            });
            if let Ok(new) = attempt {
                inherit_attributes(ir, op, new);
                ir.replace_with(op, new);
                return Ok(new.0);
            }
        }
    }
    Err(no_match)
}

/// With the loops of the init first, in its order.
fn normalized(mut form: Form) -> Form {
    let written = form.inits.iter().take(1).flat_map(|(_, map)| map.projected_permutation());
    let mut order: Vec<usize> = written.flatten().collect();
    order.extend((0..form.iterators.len()).filter(|dim| !order.contains(dim)).collect::<Vec<_>>());
    form.iterators = order.iter().map(|&old| form.iterators[old]).collect();
    form.operands_mut().for_each(|(_, map)| *map = map.after(&inverse(&order)));
    form
}

#[derive(Clone, Copy)]
enum Candidate {
    Fill,
    Transpose,
    Broadcast,
    Row(&'static OpDef, Cast),
}

impl Candidate {
    fn build(
        self,
        b: &mut Builder,
        op: Structured,
        form: &Form,
        init: Value,
    ) -> Option<Structured> {
        let inputs: Vec<Value> = form.inputs.iter().map(|input| input.0).collect();
        let only_input = || match &form.inputs[..] {
            [(input, map)] if b.ty(*input).is_shaped() => {
                Some((*input, map.projected_permutation()?))
            }
            _ => None,
        };
        match self {
            Self::Fill => {
                let value = op.yielded(b)[0];
                let is_fill = inputs.is_empty()
                    && form.inits[0].1.is_identity()
                    && b.body_ops(op.body(b)).len() <= 1
                    && !has_effects(b, op.0);
                let constant = b.constant(value).map(|constant| arith::constant(b, constant));
                let value = constant.or_else(|| {
                    (b.body_ops(op.body(b)).is_empty() && !b.is_defined_in(value, op))
                        .then_some(value)
                });
                Some(linalg::fill(b, value.filter(|_| is_fill)?, init))
            }
            Self::Transpose => {
                let (input, dims) = only_input()?;
                Some(Structured(Transpose::create(b, input, init, &inverse_order(&dims)).0))
            }
            Self::Broadcast => {
                let (input, dims) = only_input()?;
                let added = (0..form.iterators.len())
                    .filter(|dim| !dims.contains(dim))
                    .map(|dim| dim as i64);
                Some(Structured(Broadcast::create(b, input, init, &added.collect::<Vec<_>>()).0))
            }
            Self::Row(row, cast) => {
                linalg::named(b, row, &inputs, init, attributes(row, cast, form))
                    .ok()
                    .filter(|&new| !row.name.ends_with("matmul") || has_plain_broadcasts(b, new))
            }
        }
    }
}

/// MLIR lets an input of a matmul leave out dims only if it keeps the sum's, and the order of the rest.
fn has_plain_broadcasts(ir: &Ir, op: Structured) -> bool {
    let summed = op.loop_count(ir) - 1;
    op.indexing_maps(ir).iter().zip(op.default_maps(ir).iter()).all(|(own, usual)| {
        let kept = usual.results().iter().filter(|dim| own.results().contains(dim));
        own.results().len() == usual.results().len()
            || own.position_of(summed).is_some() && kept.eq(own.results())
    })
}

/// What `form` suggests for each attribute of `row`.
fn attributes(row: &OpDef, cast: Cast, form: &Form) -> Attrs {
    let windows =
        form.inputs.iter().take(1).flat_map(|(_, map)| map.results()).map(|index| index.linear());
    let windows: Vec<_> = windows.filter(|sum| sum.terms().len() == 2).collect();
    let factors = |kind: IteratorType| {
        let terms = windows.iter().flat_map(|sum| sum.terms());
        let along =
            terms.filter(|(atom, _)| atom.as_dim().is_some_and(|dim| form.iterators[dim] == kind));
        let factors: Vec<i64> = along.map(|term| term.1).collect();
        (!factors.is_empty()).then(|| WindowSteps::write(&factors))
    };
    let mut attrs = Attrs::default();
    for spec in row.attributes {
        let attr = match spec.name {
            "cast" => (cast == Cast::Unsigned).then(|| Cast::write(cast)),
            "strides" => factors(IteratorType::Parallel),
            "dilations" => factors(IteratorType::Reduction),
            "indexing_maps" => Some(kind::ArrayOf::<kind::Map>::write(
                form.operands().map(|it| it.1.clone()).collect(),
            )),
            _ => None,
        };
        attrs.set(spec.name, attr);
    }
    attrs
}

fn is_equivalent(
    ir: &Ir,
    named: Structured,
    generic: Structured,
    form: &Form,
    is_swapped: bool,
) -> bool {
    let maps = |form: &Form| -> Vec<Vec<_>> {
        let simplified = |map: &AffineMap| map.results().iter().map(|it| it.simplified()).collect();
        form.operands().map(|(_, map)| simplified(map)).collect()
    };
    let own = normalized(Form::of(ir, named));
    let mut arguments = ir.arguments(generic.body(ir)).to_vec();
    if is_swapped {
        arguments[..form.inputs.len()].reverse();
    }
    let op_count =
        |op: Structured| ir.ops(op.body(ir)).filter(|&it| !ir.has(it, Traits::CONSTANT)).count();
    maps(&own) == maps(form)
        && own.iterators == form.iterators
        && op_count(named) == op_count(generic)
        && computes_same(ir, named.yielded(ir)[0], generic.yielded(ir)[0], &arguments)
}

/// `arguments` are those of the generic's body that stand for the named op's.
fn computes_same(ir: &Ir, named: Value, generic: Value, arguments: &[Value]) -> bool {
    let (left, right) = match (ir.definition(named), ir.defining_op(generic)) {
        (Definition::Argument(_, at), _) => return arguments[at as usize] == generic,
        (Definition::Result(left, _), Some(right)) => (left, right),
        _ => return false,
    };
    let agree = |operands: &mut dyn Iterator<Item = &Value>| {
        ir.operands(left)
            .iter()
            .zip(operands)
            .all(|(&own, &other)| computes_same(ir, own, other, arguments))
    };
    ir.def(left) == ir.def(right)
        && ir.ty(named) == ir.ty(generic)
        && ir.constant(named) == ir.constant(generic)
        && ir.attr(left, "roundingmode") == ir.attr(right, "roundingmode")
        && !ir.is::<linalg::Index>(left)
        && (agree(&mut ir.operands(right).iter())
            || ir.has(left, Traits::COMMUTATIVE) && agree(&mut ir.operands(right).iter().rev()))
}
