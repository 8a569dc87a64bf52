//! Hand-written syntax of the `cf` dialect.

use super::{Clause, OpParser, OpPrinter};
use crate::diagnostic::Result;
use crate::dialects::cf::{Branch, Switch};
use crate::ir::{Attr, Dense, Type, Values};

pub static CLAUSES: &[Clause] = &[Clause::new("switch_cases", parse_cases, print_cases)
    .covering(&["case_values", "case_operand_segments"])];

/// `[default: ^a, 42: ^b(%x : f32)]`
fn parse_cases(p: &mut OpParser) -> Result<()> {
    p.expect("[ default :")?;
    p.successor()?;
    let passed = p.successor_operands()?;
    p.set_operands("default_operands", &passed);
    let (mut cases, mut lengths, mut operands) = (vec![], vec![], Values::new());
    while p.eat(",") {
        cases.push(i128::from(p.integer()?) as u128);
        p.expect(":")?;
        p.successor()?;
        let passed = p.successor_operands()?;
        lengths.push(passed.len() as i64);
        operands.extend(passed);
    }
    p.set_operands("case_operands", &operands);
    p.set_attr("case_operand_segments", Attr::DenseArray(lengths.into(), Type::I32));
    let flag = p.ir.ty(p.group("flag")[0]);
    if !cases.is_empty() && flag.is_integer() {
        let values = Dense::from_bits(Type::vector(&[cases.len() as i64], flag), cases);
        p.set_attr("case_values", Attr::from(values));
    }
    p.expect("]")
}

fn print_cases(p: &mut OpPrinter) {
    let (ir, op) = (p.ir, p.op);
    let flag = ir.ty(Switch(op).flag(ir));
    let values = Switch(op).cases(ir).into_iter().map(|bits| Attr::from_bits(bits, flag).as_int());
    let Some(values) = values.collect::<Option<Vec<i64>>>() else {
        p.use_generic_form();
        return;
    };
    let labels = values.iter().map(|value| format!("{value}:"));
    let labels = std::iter::once("default:".into()).chain(labels);
    p.space().list("[", "]", labels.enumerate(), |p, (successor, label)| {
        p.display(label).successor(ir.successors(op)[successor]);
        p.successor_operands(Branch(op).forwarded(ir, successor));
    });
}
