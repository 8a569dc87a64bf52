//! Moves the loop nests of a long function into functions of their own, its *kernels*.
//!
//! LLVM's time grows faster than a function does, and the layers of a model repeat the same nests.
//! Code generation compiles equal kernels once, and the others in parallel.
//!
//! This is the last step, so that every other sees the whole function. A kernel repeats the
//! constants, vectors and views that its nest takes from outside, and so takes only numbers and
//! whole buffers. Those that overlap no other of them are `llvm.noalias`.
//!
//! A strided copy is a nest too. It takes its two views with any offset, so that all copies of one
//! shape are equal.

use rustc_hash::FxHashSet;

use crate::analysis::effects;
use crate::dialects::func::{self, Func};
use crate::dialects::interfaces::SymbolUser;
use crate::dialects::machine::KERNEL;
use crate::dialects::{memref, shaped};
use crate::ir::{Access, Attr, Attrs, Block, DYNAMIC, Ir, Module, Op, OpRef, OpSpec, Point};
use crate::ir::{Strided, Traits, Value, Values};
use crate::rewrite::erase_dead;
use crate::transforms::excerpt::Excerpt;

/// A block is long if it has this many nests, and this many ops in them.
const FEWEST_NESTS: usize = 8;
const FEWEST_OPS: usize = 1000;
/// The same for a block that may run often, in a loop.
const FEWEST_OPS_IN_LOOP: usize = 8000;
/// What the loops of a strided copy come to.
const OPS_OF_COPY: usize = 20;

pub fn outline_kernels(module: &mut Module) {
    let units = module.functions();
    let taken: FxHashSet<String> = (module.outer().descendants(module.outer().root()))
        .filter_map(|op| module.symbol_name(module.resolve(OpRef { op, ..module.root() })))
        .filter(|name| name.starts_with(KERNEL))
        .map(String::from)
        .collect();
    let made = module.for_units(&units, |unit, ir| {
        let names = (0..).map(|number| format!("{KERNEL}.{}.{number}", unit.0));
        let names = names.filter(|name| !taken.contains(name));
        let nests = nests_in(ir, ir.root(), Some(FEWEST_OPS)).into_iter().zip(names);
        let kernels: Vec<Ir> = nests.map(|(nest, name)| outline(ir, nest, &name)).collect();
        if !kernels.is_empty() {
            erase_dead(ir, ir.root());
        }
        (unit, kernels)
    });
    for (unit, kernels) in made {
        for kernel in kernels {
            module.add_function(kernel, Point::Before(module.link(unit)));
        }
    }
}

/// The nests of the long blocks in `op`, but for those that hold a long block themselves. With no
/// `fewest_ops`, every block counts as long.
fn nests_in(ir: &Ir, op: Op, fewest_ops: Option<usize>) -> Vec<Op> {
    let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
    blocks.flat_map(|&block| nests_of(ir, block, fewest_ops)).collect()
}

fn nests_of(ir: &Ir, block: Block, fewest_ops: Option<usize>) -> Vec<Op> {
    let sized = ir.ops(block).filter_map(|op| Some((op, size_of_nest(ir, op)?)));
    let sized: Vec<(Op, usize)> = sized.collect();
    let ops: usize = sized.iter().map(|nest| nest.1).sum();
    let is_long = fewest_ops.is_none_or(|fewest| sized.len() >= FEWEST_NESTS && ops >= fewest);
    let choose = |(nest, ops): (Op, usize)| {
        let moves = is_long && may_move(ir, nest);
        let fewest_ops = match moves || ir.has(nest, Traits::LOOP) {
            true => Some(FEWEST_OPS_IN_LOOP),
            false => fewest_ops.filter(|_| !is_long),
        };
        let may_be_long = fewest_ops.is_none_or(|fewest| ops > fewest);
        let inner = if may_be_long { nests_in(ir, nest, fewest_ops) } else { vec![] };
        if moves && inner.is_empty() { vec![nest] } else { inner }
    };
    sized.into_iter().flat_map(choose).collect()
}

fn size_of_nest(ir: &Ir, op: Op) -> Option<usize> {
    if ir.is::<memref::Copy>(op) {
        return ir.operands(op).iter().any(|&it| !ir.ty(it).is_row_major()).then_some(OPS_OF_COPY);
    }
    (!ir.regions(op).is_empty()).then(|| ir.descendants(op).count())
}

/// Whether `nest` names no symbol, and no buffer enters or leaves it but as a plain operand.
fn may_move(ir: &Ir, nest: Op) -> bool {
    let is_plain = |&value: &Value| {
        let ty = ir.ty(value);
        ty.signature().is_none() && (!ty.is_memref() || ty.is_ranked() && !ty.element().is_memref())
    };
    let frees_outside = |effect: effects::Effect| {
        let is_outside = |buffer| !ir.is_defined_in(effects::first_buffer(ir, buffer), nest);
        effect.access.contains(Access::FREE) && effect.buffer.is_some_and(is_outside)
    };
    !ir.has(nest, Traits::TERMINATOR)
        && !ir.results(nest).iter().any(|&result| ir.ty(result).is_memref())
        && ir.descendants(nest).all(|op| {
            ir.def(op).interface::<SymbolUser>().is_none() && ir.operands(op).iter().all(is_plain)
        })
        && !effects::effects(ir, nest).any(frees_outside)
}

fn outline(ir: &mut Ir, nest: Op, name: &str) -> Ir {
    let is_copy = ir.is::<memref::Copy>(nest);
    if is_copy {
        forget_offsets(ir, nest);
    }
    let excerpt = Excerpt::of(ir, ir.results(nest), nest, |value| {
        !is_copy && ir.defining_op(value).is_some_and(|op| is_repeated(ir, op))
    });
    let mut kernel = excerpt.to_function(ir, name);
    let function = Func(kernel.root());
    kernel.set_attr(function, "sym_visibility", Attr::string("private"));
    kernel.set_attr(function, KERNEL, Attr::Unit);
    let buffers: Vec<Value> =
        excerpt.inputs.iter().copied().filter(|&it| ir.ty(it).is_memref()).collect();
    let attributes = |&input: &Value| {
        let mut others = buffers.iter().filter(|&&other| other != input);
        let is_apart =
            ir.ty(input).is_memref() && !others.any(|&other| effects::may_alias(ir, input, other));
        let mut attrs = Attrs::default();
        attrs.set("llvm.noalias", is_apart.then_some(Attr::Unit));
        Attr::Dictionary(attrs.into())
    };
    kernel.set_attr(function, "arg_attrs", Attr::array(excerpt.inputs.iter().map(attributes)));
    let call =
        OpSpec::new(func::Call::DEF).operands(&excerpt.inputs).attr("callee", Attr::symbol(name));
    let call = call.results(&ir.types(&excerpt.outputs));
    let call = ir.before(nest).op(call);
    ir.replace_with(nest, call);
    kernel
}

fn forget_offsets(ir: &mut Ir, op: Op) {
    let views = Values::from_slice(ir.operands(op));
    let b = &mut ir.before(op);
    let anywhere = |view: Value| {
        let ty = b.ty(view);
        let Some(Attr::Strided(layout)) = ty.layout() else { return view };
        let layout = Strided { offset: DYNAMIC, ..Strided::clone(layout) };
        shaped::cast(b, view, memref::with_layout(ty, ty.shape(), layout))
    };
    let views: Values = views.into_iter().map(anywhere).collect();
    ir.set_operands(op, &views);
}

/// Whether a kernel runs `op` again, and is not given its result.
fn is_repeated(ir: &Ir, op: Op) -> bool {
    let (&[result], []) = (ir.results(op), ir.regions(op)) else { return false };
    match ir.ty(result) {
        ty if ty.is_memref() => ir.has(op, Traits::VIEW) && effects::summary(ir, op).is_empty(),
        ty => ir.has(op, Traits::CONSTANT) || ty.is_vector() && effects::is_speculatable(ir, op),
    }
}
