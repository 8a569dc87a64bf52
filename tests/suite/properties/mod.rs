//! Random schedules on random programs keep their results: on the interpreter, and as unchecked
//! native code on guarded buffers.
//!
//! A seed decides a program and a schedule. A step may refuse, and must then change nothing. A
//! panic or an internal error is a failure like a wrong result, and each failure is shrunk.
//! `LANECRAFT_SEED` and `LANECRAFT_CASES` choose other seeds, and `./dev fuzz` runs fresh ones.
//! `LANECRAFT_PROGRAMS` and `LANECRAFT_VERBS` name the generators and the verbs to dwell on.
//! With `LANECRAFT_AUTO` set, each fresh seed is a program of its own under `auto`.
//!
//! A new verb is drawn from the table by itself; `steps` may need to learn which ops and arguments
//! suit it. A new generator is a row of `programs::GENERATORS`.

mod export;
mod fresh;
#[cfg(feature = "llvm")]
mod planted;
pub mod programs;
mod run;
mod shrink;
mod steps;
mod tally;

use fastrand::Rng;

use self::run::Bench;
use self::tally::Tally;
use crate::generate::Case;
use crate::support::{mlir_opt, seeds};

/// The schedules that share a program, and so the search for its inputs.
const PER_PROGRAM: u64 = 8;

/// Runs the seeds, `sharing` of them on each program that `draw` gives.
fn run_seeds(usual: u64, sharing: u64, draw: impl Fn(&mut Rng) -> Case) -> Tally {
    let (mut tally, mut faults, mut bench) = (Tally::default(), vec![], None);
    let mut faulty = None;
    for seed in seeds(usual) {
        // The next schedules of that program would mostly tell the same story.
        if faulty == Some(seed / sharing) {
            continue;
        }
        fresh::announce(seed);
        bench.take_if(|_| seed % sharing == 0);
        let bench = bench.get_or_insert_with(|| {
            let rng = &mut Rng::with_seed(seed / sharing);
            let drawn = std::iter::repeat_with(|| Bench::new(draw(rng), rng.u64(..)));
            let drawn = drawn.inspect(|it| tally.add("meaningless", it.is_none().into()));
            drawn.flatten().next().unwrap()
        });
        if seeds(usual).count() == 1 {
            // A crash or a hang leaves no other trace of the program.
            println!("// --cpu {}\n{}", bench.target.cpu, bench.case.payload);
        }
        let mut script = vec![];
        if let Err(fault) = bench.draw_and_test(seed, seed % sharing == 0, &mut script, &mut tally)
        {
            faulty = Some(seed / sharing);
            faults.push(format!("seed {seed}: {}", shrink::report(bench, script, fault)));
        }
    }
    faults.extend(mlir_opt(&std::mem::take(&mut tally.printed).join("// -----\n")).err());
    tally.add("failures", faults.len() as u64);
    tally.print();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    tally
}

/// Tests the programs of one generator, each under the script that comes with it.
pub fn check_many(usual: u64, draw: impl Fn(&mut Rng) -> Case) {
    run_seeds(usual, 1, draw);
}

#[test]
fn auto_keeps_the_results() {
    let usual =
        "graphs,medium_graphs,solvers,large_solvers,images,large_images,recurrences,views,ops";
    let only = std::env::var("LANECRAFT_PROGRAMS").unwrap_or(usual.into());
    check_many(40, |rng| {
        let case = programs::from_those(Some(&only), rng);
        Case { script: run::AUTO.into(), payload: case.reference.clone(), ..case }
    });
}

#[test]
fn auto_keeps_the_results_of_wavefronts() {
    check_many(6, |rng| Case {
        script: run::AUTO.into(),
        ..programs::wavefronts::random(rng, true)
    });
}

#[test]
fn random_schedules_keep_the_results() {
    let tally = run_seeds(240, PER_PROGRAM, programs::random);
    let [schedules, steps, native] = ["schedules", "steps", "native"].map(|name| tally.get(name));
    assert!(schedules < 100 || steps > 2 * schedules, "too few steps were applied");
    assert!(!cfg!(feature = "llvm") || 10 * native >= 9 * schedules, "too few ran natively");
}
