//! One view of all counted loops: `scf.{for,forall,parallel}` and `affine.{for,parallel}`.

use crate::dialects::affine::AppliedMap;
use crate::ir::{
    Attr, Block, Builder, Definition, Ir, Mixed, Op, OpSpec, Traits, Use, Value, Values, View,
};

/// The discardable attribute that asks for a parallel loop to run on threads.
const ON_THREADS: &str = "lanecraft.threads";

/// The interface behind [`Loop`]. The body takes the induction variables, then any carried values.
pub struct LoopLike {
    /// The number of induction variables.
    pub rank: fn(&Ir, Op) -> usize,
    /// `None` unless the loop counts in signed `index` values.
    pub axis: fn(&Ir, Op, usize) -> Option<Axis>,
    /// The operand group of the initial values, which is the last, if there is one.
    pub inits: Option<usize>,
}

/// One induction variable. It starts at the largest result of `lower`, grows by a positive `step`
/// and stays below every result of `upper`.
#[derive(Clone, Debug)]
pub struct Axis {
    pub induction: Value,
    pub lower: AppliedMap,
    pub upper: AppliedMap,
    pub step: Mixed,
}

impl Axis {
    /// The axis whose induction variable is `value`.
    pub fn of(ir: &Ir, value: Value) -> Option<Self> {
        let Definition::Argument(block, position) = ir.definition(value) else { return None };
        ir.cast::<Loop>(ir.block_owner(block)?)?.axis(ir, position as usize)
    }

    pub(super) fn between(ir: &Ir, induction: Value, [lower, upper, step]: [Mixed; 3]) -> Self {
        let bound = |bound| AppliedMap::from(ir.mixed(bound));
        Self { induction, lower: bound(lower), upper: bound(upper), step: ir.mixed(step) }
    }
}

/// Any counted loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loop(pub Op);

impl From<Loop> for Op {
    fn from(view: Loop) -> Self {
        view.0
    }
}

impl View for Loop {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        ir.def(op).interface::<LoopLike>().map(|_| Self(op))
    }
}

impl Loop {
    fn interface(self, ir: &Ir) -> &'static LoopLike {
        ir.def(self).interface().expect("a `Loop` is made only from an op with the interface")
    }

    /// Whether it is a `for`: one induction variable, and values carried from one trip to the next.
    pub fn is_sequential(self, ir: &Ir) -> bool {
        !ir.has(self, Traits::PARALLEL)
    }

    pub fn rank(self, ir: &Ir) -> usize {
        (self.interface(ir).rank)(ir, self.0)
    }

    pub fn body(self, ir: &Ir) -> Block {
        ir.body(self)
    }

    pub fn inductions(self, ir: &Ir) -> Values {
        ir.arguments(self.body(ir))[..self.rank(ir)].into()
    }

    /// `None` past the last, and unless the loop counts in signed `index` values.
    pub fn axis(self, ir: &Ir, position: usize) -> Option<Axis> {
        (position < self.rank(ir)).then(|| (self.interface(ir).axis)(ir, self.0, position))?
    }

    pub fn axes(self, ir: &Ir) -> Option<Vec<Axis>> {
        (0..self.rank(ir)).map(|position| self.axis(ir, position)).collect()
    }

    /// What the results are after no trips. `affine.parallel` has none.
    pub fn inits(self, ir: &Ir) -> Values {
        let group = self.interface(ir).inits;
        group.map_or_else(Values::new, |group| ir.operand_group(self.0, group).into())
    }

    /// The operands before the initial values, of which the bounds and steps are made.
    pub fn bound_operands(self, ir: &Ir) -> &[Value] {
        &ir.operands(self)[..ir.operands(self).len() - self.inits(ir).len()]
    }

    /// The use of initial value `position`.
    pub fn init_use(self, ir: &Ir, position: usize) -> Use {
        Use { op: self.0, index: (self.bound_operands(ir).len() + position) as u32 }
    }

    /// The body's arguments after the induction variables; of `scf.forall`, the shared outputs.
    pub fn iter_args(self, ir: &Ir) -> Values {
        ir.arguments(self.body(ir))[self.rank(ir)..].into()
    }

    /// The operands of the body's terminator.
    pub fn yielded(self, ir: &Ir) -> Values {
        ir.operands(ir.terminator(self.body(ir))).into()
    }

    /// The position of `value` among the loop's results or among its `iter_args`.
    pub fn carried_position(self, ir: &Ir, value: Value) -> Option<usize> {
        match ir.definition(value) {
            Definition::Result(op, position) => (op == self.0).then_some(position as usize),
            Definition::Argument(block, position) => {
                (position as usize).checked_sub(self.rank(ir)).filter(|_| block == self.body(ir))
            }
        }
    }

    pub fn runs_on_threads(self, ir: &Ir) -> bool {
        ir.attr(self, ON_THREADS).is_some()
    }

    /// Asks for a parallel loop to run on threads. Lowering makes all others sequential.
    pub fn run_on_threads(self, ir: &mut Ir) {
        ir.set_attr(self, ON_THREADS, Attr::Unit);
    }

    /// The loop as it would be with `inits`, and a result for each.
    pub fn spec_with_inits(self, ir: &Ir, inits: &[Value]) -> OpSpec {
        let mut spec = ir.spec(self).results(&ir.types(inits));
        spec.operands.truncate(spec.operands.len() - self.inits(ir).len());
        spec.operands.extend_from_slice(inits);
        if let Some(length) = spec.segments.last_mut() {
            *length = inits.len() as u32;
        }
        spec
    }

    /// A new loop that takes over the body. This one is left for the caller to erase.
    fn rebuilt(self, ir: &mut Ir, inits: &[Value]) -> Self {
        let spec = self.spec_with_inits(ir, inits);
        let new = ir.before(self).op(spec);
        ir.move_blocks(ir.regions(self)[0], ir.regions(new)[0]);
        ir.forward(self, &[new]);
        Self(new)
    }

    /// Replaces a sequential loop by one that also carries `inits`, after its own values.
    /// `next` gets the new arguments and a builder at the body's end, and gives their next values.
    pub fn with_more_iter_args(
        self,
        ir: &mut Ir,
        inits: &[Value],
        next: impl FnOnce(&mut Builder, &[Value]) -> Values,
    ) -> Self {
        let (old_inits, body) = (self.inits(ir), self.body(ir));
        let new = self.rebuilt(ir, &[&old_inits, inits].concat());
        ir.replace(self, &Values::from_slice(&ir.results(new)[..old_inits.len()]));
        let arguments: Values =
            inits.iter().map(|&init| ir.add_argument(body, ir.ty(init))).collect();
        let terminator = ir.terminator(body);
        let more = next(&mut ir.before(terminator), &arguments);
        ir.set_operands(terminator, &[ir.operands(terminator), &more].concat());
        new
    }

    /// Replaces a loop by one that carries only the values marked in `keep`. The arguments and
    /// results of the others must have no uses but in the yield.
    pub fn retain_iter_args(self, ir: &mut Ir, keep: &[bool]) -> Self {
        let kept = |values: &[Value]| -> Values {
            values.iter().zip(keep).filter(|(_, keep)| **keep).map(|(&value, _)| value).collect()
        };
        let body = self.body(ir);
        ir.set_operands(ir.terminator(body), &kept(&self.yielded(ir)));
        let arguments = self.inductions(ir).into_iter().chain(kept(&self.iter_args(ir))).collect();
        ir.set_arguments(body, arguments);
        let new = self.rebuilt(ir, &kept(&self.inits(ir)));
        for (position, old) in kept(ir.results(self)).into_iter().enumerate() {
            ir.replace_uses(old, ir.results(new)[position]);
        }
        ir.erase(self);
        new
    }
}
