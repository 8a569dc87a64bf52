//! Which ops of a function have a part in the numbers that one value ends up holding.

use rustc_hash::FxHashSet;

use crate::analysis::effects::{self, Effect};
use crate::ir::{Access, Ir, Op, Value};

pub struct Influence<'a> {
    ir: &'a Ir,
    writes: Vec<Effect>,
}

impl<'a> Influence<'a> {
    /// `None` for a function with branches, in which any op may matter.
    pub fn new(ir: &'a Ir) -> Option<Self> {
        let [_] = ir.blocks(ir.regions(ir.root())[0]) else { return None };
        let all = ir.descendants(ir.root()).skip(1).flat_map(|op| effects::own_effects(ir, op));
        Some(Self { ir, writes: all.filter(|it| it.access.contains(Access::WRITE)).collect() })
    }

    /// The ops that compute `value`, or that write to it if it is a memref. Arguments are taken not
    /// to overlap. Indices and branch conditions are not followed: where one differs, no small
    /// error comes of it.
    pub fn on(&self, value: Value) -> FxHashSet<Op> {
        let ir = self.ir;
        let (mut pending, mut seen, mut ops) =
            (vec![value], FxHashSet::default(), FxHashSet::default());
        while let Some(value) = pending.pop() {
            if ir.ty(value).is_index() || !seen.insert(value) {
                continue;
            }
            // A view leads to its root by the op that makes it.
            let is_root = ir.ty(value).is_memref() && effects::root_buffer(ir, value) == value;
            let writes = if is_root { &self.writes[..] } else { &[] };
            let writers = writes.iter().filter(|it| self.reaches(it, value)).map(|it| it.op);
            for op in ir.owner(value).filter(|&op| op != ir.root()).into_iter().chain(writers) {
                if !ops.contains(&op) {
                    let inside = ir.descendants(op).filter(|&inner| ops.insert(inner));
                    pending.extend(inside.flat_map(|inner| ir.operands(inner)));
                }
            }
        }
        ops
    }

    fn reaches(&self, write: &Effect, buffer: Value) -> bool {
        let ir = self.ir;
        let is_other_argument = |written| {
            [written, buffer].iter().all(|&view| effects::is_argument(ir, view))
                && effects::first_buffer(ir, written) != effects::first_buffer(ir, buffer)
        };
        write.may_touch(ir, buffer) && !write.buffer.is_some_and(is_other_argument)
    }
}
