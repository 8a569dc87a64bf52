//! Handles: ordered lists of ops that follow those ops through rewrites.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Payload;
use super::verbs::Arg;
use crate::diagnostic::{Error, Result};
use crate::dialects::machine;
use crate::ir::{Ir, Module, Op, OpRef, Traits};
use crate::syntax;

/// How many names a failed search lists.
const NAMES_SHOWN: usize = 12;

pub type Shared = Rc<RefCell<Payload>>;

/// An ordered list of ops of one module. A verb on a handle applies to each op in it.
///
/// Clones are cheap, and all handles into a module see its changes.
#[derive(Clone)]
pub struct Handle {
    pub(crate) payload: Shared,
    /// As they were found: some may have been replaced or removed since.
    pub(super) ops: Rc<[OpRef]>,
}

/// What a verb returned.
pub struct Outcome {
    pub(super) receiver: Handle,
    pub(super) result: Arg,
}

impl Outcome {
    /// The ops that the verb made, or else those that it was applied to.
    pub fn op(&self) -> Handle {
        let named = [self.result.field("op"), &self.result].map(|arg| self.receiver.named_by(arg));
        named.into_iter().flatten().next().unwrap_or_else(|| self.receiver.clone())
    }

    /// The loops that the verb made, outermost first.
    pub fn loops(&self) -> Vec<Handle> {
        let loops = self.result.field("loops").items().iter();
        loops.filter_map(|item| self.receiver.named_by(item)).collect()
    }

    /// Another handle of the result, by the name that the verb's help gives.
    pub fn field(&self, name: &str) -> Option<Handle> {
        self.receiver.named_by(self.result.field(name))
    }

    /// False if the verb reports that it had nothing to do.
    pub fn changed(&self) -> bool {
        self.result != Arg::Bool(false)
    }
}

impl Handle {
    pub(crate) fn root(payload: Payload) -> Self {
        let ops = [payload.module.root()].into();
        Self { payload: Rc::new(RefCell::new(payload)), ops }
    }

    /// Other ops of the same module.
    pub(crate) fn with(&self, ops: impl IntoIterator<Item = OpRef>) -> Self {
        Self { payload: self.payload.clone(), ops: ops.into_iter().collect() }
    }

    /// The handle that `arg`, an argument of a host's verb, holds.
    pub fn named_by(&self, arg: &Arg) -> Option<Self> {
        if let Arg::Ops(ops) = arg { Some(self.with(ops.iter().copied())) } else { None }
    }

    pub(super) fn same_module(&self, other: &Shared) -> Result<()> {
        match Rc::ptr_eq(&self.payload, other) {
            true => Ok(()),
            false => Err(Error::new("these belong to different modules").fault()),
        }
    }

    /// Shows `look` the ops that the handle names now.
    pub(crate) fn look<T>(&self, look: impl FnOnce(&Module, &[OpRef]) -> T) -> Result<T> {
        let payload = self.payload.borrow();
        Ok(look(&payload.module, &payload.live(&self.ops)?))
    }

    pub(super) fn only(&self) -> Result<OpRef> {
        self.look(|_, ops| match *ops {
            [only] => Ok(only),
            [] => Err(Error::new("this needs one op, but the handle is empty")),
            _ => Err(Error::new(format!("this needs one op, but the handle has {}", ops.len()))
                .help("pick one with `handle[0]`, or loop with `for op in handle`")),
        })?
    }

    /// Asks `question` of the handle's one op.
    pub(super) fn ask<T>(&self, question: impl FnOnce(&Ir, Op) -> T) -> Result<T> {
        let at = self.only()?;
        Ok(question(self.payload.borrow().module.unit(at.unit), at.op))
    }

    /// Its ops as rewrites have left them. One that is gone keeps its place, so that a loop over
    /// positions may remove the ops that it has passed.
    fn current(&self) -> Rc<[OpRef]> {
        let module = &self.payload.borrow().module;
        let is_erased = |at: &OpRef| module.unit(at.unit).is_erased(at.op);
        if !self.ops.iter().any(is_erased) {
            return self.ops.clone();
        }
        let heirs = |&at: &OpRef| {
            Some(module.follow(at)).filter(|heirs| !heirs.is_empty()).unwrap_or(vec![at])
        };
        self.ops.iter().flat_map(heirs).collect()
    }

    /// The number of ops. It grows when a verb such as `unroll` copies them.
    pub fn len(&self) -> usize {
        self.current().len()
    }

    /// Whether it names no op.
    pub fn is_empty(&self) -> bool {
        self.ops.is_empty()
    }

    /// The op at `index`, as a handle of its own.
    pub fn get(&self, index: usize) -> Option<Self> {
        self.current().get(index).map(|&op| self.with([op]))
    }

    /// Each op as a handle of its own.
    pub fn iter(&self) -> std::vec::IntoIter<Self> {
        self.current().iter().map(|&op| self.with([op])).collect::<Vec<_>>().into_iter()
    }

    /// Whether none of its ops is gone.
    pub fn is_live(&self) -> bool {
        let payload = self.payload.borrow();
        self.ops.iter().all(|&op| !payload.module.follow(op).is_empty())
    }

    /// The ops that stand for the handle's now, less those that are gone.
    pub fn live(&self) -> Self {
        let payload = self.payload.borrow();
        self.with(self.ops.iter().flat_map(|&op| payload.module.follow(op)))
    }

    /// The ops of `parts` in order, each once.
    pub fn join(&self, parts: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut ops = self.look(|_, ops| ops.to_vec())?;
        for part in parts {
            self.same_module(&part.payload)?;
            part.look(|_, more| ops.extend(more))?;
        }
        Ok(self.distinct(ops))
    }

    pub(super) fn distinct(&self, ops: impl IntoIterator<Item = OpRef>) -> Self {
        let mut seen = FxHashSet::default();
        self.with(ops.into_iter().filter(|&op| seen.insert(op)))
    }

    /// The ops that `other` does not name.
    pub fn without(&self, other: &Self) -> Result<Self> {
        self.same_module(&other.payload)?;
        let dropped: FxHashSet<OpRef> = other.live().ops.iter().copied().collect();
        self.look(|_, ops| self.with(ops.iter().copied().filter(|op| !dropped.contains(op))))
    }

    /// The ops at or in this handle's that have one of `names`, in source order, outer ops first.
    /// A name may end in `*`.
    pub fn find_ops(&self, names: &[&str]) -> Result<Self> {
        let fits = |name: &str, wanted: &str| match wanted.strip_suffix('*') {
            Some(prefix) => name.starts_with(prefix),
            None => name == wanted,
        };
        self.look(|module, roots| {
            let all = roots.iter().flat_map(|&root| module.descendants(root));
            self.distinct(all.filter(|at| {
                names.iter().any(|wanted| fits(module.unit(at.unit).name(at.op), wanted))
            }))
        })
    }

    /// Like [`find_ops`](Self::find_ops), but finding none is an error.
    pub fn match_op(&self, name: &str) -> Result<Self> {
        self.match_any(&[name])
    }

    pub(super) fn match_any(&self, names: &[&str]) -> Result<Self> {
        let found = self.find_ops(names)?;
        if !found.is_empty() {
            return Ok(found);
        }
        self.look(|module, roots| {
            let all = roots.iter().flat_map(|&root| module.descendants(root));
            let present = all.map(|at| module.unit(at.unit).name(at.op)).collect();
            Err(not_found("op", &names.join("` or `"), &present))
        })?
    }

    /// The functions called `name` at or in this handle's ops. Finding none is an error.
    pub fn match_function(&self, name: &str) -> Result<Self> {
        let name = name.strip_prefix('@').unwrap_or(name);
        self.functions()?.look(|module, all| {
            let named = all.iter().copied().filter(|&at| module.symbol_name(at) == Some(name));
            let found = self.with(named);
            let present = || all.iter().filter_map(|&at| module.symbol_name(at)).collect();
            if found.is_empty() { Err(not_found("function", name, &present())) } else { Ok(found) }
        })?
    }

    /// The functions at or in this handle's ops.
    pub fn functions(&self) -> Result<Self> {
        self.look(|module, roots| {
            let units = roots.iter().flat_map(|&root| module.functions_in(root));
            let found = units.map(|unit| module.root_of(unit));
            self.distinct(found.filter(|at| module.unit(at.unit).has(at.op, Traits::FUNCTION)))
        })
    }

    /// Those of its [`functions`](Self::functions) that the finishing script has yet to run on.
    pub fn unfinished(&self) -> Result<Self> {
        let is_unfinished =
            |module: &Module, at: &OpRef| !machine::is_finished(module.unit(at.unit));
        self.functions()?.look(|module, all| {
            self.with(all.iter().copied().filter(|at| is_unfinished(module, at)))
        })
    }

    /// Applies the built-in verb `name`. It is right, or it refuses and changes nothing.
    pub fn apply(&self, name: &str, args: impl IntoIterator<Item = Arg>) -> Result<Outcome> {
        let mut payload = self.payload.borrow_mut();
        let line = payload.line.clone();
        let result = payload.apply(name, &self.ops, args.into_iter().collect(), line.as_ref())?;
        Ok(Outcome { receiver: self.clone(), result })
    }

    /// Runs `steps`, and undoes all that they did to this module if they fail.
    pub fn transaction<T, E>(&self, steps: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.payload.borrow_mut().module.begin();
        let outcome = steps();
        self.payload.borrow_mut().close(outcome.is_ok());
        outcome
    }

    /// The ops as MLIR text.
    pub fn text(&self) -> Result<String> {
        let print = |module: &Module, at: OpRef| syntax::print_op(module, at, syntax::Form::Custom);
        self.look(|module, ops| {
            let texts = ops.iter().map(|&at| print(module, at).trim_end().to_owned());
            texts.collect::<Vec<_>>().join("\n")
        })
    }
}

pub(super) fn not_found(what: &str, name: &str, present: &BTreeSet<&str>) -> Error {
    let error = Error::new(format!("there is no {what} `{name}` here"));
    let mut nearest: Vec<&str> = present.iter().copied().collect();
    nearest.sort_by_key(|it| (!it.contains(name), strsim::damerau_levenshtein(name, it)));
    let more = if nearest.len() > NAMES_SHOWN { ", ..." } else { "" };
    nearest.truncate(NAMES_SHOWN);
    let error = error.suggest(name, present.iter().copied());
    match nearest.is_empty() {
        true => error,
        false => error.help(format!("present, nearest first: {}{more}", nearest.join(", "))),
    }
}

/// Handles are equal if they name the same ops now, in the same order.
impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        let same_now = || self.is_live() && other.is_live() && self.live().ops == other.live().ops;
        Rc::ptr_eq(&self.payload, &other.payload) && (self.ops == other.ops || same_now())
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let payload = self.payload.borrow();
        f.debug_list()
            .entries(self.ops.iter().map(|at| payload.module.unit(at.unit).name(at.op)))
            .finish()
    }
}

impl From<&Handle> for Arg {
    fn from(handle: &Handle) -> Self {
        Self::Ops(handle.ops.to_vec())
    }
}

impl IntoIterator for Handle {
    type Item = Self;
    type IntoIter = std::vec::IntoIter<Self>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
