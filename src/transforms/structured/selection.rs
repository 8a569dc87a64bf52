//! Reductions that pick one point, such as an argmax: each output keeps its value or takes the
//! point's, by one comparison of a *key* with the best key so far.
//!
//! Such a reduction may be split if each partial result also records the position of its point.
//! Every partial result starts as a copy of the outputs, at position -1, and the merge prefers the
//! better key and then the earlier position, or the later if equal keys replace one another.
//!
//! A key that is NaN never wins a comparison, in any order. But where the best key is kept by a
//! float maximum or minimum, NaN changes that key and not the other outputs, so what they end as
//! depends on the order. [`Selection::watched`] says where to look for that.

use super::form::{Form, inherit_attributes, inline_body};
use super::order::carrying_loops;
use crate::dialects::arith::{
    self, CmpF, CmpFPredicate as F, CmpI, CmpIPredicate as I, FastMath, Select,
};
use crate::dialects::linalg::{self, Index, Structured};
use crate::dialects::scalar::Combiner;
use crate::dialects::shaped::typed_dims;
use crate::dialects::{scf, tensor};
use crate::ir::{AffineMap, Builder, DYNAMIC, Ir, Op, Type, Value, Values};

#[derive(Clone, Copy)]
pub struct Selection {
    /// The output that holds the best key.
    key: usize,
    /// The maximum or minimum that says which keys are better.
    order: Combiner,
    /// Whether a point replaces an earlier one with an equal key.
    last_wins: bool,
    /// The op that keeps the best key, if that is no `arith.select`.
    kept_by: Option<Combiner>,
    /// Whether the best key may be NaN, and other outputs depend on it.
    fears_nan: bool,
}

/// The order in which `test` prefers its first operand, that in which it prefers its second, and
/// whether it holds for equal ones.
fn preference(ir: &Ir, test: Op) -> Option<(Combiner, Combiner, bool)> {
    use Combiner::{MaxSI, MaxUI, MaximumF, MinSI, MinUI, MinimumF};
    if let Some(test) = ir.cast::<CmpF>(test) {
        let predicate = test.predicate(ir);
        let or_equal = matches!(predicate, F::Oge | F::Ole);
        return match predicate {
            F::Ogt | F::Oge => Some((MaximumF, MinimumF, or_equal)),
            F::Olt | F::Ole => Some((MinimumF, MaximumF, or_equal)),
            _ => None,
        };
    }
    let predicate = ir.cast::<CmpI>(test)?.predicate(ir);
    let or_equal = matches!(predicate, I::Sge | I::Sle | I::Uge | I::Ule);
    match predicate {
        I::Sgt | I::Sge => Some((MaxSI, MinSI, or_equal)),
        I::Slt | I::Sle => Some((MinSI, MaxSI, or_equal)),
        I::Ugt | I::Uge => Some((MaxUI, MinUI, or_equal)),
        I::Ult | I::Ule => Some((MinUI, MaxUI, or_equal)),
        I::Eq | I::Ne => None,
    }
}

/// The select in the body of `op` that gives output `init`, if it may keep the old value.
fn choice(ir: &Ir, op: Structured, init: usize) -> Option<Select> {
    let (select, old) = (
        ir.defined_by::<Select>(op.yielded(ir)[init])?,
        op.argument(ir, op.input_count(ir) + init),
    );
    ((select.true_value(ir) == old) != (select.false_value(ir) == old)).then_some(select)
}

/// The comparison of `op`, and whether it holds where the old values are kept.
fn condition(ir: &Ir, op: Structured) -> Option<(Value, bool)> {
    let (init, select) =
        (0..op.inits(ir).len()).find_map(|init| Some((init, choice(ir, op, init)?)))?;
    Some((
        select.condition(ir),
        select.true_value(ir) == op.argument(ir, op.input_count(ir) + init),
    ))
}

/// What the point offers in place of `old` to the select or combiner that gives `next`.
fn offered(ir: &Ir, next: Value, old: Value) -> Value {
    let maker = ir.defining_op(next).expect("an op makes each output of a selection");
    let mut choices = ir.operands(maker).iter().rev();
    *choices.find(|&&choice| choice != old).expect("it does not only keep the old value")
}

impl Selection {
    pub fn of(ir: &Ir, op: Structured) -> Option<Self> {
        let (inputs, maps, yielded) = (op.input_count(ir), op.indexing_maps(ir), op.yielded(ir));
        let olds = &ir.arguments(op.body(ir))[inputs..];
        let is_uniform = maps[inputs..].iter().all(|map| *map == maps[inputs]);
        (op.is_on_tensors(ir) && is_uniform && maps[inputs].projected_permutation().is_some())
            .then_some(())?;
        let (holds, keeps) = condition(ir, op)?;
        let test = ir.defining_op(holds)?;
        let (first, second, or_equal) = preference(ir, test)?;
        let side = ir.operands(test).iter().position(|operand| olds.contains(operand))?;
        let (best, new) = (ir.operands(test)[side], ir.operands(test)[1 - side]);
        let key = olds.iter().position(|&old| old == best)?;
        let order = if (side == 1) != keeps { first } else { second };
        let may_be_nan =
            ir.ty(new).is_float() && !arith::fastmath(ir, test).contains(FastMath::NNAN);
        // To keep the old values where a test holds is to take a new key that is NaN.
        (!(keeps && may_be_nan || olds.contains(&new))).then_some(())?;

        let makers: Vec<Op> =
            yielded.iter().map(|&value| ir.defining_op(value)).collect::<Option<_>>()?;
        let kept_by = Combiner::of(ir.def(makers[key]));
        let agrees = |kind| {
            kind == order
                || [
                    (Combiner::MaxNumF, Combiner::MaximumF),
                    (Combiner::MinNumF, Combiner::MinimumF),
                ]
                .contains(&(kind, order))
        };
        let follows_test = |init: usize| {
            choice(ir, op, init).is_some_and(|it| {
                it.condition(ir) == holds && (it.true_value(ir) == olds[init]) == keeps
            })
        };
        let is_sound = |init: usize| {
            let is_updated = if init == key {
                kept_by.map_or_else(|| follows_test(init), agrees)
            } else {
                follows_test(init)
            };
            is_updated
                && ir.users(olds[init]).all(|user| user == makers[init] || user == test)
                && ir.uses(yielded[init]).len() == 1
        };
        let takes_key = [best, new].iter().all(|value| ir.operands(makers[key]).contains(value));
        let is_private =
            ir.uses(holds).iter().all(|used| used.index == 0 && makers.contains(&used.op));
        let fears_nan = may_be_nan && kept_by.is_some();
        (takes_key && is_private && (0..olds.len()).all(is_sound)).then_some(Self {
            key,
            order,
            last_wins: or_equal != keeps,
            kept_by,
            fears_nan,
        })
    }

    /// Builds `op` with one more output: the position of the chosen point among those reduced.
    /// Unless its points will be visited `in_order`, it breaks ties by that position too.
    pub fn with_position(self, b: &mut Builder, op: Structured, in_order: bool) -> Structured {
        let (mut form, sizes) = (Form::of(b, op), op.loop_sizes(b));
        let (model, map) = form.inits[0].clone();
        let (loops, known) = (carrying_loops(&map), op.static_loop_sizes(b));
        let times = |count: i64, &dim: &usize| {
            count.checked_mul(known[dim]).filter(|_| known[dim] != DYNAMIC)
        };
        let is_short =
            loops.iter().try_fold(1, times).is_some_and(|count| count <= i32::MAX.into());
        let ty = if is_short { Type::I32 } else { Type::I64 };
        let (rows, none) = (typed_dims(b, model), arith::int(b, -1, ty));
        let empty = tensor::empty(b, &rows, ty);
        let fill = linalg::fill(b, none, empty);
        form.inits.push((b.result(fill), map));
        let new = form.build(b, |b, elements| {
            let (own, old) = elements.split_at(elements.len() - 1);
            let mut yielded = inline_body(b, op, own, &AffineMap::identity(sizes.len()));
            let mut position = Index::create(b, loops[0]);
            for &dim in &loops[1..] {
                let (size, index) = (arith::value_of(b, sizes[dim]), Index::create(b, dim));
                let start = b.value(&arith::MULI, &[position, size]);
                position = b.value(&arith::ADDI, &[start, index]);
            }
            let position = arith::cast(b, position, ty, true);
            if !in_order {
                let olds = &elements[form.inputs.len()..];
                let offers = yielded.iter().zip(olds).map(|(&next, &old)| offered(b, next, old));
                return self.merge(b, &offers.chain([position]).collect::<Values>(), olds);
            }
            let (init, select) = (yielded.iter().enumerate())
                .find_map(|(init, &value)| Some((init, b.defined_by::<Select>(value)?)))
                .expect("a selection has a select");
            let keeps = select.true_value(b) == own[form.inputs.len() + init];
            let [yes, no] = if keeps { [old[0], position] } else { [position, old[0]] };
            yielded.push(b.value(Select::DEF, &[select.condition(b), yes, no]));
            yielded
        });
        inherit_attributes(b, op, new);
        new
    }

    /// The body of the merge: the better of two partial results, each with its position last.
    pub fn merge(self, b: &mut Builder, new: &[Value], old: &[Value]) -> Values {
        use Combiner::{MaxSI, MaxUI, MaximumF, MinSI, MinUI};
        let (x, y, last) = (new[self.key], old[self.key], new.len() - 1);
        let [is_better, is_equal] = if b.ty(x).is_float() {
            let better = if self.order == MaximumF { F::Ogt } else { F::Olt };
            [better, F::Oeq].map(|predicate| CmpF::build(b, x, y, predicate).result(b))
        } else {
            let better = [(MaxSI, I::Sgt), (MinSI, I::Slt), (MaxUI, I::Ugt), (MinUI, I::Ult)];
            let better =
                better.into_iter().find(|row| row.0 == self.order).map_or(I::Sgt, |row| row.1);
            [better, I::Eq].map(|predicate| arith::compare(b, x, predicate, y))
        };
        let is_preferred =
            arith::compare(b, new[last], if self.last_wins { I::Sgt } else { I::Slt }, old[last]);
        let wins_tie = b.value(&arith::ANDI, &[is_equal, is_preferred]);
        let wins = b.value(&arith::ORI, &[is_better, wins_tie]);
        let pick = |init: usize| match self.kept_by.filter(|_| init == self.key) {
            Some(kind) => kind.combine(b, x, y),
            None => b.value(Select::DEF, &[wins, new[init], old[init]]),
        };
        (0..new.len()).map(pick).collect()
    }

    /// The keys among which a NaN means that the order mattered: a `maximumf` ends as NaN if it
    /// meets one, and a `maxnumf` drops one that it starts with.
    fn watched(self, inits: &[Value], results: &[Value]) -> Option<Value> {
        let keys = if self.kept_by == Some(self.order) { results } else { inits };
        self.fears_nan.then(|| keys[self.key])
    }

    /// `results`, or what `op` itself gives if a NaN has made them depend on the order.
    pub fn unless_nan(self, b: &mut Builder, op: Structured, results: &[Value]) -> Values {
        let Some(keys) = self.watched(&op.inits(b), results) else { return results.into() };
        let (rank, no) = (b.ty(keys).rank(), arith::zero(b, Type::I1));
        let empty = tensor::empty(b, &[], Type::I1);
        let start = linalg::fill(b, no, empty);
        let form = Form::writing(
            vec![(keys, AffineMap::identity(rank))],
            (b.result(start), AffineMap::of_dims(rank, [])),
        );
        let any = form.build(b, |b, elements| {
            let is_nan = CmpF::build(b, elements[0], elements[0], F::Uno).result(b);
            [b.value(&arith::ORI, &[is_nan, elements[1]])][..].into()
        });
        let (has_nan, types) = (b.value(tensor::Extract::DEF, &[b.result(any)]), b.types(results));
        let again = |b: &mut Builder| {
            let copy = b.clone_op(op, &mut Default::default());
            b.results(copy).into()
        };
        let choice = scf::If::create(b, has_nan, &types, again, |_| results.into());
        b.results(choice).into()
    }
}
