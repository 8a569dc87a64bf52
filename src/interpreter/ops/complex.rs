//! A complex number is held as two lanes. Its arithmetic is run by way of its decomposition.

use crate::dialects::complex::{self, Create};
use crate::interpreter::decode::{Action, Decoder, Table};
use crate::interpreter::failure::Run;
use crate::interpreter::value::Content;
use crate::ir::Op;

pub static OPS: Table = &[
    (Create::DEF, |d, op| {
        let parts = [Create(op).real(d), Create(op).imaginary(d)];
        d.define(op, move |m| Ok(Content::Vector(parts.map(|part| m.lane(part)).into())))
    }),
    (&complex::RE, |d, op| part(d, op, 0)),
    (&complex::IM, |d, op| part(d, op, 1)),
];

fn part(d: &Decoder, op: Op, position: usize) -> Run<Action> {
    let number = d.operands(op)[0];
    d.define(op, move |m| Ok(m.lanes(number).get(position).copied().unwrap_or(m.undefined())))
}
