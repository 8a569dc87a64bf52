//! The inverse trigonometric functions, all through the arctangent of a ratio.

use std::f64::consts::{FRAC_PI_2, PI};

use super::Val;
use super::coefficients::ATAN;

/// The polynomial covers the first octant, and reflections give the others.
pub fn atan2<'l>(y: Val<'l>, x: Val<'l>) -> Val<'l> {
    let (rise, run) = (y.abs(), x.abs());
    let is_steep = rise.gt(run);
    let ratio = rise.unless(is_steep, run) / run.unless(is_steep, rise);
    // Two infinities lie on the diagonal, and two zeros on the axis.
    let t = ratio.unless(rise.eq(run), 1.0).unless(rise.eq(0.0) & run.eq(0.0), 0.0);
    let square = t * t;
    let angle = (t * square).fma(ATAN.at(square), t);
    let angle = angle.unless(is_steep, -angle + FRAC_PI_2);
    let is_left = x.ll.float(x.ty, 1.0).with_sign_of(x).lt(0.0);
    angle.unless(is_left, -angle + PI).with_sign_of(y)
}

pub fn atan(x: Val) -> Val {
    atan2(x, x.ll.float(x.ty, 1.0))
}

/// The other leg of a right triangle whose hypotenuse is 1.
fn other_leg(x: Val) -> Val {
    x.fma(-x, 1.0).apply("sqrt", &[])
}

pub fn asin(x: Val) -> Val {
    atan2(x, other_leg(x))
}

pub fn acos(x: Val) -> Val {
    atan2(other_leg(x), x)
}
