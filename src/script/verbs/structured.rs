//! Verbs that cut linalg's structured ops into tiles and fuse them.

use super::{Arg, Made, Param, Site, VectorSize, samples, verbs};
use crate::diagnostic::{Error, Result};
use crate::dialects::linalg::{IteratorType, Structured};
use crate::dialects::scf::Loop;
use crate::ir::{DYNAMIC, Ir, Mixed, Module, Op, OpRef};
use crate::transforms::loops;
use crate::transforms::structured::{
    self, Partials, Recompute, Schedule, SplitPoint, TileSize, Tiled,
};

const TWO_READERS: &str = "\
func.func @two_readers(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %e = tensor.empty() : tensor<8xf32>
  %n = linalg.negf ins(%x : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %a = linalg.abs ins(%n : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  %b = linalg.exp ins(%n : tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %a, %b : tensor<8xf32>, tensor<8xf32>
}";

const EXP_AND_SUM: &str = "\
func.func @exp_sum(%x: tensor<?xf32>, %e: tensor<?xf32>, %s: tensor<f32>) -> (tensor<?xf32>, tensor<f32>) {
  %exp = linalg.exp ins(%x : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %sum = linalg.reduce { arith.addf } ins(%exp : tensor<?xf32>) outs(%s : tensor<f32>) dimensions = [0]
  return %exp, %sum : tensor<?xf32>, tensor<f32>
}";

const ADD_25: &str = "\
func.func @add(%a: tensor<25xf32>, %b: tensor<25xf32>) -> tensor<25xf32> {
  %r = linalg.add ins(%a, %b : tensor<25xf32>, tensor<25xf32>) outs(%b : tensor<25xf32>) -> tensor<25xf32>
  return %r : tensor<25xf32>
}";

verbs! {
    /// Computes an op tile by tile, with one `scf.for` for each size that is not 0.
    ///
    /// There is a size for each loop of the op; those left out are 0, which leaves a loop whole.
    /// `[4]` as a size is scalable, and a payload value is a size known at run time. Any shape
    /// works: the last tile is smaller. It takes all linalg ops and `tensor.pad`, on tensors or
    /// memrefs, and also the outermost of a nest of loops.
    ///
    /// `order` lists the op's loops in the order in which to nest them. With `fuse: true`, every
    /// producer that can be computed in the loops without repeating work is moved there.
    ///
    /// Returns `.op`, `.loops` (outermost first) and `.fused`. Tiling several reduction loops
    /// reorders the reduction. It refuses to do that unless the body is a plain sum, product,
    /// minimum, maximum or bitwise reduction, and refuses to reorder side effects. Memrefs that
    /// may overlap are tested at run time.
    #[verb(
        each_op,
        by_loop = 0,
        example(samples::MATMUL, r#"payload.match_op("linalg.matmul").tile([4, 8, 0]);"#)
    )]
    fn tile(
        ir: &mut Ir,
        op: Op,
        sizes: Vec<TileSize>,
        order: Option<Vec<usize>>,
        fuse: Option<bool>,
    ) -> Result<Made> {
        if ir.is::<Loop>(op) {
            let fixed = sizes
                .iter()
                .map(|&size| if let TileSize::Fixed(size) = size { Some(size) } else { None });
            let sizes =
                fixed.collect::<Option<Vec<_>>>().filter(|_| order.is_none() && fuse.is_none());
            let sizes = sizes
                .ok_or_else(|| ir.error(op, "a nest of loops takes plain sizes and no options"))?;
            return loops::tile(ir, op, &sizes).map(|nest| Made::in_loops(nest.op, nest.loops));
        }
        let tiled = structured::tile_with(
            ir,
            op,
            &sizes,
            Schedule::Sequential(&order.unwrap_or_default()),
        )?;
        Ok(with_producers(ir, tiled, fuse))
    }

    /// Like `tile`, with one `scf.forall` that runs on threads.
    ///
    /// With `counts: true` the numbers are how many tiles to make, not their sizes. With
    /// `threads: false` the loop is only marked as parallel, for `parallelize` to use later.
    ///
    /// Returns `.op`, `.loops` and `.fused`. It refuses to cut a reduction loop, whose tiles would
    /// race; `split_reduction` can do that.
    #[verb(
        each_op,
        by_loop = 0,
        example(samples::MATMUL, r#"payload.match_op("linalg.matmul").tile_parallel([32, 64]);"#)
    )]
    fn tile_parallel(
        ir: &mut Ir,
        op: Op,
        sizes: Vec<TileSize>,
        fuse: Option<bool>,
        counts: Option<bool>,
        threads: Option<bool>,
    ) -> Result<Made> {
        let tiled = structured::tile_with(ir, op, &as_counts(sizes, counts), Schedule::Parallel)?;
        run_on_threads(ir, &tiled.loops, threads);
        Ok(with_producers(ir, tiled, fuse))
    }

    /// Moves an op into a loop over tiles, or merges it into another op.
    ///
    /// A producer computes just the slices that the loop takes of its result, or with which the
    /// loop starts an output, as the fill before a matmul does. It goes to the outermost place in
    /// `target` where the slice is known, through any loops in between. Slices that are equal or
    /// nearly so are computed once. If the result is also used after the loop, the loop gives it
    /// where its tiles provably cover it; otherwise the original stays too.
    ///
    /// A producer that has no tiles, such as a `tensor.empty`, is computed whole.
    ///
    /// A consumer of the loop's result runs on each tile as soon as that is finished.
    ///
    /// If `target` is a structured op, the elementwise op becomes part of its body, and one of its
    /// results if there are other users.
    ///
    /// Returns the fused ops. It refuses to put start values or a consumer into a loop over a
    /// reduction. On memrefs it takes producers only, and refuses unless the buffers are shown
    /// not to overlap.
    #[verb(
        each_op,
        example(
            samples::ROW_SUM,
            r#"let rows = payload.match_op("linalg.reduce").tile([8]);
payload.match_op("linalg.fill").fuse_into(rows.loops[0]);"#
        )
    )]
    fn fuse_into(ir: &mut Ir, op: Op, target: Op) -> Result<Vec<Op>> {
        structured::fuse_into(ir, op, target)
    }

    /// Fuses into a loop all the ops before it that it needs, as far as they can be fused.
    ///
    /// An op stays outside if some of its elements would be computed more than once, unless
    /// `recompute` is true. Returns the fused ops in program order.
    #[verb(
        each_op,
        idle = "no op before the loop computes what it reads",
        example(
            samples::ROW_SUM,
            r#"payload.match_op("linalg.reduce").tile([8]).loops[0].fuse_producers();"#
        )
    )]
    fn fuse_producers(ir: &mut Ir, op: Op, recompute: Option<bool>) -> Result<Vec<Op>> {
        if !ir.is::<Loop>(op) {
            return Err(ir
                .error(op, format!("`{}` is not a loop", ir.name(op)))
                .help("use `.loops[0]` of `tile`"));
        }
        let recompute = if recompute == Some(true) { Recompute::Allowed } else { Recompute::Never };
        Ok(structured::fuse_producers(ir, op, recompute))
    }

    /// Merges each elementwise op on tensors into its first user, where that repeats no work.
    ///
    /// The user may be a reduction, so `exp` and its sum take one pass. Up to four channels of a pixel
    /// count as one use. Named contractions and convolutions are left alone. Returns whether anything was merged.
    #[verb(each_root, idle = "no elementwise op on tensors feeds a structured op that can take it without repeating work", example(EXP_AND_SUM, "payload.fuse_elementwise();"))]
    fn fuse_elementwise(ir: &mut Ir, root: Op) -> Result<bool> {
        Ok(structured::fuse_all_elementwise(ir, root))
    }

    /// Gives each structured op that reads a result of this one its own copy, and returns the copies.
    ///
    /// `fuse_elementwise` can then merge each into its reader, so that a cheap result is computed
    /// again and never stored. It refuses memrefs and side effects.
    #[verb(each_op, example(TWO_READERS, r#"payload.match_op("linalg.negf").rematerialize();"#))]
    fn rematerialize(ir: &mut Ir, op: Op) -> Result<Vec<Op>> {
        structured::rematerialize(ir, op)
    }

    /// Reorders the loops of an op or of a nest: new loop `i` is old loop `order[i]`.
    ///
    /// Returns the op, as a `linalg.generic`. It refuses to swap the loops of a float sum or product
    /// that has no `fastmath<reassoc>`, or of a body that is no plain reduction.
    ///
    /// A nest may be triangular, and statements between its loops get loops of their own. The
    /// result is its new outermost loop, and it refuses to reverse a dependence.
    #[verb(
        each_op,
        example(samples::MATMUL, r#"payload.match_op("linalg.matmul").interchange([0, 2, 1]);"#)
    )]
    fn interchange(ir: &mut Ir, op: Op, order: Vec<usize>) -> Result<Op> {
        if ir.is::<Loop>(op) {
            loops::interchange(ir, op, &order)
        } else {
            structured::interchange(ir, op, &order)
        }
    }

    /// Cuts an op in two along one of its loops, or with `along` 0 a loop itself.
    ///
    /// The cut is `after` that many positions, or at the last `multiple` of a number. Returns
    /// `.main` and `.rest`; one that is known to have no work is an empty handle.
    #[verb(
        each_op,
        example(samples::ADD, r#"payload.match_op("linalg.add").split(0, #{multiple: 16});"#)
    )]
    fn split(
        ir: &mut Ir,
        op: Op,
        along: usize,
        after: Option<Mixed>,
        multiple: Option<i64>,
    ) -> Result<Made> {
        let point = match (after, multiple) {
            (Some(after), None) => SplitPoint::After(after),
            (None, Some(multiple)) => SplitPoint::Multiple(multiple),
            _ => return Err(Error::new("give either `after` or `multiple`").fault()),
        };
        let [main, rest] = match along {
            0 if ir.is::<Loop>(op) => loops::split(ir, op, point).map(|it| [it.main, it.after])?,
            _ => structured::split(ir, op, along, point)?,
        };
        Ok(Made::fields([("main", main.into()), ("rest", rest.into())]))
    }

    /// Splits a reduction into independent partial results, which are merged at the end.
    ///
    /// `sizes` has one tile size for each loop, 0 for the parallel ones; a single number is for the
    /// innermost reduction. The op steps over the tiles and keeps a partial result for each position
    /// in a tile, so that it has no reduction left along those loops. With `parallel: true` it keeps
    /// one for each tile instead, and the tiles run on threads; `counts` and `threads` are then as
    /// in `tile_parallel`.
    ///
    /// Returns `.fill`, `.op`, `.loops` and `.merge`. It reorders float sums. It takes a plain sum,
    /// product, minimum, maximum or bitwise reduction, and on tensors one that chooses all its
    /// outputs by one comparison, such as an argmax. Ties and NaN then give what they gave before.
    #[verb(
        each_op,
        by_loop = 0,
        example(samples::ROW_SUM, r#"payload.match_op("linalg.reduce").split_reduction(16);"#)
    )]
    fn split_reduction(
        ir: &mut Ir,
        op: Op,
        sizes: OneOrMany<TileSize>,
        parallel: Option<bool>,
        counts: Option<bool>,
        threads: Option<bool>,
    ) -> Result<Made> {
        let sizes = match sizes {
            OneOrMany::Many(sizes) => sizes,
            OneOrMany::One(size) => {
                let reductions =
                    ir.cast::<Structured>(op).map(|op| op.loops_of(ir, IteratorType::Reduction));
                let before = reductions.and_then(|loops| loops.last().copied()).unwrap_or(0);
                [vec![TileSize::Fixed(0.into()); before], vec![size]].concat()
            }
        };
        let partials = if parallel == Some(true) { Partials::Tiles } else { Partials::Lanes };
        let split = structured::split_reduction(ir, op, &as_counts(sizes, counts), partials)?;
        if partials == Partials::Tiles {
            run_on_threads(ir, &split.loops, threads);
        }
        Ok(Made::fields([
            ("fill", split.fills.into()),
            ("op", split.op.into()),
            ("loops", Made::list(split.loops)),
            ("merge", split.merges.into()),
        ]))
    }

    /// Two tile sizes near `target` that fill a loop of one op exactly.
    ///
    /// Returns `.low`, `.high` and `.split`: tiles of `low` up to `split`, then tiles of `high`. Both
    /// are multiples of `divisor`. They are payload values if the loop's size is not a constant.
    #[verb(
        whole_module,
        example(
            ADD_25,
            r#"let add = payload.match_op("linalg.add");
let sizes = add.multitile_sizes(0, 8);
let parts = add.split(0, sizes.split);
parts.main.tile([sizes.low]);
parts.rest.tile([sizes.high]);"#
        )
    )]
    fn multitile_sizes(
        module: &mut Module,
        ops: &[OpRef],
        along: usize,
        target: i64,
        divisor: Option<i64>,
    ) -> Result<Arg> {
        let at = only_op(ops)?;
        let sizes = structured::multitile_sizes(
            module.unit_mut(at.unit),
            at.op,
            along,
            target,
            divisor.unwrap_or(1),
        )?;
        let fields = [("low", sizes.low), ("high", sizes.high), ("split", sizes.split)];
        Ok(Arg::Map(fields.map(|(name, size)| (name.into(), as_arg(at, size))).into()))
    }

    /// Falling tile sizes that fill a loop of one op exactly: `target`, then powers of two.
    ///
    /// Returns the lists `.sizes` and `.chunks`, the length that each size covers.
    #[verb(
        whole_module,
        example(
            ADD_25,
            r#"let add = payload.match_op("linalg.add");
let plan = add.continuous_tile_sizes(0, 9);
add.split(0, plan.chunks[0]).main.tile([plan.sizes[0]]);"#
        )
    )]
    fn continuous_tile_sizes(
        module: &mut Module,
        ops: &[OpRef],
        along: usize,
        target: i64,
    ) -> Result<Arg> {
        let at = only_op(ops)?;
        let plan =
            structured::continuous_tile_sizes(module.unit_mut(at.unit), at.op, along, target)?;
        let sizes = plan.iter().map(|step| step.0).collect();
        let chunks = plan.iter().map(|step| as_arg(at, step.1)).collect();
        Ok(Arg::Map([("sizes".into(), sizes), ("chunks".into(), chunks)].into()))
    }

    /// Counts for `tile_parallel` that cut one op into at most `threads` equal tiles.
    ///
    /// Inner loops are cut first, in multiples of `bits` where the rows allow that. A loop whose size
    /// is not a constant gets 1.
    #[verb(whole_module, example(ADD_25, r#"let add = payload.match_op("linalg.add");
add.tile_parallel(add.tile_counts(8), #{counts: true});"#))]
    fn tile_counts(module: &mut Module, ops: &[OpRef], threads: i64, bits: Option<i64>) -> Result<Arg> {
        let at = only_op(ops)?;
        let ir = module.unit_mut(at.unit);
        let width = ir.operands(at.op).first().and_then(|&it| ir.ty(it).element().bits());
        let lanes = bits.zip(width).and_then(|(bits, width)| bits.checked_div(width.into()));
        Ok(structured::tile_counts(ir, at.op, threads, lanes.unwrap_or(1).max(1))?.into_iter().collect())
    }

    /// Replaces a structured op by scalar loops, on tensors or memrefs.
    ///
    /// Returns the loops, outermost first.
    #[verb(each_op, example(samples::ADD, r#"payload.match_op("linalg.add").to_loops();"#))]
    fn to_loops(ir: &mut Ir, op: Op) -> Result<Vec<Op>> {
        structured::to_loops(ir, op)
    }

    /// Cuts an op along one of its loops into parts of these lengths, and returns the parts.
    ///
    /// What is left after a last length that is a number is one more part.
    #[verb(each_op, example(samples::MATMUL, r#"payload.match_op("linalg.matmul").split_into(0, [4, 2]);"#))]
    fn split_into(ir: &mut Ir, op: Op, along: usize, lengths: Vec<Mixed>) -> Result<Vec<Op>> {
        let (mut parts, mut rest) = (vec![], Some(op));
        let cuts = lengths.len() - usize::from(matches!(lengths.last(), Some(Mixed::Dynamic(_))));
        for &length in &lengths[..cuts] {
            let Some(whole) = rest else { break };
            let [part, after] = structured::split(ir, whole, along, SplitPoint::After(length))?;
            parts.extend(part);
            rest = after;
        }
        Ok(parts.into_iter().chain(rest).collect())
    }

    /// Tiles by 1 each loop of a structured op whose size is not a constant, and returns the op.
    #[verb(each_op, example(samples::MATMUL, r#"payload.match_op("linalg.matmul").scalarize();"#))]
    fn scalarize(ir: &mut Ir, op: Op) -> Result<Op> {
        let sizes = ir.cast::<Structured>(op).map(|op| op.static_loop_sizes(ir)).unwrap_or_default();
        let sizes: Vec<Mixed> = sizes.iter().map(|&size| i64::from(size == DYNAMIC).into()).collect();
        Ok(structured::tile(ir, op, &sizes)?.op)
    }
}

fn with_producers(ir: &mut Ir, tiled: Tiled, fuse: Option<bool>) -> Made {
    let outer = tiled.loops.first().filter(|_| fuse == Some(true));
    let fused =
        outer.map_or(vec![], |&outer| structured::fuse_producers(ir, outer, Recompute::Never));
    let loops = Made::list(tiled.loops.iter().flat_map(|&level| ir.follow(level)));
    Made::fields([("op", tiled.op.into()), ("loops", loops), ("fused", fused.into())])
}

fn as_counts(sizes: Vec<TileSize>, counts: Option<bool>) -> Vec<TileSize> {
    let as_count = |size| match size {
        TileSize::Fixed(count) if counts == Some(true) => TileSize::Count(count),
        size => size,
    };
    sizes.into_iter().map(as_count).collect()
}

fn run_on_threads(ir: &mut Ir, loops: &[Op], threads: Option<bool>) {
    loops
        .iter()
        .filter(|_| threads != Some(false))
        .for_each(|&level| Loop(level).run_on_threads(ir));
}

fn only_op(ops: &[OpRef]) -> Result<OpRef> {
    let &[only] = ops else {
        return Err(Error::new(format!("the handle must name one op, but names {}", ops.len())));
    };
    Ok(only)
}

fn as_arg(near: OpRef, size: Mixed) -> Arg {
    match size {
        Mixed::Static(size) => size.into(),
        Mixed::Dynamic(value) => Arg::Value(near.unit, value),
    }
}

impl<'a> Param<'a> for TileSize {
    fn kind() -> String {
        "a tile size (8, [8] if scalable, or a payload value of type index)".into()
    }

    fn read(arg: &'a Arg, site: &Site<'a>, ir: Option<&Ir>) -> Result<Option<Self>> {
        Ok(match Mixed::read(arg, site, ir)? {
            Some(size) => Some(Self::Fixed(size)),
            None => VectorSize::read(arg, site, ir)?.map(|size| Self::Scalable(size.lanes)),
        })
    }
}

/// A list, or one item by itself.
pub(super) enum OneOrMany<P> {
    One(P),
    Many(Vec<P>),
}

impl<'a, P: Param<'a>> Param<'a> for OneOrMany<P> {
    fn kind() -> String {
        format!("{}, or a list of those", P::kind())
    }

    fn read(arg: &'a Arg, site: &Site<'a>, ir: Option<&Ir>) -> Result<Option<Self>> {
        Ok(match P::read_all(arg, site, ir)? {
            Some(items) => Some(Self::Many(items)),
            None => P::read(arg, site, ir)?.map(Self::One),
        })
    }
}
