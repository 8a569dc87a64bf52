//! An element of a memref, and scratch buffers with an element for each iteration of some loops.

use super::Counted;
use super::domain::{Domain, variable};
use crate::analysis::bounds::{self, Bounds, Sum};
use crate::analysis::dependence::ElementAccess;
use crate::diagnostic::Result;
use crate::dialects::affine::{self, AppliedMap, Extremum};
use crate::dialects::memref;
use crate::ir::{AffineOp, Builder, Dense, Ir, Mixed, Op, Type, Value, ValueMap};
use crate::transforms::materialize::build_sums;

/// A scratch buffer with no known bound, or a larger one, gets its exact size at run time.
const MOST_STATIC_ELEMENTS: i64 = 1 << 22;
const LINE_BYTES: usize = 64;

#[derive(Clone)]
pub struct Place {
    pub memref: Value,
    pub subscripts: AppliedMap,
    /// Whether to use affine ops where they are valid.
    pub is_affine: bool,
}

impl Place {
    pub fn of(ir: &Ir, access: ElementAccess, is_affine: bool) -> Self {
        let (memref, subscripts) = access.place(ir);
        Self { memref, subscripts: subscripts.normalized(ir), is_affine }
    }

    /// The same element in another copy of the code.
    pub fn renamed(&self, ir: &Ir, copies: &ValueMap) -> Self {
        let operands = copies.get_all(&self.subscripts.operands);
        let subscripts = AppliedMap::new(self.subscripts.map.clone(), &operands).normalized(ir);
        Self { subscripts, ..*self }
    }

    pub fn shifted(&self, offsets: &[i64]) -> Self {
        let results = self.subscripts.results().iter().zip(offsets);
        let subscripts = self.subscripts.with_results(results.map(|(it, &by)| it.clone() + by));
        Self { subscripts, ..*self }
    }

    /// Replaces a load or store by one of this element.
    pub fn stand_in_for(&self, ir: &mut Ir, access: ElementAccess) {
        let b = &mut ir.before(access);
        let op = match access.stored(b) {
            Some(value) => self.store(b, value),
            None => {
                let loaded = self.load(b);
                b.defining_op(loaded).expect("a load gives it")
            }
        };
        ir.replace_with(access, op);
    }

    pub fn sums(&self, ir: &Ir) -> Vec<Sum> {
        bounds::of_map(ir, &self.subscripts)
    }

    fn suits_affine(&self, ir: &Ir) -> bool {
        self.is_affine && self.subscripts.verify(ir).is_ok()
    }

    pub fn load(&self, b: &mut Builder) -> Value {
        let AppliedMap { map, operands } = self.subscripts.clone();
        if self.suits_affine(b) {
            return affine::Load::build(b, self.memref, &operands, map).result(b);
        }
        let indices = self.subscripts.build_values(b);
        memref::Load::build(b, self.memref, &indices).result(b)
    }

    pub fn store(&self, b: &mut Builder, value: Value) -> Op {
        let AppliedMap { map, operands } = self.subscripts.clone();
        if self.suits_affine(b) {
            return affine::Store::build(b, value, self.memref, &operands, map).0;
        }
        let indices = self.subscripts.build_values(b);
        memref::Store::build(b, value, self.memref, &indices).0
    }

    /// A new element that lives while `target` runs, and for what is built just before and after it.
    pub fn variable(ir: &mut Ir, target: Counted, element: Type) -> Self {
        let memref = memref::alloc(&mut ir.before(target), &[], element);
        memref::Dealloc::build(&mut ir.after(target), memref);
        Self { memref, subscripts: AppliedMap::over(&[], &[]), is_affine: target.is_affine(ir) }
    }

    /// A new buffer that lives while `nest` runs, with a dim for each of its loops in `dims`.
    /// `halo` gives the further elements that the first dims need below and above.
    pub fn scratch(
        ir: &mut Ir,
        nest: &[Counted],
        dims: &[Counted],
        halo: &[[i64; 2]],
        element: Type,
    ) -> Result<Self> {
        Self::allocate(ir, nest, dims, halo, &[], element)
    }

    /// A new buffer with a slice of `sizes` for each trip of `target`. It names an element only once
    /// it is [`holding`](Self::holding) one.
    pub fn slices(ir: &mut Ir, target: Counted, sizes: &[Mixed], element: Type) -> Result<Self> {
        Self::allocate(ir, &[target], &[target], &[], sizes, element)
    }

    /// The element of this slice that has the subscripts of `other`.
    pub fn holding(&self, other: &Self) -> Self {
        Self { subscripts: AppliedMap::concat([&self.subscripts, &other.subscripts]), ..*self }
    }

    fn allocate(
        ir: &mut Ir,
        nest: &[Counted],
        dims: &[Counted],
        halo: &[[i64; 2]],
        more_sizes: &[Mixed],
        element: Type,
    ) -> Result<Self> {
        let (domain, outer) = (Domain::of(ir, nest)?, Op::from(nest[0]));
        let (mut sizes, mut most, mut subscripts) = (vec![], vec![], vec![]);
        for (dim, &level) in dims.iter().enumerate() {
            // Rows keep their alignment.
            let line = (LINE_BYTES / Dense::element_bytes(element).max(1)).max(1);
            let unit = if dim + 1 == dims.len() { line } else { 1 };
            let margins = halo.get(dim).copied().unwrap_or_default();
            let [below, above] = margins.map(|it| (it as usize).next_multiple_of(unit) as i64);
            let others = nest.iter().filter(|&&other| other != level);
            let others: Vec<Value> = others.map(|other| other.induction(ir)).collect();
            let limits = domain.limits(ir, level.into(), level.induction(ir), &others)?;
            let (known, step) = (Bounds::at(ir, outer), level.range(ir).step.as_static());
            let divided = |op, sum| Sum::binary(op, sum, step.unwrap_or(1).into());
            let choices = limits
                .lower
                .iter()
                .flat_map(|start| limits.upper.iter().map(move |end| (start, end.above(start, 0))));
            let (start, length) = choices
                .min_by_key(|(_, length)| known.upper(length).unwrap_or(i64::MAX))
                .expect("limits have both sides");
            let bound = known.upper(&length);
            let size = |length: Sum| divided(AffineOp::CeilDiv, length) + below + above;
            most.push(bound.and_then(|it| size(it.max(1).into()).as_const()));
            sizes.push(size(length));
            let offset = variable(level.induction(ir)) - start.clone();
            subscripts.push(divided(AffineOp::FloorDiv, offset) + below);
        }
        let volume = most.iter().try_fold(1i64, |volume, &size| volume.checked_mul(size?));
        if volume.is_some_and(|volume| volume > MOST_STATIC_ELEMENTS) {
            most.fill(None);
        }
        let b = &mut ir.before(outer);
        let size = |(most, exact): (Option<i64>, Sum)| match most {
            Some(most) => Mixed::Static(most),
            None => build_sums(b, &[exact, 0.into()]).build_extremum(b, Extremum::Max),
        };
        let sizes: Vec<Mixed> =
            most.into_iter().zip(sizes).map(size).chain(more_sizes.iter().copied()).collect();
        let subscripts = build_sums(b, &subscripts).normalized(b);
        // One buffer serves all trips of the sequential loops around, if they agree on its size.
        let is_fixed = |op: Op| {
            let mut values = sizes.iter().filter_map(|size| size.as_value());
            Counted::already(ir, op).is_some() && values.all(|it| !ir.is_defined_in(it, op))
        };
        let home = ir.ancestry(outer).take_while(|&op| is_fixed(op)).last().unwrap_or(outer);
        let memref = memref::alloc(&mut ir.before(home), &sizes, element);
        memref::Dealloc::build(&mut ir.after(home), memref);
        Ok(Self { memref, subscripts, is_affine: nest[0].is_affine(ir) })
    }
}
