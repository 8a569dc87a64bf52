//! Checks an op against its descriptor's declarations.

use crate::ir::{Arity, Block, Group, Ir, Op, OpSpec, Presence, Traits, Value, Verdict, require};

pub(super) fn check(ir: &Ir, op: Op) -> Verdict {
    let def = ir.def(op);
    let successors = ir.successors(op);
    if !successors.is_empty() || def.has(Traits::TERMINATOR) {
        require!(ir.next(op).is_none(), "must be the last op of its block");
    }
    for &target in successors {
        let region = ir.block_of(op).and_then(|block| ir.region_of(block));
        require!(ir.region_of(target) == region, "branches to a block of another region");
        require!(region.and_then(|r| ir.entry(r)) != Some(target), "branches to the entry block");
    }
    if def.has(Traits::FOREIGN) {
        return Ok(());
    }
    operand_counts(ir, op)?;
    group_counts("result", def.results, ir.results(op).len(), false)?;
    let operands = ir.operands(op);
    for (index, group) in def.operands.iter().enumerate() {
        types(ir, "operand", group, &operands[ir.operand_range(op, index)])?;
    }
    for (index, group) in def.results.iter().enumerate() {
        types(ir, "result", group, ir.result_group(op, index))?;
    }
    for spec in def.attributes {
        match ir.attr(op, spec.name) {
            Some(attr) => {
                require!((spec.accepts)(attr), "attribute `{}` must be {}", spec.name, spec.summary)
            }
            None => {
                require!(spec.presence == Presence::Optional, "needs attribute `{}`", spec.name)
            }
        }
    }
    let counted = |what: &str, found: usize, declared: usize, variadic: Traits| {
        let fits = if def.has(variadic) { found + 1 >= declared } else { found == declared };
        require!(fits, "needs {declared} {what}(s), not {found}");
        Ok(())
    };
    counted("region", ir.regions(op).len(), def.regions.len(), Traits::VARIADIC_REGIONS)?;
    counted("successor", successors.len(), def.successors.len(), Traits::VARIADIC_SUCCESSORS)?;
    let parent = || ir.parent(op).map_or("", |parent| ir.name(parent));
    require!(
        def.parents.is_empty() || def.parents.contains(&parent()),
        "must stand directly in `{}`",
        def.parents.join("` or `")
    );
    for &region in ir.regions(op) {
        let blocks = ir.blocks(region);
        require!(blocks.len() <= 1 || !def.has(Traits::SINGLE_BLOCK), "takes one block a region");
        blocks.iter().try_for_each(|&block| ending(ir, op, block))?;
    }
    Ok(())
}

/// `spec` is only for its memory.
pub(super) fn check_inferred(ir: &Ir, op: Op, spec: &mut OpSpec) -> Verdict {
    let Some(infer) = ir.def(op).infer else { return Ok(()) };
    ir.describe(op, spec);
    let Some(inferred) = infer(ir, spec) else { return Ok(()) };
    let actual = &spec.results;
    require!(
        inferred.len() == actual.len(),
        "has {} result(s), not {}",
        inferred.len(),
        actual.len()
    );
    for (inferred, actual) in inferred.iter().zip(actual) {
        require!(inferred == actual, "gives `{inferred}` here, not `{actual}`");
    }
    Ok(())
}

fn ending(ir: &Ir, op: Op, block: Block) -> Verdict {
    let def = ir.def(op);
    if def.has(Traits::NO_TERMINATOR) {
        return Ok(());
    }
    let last = ir.last_op(block).map(|last| ir.def(last));
    match def.terminator {
        Some(needed) => require!(last == Some(needed), "needs `{}` to end its block", needed.name),
        None => require!(
            last.is_some_and(|last| last.has(Traits::TERMINATOR) || last.has(Traits::FOREIGN)),
            "has a block that does not end in a terminator"
        ),
    }
    Ok(())
}

fn operand_counts(ir: &Ir, op: Op) -> Verdict {
    let (def, count) = (ir.def(op), ir.operands(op).len());
    if !def.has_segments() {
        return group_counts("operand", def.operands, count, true);
    }
    let segments = ir.segments(op);
    let total: u64 = segments.iter().copied().map(u64::from).sum();
    require!(
        segments.len() == def.operands.len() && total == count as u64,
        "needs `operandSegmentSizes` with {} entries that add up to {count}",
        def.operands.len()
    );
    for (group, &length) in def.operands.iter().zip(segments) {
        let fits = match group.arity {
            Arity::One => length == 1,
            Arity::Optional => length <= 1,
            Arity::Many => true,
        };
        require!(fits, "cannot take {length} values for `{}`", group.name);
    }
    Ok(())
}

fn group_counts(what: &str, groups: &[Group], count: usize, evenly: bool) -> Verdict {
    if groups.len() == count && groups.iter().all(|group| group.arity == Arity::One) {
        return Ok(());
    }
    let mut counts = [0; 3];
    groups.iter().for_each(|group| counts[group.arity as usize] += 1);
    let [least, optional, many] =
        [Arity::One, Arity::Optional, Arity::Many].map(|arity| counts[arity as usize]);
    if optional + many == 0 {
        require!(count == least, "needs {least} {what}(s), not {count}");
        return Ok(());
    }
    require!(count >= least, "needs at least {least} {what}(s), not {count}");
    let most = least + optional;
    require!(many > 0 || count <= most, "takes at most {most} {what}(s), not {count}");
    let even = (count - least).is_multiple_of(optional + many);
    require!(even || !evenly, "needs equally many {what}s in each list");
    Ok(())
}

fn types(ir: &Ir, what: &str, group: &Group, values: &[Value]) -> Verdict {
    for &value in values {
        let (ty, constraint) = (ir.ty(value), group.constraint);
        require!(
            (constraint.accepts)(ty),
            "{what} `{}` must be {}, not `{ty}`",
            group.name,
            constraint.summary
        );
    }
    Ok(())
}
