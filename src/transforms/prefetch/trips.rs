//! Asks for the memory that a loop will need some trips from now.

use crate::analysis::bounds::{self, Sum, Term};
use crate::analysis::dependence::{Access, Dependences, Span};
use crate::diagnostic::Result;
use crate::dialects::scf::Loop;
use crate::dialects::{memref, vector};
use crate::ir::{Dense, Ir, Op};
use crate::target::CACHE_LINE_BYTES;
use crate::transforms::materialize::build_sum;

/// The most prefetches for one access.
const MOST_LINES: usize = 64;
/// Keep the line in all levels of the cache.
const LOCALITY: i64 = 3;

/// Prefetches what an access will touch `distance` trips of its loop later. On a loop, does so for
/// each read whose address moves with that loop. Returns the `memref.prefetch` ops.
pub fn prefetch(ir: &mut Ir, op: Op, distance: i64) -> Result<Vec<Op>> {
    let is_loop = ir.is::<Loop>(op);
    let loops = ir.ancestry(op).filter_map(|outer| ir.cast::<Loop>(outer));
    let ahead = loops.take(if is_loop { 1 } else { usize::MAX }).find_map(|target| {
        let dependences = Dependences::of_known(ir, target);
        let wanted =
            |access: &&Access| if is_loop { !access.writes } else { ir.contains(op, access.op) };
        let accesses = dependences.accesses().iter().filter(wanted);
        let ahead: Vec<_> =
            accesses.filter_map(|access| lines_ahead(ir, target, access, distance)).collect();
        (!ahead.is_empty()).then_some(ahead)
    });
    let Some(ahead) = ahead else {
        let error = ir.error(op, "finds no memref access whose address grows with a loop");
        return Err(error.help("tensors have no addresses until `bufferize`"));
    };
    let (mut made, mut seen) = (vec![], rustc_hash::FxHashSet::default());
    for (access, lines) in ahead {
        let place = vector::with_its_mask(ir, access.op);
        for line in lines {
            if seen.insert((ir.block_of(place), access.root, line.clone())) {
                let b = &mut ir.before(place);
                let indices: Vec<_> = line.iter().map(|index| build_sum(b, index)).collect();
                made.push(
                    memref::Prefetch::build(
                        b,
                        access.root,
                        &indices,
                        access.writes,
                        LOCALITY,
                        true,
                    )
                    .0,
                );
            }
        }
    }
    Ok(made)
}

/// The subscripts of one element in each cache line that `access` will touch.
fn lines_ahead(
    ir: &Ir,
    target: Loop,
    access: &Access,
    distance: i64,
) -> Option<(Access, Vec<Vec<Sum>>)> {
    let axis = target.axes(ir)?.pop()?;
    let (induction, ahead) = (Term::Value(axis.induction), bounds::sum(ir, axis.step) * distance);
    let spans: Vec<Span> = access.spans.iter().cloned().collect::<Option<_>>()?;
    let moves = spans.iter().any(|span| span.start.factor(&induction) != 0);
    let is_whole_op = !ir.regions(access.op).is_empty();
    let mut lines = (moves && !is_whole_op).then(|| vec![vec![]])?;
    for (dim, span) in spans.iter().enumerate() {
        let start = span.start.clone().plus_multiple(&ahead, span.start.factor(&induction));
        let count = span.counts.iter().filter_map(|count| bounds::upper_bound(ir, count)).min();
        let bytes = Dense::element_bytes(ir.ty(access.root))
            .saturating_mul(span.stride.unsigned_abs() as usize);
        let per_line = if dim + 1 == spans.len() {
            (CACHE_LINE_BYTES as usize / bytes.max(1)).max(1)
        } else {
            1
        };
        let offsets = (0..count.unwrap_or(1)).step_by(per_line).take(MOST_LINES);
        let indices: Vec<Sum> =
            offsets.map(|at| start.clone() + at.wrapping_mul(span.stride)).collect();
        let longer = lines.iter().flat_map(|line: &Vec<Sum>| {
            indices.iter().map(|index| [&line[..], std::slice::from_ref(index)].concat())
        });
        lines = longer.take(MOST_LINES).collect();
    }
    Some((access.clone(), lines))
}
