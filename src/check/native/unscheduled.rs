//! The unscheduled function, compiled, as the reference for inputs too large for the interpreter.
//!
//! Its results come from code with bounds checks. An element's allowance comes from samples: runs
//! of a [dithered](super::dither) copy. Each further sample can only widen it, so samples are drawn
//! just until the result under test fits, and a right one seldom needs more than a few.

use std::cell::{OnceCell, RefCell};
use std::iter::once;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::call::Setting;
use super::{Code, Ending, JUNK, dither};
use crate::analysis::floats::Grants;
use crate::check::compare::{Behaviour, words};
use crate::check::plan::Plan;
use crate::check::reference::{Original, Reference};
use crate::check::search::Case;
use crate::diagnostic::{Error, Result};
use crate::dialects::scalar::float;
use crate::interpreter::{Observed, Range};
use crate::ir::{FloatKind, Module, Type, UnitId};
use crate::runtime::Datum;
use crate::script::finish_and_lower;
use crate::transforms::guard::Guard;

/// The processor time that the unscheduled function may take.
const LIMIT: Duration = Duration::from_secs(300);
const MOST_SAMPLES: u64 = 12;
/// How many times the spread of the samples a result may lie beyond them.
const MARGIN: f64 = 2.5;
/// What integer data are kept below in turn, should they serve as indices.
const INDEX_LIMITS: [i64; 4] = [64, 8, 2, 1];
/// The interpreter's steps that a second of unscheduled code is counted as, for the limit on hangs.
const STEPS_PER_SECOND: f64 = 1e8;

/// A module that is lowered once, and its functions that have been compiled.
#[derive(Default)]
struct Build {
    lowered: OnceCell<Result<Module>>,
    functions: RefCell<FxHashMap<UnitId, Result<Rc<Code>>>>,
}

#[derive(Default)]
pub struct Unscheduled {
    plain: Build,
    dithered: RefCell<(Grants, Build)>,
}

impl Build {
    fn code(&self, of: &Reference, dither: Option<&Grants>) -> Result<Rc<Code>> {
        let Original { module, options, .. } = &*of.original;
        let lower = |guard: Option<Guard>| {
            let mut copy = module.clone();
            guard.map(|guard| guard.install(&mut copy, of.unit));
            dither.map_or(Ok(()), |grants| dither::dither(&mut copy, grants))?;
            finish_and_lower(&mut copy, &options.target).map(|()| copy)
        };
        let compile = || {
            // Bounds checks miss sizes that disagree, and the interpreter has vouched for none.
            let needs_guard = dither.is_none() && has_untried_sizes(of);
            let guard = needs_guard.then(|| Guard::of(module, of.unit)).flatten();
            let lowered = match guard {
                Some(_) => &lower(guard),
                None => self.lowered.get_or_init(|| lower(None)),
            };
            let lowered = lowered.as_ref().map_err(Clone::clone)?;
            Code::new(lowered, &options.target, &of.name, dither.is_none()).map(Rc::new)
        };
        self.functions.borrow_mut().entry(of.unit).or_insert_with(compile).clone()
    }
}

fn has_untried_sizes(of: &Reference) -> bool {
    let is_size =
        |ty: &Type| ty.is_index() || ty.is_integer() || ty.is_tensor() && !ty.has_static_shape();
    of.cases.is_empty() && of.parameters.iter().any(is_size)
}

fn run(
    code: &Code,
    of: &Reference,
    arguments: &[Datum],
    junk: u8,
) -> Result<Result<Behaviour, Ending>> {
    let setting =
        Setting { placements: &[], guards_start: true, is_repeated: false, limit: LIMIT, junk };
    Ok(code.compiled.run(&[(arguments, setting)], of.parameters)?.remove(0))
}

/// What the original does on `plan`, or on that with smaller integers or equal sizes.
pub fn case(of: &Reference, first: Plan) -> Result<Case> {
    let _span = tracing::info_span!("unscheduled").entered();
    let code = of.original.unscheduled.plain.code(of, None)?;
    let size = first.variables.first().map(|it| it.value).filter(|_| has_untried_sizes(of));
    let equal = size.map(|size| first.map(|_| size));
    let limits = INDEX_LIMITS.into_iter().filter(|_| Plan::has_integer_data(of.parameters));
    let mut plans = once(first).chain(equal).flat_map(|plan| {
        let wide = plan.clone();
        once(wide)
            .chain(limits.clone().map(move |it| Plan { index_limit: Some(it), ..plan.clone() }))
    });
    let mut plan = plans.next().expect("the first plan is among them");
    loop {
        let (arguments, start) = (
            plan.arguments(of.parameters, of.original.options.target.vscale.into())?,
            Instant::now(),
        );
        let (outcome, next) = (run(&code, of, &arguments, JUNK)?, plans.next());
        match (outcome, next) {
            (Ok(behaviour), _) if has_numbers(&behaviour) => {
                let steps = (start.elapsed().as_secs_f64() * STEPS_PER_SECOND) as u64;
                return Ok(Case::native(plan, arguments, Behaviour { steps, ..behaviour }));
            }
            (Ok(_) | Err(Ending::Failure(_)), Some(next)) => plan = next,
            (Ok(_), None) => return Err(Error::new("all that it computes is NaN")),
            (Err(ending), _) => return Err(ending.into()),
        }
    }
}

/// The scalars of `datum` as numbers. An integer may lose digits.
fn numbers(datum: &Datum) -> impl Iterator<Item = f64> {
    let kind = datum.scalar_type().float_kind();
    datum.scalars().map(move |bits| kind.map_or(bits as f64, |kind| float::to_f64(bits, kind)))
}

fn printed_numbers(text: &str) -> impl Iterator<Item = f64> {
    text.lines().flat_map(words).filter_map(|word| word.parse().ok())
}

fn has_numbers(behaviour: &Behaviour) -> bool {
    let mut all = behaviour.outputs().flat_map(|data| numbers(&data.datum)).peekable();
    !behaviour.printed.is_empty() || all.peek().is_none() || all.any(|number| !number.is_nan())
}

/// The behaviour of `case` with the ranges that samples give it, once it `is_enough` or there are
/// plenty. `None` if the dither changes more than numbers, or leaves all of them open.
pub fn sample(
    of: &Reference,
    case: &Case,
    grants: &Grants,
    is_enough: impl Fn(&Behaviour) -> bool,
) -> Option<Behaviour> {
    let _span = tracing::info_span!("sample").entered();
    let mut dithered = of.original.unscheduled.dithered.borrow_mut();
    if dithered.0 != *grants {
        *dithered = (grants.clone(), Build::default());
    }
    let code = dithered.1.code(of, Some(grants));
    let code = code.inspect_err(|error| tracing::info!(why = error.message(), "no dither")).ok()?;
    let (mut loose, mut arguments) = (case.behaviour.clone(), case.arguments.clone());
    let printed: Vec<f64> = printed_numbers(&loose.printed).collect();
    let mut seen: Vec<Vec<Range>> =
        loose.outputs().map(|data| vec![Range::EMPTY; data.datum.scalar_count()]).collect();
    let mut seen_printed = vec![Range::EMPTY; printed.len()];
    for number in 0..MOST_SAMPLES {
        arguments.truncate(case.arguments.len());
        arguments.push(dither::seed_of(number).into());
        // Other junk shows which elements are never written.
        let found = run(&code, of, &arguments, number as u8).ok()?.ok()?;
        let outputs = loose.results.iter_mut().chain(loose.buffers.iter_mut().flatten());
        for ((data, found), seen) in outputs.zip(found.outputs()).zip(&mut seen) {
            (data.datum.ty() == found.datum.ty()).then(|| widen(data, &found.datum, seen))?;
        }
        let pairs = printed.iter().zip(printed_numbers(&found.printed)).zip(&mut seen_printed);
        loose.printed_ranges =
            pairs.map(|((&old, new), seen)| (old, around(old, new, seen))).collect();
        loose.printed_ranges.sort_by(|left, right| left.0.total_cmp(&right.0));
        if is_enough(&loose) {
            tracing::debug!(samples = number + 1, "the result fits");
            break;
        }
    }
    (!is_open(&loose)).then_some(loose)
}

fn is_open(behaviour: &Behaviour) -> bool {
    let mut ranges = behaviour.outputs().flat_map(|data| &data.ranges).peekable();
    behaviour.printed.is_empty() && ranges.peek().is_some() && ranges.all(|range| range.is_any())
}

fn widen(data: &mut Observed, sample: &Datum, seen: &mut [Range]) {
    let is_float = data.datum.scalar_type().is_float();
    let pairs = numbers(&data.datum).zip(numbers(sample)).zip(&mut *seen);
    let ranges = pairs.map(|((old, new), seen)| match around(old, new, seen) {
        range if is_float => range,
        range if range.low == range.high => Range::EMPTY,
        _ => Range::ANY,
    });
    data.ranges = ranges.collect();
    let is_noisy = || data.ranges.iter().any(|range| range.low < range.high && !range.is_any());
    if let Some(kind) = data.datum.scalar_type().float_kind().filter(|_| is_noisy()) {
        data.ranges.iter_mut().for_each(|range| *range = with_rare_effects(*range, kind));
        if kind.bits() < 32 {
            see_past_clamps(&mut data.ranges, seen);
        }
    }
}

/// A clamp hides the noise of the elements that it has caught, which then lie at an end of all that
/// was `seen`. They get the usual width of the others.
fn see_past_clamps(ranges: &mut [Range], seen: &[Range]) {
    let finite = || seen.iter().filter(|it| it.is_finite());
    let all = finite().fold(Range::EMPTY, |all, it| all.with(it.low).with(it.high));
    let mut widths: Vec<f64> = finite().map(|it| it.high - it.low).filter(|&it| it > 0.0).collect();
    if widths.is_empty() {
        return;
    }
    let middle = widths.len() / 2;
    let usual = *widths.select_nth_unstable_by(middle, f64::total_cmp).1;
    for (range, seen) in ranges.iter_mut().zip(seen).filter(|it| it.0.is_finite()) {
        if seen.low == all.low {
            range.high += usual;
        }
        if seen.high == all.high {
            range.low -= usual;
        }
    }
}

/// Adds what few samples miss in an output that noise reaches: a later rounding that tips the other
/// way, and a narrow sum that overflows only as written.
fn with_rare_effects(range: Range, kind: FloatKind) -> Range {
    match range.is_finite() {
        true if range.is_zero() => range,
        true => range.widened(2.0 * float::epsilon(kind), 0.0),
        false if kind.bits() < 32 && !range.low.is_nan() => Range::ANY,
        false => range,
    }
}

/// Adds the sample `new` to those `seen` of a number that was `old`, and gives its range.
fn around(old: f64, new: f64, seen: &mut Range) -> Range {
    let is_same = old == new || old.is_nan() && new.is_nan();
    let is_comparable = is_same || old.is_finite() && new.is_finite();
    if seen.is_any() || !is_comparable {
        *seen = Range::ANY;
        return Range::ANY;
    }
    if !old.is_finite() {
        return Range::point(old);
    }
    *seen = seen.with(new);
    let range = seen.with(old).widened(0.0, MARGIN * (seen.high - seen.low));
    // Noise does not show where a zero may have either sign.
    if range.is_zero() { Range::ZEROS } else { range }
}
