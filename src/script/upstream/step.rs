//! One op of a schedule, with its operands and attributes by name.

use crate::diagnostic::{Error, Result, Span};
use crate::dialects::transform;
use crate::ir::{Attr, AttrKind, Block, Ir, Mixed, Mixeds, Op, TypeKind, Value, kind};

#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub ir: &'a Ir,
    pub op: Op,
}

impl<'a> Step<'a> {
    /// Its name, less `transform.`.
    pub fn name(self) -> &'static str {
        let name = self.ir.name(self.op);
        name.strip_prefix(transform::DIALECT)
            .and_then(|rest| rest.strip_prefix('.'))
            .unwrap_or(name)
    }

    pub fn span(self) -> Span {
        self.ir.span(self.op)
    }

    pub fn error(self, message: impl std::fmt::Display) -> Error {
        self.ir.error(self.op, format!("`{}` {message}", self.ir.name(self.op)))
    }

    pub fn unsupported(self) -> Error {
        let reason = transform::why_left_out(self.name());
        self.error("is not supported")
            .help(reason.unwrap_or("docs/from-mlir.md lists the steps that are"))
    }

    pub fn operands(self) -> &'a [Value] {
        self.ir.operands(self.op)
    }

    /// The first operand, of a kind of op that declares one.
    pub fn target(self) -> Value {
        self.operands()[0]
    }

    /// The operands of a declared group; empty if this kind of op has no such group.
    pub fn group(self, name: &str) -> &'a [Value] {
        let group = self.ir.def(self.op).operands.iter().position(|group| group.name == name);
        group.map_or(&[], |group| self.ir.operand_group(self.op, group))
    }

    pub fn results(self) -> &'a [Value] {
        self.ir.results(self.op)
    }

    /// Whether `value`, of the schedule, holds attributes and not parts of the payload.
    pub fn is_param(self, value: Value) -> bool {
        let is_param =
            |name: &str| name.starts_with("transform.param") || name == "transform.any_param";
        matches!(self.ir.ty(value).kind(), TypeKind::Opaque(name) if is_param(name))
    }

    /// Whether `value`, of the schedule, holds parameters or payload values, and so no ops.
    pub fn is_data(self, value: Value) -> bool {
        let is_data = |name: &str| {
            ["any_value", "type", "affine_map"]
                .iter()
                .any(|end| name.strip_prefix("transform.") == Some(end))
        };
        self.is_param(value)
            || matches!(self.ir.ty(value).kind(), TypeKind::Opaque(name) if is_data(name))
    }

    /// The name of the type of its first result, such as `transform.any_value`.
    pub fn result_kind(self) -> &'static str {
        match self.results().first().map(|&result| self.ir.ty(result).kind()) {
            Some(TypeKind::Opaque(name)) => name,
            _ => "",
        }
    }

    /// The entry block of each region that has one.
    pub fn bodies(self) -> impl Iterator<Item = Block> + use<'a> {
        self.ir.regions(self.op).iter().filter_map(move |&region| self.ir.entry(region))
    }

    pub fn body(self) -> Result<Block> {
        self.bodies().next().ok_or_else(|| self.error("has no body"))
    }

    /// The steps of one of its blocks, the terminator included.
    pub fn steps_in(self, block: Block) -> impl Iterator<Item = Step<'a>> + use<'a> {
        self.ir.ops(block).map(move |op| Self { op, ..self })
    }

    pub fn attr(self, name: &str) -> Option<&'a Attr> {
        self.ir.attr(self.op, name)
    }

    pub fn read<K: AttrKind>(self, name: &str) -> Option<K::Read> {
        self.attr(name).and_then(K::read)
    }

    /// A unit or boolean attribute.
    pub fn flag_or(self, name: &str, default: bool) -> bool {
        self.attr(name).map_or(default, |attr| attr.as_bool().unwrap_or(true))
    }

    pub fn flag(self, name: &str) -> bool {
        self.flag_or(name, false)
    }

    pub fn integer(self, name: &str) -> Option<i64> {
        self.attr(name)?.as_int()
    }

    pub fn needed_integer(self, name: &str) -> Result<i64> {
        self.integer(name).ok_or_else(|| self.error(format!("needs the integer `{name}`")))
    }

    pub fn text(self, name: &str) -> Option<&'a str> {
        self.attr(name)?.as_str()
    }

    /// An array of integers of either kind; empty if there is none.
    pub fn integers(self, name: &str) -> Vec<i64> {
        match self.attr(name) {
            Some(Attr::DenseArray(items, _)) => items.to_vec(),
            Some(Attr::Array(items)) => items.iter().filter_map(Attr::as_int).collect(),
            _ => vec![],
        }
    }

    pub fn items(self, name: &str) -> &'a [Attr] {
        self.attr(name).and_then(Attr::as_array).unwrap_or(&[])
    }

    /// A list of numbers and handles, such as `[4, %size]`.
    pub fn mixed(self, group: &str, statics: &str) -> Mixeds {
        Mixed::join(&self.integers(statics), self.group(group))
    }

    /// Whether a failure of one of the steps that it runs is ignored.
    pub fn suppresses(self) -> bool {
        self.read::<transform::Failures>("failure_propagation_mode")
            == Some(transform::Failures::Suppress)
    }

    /// The positions among `count` that `[0, -1]`, `[all]` or `[except(..)]` picks, if all exist.
    pub fn positions(self, count: usize) -> Option<Vec<usize>> {
        let listed = self.read::<kind::I64s>(self.ir.def(self.op).attributes.first()?.name)?;
        let listed = listed.iter().map(|&at| position(at, count)).collect::<Option<Vec<_>>>()?;
        let others = (0..count).filter(|at| !listed.contains(at)).collect();
        Some(if self.flag("is_all") || self.flag("is_inverted") { others } else { listed })
    }
}

/// A position among `count`, where a negative one counts from the end.
pub fn position(at: i64, count: usize) -> Option<usize> {
    usize::try_from(if at < 0 { at + count as i64 } else { at }).ok().filter(|&at| at < count)
}

/// The last name in a symbol reference.
pub fn symbol(attr: &Attr) -> Option<&str> {
    if let Attr::Symbol(path) = attr { path.last().map(|name| &**name) } else { None }
}
