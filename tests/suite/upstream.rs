//! Schedules in the `transform` dialect. What they do is in `tests/golden/upstream`.

use std::collections::BTreeSet;

use lanecraft::diagnostic::Source;
use lanecraft::script::upstream;
use lanecraft::syntax::{self, Form};
use lanecraft::{Emit, Module, Script, dialects};

use crate::support::{mlir_opt, project};

const SCHEDULE: &str = "module attributes {transform.with_named_sequence}";

fn case(name: &str) -> String {
    std::fs::read_to_string(project(&format!("tests/golden/upstream/{name}.mlir"))).unwrap()
}

fn schedule(text: &str) -> Script {
    Script::from_source(Source::new("schedule.mlir", text))
}

fn applied(script: &Script, payload: &str) -> String {
    let module = Module::parse(payload).unwrap();
    module.run(script).unwrap();
    String::from_utf8(module.emit(Emit::Mlir).unwrap()).unwrap()
}

#[test]
fn a_converted_schedule_gives_the_same_ir() {
    for name in ["fuse-and-vectorize", "inner-first", "parameters", "alternatives"] {
        let text = case(name);
        let (payload, original) = (text.split(SCHEDULE).next().unwrap(), schedule(&text));
        let converted = applied(&Script::new(&original.to_rhai().unwrap()), payload);
        assert_eq!(converted, applied(&original, payload), "{name}");
        assert_ne!(converted, applied(&Script::new(""), payload), "{name}");
    }
}

#[test]
fn a_converted_schedule_reads_well() {
    let expected = r#"let matmul = payload.find_ops("linalg.matmul");
let tile = matmul.tile([4]);
tile.loops[0].fuse_producers(#{recompute: true});
tile.loops[0].annotate("rows");
attempt(|| tile.op.masked_vectorize([4, 8, 6]));
let f = payload.find_ops("func.func");
f.canonicalize();
f.cse();
// Left to code generation: vector.lower_contraction
"#;
    assert_eq!(schedule(&case("fuse-and-vectorize")).to_rhai().unwrap(), expected);
}

#[test]
fn matchers_are_refused_by_the_converter() {
    let error = schedule(&case("matchers")).to_rhai().unwrap_err();
    assert!(error.message().contains("cannot be converted"), "{error}");
}

fn library(body: &str) -> Module {
    let sequence = "transform.named_sequence @elsewhere(%root: !op {transform.readonly})";
    Module::parse(&format!("!op = !transform.any_op\n{sequence} {{\n{body}\ntransform.yield\n}}"))
        .unwrap()
}

#[test]
fn a_library_gives_the_sequences_that_a_schedule_declares() {
    let marking = library(r#"transform.annotate %root "seen.by" : !op"#);
    let script = schedule(&case("refuse-missing-library")).library(&marking);
    assert!(applied(&script, "").contains("{seen.by}"));
}

#[test]
fn a_sequence_cannot_include_itself() {
    let endless = library("transform.include @elsewhere failures(propagate) (%root) : (!op) -> ()");
    let script = schedule(&case("refuse-missing-library")).library(&endless);
    let error = Module::parse("").unwrap().run(&script).unwrap_err();
    assert!(error.message().contains("is included in itself"), "{error}");
}

#[test]
fn schedules_print_as_valid_mlir() {
    let mut printed = vec![];
    for name in ["fuse-and-vectorize", "parameters", "alternatives", "matchers"] {
        let module = syntax::parse(Source::new(name, case(name))).unwrap();
        printed.extend([Form::Custom, Form::Generic].map(|form| syntax::print(&module, form)));
    }
    mlir_opt(&printed.join("// -----\n")).unwrap();
}

#[test]
fn each_supported_step_has_its_syntax_and_is_in_the_manual() {
    let page = std::fs::read_to_string(project("docs/from-mlir.md")).unwrap();
    let words: BTreeSet<&str> = page.split('`').collect();
    for name in upstream::supported() {
        assert!(dialects::op_named(&format!("transform.{name}")).is_some(), "{name}");
        let short = name.strip_prefix("apply_patterns.").unwrap_or(&name);
        let last = short.rsplit('.').next().unwrap();
        assert!(words.contains(short) || words.contains(last), "docs/from-mlir.md lacks {name}");
    }
}
