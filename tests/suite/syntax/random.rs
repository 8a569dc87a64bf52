//! Random types, attributes and affine maps read back as equal values.

use fastrand::Rng;
use lanecraft::ir::{
    AffineExpr, AffineMap, Attr, Attrs, DYNAMIC, Dense, FloatKind, Signedness, Strided, Type,
    TypeKind, intern,
};
use lanecraft::syntax::parse_attr;

fn several<T>(rng: &mut Rng, mut make: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(..4)).map(|_| make(rng)).collect()
}

fn scalar(rng: &mut Rng) -> Type {
    let signs = [Signedness::Signless, Signedness::Signed, Signedness::Unsigned];
    Type::new(match rng.usize(..5) {
        0 => TypeKind::Index,
        1 | 2 => TypeKind::Integer(rng.u32(1..=128), rng.choice(signs).unwrap()),
        _ => TypeKind::Float(*rng.choice(FloatKind::ALL).unwrap()),
    })
}

fn ty(rng: &mut Rng, depth: usize) -> Type {
    let extent = |rng: &mut Rng| if rng.bool() { DYNAMIC } else { rng.i64(0..9) };
    let (element, shape) = (scalar(rng), several(rng, extent));
    let inner = |rng: &mut Rng| several(rng, |rng| ty(rng, depth - 1));
    match rng.usize(..if depth == 0 { 4 } else { 6 }) {
        0 => element,
        1 => {
            let (shape, scalable): (Vec<_>, Vec<_>) =
                several(rng, |rng| (rng.i64(1..9), rng.bool())).into_iter().unzip();
            Type::scalable_vector(&shape, &scalable, element)
        }
        2 => Type::tensor(&shape, element),
        3 => {
            let strides = shape.iter().map(|_| extent(rng)).collect();
            let layout =
                Some(Strided { offset: extent(rng), strides }.into()).filter(|_| rng.bool());
            let space = rng.bool().then(|| Attr::i64(rng.i64(1..4)));
            Type::new(TypeKind::MemRef { shape: shape.into(), element, layout, space })
        }
        4 => Type::new(TypeKind::Tuple(inner(rng))),
        _ => Type::function(&inner(rng), &inner(rng)),
    }
}

fn bits(rng: &mut Rng, ty: Type) -> u128 {
    rng.u128(..) >> (128 - ty.bits().unwrap())
}

fn attr(rng: &mut Rng, depth: usize) -> Attr {
    let element = scalar(rng);
    let name =
        |rng: &mut Rng| -> String { (0..rng.usize(1..4)).map(|_| rng.char(' '..='é')).collect() };
    match rng.usize(..if depth == 0 { 6 } else { 8 }) {
        0 => Attr::from_bits(bits(rng, element), element),
        1 => Attr::String(several(rng, |rng| rng.u8(..)).into(), rng.bool().then_some(element)),
        2 => Attr::Type(ty(rng, 2)),
        3 => Attr::symbol(&name(rng)),
        4 => Attr::i64s(&several(rng, |rng| rng.i64(..))),
        5 => {
            let ty = Type::tensor(&several(rng, |rng| rng.i64(0..7)), element);
            Dense::from_bits(ty, (0..ty.element_count().unwrap()).map(|_| bits(rng, element)))
                .into()
        }
        6 => Attr::array(several(rng, |rng| attr(rng, depth - 1))),
        _ => {
            let mut attrs = Attrs::default();
            several(rng, |rng| attrs.set(intern(&name(rng)), attr(rng, depth - 1)));
            Attr::Dictionary(attrs.into())
        }
    }
}

#[test]
fn attributes_and_types_read_back() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..3000 {
        let attr = attr(&mut rng, 2);
        assert!(parse_attr(&attr.to_string()).unwrap() == attr, "{attr}");
    }
}

fn expr(rng: &mut Rng, depth: usize) -> AffineExpr {
    match rng.usize(..if depth == 0 { 3 } else { 10 }) {
        0 => AffineExpr::Dim(rng.usize(..2)),
        1 => AffineExpr::Symbol(0),
        2 => rng.i64(-9..9).into(),
        3 => expr(rng, depth - 1) + expr(rng, depth - 1),
        4 => expr(rng, depth - 1) - expr(rng, depth - 1),
        5 => expr(rng, depth - 1) * rng.i64(-3..4),
        6 => -expr(rng, depth - 1),
        7 => expr(rng, depth - 1).modulo(rng.i64(1..5)),
        8 => expr(rng, depth - 1).floor_div(rng.i64(1..5)),
        _ => expr(rng, depth - 1).ceil_div(AffineExpr::Symbol(0)),
    }
}

#[test]
fn affine_maps_keep_their_values() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..2000 {
        let map = AffineMap::new(2, 1, [expr(&mut rng, 4)]);
        let again = parse_attr(&format!("affine_map<{map}>")).unwrap();
        let inputs = [rng.i64(-50..50), rng.i64(-50..50), rng.i64(1..9)];
        assert_eq!(again.as_map().unwrap().evaluate(&inputs), map.evaluate(&inputs), "{map}");
    }
}
