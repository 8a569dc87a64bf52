//! Loops and conditions whose bounds are affine.

use super::AppliedMap;
use crate::dialects::arith::AtomicKind;
use crate::dialects::scf::{
    Axis, BRANCH_SIZES, CARRIED_SIZES, LoopLike, verify_branches, verify_carrying_body,
    verify_region,
};
use crate::ir::{
    Attr, AttrKind, Builder, Dense, IntegerSet, Ir, Op, Type, Types, Value, Values, Verdict, is,
    kind, op, require,
};

op! {
    /// Counts by a constant step from the largest lower bound to below the smallest upper one.
    For "affine.for" {
        operands {
            lower_bound_operands: Many(is::INDEX),
            upper_bound_operands: Many(is::INDEX),
            inits: Many(is::ANY),
        }
        attributes {
            lower_bound_map as "lowerBoundMap": kind::Map,
            upper_bound_map as "upperBoundMap": kind::Map,
            step: kind::Index,
        }
        results { results: Many(is::ANY) }
        regions { region }
        traits: KNOWN_EFFECTS | LOOP | SINGLE_BLOCK,
        interfaces: [LoopLike { rank: |_, _| 1, axis: for_axis, inits: Some(2) }, CARRIED_SIZES],
        format: "@affine_for attr-dict",
        verify: verify_for,
        terminator: Yield::DEF,
    }

    /// Runs its first region if the operands are a point of the set, and else its second.
    If "affine.if" {
        operands { set_operands: Many(is::INDEX) }
        attributes { condition: kind::Set }
        results { results: Many(is::ANY) }
        regions { then_region, else_region }
        traits: KNOWN_EFFECTS | SINGLE_BLOCK,
        interfaces: [BRANCH_SIZES],
        format: "@applied_set @arrow_results @branches attr-dict",
        verify: |ir, op| {
            If(op).constraints(ir).verify(ir)?;
            verify_branches(ir, op, Yield::DEF)
        },
        terminator: Yield::DEF,
    }

    /// Runs its body for each point of a grid, and reduces the values that they yield. Each bound
    /// is a group of results of its map.
    Parallel "affine.parallel" {
        operands { map_operands: Many(is::INDEX) }
        attributes {
            reductions: kind::ArrayOf<AtomicKind>,
            lower_bounds_map as "lowerBoundsMap": kind::Map,
            lower_bounds_groups as "lowerBoundsGroups": Groups,
            upper_bounds_map as "upperBoundsMap": kind::Map,
            upper_bounds_groups as "upperBoundsGroups": Groups,
            steps: kind::ArrayOf<kind::I64>,
        }
        results { results: Many(is::ANY) }
        regions { region }
        traits: KNOWN_EFFECTS | PARALLEL | SINGLE_BLOCK,
        interfaces: [LoopLike {
            rank: |ir, op| Parallel(op).steps(ir).len(),
            axis: parallel_axis,
            inits: None,
        }],
        format: "@affine_parallel attr-dict",
        verify: verify_parallel,
        terminator: Yield::DEF,
    }

    /// Ends a region, and gives its values to the op around it.
    Yield "affine.yield" {
        operands { values: Many(is::ANY) }
        traits: PURE | TERMINATOR,
        parents: ["affine.for", "affine.if", "affine.parallel"],
        format: "attr-dict ($values^ `:` type($values))?",
    }
}

/// Holds how many results of a map belong to each bound.
pub struct Groups;

impl AttrKind for Groups {
    type Read = Vec<usize>;
    type Write<'a> = &'a [usize];
    const SUMMARY: &str = "a short tensor of i32";

    fn read(attr: &Attr) -> Option<Vec<usize>> {
        let dense = attr.as_dense().filter(|dense| dense.ty.element() == Type::I32)?;
        // A splat can claim any length at no cost.
        let count = u16::try_from(dense.ty.element_count()?).ok()?;
        Some((0..count.into()).map(|index| dense.bits(index) as usize).collect())
    }

    fn write(lengths: &[usize]) -> Attr {
        let ty = Type::tensor(&[lengths.len() as i64], Type::I32);
        Dense::from_bits(ty, lengths.iter().map(|&length| length as u128)).into()
    }
}

impl For {
    /// `body` gets the induction variable and the carried values, and gives their next values.
    pub fn create(
        b: &mut Builder,
        lower: &AppliedMap,
        upper: &AppliedMap,
        step: i64,
        inits: &[Value],
        body: impl FnOnce(&mut Builder, Value, &[Value]) -> Values,
    ) -> Self {
        let (results, from, to) = (b.types(inits), lower.map.clone(), upper.map.clone());
        let new = Self::build(b, &lower.operands, &upper.operands, inits, from, to, step, &results);
        let arguments: Types = std::iter::once(Type::INDEX).chain(results).collect();
        b.fill_region(new, 0, &arguments, |b, arguments| {
            let next = body(b, arguments[0], &arguments[1..]);
            Yield::build(b, &next);
        });
        new
    }

    pub fn lower(self, ir: &Ir) -> AppliedMap {
        AppliedMap::new(self.lower_bound_map(ir), &self.lower_bound_operands(ir))
    }

    pub fn upper(self, ir: &Ir) -> AppliedMap {
        AppliedMap::new(self.upper_bound_map(ir), &self.upper_bound_operands(ir))
    }

    pub fn set_range(self, ir: &mut Ir, lower: AppliedMap, upper: AppliedMap, step: i64) {
        ir.set_attr(self, "step", Attr::index(step));
        for (group, name, bound) in [(0, "lowerBoundMap", lower), (1, "upperBoundMap", upper)] {
            ir.set_operand_group(self, group, &bound.operands);
            ir.set_attr(self, name, Attr::Map(bound.map));
        }
    }
}

impl If {
    /// The expressions that must be zero, where `condition.equalities` says so, or at least zero.
    pub fn constraints(self, ir: &Ir) -> AppliedMap {
        AppliedMap::new(self.condition(ir).map, ir.operands(self))
    }

    /// Replaces the constraints by as many others.
    pub fn set_constraints(self, ir: &mut Ir, AppliedMap { map, operands }: AppliedMap) {
        ir.set_attr(self, "condition", Attr::Set(IntegerSet { map, ..self.condition(ir) }.into()));
        ir.set_operands(self, &operands);
    }
}

impl Parallel {
    /// A loop with the range of `model`, no reductions and an empty region.
    pub fn like(b: &mut Builder, model: For) -> Self {
        let (lower, upper, steps) = (model.lower(b), model.upper(b), vec![model.step(b)]);
        let operands = [&lower.operands[..], &upper.operands].concat();
        let (starts, ends) = ([lower.results().len()], [upper.results().len()]);
        Self::build(b, &operands, vec![], lower.map, &starts, upper.map, &ends, steps, &[])
    }

    /// All lower bounds and all upper bounds, each with the lengths of its groups.
    pub fn bounds(self, ir: &Ir) -> [(AppliedMap, Vec<usize>); 2] {
        let (lower, operands) = (self.lower_bounds_map(ir), ir.operands(self));
        let (from, to) = operands.split_at(lower.inputs().min(operands.len()));
        [
            (AppliedMap::new(lower, from), self.lower_bounds_groups(ir)),
            (AppliedMap::new(self.upper_bounds_map(ir), to), self.upper_bounds_groups(ir)),
        ]
    }
}

fn for_axis(ir: &Ir, op: Op, _: usize) -> Option<Axis> {
    let (view, induction) = (For(op), ir.arguments(ir.body(op))[0]);
    Some(Axis {
        induction,
        lower: view.lower(ir),
        upper: view.upper(ir),
        step: view.step(ir).into(),
    })
}

fn parallel_axis(ir: &Ir, op: Op, position: usize) -> Option<Axis> {
    let [lower, upper] = Parallel(op).bounds(ir).map(|(all, groups)| {
        let start: usize = groups[..position].iter().sum();
        all.with_results(all.results()[start..start + groups[position]].iter().cloned())
    });
    let (induction, step) = (ir.arguments(ir.body(op))[position], Parallel(op).steps(ir)[position]);
    Some(Axis { induction, lower, upper, step: step.into() })
}

fn verify_for(ir: &Ir, op: Op) -> Verdict {
    let view = For(op);
    require!(view.step(ir) > 0, "needs a positive step");
    for bound in [view.lower(ir), view.upper(ir)] {
        require!(!bound.results().is_empty(), "needs bound maps with at least one result");
        bound.verify(ir)?;
    }
    verify_carrying_body(ir, op, Type::INDEX, Yield::DEF)
}

fn verify_parallel(ir: &Ir, op: Op) -> Verdict {
    let view = Parallel(op);
    let steps = view.steps(ir);
    require!(steps.iter().all(|&step| step > 0), "needs positive steps");
    for (bounds, groups) in view.bounds(ir) {
        require!(groups.len() == steps.len(), "needs as many lower and upper bounds as steps");
        require!(
            !groups.contains(&0) && groups.iter().sum::<usize>() == bounds.results().len(),
            "needs groups that give each bound at least one result of its map"
        );
        bounds.verify(ir)?;
    }
    let (reductions, results) = (view.reductions(ir), ir.types(ir.results(op)));
    require!(reductions.len() == results.len(), "needs one reduction for each result");
    for (&reduction, &ty) in reductions.iter().zip(&results) {
        require!(reduces(reduction, ty), "has a reduction that does not apply to {ty}");
    }
    let arguments = vec![Type::INDEX; steps.len()];
    verify_region(ir, view.region(ir), &arguments, Yield::DEF, Some(&results))
}

fn reduces(reduction: AtomicKind, ty: Type) -> bool {
    use AtomicKind::*;
    match reduction {
        Assign => true,
        AddF | MulF | MaximumF | MinimumF => ty.is_float(),
        AddI | MulI | AndI | OrI => ty.is_integer(),
        // MLIR 22 has no rule for these, and so rejects them.
        MaxNumF | MinNumF | XorI => false,
        MaxS | MinS => ty.is_integer() && !ty.is_signless() && !ty.is_unsigned(),
        MaxU | MinU => ty.is_unsigned(),
    }
}
