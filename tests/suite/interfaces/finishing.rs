//! The finishing script as a user tunes and replaces it, what `--explain` says of lowering, and the
//! payload's lines in native code.

use std::process::Command;

use super::{AXPY, Scratch, lanecraft};
use crate::support::run;

const SOFTMAX: &str = "examples/payloads/softmax.mlir";

fn lowered(script: &str, options: &[&str]) -> String {
    let arguments =
        [&["run", "-", SOFTMAX, "--cpu", "x86-64-v4", "--emit", "lowered"], options].concat();
    lanecraft(&arguments, script).succeeds()
}

#[test]
fn importing_it_changes_nothing_until_a_knob_is_set() {
    let (usual, import) = (lowered("", &[]), "import \"finish\" as finish;");
    assert_eq!(lowered(import, &[]), usual);
    for (knob, sign) in [
        ("prefetch", "memref.prefetch"),
        ("nontemporal", "nontemporal"),
        ("vectorize_unscheduled", "vector<"),
    ] {
        assert!(usual.contains(sign), "{sign}");
        assert!(!lowered(import, &["-D", &format!("{knob}=false")]).contains(sign), "{knob}");
    }
}

#[test]
fn legalization_alone_keeps_the_results() {
    let scratch = Scratch::new();
    let schedule = "payload.match_op(\"linalg.generic\").masked_vectorize([8]);";
    let results = |script: &str| {
        let script = scratch.file("script.rhai", script);
        lanecraft(&["exec", AXPY, "-s", &script, "2", "19xf32", "19xf32"], "").succeeds()
    };
    assert_eq!(results(&format!("{schedule} payload.finished();")), results(schedule));
}

#[test]
fn what_stays_slow_is_explained() {
    let payload = r#"
      func.func @f(%x: tensor<64x64xf32>, %s: tensor<64xf32>, %at: tensor<64xindex>) -> (tensor<64xf32>, tensor<64xf32>) {
        %sums = linalg.reduce { arith.addf } ins(%x : tensor<64x64xf32>) outs(%s : tensor<64xf32>) dimensions = [1]
        %0 = linalg.map ins(%at : tensor<64xindex>) outs(%s : tensor<64xf32>) (%i: index, %unused: f32) {
          %picked = tensor.extract %sums[%i] : tensor<64xf32>
          %e = math.exp %picked : f32 loc("growth")
          linalg.yield %e : f32
        }
        return %sums, %0 : tensor<64xf32>, tensor<64xf32>
      }"#;
    let scratch = Scratch::new();
    let explained = |script: &str| {
        let script = scratch.file("script.rhai", script);
        lanecraft(&["run", &script, "-", "--explain", "--cpu", "x86-64-v4"], payload).stderr
    };
    let (plain, allowed) = (explained(""), explained("payload.allow([\"reassoc\", \"afn\"]);"));
    for part in ["%sums (linalg.reduce) at <stdin>:3", "missed: a gather"] {
        assert!(plain.contains(part) && allowed.contains(part), "no `{part}` in {plain}");
    }
    for part in ["stays scalar", "allow([\"reassoc\"])", "`math.exp` has no", "allow([\"afn\"])"] {
        assert!(plain.contains(part), "no `{part}` in {plain}");
    }
    assert!(!allowed.contains("stays scalar") && !allowed.contains("full precision"), "{allowed}");
}

#[test]
fn a_library_has_the_lines_of_its_payload() {
    let scratch = Scratch::new();
    let library = scratch.path("softmax.so");
    lanecraft(&["run", "auto", SOFTMAX, "-o", &library], "").succeeds();
    let table =
        run(Command::new("readelf").args(["--debug-dump=decodedline", &library]), "").succeeds();
    let text = super::read(crate::support::project(SOFTMAX));
    let line = 1 + text.lines().position(|line| line.contains("math.exp")).unwrap();
    let is_exp = |row: &str| row.split_whitespace().take(2).eq(["softmax.mlir", &line.to_string()]);
    assert!(table.lines().any(is_exp), "{table}");
}
