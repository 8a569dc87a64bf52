//! No output is lost in silence, no input is replaced by mistake, and no shortage ends in a signal.

use std::process::Command;

use super::{AXPY, Scratch, read};
use crate::support::{LANECRAFT, Ran, project, run};

const PRINTS: &str = "func.func @main(%n: index) {
  affine.for %i = 0 to %n { vector.print %i : index punctuation <comma> }
  return
}";

/// Runs `line` in a folder with `in.mlir`, `prints.mlir` and `s.rhai`. `$L` is the command.
fn shell(scratch: &Scratch, line: &str) -> Ran {
    scratch.file("in.mlir", read(project(AXPY)));
    scratch.file("prints.mlir", PRINTS);
    scratch.file("s.rhai", "print(1);");
    let mut bash = Command::new("bash");
    run(bash.args(["-o", "pipefail", "-c", line]).env("L", LANECRAFT).current_dir(&scratch.0), "")
}

fn engines() -> &'static [&'static str] {
    if cfg!(feature = "llvm") { &["interpreter", "jit"] } else { &["interpreter"] }
}

#[test]
fn a_full_disk_is_an_error() {
    let printing = engines().iter().map(|engine| format!("exec prints.mlir 3 --engine {engine}"));
    let others = ["run s.rhai in.mlir -o out.mlir", "fmt in.mlir", "--help"];
    for line in printing.chain(others.map(Into::into)) {
        shell(&Scratch::new(), &format!("$L {line} > /dev/full")).fails_with(1, "cannot write");
    }
    shell(&Scratch::new(), "ulimit -f 0; $L fmt in.mlir -o out.mlir").fails_with(1, "cannot write");
}

#[test]
fn a_closed_pipe_ends_a_program_that_prints() {
    for engine in engines() {
        let line =
            format!("timeout 60 $L exec prints.mlir 999999999999 --engine {engine} | head -c1");
        assert_eq!(shell(&Scratch::new(), &line).succeeds(), "0");
    }
}

#[test]
fn a_descriptor_is_written_after_what_it_holds() {
    let lines = [
        "{ echo first; $L fmt in.mlir -o /dev/stdout; echo last; } > log",
        "echo first > log; $L fmt in.mlir -o /dev/stderr 2>> log; echo last >> log",
        "echo first > log; $L fmt in.mlir -o /dev/fd/5 5>> log; echo last >> log",
    ];
    for line in lines {
        let log = shell(&Scratch::new(), &format!("{line}; cat log")).succeeds();
        assert!(log.starts_with("first\n#map") && log.ends_with("}\nlast\n"), "{line}\n{log}");
    }
}

#[test]
fn only_mlir_replaces_the_payload() {
    let lines = [
        "$L run s.rhai in.mlir --report ./in.mlir",
        "$L run s.rhai in.mlir --report s.rhai",
        "$L run s.rhai in.mlir -o s.rhai",
        "$L run s.rhai in.mlir -o both --report both",
        "ln -s in.mlir link.s; $L run s.rhai in.mlir -o link.s",
        "$L fmt in.mlir --emit header -o in.mlir",
        "$L exec in.mlir 2 3xf32 3xf32 -o in.mlir",
        "$L convert in.mlir -o in.mlir",
        "$L run s.rhai - --emit nest -o in.mlir < in.mlir",
        "$L profile in.mlir 2 3xf32 3xf32 --report in.mlir",
    ];
    for line in lines {
        let scratch = Scratch::new();
        shell(&scratch, line).fails_with(2, "would replace");
        assert_eq!(read(scratch.path("in.mlir")), read(project(AXPY)));
    }
    shell(&Scratch::new(), "$L run s.rhai in.mlir -o in.mlir && $L fmt in.mlir -o in.mlir")
        .succeeds();
}

#[test]
#[cfg(feature = "llvm")]
fn timing_reads_each_stream_once() {
    let line = "$L bench <(cat in.mlir) -s /dev/stdin -s /dev/stdin --time 0.001 2 3xf32 3xf32";
    let ran = shell(&Scratch::new(), &format!("echo 'throw 7' | {line}"));
    assert_eq!(ran.stdout.matches("failed").count(), 2, "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn an_array_of_a_type_that_numpy_lacks_is_read_back() {
    let scratch = Scratch::new();
    let identity = |ty| {
        let text = format!("!t = tensor<?x{ty}> func.func @f(%a: !t) -> !t {{ return %a : !t }}");
        format!("$L exec {} --engine interpreter", scratch.file("same.mlir", text))
    };
    for ty in ["bf16", "f8E4M3FN", "i4", "ui4", "index"] {
        let exec = identity(ty);
        let line = format!("{exec} 9x{ty} -o a.npy && diff <({exec} a.npy) <({exec} 9x{ty})");
        shell(&scratch, &line).succeeds();
    }
    let header = format!("{:117}\n", "{'descr': '<V2', 'fortran_order': False, 'shape': (1,), }");
    scratch
        .file("raw.npy", [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), b"\xc0\x3f"].concat());
    assert!(shell(&scratch, &format!("{} raw.npy", identity("bf16"))).succeeds().contains("1.5"));
}

#[test]
fn running_out_of_memory_is_a_message() {
    let scratch = Scratch::new();
    let hoard = "let s = \"x\"; for i in 0..26 { s += s; } let all = #{}; \
                 for i in 0..999 { all[`${i}`] = s + i; }";
    scratch.file("hoard.rhai", hoard);
    let ran = shell(&scratch, "ulimit -v 900000; $L run hoard.rhai in.mlir");
    assert_eq!((ran.status, &*ran.stderr), (Some(1), "error: out of memory\n"));
}
