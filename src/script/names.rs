//! Finding ops by the names that the payload's text gives them, and saying things about them.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use wildmatch::WildMatch;

use super::Handle;
use super::handle::not_found;
use crate::diagnostic::{Origin, Result};
use crate::ir::{Ir, Module, Op, OpRef, Traits, UnitId};

/// A name in which `*` matches any text. The `%` of a value's name may be left out.
struct NamePattern(WildMatch);

impl NamePattern {
    fn new(text: &str) -> Self {
        Self(WildMatch::new(text))
    }

    fn fits(&self, origin: &Origin) -> bool {
        let fits = |name: &String| self.0.matches(name) || self.0.matches(bare(name));
        origin.names().iter().any(fits)
    }
}

fn bare(name: &str) -> &str {
    name.strip_prefix('%').unwrap_or(name)
}

/// The live ops of one arena that stand for the written ops whose names fit.
///
/// A name goes where a handle would. If a transform has left no heir, as when a loop takes the
/// place of an op, it goes to the outermost work that was built from the op.
fn bearers(ir: &Ir, pattern: &NamePattern) -> FxHashSet<Op> {
    let (mut fits, mut found, mut inherited) =
        (FxHashMap::default(), FxHashSet::default(), FxHashSet::default());
    for op in ir.written_ops() {
        if *fits.entry(ir.location(op)).or_insert_with(|| pattern.fits(&ir.origin(op))) {
            let heirs = ir.follow(op);
            inherited.extend(heirs.first().map(|_| ir.location(op)));
            found.extend(heirs);
        }
    }
    let is_orphan = |op: Op| {
        let location = ir.location(op);
        fits.get(&location) == Some(&true)
            && !inherited.contains(&location)
            && ir.parent(op).is_some_and(|parent| ir.location(parent) != location)
            && (ir.has(op, Traits::LOOP) || ir.accesses(op).any(|(_, access)| !access.is_empty()))
    };
    found.extend(ir.descendants(ir.root()).filter(|&op| is_orphan(op)));
    found
}

/// What starts a remark on `op`. It is listed under the written op that it was built for, so if
/// it is not what has become of that one, this says what it is.
pub(super) fn subject(ir: &Ir, op: Op) -> String {
    let mut written = ir.written_ops().filter(|&it| ir.location(it) == ir.location(op));
    match ir.is_erased(op) || op == ir.root() || written.any(|it| ir.follow(it).contains(&op)) {
        true => String::new(),
        false => format!("its {}: ", ir.name(op)),
    }
}

fn within(module: &Module, roots: &[OpRef]) -> Vec<OpRef> {
    roots.iter().flat_map(|&root| module.descendants(root)).collect()
}

impl Handle {
    /// Like [`named`](Self::named), but the result may be empty.
    pub fn find_named(&self, pattern: &str) -> Result<Self> {
        let pattern = NamePattern::new(pattern);
        self.look(|module, roots| {
            let mut by_unit: FxHashMap<UnitId, _> = FxHashMap::default();
            self.distinct(within(module, roots).into_iter().filter(|at| {
                let search = || bearers(module.unit(at.unit), &pattern);
                by_unit.entry(at.unit).or_insert_with(search).contains(&at.op)
            }))
        })
    }

    /// The ops at or in this handle's that have the name `pattern`, in which `*` matches any text.
    /// A name comes from `loc("name")`, a result `%name` or a loop's `%name`, and follows its op
    /// through every verb. Finding none is an error.
    pub fn named(&self, pattern: &str) -> Result<Self> {
        let found = self.find_named(pattern)?;
        if !found.is_empty() {
            return Ok(found);
        }
        self.look(|module, roots| {
            let names = |at: &OpRef| module.unit(at.unit).origin(at.op).names();
            let names: Vec<String> = within(module, roots).iter().flat_map(names).collect();
            let present: BTreeSet<&str> = names.iter().map(|name| bare(name)).collect();
            Err(not_found("op named", bare(pattern), &present))
        })?
    }

    /// The op of the payload's text that this one was made from.
    pub fn origin(&self) -> Result<Origin> {
        self.ask(|ir, op| ir.origin(op))
    }

    /// The name of each loop of a structured op, or of a loop and those nested in it.
    pub fn loop_names(&self) -> Result<Vec<String>> {
        self.ask(super::verbs::loop_names)
    }

    /// Whether remarks are kept.
    pub fn is_explained(&self) -> bool {
        self.payload.borrow().module.outer().is_listening()
    }

    /// Says what was decided for each op, also one that is gone, if remarks are kept.
    pub fn remark(&self, text: &str) {
        self.for_each_found(|ir, op| {
            let text = subject(ir, op) + text;
            ir.remark(op, || text);
        });
    }

    /// The same for something that was not done.
    pub fn missed(&self, text: &str) {
        self.for_each_found(|ir, op| ir.missed(op, || text.into()));
    }

    fn for_each_found(&self, say: impl Fn(&mut Ir, Op)) {
        if self.is_explained() {
            let module = &mut self.payload.borrow_mut().module;
            self.ops.iter().for_each(|at| say(module.unit_mut(at.unit), at.op));
        }
    }
}
