//! Reading regions and blocks.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Parser;
use super::grammar::{Rule, parts};
use crate::diagnostic::Result;
use crate::ir::{Block, OpDef, Traits, Type, Types, Values};
use crate::syntax::{limits, with_stack};

pub type Blocks = SmallVec<[Block; 2]>;

/// A block argument that an op's own syntax has named.
#[derive(Clone, Copy)]
pub struct Argument<'s> {
    pub name: &'s str,
    pub ty: Type,
}

impl<'s> Argument<'s> {
    pub fn zip(names: &[&'s str], types: &[Type]) -> Vec<Self> {
        names.iter().zip(types).map(|(&name, &ty)| Self { name, ty }).collect()
    }
}

/// The region being read.
#[derive(Default)]
pub struct Nest<'s> {
    pub owner: Option<&'static OpDef>,
    /// How many regions of this arena lie around the cursor.
    depth: usize,
    /// The blocks named so far, and whether their label has been seen.
    labels: FxHashMap<&'s str, (Block, bool)>,
}

impl<'s> Parser<'s> {
    /// `%name: type`
    pub fn argument(&mut self) -> Result<Argument<'s>> {
        let name = self.value_name()?;
        self.expect(":")?;
        Ok(Argument { name, ty: self.ty()? })
    }

    /// Moves past `loc(...)` if it comes next, and gives the place of its text.
    pub fn location(&mut self) -> Result<Option<std::ops::Range<usize>>> {
        let start = self.position;
        let text = self.at("loc(").then(|| self.phrase(Rule::location)).transpose()?;
        Ok(text.map(|text| start..start + text.as_str().len()))
    }

    /// The block called `name` in this region, whose label may come later.
    pub(super) fn block_named(&mut self, name: &'s str) -> Block {
        self.nest.labels.entry(name).or_insert_with(|| (self.ir.new_block(&[]), false)).0
    }

    /// `{ ... }`, a region of an `owner` op. Its blocks belong to no region yet.
    pub(super) fn blocks(
        &mut self,
        owner: &'static OpDef,
        arguments: &[Argument<'s>],
    ) -> Result<Blocks> {
        const LIMIT: usize = limits::REGION_DEPTH;
        if self.nest.depth >= LIMIT {
            return Err(
                self.error(format!("this is nested too deeply: the limit is {LIMIT} regions"))
            );
        }
        self.expect("{")?;
        let inner = Nest { owner: Some(owner), depth: self.nest.depth + 1, ..Nest::default() };
        let outer = std::mem::replace(&mut self.nest, inner);
        let blocks = with_stack(|| {
            if owner.has(Traits::ISOLATED) {
                return self.isolated(|parser| {
                    parser.scope.reserve(std::mem::take(&mut parser.functions.likely_values));
                    parser.region_body(arguments)
                });
            }
            let (size, uses) = (self.scope.size(), std::mem::take(&mut self.scope.uses));
            let blocks = self.region_body(arguments);
            self.scope.truncate(size);
            self.scope.uses = uses;
            blocks
        });
        self.nest = outer;
        blocks
    }

    fn region_body(&mut self, arguments: &[Argument<'s>]) -> Result<Blocks> {
        let mut blocks = Blocks::new();
        if !arguments.is_empty() && self.at("^") {
            return Err(self.error("the op names the first block's arguments, so it has no label"));
        }
        if !arguments.is_empty() || !matches!(self.peek(), b'^' | b'}') {
            blocks.push(self.block_with(None, arguments)?);
        }
        loop {
            match (self.peek(), blocks.last()) {
                (b'}', _) => break,
                (b'^', _) | (_, None) => blocks.push(self.block_label()?),
                _ if self.rest().is_empty() => return Err(self.expected("`}`")),
                (_, Some(&block)) => self.operation(block)?,
            }
        }
        self.move_to(self.position + 1);
        self.check_all_labelled().map(|()| blocks)
    }

    pub(super) fn check_all_labelled(&self) -> Result<()> {
        let missing = self.nest.labels.iter().filter(|(_, (_, labelled))| !labelled);
        match missing.map(|(name, _)| name).min_by_key(|name| self.offset_of(name)) {
            Some(name) => Err(self.error_at(name, format!("this region has no block `{name}`"))),
            None => Ok(()),
        }
    }

    fn block_label(&mut self) -> Result<Block> {
        let mut inner = self.phrase(Rule::block_label)?.into_inner();
        let name = inner.next().expect("a label has a name").as_str();
        let arguments = inner.map(|argument| {
            let [name, ty] = parts(argument);
            Ok(Argument { name: name.as_str(), ty: self.type_of(ty)? })
        });
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let named = match self.nest.labels.get(name) {
            Some((_, true)) => {
                return Err(self.error_at(name, format!("`{name}` is defined twice")));
            }
            named => named.map(|named| named.0),
        };
        let block = self.block_with(named, &arguments)?;
        self.nest.labels.insert(name, (block, true));
        Ok(block)
    }

    /// Gives `arguments` to the block that a branch has already named, or to a new one.
    fn block_with(&mut self, named: Option<Block>, arguments: &[Argument<'s>]) -> Result<Block> {
        let fresh = self.ir.new_block(&arguments.iter().map(|a| a.ty).collect::<Types>());
        let values = Values::from_slice(self.ir.arguments(fresh));
        for (argument, &value) in arguments.iter().zip(&values) {
            self.define(argument.name, &[value])?;
        }
        named.inspect(|&named| self.ir.set_arguments(named, values));
        Ok(named.unwrap_or(fresh))
    }
}
