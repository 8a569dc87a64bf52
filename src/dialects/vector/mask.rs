//! `vector.mask`, and the interface of the ops that it acts on.

use super::extent::{MASK_WITH_DIMS, expect_type, extents};
use super::transfer::Transfer;
use crate::dialects::interfaces::{Destination, Size, Sizes};
use crate::ir::{Builder, Ir, Op, OpDef, Point, Type, Value, Values, Verdict, is, op, require};

/// An op whose meaning changes under a `vector.mask`: its off lanes touch no memory, and count as
/// the identity in a reduction. Elementwise ops need none; their off lanes just never trap.
#[derive(Clone, Copy)]
pub struct Maskable {
    pub mask_type: fn(&Ir, Op) -> Type,
    /// Whether MLIR 22 allows it in a `vector.mask`.
    pub standard: bool,
}

impl Maskable {
    pub(super) const LIKE_RESULT: Self =
        Self::new(|ir, op| ir.ty(ir.result(op)).with_element(Type::I1));
    pub(super) const LIKE_FIRST_OPERAND: Self =
        Self::new(|ir, op| ir.ty(ir.operands(op)[0]).with_element(Type::I1));

    pub(super) const fn new(mask_type: fn(&Ir, Op) -> Type) -> Self {
        Self { mask_type, standard: true }
    }

    pub(super) const fn extension(self) -> Self {
        Self { mask_type: self.mask_type, standard: false }
    }

    pub fn of(ir: &Ir, op: Op) -> Option<&'static Self> {
        ir.def(op).interface()
    }
}

op! {
    /// Runs the ops in its region with only the lanes of `mask` on. MLIR 22 allows one op.
    ///
    /// An op in the region means something else outside it, so no rewrite may fold, merge or move
    /// it without regard to the mask.
    Mask "vector.mask" {
        operands { mask: One(MASK_WITH_DIMS), passthru: Optional(is::VECTOR) }
        results { results: Many(is::ANY) }
        regions { mask_region }
        traits: KNOWN_EFFECTS | SINGLE_BLOCK,
        interfaces: [Sizes(result_size)],
        format: "@mask",
        verify: verify,
        terminator: Yield::DEF,
    }

    /// Ends a `vector.mask`.
    Yield "vector.yield" {
        operands { values: Many(is::ANY) }
        traits: PURE | TERMINATOR,
        format: "attr-dict ($values^ `:` type($values))?",
    }
}

impl Mask {
    /// Puts `op` under `mask`, in place. The new op takes over its uses.
    pub fn around(ir: &mut Ir, op: Op, mask: Value, passthru: Option<Value>) -> Self {
        let results = Values::from_slice(ir.results(op));
        let types = ir.types(&results);
        let mut b = ir.before(op);
        let wrapper = Self::build(&mut b, mask, passthru, &types);
        for (&inner, outer) in results.iter().zip(wrapper.results(&b)) {
            b.replace_uses(inner, outer);
        }
        let end = b.fill_region(wrapper, 0, &[], |b, _| Yield::build(b, &results));
        ir.insert(op, Point::Before(end.0));
        wrapper
    }

    pub fn yielded(self, ir: &Ir) -> Values {
        ir.operands(ir.terminator(ir.body(self))).into()
    }

    /// The op inside, if there is exactly one and the region yields just its results.
    pub fn only_op(self, ir: &Ir) -> Option<Op> {
        let (body, end) = (ir.body(self), ir.terminator(ir.body(self)));
        let only = ir.first_op(body).filter(|&op| ir.next(op) == Some(end))?;
        (ir.results(only) == ir.operands(end)).then_some(only)
    }

    /// The op inside, if it is a lone read. That is the one op with which MLIR 22 allows a
    /// passthru, and its mask reaches the lanes of the result through the permutation map.
    pub fn only_read(self, ir: &Ir) -> Option<Transfer> {
        ir.cast::<Transfer>(self.only_op(ir)?).filter(|transfer| transfer.is_read(ir))
    }

    /// What the off lanes of `result` hold: the passthru applies to each result of its type.
    pub fn passthru_of(self, ir: &Ir, result: Value) -> Option<Value> {
        self.passthru(ir).filter(|&passthru| ir.ty(passthru) == ir.ty(result))
    }
}

/// The operand group in which a kind of access takes a mask of its own.
pub fn own_mask_group(def: &OpDef) -> Option<usize> {
    let touches_memory = def.operands.iter().any(|group| !group.constraint.access.is_empty());
    def.operands.iter().position(|group| touches_memory && group.name == "mask")
}

/// The nearest `vector.mask` around `op`. It holds in the branches and loops inside it too.
pub fn masking(ir: &Ir, op: Op) -> Option<Mask> {
    ir.enclosing(op)
}

/// The op that stands for `op` in its block: the `vector.mask` around it, or else itself.
pub fn with_its_mask(ir: &Ir, op: Op) -> Op {
    ir.parent(op).filter(|&outer| ir.is::<Mask>(outer)).unwrap_or(op)
}

/// Puts `op` under `mask`, if there is one, and gives the op that then has its results.
pub fn masked(b: &mut Builder, op: impl Into<Op>, mask: Option<Value>) -> Op {
    let op = op.into();
    mask.map_or(op, |mask| Mask::around(b, op, mask, None).0)
}

fn result_size(ir: &Ir, op: Op, result: Value, dim: usize) -> Option<Size> {
    let mut version = Mask(op).yielded(ir)[ir.results(op).iter().position(|&r| r == result)?];
    while ir.is_defined_in(version, op) {
        let used = Destination::of_result(ir, version)?;
        version = ir.operand(used);
    }
    Some(Size::SameAs(version, dim))
}

fn verify(ir: &Ir, op: Op) -> Verdict {
    let wrapper = Mask(op);
    let body = ir.entry(wrapper.mask_region(ir)).ok_or("needs a block in its region")?;
    require!(ir.arguments(body).is_empty(), "takes no block arguments");
    require!(ir.last_op(body).is_some_and(|end| ir.is::<Yield>(end)), "must end in `vector.yield`");
    require!(
        ir.types(ir.operands(ir.terminator(body))) == ir.types(ir.results(op)),
        "must yield values of its result types"
    );
    let mask = ir.ty(wrapper.mask(ir));
    for inner in ir.ops(body) {
        // The op's mask type can be asked for only once the op is known to be well formed.
        let expected = match Maskable::of(ir, inner) {
            Some(_) if ir.def(inner).verify.is_some_and(|own| own(ir, inner).is_err()) => continue,
            Some(maskable) => (maskable.mask_type)(ir, inner),
            None => continue,
        };
        let name = ir.name(inner);
        require!(mask == expected, "has a mask of type {mask}, but its `{name}` needs {expected}");
    }
    let Some(passthru) = wrapper.passthru(ir) else { return Ok(()) };
    let first = ir.results(op).first().ok_or("needs a result to go with its passthru")?;
    expect_type(ir, "a passthru", passthru, ir.ty(*first))?;
    require!(
        wrapper.only_read(ir).is_some() || extents(ir.ty(passthru)) == extents(mask),
        "needs a passthru with the shape of its mask"
    );
    Ok(())
}
