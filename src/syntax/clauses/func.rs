//! Hand-written syntax of the `func` dialect.

use super::{Argument, Clause, OpParser, OpPrinter};
use crate::diagnostic::Result;
use crate::ir::{Attr, Attrs, Type};

pub static CLAUSES: &[Clause] = &[Clause::new("function", parse, print)];

const SHOWN: &[&str] = &["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];

/// `private @name(%a: f32 {attrs}) -> (f32 {attrs}) attributes {..} {..}`
fn parse(p: &mut OpParser) -> Result<()> {
    super::front_ends::parse_visibility(p)?;
    let name = p.symbol_name()?;
    p.set_attr("sym_name", Attr::string(&name));

    let mut named: Vec<Argument> = vec![];
    let inputs = p.list("(", ")", |p| {
        let ty = if p.at("%") {
            let argument = p.argument()?;
            let ty = argument.ty;
            named.push(argument);
            ty
        } else {
            p.ty()?
        };
        let attrs = p.dictionary()?;
        p.location()?;
        Ok((ty, attrs))
    })?;
    if !named.is_empty() && named.len() != inputs.len() {
        return Err(p.error("either all arguments of a function have names or none has"));
    }
    let outputs = match (p.eat("->"), p.at("(")) {
        (false, _) => vec![],
        (true, true) => p.list("(", ")", |p| Ok((p.ty()?, p.dictionary()?)))?,
        (true, false) => vec![(p.ty()?, Attrs::default())],
    };
    let ((inputs, input_attrs), (outputs, output_attrs)) = (split(inputs), split(outputs));
    p.set_attr("function_type", Attr::Type(Type::function(&inputs, &outputs)));
    p.set_attr("arg_attrs", input_attrs);
    p.set_attr("res_attrs", output_attrs);
    p.attr_dict_with_keyword()?;
    if p.at("{") { p.region(&named) } else { Ok(()) }
}

/// The types, and the list of their attributes if any has some.
fn split(entries: Vec<(Type, Attrs)>) -> (Vec<Type>, Option<Attr>) {
    let (types, attrs): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
    let any = attrs.iter().any(|attrs| !attrs.is_empty());
    (types, any.then(|| Attr::array(attrs.into_iter().map(|attrs| Attr::Dictionary(attrs.into())))))
}

fn print(p: &mut OpPrinter) {
    let (ir, op) = (p.ir, p.op);
    let text = |name| ir.attr(op, name).and_then(Attr::as_str);
    let Some(Attr::Type(ty)) = ir.attr(op, "function_type") else { return };
    let (inputs, outputs) = ty.signature().unwrap_or_default();
    let attrs = |p: &mut OpPrinter, list, position: usize| {
        let list = ir.attr(op, list).and_then(Attr::as_array).unwrap_or_default();
        if let Some(Attr::Dictionary(attrs)) = list.get(position) {
            p.dictionary(attrs);
        }
    };
    let body = ir.regions(op)[0];

    if let Some(visibility) = text("sym_visibility") {
        p.display(visibility);
    }
    p.symbol_name(text("sym_name").unwrap_or_default());
    p.list("(", ")", 0..inputs.len(), |p, position| {
        match ir.entry(body) {
            Some(entry) => p.argument(ir.arguments(entry)[position]),
            None => p.ty(inputs[position]),
        };
        attrs(p, "arg_attrs", position);
    });
    if ir.attr(op, "res_attrs").is_some() {
        p.token("->").space().list("(", ")", 0..outputs.len(), |p, position| {
            p.ty(outputs[position]);
            attrs(p, "res_attrs", position);
        });
    } else {
        p.arrow_types(outputs);
    }
    p.attr_dict_with_keyword(SHOWN);
    if ir.entry(body).is_some() {
        p.region(body);
    }
}
