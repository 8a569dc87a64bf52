//! The indices of `tensor.extract` and `tensor.insert`.
//!
//! In the body of a structured op, each index is checked over just the loops that it depends on. So
//! looking up `n` rows of a table takes `n` tests, and one for each column.

use super::sizes::OUTSIDE;
use super::{Writer, exact};
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::linalg::{Index, Structured};
use crate::dialects::{affine, scf, shaped, tensor};
use crate::ir::{
    AffineExpr, AffineMap, Builder, Ir, Mixed, Mixeds, Op, Type, Value, ValueMap, Values,
};
use crate::transforms::excerpt::Excerpt;

/// How an index comes from the position in the loops of a structured op.
struct Recipe<'i> {
    ir: &'i Ir,
    excerpt: Excerpt,
    /// The guard's copies of the values that it takes from outside the op.
    captured: ValueMap,
    /// The body's arguments that it reads, each with the guard's copy of its operand.
    elements: Vec<(Value, Value, AffineMap)>,
}

impl<'i> Writer<'i> {
    pub(super) fn check_indices(&mut self) -> Option<()> {
        let ir = self.ir;
        for op in ir.descendants(self.op) {
            let first_index = match () {
                () if ir.is::<tensor::Extract>(op) => 1,
                () if ir.is::<tensor::Insert>(op) => 2,
                () => continue,
            };
            let sizes = self.sizes[&ir.operands(op)[first_index - 1]].clone();
            for (&index, size) in ir.operands(op)[first_index..].iter().zip(sizes) {
                self.check_index(op, index, size)?;
            }
        }
        Some(())
    }

    fn check_index(&mut self, access: Op, index: Value, size: Mixed) -> Option<()> {
        // Of any other body it is not known when it runs.
        (access == self.op || self.ir.is::<Structured>(self.op)).then_some(())?;
        let recipe = self.recipe(index)?;
        let trips = self.ir.cast(self.op).map(|op| self.trips(op)).unwrap_or_default();
        let b = &mut self.builder();
        let size = arith::value_of(b, size);
        let holds = recipe.holds_over(b, &trips, &mut Mixeds::new(), size);
        self.demand(holds, access, OUTSIDE);
        Some(())
    }

    fn recipe(&self, index: Value) -> Option<Recipe<'i>> {
        let ir = self.ir;
        let is_inside = |value| ir.is_defined_in(value, self.op);
        let excerpt = match ir.defining_op(index).filter(|_| is_inside(index)) {
            Some(last) => Excerpt::of(ir, &[index], last, is_inside),
            None => Excerpt { inputs: vec![index], ops: vec![], outputs: vec![index] },
        };
        excerpt.ops.iter().all(|&op| exact::is_exact(ir, op)).then_some(())?;
        let (mut captured, mut elements) = (ValueMap::default(), vec![]);
        for &input in &excerpt.inputs {
            if !is_inside(input) {
                captured.insert(input, self.copy(input)?);
                continue;
            }
            let op = ir.cast::<Structured>(self.op)?;
            let at = (0..op.input_count(ir)).find(|&at| op.argument(ir, at) == input)?;
            elements.push((
                input,
                self.copy(ir.operands(op)[at])?,
                op.indexing_maps(ir).swap_remove(at),
            ));
        }
        Some(Recipe { ir, excerpt, captured, elements })
    }
}

impl Recipe<'_> {
    /// Whether the index is below `size` wherever the loops that come after those at `position` are.
    /// A loop that it does not depend on takes at most one trip.
    fn holds_over(
        &self,
        b: &mut Builder,
        trips: &[Mixed],
        position: &mut Mixeds,
        size: Value,
    ) -> Value {
        let (dim, yes) = (position.len(), arith::int(b, 1, Type::I1));
        if dim == trips.len() {
            let index = self.compute(b, position);
            return arith::compare(b, index, CmpIPredicate::Ult, size);
        }
        let end = match self.depends_on(dim) {
            true => trips[dim],
            false => affine::min(b, &[AffineExpr::Dim(0), 1.into()], &[trips[dim]]),
        };
        let all = scf::For::create(b, 0.into(), end, 1.into(), &[yes], |b, at, so_far| {
            position.push(at.into());
            let holds = self.holds_over(b, trips, position, size);
            position.pop();
            Values::from_elem(b.value(&arith::ANDI, &[so_far[0], holds]), 1)
        });
        b.result(all)
    }

    fn depends_on(&self, dim: usize) -> bool {
        let asks =
            |&op: &Op| self.ir.cast::<Index>(op).is_some_and(|op| op.position(self.ir) == dim);
        self.excerpt.ops.iter().any(asks) || self.elements.iter().any(|(.., map)| map.uses_dim(dim))
    }

    fn compute(&self, b: &mut Builder, position: &[Mixed]) -> Value {
        let mut copies = self.captured.clone();
        for (argument, operand, map) in &self.elements {
            let indices: Mixeds =
                map.results().iter().map(|it| affine::apply(b, it.clone(), position)).collect();
            let indices = arith::values_of(b, &indices);
            let is_tensor = b.ty(*operand).is_tensor();
            copies.insert(
                *argument,
                if is_tensor { shaped::read_element(b, *operand, &indices) } else { *operand },
            );
        }
        for &op in &self.excerpt.ops {
            match self.ir.cast::<Index>(op) {
                Some(op) => copies
                    .insert(op.result(self.ir), arith::value_of(b, position[op.position(self.ir)])),
                None => _ = b.import_op(self.ir, op, &mut copies),
            }
        }
        copies.get(self.excerpt.outputs[0])
    }
}
