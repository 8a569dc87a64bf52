//! Hand-written syntax of the `scf` dialect.

use super::{Argument, Clause, OpParser, OpPrinter};
use crate::diagnostic::Result;
use crate::ir::Type;

pub static CLAUSES: &[Clause] = &[Clause::new("scf_for", parse_for, print_for)];

/// `%i = %lb to %ub step %s iter_args(%a = %init) -> (f32) : i32 { ... }`
fn parse_for(p: &mut OpParser) -> Result<()> {
    let induction = p.value_name()?;
    let mut bounds = vec![];
    for (word, group) in [("=", "lower_bound"), ("to", "upper_bound"), ("step", "step")] {
        p.expect(word)?;
        bounds.extend(p.operand_group(group)?);
    }
    let mut arguments = vec![];
    if p.eat("iter_args") {
        let (names, inits) = p.assignments()?;
        let types = p.arrow_types()?;
        p.check_types(&inits, &types)?;
        p.set_operands("init_args", &inits);
        p.set_results(&types);
        arguments = Argument::zip(&names, &types);
    }
    let ty = if p.eat(":") { p.ty()? } else { Type::INDEX };
    p.check_type(&bounds, ty)?;
    arguments.insert(0, Argument { name: induction, ty });
    p.region(&arguments)
}

fn print_for(p: &mut OpPrinter) {
    let (ir, op) = (p.ir, p.op);
    let arguments = ir.arguments(ir.body(op));
    p.value(arguments[0]);
    for (word, group) in [("=", "lower_bound"), ("to", "upper_bound"), ("step", "step")] {
        p.token(word).operand_group(group);
    }
    if arguments.len() > 1 {
        let inits = p.group("init_args");
        p.token("iter_args").assignments(&arguments[1..], inits);
        p.token("-> (").types_of(inits).token(")");
    }
    if !ir.ty(arguments[0]).is_index() {
        p.token(":").types_of(&arguments[..1]);
    }
    p.region(ir.regions(op)[0]);
}
