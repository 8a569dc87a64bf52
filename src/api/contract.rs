//! What a function's ops demand of the sizes of its arguments.

use crate::analysis::bounds::{self, Sum, Term};
use crate::diagnostic::{Error, Result, Span};
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::Structured;
use crate::dialects::{shaped, tensor};
use crate::ir::{AffineExpr, Definition, Ir, Op, Traits, Type, Value};
use crate::runtime::Datum;

/// The demands of the structured ops that every call of a function runs.
#[derive(Default)]
pub struct Contract {
    demands: Vec<Demand>,
    /// Whether a call that meets them can neither leave its buffers nor trap.
    pub is_complete: bool,
    /// Whether a window must fit even if its op has no work. A schedule may copy it all the same.
    pub is_strict: bool,
    /// For each result, the argument of which it is a new version, if any.
    pub destinations: Vec<Option<usize>>,
}

/// A size, as a constant plus multiples of dims of arguments. None of these numbers is negative.
#[derive(Clone, PartialEq)]
struct Size {
    constant: i64,
    /// Argument, dim and factor.
    dims: Vec<(usize, usize, i64)>,
}

struct Demand {
    op: (&'static str, Span),
    size: Size,
    rule: Rule,
}

enum Rule {
    Equals(Size),
    /// The size exceeds `offset + factor * (trips - 1) + ...`, unless a loop has no trips.
    Holds {
        offset: i64,
        loops: Vec<(Size, i64)>,
    },
}

impl Contract {
    /// `ir` holds a function that has a body.
    pub fn of(ir: &Ir) -> Self {
        let is_straight = ir.blocks(ir.regions(ir.root())[0]).len() == 1;
        let returned =
            ir.operands(ir.terminator(ir.body(ir.root()))).iter().filter(|_| is_straight);
        let destinations = returned.map(|&result| destination(ir, result)).collect();
        let mut contract = Self { is_complete: is_straight, destinations, ..Self::default() };
        for op in ir.ops(ir.body(ir.root())) {
            contract.is_complete &= match ir.cast::<Structured>(op) {
                Some(op) => {
                    contract.add(ir, op) && ir.descendants(op).skip(1).all(|op| is_harmless(ir, op))
                }
                None => is_harmless(ir, op) || ir.next(op).is_none() || only_sizes(ir, op),
            };
        }
        contract
    }

    /// Says whether the demands added cover all that `op` accesses through its maps.
    fn add(&mut self, ir: &Ir, op: Structured) -> bool {
        let sources = op.loop_sources(ir).into_iter();
        let loops: Vec<Option<Size>> =
            sources.map(|(shaped, dim)| Size::of(ir, shaped, dim)).collect();
        let mut is_covered = true;
        for (&operand, map) in ir.operands(op).iter().zip(op.indexing_maps(ir)) {
            for (dim, index) in map.results().iter().enumerate() {
                match (Size::of(ir, operand, dim), Rule::of(index, &loops)) {
                    (Some(size), Some(Rule::Equals(other))) if size == other => {}
                    (Some(size), Some(rule)) => {
                        self.demands.push(Demand { op: (ir.name(op), ir.span(op)), size, rule });
                    }
                    _ => is_covered = false,
                }
            }
        }
        is_covered
    }

    /// `arguments` have the types and ranks of the function's.
    pub fn check(&self, arguments: &[Datum]) -> Result<()> {
        for Demand { op: (name, span), size, rule } in &self.demands {
            let found = size.evaluate(arguments);
            let needed = match rule {
                Rule::Equals(other) if other.evaluate(arguments) == found => continue,
                Rule::Equals(other) => format!("to equal {}", other.describe(arguments)),
                Rule::Holds { offset, loops } => {
                    let trips =
                        || loops.iter().map(|(trips, factor)| (trips.evaluate(arguments), *factor));
                    let reach = |sum: i64, (trips, factor): (i64, i64)| {
                        sum.saturating_add((trips - 1).saturating_mul(factor))
                    };
                    let last = trips().fold(*offset, reach);
                    if last < found || !self.is_strict && trips().any(|(trips, _)| trips == 0) {
                        continue;
                    }
                    format!("to be at least {}", last.saturating_add(1))
                }
            };
            let message =
                format!("the sizes disagree: `{name}` needs {} {needed}", size.describe(arguments));
            return Err(Error::new(message).at(span.clone(), ""));
        }
        Ok(())
    }
}

/// The position of `value` among the function's arguments.
fn position(ir: &Ir, value: Value) -> Option<usize> {
    let Definition::Argument(block, position) = ir.definition(value) else { return None };
    (block == ir.body(ir.root())).then_some(position as usize)
}

fn destination(ir: &Ir, result: Value) -> Option<usize> {
    let earlier = |&value: &Value| Destination::previous_version(ir, value);
    position(ir, std::iter::successors(earlier(&result), earlier).last()?)
}

/// Whether `op` computes on scalars alone and cannot trap.
fn is_harmless(ir: &Ir, op: Op) -> bool {
    // A constant memref could be written, and an undefined one has no elements at all.
    let is_plain = |ty: Type| ty.is_scalar() || ir.has(op, Traits::CONSTANT) && !ty.is_memref();
    let mut values = ir.operands(op).iter().chain(ir.results(op));
    (ir.has(op, Traits::PURE) || ir.has(op, Traits::TERMINATOR))
        && ir.regions(op).is_empty()
        && values.all(|&value| is_plain(ir.ty(value)))
}

/// Whether `op` only asks for a size, or makes a tensor of sizes that are known to be valid.
fn only_sizes(ir: &Ir, op: Op) -> bool {
    let &[result] = ir.results(op) else { return false };
    if ir.is::<tensor::Empty>(op) {
        return (0..ir.ty(result).rank()).all(|dim| Size::of(ir, result, dim).is_some());
    }
    ir.is::<shaped::Dim>(op) && Size::of_sum(ir, &bounds::sum(ir, result)).is_some()
}

impl Rule {
    fn of(index: &AffineExpr, loops: &[Option<Size>]) -> Option<Self> {
        if let Some(dim) = index.as_dim() {
            return loops.get(dim)?.clone().map(Self::Equals);
        }
        let sum = index.linear();
        let grows = sum.terms().iter().all(|(atom, factor)| atom.as_dim().is_some() && *factor > 0);
        let with_factor = |(dim, trips): (usize, &Option<Size>)| {
            Some((trips.clone()?, sum.factor(&AffineExpr::Dim(dim))))
        };
        let loops = loops.iter().enumerate().map(with_factor).collect::<Option<_>>()?;
        (grows && sum.constant >= 0).then_some(Self::Holds { offset: sum.constant, loops })
    }
}

impl Size {
    fn of(ir: &Ir, shaped: Value, dim: usize) -> Option<Self> {
        Self::of_sum(ir, &bounds::dim(ir, shaped, dim))
    }

    fn of_sum(ir: &Ir, sum: &Sum) -> Option<Self> {
        let of_argument = |(term, factor): &(Term, i64)| {
            let &Term::Dim(shaped, dim) = term else { return None };
            // Nothing says that an unranked argument has this dim.
            let is_usable = *factor > 0 && ir.ty(shaped).is_ranked();
            Some((position(ir, shaped)?, dim, *factor)).filter(|_| is_usable)
        };
        let dims = sum.terms().iter().map(of_argument).collect::<Option<_>>()?;
        (sum.constant >= 0).then_some(Self { constant: sum.constant, dims })
    }

    fn evaluate(&self, arguments: &[Datum]) -> i64 {
        self.dims.iter().fold(self.constant, |sum, &(argument, dim, factor)| {
            let size = arguments[argument].as_array().map_or(0, |array| array.shape()[dim]);
            sum.saturating_add(size.saturating_mul(factor))
        })
    }

    fn describe(&self, arguments: &[Datum]) -> String {
        let size = self.evaluate(arguments);
        match (&self.dims[..], self.constant) {
            ([(argument, dim, 1)], 0) => format!("dim {dim} of argument {} ({size})", argument + 1),
            _ => format!("a size of {size}"),
        }
    }
}
