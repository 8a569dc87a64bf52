//! The widener: a scalar body as vector ops over one [`Tile`] of its iterations.
//!
//! It goes through the ops in order, and records what each value has become.
//!
//! - A value is a [`Wide`] over just the loops that it varies along, so work that is the same for a
//!   whole row is done once a row, and work that is the same in all lanes stays scalar.
//! - An integer that follows from the lane number also has an [`index::Index`]: a closed form,
//!   which decides how an access is made. [`access`] tries a window, a static [`pattern`] and a
//!   [`gather`], in that order.
//! - A branch on which lanes disagree becomes a predicate; see [`control`].
//!
//! Invariants: a lane that is past the end or outside the predicate touches no memory and never
//! traps, and what it holds may be poison. Without a predicate, lane 0 is on.

mod access;
mod compare;
mod control;
mod gather;
mod index;
mod pattern;
mod stores;
mod subscripts;
mod tile;
mod wrapping;

use rustc_hash::FxHashMap;

pub use self::access::{gapped_slice, masked_read};
use self::index::Index;
use self::stores::Interleaved;
pub use self::tile::{Axis, Dims, Tile, Wide, lane};
use crate::analysis::dependence::ElementAccess;
use crate::analysis::effects;
use crate::diagnostic::{Error, Result};
use crate::dialects::arith::FastMath;
use crate::dialects::scalar::{Combiner, Elementwise, float};
use crate::dialects::scf::Loop;
use crate::dialects::vector::MultiReduction;
use crate::dialects::{affine, arith, cf, linalg, memref, shaped, tensor};
use crate::ir::{
    AffineExpr, Block, Builder, FloatKind, Ir, Op, OpDef, Traits, Type, Value, ValueMap, Values,
};
use crate::transforms::loops::is_if;
use crate::transforms::masks;

/// What differs between the kinds of body.
pub trait FrontEnd {
    /// Whether an access stands in a `vector.mask`, or has its mask as an operand.
    fn wraps_masks(&self) -> bool {
        false
    }

    /// Converts `op` if only this front end knows how, and says whether it did.
    fn convert(&self, _: &mut Widener, _: &mut Builder, _: Op) -> Result<bool> {
        Ok(false)
    }

    /// The results of an op that the widener cannot convert, for the reason `why`.
    fn last_resort(&self, _: &Widener, _: &mut Builder, _: Op, why: Error) -> Result<Vec<Wide>> {
        Err(why)
    }
}

pub struct Widener<'a> {
    front: &'a dyn FrontEnd,
    pub tile: Tile,
    /// Every loop of the tile, in the order that vectors over several of them have their dims.
    pub layout: Dims,
    /// Inside a branch, the lanes that take it.
    pub predicate: Option<Wide>,
    values: FxHashMap<Value, Wide>,
    indices: FxHashMap<Value, Index>,
    /// What the symbols of subscripts stand for, and the symbol of each such value.
    symbols: Vec<Wide>,
    numbers: FxHashMap<Value, usize>,
    /// Stores that wait for others to fill the gaps between their elements.
    pending: Vec<Interleaved>,
    /// The op that remarks are about.
    pub current: Option<Op>,
    /// Whether the old body stays, and so keeps its handles.
    keeps_body: bool,
    /// If lanes may run that the program never would: sums that must not be negative for every
    /// access to be in bounds, and for comparisons of indices to go the way that they do at first.
    pub assumed: Option<Vec<AffineExpr>>,
}

impl<'a> Widener<'a> {
    pub fn new(front: &'a dyn FrontEnd, tile: Tile, layout: Dims) -> Self {
        Self {
            front,
            tile,
            layout,
            predicate: None,
            values: FxHashMap::default(),
            indices: FxHashMap::default(),
            symbols: vec![],
            numbers: FxHashMap::default(),
            pending: vec![],
            current: None,
            keeps_body: false,
            assumed: None,
        }
    }

    pub fn bind(&mut self, scalar: Value, wide: Wide) {
        self.values.insert(scalar, wide);
    }

    pub fn bind_uniform(&mut self, scalars: &[Value], values: &[Value]) {
        self.values.extend(scalars.iter().copied().zip(values.iter().copied().map(Wide::uniform)));
    }

    /// Records that `scalar` is another name for `known`.
    pub fn bind_same(&mut self, scalar: Value, known: Value) {
        self.indices.extend(self.indices.get(&known).cloned().map(|form| (scalar, form)));
        self.bind(scalar, self.wide(known));
    }

    /// Lets the handles to `old` follow it to `new`.
    fn forward(&self, ir: &mut Ir, old: Op, new: Op) {
        if !self.keeps_body {
            ir.forward(old, &[new]);
        }
    }

    /// What `scalar` became. A value from outside the body is the same in every lane.
    pub fn wide(&self, scalar: Value) -> Wide {
        self.values.get(&scalar).cloned().unwrap_or(Wide::uniform(scalar))
    }

    /// What `scalars` became, if each is the same in all lanes.
    pub fn uniform(&self, b: &mut Builder, scalars: &[Value]) -> Option<Values> {
        let only_lane = |&scalar| {
            let wide = self.wide(scalar);
            self.tile.wide(&wide.dims).is_empty().then(|| lane(b, &wide, |_| 0))
        };
        scalars.iter().map(only_lane).collect()
    }

    /// The union of several lists of dims. Lists that agree keep their order.
    pub fn joined<'d>(&self, lists: impl IntoIterator<Item = &'d Dims>) -> Dims {
        let lists: Vec<&Dims> = lists.into_iter().filter(|dims| !dims.is_empty()).collect();
        match lists.first() {
            Some(&first) if lists.iter().all(|&dims| dims == first) => first.clone(),
            _ => {
                let is_listed = |dim: &usize| lists.iter().any(|list| list.contains(dim));
                self.layout.iter().copied().filter(is_listed).collect()
            }
        }
    }

    /// `dims` and those of the predicate.
    fn with_predicate(&self, dims: &Dims) -> Dims {
        self.joined([dims].into_iter().chain(self.predicate.iter().map(|taken| &taken.dims)))
    }

    /// The positions in `dims` at which some lane really runs; `None` if all do.
    pub fn live(&self, b: &mut Builder, dims: &[usize]) -> Option<Value> {
        let Some(predicate) = &self.predicate else { return self.tile.mask(b, dims) };
        let others = self.tile.wide(&predicate.dims).into_iter().filter(|dim| !dims.contains(dim));
        let all: Dims = dims.iter().copied().chain(others).collect();
        let taken = self.tile.arrange(b, predicate, &all);
        let live = self.tile.mask(b, &all).map_or(taken, |mask| masks::both(b, mask, taken));
        if all.len() == dims.len() {
            return Some(live);
        }
        let none = arith::zero(b, self.tile.ty(dims, Type::I1));
        let others: Vec<i64> = (dims.len() as i64..all.len() as i64).collect();
        Some(MultiReduction::build(b, live, none, Combiner::Or, &others).dest(b))
    }

    /// `wide` over `dims`, with `bits` in the lanes that are off.
    pub fn or_when_off(&self, b: &mut Builder, wide: &Wide, dims: &[usize], bits: u128) -> Wide {
        let mut value = self.tile.arrange(b, wide, dims);
        if let Some(live) = self.live(b, dims) {
            let filler = arith::splat(b, bits, b.ty(value));
            value = b.value(arith::Select::DEF, &[live, value, filler]);
        }
        Wide { value, dims: dims.into() }
    }

    /// A new op of the kind `def`, over the dims that `operands` have between them.
    pub fn apply(&self, b: &mut Builder, def: &'static OpDef, operands: &[Wide]) -> Wide {
        let dims = self.joined(operands.iter().map(|wide| &wide.dims));
        let operands: Values = operands.iter().map(|it| self.tile.arrange(b, it, &dims)).collect();
        Wide { value: b.value(def, &operands), dims }
    }

    /// Builds the ops of `block`, and gives what it yields.
    pub fn block(&mut self, b: &mut Builder, block: Block) -> Result<Vec<Wide>> {
        b.body_ops(block).into_iter().try_for_each(|op| self.op(b, op))?;
        self.flush_stores(b, None);
        Ok(b.operands(b.terminator(block)).iter().map(|&value| self.wide(value)).collect())
    }

    /// Builds the ops of `block`, which stays as it is.
    pub fn speculate(&mut self, b: &mut Builder, block: Block) -> Result<()> {
        self.keeps_body = true;
        self.block(b, block).map(drop)
    }

    pub fn op(&mut self, b: &mut Builder, op: Op) -> Result<()> {
        let b = &mut Builder { location: b.location(op), point: b.point, ir: b.ir };
        self.flush_stores(b, Some(op));
        self.current = Some(op);
        let is_hint = b.is::<memref::Prefetch>(op) || b.is::<affine::Prefetch>(op);
        if self.front.convert(self, b, op)? || is_hint || self.index_op(b, op) {
            return Ok(());
        }
        let results = match self.convert(b, op)? {
            Ok(results) => results,
            Err(why) => self.front.last_resort(self, b, op, why)?,
        };
        self.values.extend(b.results(op).iter().copied().zip(results));
        Ok(())
    }

    /// The inner error says why `op` itself has no vector form; nothing is built for it then.
    fn convert(&mut self, b: &mut Builder, op: Op) -> Result<Result<Vec<Wide>>> {
        if let Some(copy) = self.copy_if_uniform(b, op) {
            return Ok(Ok(b.results(copy).iter().copied().map(Wide::uniform).collect()));
        }
        if let Some(inner) = b.cast::<Loop>(op).filter(|inner| inner.is_sequential(b)) {
            return self.inner_loop(b, inner);
        }
        if is_if(b, op) {
            return self.branches(b, op);
        }
        let stored = b.cast::<ElementAccess>(op).and_then(|access| access.stored(b));
        let mut lanes = [b.results(op), stored.as_slice()].concat();
        lanes.retain(|&lane| !b.ty(lane).is_memref() || !b.has(op, Traits::ALLOCATES));
        if let Err(why) = require_scalars(b, op, &lanes) {
            return Ok(Err(why));
        }
        Ok(match () {
            _ if let Some(results) = self.access(b, op)? => Ok(results),
            _ if let Some(product) = self.times_reciprocal(b, op) => Ok(vec![product]),
            _ if b.has(op, Traits::ELEMENTWISE) => {
                let operands: Vec<Wide> = b.operands(op).iter().map(|&it| self.wide(it)).collect();
                Ok(self.elementwise(b, op, &operands))
            }
            _ if let Some(assert) = b.cast::<cf::Assert>(op) => {
                self.assert_all(b, assert);
                Ok(vec![])
            }
            _ => {
                let mut vectors = Values::from_slice(b.operands(op));
                vectors.retain(|operand| b.ty(*operand).is_vector());
                let why = b.error(op, format!("`{}` has no vector form", b.name(op)));
                require_scalars(b, op, &vectors).and(Err(why))
            }
        })
    }

    /// Copies an op that gives every lane the same, and that may run for all of them at once.
    fn copy_if_uniform(&mut self, b: &mut Builder, op: Op) -> Option<Op> {
        let is_uniform = |&operand: &Value| self.wide(operand).dims.is_empty();
        (b.regions(op).is_empty() && b.operands(op).iter().all(is_uniform)).then_some(())?;
        let is_load = b.is::<ElementAccess>(op) || b.is::<tensor::Extract>(op);
        (!is_load || self.assumed.is_none()).then_some(())?;
        let is_in_bounds = |access: ElementAccess| access.place(b).1.results().is_empty();
        let is_safe = match self.predicate.is_some() && !b.cast(op).is_some_and(is_in_bounds) {
            true => effects::is_speculatable(b, op) || b.is::<shaped::Dim>(op),
            false => effects::is_removable(b, op) && !effects::gives_new_buffer(b, op),
        };
        is_safe.then_some(())?;
        let mut map = ValueMap::default();
        b.operands(op).iter().for_each(|&operand| map.insert(operand, self.wide(operand).value));
        let copy = b.clone_op(op, &mut map);
        self.forward(b, op, copy);
        Some(copy)
    }

    /// Under `arcp`, a vector of divisors that serves several of dividends is inverted once.
    fn times_reciprocal(&self, b: &mut Builder, op: Op) -> Option<Wide> {
        let flags = (*b.def(op) == arith::DIVF).then(|| arith::fastmath(b, op))?;
        let [dividend, divisor] = [0, 1].map(|at| self.wide(b.operands(op)[at]));
        let is_shared = !self.tile.wide(&divisor.dims).is_empty()
            && self.tile.wide(&dividend.dims).iter().any(|dim| !divisor.dims.contains(dim));
        let ty = b.ty(b.result(op));
        (is_shared && flags.contains(FastMath::ARCP) && ty.float_kind()?.bits() >= 16)
            .then_some(())?;
        let one = Wide::uniform(arith::splat(b, float::from_f64(1.0, ty.float_kind()?), ty));
        let reciprocal = self.apply(b, &arith::DIVF, &[one, divisor]);
        let product = self.apply(b, &arith::MULF, &[dividend, reciprocal]);
        let made = b.defining_op(product.value)?;
        // With `reassoc`, LLVM would make one division of the two again.
        arith::set_fastmath(b, made, flags - FastMath::REASSOC);
        Some(product)
    }

    /// Builds elementwise `op` on `operands`.
    pub fn elementwise(&self, b: &mut Builder, op: Op, operands: &[Wide]) -> Vec<Wide> {
        let (mut spec, may_trap) = (b.spec(op), !is_harmless(b, op));
        let predicate = self.predicate.as_ref().filter(|_| may_trap);
        let dims = self.joined(operands.iter().chain(predicate).map(|wide| &wide.dims));
        spec.operands = operands.iter().map(|wide| self.tile.arrange(b, wide, &dims)).collect();
        spec.results.iter_mut().for_each(|ty| *ty = self.tile.ty(&dims, *ty));
        let live = if may_trap { self.live(b, &dims) } else { None };
        let new = b.op(spec);
        if let Some(live) = live {
            masks::guard_operand(b, new, live);
        }
        self.forward(b, op, new);
        b.results(new).iter().map(|&value| Wide { value, dims: dims.clone() }).collect()
    }

    fn assert_all(&self, b: &mut Builder, assert: cf::Assert) {
        let condition = self.wide(assert.arg(b));
        let dims = self.with_predicate(&condition.dims);
        let mut holds = self.or_when_off(b, &condition, &dims, 1).value;
        if !dims.is_empty() {
            let (yes, all): (_, Vec<i64>) =
                (arith::int(b, 1, Type::I1), (0..dims.len() as i64).collect());
            holds = MultiReduction::build(b, holds, yes, Combiner::And, &all).dest(b);
        }
        let message = assert.msg(b);
        cf::Assert::build(b, holds, message);
    }
}

/// Whether `op` may run for a point that is not in the iteration space.
pub fn is_harmless(ir: &Ir, op: Op) -> bool {
    match Elementwise::of(ir, op) {
        Some(_) => !Elementwise::may_trap(ir, op),
        None => ir.is::<linalg::Index>(op) || effects::is_speculatable(ir, op),
    }
}

pub fn gives_scalars(ir: &Ir, op: Op) -> bool {
    ir.results(op).iter().all(|&result| is_lane(ir.ty(result)))
}

/// Refuses `op` unless each of `values`, which it works on, can be a lane.
pub fn require_scalars(ir: &Ir, op: Op, values: &[Value]) -> Result<()> {
    let Some(ty) = ir.types(values).into_iter().find(|&ty| !is_lane(ty)) else { return Ok(()) };
    let error = ir.error(op, format!("`{}` works on {ty}, which cannot be a lane", ir.name(op)));
    Err(match ty.is_vector() {
        true => error.help("to vectorize two loops, give both sizes at once, as in `[4, 16]`"),
        false => error,
    })
}

/// Whether native code has vectors of `ty`.
pub fn is_lane(ty: Type) -> bool {
    ty.is_scalar() && ty.float_kind() != Some(FloatKind::F80)
}
