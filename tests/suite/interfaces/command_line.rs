//! Exit statuses, streams and files.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use super::{AXPY, MATMUL, Scratch, lanecraft, read};
use crate::support::{LANECRAFT, mlir_opt, project, run};

const TILE: &str =
    "print(\"tiling\"); payload.match_op(\"linalg.matmul\").tile([knob(\"rows\", [4, 8])]);";

#[test]
fn standard_output_carries_only_ir() {
    let ran = lanecraft(&["run", "-", MATMUL, "-D", "rows=7", "-v"], TILE);
    assert!(ran.stderr.contains("tiling") && ran.stderr.contains("verb{name=tile at=<stdin>:1:"));
    let ir = ran.succeeds();
    assert!(ir.contains("step %c7"));
    mlir_opt(&ir).unwrap();
}

#[test]
fn refusals_exit_with_1_and_bad_usage_with_2() {
    lanecraft(&["fmt", "missing.mlir"], "").fails_with(1, "cannot read `missing.mlir`");
    lanecraft(&["run", "missing.rhai", MATMUL], "").fails_with(1, "cannot read `missing.rhai`");
    lanecraft(&["fmt", "examples"], "").fails_with(1, "cannot read `examples`");
    lanecraft(&["fmt", "-"], "func.func @f( {").fails_with(1, "<stdin>:1:");
    lanecraft(&["run", "-", MATMUL, "--cpu", "haswel"], "").fails_with(1, "haswell");
    lanecraft(&["run", "-", MATMUL], "loop {").fails_with(1, "syntax error");
    lanecraft(&["verbs", "tlie"], "").fails_with(1, "did you mean `tile`?");
    lanecraft(&["run", "-", "-"], "").fails_with(2, "only one");
    lanecraft(&["run", "-", MATMUL, "-D", "rows"], "").fails_with(2, "NAME=VALUE");
    lanecraft(&["fmt"], "").fails_with(2, "PAYLOAD");
}

#[test]
fn the_output_file_is_replaced_only_on_success() {
    let scratch = Scratch::new();
    let output = scratch.file("out.mlir", "old");
    lanecraft(&["run", "-", MATMUL, "-o", &output], "payload.tile([1]);").fails_with(1, "tile");
    let pieces = "module {}\n// -----\nbad";
    lanecraft(&["fmt", "-", "--split-input-file", "-o", &output], pieces).fails_with(1, "bad");
    assert_eq!(read(&output), "old");
    lanecraft(&["run", "-", MATMUL, "-o", &output], TILE).succeeds();
    assert!(read(&output).contains("scf.for"));
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 1);
    lanecraft(&["fmt", MATMUL, "-o", &scratch.path("no/such")], "").fails_with(1, "cannot write");
}

#[test]
fn split_input_carries_on_after_an_error() {
    let ran = lanecraft(&["fmt", "-", "--split-input-file"], "bad\n// -----\nmodule @good {}\n");
    assert!(ran.stdout.starts_with("// -----\nmodule @good"));
    ran.fails_with(1, "<stdin>:1:1");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(LANECRAFT);
    let output = command
        .arg("fmt")
        .arg(project(MATMUL))
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_script_runs_from_its_first_line_whatever_its_line_endings() {
    let scratch = Scratch::new();
    let windows = scratch.file("windows.rhai", "\u{feff}// é\r\nlet é = 1;\r\n");
    lanecraft(&["run", &windows, MATMUL], "").fails_with(1, "windows.rhai:2:5");
    let script = scratch.file("schedule", format!("#!{LANECRAFT}\n{TILE}\r\n"));
    std::fs::set_permissions(&script, std::fs::Permissions::from_mode(0o755)).unwrap();
    // Through a copy: a file that this process has had open for writing may still count as busy.
    let line = format!("cp -p {script} {script}2 && {script}2 {}", project(MATMUL).display());
    assert!(run(Command::new("sh").args(["-c", &line]), "").succeeds().contains("scf.for"));
}

#[test]
fn exec_takes_numbers_shapes_and_npy_files() {
    let scratch = Scratch::new();
    let (first, second) = (scratch.path("first.npy"), scratch.path("second.npy"));
    lanecraft(&["exec", AXPY, "0", "5xf32", "5xf32", "-o", &first], "").succeeds();
    for engine in ["jit", "interpreter"] {
        let script = "examples/scripts/axpy.rhai";
        let call = ["exec", AXPY, "--script", script, "--engine", engine, "-1", &first, &first];
        assert_eq!(lanecraft(&call, "").succeeds(), "[0.0, 0.0, 0.0, 0.0, 0.0]\n");
        lanecraft(&["exec", AXPY, "--engine", engine, "0", "5xf32", &first, "-o", &second], "")
            .succeeds();
        assert_eq!(std::fs::read(&first).unwrap(), std::fs::read(&second).unwrap());
    }
}

#[test]
fn exec_keeps_wrong_arguments_from_native_code() {
    let exec = |arguments: &[&str]| {
        lanecraft(
            &[&["exec", MATMUL, "--script", "examples/scripts/matmul.rhai"], arguments].concat(),
            "",
        )
    };
    exec(&["2x3xf32"]).fails_with(1, "takes 3 arguments, but got 1");
    exec(&["2x3xf32", "3xf32", "2x2xf32"]).fails_with(1, "rank 1");
    exec(&["2x3xf32", "3x2xf64", "2x2xf32"]).fails_with(1, "f64");
    exec(&["2x900xf32", "3x2xf32", "2x2xf32"])
        .fails_with(1, "needs dim 0 of argument 2 (3) to equal dim 1 of argument 1 (900)");
    exec(&["--entry", "matmull"]).fails_with(1, "did you mean `matmul`?");
}

#[test]
fn check_catches_a_wrong_rewrite_at_its_line() {
    let script = "payload.match_op(\"linalg.generic\").tile([4]);\n\
                  attempt(|| payload.rewrite(\"arith.addf\", |op, b| b.create(\"arith.subf\", op.operands)));";
    lanecraft(&["run", "-", AXPY], script).succeeds();
    lanecraft(&["run", "-", AXPY, "--check"], script).fails_with(1, "<stdin>:2:20");
    lanecraft(&["run", "examples/scripts/axpy.rhai", AXPY, "--check"], "").succeeds();
}

#[test]
fn check_does_not_pass_a_function_that_it_cannot_run() {
    let payload = "func.func @f(%x: f32) -> f32 { %0 = \"other.op\"(%x) : (f32) -> f32\n\
                   %1 = arith.negf %x : f32  return %0 : f32 }";
    let script = Scratch::new();
    let script = script.file("clean.rhai", "payload.canonicalize();");
    lanecraft(&["run", &script, "-", "--check"], payload).fails_with(1, "not checked");
}

#[test]
fn test_compares_blesses_and_runs_both_programs() {
    let scratch = Scratch::new();
    let folder = scratch.path("");
    scratch.file("case.mlir", read(project(AXPY)));
    scratch.file("case.rhai", "payload.match_op(\"linalg.generic\").tile([4]);");
    lanecraft(&["test", &folder], "").fails_with(1, "does not exist");
    lanecraft(&["test", &folder, "--bless"], "").succeeds();
    assert_eq!(lanecraft(&["test", &folder], "").succeeds(), "1 passed, 0 failed\n");
    scratch.file("case.rhai", "payload.match_op(\"linalg.generic\").tile([5]);");
    lanecraft(&["test", &folder], "").fails_with(1, "+    %c5 = arith.constant 5");
    scratch.file("case.rhai", "payload.rewrite(\"arith.mulf\", |op, b| op.operands[1]);");
    lanecraft(&["test", &folder, "--bless"], "").fails_with(1, "FAILED");
}

#[test]
fn the_repl_shows_diffs_undoes_and_saves() {
    let scratch = Scratch::new();
    let saved = scratch.path("saved.rhai");
    let input = format!(
        "fn product() {{\n  payload.match_op(\"linalg.matmul\")\n}}\nproduct().name\n\
         let tiled = product().tile([4])\nproduct().generalize()\n:undo\n\
         product().tile([0, 2]); nonsense()\ntiled.loops.len()\n:nest\n:save {saved}\n"
    );
    let ran = lanecraft(&["repl", MATMUL], &input);
    let diffs = ran.stdout.lines().filter(|line| line.contains("linalg.generic"));
    assert_eq!(diffs.map(|line| &line[..1]).collect::<String>(), "+-");
    assert!(ran.stdout.starts_with("\"linalg.matmul\"\n@@"), "{}", ran.stdout);
    let nest = lanecraft(&["run", &saved, MATMUL, "--emit", "nest"], "").succeeds();
    assert!(ran.stdout.ends_with(&format!("\n1\n{nest}")) && nest.matches("scf.for").count() == 1);
    ran.fails_with(1, "no verb or function `nonsense`");
}

#[test]
fn completions_offer_commands_and_verbs() {
    let script = lanecraft(&["completions", "bash"], "").succeeds();
    assert!(script.contains("--bless") && script.contains("masked_vectorize"));
    run(Command::new("bash").arg("-n"), &script).succeeds();
}

#[test]
fn functions_at_the_nesting_limit_go_through_every_layer() {
    let depth = lanecraft::syntax::limits::REGION_DEPTH - 2;
    let body = "scf.if %c {\n".repeat(depth) + "vector.print %x : i32\n" + &*"}\n".repeat(depth);
    let payload = ["f", "g"]
        .map(|name| format!("func.func @{name}(%c: i1, %x: i32) {{\n{body}return\n}}\n"))
        .concat();
    let scratch = Scratch::new();
    let script = scratch.file("all.rhai", "payload.hoist(); payload.loop_nest();");
    for engine in ["jit", "interpreter"] {
        let call = ["exec", "-", "--script", &script, "--entry", "g", "--engine", engine, "1", "7"];
        assert_eq!(lanecraft(&call, &payload).succeeds(), "7\n");
    }
}

#[test]
fn the_ending_of_the_output_file_picks_its_form() {
    let scratch = Scratch::new();
    let written = |name: &str, more: &[&str]| {
        let path = scratch.path(name);
        lanecraft(&[&["fmt", AXPY, "-o", &path], more].concat(), "").succeeds();
        std::fs::read(path).unwrap()
    };
    assert!(written("axpy.so", &[]).starts_with(b"\x7fELF"));
    assert!(written("axpy.h", &[]).starts_with(b"/* Written by lanecraft"));
    assert_eq!(written("axpy.so", &["--emit", "mlir"]), written("axpy.txt", &[]));
}

#[test]
fn usual_mistakes_get_advice() {
    for (script, advice) in [
        ("payload.match_op('linalg.generic');", "double quotes"),
        ("payload.tile([4], fuse=true);", "go in a map"),
        ("payload.tile([4], {fuse: true});", "go in a map"),
        ("# a comment", "starts with `//`"),
        ("let\u{a0}x = 1;", "no-break space"),
        ("op = payload;", "`let op = ...`"),
        ("threads::product(payload);", "import \"threads\" as threads;"),
    ] {
        lanecraft(&["run", "-", AXPY], script).fails_with(1, advice);
    }
    lanecraft(&["run", "atuo", AXPY], "").fails_with(1, "did you mean `auto`");
    lanecraft(&["run", "matmul", MATMUL], "").fails_with(1, "`kernels/matmul`");
    lanecraft(&["exec", AXPY, "s.rhai"], "").fails_with(1, "--script s.rhai");
    lanecraft(&["exec", AXPY, "1", "tensor<2xf32>", "2xf32"], "").fails_with(1, "such as `37xf32`");
    let huge = "30000000000000xf32";
    lanecraft(&["exec", AXPY, "1", huge, huge], "").fails_with(1, "there is no memory");
}

#[test]
fn an_empty_entry_of_the_import_path_is_skipped() {
    let mut command = Command::new(LANECRAFT);
    command.env("LANECRAFT_PATH", ":").args(["run", "auto"]).arg(project(MATMUL));
    assert!(run(&mut command, "").succeeds().contains("vector.contract"));
}
