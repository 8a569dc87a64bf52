//! Patterns written by scripts and hosts, run by the same driver as the built-in ones.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use super::verbs::roots;
use super::{Handle, ValueHandle};
use crate::diagnostic::{Error, Result};
use crate::dialects::interfaces::SymbolUser;
use crate::dialects::{self, verify};
use crate::ir::{
    Arity, Attr, Builder, Ir, LINK, Op, OpDef, OpRef, OpSpec, Point, Traits, Type, UnitId, Value,
    ValueMap, Values, intern,
};
use crate::rewrite::{self, PatternSet, Rewrite, Root};

type Callback<'a> = dyn Fn(&Handle, &OpBuilder) -> Result<Option<Vec<ValueHandle>>> + 'a;

/// A rewrite written outside lanecraft; see [`Handle::rewrite`].
pub struct Pattern<'a> {
    name: String,
    callback: Box<Callback<'a>>,
}

impl<'a> Pattern<'a> {
    /// A `name` with a dot is that of the ops to try; any other only labels the pattern, which is
    /// then tried on every op. `callback` gives the values that replace the op's results, or
    /// `None` for no match.
    pub fn new(
        name: &str,
        callback: impl Fn(&Handle, &OpBuilder) -> Result<Option<Vec<ValueHandle>>> + 'a,
    ) -> Self {
        Self { name: name.into(), callback: Box::new(callback) }
    }
}

/// Builds ops just before the one that a pattern is looking at.
#[derive(Clone)]
pub struct OpBuilder {
    root: Handle,
    is_open: Rc<Cell<bool>>,
    /// The stand-in whose region this builder fills, unless it builds before `root`.
    region: Option<Op>,
    /// All the stand-ins that the pattern has made.
    regions: Rc<RefCell<Vec<Op>>>,
}

/// The op that holds a region until [`OpBuilder::create_with_regions`] takes it.
const STAND_IN: &str = "lanecraft.region";

impl OpBuilder {
    /// Builds an op without regions, and verifies it. With no `result_types` they are inferred.
    pub fn create(
        &self,
        name: &str,
        operands: &[ValueHandle],
        result_types: &[Type],
        attributes: &[(&str, Attr)],
    ) -> Result<Handle> {
        self.create_with_regions(name, operands, result_types, attributes, &[])
    }

    /// The same, with `regions` from [`region`](Self::region). Any further region stays empty.
    pub fn create_with_regions(
        &self,
        name: &str,
        operands: &[ValueHandle],
        result_types: &[Type],
        attributes: &[(&str, Attr)],
        regions: &[Handle],
    ) -> Result<Handle> {
        let def = descriptor(name)?;
        let singles = def.operands.iter().filter(|group| group.arity == Arity::One).count();
        // With several groups of varying size, the first gets all operands that are to spare.
        let (mut spare, mut rest) = (operands.len().saturating_sub(singles), operands);
        let mut groups = vec![];
        for group in def.operands.iter().filter(|_| def.has_segments()) {
            let wanted = match group.arity {
                Arity::One => 1,
                Arity::Optional => usize::from(spare > 0),
                Arity::Many => spare,
            };
            spare -= if group.arity == Arity::One { 0 } else { wanted };
            groups.extend(rest.split_off(..wanted.min(rest.len())));
        }
        groups.extend((!rest.is_empty()).then_some(rest));
        self.create_grouped(def, &groups, result_types, attributes, regions)
    }

    /// Builds a region of one block with `arguments`. `fill` builds its ops, the terminator too.
    pub fn region(
        &self,
        arguments: &[Type],
        fill: impl FnOnce(&Self, Vec<ValueHandle>) -> Result<()>,
    ) -> Result<Handle> {
        let holder = self.build(|b| {
            let op = b.op(OpSpec { regions: 1, ..OpSpec::new(OpDef::foreign(STAND_IN)) });
            b.fill_region(op, 0, arguments, |_, _| Ok(op))
        })?;
        self.regions.borrow_mut().push(holder.op);
        let handle = self.root.with([holder]);
        fill(&Self { region: Some(holder.op), ..self.clone() }, handle.arguments()?)?;
        Ok(handle)
    }

    /// Builds the ops in the body of `op` again, with `arguments` for its own, and gives what it yields.
    pub fn copy_body(&self, op: &Handle, arguments: &[ValueHandle]) -> Result<Vec<ValueHandle>> {
        let (at, unit) = (op.only()?, self.root.only()?.unit);
        let own = local_values(&self.root, unit, &op.arguments()?)?;
        let (arguments, mut yielded) = (local_values(&self.root, unit, arguments)?, Values::new());
        self.build(|b| {
            let is_plain = at.unit == unit
                && b.regions(at.op).len() == 1
                && b.blocks(b.regions(at.op)[0]).len() == 1
                && !b.has(at.op, Traits::FOREIGN)
                && !b.has(at.op, Traits::NO_TERMINATOR);
            if !is_plain || b.types(&own) != b.types(&arguments) {
                return Err(Error::new(
                    "needs an op with one block, and a value for each of its arguments",
                ));
            }
            let (mut copies, body) = (ValueMap::default(), b.body(at.op));
            yielded = b.clone_body(body, &arguments, &mut copies);
            Ok(at.op)
        })?;
        let handle = |value| ValueHandle { module: self.root.with([]), unit, value };
        Ok(yielded.into_iter().map(handle).collect())
    }

    /// Runs `make` at this builder's place, and verifies what it has built.
    fn build(&self, make: impl FnOnce(&mut Builder) -> Result<Op>) -> Result<OpRef> {
        if !self.is_open.get() {
            return Err(Error::new("this builder's pattern has already returned").fault());
        }
        let (at, mut payload) = (self.root.only()?, self.root.payload.borrow_mut());
        let op = payload.module.unit_mut(at.unit).transaction(|ir| {
            let point = match self.region {
                Some(holder) if ir.is_erased(holder) => {
                    return Err(Error::new("this builder's region is already in an op").fault());
                }
                Some(holder) => Point::End(ir.body(holder)),
                None => Point::Before(at.op),
            };
            let before = |ir: &Ir| match point {
                Point::Before(op) => ir.previous(op),
                Point::End(block) => ir.last_op(block),
            };
            let last = before(ir);
            if last.is_some_and(|op| ir.has(op, Traits::TERMINATOR)) {
                return Err(ir.error(at.op, "this builder's region has its terminator already"));
            }
            let first_new = ir.op_count();
            let made = make(&mut ir.before(at.op).moved_to(point))?;
            let tops = std::iter::successors(before(ir), |&op| ir.previous(op));
            let tops = tops.take_while(|op| op.index() >= first_new);
            let mut new: Vec<Op> = tops.flat_map(|op| ir.descendants(op)).collect();
            new.retain(|&op| ir.name(op) != STAND_IN);
            if self.region.is_some() {
                verify::unplaced(ir, &new, |op| ir.name(op) == STAND_IN)?;
            } else {
                verify::ops(ir, &new)?;
            }
            Ok(made)
        })?;
        Ok(OpRef { op, ..at })
    }

    pub(super) fn create_grouped(
        &self,
        def: &'static OpDef,
        groups: &[&[ValueHandle]],
        result_types: &[Type],
        attributes: &[(&str, Attr)],
        regions: &[Handle],
    ) -> Result<Handle> {
        if !def.successors.is_empty() {
            return Err(Error::new(format!(
                "a pattern cannot build `{}`, which has successors",
                def.name
            )));
        }
        let unit = self.root.only()?.unit;
        let mut spec = OpSpec::new(def).results(result_types);
        spec.regions = spec.regions.max(regions.len());
        for group in groups {
            spec = spec.operands(&local_values(&self.root, unit, group)?);
        }
        for (name, attr) in attributes {
            spec = spec.attr(intern(name), attr.clone());
        }
        let holders = regions.iter().map(Handle::only).collect::<Result<Vec<_>>>()?;
        let built = self.build(|b| {
            let op = b.op(spec);
            for (index, holder) in holders.into_iter().enumerate() {
                let is_free = holder.unit == unit && self.regions.borrow().contains(&holder.op);
                if !is_free || b.is_erased(holder.op) || b.contains(holder.op, op) {
                    return Err(Error::new(
                        "each region must come from `b.region`, and be used once",
                    ));
                }
                b.ir.move_blocks(b.regions(holder.op)[0], b.regions(op)[index]);
                b.erase(holder.op);
            }
            Ok(op)
        });
        let checked = built.and_then(|at| {
            let Some(SymbolUser(verify)) = def.interface() else { return Ok(at) };
            let module = &mut self.root.payload.borrow_mut().module;
            let Err(why) = verify(module, &module.symbols(), at) else { return Ok(at) };
            let error = module.unit(unit).error(at.op, format!("`{}` {why}", def.name));
            module.unit_mut(unit).erase(at.op);
            Err(error)
        });
        Ok(self.root.with([checked.map_err(|error| error.context("cannot build this op"))?]))
    }
}

/// The descriptor of a known op, or of any op of another dialect.
pub(super) fn descriptor(name: &str) -> Result<&'static OpDef> {
    let dialect = name.split_once('.').map(|(dialect, _)| dialect);
    let is_foreign =
        || dialect.is_some() && dialects::ops().all(|op| Some(op.dialect()) != dialect);
    dialects::op_named(name).or_else(|| is_foreign().then(|| OpDef::foreign(name))).ok_or_else(
        || {
            let error = Error::new(format!("there is no op `{name}`")).fault();
            error.suggest(name, dialects::ops().map(|def| def.name))
        },
    )
}

/// Makes a change and checks it at once: folds and introspection may assume valid ops.
fn verified<T>(ir: &mut Ir, change: impl FnOnce(&mut Ir) -> T) -> Result<T> {
    let mark = ir.begin();
    let made = change(ir);
    let verdict = verify::touched(ir, mark);
    if verdict.is_ok() {
        ir.commit(mark)
    } else {
        ir.rollback(mark)
    }
    verdict.map(|()| made)
}

fn local_values(module: &Handle, unit: UnitId, values: &[ValueHandle]) -> Result<Values> {
    let local = |value: &ValueHandle| -> Result<Value> {
        module.same_module(&value.module.payload)?;
        if value.unit != unit {
            return Err(Error::new("a pattern cannot use a value of another function"));
        }
        value.ask(|_, value| value)
    };
    values.iter().map(local).collect()
}

/// A [`Pattern`] as the driver sees it.
struct Adapter<'a> {
    pattern: &'a Pattern<'a>,
    root: Root,
    module: &'a Handle,
    /// The unit whose arena the driver has borrowed.
    unit: &'a Cell<UnitId>,
}

impl Rewrite for Adapter<'_> {
    fn name(&self) -> &str {
        &self.pattern.name
    }

    fn root(&self) -> Root {
        self.root
    }

    fn apply(&self, b: &mut Builder, op: Op) -> Result<bool> {
        let unit = self.unit.get();
        let root = self.module.with([OpRef { unit, op }]);
        let builder = OpBuilder {
            root,
            is_open: Rc::new(Cell::new(true)),
            region: None,
            regions: Rc::default(),
        };
        // Handles read the module, so it gets its arena back for as long as the callback runs.
        self.module.swap_arena(unit, b.ir);
        let answer = (self.pattern.callback)(&builder.root, &builder).and_then(|values| {
            values.map(|values| local_values(self.module, unit, &values)).transpose()
        });
        self.module.swap_arena(unit, b.ir);
        builder.is_open.set(false);
        let Some(values) = answer? else { return Ok(false) };
        if builder.regions.borrow().iter().any(|&holder| !b.is_erased(holder)) {
            return Err(b.error(op, "the pattern has built a region that no op takes"));
        }
        replace(b.ir, op, &values).map_err(|error| error.context(format!("`{}`", self.name())))
    }
}

fn replace(ir: &mut Ir, op: Op, values: &[Value]) -> Result<bool> {
    if !values.is_empty() && values == ir.results(op) {
        return Ok(false);
    }
    if ir.has(op, Traits::TERMINATOR) {
        return Err(ir.error(op, "a terminator cannot be replaced"));
    }
    let (wanted, given) = (ir.types(ir.results(op)), ir.types(values));
    if wanted != given {
        let list =
            |types: &[Type]| types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ");
        let (wanted, given) = (list(&wanted), list(&given));
        return Err(ir.error(op, format!("the op gives ({wanted}), but its replacement ({given})")));
    }
    let heirs: BTreeSet<Op> = values.iter().filter_map(|&value| ir.defining_op(value)).collect();
    let built: Vec<Op> = heirs.into_iter().filter(|&heir| heir > op).collect();
    verified(ir, |ir| {
        ir.forward(op, &built);
        ir.replace(op, values);
    })?;
    Ok(true)
}

impl Handle {
    fn swap_arena(&self, unit: UnitId, ir: &mut Ir) {
        std::mem::swap(self.payload.borrow_mut().module.unit_mut(unit), ir);
    }

    /// Applies `patterns` to the handle's ops and all in them until none matches, as one
    /// transaction. Says whether anything changed.
    pub fn rewrite(&self, patterns: &[Pattern]) -> Result<bool> {
        let unit = Cell::new(UnitId::OUTER);
        let adapters = patterns.iter().map(|pattern| {
            let name = &pattern.name;
            let root = match name.contains('.') && !name.contains(' ') {
                true => Root::Op(descriptor(name)?),
                false => Root::Where(|def| *def != LINK),
            };
            Ok(Adapter { pattern, root, module: self, unit: &unit })
        });
        let adapters = adapters.collect::<Result<Vec<_>>>()?;
        let set = PatternSet::new(&adapters);
        let roots = self.look(roots)?;
        let line = self.payload.borrow().line.clone();
        let open = self.payload.borrow_mut().open_step("rewrite", line.as_ref())?;
        let outcome = roots.iter().try_fold(false, |changed, root| {
            let mut ir = Ir::default();
            unit.set(root.unit);
            self.swap_arena(root.unit, &mut ir);
            let outcome = if ir.is_erased(root.op) {
                Ok(false)
            } else {
                rewrite::apply(&mut ir, root.op, &set)
            };
            self.swap_arena(root.unit, &mut ir);
            Ok(outcome? | changed)
        });
        self.payload.borrow_mut().close_step(open, outcome)
    }
}
