//! The one mutation API. Inside a transaction each change is logged with what undoes it; the same
//! log feeds the pattern driver's worklist, the verifier and the scripts' handles.

use smallvec::SmallVec;

use super::arena::{BlockData, OpData, RegionData, ValueData};
use super::descriptor::Grouping;
use super::memo::is_mere_data;
use super::{
    Attr, Block, Definition, Ir, Op, OpSpec, Point, Region, Traits, Type, Use, Value, Values,
};

/// One logged change. The fields hold the state before it, boxed where that keeps the log small.
#[derive(Clone)]
pub enum Edit {
    Created(Op),
    Inserted(Op),
    Detached(Op, Point),
    Erased(Op),
    Operand(Use, Value),
    /// With the segments.
    Operands(Op, Box<(Values, SmallVec<[u32; 4]>)>),
    Attribute(Op, Box<(&'static str, Option<Attr>)>),
    Retyped(Value, Type),
    Arguments(Block, Box<Values>),
    BlockAdded(Region),
    Blocks(Region, Box<SmallVec<[Block; 2]>>),
    Forwarded(Op),
}

/// The start of an open transaction. Transactions nest, and close innermost first.
#[derive(Clone, Copy)]
#[must_use]
pub struct Mark {
    edits: usize,
    remarks: usize,
}

/// A log up to this long keeps its memory for the next transaction.
const SHORT_LOG: usize = 64;

/// The distance between the order keys of ops appended to a block.
const ORDER_STRIDE: u64 = 1 << 32;

impl Ir {
    pub fn begin(&mut self) -> Mark {
        if self.open_transactions == 0 {
            self.log.reserve(SHORT_LOG);
        }
        self.open_transactions += 1;
        Mark { edits: self.log.len(), remarks: self.remarks().len() }
    }

    pub fn edits_since(&self, mark: Mark) -> &[Edit] {
        &self.log[mark.edits..]
    }

    /// Keeps the changes. An enclosing transaction can still undo them.
    pub fn commit(&mut self, _mark: Mark) {
        self.open_transactions -= 1;
        if self.open_transactions == 0 {
            self.release_constants();
            self.log.clear();
            if self.log.capacity() > SHORT_LOG {
                self.log = Vec::new();
            }
        }
    }

    /// Frees the data of the large constants that are now erased for good.
    fn release_constants(&mut self) {
        const LARGE_BYTES: usize = 4 << 10;
        for edit in &self.log {
            let &Edit::Erased(op) = edit else { continue };
            let attrs = &mut self.ops[op.index()].attrs;
            let dense = attrs.get("value").and_then(Attr::as_dense);
            if dense.is_some_and(|dense| dense.stored().byte_count() > LARGE_BYTES) {
                attrs.set("value", Attr::Unit);
            }
        }
    }

    pub fn rollback(&mut self, mark: Mark) {
        let open = std::mem::take(&mut self.open_transactions);
        while self.log.len() > mark.edits
            && let Some(edit) = self.log.pop()
        {
            self.undo(edit);
        }
        self.remarks.iter_mut().for_each(|remarks| remarks.truncate(mark.remarks));
        self.open_transactions = open - 1;
    }

    /// Runs `change`, and undoes it if it fails.
    pub fn transaction<T, E>(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let mark = self.begin();
        let outcome = change(self);
        if outcome.is_ok() {
            self.commit(mark)
        } else {
            self.rollback(mark)
        }
        outcome
    }

    fn record(&mut self, edit: Edit) {
        if self.open_transactions > 0 {
            self.log.push(edit);
        }
    }

    fn undo(&mut self, edit: Edit) {
        match edit {
            Edit::Created(op) => self.retire(op),
            Edit::Inserted(op) => self.detach(op),
            Edit::Detached(op, point) => self.insert(op, point),
            Edit::Erased(op) => {
                self.ops[op.index()].erased = false;
                self.link_operands(op);
            }
            Edit::Operand(used, value) => self.set_operand(used, value),
            Edit::Operands(op, old) => self.swap_operands(op, &old.0, &old.1),
            Edit::Attribute(op, old) => self.set_attr(op, old.0, old.1),
            Edit::Retyped(value, ty) => self.set_type(value, ty),
            Edit::Arguments(block, arguments) => self.set_arguments(block, *arguments),
            Edit::BlockAdded(region) => {
                self.doubt(self.region_owner(region));
                self.regions[region.index()].blocks.pop();
            }
            Edit::Blocks(region, blocks) => self.set_blocks(region, &blocks),
            Edit::Forwarded(op) => self.forward(op, &[]),
        }
    }

    /// Makes an op that is in no block yet. Its regions are empty.
    pub fn create(&mut self, spec: OpSpec, location: u32) -> Op {
        let (op, first_result, first_region) =
            (Op::at(self.ops.len()), self.values.len(), self.regions.len());
        for (&ty, index) in spec.results.iter().zip(0..) {
            self.new_value(ty, Definition::Result(op, index));
        }
        self.regions.extend((0..spec.regions).map(|_| RegionData { blocks: SmallVec::new(), op }));
        if !spec.successors.is_empty() {
            self.successors.insert(op, spec.successors.into());
        }
        let grouping = Grouping::of(spec.def);
        let segments = if grouping == Grouping::Segments { &spec.segments[..] } else { &[] };
        self.use_slots.add(spec.operands.iter().map(|_| 0));
        self.ops.push(OpData {
            def: spec.def,
            operands: self.operands.add(spec.operands.iter().copied()),
            grouping,
            segments: self.segments.add(segments.iter().copied()),
            results: self.results.add((first_result..self.values.len()).map(Value::at)),
            attrs: spec.attrs,
            regions: self.owned_regions.add((first_region..self.regions.len()).map(Region::at)),
            block: None,
            previous: None,
            next: None,
            order: 0,
            location,
            erased: false,
            is_written: false,
            heir: None,
        });
        self.link_operands(op);
        self.record(Edit::Created(op));
        op
    }

    fn new_value(&mut self, ty: Type, definition: Definition) -> Value {
        self.values.push(ValueData { ty, definition, uses: SmallVec::new() });
        Value::at(self.values.len() - 1)
    }

    fn link(&mut self, op: Op, index: usize) {
        let list = self.ops[op.index()].operands;
        let uses = &mut self.values[self.operands[list][index].index()].uses;
        self.use_slots[list][index] = uses.len() as u32;
        uses.push(Use { op, index: index as u32 });
    }

    fn unlink(&mut self, op: Op, index: usize) {
        let list = self.ops[op.index()].operands;
        let slot = self.use_slots[list][index];
        let uses = &mut self.values[self.operands[list][index].index()].uses;
        uses.swap_remove(slot as usize);
        if let Some(moved) = uses.get(slot as usize) {
            self.use_slots[self.ops[moved.op.index()].operands][moved.index as usize] = slot;
        }
    }

    fn link_operands(&mut self, op: Op) {
        (0..self.operands(op).len()).for_each(|index| self.link(op, index));
    }

    fn unlink_operands(&mut self, op: Op) {
        (0..self.operands(op).len()).for_each(|index| self.unlink(op, index));
    }

    fn retire(&mut self, op: Op) {
        self.unlink_operands(op);
        self.ops[op.index()].erased = true;
        self.record(Edit::Erased(op));
    }

    /// Puts `op` at `point`, taking it from where it was.
    pub fn insert(&mut self, op: impl Into<Op>, point: Point) {
        let op = op.into();
        if point == Point::Before(op) {
            return;
        }
        self.detach(op);
        let (block, previous, next) = match point {
            Point::Before(next) => {
                let block = self.block_of(next).expect("the insertion point is in a block");
                (block, self.previous(next), Some(next))
            }
            Point::End(block) => (block, self.last_op(block), None),
        };
        let data = &mut self.ops[op.index()];
        (data.block, data.previous, data.next) = (Some(block), previous, next);
        self.join(block, previous, Some(op));
        self.join(block, Some(op), next);
        self.assign_order(op);
        self.doubt_if_terminator(op);
        self.record(Edit::Inserted(op));
    }

    /// Where any other op stands has no bearing on what its results are.
    fn doubt_if_terminator(&mut self, op: Op) {
        if self.has(op, Traits::TERMINATOR) {
            self.doubt_sizes(op);
        }
    }

    fn join(&mut self, block: Block, left: Option<Op>, right: Option<Op>) {
        match left {
            Some(left) => self.ops[left.index()].next = right,
            None => self.blocks[block.index()].first = right,
        }
        match right {
            Some(right) => self.ops[right.index()].previous = left,
            None => self.blocks[block.index()].last = left,
        }
    }

    /// Gives `op` a key between its neighbours'. When there is none, it spreads out the shortest
    /// run after `op` that has room to spare, which keeps insertion amortized O(log n).
    fn assign_order(&mut self, op: Op) {
        let low = self.previous(op).map_or(0, |previous| self.ops[previous.index()].order);
        let (mut count, mut end) = (1u64, self.next(op));
        let step = loop {
            let Some(limit) = end else { break ORDER_STRIDE };
            let step = (self.ops[limit.index()].order - low) / (count + 1);
            if step >= count {
                // Builders insert in sequence before one op, so leave most of the gap after `op`.
                break if count == 1 { step.div_ceil(32) } else { step };
            }
            (count, end) = (count + 1, self.next(limit));
        };
        let (mut order, mut current) = (low, Some(op));
        while let Some(op) = current.filter(|_| current != end) {
            order += step;
            self.ops[op.index()].order = order;
            current = self.next(op);
        }
    }

    /// Takes `op` out of its block, and keeps its operands and uses.
    pub fn detach(&mut self, op: Op) {
        self.doubt_if_terminator(op);
        let data = &mut self.ops[op.index()];
        let Some(block) = data.block.take() else { return };
        let (previous, next) = (data.previous.take(), data.next.take());
        self.join(block, previous, next);
        self.record(Edit::Detached(op, next.map_or(Point::End(block), Point::Before)));
    }

    /// Removes `op` and all in it. Uses of its results must go too, before the IR is next read.
    pub fn erase(&mut self, op: impl Into<Op>) {
        let op = op.into();
        if self.is_erased(op) {
            return;
        }
        self.detach(op);
        if self.regions(op).is_empty() {
            return self.retire(op);
        }
        self.walk(op).into_iter().for_each(|inner| self.retire(inner));
    }

    /// Replaces `op`'s results by `values`, and erases it.
    pub fn replace(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        debug_assert_eq!(self.results(op).len(), values.len(), "results of {}", self.name(op));
        for (index, &value) in values.iter().enumerate() {
            self.replace_uses(self.results(op)[index], value);
        }
        self.erase(op);
    }

    /// Replaces `op` by `new`, result for result. Handles to `op` then name `new`.
    pub fn replace_with(&mut self, op: impl Into<Op>, new: impl Into<Op>) {
        let (op, new) = (op.into(), new.into());
        self.forward(op, &[new]);
        self.replace(op, &Values::from_slice(self.results(new)));
    }

    /// Says that once `op` is erased, handles to it name `heirs`.
    pub fn forward(&mut self, op: impl Into<Op>, heirs: &[Op]) {
        let op = op.into();
        self.ops[op.index()].heir = if let [only] = *heirs { Some(only) } else { None };
        if heirs.len() > 1 {
            self.forwards.insert(op, heirs.into());
        } else if !self.forwards.is_empty() {
            self.forwards.remove(&op);
        }
        self.record(Edit::Forwarded(op));
    }

    /// The ops that `op` was forwarded to, which may be gone in their turn.
    pub fn heirs(&self, op: Op) -> &[Op] {
        self.forwards.get(&op).map_or(self.ops[op.index()].heir.as_slice(), |heirs| heirs)
    }

    /// The live ops that stand for `op`: itself, or its heirs. Empty if it is gone.
    pub fn follow(&self, op: Op) -> Vec<Op> {
        let (mut pending, mut live) = (SmallVec::<[Op; 4]>::from_elem(op, 1), vec![]);
        while let Some(op) = pending.pop() {
            if !self.is_erased(op) {
                live.push(op);
            } else {
                pending.extend(self.heirs(op).iter().rev().copied());
            }
        }
        live
    }

    pub fn set_operand(&mut self, used: Use, value: Value) {
        let (op, index) = (used.op, used.index as usize);
        self.unlink(op, index);
        let old =
            std::mem::replace(&mut self.operands[self.ops[op.index()].operands][index], value);
        self.link(op, index);
        if self.has_memo()
            && !(is_mere_data(self.ty(old)) && is_mere_data(self.ty(value)))
            && self.constant_int(old).is_none_or(|known| self.constant_int(value) != Some(known))
        {
            // What a loop carries has no bearing on its bounds.
            let is_carried = self.ty(old).is_shaped() && self.has(op, Traits::LOOP);
            if is_carried { self.doubt_sizes(op) } else { self.doubt(op) }
        }
        self.record(Edit::Operand(used, old));
    }

    /// Replaces the operands of declared group `group`, whose number may change.
    pub fn set_operand_group(&mut self, op: impl Into<Op>, group: usize, values: &[Value]) {
        let op = op.into();
        let (old, range) = (self.operands(op), self.operand_range(op, group));
        let operands = [&old[..range.start], values, &old[range.end..]].concat();
        let mut segments = SmallVec::<[u32; 4]>::from_slice(self.segments(op));
        if let Some(length) = segments.get_mut(group) {
            *length = values.len() as u32;
        }
        self.swap_operands(op, &operands, &segments);
    }

    /// Replaces all operands. Where the op has segments, their number must stay the same.
    pub fn set_operands(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        self.swap_operands(op, values, &SmallVec::<[u32; 4]>::from_slice(self.segments(op)));
    }

    fn swap_operands(&mut self, op: Op, operands: &[Value], segments: &[u32]) {
        self.doubt(op);
        self.record(Edit::Operands(
            op,
            Box::new((self.operands(op).into(), self.segments(op).into())),
        ));
        self.unlink_operands(op);
        let data = &mut self.ops[op.index()];
        self.use_slots.replace(data.operands, operands.iter().map(|_| 0));
        data.operands = self.operands.replace(data.operands, operands.iter().copied());
        data.segments = self.segments.replace(data.segments, segments.iter().copied());
        self.link_operands(op);
    }

    pub fn replace_uses(&mut self, old: Value, new: Value) {
        while let Some(&used) = self.uses(old).last().filter(|_| old != new) {
            self.set_operand(used, new);
        }
    }

    pub fn replace_uses_if(&mut self, old: Value, new: Value, test: impl Fn(&Ir, Use) -> bool) {
        let chosen: Vec<Use> = self.uses(old).iter().copied().filter(|&u| test(self, u)).collect();
        chosen.into_iter().for_each(|used| self.set_operand(used, new));
    }

    /// Sets an attribute, or with `None` removes it.
    pub fn set_attr(
        &mut self,
        op: impl Into<Op>,
        name: &'static str,
        attr: impl Into<Option<Attr>>,
    ) {
        let op = op.into();
        let old = self.ops[op.index()].attrs.set(name, attr);
        self.doubt(op);
        self.record(Edit::Attribute(op, Box::new((name, old))));
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        let old = std::mem::replace(&mut self.values[value.index()].ty, ty);
        self.forget_memo();
        self.record(Edit::Retyped(value, old));
    }

    /// Makes a block that is in no region yet.
    pub fn new_block(&mut self, arguments: &[Type]) -> Block {
        let block = Block::at(self.blocks.len());
        let arguments = (arguments.iter().zip(0..))
            .map(|(&ty, index)| self.new_value(ty, Definition::Argument(block, index)))
            .collect();
        self.blocks.push(BlockData { arguments, ..BlockData::default() });
        block
    }

    /// Puts a block from [`new_block`](Self::new_block) at the end of `region`.
    pub fn append_block(&mut self, region: Region, block: Block) {
        self.blocks[block.index()].region = Some(region);
        self.regions[region.index()].blocks.push(block);
        self.doubt_sizes(self.region_owner(region));
        self.record(Edit::BlockAdded(region));
    }

    pub fn add_block(&mut self, region: Region, arguments: &[Type]) -> Block {
        let block = self.new_block(arguments);
        self.append_block(region, block);
        block
    }

    /// Makes `blocks` the blocks of `region`. Take them out of any other region first.
    pub fn set_blocks(&mut self, region: Region, blocks: &[Block]) {
        self.doubt(self.region_owner(region));
        blocks.iter().for_each(|block| self.blocks[block.index()].region = Some(region));
        let old = std::mem::replace(&mut self.regions[region.index()].blocks, blocks.into());
        self.record(Edit::Blocks(region, Box::new(old)));
    }

    /// Moves all blocks of `from` into the empty region `to`.
    pub fn move_blocks(&mut self, from: Region, to: Region) {
        let blocks = self.blocks(from).to_vec();
        self.set_blocks(from, &[]);
        self.set_blocks(to, &blocks);
    }

    pub fn add_argument(&mut self, block: Block, ty: Type) -> Value {
        let mut arguments = Values::from_slice(self.arguments(block));
        let value = self.new_value(ty, Definition::Argument(block, arguments.len() as u32));
        arguments.push(value);
        self.set_arguments(block, arguments);
        value
    }

    /// Drops or reorders the arguments of `block`. Those dropped must have no uses.
    pub fn set_arguments(&mut self, block: Block, arguments: Values) {
        for (value, index) in arguments.iter().zip(0..) {
            self.values[value.index()].definition = Definition::Argument(block, index);
        }
        let old = std::mem::replace(&mut self.blocks[block.index()].arguments, arguments);
        if let Some(owner) = self.block_owner(block) {
            self.doubt(owner);
        }
        self.record(Edit::Arguments(block, Box::new(old)));
    }

    /// Moves the ops of `block` to `point`, with `arguments` for its own. Erases its terminator
    /// and returns what that yielded.
    pub fn inline_block(&mut self, block: Block, arguments: &[Value], point: Point) -> Values {
        for (index, &value) in arguments.iter().enumerate() {
            self.replace_uses(self.arguments(block)[index], value);
        }
        self.body_ops(block).into_iter().for_each(|op| self.insert(op, point));
        let terminator = self.terminator(block);
        let yielded = self.operands(terminator).into();
        self.erase(terminator);
        yielded
    }

    /// The live ops that the edits since `mark` made or changed, each once.
    pub fn touched_since(&self, mark: Mark) -> Vec<Op> {
        let mut touched = Vec::with_capacity(self.edits_since(mark).len());
        for edit in self.edits_since(mark) {
            match *edit {
                Edit::Inserted(op)
                | Edit::Operand(Use { op, .. }, _)
                | Edit::Operands(op, ..)
                | Edit::Attribute(op, ..) => touched.push(op),
                Edit::Retyped(value, _) => {
                    touched.extend(self.users(value).chain(self.defining_op(value)));
                }
                Edit::Arguments(block, _) => touched.extend(self.block_owner(block)),
                Edit::BlockAdded(region) | Edit::Blocks(region, _) => {
                    touched.push(self.region_owner(region));
                }
                // An op still using a result of an erased one is broken, so it counts as changed.
                Edit::Erased(op) => {
                    touched.extend(self.results(op).iter().flat_map(|&result| self.users(result)));
                }
                Edit::Created(_) | Edit::Detached(..) | Edit::Forwarded(_) => {}
            }
        }
        touched.retain(|&op| !self.is_erased(op));
        touched.sort_unstable();
        touched.dedup();
        touched
    }
}
