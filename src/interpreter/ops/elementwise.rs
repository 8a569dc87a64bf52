//! Ops that work lane by lane on scalars, vectors and tensors. Their rows say what they compute.

use std::rc::Rc;

use super::vector::masks::OuterMask;
use crate::dialects::arith::{self, Select};
use crate::dialects::builtin::UnrealizedConversionCast;
use crate::dialects::math;
use crate::dialects::scalar::{Context, Elementwise};
use crate::dialects::vector::Fma;
use crate::interpreter::decode::{Action, Decoder, Table, action, forward};
use crate::interpreter::drift;
use crate::interpreter::failure::{Clash, Run, Stop, ensure};
use crate::interpreter::machine::Machine;
use crate::interpreter::store::Kind;
use crate::interpreter::value::{Content, Contents, Lane, Operation};
use crate::ir::{Op, OpDef, Type, Value};

pub static OPS: Table = &[
    (Select::DEF, select),
    (Fma::DEF, |d, op| decode_as(d, op, &math::FMA)),
    (UnrealizedConversionCast::DEF, unrealized_cast),
];

/// What the op `def` computes in `context`.
pub fn operation(def: &OpDef, context: Context) -> Operation {
    let row = def.interface::<Elementwise>().expect("the caller names a table row");
    Operation { meaning: row.meanings[0], context, rule: drift::Rule::of(def) }
}

/// The conversion of a lane of type `from` to `to`, with its sign, unless none is needed.
pub fn extension(from: Type, to: Type) -> Option<Operation> {
    let def = if from.is_unsigned() { &arith::EXTUI } else { &arith::EXTSI };
    let def = if from.is_float() {
        &arith::EXTF
    } else if to.is_float() {
        &arith::SITOFP
    } else {
        def
    };
    (from != to).then(|| operation(def, Context::cast(from, to)))
}

/// One result of an op.
#[derive(Clone, Copy)]
struct Rule {
    operation: Operation,
    /// The operand that traps if it is undefined, as it might then be 0.
    guarded: Option<usize>,
}

impl Rule {
    #[inline]
    fn apply<const N: usize>(&self, operands: [Lane; N], m: &Machine) -> Run<Lane> {
        if let Some(position) = self.guarded {
            operands[position].defined()?;
        }
        self.operation.apply(operands, m)
    }
}

pub fn decode(d: &Decoder, op: Op) -> Run<Action> {
    decode_as(d, op, d.def(op))
}

fn decode_as(d: &Decoder, op: Op, def: &OpDef) -> Run<Action> {
    match *d.operands(op) {
        [x] => with_operands(d, op, def, [x]),
        [x, y] => with_operands(d, op, def, [x, y]),
        [x, y, z] => with_operands(d, op, def, [x, y, z]),
        _ => Err(Stop::unsupported("has too many operands")),
    }
}

fn with_operands<const N: usize>(
    d: &Decoder,
    op: Op,
    def: &OpDef,
    operands: [Value; N],
) -> Run<Action> {
    let (ty, result) = (d.result_type(op), d.result(op));
    let both = def.interface::<Elementwise>().zip(Context::of(d, op)).filter(|_| !ty.is_memref());
    let (row, context) = both.ok_or_else(|| Stop::unsupported(format!("cannot be run on {ty}")))?;
    let rule = |&meaning| Rule {
        operation: Operation { meaning, ..operation(def, context) }.under(d.freedoms(op)),
        guarded: row.guarded_operand,
    };
    let rules: Vec<Rule> = row.meanings.iter().map(rule).collect();
    if let [rule] = *rules
        && ty.is_scalar()
    {
        return action(move |m| {
            let lane = rule.apply(operands.map(|operand| m.lane(operand)), m)?;
            m.set_lane(result, lane);
            Ok(())
        });
    }
    let mask = row.guarded_operand.map_or(OuterMask::NONE, |_| OuterMask::fitting(d, op, ty));
    let types = d.types(d.results(op));
    d.define_all(op, move |m| {
        let on = mask.lanes(m);
        let compute = |(rule, &ty): (&Rule, &Type)| {
            map_lanes(m, operands, ty, |m, position, lanes| match &on {
                Some(on) if !on[position] => Ok(m.undefined()),
                _ => rule.apply(lanes, m),
            })
        };
        rules.iter().zip(&types).map(compute).collect::<Run<Contents>>()
    })
}

/// A result of type `ty` whose every lane `compute` makes from that lane of the operands.
fn map_lanes<const N: usize>(
    m: &mut Machine,
    operands: [Value; N],
    ty: Type,
    compute: impl Fn(&Machine, usize, [Lane; N]) -> Run<Lane>,
) -> Run<Content> {
    if !ty.is_tensor() {
        let inputs = operands.map(|operand| m.lanes(operand));
        m.charge(inputs[0].len())?;
        let mut lanes = Rc::<[Lane]>::from(inputs[0]);
        for (at, lane) in Rc::make_mut(&mut lanes).iter_mut().enumerate() {
            *lane = compute(m, at, inputs.map(|input| input[at]))?;
        }
        return Ok(if ty.is_vector() { Content::Vector(lanes) } else { lanes[0].into() });
    }
    let sizes = m.view(operands[0])?.sizes.clone();
    let result = m.allocate(Kind::Tensor, ty, &sizes)?;
    let mut inputs = vec![];
    for operand in operands {
        let view = m.view(operand)?;
        ensure!(view.sizes == sizes => Clash::between(&view.sizes, &sizes), "has operands of sizes {sizes:?} and {:?}", view.sizes);
        inputs.push(m.read_all(view));
    }
    let lane = |position| {
        let mut lanes = [m.undefined(); N];
        for (lane, input) in lanes.iter_mut().zip(&mut inputs) {
            *lane = input.next().unwrap_or(Ok(*lane))?;
        }
        compute(m, position, lanes)
    };
    m.write_all(&result, (0..).map(lane))?;
    Ok(result.into())
}

fn select(d: &Decoder, op: Op) -> Run<Action> {
    let (select, ty) = (Select(op), d.result_type(op));
    let (condition, x, y) = (select.condition(d), select.true_value(d), select.false_value(d));
    let pick = |[condition, x, y]: [Lane; 3]| match (condition.undefined, condition.bits) {
        (Some(origin), _) => Lane::undefined(origin),
        (None, 0) => y,
        (None, _) => x,
    };
    if ty.is_scalar() {
        return d.define(op, move |m| Ok(pick([condition, x, y].map(|value| m.lane(value)))));
    }
    if d.ty(condition) != Type::I1 {
        return d.define(op, move |m| {
            map_lanes(m, [condition, x, y], ty, |_, _, lanes| Ok(pick(lanes)))
        });
    }
    d.define(op, move |m| {
        Ok(match (m.lane(condition).undefined, m.lane(condition).bits) {
            (Some(origin), _) if ty.is_vector() => {
                Content::Vector(m.lanes(x).iter().map(|_| Lane::undefined(origin)).collect())
            }
            (Some(origin), _) => Content::Broken(Stop::depends_on(origin)),
            (None, picks) => m.get(if picks != 0 { x } else { y }).clone(),
        })
    })
}

/// Only a cast that keeps the bits has an obvious meaning, such as one that adds a signedness.
fn unrealized_cast(d: &Decoder, op: Op) -> Run<Action> {
    let (from, to) = (d.types(d.operands(op)), d.types(d.results(op)));
    let keeps_bits = |(from, to): (&Type, &Type)| {
        let same_width =
            from.element().bits().is_some() && from.element().bits() == to.element().bits();
        from == to
            || same_width
                && !from.is_memref()
                && !from.is_tensor()
                && from.with_element(to.element()) == *to
    };
    if from.len() == to.len() && from.iter().zip(&to).all(keeps_bits) {
        return forward(d, op);
    }
    Err(Stop::unsupported("has no meaning between these types"))
}
