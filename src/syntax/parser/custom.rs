//! Reads an op's custom syntax by stepping through its format.

use smallvec::smallvec;

use super::op_parser::{Draft, OpParser};
use crate::diagnostic::Result;
use crate::ir::{Arity, Attr, AttrKind, AttrSpec, Presence, Traits, Type, Types, Values, kind};
use crate::syntax::format::{self, Element, Typed};

impl OpParser<'_, '_> {
    pub(super) fn custom(mut self) -> Result<Draft> {
        let Some(elements) = format::elements(self.def) else {
            let error =
                self.error_at(self.name, format!("`{}` has only a generic form", self.name));
            return Err(format::check_format(self.def)
                .err()
                .into_iter()
                .fold(error, |e, why| e.help(why)));
        };
        self.read_all(elements)?;
        self.finish()
    }

    fn read_all(&mut self, elements: &[Element]) -> Result<()> {
        elements.iter().try_for_each(|element| self.read(element))
    }

    fn read(&mut self, element: &Element) -> Result<()> {
        match element {
            Element::Literal(literal) => self.expect(literal)?,
            Element::Space => {}
            Element::Operands(group) => self.read_group(*group)?,
            Element::Attribute(spec) => self.read_attribute(spec)?,
            Element::Region(index) => self.read_regions(*index)?,
            Element::Successor(index) => {
                let is_last = index + 1 == self.def.successors.len();
                if !(is_last && self.def.has(Traits::VARIADIC_SUCCESSORS)) {
                    self.successor()?;
                } else if self.at("^") {
                    self.separated(Self::successor)?;
                }
            }
            Element::Types(all) => self.read_types(all)?,
            Element::FunctionalType(inputs, outputs) => {
                let (input_types, output_types) = self.function_type()?;
                self.give_each(*inputs, input_types)?;
                self.give_each(*outputs, output_types)?;
            }
            Element::AttrDict { keyword: false } => self.attr_dict()?,
            Element::AttrDict { keyword: true } => self.attr_dict_with_keyword()?,
            Element::Enum(spec) if self.at("#") => self.read_attribute(spec)?,
            Element::Enum(spec) => {
                self.expect("<")?;
                self.read_attribute(spec)?;
                self.expect(">")?;
            }
            Element::Symbol(spec) => {
                let name = self.symbol_name()?;
                self.set_attr(spec.name, Attr::string(&name));
            }
            Element::Mixed { group, statics, brackets: [open, close] } => {
                let list = self.mixed(open, close)?;
                self.set_mixed(self.def.operands[*group].name, statics.name, &list);
            }
            Element::Clause(clause) => (clause.parse)(self)?,
            Element::Optional { then, otherwise, .. } => {
                let first = then.iter().find(|element| !matches!(element, Element::Space));
                if first.is_some_and(|first| self.comes_next(first)) {
                    return self.read_all(then);
                }
                then.iter().for_each(|element| self.leave_empty(element));
                self.read_all(otherwise)?;
            }
        }
        Ok(())
    }

    fn comes_next(&self, element: &Element) -> bool {
        match element {
            Element::Literal(literal) => self.at(literal),
            Element::Operands(_) => self.at("%"),
            Element::Attribute(spec) => self.at_attribute(spec),
            Element::Region(_) | Element::AttrDict { keyword: false } => self.at("{"),
            Element::AttrDict { keyword: true } => self.at("attributes"),
            Element::Successor(_) => self.at("^"),
            Element::Types(_) | Element::FunctionalType(..) => self.at_type(),
            Element::Enum(_) => self.at("<") || self.at("#"),
            Element::Symbol(_) => self.at("@"),
            Element::Mixed { brackets, .. } => self.at(brackets[0]),
            Element::Space | Element::Clause(_) | Element::Optional { .. } => true,
        }
    }

    /// A list that the op must have is empty where its optional group is left out.
    fn leave_empty(&mut self, element: &Element) {
        if let Element::Attribute(spec) | Element::Mixed { statics: spec, .. } = element
            && let (true, Some(ty)) = (spec.dense_array, spec.implied_type)
            && spec.presence == Presence::Required
            && self.attrs.get(spec.name).is_none()
        {
            self.set_attr(spec.name, Attr::DenseArray([].into(), ty));
        }
    }

    fn at_attribute(&self, spec: &AttrSpec) -> bool {
        let word = self.peek_word();
        match spec.keywords {
            Some(def) => def.value(word).is_some() || matches!(self.peek(), b'#' | b'"'),
            None if spec.dense_array => self.at("["),
            None if spec.implied_type.is_some() => self.at_integer(),
            None if spec.summary == kind::Str::SUMMARY => self.at("\""),
            None => {
                matches!(self.peek(), b'"' | b'#' | b'@' | b'[')
                    || self.at_integer()
                    || matches!(word, "true" | "false" | "dense" | "affine_map" | "affine_set")
            }
        }
    }

    pub(super) fn read_attribute(&mut self, spec: &AttrSpec) -> Result<()> {
        let attr = match (spec.keywords, spec.implied_type) {
            _ if format::is_unit(spec) => Attr::Unit,
            _ if spec.presence == Presence::Optional && self.is_left_out(spec) => return Ok(()),
            (Some(def), _) if !self.at("#") => self.enum_case(def)?,
            (_, Some(ty)) if spec.dense_array => {
                let items = self.integers()?;
                if items.iter().any(|&item| Attr::int(item, ty).as_int() != Some(item)) {
                    return Err(self.error(format!("the numbers before this must fit in {ty}")));
                }
                Attr::DenseArray(items.into(), ty)
            }
            (_, Some(ty)) => self.attr_typed(ty)?,
            _ if spec.keywords.is_some() || spec.summary == kind::Str::SUMMARY => {
                self.attr_typed(Type::NONE)?
            }
            _ => self.attr()?,
        };
        self.set_attr(spec.name, attr);
        Ok(())
    }

    /// After `=` or an opening bracket something must follow, whatever it looks like.
    fn is_left_out(&self, spec: &AttrSpec) -> bool {
        let before = self.text[..self.position].trim_end();
        !self.at_attribute(spec) && !before.ends_with(['=', '(', '<'])
    }

    fn read_regions(&mut self, index: usize) -> Result<()> {
        while self.regions.len() < index {
            self.empty_region();
        }
        if !(index + 1 == self.def.regions.len() && self.def.has(Traits::VARIADIC_REGIONS)) {
            return self.region(&[]);
        }
        if self.at("{") { self.separated(|p| p.region(&[])).map(drop) } else { Ok(()) }
    }

    fn values(&self, typed: Typed) -> Option<Values> {
        match typed {
            Typed::Operands(group) => Some(self.groups[group].clone()),
            Typed::AllOperands => Some(self.groups.iter().flatten().copied().collect()),
            Typed::Results(_) | Typed::AllResults => None,
        }
    }

    fn read_types(&mut self, all: &[Typed]) -> Result<()> {
        let (first, def) = (all[0], self.def);
        let count = self.values(first).map(|values| values.len());
        let always = first.group(def).is_some_and(|group| group.arity == Arity::One);
        if !(always || count.map_or_else(|| self.at_type(), |count| count > 0)) {
            return all.iter().try_for_each(|&typed| self.give_each(typed, &[]));
        }
        if !first.is_list(def) {
            let ty = self.ty()?;
            return all.iter().try_for_each(|&typed| self.give_all(typed, ty));
        }
        // Where the number of types is known, a comma after the last belongs to the op.
        let mut types: Types = smallvec![self.ty()?];
        while count.is_none_or(|count| types.len() < count) && self.eat(",") {
            types.push(self.ty()?);
        }
        all.iter().try_for_each(|&typed| self.give_each(typed, &types))
    }

    fn give_each(&mut self, typed: Typed, types: &[Type]) -> Result<()> {
        match (typed, self.values(typed)) {
            (_, Some(values)) => self.check_types(&values, types)?,
            (Typed::Results(group), _) => self.results[group] = Some(types.into()),
            _ => self.set_results(types),
        }
        Ok(())
    }

    fn give_all(&mut self, typed: Typed, ty: Type) -> Result<()> {
        match self.values(typed) {
            Some(values) => self.check_type(&values, ty),
            None => self.give_each(typed, &[ty]),
        }
    }
}
