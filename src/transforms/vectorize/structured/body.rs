//! What the widener needs to know about the body of a structured op.

use super::plan::USE_LOOPS;
use crate::diagnostic::{Error, Result};
use crate::dialects::affine;
use crate::dialects::linalg::Index;
use crate::dialects::vector::FromElements;
use crate::ir::{Builder, Op, Value, ValueMap, Values};
use crate::transforms::vectorize::widen::{
    FrontEnd, Tile, Wide, Widener, gives_scalars, is_harmless, lane,
};

/// The most copies that are made of an op that has no vector form.
const MOST_COPIES: usize = 256;

struct Body;

pub fn widener(tile: &Tile, layout: &[usize]) -> Widener<'static> {
    Widener::new(&Body, tile.clone(), layout.into())
}

impl FrontEnd for Body {
    fn wraps_masks(&self) -> bool {
        true
    }

    fn convert(&self, body: &mut Widener, b: &mut Builder, op: Op) -> Result<bool> {
        let Some(index) = b.cast::<Index>(op) else { return Ok(false) };
        let iteration = body.iteration(b, index.position(b));
        body.bind_index(b, index.result(b), iteration);
        Ok(true)
    }

    /// Copies the op, once for each lane in which its inputs differ.
    fn last_resort(&self, body: &Widener, b: &mut Builder, op: Op, _: Error) -> Result<Vec<Wide>> {
        let inputs = b.needs(op).into_iter();
        let inputs: Vec<(Value, Wide)> = inputs.map(|input| (input, body.wide(input))).collect();
        let dims = body.tile.wide(&body.joined(inputs.iter().map(|(_, wide)| &wide.dims)));
        let all_live = body.predicate.is_none() && !dims.iter().any(|&d| body.tile.is_partial(d));
        let is_safe = all_live || (is_harmless(b, op) && !b.is::<affine::Apply>(op));
        let positions = body.tile.positions(&dims, MOST_COPIES);
        let Some(positions) =
            positions.filter(|_| is_safe && (dims.is_empty() || gives_scalars(b, op)))
        else {
            let message =
                format!("`{}` differs from lane to lane, and has no vector form", b.name(op));
            return Err(b.error(op, message).help(USE_LOOPS));
        };
        if !dims.is_empty() {
            let name = b.name(op);
            b.missed(op, || format!("`{name}` has no vector form, and runs lane by lane"));
        }
        let mut results = vec![Values::new(); b.results(op).len()];
        for position in positions {
            let at = |dim| dims.iter().position(|&d| d == dim).map_or(0, |at| position[at]);
            let mut map = ValueMap::default();
            inputs.iter().for_each(|(input, wide)| map.insert(*input, lane(b, wide, at)));
            let copy = b.clone_op(op, &mut map);
            results.iter_mut().zip(b.results(copy)).for_each(|(all, &one)| all.push(one));
        }
        let assemble = |scalars: Values| {
            if dims.is_empty() {
                return Wide::uniform(scalars[0]);
            }
            let ty = body.tile.ty(&dims, b.ty(scalars[0]));
            Wide { value: FromElements::build(b, &scalars, ty).dest(b), dims: dims.clone() }
        };
        Ok(results.into_iter().map(assemble).collect())
    }
}
