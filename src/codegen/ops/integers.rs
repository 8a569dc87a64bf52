//! The integer rows of `arith` and `math`.

use inkwell::values::InstructionOpcode::{UDiv, URem};

use super::{Emitter, Handler, find, row};
use crate::codegen::llvm::{Ty, Val};
use crate::diagnostic::Result;
use crate::dialects::arith::{self, Overflow};
use crate::dialects::math;
use crate::dialects::scalar::Elementwise;
use crate::ir::{Op, OpDef};

pub type Binary = for<'l> fn(Val<'l>, Val<'l>) -> Val<'l>;
type Unary = for<'l> fn(Val<'l>) -> Val<'l>;

static UNARY: &[(&OpDef, Unary)] = &[
    (&math::ABSI, |x| x.apply("abs", &[x.ll.bool(false)])),
    (&math::CTLZ, |x| x.apply("ctlz", &[x.ll.bool(false)])),
    (&math::CTTZ, |x| x.apply("cttz", &[x.ll.bool(false)])),
    (&math::CTPOP, |x| x.apply("ctpop", &[])),
];

pub static BINARY: &[(&OpDef, Binary)] = &[
    (&arith::ADDI, |x, y| x + y),
    (&arith::SUBI, |x, y| x - y),
    (&arith::MULI, |x, y| x * y),
    (&arith::ANDI, |x, y| x & y),
    (&arith::ORI, |x, y| x | y),
    (&arith::XORI, |x, y| x ^ y),
    (&arith::SHLI, |x, y| x << y),
    (&arith::SHRSI, |x, y| x >> y),
    (&arith::SHRUI, |x, y| x.shift_right_unsigned(y)),
    (&arith::MAXSI, |x, y| x.apply("smax", &[y])),
    (&arith::MINSI, |x, y| x.apply("smin", &[y])),
    (&arith::MAXUI, |x, y| x.apply("umax", &[y])),
    (&arith::MINUI, |x, y| x.apply("umin", &[y])),
];

/// What a division gives, from its operands, its quotient toward zero and its remainder.
type Division = for<'l> fn([Val<'l>; 2], Val<'l>, Val<'l>) -> Val<'l>;

/// Each with whether it is signed.
static DIVISIONS: &[(&OpDef, (Division, bool))] = &[
    (&arith::DIVSI, (|_, q, _| q, true)),
    (&arith::REMSI, (|_, _, r| r, true)),
    (&arith::FLOORDIVSI, (|[x, y], q, r| q - (r.ne(0) & (x ^ y).lt(0)).unsigned(q.ty), true)),
    (&arith::CEILDIVSI, (|[x, y], q, r| q + (r.ne(0) & (x ^ y).ge(0)).unsigned(q.ty), true)),
    (&arith::DIVUI, (|_, q, _| q, false)),
    (&arith::REMUI, (|_, _, r| r, false)),
    (&arith::CEILDIVUI, (|_, q, r| q + r.ne(0).unsigned(q.ty), false)),
];

/// The quotient toward zero, and the remainder.
fn long_division<'l>(x: Val<'l>, y: Val<'l>, signed: bool) -> (Val<'l>, Val<'l>) {
    // Only SVE divides vectors of integers. A float with bits to spare gives the exact quotient.
    if x.ty.count() >= 4 && x.ty.bits() <= 32 && !y.is_constant() && !x.ll.target.is_scalable() {
        let float = if x.ty.bits() <= 16 { Ty::F32 } else { Ty::F64 };
        let quotient = (x.convert(float, signed) / y.convert(float, signed)).convert(x.ty, signed);
        return (quotient, x - quotient * y);
    }
    if signed { (x / y, x % y) } else { (x.binary(UDiv, y), x.binary(URem, y)) }
}

pub fn ops() -> impl Iterator<Item = (&'static OpDef, Handler)> {
    let others: [(_, Handler); 4] = [
        (&arith::ADDUI_EXTENDED, add_with_carry),
        (&arith::MULSI_EXTENDED, |e, op| wide_product(e, op, true)),
        (&arith::MULUI_EXTENDED, |e, op| wide_product(e, op, false)),
        (&math::IPOWI, power),
    ];
    (UNARY.iter().map(|row| (row.0, unary as Handler)))
        .chain(BINARY.iter().map(|row| (row.0, binary as Handler)))
        .chain(DIVISIONS.iter().map(|row| (row.0, divide as Handler)))
        .chain(others)
}

fn rule<T: Copy>(e: &Emitter, table: &[(&OpDef, T)], op: Op) -> T {
    find(table, row(e.ir, op)).expect("the handler came from this table")
}

fn operands<'l, const N: usize>(e: &Emitter<'_, 'l>, op: Op) -> [Val<'l>; N] {
    std::array::from_fn(|position| e.get(e.ir.operands(op)[position]))
}

fn unary(e: &mut Emitter, op: Op) -> Result<()> {
    let [x] = operands(e, op);
    e.finish(op, &[rule(e, UNARY, op)(x)])
}

fn binary(e: &mut Emitter, op: Op) -> Result<()> {
    let [x, y] = operands(e, op);
    let result = rule(e, BINARY, op)(x, y);
    let is_exact = arith::overflow(e.ir, op).contains(Overflow::NSW);
    e.finish(op, &[if is_exact { result.no_signed_wrap() } else { result }])
}

fn divide(e: &mut Emitter, op: Op) -> Result<()> {
    let ([mut x, mut y], (divide, signed)) = (operands(e, op), rule(e, DIVISIONS, op));
    if e.host.is_some() && Elementwise::may_trap(e.ir, op) {
        // The division must see the very values that were checked.
        (x, y) = (x.frozen(), y.frozen());
        e.guard(op, || y.eq(0), "divides by zero");
        if signed {
            let smallest = e.ll.bits(x.ty, 1 << (x.ty.bits() - 1));
            let message = "overflows: it divides the smallest integer by -1";
            e.guard(op, || x.eq(smallest) & y.eq(-1), message);
        }
    }
    let (quotient, remainder) = long_division(x, y, signed);
    e.finish(op, &[divide([x, y], quotient, remainder)])
}

fn add_with_carry(e: &mut Emitter, op: Op) -> Result<()> {
    let [x, y] = operands(e, op);
    let sum = x + y;
    e.finish(op, &[sum, sum.below_unsigned(x)])
}

fn wide_product(e: &mut Emitter, op: Op, signed: bool) -> Result<()> {
    let [x, y] = operands(e, op);
    e.finish(op, &[x * y, high_product(x, y, signed)])
}

fn high_product<'l>(x: Val<'l>, y: Val<'l>, signed: bool) -> Val<'l> {
    let (bits, wide) = (x.ty.bits(), Ty::int(2 * x.ty.bits()));
    if x.ty.is_scalable() && bits > 32 {
        return x.ll.lane_by_lane(&[x, y], |lanes| high_product(lanes[0], lanes[1], signed));
    }
    ((x.convert(wide, signed) * y.convert(wide, signed)) >> i64::from(bits)).unsigned(x.ty)
}

/// `base` to the power of unsigned `exponent`, by repeated squaring.
fn power_by_squaring<'l>(base: Val<'l>, exponent: Val<'l>) -> Val<'l> {
    let (ll, exponent) = (base.ll, exponent.frozen());
    let all_bits = if exponent.ty.is_vector() { exponent.reduce("or") } else { exponent };
    let leading = all_bits.apply("ctlz", &[ll.bool(false)]).unsigned(Ty::I64);
    let steps = ll.index(base.ty.bits().into()) - leading;
    ll.repeat(steps, &[ll.int(base.ty, 1), base, exponent], |_, state| {
        let (power, square, rest) = (state[0], state[1], state[2]);
        let power = power.unless((rest & 1).ne(0), power * square);
        [power, square * square, rest.shift_right_unsigned(1)][..].into()
    })[0]
}

fn power(e: &mut Emitter, op: Op) -> Result<()> {
    let [base, exponent] = operands(e, op);
    e.guard(op, || base.eq(0) & exponent.lt(0), "divides by zero");
    // Only 1 and -1 have whole reciprocals, and for them the exponent's last bit decides.
    let vanishes = exponent.lt(0) & base.ne(1) & base.ne(-1);
    let power = power_by_squaring(base, exponent.unless(exponent.lt(0), exponent & 1));
    e.finish(op, &[power.unless(vanishes, 0)])
}
