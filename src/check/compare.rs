//! Comparing what two runs did. Where the first left something undefined, the second may do anything.

use super::tolerance::Tolerance;
use crate::diagnostic::{Error, Result};
use crate::dialects::scalar::float;
use crate::interpreter::Observed;
use crate::ir::{Ir, Type};
use crate::runtime::{Datum, text};

/// All that can be seen of a run.
pub struct Behaviour {
    pub results: Vec<Observed>,
    /// For each argument that is a memref, its elements at the end.
    pub buffers: Vec<Option<Observed>>,
    pub printed: String,
    pub steps: u64,
}

impl Behaviour {
    pub fn of_data(results: Vec<Datum>, arguments: Vec<Datum>, printed: String) -> Self {
        let buffers = arguments.into_iter().map(|datum| Some(datum.into())).collect();
        Self {
            results: results.into_iter().map(Observed::from).collect(),
            buffers,
            printed,
            steps: 0,
        }
    }

    /// Whether there is data to see, and yet all of it is undefined.
    pub fn is_void(&self) -> bool {
        let all = self.results.iter().chain(self.buffers.iter().flatten());
        let mut defined = all
            .flat_map(|data| (0..data.datum.scalars().count()).map(|at| data.is_defined(at)))
            .peekable();
        self.printed.is_empty() && defined.peek().is_some() && !defined.any(|is_defined| is_defined)
    }
}

/// `parameters` are those of the function that did `expected`: the buffer of what was a tensor then
/// may be overwritten now. `ir` holds the function that did `found`.
pub fn behaviours(
    expected: &Behaviour,
    found: &Behaviour,
    parameters: &[Type],
    tolerance: &Tolerance,
    ir: Option<&Ir>,
) -> Result<()> {
    let (wanted, got) = (expected.results.len(), found.results.len());
    if wanted != got {
        return Err(Error::new(format!("it has {got} results, not {wanted}")));
    }
    for (number, (expected, found)) in (1..).zip(expected.results.iter().zip(&found.results)) {
        data(&format!("result {number}"), expected, found, tolerance, ir)?;
    }
    for (number, (ty, buffers)) in
        (1..).zip(parameters.iter().zip(expected.buffers.iter().zip(&found.buffers)))
    {
        if let (true, (Some(expected), Some(found))) = (ty.is_memref(), buffers) {
            data(&format!("argument {number}"), expected, found, tolerance, ir)?;
        }
    }
    printed(&expected.printed, &found.printed, tolerance)
}

fn data(
    what: &str,
    expected: &Observed,
    found: &Observed,
    tolerance: &Tolerance,
    ir: Option<&Ir>,
) -> Result<()> {
    let (wanted, got, ty) = (&expected.datum, &found.datum, expected.datum.scalar_type());
    if wanted.ty() != got.ty() {
        return Err(Error::new(format!("{what} is {}, not {}", got.ty(), wanted.ty())));
    }
    let number = |bits| ty.float_kind().map(|kind| float::to_f64(bits, kind));
    let scale = std::cell::LazyCell::new(|| {
        let magnitudes: Vec<f64> =
            wanted.scalars().filter_map(number).filter(|x| x.is_finite()).map(f64::abs).collect();
        magnitudes.iter().sum::<f64>() / magnitudes.len().max(1) as f64
    });
    for (position, (x, y)) in wanted.scalars().zip(got.scalars()).enumerate() {
        let is_near =
            || number(x).zip(number(y)).is_some_and(|(x, y)| tolerance.accepts(x, y, *scale));
        if !expected.is_defined(position) || found.is_defined(position) && (x == y || is_near()) {
            continue;
        }
        let now = if found.is_defined(position) { text::exact(y, ty) } else { "undefined".into() };
        let error = Error::new(format!(
            "{what}{} is {now}, not {}",
            subscripts(wanted, position),
            text::exact(x, ty)
        ));
        let origin = ir.and_then(|ir| found.origin(ir, position));
        return Err(origin
            .into_iter()
            .fold(error, |error, span| error.at(span, "the value comes from here")));
    }
    Ok(())
}

fn subscripts(datum: &Datum, mut position: usize) -> String {
    let Some(array) = datum.as_array() else { return String::new() };
    let mut indices = [array.shape(), array.element().shape()].concat();
    for index in indices.iter_mut().rev() {
        (*index, position) = ((position % *index as usize) as i64, position / *index as usize);
    }
    format!(" at {indices:?}")
}

fn printed(expected: &str, found: &str, tolerance: &Tolerance) -> Result<()> {
    let words = |line: &str| -> Vec<String> {
        // The layout of a printed tensor is for bufferization to choose.
        let sizes = line.split_once("sizes = ").and_then(|(_, rest)| rest.split_once(']'));
        let line = sizes.filter(|_| line.contains("base@")).map_or(line, |(sizes, _)| sizes);
        line.split([' ', ',', '[', ']', '(', ')'])
            .filter(|word| !word.is_empty())
            .map(Into::into)
            .collect()
    };
    let is_near = |(x, y): (&String, &String)| match (x.parse::<f64>(), y.parse::<f64>()) {
        _ if x == y => true,
        // Floats have six digits, so a longer whole number is an integer.
        _ if x.trim_start_matches('-').len() > 6 && x.parse::<i128>().is_ok() => false,
        (Ok(x), Ok(y)) => tolerance.accepts(x, y, 0.0),
        _ => false,
    };
    let (mut wanted, mut got) = (expected.lines(), found.lines());
    for number in 1.. {
        let (x, y) = match (wanted.next(), got.next()) {
            (None, None) => break,
            (x, y) => (x.unwrap_or_default(), y.unwrap_or_default()),
        };
        let (xs, ys) = (words(x), words(y));
        if xs.len() != ys.len() || !xs.iter().zip(&ys).all(is_near) {
            return Err(Error::new(format!("line {number} of its output is `{y}`, not `{x}`")));
        }
    }
    Ok(())
}
