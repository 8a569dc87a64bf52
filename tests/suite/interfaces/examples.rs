//! Each program in `examples/`, built and run as its comment says.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Scratch, assert_current};
use crate::support::{LANECRAFT, project, run};

/// Where Cargo puts this profile's products.
fn products() -> &'static Path {
    Path::new(LANECRAFT).parent().unwrap()
}

/// A whole `cargo test` has built the examples, but a run of this suite alone has not.
fn example(name: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(project("")).args(["build", "--quiet", "--offline", "--example", name]);
    run(cargo.args((!cfg!(debug_assertions)).then_some("--release")), "").succeeds();
    products().join("examples").join(name)
}

#[test]
fn jit_host() {
    let printed = run(&mut Command::new(example("jit")), "").succeeds();
    assert!(printed.starts_with("[[14, 32],\n [32, 77]]\nthe sizes disagree"), "{printed}");
}

#[test]
fn host_with_its_own_verb() {
    let printed = run(&mut Command::new(example("host_verb")), "").succeeds();
    assert!(
        printed.contains("vector<8xf32>, masked") && printed.ends_with("1 fused\n"),
        "{printed}"
    );
}

/// Plays Cargo's part, which would otherwise build all of lanecraft once more.
#[test]
fn ahead_of_time() {
    let scratch = Scratch::new();
    let mut build = Command::new(example("aot_build"));
    build.current_dir(project("examples/aot")).env("OUT_DIR", scratch.path(""));
    let orders = run(build.env("TARGET", lanecraft::Target::host().triple()), "").succeeds();
    let links = orders.lines().filter_map(|line| line.strip_prefix("cargo::rustc-link-arg="));
    let mut rustc = Command::new("rustc");
    rustc
        .args(["--edition", "2024", "-o", &scratch.path("aot")])
        .arg(project("examples/aot/src/main.rs"));
    run(rustc.args(links.map(|object| format!("-Clink-arg={object}"))), "").succeeds();
    assert_eq!(run(&mut Command::new(scratch.path("aot")), "").succeeds(), "[12.0, 24.0, 36.0]\n");
}

#[test]
fn c_host_as_c_and_as_cpp() {
    let (scratch, libraries) = (Scratch::new(), products().join("deps"));
    for (compiler, language) in [("cc", ["-xc", "-std=c99"]), ("c++", ["-xc++", "-std=c++11"])] {
        let mut compile = Command::new(compiler);
        compile.current_dir(project("")).args(language).args([
            "-Wall",
            "-Wextra",
            "-Werror",
            "-pedantic",
        ]);
        compile.args([
            "-Iinclude",
            "examples/host.c",
            "-llanecraft",
            "-o",
            &scratch.path("host"),
            "-L",
        ]);
        run(compile.arg(&libraries), "").succeeds();
        let mut host = Command::new(scratch.path("host"));
        let printed =
            run(host.current_dir(project("")).env("LD_LIBRARY_PATH", &libraries), "").succeeds();
        assert!(
            printed.starts_with("12 24 36, in place\n18 36 54\n") && printed.contains("overlaps"),
            "{printed}"
        );
    }
}

#[test]
fn c_header_is_current() {
    let config = cbindgen::Config::from_file(project("include/cbindgen.toml")).unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(project("src/capi/mod.rs"));
    let mut header = vec![];
    bindings.generate().unwrap().write(&mut header);
    assert_current("include/lanecraft.h", &String::from_utf8(header).unwrap());
}
