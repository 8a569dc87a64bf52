//! Runs steps: what handles hold, how steps fail, and calling verbs.

use rustc_hash::FxHashMap;

use super::plan::{Call, Kind, Plan, Term};
use super::schedule::Schedule;
use super::step::Step;
use super::{Meaning, meaning};
use crate::diagnostic::{Error, Result, Span};
use crate::dialects::arith;
use crate::dialects::func::Func;
use crate::dialects::linalg::{Generic, Structured};
use crate::dialects::scf::Loop;
use crate::ir::{Attr, Block, DYNAMIC, Ir, OpRef, UnitId, Value};
use crate::script::Payload;
use crate::script::verbs::Arg;

/// A schedule that takes more steps than this is taken not to end.
const MOST_STEPS: u64 = 100_000_000;

/// One of the things that a value of the schedule stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Item {
    Op(OpRef),
    Value(UnitId, Value),
    Param(Attr),
}

pub type Items = Vec<Item>;

pub enum Failure {
    /// The payload is whole, so the step around may go on.
    Silenceable(Error),
    /// The schedule itself is wrong.
    Definite(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Definite(error)
    }
}

pub type Outcome<T = Vec<Items>> = Result<T, Failure>;

/// Turns a silenceable failure into `None`.
pub fn silenced<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(Failure::Silenceable(_)) => Ok(None),
        other => other.map(Some),
    }
}

pub fn fail<T>(step: Step, message: impl std::fmt::Display) -> Outcome<T> {
    Err(Failure::Silenceable(step.error(message)))
}

/// What each value of one sequence holds, or the place where it was consumed.
pub type Frame = FxHashMap<Value, Result<Items, Span>>;

pub struct Machine<'a> {
    pub payload: &'a mut Payload,
    pub schedule: &'a Schedule<'a>,
    pub print: &'a dyn Fn(&str),
    pub frame: Frame,
    /// Why a run that changes nothing has not done what was asked: a lowering was left for later.
    pub left_undone: Option<Error>,
    /// Whether it goes from structured ops all the way to LLVM, and so asks only for native code.
    pub is_pipeline: bool,
    pub steps: u64,
}

impl<'a> Machine<'a> {
    pub fn ir(&self, at: OpRef) -> &Ir {
        self.payload.module.unit(at.unit)
    }

    /// What `value` holds now: ops are followed through rewrites, and dropped once they are gone.
    pub fn items(&self, step: Step, value: Value) -> Result<Items> {
        let now = |item: &Item| match item {
            Item::Op(at) => self.payload.module.follow(*at).into_iter().map(Item::Op).collect(),
            other => vec![other.clone()],
        };
        match self.frame.get(&value) {
            Some(Ok(items)) => Ok(items.iter().flat_map(now).collect()),
            Some(Err(place)) => {
                let error = step.error("uses a handle that an earlier step has consumed");
                Err(error
                    .at(place.clone(), "consumed here")
                    .help("use a result of that step, or match again"))
            }
            None => Err(step.error("uses a value that has not been set")),
        }
    }

    pub fn all_items(&self, step: Step, values: &[Value]) -> Result<Vec<Items>> {
        values.iter().map(|&value| self.items(step, value)).collect()
    }

    pub fn ops(&self, step: Step, value: Value) -> Result<Vec<OpRef>> {
        let op = |item| {
            if let Item::Op(at) = item { Ok(at) } else { Err(step.error("needs a handle to ops")) }
        };
        self.items(step, value)?.into_iter().map(op).collect()
    }

    /// Runs `block` of `owner`, and gives what it yields.
    pub fn block(
        &mut self,
        owner: Step<'a>,
        block: Block,
        arguments: Vec<Items>,
        suppress: bool,
    ) -> Outcome {
        let parameters = owner.ir.arguments(block);
        if parameters.len() != arguments.len() {
            let (takes, given) = (parameters.len(), arguments.len());
            return Err(owner
                .error(format!("takes {takes} arguments, but is given {given}"))
                .into());
        }
        self.frame.extend(parameters.iter().copied().zip(arguments.into_iter().map(Ok)));
        for step in owner.steps_in(block) {
            self.steps += 1;
            if self.steps > MOST_STEPS {
                return Err(step.error(format!("is past the limit of {MOST_STEPS} steps")).into());
            }
            let outcome = match meaning(step)? {
                Meaning::End => return Ok(self.all_items(step, step.operands())?),
                Meaning::Control(run) => run(self, step),
                Meaning::Query(ask) => ask(self, step),
                Meaning::Calls(plan) => self.follow_plan(&plan),
            };
            let empty = || vec![vec![]; step.results().len()];
            let results =
                if suppress { silenced(outcome)?.unwrap_or_else(empty) } else { outcome? };
            if results.len() < step.results().len() {
                let (made, declared) = (results.len(), step.results().len());
                return Err(step.error(format!("gives {made} results, not {declared}")).into());
            }
            self.frame.extend(step.results().iter().copied().zip(results.into_iter().map(Ok)));
        }
        Ok(vec![])
    }

    /// Runs a named sequence in a frame of its own.
    pub fn sequence(&mut self, callee: Step<'a>, arguments: Vec<Items>, suppress: bool) -> Outcome {
        let body = callee.body()?;
        let outer = std::mem::take(&mut self.frame);
        let outcome = self.block(callee, body, arguments, suppress);
        self.frame = outer;
        outcome
    }

    fn follow_plan(&mut self, plan: &Plan) -> Outcome {
        let step = plan.step;
        let targets = self.ops(step, step.target())?;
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
            ops => apply(ops).map_err(Failure::Silenceable),
        }
    }

    fn evaluate(&self, round: &Round, term: &Term) -> Outcome<Arg> {
        let (step, inner) = (round.step, |term: &Term| self.evaluate(round, term));
        Ok(match term {
            Term::Literal(arg) => arg.clone(),
            Term::Handle(value) if *value == step.target() => {
                Arg::Ops(round.ops.iter().flat_map(|&at| self.payload.module.follow(at)).collect())
            }
            Term::Handle(value) => Arg::Ops(self.ops(step, *value)?),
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
            Term::Reversed(ops) => Arg::Ops(inner(ops)?.ops().iter().rev().copied().collect()),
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
            !op.static_loop_sizes(ir).contains(&DYNAMIC)
                && (is_named_1d
                    || maps.iter().all(|map| {
                        map.results()
                            .iter()
                            .all(|it| (0..map.dims()).filter(|&dim| it.uses_dim(dim)).count() <= 1)
                    }))
        }),
        Kind::InnermostLoop => ir.is::<Loop>(at.op) && ir.find::<Loop>(at.op).len() == 1,
        Kind::Function(name) => ir.cast::<Func>(at.op).is_some_and(|it| it.sym_name(ir) == *name),
        Kind::Named(name) => ir.name(at.op) == *name,
    }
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
