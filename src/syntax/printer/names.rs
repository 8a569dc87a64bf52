//! The names of values and blocks. As in MLIR, sibling regions use the same numbers.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::dialects::affine;
use crate::ir::{Attr, Block, Ir, Op, Region, Traits, Type, Value};

#[derive(Clone, Copy)]
enum Name {
    /// Defined outside what is being printed.
    Outside,
    Argument(u32),
    Result(u32),
    /// `%0#1`
    OneOf(u32, u32),
    /// A position in [`Names::words`].
    Word(u32),
}

/// The next free numbers.
#[derive(Clone, Copy, Default)]
pub struct Counters {
    arguments: u32,
    results: u32,
}

pub struct Names {
    values: Vec<Name>,
    blocks: Vec<u32>,
    words: Vec<String>,
    /// How many values have been named after each stem.
    stems: FxHashMap<String, u32>,
    pub next: Counters,
}

impl Names {
    pub fn new(ir: &Ir) -> Self {
        Self {
            values: vec![Name::Outside; ir.value_count()],
            blocks: vec![0; ir.block_count()],
            words: vec![],
            stems: FxHashMap::default(),
            next: Counters::default(),
        }
    }

    /// Names the entry arguments of the regions of `op`, whose own syntax may show them.
    pub fn name_arguments(&mut self, ir: &Ir, op: Op) {
        for entry in ir.regions(op).iter().filter_map(|&region| ir.entry(region)) {
            for (argument, number) in ir.arguments(entry).iter().zip(self.next.arguments..) {
                self.values[argument.index()] = Name::Argument(number);
            }
        }
    }

    /// Names the blocks of `region`, and the other values that it defines directly.
    pub fn enter(&mut self, ir: &Ir, region: Region) {
        // Functions are numbered on their own, and may not reuse a name from around them.
        let is_global = ir.has(ir.region_owner(region), Traits::SYMBOL_TABLE);
        for (&block, number) in ir.blocks(region).iter().zip(0..) {
            self.blocks[block.index()] = number;
            match (number, ir.arguments(block)) {
                (0, arguments) => self.next.arguments += arguments.len() as u32,
                (_, arguments) => arguments.iter().for_each(|&argument| self.number(&[argument])),
            }
            for op in ir.ops(block) {
                match ir.results(op) {
                    results if is_global => {
                        results.iter().for_each(|&r| self.word(r, "global".into()))
                    }
                    _ => self.name_results(ir, op),
                }
            }
        }
    }

    pub fn name_results(&mut self, ir: &Ir, op: Op) {
        match ir.results(op) {
            &[result] if let Some(constant) = ir.constant(result) => {
                self.word(result, stem(&constant));
            }
            // MLIR cannot read a name such as `%0#1` twice in the expressions of one affine op.
            results @ [_, _, ..] if results.iter().any(|&result| is_affine_index(ir, result)) => {
                results.iter().for_each(|&result| self.number(&[result]));
            }
            results => self.number(results),
        }
    }

    fn number(&mut self, values: &[Value]) {
        let number = self.next.results;
        for (value, index) in values.iter().zip(0..) {
            self.values[value.index()] =
                if values.len() == 1 { Name::Result(number) } else { Name::OneOf(number, index) };
        }
        self.next.results += u32::from(!values.is_empty());
    }

    fn word(&mut self, value: Value, mut word: String) {
        match self.stems.get_mut(&word) {
            Some(count) => {
                _ = write!(word, "_{count}");
                *count += 1;
            }
            None => _ = self.stems.insert(word.clone(), 0),
        }
        self.values[value.index()] = Name::Word(self.words.len() as u32);
        self.words.push(word);
    }

    pub fn write_value(&self, out: &mut String, value: Value) {
        match self.values[value.index()] {
            Name::Outside => numbered(out, "%outer", value.index() as u32),
            Name::Argument(number) => numbered(out, "%arg", number),
            Name::Result(number) => numbered(out, "%", number),
            Name::OneOf(number, index) => {
                numbered(out, "%", number);
                numbered(out, "#", index);
            }
            Name::Word(word) => out.extend(["%", &self.words[word as usize]]),
        }
    }

    /// `%0:2 = `, or nothing.
    pub fn write_results(&self, out: &mut String, results: &[Value]) {
        let Some(&first) = results.first() else { return };
        if let Name::OneOf(number, _) = self.values[first.index()] {
            numbered(out, "%", number);
            numbered(out, ":", results.len() as u32);
        } else {
            for &result in results {
                if result != first {
                    out.push_str(", ");
                }
                self.write_value(out, result);
            }
        }
        out.push_str(" = ");
    }

    pub fn write_block(&self, out: &mut String, block: Block) {
        numbered(out, "^bb", self.blocks[block.index()]);
    }
}

fn is_affine_index(ir: &Ir, value: Value) -> bool {
    let is_access = |op: Op| affine::OPS.contains(&ir.def(op)) && !ir.has(op, Traits::PURE);
    ir.ty(value).is_index() && ir.users(value).any(is_access)
}

#[inline]
fn numbered(out: &mut String, prefix: &str, number: u32) {
    out.push_str(prefix);
    // A few single bytes cost less than a copy of unknown length.
    itoa::Buffer::new().format(number).bytes().for_each(|digit| out.push((digit & 0x7f).into()));
}

fn stem(constant: &Attr) -> String {
    match *constant {
        Attr::Int(value, ty) if ty == Type::I1 => (value != 0).to_string(),
        Attr::Int(value, ty) if ty.is_index() => format!("c{value}"),
        Attr::Int(value, ty) => format!("c{value}_{ty}"),
        Attr::Symbol(_) => "f".into(),
        _ => "cst".into(),
    }
}
