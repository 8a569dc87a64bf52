//! The layers under `src/` depend one way.

use std::path::{Path, PathBuf};

use crate::support::{files_under, project};

/// Each may use only those before it.
const LAYERS: &[&str] = &[
    "pool",
    "diagnostic",
    "ir",
    "target",
    "dialects",
    "syntax",
    "analysis",
    "rewrite",
    "transforms",
    "runtime",
    "interpreter",
    "lower",
    "profile",
    "codegen",
    "evaluate",
    "script",
    "check",
    "api",
    "capi",
    "cli",
];

/// Each source file but the crate roots, with the name of its layer and its text.
fn sources() -> impl Iterator<Item = (PathBuf, String, String)> {
    let root = project("src");
    files_under(&root, "rs").into_iter().filter_map(move |path| {
        let top = Path::new(path.strip_prefix(&root).unwrap().iter().next()?);
        let layer = top.file_stem()?.to_str()?.to_owned();
        let text = std::fs::read_to_string(&path).unwrap();
        (layer != "lib" && layer != "main").then_some((path, layer, text))
    })
}

/// The position of the layer that has `name`. Any other name at the root is part of the API.
fn height(name: &str) -> usize {
    LAYERS.iter().position(|&layer| layer == name).unwrap_or_else(|| height("api"))
}

/// The names that `text` takes from the crate's root.
fn names_from_root(text: &str) -> impl Iterator<Item = &str> {
    let items = text.split("crate::").skip(1).flat_map(|path| match path.strip_prefix('{') {
        Some(group) => group.split(';').take(1).flat_map(|list| list.split(',')).collect(),
        None => vec![path],
    });
    let ends_name = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let names = items.filter_map(move |item| item.trim_start().split(ends_name).next());
    names.filter(|name| !name.is_empty())
}

#[test]
fn each_layer_uses_only_those_before_it() {
    for (path, layer, text) in sources() {
        assert!(LAYERS.contains(&layer.as_str()), "`{layer}` has no place in the order");
        for name in names_from_root(&text) {
            assert!(height(name) <= height(&layer), "{} uses `{name}`", path.display());
        }
    }
}

#[test]
fn only_codegen_uses_llvm() {
    for (path, _, text) in sources().filter(|(_, layer, _)| layer != "codegen") {
        assert!(!text.contains("inkwell::"), "{} uses LLVM", path.display());
    }
}

#[test]
fn only_the_pool_uses_rayon() {
    for (path, _, text) in sources().filter(|(_, layer, _)| layer != "pool") {
        assert!(!text.contains("rayon::"), "{} would hang in a forked child", path.display());
    }
}

#[test]
fn the_command_line_uses_only_the_public_api() {
    for (path, _, text) in sources().filter(|(_, layer, _)| layer == "cli") {
        for layer in LAYERS {
            assert!(!text.contains(&format!("lanecraft::{layer}::")), "{}", path.display());
        }
    }
}
