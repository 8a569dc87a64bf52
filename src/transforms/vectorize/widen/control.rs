//! Loops and branches inside the body. One that all lanes go through together stays, and carries
//! vectors. Any other branch runs both its sides, each under a predicate.

use super::index::Index;
use super::{Dims, Wide, Widener, require_scalars};
use crate::analysis::bounds::{self, Bounds};
use crate::diagnostic::Result;
use crate::dialects::arith::{self, CmpIPredicate, Select};
use crate::dialects::scf::{self, Loop};
use crate::dialects::{affine, ub};
use crate::ir::{Block, Builder, Ir, Op, Type, Types, Value, Values};
use crate::transforms::loops::{copy_branches, copy_loop};

impl Widener<'_> {
    /// The dims along which the results of `op`, which has regions, can vary.
    pub fn dims_of(&self, ir: &Ir, op: Op) -> Dims {
        let inputs: Vec<Wide> = ir.needs(op).into_iter().map(|input| self.wide(input)).collect();
        let dims = self.with_predicate(&self.joined(inputs.iter().map(|wide| &wide.dims)));
        self.layout.iter().copied().filter(|dim| dims.contains(dim)).collect()
    }

    /// Builds `block` in a region of its own, and gives what it yields over `dims`.
    fn region(&mut self, b: &mut Builder, block: Block, dims: &[usize]) -> Result<Values> {
        let outer = self.tile.clone();
        let yielded = self.block(b, block)?;
        self.tile = outer;
        Ok(yielded.iter().map(|wide| self.tile.arrange(b, wide, dims)).collect())
    }

    /// Builds with only those lanes on that are on now and meet `condition`.
    pub(super) fn under<T>(
        &mut self,
        b: &mut Builder,
        condition: &Wide,
        build: impl FnOnce(&mut Self, &mut Builder) -> T,
    ) -> T {
        let outer = self.predicate.take();
        self.predicate = Some(match &outer {
            Some(outer) => self.both(b, outer, condition),
            None => condition.clone(),
        });
        let built = build(self, b);
        self.predicate = outer;
        built
    }

    /// Not an `and`: where `first` is false, `second` may be poison.
    pub(super) fn both(&self, b: &mut Builder, first: &Wide, second: &Wide) -> Wide {
        let no = Wide::uniform(arith::int(b, 0, Type::I1));
        self.apply(b, Select::DEF, &[first.clone(), second.clone(), no])
    }

    pub fn negated(&self, b: &mut Builder, condition: &Wide) -> Wide {
        let yes = Wide::uniform(arith::int(b, 1, Type::I1));
        self.apply(b, &arith::XORI, &[condition.clone(), yes])
    }

    /// What the operands before a loop's initial values became.
    pub fn bounds(&self, b: &mut Builder, target: Loop) -> Result<Values> {
        let operands = Values::from_slice(target.bound_operands(b));
        self.uniform(b, &operands).ok_or_else(|| {
            let error = b.error(target, "the bounds of this inner loop differ from lane to lane");
            error.help("vectorize the inner loop instead")
        })
    }

    pub(super) fn inner_loop(&mut self, b: &mut Builder, old: Loop) -> Result<Result<Vec<Wide>>> {
        let dims = self.dims_of(b, old.0);
        let bounds = match check_results(b, old.0, &dims).and_then(|()| self.bounds(b, old)) {
            Ok(bounds) => bounds,
            Err(why) => return Ok(Err(why)),
        };
        let starts = old.inits(b).into_iter().map(|init| self.wide(init));
        let inits: Values = starts.map(|start| self.tile.arrange(b, &start, &dims)).collect();
        let new = copy_loop(b, old, &bounds, &inits, |b, induction, carried| {
            self.bind(old.inductions(b)[0], Wide::uniform(induction));
            self.values.extend(old.iter_args(b).into_iter().zip(over(carried, &dims)));
            self.region(b, old.body(b), &dims)
        })?;
        self.forward(b, old.0, new.0);
        // Where no lane gets here, its bounds may be anything.
        let is_open = bounds.iter().any(|&bound| b.constant(bound).is_none());
        let whole = match self.is_reached(&mut b.ir.before(new), is_open) {
            Some(is_reached) => scf::If::around(b.ir, new.0, is_reached, |_| inits).0,
            None => new.0,
        };
        Ok(Ok(over(b.results(whole), &dims)))
    }

    /// If that `matters` and a branch is around, the test that some lane takes it.
    fn is_reached(&self, b: &mut Builder, matters: bool) -> Option<Value> {
        (matters && self.predicate.is_some()).then(|| self.live(b, &[]))?
    }

    pub(super) fn branches(&mut self, b: &mut Builder, op: Op) -> Result<Result<Vec<Wide>>> {
        let (dims, operands) = (self.dims_of(b, op), Values::from_slice(b.operands(op)));
        if let Err(why) = check_results(b, op, &dims) {
            return Ok(Err(why));
        }
        if let Some(mut operands) = self.uniform(b, &operands) {
            let has_condition = b.is::<scf::If>(op);
            if let Some(is_reached) = self.is_reached(b, has_condition) {
                let [first, second] = [is_reached, operands[0]].map(Wide::uniform);
                operands[0] = self.both(b, &first, &second).value;
            }
            let types: Types =
                b.types(b.results(op)).into_iter().map(|ty| self.tile.ty(&dims, ty)).collect();
            let side = |b: &mut Builder, block| self.region(b, block, &dims);
            let mut new = copy_branches(b, op, &operands, &types, side)?;
            // The test itself may divide by what is 0 where no lane gets here.
            let may_trap = b.cast::<affine::If>(new).is_some_and(|branch| {
                let (known, tests) = (Bounds::new(b), bounds::of_map(b, &branch.constraints(b)));
                !tests.iter().all(|test| known.is_defined(test))
            });
            if let Some(is_reached) = self.is_reached(&mut b.ir.before(new), may_trap) {
                let unused = |b: &mut Builder| types.iter().map(|&ty| ub::poison(b, ty)).collect();
                new = scf::If::around(b.ir, new, is_reached, unused).0;
            }
            return Ok(Ok(over(b.results(new), &dims)));
        }
        let holds = match b.cast::<affine::If>(op) {
            Some(branch) => self.satisfies(b, branch),
            None => self.wide(scf::If(op).condition(b)),
        };
        let mut yielded = [vec![], vec![]];
        for (side, yielded) in yielded.iter_mut().enumerate() {
            let Some(block) = b.entry(b.regions(op)[side]) else { continue };
            let taken = if side == 0 { holds.clone() } else { self.negated(b, &holds) };
            *yielded = self.under(b, &taken, |this, b| this.block(b, block))?;
        }
        let [then, otherwise] = yielded;
        let pick = |(x, y)| self.apply(b, Select::DEF, &[holds.clone(), x, y]);
        Ok(Ok(then.into_iter().zip(otherwise).map(pick).collect()))
    }

    fn satisfies(&mut self, b: &mut Builder, branch: affine::If) -> Wide {
        let (constraints, zero) =
            (self.indices_of(b, &branch.constraints(b)), Index::Sum(0.into()));
        let mut all = Wide::uniform(arith::int(b, 1, Type::I1));
        for (index, &is_zero) in constraints.iter().zip(branch.condition(b).equalities.iter()) {
            let predicate = if is_zero { CmpIPredicate::Eq } else { CmpIPredicate::Sge };
            let holds = self.compare(b, index, predicate, &zero);
            all = self.apply(b, &arith::ANDI, &[holds, all]);
        }
        all
    }
}

fn over(values: &[Value], dims: &Dims) -> Vec<Wide> {
    values.iter().map(|&value| Wide { value, dims: dims.clone() }).collect()
}

fn check_results(ir: &Ir, op: Op, dims: &[usize]) -> Result<()> {
    if dims.is_empty() { Ok(()) } else { require_scalars(ir, op, ir.results(op)) }
}
