//! Reading a whole file: aliases, resources, and functions in arenas of their own.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Parser;
use super::grammar::Rule;
use super::operation::Header;
use crate::diagnostic::Result;
use crate::dialects::{builtin, func};
use crate::ir::{Attrs, Block, Ir, LINK, Module, Op, OpSpec, Point, Resource, Traits, UnitId};
use crate::pool;
use crate::syntax::with_stack;

/// With less text than this, starting threads costs more than it saves.
const PARALLEL_BYTES: usize = 64 << 10;

const MOST_RESERVED_OPS: usize = 1 << 20;
const SPARE_VALUES: usize = 16;

type Resources = BTreeMap<Arc<str>, Resource>;

#[derive(Default)]
pub struct Functions {
    /// Whether the cursor is in one, so that any other stays in its arena.
    pub inside: bool,
    /// About how many values the one whose body comes next has.
    pub likely_values: usize,
    /// Each function read, with the op that holds its place in the outer arena.
    read: Vec<(Ir, Op)>,
    /// What other threads have read, by where it starts, with where it ends.
    ahead: Option<FxHashMap<usize, (Ir, usize)>>,
}

impl<'s> Parser<'s> {
    pub(super) fn file(mut self) -> Result<Module> {
        let mut resources = Resources::new();
        self.declarations(&mut resources)?;
        let root = self.ir.create(OpSpec::new(builtin::Module::DEF), self.position as u32);
        let body = self.ir.add_block(self.ir.regions(root)[0], &[]);
        while !self.rest().is_empty() {
            self.operation(body)?;
            self.declarations(&mut resources)?;
        }
        self.check_all_defined()?;
        self.check_all_labelled()?;
        self.unwrap_module(root, body);

        let mut module = Module::new(self.ir);
        module.resources = resources.into();
        for (function, place) in self.functions.read {
            module.add_function(function, Point::Before(place));
            module.unit_mut(UnitId::OUTER).erase(place);
        }
        Ok(module)
    }

    /// Makes a well-formed `module` that is alone in the file the root.
    fn unwrap_module(&mut self, root: Op, body: Block) {
        let ir = &mut self.ir;
        let Some(only) = ir.first_op(body).filter(|&op| ir.next(op).is_none()) else { return };
        if let (true, &[region]) = (ir.is::<builtin::Module>(only), ir.regions(only))
            && ir.operands(only).is_empty()
            && ir.results(only).is_empty()
        {
            set_attrs(ir, root, &ir.attrs(only).clone());
            ir.move_blocks(region, ir.regions(root)[0]);
            ir.erase(only);
        }
    }

    /// Reads the aliases and resources that stand between top-level ops.
    fn declarations(&mut self, resources: &mut Resources) -> Result<()> {
        loop {
            match self.peek() {
                b'#' | b'!' => self.define_alias()?,
                b'{' if self.eat("{-#") => self.metadata(&mut vec![], "#-}", resources)?,
                _ => return Ok(()),
            }
        }
    }

    /// Reads the entries of the section that the keys in `path` lead to, up to its `end`.
    fn metadata(
        &mut self,
        path: &mut Vec<&'s str>,
        end: &str,
        resources: &mut Resources,
    ) -> Result<()> {
        if self.eat(end) {
            return Ok(());
        }
        loop {
            let key = self.phrase(Rule::metadata_key)?.as_str();
            self.expect(":")?;
            if path[..] == ["dialect_resources", "builtin"] {
                resources.insert(self.name_in(key)?.into(), self.resource(key)?);
            } else if self.eat("{") {
                path.push(key);
                self.nested(key, |parser| parser.metadata(path, "}", resources))?;
                path.pop();
            } else {
                self.phrase(Rule::metadata_value)?;
            }
            if !self.eat(",") {
                return self.expect(end);
            }
        }
    }

    fn resource(&mut self, key: &str) -> Result<Resource> {
        let digits = self.hex_string().map(|it| self.whole_span(&it[3..it.len() - 1]));
        let message = "a resource is a hex string that starts with four bytes of alignment";
        digits.and_then(Resource::new).ok_or_else(|| self.error_at(key, message))
    }

    /// Reads the function that `header` starts, and holds its place at the end of `block`.
    pub(super) fn linked_function(&mut self, header: &Header<'s>, block: Block) -> Result<()> {
        self.name_results(header, &[])?;
        let location = self.location_of(header);
        if self.functions.ahead.is_none() {
            self.functions.ahead = Some(self.read_ahead(location as usize));
        }
        let ready = self.functions.ahead.as_mut().and_then(|all| all.remove(&(location as usize)));
        let function = match ready {
            Some((function, end)) => {
                self.move_to(end);
                function
            }
            None => self.function(header)?,
        };
        let place = self.ir.create(OpSpec::new(&LINK), location);
        self.ir.insert(place, Point::End(block));
        self.functions.read.push((function, place));
        Ok(())
    }

    /// Reads in parallel from each line after `start` that seems to begin a function. A guess that
    /// is wrong is never asked for, and one that fails is read again in its turn, so neither the
    /// result nor the first error depends on this.
    fn read_ahead(&self, start: usize) -> FxHashMap<usize, (Ir, usize)> {
        let (source, text, aliases) = (self.source, self.text, &self.aliases);
        if text.len() - start < PARALLEL_BYTES || pool::size() == 1 {
            return FxHashMap::default();
        }
        // Only at the first one's indentation, which leaves out those nested in others.
        let line = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let name_end = start + usize::from(text[start..].starts_with('"'));
        let opening = ["\n", &text[line..name_end], func::Func::DEF.name].concat();
        let later = memchr::memmem::find_iter(&text.as_bytes()[start..], &opening);
        let later = later.map(|newline| start + newline + 1 + (start - line));
        let starts: Vec<usize> = std::iter::once(start).chain(later).collect();
        if starts.len() == 1 {
            return FxHashMap::default();
        }
        let ends = starts.iter().copied().skip(1).chain([text.len()]);
        let parser = || Parser { aliases: aliases.clone(), ..Parser::new(source, 0..0) };
        let functions = pool::map_in_batches(
            starts.iter().zip(ends).collect(),
            parser,
            |parser, (&start, end)| {
                // It may not run into the next, which keeps the work linear.
                (parser.text, parser.position) = (&text[..end], start);
                let header =
                    parser.header().ok().filter(|header| header.def.has(Traits::FUNCTION))?;
                let function = with_stack(|| parser.function(&header)).ok()?;
                Some((start, (function, parser.position)))
            },
        );
        functions.into_iter().flatten().collect()
    }

    fn function(&mut self, header: &Header<'s>) -> Result<Ir> {
        let mut ir = Ir::new(self.source.clone());
        let ops = self.likely_ops(header);
        // Regions have arguments, and take a line to end.
        self.functions.likely_values = ops + ops.min(SPARE_VALUES);
        ir.reserve(ops, self.functions.likely_values);
        let root = ir.create(OpSpec::new(header.def), self.location_of(header));
        ir.set_written(root);
        let outer = (std::mem::replace(&mut self.ir, ir), std::mem::take(&mut self.nest));
        self.functions.inside = true;
        let read = self.isolated(|parser| parser.fill_root(header, root));
        self.functions.inside = false;
        self.nest = outer.1;
        let function = std::mem::replace(&mut self.ir, outer.0);
        read.map(|()| function)
    }

    /// One for each line up to the next function. Growing an arena would waste up to half of it.
    fn likely_ops(&self, header: &Header) -> usize {
        let rest = self.rest().as_bytes();
        let end = memchr::memmem::find(rest, header.name.as_bytes()).unwrap_or(rest.len());
        memchr::memchr_iter(b'\n', &rest[..end]).count().min(MOST_RESERVED_OPS)
    }

    fn fill_root(&mut self, header: &Header<'s>, root: Op) -> Result<()> {
        let draft = self.draft(header)?;
        let spec = &draft.spec;
        let extras = spec.operands.len() + spec.results.len() + spec.successors.len();
        if extras > 0 || spec.regions != header.def.regions.len() {
            let message = "a function has one region, and no operands, results or successors";
            return Err(self.error_at(header.name, message));
        }
        set_attrs(&mut self.ir, root, &spec.attrs);
        self.attach(root, &draft.regions);
        Ok(())
    }
}

fn set_attrs(ir: &mut Ir, op: Op, attrs: &Attrs) {
    attrs.iter().for_each(|(name, attr)| ir.set_attr(op, name, attr.clone()));
}
