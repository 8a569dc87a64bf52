//! Ops that address a buffer's elements in another way.

use super::layout::{STRIDED, has_identity_layout};
use super::{collapsed_type, expanded_type, is_collapsible, subview_type, transposed_type};
use crate::dialects::interfaces::{Size, Sizes};
use crate::dialects::shaped::{
    self, Reassociation, Slice, Sliced, compatible, conversion, same_element, same_type,
};
use crate::ir::{DYNAMIC, Folded, Ir, Mixed, Mixeds, Op, Type, Verdict, is, kind, op, require};

op! {
    /// A slice of `source`. The result may leave out unit dims.
    SubView "memref.subview" {
        operands {
            source: One(STRIDED),
            offsets: Many(is::INDEX),
            sizes: Many(is::INDEX),
            strides: Many(is::INDEX),
        }
        attributes {
            static_offsets: kind::I64s,
            static_sizes: kind::I64s,
            static_strides: kind::I64s,
        }
        results { result: One(STRIDED) }
        traits: KNOWN_EFFECTS | VIEW,
        interfaces: [Sliced, Sizes(shaped::slice_size)],
        format: "$source mixed($offsets, $static_offsets) mixed($sizes, $static_sizes) \
                 mixed($strides, $static_strides) attr-dict `:` type($source) `to` type($result)",
        verify: verify_subview,
        fold: |ir, op| {
            let ((from, to), source) = (conversion(ir, op), SubView(op).source(ir));
            (from == to && Slice::of(ir, op).is_all_of(ir, source)).then_some(Folded::Value(source))
        },
    }

    /// The buffer of `source` under a new offset, sizes and strides, counted from its start.
    ReinterpretCast "memref.reinterpret_cast" {
        operands {
            source: One(is::ANY_MEMREF),
            offsets: Many(is::INDEX),
            sizes: Many(is::INDEX),
            strides: Many(is::INDEX),
        }
        attributes {
            static_offsets: kind::I64s,
            static_sizes: kind::I64s,
            static_strides: kind::I64s,
        }
        results { result: One(STRIDED) }
        traits: PURE | VIEW,
        interfaces: [Sliced, Sizes(|ir, op, _, dim| Some(Size::Is(Slice::of(ir, op).sizes[dim])))],
        format: "$source `to` `offset` `:` mixed($offsets, $static_offsets) `,` \
                 `sizes` `:` mixed($sizes, $static_sizes) `,` `strides` \
                 `:` mixed($strides, $static_strides) \
                 attr-dict `:` type($source) `to` type($result)",
        verify: verify_reinterpret,
    }

    /// A dense buffer under the sizes that `shape` holds.
    Reshape "memref.reshape" {
        operands { source: One(is::ANY_MEMREF), shape: One(is::MEMREF.read()) }
        results { result: One(is::ANY_MEMREF) }
        traits: KNOWN_EFFECTS | VIEW,
        format: "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
        verify: |ir, op| dense_pair(ir, op).and(shaped::verify_shape_operand(ir, op)),
    }

    /// Splits dims.
    ExpandShape "memref.expand_shape" {
        operands { src: One(STRIDED), output_shape: Many(is::INDEX) }
        attributes { reassociation: Reassociation, static_output_shape: kind::I64s }
        results { result: One(STRIDED) }
        traits: KNOWN_EFFECTS | VIEW,
        interfaces: [Sizes(shaped::expanded_size)],
        format: "$src $reassociation `output_shape` mixed($output_shape, $static_output_shape) \
                 attr-dict `:` type($src) `into` type($result)",
        verify: |ir, op| {
            let (from, to) = conversion(ir, op);
            shaped::verify_groups(ir, op, to, from)?;
            shaped::verify_output_shape(ir, op)?;
            same_type(
                "its result",
                expanded_type(from, &ExpandShape(op).reassociation(ir), to.shape()),
                to,
            )
        },
        fold: shaped::fold_reshape,
    }

    /// Merges runs of contiguous dims.
    CollapseShape "memref.collapse_shape" {
        operands { src: One(STRIDED) }
        attributes { reassociation: Reassociation }
        results { result: One(STRIDED) }
        traits: KNOWN_EFFECTS | VIEW,
        interfaces: [Sizes(shaped::collapsed_size)],
        format: "$src $reassociation attr-dict `:` type($src) `into` type($result)",
        verify: |ir, op| {
            let ((from, to), groups) = (conversion(ir, op), CollapseShape(op).reassociation(ir));
            shaped::verify_groups(ir, op, from, to)?;
            require!(
                is_collapsible(from, &groups) != Some(false),
                "merges dims of {from} that are not contiguous"
            );
            same_type("its result", collapsed_type(from, &groups), to)
        },
        fold: shaped::fold_reshape,
    }

    /// The same elements with the dims in another order.
    Transpose "memref.transpose" {
        operands { source: One(STRIDED) }
        attributes { permutation: kind::Map }
        results { result: One(STRIDED) }
        traits: PURE | VIEW,
        interfaces: [Sizes(|ir, op, _, dim| {
            let along = Transpose(op).permutation(ir).results()[dim].as_dim()?;
            Some(Size::SameAs(Transpose(op).source(ir), along))
        })],
        format: "$source @bare_permutation attr-dict `:` type($source) `to` type($result)",
        verify: verify_transpose,
    }

    /// A buffer of bytes, from `byte_shift` on, as a dense memref of any element type.
    View "memref.view" {
        operands { source: One(is::MEMREF), byte_shift: One(is::INDEX), sizes: Many(is::INDEX) }
        results { result: One(is::MEMREF) }
        traits: KNOWN_EFFECTS | VIEW,
        interfaces: [Sizes(|ir, op, result, dim| {
            shaped::listed_size(ir, result, &View(op).sizes(ir), dim)
        })],
        format: "$source `[` $byte_shift `]` `[` $sizes `]` attr-dict `:` type($source) \
                 `to` type($result)",
        verify: |ir, op| {
            let (from, to) = conversion(ir, op);
            require!(
                from.rank() == 1 && from.element() == Type::I8,
                "needs a 1-D source of i8, not {from}"
            );
            dense_pair(ir, op).and(same_space(from, to))?;
            shaped::verify_dynamic_sizes(to, &View(op).sizes(ir))
        },
    }
}

impl ExpandShape {
    pub fn mixed_output_shape(self, ir: &Ir) -> Mixeds {
        Mixed::join(&self.static_output_shape(ir), &self.output_shape(ir))
    }
}

fn same_space(from: Type, to: Type) -> Verdict {
    require!(from.space() == to.space(), "needs {from} and {to} to be in the same memory space");
    Ok(())
}

fn dense_pair(ir: &Ir, op: Op) -> Verdict {
    let (from, to) = conversion(ir, op);
    require!(
        has_identity_layout(from) && has_identity_layout(to),
        "needs {from} and {to} to have the identity layout"
    );
    Ok(())
}

/// The offset of a strided memref, and the size and stride of each dim.
fn addressing(ty: Type) -> Option<(i64, Vec<(i64, i64)>)> {
    let layout = ty.strided()?;
    Some((layout.offset, ty.shape().iter().copied().zip(layout.strides).collect()))
}

fn verify_subview(ir: &Ir, op: Op) -> Verdict {
    let (from, to) = conversion(ir, op);
    same_space(from, to)?;
    shaped::verify_slice(ir, op, from, to)?;
    let full = subview_type(from, &Slice::of(ir, op), &(0..from.rank()).collect::<Vec<_>>());
    let fits =
        addressing(full).zip(addressing(to)).is_some_and(|((offset, all), (found, kept))| {
            let mut kept = kept.into_iter().peekable();
            let matched = all.into_iter().all(|dim| kept.next_if_eq(&dim).is_some() || dim.0 == 1);
            offset == found && matched && kept.next().is_none()
        });
    require!(fits, "needs its result to have type {full}, less any unit dims, not {to}");
    Ok(())
}

fn verify_reinterpret(ir: &Ir, op: Op) -> Verdict {
    let (from, to) = conversion(ir, op);
    shaped::verify_lists(ir, op, [1, to.rank(), to.rank()])?;
    same_space(from, to).and(same_element(from, to))?;
    let (given, layout) = (Slice::of(ir, op), to.strided().ok_or("needs a strided result")?);
    let offset = [layout.offset];
    let claims = [("offset", &offset[..]), ("sizes", to.shape()), ("strides", &layout.strides)];
    for ((what, claimed), given) in claims.into_iter().zip(given.lists()) {
        let agree = claimed.iter().zip(Mixed::split(given).0).all(|(&claim, given)| {
            compatible(claim, given) && (given != DYNAMIC || claim == DYNAMIC)
        });
        require!(agree, "needs its result type {to} to agree with the {what} given");
    }
    Ok(())
}

fn verify_transpose(ir: &Ir, op: Op) -> Verdict {
    let ((from, to), map) = (conversion(ir, op), Transpose(op).permutation(ir));
    let order =
        map.projected_permutation().filter(|_| map.is_permutation() && map.dims() == from.rank());
    let expected = transposed_type(
        from,
        &order.ok_or_else(|| format!("needs a permutation of the dims of {from}"))?,
    );
    require!(
        addressing(expected) == addressing(to),
        "needs its result to have type {expected}, not {to}"
    );
    same_space(from, to).and(same_element(from, to))
}
