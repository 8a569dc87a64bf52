//! The `tm_tensor` dialect: the ops that torch-mlir leaves beside linalg, as no structured op says
//! what they do. `decompose` gives each its meaning.

mod verify;

use super::interfaces::Destination;
use crate::ir::{Attr, AttrKind, EnumDef, Ir, OpDef, Type, Value, is, kind, op};

pub static OPS: &[&OpDef] =
    &[Attention::DEF, Scan::DEF, Scatter::DEF, Sort::DEF, TopK::DEF, Yield::DEF];
pub static ENUMS: &[&EnumDef] = &[];

pub const DIALECT: &str = "tm_tensor";

/// Holds an `f64`.
pub struct Factor;

impl AttrKind for Factor {
    type Read = f64;
    type Write<'a> = f64;
    const SUMMARY: &str = "an f64";

    fn read(attr: &Attr) -> Option<f64> {
        let Attr::Float(bits, ty) = attr else { return None };
        (*ty == Type::F64).then(|| f64::from_bits(*bits as u64))
    }

    fn write(value: f64) -> Attr {
        Attr::Float(value.to_bits().into(), Type::F64)
    }
}

/// The format that all share, between an op's own `head` and its `region`.
macro_rules! destination_style {
    ($head:literal, $region:literal) => {
        concat!(
            $head,
            " attr-dict (`ins` `(` $inputs^ `:` type($inputs) `)`)? \
             `outs` `(` $outputs `:` type($outputs) `)` ",
            $region,
            " (`->` type($results)^)?"
        )
    };
}

op! {
    /// `softmax(scale * query * key^T + mask) * value`, for each index of the leading dims. A mask
    /// of `i1` says which keys take part. The default scale is `1 / sqrt` of the query's last size.
    Attention "tm_tensor.attention" {
        operands { inputs: Many(is::TENSOR.read()), outputs: Many(is::TENSOR.written()) }
        optional { scale: Factor }
        results { results: Many(is::TENSOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [Destination { group: "outputs" }],
        format: destination_style!("@properties", ""),
        verify: verify::attention,
    }

    /// The running totals along one dim, and the last of them. The region takes the total so far
    /// and an element. An exclusive scan starts from the second output, and lags by one element.
    Scan "tm_tensor.scan" {
        operands { inputs: Many(is::TENSOR.read()), outputs: Many(is::TENSOR.read().written()) }
        attributes { dimension: kind::I64, inclusive: kind::Bool }
        results { results: Many(is::TENSOR) }
        regions { region }
        traits: KNOWN_EFFECTS | LOOP | SINGLE_BLOCK,
        interfaces: [Destination { group: "outputs" }],
        format: destination_style!(
            "`dimension` `(` $dimension `)` `inclusive` `(` $inclusive `)`", "$region"
        ),
        verify: verify::scan,
    }

    /// Combines slice `n` of the first input into the output, at the place that row `n` of the
    /// second gives in the dims of `dimension_map`. The region takes the new and the old element.
    Scatter "tm_tensor.scatter" {
        operands { inputs: Many(is::TENSOR.read()), outputs: Many(is::TENSOR.read().written()) }
        attributes { dimension_map: kind::I64s }
        optional { unique_indices: kind::Bool }
        results { results: Many(is::TENSOR) }
        regions { region }
        traits: KNOWN_EFFECTS | LOOP | SINGLE_BLOCK,
        interfaces: [Destination { group: "outputs" }],
        format: destination_style!("@scatter_head", "$region"),
        verify: verify::scatter,
    }

    /// Reorders all outputs alike along one dim. The region takes two elements of each, and says
    /// whether the first belong before the second.
    Sort "tm_tensor.sort" {
        operands { inputs: Many(is::TENSOR.read()), outputs: Many(is::TENSOR.read().written()) }
        attributes { dimension: kind::I64 }
        results { results: Many(is::TENSOR) }
        regions { region }
        traits: KNOWN_EFFECTS | LOOP | SINGLE_BLOCK,
        interfaces: [Destination { group: "outputs" }],
        format: destination_style!("`dimension` `(` $dimension `)`", "$region"),
        verify: verify::sort,
    }

    /// Merges the input into the outputs, which hold the best values along one dim, in order, and
    /// their indices. The region says whether one value is better than another, and of two equal
    /// ones the lower index wins. The indices are positions, unless a second input gives them.
    TopK "tm_tensor.topk" {
        operands { inputs: Many(is::TENSOR.read()), outputs: Many(is::TENSOR.read().written()) }
        attributes { dimension: kind::I64 }
        results { results: Many(is::TENSOR) }
        regions { region }
        traits: KNOWN_EFFECTS | LOOP | SINGLE_BLOCK,
        interfaces: [Destination { group: "outputs" }],
        format: destination_style!("`dimension` `(` $dimension `)`", "$region"),
        verify: verify::top_k,
    }

    Yield "tm_tensor.yield" {
        operands { operands: Many(is::ANY) }
        traits: PURE | TERMINATOR,
        parents: ["tm_tensor.scan", "tm_tensor.scatter", "tm_tensor.sort", "tm_tensor.topk"],
        format: "attr-dict ($operands^ `:` type($operands))?",
    }
}

impl Attention {
    pub fn mask(self, ir: &Ir) -> Option<Value> {
        self.inputs(ir).get(3).copied()
    }
}
