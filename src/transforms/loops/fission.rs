//! Loop distribution: one loop for each group of statements that depend on each other in a cycle.
//!
//! Ops that share a value form a *statement*, but ops that any copy of the loop can compute again,
//! such as index arithmetic and loads of what the loop does not write, belong to none. Dependences
//! make a graph of the statements. Its strongly connected components become the loops, in an order
//! that follows the edges and otherwise the source.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Counted, copy_loop, legalize};
use crate::analysis::dependence::{Dependence, Dependences};
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::ir::{Ir, Op, Use, Value, ValueMap, Values};
use crate::rewrite::erase_dead;

/// What one of the new loops runs and carries.
#[derive(Default)]
struct Part {
    ops: Vec<Op>,
    carried: Vec<usize>,
}

/// Splits the loop into as many as its dependences allow. With `around`, an op inside, only that
/// op's loop is set apart from what comes before and after it. Returns the loops in order.
pub fn fission(ir: &mut Ir, op: Op, around: Option<Op>) -> Result<Vec<Op>> {
    let target = Counted::normalize(ir, op)?;
    let around = around.map(|inner| {
        let top = ir.ancestor_in(target.body(ir), inner);
        top.ok_or_else(|| ir.error(inner, "this op is not in the loop"))
    });
    let around = around.transpose()?;
    let parts = target.check_reordering(ir, |ir, dependences| {
        let statements = statements(ir, target, dependences);
        let mut parts = components(ir, target, dependences, statements)?;
        let holds = |part: &Part| around.is_some_and(|op| part.ops.contains(&op));
        if let Some(own) = parts.iter().position(holds) {
            let after = merged(parts.split_off(own + 1));
            let own = parts.pop();
            parts = [merged(parts), own, after].into_iter().flatten().collect();
        }
        Ok(parts)
    })?;
    let owned: FxHashSet<Op> = parts.iter().flat_map(|part| &part.ops).copied().collect();
    let (body, mut loops) = (ir.body_ops(target.body(ir)), vec![]);
    let mut results = Values::from_slice(ir.results(target));
    for part in &parts {
        let new = build_part(ir, target, &body, &owned, part)?;
        part.carried.iter().zip(ir.results(new)).for_each(|(&at, &result)| results[at] = result);
        loops.push(new);
    }
    let own = loops.iter().find(|&&new| around.is_some_and(|op| ir.contains(new, op)));
    ir.forward(target, own.map_or(&loops[..], std::slice::from_ref));
    ir.replace(target, &results);
    for &new in &loops {
        erase_dead(ir, new);
        legalize(ir, new)?;
    }
    Ok(loops)
}

fn merged(parts: Vec<Part>) -> Option<Part> {
    parts.into_iter().reduce(|mut all, part| {
        all.ops.extend(part.ops);
        all.carried.extend(part.carried);
        all
    })
}

/// The statements, in source order.
fn statements(ir: &Ir, target: Counted, dependences: &Dependences) -> Vec<Part> {
    let (body, arguments) = (ir.body_ops(target.body(ir)), target.iter_args(ir));
    // Union-find over the ops, and then the carried values.
    let mut leaders: Vec<usize> = (0..body.len() + arguments.len()).collect();
    let leader = |leaders: &[usize], mut node: usize| {
        while leaders[node] != node {
            node = leaders[node];
        }
        node
    };
    let join = |leaders: &mut [usize], one: usize, other: usize| {
        let (one, other) = (leader(leaders, one), leader(leaders, other));
        leaders[one.max(other)] = one.min(other);
    };
    let mut nodes: FxHashMap<Value, usize> = arguments.iter().copied().zip(body.len()..).collect();
    let mut members = vec![];
    for (at, &op) in body.iter().enumerate() {
        let sources: Vec<usize> =
            ir.needs(op).iter().filter_map(|value| nodes.get(value).copied()).collect();
        if sources.is_empty() && can_repeat(ir, op, dependences) {
            continue;
        }
        sources.into_iter().for_each(|source| join(&mut leaders, at, source));
        nodes.extend(ir.results(op).iter().map(|&result| (result, at)));
        members.push(at);
    }
    for (next, node) in target.yielded(ir).iter().zip(body.len()..) {
        nodes.get(next).into_iter().for_each(|&source| join(&mut leaders, node, source));
        members.push(node);
    }
    let mut parts = std::collections::BTreeMap::<usize, Part>::new();
    for node in members {
        let part = parts.entry(leader(&leaders, node)).or_default();
        match body.get(node) {
            Some(&op) => part.ops.push(op),
            None => part.carried.push(node - body.len()),
        }
    }
    parts.into_values().collect()
}

/// Whether `op` gives the same wherever in the loop it runs.
pub(super) fn can_repeat(ir: &Ir, op: Op, dependences: &Dependences) -> bool {
    let accesses = dependences.accesses();
    let mut own = accesses.iter().filter(|access| access.op == op);
    ir.regions(op).is_empty()
        && !effects::gives_new_buffer(ir, op)
        && effects::is_removable(ir, op)
        && own.all(|read| !accesses.iter().any(|other| dependences.may_meet(read, other)))
}

/// Merges the statements of each cycle, and sorts the results along the dependences.
fn components(
    ir: &Ir,
    target: Counted,
    dependences: &Dependences,
    statements: Vec<Part>,
) -> Result<Vec<Part>> {
    let (count, body) = (statements.len(), target.body(ir));
    let homes: FxHashMap<Op, usize> = (statements.iter().enumerate())
        .flat_map(|(at, part)| part.ops.iter().map(move |&op| (op, at)))
        .collect();
    let placed = dependences
        .accesses()
        .iter()
        .filter_map(|access| Some((access, *homes.get(&ir.ancestor_in(body, access.op)?)?)));
    let placed: Vec<_> = placed.collect();
    let (mut reaches, mut backward) = (vec![vec![false; count]; count], None);
    for &(first, from) in &placed {
        for &(second, to) in placed.iter().filter(|other| other.1 != from) {
            if !reaches[from][to] && dependences.may_follow(first, second) {
                reaches[from][to] = true;
                backward = backward.or((to < from).then_some(Dependence { first, second }));
            }
        }
    }
    for via in 0..count {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut().zip(&onward).for_each(|(known, more)| *known |= more);
        }
    }
    let mut left: Vec<(usize, Part)> = statements.into_iter().enumerate().collect();
    let mut parts = vec![];
    let waits = |node: usize, other: usize| reaches[other][node] && !reaches[node][other];
    while let Some(&(next, _)) = left.iter().find(|it| !left.iter().any(|to| waits(it.0, to.0))) {
        let cycle = left.extract_if(.., |it| it.0 == next || reaches[it.0][next]);
        parts.extend(merged(cycle.map(|it| it.1).collect()));
    }
    match backward {
        _ if parts.len() > 1 => Ok(parts),
        Some(cycle) => Err(cycle.refusal(ir, "keeps the statements in one loop")),
        None => Err(ir.error(target, "the loop holds only one statement")),
    }
}

/// Builds a loop before `target`, and moves the ops of `part` there.
fn build_part(
    ir: &mut Ir,
    target: Counted,
    body: &[Op],
    owned: &FxHashSet<Op>,
    part: &Part,
) -> Result<Op> {
    let own = |all: Values| part.carried.iter().map(|&at| all[at]).collect::<Values>();
    let (bounds, inits) = (Values::from_slice(target.bound_operands(ir)), own(target.inits(ir)));
    let new = copy_loop(&mut ir.before(target), target.0, &bounds, &inits, |b, index, carried| {
        let mut copies = ValueMap::default();
        copies.insert(target.induction(b), index);
        copies.insert_all(&own(target.iter_args(b)), carried);
        for &op in body {
            if !owned.contains(&op) {
                b.clone_op(op, &mut copies);
            } else if part.ops.contains(&op) {
                b.ir.insert(op, b.point);
                rename(b, op, &copies);
            }
        }
        Ok(copies.get_all(&own(target.yielded(b))))
    })?;
    Ok(new.0)
}

/// Makes `root` and the ops in it use what their operands have become.
pub(super) fn rename(ir: &mut Ir, root: Op, copies: &ValueMap) {
    for op in ir.walk(root) {
        for (old, index) in Values::from_slice(ir.operands(op)).into_iter().zip(0..) {
            if copies.contains(old) {
                ir.set_operand(Use { op, index }, copies.get(old));
            }
        }
    }
}
