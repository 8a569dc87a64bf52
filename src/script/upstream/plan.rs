//! A step as calls of verbs. The interpreter runs these and the converter prints them, so the two
//! cannot disagree.

use super::step::Step;
use crate::ir::{Mixed, Value};
use crate::script::verbs::Arg;

/// A receiver, an argument or a result of a call.
#[derive(Clone)]
pub enum Term {
    Literal(Arg),
    /// The ops that a handle of the schedule names.
    Handle(Value),
    /// The entry of a parameter, or the result of the op of a handle, that goes with the target op.
    Size(Value),
    /// All entries of a parameter, or the results of all ops of a handle.
    Sizes(Value),
    List(Vec<Term>),
    /// Arguments by name.
    Named(Vec<(&'static str, Term)>),
    /// What the call at this position returned.
    Made(usize),
    Field(Box<Term>, &'static str),
    Item(Box<Term>, usize),
    /// One handle with the ops of a list of handles.
    Joined(Box<Term>),
    /// The ops of a handle, each once, in the opposite of program order.
    LastFirst(Box<Term>),
    /// The results of the ops of a handle.
    Results(Box<Term>),
    /// The ops whose results or arguments the values of the step's target are.
    Owners(Value),
    /// The ops of a kind at or in some others.
    Found(Box<Term>, Kind),
}

#[derive(Clone)]
pub enum Kind {
    Structured,
    /// The structured ops that MLIR vectorizes unasked: of constant size, and with no sliding
    /// window but that of a named 1-D convolution or pooling.
    Static,
    /// The loops that hold no other.
    InnermostLoop,
    /// Those of them whose trips may run in another order.
    InnermostFreeLoop,
    /// The `affine.for` loops that no other holds.
    OutermostLoop,
    /// Those of them that start a perfect nest of just this depth.
    Band(usize),
    /// The function with this name, which must exist.
    Function(String),
    /// Ops with this name.
    Named(&'static str),
}

impl Term {
    pub fn field(&self, name: &'static str) -> Self {
        Self::Field(self.clone().into(), name)
    }

    pub fn item(&self, index: usize) -> Self {
        Self::Item(self.clone().into(), index)
    }

    /// The first `count` items of a list.
    pub fn items(&self, count: usize) -> impl Iterator<Item = Self> {
        (0..count).map(|index| self.item(index))
    }

    pub fn joined(self) -> Self {
        Self::Joined(self.into())
    }

    pub fn find(self, kind: Kind) -> Self {
        Self::Found(self.into(), kind)
    }

    /// A handle with no ops.
    pub fn none() -> Self {
        Self::List(vec![]).joined()
    }

    /// The arguments by name that are given.
    pub fn named<const N: usize>(entries: [(&'static str, Option<Term>); N]) -> Self {
        Self::Named(entries.into_iter().filter_map(|(name, term)| Some((name, term?))).collect())
    }

    /// Whether `test` holds for this term or any part of it.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(items) => items.iter().any(|item| item.any(test)),
                Self::Named(entries) => entries.iter().any(|entry| entry.1.any(test)),
                Self::Field(whole, _)
                | Self::Item(whole, _)
                | Self::Joined(whole)
                | Self::Results(whole)
                | Self::LastFirst(whole)
                | Self::Found(whole, _) => whole.any(test),
                _ => false,
            }
    }
}

macro_rules! literals {
    ($($ty:ty),*) => {$(
        impl From<$ty> for Term {
            fn from(value: $ty) -> Self {
                Self::Literal(value.into())
            }
        }
    )*};
}

literals!(bool, i64, &str);

impl From<Mixed> for Term {
    fn from(size: Mixed) -> Self {
        match size {
            Mixed::Static(known) => known.into(),
            Mixed::Dynamic(handle) => Self::Size(handle),
        }
    }
}

/// A list of numbers, sizes or names.
pub fn list<T: Into<Term>>(items: impl IntoIterator<Item = T>) -> Term {
    Term::List(items.into_iter().map(Into::into).collect())
}

pub struct Call {
    pub receiver: Term,
    pub verb: &'static str,
    pub args: Vec<Term>,
    /// Whether an op that the verb refuses is left as it is, with no failure.
    pub where_possible: bool,
}

/// A step that only lowers toward LLVM, which is left to the code generator.
pub struct Deferred {
    pub name: String,
    /// How the names of the ops that it would change begin.
    pub ops: &'static [&'static str],
}

pub struct Plan<'a> {
    pub step: Step<'a>,
    pub calls: Vec<Call>,
    pub results: Vec<Term>,
    pub deferred: Vec<Deferred>,
    /// Whether the target handle may not be used again.
    pub consumes: bool,
    /// Whether the results are numbers or payload values, worked out for each op by itself.
    pub gives_sizes: bool,
    /// Whether the sets that only lower vector ops are left to code generation.
    pub defers_lowering: bool,
}

impl<'a> Plan<'a> {
    pub fn new(step: Step<'a>, consumes: bool, defers_lowering: bool) -> Self {
        Self {
            step,
            calls: vec![],
            results: vec![],
            deferred: vec![],
            consumes,
            gives_sizes: false,
            defers_lowering,
        }
    }

    pub fn target(&self) -> Term {
        Term::Handle(self.step.target())
    }

    /// The step's array of integers called `name`.
    pub fn integers(&self, name: &str) -> Term {
        list(self.step.integers(name))
    }

    /// The same, unless it is empty.
    pub fn given(&self, name: &str) -> Option<Term> {
        Some(self.step.integers(name)).filter(|items| !items.is_empty()).map(list)
    }

    pub fn defer(&mut self, name: &str, ops: &'static [&'static str]) {
        self.deferred.push(Deferred { name: name.into(), ops });
    }

    /// Calls `verb` on the step's target, and gives what it returns.
    pub fn call(&mut self, verb: &'static str, args: impl IntoIterator<Item = Term>) -> Term {
        self.call_on(self.target(), verb, args)
    }

    pub fn call_on(
        &mut self,
        receiver: Term,
        verb: &'static str,
        args: impl IntoIterator<Item = Term>,
    ) -> Term {
        let is_given = |arg: &Term| !matches!(arg, Term::Named(entries) if entries.is_empty());
        let args = args.into_iter().filter(is_given).collect();
        self.calls.push(Call { receiver, verb, args, where_possible: false });
        Term::Made(self.calls.len() - 1)
    }

    /// Makes the last call skip the ops that it refuses.
    pub fn where_possible(&mut self) {
        self.calls.last_mut().into_iter().for_each(|call| call.where_possible = true);
    }

    /// Whether each op of the target has arguments of its own.
    pub fn is_per_op(&self) -> bool {
        let mut args = self.calls.iter().flat_map(|call| &call.args);
        self.gives_sizes
            || args.any(|arg| arg.any(&|term| matches!(term, Term::Size(_) | Term::Made(_))))
    }
}
