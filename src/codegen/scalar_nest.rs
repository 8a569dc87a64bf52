//! Loop nests that hold no vector, which go to LLVM's own loop optimizer and vectorizers.
//!
//! Each largest such nest becomes a function. So those passes never see scheduled code, their time
//! grows only with the scalar code, and `noalias` parameters can tell them all that is known about
//! which buffers overlap. Under bounds checks nothing would vectorize, so no nest is set apart.

use rustc_hash::FxHashSet;

use super::function::Emitter;
use super::llvm::{Linkage, Signature, Ty, Val, Vals};
use crate::analysis::effects::{self, Effect};
use crate::diagnostic::Result;
use crate::dialects::{cf, func, memref, scf};
use crate::ir::{Access, Ir, Op, OpRef, Traits, Value};
use crate::transforms::overlap;

/// The loop passes take more than linear time. Beyond these, only a nest's inner loops get them.
const MAX_OPS: usize = 2000;
const MAX_DEPTH: usize = 8;

impl<'l> Emitter<'_, 'l> {
    /// Whether `op` is a loop for [`call_scalar_nest`](Self::call_scalar_nest).
    pub fn starts_scalar_nest(&self, op: Op) -> bool {
        let ir = self.ir;
        let is_shallow = |inner| {
            let around = ir.ancestry(inner).take_while(|&outer| outer != op);
            around.filter(|&outer| is_loop(ir, outer)).count() < MAX_DEPTH
        };
        let suits = |(count, inner)| {
            count < MAX_OPS
                && is_scalar(ir, inner)
                && (self.has_known_effects(inner) || self.calls_pure_function(inner))
                && (!is_loop(ir, inner) || is_shallow(inner))
        };
        is_loop(ir, op)
            && !self.is_scalar_nest
            && !self.part.mode.checks_bounds()
            && ir.descendants(op).enumerate().all(suits)
            && !overlap::is_fallback(ir, op)
    }

    fn has_known_effects(&self, op: Op) -> bool {
        self.ir.has(op, Traits::KNOWN_EFFECTS) || self.ir.is::<cf::Assert>(op)
    }

    /// Whether `op` calls a function that, with all that it calls, is a little scalar arithmetic.
    fn calls_pure_function(&self, op: Op) -> bool {
        let plan = self.part.plan;
        let mut pending = vec![OpRef { unit: self.symbol.at.unit, op }];
        let mut seen = FxHashSet::default();
        let mut budget = MAX_OPS;
        while let Some(OpRef { unit, op }) = pending.pop() {
            let is_call = plan.module.unit(unit).is::<func::Call>(op);
            let Some(callee) = plan.named_by(unit, op).filter(|_| is_call) else { return false };
            let ir = plan.module.unit(callee.unit);
            if func::Func(callee.op).is_declaration(ir) {
                return false;
            }
            let is_new = seen.insert(callee);
            for op in ir.descendants(callee.op).skip(1).take_while(|_| is_new) {
                if ir.is::<func::Call>(op) {
                    pending.push(OpRef { unit: callee.unit, op });
                } else if !ir.is::<func::Return>(op) && effects::own_effects(ir, op).count() > 0 {
                    return false;
                }
                if budget == 0 || !is_scalar(ir, op) {
                    return false;
                }
                budget -= 1;
            }
        }
        true
    }

    /// Emits the loop `op` in a function of its own, and calls that.
    pub fn call_scalar_nest(&mut self, op: Op) -> Result<()> {
        let (ll, ir, mut needed) = (self.ll, self.ir, self.ir.needs(op));
        // In the order of their first uses, so that equal nests become equal functions.
        let mut seen = FxHashSet::default();
        needed.retain(|&value| seen.insert(value));
        let parts = self.parts(&needed);
        let mut passed = Vals::new();
        for &part in parts.iter().filter(|part| part.ty == Ty::POINTER || !part.is_constant()) {
            if position(&passed, part).is_none() {
                passed.push(part);
            }
        }
        let arguments: Vals = self.host.into_iter().chain(passed.iter().copied()).collect();
        let inputs = arguments.iter().map(|argument| argument.ty).collect();
        let results = self.part.mode.signature(&[], &ir.types(ir.results(op))).results;
        let nest = ll.function("lanecraft.nest", Signature { inputs, results }, Linkage::Internal);
        nest.mark_scalar_nest(ir.ancestry(op).skip(1).any(|outer| ir.has(outer, Traits::LOOP)));
        for data in self.unaliased_pointers(op) {
            position(&arguments, data).inspect(|&parameter| nest.mark_noalias(parameter));
        }
        let may_fail = ll.elsewhere(|| -> Result<bool> {
            let (mut inner, parameters) = Emitter::begin(self.part, self.symbol, &nest);
            (inner.is_scalar_nest, inner.stack.is_used) = (true, self.stack.is_used);
            inner.stack.frame_bytes = self.stack.frame_bytes;
            let receive =
                |&part: &Val<'l>| position(&passed, part).map_or(part, |at| parameters[at]);
            inner.bind(&needed, &parts.iter().map(receive).collect::<Vals>());
            inner.plan_arena(op, ll.index(0));
            inner.op(op)?;
            inner.leave(&inner.parts(ir.results(op)));
            self.stack.frame_bytes = inner.stack.frame_bytes;
            Ok(inner.bail.is_some())
        })?;
        let results = nest.call(&arguments);
        if may_fail {
            self.return_if_failed();
        }
        self.finish(op, &results)
    }

    /// The data pointers that LLVM may take as `noalias` while `nest` runs: whatever is reached both
    /// through one of them and otherwise is only read.
    fn unaliased_pointers(&self, nest: Op) -> Vals<'l> {
        let ir = self.ir;
        // Each buffer with its pointer, unless the nest makes that itself.
        let mut accesses: Vec<(Value, bool, Option<Val<'l>>)> = vec![];
        for effect in effects::effects(ir, nest) {
            let Effect { buffer: Some(buffer), .. } = effect else { continue };
            let source = view_source(ir, buffer, nest);
            let data = match ir.defining_op(source) {
                _ if !ir.is_defined_in(source, nest) && ir.ty(source).is_ranked() => {
                    Some(self.memref(source).data)
                }
                Some(op) if ir.has(op, Traits::ALLOCATES) || ir.is::<memref::GetGlobal>(op) => None,
                _ => return Vals::new(),
            };
            // `free` takes another pointer to the same memory.
            if data.is_some() && effect.access.contains(Access::FREE) {
                return Vals::new();
            }
            match accesses.iter_mut().find(|access| access.0 == buffer) {
                Some(known) => known.1 |= effect.changes_memory(),
                None => accesses.push((buffer, effect.changes_memory(), data)),
            }
        }
        let is_unaliased = |&data: &Val<'l>| {
            let (own, others): (Vec<_>, Vec<_>) =
                accesses.iter().partition(|it| it.2.is_some_and(|it| it.is_always(data)));
            own.iter().all(|&&(buffer, writes, _)| {
                let mut rivals = others.iter().filter(|other| writes || other.1);
                !rivals.any(|other| effects::may_alias(ir, buffer, other.0))
            })
        };
        accesses.iter().filter_map(|access| access.2).filter(is_unaliased).collect()
    }
}

fn position<'l>(values: &[Val<'l>], wanted: Val<'l>) -> Option<usize> {
    values.iter().position(|value| value.is_always(wanted))
}

fn is_loop(ir: &Ir, op: Op) -> bool {
    ir.is::<scf::For>(op) || ir.is::<scf::While>(op)
}

/// Whether `op` shows no sign of a schedule. A loop that passes on a buffer may pass on an alloca,
/// which must outlast the nest.
fn is_scalar(ir: &Ir, op: Op) -> bool {
    let mut values = ir.operands(op).iter().chain(ir.results(op));
    let carries_buffer = is_loop(ir, op) && ir.results(op).iter().any(|&it| ir.ty(it).is_memref());
    !(values.any(|&value| ir.ty(value).is_vector())
        || carries_buffer
        || ir.is::<scf::Parallel>(op)
        || ir.is::<memref::Prefetch>(op))
}

/// What `view` is a view of, as far back as the edge of `nest`.
fn view_source(ir: &Ir, mut view: Value, nest: Op) -> Value {
    while let Some(op) = ir.defining_op(view)
        && ir.has(op, Traits::VIEW)
        && ir.is_defined_in(view, nest)
    {
        view = ir.operands(op)[0];
    }
    view
}
