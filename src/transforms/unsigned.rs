//! Rewrites a sum of signed products so that one factor is unsigned, which is the only form that
//! x86 has a byte dot product for: `a * b = (a + 128) * b - 128 * b`.

use crate::diagnostic::Result;
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::{self, Generic, IteratorType, Structured};
use crate::dialects::scf::Loop;
use crate::dialects::{arith, shaped, tensor};
use crate::ir::{AffineMap, DYNAMIC, Ir, Mixeds, Op, Type, Value, Values};
use crate::transforms::structured::generalize;
use crate::transforms::temporaries::empty;

pub struct Unsigned {
    pub op: Op,
    /// Adds half its range to the input.
    pub shift: Op,
    /// Start the sums of the other input, and compute them.
    pub sums: [Op; 2],
}

pub fn make_unsigned(ir: &mut Ir, op: Op, input: usize) -> Result<Unsigned> {
    let op = Structured(generalize(ir, op)?);
    let Some(extension) = signed_factor(ir, op, input) else {
        let message = "needs an op on tensors that sums the products of two sign-extended integers";
        return Err(ir.error(op, message));
    };
    let (maps, iterators, other) =
        (op.indexing_maps(ir), op.iterators(ir), op.inputs(ir)[1 - input]);
    let is_summed = |dim: &usize| iterators[*dim] == IteratorType::Reduction;
    let covers =
        |dims: &Vec<usize>| (0..iterators.len()).filter(is_summed).all(|dim| dims.contains(&dim));
    let in_output = |dims: &Vec<usize>| {
        dims.iter().all(|dim| is_summed(dim) != maps[2].position_of(*dim).is_some())
    };
    let plain_output = maps[2].projected_permutation().is_some_and(|dims| {
        dims.len() + op.loops_of(ir, IteratorType::Reduction).len() == iterators.len()
    });
    let Some(loops) = maps[1 - input]
        .projected_permutation()
        .filter(|dims| plain_output && covers(dims) && in_output(dims))
    else {
        return Err(ir.error(op, "needs the other input to have one dim for each summed loop"));
    };
    let (source, init) = (op.inputs(ir)[input], op.inits(ir)[0]);
    let (narrow, wide) = (ir.ty(source).element(), ir.ty(init).element());
    let half = 1u128 << (narrow.bits().unwrap_or(1) - 1);
    let parallel = |rank| vec![IteratorType::Parallel; rank];
    let b = &mut ir.before(op);

    let (rank, top_bit) = (b.ty(source).rank(), arith::splat(b, half, narrow));
    // With an argument as its destination, the shift would overwrite the caller's buffer.
    let shifted = if is_computed(b, source) {
        source
    } else {
        let sizes = shaped::dims(b, source);
        empty(b, b.ty(source), &sizes)
    };
    let shift = Generic::create(
        b,
        &[source],
        &[shifted],
        vec![AffineMap::identity(rank); 2],
        parallel(rank),
        |b, old| [b.value(&arith::XORI, &[old[0], top_bit])][..].into(),
    );

    let kept: Vec<usize> = (0..loops.len()).filter(|&dim| !is_summed(&loops[dim])).collect();
    let sizes: Mixeds = kept.iter().map(|&dim| shaped::dim(b, other, dim)).collect();
    let (zero, empty) = (arith::zero(b, wide), tensor::empty(b, &sizes, wide));
    let zeros = linalg::fill(b, zero, empty);
    let mut sum_maps =
        vec![AffineMap::identity(loops.len()), AffineMap::of_dims(loops.len(), kept.clone())];
    // As a tensor along a summed dim, the factor makes this a contraction, for the same instruction.
    let along =
        (0..loops.len()).rfind(|dim| !kept.contains(dim) && b.ty(other).shape()[*dim] != DYNAMIC);
    let factor_type = along.map_or(narrow, |dim| Type::tensor(&[b.ty(other).shape()[dim]], narrow));
    sum_maps.insert(0, AffineMap::of_dims(loops.len(), along));
    let (inputs, kinds) = (
        [arith::splat(b, half, factor_type), other],
        loops.iter().map(|&dim| iterators[dim]).collect(),
    );
    let sums = Generic::create(b, &inputs, &[b.result(zeros)], sum_maps, kinds, |b, all| {
        let factors = [
            b.value_as(&arith::EXTUI, &[all[0]], wide),
            b.value_as(&arith::EXTSI, &[all[1]], wide),
        ];
        let term = b.value(&arith::MULI, &factors);
        [b.value(&arith::ADDI, &[all[2], term])][..].into()
    });

    let rank = b.ty(init).rank();
    let broadcast =
        AffineMap::of_dims(rank, kept.iter().filter_map(|&dim| maps[2].position_of(loops[dim])));
    let start = Generic::create(
        b,
        &[b.result(sums)],
        &[init],
        vec![broadcast, AffineMap::identity(rank)],
        parallel(rank),
        |b, both| [b.value(&arith::SUBI, &[both[1], both[0]])][..].into(),
    );

    ir.set_operand(op.operand_use(input), ir.result(shift));
    ir.set_operand(op.operand_use(2), ir.result(start));
    let element = op.argument(ir, input);
    let unsigned = ir.before(extension).value_as(&arith::EXTUI, &[element], wide);
    ir.replace(extension, &[unsigned]);
    Ok(Unsigned { op: op.0, shift: shift.0, sums: [zeros.0, sums.0] })
}

/// Whether `tensor` is, or is a view of, what some op has written.
fn is_computed(ir: &Ir, tensor: Value) -> bool {
    let viewed = |&op: &Op| ir.defining_op(*ir.operands(op).first()?);
    let writes = |op: Op| !Destination::operands(ir, op).is_empty() || ir.is::<Loop>(op);
    std::iter::successors(ir.defining_op(tensor), viewed)
        .take_while(|&op| ir.results(op).iter().any(|&result| ir.ty(result).is_tensor()))
        .any(writes)
}

/// The extension of `input`, if the body is `out + extend(a) * extend(b)` and may wrap around.
fn signed_factor(ir: &Ir, op: Structured, input: usize) -> Option<Op> {
    let are_tensors = ir.operands(op).iter().all(|&operand| ir.ty(operand).is_tensor());
    (input < 2 && are_tensors && op.input_count(ir) == 2 && ir.operands(op).len() == 3)
        .then_some(())?;
    let only_user = |value: Value, def| {
        ir.single_user(value)
            .filter(|&user| ir.def(user) == def && arith::overflow(ir, user).is_empty())
    };
    let [left, right] = [0, 1].map(|position| only_user(op.argument(ir, position), &arith::EXTSI));
    let product = only_user(ir.result(left?), &arith::MULI)?;
    let sum = only_user(ir.result(product), &arith::ADDI)?;
    let fits = only_user(ir.result(right?), &arith::MULI) == Some(product)
        && only_user(op.argument(ir, 2), &arith::ADDI) == Some(sum)
        && op.yielded(ir) == Values::from_slice(ir.results(sum))
        && ir.ty(op.argument(ir, input)).bits() <= Some(64);
    [left, right][input].filter(|_| fits)
}
