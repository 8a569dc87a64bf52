//! Changing one op's plan, and leaving the rest to `auto`.

use super::lanecraft;
use crate::support::Ran;

const RETRIEVE: &str = "examples/payloads/retrieve.mlir";

fn schedule(script: &str, options: &[&str]) -> Ran {
    let arguments = [&["run", "-", RETRIEVE, "--cpu", "haswell", "--emit", "nest"], options];
    lanecraft(&arguments.concat(), script)
}

fn with_plan(fields: &str) -> Ran {
    schedule(&format!("payload.named(\"distance\").plan(#{{{fields}}});\nimport \"auto\";"), &[])
}

#[test]
fn a_script_and_a_knob_change_the_same_op() {
    let usual = schedule("import \"auto\";", &[]).succeeds();
    let planned = with_plan("kind: \"reduction\"").succeeds();
    assert_ne!(planned, usual);
    let defined = schedule("import \"auto\";", &["-D", "distance.kind=reduction"]).succeeds();
    assert_eq!(defined, planned);
    assert!(with_plan("kind: \"none\"").succeeds().contains("linalg.generic 512 x 256"));
}

#[test]
fn an_elementwise_op_has_sizes_too() {
    let nest = schedule("import \"auto\";", &["-D", "weigh.vectors=3"]).succeeds();
    assert!(nest.contains("vector<24xf32>"), "{nest}");
}

#[test]
fn a_knob_needs_no_percent_sign() {
    let nest = |knob| {
        let payload = "examples/payloads/matmul.mlir";
        lanecraft(&["run", "auto", payload, "--emit", "nest", "-D", knob], "")
    };
    assert_eq!(nest("r.vectors=1").succeeds(), nest("%r.vectors=1").succeeds());
    nest("r.vectors=0").fails_with(1, "must be at least 1");
}

#[test]
fn a_plan_is_followed_or_refused_at_its_line() {
    for (fields, reason) in [
        ("row: 2", "has no field \"row\""),
        ("rows: true", "\"rows\" takes values like"),
        ("kind: \"fast\"", "there is no kind \"fast\""),
        ("kind: \"attention\"", "does not suit the op"),
        ("kind: \"contraction\"", "does not suit the op"),
        ("rows: 0", "\"rows\" must be at least 1"),
    ] {
        with_plan(fields).fails_with(1, reason);
        with_plan(fields).fails_with(1, "1 | payload.named");
    }
    let late = "import \"auto\"; payload.named(\"distance\").plan(#{rows: 2});";
    schedule(late, &[]).fails_with(1, "no schedule has used this plan");
}

#[test]
fn explanations_name_the_payloads_ops() {
    let text = schedule("payload.inline(); import \"auto\";", &["--explain"]).stderr;
    for part in ["`inline` did nothing: there is no call", "  plan(#{kind: \"row reduction\""] {
        assert!(text.contains(part), "no `{part}` in {text}");
    }
    let (_, last) = text.split_once("\nweigh (").unwrap();
    assert!(last.contains("`math.exp` has no `afn` flag") && !last.contains("(math.exp) at"));
}
