//! Describing ops and putting them in place.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::descriptor::Grouping;
use super::{Attr, Attrs, Block, Ir, Op, OpDef, Presence, Type, Value, Values};

pub type Types = SmallVec<[Type; 4]>;

/// A place between two ops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    Before(Op),
    End(Block),
}

/// An op that does not exist yet.
#[derive(Clone)]
pub struct OpSpec {
    pub def: &'static OpDef,
    pub operands: Values,
    /// The length of each operand group. Needed only if [`OpDef::has_segments`].
    pub segments: SmallVec<[u32; 4]>,
    pub attrs: Attrs,
    pub results: Types,
    pub regions: usize,
    pub successors: Vec<Block>,
}

impl OpSpec {
    #[inline]
    pub fn new(def: &'static OpDef) -> Self {
        Self {
            def,
            operands: Values::new(),
            segments: SmallVec::new(),
            attrs: Attrs::default(),
            results: Types::new(),
            regions: def.regions.len(),
            successors: vec![],
        }
    }

    /// Appends the next operand group; for an op without segments, any operands.
    #[inline]
    pub fn operands(mut self, values: &[Value]) -> Self {
        values.iter().for_each(|&value| self.operands.push(value));
        self.segments.push(values.len() as u32);
        self
    }

    #[inline]
    pub fn attr(mut self, name: &'static str, attr: impl Into<Option<Attr>>) -> Self {
        if self.attrs.is_empty() {
            let required =
                self.def.attributes.iter().filter(|it| it.presence == Presence::Required);
            self.attrs = Attrs::with_capacity(required.count());
        }
        self.attrs.set(name, attr);
        self
    }

    #[inline]
    pub fn results(mut self, types: &[Type]) -> Self {
        self.results = Types::from_slice(types);
        self
    }

    /// The operands of the declared group called `name`; empty if they do not add up.
    pub fn group(&self, name: &str) -> &[Value] {
        let (grouping, count) = (Grouping::of(self.def), self.operands.len());
        let group = self.def.operands.iter().position(|group| group.name == name);
        let range = group.map(|group| grouping.range(self.def, &self.segments, count, group));
        range.and_then(|range| self.operands.get(range)).unwrap_or(&[])
    }
}

/// Creates ops at a point, with the location of the op that they stand in for.
/// It dereferences to the [`Ir`].
pub struct Builder<'a> {
    pub ir: &'a mut Ir,
    pub point: Point,
    pub location: u32,
}

impl Ir {
    /// What would make another op like `op`, but for the contents of its regions.
    pub fn spec(&self, op: impl Into<Op>) -> OpSpec {
        let op = op.into();
        let mut spec = OpSpec::new(self.def(op));
        self.describe(op, &mut spec);
        spec
    }

    /// Makes `spec` the [`spec`](Self::spec) of `op`.
    pub fn describe(&self, op: Op, spec: &mut OpSpec) {
        fn refill<A: smallvec::Array>(
            list: &mut SmallVec<A>,
            items: impl Iterator<Item = A::Item>,
        ) {
            list.clear();
            items.for_each(|item| list.push(item));
        }
        (spec.def, spec.regions) = (self.def(op), self.regions(op).len());
        refill(&mut spec.operands, self.operands(op).iter().copied());
        refill(&mut spec.segments, self.segments(op).iter().copied());
        refill(&mut spec.results, self.results(op).iter().map(|&result| self.ty(result)));
        spec.attrs.copy_from(self.attrs(op));
        self.successors(op).clone_into(&mut spec.successors);
    }

    pub fn before(&mut self, op: impl Into<Op>) -> Builder<'_> {
        let op = op.into();
        Builder { point: Point::Before(op), location: self.location(op), ir: self }
    }

    pub fn after(&mut self, op: impl Into<Op>) -> Builder<'_> {
        let op = op.into();
        Builder { point: self.point_after(op), location: self.location(op), ir: self }
    }

    pub fn point_after(&self, op: Op) -> Point {
        let end = || Point::End(self.block_of(op).expect("the op is in a block"));
        self.next(op).map_or_else(end, Point::Before)
    }

    pub fn start_of(&self, block: Block) -> Point {
        self.first_op(block).map_or(Point::End(block), Point::Before)
    }

    /// A builder at `point`, with the location of the op there or else of the block's owner.
    pub fn at(&mut self, point: Point) -> Builder<'_> {
        let near = match point {
            Point::Before(op) => Some(op),
            Point::End(block) => self.block_owner(block),
        };
        Builder { point, location: near.map_or(0, |op| self.location(op)), ir: self }
    }
}

impl Builder<'_> {
    /// A builder elsewhere, with the same location.
    pub fn moved_to(&mut self, point: Point) -> Builder<'_> {
        Builder { ir: self.ir, point, location: self.location }
    }

    /// A builder at the same point, with the location of `op`, and so its name.
    pub fn standing_for(&mut self, op: impl Into<Op>) -> Builder<'_> {
        Builder { point: self.point, location: self.ir.location(op), ir: self.ir }
    }

    /// Creates the op. If `spec` gives no result types, the descriptor infers them.
    pub fn op(&mut self, mut spec: OpSpec) -> Op {
        if spec.results.is_empty()
            && let Some(infer) = spec.def.infer
        {
            spec.results = infer(self.ir, &spec).unwrap_or_default();
        }
        let op = self.ir.create(spec, self.location);
        self.ir.insert(op, self.point);
        op
    }

    /// The result of a new op whose type follows from its operands.
    pub fn value(&mut self, def: &'static OpDef, operands: &[Value]) -> Value {
        let op = self.op(OpSpec::new(def).operands(operands));
        self.result(op)
    }

    /// The result of a new op of type `ty`, such as a cast.
    pub fn value_as(&mut self, def: &'static OpDef, operands: &[Value], ty: Type) -> Value {
        let op = self.op(OpSpec::new(def).operands(operands).results(&[ty]));
        self.result(op)
    }

    /// Gives region `region` of `op` its block. `fill` gets the block's arguments and builds its
    /// ops, the terminator included.
    pub fn fill_region<T>(
        &mut self,
        op: impl Into<Op>,
        region: usize,
        arguments: &[Type],
        fill: impl FnOnce(&mut Builder, &[Value]) -> T,
    ) -> T {
        let block = self.ir.add_block(self.ir.regions(op)[region], arguments);
        let arguments = Values::from_slice(self.arguments(block));
        fill(&mut self.moved_to(Point::End(block)), &arguments)
    }
}

impl Deref for Builder<'_> {
    type Target = Ir;
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Ir {
        self.ir
    }
}
