//! Named rewrites, and sets of them indexed by the op that they start from.

use rustc_hash::FxHashMap;

use crate::diagnostic::Result;
use crate::ir::{Builder, Op, OpDef};

/// The ops that a rewrite is tried on.
#[derive(Clone, Copy)]
pub enum Root {
    Op(&'static OpDef),
    /// Every kind of op that passes the test, which usually asks for a trait or an interface.
    Where(fn(&OpDef) -> bool),
}

impl Root {
    fn accepts(self, def: &OpDef) -> bool {
        match self {
            Self::Op(root) => root == def,
            Self::Where(test) => test(def),
        }
    }
}

/// What the driver runs: a built-in [`Pattern`], or one from a script or a host.
pub trait Rewrite {
    fn name(&self) -> &str;
    fn root(&self) -> Root;
    /// Gets a builder just before `op`, and says whether it matched. The driver undoes whatever a
    /// rewrite that did not match has built.
    fn apply(&self, b: &mut Builder, op: Op) -> Result<bool>;
}

/// A built-in rewrite. `None` means no match, so that each precondition is one `?`.
pub struct Pattern {
    pub name: &'static str,
    pub root: Root,
    pub rewrite: fn(&mut Builder, Op) -> Option<()>,
}

impl Pattern {
    pub const fn on(
        root: &'static OpDef,
        name: &'static str,
        rewrite: fn(&mut Builder, Op) -> Option<()>,
    ) -> Self {
        Self { name, root: Root::Op(root), rewrite }
    }

    pub const fn on_any(
        test: fn(&OpDef) -> bool,
        name: &'static str,
        rewrite: fn(&mut Builder, Op) -> Option<()>,
    ) -> Self {
        Self { name, root: Root::Where(test), rewrite }
    }
}

impl Rewrite for Pattern {
    fn name(&self) -> &str {
        self.name
    }

    fn root(&self) -> Root {
        self.root
    }

    fn apply(&self, b: &mut Builder, op: Op) -> Result<bool> {
        Ok((self.rewrite)(b, op).is_some())
    }
}

/// Rewrites in order of priority. Build one once: a set of [`Pattern`]s can be a `static`.
pub struct PatternSet<'a, R: ?Sized = Pattern> {
    all: Vec<&'a R>,
    by_op: FxHashMap<&'static OpDef, Vec<&'a R>>,
}

impl<'a, R: Rewrite + ?Sized> PatternSet<'a, R> {
    pub fn new(rewrites: impl IntoIterator<Item = &'a R>) -> Self {
        let all: Vec<&R> = rewrites.into_iter().collect();
        let rooted_at = |def| all.iter().copied().filter(|r| r.root().accepts(def)).collect();
        let by_op = crate::dialects::ops().map(|def| (def, rooted_at(def))).collect();
        Self { all, by_op }
    }

    pub fn for_op(&self, def: &'static OpDef) -> impl Iterator<Item = &'a R> {
        let known = self.by_op.get(def);
        let candidates = known.unwrap_or(&self.all).iter().copied();
        candidates.filter(move |rewrite| known.is_some() || rewrite.root().accepts(def))
    }
}
