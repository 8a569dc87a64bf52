//! What a piece of IR does, apart from its ids and locations.

use rustc_hash::FxHashMap;

use super::{Attrs, Block, Ir, Op, OpDef, Type, Value};

/// Equal for two lists of ops that compute the same from their inputs.
#[derive(PartialEq, Eq, Hash)]
pub struct Fingerprint(Vec<Token>);

#[derive(PartialEq, Eq, Hash)]
enum Token {
    Op(&'static OpDef, Attrs),
    Region,
    Block,
    Defines(Type),
    /// A value or a block, by the order in which they are first seen; or a length.
    Number(usize),
    End,
}

struct Writer<'i> {
    ir: &'i Ir,
    values: FxHashMap<Value, usize>,
    blocks: FxHashMap<Block, usize>,
    tokens: Vec<Token>,
}

impl Fingerprint {
    /// That of `ops`, which use nothing from elsewhere but `inputs`, and give `outputs`.
    pub fn of(ir: &Ir, inputs: &[Value], ops: &[Op], outputs: &[Value]) -> Self {
        let (values, blocks, tokens) = Default::default();
        let mut writer = Writer { ir, values, blocks, tokens };
        writer.define(inputs);
        ops.iter().for_each(|&op| writer.op(op));
        outputs.iter().for_each(|&output| writer.value(output));
        Self(writer.tokens)
    }
}

impl Writer<'_> {
    fn value(&mut self, value: Value) {
        let next = self.values.len();
        self.tokens.push(Token::Number(*self.values.entry(value).or_insert(next)));
    }

    fn block(&mut self, block: Block) {
        let next = self.blocks.len();
        self.tokens
            .extend([Token::Block, Token::Number(*self.blocks.entry(block).or_insert(next))]);
    }

    fn define(&mut self, values: &[Value]) {
        for &value in values {
            self.tokens.push(Token::Defines(self.ir.ty(value)));
            self.value(value);
        }
    }

    fn op(&mut self, op: Op) {
        let ir = self.ir;
        self.tokens.push(Token::Op(ir.def(op), ir.attrs(op).clone()));
        self.tokens.extend(ir.segments(op).iter().map(|&length| Token::Number(length as usize)));
        ir.operands(op).iter().for_each(|&operand| self.value(operand));
        ir.successors(op).iter().for_each(|&block| self.block(block));
        self.define(ir.results(op));
        for &region in ir.regions(op) {
            self.tokens.push(Token::Region);
            for &block in ir.blocks(region) {
                self.block(block);
                self.define(ir.arguments(block));
                ir.ops(block).for_each(|inner| self.op(inner));
            }
        }
        self.tokens.push(Token::End);
    }
}
