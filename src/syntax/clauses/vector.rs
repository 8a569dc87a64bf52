//! Hand-written syntax of the `vector` dialect.

use super::{Clause, OpParser, OpPrinter};
use crate::diagnostic::Result;
use crate::dialects::vector::{Contract, IteratorType, Mask, Transfer};
use crate::ir::{Attr, Attrs, Ir, Op, Type, Values, Verdict};

pub static CLAUSES: &[Clause] = &[
    Clause::new("contract", parse_contract, print_contract),
    Clause::new("mask", parse_mask, print_mask),
    Clause::new("transfer_read", parse_read, print_read),
    Clause::new("transfer_write", parse_write, print_write),
];

const CONTRACT_TRAITS: [&str; 3] = ["indexing_maps", "iterator_types", "kind"];

/// `{indexing_maps = .., iterator_types = ["parallel", ..]} %a, %b, %c : ta, tb into tc`
fn parse_contract(p: &mut OpParser) -> Result<()> {
    super::linalg::parse_traits(p, IteratorType::DEF)?;
    let mut factors = p.operand_group("lhs")?;
    p.expect(",")?;
    factors.extend(p.operand_group("rhs")?);
    p.expect(",")?;
    let acc = p.operand_group("acc")?;
    p.attr_dict()?;
    p.expect(":")?;
    let types = p.types()?;
    // MLIR reads any number of types here, and uses two.
    p.check_types(&factors, &types[..types.len().min(2)])?;
    p.expect("into")?;
    let result = p.ty()?;
    p.set_results(&[result]);
    p.check_type(&acc, result)
}

fn print_contract(p: &mut OpPrinter) {
    let (ir, contract) = (p.ir, Contract(p.op));
    let mut traits = Attrs::default();
    for name in CONTRACT_TRAITS {
        traits.set(name, ir.attr(contract, name).cloned());
    }
    let name = |case| IteratorType::DEF.keyword(case as u32).map(Attr::string);
    traits.set(
        "iterator_types",
        Attr::array(contract.iterator_types(ir).into_iter().filter_map(name)),
    );
    p.dictionary(&traits).values(ir.operands(contract)).attr_dict(&CONTRACT_TRAITS);
    p.token(":").types_of(&[contract.lhs(ir), contract.rhs(ir)]);
    p.token("into").types_of(ir.results(contract));
}

/// `%mask, %passthru { ... } : vector<8xi1> -> types`
fn parse_mask(p: &mut OpParser) -> Result<()> {
    let mask = p.operand_group("mask")?;
    let passthru = optional_operand(p, "passthru")?;
    p.region(&[])?;
    p.attr_dict()?;
    p.expect(":")?;
    let ty = p.ty()?;
    p.check_type(&mask, ty)?;
    let results = p.arrow_types()?;
    if let Some(&first) = results.first() {
        p.check_type(&passthru, first)?;
    }
    p.set_results(&results);
    p.then(yield_last_results);
    Ok(())
}

/// A region that names nothing to yield gives the results of its last op.
fn yield_last_results(ir: &mut Ir, op: Op) -> Verdict {
    let end = ir.entry(Mask(op).mask_region(ir)).and_then(|body| ir.last_op(body));
    if let Some(end) = end.filter(|&end| ir.operands(end).is_empty() && !ir.results(op).is_empty())
        && let Some(last) = ir.previous(end)
    {
        ir.set_operands(end, &Values::from_slice(ir.results(last)));
    }
    Ok(())
}

fn print_mask(p: &mut OpPrinter) {
    let (ir, mask) = (p.ir, Mask(p.op));
    p.values(ir.operands(mask));
    let is_plain =
        |&op: &Op| ir.regions(op).is_empty() && ir.attrs(ir.terminator(ir.body(mask))).is_empty();
    match mask.only_op(ir).filter(is_plain) {
        Some(op) => p.token("{").inline_op(op).token("}"),
        None => p.region(mask.mask_region(ir)),
    };
    p.attr_dict(&[]).token(":").types_of(&[mask.mask(ir)]).arrow_types(&ir.types(ir.results(mask)));
}

/// `, %value`, if a comma comes next.
fn optional_operand(p: &mut OpParser, group: &'static str) -> Result<Values> {
    let values: Values = p.eat(",").then(|| p.operand()).transpose()?.into_iter().collect();
    p.set_operands(group, &values);
    Ok(values)
}

/// `%base[%i, %j], %padding, %mask {..} : base type, vector type`
fn parse_read(p: &mut OpParser) -> Result<()> {
    let base = parse_element(p)?;
    p.expect(",")?;
    let padding = p.operand_group("padding")?;
    let (base_type, vector_type) = parse_tail(p)?;
    p.check_type(&base, base_type)?;
    p.check_type(&padding, base_type.element())?;
    p.set_results(&[vector_type]);
    set_defaults(p, base_type, vector_type)
}

/// `%vector, %base[%i, %j], %mask {..} : vector type, base type`
fn parse_write(p: &mut OpParser) -> Result<()> {
    let vector = p.operand_group("value_to_store")?;
    p.expect(",")?;
    let base = parse_element(p)?;
    let (vector_type, base_type) = parse_tail(p)?;
    p.check_type(&vector, vector_type)?;
    p.check_type(&base, base_type)?;
    set_defaults(p, base_type, vector_type)
}

fn parse_element(p: &mut OpParser) -> Result<Values> {
    let base = p.operand_group("base")?;
    let indices = p.operands_in("[", "]")?;
    p.set_operands("indices", &indices);
    Ok(base)
}

fn parse_tail(p: &mut OpParser) -> Result<(Type, Type)> {
    optional_operand(p, "mask")?;
    p.attr_dict()?;
    p.expect(":")?;
    let first = p.ty()?;
    p.expect(",")?;
    Ok((first, p.ty()?))
}

fn set_defaults(p: &mut OpParser, base: Type, vector: Type) -> Result<()> {
    if p.attrs.get("permutation_map").is_none() {
        let Some(map) = Transfer::default_map(base, vector) else {
            return Err(
                p.error(format!("a transfer of {vector} on {base} needs a `permutation_map`"))
            );
        };
        p.set_attr("permutation_map", Attr::Map(map));
    }
    if p.attrs.get("in_bounds").is_none() {
        let map = p.attrs.get("permutation_map").and_then(Attr::as_map);
        let flags = vec![Attr::bool(false); map.map_or(0, |map| map.results().len())];
        p.set_attr("in_bounds", Attr::array(flags));
    }
    Ok(())
}

fn print_read(p: &mut OpPrinter) {
    let (ir, read) = (p.ir, Transfer(p.op));
    print_element(p);
    p.token(",").operand_group("padding");
    print_tail(p, [ir.ty(read.base(ir)), read.vector_type(ir)]);
}

fn print_write(p: &mut OpPrinter) {
    let (ir, write) = (p.ir, Transfer(p.op));
    p.operand_group("value_to_store").token(",");
    print_element(p);
    print_tail(p, [write.vector_type(ir), ir.ty(write.base(ir))]);
}

fn print_element(p: &mut OpPrinter) {
    p.operand_group("base").token("[").operand_group("indices").token("]");
}

fn print_tail(p: &mut OpPrinter, types: [Type; 2]) {
    let window = Transfer(p.op).window(p.ir);
    if let Some(mask) = window.mask {
        p.token(",").value(mask);
    }
    let mut defaults = vec![];
    if Transfer::default_map(p.ir.ty(window.base), window.ty) == Some(window.map) {
        defaults.push("permutation_map");
    }
    if !window.in_bounds.contains(&true) {
        defaults.push("in_bounds");
    }
    p.attr_dict(&defaults).token(":").types(&types);
}
