//! Reading one op: its header, and the generic form of the rest.

use smallvec::SmallVec;

use super::Parser;
use super::grammar::Rule;
use super::op_parser::{Draft, OpParser};
use crate::diagnostic::{Error, Result};
use crate::dialects::{self, advice, builtin, func, transform};
use crate::ir::{Attr, Attrs, Block, Op, OpDef, OpSpec, Point, Traits, Value, Values};
use crate::syntax::{PROPERTIES, SEGMENT_SIZES, format};

/// `%a, %b:2 = name`
pub struct Header<'s> {
    results: SmallVec<[(&'s str, usize); 2]>,
    /// As written: in quotes for the generic form.
    pub name: &'s str,
    pub def: &'static OpDef,
}

impl<'s> Parser<'s> {
    /// Reads an op, and puts it at the end of `block`.
    pub(super) fn operation(&mut self, block: Block) -> Result<()> {
        let header = self.header()?;
        let in_table = self.nest.owner.is_none_or(|owner| owner.has(Traits::SYMBOL_TABLE));
        if header.def.has(Traits::FUNCTION) && in_table && !self.functions.inside {
            return self.linked_function(&header, block);
        }
        let Draft { spec, regions, then } = self.draft(&header)?;
        let op = self.ir.create(spec, self.location_of(&header));
        self.ir.set_written(op);
        self.attach(op, &regions);
        self.ir.insert(op, Point::End(block));
        if let Some(then) = then {
            let refusal = |why| format!("`{}` {why}", header.def.name);
            then(&mut self.ir, op).map_err(|why| self.error_at(header.name, refusal(why)))?;
        }
        self.name_results(&header, &Values::from_slice(self.ir.results(op)))
    }

    pub(super) fn attach(&mut self, op: Op, regions: &[super::regions::Blocks]) {
        for (index, blocks) in regions.iter().enumerate() {
            self.ir.set_blocks(self.ir.regions(op)[index], blocks);
        }
    }

    pub(super) fn location_of(&self, header: &Header) -> u32 {
        self.offset_of(header.name) as u32
    }

    pub(super) fn header(&mut self) -> Result<Header<'s>> {
        let (mut results, mut name) = (SmallVec::<[_; 2]>::new(), "");
        for part in self.phrase(Rule::op_header)?.into_inner() {
            match (part.as_rule(), results.last_mut()) {
                (Rule::value_name, _) => results.push((part.as_str(), 1)),
                (Rule::digits, Some(last)) => last.1 = self.integer_of(&part)? as usize,
                _ => name = part.as_str(),
            }
        }
        Ok(Header { results, name, def: self.def_named(name)? })
    }

    fn def_named(&self, written: &'s str) -> Result<&'static OpDef> {
        let name = self.name_in(written)?;
        if let Some(def) =
            dialects::op_named(&name).or_else(|| dialects::op_named(advice::synonym(&name)?))
        {
            return Ok(def);
        }
        let dialect = name.split_once('.').map(|(dialect, _)| dialect);
        if written.starts_with('"') {
            // An op that we lack may be kept. It is refused if it is run.
            if dialect.is_some_and(is_closed) || name.is_empty() {
                return Err(self.unknown_op(written, &name));
            }
            return Ok(OpDef::foreign(&name));
        }
        let defaults = [func::Func::DEF, builtin::Module::DEF];
        let mut owners = self.nest.owner.into_iter().chain(defaults);
        let prefixed = |owner: &OpDef| dialects::op_named(&[owner.dialect(), ".", &name].concat());
        owners.find_map(prefixed).ok_or_else(|| self.unknown_op(written, &name))
    }

    fn unknown_op(&self, written: &str, name: &str) -> Error {
        let dialect = name.split_once('.').map(|(dialect, _)| dialect);
        let name = &name[..name.floor_char_boundary(100)];
        let message = match dialect {
            Some(transform::DIALECT) => format!("`{name}` is not a supported transform op"),
            _ => format!("there is no op `{name}`"),
        };
        let error = self.error_at(written, message);
        if let Some(advice) = advice::replacement(name) {
            return error.help(advice);
        }
        let error = error.suggest(name, dialects::ops().map(|op| op.name));
        if dialect.is_none_or(|dialect| is_closed(dialect) || dialect == transform::DIALECT) {
            return error;
        }
        error.help(format!("to run it, {}", advice::to_run(name)))
    }

    /// Reads all that follows the header.
    pub(super) fn draft(&mut self, header: &Header<'s>) -> Result<Draft> {
        self.scope.uses.clear();
        let draft = if header.name.starts_with('"') {
            self.generic(header)?
        } else {
            let advise = |error: Error| {
                advice::spelling(header.def.name).into_iter().fold(error, Error::help)
            };
            OpParser::new(self, header).custom().map_err(advise)?
        };
        if let Some(text) = self.location()? {
            self.source.note_location(self.offset_of(header.name), text);
        }
        Ok(draft)
    }

    pub(super) fn name_results(&mut self, header: &Header<'s>, mut values: &[Value]) -> Result<()> {
        let named = header.results.iter().fold(0usize, |sum, result| sum.saturating_add(result.1));
        if let Some(&(first, _)) = header.results.first()
            && (named != values.len() || header.results.iter().any(|result| result.1 == 0))
        {
            let (name, count) = (header.def.name, values.len());
            let message = format!("`{name}` has {count} results here, but {named} are named");
            return Err(self.error_at(first, message));
        }
        for &(name, count) in &header.results {
            let (own, others) = values.split_at(count);
            self.define(name, own)?;
            values = others;
        }
        Ok(())
    }

    fn generic(&mut self, header: &Header<'s>) -> Result<Draft> {
        let (mut spec, mut regions) = (OpSpec::new(header.def), SmallVec::<[_; 2]>::new());
        for part in self.phrase(Rule::generic_operands)?.into_inner() {
            match part.as_rule() {
                Rule::value_use => spec.operands.push(self.value_of(&part)?),
                _ => spec.successors.push(self.block_named(part.as_str())),
            }
        }
        if self.eat("<") {
            if header.def.has(Traits::FOREIGN) {
                spec.attrs.set(PROPERTIES, self.attr()?);
            } else {
                spec.attrs = properties(header.def, self.dictionary()?);
            }
            self.expect(">")?;
        }
        if self.eat("(") {
            while regions.is_empty() || self.eat(",") {
                regions.push(self.blocks(header.def, &[])?);
            }
            self.expect(")")?;
        }
        self.dictionary_into(&mut spec.attrs)?;
        self.expect(":")?;
        let (inputs, results) = self.function_type()?;
        self.check_types(&spec.operands, inputs)?;
        (spec.results, spec.regions) = (results.into(), regions.len());
        if header.def.has_segments() {
            spec.segments = take_segments(&mut spec).ok_or_else(|| {
                let (name, groups) = (header.def.name, header.def.operands.len());
                let sizes = format!("{groups} sizes that add up to {}", inputs.len());
                self.error_at(header.name, format!("`{name}` needs `{SEGMENT_SIZES}` with {sizes}"))
            })?;
        }
        Ok(Draft { spec, regions, then: None })
    }

    /// Adds the entries of a dictionary, if one comes next, to `attrs`.
    pub(super) fn dictionary_into(&mut self, attrs: &mut Attrs) -> Result<()> {
        if self.peek() != b'{' {
            return Ok(());
        }
        let brace = &self.rest()[..1];
        let earlier = std::mem::replace(attrs, self.dictionary()?);
        for (name, attr) in earlier.iter() {
            if attrs.set(name, attr.clone()).is_some_and(|again| again != *attr) {
                return Err(self.error_at(brace, format!("attribute `{name}` is given twice")));
            }
        }
        Ok(())
    }
}

/// Whether all ops of `dialect` are known.
fn is_closed(dialect: &str) -> bool {
    static KNOWN: std::sync::LazyLock<rustc_hash::FxHashSet<&str>> =
        std::sync::LazyLock::new(|| dialects::ops().map(OpDef::dialect).collect());
    KNOWN.contains(dialect) && !advice::PARTLY_KNOWN.contains(&dialect)
}

/// As MLIR does, reads `flag = true` as a unit attribute and ignores what the op does not declare.
fn properties(def: &'static OpDef, written: Attrs) -> Attrs {
    let mut kept = Attrs::default();
    for (name, attr) in written.iter() {
        match (format::attribute_named(def, name), attr.as_bool()) {
            (Some(spec), Some(on)) if format::is_unit(spec) => {
                kept.set(name, on.then_some(Attr::Unit))
            }
            (None, _) if !name.starts_with("operand") && def.dialect() != transform::DIALECT => {
                None
            }
            _ => kept.set(name, attr.clone()),
        };
    }
    kept
}

fn take_segments(spec: &mut OpSpec) -> Option<SmallVec<[u32; 4]>> {
    let written = spec.attrs.set(SEGMENT_SIZES, None);
    let written = written.or_else(|| spec.attrs.set("operand_segment_sizes", None));
    let Attr::DenseArray(sizes, _) = written? else { return None };
    let sizes =
        sizes.iter().map(|&size| u32::try_from(size).ok()).collect::<Option<SmallVec<_>>>()?;
    let total: usize = sizes.iter().map(|&size: &u32| size as usize).sum();
    (sizes.len() == spec.def.operands.len() && total == spec.operands.len()).then_some(sizes)
}
