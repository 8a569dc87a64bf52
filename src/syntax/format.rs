//! Compiles an op's format string to the elements that the parser and the printer step through.

use std::sync::{LazyLock, OnceLock};

use pest::Parser;
use pest::iterators::Pair;
use rustc_hash::FxHashMap;

use super::clauses::Clause;
use crate::dialects;
use crate::ir::{Arity, AttrKind, AttrSpec, Group, OpDef, kind};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/format.pest"]
struct Grammar;

/// One step of custom syntax. Numbers are positions in the descriptor's lists.
pub enum Element {
    Literal(&'static str),
    Space,
    Operands(usize),
    Attribute(&'static AttrSpec),
    Region(usize),
    Successor(usize),
    Types(Vec<Typed>),
    FunctionalType(Typed, Typed),
    AttrDict { keyword: bool },
    Enum(&'static AttrSpec),
    Symbol(&'static AttrSpec),
    Mixed { group: usize, statics: &'static AttrSpec, brackets: [&'static str; 2] },
    Clause(&'static Clause),
    Optional { then: Vec<Element>, anchor: usize, otherwise: Vec<Element> },
}

/// The values whose types an element spells.
#[derive(Clone, Copy)]
pub enum Typed {
    Operands(usize),
    Results(usize),
    AllOperands,
    AllResults,
}

impl Typed {
    pub fn group(self, def: &'static OpDef) -> Option<&'static Group> {
        match self {
            Self::Operands(group) => Some(&def.operands[group]),
            Self::Results(group) => Some(&def.results[group]),
            Self::AllOperands | Self::AllResults => None,
        }
    }

    /// Whether each value has a type of its own in the text.
    pub fn is_list(self, def: &'static OpDef) -> bool {
        self.group(def).is_none_or(|group| group.arity == Arity::Many)
    }
}

pub fn is_unit(spec: &AttrSpec) -> bool {
    spec.summary == kind::Unit::SUMMARY
}

type Compiled = Result<Vec<Element>, String>;

fn compiled(def: &'static OpDef) -> Option<&'static Compiled> {
    static FORMATS: LazyLock<FxHashMap<usize, OnceLock<Compiled>>> =
        LazyLock::new(|| dialects::ops().map(|def| (address(def), OnceLock::new())).collect());
    let text = def.format?;
    Some(FORMATS.get(&address(def))?.get_or_init(|| compile(def, text)))
}

fn address(def: &OpDef) -> usize {
    std::ptr::from_ref(def).addr()
}

/// The custom syntax of `def`, if it has one.
pub fn elements(def: &'static OpDef) -> Option<&'static [Element]> {
    compiled(def)?.as_deref().ok()
}

/// What is wrong with the format string of `def`. Such an op has only its generic form.
pub fn check_format(def: &'static OpDef) -> Result<(), String> {
    compiled(def).and_then(|format| format.as_ref().err()).cloned().map_or(Ok(()), Err)
}

fn compile(def: &'static OpDef, text: &'static str) -> Compiled {
    let pairs = Grammar::parse(Rule::format, text).map_err(|error| error.to_string())?;
    pairs.filter(|pair| pair.as_rule() != Rule::EOI).map(|pair| element(def, pair)).collect()
}

fn element(def: &'static OpDef, pair: Pair<'static, Rule>) -> Result<Element, String> {
    let (rule, text) = (pair.as_rule(), pair.as_str());
    let parts: Vec<_> = pair.into_inner().collect();
    let attribute = |part: usize| match variable(def, parts[part].as_str())? {
        Element::Attribute(spec) => Ok(spec),
        _ => Err(format!("`{text}` needs an attribute")),
    };
    Ok(match rule {
        Rule::literal if parts[0].as_str() == " " => Element::Space,
        Rule::literal => Element::Literal(parts[0].as_str()),
        Rule::variable => variable(def, text)?,
        Rule::types => {
            Element::Types(parts.iter().map(|part| typed(def, part)).collect::<Result<_, _>>()?)
        }
        Rule::functional_type => {
            Element::FunctionalType(typed(def, &parts[0])?, typed(def, &parts[1])?)
        }
        Rule::attr_dict => Element::AttrDict { keyword: false },
        Rule::attr_dict_with_keyword => Element::AttrDict { keyword: true },
        Rule::enumeration if attribute(0)?.keywords.is_some() => Element::Enum(attribute(0)?),
        Rule::symbol => Element::Symbol(attribute(0)?),
        Rule::mixed | Rule::mixed_parens => {
            let Element::Operands(group) = variable(def, parts[0].as_str())? else {
                return Err(format!("`{text}` needs an operand group"));
            };
            let brackets = if rule == Rule::mixed { ["[", "]"] } else { ["(", ")"] };
            Element::Mixed { group, statics: attribute(1)?, brackets }
        }
        Rule::clause => {
            let clause = Clause::named(parts[0].as_str());
            Element::Clause(clause.ok_or_else(|| format!("there is no clause `{text}`"))?)
        }
        Rule::optional => {
            let (then, anchor) = branch(def, &parts[0])?;
            let anchor = anchor.ok_or_else(|| format!("`{text}` has no `^`"))?;
            let otherwise = parts.get(1).map(|part| branch(def, part)).transpose()?;
            Element::Optional { then, anchor, otherwise: otherwise.unwrap_or_default().0 }
        }
        _ => return Err(format!("`{text}` does not fit the op")),
    })
}

/// The elements of one side of an optional group, and which of them has the `^`.
fn branch(
    def: &'static OpDef,
    pair: &Pair<'static, Rule>,
) -> Result<(Vec<Element>, Option<usize>), String> {
    let (mut elements, mut anchor) = (vec![], None);
    for part in pair.clone().into_inner() {
        match part.as_rule() {
            Rule::anchor => anchor = Some(elements.len() - 1),
            _ => elements.push(element(def, part)?),
        }
    }
    Ok((elements, anchor))
}

pub fn group_named(groups: &[Group], name: &str) -> Option<usize> {
    groups.iter().position(|group| group.name.trim_start_matches("r#") == name)
}

pub fn attribute_named(def: &'static OpDef, name: &str) -> Option<&'static AttrSpec> {
    def.attributes.iter().find(|spec| spec.name == name)
}

fn variable(def: &'static OpDef, text: &str) -> Result<Element, String> {
    let name = &text[1..];
    let among = |names: &[&str]| names.iter().position(|&other| other == name);
    (group_named(def.operands, name).map(Element::Operands))
        .or_else(|| attribute_named(def, name).map(Element::Attribute))
        .or_else(|| among(def.regions).map(Element::Region))
        .or_else(|| among(def.successors).map(Element::Successor))
        .ok_or_else(|| format!("the op declares no `{text}`"))
}

fn typed(def: &'static OpDef, pair: &Pair<'static, Rule>) -> Result<Typed, String> {
    let name = &pair.as_str()[1..];
    match pair.as_rule() {
        Rule::operands => Ok(Typed::AllOperands),
        Rule::results => Ok(Typed::AllResults),
        _ => (group_named(def.operands, name).map(Typed::Operands))
            .or_else(|| group_named(def.results, name).map(Typed::Results))
            .ok_or_else(|| format!("the op has no operands or results `${name}`")),
    }
}
