//! Puts a run of lanes together in a register, in the cheapest way that fits.
//!
//! In order: a register that already is the run, one built earlier that is still in scope, a
//! constant, a broadcast, a column of a transposed square, and last one shuffle for each source. A
//! lane with no defined value matches anything, and may hold anything afterwards.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::Splitter;
use super::grid::{Grid, Lane, Layout, Piece, Run};
use super::network::Network;
use crate::diagnostic::Result;
use crate::dialects::{arith, ub, vector};
use crate::ir::{Attr, Builder, Dense, Ir, Type, Value};

/// With fewer registers than this, shuffling each piece on its own is as cheap as a transposition.
const FEWEST_TRANSPOSED: usize = 3;
/// With fewer registers than this, one chain of shuffles is as short as a tree of them.
const FEWEST_HALVED: usize = 4;

impl Splitter<'_> {
    /// `piece` of `lanes`, which has `layout`'s shape.
    pub(super) fn piece(
        &mut self,
        b: &mut Builder,
        lanes: &Grid,
        layout: &Layout,
        piece: &Piece,
        element: Type,
    ) -> Result<Value> {
        self.build(
            b,
            lanes.run(&piece.at, layout.dim, piece.length),
            layout.piece_type(piece, element),
        )
    }

    /// Like [`piece`](Self::piece), but a vector even if it has one lane.
    pub(super) fn vector_piece(
        &mut self,
        b: &mut Builder,
        lanes: &Grid,
        layout: &Layout,
        piece: &Piece,
        element: Type,
    ) -> Result<Value> {
        self.build(
            b,
            lanes.run(&piece.at, layout.dim, piece.length),
            layout.vector_type(piece, element),
        )
    }

    /// `run` as a value of type `ty`: a 1-D vector, or for one lane a scalar.
    pub(super) fn build(&mut self, b: &mut Builder, run: Run, ty: Type) -> Result<Value> {
        let Some(first) = run.iter().flatten().next().copied() else {
            return Ok(ub::poison(b, ty));
        };
        let is_own = |(lane, index): (&Option<Lane>, usize)| {
            lane.is_none_or(|lane| lane == Lane { index, ..first })
        };
        if b.ty(first.source) == ty && run.iter().zip(0..).all(is_own) {
            return Ok(first.source);
        }
        let key = (run, ty);
        if let Some(&known) = self.built.get(&key).filter(|&&known| self.in_scope(b, known)) {
            return Ok(known);
        }
        let value = self.build_anew(b, &key.0, first, ty)?;
        self.built.insert(key, value);
        Ok(value)
    }

    fn in_scope(&self, ir: &Ir, value: Value) -> bool {
        ir.is_available(value, self.current)
    }

    fn build_anew(&mut self, b: &mut Builder, run: &Run, first: Lane, ty: Type) -> Result<Value> {
        let bits = |lane: &Option<Lane>| constant_bits(b, lane.unwrap_or(first));
        if let Some(bits) = run.iter().map(bits).collect::<Option<Vec<u128>>>()
            && (!ty.is_scalable() || bits.iter().all(|&it| it == bits[0]))
        {
            let attr = if ty.is_vector() {
                Dense::from_bits(ty, bits).into()
            } else {
                Attr::from_bits(bits[0], ty)
            };
            return Ok(arith::constant(b, attr));
        }
        if !ty.is_vector() {
            let source = self.flat(b, first.source)?;
            return Ok(vector::extract(b, source, &[(first.index as i64).into()]));
        }
        // A row of a scalable vector that has one lane for each `vscale` is no splat.
        let same = run.iter().flatten().all(|&lane| lane == first);
        if same && !(ty.is_scalable() && b.ty(first.source).is_scalable()) {
            let scalar = self.build(b, [Some(first)][..].into(), ty.element())?;
            return Ok(vector::broadcast(b, scalar, ty));
        }
        if ty.is_scalable() || run.iter().flatten().any(|lane| b.ty(lane.source).is_scalable()) {
            return Err(self.not_scalable(b));
        }
        if let Some(column) = self.column(b, run, first) {
            return self.build(b, column, ty);
        }
        let halved = self.by_halves(b, run, first)?;
        self.shuffled(b, halved.as_ref().unwrap_or(run), ty)
    }

    /// If `run` takes lanes from many registers: the same lanes in two, each made from half of those.
    ///
    /// Where the lanes of a half all agree in some bit of their position, its register also takes
    /// those with the other value of that bit, which a sibling run is about to ask for. So `n` registers are
    /// interleaved or dealt out in `n log n` shuffles.
    fn by_halves(&mut self, b: &mut Builder, run: &Run, first: Lane) -> Result<Option<Run>> {
        let (ty, sources) = (b.ty(first.source), sources_of(run.iter().flatten()));
        let is_register = |&source: &Value| b.ty(source) == ty && b.constant(source).is_none();
        let suits = sources.len() >= FEWEST_HALVED && sources.iter().all(is_register);
        let Some(Network { width, .. }) = Network::new(ty).filter(|_| suits) else {
            return Ok(None);
        };
        let shared = |half: &[Value]| {
            let place =
                |lane: &Lane| Some((half.iter().position(|&it| it == lane.source)?, lane.index));
            let own: BTreeSet<_> = run.iter().flatten().filter_map(place).collect();
            let differing =
                own.iter().fold(0, |bits, it| bits | (it.1 ^ own.first().map_or(0, |it| it.1)));
            let bit = 1 << differing.trailing_ones();
            let both: BTreeSet<_> =
                own.iter().flat_map(|&(at, index)| [(at, index), (at, index ^ bit)]).collect();
            let lanes = both.iter().map(|&(at, index)| Some(Lane { source: half[at], index }));
            (bit < width && both.len() <= width).then(|| lanes.collect::<Run>())
        };
        let (front, back) = sources.split_at(sources.len() / 2);
        let (Some(front), Some(back)) = (shared(front), shared(back)) else { return Ok(None) };
        let mut halved = run.clone();
        for mut half in [front, back] {
            half.resize(width, None);
            let source = self.build(b, half.clone(), ty)?;
            for (new, old) in halved.iter_mut().zip(run).filter(|(_, old)| old.is_some()) {
                let index = half.iter().position(|lane| lane == old);
                *new = index.map_or(*new, |index| Some(Lane { source, index }));
            }
        }
        Ok(Some(halved))
    }

    /// A vector that was not converted, such as an argument, as a 1-D one.
    fn flat(&mut self, b: &mut Builder, source: Value) -> Result<Value> {
        let ty = b.ty(source);
        if ty.rank() > 1 && ty.is_scalable() {
            return Err(self.not_scalable(b));
        }
        let flat = || Type::vector(&[ty.shape().iter().product()], ty.element());
        Ok(if ty.rank() == 1 { source } else { vector::shape_cast(b, source, flat()) })
    }

    /// If `run` takes the same lane of several registers, transposes them all and gives its lanes
    /// in the result: the other columns are about to be asked for.
    fn column(&mut self, b: &mut Builder, run: &Run, first: Lane) -> Option<Run> {
        let ty = b.ty(first.source);
        let row = |lane: &Option<Lane>| {
            lane.filter(|lane| lane.index == first.index && b.ty(lane.source) == ty)
                .map(|lane| lane.source)
        };
        let rows: Vec<Value> = run.iter().map(row).collect::<Option<_>>()?;
        let are_rows = rows.len() >= FEWEST_TRANSPOSED && rows[0] != rows[1];
        let network = Network::new(ty).filter(|_| are_rows)?;
        let mut column = Run::new();
        for square in rows.chunks(network.width) {
            let known = self.transposed.get(square).filter(|columns| self.in_scope(b, columns[0]));
            let columns = known.cloned().unwrap_or_else(|| network.transpose(b, square));
            let source = columns[first.index];
            self.transposed.insert(square.to_vec(), columns);
            column.extend((0..square.len()).map(|index| Some(Lane { source, index })));
        }
        Some(column)
    }

    /// The general case: the scalars are gathered in one vector, and each other source is
    /// shuffled in.
    fn shuffled(&mut self, b: &mut Builder, run: &Run, ty: Type) -> Result<Value> {
        let in_vector = |ir: &Ir, lane: Lane| {
            ir.ty(lane.source).is_vector() && ir.constant(lane.source).is_none()
        };
        let sources = sources_of(run.iter().flatten().filter(|&&lane| in_vector(b, lane)));
        let is_scalar =
            |lane: &Option<Lane>| lane.is_some_and(|lane| !sources.contains(&lane.source));
        // `picks` says where each lane of the run is in `so_far`, or is -1.
        let (mut so_far, mut picks, rest): (Value, Vec<i64>, _) = if run.iter().any(is_scalar) {
            let scalar = |lane: &Option<Lane>| [lane.filter(|_| is_scalar(lane))][..].into();
            let scalars: Vec<Value> = run
                .iter()
                .map(|lane| self.build(b, scalar(lane), ty.element()))
                .collect::<Result<_>>()?;
            let picks = run.iter().zip(0..).map(|(lane, at)| if is_scalar(lane) { at } else { -1 });
            (vector::FromElements::build(b, &scalars, ty).dest(b), picks.collect(), &sources[..])
        } else {
            let from_first = |lane: &Option<Lane>| lane.filter(|lane| lane.source == sources[0]);
            let picks =
                run.iter().map(|lane| from_first(lane).map_or(-1, |lane| lane.index as i64));
            (self.flat(b, sources[0])?, picks.collect(), &sources[sources.len().min(2) - 1..])
        };
        for &source in rest {
            let length = b.ty(so_far).shape()[0];
            for (pick, lane) in picks.iter_mut().zip(run).filter(|(pick, _)| **pick < 0) {
                *pick = lane
                    .filter(|lane| lane.source == source)
                    .map_or(-1, |lane| length + lane.index as i64);
            }
            let source = self.flat(b, source)?;
            so_far = vector::Shuffle::build(b, so_far, source, &picks).vector(b);
            picks
                .iter_mut()
                .zip(0..)
                .filter(|(pick, _)| **pick >= 0)
                .for_each(|(pick, at)| *pick = at);
        }
        Ok(so_far)
    }
}

pub(super) fn constant_bits(ir: &Ir, lane: Lane) -> Option<u128> {
    let constant = ir.constant(lane.source)?;
    constant.splat_bits().or_else(|| Some(constant.as_dense()?.bits(lane.index)))
}

/// The values that `lanes` come from, each once, in order.
fn sources_of<'a>(lanes: impl Iterator<Item = &'a Lane>) -> SmallVec<[Value; 4]> {
    let mut sources = SmallVec::new();
    for lane in lanes {
        sources.extend(Some(lane.source).filter(|source| !sources.contains(source)));
    }
    sources
}
