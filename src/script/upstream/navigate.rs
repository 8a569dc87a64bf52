//! The steps that find ops, rearrange handles and print. None changes the payload.

use rustc_hash::FxHashSet;

use super::machine::{Item, Items, Machine, Outcome, fail, require_length};
use super::step::Step;
use crate::dialects::interfaces::Destination;
use crate::dialects::scf::Loop;
use crate::dialects::transform::Interface;
use crate::dialects::{linalg, scf, tensor};
use crate::ir::{Attr, Ir, Module, Op, OpRef, Traits, Type, TypeKind, Value};
use crate::syntax::{self, Form};

pub type Query = fn(&Machine, Step) -> Outcome;

pub static STEPS: &[(&str, Query)] = &[
    ("structured.match", find),
    ("select", select),
    ("cast", cast),
    ("get_parent_op", parents),
    ("get_producer_of_operand", producers),
    ("get_consumers_of_result", consumers),
    ("get_defining_op", defining_ops),
    ("get_operand", |machine, step| values(machine, step, |ir, op| ir.operands(op))),
    ("get_result", |machine, step| values(machine, step, |ir, op| ir.results(op))),
    ("get_type", types),
    ("merge_handles", merge),
    ("split_handle", split),
    ("replicate", replicate),
    ("num_associations", |machine, step| {
        Ok(vec![number(machine.items(step, step.target())?.len())])
    }),
    ("param.constant", |_, step| {
        Ok(vec![step.attr("value").cloned().map(Item::Param).into_iter().collect()])
    }),
    ("tune.knob", super::tune::knob),
    // Every verb verifies what it has changed.
    ("verify", |_, _| Ok(vec![])),
    ("print", print),
    ("debug.emit_remark_at", remark_at),
    ("debug.emit_param_as_remark", remark_on_param),
];

pub fn number(count: usize) -> Items {
    vec![Item::Param(Attr::i64(count as i64))]
}

fn handle(ops: impl IntoIterator<Item = OpRef>) -> Outcome {
    Ok(vec![ops.into_iter().map(Item::Op).collect()])
}

pub fn only_op(machine: &Machine, step: Step) -> Outcome<OpRef> {
    match machine.ops(step, step.target())?[..] {
        [only] => Ok(only),
        ref ops => {
            Err(step.error(format!("needs one op, but its handle has {}", ops.len())).into())
        }
    }
}

/// `root` and the ops in it in MLIR's order, in which each comes after those that it holds.
pub fn inner_first(module: &Module, root: OpRef) -> Vec<OpRef> {
    let (mut done, mut open) = (vec![], vec![]);
    for at in module.descendants(root) {
        let parent = module.parent(at);
        while let Some(finished) = open.pop_if(|last| Some(*last) != parent) {
            done.push(finished);
        }
        open.push(at);
    }
    done.extend(open.into_iter().rev());
    done
}

fn has_interface(ir: &Ir, op: Op, interface: Interface) -> bool {
    let is_linalg = ir.def(op).dialect() == linalg::Generic::DEF.dialect();
    match interface {
        Interface::Linalg => ir.is::<linalg::Structured>(op),
        Interface::Tiling => {
            ir.is::<tensor::Pad>(op) || is_linalg && !Destination::operands(ir, op).is_empty()
        }
        Interface::LoopLike => ir.is::<Loop>(op) || ir.is::<scf::While>(op),
    }
}

fn find(machine: &Machine, step: Step) -> Outcome {
    // Where MLIR would have left an op with nothing to do, such as an edge tile, we may leave none.
    if machine.items(step, step.target())?.is_empty() {
        return handle([]);
    }
    let root = only_op(machine, step)?;
    let matches = |at: &OpRef| {
        let (ir, op) = (machine.ir(*at), at.op);
        let have_types = |values: &[Value], types: &[Attr]| {
            let is = |(&value, ty): (&Value, &Attr)| *ty == Attr::Type(ir.ty(value));
            (types.len() == 1 || types.len() == values.len())
                && values.iter().zip(types.iter().cycle()).all(is)
        };
        let has_all = |wanted: &Attr| match wanted {
            Attr::Dictionary(wanted) => {
                wanted.iter().all(|(name, attr)| ir.attr(op, name) == Some(attr))
            }
            _ => false,
        };
        let result_type = step.attr("filter_result_type").map(std::slice::from_ref);
        let operand_types = step.attr("filter_operand_types").and_then(Attr::as_array);
        (step.attr("ops").is_none()
            || step.items("ops").iter().any(|name| name.as_str() == Some(ir.name(op))))
            && step
                .read::<Interface>("interface")
                .is_none_or(|interface| has_interface(ir, op, interface))
            && step.attr("op_attrs").is_none_or(has_all)
            && result_type
                .is_none_or(|ty| ir.results(op).len() == 1 && have_types(ir.results(op), ty))
            && operand_types.is_none_or(|types| have_types(ir.operands(op), types))
    };
    handle(inner_first(&machine.payload.module, root).into_iter().filter(matches))
}

fn select(machine: &Machine, step: Step) -> Outcome {
    let ops = machine.ops(step, step.target())?.into_iter();
    handle(ops.filter(|&at| step.text("op_name") == Some(machine.ir(at).name(at.op))))
}

/// The name in `!transform.op<"name">`.
fn op_name_of(ty: Type) -> Option<&'static str> {
    let TypeKind::Opaque(text) = ty.kind() else { return None };
    text.strip_prefix("transform.op<")?.split('"').nth(1)
}

fn cast(machine: &Machine, step: Step) -> Outcome {
    let ops = machine.ops(step, step.target())?;
    let wanted = step.results().first().and_then(|&result| op_name_of(step.ir.ty(result)));
    let mut names = ops.iter().map(|&at| machine.ir(at).name(at.op));
    match wanted.zip(names.find(|&name| Some(name) != wanted)) {
        Some((wanted, found)) => fail(step, format!("needs `{wanted}`, but is given `{found}`")),
        None => handle(ops),
    }
}

fn deduplicated(step: Step, mut items: Items) -> Vec<Items> {
    let mut seen = FxHashSet::default();
    items.retain(|item| !step.flag("deduplicate") || seen.insert(item.clone()));
    vec![items]
}

fn parents(machine: &Machine, step: Step) -> Outcome {
    let (module, mut found) = (&machine.payload.module, vec![]);
    let fits = |at: &OpRef| {
        (!step.flag("isolated_from_above") || machine.ir(*at).has(at.op, Traits::ISOLATED))
            && step.text("op_name").is_none_or(|name| name == machine.ir(*at).name(at.op))
    };
    let skipped = step.integer("nth_parent").map_or(0, |nth| nth.max(1) as usize - 1);
    for at in machine.ops(step, step.target())? {
        let around = std::iter::successors(module.parent(at), |&at| module.parent(at));
        match around.filter(fits).nth(skipped) {
            Some(parent) => found.push(Item::Op(parent)),
            None if step.flag("allow_empty_results") => break,
            None => {
                return fail(
                    step,
                    format!("finds no such op around `{}`", machine.ir(at).name(at.op)),
                );
            }
        }
    }
    Ok(deduplicated(step, found))
}

fn producers(machine: &Machine, step: Step) -> Outcome {
    let position = step.needed_integer("operand_number")? as usize;
    let producer = |at: OpRef| {
        let ir = machine.ir(at);
        Some(OpRef { op: ir.defining_op(*ir.operands(at.op).get(position)?)?, ..at })
    };
    let found: Option<Vec<_>> =
        machine.ops(step, step.target())?.into_iter().map(producer).collect();
    found.map_or_else(|| fail(step, format!("finds no op that makes operand {position}")), handle)
}

fn consumers(machine: &Machine, step: Step) -> Outcome {
    if machine.items(step, step.target())?.is_empty() {
        return handle([]);
    }
    let (at, position) = (only_op(machine, step)?, step.needed_integer("result_number")?);
    let ir = machine.ir(at);
    let result = ir.results(at.op).get(position as usize);
    let result = result.ok_or_else(|| step.error(format!("finds no result {position}")))?;
    handle(users(ir, *result).into_iter().map(|op| OpRef { op, ..at }))
}

/// In an order that does not depend on earlier edits.
pub fn users(ir: &Ir, value: Value) -> Vec<Op> {
    let mut users: Vec<Op> = ir.users(value).collect();
    users.sort_unstable_by_key(|&op| (ir.location(op), op));
    users
}

/// What `answer` says of each value of the target.
fn of_values(
    machine: &Machine,
    step: Step,
    answer: impl Fn(&Ir, OpRef, Value) -> Option<Item>,
) -> Outcome {
    let module = &machine.payload.module;
    let each = |item| match item {
        Item::Value(unit, value) => answer(module.unit(unit), module.root_of(unit), value),
        _ => None,
    };
    let found: Option<Items> = machine.items(step, step.target())?.into_iter().map(each).collect();
    found.map_or_else(|| fail(step, "has no answer for one of its values"), |found| Ok(vec![found]))
}

fn defining_ops(machine: &Machine, step: Step) -> Outcome {
    of_values(machine, step, |ir, root, value| {
        Some(Item::Op(OpRef { op: ir.defining_op(value)?, ..root }))
    })
}

fn types(machine: &Machine, step: Step) -> Outcome {
    let part = |ty: Type| if step.flag("elemental") { ty.element() } else { ty };
    of_values(machine, step, |ir, _, value| Some(Item::Param(Attr::Type(part(ir.ty(value))))))
}

fn values(machine: &Machine, step: Step, all: fn(&Ir, Op) -> &[Value]) -> Outcome {
    let mut found = vec![];
    for at in machine.ops(step, step.target())? {
        let values = all(machine.ir(at), at.op);
        let Some(positions) = step.positions(values.len()) else {
            return fail(step, format!("asks for a position that is not among {}", values.len()));
        };
        found.extend(positions.into_iter().map(|position| Item::Value(at.unit, values[position])));
    }
    Ok(vec![found])
}

fn merge(machine: &Machine, step: Step) -> Outcome {
    Ok(deduplicated(step, machine.all_items(step, step.operands())?.concat()))
}

fn split(machine: &Machine, step: Step) -> Outcome {
    let (items, count) = (machine.items(step, step.target())?, step.results().len());
    let overflow = step.integer("overflow_result").map(|at| at as usize).filter(|&at| at < count);
    let may_be_short = !step.flag_or("fail_on_payload_too_small", true)
        || items.is_empty() && step.flag_or("pass_through_empty_handle", true);
    if items.len() > count && overflow.is_none() || items.len() < count && !may_be_short {
        return fail(step, format!("needs {count} ops, but its handle has {}", items.len()));
    }
    let mut parts = vec![vec![]; count];
    for (index, item) in items.into_iter().enumerate() {
        parts[overflow.filter(|_| index >= count).unwrap_or(index)].push(item);
    }
    Ok(parts)
}

fn replicate(machine: &Machine, step: Step) -> Outcome {
    let lists = machine.all_items(step, step.operands())?;
    lists[1..].iter().try_for_each(|list| require_length(step, list.len() * lists[0].len()))?;
    Ok(lists[1..].iter().map(|list| vec![list.clone(); lists[0].len()].concat()).collect())
}

fn print(machine: &Machine, step: Step) -> Outcome {
    let module = &machine.payload.module;
    let ops = step
        .operands()
        .first()
        .map_or(Ok(vec![module.root()]), |&target| machine.ops(step, target))?;
    step.text("name").into_iter().for_each(&*machine.settings.print);
    ops.into_iter()
        .for_each(|at| (machine.settings.print)(&syntax::print_op(module, at, Form::Custom)));
    Ok(vec![])
}

/// Prints a remark at each of `places`.
fn remark(machine: &Machine, step: Step, places: &[Item], message: &str) {
    for place in places {
        let span = match *place {
            Item::Op(at) => machine.ir(at).span(at.op),
            Item::Value(unit, value) => {
                let ir = machine.payload.module.unit(unit);
                ir.span(ir.owner(value).unwrap_or(ir.root()))
            }
            Item::Param(_) => step.span(),
        };
        (machine.settings.print)(&format!("{span:?}: remark: {message}"));
    }
}

fn remark_at(machine: &Machine, step: Step) -> Outcome {
    remark(
        machine,
        step,
        &machine.items(step, step.target())?,
        step.text("message").unwrap_or_default(),
    );
    Ok(vec![])
}

fn remark_on_param(machine: &Machine, step: Step) -> Outcome {
    let text = |item| if let Item::Param(attr) = item { Some(attr.to_string()) } else { None };
    let values: Vec<String> =
        machine.items(step, step.target())?.into_iter().filter_map(text).collect();
    let message = format!("{} {}", step.text("message").unwrap_or_default(), values.join(", "));
    let anchor =
        step.group("anchor").first().map(|&anchor| machine.items(step, anchor)).transpose()?;
    remark(machine, step, &anchor.unwrap_or_else(|| number(0)), message.trim_start());
    Ok(vec![])
}
