//! Random structured verbs on random programs: each refuses and changes nothing, or keeps the results.

pub mod programs;
mod schedules;
mod verifier;

use fastrand::Rng;
use lanecraft::ir::Type;
use lanecraft::runtime::{Datum, random_array};
use lanecraft::{Module, Result, Script, Source, interpreter, syntax};
use rayon::prelude::*;

use crate::support::{mlir_opt, seeds};

const STEPS: usize = 6;

/// How often a kind of step is tried, with other arguments, until it is not refused.
const TRIES: usize = 6;

/// How many steps were applied and refused, and the IR that they left.
struct Outcome {
    applied: usize,
    refused: usize,
    text: String,
}

fn interpret(text: &str, arguments: &[Datum]) -> Result<Vec<Datum>> {
    let module = syntax::parse(Source::new("scheduled", text))?;
    interpreter::run(&module, "kernel", &mut arguments.to_vec(), &Default::default())
}

fn check(seed: u64) -> Result<Outcome, String> {
    let mut rng = Rng::with_seed(seed);
    let program = programs::random(&mut rng);
    let array =
        |shape: &Vec<i64>| Datum::Array(random_array(shape, Type::I32, rng.u64(..)).unwrap());
    let arguments: Vec<Datum> = program.shapes.iter().map(array).collect();
    let mut story = format!("seed {seed}, shapes {:?}\n{}", program.shapes, program.text);
    let expected =
        interpret(&program.text, &arguments).map_err(|error| format!("{story}{error}"))?;
    let compare = |story: &str, results: Result<Vec<Datum>>| match results {
        Ok(results) if results == expected => Ok(()),
        Ok(_) => Err(format!("{story}the results differ")),
        Err(error) => Err(format!("{story}{error}")),
    };

    let module = Module::parse(&program.text).unwrap();
    let mut outcome = Outcome { applied: 0, refused: 0, text: module.to_string() };
    for kind in schedules::random_kinds(&mut rng, STEPS) {
        for _ in 0..TRIES {
            let step = schedules::random_step(&mut rng, kind);
            let result = module.run(&Script::new(&format!("{}{step}", schedules::PRELUDE)));
            let text = module.to_string();
            match result {
                Ok(_) => {
                    story = format!("{story}{step}\n");
                    compare(&story, interpret(&text, &arguments))?;
                    (outcome.applied, outcome.text) = (outcome.applied + 1, text);
                    break;
                }
                Err(error)
                    if error.message().contains("the result is invalid")
                        || text != outcome.text =>
                {
                    return Err(format!("{story}{step}\n{error}"));
                }
                Err(_) => outcome.refused += 1,
            }
        }
    }
    if cfg!(feature = "llvm") {
        let results =
            module.compile("kernel").and_then(|kernel| kernel.run(&mut arguments.clone()));
        compare(&format!("{story}in native code: "), results)?;
    }
    Ok(outcome)
}

#[test]
fn random_schedules_keep_results() {
    let outcomes: Vec<_> = seeds(60).into_par_iter().map(check).collect();
    let failures: Vec<&str> =
        outcomes.iter().filter_map(|it| it.as_ref().err().map(String::as_str)).collect();
    assert!(failures.is_empty(), "{} cases failed:\n{}", failures.len(), failures.join("\n\n"));

    let outcomes: Vec<Outcome> = outcomes.into_iter().flatten().collect();
    let applied: usize = outcomes.iter().map(|it| it.applied).sum();
    println!(
        "{applied} steps applied, {} refused",
        outcomes.iter().map(|it| it.refused).sum::<usize>()
    );
    assert!(
        outcomes.len() < 20 || 2 * applied > outcomes.len() * STEPS,
        "too few steps were applied"
    );
    let texts: Vec<String> = outcomes.into_iter().map(|it| it.text).collect();
    assert_eq!(mlir_opt(&texts.join("// -----\n")), Ok(()));
}
