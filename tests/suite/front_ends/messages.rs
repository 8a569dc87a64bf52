use lanecraft::Module;

/// The line of a function that cannot be compiled, and a part of the advice that it gets.
const CASES: &[(&str, &str)] = &[
    ("%r = torch.aten.relu %x : !torch.vtensor -> !torch.vtensor", "--torch-backend-to-linalg"),
    ("%r = stablehlo.abs %x : tensor<4xf32>", "--iree-stablehlo-input"),
    ("%r = \"tosa.abs\"(%x) : (tensor<4xf32>) -> tensor<4xf32>", "tosa-to-linalg"),
    ("%r = onnx.Relu %x : tensor<4xf32>", "iree-import-onnx"),
    ("%r = gpu.thread_id x", "lower it first"),
    ("%r = tensor.pack %x inner_dims_pos = [0]", "spells it `linalg.pack`"),
    ("%r = arith.maxf %x, %x : tensor<4xf32>", "spells it `arith.maximumf`"),
    ("%r = linalg.matmul_transpose_b ins(%x", "(m, n, k) -> (n, k)"),
    ("%r = bufferization.to_tensor %m : memref<4xf32>", "to tensor<4xf32>"),
    ("%r = arith.constant dense_resource<__elided__> : tensor<4xf32>", "--mlir-elide"),
];

#[test]
fn refusals_point_at_the_op_and_say_what_to_do() {
    for (line, advice) in CASES {
        let text = format!(
            "func.func @main(%x: tensor<4xf32>, %m: memref<4xf32>) -> tensor<4xf32> {{\n{line}\nreturn %r : tensor<4xf32>\n}}"
        );
        let error = Module::parse(&text).and_then(|module| module.compile("main")).err().unwrap();
        let shown = error.to_string();
        assert!(shown.contains(advice) && !shown.contains("generic"), "{shown}");
        assert!(shown.contains(line) || line.contains("to_tensor"), "{shown}");
    }
}

#[test]
fn weights_outside_the_file_are_refused_at_their_global() {
    let text = "util.global private @w = #flow.parameter.named<\"model\"::\"w\"> : tensor<4xf32>
        func.func @main() -> tensor<4xf32> {
          %w = util.global.load @w : tensor<4xf32>
          return %w : tensor<4xf32>
        }";
    let error = Module::parse(text).unwrap().compile("main").err().unwrap();
    assert_eq!(error.message(), "bufferize: `@w` has its elements outside the file");
}
