//! Any verb, on any op, with any arguments: it refuses and changes nothing, or keeps the results.
//!
//! `LANECRAFT_SEEDS=FIRST..END` runs other sequences than the usual few.

use std::panic::catch_unwind;
use std::sync::Arc;

use fastrand::Rng;
use lanecraft::check::{Checker, Options};
use lanecraft::dialects::verify;
use lanecraft::ir::{Module, OpRef};
use lanecraft::script::Payload;
use lanecraft::script::verbs::{self, Verb};
use lanecraft::syntax::{self, Form};
use lanecraft::{Arg, Source, Target};
use rayon::prelude::*;

use crate::support::project;

const SEQUENCES: u64 = 90;
const APPLIED_PER_SEQUENCE: usize = 4;
const TRIES_PER_SEQUENCE: usize = 80;
/// A sequence stops once its module is this large, to keep the test quick.
const OPS: usize = 400;

fn payloads() -> Vec<Module> {
    let mut texts: Vec<String> = verbs::all().map(|verb| verb.example.payload.into()).collect();
    for folder in ["examples/payloads", "tests/golden/traps"] {
        let paths = project(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
        let paths =
            paths.filter(|path| path.extension().is_some_and(|extension| extension == "mlir"));
        texts.extend(paths.map(|path| std::fs::read_to_string(path).unwrap()));
    }
    texts.sort();
    texts.dedup();
    texts.iter().map(|text| syntax::parse(Source::new("payload", text)).unwrap()).collect()
}

/// Mostly an op with a region, as those are what most verbs take.
fn random_op(rng: &mut Rng, module: &Module) -> OpRef {
    let mut ops: Vec<OpRef> = module.descendants(module.root()).collect();
    if rng.u8(..8) > 0 {
        ops.retain(|at| !module.unit(at.unit).regions(at.op).is_empty());
    }
    ops[rng.usize(..ops.len())]
}

/// An argument of the kind that a parameter's description asks for, though seldom a sensible one.
fn random_arg(rng: &mut Rng, kind: &str, module: &Module) -> Arg {
    if let Some(item) = kind.strip_prefix("a list, each item ") {
        let mut order: Vec<i64> = (0..rng.i64(1..4)).collect();
        rng.shuffle(&mut order);
        return match item.contains("from 0 up") && rng.bool() {
            true => Arg::from_iter(order),
            false => order.iter().map(|_| random_arg(rng, item, module)).collect(),
        };
    }
    match kind {
        "true or false" => rng.bool().into(),
        "a handle" => vec![random_op(rng, module)].into(),
        "a string" => "name".into(),
        _ if kind.contains("scalable") && rng.u8(..12) == 0 => Arg::from_iter([2]),
        _ if rng.u8(..30) == 0 => rng.choice([-1, i64::MIN, i64::MAX, 1 << 40]).unwrap().into(),
        _ => rng.choice([0, 0, 1, 1, 2, 2, 3, 4, 4, 8]).unwrap().into(),
    }
}

fn random_args(rng: &mut Rng, verb: &Verb, module: &Module) -> Vec<Arg> {
    let arg = |parameter: &verbs::Parameter| match parameter.optional && rng.bool() {
        true => Arg::Nothing,
        false => random_arg(rng, &(parameter.kind)(), module),
    };
    verb.explicit().map(arg).collect()
}

/// Gives how many steps were refused. `steps` gets those applied, the one at fault last.
fn sequence(rng: &mut Rng, original: &Module, steps: &mut Vec<String>) -> Result<usize, String> {
    let (target, mut refused, mut idle) = (Target::host(), 0, 0);
    let mut payload = Payload::new(original.clone(), Arc::new(target.clone()));
    // A mark changes the text, but nothing that could go wrong.
    let all: Vec<&Verb> = verbs::all().filter(|verb| verb.name != "annotate").collect();
    while steps.len() < APPLIED_PER_SEQUENCE && refused + idle < TRIES_PER_SEQUENCE {
        let module = &payload.module;
        if module.descendants(module.root()).count() > OPS {
            break;
        }
        let (verb, op) = (all[rng.usize(..all.len())], random_op(rng, module));
        let (args, before) = (random_args(rng, verb, module), syntax::print(module, Form::Generic));
        let name = module.unit(op.unit).name(op.op);
        steps.push(format!("{} on {name} with {}", verb.name, Arg::List(args.clone()).describe()));
        match payload.apply(verb.name, &[op], args, None) {
            Ok(_) if syntax::print(&payload.module, Form::Generic) == before => {
                steps.pop();
                idle += 1;
            }
            Ok(_) => verify::module(&payload.module).map_err(|error| error.to_string())?,
            Err(error) if error.message().contains("the result is invalid") => {
                return Err(error.to_string());
            }
            Err(_) if syntax::print(&payload.module, Form::Generic) != before => {
                return Err("a refusal changed the module".into());
            }
            Err(_) => {
                steps.pop();
                refused += 1;
            }
        }
    }
    let options = Options { native: Some(target), effort: 20_000, ..Options::default() };
    let outcome = Checker::new(options).compare(original, &payload.module, &original.functions());
    outcome.map(|_| refused).map_err(|error| error.to_string())
}

#[test]
fn random_sequences_refuse_or_keep_the_results() {
    let chosen = std::env::var("LANECRAFT_SEEDS").ok();
    let seeds = chosen.as_ref().and_then(|range| range.split_once(".."));
    let seeds =
        seeds.map_or(0..SEQUENCES, |(first, end)| first.parse().unwrap()..end.parse().unwrap());
    let payloads = payloads();
    let run = |seed: u64| {
        let (mut rng, mut steps) = (Rng::with_seed(seed), vec![]);
        let original = &payloads[rng.usize(..payloads.len())];
        let attempt = std::panic::AssertUnwindSafe(|| sequence(&mut rng, original, &mut steps));
        match catch_unwind(attempt).unwrap_or_else(|_| Err("a panic".into())) {
            Ok(refused) => Ok((steps.len(), refused)),
            Err(why) => Err(format!(
                "seed {seed}: {steps:?}\n{why}\n{}",
                syntax::print(original, Form::Custom)
            )),
        }
    };
    let outcomes: Vec<_> = seeds.into_par_iter().map(run).collect();
    let faults: Vec<&str> =
        outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).map(String::as_str).collect();
    let (applied, refused) =
        outcomes.iter().flatten().fold((0, 0), |sum, counts| (sum.0 + counts.0, sum.1 + counts.1));
    println!("{} sequences: {applied} steps applied, {refused} refused", outcomes.len());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(applied > 2 * outcomes.len());
}
