//! Random programs as files, which `benches/cliffs/search` times.

use std::path::PathBuf;

use fastrand::Rng;
use lanecraft::dialects::func;
use lanecraft::ir::Type;

use super::programs;
use crate::support::{parse, seeds};

/// The generators whose programs take long enough to time, and know the shapes of their arguments.
const TIMED: &str = "medium_graphs,large_graphs,large_solvers,large_images";

#[test]
#[ignore = "writes to the folder LANECRAFT_FOLDER; see benches/cliffs"]
fn write_programs() {
    let folder = PathBuf::from(std::env::var_os("LANECRAFT_FOLDER").unwrap());
    let only = std::env::var("LANECRAFT_PROGRAMS").unwrap_or(TIMED.into());
    for seed in seeds(100) {
        let case = programs::from_those(Some(&only), &mut Rng::with_seed(seed));
        let module = parse(&case.reference).unwrap();
        let (unit, function) = func::definition(&module, "f").unwrap();
        let inputs = function.inputs(module.unit(unit));
        assert_eq!(inputs.len(), case.shapes.len(), "the generator gives no shapes");
        let spell = |(ty, shape): (&Type, &Vec<usize>)| {
            let sizes: String = shape.iter().map(|size| format!("{size}x")).collect();
            format!(" {sizes}{}", ty.element())
        };
        let arguments: String = inputs.iter().zip(&case.shapes).map(spell).collect();
        let text = format!("// arguments:{arguments}\n{}", case.reference);
        std::fs::write(folder.join(format!("{seed}.mlir")), text).unwrap();
    }
}
