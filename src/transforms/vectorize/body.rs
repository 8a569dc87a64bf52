//! A scalar body as vector ops. Each value gets only the dims that it varies along, so work that is
//! the same for a whole row is done once a row.

use rustc_hash::FxHashMap;

use super::plan::{USE_LOOPS, is_harmless};
use super::subscripts::Subscripts;
use super::tile::{Dims, Lanes, Tile, lane};
use crate::diagnostic::Result;
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::arith::FastMath;
use crate::dialects::linalg::Index;
use crate::dialects::scalar::Combiner;
use crate::dialects::scalar::float;
use crate::dialects::vector::{FromElements, MultiReduction};
use crate::dialects::{arith, cf, index, memref, scf, tensor};
use crate::ir::{AffineExpr, Block, Builder, Ir, Op, OpDef, Traits, Type, Value, ValueMap, Values};
use crate::transforms::masks;

/// The most copies that are made of an op that has no vector form.
const MOST_COPIES: usize = 256;

pub(super) struct Body<'a> {
    pub tile: &'a Tile,
    pub layout: &'a [usize],
    pub subscripts: Subscripts<'a>,
    /// Inside an `scf.if`, the lanes that take the branch.
    pub predicate: Option<Lanes>,
    values: FxHashMap<Value, Lanes>,
    /// The indices that are known as linear functions of the lane.
    linear: FxHashMap<Value, AffineExpr>,
}

impl<'a> Body<'a> {
    pub fn new(tile: &'a Tile, layout: &'a [usize]) -> Self {
        let (values, linear) = Default::default();
        Self { tile, layout, subscripts: Subscripts::new(tile), predicate: None, values, linear }
    }

    pub fn bind(&mut self, scalar: Value, lanes: Lanes) {
        self.values.insert(scalar, lanes);
    }

    /// What `scalar` became. A value from outside the body is the same in every lane.
    pub fn lanes(&self, scalar: Value) -> Lanes {
        self.values.get(&scalar).cloned().unwrap_or(Lanes::uniform(scalar))
    }

    /// The union of several lists of dims. Lists that agree keep their order.
    pub fn joined<'d>(&self, lists: impl IntoIterator<Item = &'d Dims>) -> Dims {
        let lists: Vec<&Dims> = lists.into_iter().filter(|dims| !dims.is_empty()).collect();
        match lists.first() {
            Some(&first) if lists.iter().all(|&dims| dims == first) => first.clone(),
            _ => self
                .layout
                .iter()
                .copied()
                .filter(|d| lists.iter().any(|l| l.contains(d)))
                .collect(),
        }
    }

    /// Which lanes of `dims`, which hold the predicate's, really run; `None` if all do.
    pub fn live(&self, b: &mut Builder, dims: &[usize]) -> Option<Value> {
        let mask = self.tile.mask(b, dims);
        let Some(predicate) = &self.predicate else { return mask };
        let taken = self.tile.arrange(b, predicate, dims);
        Some(mask.map_or(taken, |mask| masks::both(b, mask, taken)))
    }

    /// A new op of the kind `def`, over the dims that `operands` have between them.
    pub fn apply(&self, b: &mut Builder, def: &'static OpDef, operands: &[Lanes]) -> Lanes {
        let dims = self.joined(operands.iter().map(|lanes| &lanes.dims));
        let operands: Values = operands.iter().map(|l| self.tile.arrange(b, l, &dims)).collect();
        Lanes { value: b.value(def, &operands), dims }
    }

    /// Builds the ops of `block`, and gives what it yields.
    pub fn block(&mut self, b: &mut Builder, block: Block) -> Result<Vec<Lanes>> {
        let outer = b.location;
        for op in b.body_ops(block) {
            b.location = b.ir.location(op);
            self.op(b, op)?;
        }
        b.location = outer;
        Ok(b.operands(b.terminator(block)).iter().map(|&value| self.lanes(value)).collect())
    }

    fn op(&mut self, b: &mut Builder, op: Op) -> Result<()> {
        let linear = self.linear_form(b, op);
        self.linear.extend(linear.clone().map(|sum| (b.result(op), sum)));
        let results = if let Some(sum) = linear.filter(|_| !b.has(op, Traits::ELEMENTWISE)) {
            vec![self.evaluate(b, &sum)]
        } else if let Some((source, indices)) = self.lookup(b, op) {
            let subscripts: Vec<_> =
                indices.iter().map(|&index| self.subscript(b, index)).collect();
            vec![self.load(b, source, &subscripts)]
        } else if let Some(product) = self.times_reciprocal(b, op) {
            vec![product]
        } else if b.has(op, Traits::ELEMENTWISE) && gives_scalars(b, op) {
            self.elementwise(b, op)
        } else if let Some(branch) = b.cast::<scf::If>(op).filter(|_| gives_scalars(b, op)) {
            self.both_branches(b, branch)?
        } else if let Some(assert) = b.cast::<cf::Assert>(op) {
            self.assert_all(b, assert);
            vec![]
        } else if let Some(lanes) = self.affine(b, op) {
            vec![lanes]
        } else {
            self.lane_by_lane(b, op)?
        };
        self.values.extend(b.results(op).iter().copied().zip(results));
        Ok(())
    }

    fn subscript(&mut self, ir: &Ir, index: Value) -> AffineExpr {
        let known = self.linear.get(&index).cloned();
        known.unwrap_or_else(|| self.subscripts.symbol(ir, self.lanes(index)))
    }

    fn subscripts_of(&mut self, ir: &Ir, applied: &AppliedMap) -> Vec<AffineExpr> {
        applied.exprs(|operand| self.subscript(ir, operand))
    }

    fn evaluate(&self, b: &mut Builder, expr: &AffineExpr) -> Lanes {
        let dims = self.subscripts.varying_dims(std::slice::from_ref(expr), self.layout);
        if dims.is_empty() {
            return Lanes::uniform(self.subscripts.at(b, expr, |_| 0));
        }
        Lanes { value: self.subscripts.over(b, expr, &dims, Type::INDEX), dims }
    }

    /// The result of `op` as a sum, if it is a `linalg.index` or linear in one.
    fn linear_form(&mut self, ir: &Ir, op: Op) -> Option<AffineExpr> {
        if let Some(index) = ir.cast::<Index>(op) {
            return Some(self.subscripts.iteration(ir, index.position(ir)));
        }
        ir.operands(op).iter().any(|operand| self.linear.contains_key(operand)).then_some(())?;
        let is = |defs: [&OpDef; 2]| defs.contains(&ir.def(op));
        let mut operand = |at: usize| self.subscript(ir, ir.operands(op)[at]);
        let sum = match ir.cast::<affine::Apply>(op) {
            Some(apply) => self.subscripts_of(ir, &apply.applied(ir)).pop()?,
            None if is([&arith::ADDI, &index::ADD]) => operand(0) + operand(1),
            None if is([&arith::SUBI, &index::SUB]) => operand(0) - operand(1),
            None if is([&arith::MULI, &index::MUL]) => operand(0) * operand(1),
            None => return None,
        }
        .linear();
        let is_linear = sum.terms().iter().all(|term| !matches!(term.0, AffineExpr::Binary(..)));
        is_linear.then(|| (&sum).into())
    }

    /// The source and indices of an op that reads one scalar.
    fn lookup(&self, ir: &Ir, op: Op) -> Option<(Value, Values)> {
        let (source, indices) = match (ir.cast::<tensor::Extract>(op), ir.cast::<memref::Load>(op))
        {
            (Some(extract), _) => (extract.tensor(ir), extract.indices(ir)),
            (_, load) => (load?.memref(ir), load?.indices(ir)),
        };
        gives_scalars(ir, op).then(|| (self.lanes(source).value, indices))
    }

    /// Under `arcp`, a vector of divisors that serves several of dividends is inverted once.
    fn times_reciprocal(&self, b: &mut Builder, op: Op) -> Option<Lanes> {
        let flags = (*b.def(op) == arith::DIVF).then(|| arith::fastmath(b, op))?;
        let [dividend, divisor] = [0, 1].map(|at| self.lanes(b.operands(op)[at]));
        let is_wide = |dim: &&usize| !self.tile.is_unit(**dim);
        let is_shared = divisor.dims.iter().any(|dim| is_wide(&dim))
            && dividend.dims.iter().filter(is_wide).any(|dim| !divisor.dims.contains(dim));
        let ty = b.ty(b.result(op));
        (is_shared && flags.contains(FastMath::ARCP) && ty.float_kind()?.bits() >= 16)
            .then_some(())?;
        let one = Lanes::uniform(arith::splat(b, float::from_f64(1.0, ty.float_kind()?), ty));
        let reciprocal = self.apply(b, &arith::DIVF, &[one, divisor]);
        let product = self.apply(b, &arith::MULF, &[dividend, reciprocal]);
        let made = b.defining_op(product.value)?;
        // With `reassoc`, LLVM would make one division of the two again.
        arith::set_fastmath(b, made, flags - FastMath::REASSOC);
        Some(product)
    }

    fn elementwise(&self, b: &mut Builder, op: Op) -> Vec<Lanes> {
        let mut spec = b.spec(op);
        let operands: Vec<Lanes> = spec.operands.iter().map(|&value| self.lanes(value)).collect();
        let may_trap = !is_harmless(b, op);
        let predicate = self.predicate.as_ref().filter(|_| may_trap);
        let dims = self.joined(operands.iter().chain(predicate).map(|lanes| &lanes.dims));
        spec.operands = operands.iter().map(|lanes| self.tile.arrange(b, lanes, &dims)).collect();
        spec.results.iter_mut().for_each(|ty| *ty = self.tile.ty(&dims, *ty));
        let live = if may_trap { self.live(b, &dims) } else { None };
        let new = b.op(spec);
        if let Some(live) = live {
            masks::guard_operand(b, new, live);
        }
        b.results(new).iter().map(|&value| Lanes { value, dims: dims.clone() }).collect()
    }

    /// Runs each branch for the lanes that take it, and picks between their results.
    fn both_branches(&mut self, b: &mut Builder, branch: scf::If) -> Result<Vec<Lanes>> {
        let condition = self.lanes(branch.condition(b));
        let [no, yes] = [0, 1].map(|bit| Lanes::uniform(arith::int(b, bit, Type::I1)));
        let negated = self.apply(b, &arith::XORI, &[condition.clone(), yes]);
        let outer = self.predicate.take();
        let mut yielded = [vec![], vec![]];
        let sides =
            [(Some(branch.then_block(b)), condition.clone()), (branch.else_block(b), negated)];
        for ((block, taken), yielded) in sides.into_iter().zip(&mut yielded) {
            let Some(block) = block else { continue };
            self.predicate = Some(match outer.clone() {
                Some(outer) => self.apply(b, arith::Select::DEF, &[outer, taken, no.clone()]),
                None => taken,
            });
            *yielded = self.block(b, block)?;
        }
        self.predicate = outer;
        let [then, otherwise] = yielded;
        let pick = |(x, y)| self.apply(b, arith::Select::DEF, &[condition.clone(), x, y]);
        Ok(then.into_iter().zip(otherwise).map(pick).collect())
    }

    fn assert_all(&self, b: &mut Builder, assert: cf::Assert) {
        let condition = self.lanes(assert.arg(b));
        let dims = self.joined([&condition].into_iter().chain(&self.predicate).map(|l| &l.dims));
        let mut holds = self.tile.arrange(b, &condition, &dims);
        if let Some(live) = self.live(b, &dims) {
            let yes = arith::int(b, 1, self.tile.ty(&dims, Type::I1));
            holds = b.value(arith::Select::DEF, &[live, holds, yes]);
        }
        if !dims.is_empty() {
            let (yes, all): (_, Vec<i64>) =
                (arith::int(b, 1, Type::I1), (0..dims.len() as i64).collect());
            holds = MultiReduction::build(b, holds, yes, Combiner::And, &all).dest(b);
        }
        let message = assert.msg(b);
        cf::Assert::build(b, holds, message);
    }

    /// An `affine.apply`, `min` or `max` that divides only by constants, and so cannot trap.
    fn affine(&mut self, b: &mut Builder, op: Op) -> Option<Lanes> {
        let (applied, kind) = match (b.cast::<affine::Min>(op), b.cast::<affine::Max>(op)) {
            (Some(min), _) => (min.applied(b), Combiner::MinSI),
            (_, Some(max)) => (max.applied(b), Combiner::MaxSI),
            _ => (b.cast::<affine::Apply>(op)?.applied(b), Combiner::Add),
        };
        let divides_by_value = |expr: &AffineExpr| {
            use crate::ir::AffineOp::{Add, Mul};
            expr.any(&mut |part| {
                matches!(part, AffineExpr::Binary(op, both) if ![Add, Mul].contains(op) && both.1.as_const() <= Some(0))
            })
        };
        (!applied.results().iter().any(divides_by_value)).then_some(())?;
        let exprs = self.subscripts_of(b, &applied);
        let results: Vec<Lanes> = exprs.iter().map(|expr| self.evaluate(b, expr)).collect();
        results.into_iter().reduce(|x, y| self.apply(b, kind.def(Type::INDEX), &[x, y]))
    }

    /// Copies an op that has no vector form, once for each lane in which its inputs differ.
    fn lane_by_lane(&self, b: &mut Builder, op: Op) -> Result<Vec<Lanes>> {
        let inputs = b.needs(op).into_iter();
        let inputs: Vec<(Value, Lanes)> = inputs.map(|input| (input, self.lanes(input))).collect();
        let mut dims = self.joined(inputs.iter().map(|(_, lanes)| &lanes.dims));
        dims.retain(|&mut dim| !self.tile.is_unit(dim));
        let all_live = self.predicate.is_none() && !dims.iter().any(|&d| self.tile.is_partial(d));
        let is_safe = all_live || (is_harmless(b, op) && !b.is::<affine::Apply>(op));
        let positions = self.tile.positions(&dims, MOST_COPIES);
        let Some(positions) =
            positions.filter(|_| is_safe && (dims.is_empty() || gives_scalars(b, op)))
        else {
            let message =
                format!("`{}` differs from lane to lane, and has no vector form", b.name(op));
            return Err(b.error(op, message).help(USE_LOOPS));
        };
        let mut results = vec![Values::new(); b.results(op).len()];
        for position in positions {
            let at = |dim| dims.iter().position(|&d| d == dim).map_or(0, |at| position[at]);
            let mut map = ValueMap::default();
            inputs.iter().for_each(|(input, lanes)| map.insert(*input, lane(b, lanes, at)));
            let copy = b.clone_op(op, &mut map);
            results.iter_mut().zip(b.results(copy)).for_each(|(all, &one)| all.push(one));
        }
        let assemble = |scalars: Values| {
            if dims.is_empty() {
                return Lanes::uniform(scalars[0]);
            }
            let ty = self.tile.ty(&dims, b.ty(scalars[0]));
            Lanes { value: FromElements::build(b, &scalars, ty).dest(b), dims: dims.clone() }
        };
        Ok(results.into_iter().map(assemble).collect())
    }
}

fn gives_scalars(ir: &Ir, op: Op) -> bool {
    ir.results(op).iter().all(|&result| ir.ty(result).is_scalar())
}
