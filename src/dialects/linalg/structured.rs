//! The view that `linalg.generic` and all named ops share.

use super::notation::Notation;
use super::recipe::Recipe;
use super::{Generic, Index, IteratorType};
use crate::dialects::interfaces::Destination;
use crate::dialects::shaped;
use crate::ir::{
    AffineMap, AttrKind, Block, Builder, DYNAMIC, Ir, Mixeds, Op, Shape, Type, Use, Value, Values,
    View, kind,
};

/// The interface of [`Structured`] ops: what a kind of op leaves unsaid.
pub struct Structure {
    pub(super) indexing: Indexing,
    /// How to build the body, unless the text spells it out.
    pub(super) recipe: Option<Recipe>,
}

/// The maps of an op that has no `indexing_maps` attribute.
pub(super) enum Indexing {
    /// It always has one.
    Declared,
    /// The identity, but scalars and 0-D operands are the same at every point.
    Pointwise,
    Letters(Notation),
    Computed(fn(&Ir, Op) -> Vec<AffineMap>),
}

/// An op that runs a scalar body at each point of a box of loops, in row-major order.
///
/// Its operands are the inputs and then the inits. Each has an indexing map from the loops to its
/// dims, and one argument of the body. The body yields the new element of each init.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Structured(pub Op);

impl From<Structured> for Op {
    fn from(view: Structured) -> Self {
        view.0
    }
}

impl From<Generic> for Structured {
    fn from(generic: Generic) -> Self {
        Self(generic.0)
    }
}

impl View for Structured {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        ir.def(op).interface::<Structure>().map(|_| Self(op))
    }
}

impl Structured {
    pub(super) fn structure(self, ir: &Ir) -> &'static Structure {
        ir.def(self).interface().expect("the view exists only for ops with the interface")
    }

    /// Whether this kind of op has an attribute called `name`.
    pub fn declares(self, ir: &Ir, name: &str) -> bool {
        ir.def(self).attributes.iter().any(|spec| spec.name == name)
    }

    /// An attribute that only some kinds of op have. On the others it would mean nothing.
    pub(super) fn inherent<K: AttrKind>(self, ir: &Ir, name: &str) -> Option<K::Read> {
        ir.attr(self, name).filter(|_| self.declares(ir, name)).and_then(K::read)
    }

    /// The number of inputs, which is also the position of the first init among the operands.
    pub fn input_count(self, ir: &Ir) -> usize {
        Destination::operands(ir, self.0).start
    }

    pub fn inputs(self, ir: &Ir) -> Values {
        ir.operands(self)[..self.input_count(ir)].into()
    }

    pub fn inits(self, ir: &Ir) -> Values {
        ir.operands(self)[self.input_count(ir)..].into()
    }

    pub fn operand_use(self, operand: usize) -> Use {
        Use { op: self.0, index: operand as u32 }
    }

    /// Whether it gives new tensors, and does not update memrefs.
    pub fn is_on_tensors(self, ir: &Ir) -> bool {
        !ir.operands(self).iter().any(|&operand| ir.ty(operand).is_memref())
    }

    /// The shape that the map of an operand of type `ty` indexes. A vector counts as a scalar.
    pub fn indexed_shape(ty: Type) -> &'static [i64] {
        if ty.is_vector() { &[] } else { ty.shape() }
    }

    /// What the body sees of an operand of type `ty`.
    pub fn argument_type(ty: Type) -> Type {
        if ty.is_ranked() && !ty.is_vector() { ty.element() } else { ty }
    }

    /// One map for each operand.
    pub fn indexing_maps(self, ir: &Ir) -> Vec<AffineMap> {
        let declared = self.inherent::<kind::ArrayOf<kind::Map>>(ir, "indexing_maps");
        declared.filter(|maps| !maps.is_empty()).unwrap_or_else(|| self.default_maps(ir))
    }

    /// The maps that the op has when its text gives none.
    pub fn default_maps(self, ir: &Ir) -> Vec<AffineMap> {
        match &self.structure(ir).indexing {
            Indexing::Declared => vec![],
            Indexing::Pointwise => {
                let rank = |&operand: &Value| Self::indexed_shape(ir.ty(operand)).len();
                let loops = self.inits(ir).first().map_or(0, rank);
                let map = |rank| AffineMap::of_dims(loops, 0..if rank == 0 { 0 } else { loops });
                ir.operands(self).iter().map(rank).map(map).collect()
            }
            Indexing::Letters(notation) => notation.maps(ir, self.0),
            Indexing::Computed(maps) => maps(ir, self.0),
        }
    }

    /// A letter for each loop of a named op, such as `mnk`.
    pub fn loop_letters(self, ir: &Ir) -> Option<&'static str> {
        if let Indexing::Letters(notation) = &self.structure(ir).indexing {
            Some(notation.loops())
        } else {
            None
        }
    }

    /// The kind of each loop, outermost first.
    pub fn iterators(self, ir: &Ir) -> Vec<IteratorType> {
        if let Some(generic) = ir.cast::<Generic>(self.0) {
            return generic.iterator_types(ir);
        }
        self.indexing_maps(ir).last().map_or(vec![], IteratorType::implied_by)
    }

    pub fn loop_count(self, ir: &Ir) -> usize {
        self.iterators(ir).len()
    }

    /// The loops of one kind, in order.
    pub fn loops_of(self, ir: &Ir, kind: IteratorType) -> Vec<usize> {
        let iterators = self.iterators(ir);
        (0..iterators.len()).filter(|&dim| iterators[dim] == kind).collect()
    }

    pub fn body(self, ir: &Ir) -> Block {
        ir.body(self)
    }

    /// The body's argument for the operand at position `operand`.
    pub fn argument(self, ir: &Ir, operand: usize) -> Value {
        ir.arguments(self.body(ir))[operand]
    }

    /// The new element of each init.
    pub fn yielded(self, ir: &Ir) -> Values {
        ir.operands(ir.terminator(self.body(ir))).into()
    }

    /// Whether the body looks at the elements of the operand at position `operand`.
    pub fn reads(self, ir: &Ir, operand: usize) -> bool {
        !ir.uses(self.argument(ir, operand)).is_empty()
    }

    /// Whether the operand at position `operand` is an init whose old contents do not matter:
    /// no element is read, and each is written.
    pub fn overwrites(self, ir: &Ir, operand: usize) -> bool {
        operand >= self.input_count(ir)
            && !self.reads(ir, operand)
            && self.indexing_maps(ir)[operand].is_permutation()
    }

    /// The `linalg.index` ops that ask for this op's loops.
    pub fn index_ops(self, ir: &Ir) -> Vec<Index> {
        let mut found = ir.find::<Index>(self);
        found.retain(|&index| ir.enclosing::<Self>(index) == Some(self));
        found
    }

    /// Whether its float arithmetic may be reordered and contracted although its body has no
    /// `fastmath` flags. That holds for named contractions, convolutions and poolings.
    pub fn may_reassociate(self, ir: &Ir) -> bool {
        self.structure(ir).recipe.is_some_and(Recipe::accumulates)
    }

    /// For each loop, an operand and its dim that the loop runs over; a static one if there is one.
    pub fn loop_sources(self, ir: &Ir) -> Vec<(Value, usize)> {
        let maps = self.indexing_maps(ir);
        let mut sources = vec![None; maps.first().map_or(0, AffineMap::dims)];
        let is_dynamic = |(shaped, dim): (Value, usize)| ir.ty(shaped).shape()[dim] == DYNAMIC;
        for (&operand, map) in ir.operands(self).iter().zip(&maps) {
            for (dim, result) in map.results().iter().enumerate() {
                let Some(source) = result.as_dim().map(|at| &mut sources[at]) else { continue };
                if source.is_none_or(|known| is_dynamic(known) && !is_dynamic((operand, dim))) {
                    *source = Some((operand, dim));
                }
            }
        }
        sources.into_iter().flatten().collect()
    }

    /// The trip count of each loop, or [`DYNAMIC`].
    pub fn static_loop_sizes(self, ir: &Ir) -> Shape {
        self.loop_sources(ir).into_iter().map(|(shaped, dim)| ir.ty(shaped).shape()[dim]).collect()
    }

    /// The trip count of each loop.
    pub fn loop_sizes(self, b: &mut Builder) -> Mixeds {
        self.loop_sources(b)
            .into_iter()
            .map(|(operand, dim)| shaped::dim(b, operand, dim))
            .collect()
    }
}
