//! Products of 8-bit integers, on dot-product instructions.

import "products" as products;
import "shape" as shape;
import "streams" as streams;

/// Whether `op` sums products of bytes in 32 bits.
fn suits(op) {
    op.inputs.len() == 2 && op.inputs.all(|input| input.type.bits == 8) && op.inits[0].type.bits == 32
}

/// Regroups the inputs so that four steps of the sum lie side by side.
fn regroup(op) {
    let bytes = target.vector_bits / 8;
    for pack in op.pack(shape::sizes(op, 0, [[shape::loops(op, "reduction")[-1], 4]])).packs {
        let parts = pack.lower_pack();
        let sizes = [];
        sizes.pad(parts.pad.type.rank - 1, 1);
        parts.pad.masked_vectorize(sizes + [bytes]);
        let copy = parts.transpose;
        let maps = copy.indexing_maps;
        if maps[0].is_identity && maps[1].is_identity {
            copy.rewrite("linalg.transpose", |same, b| same.inputs[0]);
        } else {
            let row = shape::contiguous_loop(maps[0]);
            copy.masked_vectorize(shape::sizes(copy, 1, [[row, bytes], [maps[1].dims[-1], 4]]));
        }
    }
    op.function.canonicalize();
}

/// x86 multiplies an unsigned byte by a signed one.
fn shift_to_unsigned(op) {
    let made = op.make_unsigned(1 - products::roles_of(op).wide);
    streams::flat(made.shift, 1);
    let sums = made.sums[1];
    let last = sums.iterators.len() - 1;
    made.sums[0].masked_vectorize();
    sums.masked_vectorize(shape::sizes(sums, 1, [[last - 1, target.vector_bits / 8], [last, 4]]));
}

/// Regrouping pays only if `many` rows use each group. With fewer, registers are shuffled instead.
fn multiply(op, vectors, many) {
    let roles = products::roles_of(op);
    let is_crossed = !shape::suits(op.indexing_maps[roles.wide], roles.column);
    for pair in shape::by_length(op, roles.row, [many], true) {
        let copy = pair[0];
        let regrouped = pair[1] == () && attempt(|| regroup(copy));
        if regrouped && (target.has("avx512vnni") || target.has("avxvnni")) {
            attempt(|| shift_to_unsigned(copy));
        }
        products::multiply(copy, if regrouped { vectors } else { 1 }, is_crossed && !regrouped, 4);
    }
}
