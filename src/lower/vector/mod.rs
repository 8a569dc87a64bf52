//! Splits vectors of any shape into 1-D vectors of one register each.
//!
//! Each vector value becomes a [`Grid`] of lanes. Ops that only move data rearrange that grid and
//! build nothing. Ops that compute or store ask for it in register-sized pieces, and only then is a
//! piece reused, broadcast or shuffled together. So a broadcast, a transpose or a unit dim in front
//! of a multiplication costs just what the multiplication needs.

mod contract;
mod control;
mod dot;
mod elementwise;
mod gate;
mod grid;
mod indexed;
mod memory;
mod moves;
mod network;
mod packing;
mod pieces;
mod reduce;
mod scalable;
mod scan;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Error, Result};
use crate::dialects::{scf, ub, vector, verify};
use crate::ir::{Block, Builder, Ir, Op, Region, Traits, Type, Use, Value};
use crate::target::Target;
use grid::{Grid, Lane, Layout, Run, shape_of};
pub use scalable::{fix_vscale, version_by_vscale};

/// Code grows with the lanes, and past this LLVM would take minutes.
const MOST_LANES: i64 = 1 << 17;

/// Rewrites the function in `ir`. It must hold no tensor and no `vector.mask`.
pub fn split_vectors(ir: &mut Ir, target: &Target) -> Result<()> {
    let mut splitter = Splitter {
        target,
        lanes: FxHashMap::default(),
        built: FxHashMap::default(),
        transposed: FxHashMap::default(),
        done_early: FxHashMap::default(),
        narrowed: FxHashMap::default(),
        current: ir.root(),
    };
    splitter.regions(ir, ir.root())
}

struct Splitter<'a> {
    target: &'a Target,
    /// What each vector result of a converted op has become.
    lanes: FxHashMap<Value, Grid>,
    /// Pieces that have been put together, for reuse where they are still in scope.
    built: FxHashMap<(Run, Type), Value>,
    /// For a square of registers, its transpose.
    transposed: FxHashMap<Vec<Value>, Vec<Value>>,
    /// Reductions that were done together with an earlier one: their lanes collapsed.
    done_early: FxHashMap<Op, Option<Lane>>,
    /// The answers of [`Splitter::narrowed_width`].
    narrowed: FxHashMap<Op, Option<usize>>,
    current: Op,
}

/// The results of an op, if this kind of op is one that the function converts.
type Converted = Result<Option<Vec<Grid>>>;

impl Splitter<'_> {
    fn regions(&mut self, ir: &mut Ir, op: Op) -> Result<()> {
        ir.regions(op).to_vec().into_iter().try_for_each(|region| self.region(ir, region))
    }

    fn region(&mut self, ir: &mut Ir, region: Region) -> Result<()> {
        // Definitions must come before uses, which unreachable blocks need not respect.
        let mut order = verify::post_order(ir, region);
        order.reverse();
        let mut unreachable = ir.blocks(region).to_vec();
        if unreachable.len() > order.len() {
            unreachable.retain(|block| !order.contains(block));
            let ops: Vec<Op> = unreachable.iter().flat_map(|&block| ir.ops(block)).collect();
            ops.into_iter().for_each(|op| ir.erase(op));
            ir.set_blocks(region, &order);
        }
        let mut replaced = vec![];
        for block in order {
            replaced.extend(self.ops(ir, ir.ops(block).collect())?);
        }
        replaced.into_iter().for_each(|op| ir.erase(op));
        Ok(())
    }

    /// Converts `ops`, and gives those that are to be erased. They stay until their users are
    /// converted, which may look at them: a transfer does at the op that made its mask.
    fn ops(&mut self, ir: &mut Ir, ops: Vec<Op>) -> Result<Vec<Op>> {
        let mut replaced = vec![];
        for op in ops {
            self.current = op;
            let Some(results) = self.convert(&mut ir.before(op), op)? else {
                self.keep(ir, op)?;
                continue;
            };
            self.current = op;
            for (lanes, result) in results.into_iter().zip(ir.results(op).to_vec()) {
                let ty = ir.ty(result);
                if ty.is_vector() {
                    self.lanes.insert(result, lanes);
                } else {
                    let scalar = self.build(&mut ir.before(op), [lanes.get(&[])][..].into(), ty)?;
                    ir.replace_uses(result, scalar);
                }
            }
            replaced.push(op);
        }
        Ok(replaced)
    }

    fn convert(&mut self, b: &mut Builder, op: Op) -> Converted {
        let values = b.operands(op).iter().chain(b.results(op));
        let vectors: Vec<Type> =
            values.map(|&value| b.ty(value)).filter(|ty| ty.is_vector()).collect();
        if let Some(ty) =
            vectors.iter().find(|ty| ty.element_count().is_none_or(|n| n > MOST_LANES))
        {
            let message =
                format!("`{ty}` has too many lanes for native code; the most is {MOST_LANES}");
            return Err(b.error(op, message).help("tile the op first"));
        }
        if vectors.iter().any(|ty| ty.scalable_dims().iter().filter(|&&dim| dim).count() > 1) {
            return Err(self.not_scalable(b));
        }
        if vectors.is_empty() || b.has(op, Traits::CONSTANT) {
            return Ok(None);
        }
        if b.has(op, Traits::ELEMENTWISE) {
            return self.elementwise(b, op).map(Some);
        }
        if b.is::<scf::For>(op) || b.is::<scf::If>(op) {
            return self.control(b, op).map(Some);
        }
        for family in [Self::moves, Self::memory, Self::indexed, Self::masks, Self::reductions] {
            if let Some(results) = family(self, b, op)? {
                return Ok(Some(results));
            }
        }
        Ok(None)
    }

    /// Gives an op that stays as it is its vector operands whole.
    fn keep(&mut self, ir: &mut Ir, op: Op) -> Result<()> {
        for (value, index) in ir.operands(op).to_vec().into_iter().zip(0..) {
            if self.lanes.contains_key(&value) {
                let whole = self.whole(&mut ir.before(op), value)?;
                ir.set_operand(Use { op, index }, whole);
            }
        }
        self.regions(ir, op)
    }

    fn whole(&mut self, b: &mut Builder, value: Value) -> Result<Value> {
        let (ty, run) = (b.ty(value), self.get(b, value).iter().collect::<Run>());
        if ty.is_scalable() && ty.rank() > 1 {
            return Err(self.not_scalable(b));
        }
        let flat = Type::scalable_vector(&[run.len() as i64], &[ty.is_scalable()], ty.element());
        let flat = self.build(b, run, flat)?;
        Ok(vector::shape_cast(b, flat, ty))
    }

    /// The lanes of any scalar or vector.
    fn get(&self, ir: &Ir, value: Value) -> Grid {
        let ty = ir.ty(value);
        let shape = if ty.is_vector() { shape_of(ty) } else { [][..].into() };
        if let Some(known) = self.lanes.get(&value) {
            known.clone()
        } else if ir.defined_by::<ub::Poison>(value).is_some() {
            Grid::splat(None, &shape)
        } else if ir.constant(value).and_then(|constant| constant.splat_bits()).is_some() {
            Grid::splat(Some(Lane { source: value, index: 0 }), &shape)
        } else {
            Grid::of(value, &shape)
        }
    }

    /// The lanes of `element` that fill a register. Masks and indices go with 32-bit data.
    fn width(&self, element: Type) -> usize {
        let bits = element.bits().filter(|&bits| bits > 1 && !element.is_index()).unwrap_or(32);
        (self.target.vector_bits / bits.next_power_of_two()).max(1) as usize
    }

    /// Cuts `ty` along the dim on which one of `operands` lies in registers already, and failing
    /// that along its last dim that is longer than one.
    fn layout(&self, ty: Type, operands: &[Grid]) -> Layout {
        let shape = shape_of(ty);
        let mut long = (0..shape.len()).rev().filter(|&dim| shape[dim] > 1);
        let runs = long.clone().filter(|&dim| operands.iter().any(|lanes| lanes.runs_along(dim)));
        // The channels of a pixel would leave a register nearly empty.
        let is_channel =
            |dim: usize| shape[dim] <= 4 && runs.clone().any(|it| shape[it] >= 4 * shape[dim]);
        let natural = runs.clone().find(|&dim| !is_channel(dim));
        self.layout_along(ty, natural.or_else(|| long.next()).unwrap_or(0))
    }

    /// A scalable dim overrides `dim`.
    fn layout_along(&self, ty: Type, dim: usize) -> Layout {
        let shape = shape_of(ty);
        match ty.scalable_dims().iter().position(|&scalable| scalable) {
            Some(dim) => Layout { dim, width: shape[dim], scalable: true, shape },
            None => Layout { dim, width: self.width(ty.element()), scalable: false, shape },
        }
    }

    fn not_scalable(&self, ir: &Ir) -> Error {
        let message =
            format!("`{}` cannot be compiled for any vector length here", ir.name(self.current));
        let help = "keep scalable vectors out of signatures and calls, in a function of one block";
        ir.error(self.current, message).help(help)
    }

    /// Converts the ops of `block` but for its terminator.
    fn body(&mut self, ir: &mut Ir, block: Block) -> Result<Vec<Op>> {
        let replaced = self.ops(ir, ir.body_ops(block))?;
        self.current = ir.terminator(block);
        Ok(replaced)
    }
}
