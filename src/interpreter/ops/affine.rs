//! Affine arithmetic, conditions and accesses.

use super::control::choose;
use super::shaped::{read_element, write_element};
use super::vector::memory::{load_block, store_block};
use crate::dialects::affine::{
    AppliedMap, Apply, DelinearizeIndex, If, LinearizeIndex, Load, Max, MemoryOp, Min, Prefetch,
    Store, VectorLoad, VectorStore,
};
use crate::interpreter::decode::{Action, Decoder, Table, ignore};
use crate::interpreter::failure::{Run, Stop};
use crate::interpreter::machine::Machine;
use crate::interpreter::value::{Content, Lane};
use crate::ir::{Op, Shape};

pub static OPS: Table = &[
    (Apply::DEF, |d, op| extremum(d, op, Apply(op).applied(d), i64::min)),
    (Min::DEF, |d, op| extremum(d, op, Min(op).applied(d), i64::min)),
    (Max::DEF, |d, op| extremum(d, op, Max(op).applied(d), i64::max)),
    (LinearizeIndex::DEF, |d, op| extremum(d, op, LinearizeIndex(op).applied(d), i64::min)),
    (DelinearizeIndex::DEF, delinearize),
    (If::DEF, condition),
    (Load::DEF, |d, op| read_element(d, op, Load(op).memref(d), subscripts(d, op))),
    (Store::DEF, |d, op| {
        write_element(d, op, Store(op).value(d), Store(op).memref(d), subscripts(d, op))
    }),
    (VectorLoad::DEF, |d, op| load_block(d, op, VectorLoad(op).memref(d), subscripts(d, op), None)),
    (VectorStore::DEF, |d, op| {
        let store = VectorStore(op);
        store_block(d, op, store.value(d), store.memref(d), subscripts(d, op), None)
    }),
    (Prefetch::DEF, ignore),
];

/// The results of a map, for an op that cannot do without them.
#[inline]
pub fn evaluate(m: &Machine, applied: &AppliedMap) -> Run<Shape> {
    let results = applied.map.evaluate(&m.indices(&applied.operands)?);
    results.ok_or_else(|| Stop::undefined("divides by zero or takes a negative modulus"))
}

/// These ops may run early, so they do not trap: their results are undefined instead.
fn undefined(m: &Machine, applied: &AppliedMap) -> Lane {
    let mut operands = applied.operands.iter().map(|&operand| m.lane(operand));
    operands.find(|lane| lane.undefined.is_some()).unwrap_or(m.undefined())
}

fn extremum(d: &Decoder, op: Op, applied: AppliedMap, pick: fn(i64, i64) -> i64) -> Run<Action> {
    d.define(op, move |m| {
        let result =
            evaluate(m, &applied).ok().and_then(|results| results.into_iter().reduce(pick));
        Ok(result.map_or_else(|| undefined(m, &applied), Lane::index))
    })
}

fn delinearize(d: &Decoder, op: Op) -> Run<Action> {
    let applied = DelinearizeIndex(op).applied(d);
    d.define_all(op, move |m| {
        let (digits, undefined) = (evaluate(m, &applied).ok(), undefined(m, &applied));
        let lane = move |at: usize| digits.as_ref().map_or(undefined, |all| Lane::index(all[at]));
        Ok((0..applied.results().len()).map(lane).map(Content::from))
    })
}

fn condition(d: &Decoder, op: Op) -> Run<Action> {
    let (constraints, equalities) = (If(op).constraints(d), If(op).condition(d).equalities);
    choose(d, op, move |m| {
        let fails = |(value, &equal): (i64, &bool)| if equal { value != 0 } else { value < 0 };
        Ok(evaluate(m, &constraints)?.into_iter().zip(equalities.iter()).any(fails).into())
    })
}

fn subscripts(d: &Decoder, op: Op) -> impl Fn(&Machine) -> Run<Shape> + use<> {
    let applied = MemoryOp(op).subscripts(d);
    move |m| evaluate(m, &applied)
}
