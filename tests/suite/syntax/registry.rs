//! Every op has a working format, a sample that round-trips, and its line in the manual.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use lanecraft::diagnostic::Source;
use lanecraft::dialects::{self, transform};
use lanecraft::syntax::{self, limits};

use super::{assert_round_trips, project, samples};
use crate::support::mlir_opt;

#[test]
fn formats_compile() {
    let fault = |def| {
        Some((lanecraft::ir::OpDef::dialect(def), def.name, syntax::check_format(def).err()?))
    };
    assert_eq!(dialects::ops().filter_map(fault).collect::<Vec<_>>(), []);
}

#[test]
fn every_payload_op_round_trips() {
    let payload_ops = dialects::ops().filter(|def| def.dialect() != transform::DIALECT);
    let mut unseen: BTreeSet<&str> = payload_ops.map(|def| def.name).collect();
    for file in samples() {
        for module in syntax::parse_split(&Source::new("sample.mlir", file)) {
            let module = module.unwrap();
            assert_round_trips(&module);
            for at in module.descendants(module.root()) {
                unseen.remove(module.unit(at.unit).name(at.op));
            }
        }
    }
    assert!(unseen.is_empty(), "tests/syntax has no sample of {unseen:?}");
}

#[test]
fn mlir_reads_every_op_with_a_further_attribute() {
    let mark = r#"for op in payload.find_ops("*") { attempt(|| op.annotate("test.mark")); }"#;
    let mut marked = vec![];
    let is_standard =
        |file: &String| ["vector.extract_map", "tm_tensor"].iter().all(|it| !file.contains(it));
    for file in samples().into_iter().filter(is_standard) {
        for piece in file.split(syntax::SPLIT_MARKER) {
            let module = lanecraft::Module::parse(piece).unwrap();
            module.run(&lanecraft::Script::new(mark)).unwrap();
            marked.push(module.to_string());
        }
    }
    assert!(marked.iter().all(|text| text.contains("test.mark")));
    mlir_opt(&marked.join("// -----\n")).unwrap();
}

fn tables() -> String {
    let mut page = String::from("## Limits\n\n| What | At most |\n| --- | --- |\n");
    for (what, limit) in [
        ("Bytes of input", limits::INPUT_BYTES),
        ("Regions in regions, within one function", limits::REGION_DEPTH),
        ("Attributes and types in one another", limits::ATTRIBUTE_DEPTH),
        ("Height of an affine expression (each term of a sum adds one)", limits::AFFINE_DEPTH),
        (
            "Bytes by which aliases make one attribute longer than the input",
            limits::ALIAS_GROWTH_BYTES,
        ),
        ("Rank", limits::RANK),
        ("Lanes of a vector", limits::VECTOR_LANES as usize),
        ("Elements of a tensor or memref", i64::MAX as usize),
        ("Bits of an integer type", limits::INTEGER_BITS as usize),
        ("Bits of an element of a constant", limits::ELEMENT_BITS as usize),
    ] {
        writeln!(page, "| {what} | {limit} |").unwrap();
    }
    let mut by_dialect = BTreeMap::<_, BTreeSet<_>>::new();
    for def in dialects::ops().filter(|def| def.dialect() != transform::DIALECT) {
        let name = &def.name[def.dialect().len() + 1..];
        by_dialect.entry(def.dialect()).or_default().insert(format!("`{name}`"));
    }
    page += "\n## Ops\n\n| Dialect | Count | Ops |\n| --- | --- | --- |\n";
    for (dialect, names) in by_dialect {
        let (count, names) = (names.len(), Vec::from_iter(names).join(", "));
        writeln!(page, "| {dialect} | {count} | {names} |").unwrap();
    }
    page
}

/// With `LANECRAFT_BLESS` set, this rewrites the page from its "Limits" heading on.
#[test]
fn the_manual_lists_the_ops_and_limits() {
    let path = project("docs/input.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let expected = page[..page.find("## Limits").unwrap()].to_owned() + tables().as_str();
    if std::env::var_os("LANECRAFT_BLESS").is_some() {
        return std::fs::write(path, expected).unwrap();
    }
    assert_eq!(page, expected, "run this test with LANECRAFT_BLESS=1");
}
