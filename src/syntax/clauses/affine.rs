//! Hand-written syntax of the `affine` dialect.

use super::scf::{parse_carried, parse_inductions, print_carried, print_inductions, print_results};
use super::{Argument, Clause, OpParser, OpPrinter};
use crate::diagnostic::Result;
use crate::dialects::affine::{AppliedMap, DmaStart, DmaWait, For, Groups, If, MemoryOp, Parallel};
use crate::dialects::arith::AtomicKind;
use crate::ir::{AffineExpr, AffineMap, Attr, AttrKind, Mixed, Type, Value, Values};
use crate::syntax::parser::SsaMap;

pub static CLAUSES: &[Clause] = &[
    Clause::new(
        "affine_dma_start",
        |p| parse_dma(p, DmaStart::MAPS),
        |p| {
            print_dma(p, DmaStart(p.op).parts(p.ir).unwrap_or_default());
        },
    )
    .covering(DmaStart::MAPS),
    Clause::new(
        "affine_dma_wait",
        |p| parse_dma(p, DmaWait::MAPS),
        |p| {
            print_dma(p, DmaWait(p.op).parts(p.ir).unwrap_or_default());
        },
    )
    .covering(DmaWait::MAPS),
    Clause::new("affine_for", parse_for, print_for).covering(&[
        "lowerBoundMap",
        "upperBoundMap",
        "step",
    ]),
    Clause::new("affine_parallel", parse_parallel, print_parallel).covering(&[
        "lowerBoundsMap",
        "lowerBoundsGroups",
        "upperBoundsMap",
        "upperBoundsGroups",
        "steps",
        "reductions",
    ]),
    Clause::new("applied_map", parse_applied_map, print_applied_map).covering(&["map"]),
    Clause::new("applied_set", parse_applied_set, print_applied_set).covering(&["condition"]),
    Clause::new("subscripts", parse_subscripts, print_subscripts).covering(&["map"]),
];

/// `#map(%i)[%n]`
fn parse_applied(p: &mut OpParser) -> Result<AppliedMap> {
    let Attr::Map(map) = p.attr()? else {
        return Err(p.error("expected an affine map before this"));
    };
    Ok(AppliedMap { operands: p.map_operands(&map)?, map })
}

fn print_applied(p: &mut OpPrinter, applied: &AppliedMap) {
    p.attr(&Attr::Map(applied.map.clone())).map_operands(&applied.map, &applied.operands);
}

fn set_applied(p: &mut OpParser, group: &str, name: &'static str, applied: AppliedMap) {
    p.set_operands(group, &applied.operands);
    p.set_attr(name, Attr::Map(applied.map));
}

fn parse_applied_map(p: &mut OpParser) -> Result<()> {
    parse_applied(p).map(|applied| set_applied(p, "map_operands", "map", applied))
}

fn print_applied_map(p: &mut OpPrinter) {
    if let Some(Attr::Map(map)) = p.ir.attr(p.op, "map") {
        print_applied(p, &AppliedMap::new(map.clone(), p.ir.operands(p.op)));
    }
}

/// `#set(%i)[%n]`
fn parse_applied_set(p: &mut OpParser) -> Result<()> {
    let Attr::Set(set) = p.attr()? else {
        return Err(p.error("expected an integer set before this"));
    };
    let operands = p.map_operands(&set.map)?;
    p.set_operands("set_operands", &operands);
    p.set_attr("condition", Attr::Set(set));
    Ok(())
}

fn print_applied_set(p: &mut OpPrinter) {
    let constraints = If(p.op).constraints(p.ir);
    p.attribute("condition").map_operands(&constraints.map, &constraints.operands);
}

/// `[%i + 1, symbol(%n)]`
fn parse_subscripts(p: &mut OpParser) -> Result<()> {
    let (map, operands) = p.affine_subscripts()?;
    set_applied(p, "indices", "map", AppliedMap { map, operands });
    Ok(())
}

fn print_subscripts(p: &mut OpPrinter) {
    let subscripts = MemoryOp(p.op).subscripts(p.ir);
    p.affine_subscripts(&subscripts.map, &subscripts.operands);
}

/// `%from[%i], %to[%j], %tag[0], %count : memref<..>, memref<..>, memref<..>`
fn parse_dma(p: &mut OpParser, maps: &[&'static str]) -> Result<()> {
    let (mut memrefs, mut operands) = (Values::new(), Values::new());
    for name in maps {
        let memref = p.operand()?;
        let (map, subscripts) = p.affine_subscripts()?;
        p.expect(",")?;
        p.set_attr(name, Attr::Map(map));
        memrefs.push(memref);
        operands.extend(std::iter::once(memref).chain(subscripts));
    }
    operands.extend(p.operands()?);
    p.set_operands("all", &operands);
    p.expect(":")?;
    let types = p.types()?;
    p.check_types(&memrefs, &types)
}

fn print_dma(p: &mut OpPrinter, (places, counts): (Vec<(Value, AppliedMap)>, Values)) {
    for (memref, subscripts) in &places {
        p.value(*memref).affine_subscripts(&subscripts.map, &subscripts.operands).token(",");
    }
    let memrefs: Values = places.iter().map(|place| place.0).collect();
    p.values(&counts).token(":").types_of(&memrefs);
}

/// `8`, `%n`, `#map(%i)` or, for a map with several results, `extremum #map(%i)`.
fn parse_bound(p: &mut OpParser, extremum: &str) -> Result<AppliedMap> {
    let prefixed = p.eat(extremum);
    if p.at("%") {
        return Ok(AppliedMap::new(AffineMap::new(0, 1, [AffineExpr::Symbol(0)]), &[p.operand()?]));
    }
    if p.at_integer() {
        return Ok(Mixed::Static(p.integer()?).into());
    }
    let bound = parse_applied(p)?;
    if bound.results().len() > 1 && !prefixed {
        return Err(p.error(format!("a bound with several results needs `{extremum}` before it")));
    }
    Ok(bound)
}

fn print_bound(p: &mut OpPrinter, bound: &AppliedMap, extremum: &str) {
    match (bound.as_mixed(), bound.map.dims(), bound.map.symbols()) {
        (Some(Mixed::Static(known)), 0, 0) => _ = p.display(known),
        (Some(Mixed::Dynamic(symbol)), 0, 1) => _ = p.value(symbol),
        _ if bound.results().len() > 1 => print_applied(p.token(extremum), bound),
        _ => print_applied(p, bound),
    }
}

/// `%i = 0 to %n step 2 iter_args(%a = %init) -> (f32) { ... }`
fn parse_for(p: &mut OpParser) -> Result<()> {
    let induction = Argument { name: p.value_name()?, ty: Type::INDEX };
    p.expect("=")?;
    let lower = parse_bound(p, "max")?;
    set_applied(p, "lower_bound_operands", "lowerBoundMap", lower);
    p.expect("to")?;
    let upper = parse_bound(p, "min")?;
    set_applied(p, "upper_bound_operands", "upperBoundMap", upper);
    let step = if p.eat("step") { p.integer()? } else { 1 };
    p.set_attr("step", Attr::index(step));
    let mut arguments = parse_carried(p, "iter_args", "inits")?;
    arguments.insert(0, induction);
    p.region(&arguments)
}

fn print_for(p: &mut OpPrinter) {
    let (ir, view) = (p.ir, For(p.op));
    print_bound(p.value(ir.arguments(ir.body(view))[0]).token("="), &view.lower(ir), "max");
    print_bound(p.token("to"), &view.upper(ir), "min");
    if view.step(ir) != 1 {
        p.token("step").display(view.step(ir));
    }
    print_carried(p, "iter_args");
    p.region(view.region(ir));
}

/// For each side of `affine.parallel`: the word before it, its extremum, and its two attributes.
const SIDES: [(&str, &str, &str, &str); 2] = [
    ("=", "max", "lowerBoundsMap", "lowerBoundsGroups"),
    ("to", "min", "upperBoundsMap", "upperBoundsGroups"),
];

/// `(%i, %j) = (0, 0) to (8, min(%n, 8)) step (2, 1) reduce ("addf") -> (f32) { ... }`
fn parse_parallel(p: &mut OpParser) -> Result<()> {
    let inductions = parse_inductions(p)?;
    let mut operands = Values::new();
    for (word, extremum, map_name, groups_name) in SIDES {
        p.expect(word)?;
        let mut inputs = SsaMap::default();
        let groups = p.list("(", ")", |p| match p.eat(extremum) {
            true => p.list("(", ")", |p| p.affine_expr(&mut inputs)),
            false => Ok(vec![p.affine_expr(&mut inputs)?]),
        })?;
        p.set_attr(groups_name, Groups::write(&groups.iter().map(Vec::len).collect::<Vec<_>>()));
        let (map, values) = inputs.finish(groups.concat());
        p.set_attr(map_name, Attr::Map(map));
        operands.extend(values);
    }
    p.set_operands("map_operands", &operands);
    let ones = vec![1; inductions.len()];
    let steps = if p.eat("step") { p.list("(", ")", |p| p.integer())? } else { ones };
    p.set_attr("steps", Attr::array(steps.into_iter().map(Attr::i64)));
    let reductions = if p.eat("reduce") { p.list("(", ")", parse_reduction)? } else { vec![] };
    p.set_attr("reductions", Attr::array(reductions));
    let results = p.arrow_types()?;
    p.set_results(&results);
    p.region(&inductions)
}

fn parse_reduction(p: &mut OpParser) -> Result<Attr> {
    let name = p.string()?;
    let kind = AtomicKind::DEF.value(&name);
    Ok(AtomicKind::DEF.attr(kind.ok_or_else(|| p.error(format!("unknown reduction `{name}`")))?))
}

fn print_parallel(p: &mut OpPrinter) {
    let (ir, view) = (p.ir, Parallel(p.op));
    print_inductions(p);
    for ((word, extremum, ..), (bounds, groups)) in SIDES.into_iter().zip(view.bounds(ir)) {
        let (dims, symbols) = bounds.operands.split_at(bounds.map.dims());
        let mut results = bounds.results().iter();
        p.token(word).space().list("(", ")", groups, |p, length| {
            let group = results.by_ref().take(length);
            let print = |p: &mut OpPrinter, result| _ = p.affine_expr(result, dims, symbols);
            match length {
                1 => p.separated(group, print),
                _ => p.token(extremum).list("(", ")", group, print),
            };
        });
    }
    let steps = view.steps(ir);
    if steps.iter().any(|&step| step != 1) {
        p.token("step").space().list("(", ")", steps, |p, step| _ = p.display(step));
    }
    let names =
        view.reductions(ir).into_iter().flat_map(|kind| AtomicKind::DEF.keyword(kind as u32));
    if !ir.results(view).is_empty() {
        p.token("reduce").space().list("(", ")", names, |p, name| _ = p.attr(&Attr::string(name)));
    }
    print_results(p);
    p.region(view.region(ir));
}
