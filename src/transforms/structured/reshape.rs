//! Changing the shape of an op's loops and operands: flattening, dropping unit dims, unfolding.

use super::arguments::as_structured;
use super::form::{Form, copy_with};
use super::order;
use super::to_named;
use crate::diagnostic::Result;
use crate::dialects::linalg::{self, Generic, IteratorType, Structured};
use crate::dialects::shaped::{self, Slice, typed_dims};
use crate::ir::AffineExpr::{self, Const, Dim};
use crate::ir::{AffineMap, DYNAMIC, Ir, Mixed, Op, Strided, Value, Values};
use crate::transforms::temporaries::{outcome, release, temporary};
use crate::transforms::tidy::tidily;

/// Makes an elementwise op run over one loop, on operands collapsed to one dim.
pub fn flatten(ir: &mut Ir, op: Op) -> Result<Op> {
    let op = as_structured(ir, op)?;
    let (mut form, sizes) = (Form::of(ir, op), op.static_loop_sizes(ir));
    let is_elementwise = form.inits.iter().all(|(_, map)| map.is_identity())
        && form.inputs.iter().all(|(_, map)| map.is_identity() || map.results().is_empty());
    if !is_elementwise || form.iterators.contains(&IteratorType::Reduction) {
        return Err(ir.error(
            op,
            "only an elementwise op without transposes or broadcasts can be flattened",
        ));
    }
    if sizes.len() <= 1 {
        return Ok(op.0);
    }

    if let Some(at) = form.operands().position(|operand| !ir.ty(operand.0).is_row_major()) {
        return Err(
            ir.error(op, format!("the rows of operand {at} may not be next to one another"))
        );
    }
    let strides = Strided::row_major(&sizes).strides;
    if !op.index_ops(ir).is_empty() && strides.iter().any(|&stride| stride <= 0) {
        return Err(ir.error(op, "an op that uses `linalg.index` needs constant inner sizes"));
    }
    tidily(ir, |ir| {
        let (b, all) = (&mut ir.before(op), Vec::from_iter(Some(0..sizes.len())));
        form.iterators.truncate(1);
        for (value, map) in form.operands_mut() {
            let is_indexed = !map.results().is_empty();
            *value = if is_indexed { shaped::collapse_shape(b, *value, &all) } else { *value };
            *map = AffineMap::of_dims(1, is_indexed.then_some(0));
        }
        let flat = if linalg::is_row(b.def(op))
            && !op.declares(b, "indexing_maps")
            && op.index_ops(b).is_empty()
        {
            let mut spec = b.spec(op);
            spec.operands = form.operands().map(|operand| operand.0).collect();
            spec.results.iter_mut().for_each(|ty| *ty = b.ty(form.inits[0].0));
            copy_with(b, op.0, spec)
        } else {
            let position = |dim: usize| match Dim(0).floor_div(strides[dim]) {
                steps if dim == 0 => steps,
                steps => steps.modulo(sizes[dim]),
            };
            form.build_like(b, op, &AffineMap::new(1, 0, (0..sizes.len()).map(position))).0
        };
        let mut results = Values::from_slice(b.results(flat));
        for (result, init) in results.iter_mut().zip(op.inits(b)) {
            let sizes = typed_dims(b, init);
            *result = shaped::expand_shape(b, *result, &all, &sizes);
        }
        ir.forward(op, &[flat]);
        ir.replace(op, &results);
        Ok(flat)
    })
}

/// Removes the loops of size 1, and the operands' dims of size 1 that are then always indexed at 0.
pub fn drop_unit_dims(ir: &mut Ir, op: Op) -> Result<Op> {
    let op = as_structured(ir, op)?;
    let sizes = op.static_loop_sizes(ir);
    keep_loops(ir, op, &Vec::from_iter((0..sizes.len()).filter(|&dim| sizes[dim] != 1)))
}

/// Removes the first window of size 1 that has one position, and names the op if it then has a name.
pub fn drop_unit_window(ir: &mut Ir, op: Op) -> Result<Op> {
    let op = as_structured(ir, op)?;
    let (sizes, maps) = (op.static_loop_sizes(ir), op.indexing_maps(ir));
    let is_unit_window = |index: &&AffineExpr| {
        let loops = || (0..sizes.len()).filter(|&dim| index.uses_dim(dim));
        loops().count() == 2 && loops().all(|dim| sizes[dim] == 1)
    };
    let Some(window) = maps.iter().flat_map(AffineMap::results).find(is_unit_window) else {
        return Err(ir
            .error(op, "it has no window of size 1 with one position")
            .help("tile both loops by 1"));
    };
    let was_named = !ir.is::<Generic>(op.0);
    let new =
        keep_loops(ir, op, &Vec::from_iter((0..sizes.len()).filter(|&dim| !window.uses_dim(dim))))?;
    Ok(was_named.then(|| ir.transaction(|ir| to_named(ir, new)).ok()).flatten().unwrap_or(new))
}

/// Removes the loops that are not `kept`, which have size 1, and the dims that they leave at size 1.
fn keep_loops(ir: &mut Ir, op: Structured, kept: &[usize]) -> Result<Op> {
    let (mut form, sizes) = (Form::of(ir, op), op.static_loop_sizes(ir));
    let old_loop = |dim| kept.iter().position(|&it| it == dim).map_or(Const(0), Dim);
    let old_loops = AffineMap::new(kept.len(), 0, (0..sizes.len()).map(old_loop));
    form.iterators = kept.iter().map(|&dim| form.iterators[dim]).collect();
    tidily(ir, |ir| {
        let (b, mut slices) = (&mut ir.before(op), vec![]);
        let extents = op.loop_sizes(b);
        for (value, map) in form.operands_mut() {
            let (new_map, mut lengths) = (map.after(&old_loops), typed_dims(b, *value));
            let mut is_cut = false;
            // A window may leave part of its dim unread, but a dim that one loop indexes sizes it.
            for (dim, (old, new)) in map.results().iter().zip(new_map.results()).enumerate() {
                if let (None, Some(along)) = (old.as_dim(), new.as_dim()) {
                    (lengths[dim], is_cut) = (extents[kept[along]], true);
                }
            }
            let indexed = new_map
                .results()
                .iter()
                .cloned()
                .zip(lengths.iter().map(|length| length.as_static().unwrap_or(DYNAMIC)));
            let (indices, shape): (Vec<AffineExpr>, Vec<i64>) =
                indexed.filter(|it| *it != (Const(0), 1)).unzip();
            let slice = (is_cut || shape.len() < lengths.len()).then(|| Slice::leading(&lengths));
            *value = slice
                .as_ref()
                .map_or(*value, |slice| shaped::extract_slice_as(b, *value, slice, &shape));
            *map = AffineMap::new(kept.len(), 0, indices);
            slices.push(slice);
        }
        if kept.len() == sizes.len() && slices.iter().all(Option::is_none) {
            return Ok(op.0);
        }
        let new = form.build_like(b, op, &old_loops);
        let mut results = Values::from_slice(b.results(new));
        for ((result, init), slice) in
            results.iter_mut().zip(op.inits(b)).zip(&slices[form.inputs.len()..])
        {
            *result = slice
                .as_ref()
                .map_or(*result, |slice| shaped::insert_slice(b, *result, init, slice));
        }
        ir.forward(op, &[new.0]);
        ir.replace(op, &results);
        Ok(new.0)
    })
}

pub struct Unfolded {
    /// The op that writes out each window.
    pub columns: Op,
    pub op: Op,
}

/// Copies each sliding window of the first input to a place of its own, which turns a convolution
/// into a contraction. The copy has a dim for each loop that indexes that input, reductions last.
pub fn img2col(ir: &mut Ir, op: Op) -> Result<Unfolded> {
    let op = as_structured(ir, op)?;
    order::make_points_independent(ir, op)?;
    let mut form = Form::of(ir, op);
    let slides = |(_, map): &&(Value, AffineMap)| {
        map.results().iter().any(|it| it.linear().terms().len() > 1)
    };
    let Some((image, map)) = form.inputs.first().filter(slides).cloned() else {
        return Err(ir.error(op, "no window slides over the first input"));
    };

    let mut loops: Vec<usize> = (0..map.dims()).filter(|&dim| map.uses_dim(dim)).collect();
    loops.sort_by_key(|&dim| form.iterators[dim] == IteratorType::Reduction);
    tidily(ir, |ir| {
        let b = &mut ir.before(op);
        let extents = op.loop_sizes(b);
        let sizes: Vec<Mixed> = loops.iter().map(|&dim| extents[dim]).collect();
        let storage = temporary(b, image, &sizes);
        let old_loop = |dim| loops.iter().position(|&it| it == dim).map_or(Const(0), Dim);
        let read = map.after(&AffineMap::new(loops.len(), 0, (0..map.dims()).map(old_loop)));
        let copy = Form::writing(vec![(image, read)], (storage, AffineMap::identity(loops.len())));
        let columns = copy.build(b, |_, elements| elements[..1].into());
        form.inputs[0] = (outcome(b, columns), AffineMap::of_dims(map.dims(), loops));
        let new = form.replace(ir, op);
        release(&mut ir.after(new), storage);
        Ok(Unfolded { columns: columns.0, op: new.0 })
    })
}
