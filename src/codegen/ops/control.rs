//! `scf` and `cf`.

use super::{Emitter, handlers, realign, vector_memory};
use crate::analysis::effects;
use crate::codegen::address::Loop;
use crate::codegen::llvm::{Counter, Label, Val};
use crate::diagnostic::Result;
use crate::dialects::{arith, cf, machine, memref, scf, shaped, ub};
use crate::ir::{Access, Attr, Definition, Ir, Op, Traits, Value};

handlers! {
    scf::For => for_loop,
    scf::While => |e, op| e.repeating(|e| while_loop(e, op)),
    scf::If => if_else,
    scf::IndexSwitch => index_switch,
    scf::ExecuteRegion => execute_region,
    memref::AllocaScope => alloca_scope,
    cf::Br => jump,
    cf::CondBr => branch,
    cf::Switch => switch,
    cf::Assert => assert,
    ub::Unreachable => unreachable,
}

fn gives_buffers(e: &Emitter, op: Op) -> bool {
    e.ir.results(op).iter().any(|&result| e.ir.ty(result).is_memref())
}

/// Whether no step takes the counter of a signed loop past the end of its type.
fn cannot_wrap(e: &Emitter, op: scf::For) -> bool {
    /// From a moderate start, 64 bits last for 2^50 such steps, which take weeks.
    const SMALL_STEP: i64 = 1 << 12;
    let (ir, end) = (e.ir, e.get(op.upper_bound(e.ir)));
    let Some(step @ 1..) = e.get(op.step(ir)).as_constant() else { return false };
    let largest = i64::MAX >> (64 - end.ty.bits().min(64));
    step == 1
        || end.as_constant().is_some_and(|end| end <= largest - step)
        || end.ty.bits() >= 64
            && !e.part.mode.checks_bounds()
            && step <= SMALL_STEP
            && is_moderate(ir, op.lower_bound(ir))
}

/// An unsigned op makes a huge number of a small negative one, and a hash multiplies by a large one.
fn keeps_moderate(ir: &Ir, op: Op) -> bool {
    use arith::{ADDI, ANDI, INDEX_CAST, MAXSI, MINSI, SUBI};
    use arith::{CEILDIVSI, DIVSI, FLOORDIVSI, MULI, REMSI, SHRSI};
    let is_small = |&it: &Value| ir.constant_int(it).is_none_or(|it| it.unsigned_abs() <= 1 << 16);
    [&ADDI, &SUBI, &ANDI, &MINSI, &MAXSI, &INDEX_CAST].contains(&ir.def(op))
        || [&DIVSI, &REMSI, &FLOORDIVSI, &CEILDIVSI, &SHRSI].contains(&ir.def(op))
        || [arith::Select::DEF, arith::CmpI::DEF].contains(&ir.def(op))
        || *ir.def(op) == MULI && ir.operands(op).iter().all(is_small)
}

/// Whether `index` is made of small constants and of the sizes and addresses of buffers, and so
/// lies far from the ends of 64 bits.
fn is_moderate(ir: &Ir, index: Value) -> bool {
    const MAX_VALUES: usize = 64;
    let (mut values, mut next) = (vec![index], 0);
    while let Some(&value) = values.get(next).filter(|_| next < MAX_VALUES) {
        next += 1;
        let sources = match ir.definition(value) {
            _ if let Some(known) = ir.constant_int(value) => {
                i32::try_from(known).map(|_| &[][..]).ok()
            }
            Definition::Result(op, _) if ir.has(op, Traits::ELEMENTWISE) => {
                Some(ir.operands(op)).filter(|_| keeps_moderate(ir, op))
            }
            Definition::Result(op, _) => {
                let reads_descriptor = ir.is::<shaped::Dim>(op)
                    || ir.is::<memref::ExtractStridedMetadata>(op)
                    || ir.is::<memref::ExtractAlignedPointerAsIndex>(op);
                reads_descriptor.then_some(&[][..])
            }
            Definition::Argument(block, position) => {
                let around = ir.block_owner(block).filter(|&op| ir.is::<scf::For>(op));
                around.filter(|_| position == 0).map(|op| &ir.operands(op)[..2])
            }
        };
        let Some(sources) = sources else { return false };
        for source in sources {
            if !values.contains(source) {
                values.push(*source);
            }
        }
    }
    next == values.len()
}

fn for_loop<'l>(e: &mut Emitter<'_, 'l>, op: scf::For) -> Result<()> {
    let (ir, signed) = (e.ir, op.unsigned_cmp(e.ir).is_none());
    let range = [op.lower_bound(ir), op.upper_bound(ir), op.step(ir)].map(|bound| e.get(bound));
    let [start, end, step] = range;
    if step.as_constant().is_none_or(|step| step <= 0) {
        let is_stuck = || match signed {
            true => step.le(0) & start.lt(end),
            false => step.eq(0) & start.below_unsigned(end),
        };
        e.guard(op.0, is_stuck, "has a step that is not positive");
    }
    let counter = match signed {
        false => Counter::Unsigned,
        true if cannot_wrap(e, op) => Counter::Bounded,
        true => Counter::Signed,
    };
    // An alloca lasts for one trip, unless the loop could pass it on.
    let carries_buffers = gives_buffers(e, op.0);
    let initial = e.parts(&op.init_args(ir));
    let (ll, before, induction) = (e.ll, e.ll.here(), op.induction(ir));
    let is_innermost = !ir.descendants(op).skip(1).any(|inner| ir.is::<scf::For>(inner));
    let only_reads = is_innermost && effects::summary(ir, op) == Access::READ;
    let trip = |index: Val<'l>, carried: &[Val<'l>]| {
        let (head, rest) = (ll.here(), ll.label());
        ll.jump(rest);
        ll.enter(rest);
        e.loops.push(Loop {
            induction,
            start,
            step,
            before,
            head,
            is_innermost,
            only_reads,
            cursors: vec![],
            rows: vec![],
        });
        let body = |e: &mut Emitter<'_, 'l>| e.yielded(op.body(ir), &[&[index], carried].concat());
        let next = if carries_buffers { e.repeating(body) } else { e.scoped(body) };
        if let Some(ended) = e.loops.pop().filter(|_| next.is_ok()) {
            if !ended.rows.is_empty() {
                let ends = [index.eq(start), !step.below_unsigned(end - index)];
                realign::finish_trip(e, &ended.rows, ends);
            }
            ended.advance();
        }
        next
    };
    let results = ll.counted_loop(range, counter, &initial, trip)?;
    vector_memory::fence_nontemporal(e);
    e.finish(op, &results)
}

fn while_loop(e: &mut Emitter, op: scf::While) -> Result<()> {
    let (ll, ir) = (e.ll, e.ir);
    let [before, after] = [op.before(ir), op.after(ir)].map(|region| ir.blocks(region)[0]);
    let (head, body, done) = (e.join(&op.inits(ir)), ll.label(), ll.label());
    head.arrive(&e.parts(&op.inits(ir)));
    let condition = scf::Condition(e.block(before, &head.enter())?);
    let passed = e.parts(&condition.args(ir));
    ll.branch(e.get(condition.condition(ir)), body, done);
    ll.enter(body);
    head.arrive(&e.yielded(after, &passed)?);
    ll.enter(done);
    e.finish(op, &passed)
}

/// Emits each region of `op` at its label, and joins what they yield.
fn one_of<'l>(e: &mut Emitter<'_, 'l>, op: Op, labels: &[Label<'l>]) -> Result<()> {
    let after = e.join(e.ir.results(op));
    for (&region, &label) in e.ir.regions(op).iter().zip(labels) {
        e.ll.enter(label);
        let yielded = e.ir.entry(region).map(|block| e.yielded(block, &[])).transpose()?;
        after.arrive(&yielded.unwrap_or_default());
    }
    e.finish(op, &after.enter())
}

fn if_else(e: &mut Emitter, op: scf::If) -> Result<()> {
    let labels = [e.ll.label(), e.ll.label()];
    e.ll.branch(e.get(op.condition(e.ir)), labels[0], labels[1]);
    one_of(e, op.0, &labels)
}

fn index_switch(e: &mut Emitter, op: scf::IndexSwitch) -> Result<()> {
    let labels: Vec<_> = e.ir.regions(op).iter().map(|_| e.ll.label()).collect();
    let keys = op.cases(e.ir);
    let cases = keys.iter().map(|&key| e.ll.index(key)).zip(labels[1..].iter().copied());
    e.ll.switch(e.get(op.arg(e.ir)), labels[0], &cases.collect::<Vec<_>>());
    one_of(e, op.0, &labels)
}

fn execute_region(e: &mut Emitter, op: scf::ExecuteRegion) -> Result<()> {
    let after = e.join(e.ir.results(op));
    e.region(op.region(e.ir), &[], |e, end| {
        if !e.ir.is::<scf::Yield>(end) {
            return Err(super::unknown(e.ir, end));
        }
        after.arrive(&e.parts(e.ir.operands(end)));
        Ok(())
    })?;
    e.finish(op, &after.enter())
}

fn alloca_scope(e: &mut Emitter, op: memref::AllocaScope) -> Result<()> {
    let body = e.ir.body(op);
    // Under bounds checks, an alloca that could leave its scope lasts as long as those around it.
    let results = match e.part.mode.checks_bounds() && gives_buffers(e, op.0) {
        true => e.yielded(body, &[])?,
        false => e.scoped(|e| e.yielded(body, &[]))?,
    };
    e.finish(op, &results)
}

/// A block that goes to `successor` of `op`. Two edges to one block can thus pass different values.
fn edge<'l>(e: &Emitter<'_, 'l>, op: Op, successor: usize) -> Label<'l> {
    let label = e.ll.label();
    e.ll.elsewhere(|| {
        e.ll.enter(label);
        let passed = e.parts(cf::Branch(op).forwarded(e.ir, successor));
        e.targets[&e.ir.successors(op)[successor]].arrive(&passed);
    });
    label
}

fn jump(e: &mut Emitter, op: cf::Br) -> Result<()> {
    e.ll.jump(edge(e, op.0, 0));
    Ok(())
}

fn branch(e: &mut Emitter, op: cf::CondBr) -> Result<()> {
    e.ll.branch(e.get(op.condition(e.ir)), edge(e, op.0, 0), edge(e, op.0, 1));
    Ok(())
}

fn switch(e: &mut Emitter, op: cf::Switch) -> Result<()> {
    let (flag, mut seen) = (e.get(op.flag(e.ir)), rustc_hash::FxHashSet::default());
    // Of equal cases the first wins. LLVM allows none.
    let cases = op.cases(e.ir).into_iter().zip(1..).filter(|&(key, _)| seen.insert(key));
    let cases = cases.map(|(key, successor)| (e.ll.bits(flag.ty, key), edge(e, op.0, successor)));
    e.ll.switch(flag, edge(e, op.0, 0), &cases.collect::<Vec<_>>());
    Ok(())
}

fn assert(e: &mut Emitter, op: cf::Assert) -> Result<()> {
    let Attr::String(text, _) = op.msg(e.ir) else { unreachable!("the verifier wants a string") };
    let lead = if e.ir.attr(op, machine::GUARD).is_some() { "" } else { "assertion failed: " };
    let message = format!("{lead}{}", String::from_utf8_lossy(&text));
    e.fail_if(e.defined(!e.get(op.arg(e.ir))), e.ir.error(op, message));
    Ok(())
}

fn unreachable(e: &mut Emitter, op: ub::Unreachable) -> Result<()> {
    e.fail(e.error(op.0, "was reached"));
    Ok(())
}
