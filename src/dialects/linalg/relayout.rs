//! `linalg.pack` and `linalg.unpack`, which cut a tensor into tiles and join them again.

use super::primitive::are_distinct_dims;
use crate::dialects::interfaces::Destination;
use crate::dialects::{affine, shaped};
use crate::ir::{
    AffineExpr, AffineOp, Attr, Builder, DYNAMIC, Ir, Mixed, Mixeds, Op, Shape, Type, Value,
    Verdict, is, kind, op, require,
};

op! {
    /// Cuts dims into tiles, and moves the tiles' dims innermost.
    Pack "linalg.pack" {
        operands {
            source: One(is::TENSOR.read()),
            dest: One(is::TENSOR.written()),
            padding_value: Optional(is::ANY),
            inner_tiles: Many(is::INDEX),
        }
        attributes { inner_dims_pos: kind::I64s, static_inner_tiles: kind::I64s }
        optional { outer_dims_perm: kind::I64s }
        inferred { result: One(is::TENSOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [Destination { group: "dest" }],
        format: "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)?
            (`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos
            `inner_tiles` `=` mixed($inner_tiles, $static_inner_tiles)
            `into` $dest attr-dict `:` type($source) `->` type($dest)",
        infer: shaped::infer_like_dest,
        verify: verify_pack,
    }

    /// The inverse of [`Pack`]. It drops the padding.
    Unpack "linalg.unpack" {
        operands {
            source: One(is::TENSOR.read()),
            dest: One(is::TENSOR.written()),
            inner_tiles: Many(is::INDEX),
        }
        attributes { inner_dims_pos: kind::I64s, static_inner_tiles: kind::I64s }
        optional { outer_dims_perm: kind::I64s }
        inferred { result: One(is::TENSOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [Destination { group: "dest" }],
        format: "$source (`outer_dims_perm` `=` $outer_dims_perm^)?
            `inner_dims_pos` `=` $inner_dims_pos
            `inner_tiles` `=` mixed($inner_tiles, $static_inner_tiles)
            `into` $dest attr-dict `:` type($source) `->` type($dest)",
        infer: shaped::infer_like_dest,
        verify: |ir, op| verify_relayout(ir, op, Unpack(op).dest(ir), Unpack(op).source(ir)),
    }
}

/// How a packed tensor relates to the plain one. It has one outer dim for each plain dim, which
/// counts tiles where that dim is tiled, and then one inner dim for each tile.
#[derive(Clone, PartialEq, Eq)]
pub struct Packing {
    /// The plain dim behind each outer dim.
    pub outer: Vec<usize>,
    /// The plain dim and the size of each inner dim.
    pub inner: Vec<(usize, Mixed)>,
}

impl Packing {
    /// The packing of a verified pack or unpack whose plain side has this rank.
    fn read(ir: &Ir, op: Op, tiles: &[Value], rank: usize) -> Self {
        let dims = |name| list(ir, op, name).iter().map(|&dim| dim as usize).collect::<Vec<_>>();
        let outer = Some(dims("outer_dims_perm")).filter(|order| !order.is_empty());
        let sizes = Mixed::join(list(ir, op, "static_inner_tiles"), tiles);
        let inner = dims("inner_dims_pos").into_iter().zip(sizes).collect();
        Self { outer: outer.unwrap_or_else(|| (0..rank).collect()), inner }
    }

    /// The tile size along plain dim `dim`, if it is tiled.
    pub fn tile(&self, dim: usize) -> Option<Mixed> {
        self.inner.iter().find(|inner| inner.0 == dim).map(|inner| inner.1)
    }

    /// The sizes of `plain` once packed.
    pub fn packed_sizes(&self, b: &mut Builder, plain: Value) -> Mixeds {
        let sizes = shaped::dims(b, plain);
        let tiles = AffineExpr::Dim(0).ceil_div(AffineExpr::Dim(1));
        let outer = self.outer.iter().map(|&dim| match self.tile(dim) {
            Some(tile) => affine::apply(b, tiles.clone(), &[sizes[dim], tile]),
            None => sizes[dim],
        });
        outer.chain(self.inner.iter().map(|inner| inner.1)).collect()
    }

    pub fn packed_shape(&self, plain: &[i64]) -> Shape {
        let outer = self.outer.iter().map(|&dim| match self.tile(dim) {
            None => Some(plain[dim]),
            Some(_) if plain[dim] == DYNAMIC => None,
            Some(tile) => AffineOp::CeilDiv.apply(plain[dim], tile.as_static()?),
        });
        let inner = self.inner.iter().map(|inner| inner.1.as_static());
        outer.chain(inner).map(|size| size.unwrap_or(DYNAMIC)).collect()
    }

    /// The lists as the ops hold them: `inner_dims_pos`, the tile sizes and `outer_dims_perm`.
    fn lists(&self) -> (Shape, Mixeds, Option<Attr>) {
        let (dims, sizes) = self.inner.iter().map(|&(dim, size)| (dim as i64, size)).unzip();
        let order: Shape = self.outer.iter().map(|&dim| dim as i64).collect();
        (dims, sizes, (!order.is_sorted()).then(|| Attr::i64s(&order)))
    }
}

impl Pack {
    pub fn create(
        b: &mut Builder,
        source: Value,
        dest: Value,
        padding: Option<Value>,
        packing: &Packing,
    ) -> Self {
        let (dims, sizes, order) = packing.lists();
        let (statics, tiles) = Mixed::split(&sizes);
        let op = Self::build(b, source, dest, padding, &tiles, &dims, &statics);
        b.set_attr(op, "outer_dims_perm", order);
        op
    }

    pub fn packing(self, ir: &Ir) -> Packing {
        Packing::read(ir, self.0, &self.inner_tiles(ir), ir.ty(self.source(ir)).rank())
    }
}

impl Unpack {
    pub fn create(b: &mut Builder, source: Value, dest: Value, packing: &Packing) -> Self {
        let (dims, sizes, order) = packing.lists();
        let (statics, tiles) = Mixed::split(&sizes);
        let op = Self::build(b, source, dest, &tiles, &dims, &statics);
        b.set_attr(op, "outer_dims_perm", order);
        op
    }

    pub fn packing(self, ir: &Ir) -> Packing {
        Packing::read(ir, self.0, &self.inner_tiles(ir), ir.ty(self.dest(ir)).rank())
    }
}

fn list<'a>(ir: &'a Ir, op: Op, name: &str) -> &'a [i64] {
    if let Some(Attr::DenseArray(list, _)) = ir.attr(op, name) { list } else { &[] }
}

/// Whether two shapes can be equal at run time.
pub(super) fn may_be_equal(left: &[i64], right: &[i64]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(a, b)| shaped::compatible(*a, *b))
}

fn verify_relayout(ir: &Ir, op: Op, plain: Value, packed: Value) -> Verdict {
    let (plain, packed): (Type, Type) = (ir.ty(plain), ir.ty(packed));
    let (dest, result) = (ir.ty(ir.operands(op)[1]), ir.ty(ir.result(op)));
    require!(dest == result, "gives {result} for a destination of type {dest}");
    require!(plain.element() == packed.element(), "cannot change the element type");
    let (rank, statics) = (plain.rank(), list(ir, op, "static_inner_tiles"));
    let (dims, order) = (list(ir, op, "inner_dims_pos"), list(ir, op, "outer_dims_perm"));
    require!(are_distinct_dims(dims, rank), "needs `inner_dims_pos` to be dims of {plain}");
    let is_order = order.is_empty() || order.len() == rank && are_distinct_dims(order, rank);
    require!(is_order, "needs `outer_dims_perm` to be a permutation of {rank} dims");
    require!(statics.len() == dims.len(), "needs one tile size for each of `inner_dims_pos`");
    require!(statics.iter().all(|&size| size > 0 || size == DYNAMIC), "needs positive tile sizes");
    let tiles = ir.operand_group(op, ir.def(op).operands.len() - 1);
    let open = statics.iter().filter(|&&size| size == DYNAMIC).count();
    require!(open == tiles.len(), "needs one operand for each dynamic tile size");
    let needed = Packing::read(ir, op, tiles, rank).packed_shape(plain.shape());
    let fits = may_be_equal(&needed, packed.shape()) && packed.shape()[rank..] == *statics;
    let needed = Type::tensor(&needed, plain.element());
    require!(fits, "needs its packed side to be {needed}, not {packed}");
    Ok(())
}

fn verify_pack(ir: &Ir, op: Op) -> Verdict {
    let (pack, source) = (Pack(op), ir.ty(Pack(op).source(ir)));
    verify_relayout(ir, op, pack.source(ir), pack.dest(ir))?;
    if let Some(padding) = pack.padding_value(ir).map(|padding| ir.ty(padding)) {
        require!(padding == source.element(), "cannot pad {source} with {padding}");
        return Ok(());
    }
    for (dim, tile) in pack.packing(ir).inner {
        let size = source.shape()[dim];
        let is_ragged = size != DYNAMIC && tile.as_static().is_some_and(|tile| size % tile != 0);
        require!(!is_ragged, "needs a `padding_value`, as its tiles do not divide dim {dim}");
    }
    Ok(())
}
