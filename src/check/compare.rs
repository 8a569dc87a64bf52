//! Comparing what two runs did. Where the first left something undefined, the second may do anything.

use crate::diagnostic::{Error, Result};
use crate::dialects::scalar::float;
use crate::interpreter::{Observed, Range};
use crate::ir::{Ir, Type};
use crate::runtime::{Datum, text};

/// The relative error of a printed float, which has six digits.
const PRINTED: f64 = 1e-5;
const ELEMENTS_PER_STRAY: usize = 50;

/// All that can be seen of a run.
#[derive(Clone, Default)]
pub struct Behaviour {
    pub results: Vec<Observed>,
    /// For each argument that is a memref, its elements at the end.
    pub buffers: Vec<Option<Observed>>,
    pub printed: String,
    /// The printed numbers that may drift, in ascending order, with their ranges.
    pub printed_ranges: Vec<(f64, Range)>,
    pub steps: u64,
}

impl Behaviour {
    pub fn outputs(&self) -> impl Iterator<Item = &Observed> {
        self.results.iter().chain(self.buffers.iter().flatten())
    }

    /// Whether there is data to see, and yet all of it is undefined.
    pub fn is_void(&self) -> bool {
        let mut defined = (self.outputs())
            .flat_map(|data| (0..data.datum.scalar_count()).map(|at| data.is_defined(at)))
            .peekable();
        self.printed.is_empty() && defined.peek().is_some() && !defined.any(|is_defined| is_defined)
    }

    /// The same, but each zero may have either sign.
    pub fn with_either_zero(mut self) -> Self {
        for data in self.results.iter_mut().chain(self.buffers.iter_mut().flatten()) {
            let Some(kind) = data.datum.scalar_type().float_kind() else { continue };
            data.ranges.resize(data.datum.scalar_count(), Range::EMPTY);
            for (range, bits) in data.ranges.iter_mut().zip(data.datum.scalars()) {
                if float::to_f64(bits, kind) == 0.0 {
                    *range = range.with(-0.0).with(0.0);
                }
            }
        }
        self
    }

    /// Whether the number printed as `old` may have been printed as `new`.
    fn may_print(&self, old: f64, new: f64) -> bool {
        let near = if old.is_finite() {
            Range::point(old).widened(PRINTED, 0.0)
        } else {
            Range::point(old)
        };
        let first = self.printed_ranges.partition_point(|it| it.0.total_cmp(&near.low).is_lt());
        let alike =
            self.printed_ranges[first..].iter().take_while(|it| it.0.total_cmp(&near.high).is_le());
        alike.into_iter().any(|&(_, range)| {
            range.contains(new) || !range.is_zero() && range.widened(PRINTED, 0.0).contains(new)
        })
    }
}

/// `parameters` are those of the function that did `expected`: the buffer of what was a tensor then
/// may be overwritten now. `ir` holds the function that did `found`.
pub fn behaviours(
    expected: &Behaviour,
    found: &Behaviour,
    parameters: &[Type],
    ir: Option<&Ir>,
) -> Result<()> {
    let (wanted, got) = (expected.results.len(), found.results.len());
    if wanted != got {
        return Err(Error::new(format!("it has {got} results, not {wanted}")));
    }
    for (what, expected, found) in counterparts(expected, found, parameters) {
        require(&what, expected, found, ir)?;
    }
    printed(expected, &found.printed)
}

/// The outputs to be compared, each with its name.
fn counterparts<'a>(
    expected: &'a Behaviour,
    found: &'a Behaviour,
    parameters: &'a [Type],
) -> impl Iterator<Item = (String, &'a Observed, &'a Observed)> {
    let results = (expected.results.iter().zip(&found.results).zip(1..))
        .map(|((expected, found), number)| (format!("result {number}"), expected, found));
    let buffers = expected.buffers.iter().zip(&found.buffers).zip(1..).zip(parameters);
    let buffers = buffers.filter(|(_, ty)| ty.is_memref()).filter_map(|((pair, number), _)| {
        Some((format!("argument {number}"), pair.0.as_ref()?, pair.1.as_ref()?))
    });
    results.chain(buffers)
}

/// Whether all that `expected` rejects are a few stray elements of outputs that may drift.
/// Elements that are all noise do not count: as quotients by noise, they have no bound.
pub fn has_only_strays(expected: &Behaviour, found: &Behaviour, parameters: &[Type]) -> bool {
    counterparts(expected, found, parameters).all(|(_, expected, found)| {
        let count = expected.datum.scalar_count();
        let drifts = expected.ranges.iter().any(|range| range.low < range.high);
        let most = if drifts { count.div_ceil(ELEMENTS_PER_STRAY) } else { 0 };
        let is_noise =
            |at| expected.ranges.get(at).is_some_and(|it: &Range| it.low < 0.0 && it.high > 0.0);
        let mut strays = (0..count).filter(|&at| !accepts(expected, found, at) && !is_noise(at));
        expected.datum.ty() == found.datum.ty() && strays.nth(most).is_none()
    })
}

/// Whether scalar `position` of `found`, which has the right type, will do.
pub fn accepts(expected: &Observed, found: &Observed, position: usize) -> bool {
    let (x, y) = (expected.datum.get(position), found.datum.get(position));
    let is_allowed = || {
        let range = expected.ranges.get(position).unwrap_or(&Range::EMPTY);
        let Some(kind) = expected.datum.scalar_type().float_kind() else { return range.is_any() };
        let [x, y] = [x, y].map(|bits| float::to_f64(bits, kind));
        x.is_nan() && y.is_nan() || range.contains(y)
    };
    !expected.is_defined(position) || found.is_defined(position) && (x == y || is_allowed())
}

fn require(what: &str, expected: &Observed, found: &Observed, ir: Option<&Ir>) -> Result<()> {
    let (wanted, got, ty) = (&expected.datum, &found.datum, expected.datum.scalar_type());
    if wanted.ty() != got.ty() {
        return Err(Error::new(format!("{what} is {}, not {}", got.ty(), wanted.ty())));
    }
    let arrays = wanted.as_array().zip(got.as_array());
    if found.is_all_defined() && arrays.is_some_and(|(x, y)| x.bytes() == y.bytes()) {
        return Ok(());
    }
    let Some(position) = (0..wanted.scalar_count()).find(|&at| !accepts(expected, found, at))
    else {
        return Ok(());
    };
    let [old, new] = [wanted, got].map(|datum| text::exact(datum.get(position), ty));
    let new = if found.is_defined(position) { new } else { "undefined".into() };
    let mut error =
        Error::new(format!("{what}{} is {new}, not {old}", subscripts(wanted, position)));
    if let Some(Range { low, high }) = expected.ranges.get(position).filter(|it| it.low < it.high) {
        error = error.help(format!("rounding allows from {low:?} to {high:?}"));
    }
    let origin = ir.and_then(|ir| found.origin(ir, position));
    Err(origin.into_iter().fold(error, |error, span| error.at(span, "the value comes from here")))
}

fn subscripts(datum: &Datum, mut position: usize) -> String {
    let Some(array) = datum.as_array() else { return String::new() };
    let mut indices = array.scalar_shape();
    for index in indices.iter_mut().rev() {
        (*index, position) = ((position % *index as usize) as i64, position / *index as usize);
    }
    format!(" at {indices:?}")
}

/// The words of a printed line.
pub fn words(line: &str) -> impl Iterator<Item = &str> {
    // The layout of a printed tensor is for bufferization to choose.
    let sizes = line.split_once("sizes = ").and_then(|(_, rest)| rest.split_once(']'));
    let line = sizes.filter(|_| line.contains("base@")).map_or(line, |(sizes, _)| sizes);
    let words = line.split([' ', ',', '[', ']', '(', ')']).filter(|word| !word.is_empty());
    words.map(|word| if word == "-nan" { "nan" } else { word })
}

fn printed(expected: &Behaviour, found: &str) -> Result<()> {
    let is_near = |(x, y): (&str, &str)| {
        x == y || x.parse().ok().zip(y.parse().ok()).is_some_and(|(x, y)| expected.may_print(x, y))
    };
    let (mut wanted, mut got) = (expected.printed.lines(), found.lines());
    for number in 1.. {
        let (x, y) = match (wanted.next(), got.next()) {
            (None, None) => break,
            (x, y) => (x.unwrap_or_default(), y.unwrap_or_default()),
        };
        if x != y && (words(x).count() != words(y).count() || !words(x).zip(words(y)).all(is_near))
        {
            return Err(Error::new(format!("line {number} of its output is `{y}`, not `{x}`")));
        }
    }
    Ok(())
}

/// Checks that `found` is `expected`, but for what reordering float arithmetic may change.
///
/// It sees only the numbers, so it is far looser than `--check`: half
/// the digits of a float must agree, of itself or of the mean magnitude in its array.
pub fn agree(expected: &[Datum], found: &[Datum]) -> Result<()> {
    let kinds = expected.iter().filter_map(|datum| datum.scalar_type().float_kind());
    let epsilon = kinds.map(float::epsilon).fold(0.0, f64::max);
    let loosely = |datum: &Datum| {
        let kind = datum.scalar_type().float_kind();
        let numbers = || datum.scalars().filter_map(|bits| Some(float::to_f64(bits, kind?)));
        let sizes = numbers().filter(|it| it.is_finite()).map(f64::abs);
        let mean = sizes.sum::<f64>() / datum.scalar_count() as f64;
        // A sum that cancels has the error of its terms, which are near 1.
        let around = |x: f64| {
            Range::point(x).widened(0.0, epsilon.sqrt() * x.abs().max(mean) + 256.0 * epsilon)
        };
        let mut observed = Observed::from(datum.clone());
        observed.ranges =
            numbers().map(|x| if x.is_finite() { around(x) } else { Range::EMPTY }).collect();
        observed
    };
    let behaviour = |results| Behaviour { results, ..Behaviour::default() };
    let found = behaviour(found.iter().cloned().map(Observed::from).collect());
    behaviours(&behaviour(expected.iter().map(loosely).collect()), &found, &[], None)
}
