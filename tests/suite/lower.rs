//! What lowering does by itself. `scripts` and the goldens check that the results are right.

use lanecraft::{Emit, Module, Script, Target};

use crate::support::project;

fn lowered(module: Module, script: &str, cpu: &str) -> String {
    let module =
        module.with_target(Target::new(Some("x86_64-linux-gnu"), Some(cpu), None).unwrap());
    module.run(&Script::new(script)).unwrap();
    String::from_utf8(module.emit(Emit::Lowered).unwrap()).unwrap()
}

fn kernel(name: &str, script: &str) -> String {
    let payload = project(&format!("benches/race/kernels/{name}/payload.mlir"));
    lowered(Module::load(payload).unwrap(), script, "icelake-server")
}

fn vectorized(name: &str, sizes: &str) -> String {
    let script = format!(
        r#"payload.match_op("linalg.*", |op| op.is_structured)[-1].masked_vectorize({sizes});"#
    );
    kernel(name, &script)
}

/// The text of each loop that holds no other.
fn inner_loops(ir: &str) -> Vec<String> {
    let lines: Vec<&str> = ir.lines().collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let body = |start: usize| {
        let inside =
            lines[start + 1..].iter().take_while(|line| indent(line) > indent(lines[start]));
        inside.copied().collect::<Vec<_>>().join("\n")
    };
    let starts = (0..lines.len()).filter(|&at| lines[at].contains("scf.for"));
    starts.map(body).filter(|body| !body.contains("scf.for")).collect()
}

#[track_caller]
fn assert_has_loop(ir: &str, counts: &[(&str, usize)]) {
    let fits =
        |body: &String| counts.iter().all(|&(text, count)| body.matches(text).count() == count);
    assert!(inner_loops(ir).iter().any(fits), "no inner loop with {counts:?} in\n{ir}");
}

#[test]
fn a_full_tile_of_a_product_stays_in_registers_and_has_no_masks() {
    let counts =
        [("math.fma", 24), ("vector.load", 4), ("memref.load", 6), ("mask", 0), ("store", 0)];
    assert_has_loop(&vectorized("matmul", "[6, 64, 1]"), &counts);
}

#[test]
fn a_reduction_is_collapsed_after_its_loop() {
    let counts = [("arith.addf", 8), ("vector.shuffle", 0), ("vector.reduction", 0), ("mask", 0)];
    assert_has_loop(&vectorized("row_sum", "[4, 32]"), &counts);
}

#[test]
fn a_square_is_transposed_in_four_stages() {
    assert_has_loop(
        &vectorized("transpose", "[16, 16]"),
        &[("vector.shuffle", 64), ("vector.load", 16)],
    );
}

#[test]
fn a_stencil_loads_each_row_once_with_its_overhang() {
    assert_has_loop(
        &vectorized("blur3x3", "[4, 16]"),
        &[("vector.load", 12), ("memref<?x?xf32>, vector<2xf32>", 6), ("vector.store", 4)],
    );
}

#[test]
fn bytes_are_multiplied_four_at_a_time() {
    // One for each register of the tile, and one for each column's correction.
    assert_has_loop(&vectorized("matmul_i8", "[4, 32, 4]"), &[("machine.dot", 10)]);
}

#[test]
fn halves_are_multiplied_in_pairs_only_where_they_may_be_flushed() {
    let dots = |script: &str| {
        let payload = project("benches/race/kernels/matmul_i8/payload.mlir");
        let text = std::fs::read_to_string(payload).unwrap();
        let text =
            text.replace("xi8", "xbf16").replace("0 : i32", "0.0 : i32").replace("i32", "f32");
        let script =
            format!(r#"{script} payload.match_op("linalg.matmul").masked_vectorize([4, 32, 2]);"#);
        lowered(Module::parse(&text).unwrap(), &script, "znver4").contains("machine.dot")
    };
    assert_eq!([dots(""), dots("payload.flush_denormals();")], [false, true]);
}

#[test]
fn rows_that_are_written_side_by_side_stream_too() {
    for (name, sizes) in [("blur3x3", "[4, 16]"), ("transpose", "[16, 16]")] {
        assert_eq!(vectorized(name, sizes).matches("lanecraft.nontemporal").count(), 1, "{name}");
    }
}

#[test]
fn an_unscheduled_op_is_vectorized_and_streams_a_large_output() {
    let ir = kernel("bias_relu", "");
    assert_has_loop(&ir, &[("vector.store", 1), ("nontemporal", 0), ("mask", 0)]);
    assert_has_loop(&ir, &[("nontemporal", 1), ("memref.prefetch", 1), ("mask", 0)]);
}

#[test]
fn an_output_that_is_read_again_does_not_stream() {
    let module = Module::load(project("examples/payloads/axpy.mlir")).unwrap();
    let ir = lowered(module, "", "icelake-server");
    assert!(ir.contains("vector.store") && !ir.contains("nontemporal"), "{ir}");
}

#[test]
fn registers_have_the_width_of_the_target() {
    let text = "func.func @f(%x: memref<40xf32>) {
      %c0 = arith.constant 0 : index
      %v = vector.load %x[%c0] : memref<40xf32>, vector<40xf32>
      %w = arith.mulf %v, %v : vector<40xf32>
      vector.store %w, %x[%c0] : memref<40xf32>, vector<40xf32>
      return
    }";
    let products =
        |cpu| lowered(Module::parse(text).unwrap(), "", cpu).matches("arith.mulf").count();
    assert_eq!([products("icelake-server"), products("haswell"), products("x86-64")], [3, 5, 10]);
}

#[test]
fn an_unscheduled_sum_is_vectorized_only_if_it_may_be_reordered() {
    let text = std::fs::read_to_string(project("benches/race/kernels/row_sum/payload.mlir"));
    let lower = |text: &str| lowered(Module::parse(text).unwrap(), "", "icelake-server");
    let (text, counts) = (text.unwrap(), |loads| [("arith.addf", 1), ("vector.load", loads)]);
    assert_has_loop(&lower(&text), &counts(1));
    assert_has_loop(&lower(&text.replace("reassoc", "nnan")), &counts(0));
}

#[test]
fn loops_on_the_way_to_llvm_are_vectorized() {
    let schedule = r#"module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op {transform.consumed}) {
        %0 = transform.apply_registered_pass "convert-linalg-to-loops" to %root
            : (!transform.any_op) -> !transform.any_op
        %1 = transform.apply_registered_pass "convert-to-llvm" to %0
            : (!transform.any_op) -> !transform.any_op
        transform.yield
      }
    }"#;
    let payload = project("benches/race/kernels/bias_relu/payload.mlir");
    let mut command = std::process::Command::new(crate::support::LANECRAFT);
    let file = tempfile::Builder::new().suffix(".mlir").tempfile().unwrap();
    std::fs::write(&file, schedule).unwrap();
    command.arg("run").args([file.path(), &payload]).args(["--emit", "lowered"]);
    assert!(crate::support::run(&mut command, "").succeeds().contains("vector.load"));
}

/// A loop of 64 trips, with `%i` counting up and `%back` down, over `%x` and `%y`.
fn over_two_rows(body: &str, script: &str) -> String {
    let text = format!(
        "func.func @f(%x: memref<64xf32> {{llvm.noalias}}, %y: memref<64xf32>, %k: f32) -> f32 {{
           %r = affine.for %i = 0 to 64 iter_args(%sum = %k) -> f32 {{
             %back = affine.apply affine_map<(i) -> (63 - i)>(%i)
             %a = affine.load %x[%back] : memref<64xf32>
             %product = arith.mulf %a, %k fastmath<contract> : f32
             {body}
           }}
           return %r : f32
         }}"
    );
    lowered(Module::parse(&text).unwrap(), script, "icelake-server")
}

#[test]
fn a_loop_that_runs_backwards_needs_no_shuffles() {
    let body = "affine.store %product, %y[%back] : memref<64xf32>\naffine.yield %sum : f32";
    let script = r#"payload.canonicalize(); payload.match_op("affine.for").super_vectorize([16]);"#;
    assert_has_loop(&over_two_rows(body, script), &[("vector.store", 1), ("vector.shuffle", 0)]);
}

#[test]
fn only_a_sum_that_keeps_its_order_is_kept_apart_from_its_products() {
    for (flags, fused) in [("contract", 1), ("reassoc,contract", 2)] {
        let body = format!(
            "%next = arith.addf %sum, %product fastmath<{flags}> : f32\naffine.yield %next : f32"
        );
        assert_has_loop(&over_two_rows(&body, ""), &[("arith.addf", 1), ("contract", fused)]);
    }
}

#[test]
fn dot_products_over_several_loops_are_collapsed_after_them() {
    let payload = project("benches/race/pipelines_1/ternary_matvec/payload.mlir");
    let ir = lowered(Module::load(payload).unwrap(), r#"import "auto";"#, "icelake-server");
    let is_hot = |body: &String| body.contains("dot");
    let hot: Vec<String> = inner_loops(&ir).into_iter().filter(is_hot).collect();
    assert!(!hot.is_empty() && hot.iter().all(|body| !body.contains("vector.shuffle")), "{ir}");
}
