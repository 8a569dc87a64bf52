//! Random structured verbs on random programs: each refuses and changes nothing, or keeps the results.

mod programs;
mod schedules;

use fastrand::Rng;
use lanecraft::{Module, Script};
use rayon::prelude::*;

/// How many steps were applied and refused, and the IR that they left.
struct Outcome {
    applied: usize,
    refused: usize,
    text: String,
}

fn check(seed: u64) -> Outcome {
    let mut rng = Rng::with_seed(seed);
    let program = programs::random(&mut rng);
    let module =
        Module::parse(&program.text).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    let mut outcome = Outcome { applied: 0, refused: 0, text: module.to_string() };
    let mut story = format!("seed {seed}, shapes {:?}\n{}", program.shapes, program.text);
    for _ in 0..8 {
        let step = schedules::random_step(&mut rng);
        let result = module.run(&Script::new(&format!("{}{step}", schedules::PRELUDE)));
        let text = module.to_string();
        match result {
            Ok(_) => {
                story = format!("{story}{step}\n");
                outcome.applied += 1;
                outcome.text = text;
            }
            Err(error) => {
                let is_refusal = !error.message().contains("the result is invalid");
                assert!(is_refusal && text == outcome.text, "{story}{step}\n{error}");
                outcome.refused += 1;
            }
        }
    }
    outcome
}

/// `LANECRAFT_CASES` sets the number of cases, and `LANECRAFT_SEED` the first.
#[test]
fn random_schedules_keep_results() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (first, cases) = (setting("LANECRAFT_SEED", 0), setting("LANECRAFT_CASES", 60));
    let outcomes: Vec<Outcome> = (first..first + cases).into_par_iter().map(check).collect();
    let (applied, refused) =
        outcomes.iter().fold((0, 0), |sum, it| (sum.0 + it.applied, sum.1 + it.refused));
    println!("{applied} steps applied, {refused} refused");
    assert!(cases < 20 || applied > refused / 2, "too few steps were applied to test anything");
    let texts: Vec<String> = outcomes.into_iter().map(|outcome| outcome.text).collect();
    assert_eq!(crate::support::mlir_opt(&texts.join("// -----\n")), Ok(()));
}
