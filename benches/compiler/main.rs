//! The compiler's own speed, beside MLIR 22. `docs/compile-time.md` explains the tables.
//!
//! `cargo bench --bench compiler [SECTION...]`. `LANECRAFT` names another binary for the sections
//! that start processes, and `LLVM_BIN` another folder of MLIR's tools.

mod host;
mod inputs;
mod measure;
mod scaling;
mod stages;
mod versus;

/// Those that start processes come first: a child's peak memory is at least its parent's.
const SECTIONS: [(&str, fn()); 8] = [
    ("versus", versus::mlir),
    ("scaling", scaling::tenfold),
    ("check", versus::checks),
    ("threads", versus::threads),
    ("host", host::warm),
    ("interfaces", host::interfaces),
    ("cycles", host::cycles),
    ("stages", stages::of_kernels),
];

fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let names = SECTIONS.map(|(name, _)| name);
    assert!(chosen.iter().all(|it| names.contains(&it.as_str())), "the sections are {names:?}");
    for (name, run) in SECTIONS {
        if chosen.is_empty() || chosen.iter().any(|it| it == name) {
            println!("\n## {name}\n");
            run();
        }
    }
}
