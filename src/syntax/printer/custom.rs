//! Prints an op's custom syntax by stepping through its format.

use super::OpPrinter;
use crate::ir::{Attr, AttrSpec, Mixed, Presence, Traits, Value};
use crate::syntax::format::{self, Element, Typed};

impl<'a> OpPrinter<'a> {
    pub(super) fn print_all(&mut self, elements: &[Element]) {
        elements.iter().for_each(|element| _ = self.print(element));
    }

    fn print(&mut self, element: &Element) -> &mut Self {
        let (ir, op, def) = (self.ir, self.op, self.ir.def(self.op));
        match element {
            Element::Literal(literal) => self.token(literal),
            Element::Space => self.space(),
            Element::Operands(group) => self.values(ir.operand_group(op, *group)),
            Element::Attribute(spec) => self.declared(spec),
            Element::Region(index) => {
                let variadic = index + 1 == def.regions.len() && def.has(Traits::VARIADIC_REGIONS);
                let regions = one_or_rest(ir.regions(op), *index, variadic);
                self.separated(regions, |p, &region| _ = p.region_with_arguments(region))
            }
            Element::Successor(index) => {
                let variadic =
                    index + 1 == def.successors.len() && def.has(Traits::VARIADIC_SUCCESSORS);
                let successors = one_or_rest(ir.successors(op), *index, variadic);
                self.separated(successors, |p, &block| _ = p.successor(block))
            }
            Element::Types(all) => self.types_of(self.typed(all[0])),
            Element::FunctionalType(inputs, outputs) => {
                self.function_type(&ir.types(self.typed(*inputs)), &ir.types(self.typed(*outputs)))
            }
            Element::AttrDict { keyword: false } => self.attr_dict(&[]),
            Element::AttrDict { keyword: true } => self.attr_dict_with_keyword(&[]),
            Element::Enum(spec) => self.token("<").declared(spec).push(">"),
            Element::Symbol(spec) => match ir.attr(op, spec.name).and_then(Attr::as_str) {
                Some(name) => self.symbol_name(name),
                None => self.use_generic_form(),
            },
            Element::Mixed { group, statics, brackets: [open, close] } => {
                let statics = match ir.attr(op, statics.name) {
                    Some(Attr::DenseArray(statics, _)) => &**statics,
                    _ => &[],
                };
                self.mixed(open, close, &Mixed::join(statics, ir.operand_group(op, *group)))
            }
            Element::Clause(clause) => {
                (clause.print)(self);
                self
            }
            Element::Optional { then, anchor, otherwise } => {
                self.print_all(if self.is_present(&then[*anchor]) { then } else { otherwise });
                self
            }
        }
    }

    fn typed(&self, typed: Typed) -> &'a [Value] {
        match typed {
            Typed::Operands(group) => self.ir.operand_group(self.op, group),
            Typed::Results(group) => self.ir.result_group(self.op, group),
            Typed::AllOperands => self.ir.operands(self.op),
            Typed::AllResults => self.ir.results(self.op),
        }
    }

    fn is_present(&self, anchor: &Element) -> bool {
        let (ir, op) = (self.ir, self.op);
        match anchor {
            Element::Operands(group) => !ir.operand_group(op, *group).is_empty(),
            Element::Attribute(spec)
            | Element::Enum(spec)
            | Element::Symbol(spec)
            | Element::Mixed { statics: spec, .. } => match ir.attr(op, spec.name) {
                Some(Attr::DenseArray(items, _)) if spec.presence == Presence::Required => {
                    !items.is_empty()
                }
                attr => attr.is_some(),
            },
            Element::Region(index) => {
                ir.regions(op).get(*index).is_some_and(|&region| ir.entry(region).is_some())
            }
            Element::Successor(index) => *index < ir.successors(op).len(),
            Element::Types(all) => !self.typed(all[0]).is_empty(),
            Element::FunctionalType(inputs, outputs) => {
                !self.typed(*inputs).is_empty() || !self.typed(*outputs).is_empty()
            }
            Element::Clause(clause) => clause.covers.iter().any(|name| ir.attr(op, name).is_some()),
            _ => true,
        }
    }

    /// Prints an attribute as `$name` does in a format.
    pub fn attribute(&mut self, name: &str) -> &mut Self {
        let spec = format::attribute_named(self.ir.def(self.op), name);
        self.declared(spec.expect("a clause names declared attributes"))
    }

    fn declared(&mut self, spec: &AttrSpec) -> &mut Self {
        let Some(attr) = self.ir.attr(self.op, spec.name) else { return self };
        match (attr, spec.keywords) {
            _ if format::is_unit(spec) => self,
            (_, Some(def)) if let Some(value) = def.read(attr) => self.enum_case(def, value),
            (Attr::DenseArray(items, _), _) if spec.dense_array => {
                // After a value the list reads as its subscripts; after a keyword, as an argument.
                let last_word = self.text.string.rsplit(' ').next().unwrap_or("");
                if last_word.starts_with('%') { self } else { self.space() }.integers(items)
            }
            _ if spec.implied_type.is_some() => self.attr_untyped(attr),
            _ => self.attr(attr),
        }
    }

    /// `{a = 1}`: the attributes that are neither `elided` nor shown by the op's format.
    pub fn attr_dict(&mut self, elided: &[&str]) -> &mut Self {
        self.other_attributes("", elided)
    }

    /// The same, after the word `attributes`.
    pub fn attr_dict_with_keyword(&mut self, elided: &[&str]) -> &mut Self {
        self.other_attributes("attributes ", elided)
    }

    fn other_attributes(&mut self, prefix: &str, elided: &[&str]) -> &mut Self {
        let attrs = self.ir.attrs(self.op);
        if attrs.is_empty() {
            return self;
        }
        let elements = format::elements(self.ir.def(self.op)).unwrap_or(&[]);
        let others =
            attrs.iter().filter(|(name, _)| !elided.contains(name) && !self.shows(elements, name));
        let others: smallvec::SmallVec<[_; 4]> = others.collect();
        self.entries(prefix, others.into_iter())
    }

    /// Whether one of `elements` stands for the attribute called `name`.
    fn shows(&self, elements: &[Element], name: &str) -> bool {
        elements.iter().any(|element| match element {
            Element::Attribute(spec)
            | Element::Enum(spec)
            | Element::Symbol(spec)
            | Element::Mixed { statics: spec, .. } => spec.name == name,
            Element::Clause(clause) => clause.covers.contains(&name),
            Element::Optional { then, anchor, otherwise } => {
                let shown = if self.is_present(&then[*anchor]) { then } else { otherwise };
                self.shows(shown, name) || self.shows(&then[*anchor..=*anchor], name)
            }
            _ => false,
        })
    }
}

fn one_or_rest<T>(items: &[T], index: usize, variadic: bool) -> impl Iterator<Item = &T> {
    items.iter().skip(index).take(if variadic { usize::MAX } else { 1 })
}
