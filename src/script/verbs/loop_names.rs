//! Sizes that are given by loop, as in `tile(#{m: 4, n: 8})`.

use std::collections::BTreeMap;

use super::Arg;
use crate::diagnostic::Result;
use crate::dialects::linalg::Structured;
use crate::dialects::scf::Loop;
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, Ir, Op, Value};

/// A size for each loop of `op`: that in `given`, or else `others`.
pub fn sizes_in_order(ir: &Ir, op: Op, given: &BTreeMap<String, Arg>, others: i64) -> Result<Arg> {
    let names = loop_names(ir, op);
    let mut sizes = vec![Arg::Int(others); names.len()];
    let mut count = 0;
    for (key, size) in given {
        let numbered = || key.strip_prefix('d')?.parse().ok().filter(|&dim| dim < names.len());
        let Some(position) = names.iter().position(|name| name == key).or_else(numbered) else {
            let error = ir.error(op, format!("`{}` has no loop called `{key}`", ir.name(op)));
            return Err(error.help(format!("its loops are: {}", names.join(", "))));
        };
        (sizes[position], count) = (size.clone(), count.max(position + 1));
    }
    // A nest ends where its sizes do.
    sizes.truncate(if ir.is::<Loop>(op) { count } else { names.len() });
    Ok(Arg::List(sizes))
}

/// The name of each loop of a structured op, or of a loop and those nested in it one in another.
/// A loop that has no name is `d0`, `d1` and so on.
pub fn loop_names(ir: &Ir, op: Op) -> Vec<String> {
    let names: Vec<Option<String>> = match ir.cast::<Structured>(op) {
        Some(op) => structured_names(ir, op),
        None => {
            let only_inner = |outer: &Loop| {
                let mut inner = ir.ops(outer.body(ir)).filter_map(|op| ir.cast::<Loop>(op));
                inner.next().filter(|_| inner.next().is_none())
            };
            let name = |level: Loop| Some(ir.origin(level).induction_variable()?[1..].to_owned());
            std::iter::successors(ir.cast(op), only_inner).map(name).collect()
        }
    };
    names
        .into_iter()
        .zip(0..)
        .map(|(name, dim)| name.unwrap_or_else(|| format!("d{dim}")))
        .collect()
}

/// Verbs reorder loops, so a loop gets the name of the one that indexed the same dim of the same
/// operand in the op as it was written.
fn structured_names(ir: &Ir, op: Structured) -> Vec<Option<String>> {
    let mut names = vec![None; op.loop_count(ir)];
    let same = ir.written_ops().filter(|&other| ir.location(other) == ir.location(op));
    let Some(written) = same.filter_map(|other| ir.cast::<Structured>(other)).next() else {
        return names;
    };
    let own: Vec<String> = match written.loop_letters(ir) {
        Some(letters) => letters.chars().map(String::from).collect(),
        None => ir.origin(written).map_dims(),
    };
    // The outputs come last, and fusion adds inputs.
    let [old, new] = [written, op].map(|op| operand_dims(ir, op));
    let kept = if old.len() == new.len() { old.len() } else { 1 };
    let (old_kinds, new_kinds) = (written.iterators(ir), op.iterators(ir));
    for (old, new) in old.into_iter().rev().zip(new.into_iter().rev()).take(kept) {
        for (old, new) in paired(old, new).filter(|&(old, new)| old_kinds[old] == new_kinds[new]) {
            let name = own.get(old).filter(|name| !is_numbered(name)).cloned();
            if names[new].is_none() && !names.contains(&name) {
                names[new] = name;
            }
        }
    }
    names
}

/// `d1` always means the loop that is second now.
fn is_numbered(name: &str) -> bool {
    name.strip_prefix('d').is_some_and(|number| number.parse::<u32>().is_ok())
}

/// The size of each dim of an operand, and the loop that indexes it, if one does alone.
type Dims = Vec<(i64, Option<usize>)>;

fn operand_dims(ir: &Ir, op: Structured) -> Vec<Dims> {
    let dims = |(map, &operand): (&AffineMap, &Value)| {
        let sizes = ir.ty(operand).shape().iter().copied();
        sizes.zip(map.results().iter().map(AffineExpr::as_dim)).collect()
    };
    op.indexing_maps(ir).iter().zip(ir.operands(op)).map(dims).collect()
}

/// The old and the new loop of each dim. Dims of size 1 may have gone, and where the sizes show
/// that the operand has been transposed, they say which dim is which.
fn paired(mut old: Dims, mut new: Dims) -> impl Iterator<Item = (usize, usize)> {
    if old.len() != new.len() {
        [&mut old, &mut new].into_iter().for_each(|dims| dims.retain(|dim| dim.0 != 1));
    }
    let by_size = [old.clone(), new.clone()].map(|mut dims| {
        dims.sort_by_key(|dim| dim.0);
        dims
    });
    let is_static = old.iter().all(|dim| dim.0 != DYNAMIC);
    if is_static && by_size[0].iter().map(|dim| dim.0).eq(by_size[1].iter().map(|dim| dim.0)) {
        [old, new] = by_size;
    }
    let count = if old.len() == new.len() { old.len() } else { 0 };
    old.into_iter().zip(new).take(count).filter_map(|(old, new)| old.1.zip(new.1))
}
