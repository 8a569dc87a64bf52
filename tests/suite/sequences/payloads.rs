//! Where sequences start: the other tests' random programs, and the project's own payloads.

use std::path::PathBuf;
use std::sync::LazyLock;

use fastrand::Rng;
use lanecraft::script::verbs;

use crate::support::project;
use crate::{bufferize, distribute, interpreter, loops, structured, vectorize};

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

pub fn random(rng: &mut Rng) -> String {
    match rng.u8(..32) {
        0..8 => rng.choice(&*KERNELS).unwrap().clone(),
        8..13 => rng.choice(&*SAMPLES).unwrap().clone(),
        13..19 => structured::programs::random(rng).text,
        19..24 => vectorize::random_op::case(rng).payload,
        24..27 => loops::nests::random_module(rng),
        27 => vectorize::random_transfers::case(rng).payload,
        28 | 29 => distribute::random_program::case(rng, false).payload,
        30 => bufferize::programs::program(rng.u64(..)),
        _ => interpreter::random::function(rng.u64(..)),
    }
}
