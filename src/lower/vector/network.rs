//! Shuffle networks that transpose or reduce several registers at once.
//!
//! Each stage deals the lanes of two registers out again, evens to one and odds to the other: first
//! single lanes within each 128-bit group, then whole groups. Those are the shuffles that x86 has
//! with an immediate operand (`vshufps`, `vshuff32x4`) and AArch64 has as `uzp`.

use crate::dialects::{ub, vector};
use crate::ir::{Builder, Type, Value};

const GROUP_BITS: usize = 128;

pub(super) struct Network {
    ty: Type,
    pub width: usize,
    /// The lanes in a 128-bit group.
    group: usize,
}

/// A register, and for each of its lanes a number that travels with it.
struct Tagged {
    value: Value,
    tags: Vec<Option<usize>>,
}

impl Network {
    /// For registers of type `ty`, if its length is a power of two.
    pub fn new(ty: Type) -> Option<Self> {
        let &[width] = ty.shape() else { return None };
        let (width, bits) = (width as usize, ty.element().bits()?.next_power_of_two() as usize);
        let group = (GROUP_BITS / bits).clamp(1, width);
        (width.is_power_of_two() && width > 1 && !ty.is_scalable()).then_some(Self {
            ty,
            width,
            group,
        })
    }

    /// For each stage, the shuffle masks of its even and its odd output.
    fn stages(&self) -> Vec<[Vec<i64>; 2]> {
        let mask = |block: usize, span: usize, parity: usize| -> Vec<i64> {
            let pick = |lane: usize| {
                let (base, half, within) =
                    (lane / span * span, lane % span / (span / 2), lane % (span / 2));
                half * self.width + base + (within / block * 2 + parity) * block + within % block
            };
            (0..self.width).map(|lane| pick(lane) as i64).collect()
        };
        let within = (0..self.group.ilog2()).map(|_| (1, self.group));
        let across = (0..(self.width / self.group).ilog2()).map(|_| (self.group, self.width));
        within
            .chain(across)
            .map(|(block, span)| [0, 1].map(|parity| mask(block, span, parity)))
            .collect()
    }

    /// The columns of `rows`, each padded with poison to the full width.
    pub fn transpose(&self, b: &mut Builder, rows: &[Value]) -> Vec<Value> {
        let filler = ub::poison(b, self.ty);
        let mut registers = rows.to_vec();
        registers.resize(self.width, filler);
        for masks in self.stages() {
            let mut dealt = [vec![], vec![]];
            for pair in registers.chunks(2) {
                for (mask, half) in masks.iter().zip(&mut dealt) {
                    let shuffle = |b: &mut Builder| {
                        vector::Shuffle::build(b, pair[0], pair[1], mask).vector(b)
                    };
                    half.push(if pair == [filler; 2] { filler } else { shuffle(b) });
                }
            }
            registers = dealt.concat();
        }
        registers
    }

    /// Combines each `length` neighbouring lanes of `rows`, of which there are at most `length`. Gives
    /// one register, and the lane of it that holds each total.
    pub fn reduce(
        &self,
        b: &mut Builder,
        rows: &[Value],
        length: usize,
        combine: impl Fn(&mut Builder, Value, Value) -> Value,
    ) -> (Value, Vec<usize>) {
        let tags =
            |row: usize| (0..self.width).map(move |lane| Some((row * self.width + lane) / length));
        let tagged = |(row, &value)| Tagged { value, tags: tags(row).collect() };
        let mut registers: Vec<Tagged> = rows.iter().enumerate().map(tagged).collect();
        for [evens, odds] in self.stages().into_iter().take(length.ilog2() as usize) {
            let merge = |pair: &[Tagged]| {
                // An odd one out is paired with itself, and the copy's lanes are ignored.
                let (left, right) = (pair[0].value, pair[pair.len() - 1].value);
                let [x, y] = [&evens, &odds]
                    .map(|mask| vector::Shuffle::build(b, left, right, mask).vector(b));
                let tag = |&pick: &i64| {
                    pair.get(pick as usize / self.width)?.tags[pick as usize % self.width]
                };
                Tagged { value: combine(b, x, y), tags: evens.iter().map(tag).collect() }
            };
            registers = registers.chunks(2).map(merge).collect();
        }
        let Tagged { value, tags } = &registers[0];
        let lanes = (0..rows.len() * self.width / length)
            .filter_map(|row| tags.iter().position(|&tag| tag == Some(row)));
        (*value, lanes.collect())
    }
}
