//! Schedules in the `transform` dialect. What they do is in `tests/golden/upstream`.

use std::collections::BTreeSet;
use std::path::Path;

use lanecraft::diagnostic::Source;
use lanecraft::script::upstream;
use lanecraft::syntax::{self, Form};
use lanecraft::{Emit, Module, Script, dialects};

use crate::support::{files_under, mlir_opt, project};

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
    for name in [
        "fuse-and-vectorize",
        "inner-first",
        "parameters",
        "alternatives",
        "matchers",
        "predicates",
        "steps",
    ] {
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
    for name in ["fuse-and-vectorize", "parameters", "alternatives", "matchers", "knobs", "steps"] {
        let module = syntax::parse(Source::new(name, case(name))).unwrap();
        printed.extend([Form::Custom, Form::Generic].map(|form| syntax::print(&module, form)));
    }
    mlir_opt(&printed.join("// -----\n")).unwrap();
}

#[test]
fn each_supported_step_has_its_syntax_and_is_in_the_manual() {
    let page = std::fs::read_to_string(project("docs/from-mlir.md")).unwrap()
        + lanecraft::manual::transform_reference().as_str();
    let words: BTreeSet<&str> = page.split('`').collect();
    for name in upstream::supported() {
        assert!(dialects::op_named(&format!("transform.{name}")).is_some(), "{name}");
        let short = name.strip_prefix("apply_patterns.").unwrap_or(&name);
        let last = short.rsplit('.').next().unwrap();
        assert!(words.contains(short) || words.contains(last), "docs/from-mlir.md lacks {name}");
    }
}

/// Each transform op in MLIR's definitions, with the names of its attributes.
fn definitions() -> Vec<(String, Vec<String>)> {
    let mut ops = vec![];
    for path in files_under(Path::new("/usr/lib/llvm-22/include/mlir/Dialect"), "td") {
        for record in std::fs::read_to_string(path).unwrap().split("\ndef ").skip(1) {
            let head: String = record.split('"').next().unwrap().split_whitespace().collect();
            if !head.ends_with("Op<Transform_Dialect,") && !head.ends_with("TransformDialectOp<") {
                continue;
            }
            let arguments = record
                .split("let arguments")
                .nth(1)
                .map_or("", |rest| rest.split(';').next().unwrap());
            let pieces: Vec<&str> = arguments.split('$').collect();
            let attributes =
                pieces.windows(2).filter(|pair| pair[0].contains("Attr")).map(|pair| {
                    pair[1].chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect()
                });
            ops.push((record.split('"').nth(1).unwrap().to_owned(), attributes.collect()));
        }
    }
    ops
}

#[test]
fn each_op_and_option_of_mlir_is_followed_or_has_a_reason() {
    let read = |path| std::fs::read_to_string(path).unwrap();
    let mut code: String =
        files_under(&project("src/script/upstream"), "rs").into_iter().map(read).collect();
    code.push_str(&read(project("src/dialects/transform/control.rs")));
    let (supported, all) = (BTreeSet::from_iter(upstream::supported()), definitions());
    assert!(all.len() > 200, "libmlir-22-dev has the definitions");
    for (name, options) in all {
        let is_part = name.ends_with("yield")
            || name == "named_sequence"
            || name.starts_with("apply_conversion_patterns.");
        let is_known = is_part || supported.contains(&name);
        assert!(is_known || dialects::transform::why_left_out(&name).is_some(), "{name}");
        for option in options.iter().filter(|_| supported.contains(&name)) {
            assert!(code.contains(&format!("\"{option}\"")), "`{option}` of {name}");
        }
    }
}

#[test]
fn the_tuning_extension_gives_knobs() {
    let text = case("knobs");
    let payload = text.split(SCHEDULE).next().unwrap();
    let original = schedule(&text);
    for script in [Script::new(&original.to_rhai().unwrap()), original] {
        assert!(applied(&script, payload).contains("step %c8"));
        assert!(applied(&script.clone().define("rows", "5"), payload).contains("step %c5"));
        assert!(!applied(&script.define("tiled", "0"), payload).contains("scf.for"));
    }
}
