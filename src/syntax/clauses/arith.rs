//! Hand-written syntax of the `arith` dialect.

use super::{Clause, OpParser, OpPrinter};
use crate::diagnostic::Result;
use crate::dialects::arith::Select;
use crate::ir::{Type, Values};

pub static CLAUSES: &[Clause] = &[Clause::new("select_types", parse_select, print_select)];

/// The type of the values, after that of the condition unless it is `i1`.
fn parse_select(p: &mut OpParser) -> Result<()> {
    let first = p.ty()?;
    let (condition, ty) = if p.eat(",") { (first, p.ty()?) } else { (Type::I1, first) };
    for (group, ty) in Select::OPERANDS.iter().zip([condition, ty, ty]) {
        let values = Values::from_slice(p.group(group));
        p.check_type(&values, ty)?;
    }
    Ok(())
}

fn print_select(p: &mut OpPrinter) {
    let (ir, select) = (p.ir, Select(p.op));
    let types = ir.types(&[select.condition(ir), select.result(ir)]);
    p.types(&types[usize::from(types[0] == Type::I1)..]);
}
