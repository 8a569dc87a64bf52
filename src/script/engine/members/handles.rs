//! The members of handles, payload values and pattern builders.

use rhai::{Dynamic, FnPtr, ImmutableString, Map};

use super::members;
use crate::diagnostic::{Error, Result};
use crate::ir::{Attr, Ir};
use crate::script::engine::convert::{FromScript, ToScript};
use crate::script::engine::{State, attributes, calls, convert};
use crate::script::{Handle, LoopDependence, OpBuilder, ValueHandle};

members! { HANDLE "Handle": Handle, h, call;
    /// The ops at or in `h` with one of `names` that pass `test`, in source order, outer ops first.
    /// `names` is a string or a list; each may end in `*`. No match is an error.
    match_op(names: Dynamic, test: Option<FnPtr>) => calls::search(call, &h, names, test, true)?;
    /// The same, but the result may be empty.
    find_ops(names: Dynamic, test: Option<FnPtr>) => calls::search(call, &h, names, test, false)?;
    /// The ops at or in `h` with a name from `loc("name")`, a result `%name` or a loop's `%name`. `*`
    /// matches any text. A name follows its op through every verb. No match is an error.
    named(pattern: ImmutableString) => h.named(&pattern)?;
    /// The same, but the result may be empty.
    find_named(pattern: ImmutableString) => h.find_named(&pattern)?;
    /// The name by which `named` finds the op, such as `"blur_x"` or `"%12"`, or `()`.
    label => h.origin()?.name();
    /// The `file:line` of the payload that the op comes from.
    location => h.origin()?.0.place();
    /// Tells `--explain` what was decided for the ops: a string, or any value such as a map.
    remark(text: Dynamic) => remarked(h, &text, Handle::remark)?;
    /// Tells `--explain` what was not done for the ops, and why.
    missed(text: Dynamic) => remarked(h, &text, Handle::missed)?;
    /// Gives the ops the `fields` of a plan, for a schedule that runs later, such as `auto`.
    plan(fields: Map) => {
        let state = State::of(call);
        let line = state.sources.borrow().span(call.call_position());
        state.plans.borrow_mut().add(h.clone(), fields, line);
        h
    };
    /// A map of all that `plan` has given the op; empty if nothing.
    planned => State::of(call).plans.borrow_mut().of(&h);
    /// Refuses with `reason`, at the line that gave the op its plan.
    refuse_plan(reason: ImmutableString) => Err::<Handle, _>(State::of(call).plans.borrow().refusal(&h, &reason))?;
    /// The function called `name`. No match is an error.
    match_function(name: ImmutableString) => h.match_function(&name)?;
    /// All functions at or in `h`.
    functions => h.functions()?;
    /// Those of them that are not `finished`.
    unfinished => h.unfinished()?;
    /// Runs the pattern `body` on the ops called `name` in `h` until it no longer matches, and says
    /// whether anything changed. A map from names to closures is a set of patterns.
    rewrite(name: Dynamic, body: Option<FnPtr>) => calls::rewrite(call, &h, name, body)?;
    /// A short outline: loops, trip counts, vector shapes and what is masked.
    loop_nest => h.loop_nest()?;
    /// The number of ops.
    len => h.len();
    /// Whether there are none.
    is_empty => h.is_empty();
    /// The ops that pass `test`.
    filter(test: FnPtr) => calls::filter(call, &h, &test)?;
    /// The ops in the opposite order.
    reversed => h.with([]).join(h.iter().rev())?;
    /// An array with a handle for each op.
    to_array => h.iter().collect::<Vec<_>>();
    /// Whether all ops of `other` are among those of `h`; also written `other in h`.
    contains(other: Handle) => other.without(&h)?.is_empty();
    /// Whether all ops of `other` are or lie in those of `h`.
    encloses(other: Handle) => h.encloses(&other)?;
    /// Whether no op of `h` is gone.
    is_live => h.is_live();
    /// The ops that stand for those of `h` now, less any that are gone.
    live => h.live();
    /// The op's name, such as `"linalg.matmul"`.
    name => h.name()?;
    /// The name of a function or another symbol, or `()`.
    symbol => h.symbol()?;
    /// An array of values.
    operands => h.operands()?;
    /// An array of values.
    results => h.results()?;
    /// The only result.
    result => only_result(&h)?;
    /// The type of the only result.
    type => only_result(&h)?.ty()?;
    /// The arguments of a function, or of the body of a loop or a structured op.
    arguments => h.arguments()?;
    /// The values that the body yields or returns.
    yielded => h.yielded()?;
    /// The operands that the op only reads.
    inputs => h.inputs()?;
    /// The operands that it writes into (`outs`), or the start values of a loop.
    inits => h.inits()?;
    /// An attribute as a number, string, array, type or map where it has such a form; `()` if absent.
    attribute(name: ImmutableString) => {
        let def = h.ask(|ir, op| ir.def(op))?;
        h.attribute(&name)?.map(|attr| attributes::read(def, &name, attr))
    };
    /// The op around it, or `()` for the root.
    parent => Some(h.parent()?).filter(|parent| !parent.is_empty());
    /// The function around it.
    function => h.function()?;
    /// The loops around it, outermost first.
    enclosing_loops => h.enclosing_loops()?;
    /// An array with a handle for each loop at or in `h`, outermost first.
    loops => {
        let all = h.find_ops(&["*"])?.into_iter();
        all.filter(|op| op.is_loop().unwrap_or(false)).collect::<Vec<_>>()
    };
    /// The handle itself, so that `.op` works on what any verb returns, also for no ops.
    op => h;
    /// The ops directly in it, but for terminators.
    body => h.body()?;
    /// The ops that define its operands.
    producers => h.producers()?;
    /// The ops that use its results.
    consumers => h.consumers()?;
    /// Whether it holds a block, as a function does unless it is only declared.
    has_body => h.has_body()?;
    /// Whether it has iterators and indexing maps, as `linalg.generic` and the named ops do.
    is_structured => h.is_structured()?;
    /// Whether it is a counted loop of `scf` or `affine`.
    is_loop => h.is_loop()?;
    /// Whether it works lane by lane, as the ops of `arith` and `math` do.
    is_elementwise => h.is_elementwise()?;
    /// Whether a structured op has no reduction loop, or a loop is one that `parallelize` accepts.
    is_parallel => h.is_parallel()?;
    /// Whether its iterations share only reductions that allow another order: all but float sums and
    /// products, and those under `reassoc` or in a named contraction or convolution.
    may_reorder => h.may_reorder()?;
    /// By how many elements a scalar load or store moves in each step of the loop `around` it: 0 if
    /// it stays put, and `()` unless it moves evenly along the last dim.
    stride_along(around: Handle) => h.stride_along(&around)?;
    /// Whether the subscripts of a scalar load or store, or the bounds of a loop, are computed from
    /// the variable of the loop `around` it.
    varies_with(around: Handle) => h.varies_with(&around)?;
    /// The stores at or in `h`, each of which stands for the statement that ends in it.
    statements => h.find_ops(&["affine.store", "memref.store"])?;
    /// The dependences in a loop: an array of maps with `kind` (`"flow"`, `"anti"` or `"output"`), the
    /// accesses `from` and `to`, the `loops` around both, and for each of those the `directions` (`"<"`,
    /// `"="`, `">"`, `"<="`, `">="`, `"*"`) and the `distances`, with `()` where one is not constant.
    dependences => {
        let describe = |it: LoopDependence| {
            let fields = [
                ("kind", it.kind.to_script()),
                ("from", it.from.to_script()),
                ("to", it.to.to_script()),
                ("loops", it.loops.to_script()),
                ("directions", it.directions.to_script()),
                ("distances", it.distances.to_script()),
            ];
            fields.into_iter().map(|(name, value)| (name.into(), value)).collect::<Map>()
        };
        h.dependences()?.into_iter().map(describe).collect::<Vec<_>>()
    };
    /// Whether it lies in the copy of a nest that a verb has kept for buffers that overlap.
    is_fallback => h.is_fallback()?;
    /// For a structured op or a loop that is no plain reduction: `"selection"` if each iteration
    /// keeps its state or replaces it, `"scan"`, `"histogram"`, or else `()`.
    recurrence => h.recurrence()?;
    /// For each `tensor.extract` or `memref.load` in a structured op, and each of its subscripts,
    /// an array of the loops whose `linalg.index` it follows from.
    lookups => h.lookups()?;
    /// For each loop of a structured op, or a loop itself, the constants that divide its counter.
    divisors => h.divisors()?;
    /// `"parallel"` or `"reduction"` for each loop of a structured op.
    iterators => h.iterators()?;
    /// The name of each loop of a structured op or a nest, for sizes that are given as a map.
    loop_names => h.loop_names()?;
    /// The map of each operand of a structured op, inputs first.
    indexing_maps => h.indexing_maps()?;
    /// Whether the body of a structured op uses the operand at `position`.
    reads(position: usize) => h.reads(position)?;
    /// The trip count of each loop of a structured op, or of a loop itself; `()` if not constant.
    extents => h.extents()?;
    /// Upper bounds on the extents, such as the tile sizes after `tile`; `()` where none is known.
    max_extents => h.max_extents()?;
}

fn remarked(ops: Handle, text: &Dynamic, say: fn(&Handle, &str)) -> Result<Handle> {
    if ops.is_explained() {
        say(&ops, &if text.is_string() { text.to_string() } else { convert::show(text)? });
    }
    Ok(ops)
}

fn only_result(op: &Handle) -> Result<ValueHandle> {
    let (mut results, name) = (op.results()?, op.name()?);
    let count = results.len();
    let error = || Error::new(format!("this needs one result, but `{name}` has {count}"));
    results.pop().filter(|_| count == 1).ok_or_else(error)
}

/// The number in a scalar constant, or in every lane of a splat.
fn number(attr: Attr) -> Option<Attr> {
    Some(Attr::from_bits(attr.splat_bits()?, attr.ty()?.element()))
}

members! { VALUE "Value": ValueHandle, value, call;
    /// Its type.
    type => value.ty()?;
    /// The op whose result it is, or `()` for an argument.
    definition => value.definition()?;
    /// The op whose result or argument it is.
    owner => value.owner()?;
    /// Its position among those results or arguments.
    position => value.position()?;
    /// The ops that use it, in source order.
    users => value.users()?;
    /// The number that it holds, in every lane, if it is such a constant; else `()`.
    constant => value.ask(Ir::constant)?.and_then(number);
    /// Whether it depends only on constants, so that `evaluate_constants` can compute it.
    is_constant => value.is_constant()?;
    /// An upper bound on each dim of a tensor or memref; `()` where none is known.
    max_shape => value.max_shape()?;
}

members! { BUILDER "Builder": OpBuilder, b, call;
    /// Builds an op before the one being matched, and gives its handle, which also stands for its
    /// results. A type may be given as text. `attributes` is a map of numbers, arrays, keywords or
    /// MLIR text. `regions` come from `region`.
    create(
        name: ImmutableString,
        operands: Dynamic,
        result_types: Option<Dynamic>,
        attributes: Option<Map>,
        regions: Option<Dynamic>
    ) => calls::create(&b, &name, operands, result_types, attributes, regions)?;
    /// A region for `create`, whose block has arguments of these `types`. The closure `fill` takes a
    /// builder and the arguments, and builds the ops and the terminator.
    region(types: Dynamic, fill: FnPtr) => calls::region(call, &b, types, &fill)?;
    /// Builds the ops in the body of `op` again, with `arguments` for its own, and gives the values
    /// that it yields.
    copy_body(op: Handle, arguments: Dynamic) => b.copy_body(&op, &Vec::<ValueHandle>::from_script(arguments)?)?;
}
