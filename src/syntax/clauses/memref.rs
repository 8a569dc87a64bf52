//! Hand-written syntax of the `memref` dialect.

use super::{Clause, OpParser, OpPrinter};
use crate::diagnostic::Result;
use crate::dialects::memref::{DmaStart, Global, Transpose};
use crate::ir::{AffineMap, Attr, Type, Value, Values};

pub static CLAUSES: &[Clause] = &[
    Clause::new("prefetch_hints", parse_hints, print_hints).covering(&[
        "isWrite",
        "localityHint",
        "isDataCache",
    ]),
    Clause::new("bare_permutation", parse_permutation, print_permutation)
        .covering(&["permutation"]),
    Clause::new("global_visibility", parse_visibility, print_visibility)
        .covering(&["sym_visibility"]),
    Clause::new("global_value", parse_initial_value, print_initial_value)
        .covering(&["initial_value"]),
    Clause::new("dma_start", parse_dma_start, print_dma_start),
];

/// Reads one of two keywords, and says whether it was the first.
fn either(p: &mut OpParser, yes: &str, no: &str) -> Result<Attr> {
    match [yes, no].into_iter().find(|word| p.eat(word)) {
        Some(word) => Ok(Attr::bool(word == yes)),
        None => Err(p.expected(&format!("`{yes}` or `{no}`"))),
    }
}

/// `read, locality<3>, data`, also of `affine.prefetch`.
fn parse_hints(p: &mut OpParser) -> Result<()> {
    let is_write = either(p, "write", "read")?;
    p.expect(", locality<")?;
    let locality = p.attr_typed(Type::I32)?;
    p.expect(">,")?;
    let is_data = either(p, "data", "instr")?;
    p.set_attr("isWrite", is_write);
    p.set_attr("localityHint", locality);
    p.set_attr("isDataCache", is_data);
    Ok(())
}

fn print_hints(p: &mut OpPrinter) {
    let (ir, op) = (p.ir, p.op);
    let is_set = |name| ir.attr(op, name).and_then(Attr::as_bool) == Some(true);
    let access = if is_set("isWrite") { "write" } else { "read" };
    let cache = if is_set("isDataCache") { "data" } else { "instr" };
    let locality = ir.attr(op, "localityHint").and_then(Attr::as_int).unwrap_or_default();
    p.without_attr_dict().display(format_args!("{access}, locality<{locality}>, {cache}"));
}

/// `(i, j) -> (j, i)`
fn parse_permutation(p: &mut OpParser) -> Result<()> {
    let names = p.list("(", ")", |p| p.keyword())?;
    p.expect("->")?;
    let order = p.list("(", ")", |p| {
        let name = p.keyword()?;
        names
            .iter()
            .position(|&known| known == name)
            .ok_or_else(|| p.error(format!("`{name}` is not a dim")))
    })?;
    p.set_attr("permutation", Attr::Map(AffineMap::of_dims(names.len(), order)));
    Ok(())
}

fn print_permutation(p: &mut OpPrinter) {
    let order = Transpose(p.op).permutation(p.ir).projected_permutation().unwrap_or_default();
    let name = |p: &mut OpPrinter, dim: usize| {
        p.display(format!("d{dim}"));
    };
    p.space().list("(", ")", 0..order.len(), name).token("->").list("(", ")", order, name);
}

fn parse_visibility(p: &mut OpParser) -> Result<()> {
    if p.at("\"") {
        let visibility = p.string()?;
        p.set_attr("sym_visibility", Attr::string(&visibility));
    }
    Ok(())
}

fn print_visibility(p: &mut OpPrinter) {
    if let Some(visibility) = p.ir.attr(p.op, "sym_visibility") {
        p.attr(visibility);
    }
}

fn tensor_of(memref: Type) -> Type {
    Type::tensor(memref.shape(), memref.element())
}

/// `= uninitialized`, `= dense<1.0>`, or nothing.
fn parse_initial_value(p: &mut OpParser) -> Result<()> {
    let ty = match p.attrs.get("type") {
        Some(&Attr::Type(ty)) if ty.is_memref() && ty.has_static_shape() => ty,
        _ => return Err(p.error("a global needs a memref type of static shape")),
    };
    if p.eat("=") {
        let value = if p.eat("uninitialized") { Attr::Unit } else { p.attr_typed(tensor_of(ty))? };
        p.set_attr("initial_value", value);
    }
    Ok(())
}

fn print_initial_value(p: &mut OpPrinter) {
    let (ir, op) = (p.ir, Global(p.op));
    match op.initial_value(ir) {
        None => {}
        Some(Attr::Unit) => _ = p.token("= uninitialized"),
        Some(value) if value.ty() == Some(tensor_of(op.ty(ir))) => {
            _ = p.token("=").attr_untyped(&value)
        }
        Some(_) => _ = p.use_generic_form(),
    }
}

/// `%src[%i], %dst[%j], %count, %tag[%k], %stride, %per_stride : type, type, type`
fn parse_dma_start(p: &mut OpParser) -> Result<()> {
    let (mut operands, mut memrefs) = (Values::new(), Values::new());
    for is_memref in [true, true, false, true] {
        if !operands.is_empty() {
            p.expect(",")?;
        }
        let operand = p.operand()?;
        operands.push(operand);
        if is_memref {
            memrefs.push(operand);
            operands.extend(p.operands_in("[", "]")?);
        }
    }
    if p.eat(",") {
        operands.extend(p.operands()?);
    }
    p.set_operands("all", &operands);
    p.attr_dict()?;
    p.expect(":")?;
    let types = p.types()?;
    p.check_types(&memrefs, &types)
}

fn print_dma_start(p: &mut OpPrinter) {
    let Some([source, destination, count, tag, strides]) = DmaStart(p.op).parts(p.ir) else {
        p.use_generic_form();
        return;
    };
    let access = |p: &mut OpPrinter, part: &[Value]| {
        p.value(part[0]).token("[").values(&part[1..]).token("]");
    };
    access(p, source);
    access(p.token(","), destination);
    access(p.token(",").values(count).token(","), tag);
    if !strides.is_empty() {
        p.token(",").values(strides);
    }
    p.without_attr_dict().token(":").types_of(&[source[0], destination[0], tag[0]]);
}
