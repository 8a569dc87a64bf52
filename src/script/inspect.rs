//! What a handle can tell about its op.

use super::value::in_source_order;
use super::{Handle, ValueHandle};
use crate::diagnostic::Result;
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::{IteratorType, Structured};
use crate::dialects::scf::Loop;
use crate::ir::{AffineMap, Attr, Ir, Module, Op, OpRef, Traits, Values, View};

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

    pub(super) fn ask_as<V: View, T>(
        &self,
        what: &str,
        question: impl FnOnce(&Ir, V) -> T,
    ) -> Result<T> {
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
}

fn inits(ir: &Ir, op: Op) -> Values {
    match ir.cast::<Loop>(op) {
        Some(op) => op.inits(ir),
        None => ir.operands(op)[Destination::operands(ir, op)].into(),
    }
}
