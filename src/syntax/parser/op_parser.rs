//! Gathers the parts of an op from its custom syntax, in whatever order they are written.

use std::ops::{Deref, DerefMut};

use smallvec::{SmallVec, smallvec};

use super::grammar::Rule;
use super::operation::Header;
use super::regions::Blocks;
use super::{Argument, Parser};
use crate::diagnostic::Result;
use crate::ir::{
    Arity, Attr, Attrs, Block, Ir, Mixed, Op, OpDef, OpSpec, Point, Traits, Type, Types, Value,
    Values, Verdict,
};
use crate::syntax::{SEGMENT_SIZES, format};

type Completion = Box<dyn FnOnce(&mut Ir, Op) -> Verdict>;

/// An op that has been read and not yet made.
pub struct Draft {
    pub spec: OpSpec,
    pub regions: SmallVec<[Blocks; 2]>,
    pub then: Option<Completion>,
}

/// What a hand-written clause reads with. It dereferences to the [`Parser`].
pub struct OpParser<'p, 's> {
    parser: &'p mut Parser<'s>,
    pub(super) name: &'s str,
    pub def: &'static OpDef,
    pub attrs: Attrs,
    pub(super) groups: SmallVec<[Values; 6]>,
    /// The types of each result group, where they were written.
    pub(super) results: SmallVec<[Option<Types>; 2]>,
    pub(super) regions: SmallVec<[Blocks; 2]>,
    successors: Vec<Block>,
    then: Option<Completion>,
}

impl<'p, 's> OpParser<'p, 's> {
    pub(super) fn new(parser: &'p mut Parser<'s>, header: &Header<'s>) -> Self {
        Self {
            parser,
            name: header.name,
            def: header.def,
            attrs: Attrs::default(),
            groups: header.def.operands.iter().map(|_| Values::new()).collect(),
            results: header.def.results.iter().map(|_| None).collect(),
            regions: SmallVec::new(),
            successors: vec![],
            then: None,
        }
    }

    /// One item or more, with commas.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items in brackets.
    pub fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect(open)?;
        let items = if self.at(close) { vec![] } else { self.separated(item)? };
        self.expect(close).map(|()| items)
    }

    fn group_index(&self, name: &str) -> usize {
        format::group_named(self.def.operands, name).expect("a clause names declared operands")
    }

    /// The operands read so far for a group.
    pub fn group(&self, name: &str) -> &[Value] {
        &self.groups[self.group_index(name)]
    }

    pub fn set_operands(&mut self, group: &str, values: &[Value]) {
        let group = self.group_index(group);
        self.groups[group] = values.into();
    }

    /// Reads a group as `$name` does in a format.
    pub fn operand_group(&mut self, name: &str) -> Result<Values> {
        let group = self.group_index(name);
        self.read_group(group).map(|()| self.groups[group].clone())
    }

    pub(super) fn read_group(&mut self, group: usize) -> Result<()> {
        self.groups[group] = match self.def.operands[group].arity {
            Arity::Optional if self.peek() != b'%' => Values::new(),
            Arity::One | Arity::Optional => smallvec![self.operand()?],
            Arity::Many => self.operands()?,
        };
        Ok(())
    }

    /// Stores a list as an operand group and the attribute with its static entries.
    pub fn set_mixed(&mut self, group: &str, statics: &'static str, list: &[Mixed]) {
        let (known, values) = Mixed::split(list);
        self.set_operands(group, &values);
        self.set_attr(statics, Attr::i64s(&known));
    }

    /// Gives the types of all results.
    pub fn set_results(&mut self, types: &[Type]) {
        self.results.fill(Some(Types::new()));
        self.results.push(Some(types.into()));
    }

    pub fn set_attr(&mut self, name: &'static str, attr: impl Into<Option<Attr>>) {
        self.attrs.set(name, attr);
    }

    /// Reads an attribute as `$name` does in a format.
    pub fn attribute(&mut self, name: &str) -> Result<()> {
        let spec = format::attribute_named(self.def, name);
        self.read_attribute(spec.expect("a clause names declared attributes"))
    }

    /// `{a = 1}`, or nothing.
    pub fn attr_dict(&mut self) -> Result<()> {
        self.parser.dictionary_into(&mut self.attrs)
    }

    /// `attributes {a = 1}`, or nothing.
    pub fn attr_dict_with_keyword(&mut self) -> Result<()> {
        match (self.eat("attributes"), self.at("{")) {
            (false, _) => Ok(()),
            (true, false) => Err(self.expected("`{`")),
            (true, true) => self.attr_dict(),
        }
    }

    /// Reads the op's next region, and completes it with the implicit terminator.
    pub fn region(&mut self, arguments: &[Argument<'s>]) -> Result<()> {
        let def = self.def;
        let mut blocks = self.blocks(def, arguments)?;
        let needs_block = def.has(Traits::NO_TERMINATOR | Traits::SINGLE_BLOCK);
        if blocks.is_empty() && (needs_block || def.terminator.is_some()) {
            blocks.push(self.ir.new_block(&[]));
        }
        if let (Some(terminator), Some(&block)) = (def.terminator, blocks.last())
            && !self.ir.last_op(block).is_some_and(|last| self.ir.has(last, Traits::TERMINATOR))
        {
            self.terminate(block, terminator);
        }
        self.regions.push(blocks);
        Ok(())
    }

    fn terminate(&mut self, block: Block, def: &'static OpDef) {
        let mut spec = OpSpec::new(def);
        spec.regions -= usize::from(def.has(Traits::VARIADIC_REGIONS));
        spec.segments = smallvec![0; def.operands.len()];
        let location = self.offset_of(self.name) as u32;
        let terminator = self.ir.create(spec, location);
        self.ir.insert(terminator, Point::End(block));
        for region in self.ir.regions(terminator).to_vec() {
            self.ir.add_block(region, &[]);
        }
    }

    /// Leaves the op's next region without blocks.
    pub fn empty_region(&mut self) {
        self.regions.push(Blocks::new());
    }

    /// Reads the op's next successor.
    pub fn successor(&mut self) -> Result<()> {
        let name = self.phrase(Rule::block_name)?.as_str();
        let block = self.block_named(name);
        self.successors.push(block);
        Ok(())
    }

    /// Has `complete` run once the op exists, and before it is verified.
    pub fn then(&mut self, complete: impl FnOnce(&mut Ir, Op) -> Verdict + 'static) {
        self.then = Some(Box::new(complete));
    }

    pub(super) fn finish(mut self) -> Result<Draft> {
        let def = self.def;
        let mut spec = OpSpec::new(def);
        for (values, group) in self.groups.iter().zip(def.operands) {
            if let Some(ty) = group.constraint.exact {
                values.iter().for_each(|&value| _ = self.parser.assume_type(value, ty));
            }
            spec.operands.extend_from_slice(values);
            spec.segments.push(values.len() as u32);
        }
        if def.has_segments() {
            self.attrs.set(SEGMENT_SIZES, None);
        }
        spec.attrs = std::mem::take(&mut self.attrs);
        spec.successors = std::mem::take(&mut self.successors);
        spec.regions -= usize::from(def.has(Traits::VARIADIC_REGIONS));
        spec.regions = spec.regions.max(self.regions.len());
        spec.results = self.result_types(&spec)?;
        Ok(Draft { spec, regions: self.regions, then: self.then })
    }

    fn result_types(&self, spec: &OpSpec) -> Result<Types> {
        let mut types = Types::new();
        for (index, written) in self.results.iter().enumerate() {
            if let Some(written) = written {
                types.extend_from_slice(written);
                continue;
            }
            let group = &self.def.results[index];
            match (group.arity, group.constraint.exact, self.def.infer) {
                (Arity::One, Some(exact), _) => types.push(exact),
                (Arity::Optional | Arity::Many, _, None) => {}
                (.., infer) => {
                    let inferred = infer.and_then(|infer| infer(&self.ir, spec));
                    return inferred.map_or_else(|| self.no_result_type(), Ok);
                }
            }
        }
        Ok(types)
    }

    fn no_result_type(&self) -> Result<Types> {
        self.check_all_defined()?;
        let message = format!("`{}` has no result type for these operands", self.def.name);
        Err(self.error_at(self.name, message))
    }
}

impl<'s> Deref for OpParser<'_, 's> {
    type Target = Parser<'s>;
    fn deref(&self) -> &Parser<'s> {
        self.parser
    }
}

impl<'s> DerefMut for OpParser<'_, 's> {
    fn deref_mut(&mut self) -> &mut Parser<'s> {
        self.parser
    }
}
