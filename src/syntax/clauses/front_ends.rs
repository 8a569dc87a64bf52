//! Hand-written syntax of the ops that front ends leave: globals, and `tm_tensor`.

use super::{Clause, OpParser, OpPrinter};
use crate::diagnostic::Result;
use crate::dialects::globals::UtilGlobal;
use crate::dialects::tm_tensor::Scatter;
use crate::ir::{Attr, intern};
use crate::syntax::format;

pub static CLAUSES: &[Clause] = &[
    Clause::new("visibility", parse_visibility, print_visibility).covering(&["sym_visibility"]),
    Clause::new("type_or_value", parse_type_or_value, print_type_or_value)
        .covering(&["type", "initial_value"]),
    Clause::new("properties", parse_properties, print_scale).covering(&["scale"]),
    Clause::new("scatter_head", parse_scatter_head, print_scatter_head)
        .covering(&["dimension_map", "unique_indices"]),
];

pub(super) fn parse_visibility(p: &mut OpParser) -> Result<()> {
    let visibility = ["private", "public", "nested"].into_iter().find(|keyword| p.eat(keyword));
    p.set_attr("sym_visibility", visibility.map(Attr::string));
    Ok(())
}

fn print_visibility(p: &mut OpPrinter) {
    let visibility = p.ir.attr(p.op, "sym_visibility").and_then(Attr::as_str);
    p.display(visibility.unwrap_or("public"));
}

/// `: type`, `= value`, or both where the value has another type.
fn parse_type_or_value(p: &mut OpParser) -> Result<()> {
    let written = if p.eat(":") { Some(p.ty()?) } else { None };
    let value = if p.eat("=") { Some(p.attr()?) } else { None };
    let ty = written.or(value.as_ref().and_then(Attr::ty)).ok_or_else(|| p.expected("a type"))?;
    p.set_attr("type", Attr::Type(ty));
    p.set_attr("initial_value", value);
    Ok(())
}

fn print_type_or_value(p: &mut OpPrinter) {
    let (ty, value) = (UtilGlobal(p.op).ty(p.ir), UtilGlobal(p.op).initial_value(p.ir));
    if value.as_ref().and_then(Attr::ty) != Some(ty) {
        p.token(":").ty(ty);
    }
    if let Some(value) = value {
        p.token("=").attr(&value);
    }
}

/// `<name = value, ..>` or `<{..}>`: attributes that older front ends put in the dictionary.
fn parse_properties(p: &mut OpParser) -> Result<()> {
    if !p.eat("<") {
        return Ok(());
    }
    if p.at("{") {
        p.attr_dict()?;
        return p.expect(">");
    }
    p.separated(|p| {
        let name = p.keyword()?;
        p.expect("=")?;
        if format::attribute_named(p.def, name).is_some() {
            return p.attribute(name);
        }
        let value = p.attr()?;
        p.set_attr(intern(name), value);
        Ok(())
    })?;
    p.expect(">")
}

fn print_scale(p: &mut OpPrinter) {
    if let Some(scale) = p.ir.attr(p.op, "scale") {
        p.display(format_args!("<scale = {scale}>"));
    }
}

/// `<dimension_map = [0]> unique_indices(true)`, or the map in a dictionary.
fn parse_scatter_head(p: &mut OpParser) -> Result<()> {
    parse_properties(p)?;
    p.attr_dict()?;
    p.expect("unique_indices(")?;
    p.attribute("unique_indices")?;
    p.expect(")")
}

fn print_scatter_head(p: &mut OpPrinter) {
    let (dims, unique) = (Scatter(p.op).dimension_map(p.ir), Scatter(p.op).unique_indices(p.ir));
    let unique = unique.unwrap_or(true);
    p.display(format_args!("<dimension_map = {dims:?}> unique_indices({unique})"));
}
