//! Making functions, and changing their signatures.

use crate::diagnostic::Result;
use crate::dialects::func::{self, Call, Func, Return};
use crate::dialects::{affine, linalg, memref, vector};
use crate::ir::{
    Attr, Ir, Module, Op, OpRef, OpSpec, Point, Traits, Type, UnitId, Value, ValueMap, Values,
};

/// Moves the op `at` into a new private function, and returns that and the call to it.
pub fn outline(module: &mut Module, at: OpRef, name: &str) -> Result<[OpRef; 2]> {
    let ir = module.unit(at.unit);
    let is_bound = !ir.successors(at.op).is_empty() || ir.has(at.op, Traits::TERMINATOR);
    if at.unit == UnitId::OUTER || at.op == ir.root() || is_bound {
        return Err(ir.error(at.op, "only an op inside a function, and no terminator, can move"));
    }
    require_movable(ir, at.op)?;
    let symbols = module.symbols();
    let mut names = std::iter::once(name.to_owned()).chain((0..).map(|n| format!("{name}_{n}")));
    let name = names.find(|name| symbols.lookup(module, at, name).is_none()).unwrap_or_default();
    let mut inputs = Values::new();
    for value in ir.needs(at.op) {
        if !inputs.contains(&value) {
            inputs.push(value);
        }
    }
    let (constants, inputs): (Values, Values) =
        inputs.into_iter().partition(|&it| ir.constant(it).is_some());
    let (input_types, result_types) = (ir.types(&inputs), ir.types(ir.results(at.op)));

    let mut function = Ir::new(ir.source().clone());
    let spec = OpSpec::new(Func::DEF)
        .attr("sym_name", Attr::string(&name))
        .attr("sym_visibility", Attr::string("private"))
        .attr("function_type", Attr::Type(Type::function(&input_types, &result_types)));
    let root = function.create(spec, ir.location(at.op));
    let body = function.add_block(function.regions(root)[0], &input_types);
    let mut map = ValueMap::default();
    map.insert_all(&inputs, function.arguments(body));
    let b = &mut function.at(Point::End(body));
    for op in constants.iter().filter_map(|&value| ir.defining_op(value)).chain([at.op]) {
        b.import_op(ir, op, &mut map);
    }
    Return::build(b, &map.get_all(ir.results(at.op)));

    let unit = module.add_function(function, Point::Before(module.link(at.unit)));
    let ir = module.unit_mut(at.unit);
    let call = Call::build(&mut ir.before(at.op), &inputs, &name, &result_types);
    ir.replace_with(at.op, call);
    Ok([module.root_of(unit), OpRef { op: call.0, ..at }])
}

/// Refuses an op that owes part of its meaning to the place where it stands.
fn require_movable(ir: &Ir, op: Op) -> Result<()> {
    let is_bound = |outer: Op| {
        let is_named = ir.is::<linalg::Structured>(outer) && !ir.is::<linalg::Generic>(outer);
        is_named
            || ir.is::<vector::Mask>(outer)
            || ir.is::<memref::GenericAtomicRmw>(outer)
            || ir.has(outer, Traits::TERMINATOR)
    };
    if let Some(outer) = ir.ancestry(op).skip(1).find(|&outer| is_bound(outer)) {
        let error = ir.error(op, format!("this op is a part of `{}`", ir.name(outer)));
        return Err(error.help("outline that as a whole"));
    }
    let asks_outside = |index: &linalg::Index| {
        ir.enclosing::<linalg::Structured>(*index).is_some_and(|owner| !ir.contains(op, owner))
    };
    if let Some(index) = ir.find(op).into_iter().find(asks_outside) {
        return Err(ir.error(index, "this needs the op around it"));
    }
    let gives_buffer = ir.types(ir.results(op)).iter().any(|ty| ty.is_memref());
    if let Some(&stack) = ir.find::<memref::Alloca>(op).first().filter(|_| gives_buffer) {
        return Err(ir.error(stack, "this stack buffer would end with the new function"));
    }
    let is_affine = |&result: &Value| ir.ty(result).is_index() && affine::is_dim(ir, result);
    if ir.parent(op) != Some(ir.root()) && ir.results(op).iter().any(is_affine) {
        return Err(ir.error(op, "affine ops could not use this index if a call gave it"));
    }
    Ok(())
}

/// The calls to the function `at`, which must have a body and no other use.
fn calls_to(module: &Module, at: OpRef) -> Result<Vec<OpRef>> {
    let ir = module.unit(at.unit);
    if at.op != ir.root() || ir.cast::<Func>(at.op).is_none_or(|it| it.is_declaration(ir)) {
        return Err(ir.error(at.op, "this is no function with a body"));
    }
    let (symbols, mut calls) = (module.symbols(), vec![]);
    for user in module.descendants(module.root()) {
        let (ir, op) = (module.unit(user.unit), user.op);
        let names_it = |name: &str| symbols.lookup(module, user, name) == Some(at);
        if ir.cast::<func::Constant>(op).is_some_and(|taken| names_it(&taken.value(ir))) {
            return Err(ir.error(op, "this takes the function as a value, so its type must stay"));
        }
        calls.extend(ir.cast::<Call>(op).filter(|call| names_it(&call.callee(ir))).map(|_| user));
    }
    Ok(calls)
}

fn picked<T: Clone>(items: &[T], order: &[usize]) -> Vec<T> {
    order.iter().map(|&at| items[at].clone()).collect()
}

/// Makes old argument `arguments[i]` of a function its `i`th, and so too its results.
pub fn reorder_signature(
    module: &mut Module,
    at: OpRef,
    arguments: &[usize],
    results: &[usize],
) -> Result<()> {
    let calls = calls_to(module, at)?;
    let (ir, function) = (module.unit(at.unit), Func(at.op));
    let lists = [(arguments, function.inputs(ir).len()), (results, function.outputs(ir).len())];
    for (order, count) in lists {
        if order.len() != count || !(0..count).all(|position| order.contains(&position)) {
            return Err(ir.error(at.op, format!("{order:?} is not an order of {count} positions")));
        }
    }
    rewrite_signature(module, at, &calls, arguments, results);
    Ok(())
}

/// Drops the arguments of a private function that each call passes twice. Says whether any went.
pub fn merge_arguments(module: &mut Module, at: OpRef) -> Result<bool> {
    let calls = calls_to(module, at)?;
    let (ir, function) = (module.unit(at.unit), Func(at.op));
    if function.is_public(ir) || calls.is_empty() {
        return Err(ir.error(at.op, "the function must be private, and be called"));
    }
    let passed: Vec<&[Value]> =
        calls.iter().map(|call| module.unit(call.unit).operands(call.op)).collect();
    let twin =
        |late: usize| (0..late).find(|&early| passed.iter().all(|call| call[early] == call[late]));
    let twins: Vec<Option<usize>> = (0..passed[0].len()).map(twin).collect();
    let kept: Vec<usize> = (0..twins.len()).filter(|&at| twins[at].is_none()).collect();
    if kept.len() == twins.len() {
        return Ok(false);
    }
    let results: Vec<usize> = (0..function.outputs(ir).len()).collect();
    let ir = module.unit_mut(at.unit);
    let arguments = Values::from_slice(ir.arguments(ir.body(function)));
    for (&argument, twin) in arguments.iter().zip(twins) {
        ir.replace_uses(argument, twin.map_or(argument, |early| arguments[early]));
    }
    rewrite_signature(module, at, &calls, &kept, &results);
    Ok(true)
}

fn rewrite_signature(
    module: &mut Module,
    at: OpRef,
    calls: &[OpRef],
    arguments: &[usize],
    results: &[usize],
) {
    let pick_attributes = |ir: &mut Ir, op: Op| {
        for (name, order) in [("arg_attrs", arguments), ("res_attrs", results)] {
            let list = ir.attr(op, name).and_then(Attr::as_array);
            let fits = |list: &&[Attr]| order.iter().all(|&at| at < list.len());
            ir.set_attr(op, name, list.filter(fits).map(|list| Attr::array(picked(list, order))));
        }
    };
    let (ir, function) = (module.unit_mut(at.unit), Func(at.op));
    let outputs = picked(function.outputs(ir), results);
    let ty = Type::function(&picked(function.inputs(ir), arguments), &outputs);
    ir.set_attr(function, "function_type", Attr::Type(ty));
    pick_attributes(ir, at.op);
    ir.set_arguments(ir.body(function), picked(ir.arguments(ir.body(function)), arguments).into());
    for exit in ir.find::<Return>(function) {
        ir.set_operands(exit, &picked(ir.operands(exit), results));
    }
    for call in calls {
        let ir = module.unit_mut(call.unit);
        let mut spec = ir.spec(call.op).results(&outputs);
        spec.operands = picked(&spec.operands, arguments).into();
        let new = ir.before(call.op).op(spec);
        pick_attributes(ir, new);
        for (position, &old) in results.iter().enumerate() {
            ir.replace_uses(ir.results(call.op)[old], ir.results(new)[position]);
        }
        ir.forward(call.op, &[new]);
        ir.erase(call.op);
    }
}
