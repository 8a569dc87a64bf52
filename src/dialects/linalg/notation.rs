//! The index notation in which the table of named ops gives their maps.

use super::Structured;
use crate::ir::{AffineExpr, AffineMap, Attr, AttrKind, Dense, Ir, Op, Type};

/// `"mnk: mk, kn, mn"`: a letter for each loop, outermost first, then the indices of each operand.
///
/// A capital is the position in a sliding window. If there is a loop `H`, then `h` in the first
/// operand stands for `h * stride + H * dilation`.
pub(super) struct Notation(pub &'static str);

impl Notation {
    fn parts(&self) -> (&'static str, impl Iterator<Item = &'static str>) {
        let (loops, operands) = self.0.split_once(':').unwrap_or_default();
        (loops, operands.split(',').map(str::trim))
    }

    pub fn loops(&self) -> &'static str {
        self.parts().0
    }

    /// The number of dims along which a window slides.
    pub fn window_rank(&self) -> usize {
        self.parts().0.chars().filter(char::is_ascii_uppercase).count()
    }

    pub fn maps(&self, ir: &Ir, op: Op) -> Vec<AffineMap> {
        let (loops, operands) = self.parts();
        let dim = |letter: char| loops.find(letter).map(AffineExpr::Dim);
        let factor = |name: &str, at: usize| {
            let given = Structured(op).inherent::<WindowSteps>(ir, name);
            given.and_then(|steps| steps.get(at).copied()).unwrap_or(1)
        };
        let map = |(operand, letters): (usize, &str)| {
            let mut windows = 0;
            let index = |letter: char| match dim(letter.to_ascii_uppercase()) {
                Some(tap) if operand == 0 => {
                    windows += 1;
                    let start = dim(letter)? * factor("strides", windows - 1);
                    Some(start + tap * factor("dilations", windows - 1))
                }
                _ => dim(letter),
            };
            AffineMap::new(loops.len(), 0, letters.chars().filter_map(index))
        };
        operands.enumerate().map(map).collect()
    }
}

/// Holds the strides or dilations of a window: `dense<[1, 2]> : tensor<2xi64>`.
pub struct WindowSteps;

impl AttrKind for WindowSteps {
    type Read = Vec<i64>;
    type Write<'a> = &'a [i64];
    const SUMMARY: &str = "a dense list of up to three i64";

    fn read(attr: &Attr) -> Option<Vec<i64>> {
        let dense = attr.as_dense().filter(|dense| dense.ty.element() == Type::I64)?;
        let &[count @ 1..=3] = dense.ty.shape() else { return None };
        Some((0..count as usize).map(|at| dense.bits(at) as i64).collect())
    }

    fn write(steps: &[i64]) -> Attr {
        let ty = Type::tensor(&[steps.len() as i64], Type::I64);
        Dense::from_bits(ty, steps.iter().map(|&step| step as u128)).into()
    }
}
