//! Follows a step's plan: works out its terms, and calls its verbs.

use super::machine::{Failure, Item, Items, Machine, Outcome, fail};
use super::plan::{Call, Kind, Plan, Term};
use super::step::Step;
use crate::analysis::reorder;
use crate::diagnostic::Error;
use crate::dialects::func::Func;
use crate::dialects::linalg::{Generic, Structured};
use crate::dialects::scf::Loop;
use crate::dialects::{affine, arith};
use crate::ir::{AffineExpr, Attr, DYNAMIC, Ir, Op, OpRef};
use crate::script::verbs::Arg;
use crate::transforms::overlap;

impl Machine<'_> {
    pub fn follow_plan(&mut self, plan: &Plan) -> Outcome {
        let step = plan.step;
        let targets = self.targets(step)?;
        self.note_options(step);
        self.note_deferred(plan, &targets);
        let share = if plan.is_per_op() { 1 } else { targets.len().max(1) };
        let mut results = vec![vec![]; plan.results.len()];
        self.payload.module.begin();
        let outcome = targets.chunks(share).enumerate().try_for_each(|(index, ops)| {
            let mut round = Round { step, ops, index, count: targets.len(), made: vec![] };
            for call in &plan.calls {
                let made = self.call(&round, call)?;
                round.made.push(made);
            }
            for ((result, term), &value) in
                results.iter_mut().zip(&plan.results).zip(step.results())
            {
                let start = result.len();
                flatten(&self.evaluate(&round, term)?, result);
                if plan.gives_sizes && !step.is_param(value) {
                    self.make_ops(ops[0], &mut result[start..]);
                }
            }
            Ok(())
        });
        self.payload.close(outcome.is_ok());
        if plan.consumes {
            self.frame.insert(step.target(), Err(step.span()));
        }
        outcome.map(|()| results)
    }

    /// The ops of the step's target, or the owners of its values.
    fn targets(&self, step: Step) -> Outcome<Vec<OpRef>> {
        let owner = |item| match item {
            Item::Op(at) => Some(at),
            Item::Value(unit, value) => {
                Some(OpRef { unit, op: self.payload.module.unit(unit).owner(value)? })
            }
            Item::Param(_) => None,
        };
        match step.name() {
            "structured.promote_tensor" => {
                Ok(self.items(step, step.target())?.into_iter().filter_map(owner).collect())
            }
            _ => Ok(self.ops(step, step.target())?),
        }
    }

    fn note_options(&mut self, step: Step) {
        for note in super::options::notes(step) {
            let note = format!("{:?}: note: {note}", step.span());
            if !self.noted.contains(&note) {
                (self.settings.print)(&note);
                self.noted.push(note);
            }
        }
    }

    /// Where the schedule asks for sizes as handles, each must be the result of an op.
    fn make_ops(&mut self, user: OpRef, sizes: &mut [Item]) {
        let ir = self.payload.module.unit_mut(user.unit);
        for size in sizes {
            let value = match size {
                Item::Param(known) => {
                    known.as_int().map(|known| arith::index(&mut ir.before(user.op), known))
                }
                Item::Value(_, value) => Some(*value),
                Item::Op(_) => None,
            };
            if let Some(op) = value.and_then(|value| ir.defining_op(value)) {
                *size = Item::Op(OpRef { op, ..user });
            }
        }
    }

    fn note_deferred(&mut self, plan: &Plan, targets: &[OpRef]) {
        self.is_pipeline |= plan.deferred.iter().any(|it| it.name == super::cleanups::TO_LOOPS);
        if self.left_undone.is_some() {
            return;
        }
        let module = &self.payload.module;
        let holds = |prefixes: &[&str]| {
            let mut ops = targets.iter().flat_map(|&target| module.descendants(target));
            ops.any(|at| {
                prefixes.iter().any(|prefix| module.unit(at.unit).name(at.op).starts_with(prefix))
            })
        };
        self.left_undone =
            plan.deferred.iter().find(|deferred| holds(deferred.ops)).map(|deferred| {
                let message = format!(
                    "all that this schedule does is left to code generation: `{}`",
                    deferred.name
                );
                Error::new(message)
                    .at(plan.step.span(), "")
                    .help("`fmt --emit lowered` shows lanecraft's own lowering")
            });
    }

    fn call(&mut self, round: &Round, call: &Call) -> Outcome<Arg> {
        let receiver = self.evaluate(round, &call.receiver)?;
        let args =
            call.args.iter().map(|arg| self.evaluate(round, arg)).collect::<Outcome<Vec<_>>>()?;
        let line = round.step.span();
        let mut apply =
            |ops: &[OpRef]| self.payload.apply(call.verb, ops, args.clone(), Some(&line));
        match receiver.ops() {
            [] => Ok(Arg::Nothing),
            ops if call.where_possible => {
                ops.iter().for_each(|&at| drop(apply(&[at])));
                Ok(Arg::Nothing)
            }
            ops => apply(ops).map_err(Failure::of_verb),
        }
    }

    fn evaluate(&self, round: &Round, term: &Term) -> Outcome<Arg> {
        let (step, inner) = (round.step, |term: &Term| self.evaluate(round, term));
        Ok(match term {
            Term::Literal(arg) => arg.clone(),
            Term::Handle(value) | Term::Owners(value) if *value == step.target() => {
                Arg::Ops(round.ops.iter().flat_map(|&at| self.payload.module.follow(at)).collect())
            }
            Term::Handle(value) | Term::Owners(value) => Arg::Ops(self.ops(step, *value)?),
            Term::Size(value) => match &self.items(step, *value)?[..] {
                [shared] => self.size(step, shared)?,
                each if each.len() == round.count => self.size(step, &each[round.index])?,
                each => {
                    return fail(step, format!("has {} sizes for {} ops", each.len(), round.count));
                }
            },
            Term::Sizes(value) => {
                let items = self.items(step, *value)?;
                Arg::List(items.iter().map(|item| self.size(step, item)).collect::<Outcome<_>>()?)
            }
            Term::List(items) => Arg::List(items.iter().map(inner).collect::<Outcome<_>>()?),
            Term::Named(entries) => {
                let entries =
                    entries.iter().map(|(name, term)| Ok((name.to_string(), inner(term)?)));
                Arg::Map(entries.collect::<Outcome<_>>()?)
            }
            Term::Made(call) => round.made[*call].clone(),
            Term::Field(whole, name) => inner(whole)?.field(name).clone(),
            Term::Item(whole, index) => match inner(whole)? {
                Arg::Ops(ops) => Arg::Ops(ops.get(*index).copied().into_iter().collect()),
                list => list.items().get(*index).cloned().unwrap_or_default(),
            },
            Term::LastFirst(ops) => {
                let (ops, module) = (inner(ops)?, &self.payload.module);
                let all = module.descendants(module.root()).filter(|at| ops.ops().contains(at));
                Arg::Ops(all.collect::<Vec<_>>().into_iter().rev().collect())
            }
            Term::Results(ops) => {
                let results = |at: &OpRef| {
                    self.ir(*at)
                        .results(at.op)
                        .iter()
                        .map(|&it| Arg::Value(at.unit, it))
                        .collect::<Vec<_>>()
                };
                Arg::List(inner(ops)?.ops().iter().flat_map(results).collect())
            }
            Term::Joined(parts) => {
                Arg::Ops(inner(parts)?.items().iter().flat_map(Arg::ops).copied().collect())
            }
            Term::Found(roots, kind) => {
                let roots = inner(roots)?;
                let all =
                    roots.ops().iter().flat_map(|&root| self.payload.module.descendants(root));
                let found: Vec<OpRef> = all.filter(|&at| is_kind(self.ir(at), at, kind)).collect();
                match kind {
                    Kind::Function(name) if found.is_empty() => {
                        return fail(step, format!("finds no function `@{name}`"));
                    }
                    _ => Arg::Ops(found),
                }
            }
        })
    }

    fn size(&self, step: Step, item: &Item) -> Outcome<Arg> {
        match item {
            Item::Param(attr) if let Some(known) = attr.as_int() => Ok(known.into()),
            Item::Value(unit, value) => Ok(Arg::Value(*unit, *value)),
            Item::Op(at) if let &[result] = self.ir(*at).results(at.op) => {
                Ok(self.ir(*at).constant_int(result).map_or(Arg::Value(at.unit, result), Arg::Int))
            }
            _ => fail(step, "needs an integer, or an op with one result, as a size"),
        }
    }
}

/// One run of a plan, on all of its target's ops or on the one at `index` among `count`.
struct Round<'a> {
    step: Step<'a>,
    ops: &'a [OpRef],
    index: usize,
    count: usize,
    made: Vec<Arg>,
}

fn is_kind(ir: &Ir, at: OpRef, kind: &Kind) -> bool {
    match kind {
        Kind::Structured => ir.is::<Structured>(at.op),
        Kind::Static => ir.cast::<Structured>(at.op).is_some_and(|op| {
            let maps = op.indexing_maps(ir);
            let is_named_1d =
                !ir.is::<Generic>(at.op) && maps.iter().all(|map| map.results().len() <= 3);
            let loops = op.loop_count(ir);
            let slides =
                |index: &AffineExpr| (0..loops).filter(|&dim| index.uses_dim(dim)).count() > 1;
            !op.static_loop_sizes(ir).contains(&DYNAMIC)
                && (is_named_1d || !maps.iter().flat_map(|map| map.results()).any(slides))
        }),
        Kind::InnermostLoop => ir.is::<Loop>(at.op) && ir.find::<Loop>(at.op).len() == 1,
        Kind::InnermostFreeLoop => {
            ir.is::<Loop>(at.op)
                && ir.find::<Loop>(at.op).len() == 1
                && reorder::may_reorder(ir, at.op)
        }
        Kind::OutermostLoop => is_outermost(ir, at.op),
        Kind::Band(depth) => {
            let only_inner = |&op: &Op| match ir.body_ops(ir.body(op))[..] {
                [inner] if ir.is::<affine::For>(inner) => Some(inner),
                _ => None,
            };
            is_outermost(ir, at.op)
                && std::iter::successors(Some(at.op), only_inner).count() == *depth
        }
        Kind::Function(name) => ir.cast::<Func>(at.op).is_some_and(|it| it.sym_name(ir) == *name),
        Kind::Named(name) => ir.name(at.op) == *name,
    }
}

/// The copy that an earlier step has kept for buffers that overlap does not count.
fn is_outermost(ir: &Ir, op: Op) -> bool {
    ir.is::<affine::For>(op)
        && !ir.ancestry(op).skip(1).any(|outer| ir.is::<affine::For>(outer))
        && !overlap::is_fallback(ir, op)
}

fn flatten(arg: &Arg, items: &mut Items) {
    match arg {
        Arg::Ops(ops) => items.extend(ops.iter().copied().map(Item::Op)),
        Arg::List(parts) => parts.iter().for_each(|part| flatten(part, items)),
        Arg::Int(number) => items.push(Item::Param(Attr::i64(*number))),
        Arg::Value(unit, value) => items.push(Item::Value(*unit, *value)),
        _ => {}
    }
}
