//! Making a failure small: fewer steps, smaller sizes in them, and fewer ops in the payload.
//! The checker has made its input small already.

use lanecraft::Error;
use lanecraft::dialects::func::{Func, Return};
use lanecraft::dialects::tensor::Empty;
use lanecraft::dialects::verify;
use lanecraft::ir::{Attr, Ir, Op, OpRef, Traits, Type, Value};
use lanecraft::rewrite::erase_dead;
use lanecraft::syntax::{self, Form};

use super::run::Bench;
use crate::generate::Case;
use crate::support::parse;

/// How many smaller cases are tried.
const MOST_TRIES: usize = 300;

/// The smallest payload and script found that fail like `fault`, as text to paste into files.
pub fn report(bench: &Bench, mut script: Vec<String>, mut fault: Error) -> String {
    let (mut case, mut tries) = (bench.case.clone(), 0..MOST_TRIES);
    // A payload that has a reference of its own equals that only under its script.
    while case.payload == case.reference {
        let scripts = smaller_scripts(&script).map(|script| (case.clone(), script));
        let with = |payload: String| Case { reference: payload.clone(), payload, ..case.clone() };
        let payloads = smaller_payloads(&case.payload).map(|it| (with(it), script.clone()));
        let fails = |((case, script), _): ((Case, Vec<String>), _)| {
            let error = Bench::new(case.clone(), bench.seed)?.replay(&script).err()?;
            (gist(&error) == gist(&fault)).then_some((case, script, error))
        };
        let Some(smaller) = scripts.chain(payloads).zip(&mut tries).find_map(fails) else { break };
        (case, script, fault) = smaller;
    }
    let lanecraft::Target { cpu, vscale, caches, threads, .. } = &bench.target;
    format!(
        "{}\n// --cpu {cpu} --vscale {vscale}, threads {threads:?}, {caches:?}\n{}\n{}\n{fault}",
        fault.message(),
        script.join("\n"),
        case.payload
    )
}

/// What stays of a message while its case shrinks.
fn gist(error: &Error) -> String {
    let message = error.message().split([' ', ':']).take(3);
    message.flat_map(str::chars).filter(|letter| !letter.is_ascii_digit()).collect()
}

fn smaller_scripts(script: &[String]) -> impl Iterator<Item = Vec<String>> {
    let with = |at: usize, line: Option<String>| {
        script[..at].iter().cloned().chain(line).chain(script[at + 1..].iter().cloned()).collect()
    };
    let shorter = (0..script.len()).rev().map(move |at| with(at, None));
    let smaller =
        move |at: usize| smaller_numbers(&script[at]).map(move |line| with(at, Some(line)));
    shorter.chain((0..script.len()).flat_map(smaller))
}

/// `line` with one of the numbers above 2 in its last call made about half as large.
fn smaller_numbers(line: &str) -> impl Iterator<Item = String> {
    let is_digit = |at: usize| line.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let starts = (line.rfind('(').unwrap_or(line.len()) + 1..line.len())
        .filter(move |&at| is_digit(at) && !is_digit(at - 1));
    starts.filter_map(move |start| {
        let end = (start..).find(|&at| !is_digit(at))?;
        let number = line[start..end].parse::<u64>().ok().filter(|&number| number > 2)?;
        Some(format!("{}{}{}", &line[..start], number.div_ceil(2), &line[end..]))
    })
}

/// `payload` with one op left out or bypassed, or returning one value from further up.
fn smaller_payloads(payload: &str) -> impl Iterator<Item = String> + use<> {
    let module = parse(payload).unwrap();
    let mut ops: Vec<OpRef> = module.descendants(module.root()).collect();
    ops.reverse();
    let size = ops.len();
    ops.into_iter().flat_map(|at| (0..3).map(move |way| (at, way))).filter_map(move |(at, way)| {
        let mut smaller = module.clone();
        let ir = smaller.unit_mut(at.unit);
        ir.enclosing::<Func>(at.op)?;
        if ir.is::<Return>(at.op) {
            return_less(ir, at.op, way)?
        } else {
            bypass(ir, at.op, way)?
        }
        erase_dead(ir, ir.root());
        let is_smaller = smaller.descendants(smaller.root()).count() < size;
        (is_smaller && verify::module(&smaller).is_ok())
            .then(|| syntax::print(&smaller, Form::Custom))
    })
}

/// Replaces each result of `op` by the `way`-th of its operands that has the type, and has elements.
fn bypass(ir: &mut Ir, op: Op, way: usize) -> Option<()> {
    (!ir.has(op, Traits::TERMINATOR) && (way == 0 || !ir.results(op).is_empty())).then_some(())?;
    let is_empty = |value| ir.defining_op(value).is_some_and(|op| ir.is::<Empty>(op));
    let stand_in = |&result| {
        let suits = |&it: &Value| ir.ty(it) == ir.ty(result) && !is_empty(it);
        ir.operands(op).iter().copied().filter(suits).nth(way)
    };
    let values: Vec<_> = ir.results(op).iter().map(stand_in).collect::<Option<_>>()?;
    ir.replace(op, &values);
    Some(())
}

/// Returns only the `way`-th value, or if there is just one, that operand of the op that makes it.
fn return_less(ir: &mut Ir, op: Op, way: usize) -> Option<()> {
    let value = match *ir.operands(op) {
        [only] => *ir.operands(ir.defining_op(only)?).get(way)?,
        ref several => *several.get(way)?,
    };
    let function = Func(ir.root());
    let ty = Type::function(function.inputs(ir), &[ir.ty(value)]);
    ir.set_attr(function, "function_type", Attr::Type(ty));
    ir.set_operands(op, &[value]);
    Some(())
}
