//! Storage for one function's IR, and the queries on it. All changes go through `edit`.

use std::hint::black_box;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::descriptor::{Grouping, even_range};
use super::memo::Memo;
use super::pool::{List, Pool};
use super::{Attr, Attrs, Edit, Folded, Mixed, OpDef, Remark, Traits, Type, Types, View};
use crate::diagnostic::{Error, Origin, Source, Span};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(std::num::NonZeroU32);

        impl $name {
            pub(super) fn at(index: usize) -> Self {
                let id = u32::try_from(index + 1).ok().and_then(std::num::NonZeroU32::new);
                Self(id.expect("memory runs out long before 32-bit ids do"))
            }

            /// A dense index, for side tables.
            pub fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    )*};
}

ids! {
    /// An op. The id of an erased op is never given to another.
    Op;
    /// An op's result or a block's argument.
    Value;
    /// A list of ops, with arguments.
    Block;
    /// A list of blocks that belongs to an op.
    Region;
}

/// An arena with more ops than this would not stay in a core's own cache.
const WARMED_OPS: usize = 2048;

pub type Values = SmallVec<[Value; 4]>;

/// Operand `index` of `op`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    pub op: Op,
    pub index: u32,
}

/// Where a value comes from, with its position among the results or arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    Result(Op, u32),
    Argument(Block, u32),
}

#[derive(Clone)]
pub(super) struct OpData {
    pub def: &'static OpDef,
    /// Also its list in `use_slots`.
    pub operands: List,
    pub grouping: Grouping,
    /// The length of each operand group; empty unless [`OpDef::has_segments`].
    pub segments: List,
    pub results: List,
    pub attrs: Attrs,
    pub regions: List,
    pub block: Option<Block>,
    pub previous: Option<Op>,
    pub next: Option<Op>,
    /// Grows along the block, so that two ops compare in O(1).
    pub order: u64,
    pub location: u32,
    pub erased: bool,
    /// Whether it stands in the text, or is a copy of such an op. Only those have names of their own.
    pub is_written: bool,
    /// The op that it is forwarded to, if there is exactly one.
    pub heir: Option<Op>,
}

#[derive(Clone)]
pub(super) struct ValueData {
    pub ty: Type,
    pub definition: Definition,
    pub uses: SmallVec<[Use; 2]>,
}

#[derive(Clone, Default)]
pub(super) struct BlockData {
    pub arguments: Values,
    pub first: Option<Op>,
    pub last: Option<Op>,
    pub region: Option<Region>,
}

#[derive(Clone)]
pub(super) struct RegionData {
    pub blocks: SmallVec<[Block; 2]>,
    pub op: Op,
}

/// The IR under one root op. The first op created is the root.
#[derive(Clone, Default)]
pub struct Ir {
    pub(super) ops: Vec<OpData>,
    pub(super) values: Vec<ValueData>,
    pub(super) blocks: Vec<BlockData>,
    pub(super) regions: Vec<RegionData>,
    pub(super) operands: Pool<Value>,
    /// For each operand, its place in that value's use list, so that dropping a use is O(1).
    pub(super) use_slots: Pool<u32>,
    pub(super) segments: Pool<u32>,
    pub(super) results: Pool<Value>,
    pub(super) owned_regions: Pool<Region>,
    /// Of the few ops that have any.
    pub(super) successors: FxHashMap<Op, Box<[Block]>>,
    pub(super) memo: Memo,
    pub(super) log: Vec<Edit>,
    pub(super) open_transactions: u32,
    /// Of the few ops that are forwarded to several.
    pub(super) forwards: FxHashMap<Op, Box<[Op]>>,
    /// `None` while nobody listens.
    pub(super) remarks: Option<Vec<Remark>>,
    source: Arc<Source>,
}

impl Ir {
    /// An empty arena whose locations are byte offsets into `source`.
    pub fn new(source: Arc<Source>) -> Self {
        Self { source, ..Self::default() }
    }

    /// Makes room for about `ops` more ops, and as many values as `values`.
    pub fn reserve(&mut self, ops: usize, values: usize) {
        self.ops.reserve(ops);
        self.values.reserve(values);
        self.results.reserve(ops);
        self.operands.reserve(2 * ops);
        self.use_slots.reserve(2 * ops);
    }

    /// Brings a small arena into the cache. Read in order, its misses overlap; a pass that follows
    /// links would wait for each in turn.
    pub fn warm(&self) {
        if self.ops.len() > WARMED_OPS {
            return;
        }
        for op in &self.ops {
            black_box((op.order, op.attrs.iter().next().map(|(name, _)| name.len())));
        }
        self.values.iter().for_each(|value| _ = black_box(value.uses.first().copied()));
        self.blocks.iter().for_each(|block| _ = black_box(block.first));
        self.regions.iter().for_each(|region| _ = black_box(region.op));
        self.operands.touch();
        self.use_slots.touch();
        self.segments.touch();
        self.results.touch();
    }

    pub fn root(&self) -> Op {
        Op::at(0)
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// One more than the largest [`Op::index`].
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    /// One more than the largest [`Value::index`].
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// One more than the largest [`Block::index`].
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    fn data(&self, op: impl Into<Op>) -> &OpData {
        &self.ops[op.into().index()]
    }

    pub fn def(&self, op: impl Into<Op>) -> &'static OpDef {
        self.data(op).def
    }

    pub fn name(&self, op: impl Into<Op>) -> &'static str {
        self.def(op).name
    }

    pub fn has(&self, op: impl Into<Op>, traits: Traits) -> bool {
        self.def(op).has(traits)
    }

    /// `op` as a `V`, if it is one.
    pub fn cast<V: View>(&self, op: Op) -> Option<V> {
        V::of(self, op)
    }

    pub fn is<V: View>(&self, op: Op) -> bool {
        self.cast::<V>(op).is_some()
    }

    pub fn is_erased(&self, op: impl Into<Op>) -> bool {
        self.data(op).erased
    }

    #[inline]
    pub fn operands(&self, op: impl Into<Op>) -> &[Value] {
        &self.operands[self.data(op).operands]
    }

    /// The value that is `used`.
    pub fn operand(&self, used: Use) -> Value {
        self.operands(used.op)[used.index as usize]
    }

    /// The lengths of the operand groups; empty unless [`OpDef::has_segments`].
    pub fn segments(&self, op: impl Into<Op>) -> &[u32] {
        &self.segments[self.data(op).segments]
    }

    /// The positions of the operands in declared group `group`.
    #[inline]
    pub fn operand_range(&self, op: impl Into<Op>, group: usize) -> Range<usize> {
        let data = self.data(op);
        data.grouping.range(data.def, &self.segments[data.segments], data.operands.len(), group)
    }

    #[inline]
    pub fn operand_group(&self, op: Op, group: usize) -> &[Value] {
        &self.operands(op)[self.operand_range(op, group)]
    }

    pub fn results(&self, op: impl Into<Op>) -> &[Value] {
        &self.results[self.data(op).results]
    }

    /// The first result, of an op that has one.
    pub fn result(&self, op: impl Into<Op>) -> Value {
        self.results(op)[0]
    }

    pub fn result_group(&self, op: Op, group: usize) -> &[Value] {
        match (self.def(op).results, self.results(op)) {
            ([_], all) => all,
            (groups, all) => &all[even_range(groups, all.len(), group)],
        }
    }

    pub fn attrs(&self, op: impl Into<Op>) -> &Attrs {
        &self.data(op).attrs
    }

    pub fn attr(&self, op: impl Into<Op>, name: &str) -> Option<&Attr> {
        self.attrs(op).get(name)
    }

    pub fn regions(&self, op: impl Into<Op>) -> &[Region] {
        &self.owned_regions[self.data(op).regions]
    }

    pub fn successors(&self, op: impl Into<Op>) -> &[Block] {
        if self.successors.is_empty() {
            return &[];
        }
        self.successors.get(&op.into()).map_or(&[], |blocks| blocks)
    }

    /// The byte offset in [`source`](Self::source) of the op that this one came from.
    pub fn location(&self, op: impl Into<Op>) -> u32 {
        self.data(op).location
    }

    pub fn span(&self, op: impl Into<Op>) -> Span {
        self.source.word_at(self.location(op) as usize)
    }

    /// The op of the text that `op` came from.
    pub fn origin(&self, op: impl Into<Op>) -> Origin {
        Origin(self.span(op))
    }

    /// Notes that `op` stands in the text.
    pub fn set_written(&mut self, op: Op) {
        self.ops[op.index()].is_written = true;
    }

    /// The ops that stand in the text and their copies, erased ones too.
    pub fn written_ops(&self) -> impl Iterator<Item = Op> {
        (0..self.ops.len()).filter(|&index| self.ops[index].is_written).map(Op::at)
    }

    /// An error that points at `op`'s line.
    pub fn error(&self, op: impl Into<Op>, message: impl Into<String>) -> Error {
        Error::new(message).at(self.span(op), "")
    }

    /// The block that holds `op`; none for the root.
    pub fn block_of(&self, op: impl Into<Op>) -> Option<Block> {
        self.data(op).block
    }

    pub fn next(&self, op: impl Into<Op>) -> Option<Op> {
        self.data(op).next
    }

    pub fn previous(&self, op: impl Into<Op>) -> Option<Op> {
        self.data(op).previous
    }

    pub fn parent(&self, op: impl Into<Op>) -> Option<Op> {
        self.block_owner(self.block_of(op)?)
    }

    /// Whether `first` comes before `second`, in the block that holds both.
    pub fn is_before(&self, first: impl Into<Op>, second: impl Into<Op>) -> bool {
        self.data(first).order < self.data(second).order
    }

    pub fn ty(&self, value: Value) -> Type {
        self.values[value.index()].ty
    }

    pub fn types(&self, values: &[Value]) -> Types {
        let mut types = Types::new();
        values.iter().for_each(|&value| types.push(self.ty(value)));
        types
    }

    pub fn definition(&self, value: Value) -> Definition {
        self.values[value.index()].definition
    }

    pub fn defining_op(&self, value: Value) -> Option<Op> {
        if let Definition::Result(op, _) = self.definition(value) { Some(op) } else { None }
    }

    /// The op that defines `value`, if it is a `V`.
    pub fn defined_by<V: View>(&self, value: Value) -> Option<V> {
        self.cast(self.defining_op(value)?)
    }

    /// The op that defines `value`, if it is of kind `def`.
    pub fn made_by(&self, value: Value, def: &OpDef) -> Option<Op> {
        self.defining_op(value).filter(|&op| self.def(op) == def)
    }

    /// The block in which `value` is defined.
    pub fn home(&self, value: Value) -> Option<Block> {
        match self.definition(value) {
            Definition::Result(op, _) => self.block_of(op),
            Definition::Argument(block, _) => Some(block),
        }
    }

    /// The uses of `value`, in no fixed order.
    pub fn uses(&self, value: Value) -> &[Use] {
        &self.values[value.index()].uses
    }

    /// The op of each use: an op that uses `value` twice comes twice.
    pub fn users(&self, value: Value) -> impl Iterator<Item = Op> {
        self.uses(value).iter().map(|used| used.op)
    }

    pub fn single_user(&self, value: Value) -> Option<Op> {
        if let [only] = self.uses(value) { Some(only.op) } else { None }
    }

    pub fn is_unused(&self, op: impl Into<Op>) -> bool {
        self.results(op).iter().all(|&result| self.uses(result).is_empty())
    }

    /// The attribute that a constant op gives `value`.
    pub fn constant(&self, value: Value) -> Option<Attr> {
        let op = self.defining_op(value).filter(|&op| self.has(op, Traits::CONSTANT))?;
        if let Folded::Constant(attr) = self.def(op).fold?(self, op)? { Some(attr) } else { None }
    }

    /// The value of a constant scalar integer or index.
    pub fn constant_int(&self, value: impl Into<Mixed>) -> Option<i64> {
        match value.into() {
            Mixed::Static(known) => Some(known),
            Mixed::Dynamic(value) => {
                let op = self.defining_op(value).filter(|&op| self.has(op, Traits::CONSTANT))?;
                match self.attr(op, "value") {
                    Some(plain @ Attr::Int(..)) if self.def(op).attributes.len() == 1 => {
                        plain.as_int()
                    }
                    _ => self.constant(value)?.as_int(),
                }
            }
        }
    }

    /// `value`, static if it is a constant.
    pub fn mixed(&self, value: impl Into<Mixed>) -> Mixed {
        let value = value.into();
        self.constant_int(value).map_or(value, Mixed::Static)
    }

    pub fn arguments(&self, block: Block) -> &[Value] {
        &self.blocks[block.index()].arguments
    }

    pub fn first_op(&self, block: Block) -> Option<Op> {
        self.blocks[block.index()].first
    }

    pub fn last_op(&self, block: Block) -> Option<Op> {
        self.blocks[block.index()].last
    }

    /// The last op of a block that the verifier has shown to have a terminator.
    pub fn terminator(&self, block: Block) -> Op {
        self.last_op(block).expect("a verified block ends in a terminator")
    }

    pub fn ops(&self, block: Block) -> impl Iterator<Item = Op> + Clone {
        std::iter::successors(self.first_op(block), |&op| self.next(op))
    }

    /// The ops of `block` but for its last, as a list that survives edits.
    pub fn body_ops(&self, block: Block) -> Vec<Op> {
        self.ops(block).filter(|&op| self.next(op).is_some()).collect()
    }

    pub fn region_of(&self, block: Block) -> Option<Region> {
        self.blocks[block.index()].region
    }

    pub fn block_owner(&self, block: Block) -> Option<Op> {
        Some(self.region_owner(self.region_of(block)?))
    }

    pub fn blocks(&self, region: Region) -> &[Block] {
        &self.regions[region.index()].blocks
    }

    /// The first block of `region`, unless it is empty.
    pub fn entry(&self, region: Region) -> Option<Block> {
        self.blocks(region).first().copied()
    }

    /// The first block of the first region, of an op that always has one.
    pub fn body(&self, op: impl Into<Op>) -> Block {
        self.blocks(self.regions(op)[0])[0]
    }

    pub fn region_owner(&self, region: Region) -> Op {
        self.regions[region.index()].op
    }
}
