//! The table of named ops. A row is a name, a body and indexing maps.

use super::generic::tensor_types;
use super::notation::{Notation, WindowSteps};
use super::recipe::Function::{self, *};
use super::recipe::Recipe::*;
use super::structured::Indexing::{self, Computed, Declared, Pointwise};
use super::verify::{
    verify_contract, verify_elementwise, verify_fill, verify_matmul, verify_structured,
    verify_window,
};
use super::{Cast, Generic, Structure, Structured, Yield, complete};
use crate::dialects::interfaces::Destination;
use crate::ir::kind::{ArrayOf, Map};
use crate::ir::{
    AffineMap, Arity, AttrSpec, Attrs, Builder, Group, Ir, Op, OpDef, OpSpec, Presence, Traits,
    Value, is,
};

const fn letters(notation: &'static str) -> Indexing {
    Indexing::Letters(Notation(notation))
}

fn identities(ir: &Ir, op: Op) -> Vec<AffineMap> {
    let rank = ir.operands(op).last().map_or(0, |&init| ir.ty(init).rank());
    vec![AffineMap::identity(rank); ir.operands(op).len()]
}

const CAST: AttrSpec = AttrSpec::new::<Cast>("cast", Presence::Optional);
const MAPS: AttrSpec = AttrSpec::new::<ArrayOf<Map>>("indexing_maps", Presence::Optional);
const REQUIRED_MAPS: AttrSpec = AttrSpec { presence: Presence::Required, ..MAPS };
const KIND: AttrSpec = AttrSpec::new::<Function>("kind", Presence::Required);
const STRIDES: AttrSpec = AttrSpec::new::<WindowSteps>("strides", Presence::Optional);
const DILATIONS: AttrSpec = AttrSpec::new::<WindowSteps>("dilations", Presence::Optional);

/// What all rows share.
const ROW: OpDef = OpDef {
    operands: &[
        Group { name: "inputs", arity: Arity::Many, constraint: is::ANY.read() },
        Group { name: "outputs", arity: Arity::Many, constraint: is::SHAPED.read().written() },
    ],
    results: &[Group { name: "result_tensors", arity: Arity::Many, constraint: is::TENSOR }],
    regions: Generic::REGIONS,
    traits: Traits::KNOWN_EFFECTS.union(Traits::SINGLE_BLOCK).union(Traits::LOOP),
    format: Some("@linalg_named"),
    ..OpDef::named("")
};

/// Rows come in families that share a verifier and attributes.
macro_rules! table {
    ($($verify:ident $attributes:tt { $($row:ident $name:literal $recipe:expr, $indexing:expr;)* })*) => {
        $($(
            #[doc = concat!("`linalg.", $name, "`.")]
            pub static $row: OpDef = OpDef {
                name: concat!("linalg.", $name),
                attributes: &$attributes,
                verify: Some($verify),
                interfaces: &[
                    &Structure { indexing: $indexing, recipe: Some($recipe) },
                    &Destination { group: "outputs" },
                ],
                ..ROW
            };
        )*)*

        pub static OPS: &[&OpDef] = &[
            Generic::DEF,
            Yield::DEF,
            super::Index::DEF,
            super::Map::DEF,
            super::Reduce::DEF,
            super::Transpose::DEF,
            super::Broadcast::DEF,
            super::Pack::DEF,
            super::Unpack::DEF,
            super::Softmax::DEF,
            super::WinogradFilterTransform::DEF,
            super::WinogradInputTransform::DEF,
            super::WinogradOutputTransform::DEF,
            $($(&$row,)*)*
        ];
    };
}

table! {
    verify_fill [] { FILL "fill" Forward, Pointwise; }
    verify_structured [CAST] { COPY "copy" Convert, Pointwise; }
    verify_structured [] {
        EXP "exp" Apply(Exp), Pointwise;
        LOG "log" Apply(Log), Pointwise;
        ABS "abs" Apply(Abs), Pointwise;
        CEIL "ceil" Apply(Ceil), Pointwise;
        FLOOR "floor" Apply(Floor), Pointwise;
        NEGF "negf" Apply(Negf), Pointwise;
        RECIPROCAL "reciprocal" Apply(Reciprocal), Pointwise;
        ROUND "round" Apply(Round), Pointwise;
        SQRT "sqrt" Apply(Sqrt), Pointwise;
        RSQRT "rsqrt" Apply(Rsqrt), Pointwise;
        SQUARE "square" Apply(Square), Pointwise;
        TANH "tanh" Apply(Tanh), Pointwise;
        ERF "erf" Apply(Erf), Pointwise;
        ADD "add" Apply(Add), Pointwise;
        SUB "sub" Apply(Sub), Pointwise;
        MUL "mul" Apply(Mul), Pointwise;
        DIV "div" Apply(Div), Pointwise;
        DIV_UNSIGNED "div_unsigned" Apply(DivUnsigned), Pointwise;
        MAX "max" Apply(MaxSigned), Pointwise;
        MIN "min" Apply(MinSigned), Pointwise;
        POWF "powf" Apply(Powf), Pointwise;
        SELECT "select" Apply(Select), Pointwise;
        FILL_RNG_2D "fill_rng_2d" Random, letters("mn: , , , mn");
    }
    verify_elementwise [KIND, MAPS] { ELEMENTWISE "elementwise" ApplyKind, Computed(identities); }
    verify_matmul [MAPS, CAST] {
        MATMUL "matmul" MultiplyAdd, letters("mnk: mk, kn, mn");
        BATCH_MATMUL "batch_matmul" MultiplyAdd, letters("bmnk: bmk, bkn, bmn");
        BATCH_REDUCE_MATMUL "batch_reduce_matmul" MultiplyAdd, letters("bmnk: bmk, bkn, mn");
    }
    verify_structured [] {
        DOT "dot" MultiplyAdd, letters("k: k, k, ");
        MATVEC "matvec" MultiplyAdd, letters("mk: mk, k, m");
        VECMAT "vecmat" MultiplyAdd, letters("nk: k, kn, n");
        BATCH_MATVEC "batch_matvec" MultiplyAdd, letters("bmk: bmk, bk, bm");
        BATCH_VECMAT "batch_vecmat" MultiplyAdd, letters("bnk: bk, bkn, bn");
        MMT4D "mmt4d" MultiplyAdd, letters("mnkijl: mkil, nkjl, mnij");
        BATCH_MMT4D "batch_mmt4d" MultiplyAdd, letters("bmnkijl: bmkil, bnkjl, bmnij");
        QUANTIZED_MATMUL "quantized_matmul" Quantized, letters("mnk: mk, kn, , , mn");
        QUANTIZED_BATCH_MATMUL "quantized_batch_matmul" Quantized, letters("bmnk: bmk, bkn, , , bmn");
        CONV_1D "conv_1d" MultiplyAdd, letters("wW: w, W, w");
        CONV_2D "conv_2d" MultiplyAdd, letters("hwHW: hw, HW, hw");
        CONV_3D "conv_3d" MultiplyAdd, letters("dhwDHW: dhw, DHW, dhw");
    }
    verify_contract [REQUIRED_MAPS, CAST] { CONTRACT "contract" MultiplyAdd, Declared; }
    verify_window [STRIDES, DILATIONS] {
        CONV_1D_NWC_WCF "conv_1d_nwc_wcf" MultiplyAdd, letters("nwfWc: nwc, Wcf, nwf");
        CONV_1D_NCW_FCW "conv_1d_ncw_fcw" MultiplyAdd, letters("nfwcW: ncw, fcW, nfw");
        CONV_2D_NHWC_HWCF "conv_2d_nhwc_hwcf" MultiplyAdd, letters("nhwfHWc: nhwc, HWcf, nhwf");
        CONV_2D_NHWC_FHWC "conv_2d_nhwc_fhwc" MultiplyAdd, letters("nhwfHWc: nhwc, fHWc, nhwf");
        CONV_2D_NHWC_HWCF_Q "conv_2d_nhwc_hwcf_q" Quantized, letters("nhwfHWc: nhwc, HWcf, , , nhwf");
        CONV_2D_NHWC_FHWC_Q "conv_2d_nhwc_fhwc_q" Quantized, letters("nhwfHWc: nhwc, fHWc, , , nhwf");
        CONV_2D_NCHW_FCHW_Q "conv_2d_nchw_fchw_q" Quantized, letters("nfhwcHW: nchw, fcHW, , , nfhw");
        CONV_2D_NCHW_FCHW "conv_2d_nchw_fchw" MultiplyAdd, letters("nfhwcHW: nchw, fcHW, nfhw");
        CONV_2D_NGCHW_FGCHW "conv_2d_ngchw_fgchw" MultiplyAdd, letters("ngfhwcHW: ngchw, fgcHW, ngfhw");
        CONV_2D_NGCHW_GFCHW "conv_2d_ngchw_gfchw" MultiplyAdd, letters("ngfhwcHW: ngchw, gfcHW, ngfhw");
        CONV_2D_NHWGC_GFHWC "conv_2d_nhwgc_gfhwc" MultiplyAdd, letters("nhwgfHWc: nhwgc, gfHWc, nhwgf");
        CONV_2D_NHWGC_GFHWC_Q "conv_2d_nhwgc_gfhwc_q" Quantized, letters("nhwgfHWc: nhwgc, gfHWc, , , nhwgf");
        CONV_2D_NGCHW_GFCHW_Q "conv_2d_ngchw_gfchw_q" Quantized, letters("ngfhwcHW: ngchw, gfcHW, , , ngfhw");
        CONV_3D_NDHWC_DHWCF "conv_3d_ndhwc_dhwcf" MultiplyAdd, letters("ndhwfDHWc: ndhwc, DHWcf, ndhwf");
        CONV_3D_NDHWC_DHWCF_Q "conv_3d_ndhwc_dhwcf_q" Quantized, letters("ndhwfDHWc: ndhwc, DHWcf, , , ndhwf");
        CONV_3D_NCDHW_FCDHW "conv_3d_ncdhw_fcdhw" MultiplyAdd, letters("nfdhwcDHW: ncdhw, fcDHW, nfdhw");
        DEPTHWISE_CONV_1D_NWC_WC "depthwise_conv_1d_nwc_wc" MultiplyAdd, letters("nwcW: nwc, Wc, nwc");
        DEPTHWISE_CONV_1D_NCW_CW "depthwise_conv_1d_ncw_cw" MultiplyAdd, letters("nwcW: ncw, cW, ncw");
        DEPTHWISE_CONV_1D_NWC_WCM "depthwise_conv_1d_nwc_wcm" MultiplyAdd, letters("nwcmW: nwc, Wcm, nwcm");
        DEPTHWISE_CONV_2D_NHWC_HWC "depthwise_conv_2d_nhwc_hwc" MultiplyAdd, letters("nhwcHW: nhwc, HWc, nhwc");
        DEPTHWISE_CONV_2D_NCHW_CHW "depthwise_conv_2d_nchw_chw" MultiplyAdd, letters("nhwcHW: nchw, cHW, nchw");
        DEPTHWISE_CONV_2D_NHWC_HWC_Q "depthwise_conv_2d_nhwc_hwc_q" Quantized, letters("nhwcHW: nhwc, HWc, , , nhwc");
        DEPTHWISE_CONV_2D_NHWC_HWCM "depthwise_conv_2d_nhwc_hwcm" MultiplyAdd, letters("nhwcmHW: nhwc, HWcm, nhwcm");
        DEPTHWISE_CONV_2D_NHWC_HWCM_Q "depthwise_conv_2d_nhwc_hwcm_q" Quantized, letters("nhwcmHW: nhwc, HWcm, , , nhwcm");
        DEPTHWISE_CONV_3D_NDHWC_DHWC "depthwise_conv_3d_ndhwc_dhwc" MultiplyAdd, letters("ndhwDHWc: ndhwc, DHWc, ndhwc");
        DEPTHWISE_CONV_3D_NCDHW_CDHW "depthwise_conv_3d_ncdhw_cdhw" MultiplyAdd, letters("ndhwDHWc: ncdhw, cDHW, ncdhw");
        DEPTHWISE_CONV_3D_NDHWC_DHWCM "depthwise_conv_3d_ndhwc_dhwcm" MultiplyAdd, letters("ndhwmDHWc: ndhwc, DHWcm, ndhwcm");
        POOLING_NHWC_SUM "pooling_nhwc_sum" Pool(Add), letters("nhwcHW: nhwc, HW, nhwc");
        POOLING_NCHW_SUM "pooling_nchw_sum" Pool(Add), letters("nchwHW: nchw, HW, nchw");
        POOLING_NHWC_MAX "pooling_nhwc_max" Pool(MaxSigned), letters("nhwcHW: nhwc, HW, nhwc");
        POOLING_NHWC_MAX_UNSIGNED "pooling_nhwc_max_unsigned" Pool(MaxUnsigned), letters("nhwcHW: nhwc, HW, nhwc");
        POOLING_NCHW_MAX "pooling_nchw_max" Pool(MaxSigned), letters("nchwHW: nchw, HW, nchw");
        POOLING_NHWC_MIN "pooling_nhwc_min" Pool(MinSigned), letters("nhwcHW: nhwc, HW, nhwc");
        POOLING_NHWC_MIN_UNSIGNED "pooling_nhwc_min_unsigned" Pool(MinUnsigned), letters("nhwcHW: nhwc, HW, nhwc");
        POOLING_NWC_SUM "pooling_nwc_sum" Pool(Add), letters("nwcW: nwc, W, nwc");
        POOLING_NCW_SUM "pooling_ncw_sum" Pool(Add), letters("ncwW: ncw, W, ncw");
        POOLING_NWC_MAX "pooling_nwc_max" Pool(MaxSigned), letters("nwcW: nwc, W, nwc");
        POOLING_NWC_MAX_UNSIGNED "pooling_nwc_max_unsigned" Pool(MaxUnsigned), letters("nwcW: nwc, W, nwc");
        POOLING_NCW_MAX "pooling_ncw_max" Pool(MaxSigned), letters("ncwW: ncw, W, ncw");
        POOLING_NWC_MIN "pooling_nwc_min" Pool(MinSigned), letters("nwcW: nwc, W, nwc");
        POOLING_NWC_MIN_UNSIGNED "pooling_nwc_min_unsigned" Pool(MinUnsigned), letters("nwcW: nwc, W, nwc");
        POOLING_NDHWC_SUM "pooling_ndhwc_sum" Pool(Add), letters("ndhwcDHW: ndhwc, DHW, ndhwc");
        POOLING_NDHWC_MAX "pooling_ndhwc_max" Pool(MaxSigned), letters("ndhwcDHW: ndhwc, DHW, ndhwc");
        POOLING_NDHWC_MIN "pooling_ndhwc_min" Pool(MinSigned), letters("ndhwcDHW: ndhwc, DHW, ndhwc");
    }
}

/// Creates the op of a row, with its body. It fails, and leaves an op without one for the
/// transaction to undo, if the row has no meaning for these operands.
pub fn named(
    b: &mut Builder,
    row: &'static OpDef,
    inputs: &[Value],
    init: Value,
    attrs: Attrs,
) -> Result<Structured, String> {
    let results = tensor_types(b, &[init]);
    let spec = OpSpec::new(row).operands(inputs).operands(&[init]).results(&results);
    let op = Structured(b.op(OpSpec { attrs, ..spec }));
    complete(b, op).map(|()| op)
}

/// Sets each element of a tensor or memref to `value`.
pub fn fill(b: &mut Builder, value: Value, init: Value) -> Structured {
    named(b, &FILL, &[value], init, Attrs::default()).expect("forwarding an element cannot fail")
}

/// Copies a tensor or memref into another with the same sizes and element type.
pub fn copy(b: &mut Builder, source: Value, init: Value) -> Structured {
    named(b, &COPY, &[source], init, Attrs::default()).expect("the element types are equal")
}

/// Whether `def` is a row of the table, which [`named`] can create.
pub fn is_row(def: &OpDef) -> bool {
    def.format == ROW.format
}
