//! `scf.for` and `scf.while`.

use super::{Axis, CARRIED_SIZES, Loop, LoopLike, Yield, verify_carrying_body, verify_region};
use crate::dialects::arith;
use crate::ir::{
    Block, Builder, Ir, Mixed, Op, Type, Types, Value, Values, Verdict, is, kind, op, require,
};

op! {
    /// Counts from a lower bound to below an upper one, carrying values from trip to trip.
    For "scf.for" {
        operands {
            lower_bound: One(is::SIGNLESS_OR_INDEX),
            upper_bound: One(is::SIGNLESS_OR_INDEX),
            step: One(is::SIGNLESS_OR_INDEX),
            init_args: Many(is::ANY),
        }
        optional { unsigned_cmp as "unsignedCmp": kind::Unit }
        results { results: Many(is::ANY) }
        regions { region }
        traits: KNOWN_EFFECTS | LOOP | SINGLE_BLOCK,
        interfaces: [LoopLike { rank: |_, _| 1, axis, inits: Some(3) }, CARRIED_SIZES],
        format: "(`unsigned` $unsignedCmp^)? @scf_for attr-dict",
        verify: verify_for,
        terminator: Yield::DEF,
    }

    /// Runs `before`, and while that ends in a true condition, `after` and `before` again.
    While "scf.while" {
        operands { inits: Many(is::ANY) }
        results { results: Many(is::ANY) }
        regions { before, after }
        traits: KNOWN_EFFECTS | LOOP | SINGLE_BLOCK,
        format: "@scf_while attr-dict-with-keyword",
        verify: verify_while,
    }

    /// Passes `args` to the second region of a `scf.while` if the condition holds, else out of it.
    Condition "scf.condition" {
        operands { condition: One(is::I1), args: Many(is::ANY) }
        traits: PURE | TERMINATOR,
        parents: ["scf.while"],
        format: "`(` $condition `)` attr-dict ($args^ `:` type($args))?",
    }
}

impl For {
    /// `body` gets the induction variable and the carried values, and gives their next values.
    pub fn create(
        b: &mut Builder,
        lower: Mixed,
        upper: Mixed,
        step: Mixed,
        inits: &[Value],
        body: impl FnOnce(&mut Builder, Value, &[Value]) -> Values,
    ) -> Self {
        let [lower, upper, step] = [lower, upper, step].map(|bound| arith::value_of(b, bound));
        let results = b.types(inits);
        let new = Self::build(b, lower, upper, step, inits, &results);
        let arguments: Types = std::iter::once(b.ty(lower)).chain(results).collect();
        b.fill_region(new, 0, &arguments, |b, arguments| {
            let next = body(b, arguments[0], &arguments[1..]);
            Yield::build(b, &next);
        });
        new
    }

    pub fn body(self, ir: &Ir) -> Block {
        ir.body(self)
    }

    pub fn induction(self, ir: &Ir) -> Value {
        ir.arguments(self.body(ir))[0]
    }

    pub fn iter_args(self, ir: &Ir) -> Values {
        Loop(self.0).iter_args(ir)
    }

    pub fn yielded(self, ir: &Ir) -> Values {
        Loop(self.0).yielded(ir)
    }

    /// Makes the loop read its bounds as signed numbers.
    pub fn compare_signed(self, ir: &mut Ir) {
        ir.set_attr(self, "unsignedCmp", None);
    }

    /// See [`Loop::with_more_iter_args`].
    pub fn with_more_iter_args(
        self,
        ir: &mut Ir,
        inits: &[Value],
        next: impl FnOnce(&mut Builder, &[Value]) -> Values,
    ) -> Self {
        Self(Loop(self.0).with_more_iter_args(ir, inits, next).0)
    }
}

fn axis(ir: &Ir, op: Op, _: usize) -> Option<Axis> {
    let (view, induction) = (For(op), For(op).induction(ir));
    let bounds = [view.lower_bound(ir), view.upper_bound(ir), view.step(ir)].map(Mixed::from);
    (ir.ty(induction).is_index() && view.unsigned_cmp(ir).is_none())
        .then(|| Axis::between(ir, induction, bounds))
}

fn verify_for(ir: &Ir, op: Op) -> Verdict {
    let view = For(op);
    let ty = ir.ty(view.lower_bound(ir));
    require!(
        ir.ty(view.upper_bound(ir)) == ty && ir.ty(view.step(ir)) == ty,
        "needs bounds and a step of one type"
    );
    verify_carrying_body(ir, op, ty, Yield::DEF)
}

fn verify_while(ir: &Ir, op: Op) -> Verdict {
    let view = While(op);
    let (inits, results) = (ir.types(&view.inits(ir)), ir.types(ir.results(op)));
    let passed: Types = std::iter::once(Type::I1).chain(results.iter().copied()).collect();
    verify_region(ir, view.before(ir), &inits, Condition::DEF, Some(&passed))?;
    verify_region(ir, view.after(ir), &results, Yield::DEF, Some(&inits))
}
