//! What `bench` and `tune` do with good and bad schedules. No test here depends on a time.

use super::{AXPY, Scratch, lanecraft};

const ARGUMENTS: [&str; 3] = ["2", "100xf32", "100xf32"];

/// Only `mode=fine` is right.
const MOODY: &str = r#"
    let op = payload.match_op("linalg.generic");
    switch knob("mode", ["refused", "wrong", "hung", "fine"]) {
        "refused" => op.tile([-1]),
        "wrong" => payload.rewrite("arith.mulf", |op, b| op.operands[1]),
        "hung" => loop { payload.canonicalize(); },
        _ => op.tile([knob("size", [8, 16])]),
    }
"#;

#[test]
fn bench_times_each_script_and_reports_a_wrong_one() {
    let scratch = Scratch::new();
    let moody = scratch.file("moody.rhai", MOODY);
    let bench = |more: &[&str]| {
        lanecraft(&[&["bench", AXPY, "--time", "0.01"], more, &ARGUMENTS].concat(), "")
    };
    let table = bench(&["--script", "examples/scripts/axpy.rhai"]).succeeds();
    let rows: Vec<&str> = table.lines().collect();
    assert!(rows.len() == 3 && rows[1].starts_with("none") && rows[2].ends_with('x'), "{table}");
    bench(&["--script", &moody, "-D", "mode=wrong"]).fails_with(1, "wrong result");
}

#[test]
fn tune_survives_candidates_that_are_refused_wrong_or_hung() {
    let scratch = Scratch::new();
    let moody = scratch.file("moody.rhai", MOODY.replace("let op", "knob(\"size\", [8]); let op"));
    let tune = |more: &[&str]| {
        lanecraft(
            &[&["tune", AXPY, "--script", &moody, "--timeout", "3"], more, &ARGUMENTS].concat(),
            "",
        )
    };
    let ran = tune(&[]);
    for reason in [
        "defaults: tile:",
        "mode=wrong: wrong result",
        "mode=hung: stopped",
        "candidates: 4 tried, 3 failed",
    ] {
        assert!(ran.stderr.contains(reason), "no `{reason}` in {}", ran.stderr);
    }
    assert_eq!(ran.succeeds(), "-D mode=fine -D size=8\n");
    tune(&["-D", "mode=wrong"]).fails_with(1, "no candidate worked");
}
