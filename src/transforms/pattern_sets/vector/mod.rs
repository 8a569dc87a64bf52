//! Rewrites of vector ops that upstream schedules ask for by name.

mod pads;
mod products;
mod shapes;
mod sinking;
mod transfers;
mod units;

use crate::dialects::ub;
use crate::dialects::vector::{self, Mask};
use crate::ir::{Builder, Mixed, Op, Type, Value, View};
use crate::rewrite::Pattern;
use crate::transforms::masks;

/// Vectors with more lanes than this are left whole.
const MOST_LANES: i64 = 4096;

pub fn patterns() -> impl Iterator<Item = &'static Pattern> {
    [
        pads::PATTERNS,
        products::PATTERNS,
        shapes::PATTERNS,
        sinking::PATTERNS,
        transfers::PATTERNS,
        units::PATTERNS,
    ]
    .into_iter()
    .flatten()
}

fn lanes(ty: Type) -> Option<i64> {
    ty.element_count().filter(|&lanes| lanes <= MOST_LANES)
}

/// All positions in the `count` leading dims of `ty`, if those are fixed and few enough.
fn positions(ty: Type, count: usize) -> Option<Vec<Vec<Mixed>>> {
    let dims = &vector::extents(ty)[..count];
    lanes(vector::type_of(dims, ty.element())).filter(|_| dims.iter().all(|dim| !dim.scalable))?;
    Some(dims.iter().fold(vec![vec![]], |starts: Vec<Vec<Mixed>>, dim| {
        let longer = |start: &Vec<Mixed>, at: i64| [&start[..], &[at.into()]].concat();
        starts.iter().flat_map(|start| (0..dim.size).map(move |at| longer(start, at))).collect()
    }))
}

/// The part of `whole` at `position`, which may be empty.
fn part(b: &mut Builder, whole: Value, position: &[Mixed]) -> Value {
    if position.is_empty() { whole } else { vector::extract(b, whole, position) }
}

/// Replaces `op` by a vector whose rows come from `row`, which gets a row's position and type.
fn replace_by_rows(
    b: &mut Builder,
    op: Op,
    mut row: impl FnMut(&mut Builder, Mixed, Type) -> Value,
) -> Option<()> {
    let ty = Some(b.ty(b.result(op))).filter(|ty| ty.rank() > 1)?;
    let row_type = vector::type_of(&vector::extents(ty)[1..], ty.element());
    let mut whole = ub::poison(b, ty);
    for position in positions(ty, 1)? {
        let made = row(b, position[0], row_type);
        whole = vector::insert(b, made, whole, &position);
    }
    b.replace(op, &[whole]);
    Some(())
}

/// Lowers the `vector.mask` around a `V`, so that the patterns of that op can see it.
fn unmask<V: View>(b: &mut Builder, op: Op) -> Option<()> {
    b.is::<V>(Mask(op).only_op(b)?).then_some(())?;
    masks::lower_mask(b, op).ok().map(drop)
}
