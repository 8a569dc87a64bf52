//! Merging an elementwise op into the body of the structured op that uses its result.
//!
//! The producer's output map is a permutation. Its inverse, after the map by which the consumer
//! reads the result, takes the consumer's loops to the producer's: the [`Link`]. The producer's
//! operands join the consumer's under that map, and its body goes in front of the consumer's.
//!
//! A link that is no permutation computes an element several times or never, so the merged op can
//! then give the producer's result to no other user.

use crate::diagnostic::Result;
use crate::dialects::linalg::{IteratorType, Structured};
use crate::dialects::shaped;
use crate::ir::{AffineMap, DYNAMIC, Ir, Op, Use, Value, ValueMap, Values};
use crate::transforms::motion::has_effects;
use crate::transforms::structured::arguments::as_structured;
use crate::transforms::structured::form::{Form, inherit_attributes, inline_body, inverse};
use crate::transforms::tidy::{bypass_dims, tidily};

/// So few ops for each element, with their repeats, cost less than storing and loading it.
const FREE_WORK: i64 = 4;

/// The most uses of an element that count as one. A script that takes them singly repeats the work.
const MOST_SHARING_CHANNELS: i64 = 4;

/// Merging copies both bodies, so with no limit a long chain would take quadratic time. Beside this
/// many ops, a store and a load cost little.
const MOST_MERGED_OPS: usize = 256;

/// How a consumer reads a producer.
struct Link {
    /// For each operand of the consumer, the result of the producer whose element it is.
    results: Vec<Option<usize>>,
    /// From the consumer's loops to the producer's.
    loops: AffineMap,
}

impl Link {
    fn of(ir: &Ir, producer: Structured, consumer: Structured) -> Result<Self> {
        let refuse = |why: &str| Err(ir.error(producer, why).at(ir.span(consumer), "the consumer"));
        let made = Form::of(ir, producer);
        let is_elementwise = !made.iterators.contains(&IteratorType::Reduction)
            && made.inits.iter().all(|(_, map)| map.is_permutation());
        if !is_elementwise || has_effects(ir, producer.0) {
            return refuse("only an elementwise op on tensors can be merged into another op");
        }
        let (mut results, mut loops) = (vec![], vec![]);
        for (at, (value, map)) in Form::of(ir, consumer).operands().enumerate() {
            // An init that is updated several times starts from the tensor, not from one element.
            let is_element = at < consumer.input_count(ir) || map.is_permutation();
            let result =
                ir.results(producer).iter().position(|it| it == value).filter(|_| is_element);
            let order = result.and_then(|result| made.inits[result].1.projected_permutation());
            loops.extend(order.map(|order| inverse(&order).after(map)));
            results.push(result);
        }
        match loops.split_first() {
            None => refuse("the consumer does not read a result of this op as an input"),
            Some((first, others)) if others.iter().any(|other| other != first) => {
                refuse("the consumer reads this op's results at several positions")
            }
            Some((first, _)) => Ok(Self { results, loops: first.clone() }),
        }
    }
}

/// Replaces both ops by one `linalg.generic`. A result of `producer` that has other users becomes
/// a further result of that.
pub fn fuse_elementwise(ir: &mut Ir, producer: Op, consumer: Op) -> Result<Op> {
    let (producer, consumer) = (as_structured(ir, producer)?, as_structured(ir, consumer)?);
    let link = Link::of(ir, producer, consumer)?;
    tidily(ir, |ir| {
        bypass_dims(ir, producer.0, &producer.inits(ir));
        let kept = kept_results(ir, producer, consumer, &link)?;
        merge(ir, producer, consumer, &link, &kept)
    })
}

/// The results of the producer that are needed apart from the link.
fn kept_results(
    ir: &Ir,
    producer: Structured,
    consumer: Structured,
    link: &Link,
) -> Result<Vec<usize>> {
    let mut kept = vec![];
    for (at, &result) in ir.results(producer).iter().enumerate() {
        let is_linked = |op, index| op == consumer.0 && link.results[index as usize].is_some();
        for used in ir.uses(result).iter().filter(|used| !is_linked(used.op, used.index)) {
            let user = ir.block_of(consumer).and_then(|block| ir.ancestor_in(block, used.op));
            if !link.loops.is_permutation()
                || !user.is_some_and(|user| ir.is_before(consumer, user))
            {
                let message = "its result has another user, which the merged op could not serve";
                return Err(ir.error(producer, message).at(ir.span(used.op), "the other user"));
            }
            kept.push(at);
        }
    }
    kept.dedup();
    Ok(kept)
}

/// Whether a subscript such as `i + j` would become just a loop, and so give that loop its size.
fn cuts_a_window(ir: &Ir, producer: Structured, consumer: Structured, link: &Link) -> bool {
    Form::of(ir, producer).operands().enumerate().any(|(at, (value, map))| {
        let composed = map.after(&link.loops);
        let mut dims = map.results().iter().zip(composed.results()).zip(ir.ty(*value).shape());
        producer.reads(ir, at)
            && dims.any(|((old, new), &size)| {
                let along = new.as_dim().filter(|_| old.as_dim().is_none());
                along
                    .is_some_and(|it| size == DYNAMIC || size != consumer.static_loop_sizes(ir)[it])
            })
    })
}

fn merge(
    ir: &mut Ir,
    producer: Structured,
    consumer: Structured,
    link: &Link,
    kept: &[usize],
) -> Result<Op> {
    let (mut made, old) = (Form::of(ir, producer), Form::of(ir, consumer));
    if cuts_a_window(ir, producer, consumer, link) {
        return Err(ir.error(producer, "its window would give the consumer's loop another size"));
    }
    made.operands_mut().for_each(|(_, map)| *map = map.after(&link.loops));
    let own_inputs: Vec<usize> =
        (0..old.inputs.len()).filter(|&at| link.results[at].is_none()).collect();
    let mut form = Form {
        inputs: own_inputs.iter().map(|&at| old.inputs[at].clone()).collect(),
        ..old.clone()
    };
    for (init, result) in form.inits.iter_mut().zip(&link.results[old.inputs.len()..]) {
        init.0 = result.map_or(init.0, |result| made.inits[result].0);
    }
    form.inits.extend(kept.iter().map(|&result| made.inits[result].clone()));
    // The producer's operands that its body reads become inputs, its inits too.
    let mut slots = vec![];
    for (at, operand) in made.operands().enumerate() {
        let known = form.inputs.iter().position(|input| input == operand);
        if known.is_none() && producer.reads(ir, at) {
            form.inputs.push(operand.clone());
        }
        slots.push(form.inputs.iter().position(|input| input == operand));
    }
    if !form.sizes_all_loops() {
        return Err(ir.error(producer, "only its result gives the consumer the size of a loop"));
    }
    let fused = form.build(&mut ir.before(consumer), |b, elements| {
        // An argument that is not read may as well stand for itself.
        let unread = slots.iter().zip(b.arguments(producer.body(b)));
        let given: Values =
            unread.map(|(slot, &own)| slot.map_or(own, |at| elements[at])).collect();
        let produced = inline_body(b, producer, &given, &link.loops);
        let own = |at: usize| match own_inputs.iter().position(|&it| it == at) {
            Some(input) => elements[input],
            None => elements[form.inputs.len() + at - old.inputs.len()],
        };
        let linked = link.results.iter().enumerate();
        let given: Values =
            linked.map(|(at, result)| result.map_or_else(|| own(at), |it| produced[it])).collect();
        let mut yielded =
            inline_body(b, consumer, &given, &AffineMap::identity(form.iterators.len()));
        yielded.extend(kept.iter().map(|&result| produced[result]));
        yielded
    });
    inherit_attributes(ir, consumer, fused);
    let results: Vec<Value> = ir.results(fused).into();
    let (own, extra) = results.split_at(results.len() - kept.len());
    ir.forward(consumer, &[fused.0]);
    ir.replace(consumer, own);
    for (&result, &new) in kept.iter().zip(extra) {
        ir.replace_uses(ir.results(producer)[result], new);
    }
    ir.forward(producer, &[fused.0]);
    if ir.is_listening() {
        let into = ir.origin(consumer).label();
        ir.remark(producer, || format!("fused into {into}"));
    }
    ir.erase(producer);
    Ok(fused.0)
}

/// Merges each elementwise op in `root` into its first user, where that repeats no real work.
/// Named contractions and convolutions are left as they are. Says whether anything was merged.
pub fn fuse_all_elementwise(ir: &mut Ir, root: Op) -> bool {
    let mut changed = false;
    for mut consumer in ir.find::<Structured>(root) {
        while let Some(fused) = fuse_one_input(ir, consumer) {
            (consumer, changed) = (Structured(fused), true);
        }
    }
    changed
}

/// Gives each structured op that reads a result of `op` its own copy of `op`, and gives all those.
pub fn rematerialize(ir: &mut Ir, op: Op) -> Result<Vec<Op>> {
    let op = as_structured(ir, op)?;
    if ir.results(op).is_empty() || has_effects(ir, op.0) {
        return Err(ir.error(op, "only an op on tensors with no side effects can be repeated"));
    }
    let uses = ir.results(op).iter().flat_map(|&result| ir.uses(result).iter());
    let mut users: Vec<Op> =
        uses.map(|used| used.op).filter(|&it| ir.is::<Structured>(it)).collect();
    users.sort_unstable();
    users.dedup();
    let mut copies = vec![op.0];
    for user in users.into_iter().skip(1) {
        let copy = ir.before(user).clone_op(op.0, &mut ValueMap::default());
        for (at, operand) in Values::from_slice(ir.operands(user)).into_iter().enumerate() {
            if let Some(result) = ir.results(op).iter().position(|&it| it == operand) {
                ir.set_operand(Use { op: user, index: at as _ }, ir.results(copy)[result]);
            }
        }
        copies.push(copy);
    }
    Ok(copies)
}

/// Whether only the channels of a pixel share an element. A tile takes those whole, and computes it once.
fn repeats_for_channels(ir: &Ir, consumer: Structured, loops: &AffineMap) -> bool {
    let sizes = consumer.static_loop_sizes(ir);
    let Some((2..=MOST_SHARING_CHANNELS, pixels @ [_, ..])) = sizes.split_last() else {
        return false;
    };
    consumer.loops_of(ir, IteratorType::Reduction).is_empty()
        && (0..pixels.len()).all(|dim| loops.position_of(dim).is_some())
}

fn fuse_one_input(ir: &mut Ir, consumer: Structured) -> Option<Op> {
    if consumer.may_reassociate(ir) {
        return None;
    }
    Values::from_slice(ir.operands(consumer)).into_iter().find_map(|operand| {
        let producer = ir
            .defined_by::<Structured>(operand)
            .filter(|&it| ir.block_of(it) == ir.block_of(consumer))?;
        let (loops, sizes) =
            (Link::of(ir, producer, consumer).ok()?.loops, consumer.static_loop_sizes(ir));
        let repeats =
            (0..sizes.len()).filter(|&dim| loops.position_of(dim).is_none()).map(|dim| sizes[dim]);
        // An op that stores complex numbers is not vectorized, so there only the repeats count.
        let is_complex = ir.ty(operand).element().complex_part().is_some();
        let each = if is_complex { 1 } else { ir.body_ops(producer.body(ir)).len() as i64 };
        let work = repeats.fold(each, shaped::product);
        let is_free = loops.is_permutation()
            || (0..=FREE_WORK).contains(&work)
            || repeats_for_channels(ir, consumer, &loops);
        let ops = ir.descendants(producer).count() + ir.descendants(consumer).count();
        (is_free && ops <= MOST_MERGED_OPS)
            .then(|| fuse_elementwise(ir, producer.0, consumer.0).ok())?
    })
}
