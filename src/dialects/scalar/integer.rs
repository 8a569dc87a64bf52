//! The meanings of the integer ops that `arith` and `index` both have.

use super::{Context, Fault, Outcome};

/// The lowest `width` bits set, for a width from 1 to 128.
#[inline]
pub fn ones(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

/// The low `width` bits as a two's complement number.
#[inline]
pub fn signed(bits: u128, width: u32) -> i128 {
    (bits << (128 - width)) as i128 >> (128 - width)
}

pub const DIVISION_BY_ZERO: Fault = Fault::Trap("divides by zero");

macro_rules! wrapping {
    ($($name:ident: $wrapping:ident, $checked:ident;)*) => {$(
        pub fn $name(c: &Context, &[x, y, _]: &[u128; 3]) -> Outcome {
            let signed = || c.signed(x).$checked(c.signed(y));
            c.without_overflow(x.$wrapping(y), signed, || x.$checked(y))
        }
    )*};
}

wrapping! {
    add: wrapping_add, checked_add;
    subtract: wrapping_sub, checked_sub;
    multiply: wrapping_mul, checked_mul;
}

/// The quotient rounded toward zero, and the remainder.
fn signed_division(c: &Context, &[x, y, _]: &[u128; 3]) -> Result<(i128, i128), Fault> {
    if y == 0 {
        return Err(DIVISION_BY_ZERO);
    }
    if c.signed(y) == -1 && x == 1 << (c.from.width - 1) {
        return Err(Fault::Trap("overflows: it divides the smallest integer by -1"));
    }
    Ok((c.signed(x) / c.signed(y), c.signed(x) % c.signed(y)))
}

fn unsigned_division(&[x, y, _]: &[u128; 3]) -> Result<(u128, u128), Fault> {
    Ok((x.checked_div(y).ok_or(DIVISION_BY_ZERO)?, x % y))
}

fn unless_inexact(c: &Context, result: u128, inexact: bool) -> Outcome {
    if c.exact && inexact { Err(Fault::Poison) } else { Ok(c.wrap(result)) }
}

pub fn divide_signed(c: &Context, operands: &[u128; 3]) -> Outcome {
    let (quotient, remainder) = signed_division(c, operands)?;
    unless_inexact(c, quotient as u128, remainder != 0)
}

pub fn divide_unsigned(c: &Context, operands: &[u128; 3]) -> Outcome {
    let (quotient, remainder) = unsigned_division(operands)?;
    unless_inexact(c, quotient, remainder != 0)
}

pub fn ceil_divide_signed(c: &Context, operands: &[u128; 3]) -> Outcome {
    let (quotient, remainder) = signed_division(c, operands)?;
    let above = remainder.signum() == c.signed(operands[1]).signum();
    Ok(c.wrap((quotient + i128::from(above)) as u128))
}

pub fn floor_divide_signed(c: &Context, operands: &[u128; 3]) -> Outcome {
    let (quotient, remainder) = signed_division(c, operands)?;
    let below = remainder.signum() == -c.signed(operands[1]).signum();
    Ok(c.wrap((quotient - i128::from(below)) as u128))
}

pub fn ceil_divide_unsigned(_: &Context, operands: &[u128; 3]) -> Outcome {
    unsigned_division(operands).map(|(quotient, remainder)| quotient + u128::from(remainder != 0))
}

pub fn remainder_signed(c: &Context, operands: &[u128; 3]) -> Outcome {
    Ok(c.wrap(signed_division(c, operands)?.1 as u128))
}

pub fn remainder_unsigned(_: &Context, operands: &[u128; 3]) -> Outcome {
    Ok(unsigned_division(operands)?.1)
}

fn shift_amount(c: &Context, amount: u128) -> Result<u32, Fault> {
    if amount < c.from.width.into() { Ok(amount as u32) } else { Err(Fault::Poison) }
}

pub fn shift_left(c: &Context, &[x, y, _]: &[u128; 3]) -> Outcome {
    let by = shift_amount(c, y)?;
    let signed = || Some(c.signed(x) << by).filter(|shifted| shifted >> by == c.signed(x));
    c.without_overflow(x << by, signed, || Some(x << by).filter(|shifted| shifted >> by == x))
}

pub fn shift_right_signed(c: &Context, &[x, y, _]: &[u128; 3]) -> Outcome {
    let by = shift_amount(c, y)?;
    unless_inexact(c, (c.signed(x) >> by) as u128, x.trailing_zeros() < by)
}

pub fn shift_right_unsigned(c: &Context, &[x, y, _]: &[u128; 3]) -> Outcome {
    let by = shift_amount(c, y)?;
    unless_inexact(c, x >> by, x.trailing_zeros() < by)
}

pub fn resize_signed(c: &Context, &[x, ..]: &[u128; 3]) -> Outcome {
    Ok(c.wrap(c.signed(x) as u128))
}

pub fn resize_unsigned(c: &Context, &[x, ..]: &[u128; 3]) -> Outcome {
    c.without_overflow(x, || Some(c.signed(x)), || Some(x))
}

/// The upper half of the double-width product.
pub fn high_product_unsigned(c: &Context, &[x, y, _]: &[u128; 3]) -> Outcome {
    let (low, high) = x.carrying_mul(y, 0);
    Ok(c.wrap(low.unbounded_shr(c.from.width) | high << (128 - c.from.width)))
}

pub fn high_product_signed(c: &Context, operands @ &[x, y, _]: &[u128; 3]) -> Outcome {
    // Read as unsigned, a negative factor is too large by 2^width.
    let excess = |factor, other| if c.signed(factor) < 0 { other } else { 0 };
    let high = high_product_unsigned(c, operands)?;
    Ok(c.wrap(high.wrapping_sub(excess(x, y)).wrapping_sub(excess(y, x))))
}

pub fn power(c: &Context, &[base, exponent, _]: &[u128; 3]) -> Outcome {
    if c.signed(exponent) < 0 {
        match c.signed(base) {
            0 => return Err(DIVISION_BY_ZERO),
            -1 | 1 => {}
            _ => return Ok(0),
        }
    }
    let step = |power: u128, bit: u32| {
        power.wrapping_mul(power).wrapping_mul(if exponent >> bit & 1 == 1 { base } else { 1 })
    };
    Ok(c.wrap((0..128 - exponent.leading_zeros()).rev().fold(1, step)))
}

/// The predicates are numbered as in [`CmpIPredicate`](crate::dialects::arith::CmpIPredicate).
pub fn compare(c: &Context, &[x, y, _]: &[u128; 3]) -> Outcome {
    let order = if c.mode < 6 { c.signed(x).cmp(&c.signed(y)) } else { x.cmp(&y) };
    Ok(u128::from(match c.mode {
        0 => order.is_eq(),
        1 => order.is_ne(),
        2 | 6 => order.is_lt(),
        3 | 7 => order.is_le(),
        4 | 8 => order.is_gt(),
        _ => order.is_ge(),
    }))
}
