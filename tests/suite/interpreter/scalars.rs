//! The meanings and laws in the rows of elementwise ops.

use lanecraft::dialects::arith::{self, Rounding};
use lanecraft::dialects::scalar::{Combiner, Context, Elementwise, Law, float};
use lanecraft::ir::{FloatKind, Type};

#[test]
fn every_narrow_float_survives_text_and_f64() {
    for &kind in FloatKind::ALL.iter().filter(|kind| kind.bits() <= 16) {
        for bits in (0..1 << kind.bits()).filter(|&bits| !float::is_nan(bits, kind)) {
            assert_eq!(float::from_f64(float::to_f64(bits, kind), kind), bits, "{kind:?}");
            if bits % 7 == 0 && !float::is_infinite(bits, kind) {
                assert_eq!(float::from_text(&float::to_text(bits, kind), kind), Some(bits));
            }
        }
    }
}

#[test]
fn conversions_round_as_the_hardware_and_apfloat_do() {
    use rustc_apfloat::{Float, FloatConvert, Round, ieee};
    fn reference<To: Float>(bits: u128, round: Round) -> u128
    where
        ieee::Double: FloatConvert<To>,
    {
        ieee::Double::from_bits(bits).convert_r(round, &mut false).value.to_bits()
    }
    let kinds: [(_, fn(_, _) -> _); 6] = [
        (FloatKind::F16, reference::<ieee::Half>),
        (FloatKind::BF16, reference::<ieee::BFloat>),
        (FloatKind::F32, reference::<ieee::Single>),
        (FloatKind::F80, reference::<ieee::X87DoubleExtended>),
        (FloatKind::F128, reference::<ieee::Quad>),
        (FloatKind::F8E5M2, reference::<ieee::Float8E5M2>),
    ];
    let modes = [
        (Rounding::ToNearestEven, Round::NearestTiesToEven),
        (Rounding::ToNearestAway, Round::NearestTiesToAway),
        (Rounding::Upward, Round::TowardPositive),
        (Rounding::Downward, Round::TowardNegative),
        (Rounding::TowardZero, Round::TowardZero),
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        // Few digits, so that ties are common.
        let value = (rng.i64(..) >> rng.u32(..64)) as f64 * 2f64.powi(rng.i32(-170..80));
        let bits = value.to_bits().into();
        for ((kind, reference), (ours, theirs)) in
            kinds.iter().flat_map(|kind| modes.map(|mode| (kind, mode)))
        {
            let found = float::convert(bits, FloatKind::F64, *kind, ours);
            assert_eq!(found, reference(bits, theirs), "{value:e} to {kind:?}, {ours:?}");
        }
        let whole = rng.u128(..) >> rng.u32(..128);
        assert_eq!(
            float::from_integer(false, whole, FloatKind::F32),
            (whole as f32).to_bits().into()
        );
    }
}

/// All values of a type, or for a float enough of them.
fn values(ty: Type) -> Vec<u128> {
    let Some(kind) = ty.float_kind() else { return (0..1 << ty.bits().unwrap()).collect() };
    let magnitudes = [0.0, 1e-40, 0.3, 1.0, 7.0, f64::INFINITY];
    let numbers = magnitudes.into_iter().flat_map(|x| [x, -x]).chain([f64::NAN]);
    numbers.map(|number| float::from_f64(number, kind)).collect()
}

#[test]
fn each_law_follows_from_its_row_s_meaning() {
    let mut checked = 0;
    for def in arith::OPS {
        let Some(row) = def.interface::<Elementwise>() else { continue };
        let types = [Type::I1, Type::integer(3), Type::I8, Type::F32, Type::BF16];
        for ty in types.into_iter().filter(|&ty| (def.operands[0].constraint.accepts)(ty)) {
            for (law, x) in
                row.laws.iter().flat_map(|law| values(ty).into_iter().map(move |x| (law, x)))
            {
                let (y, expected) = match law {
                    Law::Neutral(number) => (number.bits(ty), x),
                    Law::Gives(number, result) => (number.bits(ty), result.bits(ty)),
                    Law::Idempotent => (x, x),
                    Law::Cancels => (x, 0),
                    _ => continue,
                };
                // Where the op traps or gives poison, any result will do.
                let found = row.meanings[0](&Context::uniform(ty), &[x, y, 0]).unwrap_or(expected);
                assert_eq!(found, expected, "{} of {x} and {y} in {ty}", def.name);
                checked += 1;
            }
        }
    }
    assert!(checked > 1000);
}

#[test]
fn each_combiner_has_its_identity() {
    for ty in [Type::I1, Type::I8, Type::F32, Type::F16] {
        for combiner in Combiner::ALL.into_iter().filter(|combiner| combiner.accepts(ty)) {
            assert_eq!(Combiner::of(combiner.def(ty)), Some(combiner));
            for x in values(ty) {
                assert_eq!(combiner.evaluate(ty, combiner.identity(ty), x), x, "{combiner:?} {ty}");
            }
        }
    }
}
