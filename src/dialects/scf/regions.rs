//! The checks on regions that the ops of `scf` and `affine` share.

use super::Loop;
use crate::ir::{Ir, Op, OpDef, Region, Type, Types, Verdict, require};

fn listed(types: &[Type]) -> String {
    types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ")
}

/// Checks that `region` is one block that takes `arguments` and ends in a `terminator` whose
/// operands have the types `yields`, if those are given.
pub fn verify_region(
    ir: &Ir,
    region: Region,
    arguments: &[Type],
    terminator: &OpDef,
    yields: Option<&[Type]>,
) -> Verdict {
    let &[block] = ir.blocks(region) else { return Err("needs a region of one block".into()) };
    let found = ir.types(ir.arguments(block));
    require!(
        found[..] == *arguments,
        "needs a region that takes ({}), not ({})",
        listed(arguments),
        listed(&found)
    );
    let last = ir.last_op(block).filter(|&last| ir.def(last) == terminator);
    let last = last.ok_or_else(|| format!("needs a region that ends in `{}`", terminator.name))?;
    yields.map_or(Ok(()), |types| verify_yield(ir, last, types))
}

pub fn verify_yield(ir: &Ir, terminator: Op, types: &[Type]) -> Verdict {
    let found = ir.types(ir.operands(terminator));
    require!(
        found[..] == *types,
        "needs its `{}` to give ({}), not ({})",
        ir.name(terminator),
        listed(types),
        listed(&found)
    );
    Ok(())
}

/// Checks that a sequential loop's initial values, arguments, yield and results agree.
pub fn verify_carrying_body(ir: &Ir, op: Op, induction: Type, terminator: &OpDef) -> Verdict {
    let (inits, results) = (ir.types(&Loop(op).inits(ir)), ir.types(ir.results(op)));
    require!(inits == results, "starts from ({}) but gives ({})", listed(&inits), listed(&results));
    let arguments: Types = std::iter::once(induction).chain(inits).collect();
    verify_region(ir, ir.regions(op)[0], &arguments, terminator, Some(&results))
}

/// Checks the two regions of an `if`.
pub fn verify_branches(ir: &Ir, op: Op, terminator: &OpDef) -> Verdict {
    let (results, regions) = (ir.types(ir.results(op)), ir.regions(op));
    verify_region(ir, regions[0], &[], terminator, Some(&results))?;
    if ir.entry(regions[1]).is_none() {
        require!(results.is_empty(), "has results, so it needs an `else` region");
        return Ok(());
    }
    verify_region(ir, regions[1], &[], terminator, Some(&results))
}
