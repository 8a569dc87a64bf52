//! The sequential loop that a transform is applied to.

use super::domain::Limits;
use super::imperfect::moves_freely;
use super::subscripts::{as_index, widen_users};
use super::{Range, legalize, make_sequential, to_scf};
use crate::analysis::bounds::{self, Bounds};
use crate::analysis::dependence::Dependences;
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::arith::{self};
use crate::dialects::scf::{self, Loop};
use crate::ir::{AffineExpr, Builder, Ir, Mixed, Op, Type, Use, Value, ValueMap, Values};
use crate::transforms::overlap;

/// Index arithmetic is taken not to overflow, which a few steps of this size would belie.
const HUGE_STEP: i64 = 1 << 56;
/// What a step that is known only at run time is taken to stay below.
const RUN_TIME_STEP: i64 = 1 << 24;

/// An `scf.for` or `affine.for` that counts in signed `index` values.
#[derive(Clone, Copy, PartialEq)]
pub struct Counted(pub Loop);

impl From<Counted> for Op {
    fn from(counted: Counted) -> Self {
        counted.0.0
    }
}

impl std::ops::Deref for Counted {
    type Target = Loop;
    fn deref(&self) -> &Loop {
        &self.0
    }
}

impl Counted {
    /// Refuses any op but a loop. A parallel one that is not to run on threads becomes a nest of
    /// `for` loops. One that counts in another integer type is made to count in `index`, in place.
    pub fn normalize(ir: &mut Ir, op: Op) -> Result<Self> {
        let Some(mut target) = ir.cast::<Loop>(op).filter(|target| target.rank(ir) > 0) else {
            return Err(ir.error(op, format!("needs a loop with bounds, not `{}`", ir.name(op))));
        };
        if !target.is_sequential(ir) {
            if target.runs_on_threads(ir) {
                let error =
                    ir.error(op, "this loop runs on threads, and cannot be changed further");
                return Err(error.help("apply `parallelize` last, or work on a loop inside it"));
            }
            target = make_sequential(ir, target)?.unwrap_or(target);
        }
        if target.axis(ir, 0).is_none() {
            // Inner loops first, whose bounds may be this loop's variable.
            for inner in ir.find::<scf::For>(target).into_iter().skip(1).rev() {
                if Loop(inner.0).axis(ir, 0).is_none() {
                    _ = ir.transaction(|ir| count_in_index(ir, inner));
                }
            }
            count_in_index(ir, scf::For(target.0))?;
        }
        match Self(target).range(ir).step {
            Mixed::Static(..=0) => Err(ir.error(op, "the loop's step is not positive")),
            Mixed::Static(HUGE_STEP..) => {
                Err(ir.error(op, "the loop's step is so large that its new bounds could overflow"))
            }
            _ => Ok(Self(target)),
        }
    }

    /// The op, if it is such a loop as it stands.
    pub fn already(ir: &Ir, op: Op) -> Option<Self> {
        let target = ir.cast::<Loop>(op).filter(|target| target.is_sequential(ir))?;
        let step = target.axis(ir, 0)?.step;
        step.as_static().is_none_or(|step| step > 0).then_some(Self(target))
    }

    pub fn range(self, ir: &Ir) -> Range {
        self.axis(ir, 0).expect("`normalize` made it count in `index`").into()
    }

    pub fn induction(self, ir: &Ir) -> Value {
        self.inductions(ir)[0]
    }

    pub fn is_affine(self, ir: &Ir) -> bool {
        ir.is::<affine::For>(self.into())
    }

    /// The one loop directly in this one's body.
    pub fn only_inner(self, ir: &mut Ir) -> Result<Self> {
        let inner: Vec<Op> = ir.ops(self.body(ir)).filter(|&op| ir.is::<Loop>(op)).collect();
        if let [only] = inner[..] {
            return Self::normalize(ir, only);
        }
        let message = format!("needs one loop directly inside this one, but finds {}", inner.len());
        Err(ir.error(self, message).help("give one entry for each loop of the nest, and no more"))
    }

    /// Whether the values that this loop carries go to `inner`, come back from it, and go nowhere
    /// else.
    pub fn only_passes_to(self, ir: &Ir, inner: Self) -> bool {
        let carried = self.iter_args(ir);
        inner.inits(ir) == carried
            && self.yielded(ir)[..] == *ir.results(inner)
            && carried.iter().chain(ir.results(inner)).all(|&value| ir.uses(value).len() == 1)
    }

    /// The number nearest to `trips` by which a bound of this loop can move without overflow.
    pub fn within_reach(self, ir: &Ir, trips: i64) -> i64 {
        let most = (HUGE_STEP - 1) / self.range(ir).step.as_static().unwrap_or(RUN_TIME_STEP);
        trips.clamp(-most.max(1), most.max(1))
    }

    /// The step of a loop that takes `trips` of this one's at a time.
    pub fn step_times(self, b: &mut Builder, trips: i64) -> Result<Mixed> {
        let range = self.range(b);
        if self.within_reach(b, trips) != trips {
            return Err(b.error(self, format!("{trips} times the loop's step could overflow")));
        }
        Ok(range.advance(b, 0.into(), trips))
    }

    /// Changes the range in place, unless that needs an affine loop to become an `scf.for`.
    pub fn set_range(self, ir: &mut Ir, range: &Range) -> Result<Self> {
        let mut op = self.into();
        if let Some(affine) = ir.cast::<affine::For>(op) {
            if let Some((lower, upper, step)) = range.as_affine(ir) {
                affine.set_range(ir, lower, upper, step);
                return Ok(self);
            }
            op = to_scf(ir, op)?;
            legalize(ir, op)?;
        }
        let b = &mut ir.before(op);
        let bounds = [range.start(b), range.end(b), range.step];
        let old = Values::from_slice(b.operands(op));
        for ((bound, old), index) in bounds.into_iter().zip(old).zip(0..) {
            if b.mixed(old) != bound {
                let bound = arith::value_of(b, bound);
                b.set_operand(Use { op, index }, bound);
            }
        }
        Ok(Self(Loop(op)))
    }

    /// Puts the loop under a test that it has a trip, unless it surely has one.
    pub fn run_only_with_trips(self, ir: &mut Ir) {
        Self::run_only_if_all_run(ir, self.0, &[self]);
    }

    /// Puts `target` under a test that each of `loops` has a trip, unless they surely have.
    pub(super) fn run_only_if_all_run(ir: &mut Ir, target: Loop, loops: &[Self]) {
        let mut ranges: Vec<Range> = loops.iter().map(|level| level.range(ir)).collect();
        ranges.retain(|range| !range.is_at_least(ir, target.0, 1));
        let (inits, b) = (target.inits(ir), &mut ir.before(target));
        let tests: Values = ranges.iter().map(|range| range.has_trips(b)).collect();
        if let Some(runs) = arith::all(b, tests) {
            scf::If::around(ir, target.0, runs, |_| inits);
        }
    }

    /// Lets the ranges of the inner loops of `nest` be used outside it. One with a step or a divisor
    /// that may not be positive has a meaning only if the loops around it run.
    pub(super) fn guard_ranges(ir: &mut Ir, nest: &[Self]) -> Result<()> {
        let is_doubtful = |level: &Self| {
            let (range, known) = (level.range(ir), Bounds::at(ir, nest[0]));
            !known.at_most(&1.into(), &bounds::sum(ir, range.step))
                || !Limits::of(ir, &range).all().all(|bound| known.is_defined(bound))
        };
        let Some(last) = nest.iter().rposition(is_doubtful) else { return Ok(()) };
        for &level in &nest[..last] {
            if level.bound_operands(ir).iter().any(|&it| ir.is_defined_in(it, nest[0])) {
                let message = "this loop's step or divisor may not be positive outside the nest";
                return Err(ir.error(nest[last], message));
            }
            Self::run_only_if_all_run(ir, nest[0].0, &[level]);
        }
        Ok(())
    }

    /// The range with each upper bound lowered by `expr`, in which dim 0 is the step.
    pub fn range_stopping_short(self, ir: &Ir, expr: AffineExpr) -> Range {
        let range = self.range(ir);
        let both = AppliedMap::concat([&AppliedMap::over(&[expr], &[range.step]), &range.upper]);
        let lowered = both.results()[1..].iter().map(|end| end.clone() - both.results()[0].clone());
        Range { upper: both.with_results(lowered), ..range }
    }

    /// Runs `check` on the loop's dependences, and makes sure at run time of what that took for
    /// granted: that different buffers do not overlap.
    pub fn check_dependences<T>(
        self,
        ir: &mut Ir,
        check: impl FnOnce(&Ir, &mut Dependences) -> Result<T>,
    ) -> Result<T> {
        let mut dependences = Dependences::of(ir, self.0)?;
        let overlaps = dependences.overlaps();
        let outcome = check(ir, &mut dependences)?;
        overlap::run_when_apart(ir, self.into(), &overlaps)?;
        Ok(outcome)
    }

    /// The same for a transform that moves whole statements, under which updates may commute.
    pub fn check_reordering<T>(
        self,
        ir: &mut Ir,
        check: impl FnOnce(&Ir, &Dependences) -> Result<T>,
    ) -> Result<T> {
        let (updates, outcome) = self.check_dependences(ir, |ir, dependences| {
            dependences.include_tensors();
            Ok((dependences.let_updates_commute(), check(ir, dependences)?))
        })?;
        updates.iter().for_each(|update| update.allow_reordering(ir));
        Ok(outcome)
    }
}

fn count_in_index(ir: &mut Ir, target: scf::For) -> Result<()> {
    let (induction, signed) = (target.induction(ir), target.unsigned_cmp(ir).is_none());
    let ty = ir.ty(induction);
    if ty.bits() > Some(63 + u32::from(signed)) {
        let sign = if signed { "" } else { "unsigned " };
        return Err(
            ir.error(target, format!("the loop counts in {sign}{ty}, which `index` cannot hold"))
        );
    }
    for index in 0..3 {
        let wide = as_index(ir, ir.operands(target)[index as usize], signed);
        ir.set_operand(Use { op: target.0, index }, wide);
    }
    target.compare_signed(ir);
    let undone = arith::cast_def(ty, Type::INDEX, signed);
    let casts: Vec<Op> = ir.users(induction).filter(|&user| Some(ir.def(user)) == undone).collect();
    ir.set_type(induction, Type::INDEX);
    let narrow = arith::cast(&mut ir.at(ir.start_of(target.body(ir))), induction, ty, signed);
    ir.replace_uses_if(induction, narrow, |ir, used| Some(used.op) != ir.defining_op(narrow));
    casts.into_iter().for_each(|cast| ir.replace(cast, &[induction]));
    let mut wide = ValueMap::default();
    wide.insert(narrow, induction);
    if signed && (widen_users(ir, target.0, wide) || ir.uses(narrow).is_empty()) {
        // Only arithmetic goes. A verb may yet look for a loop or a load that nothing uses.
        for op in ir.walk(target).into_iter().skip(1).rev() {
            if ir.is_unused(op) && moves_freely(ir, op) && effects::is_removable(ir, op) {
                ir.erase(op);
            }
        }
    }
    Ok(())
}

/// Tests before a loop all the memrefs that its dependences take to be apart.
pub fn test_overlap(ir: &mut Ir, op: Op) -> Result<Op> {
    let target = Counted::normalize(ir, op)?;
    target.check_dependences(ir, |_, _| Ok(target.into()))
}
