//! `linalg.pack` as one pass: read a block of the source, split and turn it in registers, write it.

use super::sizes::Request;
use super::space::Space;
use crate::diagnostic::Result;
use crate::dialects::linalg::Pack;
use crate::dialects::vector::{self, Extent, Extents, WHOLE, Window};
use crate::dialects::{affine, arith, shaped, ub};
use crate::ir::{AffineExpr, Ir, Mixed, Mixeds, Type};
use crate::transforms::structured::Expansion;

/// Whether `request` has a fixed size for each outer dim of `pack`, whose tiles are constants.
pub(super) fn suits(ir: &Ir, pack: Pack, request: Request) -> bool {
    let (packing, source) = (pack.packing(ir), ir.ty(pack.source(ir)));
    let is_fixed = |size: &Extent| size.size > 0 && !size.scalable;
    request.sizes.is_some_and(|sizes| sizes.len() == source.rank() && sizes.iter().all(is_fixed))
        && source.element().is_scalar()
        && !packing.inner.is_empty()
        && packing.inner.iter().all(|tile| tile.1.as_static() > Some(0))
}

pub(super) fn vectorize(ir: &mut Ir, pack: Pack, request: Request) -> Result<()> {
    let b = &mut ir.before(pack);
    let (source, dest, packing) = (pack.source(b), pack.dest(b), pack.packing(b));
    let (rank, element) = (packing.outer.len(), b.ty(source).element());
    let tiles = packing.inner.iter().filter_map(|tile| tile.1.as_static().map(Extent::fixed));
    let all: Extents = request.sizes.into_iter().flatten().copied().chain(tiles).collect();
    let sizes = shaped::dims(b, dest);
    let all = Request { sizes: Some(&all), ..request }.extents(b, pack.0, &sizes, 0)?;
    let expansion = Expansion::of(&packing);
    let split: Extents = expansion.inverse.iter().map(|&dim| all[dim]).collect();
    let merged =
        |group: &std::ops::Range<usize>| split[group.clone()].iter().map(|it| it.size).product();
    let block = Type::vector(&expansion.groups.iter().map(merged).collect::<Vec<_>>(), element);
    let padding = pack.padding_value(b).unwrap_or_else(|| ub::poison(b, element));

    let space = Space { sizes: &sizes[..rank], extents: &all[..rank], needs_work: false };
    let results = space.each_tile(b, &[dest], &mut |b, tile, carried| {
        let mut starts = Mixeds::from_elem(0.into(), rank);
        for (axis, &dim) in tile.axes.iter().zip(&packing.outer) {
            let size = packing.tile(dim).unwrap_or(1.into());
            starts[dim] =
                affine::apply(b, AffineExpr::Dim(0) * AffineExpr::Dim(1), &[axis.offset, size]);
        }
        // Past the end of the source, a read gives the padding.
        let mut from = Window::minor(source, &arith::values_of(b, &starts), block);
        from.in_bounds.fill(false);
        let read = from.read(b, padding).vector(b);
        let read = vector::shape_cast(b, read, vector::type_of(&split, element));
        let packed = vector::transpose(b, read, &expansion.order);

        let with_tiles = |outer: &dyn Fn(usize) -> Mixed, inner| -> Mixeds {
            (0..all.len()).map(|dim| if dim < rank { outer(dim) } else { inner }).collect()
        };
        let offsets = arith::values_of(b, &with_tiles(&|dim| tile.axes[dim].offset, 0.into()));
        let bounds = with_tiles(&|dim| tile.axes[dim].active, WHOLE);
        let to = Window::minor(carried[0], &offsets, b.ty(packed));
        let is_partial = bounds.iter().any(|&bound| bound != WHOLE);
        let mask = is_partial.then(|| vector::create_mask(b, &bounds, to.mask_type()));
        let write = to.write(b, packed);
        let write = vector::masked(b, write, mask);
        Ok(b.results(write).into())
    })?;
    b.replace(pack, &results);
    Ok(())
}
