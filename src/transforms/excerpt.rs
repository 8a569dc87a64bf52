//! Some ops of a function, copied out as a function of their own.

use rustc_hash::FxHashSet;

use crate::dialects::func::{Func, Return};
use crate::ir::{Attr, Builder, Fingerprint, Ir, Op, OpSpec, Point, Type, Value, ValueMap};

/// Ops in the order in which they run, which use nothing from elsewhere but `inputs`.
pub struct Excerpt {
    pub inputs: Vec<Value>,
    pub ops: Vec<Op>,
    pub outputs: Vec<Value>,
}

impl Excerpt {
    /// `last`, after the ops that give what it needs, as far back as values are to be `computed`.
    /// The order depends on nothing but the computation, so that equal ones have equal fingerprints.
    pub fn of(ir: &Ir, outputs: &[Value], last: Op, computed: impl Fn(Value) -> bool) -> Self {
        let (mut inputs, mut ops) = (vec![], vec![]);
        let (mut seen, mut entered) = (FxHashSet::default(), FxHashSet::default());
        let mut path = vec![(last, ir.needs(last).into_iter())];
        while let Some((user, needs)) = path.last_mut() {
            let Some(value) = needs.find(|&value| seen.insert(value)) else {
                ops.push(*user);
                path.pop();
                continue;
            };
            match ir.defining_op(value).filter(|_| computed(value)) {
                Some(op) => path.extend(entered.insert(op).then(|| (op, ir.needs(op).into_iter()))),
                None => inputs.push(value),
            }
        }
        // An op that runs here gives all its results.
        inputs.retain(|&input| ir.defining_op(input).is_none_or(|op| !entered.contains(&op)));
        Self { inputs, ops, outputs: outputs.into() }
    }

    pub fn fingerprint(&self, ir: &Ir) -> Fingerprint {
        Fingerprint::of(ir, &self.inputs, &self.ops, &self.outputs)
    }

    /// A public function from the inputs to the outputs. Its ops keep their locations.
    pub fn to_function(&self, ir: &Ir, name: &str) -> Ir {
        let (inputs, mut function) = (ir.types(&self.inputs), Ir::new(ir.source().clone()));
        let ty = Attr::Type(Type::function(&inputs, &ir.types(&self.outputs)));
        let spec = OpSpec::new(Func::DEF).attr("sym_name", Attr::string(name));
        let location = self.ops.last().map_or(0, |&op| ir.location(op));
        let root = function.create(spec.attr("function_type", ty), location);
        let (body, mut map) =
            (function.add_block(function.regions(root)[0], &inputs), ValueMap::default());
        map.insert_all(&self.inputs, function.arguments(body));
        let b = &mut Builder { ir: &mut function, point: Point::End(body), location };
        for &op in &self.ops {
            b.import_op(ir, op, &mut map);
        }
        Return::build(b, &map.get_all(&self.outputs));
        function
    }
}
