//! Pads, concatenations and slices. They treat each dim by itself, so dims can be dropped or
//! reordered around them.

use crate::dialects::shaped::{self, Slice};
use crate::dialects::tensor::{Concat, ExtractSlice, Pad};
use crate::ir::{Attr, Builder, Ir, Mixed, Mixeds, Op, OpDef, OpSpec, Shape, Value, Values, View};
use crate::transforms::pad_and_concat::border;

#[derive(Clone, Copy)]
pub struct Dimwise(pub Op);

impl From<Dimwise> for Op {
    fn from(view: Dimwise) -> Self {
        view.0
    }
}

impl View for Dimwise {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let suits = match ir.cast::<Pad>(op) {
            Some(pad) => pad.nofold(ir).is_none() && pad.padding_value(ir).is_some(),
            None => {
                let rank = |value| ir.ty(value).rank();
                Self::is_kind(ir.def(op)) && rank(ir.operands(op)[0]) == rank(ir.result(op))
            }
        };
        suits.then_some(Self(op))
    }
}

impl Dimwise {
    pub fn is_kind(def: &OpDef) -> bool {
        [Pad::DEF, Concat::DEF, ExtractSlice::DEF].contains(&def)
    }

    pub fn sources(self, ir: &Ir) -> Values {
        ir.operands(self).iter().copied().filter(|&it| ir.ty(it).is_tensor()).collect()
    }

    /// Builds the same op on other `sources`, whose dim `i` is dim `dims[i]` of its own.
    pub fn rebuild(self, b: &mut Builder, sources: &[Value], dims: &[usize]) -> Option<Value> {
        let ty = b.ty(b.result(self));
        let shape: Shape = dims.iter().map(|&dim| ty.shape()[dim]).collect();
        let pick = |list: &[Mixed]| dims.iter().map(|&dim| list[dim]).collect::<Mixeds>();
        if let Some(pad) = b.cast::<Pad>(self.0) {
            let (low, high) = (pick(&pad.mixed_low(b)), pick(&pad.mixed_high(b)));
            let fill = border(b, pad)?;
            return Some(Pad::create(b, sources[0], &low, &high, fill, &shape).result(b));
        }
        if let Some(concat) = b.cast::<Concat>(self.0) {
            let along = dims.iter().position(|&dim| dim as i64 == concat.dim(b))?;
            let spec =
                OpSpec::new(Concat::DEF).operands(sources).attr("dim", Attr::i64(along as i64));
            let new = b.op(spec.results(&[shaped::with_shape(ty, &shape)]));
            return Some(b.result(new));
        }
        let [offsets, sizes, strides] = Slice::of(b, self).lists().map(|list| pick(list));
        Some(shaped::extract_slice(b, sources[0], &Slice { offsets, sizes, strides }))
    }
}
