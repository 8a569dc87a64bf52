//! Compiles a kernel ahead of time. The program that links it needs neither lanecraft nor LLVM.

use std::path::Path;

use lanecraft::{Emit, Module, Script, Target};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (payload, script) = ("../payloads/axpy.mlir", "../scripts/axpy.rhai");
    // Naming a CPU, such as `Some("x86-64-v3")`, makes a program that runs on other machines too.
    let target = Target::new(Some(&std::env::var("TARGET")?), None, None)?;
    let module = Module::load(payload)?.with_target(target);
    module.run(&Script::load(script)?)?;

    let object = Path::new(&std::env::var("OUT_DIR")?).join("axpy.o");
    std::fs::write(&object, module.emit(Emit::Obj)?)?;
    println!("cargo::rustc-link-arg={}", object.display());
    println!("cargo::rerun-if-changed={payload}");
    println!("cargo::rerun-if-changed={script}");
    Ok(())
}
