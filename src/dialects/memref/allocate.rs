//! Ops that make and release buffers.

use super::layout::has_identity_layout;
use crate::dialects::interfaces::Sizes;
use crate::dialects::shaped::{conversion, listed_size, same_element, verify_dynamic_sizes};
use crate::ir::{
    Attr, AttrKind, Builder, Constraint, DYNAMIC, Ir, Mixed, Op, Type, Value, Verdict, is, kind,
    op, require,
};

/// The alignment of the buffers that lanecraft makes: a cache line, and the widest register.
pub const ALIGNMENT: i64 = 64;

/// Holds an alignment in bytes.
pub struct Alignment;

impl AttrKind for Alignment {
    type Read = i64;
    type Write<'a> = i64;
    const SUMMARY: &str = "an i64 that is a power of two";

    fn read(attr: &Attr) -> Option<i64> {
        kind::I64::read(attr).filter(|&bytes| bytes > 0 && bytes.count_ones() == 1)
    }

    fn write(bytes: i64) -> Attr {
        Attr::i64(bytes)
    }
}

const ROW: Constraint = Constraint::new("a 1-D memref with the identity layout", |ty| {
    ty.is_memref() && ty.rank() == 1 && has_identity_layout(ty)
});
const FORMAT: &str =
    "`(` $dynamic_sizes `)` (`[` $symbol_operands^ `]`)? attr-dict `:` type($memref)";
const SIZES: Sizes =
    Sizes(|ir, op, result, dim| listed_size(ir, result, ir.operand_group(op, 0), dim));

op! {
    /// A new buffer on the heap.
    Alloc "memref.alloc" {
        operands { dynamic_sizes: Many(is::INDEX), symbol_operands: Many(is::INDEX) }
        optional { alignment: Alignment }
        results { memref: One(is::MEMREF) }
        traits: ALLOCATES,
        interfaces: [SIZES],
        format: FORMAT,
        verify: verify_allocation,
    }

    /// A new buffer on the stack, which lasts as long as the function or `memref.alloca_scope`.
    Alloca "memref.alloca" {
        operands { dynamic_sizes: Many(is::INDEX), symbol_operands: Many(is::INDEX) }
        optional { alignment: Alignment }
        results { memref: One(is::MEMREF) }
        traits: ALLOCATES,
        interfaces: [SIZES],
        format: FORMAT,
        verify: verify_allocation,
    }

    /// A buffer of another length that starts with the elements of `source`, which it frees.
    Realloc "memref.realloc" {
        operands { source: One(ROW.read().freed()), dynamic_result_size: Optional(is::INDEX) }
        optional { alignment: Alignment }
        results { result: One(ROW) }
        traits: ALLOCATES,
        interfaces: [Sizes(|ir, op, result, dim| {
            listed_size(ir, result, &ir.operands(op)[1..], dim)
        })],
        format: "$source (`(` $dynamic_result_size^ `)`)? attr-dict `:` type($source) \
                 `to` type($result)",
        verify: |ir, op| {
            let (from, to) = conversion(ir, op);
            require!(
                from.space() == to.space(),
                "needs {from} and {to} to be in the same memory space"
            );
            same_element(from, to)?;
            verify_dynamic_sizes(to, Realloc(op).dynamic_result_size(ir).as_slice())
        },
    }

    /// Frees a buffer from `memref.alloc`.
    Dealloc "memref.dealloc" {
        operands { memref: One(is::ANY_MEMREF.freed()) }
        traits: KNOWN_EFFECTS,
        format: "$memref attr-dict `:` type($memref)",
    }

    /// Runs its region, and then releases what that put on the stack.
    AllocaScope "memref.alloca_scope" {
        results { results: Many(is::ANY) }
        regions { body_region }
        traits: KNOWN_EFFECTS | SINGLE_BLOCK,
        format: "@arrow_results $body_region attr-dict",
        verify: |ir, op| {
            let body = ir.entry(AllocaScope(op).body_region(ir)).ok_or("needs a body")?;
            require!(ir.arguments(body).is_empty(), "needs a body with no arguments");
            let returned = ir.last_op(body).map(|last| ir.types(ir.operands(last)));
            require!(
                returned == Some(ir.types(ir.results(op))),
                "needs its body to return the types of its results"
            );
            Ok(())
        },
        terminator: AllocaScopeReturn::DEF,
    }

    /// Gives a `memref.alloca_scope` its results.
    AllocaScopeReturn "memref.alloca_scope.return" {
        operands { values: Many(is::ANY) }
        traits: PURE | TERMINATOR,
        parents: ["memref.alloca_scope"],
        format: "attr-dict ($values^ `:` type($values))?",
    }
}

/// A dense, aligned buffer on the heap. The caller frees it.
pub fn alloc(b: &mut Builder, sizes: &[Mixed], element: Type) -> Value {
    let (shape, dynamic) = Mixed::split(sizes);
    Alloc::aligned(b, &dynamic, Type::memref(&shape, element)).memref(b)
}

impl Alloc {
    pub fn aligned(b: &mut Builder, dynamic_sizes: &[Value], ty: Type) -> Self {
        let op = Self::build(b, dynamic_sizes, &[], ty);
        b.set_attr(op, "alignment", Alignment::write(ALIGNMENT));
        op
    }
}

impl Alloca {
    /// `ty` has a static shape.
    pub fn aligned(b: &mut Builder, ty: Type) -> Self {
        let op = Self::build(b, &[], &[], ty);
        b.set_attr(op, "alignment", Alignment::write(ALIGNMENT));
        op
    }
}

fn verify_allocation(ir: &Ir, op: Op) -> Verdict {
    let ty = ir.ty(ir.result(op));
    verify_dynamic_sizes(ty, ir.operand_group(op, 0))?;
    let needed = match ty.layout() {
        Some(Attr::Map(map)) => map.symbols(),
        Some(Attr::Strided(layout)) => {
            layout.strides.iter().chain([&layout.offset]).filter(|&&entry| entry == DYNAMIC).count()
        }
        _ => 0,
    };
    let given = ir.operand_group(op, 1).len();
    require!(given == needed, "needs {needed} symbols for the layout of {ty}, not {given}");
    Ok(())
}
