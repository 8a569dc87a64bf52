//! Differential testing: wrong changes are caught, right ones pass, and neither is silent.

use lanecraft::check::{Checker, Options, Report};
use lanecraft::diagnostic::Result;

use super::parse;

/// Compares `text` with a copy in which `old` is replaced by `new`.
fn compare(text: &str, old: &str, new: &str) -> Result<Report> {
    assert!(text.contains(old));
    let (before, after) = (parse(text), parse(&text.replace(old, new)));
    let options = Options { effort: 100_000, max_steps: 1_000_000, ..Options::default() };
    Checker::new(options).compare(&before, &after, &before.functions())
}

#[track_caller]
fn passes(text: &str, old: &str, new: &str) {
    let report = compare(text, old, new).unwrap();
    assert!(report.untested.is_empty() && report.tested == ["f"], "{report:?}");
}

#[track_caller]
fn catches(text: &str, old: &str, new: &str, expected: &str) {
    let error = compare(text, old, new).unwrap_err().to_string();
    assert!(error.contains(expected), "{error}");
}

fn scalar(body: &str) -> String {
    format!(
        "func.func @f(%x: f32, %y: f32, %z: f32) -> f32 {{
          %zero = arith.constant 0.0 : f32
          {body} : f32
          return %r : f32
        }}"
    )
}

#[test]
fn special_values_tell_near_identities_apart() {
    catches(&scalar("%r = arith.addf %x, %zero"), "return %r", "return %x", "is -0.0, not 0.0");
    catches(&scalar("%r = arith.subf %x, %x"), "return %r", "return %zero", "not nan");
    catches(&scalar("%r = arith.maximumf %x, %y"), "maximumf", "maxnumf", "not nan");
    passes(&scalar("%r = arith.addf %x, %zero fastmath<nsz>"), "return %r", "return %x");
    passes(&scalar("%r = arith.subf %x, %x fastmath<nnan>"), "return %r", "return %zero");
}

#[test]
fn rounding_may_change_only_where_a_flag_allows_it() {
    let sum = |flags| {
        scalar(&format!("%s = arith.mulf %x, %y {flags} : f32\n %r = arith.addf %s, %z {flags}"))
    };
    let fused = "math.fma %x, %y, %z";
    catches(&sum(""), "arith.addf %s, %z", fused, "result 1 is");
    passes(&sum("fastmath<contract>"), "arith.addf %s, %z", fused);
}

const COPY: &str = "func.func @f(%in: memref<?xi32>, %out: memref<?xi32>) {
      %c0 = arith.constant 0 : index
      %n = memref.dim %in, %c0 : memref<?xi32>
      affine.for %i = 0 to %n {
        %x = affine.load %in[%i] : memref<?xi32>
        affine.store %x, %out[%i] : memref<?xi32>
      }
      return
    }";

#[test]
fn a_fault_past_the_first_tile_is_found_and_shrunk() {
    let capped = "to min affine_map<()[n] -> (n, 64)>()[%n]";
    catches(COPY, "to %n", capped, "argument 2 at [64]");
    catches(COPY, "to %n", capped, ": memref<65xi32>");
}

#[test]
fn a_fault_on_empty_input_is_found() {
    catches(COPY, "affine.for", "affine.load %in[0] : memref<?xi32>\n affine.for", "out of bounds");
}

#[test]
fn overlapping_arguments_are_tried_unless_they_are_ruled_out() {
    let (forward, backward) = ("[%i]", "[symbol(%n) - 1 - %i]");
    catches(COPY, forward, backward, "of a shared buffer");
    passes(
        &COPY.replace("%out: memref<?xi32>", "%out: memref<?xi32> {llvm.noalias}"),
        forward,
        backward,
    );
}

#[test]
fn sizes_are_found_that_fit_the_payload() {
    let convolution = "func.func @f(%x: tensor<?x?x?x?xf32>, %w: tensor<?x?x?x?xf32>, %y: tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32> {
          %r = linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>}
            ins(%x, %w : tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%y : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
          return %r : tensor<?x?x?x?xf32>
        }";
    passes(convolution, "%r", "%same");
    catches(convolution, "dense<2>", "dense<[2, 1]>", "result 1 at");
    let rows = "func.func @f(%x: tensor<?xf32>, %n: index) -> tensor<?x8xf32> {
          %r = tensor.expand_shape %x [[0, 1]] output_shape [%n, 8] : tensor<?xf32> into tensor<?x8xf32>
          return %r : tensor<?x8xf32>
        }";
    passes(rows, "%r", "%same");
}

#[test]
fn data_are_found_that_serve_as_indices() {
    let lookup = "func.func @f(%table: tensor<?xf32>, %ids: tensor<?xindex>) -> tensor<5xf32> {
          %r = tensor.generate { ^bb0(%i: index):
            %id = tensor.extract %ids[%i] : tensor<?xindex>
            %x = tensor.extract %table[%id] : tensor<?xf32>
            tensor.yield %x : f32
          } : tensor<5xf32>
          return %r : tensor<5xf32>
        }";
    passes(lookup, "%r", "%same");
    catches(lookup, "%table[%id]", "%table[%i]", "`f` changed");
}

#[test]
fn a_function_that_cannot_be_exercised_is_no_pass() {
    for (body, reason) in [
        ("\"other.op\"() : () -> ()\n %r = arith.negf %x", "no meaning"),
        ("%no = arith.constant false\n cf.assert %no, \"never\"\n %r = arith.negf %x", "never"),
        ("%r = ub.poison", "undefined"),
    ] {
        let report = compare(&scalar(body), "%r", "%same").unwrap();
        assert!(
            report.tested.is_empty() && report.untested[0].message().contains(reason),
            "{report:?}"
        );
    }
}

#[test]
fn a_function_whose_arguments_move_is_tested_through_its_callers() {
    let callee = "func.func private @less(%a: i32, %b: i32) -> i32 {
      %r = arith.subi %a, %b : i32
      return %r : i32
    }";
    let caller = "func.func @f(%x: i32, %y: i32) -> i32 {
      %r = call @less(%x, %y) : (i32, i32) -> i32
      return %r : i32
    }";
    let script = r#"payload.match_function("less").reorder_signature([1, 0], [0]);"#;
    let run = |text: &str| {
        lanecraft::Module::parse(text)?.run(&lanecraft::Script::new(script).check(true))
    };
    run(&format!("{callee}\n{caller}")).unwrap();
    assert!(run(callee).unwrap_err().message().contains("nothing calls it"));
}
