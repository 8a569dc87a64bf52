//! Links LLVM 22.
//!
//! A release build takes the few static libraries that it needs, where they are installed: loading
//! the shared one, with its twenty targets, takes longer than compiling a small kernel. llvm-sys
//! can only take all of them, and then needs Polly and more, which LLVM's package does not bring.
//!
//! Whatever is asked of the linker must work with GNU ld, gold, lld and mold: `.ci/linkers` tries each.

use std::env;
use std::path::Path;
use std::process::Command;

const COMPONENTS: [&str; 4] = ["x86", "aarch64", "passes", "orcjit"];

/// What those components call, named in full so as to need no `-dev` package.
const SYSTEM_LIBRARIES: [&str; 3] = ["libz.so.1", "libzstd.so.1", "libstdc++.so.6"];

/// All that glibc asks of an allocator that replaces its own. `src/main.rs` defines them.
const ALLOCATOR: [&str; 10] = [
    "malloc",
    "free",
    "calloc",
    "realloc",
    "aligned_alloc",
    "malloc_usable_size",
    "memalign",
    "posix_memalign",
    "pvalloc",
    "valloc",
];

/// The section of the constructors that `codegen::llvm::start` runs. Without the prefix, lld would
/// discard what only the section's bounds refer to.
const LATE_CONSTRUCTORS: &str = "__libc_llvm_constructors";

const PREFIX_VARIABLE: &str = "LLVM_SYS_221_PREFIX";

/// What `program` prints, if it succeeds.
fn ask(program: &Path, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // The threads of the compiler's pool would outlive `dlclose`.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
    if env::var_os("CARGO_FEATURE_LLVM").is_none() {
        return;
    }
    let chosen = env::var_os(PREFIX_VARIABLE).map(|it| Path::new(&it).join("bin/llvm-config"));
    let usual = ["llvm-config-22", "llvm-config22", "llvm-config"].map(Into::into);
    let is_version_22 = |it: &Path| ask(it, &["--version"]).is_some_and(|it| it.starts_with("22."));
    let Some(config) = chosen.into_iter().chain(usual).find(|it| is_version_22(it)) else {
        println!(
            "cargo::error=LLVM 22 is missing: install llvm-22-dev, set {PREFIX_VARIABLE}, \
             or build with --no-default-features"
        );
        return;
    };
    let libraries = |kind| ask(&config, &[&[kind, "--libnames"][..], &COMPONENTS].concat());
    // Static linking is slower, which matters more while developing.
    let is_release = env::var("PROFILE").is_ok_and(|profile| profile == "release");
    let kinds = if is_release {
        ["--link-static", "--link-shared"]
    } else {
        ["--link-shared", "--link-static"]
    };
    let names = kinds.into_iter().find_map(libraries).expect("LLVM has libraries of some kind");
    let folder = ask(&config, &["--libdir"]).expect("LLVM has a library folder");
    let is_gnu = env::var("TARGET").is_ok_and(|target| target.ends_with("linux-gnu"));
    for name in ALLOCATOR.iter().filter(|_| is_gnu) {
        // A library that missed one would give glibc's blocks to mimalloc's `free`.
        println!("cargo::rustc-link-arg-bins=-Wl,--export-dynamic-symbol={name}");
    }
    let is_tuned = is_gnu && names.ends_with(".a");
    let copies =
        is_tuned.then(|| defer_constructors(&config, Path::new(&folder), &names)).flatten();
    println!("cargo::rustc-link-search=native={}", copies.unwrap_or(folder));
    // Even an archive is named as a `dylib`: only those come after inkwell on the linker's line.
    for name in names.split_whitespace().chain(SYSTEM_LIBRARIES) {
        println!("cargo::rustc-link-lib=dylib:+verbatim={name}");
    }
    if is_tuned {
        tune_command();
    }
}

/// A folder with copies of the archives `names`, whose static constructors do not run at start-up.
/// They take half of the command's start-up time and most of its memory, and many jobs need no LLVM.
fn defer_constructors(config: &Path, folder: &Path, names: &str) -> Option<String> {
    const PLAIN_DATA: u32 = 1;
    let objcopy = Path::new(&ask(config, &["--bindir"])?).join("llvm-objcopy");
    let copies = env::var("OUT_DIR").ok()?;
    let retype = format!("--set-section-type=.init_array={PLAIN_DATA}");
    let rename = format!("--rename-section=.init_array={LATE_CONSTRUCTORS}");
    for name in names.split_whitespace() {
        let (original, copy) = (folder.join(name), format!("{copies}/{name}"));
        ask(&objcopy, &[&retype, &rename, original.to_str()?, &copy])?;
    }
    println!("cargo::rustc-env=LANECRAFT_LATE_CONSTRUCTORS=1");
    Some(copies)
}

/// Shortens the compile of a small kernel. The library is left as it is.
fn tune_command() {
    // At a fixed address, LLVM's tables need none of their 100,000 relocations.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // Keeps LLVM's static constructors together, so that starting touches fewer pages.
    println!("cargo::rustc-link-arg-bins=-Wl,-z,keep-text-section-prefix");
}
