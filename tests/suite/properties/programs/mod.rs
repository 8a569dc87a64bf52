//! Where schedules start: random programs, and the project's own payloads.

mod chains;
mod graphs;
mod images;
mod nests;
mod recurrences;
mod solvers;
mod updates;
mod views;
pub mod wavefronts;

use std::path::PathBuf;
use std::sync::LazyLock;

use fastrand::Rng;
use lanecraft::script::verbs;

use self::graphs::Scale;
use crate::generate::Case;
use crate::support::project;
use crate::{bufferize, distribute, interpreter, vectorize};

static KERNELS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let kernels = entries("benches/race/kernels").into_iter();
    kernels.map(|kernel| std::fs::read_to_string(kernel.join("payload.mlir")).unwrap()).collect()
});

static SAMPLES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let files = ["examples/payloads", "tests/golden/traps"].into_iter().flat_map(entries);
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "mlir"));
    let mut texts: Vec<String> = files.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    texts.extend(verbs::all().map(|verb| verb.example.payload.into()));
    texts.sort();
    texts.dedup();
    texts
});

fn entries(folder: &str) -> Vec<PathBuf> {
    let entries = project(folder).read_dir().unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

type Generator = fn(&mut Rng) -> Case;

/// Each generator, with its name for `LANECRAFT_PROGRAMS` and how often it is drawn.
const GENERATORS: &[(&str, usize, Generator)] = &[
    ("graphs", 44, |rng| graphs::random(rng, Scale::Small)),
    ("medium_graphs", 3, |rng| graphs::random(rng, Scale::Medium)),
    ("large_graphs", 1, |rng| graphs::random(rng, Scale::Large)),
    ("updates", 25, |rng| updates::random(rng, false).into()),
    ("large_updates", 1, |rng| updates::random(rng, true).into()),
    ("solvers", 25, |rng| solvers::random(rng, false)),
    ("large_solvers", 3, |rng| solvers::random(rng, true)),
    ("wavefronts", 8, |rng| wavefronts::random(rng, false)),
    ("large_wavefronts", 1, |rng| wavefronts::random(rng, true)),
    ("images", 20, |rng| images::random(rng, false)),
    ("large_images", 2, |rng| images::random(rng, true)),
    ("recurrences", 12, recurrences::random),
    ("nests", 15, |rng| nests::random_module(rng).into()),
    ("views", 15, |rng| views::random(rng).into()),
    ("chains", 20, chains::random),
    ("ops", 20, vectorize::random_op::case),
    ("subscripts", 8, vectorize::random_subscripts::case),
    ("transfers", 4, vectorize::random_transfers::case),
    ("distribution", 6, |rng| distribute::random_program::case(rng, false)),
    ("kernels", 10, |rng| rng.choice(&*KERNELS).unwrap().clone().into()),
    ("samples", 13, |rng| rng.choice(&*SAMPLES).unwrap().clone().into()),
    ("buffers", 2, |rng| bufferize::programs::program(rng.u64(..)).into()),
    ("scalars", 2, |rng| interpreter::random::function(rng.u64(..)).into()),
];

pub fn random(rng: &mut Rng) -> Case {
    from_those(std::env::var("LANECRAFT_PROGRAMS").ok().as_deref(), rng)
}

/// A program from one of the generators that `only` lists, with commas between them.
pub fn from_those(only: Option<&str>, rng: &mut Rng) -> Case {
    let is_wanted = |name| only.is_none_or(|only| only.split(',').any(|it| it == name));
    let wanted = GENERATORS.iter().filter(|(name, ..)| is_wanted(*name));
    let lots: Vec<_> =
        wanted.flat_map(|&(_, weight, draw)| std::iter::repeat_n(draw, weight)).collect();
    rng.choice(lots).expect("no generator has such a name")(rng)
}
