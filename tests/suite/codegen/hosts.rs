//! What hosts do to a library: fork, unload it, and run it on a busy machine or in a container.

use std::path::Path;
use std::process::Command;

use lanecraft::{Emit, Module};

use crate::support::{LANECRAFT, project, run};

/// Builds the C program `name` in `folder`, and runs it there with `arguments`.
pub fn all_hold(name: &str, folder: &Path, arguments: &[&Path]) {
    let mut build = Command::new("cc");
    build.args(["-O1", "-pthread", "-rdynamic", "-I"]).arg(project("include"));
    run(build.arg(project("tests/codegen").join(name)).arg("-ldl").current_dir(folder), "")
        .succeeds();
    let mut program = Command::new("./a.out");
    program.args(arguments).env("OMP_NUM_THREADS", "2").current_dir(folder);
    assert_eq!(run(&mut program, "").succeeds(), "all hold\n");
}

#[test]
fn threads_stand_forks_unloading_stalls_and_quotas() {
    let (folder, module) =
        (tempfile::tempdir().unwrap(), Module::load(project("tests/codegen/threads.mlir")));
    std::fs::write(folder.path().join("threads.so"), module.unwrap().emit(Emit::So).unwrap())
        .unwrap();
    all_hold("threads.c", folder.path(), &[]);
}

#[test]
fn the_compiler_works_as_a_plugin_and_after_a_fork() {
    let library = Path::new(LANECRAFT).with_file_name("deps/liblanecraft.so");
    all_hold("plugin.c", tempfile::tempdir().unwrap().path(), &[&library]);
}
