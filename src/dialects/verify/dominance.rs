//! Checks that each value is defined on every path to its uses.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Definition, Ir, Op, Region, Traits, Value, Verdict, require};

/// Dominator trees of the regions with several blocks, built when first needed.
#[derive(Default)]
pub(super) struct Dominance(FxHashMap<Region, Tree>);

impl Dominance {
    pub fn check_operands(&mut self, ir: &Ir, op: Op) -> Verdict {
        let block = ir.block_of(op);
        for (index, &value) in ir.operands(op).iter().enumerate() {
            let is_just_before = ir.defining_op(value).is_some_and(|definer| {
                block.is_some() && ir.block_of(definer) == block && ir.is_before(definer, op)
            });
            require!(
                is_just_before || self.reaches(ir, value, op),
                "uses operand {index} where it is not defined"
            );
        }
        Ok(())
    }

    fn reaches(&mut self, ir: &Ir, value: Value, mut user: Op) -> bool {
        let Some(home) = ir.home(value) else { return false };
        let Some(region) = ir.region_of(home) else { return false };
        let block = loop {
            let Some(block) = ir.block_of(user) else { return false };
            if ir.region_of(block) == Some(region) {
                break block;
            }
            match ir.block_owner(block) {
                Some(outer) if !ir.has(outer, Traits::ISOLATED) => user = outer,
                _ => return false,
            }
        };
        if block == home {
            let owner = ir.region_owner(region);
            let unordered = ir.has(owner, Traits::SYMBOL_TABLE) || ir.has(owner, Traits::FOREIGN);
            match ir.definition(value) {
                Definition::Argument(..) => return true,
                Definition::Result(definer, _) if ir.is_before(definer, user) => return true,
                Definition::Result(..) if unordered && ir.blocks(region).len() == 1 => return true,
                Definition::Result(..) => {}
            }
        }
        let tree = self.0.entry(region).or_insert_with(|| Tree::new(ir, region));
        // Code that nothing branches to may use anything.
        let Some(&inner) = tree.number.get(&block) else { return true };
        block != home && tree.number.get(&home).is_some_and(|&outer| tree.dominates(outer, inner))
    }
}

/// Reachable blocks are numbered in post-order, so a dominator has a higher number.
struct Tree {
    number: FxHashMap<Block, usize>,
    /// For each block, the interval that its subtree takes in a pre-order of the dominator tree.
    subtree: Vec<std::ops::Range<usize>>,
}

impl Tree {
    fn new(ir: &Ir, region: Region) -> Self {
        let order = post_order(ir, region);
        let number: FxHashMap<Block, usize> = order.iter().copied().zip(0..).collect();
        let mut predecessors = vec![vec![]; order.len()];
        for (from, &block) in order.iter().enumerate() {
            successors(ir, block).iter().for_each(|to| predecessors[number[to]].push(from));
        }
        let parents = immediate_dominators(&predecessors);
        let entry = order.len() - 1;
        let mut sizes = vec![1; order.len()];
        (0..entry).for_each(|block| sizes[parents[block]] += sizes[block]);
        let mut subtree = vec![0..order.len(); order.len()];
        let mut next_free = vec![1; order.len()];
        for block in (0..entry).rev() {
            let start = next_free[parents[block]];
            next_free[parents[block]] += sizes[block];
            (subtree[block], next_free[block]) = (start..start + sizes[block], start + 1);
        }
        Self { number, subtree }
    }

    fn dominates(&self, outer: usize, inner: usize) -> bool {
        self.subtree[outer].contains(&self.subtree[inner].start)
    }
}

fn successors(ir: &Ir, block: Block) -> &[Block] {
    ir.last_op(block).map_or(&[], |last| ir.successors(last))
}

/// The reachable blocks of `region`, each after those that it leads to (back edges aside).
pub fn post_order(ir: &Ir, region: Region) -> Vec<Block> {
    let mut seen: rustc_hash::FxHashSet<Block> = ir.entry(region).into_iter().collect();
    let mut path: Vec<_> =
        seen.iter().map(|&entry| (entry, successors(ir, entry).iter())).collect();
    let mut order = vec![];
    while let Some((block, rest)) = path.last_mut() {
        match rest.find(|&&next| seen.insert(next)) {
            Some(&next) => path.push((next, successors(ir, next).iter())),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order
}

/// The iteration of Cooper, Harvey and Kennedy, on blocks numbered in post-order.
fn immediate_dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let entry = predecessors.len() - 1;
    let mut parents = vec![UNKNOWN; predecessors.len()];
    parents[entry] = entry;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in (0..entry).rev() {
            let known =
                predecessors[block].iter().copied().filter(|&from| parents[from] != UNKNOWN);
            let common = known.reduce(|mut left, mut right| {
                while left != right {
                    let lower = if left < right { &mut left } else { &mut right };
                    *lower = parents[*lower];
                }
                left
            });
            let parent = common.unwrap_or(UNKNOWN);
            changed |= std::mem::replace(&mut parents[block], parent) != parent;
        }
    }
    parents
}
