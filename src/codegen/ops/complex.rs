//! A complex number is a vector of its two parts. Lowering has made its arithmetic real.

use super::{Emitter, Table};
use crate::codegen::types;
use crate::diagnostic::Result;
use crate::dialects::complex::{self, Create};
use crate::ir::Op;

pub(super) static OPS: Table = &[
    (Create::DEF, create),
    (&complex::RE, |e, op| part(e, op, 0)),
    (&complex::IM, |e, op| part(e, op, 1)),
];

fn create(e: &mut Emitter, op: Op) -> Result<()> {
    let (parts, ty) = (e.parts(e.ir.operands(op)), types::of(e.result_type(op)));
    e.finish(op, &[parts[0].splat(ty).with_lane(e.ll.index(1), parts[1])])
}

fn part(e: &mut Emitter, op: Op, lane: u32) -> Result<()> {
    e.finish(op, &[e.get(e.ir.operands(op)[0]).lane(lane)])
}
