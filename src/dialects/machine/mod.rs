//! What the hardware offers and MLIR has no op for. Only lowering makes these, so what a
//! script prints stays valid MLIR.

use crate::ir::{
    Attr, Builder, EnumDef, Ir, Op, OpDef, Type, Value, Verdict, is, kind, op, require,
};
use crate::target::Target;

pub static OPS: &[&OpDef] = &[Dot::DEF, Lap::DEF];
pub static ENUMS: &[&EnumDef] = &[];

op! {
    /// Adds to each 32-bit lane of `acc` the products of the narrow lanes of `lhs` and `rhs` that
    /// lie in the same 32 bits. Factors are signed, but for `lhs` if `unsigned_lhs`. Sums wrap.
    ///
    /// With `bf16` factors the sums are `f32`, later lanes come first, and denormals count as zero.
    Dot "machine.dot" {
        operands { acc: One(is::VECTOR), lhs: One(is::VECTOR), rhs: One(is::VECTOR) }
        optional { unsigned_lhs: kind::Unit }
        inferred { result: One(is::VECTOR) }
        traits: PURE,
        infer: |ir, spec| Some(ir.types(spec.group("acc"))),
        verify: verify_dot,
    }
}

op! {
    /// Tells the profiler that the time from here on belongs to `section`.
    Lap "machine.lap" {
        attributes { section: kind::I64 }
        traits: ,
    }
}

impl Dot {
    pub fn create(
        b: &mut Builder,
        acc: Value,
        [lhs, rhs]: [Value; 2],
        unsigned_lhs: bool,
    ) -> Value {
        let dot = Self::build(b, acc, lhs, rhs);
        b.set_attr(dot, "unsigned_lhs", unsigned_lhs.then_some(Attr::Unit));
        dot.result(b)
    }

    /// How many products of `element`s go into one lane.
    pub fn group(element: Type) -> usize {
        if element == Type::I8 { 4 } else { 2 }
    }
}

fn verify_dot(ir: &Ir, op: Op) -> Verdict {
    let (acc, factor) = (ir.ty(Dot(op).acc(ir)), ir.ty(Dot(op).lhs(ir)));
    let expected = |element: Type| {
        let sum = if element.is_float() { Type::F32 } else { Type::I32 };
        let lanes = acc.element_count().filter(|_| acc.rank() == 1 && acc.element() == sum)?;
        Some(Type::vector(&[lanes * Dot::group(element) as i64], element))
    };
    require!(
        [Type::I8, Type::I16, Type::BF16].map(expected).contains(&Some(factor))
            && ir.ty(Dot(op).rhs(ir)) == factor,
        "needs a 1-D vector of i32 and two equally large ones of i8 or i16, or of f32 and bf16"
    );
    Ok(())
}

/// One of the [`Dot`]s that a target has an instruction for.
#[derive(Clone, Copy)]
pub struct DotForm {
    pub element: Type,
    pub unsigned_lhs: bool,
}

impl DotForm {
    /// The one for a sum of `terms` products of `bf16`s, in a function that [allows](FLUSH) it.
    pub fn of_floats(ir: &Ir, target: &Target, factors: [Type; 2], terms: usize) -> Option<Self> {
        (may_flush(ir)
            && target.has("avx512bf16")
            && factors == [Type::BF16; 2]
            && terms.is_multiple_of(2))
        .then_some(Self { element: Type::BF16, unsigned_lhs: false })
    }

    /// The best one for a sum of `terms` products. Each factor comes with whether it is signed, an
    /// unsigned one first. A signed byte may be given an unsigned form, for the caller to correct.
    pub fn best(target: &Target, factors: [(Type, bool); 2], terms: usize) -> Option<Self> {
        let [(left, left_signed), (right, right_signed)] = factors;
        if [left, right] == [Type::I8; 2] && right_signed && terms.is_multiple_of(4) {
            let unsigned_lhs = target.has("avx512vnni") || target.has("avxvnni");
            if unsigned_lhs || left_signed && target.has("dotprod") {
                return Some(Self { element: Type::I8, unsigned_lhs });
            }
        }
        let fits = |&(element, signed): &(Type, bool)| {
            element == Type::I8 || element == Type::I16 && signed
        };
        (target.has("avx2") && factors.iter().all(fits) && terms.is_multiple_of(2))
            .then_some(Self { element: Type::I16, unsigned_lhs: false })
    }
}

/// The attribute of the ops by which a guard tests something. Such an assertion has a whole message.
pub const GUARD: &str = "lanecraft.guard";

/// The attribute of a function that lowering has made of a loop nest.
pub const KERNEL: &str = "lanecraft.kernel";

/// The attribute of a function whose dot products may take denormals for zero.
pub const FLUSH: &str = "lanecraft.flush_denormals";

pub fn may_flush(function: &Ir) -> bool {
    function.attr(function.root(), FLUSH).and_then(Attr::as_bool) == Some(true)
}

const NONTEMPORAL: &str = "lanecraft.nontemporal";

/// Marks a write as non-temporal. Its address must be aligned to a cache line.
///
/// On a loop, it marks all its stores, which are then shifted to aligned addresses, so that some
/// lanes are written a trip late. Each must go on where it ended on the last trip, and nothing else
/// in the loop may touch what it writes. Few verbs keep all that true, so the function is finished.
pub fn set_nontemporal(ir: &mut Ir, op: Op) {
    ir.set_attr(op, NONTEMPORAL, Attr::Unit);
    set_finished(ir);
}

/// Whether a write or a loop is marked as non-temporal.
pub fn is_nontemporal(ir: &Ir, op: Op) -> bool {
    ir.attr(op, NONTEMPORAL).is_some()
}

const FINISHED: &str = "lanecraft.finished";

/// Says that the finishing script is to leave `function` alone.
pub fn set_finished(function: &mut Ir) {
    function.set_attr(function.root(), FINISHED, Attr::Unit);
}

pub fn is_finished(function: &Ir) -> bool {
    function.attr(function.root(), FINISHED).is_some()
}
