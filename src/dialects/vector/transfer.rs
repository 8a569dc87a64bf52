//! Transfers: reads and writes of n-D vectors through a permutation map, with bounds and masks.

use smallvec::{SmallVec, smallvec};

use super::extent::{Extent, Extents, MASK_WITH_DIMS, expect_type, extents, type_of};
use super::mask::Maskable;
use super::memory::{verify_index_count, verify_new_version};
use crate::dialects::interfaces::Destination;
use crate::ir::{
    AffineMap, Attr, AttrKind, Builder, Ir, Op, Type, Types, Value, Values, Verdict, View, is,
    kind, op, require,
};

/// One flag for each dim of a vector.
pub type InBounds = SmallVec<[bool; 8]>;

/// Holds `[true, false]`.
pub struct Flags;

impl AttrKind for Flags {
    type Read = InBounds;
    type Write<'a> = &'a [bool];
    const SUMMARY: &str = "an array of true and false";

    fn read(attr: &Attr) -> Option<InBounds> {
        let mut flags = InBounds::new();
        attr.as_array()?.iter().try_for_each(|item| item.as_bool().map(|flag| flags.push(flag)))?;
        Some(flags)
    }

    fn write(flags: &[bool]) -> Attr {
        Attr::array(flags.iter().copied().map(Attr::bool))
    }
}

const MASKABLE: Maskable = Maskable::new(|ir, op| {
    let transfer = Transfer(op);
    Transfer::mask_type(transfer.vector_type(ir), &transfer.permutation_map(ir))
});

op! {
    /// Reads a vector. Lanes that are off or out of bounds get `padding`.
    TransferRead "vector.transfer_read" {
        operands {
            base: One(is::TENSOR_OR_MEMREF.read()),
            indices: Many(is::INDEX),
            padding: One(is::ANY),
            mask: Optional(MASK_WITH_DIMS),
        }
        attributes { permutation_map: kind::Map, in_bounds: Flags }
        results { vector: One(is::VECTOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [MASKABLE],
        format: "@transfer_read",
        verify: verify_read,
    }

    /// Writes the lanes that are on and in bounds. The other elements keep their values.
    TransferWrite "vector.transfer_write" {
        operands {
            value_to_store: One(is::VECTOR),
            base: One(is::TENSOR_OR_MEMREF.written()),
            indices: Many(is::INDEX),
            mask: Optional(MASK_WITH_DIMS),
        }
        attributes { permutation_map: kind::Map, in_bounds: Flags }
        inferred { result: Optional(is::TENSOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [MASKABLE, Destination { group: "base" }],
        format: "@transfer_write",
        infer: |ir, spec| {
            let base = spec.group("base").first().map(|&base| ir.ty(base));
            Some(Types::from_slice(base.filter(|ty| ty.is_tensor()).as_slice()))
        },
        verify: verify_write,
    }
}

/// A [`TransferRead`] or a [`TransferWrite`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transfer(pub Op);

impl From<Transfer> for Op {
    fn from(view: Transfer) -> Self {
        view.0
    }
}

impl View for Transfer {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        (ir.is::<TransferRead>(op) || ir.is::<TransferWrite>(op)).then_some(Self(op))
    }
}

macro_rules! shared_accessors {
    ($($(#[$doc:meta])* $name:ident -> $ty:ty;)*) => {$(
        $(#[$doc])*
        pub fn $name(self, ir: &Ir) -> $ty {
            if self.is_read(ir) { TransferRead(self.0).$name(ir) } else { TransferWrite(self.0).$name(ir) }
        }
    )*};
}

impl Transfer {
    shared_accessors! {
        base -> Value;
        indices -> Values;
        permutation_map -> AffineMap;
        in_bounds -> InBounds;
        /// Its own mask. A `vector.mask` around it applies as well.
        mask -> Option<Value>;
    }

    pub fn is_read(self, ir: &Ir) -> bool {
        ir.is::<TransferRead>(self.0)
    }

    /// The vector that is read or written.
    pub fn vector(self, ir: &Ir) -> Value {
        if self.is_read(ir) { ir.result(self) } else { TransferWrite(self.0).value_to_store(ir) }
    }

    pub fn vector_type(self, ir: &Ir) -> Type {
        ir.ty(self.vector(ir))
    }

    pub fn window(self, ir: &Ir) -> Window {
        Window {
            base: self.base(ir),
            indices: self.indices(ir),
            map: self.permutation_map(ir),
            in_bounds: self.in_bounds(ir),
            mask: self.mask(ir),
            ty: self.vector_type(ir),
        }
    }

    /// Points it at another base, of the same rank. A write's result takes that base's type.
    pub fn set_place(self, ir: &mut Ir, base: Value, indices: &[Value]) {
        let group = usize::from(!self.is_read(ir));
        ir.set_operand_group(self, group, &[base]);
        ir.set_operand_group(self, group + 1, indices);
        if let Some(result) = ir.cast::<TransferWrite>(self.0).and_then(|write| write.result(ir)) {
            ir.set_type(result, ir.ty(base));
        }
    }

    /// The vector dim behind each dim of the mask. A mask has the order of the base's dims, not of
    /// the vector's, and nothing for broadcast dims.
    pub fn mask_dims(map: &AffineMap) -> SmallVec<[usize; 4]> {
        (0..map.dims()).filter_map(|dim| map.position_of(dim)).collect()
    }

    /// The type of a mask. It has one lane if the transfer touches only one element.
    pub fn mask_type(vector: Type, map: &AffineMap) -> Type {
        if map.is_minor_identity() && vector.rank() > 0 && map.results().len() == vector.rank() {
            return vector.with_element(Type::I1);
        }
        let dims = extents(vector);
        let shape: Extents =
            Self::mask_dims(map).iter().filter_map(|&at| dims.get(at).copied()).collect();
        type_of(if shape.is_empty() { &[Extent::UNIT] } else { &shape }, Type::I1)
    }

    /// The map that custom syntax leaves out, if `base` has dims enough for `vector`.
    pub fn default_map(base: Type, vector: Type) -> Option<AffineMap> {
        let rank = vector.rank().checked_sub(base.element().rank())?;
        (rank <= base.rank()).then(|| AffineMap::minor_identity(base.rank(), rank))
    }
}

/// The elements that a transfer touches, and the lanes that they go with.
#[derive(Clone, PartialEq)]
pub struct Window {
    pub base: Value,
    pub indices: Values,
    /// From the base's dims to the vector's; a result of 0 is a broadcast dim.
    pub map: AffineMap,
    /// For each result of the map, whether every lane that is on is known to lie in the base.
    pub in_bounds: InBounds,
    pub mask: Option<Value>,
    /// The vector's type.
    pub ty: Type,
}

impl Window {
    /// The unmasked, in-bounds block of the trailing dims of `base`.
    pub fn minor(base: Value, indices: &[Value], ty: Type) -> Self {
        let map = AffineMap::minor_identity(indices.len(), ty.rank());
        Self {
            base,
            indices: indices.into(),
            map,
            in_bounds: smallvec![true; ty.rank()],
            mask: None,
            ty,
        }
    }

    pub fn read(&self, b: &mut Builder, padding: Value) -> TransferRead {
        let Self { base, ref indices, ref map, ref in_bounds, mask, ty } = *self;
        TransferRead::build(b, base, indices, padding, mask, map.clone(), in_bounds, ty)
    }

    pub fn write(&self, b: &mut Builder, vector: Value) -> TransferWrite {
        let Self { base, ref indices, ref map, ref in_bounds, mask, .. } = *self;
        TransferWrite::build(b, vector, base, indices, mask, map.clone(), in_bounds)
    }

    pub fn mask_type(&self) -> Type {
        Transfer::mask_type(self.ty, &self.map)
    }

    /// Whether lane `l` of a mask governs lane `l` of the vector.
    pub fn lines_up_with_mask(&self) -> bool {
        self.ty.rank() > 0 && Transfer::mask_dims(&self.map).into_iter().eq(0..self.ty.rank())
    }

    /// The lanes along dim `dim` of the base: one, unless the vector runs along it.
    pub fn extent_along(&self, dim: usize) -> Extent {
        self.map.position_of(dim).map_or(Extent::UNIT, |at| extents(self.ty)[at])
    }

    /// A `mask` for it, rearranged so that each lane governs the same lane of the vector.
    pub fn lane_mask(&self, b: &mut Builder, mask: Value) -> Value {
        let dims = Transfer::mask_dims(&self.map);
        let mask = if dims.is_empty() { super::extract(b, mask, &[0.into()]) } else { mask };
        super::spread(b, mask, &dims, &extents(self.ty))
    }

    /// Whether lanes and elements have the same type, as they do unless the base holds vectors.
    pub fn is_lanewise(&self, ir: &Ir) -> bool {
        ir.ty(self.base).element() == self.ty.element()
    }
}

fn verify_window(ir: &Ir, op: Op, window: &Window) -> Verdict {
    require!(ir.attr(op, "masked").is_none(), "takes `in_bounds`, not `masked`");
    let Window { map, ty, .. } = window;
    let base = ir.ty(window.base);
    let element = base.element();
    verify_index_count(base, window.indices.len())?;
    require!(element.element().is_scalar(), "cannot transfer elements of type {element}");
    let row_bits = |ty: Type| {
        Some(i128::from(ty.element().bits()?) * i128::from(*ty.shape().last().unwrap_or(&1)))
    };
    if let (Some(row), Some(unit @ 1..)) = (row_bits(*ty), row_bits(element)) {
        require!(row % unit == 0, "needs each row of {ty} to hold a whole number of {element}");
    }
    require!(
        map.results().len() + element.rank() == ty.rank(),
        "needs a permutation map with a result for each dim that {ty} adds to {element}"
    );
    require!(
        map.symbols() == 0 && map.dims() == base.rank(),
        "needs a permutation map with the dims of {base} and no symbols"
    );
    for (at, result) in map.results().iter().enumerate() {
        let first_use = result.as_dim().is_some_and(|dim| map.position_of(dim) == Some(at));
        require!(
            first_use || result.as_const() == Some(0),
            "needs a permutation map whose results are distinct dims or 0"
        );
    }
    require!(
        window.in_bounds.len() == map.results().len(),
        "needs one `in_bounds` entry for each result of its permutation map"
    );
    let Some(mask) = window.mask else { return Ok(()) };
    require!(!element.is_vector(), "takes no mask when its base holds vectors");
    expect_type(ir, "a mask", mask, window.mask_type())
}

fn verify_read(ir: &Ir, op: Op) -> Verdict {
    let read = TransferRead(op);
    verify_window(ir, op, &Transfer(op).window(ir))?;
    expect_type(ir, "padding", read.padding(ir), ir.ty(read.base(ir)).element())
}

fn verify_write(ir: &Ir, op: Op) -> Verdict {
    let window = Transfer(op).window(ir);
    verify_window(ir, op, &window)?;
    require!(window.map.projected_permutation().is_some(), "cannot have a broadcast dim");
    verify_new_version(ir, op, window.base)
}
