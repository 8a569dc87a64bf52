//! What a handle can tell about its op.

use super::value::{in_source_order, max_size};
use super::{Handle, ValueHandle};
use crate::analysis::{bounds, dependence};
use crate::diagnostic::Result;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::{IteratorType, Structured};
use crate::dialects::scf::{Axis, Loop};
use crate::ir::{AffineMap, Attr, Ir, Module, Op, OpRef, Traits, Value, Values, View};

impl Handle {
    fn values(&self, pick: impl FnOnce(&Ir, Op) -> Values) -> Result<Vec<ValueHandle>> {
        let unit = self.only()?.unit;
        let handle = |value| ValueHandle { module: self.clone(), unit, value };
        Ok(self.ask(pick)?.into_iter().map(handle).collect())
    }

    /// The ops that `related` gives for each of the handle's, each once.
    fn gather(&self, related: impl Fn(&Module, OpRef) -> Vec<OpRef>) -> Result<Self> {
        self.look(|module, ops| self.distinct(ops.iter().flat_map(|&at| related(module, at))))
    }

    fn gather_nearby(&self, related: impl Fn(&Ir, Op) -> Vec<Op>) -> Result<Self> {
        self.gather(|module, at| {
            let ops = related(module.unit(at.unit), at.op).into_iter();
            ops.map(|op| module.resolve(OpRef { op, ..at })).collect()
        })
    }

    fn ask_as<V: View, T>(&self, what: &str, question: impl FnOnce(&Ir, V) -> T) -> Result<T> {
        self.ask(|ir, op| match ir.cast(op) {
            Some(view) => Ok(question(ir, view)),
            None => Err(ir.error(op, format!("`{}` is not {what}", ir.name(op)))),
        })?
    }

    fn ask_structured<T>(&self, question: impl FnOnce(&Ir, Structured) -> T) -> Result<T> {
        self.ask_as("a structured op", question)
    }

    /// The op's name, such as `linalg.matmul`.
    pub fn name(&self) -> Result<&'static str> {
        self.ask(|ir, op| ir.name(op))
    }

    /// The name that a function or another symbol defines.
    pub fn symbol(&self) -> Result<Option<String>> {
        let at = self.only()?;
        self.look(|module, _| module.symbol_name(at).map(String::from))
    }

    /// The op's operands.
    pub fn operands(&self) -> Result<Vec<ValueHandle>> {
        self.values(|ir, op| ir.operands(op).into())
    }

    /// The op's results.
    pub fn results(&self) -> Result<Vec<ValueHandle>> {
        self.values(|ir, op| ir.results(op).into())
    }

    /// The arguments of the first block in the op: a function's, or a loop's or a body's.
    pub fn arguments(&self) -> Result<Vec<ValueHandle>> {
        self.values(|ir, op| {
            let entry = ir.regions(op).first().and_then(|&region| ir.entry(region));
            entry.map_or_else(Values::new, |block| ir.arguments(block).into())
        })
    }

    /// What the first block in the op yields or returns.
    pub fn yielded(&self) -> Result<Vec<ValueHandle>> {
        self.values(|ir, op| {
            let last = ir.regions(op).first().and_then(|&region| ir.last_op(ir.entry(region)?));
            let end = last.filter(|&last| ir.has(last, Traits::TERMINATOR));
            end.map_or_else(Values::new, |end| ir.operands(end).into())
        })
    }

    /// The operands that the op writes into, or the start values of a loop.
    pub fn inits(&self) -> Result<Vec<ValueHandle>> {
        self.values(inits)
    }

    /// The operands that are not [`inits`](Self::inits).
    pub fn inputs(&self) -> Result<Vec<ValueHandle>> {
        self.values(|ir, op| {
            let written = Destination::operands(ir, op);
            let all = ir.operands(op).iter().enumerate();
            all.filter(|(index, _)| !written.contains(index)).map(|(_, &value)| value).collect()
        })
    }

    /// One of the op's attributes.
    pub fn attribute(&self, name: &str) -> Result<Option<Attr>> {
        self.ask(|ir, op| ir.attr(op, name).cloned())
    }

    /// The op around each op; nothing for the root.
    pub fn parent(&self) -> Result<Self> {
        self.gather(|module, at| Vec::from_iter(module.parent(at)))
    }

    /// The function around each op.
    pub fn function(&self) -> Result<Self> {
        self.gather_nearby(|ir, op| {
            Vec::from_iter(ir.ancestry(op).find(|&op| ir.has(op, Traits::FUNCTION)))
        })
    }

    /// The loops around each op, outermost first.
    pub fn enclosing_loops(&self) -> Result<Self> {
        self.gather_nearby(|ir, op| {
            let around = ir.ancestry(op).skip(1).filter(|&op| ir.has(op, Traits::LOOP));
            let loops: Vec<Op> = around.filter(|&op| !ir.is::<Structured>(op)).collect();
            loops.into_iter().rev().collect()
        })
    }

    /// The ops directly in each op, but for terminators.
    pub fn body(&self) -> Result<Self> {
        self.gather_nearby(|ir, op| {
            let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
            let ops = blocks.flat_map(|&block| ir.ops(block));
            ops.filter(|&op| !ir.has(op, Traits::TERMINATOR)).collect()
        })
    }

    /// The ops that define the operands of each op, in operand order.
    pub fn producers(&self) -> Result<Self> {
        self.gather_nearby(|ir, op| {
            ir.operands(op).iter().filter_map(|&operand| ir.defining_op(operand)).collect()
        })
    }

    /// The ops that use the results of each op, in source order.
    pub fn consumers(&self) -> Result<Self> {
        self.gather_nearby(|ir, op| {
            in_source_order(ir, ir.results(op).iter().flat_map(|&value| ir.users(value)).collect())
        })
    }

    /// Whether each op of `inner` is or lies in one of this handle's.
    pub fn encloses(&self, inner: &Self) -> Result<bool> {
        self.same_module(&inner.payload)?;
        let outer = self.look(|_, ops| ops.to_vec())?;
        inner.look(|module, ops| {
            let around = |&at: &OpRef| std::iter::successors(Some(at), |&at| module.parent(at));
            ops.iter().all(|at| around(at).any(|at| outer.contains(&at)))
        })
    }

    /// Whether the op holds a block, as a function does unless it is only declared.
    pub fn has_body(&self) -> Result<bool> {
        self.ask(|ir, op| ir.regions(op).iter().any(|&region| ir.entry(region).is_some()))
    }

    /// Whether the op has iterators and indexing maps.
    pub fn is_structured(&self) -> Result<bool> {
        self.ask(Ir::is::<Structured>)
    }

    /// Whether the op is a counted loop of `scf` or `affine`.
    pub fn is_loop(&self) -> Result<bool> {
        self.ask(Ir::is::<Loop>)
    }

    /// Whether the op works lane by lane on scalars and vectors alike.
    pub fn is_elementwise(&self) -> Result<bool> {
        self.ask(|ir, op| ir.has(op, Traits::ELEMENTWISE))
    }

    /// Whether the iterations of a loop or of a structured op are independent.
    pub fn is_parallel(&self) -> Result<bool> {
        self.ask(|ir, op| match ir.cast::<Structured>(op) {
            Some(op) => op.loops_of(ir, IteratorType::Reduction).is_empty(),
            None => ir.has(op, Traits::PARALLEL) || dependence::is_parallel(ir, op),
        })
    }

    /// Whether the values that a structured op or a loop accumulates allow another order:
    /// all but float sums and products do, and those under `reassoc` or in a named contraction.
    pub fn may_reorder(&self) -> Result<bool> {
        self.ask(|ir, op| {
            let carried: Values = match (ir.cast::<Structured>(op), ir.cast::<Loop>(op)) {
                (Some(op), _) if op.may_reassociate(ir) => return true,
                (Some(op), _) if op.loops_of(ir, IteratorType::Reduction).is_empty() => {
                    return true;
                }
                (Some(op), _) => ir.arguments(op.body(ir))[op.input_count(ir)..].into(),
                (_, Some(op)) => op.iter_args(ir),
                _ => return false,
            };
            let allows = |user: Op| {
                is_exact(ir, user) || arith::fastmath(ir, user).contains(FastMath::REASSOC)
            };
            let is_float = |value: Value| ir.ty(value).element().is_float();
            carried.into_iter().all(|value| !is_float(value) || ir.users(value).all(allows))
        })
    }

    /// `"parallel"` or `"reduction"` for each loop of a structured op.
    pub fn iterators(&self) -> Result<Vec<&'static str>> {
        let keyword = |kind: IteratorType| IteratorType::DEF.keyword(kind as u32);
        self.ask_structured(|ir, op| op.iterators(ir).into_iter().filter_map(keyword).collect())
    }

    /// The map of each operand of a structured op, inputs first.
    pub fn indexing_maps(&self) -> Result<Vec<AffineMap>> {
        self.ask_structured(|ir, op| op.indexing_maps(ir))
    }

    /// Whether the body of a structured op looks at the elements of the operand at `position`.
    pub fn reads(&self, position: usize) -> Result<bool> {
        self.ask_structured(|ir, op| position < ir.operands(op).len() && op.reads(ir, position))
    }

    /// The trip count of each loop of a structured op, or of a loop itself, where it is constant.
    pub fn extents(&self) -> Result<Vec<Option<i64>>> {
        let exact = |extent: Extent| extent.most.filter(|_| extent.is_exact);
        Ok(self.all_extents()?.into_iter().map(exact).collect())
    }

    /// Upper bounds on the [`extents`](Self::extents), where any is known.
    pub fn max_extents(&self) -> Result<Vec<Option<i64>>> {
        Ok(self.all_extents()?.into_iter().map(|extent| extent.most).collect())
    }

    fn all_extents(&self) -> Result<Vec<Extent>> {
        self.ask(|ir, op| {
            let message = || format!("`{}` is neither a structured op nor a loop", ir.name(op));
            Extent::all(ir, op).ok_or_else(|| ir.error(op, message()))
        })?
    }
}

fn inits(ir: &Ir, op: Op) -> Values {
    match ir.cast::<Loop>(op) {
        Some(op) => op.inits(ir),
        None => ir.operands(op)[Destination::operands(ir, op)].into(),
    }
}

/// Whether `op` combines floats without rounding, as a maximum does.
fn is_exact(ir: &Ir, op: Op) -> bool {
    use crate::dialects::scalar::Combiner;
    Combiner::of(ir.def(op)).is_some_and(|kind| !matches!(kind, Combiner::Add | Combiner::Mul))
}

/// What is known of a trip count.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub most: Option<i64>,
    pub is_exact: bool,
}

impl Extent {
    /// One for each loop of a structured op or each axis of a loop.
    pub fn all(ir: &Ir, op: Op) -> Option<Vec<Self>> {
        if let Some(op) = ir.cast::<Structured>(op) {
            let of_dim = |(shaped, dim)| {
                let most = max_size(ir, shaped, dim);
                let least = bounds::lower_bound(ir, &bounds::dim(ir, shaped, dim));
                Self { most, is_exact: most == least }
            };
            return Some(op.loop_sources(ir).into_iter().map(of_dim).collect());
        }
        let op = ir.cast::<Loop>(op)?;
        let of_axis = |position| Self::of_axis(ir, &op.axis(ir, position)?);
        Some((0..op.rank(ir)).map(|position| of_axis(position).unwrap_or_default()).collect())
    }

    fn of_axis(ir: &Ir, axis: &Axis) -> Option<Self> {
        let step = axis.step.as_static().filter(|&step| step > 0)?;
        let trips = |length: i64| (length.max(0) as u64).div_ceil(step as u64) as i64;
        let (starts, ends) = (bounds::of_map(ir, &axis.lower), bounds::of_map(ir, &axis.upper));
        let lengths: Vec<_> = (starts.iter())
            .flat_map(|start| ends.iter().map(move |end| end.clone() - start.clone()))
            .collect();
        let most = lengths.iter().filter_map(|length| bounds::upper_bound(ir, length)).min()?;
        let reaches = |length| bounds::lower_bound(ir, length).map(trips) >= Some(trips(most));
        Some(Self { most: Some(trips(most)), is_exact: lengths.iter().all(reaches) })
    }
}
