//! Spelling names, terms and searches in Rhai.

use rustc_hash::FxHashSet;

use super::plan::{Kind, Term};
use super::step::Step;
use crate::diagnostic::{Error, Result};
use crate::dialects::transform::Interface;
use crate::dialects::{self, linalg};
use crate::ir::{Attr, Traits, Value};
use crate::script::verbs::Arg;

/// Words that Rhai reserves, and those that a script already has a use for.
const TAKEN: &str = "as async attempt await break call case catch const continue curry debug default do else eval \
    exit export false fn for global go goto handle if import in is is_def_fn is_def_var is_shared knob let load loop \
    match mlir module new nil null package parse payload print private protected public return shared spawn static \
    super switch sync target this thread throw true try type_of until use var void while with yield";

/// The methods, other than verbs, that converted scripts call.
const METHODS: &[&str] =
    &["attribute", "filter", "find_ops", "len", "map", "match_function", "push", "to_array", "all"];

/// An expression, and for a joined handle its parts.
#[derive(Clone)]
pub struct Expr {
    pub text: String,
    /// Whether it is a number or a payload value, or a list of those, and no handle.
    pub is_size: bool,
    pub parts: Vec<String>,
}

impl From<String> for Expr {
    fn from(text: String) -> Self {
        Self { text, is_size: false, parts: vec![] }
    }
}

/// Hands out names that are valid and differ from one another.
#[derive(Default)]
pub struct Names(FxHashSet<String>);

impl Names {
    /// A function would hide the verb or the method whose name it had.
    pub fn fresh_function(&mut self, wish: &str) -> String {
        let name = self.fresh(wish);
        let hides = crate::script::verbs::named(&name).is_ok() || METHODS.contains(&name.as_str());
        if hides { self.fresh(&format!("{name}_all")) } else { name }
    }

    pub fn fresh(&mut self, wish: &str) -> String {
        let stem = wish.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let stem = stem.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        let stem = match stem {
            "" => "ops".into(),
            _ if TAKEN.split_whitespace().any(|word| word == stem) => format!("the_{stem}"),
            _ => stem.to_owned(),
        };
        let mut names =
            std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}{number}")));
        names.find(|name| self.0.insert(name.clone())).unwrap_or(stem)
    }
}

/// The name that the schedule's text gives the first result of `step`, unless that is a number.
pub fn written_name(step: Step<'_>) -> Option<&str> {
    let before = &step.ir.source().text[..step.ir.location(step.op) as usize];
    let mut rest = before.trim_end().strip_suffix('=')?;
    loop {
        let (earlier, name) = rest.rsplit_once('%')?;
        match earlier.trim_end().strip_suffix(',') {
            Some(earlier) => rest = earlier,
            None => {
                return name
                    .trim()
                    .split(':')
                    .next()
                    .filter(|name| name.starts_with(char::is_alphabetic));
            }
        }
    }
}

/// A string literal. Rust's own escapes are not all Rhai's.
pub fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '\\' | '"' => format!("\\{c}"),
        '\n' => "\\n".into(),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// Spells `term`. `made` has an expression for each call so far.
pub fn spell(term: &Term, made: &[String], value: &impl Fn(Value) -> Expr) -> String {
    let inner = |term: &Term| spell(term, made, value);
    match term {
        Term::Literal(Arg::Text(text)) => quoted(text),
        Term::Literal(arg) => arg.describe(),
        Term::Handle(handle) => value(*handle).text,
        Term::Size(size) | Term::Sizes(size) if value(*size).is_size => value(*size).text,
        Term::Size(handle) => format!("{}.result", value(*handle).text),
        Term::Sizes(handle) => format!("{}.to_array().map(|op| op.result)", value(*handle).text),
        Term::Owners(values) => format!("{}.owner", value(*values).text),
        Term::LastFirst(ops) => format!("mlir::last_first({})", inner(ops)),
        Term::Results(ops) => format!("{}.result", inner(ops)),
        Term::List(items) => {
            format!("[{}]", items.iter().map(inner).collect::<Vec<_>>().join(", "))
        }
        Term::Named(entries) => {
            let entries: Vec<_> =
                entries.iter().map(|(name, term)| format!("{name}: {}", inner(term))).collect();
            format!("#{{{}}}", entries.join(", "))
        }
        Term::Made(call) => made[*call].clone(),
        Term::Field(whole, name) => format!("{}.{name}", inner(whole)),
        Term::Item(whole, index) => format!("{}[{index}]", inner(whole)),
        Term::Joined(parts) => format!("handle({})", inner(parts)),
        Term::Found(roots, kind) => match kind {
            Kind::Structured => format!("{}.find_ops(\"*\", |op| op.is_structured)", inner(roots)),
            Kind::Static => format!("mlir::static_ops({})", inner(roots)),
            Kind::InnermostLoop => format!("mlir::innermost_loops({})", inner(roots)),
            Kind::InnermostFreeLoop => {
                format!("mlir::innermost_loops({}).filter(|each| each.may_reorder)", inner(roots))
            }
            Kind::OutermostLoop => format!("mlir::outermost_loops({})", inner(roots)),
            Kind::Band(depth) => format!("mlir::bands({}, {depth})", inner(roots)),
            Kind::Function(name) => format!("{}.match_function({})", inner(roots), quoted(name)),
            Kind::Named(name) => format!("{}.find_ops({})", inner(roots), quoted(name)),
        },
    }
}

pub fn unconvertible(step: Step, how: &str) -> Error {
    let error = step.error(format!("cannot be converted{how}"));
    error.help(
        "it still runs as it is; in Rhai, `find_ops` takes a closure and `attempt` tries a block",
    )
}

/// What a script reads `attr` as.
pub fn literal(attr: &Attr) -> Option<String> {
    match attr {
        Attr::Enum(def, case) => def.keyword(*case).map(quoted),
        Attr::Array(items) => {
            Some(format!("[{}]", items.iter().map(literal).collect::<Option<Vec<_>>>()?.join(", ")))
        }
        _ => (attr.as_bool().map(|flag| flag.to_string()))
            .or_else(|| attr.as_int().map(|number| number.to_string()))
            .or_else(|| attr.as_str().map(quoted)),
    }
}

pub fn parents(step: Step, from: &str) -> String {
    let test = match step.text("op_name") {
        Some(name) => format!("|op| op.name == {}", quoted(name)),
        None if step.flag("isolated_from_above") => {
            "|op| op.name in [\"func.func\", \"builtin.module\"]".into()
        }
        None => "|op| true".into(),
    };
    format!("mlir::parents({from}, {}, {test})", step.integer("nth_parent").unwrap_or(1))
}

/// A name for what `structured.match` finds, and the expression that finds it.
pub fn search<'a>(step: Step<'a>, from: &str) -> Result<(&'a str, String)> {
    let names: Vec<&str> = step.items("ops").iter().filter_map(Attr::as_str).collect();
    let mut tests = vec![];
    match step.read::<Interface>("interface") {
        Some(Interface::Linalg) => tests.push("op.is_structured".into()),
        Some(Interface::LoopLike) => tests.push("op.is_loop".into()),
        Some(Interface::Tiling) => tests.push("mlir::is_tileable(op)".into()),
        None => {}
    }
    if let Some(Attr::Dictionary(wanted)) = step.attr("op_attrs") {
        for (name, attr) in wanted.iter() {
            let test = match (attr, literal(attr)) {
                (Attr::Unit, _) => "!= ()".into(),
                (_, Some(value)) => format!("== {value}"),
                _ => return Err(unconvertible(step, &format!(" with this `{name}`"))),
            };
            tests.push(format!("op.attribute({}) {test}", quoted(name)));
        }
    }
    if let Some(ty) = step.attr("filter_result_type") {
        tests.push(format!(
            "op.results.len() == 1 && `${{op.type}}` == {}",
            quoted(&ty.to_string())
        ));
    }
    let types: Vec<String> =
        step.items("filter_operand_types").iter().map(|ty| quoted(&ty.to_string())).collect();
    match &types[..] {
        [] => {}
        [only] => tests.push(format!("op.operands.all(|it| it.type == {only})")),
        _ => tests.push(format!("op.operands.map(|it| `${{it.type}}`) == [{}]", types.join(", "))),
    }
    let patterns = match &names[..] {
        [] => quoted("*"),
        [only] => quoted(only),
        _ => format!("[{}]", names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ")),
    };
    let test =
        if tests.is_empty() { String::new() } else { format!(", |op| {}", tests.join(" && ")) };
    let found = format!("{from}.find_ops({patterns}{test})");
    // MLIR lists inner ops first, which shows only where one match can hold another.
    let can_nest = |name: &&str| {
        dialects::op_named(name).is_some_and(|def| {
            !def.regions.is_empty()
                && !def.has(Traits::ISOLATED)
                && def.interface::<linalg::Structure>().is_none()
        })
    };
    let nests = names.iter().any(can_nest)
        || step.read::<Interface>("interface") == Some(Interface::LoopLike);
    let noun = names.first().and_then(|name| name.rsplit('.').next()).unwrap_or("found");
    Ok((noun, if nests { format!("mlir::inner_first({found})") } else { found }))
}
