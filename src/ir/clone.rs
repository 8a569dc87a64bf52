//! Copying ops, within an arena or from another.

use rustc_hash::FxHashMap;

use super::{Block, Builder, Ir, Op, Point, Region, Use, Value, Values};

/// What each original became. A value that is not in it stands for itself.
#[derive(Clone, Default)]
pub struct ValueMap {
    values: FxHashMap<Value, Value>,
    blocks: FxHashMap<Block, Block>,
    ops: FxHashMap<Op, Op>,
}

impl ValueMap {
    pub fn insert(&mut self, from: Value, to: Value) {
        self.values.insert(from, to);
    }

    pub fn insert_all(&mut self, from: &[Value], to: &[Value]) {
        self.values.extend(from.iter().copied().zip(to.iter().copied()));
    }

    pub fn contains(&self, value: Value) -> bool {
        self.values.contains_key(&value)
    }

    pub fn get(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    pub fn get_all(&self, values: &[Value]) -> Values {
        values.iter().map(|&value| self.get(value)).collect()
    }

    /// The latest copy of `op`.
    pub fn copy_of(&self, op: Op) -> Option<Op> {
        self.ops.get(&op).copied()
    }
}

impl Builder<'_> {
    /// Copies `op` with all in it, reading operands through `map` and adding its results to `map`.
    pub fn clone_op(&mut self, op: impl Into<Op>, map: &mut ValueMap) -> Op {
        Cloner { from: None, to: self.ir, map, location: self.location }.tree(op.into(), self.point)
    }

    /// Copies `op` from another arena. `map` must hold every value that it uses from outside.
    pub fn import_op(&mut self, from: &Ir, op: Op, map: &mut ValueMap) -> Op {
        Cloner { from: Some(from), to: self.ir, map, location: self.location }.tree(op, self.point)
    }

    /// Copies the ops of `block` but for its terminator, with `arguments` for its own, and returns
    /// what the copy would have yielded.
    pub fn clone_body(&mut self, block: Block, arguments: &[Value], map: &mut ValueMap) -> Values {
        map.insert_all(self.arguments(block), arguments);
        for op in self.body_ops(block) {
            self.clone_op(op, map);
        }
        map.get_all(self.operands(self.terminator(block)))
    }
}

impl Ir {
    /// The same function without its erased ops, which can be most of an arena. All ids are new.
    pub fn compacted(&self) -> Self {
        let (mut copy, root) = (Self::new(self.source().clone()), self.root());
        copy.remarks.clone_from(&self.remarks);
        copy.create(self.spec(root), self.location(root));
        let regions = copy.regions(root).to_vec();
        let (mut map, mut copies) = (ValueMap::default(), vec![]);
        let mut cloner = Cloner { from: Some(self), to: &mut copy, map: &mut map, location: 0 };
        for (&from, to) in self.regions(root).iter().zip(regions) {
            cloner.region(from, to, &mut copies);
        }
        cloner.connect(&copies);
        copy
    }

    /// Whether it is large and so much of it is erased that a [compacted](Self::compacted) copy pays.
    pub fn is_sparse(&self) -> bool {
        const LARGE: usize = 8 << 10;
        self.op_count() > LARGE && self.op_count() > 2 * self.descendants(self.root()).count()
    }

    /// Copies the blocks of `from` to the end of `to`.
    pub fn clone_region(&mut self, from: Region, to: Region, map: &mut ValueMap) {
        let mut cloner = Cloner { from: None, to: self, map, location: 0 };
        let mut copies = vec![];
        cloner.region(from, to, &mut copies);
        cloner.connect(&copies);
    }
}

struct Cloner<'a> {
    /// The arena of the originals, unless it is `to`.
    from: Option<&'a Ir>,
    to: &'a mut Ir,
    map: &'a mut ValueMap,
    /// For ops from another source text, in which their own offsets mean nothing.
    location: u32,
}

impl Cloner<'_> {
    fn source(&self) -> &Ir {
        self.from.unwrap_or(self.to)
    }

    fn tree(mut self, op: Op, point: Point) -> Op {
        let mut copies = vec![];
        let copy = self.op(op, point, &mut copies);
        self.connect(&copies);
        copy
    }

    fn op(&mut self, op: Op, point: Point, copies: &mut Vec<(Op, Op)>) -> Op {
        let mut spec = self.source().spec(op);
        // A value may be used above its definition, so `connect` gives operands their final values.
        // Until then one from another arena must not be linked into this one's use lists.
        let foreign = self.from.is_some();
        spec.operands = if foreign { Values::new() } else { self.map.get_all(&spec.operands) };
        for block in &mut spec.successors {
            *block = self.map.blocks.get(block).copied().unwrap_or(*block);
        }
        let same_text = std::sync::Arc::ptr_eq(self.source().source(), self.to.source());
        let location = if same_text { self.source().location(op) } else { self.location };
        let copy = self.to.create(spec, location);
        self.to.ops[copy.index()].is_written =
            same_text && self.source().ops[op.index()].is_written;
        for index in 0..self.to.regions(copy).len() {
            self.region(self.source().regions(op)[index], self.to.regions(copy)[index], copies);
        }
        self.to.insert(copy, point);
        self.map.insert_all(self.from.unwrap_or(self.to).results(op), self.to.results(copy));
        self.map.ops.insert(op, copy);
        copies.push((op, copy));
        copy
    }

    fn region(&mut self, from: Region, to: Region, copies: &mut Vec<(Op, Op)>) {
        let blocks = self.source().blocks(from).to_vec();
        for &block in &blocks {
            let arguments = Values::from_slice(self.source().arguments(block));
            let types = self.source().types(&arguments);
            let copy = self.to.add_block(to, &types);
            self.map.insert_all(&arguments, self.to.arguments(copy));
            self.map.blocks.insert(block, copy);
        }
        for block in blocks {
            for op in self.source().ops(block).collect::<Vec<_>>() {
                self.op(op, Point::End(self.map.blocks[&block]), copies);
            }
        }
    }

    fn connect(&mut self, copies: &[(Op, Op)]) {
        for &(op, copy) in copies {
            let operands = self.map.get_all(self.source().operands(op));
            if self.from.is_some() {
                self.to.set_operands(copy, &operands);
                continue;
            }
            for (value, index) in operands.into_iter().zip(0..) {
                if self.to.operands(copy)[index as usize] != value {
                    self.to.set_operand(Use { op: copy, index }, value);
                }
            }
        }
    }
}
