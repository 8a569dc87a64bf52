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

/// Runs `script` on `text` under `--check`.
fn checked(text: &str, script: &str) -> Result<()> {
    lanecraft::Module::parse(text)?.run(&lanecraft::Script::new(script).check(true))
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
    checked(&format!("{callee}\n{caller}"), script).unwrap();
    assert!(checked(callee, script).unwrap_err().message().contains("nothing calls it"));
}

#[test]
fn a_sum_loosens_only_the_outputs_that_it_has_a_part_in() {
    let text = |combiner: &str| {
        format!(
            "func.func @f(%v: vector<8xf32>, %x: f32, %a: memref<f32>, %b: memref<f32>) -> (f32, f32) {{
              %k = arith.constant 3.0 : f32
              %near = arith.constant 3.00001 : f32
              %all = vector.reduction <{combiner}>, %v : vector<8xf32> into f32
              %first = arith.mulf %all, %k : f32
              %second = arith.mulf %x, %k : f32
              %third = arith.divf %all, %k : f32
              %fourth = arith.divf %x, %k : f32
              memref.store %third, %a[] : memref<f32>
              memref.store %fourth, %b[] : memref<f32>
              return %first, %second : f32, f32
            }}"
        )
    };
    let free =
        text("add").replace("%v : vector<8xf32> into", "%v fastmath<reassoc> : vector<8xf32> into");
    let turned =
        "%w = vector.shuffle %v, %v [7, 6, 5, 4, 3, 2, 1, 0] : vector<8xf32>, vector<8xf32>
        %all = vector.reduction <add>, %w";
    passes(&free, "%all = vector.reduction <add>, %v", turned);
    catches(&text("add"), "%all = vector.reduction <add>, %v", turned, "result 1 is");
    catches(&free, "%all, %k", "%all, %near", "result 1 is");
    catches(&free, "mulf %x, %k", "mulf %x, %near", "result 2 is");
    catches(&free, "divf %x, %k", "divf %x, %near", "argument 4");
    catches(&text("maximumf"), "%all, %k", "%all, %near", "result 1 is");
}

#[test]
fn a_pack_gets_no_tile_that_is_all_padding() {
    let pack = "func.func @f(%x: tensor<?xi32>, %y: tensor<1x8xi32>) -> tensor<1x8xi32> {
          %pad = arith.constant 5 : i32
          %r = linalg.pack %x padding_value(%pad : i32) inner_dims_pos = [0] inner_tiles = [8]
            into %y : tensor<?xi32> -> tensor<1x8xi32>
          return %r : tensor<1x8xi32>
        }";
    checked(pack, "payload.decompose();").unwrap();
}

#[test]
fn an_input_that_puts_an_unread_slice_out_of_bounds_is_dropped() {
    let text = "func.func @f(%x: tensor<?xi32>, %y: tensor<4xi32>, %n: index) -> tensor<4xi32> {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %part = tensor.extract_slice %x[1] [4] [1] : tensor<?xi32> to tensor<4xi32>
          %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %part, %b = %y) -> (tensor<4xi32>, tensor<4xi32>) {
            scf.yield %b, %b : tensor<4xi32>, tensor<4xi32>
          }
          return %r#1 : tensor<4xi32>
        }";
    let read = "tensor.extract %part[%c0] : tensor<4xi32>\n %r:2";
    passes(text, "%r:2", read);
    checked(text, "payload.bufferize();").unwrap();
}

const SQUARES: &str =
    "func.func @f(%id: index, %a: memref<8xf32>, %b: tensor<8xf32>) -> tensor<8xf32> {
      %c0 = arith.constant 0 : index
      %pad = arith.constant 0.0 : f32
      %x = vector.transfer_read %a[%c0], %pad : memref<8xf32>, vector<8xf32>
      %square = arith.mulf %x, %x : vector<8xf32>
      vector.transfer_write %square, %a[%c0] : vector<8xf32>, memref<8xf32>
      %y = vector.transfer_read %b[%c0], %pad : tensor<8xf32>, vector<8xf32>
      %double = arith.addf %y, %y : vector<8xf32>
      %r = vector.transfer_write %double, %b[%c0] : vector<8xf32>, tensor<8xf32>
      return %r : tensor<8xf32>
    }";

#[test]
fn the_shares_of_all_workers_are_tested_together() {
    let shared = r#"let id = payload.match_function("f").arguments[0];
        payload.match_op("arith.mulf").distribute([4], [id]);
        payload.match_op("arith.addf").distribute([4], #{ids: [id]});
        payload.canonicalize();"#;
    checked(SQUARES, shared).unwrap();
    for (op, output) in [("mulf", "argument 2 at"), ("addf", "result 1 at")] {
        let wrong = format!(r#"{shared} payload.rewrite("arith.{op}", |op, b| op.operands[0]);"#);
        let error = checked(SQUARES, &wrong).unwrap_err();
        assert!(error.message().contains(output), "{error}");
    }
}

#[test]
fn a_share_whose_id_is_no_argument_is_neither_a_change_nor_a_pass() {
    let script = r#"let zero = payload.match_op("arith.constant")[0].result;
        payload.match_op("arith.mulf").distribute([4], [zero]);"#;
    let error = checked(SQUARES, script).unwrap_err();
    assert!(error.message().starts_with("not checked: the other workers"), "{error}");
}

#[test]
fn a_costly_function_is_tested_last_and_the_wrong_line_is_still_named() {
    // A stack buffer costs many steps and little time.
    let text = "func.func @f(%x: i32) -> i32 {
          affine.for %i = 0 to 10 { %room = memref.alloca() : memref<16000000xi8> }
          %r = arith.addi %x, %x : i32
          return %r : i32
        }";
    let mark = r#"payload.match_op("func.return").annotate("mark");"#;
    let wrong = r#"payload.rewrite("arith.addi", |op, b| op.operands[0]);"#;
    checked(text, &format!("{mark}\n attempt(|| {{ {wrong} throw 0; }});")).unwrap();
    let again = mark.replace("mark", "again");
    let error = checked(text, &format!("{mark}\n{wrong}\n{again}")).unwrap_err();
    assert!(error.message().starts_with("rewrite: `f` changed"), "{error}");
    assert_eq!(error.labels()[0].0.line_column().0, 2);
}

#[test]
fn a_nest_that_is_plainly_too_long_is_not_run() {
    let nest =
        "affine.for %i = 0 to 100000 { affine.for %j = 0 to 100000 { } }\n %r = arith.negf %x";
    let report = compare(&scalar(nest), "%r", "%same").unwrap();
    assert!(report.untested[0].message().contains("past the limit"), "{report:?}");
}

/// What the last test of `--check` says of each script in a folder of `tests/check`.
#[cfg(feature = "llvm")]
fn verdicts(folder: &str) -> Vec<(std::path::PathBuf, Result<Report>)> {
    use crate::support::{files_under, project};
    let verdict = |script: std::path::PathBuf| {
        let module = lanecraft::Module::load(script.with_extension("mlir")).unwrap();
        let before = module.ir().clone();
        module.run(&lanecraft::Script::load(&script).unwrap()).unwrap();
        let options = Options { effort: 100_000, reach: 1_000_000, ..Options::default() };
        let found =
            Checker::new(options).compare_thoroughly(&before, &module.ir(), &before.functions());
        (script, found)
    };
    files_under(&project("tests/check").join(folder), "rhai").into_iter().map(verdict).collect()
}

#[test]
#[cfg(feature = "llvm")]
fn no_allowance_hides_a_wrong_rewrite() {
    for (script, verdict) in verdicts("wrong") {
        assert!(verdict.is_err_and(|it| it.message().contains("changed")), "{script:?}");
    }
}

#[test]
#[cfg(feature = "llvm")]
fn a_right_schedule_raises_no_alarm() {
    for (script, verdict) in verdicts("right") {
        let report = verdict.unwrap_or_else(|error| panic!("{script:?}: {error}"));
        let is_whole = report.untested.is_empty() && report.uncompiled.is_empty();
        assert!(is_whole && !report.tested.is_empty(), "{script:?}: {report:?}");
    }
}

#[test]
#[cfg(feature = "llvm")]
fn an_empty_sum_may_give_either_zero_once_a_script_allows_it() {
    let module =
        lanecraft::Module::load(crate::support::project("tests/check/empty_sum.mlir")).unwrap();
    let (before, mut checker) = (module.ir().clone(), Checker::new(Options::default()));
    for step in
        [r#"payload.match_op("scf.for")[1].super_vectorize([2]);"#, r#"payload.allow(["nsz"]);"#]
    {
        module.run(&lanecraft::Script::new(step)).unwrap();
        checker.admit(&module.ir(), &before.functions());
    }
    let report = checker.compare_thoroughly(&before, &module.ir(), &before.functions()).unwrap();
    assert_eq!(report.tested.len(), 1, "{report:?}");
}

/// Inputs that the search does not draw, and orders that `--check` would let `auto` change.
#[test]
#[cfg(feature = "llvm")]
fn a_given_call_keeps_every_bit() {
    use crate::support::{files_under, project};
    for path in files_under(&project("tests/check/calls"), "mlir") {
        let text = std::fs::read_to_string(&path).unwrap();
        let call = text.lines().find_map(|line| line.strip_prefix("// CALL: ")).unwrap();
        let outcomes = |kernel: lanecraft::Kernel| {
            let texts: Vec<_> = call.split(' ').collect();
            let outcome = |seed| {
                let mut arguments = kernel.arguments(&texts, seed).unwrap();
                let results = kernel.run(&mut arguments);
                let results = results.unwrap_or_else(|error| panic!("{path:?}: {error}"));
                if results.is_empty() { arguments } else { results }
            };
            [1, 2, 3].map(outcome)
        };
        let module = lanecraft::Module::parse(&text).unwrap();
        let expected = outcomes(module.interpret("f").unwrap());
        module.run(&lanecraft::Script::load(path.with_extension("rhai")).unwrap()).unwrap();
        for kernel in [module.interpret("f"), module.compile("f")] {
            assert!(outcomes(kernel.unwrap()) == expected, "{path:?}");
        }
    }
}
