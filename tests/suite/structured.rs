//! Linalg ops that both lanecraft and MLIR reject.

use lanecraft::Module;

use crate::support::mlir_opt;

/// `$x` in a case stands for the argument `%x` with its type, and `@x` for that type.
const ARGUMENTS: [(&str, &str); 9] = [
    ("s", "f32"),
    ("z", "tensor<f32>"),
    ("v", "tensor<4xf32>"),
    ("w", "tensor<6xf32>"),
    ("d", "tensor<?xf32>"),
    ("i", "tensor<4xi32>"),
    ("m", "tensor<4x4xf32>"),
    ("p", "tensor<2x3xf32>"),
    ("b", "memref<4xf32>"),
];

const COPY: &str = "{ ^bb0(%x: f32, %y: f32): linalg.yield %x : f32 }";

fn generic(maps: [&str; 2], operands: &str, body: &str, result: &str) -> String {
    let maps = maps.map(|map| format!("affine_map<{map}>")).join(", ");
    let traits = format!(r#"{{indexing_maps = [{maps}], iterator_types = ["parallel"]}}"#);
    format!("linalg.generic {traits} {operands} {body} {result}")
}

fn with_maps(op: &str, results: [&str; 3], operands: &str) -> String {
    let maps = results.map(|results| format!("affine_map<(m, n, k) -> ({results})>")).join(", ");
    format!("linalg.{op} indexing_maps = [{maps}] {operands}")
}

fn cases() -> Vec<(String, &'static str)> {
    let (same, plain, square) =
        ("(i) -> (i)", "ins($v) outs($v)", "ins(%m, %m : @m, @m) outs($m) -> @m");
    let mut cases = vec![
        (generic([same; 2], "ins($w) outs($v)", COPY, "-> @v"), "to have size 6, not 4"),
        (generic(["(i) -> (i + 1)", same], plain, COPY, "-> @v"), "to have size 5, not 4"),
        (generic(["(i) -> (i - 1)", same], plain, COPY, "-> @v"), "below index 0"),
        (generic(["(i)[s] -> (i)", same], plain, COPY, "-> @v"), "symbols"),
        (generic(["(i, j) -> (i)", same], plain, COPY, "-> @v"), "has 2 dims"),
        (generic(["(i) -> (i, i)", same], plain, COPY, "-> @v"), "with 2 indices"),
        (generic(["(i) -> (i * 2)"; 2], plain, COPY, "-> @v"), "size of loop 0"),
        (generic([same; 2], "ins($b) outs($v)", COPY, "-> @v"), "cannot mix"),
        (generic([same; 2], plain, COPY, ""), "0 results for 1"),
        (generic([same; 2], plain, COPY, "-> @d"), "for an output of type"),
        (generic([same; 2], "ins($i) outs($v)", COPY, "-> @v"), "argument 0 to be i32"),
        (
            generic([same; 2], plain, "{ ^bb0(%x: f32, %y: f32): linalg.yield }", "-> @v"),
            "gives 0 values",
        ),
        (
            generic(
                [same; 2],
                plain,
                &COPY.replace("linalg.y", "%j = linalg.index 1 : index linalg.y"),
                "-> @v",
            ),
            "asks for loop 1",
        ),
        (with_maps("matmul", ["m, n", "k, n", "m, n"], square), "only transpose or broadcast"),
        (
            with_maps("matmul", ["m", "k, n", "m, n"], "ins(%v, %m : @v, @m) outs($m) -> @m"),
            "cannot leave",
        ),
        (with_maps("contract", ["m, k", "m, n", "m, n"], square), "only one input has"),
    ];
    let simple = [
        ("%j = linalg.index 0 : index", "must stand directly in"),
        ("linalg.fill ins($s) outs($i) -> @i", "f32"),
        ("linalg.fill ins($z) outs($v) -> @v", "cannot fill"),
        ("linalg.add ins($v) outs($v) -> @v", "takes 2 input(s)"),
        ("linalg.transpose permutation = [0]", "exactly one value"),
        ("linalg.exp ins($i) outs($i) -> @i", "cannot apply `exp`"),
        ("linalg.dot ins(%v, %w : @v, @w) outs($z) -> @z", "to have size 4, not 6"),
        ("linalg.conv_1d ins(%w, %v : @w, @v) outs($v) -> @v", "to have size 7, not 6"),
        ("linalg.map { math.exp } ins($d) outs($v)", "does not fit"),
        ("linalg.reduce { arith.addf } ins($m) outs($z) dimensions = [1, 0]", "rising order"),
        ("linalg.reduce { arith.addf } ins($m) outs($d) dimensions = [1]", "does not fit"),
        ("linalg.transpose ins($m) outs($m) permutation = [1, 1]", "a permutation"),
        ("linalg.broadcast ins($v) outs($m) dimensions = [2]", "distinct dims"),
        ("linalg.softmax dimension(1) ins($v) outs($v) -> @v", "lacks"),
        ("linalg.softmax dimension(0) ins($v) outs($w) -> @w", "cannot turn"),
        (
            "linalg.pack %v inner_dims_pos = [0] inner_tiles = [3] into %p : @v -> @p",
            "padding_value",
        ),
        (
            "linalg.pack %w inner_dims_pos = [1] inner_tiles = [3] into %p : @w -> @p",
            "inner_dims_pos",
        ),
        ("linalg.pack %w inner_dims_pos = [0] inner_tiles = [2] into %p : @w -> @p", "packed side"),
        ("linalg.unpack %p inner_dims_pos = [0] inner_tiles = [0] into %w : @p -> @w", "positive"),
    ];
    cases.extend(simple.map(|(op, message)| (op.into(), message)));
    cases
}

#[test]
fn invalid_ops_are_rejected() {
    let signature = ARGUMENTS.map(|(name, ty)| format!("%{name}: {ty}")).join(", ");
    for (mut op, message) in cases() {
        for (name, ty) in ARGUMENTS {
            op = op
                .replace(&format!("${name}"), &format!("%{name} : {ty}"))
                .replace(&format!("@{name}"), ty);
        }
        let text = format!("func.func @f({signature}) {{\n  {op}\n  return\n}}");
        let error = Module::parse(&text).err().unwrap_or_else(|| panic!("accepted: {op}"));
        assert!(error.message().contains(message), "{error}");
        assert!(mlir_opt(&text).is_err(), "MLIR accepts: {op}");
    }
}

#[test]
fn to_named_gives_no_broadcast_that_mlir_refuses() {
    let module = lanecraft::Module::parse(
        r#"func.func @f(%a: tensor<5x4xf32>, %b: tensor<2x5x3xf32>, %c: tensor<2x4x3xf32>) -> tensor<2x4x3xf32> {
          %r = linalg.generic {iterator_types = ["parallel", "parallel", "parallel", "reduction"], indexing_maps = [
              affine_map<(b, m, n, k) -> (k, m)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>]}
              ins(%a, %b : tensor<5x4xf32>, tensor<2x5x3xf32>) outs(%c : tensor<2x4x3xf32>) {
          ^bb0(%x: f32, %y: f32, %sum: f32):
            %product = arith.mulf %x, %y : f32
            %next = arith.addf %sum, %product : f32
            linalg.yield %next : f32
          } -> tensor<2x4x3xf32>
          return %r : tensor<2x4x3xf32>
        }"#,
    )
    .unwrap();
    module
        .run(&lanecraft::Script::new(r#"payload.match_op("linalg.generic").to_named();"#))
        .unwrap();
    assert!(module.to_string().contains("linalg.contract"), "{module}");
    crate::support::mlir_opt(&module.to_string()).unwrap();
}
