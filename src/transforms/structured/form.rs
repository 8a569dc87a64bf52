//! Structured ops as plain data, for building a changed `linalg.generic` around the same body.

use super::arguments::{as_structured, completed_order, inverse_order};
use super::order;
use crate::diagnostic::Result;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::linalg::{Generic, Index, IteratorType, Structured};
use crate::dialects::scalar::Combiner;
use crate::dialects::{affine, shaped};
use crate::ir::{AffineExpr, AffineMap, Builder, Ir, Mixed, Op, OpSpec, Value, ValueMap, Values};

/// An operand with its indexing map.
pub type Indexed = (Value, AffineMap);

/// All of a structured op but its body.
#[derive(Clone)]
pub struct Form {
    pub inputs: Vec<Indexed>,
    pub inits: Vec<Indexed>,
    pub iterators: Vec<IteratorType>,
}

impl Form {
    pub fn of(ir: &Ir, op: Structured) -> Self {
        let mut inputs: Vec<_> =
            ir.operands(op).iter().copied().zip(op.indexing_maps(ir)).collect();
        let inits = inputs.split_off(op.input_count(ir));
        Self { inputs, inits, iterators: op.iterators(ir) }
    }

    /// An op with one init, whose loops are reductions where that does not depend on them.
    pub fn writing(inputs: Vec<Indexed>, init: Indexed) -> Self {
        let iterators = IteratorType::implied_by(&init.1);
        Self { inputs, inits: vec![init], iterators }
    }

    pub fn operands(&self) -> impl Iterator<Item = &Indexed> {
        self.inputs.iter().chain(&self.inits)
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Indexed> {
        self.inputs.iter_mut().chain(&mut self.inits)
    }

    /// Whether each loop has an operand that gives its size, as an op must.
    pub fn sizes_all_loops(&self) -> bool {
        let is_sized = |dim| self.operands().any(|(_, map)| map.position_of(dim).is_some());
        (0..self.iterators.len()).all(is_sized)
    }

    pub fn build(
        &self,
        b: &mut Builder,
        body: impl FnOnce(&mut Builder, &[Value]) -> Values,
    ) -> Structured {
        let values = |operands: &[Indexed]| operands.iter().map(|it| it.0).collect::<Values>();
        let maps = self.operands().map(|(_, map)| map.clone()).collect();
        let (inputs, inits) = (values(&self.inputs), values(&self.inits));
        Generic::create(b, &inputs, &inits, maps, self.iterators.clone(), body).into()
    }

    /// Builds an op with the body of `model`. `loops` maps the new loops to those of `model`.
    pub fn build_like(&self, b: &mut Builder, model: Structured, loops: &AffineMap) -> Structured {
        let new = self.build(b, |b, elements| inline_body(b, model, elements, loops));
        inherit_attributes(b, model, new);
        new
    }

    /// Replaces `op` by an op with this form, over the same loops and with the same body.
    pub fn replace(&self, ir: &mut Ir, op: Structured) -> Structured {
        let new =
            self.build_like(&mut ir.before(op), op, &AffineMap::identity(self.iterators.len()));
        ir.replace_with(op, new);
        new
    }
}

/// Creates `spec` with a copy of the regions of `op`.
pub fn copy_with(b: &mut Builder, op: Op, spec: OpSpec) -> Op {
    let copy = b.op(spec);
    for at in 0..b.regions(op).len() {
        let (from, to) = (b.regions(op)[at], b.regions(copy)[at]);
        b.clone_region(from, to, &mut ValueMap::default());
    }
    copy
}

/// Copies the attributes by which users mark an op, so that `new` can be found as `old` was.
pub fn inherit_attributes(ir: &mut Ir, old: Structured, new: Structured) {
    for (name, attr) in ir.attrs(old).clone().iter() {
        if !old.declares(ir, name) && !new.declares(ir, name) && !name.starts_with("linalg.") {
            ir.set_attr(new, name, attr.clone());
        }
    }
}

/// The value of `index` at the current point, in the body of a structured op.
pub fn position(b: &mut Builder, index: &AffineExpr, loops: usize) -> Value {
    let dim =
        |dim| if index.uses_dim(dim) { Index::create(b, dim).into() } else { Mixed::Static(0) };
    let dims: Vec<Mixed> = (0..loops).map(dim).collect();
    let position = affine::apply(b, index.clone(), &dims);
    arith::value_of(b, position)
}

/// Copies the body of `op` into that of another structured op, and gives what it yields.
/// `loops` maps the other op's loops to those of `op`.
pub fn inline_body(
    b: &mut Builder,
    op: Structured,
    elements: &[Value],
    loops: &AffineMap,
) -> Values {
    inline_body_at(b, op, elements, |b, dim| position(b, &loops.results()[dim], loops.dims()))
}

/// Copies the body of `op`, with `index` giving the position in each of its loops. What a named op
/// permits by its name, the copy permits by `fastmath` flags.
pub fn inline_body_at(
    b: &mut Builder,
    op: Structured,
    elements: &[Value],
    mut index: impl FnMut(&mut Builder, usize) -> Value,
) -> Values {
    let mut map = ValueMap::default();
    map.insert_all(b.arguments(op.body(b)), elements);
    for inner in b.body_ops(op.body(b)) {
        if let Some(asked) = b.cast::<Index>(inner) {
            let position = index(b, asked.position(b));
            map.insert(asked.result(b), position);
            continue;
        }
        let copy = b.clone_op(inner, &mut map);
        if op.may_reassociate(b) && Combiner::of(b.def(copy)).is_some() {
            let flags = arith::fastmath(b, copy) | FastMath::REASSOC | FastMath::CONTRACT;
            arith::set_fastmath(b, copy, flags);
        }
    }
    map.get_all(&op.yielded(b))
}

/// Replaces `op` by one without the inputs at `dropped`. `element` computes each of those inside
/// the body. `None` if one is needed for the size of a loop.
pub fn without_inputs(
    ir: &mut Ir,
    op: Structured,
    dropped: &[usize],
    mut element: impl FnMut(&mut Builder, usize, &[Value]) -> Value,
) -> Option<Structured> {
    let mut form = Form::of(ir, op);
    let kept = (0..form.inputs.len()).filter(|at| !dropped.contains(at));
    form.inputs = kept.map(|at| form.inputs[at].clone()).collect();
    if !form.sizes_all_loops() {
        return None;
    }
    let new = form.build(&mut ir.before(op), |b, given| {
        let mut elements = Values::from_slice(given);
        for &at in dropped {
            elements.insert(at, element(b, at, &elements));
        }
        inline_body(b, op, &elements, &AffineMap::identity(form.iterators.len()))
    });
    inherit_attributes(ir, op, new);
    ir.replace_with(op, new);
    Some(new)
}

/// Makes the body load the inputs at `gathered` itself, which frees them from any rule on maps.
pub fn gather_inputs(ir: &mut Ir, op: Structured, gathered: &[usize]) -> Option<Structured> {
    let form = Form::of(ir, op);
    without_inputs(ir, op, gathered, |b, at, _| {
        let (source, map) = &form.inputs[at];
        // Nothing keeps an unread memref apart from the output, so a load could be in a race.
        if !op.reads(b, at) {
            return *source;
        }
        let indices = map.results().iter().map(|index| position(b, index, map.dims()));
        let indices: Values = indices.collect();
        shaped::read_element(b, *source, &indices)
    })
}

/// Turns a named op into a `linalg.generic`.
pub fn generalize(ir: &mut Ir, op: Op) -> Result<Op> {
    let op = as_structured(ir, op)?;
    Ok(if ir.is::<Generic>(op.0) { op.0 } else { Form::of(ir, op).replace(ir, op).0 })
}

/// Reorders the loops: new loop `i` is old loop `order[i]`.
pub fn interchange(ir: &mut Ir, op: Op, order: &[usize]) -> Result<Op> {
    let op = as_structured(ir, op)?;
    let order = completed_order(ir, op.0, order, op.loop_count(ir))?;
    order::check_interchange(ir, op, &order)?;
    let mut form = Form::of(ir, op);
    let old_loops = inverse(&order);
    form.iterators = order.iter().map(|&old| form.iterators[old]).collect();
    form.operands_mut().for_each(|(_, map)| *map = map.after(&old_loops));
    let new = form.build_like(&mut ir.before(op), op, &old_loops);
    ir.replace_with(op, new);
    Ok(new.0)
}

/// The map that undoes `AffineMap::of_dims(n, permutation)`.
pub fn inverse(permutation: &[usize]) -> AffineMap {
    AffineMap::of_dims(permutation.len(), inverse_order(permutation))
}
