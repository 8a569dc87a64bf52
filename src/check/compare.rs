//! Comparing what two runs did. Where the first left something undefined, the second may do anything.

use std::cell::OnceCell;

use super::tolerance::{Tolerance, Tolerances};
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
            .flat_map(|data| (0..data.datum.scalar_count()).map(|at| data.is_defined(at)))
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
    tolerances: &Tolerances,
    ir: Option<&Ir>,
) -> Result<()> {
    let (wanted, got) = (expected.results.len(), found.results.len());
    if wanted != got {
        return Err(Error::new(format!("it has {got} results, not {wanted}")));
    }
    for (at, (expected, found)) in expected.results.iter().zip(&found.results).enumerate() {
        let what = format!("result {}", at + 1);
        Expected::new(expected, tolerances.of_result(at)).require(&what, found, ir)?;
    }
    let buffers = expected.buffers.iter().zip(&found.buffers);
    for (at, (ty, buffers)) in parameters.iter().zip(buffers).enumerate() {
        if let (true, (Some(expected), Some(found))) = (ty.is_memref(), buffers) {
            let what = format!("argument {}", at + 1);
            Expected::new(expected, tolerances.of_buffer(at)).require(&what, found, ir)?;
        }
    }
    printed(&expected.printed, &found.printed, &tolerances.whole)
}

/// What one result or buffer should be.
pub struct Expected<'a> {
    data: &'a Observed,
    ty: Type,
    tolerance: &'a Tolerance,
    /// The mean magnitude.
    scale: OnceCell<f64>,
}

impl<'a> Expected<'a> {
    pub fn new(data: &'a Observed, tolerance: &'a Tolerance) -> Self {
        Self { data, ty: data.datum.scalar_type(), tolerance, scale: OnceCell::new() }
    }

    pub fn has_type_of(&self, found: &Observed) -> bool {
        self.data.datum.ty() == found.datum.ty()
    }

    /// Whether scalar `position` of `found`, which has the right type, will do.
    pub fn accepts(&self, found: &Observed, position: usize) -> bool {
        let (x, y) = (self.data.datum.get(position), found.datum.get(position));
        !self.data.is_defined(position)
            || found.is_defined(position) && (x == y || self.is_near(x, y))
    }

    fn is_near(&self, x: u128, y: u128) -> bool {
        let Some(kind) = self.ty.float_kind() else { return false };
        let number = |bits| float::to_f64(bits, kind);
        let scale = self.scale.get_or_init(|| {
            let finite = self.data.datum.scalars().map(number).filter(|x| x.is_finite());
            let (sum, count) = finite.fold((0.0, 0), |(sum, count), x| (sum + x.abs(), count + 1));
            sum / f64::from(count.max(1))
        });
        self.tolerance.accepts(number(x), number(y), *scale)
    }

    fn require(&self, what: &str, found: &Observed, ir: Option<&Ir>) -> Result<()> {
        let (wanted, got) = (&self.data.datum, &found.datum);
        if !self.has_type_of(found) {
            return Err(Error::new(format!("{what} is {}, not {}", got.ty(), wanted.ty())));
        }
        let Some(position) = (0..wanted.scalar_count()).find(|&at| !self.accepts(found, at)) else {
            return Ok(());
        };
        let [old, new] = [wanted, got].map(|datum| text::exact(datum.get(position), self.ty));
        let new = if found.is_defined(position) { new } else { "undefined".into() };
        let error =
            Error::new(format!("{what}{} is {new}, not {old}", subscripts(wanted, position)));
        let origin = ir.and_then(|ir| found.origin(ir, position));
        Err(origin
            .into_iter()
            .fold(error, |error, span| error.at(span, "the value comes from here")))
    }
}

fn subscripts(datum: &Datum, mut position: usize) -> String {
    let Some(array) = datum.as_array() else { return String::new() };
    let mut indices = array.scalar_shape();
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
