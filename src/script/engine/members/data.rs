//! The free functions, and the members of types, indexing maps, the target and refusals.

use std::sync::Arc;

use rhai::{Dynamic, FnPtr, ImmutableString};

use super::members;
use crate::diagnostic::{Error, Result, Source};
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, Type};
use crate::script::Handle;
use crate::script::engine::convert::{FromScript, ToScript, one_or_many};
use crate::script::engine::{State, calls, catching, knobs};
use crate::target::Target;

members! { FUNCTIONS "": (), none, call;
    /// The first of `choices`, unless `-D name=value` or `tune` picks another value.
    knob(name: ImmutableString, choices: Dynamic) => knobs::read(&State::of(call), &name, choices)?;
    /// Runs the closure `block`. If a verb in it refuses or it throws, all that it did to the IR is
    /// undone. Says whether it held.
    attempt(block: FnPtr) => catching::attempt(call, &block)?;
    /// Why the latest `attempt` that failed did so, as `catch` would receive it; `()` if none has.
    last_refusal() => State::of(call).last_refusal.borrow().clone();
    /// Whether `--explain` is on. A remark whose text takes long to build can ask first.
    explaining() => State::of(call).payload().is_explained();
    /// The root of a further module, from MLIR text.
    parse(text: ImmutableString) => calls::parse(call, Source::new("<parse>", text))?;
    /// The same from a file, whose path is relative to the script.
    load(path: ImmutableString) => calls::load(call, &path)?;
    /// One handle with the ops of an array of handles, each once.
    handle(parts: Dynamic) => match one_or_many(parts) {
        parts if parts.is_empty() => State::of(call).payload().with([]),
        parts => Handle::from_script(parts.into())?,
    };
}

members! { TYPE "Type": Type, ty, call;
    /// An array of sizes, with `()` for `?`. Empty for a scalar.
    shape => ty.shape().iter().map(|&size| (size != DYNAMIC).then_some(size)).collect::<Vec<_>>();
    /// The length of the shape.
    rank => ty.rank();
    /// For each dim of a vector, whether it is scalable.
    scalable => ty.scalable_dims().to_vec();
    /// The element type; for a scalar, itself.
    element => ty.element();
    /// The width of a scalar, or of each element.
    bits => ty.element().bits();
    /// The bytes that a scalar, or each element, takes in memory. A type with no width counts as one.
    bytes => {
        let held = ty.element().as_lanes();
        held.element_count().unwrap_or(1).max(1) * crate::runtime::scalar_bytes(held.element()) as i64
    };
    /// The same shape with another element type.
    with_element(element: Type) => crate::syntax::parse_type(&ty.with_element(element).to_string())?;
    /// Whether it is a float.
    is_float => ty.is_float();
    /// Whether it is an integer other than `index`.
    is_integer => ty.is_integer();
    /// Whether it is `index`.
    is_index => ty.is_index();
    /// Whether it is a float, an integer or `index`.
    is_scalar => ty.is_scalar();
    /// Whether it is a vector.
    is_vector => ty.is_vector();
    /// Whether it is a tensor.
    is_tensor => ty.is_tensor();
    /// Whether it is a memref.
    is_memref => ty.is_memref();
    /// The strides of a memref, with `()` for `?`; `()` if it has none.
    strides => ty.strided().map(|layout| {
        layout.strides.iter().map(|&stride| (stride != DYNAMIC).then_some(stride)).collect::<Vec<_>>()
    });
}

fn result(map: &AffineMap, position: usize) -> Result<&AffineExpr> {
    let missing = || Error::new(format!("the map `{map}` has no result {position}"));
    map.results().get(position).ok_or_else(missing)
}

/// By how much `expr` grows with `dim`, if that is a constant.
fn coefficient(expr: &AffineExpr, dim: usize) -> Option<i64> {
    let sum = expr.linear();
    let mut terms = sum.terms().iter().filter(|(atom, _)| atom.uses_dim(dim));
    terms.try_fold(0, |_, (atom, factor)| atom.as_dim().map(|_| *factor))
}

members! { MAP "IndexingMap": AffineMap, map, call;
    /// The number of results, which is the operand's rank.
    len => map.results().len();
    /// For each result, the loop that it is; `()` for any other expression.
    dims => map.results().iter().map(AffineExpr::as_dim).collect::<Vec<_>>();
    /// For each result, an array of the loops that it depends on.
    loops => {
        let used = |result: &AffineExpr| (0..map.dims()).filter(|&dim| result.uses_dim(dim)).collect();
        map.results().iter().map(used).collect::<Vec<Vec<usize>>>()
    };
    /// Whether any result depends on the loop `dim`.
    uses(dim: usize) => map.uses_dim(dim);
    /// By how much the result at `position` grows with the loop `dim`; `()` if not by a constant.
    coefficient(position: usize, dim: usize) => coefficient(result(&map, position)?, dim);
    /// Whether result `i` is loop `i`, for all loops.
    is_identity => map.is_identity();
    /// Whether each loop is one result.
    is_permutation => map.is_permutation();
    /// Whether each result is a different loop.
    is_projected_permutation => map.projected_permutation().is_some();
}

members! { TARGET "Target": Arc<Target>, target, call;
    /// The width of a vector register; for SVE, at vscale 1.
    vector_bits => target.vector_bits;
    /// The number of vector registers.
    registers => target.registers;
    /// An array of the vector features, by LLVM's names.
    features => target.features.clone();
    /// Whether it has a feature, such as `"avx512vnni"`.
    has(feature: ImmutableString) => target.has(&feature);
    /// The bytes in one core's level 1 data cache.
    l1 => target.caches.l1;
    /// The bytes in one core's level 2 cache.
    l2 => target.caches.l2;
    /// The bytes in the shared level 3 cache.
    l3 => target.caches.l3;
    /// The three, as an array.
    caches => vec![target.caches.l1, target.caches.l2, target.caches.l3];
    /// The independent sums that keep the multipliers busy: their number times their latency.
    accumulators => target.accumulators;
    /// The bytes in a cache line.
    line_bytes => crate::target::CACHE_LINE_BYTES;
    /// How far ahead to prefetch: about what memory delivers to one core in its latency.
    prefetch_bytes => target.prefetch_bytes;
    /// The number of cores, or what `--threads` says.
    cores => target.threads.map_or(target.cores, |threads| threads as usize);
    /// What `--threads` says, or else 1.
    threads => target.threads.unwrap_or(1);
    /// `"x86_64"` or `"aarch64"`.
    arch => target.arch.name();
    /// The name that `--cpu` takes.
    cpu => target.cpu;
    /// Whether it has scalable vectors.
    is_scalable => target.is_scalable();
    /// What scalable sizes are multiplied by on a CPU that has none.
    vscale => target.vscale;
    /// Whether a gather instruction beats loading each lane by itself.
    fast_gather => target.fast_gather;
}

members! { REFUSAL "Refusal": Error, refusal, call;
    /// The first line of what `catch` received.
    message => refusal.message();
    /// All of it, with the source lines.
    report => refusal.to_string();
}
