//! An entry of the verb table, and applying it to the ops of a handle.

use std::collections::BTreeMap;

use super::loop_names::sizes_in_order;
use super::{Arg, Made, Param, Site};
use crate::diagnostic::{Error, Result};
use crate::dialects::verify;
use crate::ir::{Ir, Mark, Module, Op, OpRef, UnitId};
use crate::target::Target;

pub struct Verb {
    pub name: &'static str,
    /// The lines of its doc comment.
    pub doc: &'static [&'static str],
    pub parameters: &'static [Parameter],
    pub example: Example,
    pub action: Action,
    pub keeps: Keeps,
    /// Why it changed nothing, unless it gives a reason of its own.
    pub idle: &'static str,
    /// If its first parameter may be a map from loops to sizes, the size of the loops left out.
    pub by_loop: Option<i64>,
}

/// How much of what was known of a function still holds after a step, from least to most. Native
/// code goes without bounds checks only on the strength of this.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keeps {
    /// Its arguments or results may have moved.
    Nothing,
    /// It is called as before, but nothing vouches for what it then does.
    Signature,
    /// As `Safety`, unless an index is computed from floats, which may now round otherwise.
    IntegerSafety,
    /// A call that stayed inside live buffers still does.
    Safety,
}

/// How a verb is applied.
#[derive(Clone, Copy)]
pub(in crate::script) struct Manner {
    /// Whether the user's own script asks for it. The library tries verbs that often have no work.
    pub is_direct: bool,
    /// Whether to verify each function as soon as it is done.
    pub verifies: bool,
}

/// A script that shows a verb at work. The manual prints the payload before and after it.
pub struct Example {
    pub payload: &'static str,
    pub script: &'static str,
}

pub struct Parameter {
    pub name: &'static str,
    pub kind: fn() -> String,
    pub optional: bool,
    implicit: bool,
}

impl Parameter {
    pub const fn of<P: Param<'static>>(name: &'static str) -> Self {
        Self { name, kind: P::kind, optional: P::OPTIONAL, implicit: P::IMPLICIT }
    }
}

type OnOp = fn(&mut Ir, Op, &Site) -> Result<Made>;

pub enum Action {
    /// Runs on each op of the handle in order; on different functions, in parallel.
    EachOp(OnOp),
    /// The same, for a verb that works on all that an op holds: a module stands for its functions.
    EachRoot(OnOp),
    /// Runs once, and may cross functions.
    WholeModule(fn(&mut Module, &[OpRef], &Site) -> Result<Arg>),
}

impl Verb {
    pub fn help(&self) -> String {
        let lines = self.doc.iter().map(|line| line.strip_prefix(' ').unwrap_or(line));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The parameters that a script passes.
    pub fn explicit(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        self.parameters.iter().filter(|parameter| !parameter.implicit)
    }

    /// `tile(sizes, order?)`.
    pub fn signature(&self) -> String {
        let spelt = |p: &Parameter| format!("{}{}", p.name, if p.optional { "?" } else { "" });
        format!("{}({})", self.name, self.explicit().map(spelt).collect::<Vec<_>>().join(", "))
    }

    /// Gives each parameter its argument. They come in order, or by name in a map at the end.
    fn bind(&self, mut given: Vec<Arg>) -> Result<Vec<Arg>> {
        let usage =
            |message: String| Error::new(message).fault().help(format!("use {}", self.signature()));
        let has_sizes_alone = matches!(&given[..], [Arg::Map(only)] if self.takes_as_sizes(only));
        let mut named = match given.pop_if(|last| matches!(last, Arg::Map(_)) && !has_sizes_alone) {
            Some(Arg::Map(named)) => named,
            _ => BTreeMap::new(),
        };
        let names = || self.explicit().map(|parameter| parameter.name);
        if let Some(key) = named.keys().find(|key| !names().any(|name| name == *key)) {
            return Err(usage(format!("there is no parameter `{key}`")).suggest(key, names()));
        }
        if given.len() > names().count() {
            return Err(usage(format!("too many arguments: {}", given.len())));
        }
        let mut given = given.into_iter();
        let bind_one = |parameter: &Parameter| {
            let name = parameter.name;
            match (if parameter.implicit { None } else { given.next() }, named.remove(name)) {
                (Some(_), Some(_)) => Err(usage(format!("`{name}` is given twice"))),
                (Some(arg), None) | (None, Some(arg)) => Ok(arg),
                _ if parameter.optional || parameter.implicit => Ok(Arg::Nothing),
                _ => Err(usage(format!("`{name}` is missing"))),
            }
        };
        self.parameters.iter().map(bind_one).collect()
    }

    fn takes_as_sizes(&self, map: &BTreeMap<String, Arg>) -> bool {
        let is_option = |(key, value): (&String, &Arg)| {
            // A list of one is a scalable size.
            matches!(value, Arg::Bool(_))
                || matches!(value, Arg::List(list) if list.len() != 1)
                || self.explicit().any(|parameter| parameter.name == key)
        };
        self.by_loop.is_some() && !map.is_empty() && !map.iter().any(is_option)
    }

    /// What it keeps with these `args`. Payload values are sizes or ids that no verb can test.
    pub(in crate::script) fn keeps_with(&self, args: &[Arg]) -> Keeps {
        if args.iter().any(Arg::has_value) { self.keeps.min(Keeps::Signature) } else { self.keeps }
    }

    /// A map from each parameter's name to its argument, or nothing if they do not fit.
    pub(in crate::script) fn by_name(&self, given: Vec<Arg>) -> Arg {
        let names = self.parameters.iter().map(|parameter| parameter.name.into());
        self.bind(given).map_or(Arg::Nothing, |args| Arg::Map(names.zip(args).collect()))
    }

    /// Whether [`apply`](Self::apply) checks its own work with [`verify_edits`].
    pub(in crate::script) fn verifies_itself(&self) -> bool {
        !matches!(self.action, Action::WholeModule(_))
    }

    /// Applies the verb to live ops. The caller gives the transaction.
    pub(in crate::script) fn apply(
        &self,
        module: &mut Module,
        ops: &[OpRef],
        args: Vec<Arg>,
        target: &Target,
        manner: Manner,
    ) -> Result<Arg> {
        let mut args = self.bind(args)?;
        if ops.is_empty() && manner.is_direct {
            let outer = module.unit_mut(UnitId::OUTER);
            outer.missed(outer.root(), || {
                format!("`{}` did nothing: its handle is empty", self.name)
            });
        }
        for arg in &mut args {
            arg.visit_handles(&mut |ops| -> Result<()> {
                ops.sort_by_key(|op| op.unit);
                Ok(())
            })?;
        }
        let (parameters, unit) = (self.parameters, UnitId::OUTER);
        let site = Site { parameters, args: &args, target, manner, unit, index: 0, count: 1 };
        let remarked =
            |run: OnOp| move |ir: &mut Ir, op, site: &Site| self.on_op(run, ir, op, site);
        match self.action {
            Action::EachOp(run) => on_each(module, ops, remarked(run), site, false),
            Action::EachRoot(run) => {
                on_each(module, &roots(module, ops), remarked(run), site, true)
            }
            Action::WholeModule(run) => run(module, ops, &site).inspect(|outcome| {
                if manner.is_direct && *outcome == Arg::Bool(false) {
                    ops.iter().for_each(|at| self.say_idle(module.unit_mut(at.unit), at.op));
                }
            }),
        }
    }

    fn on_op(&self, run: OnOp, ir: &mut Ir, op: Op, site: &Site) -> Result<Made> {
        let (Some(others), [Arg::Map(given), rest @ ..]) = (self.by_loop, site.args) else {
            return self.remarked(run, ir, op, site);
        };
        let args = [&[sizes_in_order(ir, op, given, others)?], rest].concat();
        self.remarked(run, ir, op, &Site { args: &args, ..*site })
    }

    /// Runs the verb on one op, and tells a listener that it did, or why it had nothing to do.
    fn remarked(&self, run: OnOp, ir: &mut Ir, op: Op, site: &Site) -> Result<Made> {
        // What the library does to whole functions says nothing about any op.
        if !ir.is_listening() || op == ir.root() && !site.manner.is_direct {
            return run(ir, op, site);
        }
        let (mark, remarks) = (ir.begin(), ir.remarks().len());
        let subject = crate::script::names::subject(ir, op);
        let made = run(ir, op, site);
        if !ir.edits_since(mark).is_empty() {
            let text = format!("{subject}{}", self.spelt_with(ir, site));
            ir.remark(op, || text);
        } else if site.manner.is_direct && ir.remarks().len() == remarks {
            self.say_idle(ir, op);
        }
        ir.commit(mark);
        made
    }

    fn say_idle(&self, ir: &mut Ir, op: Op) {
        ir.missed(op, || format!("`{}` did nothing: {}", self.name, self.idle));
    }

    /// `tile([4, 8], fuse: true)`, or `fuse_into(%12)`.
    fn spelt_with(&self, ir: &Ir, site: &Site) -> String {
        let given = self.parameters.iter().zip(site.args).enumerate();
        let spelt = given.filter_map(|(position, (parameter, arg))| match arg {
            Arg::Nothing => None,
            Arg::Ops(ops) => {
                ops.iter().find(|at| at.unit == site.unit).map(|at| ir.origin(at.op).label())
            }
            _ if position == 0 && !matches!(arg, Arg::Bool(_)) => Some(arg.describe()),
            _ => Some(format!("{}: {}", parameter.name, arg.describe())),
        });
        format!("{}({})", self.name, spelt.collect::<Vec<_>>().join(", "))
    }
}

/// `ops`, with the functions inside each op of the outer arena. Such an op stays only if it also
/// holds code of its own.
pub(in crate::script) fn roots(module: &Module, ops: &[OpRef]) -> Vec<OpRef> {
    let outer = module.outer();
    let mut roots = vec![];
    for &at in ops {
        if at.unit != UnitId::OUTER {
            roots.push(at);
            continue;
        }
        roots.extend(module.functions_in(at).into_iter().map(|unit| module.root_of(unit)));
        if outer.descendants(at.op).any(|op| !outer.results(op).is_empty()) {
            roots.push(at);
        }
    }
    roots
}

/// Checks what a step has done to one arena since `mark`.
pub(in crate::script) fn verify_edits(ir: &Ir, mark: Mark) -> Result<()> {
    verify::touched(ir, mark).map_err(|error| error.context("the result is invalid").internal())
}

fn on_each(
    module: &mut Module,
    ops: &[OpRef],
    run: impl Fn(&mut Ir, Op, &Site) -> Result<Made> + Sync,
    site: Site,
    skip_gone: bool,
) -> Result<Arg> {
    let mut by_unit: BTreeMap<UnitId, Vec<(usize, Op)>> = BTreeMap::new();
    for (position, at) in ops.iter().enumerate() {
        by_unit.entry(at.unit).or_default().push((position, at.op));
    }
    let units: Vec<UnitId> = by_unit.keys().copied().collect();
    let on_unit = |unit, ir: &mut Ir| -> Result<Vec<_>> {
        let (here, mut made) = (&by_unit[&unit], vec![]);
        for (index, &(position, op)) in here.iter().enumerate() {
            let live = ir.follow(op);
            if live.is_empty() && !skip_gone {
                let message = "working on an earlier op of the handle removed this one";
                return Err(ir
                    .error(op, message)
                    .help("take the inner ops first, or one at a time"));
            }
            let site = Site { unit, index, count: here.len(), ..site };
            for op in live {
                if !ir.is_erased(op) {
                    made.push((position, unit, run(ir, op, &site)?));
                }
            }
        }
        Ok(made)
    };
    // Each function is verified at once, while it is in the cache.
    let outcomes = module.for_units(&units, |unit, ir| {
        let mark = ir.begin();
        let made = on_unit(unit, ir).and_then(|made| match site.manner.verifies {
            true => verify_edits(ir, mark).map(|()| made),
            false => Ok(made),
        });
        ir.commit(mark);
        made
    });
    let mut all = vec![];
    for outcome in outcomes {
        all.extend(outcome?);
    }
    all.sort_by_key(|(position, ..)| *position);
    let mut result = Arg::Nothing;
    all.into_iter().for_each(|(_, unit, made)| result.absorb(unit, made));
    Ok(result)
}
