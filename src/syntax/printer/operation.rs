//! Printing ops, regions and blocks, and the generic form.

use super::attributes::write_quoted;
use super::names::Names;
use super::text::Text;
use super::{Form, OpPrinter, TypeTexts};
use crate::dialects::{builtin, func};
use crate::ir::{Attr, Block, Ir, LINK, Op, Region, Traits, Type};
use crate::syntax::{PROPERTIES, SEGMENT_SIZES, format, with_stack};

/// Room for the text of a small function.
const LIKELY_BYTES: usize = 4096;

/// What the text of a region leaves out.
#[derive(Clone, Copy, PartialEq)]
enum Omit {
    Nothing,
    Terminator,
    TerminatorAndArguments,
}

impl<'a> OpPrinter<'a> {
    pub(super) fn text_of(
        ir: &'a Ir,
        op: Op,
        form: Form,
        indent: usize,
        types: &'a mut TypeTexts,
    ) -> Text {
        let (text, names) = (Text::default(), Names::new(ir));
        let mut printer = Self { ir, op, form, text, names, types, indent, gave_up: false };
        printer.text.string.reserve(LIKELY_BYTES);
        printer.names.name_results(ir, op);
        printer.operation(op);
        printer.text.string.shrink_to_fit();
        printer.text
    }

    fn operation(&mut self, op: Op) {
        if *self.ir.def(op) == LINK {
            return self.text.leave_gap_for(op, self.indent);
        }
        self.names.write_results(&mut self.text.string, self.ir.results(op));
        self.inline_op(op);
    }

    /// An op on the current line, without names for its results.
    pub fn inline_op(&mut self, op: Op) -> &mut Self {
        let (ir, def) = (self.ir, self.ir.def(op));
        let outer = std::mem::replace(&mut self.op, op);
        self.space().names.name_arguments(ir, op);
        let start = self.text.string.len();
        let elements = (self.form == Form::Custom).then(|| format::elements(def)).flatten();
        if let Some(elements) = elements {
            self.push(self.short_name()).print_all(elements);
        }
        if std::mem::take(&mut self.gave_up) || elements.is_none() {
            self.text.truncate(start);
            self.generic();
        }
        self.op = outer;
        self
    }

    /// The op's name, less the dialect where its parent implies that.
    fn short_name(&self) -> &'static str {
        let (ir, name) = (self.ir, self.ir.name(self.op));
        let prefix = match ir.parent(self.op) {
            Some(parent) if ir.is::<func::Func>(parent) && !ir.is::<func::Func>(self.op) => "func.",
            Some(parent) if !ir.is::<builtin::Module>(parent) => return name,
            _ => "builtin.",
        };
        name.strip_prefix(prefix).unwrap_or(name)
    }

    fn generic(&mut self) {
        let (ir, op, def) = (self.ir, self.op, self.ir.def(self.op));
        _ = write_quoted(&mut self.text, def.name.as_bytes());
        self.push("(").values(ir.operands(op)).push(")");
        if !ir.successors(op).is_empty() {
            self.push("[")
                .separated(ir.successors(op), |p, &block| _ = p.successor(block))
                .push("]");
        }
        let is_declared = |name: &str| format::attribute_named(def, name).is_some();
        let sizes = ir.segments(op).iter().map(|&size| i64::from(size));
        let sizes = def.has_segments().then(|| Attr::DenseArray(sizes.collect(), Type::I32));
        let declared = ir.attrs(op).iter().filter(|entry| is_declared(entry.0));
        let properties = declared.chain(sizes.iter().map(|sizes| (SEGMENT_SIZES, sizes)));
        if let Some(foreign) = ir.attr(op, PROPERTIES) {
            self.push(" <").attr(foreign).push(">");
        } else if properties.clone().next().is_some() {
            self.entries("<", properties).push(">");
        }
        if !ir.regions(op).is_empty() {
            self.push(" ").list("(", ")", ir.regions(op), |p, &r| _ = p.whole_region(r));
        }
        let others =
            ir.attrs(op).iter().filter(|(name, _)| !is_declared(name) && *name != PROPERTIES);
        self.entries("", others).push(" :");
        self.function_type(&ir.types(ir.operands(op)), &ir.types(ir.results(op)));
    }

    /// A region whose entry arguments the op has shown, less an implicit terminator.
    pub fn region(&mut self, region: Region) -> &mut Self {
        self.blocks(region, Omit::TerminatorAndArguments)
    }

    /// A region with a label for its entry arguments, less an implicit terminator.
    pub fn region_with_arguments(&mut self, region: Region) -> &mut Self {
        self.blocks(region, Omit::Terminator)
    }

    /// A region with nothing left out.
    pub fn whole_region(&mut self, region: Region) -> &mut Self {
        self.blocks(region, Omit::Nothing)
    }

    fn blocks(&mut self, region: Region, omit: Omit) -> &mut Self {
        if self.gave_up {
            return self;
        }
        let (ir, next) = (self.ir, self.names.next);
        self.names.enter(ir, region);
        self.space().push("{");
        for (index, &block) in ir.blocks(region).iter().enumerate() {
            let has_label = match omit {
                _ if index > 0 => true,
                Omit::Nothing => !ir.arguments(block).is_empty() || ir.first_op(block).is_none(),
                Omit::Terminator => !ir.arguments(block).is_empty(),
                Omit::TerminatorAndArguments => false,
            };
            if has_label {
                self.label(block);
            }
            let may_omit = omit != Omit::Nothing && ir.blocks(region).len() == 1;
            let implicit = ir.last_op(block).filter(|&last| may_omit && self.is_implicit(last));
            self.indent += 1;
            with_stack(|| {
                for op in ir.ops(block).filter(|&op| Some(op) != implicit) {
                    self.newline().operation(op);
                }
            });
            self.indent -= 1;
        }
        self.names.next = next;
        self.newline().push("}")
    }

    fn label(&mut self, block: Block) {
        let arguments = self.ir.arguments(block);
        self.newline();
        self.names.write_block(&mut self.text.string, block);
        if !arguments.is_empty() {
            self.list("(", ")", arguments, |p, &argument| _ = p.argument(argument));
        }
        self.push(":");
    }

    /// Whether the parser would put `terminator` back just as it is.
    fn is_implicit(&self, terminator: Op) -> bool {
        let ir = self.ir;
        ir.def(self.op).terminator == Some(ir.def(terminator))
            && ir.has(self.op, Traits::SINGLE_BLOCK)
            && ir.operands(terminator).is_empty()
            && ir.attrs(terminator).is_empty()
            && ir.descendants(terminator).nth(1).is_none()
    }
}
