//! Ops that give a tensor's elements another type.

use crate::dialects::interfaces::Sizes;
use crate::dialects::shaped::{
    self, Reassociation, SIZES_OF_SOURCE, conversion, same_element, same_shape,
};
use crate::ir::{Constraint, Ir, Mixed, Mixeds, Op, Verdict, is, kind, op, require};

const NUMBERS: Constraint = Constraint::new("a tensor of integers or floats", |ty| {
    ty.is_tensor() && (ty.element().is_integer() || ty.element().is_float())
});

op! {
    /// Adds or drops what the type says about the shape.
    Cast "tensor.cast" {
        operands { source: One(is::ANY_TENSOR) }
        results { dest: One(is::ANY_TENSOR) }
        traits: KNOWN_EFFECTS | VIEW,
        interfaces: [SIZES_OF_SOURCE],
        format: "$source attr-dict `:` type($source) `to` type($dest)",
        verify: |ir, op| {
            let (from, to) = conversion(ir, op);
            same_element(from, to).and(same_shape(from, to))
        },
        fold: shaped::fold_cast,
    }

    /// Reads the bits of each element as another type of the same width.
    Bitcast "tensor.bitcast" {
        operands { source: One(NUMBERS.read()) }
        results { dest: One(NUMBERS) }
        traits: PURE,
        interfaces: [SIZES_OF_SOURCE],
        format: "$source attr-dict `:` type($source) `to` type($dest)",
        verify: |ir, op| {
            let (from, to) = conversion(ir, op);
            require!(
                from.element().bits() == to.element().bits(),
                "needs the elements of {from} and {to} to be equally wide"
            );
            same_shape(from, to)
        },
        fold: shaped::fold_cast,
    }

    /// The same elements in row-major order, under the sizes that `shape` holds.
    Reshape "tensor.reshape" {
        operands { source: One(is::ANY_TENSOR), shape: One(is::TENSOR.read()) }
        results { result: One(is::ANY_TENSOR) }
        traits: KNOWN_EFFECTS | VIEW,
        format: "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
        verify: verify_reshape,
    }

    /// Splits dims.
    ExpandShape "tensor.expand_shape" {
        operands { src: One(is::TENSOR), output_shape: Many(is::INDEX) }
        attributes { reassociation: Reassociation, static_output_shape: kind::I64s }
        results { result: One(is::TENSOR) }
        traits: KNOWN_EFFECTS | VIEW,
        interfaces: [Sizes(shaped::expanded_size)],
        format: "$src $reassociation `output_shape` mixed($output_shape, $static_output_shape) \
                 attr-dict `:` type($src) `into` type($result)",
        verify: |ir, op| {
            let (from, to) = conversion(ir, op);
            shaped::verify_output_shape(ir, op)?;
            shaped::verify_groups(ir, op, to, from)
        },
        fold: shaped::fold_reshape,
    }

    /// Merges runs of dims.
    CollapseShape "tensor.collapse_shape" {
        operands { src: One(is::TENSOR) }
        attributes { reassociation: Reassociation }
        results { result: One(is::TENSOR) }
        traits: PURE | VIEW,
        interfaces: [Sizes(shaped::collapsed_size)],
        format: "$src $reassociation attr-dict `:` type($src) `into` type($result)",
        verify: |ir, op| {
            let (from, to) = conversion(ir, op);
            shaped::verify_groups(ir, op, from, to)
        },
        fold: shaped::fold_reshape,
    }
}

impl ExpandShape {
    pub fn mixed_output_shape(self, ir: &Ir) -> Mixeds {
        Mixed::join(&self.static_output_shape(ir), &self.output_shape(ir))
    }
}

fn verify_reshape(ir: &Ir, op: Op) -> Verdict {
    let (from, to) = conversion(ir, op);
    if let (Some(before), Some(after)) = (from.element_count(), to.element_count()) {
        require!(before == after, "needs {from} and {to} to have equally many elements");
    }
    shaped::verify_shape_operand(ir, op)
}
