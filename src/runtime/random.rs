//! Seeded random data.

use fastrand::Rng;

use super::Array;
use crate::diagnostic::Result;
use crate::dialects::scalar::{float, integer};
use crate::ir::Type;

/// A float in [-1, 1), or an integer small enough to serve as an index into most tables.
pub fn random_scalar(rng: &mut Rng, ty: Type) -> u128 {
    match ty.float_kind() {
        Some(kind) => float::from_f64(rng.f64() * 2.0 - 1.0, kind),
        None => u128::from(rng.u8(..8)) & integer::ones(ty.bits().unwrap_or(128)),
    }
}

/// The same array for the same seed, on every machine.
pub fn random_array(shape: &[i64], element: Type, seed: u64) -> Result<Array> {
    let mut rng = Rng::with_seed(seed);
    let scalar = element.as_lanes().element();
    let scalars = std::iter::repeat_with(|| random_scalar(&mut rng, scalar));
    Array::from_scalars(shape, element, scalars)
}
