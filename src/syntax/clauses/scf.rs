//! Hand-written syntax of the `scf` dialect.

use super::{Argument, Clause, OpParser, OpPrinter};
use crate::diagnostic::Result;
use crate::dialects::scf::{Forall, IndexSwitch, Loop, While};
use crate::ir::{Attr, Ir, Mixed, Mixeds, Op, Type, Value};

pub static CLAUSES: &[Clause] = &[
    Clause::new("arrow_results", parse_results, print_results),
    Clause::new("branches", parse_branches, print_branches),
    Clause::new("in_parallel", parse_in_parallel, print_in_parallel),
    Clause::new("index_switch_cases", parse_cases, print_cases).covering(&["cases"]),
    Clause::new("scf_for", parse_for, print_for),
    Clause::new("scf_forall", parse_forall, print_forall).covering(&[
        "staticLowerBound",
        "staticUpperBound",
        "staticStep",
    ]),
    Clause::new("scf_parallel", parse_parallel, print_parallel),
    Clause::new("scf_while", parse_while, print_while),
];

/// The word before each of a loop's bounds, and its operand group.
const BOUNDS: [(&str, &str); 3] = [("=", "lower_bound"), ("to", "upper_bound"), ("step", "step")];

/// The same for `scf.forall`, with the attribute of the static entries.
const MIXED_BOUNDS: [(&str, &str, &str); 3] = [
    ("=", "dynamic_lower_bound", "staticLowerBound"),
    ("to", "dynamic_upper_bound", "staticUpperBound"),
    ("step", "dynamic_step", "staticStep"),
];

/// `-> (f32, i1)`, or nothing.
fn parse_results(p: &mut OpParser) -> Result<()> {
    let types = p.arrow_types()?;
    p.set_results(&types);
    Ok(())
}

pub(super) fn print_results(p: &mut OpPrinter) {
    let results = p.ir.results(p.op);
    if !results.is_empty() {
        p.token("-> (").types_of(results).token(")");
    }
}

/// `{ ... } else { ... }`
fn parse_branches(p: &mut OpParser) -> Result<()> {
    p.region(&[])?;
    if p.eat("else") { p.region(&[]) } else { Ok(()) }
}

fn print_branches(p: &mut OpPrinter) {
    let regions = p.ir.regions(p.op);
    p.region(regions[0]);
    if p.ir.entry(regions[1]).is_some() {
        p.token("else").region(regions[1]);
    }
}

/// `case 2 { ... } default { ... }`
fn parse_cases(p: &mut OpParser) -> Result<()> {
    let mut cases = vec![];
    while p.eat("case") {
        cases.push(p.integer()?);
        p.region(&[])?;
    }
    p.set_attr("cases", Attr::i64s(&cases));
    p.expect("default")?;
    // The default is written last, but is the op's first region.
    p.then(|ir: &mut Ir, op: Op| {
        let regions = ir.regions(op).to_vec();
        let mut contents: Vec<_> = regions.iter().map(|&at| ir.blocks(at).to_vec()).collect();
        contents.rotate_right(1);
        regions.into_iter().zip(contents).for_each(|(at, blocks)| ir.set_blocks(at, &blocks));
        Ok(())
    });
    p.region(&[])
}

fn print_cases(p: &mut OpPrinter) {
    let (ir, switch) = (p.ir, IndexSwitch(p.op));
    for (case, &region) in switch.cases(ir).iter().zip(switch.case_regions(ir)) {
        p.newline().token("case").display(case).whole_region(region);
    }
    p.newline().token("default").whole_region(switch.default_region(ir));
}

/// `keyword(%a = %init) -> (f32)`, or nothing. Gives the body's arguments for these values.
pub(super) fn parse_carried<'s>(
    p: &mut OpParser<'_, 's>,
    keyword: &str,
    group: &str,
) -> Result<Vec<Argument<'s>>> {
    if !p.eat(keyword) {
        return Ok(vec![]);
    }
    let (names, inits) = p.assignments()?;
    let types = p.arrow_types()?;
    p.check_types(&inits, &types)?;
    p.set_operands(group, &inits);
    p.set_results(&types);
    Ok(Argument::zip(&names, &types))
}

pub(super) fn print_carried(p: &mut OpPrinter, keyword: &str) {
    let (ir, view) = (p.ir, Loop(p.op));
    if !ir.results(view).is_empty() {
        p.token(keyword).assignments(&view.iter_args(ir), &view.inits(ir));
        print_results(p);
    }
}

/// `(%i, %j)`
pub(super) fn parse_inductions<'s>(p: &mut OpParser<'_, 's>) -> Result<Vec<Argument<'s>>> {
    p.list("(", ")", |p| Ok(Argument { name: p.value_name()?, ty: Type::INDEX }))
}

pub(super) fn print_inductions(p: &mut OpPrinter) {
    print_in_parens(p, &Loop(p.op).inductions(p.ir));
}

fn print_in_parens(p: &mut OpPrinter, values: &[Value]) {
    p.space().token("(").values(values).token(")");
}

/// `%i = %lb to %ub step %s iter_args(%a = %init) -> (f32) : i32 { ... }`
fn parse_for(p: &mut OpParser) -> Result<()> {
    let induction = p.value_name()?;
    let mut bounds = vec![];
    for (word, group) in BOUNDS {
        p.expect(word)?;
        bounds.extend(p.operand_group(group)?);
    }
    let mut arguments = parse_carried(p, "iter_args", "init_args")?;
    let ty = if p.eat(":") { p.ty()? } else { Type::INDEX };
    p.check_type(&bounds, ty)?;
    arguments.insert(0, Argument { name: induction, ty });
    p.region(&arguments)
}

fn print_for(p: &mut OpPrinter) {
    let (ir, op) = (p.ir, p.op);
    let induction = Loop(op).inductions(ir)[0];
    p.value(induction);
    for (word, group) in BOUNDS {
        p.token(word).operand_group(group);
    }
    print_carried(p, "iter_args");
    if !ir.ty(induction).is_index() {
        p.token(":").ty(ir.ty(induction));
    }
    p.region(ir.regions(op)[0]);
}

/// `(%a = %init) : (f32) -> i1 { ... } do { ... }`
fn parse_while(p: &mut OpParser) -> Result<()> {
    let (names, inits) = if p.at("(") { p.assignments()? } else { Default::default() };
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    p.check_types(&inits, inputs)?;
    p.set_operands("inits", &inits);
    p.set_results(results);
    p.region(&Argument::zip(&names, inputs))?;
    p.expect("do")?;
    p.region(&[])
}

fn print_while(p: &mut OpPrinter) {
    let (ir, view) = (p.ir, While(p.op));
    let inits = view.inits(ir);
    if !inits.is_empty() {
        p.space().assignments(ir.arguments(ir.body(view)), &inits);
    }
    p.token(":").function_type(&ir.types(&inits), &ir.types(ir.results(view)));
    p.region(view.before(ir)).token("do").region_with_arguments(view.after(ir));
}

/// `(%i) = (%lb) to (%ub) step (%s) init (%zero) -> f32 { ... }`
fn parse_parallel(p: &mut OpParser) -> Result<()> {
    let inductions = parse_inductions(p)?;
    for (word, group) in BOUNDS {
        p.expect(word)?;
        let bounds = p.operands_in("(", ")")?;
        p.set_operands(group, &bounds);
    }
    if p.eat("init") {
        let inits = p.operands_in("(", ")")?;
        p.set_operands("init_vals", &inits);
    }
    parse_results(p)?;
    p.region(&inductions)
}

fn print_parallel(p: &mut OpPrinter) {
    print_inductions(p);
    for (word, group) in BOUNDS.into_iter().chain([("init", "init_vals")]) {
        let values = p.group(group);
        if !values.is_empty() {
            print_in_parens(p.token(word), values);
        }
    }
    print_results(p);
    p.region(p.ir.regions(p.op)[0]);
}

/// `(%i) in (8) shared_outs(%o = %t) -> (tensor<8xf32>) { ... }`, or with
/// `= (..) to (..) step (..)`.
fn parse_forall(p: &mut OpParser) -> Result<()> {
    let mut arguments = parse_inductions(p)?;
    let from_zero = p.eat("in");
    for ((word, group, statics), default) in MIXED_BOUNDS.into_iter().zip([Some(0), None, Some(1)])
    {
        if !from_zero {
            p.expect(word)?;
        }
        let bounds = match default.filter(|_| from_zero) {
            Some(default) => Mixeds::from_elem(Mixed::Static(default), arguments.len()),
            None => p.mixed("(", ")")?,
        };
        p.set_mixed(group, statics, &bounds);
    }
    arguments.extend(parse_carried(p, "shared_outs", "outputs")?);
    p.then(|ir: &mut Ir, op: Op| {
        let end = ir.entry(ir.regions(op)[0]).and_then(|body| ir.last_op(body));
        end.into_iter().for_each(|end| give_block(ir, end));
        Ok(())
    });
    p.region(&arguments)
}

fn print_forall(p: &mut OpPrinter) {
    let (ir, view) = (p.ir, Forall(p.op));
    let bounds = [view.lower_bounds(ir), view.upper_bounds(ir), view.steps(ir)];
    let all = |list: &Mixeds, known| list.iter().all(|&entry| entry == Mixed::Static(known));
    print_inductions(p);
    if all(&bounds[0], 0) && all(&bounds[2], 1) {
        p.token("in").space().mixed("(", ")", &bounds[1]);
    } else {
        for ((word, ..), list) in MIXED_BOUNDS.into_iter().zip(&bounds) {
            p.token(word).space().mixed("(", ")", list);
        }
    }
    print_carried(p, "shared_outs");
    p.region(view.region(ir));
}

/// `scf.forall.in_parallel` has a block even where it is written `{}`, or is left out.
fn give_block(ir: &mut Ir, op: Op) {
    if let &[region] = ir.regions(op)
        && ir.entry(region).is_none()
    {
        ir.add_block(region, &[]);
    }
}

fn parse_in_parallel(p: &mut OpParser) -> Result<()> {
    p.then(|ir: &mut Ir, op: Op| {
        give_block(ir, op);
        Ok(())
    });
    p.region(&[])
}

fn print_in_parallel(p: &mut OpPrinter) {
    p.region(p.ir.regions(p.op)[0]);
}
