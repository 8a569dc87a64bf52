//! The `scf` loops whose iterations may run in any order, or at once.

use super::{Axis, Loop, LoopLike, verify_region};
use crate::dialects::interfaces::{Destination, Size, Sizes};
use crate::ir::{
    Attr, Block, Builder, DYNAMIC, Ir, Mixed, Mixeds, Op, OpSpec, Point, Type, Types, Value,
    Values, Verdict, is, kind, op, require,
};

op! {
    /// Runs its body for each point of a grid. Each may write its own part of shared tensors.
    Forall "scf.forall" {
        operands {
            dynamic_lower_bound: Many(is::INDEX),
            dynamic_upper_bound: Many(is::INDEX),
            dynamic_step: Many(is::INDEX),
            outputs: Many(is::TENSOR),
        }
        attributes {
            static_lower_bound as "staticLowerBound": kind::I64s,
            static_upper_bound as "staticUpperBound": kind::I64s,
            static_step as "staticStep": kind::I64s,
        }
        optional { mapping: kind::ArrayOf<kind::Any> }
        results { results: Many(is::ANY) }
        regions { region }
        traits: KNOWN_EFFECTS | PARALLEL | SINGLE_BLOCK,
        interfaces: [
            LoopLike {
                rank: |ir, op| Forall(op).static_step(ir).len(),
                axis: forall_axis,
                inits: Some(3),
            },
            Destination { group: "outputs" },
            Sizes(|ir, op, value, dim| {
                let position = Loop(op).carried_position(ir, value)?;
                Some(Size::SameAs(Forall(op).outputs(ir)[position], dim))
            }),
        ],
        format: "@scf_forall attr-dict",
        verify: verify_forall,
        terminator: InParallel::DEF,
    }

    /// Ends the body of `scf.forall`, and holds its writes to the shared tensors.
    InParallel "scf.forall.in_parallel" {
        regions { region }
        traits: PURE | TERMINATOR | NO_TERMINATOR | SINGLE_BLOCK,
        parents: ["scf.forall"],
        format: "@in_parallel attr-dict",
        verify: verify_in_parallel,
    }

    /// Runs its body for each point of a grid, and reduces the values that they give.
    Parallel "scf.parallel" {
        operands {
            lower_bound: Many(is::INDEX),
            upper_bound: Many(is::INDEX),
            step: Many(is::INDEX),
            init_vals: Many(is::ANY),
        }
        results { results: Many(is::ANY) }
        regions { region }
        traits: KNOWN_EFFECTS | PARALLEL | SINGLE_BLOCK,
        interfaces: [LoopLike {
            rank: |ir, op| Parallel(op).step(ir).len(),
            axis: parallel_axis,
            inits: Some(3),
        }],
        format: "@scf_parallel attr-dict",
        verify: verify_parallel,
        terminator: Reduce::DEF,
    }

    /// Ends the body of `scf.parallel`. For each value it has a region that combines two.
    Reduce "scf.reduce" {
        operands { values: Many(is::ANY) }
        regions { reductions }
        traits: KNOWN_EFFECTS | TERMINATOR | SINGLE_BLOCK | VARIADIC_REGIONS,
        parents: ["scf.parallel"],
        format: "(`(` $values^ `:` type($values) `)`)? $reductions attr-dict",
        verify: verify_reduce,
    }

    /// Ends a region of `scf.reduce`.
    ReduceReturn "scf.reduce.return" {
        operands { value: One(is::ANY) }
        traits: PURE | TERMINATOR,
        parents: ["scf.reduce"],
        format: "$value attr-dict `:` type($value)",
    }
}

impl Forall {
    /// `body` gets the induction variables, the shared outputs and the point at which its
    /// `tensor.parallel_insert_slice`s belong.
    pub fn create(
        b: &mut Builder,
        lower: &[Mixed],
        upper: &[Mixed],
        steps: &[Mixed],
        outputs: &[Value],
        body: impl FnOnce(&mut Builder, &[Value], &[Value], Point),
    ) -> Self {
        let [lower, upper, steps] = [lower, upper, steps].map(Mixed::split);
        let (results, rank) = (b.types(outputs), steps.0.len());
        let new = Self::build(
            b, &lower.1, &upper.1, &steps.1, outputs, &lower.0, &upper.0, &steps.0, &results,
        );
        let arguments: Types = std::iter::repeat_n(Type::INDEX, rank).chain(results).collect();
        b.fill_region(new, 0, &arguments, |b, arguments| {
            let end = InParallel::build(b);
            let writes = b.fill_region(end, 0, &[], |b, _| b.point);
            let (inductions, shared) = arguments.split_at(rank);
            body(&mut b.moved_to(Point::Before(end.0)), inductions, shared, writes);
        });
        new
    }

    pub fn lower_bounds(self, ir: &Ir) -> Mixeds {
        Mixed::join(&self.static_lower_bound(ir), &self.dynamic_lower_bound(ir))
    }

    pub fn upper_bounds(self, ir: &Ir) -> Mixeds {
        Mixed::join(&self.static_upper_bound(ir), &self.dynamic_upper_bound(ir))
    }

    pub fn steps(self, ir: &Ir) -> Mixeds {
        Mixed::join(&self.static_step(ir), &self.dynamic_step(ir))
    }

    pub fn body(self, ir: &Ir) -> Block {
        ir.body(self)
    }

    pub fn inductions(self, ir: &Ir) -> Values {
        Loop(self.0).inductions(ir)
    }

    /// The body's arguments that stand for the outputs.
    pub fn shared_outs(self, ir: &Ir) -> Values {
        Loop(self.0).iter_args(ir)
    }

    /// The block of the `tensor.parallel_insert_slice`s.
    pub fn writes(self, ir: &Ir) -> Block {
        ir.body(ir.terminator(self.body(ir)))
    }
}

impl Parallel {
    /// A loop without reductions. `body` gets the induction variables.
    pub fn create(
        b: &mut Builder,
        lower: &[Value],
        upper: &[Value],
        steps: &[Value],
        body: impl FnOnce(&mut Builder, &[Value]),
    ) -> Self {
        let new = Self::build(b, lower, upper, steps, &[], &[]);
        b.fill_region(new, 0, &vec![Type::INDEX; steps.len()], |b, inductions| {
            body(b, inductions);
            Reduce::create(b, &[], |_, _, left, _| left);
        });
        new
    }

    pub fn reduce(self, ir: &Ir) -> Reduce {
        Reduce(ir.terminator(ir.body(self)))
    }
}

impl Reduce {
    /// `combine` gets a value's position and two partial results, and builds their combination.
    pub fn create(
        b: &mut Builder,
        values: &[Value],
        mut combine: impl FnMut(&mut Builder, usize, Value, Value) -> Value,
    ) -> Self {
        let new = b.op(OpSpec { regions: values.len(), ..OpSpec::new(Self::DEF).operands(values) });
        for (position, ty) in b.types(values).into_iter().enumerate() {
            b.fill_region(new, position, &[ty, ty], |b, both| {
                let combined = combine(b, position, both[0], both[1]);
                ReduceReturn::build(b, combined);
            });
        }
        Self(new)
    }

    /// The block that combines two partial results of value `position`.
    pub fn combiner(self, ir: &Ir, position: usize) -> Block {
        ir.blocks(ir.regions(self)[position])[0]
    }
}

fn forall_axis(ir: &Ir, op: Op, position: usize) -> Option<Axis> {
    let view = Forall(op);
    let bounds = [view.lower_bounds(ir), view.upper_bounds(ir), view.steps(ir)];
    Some(Axis::between(ir, view.inductions(ir)[position], bounds.map(|all| all[position])))
}

fn parallel_axis(ir: &Ir, op: Op, position: usize) -> Option<Axis> {
    let view = Parallel(op);
    let bounds = [view.lower_bound(ir), view.upper_bound(ir), view.step(ir)];
    let induction = ir.arguments(ir.body(op))[position];
    Some(Axis::between(ir, induction, bounds.map(|all| all[position].into())))
}

fn verify_forall(ir: &Ir, op: Op) -> Verdict {
    let view = Forall(op);
    let rank = view.static_step(ir).len();
    for (what, statics, values) in [
        ("lower bounds", view.static_lower_bound(ir), view.dynamic_lower_bound(ir)),
        ("upper bounds", view.static_upper_bound(ir), view.dynamic_upper_bound(ir)),
        ("steps", view.static_step(ir), view.dynamic_step(ir)),
    ] {
        let dynamic = statics.iter().filter(|&&entry| entry == DYNAMIC).count();
        require!(statics.len() == rank && dynamic == values.len(), "needs {rank} {what}");
    }
    let outputs = ir.types(&view.outputs(ir));
    require!(outputs == ir.types(ir.results(op)), "needs one result like each shared output");
    let mapping = view.mapping(ir).unwrap_or_default();
    require!(
        mapping.iter().all(|entry| matches!(entry, Attr::Opaque(..))),
        "needs device mapping attributes in `mapping`"
    );
    let is_mask = |entry: &&Attr| matches!(entry, Attr::Opaque(text, _) if text.contains(".mask<"));
    require!(
        mapping.is_empty() || mapping.len() - mapping.iter().filter(is_mask).count() == rank,
        "needs one `mapping` entry for each of its {rank} induction variables"
    );
    let arguments: Types = std::iter::repeat_n(Type::INDEX, rank).chain(outputs).collect();
    verify_region(ir, view.region(ir), &arguments, InParallel::DEF, None)
}

fn verify_in_parallel(ir: &Ir, op: Op) -> Verdict {
    let &[writes] = ir.blocks(InParallel(op).region(ir)) else {
        return Err("needs a region of one block".into());
    };
    for write in ir.ops(writes) {
        let insert = ir.cast::<crate::dialects::tensor::ParallelInsertSlice>(write);
        let insert = insert.ok_or("may hold only `tensor.parallel_insert_slice` ops")?;
        let dest = insert.dest(ir);
        require!(
            ir.defining_op(dest).is_none() && ir.home(dest) == ir.block_of(op),
            "may insert only into the shared outputs of its loop"
        );
    }
    Ok(())
}

fn verify_parallel(ir: &Ir, op: Op) -> Verdict {
    let view = Parallel(op);
    let steps = view.step(ir);
    require!(!steps.is_empty(), "needs at least one induction variable");
    require!(
        view.lower_bound(ir).len() == steps.len() && view.upper_bound(ir).len() == steps.len(),
        "needs as many lower and upper bounds as steps"
    );
    let positive = |&step: &Value| ir.constant_int(step).is_none_or(|step| step > 0);
    require!(steps.iter().all(positive), "needs positive steps");
    let results = ir.types(ir.results(op));
    require!(results == ir.types(&view.init_vals(ir)), "needs one result like each initial value");
    let arguments = vec![Type::INDEX; steps.len()];
    verify_region(ir, view.region(ir), &arguments, Reduce::DEF, Some(&results))
}

fn verify_reduce(ir: &Ir, op: Op) -> Verdict {
    let types = ir.types(ir.operands(op));
    require!(ir.regions(op).len() == types.len(), "needs one region for each value");
    ir.regions(op).iter().zip(types).try_for_each(|(&region, ty)| {
        verify_region(ir, region, &[ty, ty], ReduceReturn::DEF, Some(&[ty]))
    })
}
