//! Random loop verbs on random nests keep the results, on both engines.

#[cfg(feature = "llvm")]
mod lowering;
pub mod nests;

use std::collections::BTreeMap;

use fastrand::Rng;
use lanecraft::runtime::Datum;
use lanecraft::{Kernel, Module, Script};

use crate::generate::pick;
use crate::support::{mlir_opt, seeds};
use nests::random_module;

const VERBS: &[&str] = &[
    "super_vectorize",
    "super_vectorize",
    "super_vectorize",
    "unroll_and_jam",
    "unroll",
    "peel",
    "tile",
    "interchange",
    "interchange",
    "parallelize",
    "prefetch",
    "canonicalize",
];

fn arguments_for(verb: &str, rng: &mut Rng) -> String {
    let size = pick(rng, &[2, 3, 4, 4, 8, 16]);
    let (small, other) = (rng.u8(1..=4), pick(rng, &[0, 2, 3, 4]));
    match (verb, rng.u8(..4)) {
        ("super_vectorize", 0) | ("tile", 0 | 2) => format!("[{other}, {size}]"),
        ("tile", 1) => format!("[{small}, {other}, 2]"),
        ("super_vectorize" | "tile", _) => format!("[{size}]"),
        ("interchange", 0) => {
            pick(rng, &["[2, 0, 1]", "[1, 2, 0]", "[2, 1, 0]", "[0, 2, 1]"]).into()
        }
        ("interchange", _) => "[1, 0]".into(),
        ("peel", 0) => "#{front: true}".into(),
        ("unroll", 0) | ("peel" | "parallelize" | "canonicalize", _) => String::new(),
        _ => small.to_string(),
    }
}

/// A script that applies `verb` to some loop of the kernel.
fn random_step(verb: &str, rng: &mut Rng) -> String {
    let (position, arguments) = (pick(rng, &[0, 0, 0, 1, 1, 2]), arguments_for(verb, rng));
    let target = if verb == "canonicalize" {
        "payload".into()
    } else {
        format!("all[{position} % all.len()]")
    };
    format!(
        r#"let all = [];
for name in ["affine.for", "scf.for"] {{ for op in payload.find_ops(name) {{ all.push(op); }} }}
if all.is_empty() {{ throw "no loops"; }}
{target}.{verb}({arguments});"#
    )
}

/// The buffers and the results after a run on random bits. Each buffer ends at a guard page.
fn outcome(kernel: &Kernel, seed: u64) -> lanecraft::Result<Vec<Datum>> {
    let text = |ty: &lanecraft::Type| match ty.is_memref() {
        true => ty.to_string().replace("memref<", "").replace('>', ""),
        false => "5".into(),
    };
    let mut arguments =
        kernel.arguments(&kernel.inputs().iter().map(text).collect::<Vec<_>>(), seed)?;
    let mut rng = Rng::with_seed(seed);
    for argument in &mut arguments {
        if let Datum::Array(array) = argument {
            rng.fill(array.bytes_mut());
            *array = array.guarded()?;
        }
    }
    let results = kernel.run(&mut arguments)?;
    Ok([arguments, results].concat())
}

#[test]
fn random_verbs_keep_the_results_of_random_nests() {
    let (mut tally, mut printed) = (BTreeMap::<&str, [u32; 2]>::new(), vec![]);
    for seed in seeds(80) {
        let rng = &mut Rng::with_seed(seed);
        let text = random_module(rng);
        let parse = || Module::parse(&text).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let (original, module, mut applied) = (parse(), parse(), vec![]);
        for _ in 0..rng.usize(1..6) {
            let (verb, before) = (pick(rng, VERBS), module.to_string());
            let step = random_step(verb, rng);
            let refusal = module.run(&Script::new(&step)).err();
            tally.entry(verb).or_default()[usize::from(refusal.is_some())] += 1;
            match refusal {
                Some(error) => {
                    assert!(
                        !error.to_string().contains("result is invalid"),
                        "seed {seed}: {error}\n{before}"
                    );
                    assert_eq!(module.to_string(), before, "seed {seed}: {error}");
                }
                None => applied.extend(step.lines().last().map(String::from)),
            }
        }
        let story = || format!("seed {seed}: {applied:?}\n{original}\nbecame\n{module}");
        for entry in ["apart", "shared"] {
            let expected = outcome(&original.interpret(entry).unwrap(), seed).unwrap();
            let mut kernels = vec![("interpreter", module.interpret(entry))];
            if cfg!(feature = "llvm") && entry == "apart" {
                kernels.push(("JIT", module.compile(entry)));
            }
            for (engine, kernel) in kernels {
                match kernel.and_then(|kernel| outcome(&kernel, seed)) {
                    Ok(found) => {
                        assert!(found == expected, "@{entry} differs on the {engine}; {}", story())
                    }
                    Err(error) => panic!("@{entry} on the {engine}: {error}\n{}", story()),
                }
            }
        }
        printed.push(module.to_string());
    }
    mlir_opt(&printed.join("\n// -----\n")).unwrap();
    println!("applied and refused: {tally:?}");
    assert!(
        VERBS.iter().all(|verb| tally.get(verb).is_some_and(|counts| counts[0] > 0)),
        "{tally:?}"
    );
}
