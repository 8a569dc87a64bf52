//! A function's *guard*: another function of the same arguments, which fails unless a call of the
//! first stays inside its tensors. Code behind a guard needs no check of single accesses, however it
//! has been scheduled since.
//!
//! One pass over a function of tensor ops in a straight line builds it. For each op the guard
//!
//! 1. asserts what the op demands of sizes ([`sizes`]) and of computed indices ([`indices`]),
//! 2. works out the sizes of its results, and
//! 3. repeats the op if that is sure to give the same bits as under any schedule ([`exact`]).
//!
//! What no assertion needs is then erased, so that little but arithmetic on sizes and indices is
//! left. An op runs only after the assertions that make it safe, so the guard needs no checks
//! either. There is no guard if a size or an index comes from an op that is not repeated.

mod exact;
mod indices;
mod sizes;

use rustc_hash::{FxHashMap, FxHashSet};

use super::excerpt::Excerpt;
use super::structured::decompose;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::func::{self, Func};
use crate::dialects::linalg::{Index, Pack, Unpack};
use crate::dialects::{cf, machine, shaped, tensor};
use crate::ir::{
    Attr, Attrs, Builder, Dense, Ir, Mixed, Mixeds, Module, Op, OpSpec, Point, Traits,
};
use crate::ir::{Type, UnitId, Value, ValueMap};
use crate::rewrite::erase_dead;

const NAME: &str = "lanecraft.guard";

/// A private function that reads its arguments and gives nothing.
pub struct Guard(Ir);

struct Writer<'i> {
    ir: &'i Ir,
    guard: Ir,
    /// The op of `ir` that is being looked at.
    op: Op,
    /// The guard's own copy of each value that it repeats.
    copies: ValueMap,
    sizes: FxHashMap<Value, Mixeds>,
    /// What has been asserted, so that equal layers add nothing.
    compared: FxHashSet<(CmpIPredicate, Mixed, Mixed)>,
    limited: FxHashSet<Mixeds>,
}

impl Guard {
    /// That of the function `unit`, if it can have one.
    pub fn of(module: &Module, unit: UnitId) -> Option<Self> {
        let mut ir = module.unit(unit).clone();
        let (root, body) = (ir.root(), ir.body(ir.root()));
        let is_dynamic =
            |&value: &Value| ir.ty(value).is_tensor() && !ir.ty(value).has_static_shape();
        // Decomposing these would lose what they demand.
        let is_relayout = |&op: &Op| ir.is::<Pack>(op) || ir.is::<Unpack>(op);
        let mut relaid = ir.descendants(root).filter(is_relayout).flat_map(|op| ir.operands(op));
        if ir.blocks(ir.regions(root)[0]).len() > 1 || relaid.any(is_dynamic) {
            return None;
        }
        drop(relaid);
        decompose(&mut ir, root).ok()?;
        let mut writer = Writer::new(&ir)?;
        ir.body_ops(body).into_iter().try_for_each(|op| writer.add(op))?;
        let mut guard = Self(writer.guard);
        erase_dead(&mut guard.0, root);
        (!exact::may_drop_poison(&guard.0)).then_some(())?;
        exact::forbid_poison(&mut guard.0);
        guard.hold_constants(module).map(|()| guard)
    }

    /// The module that it goes into may have dropped these resources.
    fn hold_constants(&mut self, module: &Module) -> Option<()> {
        for op in self.0.find::<arith::Constant>(self.0.root()) {
            if let value @ Attr::Resource(_, ty) = op.value(&self.0) {
                let dense = Dense::from_bytes(ty, module.elements(&value)?.to_vec());
                self.0.set_attr(op, "value", Attr::from(dense));
            }
        }
        Some(())
    }

    /// Whether it computes an index from floats, which `fastmath` flags could then change.
    pub fn rests_on_floats(&self) -> bool {
        let ir = &self.0;
        let is_float = |&value: &Value| ir.ty(value).element().is_float();
        let is_on_sizes = |op| ir.attr(op, machine::GUARD).is_some() || ir.is::<shaped::Dim>(op);
        ir.descendants(ir.root()).any(|op| !is_on_sizes(op) && ir.operands(op).iter().any(is_float))
    }

    /// Has the function `unit` call the guard first. Says whether it still takes the same arguments.
    pub fn install(self, module: &mut Module, unit: UnitId) -> bool {
        let (guard, ir) = (self.0, module.unit(unit));
        let is_taken = module.symbols().lookup(module, module.root_of(unit), NAME).is_some();
        if is_taken || Func(ir.root()).inputs(ir) != Func(guard.root()).inputs(&guard) {
            return false;
        }
        if guard.descendants(guard.root()).any(|op| guard.is::<cf::Assert>(op)) {
            module.add_function(guard, Point::Before(module.link(unit)));
            let ir = module.unit_mut(unit);
            let (body, call) = (ir.body(ir.root()), OpSpec::new(func::Call::DEF));
            let call = call.operands(ir.arguments(body)).attr("callee", Attr::symbol(NAME));
            ir.at(ir.start_of(body)).op(call);
        }
        true
    }
}

/// Whether a guard can reason about a value of type `ty`.
fn is_plain(ty: Type) -> bool {
    ty.is_scalar() || ty.is_tensor() && ty.is_ranked() && ty.element().is_scalar()
}

impl<'i> Writer<'i> {
    fn new(ir: &'i Ir) -> Option<Self> {
        let arguments = ir.arguments(ir.body(ir.root()));
        let empty = Excerpt { inputs: arguments.into(), ops: vec![], outputs: vec![] };
        let mut guard = empty.to_function(ir, NAME);
        let (root, mut read_only) = (guard.root(), Attrs::default());
        read_only.set("bufferization.writable", Attr::bool(false));
        let read_only = arguments.iter().map(|_| Attr::Dictionary(read_only.clone().into()));
        guard.set_attr(root, "arg_attrs", Attr::array(read_only));
        guard.set_attr(root, "sym_visibility", Attr::string("private"));
        guard.set_attr(root, "no_inline", Attr::Unit);
        let (copies, sizes, compared, limited) = Default::default();
        let mut writer = Self { ir, guard, op: ir.root(), copies, sizes, compared, limited };
        writer.copies.insert_all(arguments, writer.guard.arguments(writer.guard.body(root)));
        for &argument in arguments {
            let copy = writer.copy(argument).filter(|_| is_plain(ir.ty(argument)))?;
            let sizes = shaped::dims(&mut writer.builder(), copy);
            writer.define(argument, sizes)?;
        }
        Some(writer)
    }

    fn builder(&mut self) -> Builder<'_> {
        let point = Point::Before(self.guard.terminator(self.guard.body(self.guard.root())));
        Builder { ir: &mut self.guard, point, location: self.ir.location(self.op) }
    }

    fn copy(&self, value: Value) -> Option<Value> {
        self.copies.contains(value).then(|| self.copies.get(value))
    }

    fn add(&mut self, op: Op) -> Option<()> {
        let ir = self.ir;
        self.op = op;
        let values = ir.descendants(op).flat_map(|op| ir.operands(op).iter().chain(ir.results(op)));
        values.into_iter().all(|&value| is_plain(ir.ty(value))).then_some(())?;
        ir.descendants(op).skip(1).all(|inner| self.is_harmless_inside(inner)).then_some(())?;
        if let Some(size) = ir.cast::<shaped::Dim>(op) {
            let size = self.sizes[&size.source(ir)][size.constant_dim(ir)?];
            let size = arith::value_of(&mut self.builder(), size);
            self.copies.insert(ir.result(op), size);
            return Some(());
        }
        self.check_sizes()?;
        self.check_indices()?;
        self.repeat();
        Some(())
    }

    /// Whether `inner`, in the body of the op, is safe once the op's indices have been checked.
    fn is_harmless_inside(&self, inner: Op) -> bool {
        let ir = self.ir;
        let is_size = ir.cast::<shaped::Dim>(inner).is_some_and(|it| it.constant_dim(ir).is_some());
        let is_known = is_size
            || ir.is::<Index>(inner)
            || ir.is::<tensor::Extract>(inner)
            || self.is_harmless(inner);
        is_known
            && ir.regions(inner).is_empty()
            && ir.results(inner).iter().all(|&it| ir.ty(it).is_scalar())
    }

    /// Whether `op` touches no memory, and can fail only where native code tests for that. Such a
    /// test of a divisor holds only if that is defined.
    fn is_harmless(&self, op: Op) -> bool {
        let ir = self.ir;
        let is_defined = |&divisor: &Value| {
            self.copies.contains(divisor)
                || ir.constant(divisor).is_some_and(|it| it.splat_bits().is_some())
        };
        ir.has(op, Traits::PURE)
            || ir.has(op, Traits::TERMINATOR)
            || ir.is::<cf::Assert>(op)
            || ir.has(op, Traits::ELEMENTWISE) && ir.operands(op).last().is_some_and(is_defined)
    }

    /// Makes the guard fail at the op unless `holds`. `fault` follows the op's name.
    fn demand(&mut self, holds: Value, op: Op, fault: &str) {
        let (message, location) = (format!("`{}` {fault}", self.ir.name(op)), self.ir.location(op));
        assert_that(&mut Builder { location, ..self.builder() }, holds, &message);
    }
}

fn assert_that(b: &mut Builder, holds: Value, message: &str) {
    let assertion = cf::Assert::build(b, holds, Attr::string(message));
    b.set_attr(assertion, machine::GUARD, Attr::Unit);
}
