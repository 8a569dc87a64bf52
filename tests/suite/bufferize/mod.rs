//! Bufferization keeps the meaning of random programs, and leaves no tensor and no leak.

pub mod programs;

use lanecraft::diagnostic::{Result, Source};
use lanecraft::dialects::verify;
use lanecraft::interpreter::{self, Options};
use lanecraft::ir::Module;
use lanecraft::runtime::Output;
use lanecraft::syntax::{self, Form};
use lanecraft::transforms::bufferize::bufferize;
use lanecraft::transforms::canonicalize::canonicalize;

use crate::support::{mlir_opt, seeds};

fn interpreted(module: &Module) -> Result<String> {
    let output = Output::capture();
    let options = Options { output: output.clone(), report_leaks: true, ..Options::default() };
    interpreter::run(module, "main", &mut [], &options)?;
    Ok(output.take())
}

fn simplify(module: &mut Module) -> Result<()> {
    let functions = module.functions();
    module
        .for_units(&functions, |_, ir| canonicalize(ir, ir.root()).map(drop))
        .into_iter()
        .collect()
}

/// Checks that each step in turn keeps what each program prints, and gives the final programs.
fn check(
    cases: u64,
    steps: &[fn(&mut Module) -> Result<()>],
    run: fn(&Module) -> Result<String>,
) -> Vec<String> {
    let transformed = |seed| {
        let text = programs::program(seed);
        let mut module = syntax::parse(Source::new(format!("seed {seed}"), &text)).unwrap();
        let expected = interpreted(&module).unwrap();
        for (position, step) in steps.iter().enumerate() {
            let printed = step(&mut module)
                .and_then(|()| verify::module(&module))
                .and_then(|()| run(&module));
            assert!(
                printed.as_ref().ok() == Some(&expected),
                "{text}\nseed {seed}, step {position}: {printed:?}\nexpected: {expected:?}"
            );
        }
        syntax::print(&module, Form::Custom)
    };
    seeds(cases).map(transformed).collect()
}

#[test]
fn random_programs_keep_their_meaning() {
    let programs = check(120, &[bufferize], interpreted);
    for program in &programs {
        assert!(!program.contains("tensor"), "{program}");
        let mut inputs =
            program.split("(%arg0: ").skip(1).filter_map(|rest| rest.split(", %arg1").next());
        assert!(
            inputs.all(|input| !input.contains("llvm.noalias")),
            "an input is written:\n{program}"
        );
    }
    mlir_opt(&programs.join("// -----\n")).unwrap();
}

#[test]
fn canonical_forms_keep_their_meaning() {
    let programs = check(40, &[simplify, bufferize, simplify], interpreted);
    mlir_opt(&programs.join("// -----\n")).unwrap();
}

#[cfg(feature = "llvm")]
#[test]
fn native_code_agrees() {
    use lanecraft::codegen::{Jit, JitOptions};
    use lanecraft::target::Target;

    check(12, &[|module| lanecraft::lower::lower(module, &Target::host())], |module| {
        let options = JitOptions { entry: Some("main".into()), ..JitOptions::default() };
        let (main, output) =
            (Jit::new(module, &Target::host(), &options)?.function("main")?, Output::capture());
        // SAFETY: the interpreter has run the same program, and found it within its buffers.
        unsafe { main.run(&mut [], &output)? };
        Ok(output.take())
    });
}
