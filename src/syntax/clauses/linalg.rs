//! Hand-written syntax of the `linalg` dialect.

use super::{Clause, OpParser, OpPrinter};
use crate::diagnostic::Result;
use crate::dialects::linalg::{self, Generic, IteratorType, Structured};
use crate::dialects::op_named;
use crate::ir::{
    Arity, Attr, Attrs, EnumDef, Ir, Op, OpSpec, Types, Value, Values, Verdict, require,
};

pub static CLAUSES: &[Clause] = &[
    Clause::new("linalg_generic", parse_generic, print_generic),
    Clause::new("linalg_named", parse_named, print_named),
    Clause::new("linalg_map", parse_map, print_map),
    Clause::new("linalg_reduce", parse_reduce, print_reduce),
    Clause::new(
        "linalg_transpose",
        |p| parse_copying(p, "permutation"),
        |p| print_copying(p, "permutation"),
    ),
    Clause::new(
        "linalg_broadcast",
        |p| parse_copying(p, "dimensions"),
        |p| print_copying(p, "dimensions"),
    ),
];

/// `<{..}> {..} ins(%a : t) outs(%b : u)`, each part optional. Gives the types of the tensor inits.
fn parse_operands(p: &mut OpParser) -> Result<Types> {
    if p.eat("<") {
        p.attr_dict()?;
        p.expect(">")?;
    }
    p.attr_dict()?;
    let mut values = Values::new();
    for (word, group) in ["ins", "outs"].into_iter().zip(p.def.operands) {
        values.clear();
        if p.eat(word) {
            p.expect("(")?;
            values = p.typed_operands()?;
            p.expect(")")?;
        }
        if group.arity == Arity::One && values.len() != 1 {
            return Err(p.error(format!("`{}` needs exactly one value in `{word}`", p.def.name)));
        }
        p.set_operands(group.name, &values);
    }
    Ok(p.ir.types(&values).into_iter().filter(|ty| ty.is_tensor()).collect())
}

fn print_operands(p: &mut OpPrinter) {
    let op = Structured(p.op);
    for (word, values) in [("ins(", op.inputs(p.ir)), ("outs(", op.inits(p.ir))] {
        if !values.is_empty() {
            p.token(word).typed_values(&values).token(")");
        }
    }
}

/// `{indexing_maps = [..], iterator_types = ["parallel"]}`, whose words are cases of `iterators`.
pub(super) fn parse_traits(p: &mut OpParser, iterators: &'static EnumDef) -> Result<()> {
    p.attrs = if p.at("{") {
        p.dictionary()?
    } else if let Attr::Dictionary(traits) = p.attr()? {
        Attrs::clone(&traits)
    } else {
        return Err(p.error("expected a dictionary with `indexing_maps` and `iterator_types`"));
    };
    let iterator = |item: &Attr| Some(iterators.attr(iterators.value(item.as_str()?)?));
    let spelt = p.attrs.get("iterator_types").and_then(Attr::as_array);
    let Some(iterators) = spelt.and_then(|items| items.iter().map(iterator).collect()) else {
        return Err(p.error(r#"`iterator_types` must be a list of "parallel" and "reduction""#));
    };
    p.set_attr("iterator_types", Attr::Array(iterators));
    Ok(())
}

/// `{indexing_maps = [..], iterator_types = ["parallel"]} ins(..) outs(..) attrs = {..} {..} -> t`
fn parse_generic(p: &mut OpParser) -> Result<()> {
    parse_traits(p, IteratorType::DEF)?;
    parse_operands(p)?;
    if p.eat("attrs") {
        p.expect("=")?;
        p.attr_dict()?;
    }
    p.region(&[])?;
    let results = p.arrow_types()?;
    p.set_results(&results);
    Ok(())
}

fn print_generic(p: &mut OpPrinter) {
    let (ir, op) = (p.ir, Generic(p.op));
    // With no operands in between, the body would be read as a second dictionary.
    if ir.operands(op).is_empty() {
        p.use_generic_form();
        return;
    }
    let (mut traits, mut others) = (Attrs::default(), ir.attrs(op).clone());
    for spec in Generic::DEF.attributes {
        traits.set(spec.name, others.set(spec.name, None));
    }
    let words =
        op.iterator_types(ir).into_iter().filter_map(|it| IteratorType::DEF.keyword(it as u32));
    traits.set("iterator_types", Attr::array(words.map(Attr::string)));
    p.dictionary(&traits);
    print_operands(p);
    if !others.is_empty() {
        p.token("attrs =").dictionary(&others);
    }
    p.region_with_arguments(op.region(ir)).arrow_types(&ir.types(ir.results(op)));
}

/// The attributes that stand before the dictionary, in the ops that have them.
const LEADING: [&str; 2] = ["kind", "indexing_maps"];

/// `kind = #k indexing_maps = [..] {..} ins(..) outs(..) -> t`
fn parse_named(p: &mut OpParser) -> Result<()> {
    for name in LEADING {
        if p.def.attributes.iter().any(|spec| spec.name == name) && p.eat(name) {
            p.expect("=")?;
            let attr = p.attr()?;
            p.set_attr(name, attr);
        }
    }
    parse_operands(p)?;
    p.attr_dict()?;
    let results = p.arrow_types()?;
    p.set_results(&results);
    p.then(complete);
    Ok(())
}

fn complete(ir: &mut Ir, op: Op) -> Verdict {
    linalg::complete(&mut ir.before(op), Structured(op))
}

fn print_named(p: &mut OpPrinter) {
    let (ir, op) = (p.ir, Structured(p.op));
    if !linalg::has_implied_body(ir, op) {
        p.use_generic_form();
        return;
    }
    // MLIR caches a convolution's maps in this attribute, and computes them again without it.
    let mut shown = vec!["linalg.memoized_indexing_maps"];
    for name in LEADING.into_iter().filter(|name| op.declares(ir, name)) {
        shown.push(name);
        let is_default = name == "indexing_maps" && op.indexing_maps(ir) == op.default_maps(ir);
        if let Some(attr) = ir.attr(op, name).filter(|_| !is_default) {
            p.token(name).token("=").attr(attr);
        }
    }
    p.attr_dict(&shown);
    print_operands(p);
    p.arrow_types(&ir.types(ir.results(op)));
}

/// `ins(..) outs(..) list = [1, 0] {..}`, or without the list. The results follow from the inits.
fn parse_with_list(p: &mut OpParser, list: Option<&'static str>) -> Result<()> {
    let results = parse_operands(p)?;
    p.set_results(&results);
    if let Some(name) = list {
        p.expect(name)?;
        p.expect("=")?;
        p.attribute(name)?;
    }
    p.attr_dict()
}

fn print_with_list(p: &mut OpPrinter, list: Option<&'static str>) {
    print_operands(p);
    if let Some(name) = list {
        p.token(name).token("=").attribute(name);
    }
    p.attr_dict(list.as_slice());
}

fn parse_copying(p: &mut OpParser, list: &'static str) -> Result<()> {
    p.then(complete);
    parse_with_list(p, Some(list))
}

fn print_copying(p: &mut OpPrinter, list: &'static str) {
    if linalg::has_implied_body(p.ir, Structured(p.op)) {
        print_with_list(p, Some(list));
    } else {
        p.use_generic_form();
    }
}

fn parse_map(p: &mut OpParser) -> Result<()> {
    parse_with_body(p, None, |inputs, _| inputs.into())
}

fn print_map(p: &mut OpPrinter) {
    print_with_body(p, None);
}

fn parse_reduce(p: &mut OpParser) -> Result<()> {
    parse_with_body(p, Some("dimensions"), |inputs, init| [&[init], inputs].concat().into())
}

fn print_reduce(p: &mut OpPrinter) {
    print_with_body(p, Some("dimensions"));
}

/// The body is either `{ arith.addf }` at the start or `(%a: f32) {..}` at the end. For the first,
/// `operands` picks that op's operands from the elements of the inputs and of the last init.
fn parse_with_body(
    p: &mut OpParser,
    list: Option<&'static str>,
    operands: fn(&[Value], Value) -> Values,
) -> Result<()> {
    if !p.eat("{") {
        parse_with_list(p, list)?;
        let arguments = p.list("(", ")", |p| p.argument())?;
        return p.region(&arguments);
    }
    let name = p.keyword()?;
    let def = op_named(name).ok_or_else(|| p.error(format!("unknown op `{name}`")))?;
    let spec = OpSpec { attrs: p.dictionary()?, ..OpSpec::new(def) };
    p.expect("}")?;
    p.then(move |ir: &mut Ir, op: Op| {
        let types = ir.types(ir.operands(op)).into_iter().map(Structured::argument_type);
        let types: Types = types.collect();
        require!(
            !types.is_empty() && !def.has_segments(),
            "cannot have `{}` as its body",
            def.name
        );
        ir.before(op).fill_region(op, 0, &types, |b, elements| {
            let (inputs, init) = (&elements[..types.len() - 1], elements[types.len() - 1]);
            let only = b.op(spec.operands(&operands(inputs, init)).results(&[b.ty(init)]));
            linalg::Yield::build(b, &[b.result(only)]);
        });
        Ok(())
    });
    parse_with_list(p, list)
}

fn print_with_body(p: &mut OpPrinter, list: Option<&'static str>) {
    let (ir, op) = (p.ir, p.op);
    print_with_list(p, list);
    p.space().list("(", ")", ir.arguments(ir.body(op)), |p, &argument| {
        p.argument(argument);
    });
    p.region(ir.regions(op)[0]);
}
