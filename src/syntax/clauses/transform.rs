//! Hand-written syntax of the `transform` dialect.

use super::{Clause, OpParser, OpPrinter};
use crate::diagnostic::Result;
use crate::ir::{Attr, AttrKind, Attrs, DYNAMIC, Mixed, Type, intern, kind};
use crate::syntax::parser::Rule;

pub static CLAUSES: &[Clause] = &[
    Clause::new("sequence_operands", parse_sequence_operands, print_sequence_operands),
    Clause::new("type_or_signature", parse_type_or_signature, print_type_or_signature),
    Clause::new("sizes_type", parse_sizes_type, print_sizes_type),
    Clause::new("shared_type", parse_shared_type, |p| _ = p.types_of(p.ir.results(p.op))),
    Clause::new("match_actions", parse_match_actions, print_match_actions)
        .covering(&["matchers", "actions"]),
    Clause::new("positions", parse_positions, print_positions).covering(&[
        "raw_position_list",
        "raw_dim_list",
        "is_inverted",
        "is_all",
    ]),
    Clause::new("matched_attributes", parse_matched_attributes, print_matched_attributes)
        .covering(&["op_attrs"]),
    Clause::new("scalable_sizes", parse_scalable_sizes, print_scalable_sizes).covering(&[
        "static_sizes",
        "static_vector_sizes",
        "scalable_sizes",
    ]),
    Clause::new("forall_sizes", parse_forall_sizes, print_forall_sizes)
        .covering(&["static_num_threads", "static_tile_sizes"]),
    Clause::new("split_point", parse_split_point, print_split_point)
        .covering(&["static_chunk_sizes"]),
    Clause::new("selected_region", parse_selected_region, print_selected_region)
        .covering(&["selected_region_attr"]),
    Clause::new("pass_options", parse_pass_options, print_pass_options).covering(&["options"]),
    Clause::new("options", parse_options, print_options).covering(&[
        "lowering_strategy",
        "avx2_lowering_strategy",
        "split_transfer_strategy",
        "max_transfer_rank",
        "full_unroll",
    ]),
];

fn list(p: &OpPrinter, name: &str) -> Vec<i64> {
    p.ir.attr(p.op, name).and_then(kind::I64s::read).map_or(vec![], |list| list.to_vec())
}

/// `%root, %more : t, (u)`, or nothing.
fn parse_sequence_operands(p: &mut OpParser) -> Result<()> {
    let operands = p.operands()?;
    let Some((root, more)) = operands.split_first() else { return Ok(()) };
    p.expect(":")?;
    let in_parentheses = p.eat("(");
    let types = p.types()?;
    if in_parentheses {
        p.expect(")")?;
    }
    p.set_operands("root", &[*root]);
    p.set_operands("extra_bindings", more);
    p.check_types(&operands, &types)
}

fn print_sequence_operands(p: &mut OpPrinter) {
    p.typed_values(p.ir.operands(p.op));
}

/// `t`, or with results `(t) -> u`.
fn parse_type_or_signature(p: &mut OpParser) -> Result<()> {
    let target = p.group("target").to_vec();
    if !p.at("(") {
        let ty = p.ty()?;
        return p.check_type(&target, ty);
    }
    let (inputs, results) = p.function_type()?;
    p.set_results(results);
    p.check_types(&target, inputs)
}

fn print_type_or_signature(p: &mut OpPrinter) {
    let (inputs, results) = (p.ir.types(p.ir.operands(p.op)), p.ir.types(p.ir.results(p.op)));
    if results.is_empty() {
        p.types(&inputs)
    } else {
        p.function_type(&inputs, &results)
    };
}

/// `(t) -> u`, where all results have type `u`.
fn parse_sizes_type(p: &mut OpParser) -> Result<()> {
    let (inputs, results) = p.function_type()?;
    p.set_results(&results.repeat(p.def.results.len()));
    let target = p.group("target").to_vec();
    p.check_types(&target, inputs)
}

fn print_sizes_type(p: &mut OpPrinter) {
    p.function_type(&p.ir.types(p.ir.operands(p.op)), &[p.ir.ty(p.ir.result(p.op))]);
}

/// The type of all handles and of the result.
fn parse_shared_type(p: &mut OpParser) -> Result<()> {
    let (ty, handles) = (p.ty()?, p.group("handles").to_vec());
    p.set_results(&[ty]);
    p.check_type(&handles, ty)
}

fn parse_match_actions(p: &mut OpParser) -> Result<()> {
    let names = p.phrase(Rule::match_actions)?.into_inner().map(|name| p.attr_of(name));
    let names = names.collect::<Result<Vec<_>>>()?;
    for (first, list) in ["matchers", "actions"].into_iter().enumerate() {
        p.set_attr(list, Attr::array(names.iter().skip(first).step_by(2).cloned()));
    }
    Ok(())
}

fn print_match_actions(p: &mut OpPrinter) {
    let (ir, op) = (p.ir, p.op);
    let names = |list| ir.attr(op, list).and_then(Attr::as_array).unwrap_or(&[]);
    p.separated(names("matchers").iter().zip(names("actions")), |p, (matcher, action)| {
        p.attr(matcher).token("->").attr(action);
    });
}

fn parse_positions(p: &mut OpParser) -> Result<()> {
    let mut positions = vec![];
    for part in p.phrase(Rule::positions)?.into_inner().flatten() {
        match part.as_rule() {
            Rule::all_positions => p.set_attr("is_all", Attr::Unit),
            Rule::except_positions => p.set_attr("is_inverted", Attr::Unit),
            _ => positions.push(p.integer_of(&part)?),
        }
    }
    p.set_attr(p.def.attributes[0].name, Attr::i64s(&positions));
    Ok(())
}

fn print_positions(p: &mut OpPrinter) {
    let positions = list(p, p.ir.def(p.op).attributes[0].name);
    match ["is_all", "is_inverted"].map(|flag| p.ir.attr(p.op, flag).is_some()) {
        [true, _] => p.token("[all]"),
        [_, true] => p.list("[except(", ")]", positions, |p, position| _ = p.display(position)),
        _ => p.integers(&positions),
    };
}

fn parse_matched_attributes(p: &mut OpParser) -> Result<()> {
    let wanted = p.eat("attributes").then(|| p.attr()).transpose()?;
    p.set_attr("op_attrs", wanted);
    Ok(())
}

fn print_matched_attributes(p: &mut OpPrinter) {
    if let Some(wanted) = p.ir.attr(p.op, "op_attrs") {
        p.token("attributes").attr(wanted);
    }
}

/// `[4, [8], %size]`. The op's second operand group and first attribute hold it.
fn parse_scalable_sizes(p: &mut OpParser) -> Result<()> {
    let sizes = p.list("[", "]", |p| {
        let scalable = p.eat("[");
        let size = if p.at("%") { Mixed::from(p.operand()?) } else { p.integer()?.into() };
        if scalable {
            p.expect("]")?;
        }
        Ok((size, i64::from(scalable)))
    })?;
    let (sizes, scalable): (Vec<_>, Vec<_>) = sizes.into_iter().unzip();
    p.set_mixed(p.def.operands[1].name, p.def.attributes[0].name, &sizes);
    p.set_attr("scalable_sizes", Attr::DenseArray(scalable.into(), Type::I1));
    Ok(())
}

fn print_scalable_sizes(p: &mut OpPrinter) {
    let (ir, op) = (p.ir, p.op);
    let sizes = Mixed::join(&list(p, ir.def(op).attributes[0].name), ir.operand_group(op, 1));
    let flags = match ir.attr(op, "scalable_sizes") {
        Some(Attr::DenseArray(flags, _)) => &**flags,
        _ => &[],
    };
    p.space().list("[", "]", sizes.iter().enumerate(), |p, (index, &size)| {
        let (open, close) = if flags.get(index) == Some(&1) { ("[", "]") } else { ("", "") };
        p.mixed(open, close, &[size]);
    });
}

const FORALL_SIZES: [[&str; 3]; 2] = [
    ["num_threads", "static_num_threads", "packed_num_threads"],
    ["tile_sizes", "static_tile_sizes", "packed_tile_sizes"],
];

/// `num_threads [2, %n]`, `tile_sizes *(%all)` and the like.
fn parse_forall_sizes(p: &mut OpParser) -> Result<()> {
    while let Some([name, statics, packed]) = FORALL_SIZES.into_iter().find(|names| p.eat(names[0]))
    {
        let mut sizes = Default::default();
        if p.eat("*(") {
            p.operand_group(packed)?;
            p.expect(")")?;
        } else {
            sizes = p.mixed("[", "]")?;
        }
        p.set_mixed(name, statics, &sizes);
    }
    Ok(())
}

fn print_forall_sizes(p: &mut OpPrinter) {
    for [name, statics, packed] in FORALL_SIZES {
        let sizes = Mixed::join(&list(p, statics), p.group(name));
        if !p.group(packed).is_empty() {
            p.token(name).token("*(").operand_group(packed).token(")");
        } else if !sizes.is_empty() {
            p.token(name).space().mixed("[", "]", &sizes);
        }
    }
}

fn parse_split_point(p: &mut OpParser) -> Result<()> {
    let is_dynamic = !p.operand_group("dynamic_chunk_sizes")?.is_empty();
    let point = if is_dynamic { DYNAMIC } else { p.integer()? };
    p.set_attr("static_chunk_sizes", Attr::i64(point));
    Ok(())
}

fn print_split_point(p: &mut OpPrinter) {
    match p.group("dynamic_chunk_sizes") {
        [] => p.attribute("static_chunk_sizes"),
        handle => p.values(handle),
    };
}

/// `selected_region = 1` or `selected_region = %param`, or nothing.
fn parse_selected_region(p: &mut OpParser) -> Result<()> {
    if p.eat("selected_region =") && p.operand_group("selected_region_param")?.is_empty() {
        let position = p.integer()?;
        p.set_attr("selected_region_attr", Attr::i64(position));
    }
    Ok(())
}

fn print_selected_region(p: &mut OpPrinter) {
    if let Some(position) = p.ir.attr(p.op, "selected_region_attr").and_then(Attr::as_int) {
        p.token("selected_region =").token(&position.to_string());
    } else if !p.group("selected_region_param").is_empty() {
        p.token("selected_region =").operand_group("selected_region_param");
    }
}

/// `with options = {"name" = 1, other = %param}`, or nothing.
fn parse_pass_options(p: &mut OpParser) -> Result<()> {
    if !p.eat("with options =") {
        return Ok(());
    }
    let (mut options, mut params) = (Attrs::default(), vec![]);
    p.list("{", "}", |p| {
        let name = intern(&if p.at("\"") { p.string()? } else { p.keyword()?.into() });
        p.expect("=")?;
        let value = if p.at("%") {
            params.push(p.operand()?);
            let text = format!("#transform.param_operand<index = {} : i64>", params.len() - 1);
            Attr::Opaque(text.into(), None)
        } else {
            p.attr()?
        };
        options.set(name, value);
        Ok(())
    })?;
    p.set_operands("dynamic_options", &params);
    p.set_attr("options", Attr::Dictionary(options.into()));
    Ok(())
}

fn print_pass_options(p: &mut OpPrinter) {
    match p.ir.attr(p.op, "options") {
        _ if !p.group("dynamic_options").is_empty() => _ = p.use_generic_form(),
        Some(Attr::Dictionary(options)) if options.is_empty() => {}
        Some(options) => _ = p.token("with options =").attr(options),
        None => {}
    }
}

/// `name = value` for any of the op's attributes.
fn parse_options(p: &mut OpParser) -> Result<()> {
    let def = p.def;
    while let Some(option) = def.attributes.iter().find(|option| p.eat(option.name)) {
        p.expect("=")?;
        p.attribute(option.name)?;
    }
    Ok(())
}

fn print_options(p: &mut OpPrinter) {
    for option in p.ir.def(p.op).attributes {
        if p.ir.attr(p.op, option.name).is_some() {
            p.token(option.name).token("=").attribute(option.name);
        }
    }
}
