//! In a region of several blocks, makes each block hand on the tensors that later ones need.
//!
//! Afterwards a block uses only its own tensors and those that outlast the region, and a branch
//! passes the same tensors to all its successors. So a block owns what it is passed.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::dialects::cf;
use crate::ir::{Attr, Block, Ir, Op, Point, Region, Type, Value, ValueMap, Values};

type LiveIn = FxHashMap<Block, BTreeSet<Value>>;

pub fn pass_explicitly(ir: &mut Ir) {
    let regions = ir.descendants(ir.root()).flat_map(|op| ir.regions(op)).copied();
    for region in regions.filter(|&region| ir.blocks(region).len() > 1).collect::<Vec<_>>() {
        let (blocks, live) = (ir.blocks(region).to_vec(), live_tensors(ir, region));
        let mut renamed = FxHashMap::default();
        for &block in &blocks {
            for &value in live.get(&block).into_iter().flatten() {
                renamed.insert((block, value), ir.add_argument(block, ir.ty(value)));
            }
        }
        for &block in &blocks {
            if let Some(branch) = ir.cast::<cf::Branch>(ir.terminator(block)) {
                extend_branch(ir, branch, region, &live);
            }
        }
        for value in live.into_values().flatten().collect::<BTreeSet<_>>() {
            for used in ir.uses(value).to_vec() {
                let own =
                    block_in(ir, region, used.op).and_then(|block| renamed.get(&(block, value)));
                ir.set_operand(used, own.copied().unwrap_or(value));
            }
        }
    }
}

fn block_in(ir: &Ir, region: Region, op: Op) -> Option<Block> {
    ir.ancestry(op)
        .filter_map(|op| ir.block_of(op))
        .find(|&block| ir.region_of(block) == Some(region))
}

/// For each block, the tensors from other blocks of `region` that it or a later one uses.
fn live_tensors(ir: &Ir, region: Region) -> LiveIn {
    let mut predecessors: FxHashMap<Block, Vec<Block>> = FxHashMap::default();
    for &block in ir.blocks(region) {
        for &next in ir.successors(ir.terminator(block)) {
            predecessors.entry(next).or_default().push(block);
        }
    }
    let mut live = LiveIn::default();
    for &home in ir.blocks(region) {
        let defined = ir.arguments(home).iter().chain(ir.ops(home).flat_map(|op| ir.results(op)));
        let outlasts = |value: Value| {
            ir.entry(region) == Some(home)
                && (ir.defining_op(value).is_none() || ir.constant(value).is_some())
        };
        for &value in defined.filter(|&&value| ir.ty(value).is_tensor() && !outlasts(value)) {
            let mut pending: Vec<Block> =
                ir.users(value).filter_map(|user| block_in(ir, region, user)).collect();
            while let Some(block) = pending.pop() {
                if block != home && live.entry(block).or_default().insert(value) {
                    pending.extend(predecessors.get(&block).into_iter().flatten());
                }
            }
        }
    }
    live
}

/// Adds the live tensors to what `branch` passes. If it has several successors, each gets all the
/// tensors, in a new block that passes on those that it needs.
fn extend_branch(ir: &mut Ir, branch: cf::Branch, region: Region, live: &LiveIn) {
    let passed = |(position, next): (usize, &Block)| -> Values {
        branch
            .forwarded(ir, position)
            .iter()
            .chain(live.get(next).into_iter().flatten())
            .copied()
            .collect()
    };
    let passed: Vec<Values> = ir.successors(branch).iter().enumerate().map(passed).collect();
    let tensors: BTreeSet<Value> =
        passed.iter().flatten().copied().filter(|&value| ir.ty(value).is_tensor()).collect();
    if tensors.is_empty() {
        return;
    }
    if let Some(jump) = ir.cast::<cf::Br>(branch.0) {
        return ir.set_operands(jump, &passed[0]);
    }
    let (tensors, mut spec) = (Vec::from_iter(tensors), ir.spec(branch));
    for (next, passed) in spec.successors.iter_mut().zip(&passed) {
        let (edge, mut map) = (ir.add_block(region, &ir.types(&tensors)), ValueMap::default());
        map.insert_all(&tensors, ir.arguments(edge));
        cf::Br::build(
            &mut ir.before(branch).moved_to(Point::End(edge)),
            &map.get_all(passed),
            *next,
        );
        *next = edge;
    }
    let (count, cases) = (tensors.len(), passed.len() - 1);
    spec.operands = [&spec.operands[..1], &tensors.repeat(passed.len())].concat().into();
    spec.segments = [1, count as u32, (count * cases) as u32][..].into();
    if ir.is::<cf::Switch>(branch.0) {
        spec.attrs.set(
            "case_operand_segments",
            Attr::DenseArray(vec![count as i64; cases].into(), Type::I32),
        );
    }
    let new = ir.before(branch).op(spec);
    ir.replace_with(branch, new);
}
