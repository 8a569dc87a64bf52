//! What to tell a user whose file has an op that lanecraft lacks.

/// The dialects of which only a few ops are known. Their others are kept as any foreign op is.
pub const PARTLY_KNOWN: [&str; 5] = ["transform", "llvm", "ml_program", "tm_tensor", "util"];

/// For a constant that a printer has left out.
pub const ELIDED: &str = "print the model again without `--mlir-elide-elementsattrs-if-larger` and \
    `--mlir-elide-resource-strings-if-larger`, or from Python with `large_elements_limit=None`";

/// Ops that are read as others, which mean the same here.
const SYNONYMS: &[(&str, &str)] = &[
    ("util.func", "func.func"),
    ("util.call", "func.call"),
    ("util.return", "func.return"),
    ("ml_program.func", "func.func"),
    ("ml_program.return", "func.return"),
];

/// Ops of earlier MLIR, and how MLIR 22 spells them.
const RENAMED: &[(&str, &str)] = &[
    ("arith.maxf", "`arith.maximumf`, or `arith.maxnumf` to ignore NaN"),
    ("arith.minf", "`arith.minimumf`, or `arith.minnumf` to ignore NaN"),
    ("bufferization.to_memref", "`bufferization.to_buffer %t : tensor<..> to memref<..>`"),
    ("linalg.elemwise_binary", "`linalg.elementwise kind=#linalg.elementwise_kind<add>`"),
    ("linalg.elemwise_unary", "`linalg.elementwise kind=#linalg.elementwise_kind<exp>`"),
    ("linalg.init_tensor", "`tensor.empty`"),
    ("linalg.pad_tensor", "`tensor.pad`"),
    ("linalg.tensor_collapse_shape", "`tensor.collapse_shape`"),
    ("linalg.tensor_expand_shape", "`tensor.expand_shape`"),
    (
        "linalg.matmul_transpose_a",
        "`linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, \
         affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]`",
    ),
    (
        "linalg.matmul_transpose_b",
        "`linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, \
         affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]`",
    ),
    (
        "linalg.batch_matmul_transpose_a",
        "`linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, k, m)>, \
         affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>]`",
    ),
    (
        "linalg.batch_matmul_transpose_b",
        "`linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, \
         affine_map<(b, m, n, k) -> (b, n, k)>, affine_map<(b, m, n, k) -> (b, m, n)>]`",
    ),
    ("linalg.matmul_unsigned", "`linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}`"),
    ("math.abs", "`math.absf`"),
    ("memref.buffer_cast", "`bufferization.to_buffer`"),
    ("memref.tensor_load", "`bufferization.to_tensor`"),
    ("memref.tensor_store", "`bufferization.materialize_in_destination %t in writable %m`"),
    ("scf.foreach_thread", "`scf.forall`"),
    ("tensor.pack", "`linalg.pack`"),
    ("tensor.unpack", "`linalg.unpack`"),
    ("transform.structured.tile", "`transform.structured.tile_using_for`"),
    ("transform.structured.tile_to_scf_for", "`transform.structured.tile_using_for`"),
    ("transform.structured.tile_to_forall_op", "`transform.structured.tile_using_forall`"),
    (
        "transform.structured.tile_reduction_using_scf",
        "`transform.structured.tile_reduction_using_for`",
    ),
    ("transform.get_closest_isolated_parent", "`transform.get_parent_op {isolated_from_above}`"),
    ("transform.loop.get_parent_for", "`transform.get_parent_op {op_name = \"scf.for\"}`"),
    ("transform.split_handles", "`transform.split_handle`"),
    ("vector.extractelement", "`vector.extract`"),
    ("vector.insertelement", "`vector.insert`"),
    ("vector.flat_transpose", "`vector.transpose`, between `vector.shape_cast`s"),
    ("vector.matrix_multiply", "`vector.contract`, between `vector.shape_cast`s"),
    ("vector.splat", "`vector.broadcast`"),
];

/// Ops whose custom form has changed, and how it ends now.
const RESPELT: &[(&str, &str)] = &[
    ("bufferization.to_tensor", "%m : memref<4xf32> to tensor<4xf32>"),
    ("bufferization.to_buffer", "%t : tensor<4xf32> to memref<4xf32>"),
    ("memref.expand_shape", "%m [[0, 1]] output_shape [2, 3] : memref<6xf32> into memref<2x3xf32>"),
    ("tensor.expand_shape", "%t [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>"),
    ("vector.extract", "%v[0] : f32 from vector<4xf32>"),
];

/// The dialects above ours, and the commands that lower them.
const LOWERINGS: &[(&[&str], &str)] = &[
    (
        &["torch", "torch_c"],
        "`iree-opt --torchdynamo-export-to-torch-backend-pipeline \
         --torch-backend-to-linalg-on-tensors-backend-pipeline`. For a model from ONNX, the first \
         flag is `--torch-onnx-to-torch-backend-pipeline`. `torch-mlir-opt` takes the same flags",
    ),
    (
        &["onnx"],
        "`iree-import-onnx model.onnx | iree-opt --torch-onnx-to-torch-backend-pipeline \
         --torch-backend-to-linalg-on-tensors-backend-pipeline`",
    ),
    (&["stablehlo", "chlo", "vhlo"], "`iree-opt --iree-stablehlo-input-transformation-pipeline`"),
    (
        &["tosa"],
        "`mlir-opt --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,\
         tosa-to-arith{include-apply-rescale},tosa-to-tensor,tosa-to-scf),canonicalize)'`",
    ),
    (&["quant"], "`mlir-opt --lower-quant-ops --strip-func-quant-types --canonicalize`"),
    (&["shape"], "`mlir-opt --shape-to-shape-lowering --convert-shape-to-std`"),
];

fn lookup(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}

/// The name of the op that the one called `name` is read as.
pub fn synonym(name: &str) -> Option<&'static str> {
    lookup(SYNONYMS, name)
}

/// What to write in place of the unknown op `name`, or how to lower it, if that is known.
pub fn replacement(name: &str) -> Option<String> {
    if let Some(new) = lookup(RENAMED, name) {
        return Some(format!("MLIR 22 spells it {new}"));
    }
    let (dialect, rest) = name.split_once('.')?;
    if dialect == super::transform::DIALECT {
        return super::transform::why_left_out(rest).map(String::from);
    }
    let (_, command) = LOWERINGS.iter().find(|row| row.0.contains(&dialect))?;
    Some(format!("lower `{dialect}` first, with {command}"))
}

/// How to run a program that has the foreign op `name`.
pub fn to_run(name: &str) -> String {
    replacement(name)
        .unwrap_or_else(|| "lower it first, to the ops that docs/input.md lists".into())
}

/// How the op `name` is written, if older files write it otherwise.
pub fn spelling(name: &str) -> Option<String> {
    lookup(RESPELT, name).map(|rest| format!("MLIR 22 writes it as `{name} {rest}`"))
}
