//! Finding inputs on which a function has a meaning, and that between them reach its corners.

use std::cell::RefCell;

use fastrand::Rng;

use super::Options;
use super::compare::Behaviour;
use super::cost;
use super::data::Style;
use super::plan::Plan;
use super::subject::Subject;
use crate::diagnostic::{Error, Result};
use crate::dialects::arith::{self, FastMath};
use crate::dialects::bufferization::ToTensor;
use crate::dialects::func::Func;
use crate::interpreter::{Cause, Failure, Placement};
use crate::ir::{Ir, Module, Type, UnitId};
use crate::runtime::Datum;

/// An input, and what the function did with it.
pub struct Case {
    pub plan: Plan,
    pub arguments: Vec<Datum>,
    pub behaviour: Behaviour,
    /// The same with a range for each float, once that has been needed. It is `Some(None)` where
    /// rounding decides everything, so that no result can be faulted.
    pub allowance: RefCell<Option<Option<Behaviour>>>,
    is_interpreted: bool,
}

impl Case {
    /// A case whose behaviour is that of native code.
    pub fn native(plan: Plan, arguments: Vec<Datum>, behaviour: Behaviour) -> Self {
        Self { plan, arguments, behaviour, allowance: RefCell::default(), is_interpreted: false }
    }

    pub fn is_interpreted(&self) -> bool {
        self.is_interpreted
    }

    pub fn has_overlap(&self) -> bool {
        self.plan.placements.iter().any(|placement| matches!(placement, Placement::Shared(_)))
    }
}

pub struct Search<'a> {
    pub subject: &'a Subject<'a>,
    pub unit: UnitId,
    pub parameters: &'static [Type],
    pub rng: Rng,
    /// The steps that runs which fail may still take, before their inputs are no longer mended.
    pub patience: u64,
}

impl Search<'_> {
    fn run(&self, plan: &Plan, max_steps: u64) -> Result<Case, Failure> {
        let arguments = plan.arguments(self.parameters, self.subject.vscale)?;
        let behaviour = self.subject.run(self.unit, &arguments, &plan.placements, max_steps)?;
        Ok(Case { is_interpreted: true, ..Case::native(plan.clone(), arguments, behaviour) })
    }

    /// Data whose sums are exact in any order.
    pub fn exact_style(&self) -> Style {
        let is_narrow = |ty: &Type| {
            ty.element().as_lanes().element().float_kind().is_some_and(|it| it.bits() < 32)
        };
        if self.parameters.iter().any(is_narrow) { Style::Sparse } else { Style::Whole }
    }

    /// Runs `plan`, mending it up to `mends` times. Fails as the first run did.
    pub fn settle(
        &mut self,
        mut plan: Plan,
        mends: usize,
        max_steps: u64,
    ) -> Result<Case, Failure> {
        let has_integer_data = Plan::has_integer_data(self.parameters);
        let (mut first, mut limits) = (None, 0);
        for _ in 0..=mends {
            let failure = match self.run(&plan, max_steps) {
                Ok(case) => return Ok(case),
                Err(failure) => failure,
            };
            let mended = plan.mended(&failure, has_integer_data, &mut self.rng);
            limits += usize::from(failure.cause == Cause::Limit);
            self.patience = self.patience.saturating_sub(failure.steps);
            let is_hopeless = limits > 8 || self.patience == 0 || self.parameters.is_empty();
            let is_stuck = limits > 0 && mended == plan || is_hopeless;
            if failure.cause == Cause::Unsupported || is_stuck {
                return Err(failure);
            }
            first.get_or_insert(failure);
            plan = mended;
        }
        Err(first.expect("the loop runs at least once"))
    }

    /// A first case, with as few sizes of 1 as can be found.
    fn base(&mut self, options: &Options) -> Result<Case, Failure> {
        let mut given = Plan::ragged(self.parameters, &mut self.rng.clone());
        let sizes = given.variables.iter_mut().filter(|it| it.is_size);
        if sizes.zip(&options.first_sizes).map(|(it, &size)| it.value = size).count() > 0
            && let Ok(case) = self.settle(given, 8, options.max_steps)
        {
            return Ok(case);
        }
        let (mut reason, mut best) = (None, None::<Case>);
        let attempts = if self.parameters.is_empty() { 1 } else { 12 };
        for _ in 0..attempts {
            let mut plan = Plan::ragged(self.parameters, &mut self.rng);
            // An integer that is too large for a position gives poison, with no failure to mend it by.
            if reason.is_some() {
                plan = plan.with_smaller_integers(&mut self.rng);
            }
            let (mends, is_static) = (30 + 8 * plan.variables.len(), plan.variables.is_empty());
            let quick = if is_static { options.max_steps } else { options.effort / 4 };
            let settled = match self.settle(plan.clone(), mends, quick) {
                Err(failure) if failure.cause == Cause::Limit && !is_static && best.is_none() => {
                    self.settle(plan.map(|value| value.min(2)), mends, options.max_steps)
                }
                settled => settled,
            };
            let failure = match settled {
                Ok(case) if case.behaviour.is_void() => {
                    self.patience = self.patience.saturating_sub(case.behaviour.steps);
                    Error::new("all that it computes is undefined")
                }
                Ok(case) if case.plan.sizes_of(0) > 0 => {
                    Error::new("it runs only where an argument is empty")
                }
                Ok(case) if case.plan.sizes_of(1) == 0 || case.behaviour.steps > quick => {
                    return Ok(case);
                }
                Ok(case) => {
                    best = best.into_iter().chain([case]).min_by_key(|case| case.plan.sizes_of(1));
                    continue;
                }
                Err(failure) if failure.cause == Cause::Undefined => failure.error,
                Err(failure) => return best.ok_or(failure),
            };
            reason.get_or_insert(failure);
            if self.patience == 0 {
                break;
            }
        }
        let reason = || reason.expect("each attempt leaves a case or a reason");
        best.ok_or_else(|| Failure::new(Cause::Undefined, reason()))
    }
}

pub fn find_cases(
    subject: &Subject,
    unit: UnitId,
    options: &Options,
) -> Result<Vec<Case>, Failure> {
    let ir = subject.module.unit(unit);
    let parameters = Func(ir.root()).inputs(ir);
    if let Some(op) = cost::too_long(ir, options.max_steps) {
        let (name, limit) = (ir.name(op), options.max_steps);
        let error = ir.error(op, format!("`{name}` takes it past the limit of {limit} steps"));
        return Err(Failure::new(Cause::Limit, error));
    }
    let (rng, patience) = (Rng::with_seed(options.seed), options.effort.saturating_mul(50));
    let mut search = Search { subject, unit, parameters, rng, patience };
    let base = search.base(options)?;
    if parameters.is_empty() {
        return Ok(vec![base]);
    }
    let special = special_style(all_flags(subject.module));
    let plans = variations(ir, &base.plan, special, &mut search.rng);
    let (mut spent, max_steps) =
        (base.behaviour.steps, (options.effort / 4).max(2 * base.behaviour.steps));
    let mut cases = vec![base];
    for plan in plans {
        if spent > options.effort {
            break;
        }
        let Ok(case) = search.settle(plan, 24, max_steps) else {
            spent += max_steps / 8;
            continue;
        };
        let is_same = |other: &Case| {
            other.arguments == case.arguments && other.plan.placements == case.plan.placements
        };
        if !cases.iter().any(is_same) {
            // Even a trivial run takes time to set up.
            spent += case.behaviour.steps + 500;
            cases.push(case);
        }
    }
    Ok(cases)
}

/// The `fastmath` flags of all ops together.
pub fn all_flags(module: &Module) -> FastMath {
    module
        .descendants(module.root())
        .map(|at| arith::fastmath(module.unit(at.unit), at.op))
        .collect()
}

/// Data with infinities and NaNs, unless `flags` promise that there are none.
pub fn special_style(flags: FastMath) -> Style {
    if flags.intersects(FastMath::NNAN | FastMath::NINF) { Style::Mixed } else { Style::Special }
}

/// Plans near `base`, the most telling first.
fn variations(ir: &Ir, base: &Plan, special: Style, rng: &mut Rng) -> Vec<Plan> {
    use Style::{Negative, NegativeZeros, Positive, Whole, Wide};
    let styles = [Negative, special, Whole, Positive, NegativeZeros, Wide, special];
    let mut plans: Vec<Plan> = styles.iter().map(|&style| Plan { style, ..base.clone() }).collect();
    plans.extend(placements(ir).into_iter().map(|placements| Plan { placements, ..base.clone() }));

    let mut values = base.values();
    rng.shuffle(&mut values);
    values.truncate(8);
    let mut shapes = vec![base.map(|_| 1), base.map(|_| 0)];
    shapes.extend(values.iter().flat_map(|&value| [0, 1].map(|size| base.with(value, size))));
    // Past one or two tiles of any usual size, in one direction at a time; then in all at once.
    shapes.extend(values.iter().map(|&value| base.with(value, 131 + 2 * rng.i64(0..9))));
    shapes.extend([base.map(|value| value + 16), base.map(|value| value * 8), base.map(|_| 16)]);
    let integers = base.variables.iter().filter(|variable| !variable.is_size);
    shapes.extend(
        integers
            .take(4)
            .flat_map(|it| [-it.value, it.value + 9].map(|new| base.with(it.value, new))),
    );
    shapes.extend(
        values.iter().map(|&long| base.map(|value| if value == long { 523 } else { value.min(2) })),
    );

    let styles = [Style::Mixed, Style::Whole, Style::Negative].into_iter().cycle();
    plans.extend(shapes.into_iter().zip(styles).map(|(plan, style)| Plan { style, ..plan }));
    // What effort is left goes into rare combinations of values.
    let more = [special, Wide, special, Whole].into_iter().cycle().take(96);
    plans.extend(more.map(|style| Plan { style, ..base.clone() }));
    // Indices may reach further in other shapes, and other data may need no limit at all.
    plans.into_iter().map(|plan| Plan { seed: rng.u64(..), index_limit: None, ..plan }).collect()
}

/// The ways to lay out memref arguments: with gaps, and overlapping where nothing forbids it.
fn placements(ir: &Ir) -> Vec<Vec<Placement>> {
    let function = Func(ir.root());
    let parameters = function.inputs(ir);
    let spaced =
        |ty: &Type| if ty.layout().is_some() { Placement::Spaced } else { Placement::Dense };
    let mut layouts = vec![];
    layouts.extend(
        parameters
            .iter()
            .any(|ty| ty.layout().is_some())
            .then(|| parameters.iter().map(spaced).collect()),
    );

    let is_restricted = ir.find::<ToTensor>(function).iter().any(|op| op.restrict(ir).is_some());
    let may_overlap = |&at: &usize| {
        parameters[at].is_memref()
            && !is_restricted
            && function.argument_attr(ir, at, "llvm.noalias").is_none()
    };
    let free: Vec<usize> = (0..parameters.len()).filter(may_overlap).collect();
    // Outputs tend to come last, and an overlap matters only with one.
    let pairs = free.iter().rev().flat_map(|&late| {
        free.iter().filter(move |&&early| early < late).map(move |&early| (early, late))
    });
    for (early, late) in
        pairs.filter(|&(a, b)| parameters[a].element() == parameters[b].element()).take(4)
    {
        for starts in [(0, 0), (0, 1), (1, 0)] {
            let mut layout = vec![Placement::Dense; parameters.len()];
            (layout[early], layout[late]) =
                (Placement::Shared(starts.0), Placement::Shared(starts.1));
            layouts.push(layout);
        }
    }
    layouts
}
