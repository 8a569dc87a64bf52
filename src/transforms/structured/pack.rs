//! Blocking an op's data: each packed loop becomes an outer one over tiles and an inner one.

use super::arguments::completed_order;
use super::form::Form;
use super::neutral::padding_values;
use super::order::{self, Step};
use super::pad::on_tensors;
use super::tile::usable_size;
use crate::analysis::bounds::is_multiple_of;
use crate::diagnostic::Result;
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::{IteratorType, Pack, Packing, Structured, Unpack};
use crate::dialects::{affine, arith};
use crate::ir::AffineExpr::Dim;
use crate::ir::{AffineMap, Builder, Ir, Mixed, Op, Value, Values};
use crate::transforms::temporaries::empty;
use crate::transforms::tidy::tidily;

pub struct Packed {
    pub op: Op,
    /// The `linalg.pack` of each operand that a packed loop indexes.
    pub packs: Vec<Op>,
    /// The `linalg.unpack` of each such result.
    pub unpacks: Vec<Op>,
}

/// Packs each listed loop by its size. The inner loops are added last, in the order of the list.
pub fn pack(ir: &mut Ir, op: Op, tiles: &[(usize, Mixed)]) -> Result<Packed> {
    let op = on_tensors(ir, op)?;
    tidily(ir, |ir| {
        let sized = tiles.iter().map(|&(along, size)| Ok((along, usable_size(ir, op.0, size)?)));
        let mut tiles = sized.collect::<Result<Vec<_>>>()?;
        tiles.retain(|tile| tile.1 != 0.into());
        check(ir, op, &tiles)?;
        let b = &mut ir.before(op);
        let extents = op.loop_sizes(b);
        let is_ragged =
            |&&(along, size): &&(usize, Mixed)| !is_multiple_of(b, extents[along], size);
        let ragged: Vec<usize> = tiles.iter().filter(is_ragged).map(|tile| tile.0).collect();
        let fills = padding_values(b, op, &ragged)?;

        let (old, rank) = (Form::of(b, op), extents.len());
        let (mut form, mut packs, mut packings) = (old.clone(), vec![], vec![]);
        form.iterators.extend(tiles.iter().map(|tile| old.iterators[tile.0]));
        for ((value, map), bits) in form.operands_mut().zip(fills) {
            let indexed = tiles.iter().zip(rank..).filter_map(|(&(along, size), inner)| {
                Some(((map.position_of(along)?, size), Dim(inner)))
            });
            let (inner, indices): (Vec<_>, Vec<_>) = indexed.unzip();
            let packing = Packing { outer: (0..map.results().len()).collect(), inner };
            if !indices.is_empty() {
                let is_ragged = ragged.iter().any(|&along| map.uses_dim(along));
                let padding = is_ragged.then(|| arith::splat(b, bits, b.ty(*value).element()));
                let pack = pack_into_empty(b, *value, padding, &packing);
                *value = pack.result(b);
                packs.push(pack.0);
            }
            *map = AffineMap::new(rank + tiles.len(), 0, [map.results(), &indices].concat());
            packings.push(packing);
        }
        let old_loop = |along: usize| match tiles.iter().position(|tile| tile.0 == along) {
            Some(at) => Dim(along) * tiles[at].1.as_static().unwrap_or(1) + Dim(rank + at),
            None => Dim(along),
        };
        let packed =
            form.build_like(b, op, &AffineMap::new(rank + tiles.len(), 0, (0..rank).map(old_loop)));

        let (mut results, mut unpacks) = (Values::from_slice(b.results(packed)), vec![]);
        for ((result, (init, _)), packing) in
            results.iter_mut().zip(&old.inits).zip(&packings[old.inputs.len()..])
        {
            if !packing.inner.is_empty() {
                let unpack = Unpack::create(b, *result, *init, packing);
                *result = unpack.result(b);
                unpacks.push(unpack.0);
            }
        }
        ir.forward(op, &[packed.0]);
        ir.replace(op, &results);
        Ok(Packed { op: packed.0, packs, unpacks })
    })
}

fn check(ir: &mut Ir, op: Structured, tiles: &[(usize, Mixed)]) -> Result<()> {
    let loops: Vec<usize> = tiles.iter().map(|tile| tile.0).collect();
    let all = completed_order(ir, op.0, &loops, op.loop_count(ir))?;
    for (at, map) in op.indexing_maps(ir).iter().enumerate() {
        for &along in &loops {
            let mut indices = map.results().iter().filter(|index| index.uses_dim(along));
            if indices.next().is_some_and(|index| index.as_dim().is_none())
                || indices.next().is_some()
            {
                let message =
                    format!("loop {along} does not run along just one dim of operand {at}");
                return Err(ir.error(op, message).help("give that loop size 0"));
            }
        }
    }
    if !op.index_ops(ir).is_empty() && tiles.iter().any(|tile| tile.1.as_static().is_none()) {
        return Err(ir.error(op, "an op that uses `linalg.index` needs constant sizes"));
    }
    // The outer loops walk over tiles, of size 1 where a loop is not packed.
    let size = |along| {
        tiles.iter().find(|tile| tile.0 == along).map_or(Some(1), |tile| tile.1.as_static())
    };
    let steps: Vec<Step> = (0..all.len()).map(|along| Step { along, size: size(along) }).collect();
    order::check_tiling(ir, op, &steps)?;
    let inner_order: Vec<Step> = all.iter().map(|&along| Step { along, size: Some(1) }).collect();
    if loops.is_sorted() { Ok(()) } else { order::check_tiling(ir, op, &inner_order) }
}

fn pack_into_empty(
    b: &mut Builder,
    source: Value,
    padding: Option<Value>,
    packing: &Packing,
) -> Pack {
    let sizes = packing.packed_sizes(b, source);
    let dest = empty(b, b.ty(source), &sizes);
    Pack::create(b, source, dest, padding, packing)
}

/// Packs the innermost `m`, `n` and `k` loops of the matrix product in `op` by `sizes`.
/// `order[i]` is the place of the `i`th of those among the inner loops. A loop with one of
/// `multiples` becomes a single tile, padded to that.
pub fn pack_greedily(
    ir: &mut Ir,
    op: Op,
    sizes: [Mixed; 3],
    order: [usize; 3],
    multiples: [usize; 3],
) -> Result<Packed> {
    let form = Form::of(ir, on_tensors(ir, op)?);
    let maps: Vec<&AffineMap> = form.operands().map(|(_, map)| map).collect();
    let roles = [[true, false, true], [false, true, true], [true, true, false]];
    let mut tiles = vec![];
    for (((role, mut size), place), multiple) in
        roles.into_iter().zip(sizes).zip(order).zip(multiples)
    {
        let plays_role = |&along: &usize| {
            let uses = maps.iter().map(|map| map.position_of(along).is_some());
            uses.eq(role) && (form.iterators[along] == IteratorType::Parallel) == role[2]
        };
        let along = (0..form.iterators.len()).rfind(plays_role);
        let along = along.ok_or_else(|| ir.error(op, "there is no matrix product in this op"))?;
        if let Ok(multiple @ 1..) = i64::try_from(multiple) {
            let b = &mut ir.before(op);
            let extent = Structured(op).loop_sizes(b)[along];
            let whole = Dim(0).ceil_div(multiple) * multiple;
            size = affine::max(b, &[whole, multiple.into()], &[extent]);
        }
        tiles.push((place, (along, size)));
    }
    tiles.sort_by_key(|tile| tile.0);
    pack(ir, op, &tiles.into_iter().map(|tile| tile.1).collect::<Vec<_>>())
}

/// Reorders the outer and the inner dims of the result of `linalg.pack` `op`, which one structured
/// op uses. That op and the unpack of its result, if there is one, are changed to match.
pub fn transpose_pack(ir: &mut Ir, op: Op, outer: &[usize], inner: &[usize]) -> Result<Packed> {
    let packed_init = || {
        let init = Destination::previous_version(ir, ir.cast::<Unpack>(op)?.source(ir))?;
        ir.defined_by::<Pack>(init)
    };
    let pack = ir.cast::<Pack>(op).or_else(packed_init).ok_or_else(|| {
        ir.error(op, "expected a `linalg.pack`, or the unpack of a result whose init one gave")
    })?;
    let op = pack.0;
    let (&[used], old) = (ir.uses(pack.result(ir)), pack.packing(ir)) else {
        return Err(ir.error(op, "the packed tensor must have exactly one use"));
    };
    let (user, at) = (on_tensors(ir, used.op)?, used.index as usize);
    let outer = completed_order(ir, op, outer, old.outer.len())?;
    let inner = completed_order(ir, op, inner, old.inner.len())?;
    let packing = Packing {
        outer: outer.iter().map(|&at| old.outer[at]).collect(),
        inner: inner.iter().map(|&at| old.inner[at]).collect(),
    };
    let result = at.checked_sub(user.input_count(ir)).map(|init| ir.results(user)[init]);
    let unpack = result.map(|result| {
        let unpack = ir.single_user(result).and_then(|it| ir.cast::<Unpack>(it));
        let unpack =
            unpack.filter(|unpack| unpack.source(ir) == result && unpack.packing(ir) == old);
        unpack.ok_or_else(|| {
            ir.error(user, "the packed result must be used only by the matching unpack")
        })
    });
    let unpack = unpack.transpose()?;
    tidily(ir, |ir| {
        let b = &mut ir.before(op);
        let new = pack_into_empty(b, pack.source(b), pack.padding_value(b), &packing);
        let dims = outer.iter().copied().chain(inner.iter().map(|at| outer.len() + at));
        let mut form = Form::of(ir, user);
        if let Some((value, map)) = form.operands_mut().nth(at) {
            (*value, *map) =
                (new.result(ir), AffineMap::of_dims(map.results().len(), dims).after(map));
        }
        let user = form.replace(ir, user);
        ir.forward(op, &[new.0]);
        ir.erase(op);
        let unpacks = unpack.map(|unpack| {
            let b = &mut ir.before(unpack);
            let new = Unpack::create(b, unpack.source(b), unpack.dest(b), &packing);
            ir.replace_with(unpack, new);
            new.0
        });
        Ok(Packed { op: user.0, packs: vec![new.0], unpacks: unpacks.into_iter().collect() })
    })
}
