//! One description of every op that can be computed tile by tile, and the building of a tile.
//!
//! Each dim of each operand has a [`Reach`], which maps ranges of the op's loops to the range of
//! that dim which they touch. A tile is the same op on those slices, with its indices shifted.
//! Tiling, fusion and split reductions all rest on this, and so know nothing of single ops.
//!
//! An init is always sliced, so its reach must survive slicing. An input whose reach does not is
//! given whole, and the tile's body gathers from it.

use super::form::{copy_with, gather_inputs};
use super::order::{self, Step};
use super::reach::{Cut, Cuts, Reach, clamped, within_block};
use crate::analysis::bounds::is_multiple_of;
use crate::diagnostic::Result;
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::{
    Pack, Packing, Softmax, Structured, Unpack, WinogradFilterTransform, WinogradInputTransform,
    WinogradOutputTransform,
};
use crate::dialects::shaped::{self, Slice, typed_dims};
use crate::dialects::{affine, arith, tensor};
use crate::ir::{
    Access, AffineExpr, AffineMap, Builder, DYNAMIC, Ir, Mixed, Op, Value, ValueMap, Values,
};
use crate::transforms::overlap;
use crate::transforms::pad_and_concat::padded_empty;
use crate::transforms::temporaries::{self, part_of};

#[derive(Clone)]
pub struct Operand {
    pub value: Value,
    /// One for each dim.
    pub reach: Vec<Reach>,
}

impl Operand {
    pub fn depends_on(&self, dim: usize) -> bool {
        self.reach.iter().any(|reach| reach.depends_on(dim))
    }

    /// Whether cutting `loops` leaves it no slice that the op could index.
    pub fn resists(&self, loops: &[usize]) -> bool {
        let is_cut = |reach: &Reach| loops.iter().any(|&dim| reach.depends_on(dim));
        self.reach.iter().any(|reach| is_cut(reach) && !reach.survives_slicing())
    }
}

/// An op whose leading operands are `inputs` and then `inits`. `tensor.pad` has no init of its
/// own, and is given a `tensor.empty` as one.
#[derive(Clone)]
pub struct Tileable {
    pub op: Op,
    pub inputs: Vec<Operand>,
    pub inits: Vec<Operand>,
    pub loops: usize,
    /// The loops that only make sense whole.
    pub uncuttable: Vec<usize>,
}

impl Tileable {
    pub fn of(ir: &mut Ir, op: Op) -> Result<Self> {
        Self::describe(ir, op).ok_or_else(|| {
            ir.error(op, format!("`{}` cannot be cut into tiles", ir.name(op)))
                .help("linalg ops and `tensor.pad` can")
        })
    }

    pub fn describe(ir: &mut Ir, op: Op) -> Option<Self> {
        if let Some(structured) = ir.cast::<Structured>(op) {
            let operand = |(&value, map): (&Value, AffineMap)| Operand {
                value,
                reach: map.results().iter().cloned().map(Reach::Index).collect(),
            };
            let maps = structured.indexing_maps(ir);
            let mut inputs: Vec<_> = ir.operands(op).iter().zip(maps).map(operand).collect();
            let inits = inputs.split_off(structured.input_count(ir));
            let loops = structured.loop_count(ir);
            return Some(Self { op, inputs, inits, loops, uncuttable: vec![] });
        }
        let (input, init, uncuttable) = reaches(ir, op)?;
        let destination = match ir.cast::<tensor::Pad>(op) {
            Some(pad) => padded_empty(&mut ir.before(op), pad),
            None => ir.operands(op)[Destination::operands(ir, op).start],
        };
        let loops =
            input.iter().chain(&init).filter_map(Reach::as_loop).max().map_or(0, |last| last + 1);
        let inputs = vec![Operand { value: ir.operands(op)[0], reach: input }];
        let inits = vec![Operand { value: destination, reach: init }];
        Some(Self { op, inputs, inits, loops, uncuttable })
    }

    pub fn init_values(&self) -> Values {
        self.inits.iter().map(|init| init.value).collect()
    }

    /// Whether the old contents of an init do not matter.
    pub fn overwrites(&self, ir: &Ir, init: usize) -> bool {
        let operand = self.inputs.len() + init;
        match ir.cast::<Structured>(self.op) {
            Some(op) => op.overwrites(ir, operand),
            None => {
                !ir.accesses(self.op).nth(operand).is_some_and(|it| it.1.contains(Access::READ))
            }
        }
    }

    /// The size of a loop. It comes from an init where it can, so that the tiles provably cover it.
    pub fn extent(&self, b: &mut Builder, along: usize) -> Mixed {
        let sources = self.inits.iter().chain(&self.inputs).filter_map(|operand| {
            Some((operand.value, operand.reach.iter().position(|it| it.as_loop() == Some(along))?))
        });
        let source = sources.min_by_key(|&(value, dim)| b.ty(value).shape()[dim] == DYNAMIC);
        let (value, dim) = source.expect("the verifier checks that each loop has a size");
        shaped::dim(b, value, dim)
    }

    /// Checks that tiles can be built that cut `loops`.
    pub fn check_cuts(&self, ir: &Ir, loops: &[usize]) -> Result<()> {
        let refuse = |message: String| Err(ir.error(self.op, message));
        if let Some(dim) = loops.iter().find(|dim| self.uncuttable.contains(dim)) {
            return refuse(format!("`{}` needs all of loop {dim} at once", ir.name(self.op)));
        }
        if let Some(init) = self.inits.iter().position(|init| init.resists(loops)) {
            return refuse(format!("output {init} is not indexed by a rising, linear map"));
        }
        let sliced = self.inputs.iter().filter(|input| !input.resists(loops)).chain(&self.inits);
        let sized: Vec<usize> =
            sliced.flat_map(|it| &it.reach).filter_map(Reach::as_loop).collect();
        match (0..self.loops).find(|dim| !sized.contains(dim)) {
            Some(dim) => refuse(format!("only an input with a non-linear map sizes loop {dim}")),
            None => Ok(()),
        }
    }

    /// Makes sure that the tiles may run one after the other, with `steps` as the outer loops.
    pub fn allow_sequence(&mut self, ir: &mut Ir, steps: &[Step]) -> Result<()> {
        self.allow(ir, |ir, op| order::check_tiling(ir, op, steps))
    }

    /// Makes sure that the tiles along `loops` may run at the same time.
    pub fn allow_parallel(&mut self, ir: &mut Ir, loops: &[usize]) -> Result<()> {
        self.allow(ir, |ir, op| order::check_parallel(ir, op, loops))
    }

    fn allow(
        &mut self,
        ir: &mut Ir,
        check: impl FnOnce(&mut Ir, Structured) -> Result<()>,
    ) -> Result<()> {
        if let Some(op) = ir.cast(self.op) {
            check(ir, op)?;
        } else if let Some(softmax) = ir.cast::<Softmax>(self.op) {
            let (input, output) = (softmax.input(ir), softmax.output(ir));
            if ir.ty(input).is_memref() {
                let other = if overlap::same_view(ir, input, output) { output } else { input };
                overlap::run_when_apart(ir, self.op, &[(output, other), (output, output)])?;
            }
        }
        // A test for overlap gives the op other names for its memrefs.
        for (operand, &value) in
            self.inputs.iter_mut().chain(&mut self.inits).zip(ir.operands(self.op))
        {
            if ir.ty(value).is_memref() {
                operand.value = value;
            }
        }
        Ok(())
    }

    /// The part of `operand` that a tile touches; `None` for all of it.
    pub fn slice(&self, b: &mut Builder, operand: &Operand, cuts: &Cuts) -> Option<Slice> {
        operand.reach.iter().any(|reach| reach.is_cut(cuts)).then(|| self.span(b, operand, cuts))
    }

    /// The part of `operand` that a tile touches. A dim that is not cut keeps the operand's own
    /// size, so that slices taken by different ops are seen to be equal.
    pub fn span(&self, b: &mut Builder, operand: &Operand, cuts: &Cuts) -> Slice {
        let mut slice = Slice::leading(&typed_dims(b, operand.value));
        for (dim, reach) in operand.reach.iter().enumerate().filter(|(_, it)| it.is_cut(cuts)) {
            let point = |along: usize| match cuts[along] {
                Some(cut) => cut,
                None if reach.depends_on(along) => Cut::first(self.extent(b, along)),
                None => Cut::first(1.into()),
            };
            let points: Vec<Cut> = (0..self.loops).map(point).collect();
            let run = reach.run(b, &points, slice.sizes[dim]);
            (slice.offsets[dim], slice.sizes[dim]) = (run.offset, run.size);
        }
        slice
    }

    /// The parts of the inputs that a tile reads. One that has no such part is given whole.
    pub fn input_parts(&self, b: &mut Builder, cuts: &Cuts) -> Values {
        let loops = cut_loops(cuts);
        let part = |input: &Operand| {
            let slice = if input.resists(&loops) { None } else { self.slice(b, input, cuts) };
            slice.map_or(input.value, |slice| part_of(b, input.value, &slice))
        };
        self.inputs.iter().map(part).collect()
    }

    /// Builds the op for one tile, writing to `destinations`. [`check_cuts`](Self::check_cuts) must
    /// have passed.
    pub fn build(&self, b: &mut Builder, cuts: &Cuts, destinations: &[Value]) -> Op {
        let b = &mut b.standing_for(self.op);
        let inputs = self.input_parts(b, cuts);
        self.build_on(b, cuts, &inputs, destinations)
    }

    pub fn build_on(
        &self,
        b: &mut Builder,
        cuts: &Cuts,
        inputs: &[Value],
        destinations: &[Value],
    ) -> Op {
        if let Some(pad) = b.cast::<tensor::Pad>(self.op) {
            return build_pad(b, pad, cuts, inputs[0], destinations[0]);
        }
        if let Some(unpack) = b.cast::<Unpack>(self.op)
            && let Some(part) = build_unaligned_unpack(b, unpack, cuts, inputs[0], destinations[0])
        {
            return part;
        }
        let mut spec = b.spec(self.op);
        spec.operands[..inputs.len() + destinations.len()]
            .copy_from_slice(&[inputs, destinations].concat());
        spec.results = b.types(destinations).into_iter().filter(|ty| ty.is_tensor()).collect();
        let tile = copy_with(b, self.op, spec);
        let Some(mut tile) = b.cast::<Structured>(tile) else { return tile };
        let loops = cut_loops(cuts);
        let gathered: Vec<usize> =
            (0..inputs.len()).filter(|&at| self.inputs[at].resists(&loops)).collect();
        if !gathered.is_empty() {
            tile = gather_inputs(b, tile, &gathered).expect("`check_cuts` found all loops sized");
        }
        shift_indices(b, tile, cuts);
        tile.0
    }
}

pub fn cut_loops(cuts: &Cuts) -> Vec<usize> {
    (0..cuts.len()).filter(|&dim| cuts[dim].is_some()).collect()
}

/// Makes `linalg.index` in a tile count from the start of the whole op.
pub fn shift_indices(ir: &mut Ir, tile: Structured, cuts: &Cuts) {
    for index in tile.index_ops(ir) {
        if let Some(cut) = cuts[index.position(ir)] {
            let result = index.result(ir);
            shift(&mut ir.after(index), result, cut.offset);
        }
    }
}

/// Adds `offset` to `position` for all its present users.
fn shift(b: &mut Builder, position: Value, offset: Mixed) {
    let uses = b.uses(position).to_vec();
    let shifted = affine::add(b, position.into(), offset);
    let shifted = arith::value_of(b, shifted);
    uses.into_iter().for_each(|used| b.set_operand(used, shifted));
}

/// The reach of the one input and the one init, and the loops that cannot be cut.
fn reaches(ir: &Ir, op: Op) -> Option<(Vec<Reach>, Vec<Reach>, Vec<usize>)> {
    let plain = |rank| (0..rank).map(Reach::along).collect::<Vec<_>>();
    let rank = ir.ty(*ir.operands(op).first()?).rank();
    let spatial = |side: usize, alpha: i64, size: i64, halo: i64| {
        let (size, halo) = if alpha == 1 { (1, 0) } else { (size, halo) };
        Reach::Blocks { along: 2 + side, size: size.into(), halo, may_end_early: false }
    };
    let image = |[rows, columns]: [Reach; 2]| vec![Reach::along(4), rows, columns, Reach::along(5)];
    Some(if let Some(softmax) = ir.cast::<Softmax>(op) {
        (plain(rank), plain(rank), vec![softmax.dimension(ir) as usize])
    } else if let Some(pad) = ir.cast::<tensor::Pad>(op) {
        let inside = |(along, low)| match pad.keeps_dim(ir, along) {
            true => Reach::along(along),
            false => Reach::Inside { along, low },
        };
        (pad.mixed_low(ir).into_iter().enumerate().map(inside).collect(), plain(rank), vec![])
    } else if let Some(pack) = ir.cast::<Pack>(op) {
        let (packing, source) = (pack.packing(ir), ir.ty(pack.source(ir)).shape());
        let mut input = vec![Reach::Whole; rank];
        for (along, &dim) in packing.outer.iter().enumerate() {
            input[dim] = packing.tile(dim).map_or(Reach::along(along), |size| {
                let divides =
                    source[dim] != DYNAMIC && is_multiple_of(ir, source[dim].into(), size);
                let may_end_early = pack.padding_value(ir).is_some() && !divides;
                Reach::Blocks { along, size, halo: 0, may_end_early }
            });
        }
        (input, with_whole_tiles(plain(rank), &packing), vec![])
    } else if let Some(unpack) = ir.cast::<Unpack>(op) {
        let packing = unpack.packing(ir);
        let outer = packing.outer.iter().map(|&along| {
            packing.tile(along).map_or(Reach::along(along), |size| Reach::BlockOf { along, size })
        });
        (with_whole_tiles(outer.collect(), &packing), plain(packing.outer.len()), vec![])
    } else if ir.is::<WinogradFilterTransform>(op) {
        (plain(4), vec![Reach::Whole, Reach::Whole, Reach::along(3), Reach::along(0)], vec![1, 2])
    } else if let Some(transform) = ir.cast::<WinogradInputTransform>(op) {
        let (alphas, fmr) = (ir.ty(transform.output(ir)).shape(), transform.fmr(ir));
        let sides = [0, 1].map(|side| spatial(side, alphas[side], fmr.outputs(), fmr.taps() - 1));
        (image(sides), plain(6), vec![0, 1])
    } else {
        let transform = ir.cast::<WinogradOutputTransform>(op)?;
        let (alphas, fmr) = (ir.ty(transform.value(ir)).shape(), transform.fmr(ir));
        (
            plain(6),
            image([0, 1].map(|side| spatial(side, alphas[side], fmr.outputs(), 0))),
            vec![0, 1],
        )
    })
}

fn with_whole_tiles(mut outer: Vec<Reach>, packing: &Packing) -> Vec<Reach> {
    outer.resize(outer.len() + packing.inner.len(), Reach::Whole);
    outer
}

/// A tile that starts inside a packed tile: unpacks up to its end, and gives the slice from its start.
fn build_unaligned_unpack(
    b: &mut Builder,
    op: Unpack,
    cuts: &Cuts,
    source: Value,
    model: Value,
) -> Option<Op> {
    let packing = op.packing(b);
    let skipped = |(dim, cut): (usize, &Option<Cut>)| {
        cut.zip(packing.tile(dim)).map_or(0.into(), |(cut, size)| within_block(b, cut.offset, size))
    };
    let skipped: Vec<Mixed> = cuts.iter().enumerate().map(skipped).collect();
    skipped.iter().any(|&count| count != 0.into()).then_some(())?;
    let wanted = Slice::new(&skipped, &typed_dims(b, model));
    let ends = skipped.iter().zip(&wanted.sizes).map(|(&start, &size)| affine::add(b, start, size));
    let ends: Vec<Mixed> = ends.collect();
    let (mut spec, room) = (b.spec(op), temporaries::empty(b, b.ty(model), &ends));
    spec.operands[..2].copy_from_slice(&[source, room]);
    let unpacked = b.op(spec.results(&[b.ty(room)]));
    let part = shaped::extract_slice(b, b.result(unpacked), &wanted);
    b.defining_op(part)
}

/// The op that does the work of `tile`, which is what handles follow.
pub fn working_op(ir: &Ir, tile: Op) -> Op {
    let slice = ir.cast::<tensor::ExtractSlice>(tile);
    slice.and_then(|slice| ir.defining_op(slice.source(ir))).unwrap_or(tile)
}

fn build_pad(b: &mut Builder, pad: tensor::Pad, cuts: &Cuts, source: Value, model: Value) -> Op {
    use AffineExpr::Dim;
    let (mut low, mut high) = (pad.mixed_low(b), pad.mixed_high(b));
    for (dim, cut) in cuts.iter().enumerate() {
        let Some(cut) = cut.filter(|_| !pad.keeps_dim(b, dim)) else { continue };
        low[dim] = clamped(b, Dim(0) - Dim(1), &[low[dim], cut.offset], cut.size);
        let inner = shaped::dim(b, source, dim);
        high[dim] = affine::apply(b, Dim(0) - Dim(1) - Dim(2), &[cut.size, low[dim], inner]);
    }
    let ((static_low, low), (static_high, high)) = (Mixed::split(&low), Mixed::split(&high));
    let tile = tensor::Pad::build(b, source, &low, &high, &static_low, &static_high, b.ty(model));
    let (from, to) = (pad.region(b), tile.region(b));
    b.clone_region(from, to, &mut ValueMap::default());
    let body = b.body(tile);
    for (dim, cut) in cuts.iter().enumerate() {
        let (position, start) = (b.arguments(body)[dim], b.start_of(body));
        if let Some(cut) = cut {
            shift(&mut b.moved_to(start), position, cut.offset);
        }
    }
    tile.0
}
