//! The golden cases, and MLIR's own verdict on the IR after each of their verbs.

use lanecraft::Module;
use lanecraft::golden::Case;

use crate::support::{mlir_opt, project};

/// Whether `stage` uses what lanecraft has and MLIR 22 does not.
fn uses_extension(stage: &str) -> bool {
    let root = Module::parse(stage).expect("what is printed can be read").root();
    let found = |names: &[&str]| root.find_ops(names).unwrap();
    let is_standard = |mask: lanecraft::Handle| {
        let inner = mask.body().unwrap();
        inner.len() <= 1 && inner.iter().all(|op| !op.is_elementwise().unwrap())
    };
    !found(&["vector.extract_map", "vector.insert_map"]).is_empty()
        || !found(&["vector.mask"]).iter().all(is_standard)
}

#[test]
fn every_case_passes_and_mlir_accepts_each_stage() {
    let cases = Case::find(project("tests/golden")).unwrap();
    assert!(!cases.is_empty());
    let (mut failures, mut stages) = (vec![], vec![]);
    for (case, outcome) in cases.iter().zip(Case::run_all(&cases, false)) {
        let path = case.path().display();
        match outcome {
            Ok(pass) => {
                let standard = pass.stages.into_iter().filter(|stage| !uses_extension(stage));
                stages.extend(standard.map(|stage| format!("// {path}\n{stage}")));
            }
            Err(error) => failures.push(format!("{path}: {error}")),
        }
    }
    // One process checks them all; only a failure is worth a process for each.
    if mlir_opt(&stages.join("// -----\n")).is_err() {
        let verdict =
            |stage: &String| Some(format!("{}: {}", stage.lines().next()?, mlir_opt(stage).err()?));
        failures.extend(stages.iter().filter_map(verdict));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
