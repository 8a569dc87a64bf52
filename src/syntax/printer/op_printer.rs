//! The phrases of which an op's text is made. Each chooses the space before it.

use std::fmt::{Display, Write};

use super::affine::{Binding, write_expr};
use super::attributes::{Keywords, Name, Suffix, write_attr, write_entries};
use super::names::Names;
use super::text::Text;
use super::types::needs_parentheses;
use super::{Form, TypeTexts};
use crate::ir::{AffineExpr, AffineMap, Attr, Attrs, Block, EnumDef, Ir, Mixed, Op, Type, Value};
use crate::syntax::{format, is_word_byte};

/// What a hand-written clause prints with.
pub struct OpPrinter<'a> {
    pub ir: &'a Ir,
    pub op: Op,
    pub(super) form: Form,
    pub(super) text: Text,
    pub(super) names: Names,
    pub(super) types: &'a mut TypeTexts,
    pub(super) indent: usize,
    /// Whether the custom syntax has turned out not to fit `op`.
    pub(super) gave_up: bool,
}

impl<'a> OpPrinter<'a> {
    #[inline]
    pub(super) fn push(&mut self, text: &str) -> &mut Self {
        self.text.string.push_str(text);
        self
    }

    /// A space, unless there is one or an opening bracket.
    pub fn space(&mut self) -> &mut Self {
        if matches!(self.text.last(), b' ' | b'(' | b'[' | b'<') { self } else { self.push(" ") }
    }

    pub fn newline(&mut self) -> &mut Self {
        const SPACES: &str = "                                ";
        let width = 2 * self.indent;
        self.push("\n");
        (0..width / SPACES.len()).for_each(|_| _ = self.push(SPACES));
        self.push(&SPACES[..width % SPACES.len()])
    }

    /// Keywords and punctuation.
    pub fn token(&mut self, token: &str) -> &mut Self {
        match token.as_bytes().first() {
            Some(b',' | b')' | b']' | b'>') => self.push(token),
            Some(b'(' | b'[' | b'<') if is_word_byte(self.text.last()) => self.push(token),
            _ => self.space().push(token),
        }
    }

    pub fn display(&mut self, item: impl Display) -> &mut Self {
        _ = write!(self.space().text, "{item}");
        self
    }

    pub fn symbol_name(&mut self, name: &str) -> &mut Self {
        self.display(format_args!("@{}", Name(name)))
    }

    pub fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut item: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        for (index, each) in items.into_iter().enumerate() {
            item(if index == 0 { self } else { self.push(", ") }, each);
        }
        self
    }

    pub fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        items: impl IntoIterator<Item = T>,
        item: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        self.token(open).separated(items, item).push(close)
    }

    pub fn ty(&mut self, ty: Type) -> &mut Self {
        self.space();
        self.text.string.push_str(self.types.entry(ty).or_insert_with(|| ty.to_string().into()));
        self
    }

    pub fn types(&mut self, types: &[Type]) -> &mut Self {
        self.separated(types, |p, &ty| _ = p.ty(ty))
    }

    pub fn types_of(&mut self, values: &[Value]) -> &mut Self {
        self.separated(values, |p, &value| _ = p.ty(p.ir.ty(value)))
    }

    /// `-> t`, `-> (t, u)` or nothing.
    pub fn arrow_types(&mut self, types: &[Type]) -> &mut Self {
        if types.is_empty() { self } else { self.results(types) }
    }

    fn results(&mut self, types: &[Type]) -> &mut Self {
        if needs_parentheses(types) {
            self.token("-> (").types(types).push(")")
        } else {
            self.token("->").types(types)
        }
    }

    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) -> &mut Self {
        self.space().push("(").types(inputs).push(")").results(results)
    }

    pub fn attr(&mut self, attr: &Attr) -> &mut Self {
        _ = write_attr(&mut self.space().text, attr, Suffix::Always);
        self
    }

    /// An attribute with no `: type` after it.
    pub fn attr_untyped(&mut self, attr: &Attr) -> &mut Self {
        _ = write_attr(&mut self.space().text, attr, Suffix::Never);
        self
    }

    /// `{a = 1}`, or nothing.
    pub fn dictionary(&mut self, attrs: &Attrs) -> &mut Self {
        self.entries("", attrs.iter())
    }

    /// A dictionary after `prefix`, or nothing if it would be empty.
    pub(super) fn entries<'e>(
        &mut self,
        prefix: &str,
        entries: impl Iterator<Item = (&'static str, &'e Attr)>,
    ) -> &mut Self {
        let mut entries = entries.peekable();
        if entries.peek().is_some() {
            _ = write_entries(&mut self.space().push(prefix).text, entries);
        }
        self
    }

    /// `[1, 2]`
    pub fn integers(&mut self, integers: &[i64]) -> &mut Self {
        self.list("[", "]", integers, |p, &integer| _ = p.integer(integer))
    }

    fn integer(&mut self, integer: i64) -> &mut Self {
        self.push(itoa::Buffer::new().format(integer))
    }

    pub fn enum_case(&mut self, def: &EnumDef, value: u32) -> &mut Self {
        self.display(Keywords(def, value))
    }

    pub fn value(&mut self, value: Value) -> &mut Self {
        self.space();
        self.names.write_value(&mut self.text.string, value);
        self
    }

    pub fn values(&mut self, values: &[Value]) -> &mut Self {
        self.separated(values, |p, &value| _ = p.value(value))
    }

    /// `%a, %b : t, u`, or nothing.
    pub fn typed_values(&mut self, values: &[Value]) -> &mut Self {
        if values.is_empty() { self } else { self.values(values).push(" :").types_of(values) }
    }

    /// The operands in the declared group called `name`.
    pub fn group(&self, name: &str) -> &'a [Value] {
        let group = format::group_named(self.ir.def(self.op).operands, name);
        self.ir.operand_group(self.op, group.expect("a clause names declared operands"))
    }

    pub fn operand_group(&mut self, name: &str) -> &mut Self {
        self.values(self.group(name))
    }

    /// `[%a, 4]`
    pub fn mixed(&mut self, open: &str, close: &str, list: &[Mixed]) -> &mut Self {
        self.list(open, close, list, |p, entry| match *entry {
            Mixed::Static(known) => _ = p.integer(known),
            Mixed::Dynamic(value) => _ = p.value(value),
        })
    }

    /// `%a: f32`
    pub fn argument(&mut self, value: Value) -> &mut Self {
        self.value(value).push(":").types_of(&[value])
    }

    /// `(%a = %b, ...)`
    pub fn assignments(&mut self, arguments: &[Value], values: &[Value]) -> &mut Self {
        self.list("(", ")", arguments.iter().zip(values), |p, (&argument, &value)| {
            p.value(argument).push(" =").value(value);
        })
    }

    /// `%i + symbol(%n)`
    pub fn affine_expr(
        &mut self,
        expr: &AffineExpr,
        dims: &[Value],
        symbols: &[Value],
    ) -> &mut Self {
        self.space();
        _ = write_expr(&mut self.text.string, expr, Binding::Sum, &|out, leaf| {
            let (open, value, close) = match *leaf {
                AffineExpr::Symbol(symbol) => ("symbol(", symbols[symbol], ")"),
                _ => ("", dims[leaf.as_dim().unwrap_or(0)], ""),
            };
            out.push_str(open);
            self.names.write_value(out, value);
            out.write_str(close)
        });
        self
    }

    /// `[%i + 1, symbol(%n)]`
    pub fn affine_subscripts(&mut self, map: &AffineMap, operands: &[Value]) -> &mut Self {
        let (dims, symbols) = operands.split_at(map.dims());
        let inputs = (0..dims.len()).map(AffineExpr::Dim);
        let inputs = inputs.chain((0..symbols.len()).map(AffineExpr::Symbol));
        let is_used = |input| map.results().iter().any(|it| it.any(&mut |part| *part == input));
        // The text has no other way to keep an operand that the subscripts do not depend on.
        let has_unused = !inputs.clone().all(is_used);
        self.list("[", "]", map.results().iter().enumerate(), |p, (index, result)| {
            for input in inputs.clone().filter(|_| has_unused && index == 0) {
                p.affine_expr(&input, dims, symbols).push(" * 0 +");
            }
            p.affine_expr(result, dims, symbols);
        })
    }

    /// `(%i)[%n]`
    pub fn map_operands(&mut self, map: &AffineMap, operands: &[Value]) -> &mut Self {
        let (dims, symbols) = operands.split_at(map.dims());
        self.push("(").values(dims).push(")");
        if symbols.is_empty() { self } else { self.push("[").values(symbols).push("]") }
    }

    pub fn successor(&mut self, block: Block) -> &mut Self {
        self.space();
        self.names.write_block(&mut self.text.string, block);
        self
    }

    /// `(%a : t)`, or nothing.
    pub fn successor_operands(&mut self, values: &[Value]) -> &mut Self {
        if values.is_empty() { self } else { self.push("(").typed_values(values).push(")") }
    }

    /// For an op whose custom syntax MLIR reads only if it has no attributes but its own.
    pub fn without_attr_dict(&mut self) -> &mut Self {
        let declared = self.ir.def(self.op).attributes;
        let is_own = |name| declared.iter().any(|own| own.name == name);
        self.gave_up |= !self.ir.attrs(self.op).iter().all(|(name, _)| is_own(name));
        self
    }

    /// Says that the custom syntax cannot express this op.
    pub fn use_generic_form(&mut self) -> &mut Self {
        self.gave_up = true;
        self
    }
}
