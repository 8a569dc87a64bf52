module static;

/// The root of the module being scheduled.
const payload: Handle;

/// The machine being scheduled for.
const target: Target;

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
fn tile(_: Handle, sizes: ?) -> ?;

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
fn tile(_: Handle, sizes: ?, order: ?) -> ?;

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
fn tile(_: Handle, sizes: ?, order: ?, fuse: ?) -> ?;

/// Like `tile`, with one `scf.forall` that runs on threads.
///
/// With `counts: true` the numbers are how many tiles to make, not their sizes. With
/// `threads: false` the loop is only marked as parallel, for `parallelize` to use later.
///
/// Returns `.op`, `.loops` and `.fused`. It refuses to cut a reduction loop, whose tiles would
/// race; `split_reduction` can do that.
fn tile_parallel(_: Handle, sizes: ?) -> ?;

/// Like `tile`, with one `scf.forall` that runs on threads.
///
/// With `counts: true` the numbers are how many tiles to make, not their sizes. With
/// `threads: false` the loop is only marked as parallel, for `parallelize` to use later.
///
/// Returns `.op`, `.loops` and `.fused`. It refuses to cut a reduction loop, whose tiles would
/// race; `split_reduction` can do that.
fn tile_parallel(_: Handle, sizes: ?, fuse: ?) -> ?;

/// Like `tile`, with one `scf.forall` that runs on threads.
///
/// With `counts: true` the numbers are how many tiles to make, not their sizes. With
/// `threads: false` the loop is only marked as parallel, for `parallelize` to use later.
///
/// Returns `.op`, `.loops` and `.fused`. It refuses to cut a reduction loop, whose tiles would
/// race; `split_reduction` can do that.
fn tile_parallel(_: Handle, sizes: ?, fuse: ?, counts: ?) -> ?;

/// Like `tile`, with one `scf.forall` that runs on threads.
///
/// With `counts: true` the numbers are how many tiles to make, not their sizes. With
/// `threads: false` the loop is only marked as parallel, for `parallelize` to use later.
///
/// Returns `.op`, `.loops` and `.fused`. It refuses to cut a reduction loop, whose tiles would
/// race; `split_reduction` can do that.
fn tile_parallel(_: Handle, sizes: ?, fuse: ?, counts: ?, threads: ?) -> ?;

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
fn fuse_into(_: Handle, target: ?) -> ?;

/// Fuses into a loop all the ops before it that it needs, as far as they can be fused.
///
/// An op stays outside if some of its elements would be computed more than once, unless
/// `recompute` is true. Returns the fused ops in program order.
fn fuse_producers(_: Handle) -> ?;

/// Fuses into a loop all the ops before it that it needs, as far as they can be fused.
///
/// An op stays outside if some of its elements would be computed more than once, unless
/// `recompute` is true. Returns the fused ops in program order.
fn fuse_producers(_: Handle, recompute: ?) -> ?;

/// Merges each elementwise op on tensors into its first user, where that repeats no work.
///
/// The user may be a reduction, so `exp` and its sum take one pass. Up to four channels of a pixel
/// count as one use. Named contractions and convolutions are left alone. Returns whether anything was merged.
fn fuse_elementwise(_: Handle) -> ?;

/// Gives each structured op that reads a result of this one its own copy, and returns the copies.
///
/// `fuse_elementwise` can then merge each into its reader, so that a cheap result is computed
/// again and never stored. It refuses memrefs and side effects.
fn rematerialize(_: Handle) -> ?;

/// Reorders the loops of an op or of a nest: new loop `i` is old loop `order[i]`.
///
/// Returns the op, as a `linalg.generic`. It refuses to swap the loops of a float sum or product
/// that has no `fastmath<reassoc>`, or of a body that is no plain reduction.
///
/// A nest may be triangular, and statements between its loops get loops of their own. The
/// result is its new outermost loop, and it refuses to reverse a dependence.
fn interchange(_: Handle, order: ?) -> ?;

/// Cuts an op in two along one of its loops, or with `along` 0 a loop itself.
///
/// The cut is `after` that many positions, or at the last `multiple` of a number. Returns
/// `.main` and `.rest`; one that is known to have no work is an empty handle.
fn split(_: Handle, along: ?) -> ?;

/// Cuts an op in two along one of its loops, or with `along` 0 a loop itself.
///
/// The cut is `after` that many positions, or at the last `multiple` of a number. Returns
/// `.main` and `.rest`; one that is known to have no work is an empty handle.
fn split(_: Handle, along: ?, after: ?) -> ?;

/// Cuts an op in two along one of its loops, or with `along` 0 a loop itself.
///
/// The cut is `after` that many positions, or at the last `multiple` of a number. Returns
/// `.main` and `.rest`; one that is known to have no work is an empty handle.
fn split(_: Handle, along: ?, after: ?, multiple: ?) -> ?;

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
fn split_reduction(_: Handle, sizes: ?) -> ?;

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
fn split_reduction(_: Handle, sizes: ?, parallel: ?) -> ?;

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
fn split_reduction(_: Handle, sizes: ?, parallel: ?, counts: ?) -> ?;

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
fn split_reduction(_: Handle, sizes: ?, parallel: ?, counts: ?, threads: ?) -> ?;

/// Two tile sizes near `target` that fill a loop of one op exactly.
///
/// Returns `.low`, `.high` and `.split`: tiles of `low` up to `split`, then tiles of `high`. Both
/// are multiples of `divisor`. They are payload values if the loop's size is not a constant.
fn multitile_sizes(_: Handle, along: ?, target: ?) -> ?;

/// Two tile sizes near `target` that fill a loop of one op exactly.
///
/// Returns `.low`, `.high` and `.split`: tiles of `low` up to `split`, then tiles of `high`. Both
/// are multiples of `divisor`. They are payload values if the loop's size is not a constant.
fn multitile_sizes(_: Handle, along: ?, target: ?, divisor: ?) -> ?;

/// Falling tile sizes that fill a loop of one op exactly: `target`, then powers of two.
///
/// Returns the lists `.sizes` and `.chunks`, the length that each size covers.
fn continuous_tile_sizes(_: Handle, along: ?, target: ?) -> ?;

/// Counts for `tile_parallel` that cut one op into at most `threads` equal tiles.
///
/// Inner loops are cut first, in multiples of `bits` where the rows allow that. A loop whose size
/// is not a constant gets 1.
fn tile_counts(_: Handle, threads: ?) -> ?;

/// Counts for `tile_parallel` that cut one op into at most `threads` equal tiles.
///
/// Inner loops are cut first, in multiples of `bits` where the rows allow that. A loop whose size
/// is not a constant gets 1.
fn tile_counts(_: Handle, threads: ?, bits: ?) -> ?;

/// Replaces a structured op by scalar loops, on tensors or memrefs.
///
/// Returns the loops, outermost first.
fn to_loops(_: Handle) -> ?;

/// Cuts an op along one of its loops into parts of these lengths, and returns the parts.
///
/// What is left after a last length that is a number is one more part.
fn split_into(_: Handle, along: ?, lengths: ?) -> ?;

/// Tiles by 1 each loop of a structured op whose size is not a constant, and returns the op.
fn scalarize(_: Handle) -> ?;

/// Gives an op a dense copy of some of its operands.
///
/// `operands` is a position or a list of them, inputs first; by default all tensors and memrefs.
/// An output is copied back afterwards. Dim `i` of the copy is dim `order[i]` of the operand.
///
/// With `above`, a loop around the op, an input on tensors is copied ahead of that loop, as one
/// panel for each tile that the loops in between take of it. That is the packing of a fast
/// matmul. With `pad: true` the rows of a partial panel end in zeros.
///
/// Returns `.op`, `.copies` (structured ops, to tile and vectorize) and `.loops`, the loops over
/// the panels. It refuses if the loop changes what the copy reads.
///
/// A scalar load or store gets a buffer with a dim for each loop from `above` inwards that moves
/// it, in their order or in `order`. The nests in `.copies` fill that before `above`, and empty
/// it afterwards. The accesses beside it to neighbouring elements share the buffer.
fn promote(_: Handle) -> ?;

/// Gives an op a dense copy of some of its operands.
///
/// `operands` is a position or a list of them, inputs first; by default all tensors and memrefs.
/// An output is copied back afterwards. Dim `i` of the copy is dim `order[i]` of the operand.
///
/// With `above`, a loop around the op, an input on tensors is copied ahead of that loop, as one
/// panel for each tile that the loops in between take of it. That is the packing of a fast
/// matmul. With `pad: true` the rows of a partial panel end in zeros.
///
/// Returns `.op`, `.copies` (structured ops, to tile and vectorize) and `.loops`, the loops over
/// the panels. It refuses if the loop changes what the copy reads.
///
/// A scalar load or store gets a buffer with a dim for each loop from `above` inwards that moves
/// it, in their order or in `order`. The nests in `.copies` fill that before `above`, and empty
/// it afterwards. The accesses beside it to neighbouring elements share the buffer.
fn promote(_: Handle, operands: ?) -> ?;

/// Gives an op a dense copy of some of its operands.
///
/// `operands` is a position or a list of them, inputs first; by default all tensors and memrefs.
/// An output is copied back afterwards. Dim `i` of the copy is dim `order[i]` of the operand.
///
/// With `above`, a loop around the op, an input on tensors is copied ahead of that loop, as one
/// panel for each tile that the loops in between take of it. That is the packing of a fast
/// matmul. With `pad: true` the rows of a partial panel end in zeros.
///
/// Returns `.op`, `.copies` (structured ops, to tile and vectorize) and `.loops`, the loops over
/// the panels. It refuses if the loop changes what the copy reads.
///
/// A scalar load or store gets a buffer with a dim for each loop from `above` inwards that moves
/// it, in their order or in `order`. The nests in `.copies` fill that before `above`, and empty
/// it afterwards. The accesses beside it to neighbouring elements share the buffer.
fn promote(_: Handle, operands: ?, order: ?) -> ?;

/// Gives an op a dense copy of some of its operands.
///
/// `operands` is a position or a list of them, inputs first; by default all tensors and memrefs.
/// An output is copied back afterwards. Dim `i` of the copy is dim `order[i]` of the operand.
///
/// With `above`, a loop around the op, an input on tensors is copied ahead of that loop, as one
/// panel for each tile that the loops in between take of it. That is the packing of a fast
/// matmul. With `pad: true` the rows of a partial panel end in zeros.
///
/// Returns `.op`, `.copies` (structured ops, to tile and vectorize) and `.loops`, the loops over
/// the panels. It refuses if the loop changes what the copy reads.
///
/// A scalar load or store gets a buffer with a dim for each loop from `above` inwards that moves
/// it, in their order or in `order`. The nests in `.copies` fill that before `above`, and empty
/// it afterwards. The accesses beside it to neighbouring elements share the buffer.
fn promote(_: Handle, operands: ?, order: ?, above: ?) -> ?;

/// Gives an op a dense copy of some of its operands.
///
/// `operands` is a position or a list of them, inputs first; by default all tensors and memrefs.
/// An output is copied back afterwards. Dim `i` of the copy is dim `order[i]` of the operand.
///
/// With `above`, a loop around the op, an input on tensors is copied ahead of that loop, as one
/// panel for each tile that the loops in between take of it. That is the packing of a fast
/// matmul. With `pad: true` the rows of a partial panel end in zeros.
///
/// Returns `.op`, `.copies` (structured ops, to tile and vectorize) and `.loops`, the loops over
/// the panels. It refuses if the loop changes what the copy reads.
///
/// A scalar load or store gets a buffer with a dim for each loop from `above` inwards that moves
/// it, in their order or in `order`. The nests in `.copies` fill that before `above`, and empty
/// it afterwards. The accesses beside it to neighbouring elements share the buffer.
fn promote(_: Handle, operands: ?, order: ?, above: ?, pad: ?) -> ?;

/// Moves a copy, pack or pad ahead of loops, keeping one panel for each tile that it makes.
///
/// `above` is the outermost loop to leave, or `loops` the number of them; by default it goes as
/// far as its inputs allow. It is no longer repeated for the loops that it does not depend on.
///
/// Returns `.op` and `.loops`, the new loops over the panels. It refuses if the loop changes what
/// the op reads, if the op could trap, or if its size has no bound.
fn precompute(_: Handle) -> ?;

/// Moves a copy, pack or pad ahead of loops, keeping one panel for each tile that it makes.
///
/// `above` is the outermost loop to leave, or `loops` the number of them; by default it goes as
/// far as its inputs allow. It is no longer repeated for the loops that it does not depend on.
///
/// Returns `.op` and `.loops`, the new loops over the panels. It refuses if the loop changes what
/// the op reads, if the op could trap, or if its size has no bound.
fn precompute(_: Handle, above: ?) -> ?;

/// Moves a copy, pack or pad ahead of loops, keeping one panel for each tile that it makes.
///
/// `above` is the outermost loop to leave, or `loops` the number of them; by default it goes as
/// far as its inputs allow. It is no longer repeated for the loops that it does not depend on.
///
/// Returns `.op` and `.loops`, the new loops over the panels. It refuses if the loop changes what
/// the op reads, if the op could trap, or if its size has no bound.
fn precompute(_: Handle, above: ?, loops: ?) -> ?;

/// Pads an op's loops to multiples, and cuts its results back.
///
/// There is a multiple for each loop; 0 leaves one as it is. A tile no larger than its multiple
/// gets a static shape. With `to_bound: true`, or without multiples, each size is first raised to
/// its constant upper bound. The padding values are chosen so that no result changes. If no
/// constant is neutral, as with a zero point known only at run time, the op becomes a
/// `linalg.generic` that tests each point's position.
///
/// The operands listed in `nofold` get a pad even if it adds nothing, for `precompute` to move.
/// `copy_back` names an op that puts each result in its old destination: `"linalg.copy"` or
/// `"bufferization.materialize_in_destination"`.
///
/// Returns `.op`, `.pads` and `.copies`. It refuses if the body could trap on padding, and on
/// memrefs.
fn pad(_: Handle) -> ?;

/// Pads an op's loops to multiples, and cuts its results back.
///
/// There is a multiple for each loop; 0 leaves one as it is. A tile no larger than its multiple
/// gets a static shape. With `to_bound: true`, or without multiples, each size is first raised to
/// its constant upper bound. The padding values are chosen so that no result changes. If no
/// constant is neutral, as with a zero point known only at run time, the op becomes a
/// `linalg.generic` that tests each point's position.
///
/// The operands listed in `nofold` get a pad even if it adds nothing, for `precompute` to move.
/// `copy_back` names an op that puts each result in its old destination: `"linalg.copy"` or
/// `"bufferization.materialize_in_destination"`.
///
/// Returns `.op`, `.pads` and `.copies`. It refuses if the body could trap on padding, and on
/// memrefs.
fn pad(_: Handle, multiples: ?) -> ?;

/// Pads an op's loops to multiples, and cuts its results back.
///
/// There is a multiple for each loop; 0 leaves one as it is. A tile no larger than its multiple
/// gets a static shape. With `to_bound: true`, or without multiples, each size is first raised to
/// its constant upper bound. The padding values are chosen so that no result changes. If no
/// constant is neutral, as with a zero point known only at run time, the op becomes a
/// `linalg.generic` that tests each point's position.
///
/// The operands listed in `nofold` get a pad even if it adds nothing, for `precompute` to move.
/// `copy_back` names an op that puts each result in its old destination: `"linalg.copy"` or
/// `"bufferization.materialize_in_destination"`.
///
/// Returns `.op`, `.pads` and `.copies`. It refuses if the body could trap on padding, and on
/// memrefs.
fn pad(_: Handle, multiples: ?, to_bound: ?) -> ?;

/// Pads an op's loops to multiples, and cuts its results back.
///
/// There is a multiple for each loop; 0 leaves one as it is. A tile no larger than its multiple
/// gets a static shape. With `to_bound: true`, or without multiples, each size is first raised to
/// its constant upper bound. The padding values are chosen so that no result changes. If no
/// constant is neutral, as with a zero point known only at run time, the op becomes a
/// `linalg.generic` that tests each point's position.
///
/// The operands listed in `nofold` get a pad even if it adds nothing, for `precompute` to move.
/// `copy_back` names an op that puts each result in its old destination: `"linalg.copy"` or
/// `"bufferization.materialize_in_destination"`.
///
/// Returns `.op`, `.pads` and `.copies`. It refuses if the body could trap on padding, and on
/// memrefs.
fn pad(_: Handle, multiples: ?, to_bound: ?, nofold: ?) -> ?;

/// Pads an op's loops to multiples, and cuts its results back.
///
/// There is a multiple for each loop; 0 leaves one as it is. A tile no larger than its multiple
/// gets a static shape. With `to_bound: true`, or without multiples, each size is first raised to
/// its constant upper bound. The padding values are chosen so that no result changes. If no
/// constant is neutral, as with a zero point known only at run time, the op becomes a
/// `linalg.generic` that tests each point's position.
///
/// The operands listed in `nofold` get a pad even if it adds nothing, for `precompute` to move.
/// `copy_back` names an op that puts each result in its old destination: `"linalg.copy"` or
/// `"bufferization.materialize_in_destination"`.
///
/// Returns `.op`, `.pads` and `.copies`. It refuses if the body could trap on padding, and on
/// memrefs.
fn pad(_: Handle, multiples: ?, to_bound: ?, nofold: ?, copy_back: ?) -> ?;

/// Blocks an op's data: each loop with a size gets an inner loop of that size, and each operand
/// that it indexes an inner dim.
///
/// Partial tiles are padded with neutral values. Operands that no packed loop indexes stay as
/// they are, so `[0, 0, 4]` groups a matmul's inputs for dot-product instructions.
///
/// Returns `.op`, `.packs` and `.unpacks`; `decompose` turns those into structured ops. It
/// refuses a loop that slides a window, a reduction with no neutral padding, and whatever `pad` refuses.
fn pack(_: Handle, sizes: ?) -> ?;

/// Finds the matrix product in an op, and packs its `m`, `n` and `k` loops by `sizes`.
///
/// `order[i]` is the place of the `i`th of those among the inner loops. A loop with one of
/// `multiples` becomes a single tile, padded to that. Returns what `pack` does.
fn pack_greedily(_: Handle, sizes: ?) -> ?;

/// Finds the matrix product in an op, and packs its `m`, `n` and `k` loops by `sizes`.
///
/// `order[i]` is the place of the `i`th of those among the inner loops. A loop with one of
/// `multiples` becomes a single tile, padded to that. Returns what `pack` does.
fn pack_greedily(_: Handle, sizes: ?, order: ?) -> ?;

/// Finds the matrix product in an op, and packs its `m`, `n` and `k` loops by `sizes`.
///
/// `order[i]` is the place of the `i`th of those among the inner loops. A loop with one of
/// `multiples` becomes a single tile, padded to that. Returns what `pack` does.
fn pack_greedily(_: Handle, sizes: ?, order: ?, multiples: ?) -> ?;

/// Reorders the `outer` and the `inner` dims of what a `linalg.pack` gives.
///
/// The one structured op that uses it, and the unpack of that op's result, change to match.
/// The handle may also name that unpack. Returns what `pack` does.
fn transpose_pack(_: Handle) -> ?;

/// Reorders the `outer` and the `inner` dims of what a `linalg.pack` gives.
///
/// The one structured op that uses it, and the unpack of that op's result, change to match.
/// The handle may also name that unpack. Returns what `pack` does.
fn transpose_pack(_: Handle, outer: ?) -> ?;

/// Reorders the `outer` and the `inner` dims of what a `linalg.pack` gives.
///
/// The one structured op that uses it, and the unpack of that op's result, change to match.
/// The handle may also name that unpack. Returns what `pack` does.
fn transpose_pack(_: Handle, outer: ?, inner: ?) -> ?;

/// Rewrites each softmax, pack, unpack, Winograd transform and `tm_tensor` op as structured ops,
/// and returns those. Complex arithmetic becomes real.
///
/// An attention gives two contractions around a softmax, and a scan one `linalg.generic`. A
/// scatter, sort or top-k gives loops.
/// Of a pack or unpack, the first op copies all whole tiles and the others handle the edges.
fn decompose(_: Handle) -> ?;

/// Rewrites a `linalg.pack` as MLIR does. Returns `.pad`, `.expand_shape` and `.transpose`.
fn lower_pack(_: Handle) -> ?;

/// Rewrites a `linalg.unpack` as MLIR does. Returns `.empty`, `.transpose`, `.collapse_shape`
/// and `.extract_slice`.
fn lower_unpack(_: Handle) -> ?;

/// Turns a named op into a `linalg.generic`, and returns that.
///
/// The sum of a named contraction, convolution or pooling may be reordered. The generic says so
/// with `fastmath<reassoc,contract>`.
fn generalize(_: Handle) -> ?;

/// Turns a `linalg.generic` into the named op that it spells out, and returns that.
///
/// Later verbs may then reorder a contraction's sum. It refuses if there is no such op.
fn to_named(_: Handle) -> ?;

/// Makes an elementwise op run over a single loop, and returns it.
///
/// It refuses transposes, broadcasts and memrefs whose rows may not be next to one another.
fn flatten(_: Handle) -> ?;

/// Removes an op's loops and dims of size 1, and returns the op.
///
/// With `windows: true` it removes only a window of size 1 and the loop that it slides along,
/// which makes a 2-D convolution or pooling 1-D, and refuses if there is none.
fn drop_unit_dims(_: Handle) -> ?;

/// Removes an op's loops and dims of size 1, and returns the op.
///
/// With `windows: true` it removes only a window of size 1 and the loop that it slides along,
/// which makes a 2-D convolution or pooling 1-D, and refuses if there is none.
fn drop_unit_dims(_: Handle, windows: ?) -> ?;

/// Turns a convolution into a contraction, by copying out each window of its first input.
///
/// Returns `.columns`, the copy, and `.op`.
fn img2col(_: Handle) -> ?;

/// Rewrites a `tensor.pad`, `tensor.generate` or `tensor.from_elements` as ops that write to a
/// `tensor.empty`, and returns the last of them.
fn into_destination_style(_: Handle) -> ?;

/// Shows which dynamic sizes of a function are the same, so that its ops can be fused.
///
/// It sees through the size arithmetic that front ends write for reshapes, and after a
/// `cf.assert` that two sizes are equal it uses one for both. Returns whether anything changed.
fn resolve_sizes(_: Handle) -> ?;

/// Folds reshapes, transposes and broadcasts of tensors into the structured ops around them.
///
/// Dims of size 1 go. An op splits its loops to read through a reshape, and takes a transpose
/// or a broadcast into its indexing maps. An op whose inputs then all lie across its result
/// stores that in their layout, and passes the transpose on, through pads, slices and
/// concatenations too. No result changes in any bit. Returns whether anything changed.
fn fold_data_movement(_: Handle) -> ?;

/// Makes an op store its result in another layout: dim `order[i]` becomes dim `i`.
///
/// Returns `.op` and `.transposes`, which turn the results back. `fold_data_movement` then
/// carries the layout on to the ops that follow. It refuses memrefs.
fn transpose_result(_: Handle, order: ?) -> ?;

/// Splits loop `along` of an op into an outer one and one of `inner` trips, and returns the op.
///
/// The operands are only reshaped, so no data moves. It refuses memrefs, a loop that slides a
/// window, and one that `inner` may not divide.
fn split_loop(_: Handle, along: ?, inner: ?) -> ?;

/// Packs the whole tensor of which an input is a tile, so that each tile is a dense panel.
///
/// The op must be tiled by `width` along dim `along` of input `input`. A panel has its dims in
/// `order`. There is one `linalg.pack`, ahead of all loops, which `evaluate_constants` computes
/// if the tensor is a constant. Returns `.op` and `.pack`.
fn pack_panels(_: Handle, input: ?, along: ?, width: ?) -> ?;

/// Packs the whole tensor of which an input is a tile, so that each tile is a dense panel.
///
/// The op must be tiled by `width` along dim `along` of input `input`. A panel has its dims in
/// `order`. There is one `linalg.pack`, ahead of all loops, which `evaluate_constants` computes
/// if the tensor is a constant. Returns `.op` and `.pack`.
fn pack_panels(_: Handle, input: ?, along: ?, width: ?, order: ?) -> ?;

/// Rewrites a `tensor.pad` so that only its borders are filled, and returns those fills.
///
/// Where nothing later needs the source, it is computed right into the interior.
fn fill_borders(_: Handle) -> ?;

/// Rewrites a transposed convolution so that it skips the gaps of its spread-out input.
///
/// The input must be a `tensor.insert_slice` with strides into a `linalg.fill`, and each stride
/// must divide the filter's size. Each phase of the result becomes further channels of a
/// convolution of the compact input, which is returned. It refuses dynamic sizes, a depthwise
/// convolution, and a sum that must keep its order.
fn split_phases(_: Handle) -> ?;

/// Rewrites a quantized contraction as a product of bytes in 32 bits, which is returned, and an
/// elementwise correction for the zero points.
///
/// It looks through the ops that extend and shift the inputs. The result is exact. It refuses a
/// wider sum that may not fit 32 bits, and a zero point whose other input is read in windows.
fn factor_zero_points(_: Handle) -> ?;

/// Turns a linalg op or a `tensor.pad` into vector ops, with masks at the edges.
///
/// `sizes` has the number of lanes for each loop; `[8]` in place of `8` is scalable. A size of
/// 0, or no list at all, is chosen from the op's shape and the target. Any size is right for
/// any shape: a loop that may be longer than its vector is looped over. A `linalg.pack` takes a
/// size for each outer dim of its result, and is then done in one pass. A `memref.copy` or a
/// `tensor.insert_slice` takes one for each dim of its source.
///
/// A loop whose order matters, such as a recurrence that is no plain reduction, keeps one lane.
/// Memrefs that may overlap the output are tested at run time, with scalar loops as the other
/// branch. It refuses a body that writes memory, prints or calls a function.
///
/// Returns the ops that took the op's place.
fn masked_vectorize(_: Handle) -> ?;

/// Turns a linalg op or a `tensor.pad` into vector ops, with masks at the edges.
///
/// `sizes` has the number of lanes for each loop; `[8]` in place of `8` is scalable. A size of
/// 0, or no list at all, is chosen from the op's shape and the target. Any size is right for
/// any shape: a loop that may be longer than its vector is looped over. A `linalg.pack` takes a
/// size for each outer dim of its result, and is then done in one pass. A `memref.copy` or a
/// `tensor.insert_slice` takes one for each dim of its source.
///
/// A loop whose order matters, such as a recurrence that is no plain reduction, keeps one lane.
/// Memrefs that may overlap the output are tested at run time, with scalar loops as the other
/// branch. It refuses a body that writes memory, prints or calls a function.
///
/// Returns the ops that took the op's place.
fn masked_vectorize(_: Handle, sizes: ?) -> ?;

/// Skips the blocks of `lanes` iterations in which a recurrence does nothing.
///
/// Vector code tests whether any iteration of a block would change the carried values, or leave
/// an `scf.while`. Only then does the block run, as scalar code. So the result is exact for any
/// body, and it is fast where changes are rare: in an argmax, or a search. It takes a loop, an
/// `scf.while` with a counter, or a structured op whose innermost loop is a reduction.
///
/// A search reads ahead of its exit, but never outside a buffer. It refuses a body that writes
/// memory, or in which something that may trap depends on the carried values, and an op that
/// overwrites an output without reading it.
///
/// Returns the scalar loop or op, which can be given smaller blocks in turn.
fn skip_ahead(_: Handle, lanes: ?) -> ?;

/// Rewrites carried values as the reductions, scans and subscripts that the vectorizers take.
///
/// A choice of the greater of two integers becomes a maximum, an update under a condition
/// becomes one by a chosen term, and a value that grows by a constant follows from the loop's
/// variable. Results stay the same. Returns whether anything changed.
fn simplify_recurrences(_: Handle) -> ?;

/// Gives a histogram private `copies`, so that equal neighbours do not wait for each other.
///
/// The loop is unrolled, and its updates take turns. The copies are merged after the outermost
/// loop that does nothing else to the buffer. It refuses a loop that updates no element picked
/// by data, or does so by a float sum without `reassoc`.
///
/// Returns the unrolled loop.
fn privatize(_: Handle, copies: ?) -> ?;

/// Computes in 16 bits the integers that come from narrow ones and are truncated again.
///
/// Ranges decide where that is exact, and where the factors of a sum fit a dot product. Use it before vectorizing: a register then holds twice
/// the lanes. Returns whether anything changed.
fn narrow(_: Handle) -> ?;

/// Writes out the short reduction loops of an op, so that it becomes an elementwise one.
///
/// The terms keep their order. A window, a sum over channels or a product of tiny matrices can
/// then be fused and vectorized like any stencil. It refuses reduction loops whose trips are not
/// known, or are more than 256 in all. Returns the op.
fn unroll_reduction(_: Handle) -> ?;

/// Rewrites a pad, a concatenation or an `insert_slice` as an elementwise op, and returns that.
///
/// Each element is looked up in the part that covers it. The op can then be fused into its
/// consumer, and parts that interleave, such as channels, are put together in registers.
fn to_lookups(_: Handle) -> ?;

/// Computes an op row by row, and the `stages` before it in windows that slide along.
///
/// `along` is the op's loop over rows; the default is the first. Each stage computes each of
/// its rows once, just before it is needed, and stores only the rows that are still to be
/// read. Stages are structured ops or pads on tensors. They may be read through slices,
/// windows and look-ups, with clamped borders or at another resolution. To compute a stage
/// again for each tile instead, use `fuse_producers`; to store it whole, leave it out.
///
/// Returns `.op`, `.loops`, and as `.fused` the other ops, each for one row. It refuses a stage
/// that something else uses, or that starts from a tensor other than a fill.
fn slide(_: Handle, stages: ?) -> ?;

/// Computes an op row by row, and the `stages` before it in windows that slide along.
///
/// `along` is the op's loop over rows; the default is the first. Each stage computes each of
/// its rows once, just before it is needed, and stores only the rows that are still to be
/// read. Stages are structured ops or pads on tensors. They may be read through slices,
/// windows and look-ups, with clamped borders or at another resolution. To compute a stage
/// again for each tile instead, use `fuse_producers`; to store it whole, leave it out.
///
/// Returns `.op`, `.loops`, and as `.fused` the other ops, each for one row. It refuses a stage
/// that something else uses, or that starts from a tensor other than a fill.
fn slide(_: Handle, stages: ?, along: ?) -> ?;

/// Gives each op in a `vector.mask` of several ops a mask of its own, as MLIR 22 needs.
///
/// Ops that need no mask move out, and a division gets a safe divisor in the lanes that are
/// off. A mask around one op or none stays as it is. It refuses an op that has effects and
/// takes no mask, or whose shape the mask does not fit.
///
/// Returns whether anything changed.
fn decompose_mask(_: Handle) -> ?;

/// Removes every `vector.mask`.
///
/// Transfers, gathers and scatters take the mask as their own, ANDed with any that they had.
/// Reductions get their identity in the lanes that are off. Native code needs no call to it.
/// It refuses what `decompose_mask` does.
///
/// Returns whether anything changed.
fn lower_mask(_: Handle) -> ?;

/// Splits a vector op, the ops that feed it and the writes that it feeds among `counts` ids in
/// each dim.
///
/// A count of 1 leaves a dim whole, and one that does not divide its dim is handled with masks.
/// Without `ids`, an `scf.forall` runs every id, and `parallelize` can put it on threads. With
/// `ids`, one `index` value for each count above 1, the code becomes that worker's share; it
/// then refuses if one id would write elements of a buffer that another reads.
///
/// Returns a map with `.op`, the small op, and `.loops`.
fn distribute(_: Handle, counts: ?) -> ?;

/// Splits a vector op, the ops that feed it and the writes that it feeds among `counts` ids in
/// each dim.
///
/// A count of 1 leaves a dim whole, and one that does not divide its dim is handled with masks.
/// Without `ids`, an `scf.forall` runs every id, and `parallelize` can put it on threads. With
/// `ids`, one `index` value for each count above 1, the code becomes that worker's share; it
/// then refuses if one id would write elements of a buffer that another reads.
///
/// Returns a map with `.op`, the small op, and `.loops`.
fn distribute(_: Handle, counts: ?, ids: ?) -> ?;

/// Vectorizes a loop of `affine` or `scf`, so that each lane does one iteration.
///
/// `sizes[0]` is the number of lanes for the loop itself. A further size is for the one loop
/// directly inside, and makes the vectors 2-D; 0 leaves a loop as it is. Other inner loops are
/// run by all lanes together, and an `if` becomes a mask.
///
/// Where the trip count may not be a multiple of the size, the last step runs under a mask.
/// Reductions (add, subtract, mul, min, max, and, or, xor; in `iter_args`, or in one element of
/// memory) get a partial result in each lane, which changes the order of a float sum. Accesses
/// that are not contiguous become gathers and scatters. Memrefs that may overlap are tested at
/// run time, outside the whole nest, and the scalar loops are kept for when they do.
///
/// Returns the new loop. Refuses a dependence between lanes, and names its two accesses.
fn super_vectorize(_: Handle, sizes: ?) -> ?;

/// Runs the iterations of a loop on threads.
///
/// An `scf.for` or `affine.for` must be shown parallel, which `op.is_parallel` tells beforehand.
/// Its reductions get a partial result on each thread, and memrefs that may overlap are tested
/// at run time. `scf.forall`, `scf.parallel` and `affine.parallel` are taken at their word
/// unless their subscripts show a race. Without this verb or `tile_parallel` they too run on
/// one thread.
///
/// Returns the parallel loop. Refuses a race, and names its two accesses.
fn parallelize(_: Handle) -> ?;

/// Splits the last, partial step off a loop, so that the tiles in the loop are all full.
///
/// Returns `.main`, the loop, and `.rest`, an `scf.if` around a copy of the body. `.rest` is
/// empty if no partial step can be left. Handles to ops in the body stay with `.main`.
/// With `#{front: true}` it is the first iteration that is split off.
fn peel(_: Handle) -> ?;

/// Splits the last, partial step off a loop, so that the tiles in the loop are all full.
///
/// Returns `.main`, the loop, and `.rest`, an `scf.if` around a copy of the body. `.rest` is
/// empty if no partial step can be left. Handles to ops in the body stay with `.main`.
/// With `#{front: true}` it is the first iteration that is split off.
fn peel(_: Handle, front: ?) -> ?;

/// Gives the last, partial iteration of a loop over tiles its own copy of the body for each of
/// `sizes`.
///
/// The smallest size that holds the tile is chosen at run time, so an edge can use narrower
/// vectors than the full tiles. A handle to an op in the body then names all its copies,
/// largest first, and `max_extents` tells them apart.
fn specialize(_: Handle, sizes: ?) -> ?;

/// Repeats a loop's body `factor` times in each iteration, or without a factor removes the loop.
///
/// With a factor any trip count works: the result has `.main`, and `.rest`, a loop over the
/// iterations left over if there can be any. Without one, the trip count needs a known bound.
/// A handle to an op in the body then names all its copies.
fn unroll(_: Handle) -> ?;

/// Repeats a loop's body `factor` times in each iteration, or without a factor removes the loop.
///
/// With a factor any trip count works: the result has `.main`, and `.rest`, a loop over the
/// iterations left over if there can be any. Without one, the trip count needs a known bound.
/// A handle to an op in the body then names all its copies.
fn unroll(_: Handle, factor: ?) -> ?;

/// Runs `factor` iterations of a loop side by side, inside one copy of its inner loops.
///
/// The iterations then share loads and give the processor independent work. Results do not
/// change: a float reduction of the loop itself is split only under `fastmath<reassoc>`.
/// Memrefs that may overlap are tested at run time. An inner loop whose bounds change from
/// iteration to iteration is shared over the range that they have in common. The loop may carry
/// a tensor that it updates by slices.
///
/// Returns `.main` and `.rest`, as `unroll` does. Refuses a dependence that this would reverse.
fn unroll_and_jam(_: Handle, factor: ?) -> ?;

/// Fetches into the cache what a memref access will touch `distance` iterations later.
///
/// The iterations are those of the innermost loop that the address grows with. On a loop, it
/// does this for every read whose address grows with that loop. A vector gets one prefetch for
/// each cache line.
///
/// Returns the `memref.prefetch` ops. Refuses if there is no such access.
fn prefetch(_: Handle, distance: ?) -> ?;

/// Replaces calls by the bodies of the functions that they call.
///
/// On a `func.call`, inlines it, and refuses if the function has no body or is `no_inline`.
/// On any other op, inlines the calls in it that can be. Calls in the inlined bodies stay calls.
/// Returns whether anything changed.
fn inline(_: Handle) -> ?;

/// Replaces a perfect nest of `for` loops by one loop, and returns it.
///
/// It refuses unless the loop holds another whose bounds are known before the nest.
fn coalesce(_: Handle) -> ?;

/// Makes one loop of two in the same block, and returns it.
///
/// Neighbouring `for` loops with no results and steps of 1 may differ in their bounds, and the
/// second may depend on the first. It then lags by `shift` iterations, by default the fewest
/// that keep each dependence, and an `if` guards a body where it has no iteration.
///
/// It refuses other loops unless they have the same bounds and steps, neither needs a result of
/// the other, and neither may write memory that the other uses.
fn fuse_sibling(_: Handle, other: ?) -> ?;

/// Makes one loop of two in the same block, and returns it.
///
/// Neighbouring `for` loops with no results and steps of 1 may differ in their bounds, and the
/// second may depend on the first. It then lags by `shift` iterations, by default the fewest
/// that keep each dependence, and an `if` guards a body where it has no iteration.
///
/// It refuses other loops unless they have the same bounds and steps, neither needs a result of
/// the other, and neither may write memory that the other uses.
fn fuse_sibling(_: Handle, other: ?, shift: ?) -> ?;

/// Replaces a loop that has at most one trip by what it does, and says whether it was one.
fn dissolve(_: Handle) -> ?;

/// Replaces an `scf.forall` without results by an `scf.parallel`, and returns that.
///
/// A `for` loop whose iterations share nothing becomes the parallel loop of its dialect. Unlike
/// `parallelize`, this starts no threads.
fn to_parallel(_: Handle) -> ?;

/// Replaces an `scf.forall` or `scf.parallel` without results by a nest of `scf.for`.
///
/// Returns a list of the loops, outermost first.
fn to_sequential(_: Handle) -> ?;

/// Gives the statements of a loop their own loops, as far as the dependences allow.
///
/// Statements that share a value, or depend on each other in a cycle, stay together. With
/// `around`, an op in the loop, only its loop is set apart from those before and after it, and
/// handles to the old loop follow that one.
///
/// Returns the loops, in order. Refuses if there would be just one, and names a dependence.
fn fission(_: Handle) -> ?;

/// Gives the statements of a loop their own loops, as far as the dependences allow.
///
/// Statements that share a value, or depend on each other in a cycle, stay together. With
/// `around`, an op in the loop, only its loop is set apart from those before and after it, and
/// handles to the old loop follow that one.
///
/// Returns the loops, in order. Refuses if there would be just one, and names a dependence.
fn fission(_: Handle, around: ?) -> ?;

/// Adds `factor` times the variable of the loop `outer` to that of a loop inside it.
///
/// The iterations keep their order, but dependences that ran backwards along this loop may now
/// run forwards, so that `interchange`, `tile` and `unroll_and_jam` make wavefronts and time tiles.
/// Returns the loop.
fn skew(_: Handle, outer: ?, factor: ?) -> ?;

/// Runs the iterations of a loop from the last to the first, and returns it.
///
/// Refuses a dependence between two iterations, but for a reduction that allows any order.
fn reverse(_: Handle) -> ?;

/// Cuts out the interior of a loop, in which the `if`s that test its variable all hold, and go.
///
/// In a loop with no such `if`, it cuts out the one iteration that writes an element which all
/// the others read, as `d[i][k]` is in `d[i][j] = min(d[i][j], d[i][k] + d[k][j])`.
///
/// Returns the loops `.before`, `.main` and `.after`; one that would never run is empty.
fn separate(_: Handle) -> ?;

/// Splits each loop in a loop into the range that all its iterations share, and the rest.
///
/// In a tile, that parts a triangle into a rectangle and a small triangle, which `fission` can
/// then set apart. Handles stay with the shared ranges. Returns whether anything changed.
fn split_inner(_: Handle) -> ?;

/// Splits the loop around a load or store where its address first is a multiple of `bytes`.
///
/// Vectors in `.main` then lie within cache lines. `.before` has the iterations up to there.
/// With `least` it stops early enough to leave `.main` that many, so a short loop stays unaligned.
fn align(_: Handle, bytes: ?) -> ?;

/// Splits the loop around a load or store where its address first is a multiple of `bytes`.
///
/// Vectors in `.main` then lie within cache lines. `.before` has the iterations up to there.
/// With `least` it stops early enough to leave `.main` that many, so a short loop stays unaligned.
fn align(_: Handle, bytes: ?, least: ?) -> ?;

/// Puts an op with no results into a loop whose only iteration is `index`, and returns that.
///
/// `fuse_sibling` can then move it into one iteration of a neighbour, as the update of a border.
fn enclose(_: Handle, index: ?) -> ?;

/// Turns variables into values: each `memref.alloca` that is only loaded and stored, at constant
/// subscripts.
///
/// A loop then carries a variable only if one iteration needs it from another, so temporaries
/// become private. Returns whether anything changed.
fn promote_scalars(_: Handle) -> ?;

/// Keeps in values the elements that loops use over and over.
///
/// Stores are forwarded to loads, and dropped if they are overwritten unread. A loop carries an
/// element that all its iterations update, and one that each leaves for the next. Memrefs that
/// may overlap are tested at run time. Returns whether anything changed.
fn scalar_replace(_: Handle) -> ?;

/// Moves the scalars that a loop carries to memory, with an element for each iteration of the
/// loops from `along` inwards, or else of the one around it. Along itself, it has one element.
///
/// A value that ends up in an element which nothing touches meanwhile is kept there, and any
/// other in a new buffer. `interchange` and `tile` do this by themselves. Returns the loop.
fn expand(_: Handle) -> ?;

/// Moves the scalars that a loop carries to memory, with an element for each iteration of the
/// loops from `along` inwards, or else of the one around it. Along itself, it has one element.
///
/// A value that ends up in an element which nothing touches meanwhile is kept there, and any
/// other in a new buffer. `interchange` and `tile` do this by themselves. Returns the loop.
fn expand(_: Handle, along: ?) -> ?;

/// Gives each iteration of a loop its own copy of the arrays that it writes before it reads them.
///
/// Stores that fill the same boxes in each iteration must have written each element that is used.
/// Afterwards the array gets what the last iteration has left. The new buffer has a
/// slice for each iteration, so `tile` a long loop first. Returns the loop.
fn expand_arrays(_: Handle) -> ?;

/// Replaces each `scf.if` on scalars by both its sides and selects, where that is harmless.
///
/// A side may load elements that surely exist, and end in a store. The other side, or an earlier
/// op, must store to the same element. Returns whether anything changed.
fn to_selects(_: Handle) -> ?;

/// Turns a rectangular nest into a `linalg.generic` on its memrefs, and returns that.
///
/// The nest may be a contraction, a convolution, a reduction or elementwise. Statements between
/// its loops get loops of their own first. Loads whose subscripts fall, or are not affine, stay
/// in the body. Refuses any dependence but that of an element on itself.
///
/// As in any contraction, a product of two elements may then be fused with its sum.
fn to_linalg(_: Handle) -> ?;

/// Fuses each two neighbouring loops that use one memref, as `fuse_sibling` does, and then the
/// loops in them.
///
/// The second may lag by up to two iterations. Returns whether anything changed.
fn fuse_nests(_: Handle) -> ?;

/// Tests once, before a loop, that the memrefs which it writes overlap no others that it uses.
///
/// The verbs that follow then need no tests of their own. A copy of the loop runs if the test
/// fails; `h.is_fallback` tells it apart. Returns the loop.
fn test_overlap(_: Handle) -> ?;

/// Computes in `index` the subscripts that a front end computes in narrower integers, so that
/// dependences and strides show.
///
/// That takes indices that are shown to fit their type, and what is computed from them with
/// `overflow<nsw>` or within bounds that fit too.
fn widen_subscripts(_: Handle) -> ?;

/// Gives a loop three copies, chosen by the distance of a dependence that only run time tells,
/// as in `x[i] += x[i - d]`.
///
/// The handle then names the copy for a distance of at least `lanes`, that for a shorter one, and
/// that for none above 0. The first and the last can run in that many lanes.
fn specialize_distance(_: Handle, lanes: ?) -> ?;

/// Computes now each tensor or number that depends only on constants, and stores it as one.
///
/// That covers transposes, packs, pads, reshapes, casts and any other structured op of static
/// shape, but no loop: call it before tiling. The same native code runs as would at run time.
///
/// No constant grows by more than a quarter and 4 KiB, apart from padding. So fills, broadcasts
/// and dequantized weights stay ops, and only what they start from is stored. An op that would
/// fail is left as it is. Says whether anything changed.
fn evaluate_constants(_: Handle) -> ?;

/// Turns tensors into memrefs, updating them in place wherever the old value is no longer needed.
///
/// Native code does this by itself; call it to see the buffers, or to go on with verbs that
/// work on memrefs. Signatures change, so it always applies to the whole module. Temporaries
/// are hoisted out of loops and freed, and small ones go on the stack. An argument's buffer is
/// written only where the program names it as a destination, and is then marked
/// `llvm.noalias`. A result is an argument's buffer, or a new one that the caller frees.
///
/// With `any_layout: true`, C may pass the tensors of public functions with any strides and
/// offset. One that is not dense is then copied for the call.
///
/// It refuses a tensor on an op that has no form on buffers, such as one of another dialect.
fn bufferize(_: Handle) -> ?;

/// Turns tensors into memrefs, updating them in place wherever the old value is no longer needed.
///
/// Native code does this by itself; call it to see the buffers, or to go on with verbs that
/// work on memrefs. Signatures change, so it always applies to the whole module. Temporaries
/// are hoisted out of loops and freed, and small ones go on the stack. An argument's buffer is
/// written only where the program names it as a destination, and is then marked
/// `llvm.noalias`. A result is an argument's buffer, or a new one that the caller frees.
///
/// With `any_layout: true`, C may pass the tensors of public functions with any strides and
/// offset. One that is not dense is then copied for the call.
///
/// It refuses a tensor on an op that has no form on buffers, such as one of another dialect.
fn bufferize(_: Handle, any_layout: ?) -> ?;

/// Turns each global of `ml_program` or `util` into a constant, or if it is stored to, a buffer.
///
/// `bufferize` does this too; call it earlier so that other verbs see the constants. It refuses
/// a global that is used and whose elements are not in the file.
fn lower_globals(_: Handle) -> ?;

/// Makes an op compute its tensor in a buffer of its own: on the heap, or with `stack: true` on
/// the stack, in memory space `space`.
///
/// It takes `tensor.pad`, `tensor.empty` and any op with one destination. A buffer that is not
/// needed after its block is freed, and is shared by all trips of the loops around it.
/// Returns `.op`, the allocation, and `.ops`, which has its users too.
fn allocate(_: Handle) -> ?;

/// Makes an op compute its tensor in a buffer of its own: on the heap, or with `stack: true` on
/// the stack, in memory space `space`.
///
/// It takes `tensor.pad`, `tensor.empty` and any op with one destination. A buffer that is not
/// needed after its block is freed, and is shared by all trips of the loops around it.
/// Returns `.op`, the allocation, and `.ops`, which has its users too.
fn allocate(_: Handle, stack: ?) -> ?;

/// Makes an op compute its tensor in a buffer of its own: on the heap, or with `stack: true` on
/// the stack, in memory space `space`.
///
/// It takes `tensor.pad`, `tensor.empty` and any op with one destination. A buffer that is not
/// needed after its block is freed, and is shared by all trips of the loops around it.
/// Returns `.op`, the allocation, and `.ops`, which has its users too.
fn allocate(_: Handle, stack: ?, space: ?) -> ?;

/// Replaces a `tensor.empty` by a `bufferization.alloc_tensor`, and returns that.
fn pin_empty(_: Handle) -> ?;

/// Puts the tensor `value` in an allocation of its own, in memory space `space`, for all its users.
///
/// The handle is the value's `.owner`. Returns the op that gives the new tensor.
fn pin(_: Handle, value: ?) -> ?;

/// Puts the tensor `value` in an allocation of its own, in memory space `space`, for all its users.
///
/// The handle is the value's `.owner`. Returns the op that gives the new tensor.
fn pin(_: Handle, value: ?, space: ?) -> ?;

/// Makes the copy that a `tensor.insert_slice` stands for a `linalg.copy`, and returns that.
fn expose_copy(_: Handle) -> ?;

/// Gives a `tensor.empty`, `tensor.pad` or `memref.alloca` sizes that the `loops` around it do not change.
///
/// Its users get the part that they had. Returns the larger op, which `hoist` can then move.
fn make_loop_independent(_: Handle, loops: ?) -> ?;

/// Replaces a `memref.alloc` that its own block frees by a `memref.alloca`, and returns that.
///
/// Its size must be a constant under `bytes`, which is 64 KiB by default.
fn to_stack(_: Handle) -> ?;

/// Replaces a `memref.alloc` that its own block frees by a `memref.alloca`, and returns that.
///
/// Its size must be a constant under `bytes`, which is 64 KiB by default.
fn to_stack(_: Handle, bytes: ?) -> ?;

/// Computes temporaries in the outputs that elementwise ops will overwrite with them anyway.
fn reuse_outputs(_: Handle) -> ?;

/// Replaces a `linalg.copy` between memrefs by a `memref.copy`, and returns that.
fn to_memref_copy(_: Handle) -> ?;

/// Moves each op into a new private function called `name`, with a number added if need be.
///
/// Returns `.function` and `.caller`, the call that stands where the op stood.
fn outline(_: Handle, name: ?) -> ?;

/// Reorders the arguments and results of a function, and of the calls to it.
///
/// New argument `i` is old argument `arguments[i]`, and so too for `results`.
fn reorder_signature(_: Handle, arguments: ?, results: ?) -> ?;

/// Drops each argument of a private function that all calls pass twice.
fn merge_arguments(_: Handle) -> ?;

/// Grants fast-math flags to the float ops that are or lie in the handle's.
///
/// `reassoc` lets a sum change its order, and so be vectorized. `afn` allows cheaper math
/// functions, `contract` fused multiply-adds, and `arcp` a reciprocal in place of a division.
/// `nnan`, `ninf` and `nsz` promise that no NaN, infinity or sign of zero matters. `fast` is all
/// of these. Results may then differ by what the flags allow.
fn allow(_: Handle, flags: ?) -> ?;

/// Lets the `bf16` contractions of a function take denormal numbers for zero.
///
/// The dot-product instruction of x86 is twice as fast as widening to `f32`, but flushes factors
/// and sums below 1.2e-38. So native code uses it only in a function that this verb has marked.
fn flush_denormals(_: Handle) -> ?;

/// Gives an op one copy for each range of the extent of its loop `along`, chosen at run time,
/// so that short and long cases can have schedules of their own.
///
/// Each of `sizes` is the top of a range, and a further range has all above. With
/// `producers: true`, the ops that compute tensors only for this one are copied with it. The
/// handle then names all the copies, largest first.
fn specialize_size(_: Handle, along: ?, sizes: ?) -> ?;

/// Gives an op one copy for each range of the extent of its loop `along`, chosen at run time,
/// so that short and long cases can have schedules of their own.
///
/// Each of `sizes` is the top of a range, and a further range has all above. With
/// `producers: true`, the ops that compute tensors only for this one are copied with it. The
/// handle then names all the copies, largest first.
fn specialize_size(_: Handle, along: ?, sizes: ?, producers: ?) -> ?;

/// Makes one input of a signed integer product unsigned, and corrects the sums for that.
///
/// The byte dot product of x86 multiplies an unsigned byte by a signed one. This adds 128 to
/// each element of `input`, and starts each result at 128 times the other input's sum less.
///
/// Returns `.op`, `.shift`, the op that changes the input, and `.sums`, a fill and the reduction
/// of the other input. It refuses memrefs, and any body but a sum of sign-extended products.
fn make_unsigned(_: Handle, input: ?) -> ?;

/// Simplifies the ops and all in them: folds constants, removes dead code, and drops the masks
/// and bounds checks that are shown to be needless.
fn canonicalize(_: Handle) -> ?;

/// Replaces each op inside by an equal one that has already run, and removes dead code.
fn cse(_: Handle) -> ?;

/// Moves work out of loops, and keeps accumulators in registers.
///
/// Ops that give the same on each trip move before the loop. A vector that each trip reads and
/// writes back is read once before the loop and written once after it, under a test that the
/// loop runs unless that is safe anyway. A reduction across lanes keeps lane-wise totals and
/// collapses them after the loop. An access that another memref may overlap stays where it is.
/// Masks are lowered and the code is simplified on the way; with `tidy: false`, only if something moves.
fn hoist(_: Handle) -> ?;

/// Moves work out of loops, and keeps accumulators in registers.
///
/// Ops that give the same on each trip move before the loop. A vector that each trip reads and
/// writes back is read once before the loop and written once after it, under a test that the
/// loop runs unless that is safe anyway. A reduction across lanes keeps lane-wise totals and
/// collapses them after the loop. An access that another memref may overlap stays where it is.
/// Masks are lowered and the code is simplified on the way; with `tidy: false`, only if something moves.
fn hoist(_: Handle, tidy: ?) -> ?;

/// Makes loops on tensors carry a tile that each trip takes out of a tensor and puts back.
///
/// The `tensor.extract_slice` goes before the loop and the `tensor.insert_slice` after it, under
/// a test that the loop runs unless it surely does.
fn hoist_slices(_: Handle) -> ?;

/// Moves out of one loop the ops that give the same on each trip. `hoist` does this and more.
fn hoist_invariants(_: Handle) -> ?;

/// Removes the ops inside that have no effect and whose results are unused.
fn erase_dead(_: Handle) -> ?;

/// Applies sets of rewrites that MLIR has too, and folds constants.
///
/// [The table of sets](transform-ops.md) names them, such as `tensor.decompose_concat`. Further
/// ones are `memref.erase_dead_alloc_and_stores`, and for MLIR's options `tensor.fold_single_use_empty`,
/// `vector.contract_to_outerproducts`, `vector.reduce_by_rows` and `vector.lower_row_transfer`.
///
/// Returns whether anything changed.
fn apply_patterns(_: Handle, sets: ?) -> ?;

/// Marks an op with an attribute, by which it can be found again.
///
/// `value` is an attribute in MLIR's syntax; without one, the mark is just the name. It refuses
/// a name that means something to the op or to lanecraft.
fn annotate(_: Handle, name: ?) -> ?;

/// Marks an op with an attribute, by which it can be found again.
///
/// `value` is an attribute in MLIR's syntax; without one, the mark is just the name. It refuses
/// a name that means something to the op or to lanecraft.
fn annotate(_: Handle, name: ?, value: ?) -> ?;

/// Vectorizes each structured op that is left, one register at a time, along a loop in which
/// all its operands are contiguous.
///
/// That is the innermost loop of the output, or else a reduction that may be reordered. An op
/// that has no such loop is left as it is. Returns whether any was vectorized.
fn vectorize_unscheduled(_: Handle) -> ?;

/// Turns all structured ops and all loops of a function into `scf.for`, or into `scf.parallel`
/// where they run on threads.
///
/// Call `bufferize` first, or loops on tensors lose their threads.
fn lower_loops(_: Handle) -> ?;

/// Splits the masked trips off each `scf.for` whose other trips need no mask.
///
/// `canonicalize` then removes those masks. Returns whether any loop was split.
fn peel_masked_loops(_: Handle) -> ?;

/// Writes outputs of `bytes` or more with non-temporal stores, in elementwise loops along a row.
///
/// Such stores save reading each cache line first, and must be aligned. So the loop gets a
/// copy for large outputs, with a masked first step up to an aligned address. It takes
/// `scf.for` loops on buffers that the function does not read, on x86-64.
///
/// A function that it changes is `finished`. Returns whether it changed any.
fn store_rows_nontemporal(_: Handle, bytes: ?) -> ?;

/// The same for mask-free loops that write one register to each of several rows, as transposes
/// and stencils do.
///
/// Each row has an alignment of its own, so native code shifts the lanes in registers. That
/// needs AVX2 or AVX-512.
fn store_tiles_nontemporal(_: Handle, bytes: ?) -> ?;

/// Prefetches the function's arguments in the vector loops that would hold the hardware
/// prefetcher back.
///
/// Those are the `scf.for` loops with an op named in `slow`, with non-temporal stores, or that
/// sum what the loop before has read. They fetch the next row, or if there is none `bytes`
/// ahead. A loop that would fetch more than `lines` cache lines in a trip fetches none. Returns
/// whether it added any prefetch.
fn prefetch_inputs(_: Handle, slow: ?, bytes: ?, lines: ?) -> ?;

/// Prefetches for the register tiles of contractions, from buffers of `bytes` or more.
///
/// The tiles that share a dense panel fetch the one after it, a little in each step of their
/// sums. Before its sum, a tile fetches what its epilogue will read, and what the next tile
/// starts from. Returns whether it added
/// any prefetch.
fn prefetch_tiles(_: Handle, bytes: ?) -> ?;

/// Replaces three or more vector reads of the same rows, a few elements apart, by one wider
/// read and shuffles.
///
/// Most of a stencil's loads would otherwise cross a cache line. Returns whether it shared any.
fn share_loads(_: Handle) -> ?;

/// Says that a function needs no finishing script.
///
/// Native code then only legalizes it. Of the verbs, only those of this family, `bufferize`,
/// `canonicalize` and `cse` may still change it.
fn finished(_: Handle) -> ?;

/// The first of `choices`, unless `-D name=value` or `tune` picks another value.
fn knob(name: ?, choices: ?) -> ?;

/// Runs the closure `block`. If a verb in it refuses or it throws, all that it did to the IR is undone. Says whether it held.
fn attempt(block: ?) -> ?;

/// Why the latest `attempt` that failed did so, as `catch` would receive it; `()` if none has.
fn last_refusal() -> ?;

/// Whether `--explain` is on. A remark whose text takes long to build can ask first.
fn explaining() -> ?;

/// The root of a further module, from MLIR text.
fn parse(text: ?) -> ?;

/// The same from a file, whose path is relative to the script.
fn load(path: ?) -> ?;

/// One handle with the ops of an array of handles, each once.
fn handle(parts: ?) -> ?;

/// The ops at or in `h` with one of `names` that pass `test`, in source order, outer ops first. `names` is a string or a list; each may end in `*`. No match is an error.
fn match_op(_: Handle, names: ?) -> ?;

/// The ops at or in `h` with one of `names` that pass `test`, in source order, outer ops first. `names` is a string or a list; each may end in `*`. No match is an error.
fn match_op(_: Handle, names: ?, test: ?) -> ?;

/// The same, but the result may be empty.
fn find_ops(_: Handle, names: ?) -> ?;

/// The same, but the result may be empty.
fn find_ops(_: Handle, names: ?, test: ?) -> ?;

/// The ops at or in `h` with a name from `loc("name")`, a result `%name` or a loop's `%name`. `*` matches any text. A name follows its op through every verb. No match is an error.
fn named(_: Handle, pattern: ?) -> ?;

/// The same, but the result may be empty.
fn find_named(_: Handle, pattern: ?) -> ?;

/// The name by which `named` finds the op, such as `"blur_x"` or `"%12"`, or `()`.
fn get label(_: Handle) -> ?;

/// The `file:line` of the payload that the op comes from.
fn get location(_: Handle) -> ?;

/// Tells `--explain` what was decided for the ops: a string, or any value such as a map.
fn remark(_: Handle, text: ?) -> ?;

/// Tells `--explain` what was not done for the ops, and why.
fn missed(_: Handle, text: ?) -> ?;

/// Gives the ops the `fields` of a plan, for a schedule that runs later, such as `auto`.
fn plan(_: Handle, fields: ?) -> ?;

/// A map of all that `plan` has given the op; empty if nothing.
fn get planned(_: Handle) -> ?;

/// Refuses with `reason`, at the line that gave the op its plan.
fn refuse_plan(_: Handle, reason: ?) -> ?;

/// The function called `name`. No match is an error.
fn match_function(_: Handle, name: ?) -> ?;

/// All functions at or in `h`.
fn get functions(_: Handle) -> ?;

/// Those of them that are not `finished`.
fn get unfinished(_: Handle) -> ?;

/// Runs the pattern `body` on the ops called `name` in `h` until it no longer matches, and says whether anything changed. A map from names to closures is a set of patterns.
fn rewrite(_: Handle, name: ?) -> ?;

/// Runs the pattern `body` on the ops called `name` in `h` until it no longer matches, and says whether anything changed. A map from names to closures is a set of patterns.
fn rewrite(_: Handle, name: ?, body: ?) -> ?;

/// A short outline: loops, trip counts, vector shapes and what is masked.
fn get loop_nest(_: Handle) -> ?;

/// The number of ops.
fn get len(_: Handle) -> ?;

/// Whether there are none.
fn get is_empty(_: Handle) -> ?;

/// The ops that pass `test`.
fn filter(_: Handle, test: ?) -> ?;

/// The ops in the opposite order.
fn get reversed(_: Handle) -> ?;

/// An array with a handle for each op.
fn get to_array(_: Handle) -> ?;

/// Whether all ops of `other` are among those of `h`; also written `other in h`.
fn contains(_: Handle, other: ?) -> ?;

/// Whether all ops of `other` are or lie in those of `h`.
fn encloses(_: Handle, other: ?) -> ?;

/// Whether no op of `h` is gone.
fn get is_live(_: Handle) -> ?;

/// The ops that stand for those of `h` now, less any that are gone.
fn get live(_: Handle) -> ?;

/// The op's name, such as `"linalg.matmul"`.
fn get name(_: Handle) -> ?;

/// The name of a function or another symbol, or `()`.
fn get symbol(_: Handle) -> ?;

/// An array of values.
fn get operands(_: Handle) -> ?;

/// An array of values.
fn get results(_: Handle) -> ?;

/// The only result.
fn get result(_: Handle) -> ?;

/// The type of the only result.
fn get type(_: Handle) -> ?;

/// The arguments of a function, or of the body of a loop or a structured op.
fn get arguments(_: Handle) -> ?;

/// The values that the body yields or returns.
fn get yielded(_: Handle) -> ?;

/// The operands that the op only reads.
fn get inputs(_: Handle) -> ?;

/// The operands that it writes into (`outs`), or the start values of a loop.
fn get inits(_: Handle) -> ?;

/// An attribute as a number, string, array, type or map where it has such a form; `()` if absent.
fn attribute(_: Handle, name: ?) -> ?;

/// The op around it, or `()` for the root.
fn get parent(_: Handle) -> ?;

/// The function around it.
fn get function(_: Handle) -> ?;

/// The loops around it, outermost first.
fn get enclosing_loops(_: Handle) -> ?;

/// An array with a handle for each loop at or in `h`, outermost first.
fn get loops(_: Handle) -> ?;

/// The handle itself, so that `.op` works on what any verb returns, also for no ops.
fn get op(_: Handle) -> ?;

/// The ops directly in it, but for terminators.
fn get body(_: Handle) -> ?;

/// The ops that define its operands.
fn get producers(_: Handle) -> ?;

/// The ops that use its results.
fn get consumers(_: Handle) -> ?;

/// Whether it holds a block, as a function does unless it is only declared.
fn get has_body(_: Handle) -> ?;

/// Whether it has iterators and indexing maps, as `linalg.generic` and the named ops do.
fn get is_structured(_: Handle) -> ?;

/// Whether it is a counted loop of `scf` or `affine`.
fn get is_loop(_: Handle) -> ?;

/// Whether it works lane by lane, as the ops of `arith` and `math` do.
fn get is_elementwise(_: Handle) -> ?;

/// Whether a structured op has no reduction loop, or a loop is one that `parallelize` accepts.
fn get is_parallel(_: Handle) -> ?;

/// Whether its iterations share only reductions that allow another order: all but float sums and products, and those under `reassoc` or in a named contraction or convolution.
fn get may_reorder(_: Handle) -> ?;

/// By how many elements a scalar load or store moves in each step of the loop `around` it: 0 if it stays put, and `()` unless it moves evenly along the last dim.
fn stride_along(_: Handle, around: ?) -> ?;

/// Whether the subscripts of a scalar load or store, or the bounds of a loop, are computed from the variable of the loop `around` it.
fn varies_with(_: Handle, around: ?) -> ?;

/// The stores at or in `h`, each of which stands for the statement that ends in it.
fn get statements(_: Handle) -> ?;

/// The dependences in a loop: an array of maps with `kind` (`"flow"`, `"anti"` or `"output"`), the accesses `from` and `to`, the `loops` around both, and for each of those the `directions` (`"<"`, `"="`, `">"`, `"<="`, `">="`, `"*"`) and the `distances`, with `()` where one is not constant.
fn get dependences(_: Handle) -> ?;

/// Whether it lies in the copy of a nest that a verb has kept for buffers that overlap.
fn get is_fallback(_: Handle) -> ?;

/// For a structured op or a loop that is no plain reduction: `"selection"` if each iteration keeps its state or replaces it, `"scan"`, `"histogram"`, or else `()`.
fn get recurrence(_: Handle) -> ?;

/// For each `tensor.extract` or `memref.load` in a structured op, and each of its subscripts, an array of the loops whose `linalg.index` it follows from.
fn get lookups(_: Handle) -> ?;

/// For each loop of a structured op, or a loop itself, the constants that divide its counter.
fn get divisors(_: Handle) -> ?;

/// `"parallel"` or `"reduction"` for each loop of a structured op.
fn get iterators(_: Handle) -> ?;

/// The name of each loop of a structured op or a nest, for sizes that are given as a map.
fn get loop_names(_: Handle) -> ?;

/// The map of each operand of a structured op, inputs first.
fn get indexing_maps(_: Handle) -> ?;

/// Whether the body of a structured op uses the operand at `position`.
fn reads(_: Handle, position: ?) -> ?;

/// The trip count of each loop of a structured op, or of a loop itself; `()` if not constant.
fn get extents(_: Handle) -> ?;

/// Upper bounds on the extents, such as the tile sizes after `tile`; `()` where none is known.
fn get max_extents(_: Handle) -> ?;

/// Its type.
fn get type(_: Value) -> ?;

/// The op whose result it is, or `()` for an argument.
fn get definition(_: Value) -> ?;

/// The op whose result or argument it is.
fn get owner(_: Value) -> ?;

/// Its position among those results or arguments.
fn get position(_: Value) -> ?;

/// The ops that use it, in source order.
fn get users(_: Value) -> ?;

/// The number that it holds, in every lane, if it is such a constant; else `()`.
fn get constant(_: Value) -> ?;

/// Whether it depends only on constants, so that `evaluate_constants` can compute it.
fn get is_constant(_: Value) -> ?;

/// An upper bound on each dim of a tensor or memref; `()` where none is known.
fn get max_shape(_: Value) -> ?;

/// An array of sizes, with `()` for `?`. Empty for a scalar.
fn get shape(_: Type) -> ?;

/// The length of the shape.
fn get rank(_: Type) -> ?;

/// For each dim of a vector, whether it is scalable.
fn get scalable(_: Type) -> ?;

/// The element type; for a scalar, itself.
fn get element(_: Type) -> ?;

/// The width of a scalar, or of each element.
fn get bits(_: Type) -> ?;

/// The bytes that a scalar, or each element, takes in memory. A type with no width counts as one.
fn get bytes(_: Type) -> ?;

/// The same shape with another element type.
fn with_element(_: Type, element: ?) -> ?;

/// Whether it is a float.
fn get is_float(_: Type) -> ?;

/// Whether it is an integer other than `index`.
fn get is_integer(_: Type) -> ?;

/// Whether it is `index`.
fn get is_index(_: Type) -> ?;

/// Whether it is a float, an integer or `index`.
fn get is_scalar(_: Type) -> ?;

/// Whether it is a vector.
fn get is_vector(_: Type) -> ?;

/// Whether it is a tensor.
fn get is_tensor(_: Type) -> ?;

/// Whether it is a memref.
fn get is_memref(_: Type) -> ?;

/// The strides of a memref, with `()` for `?`; `()` if it has none.
fn get strides(_: Type) -> ?;

/// The number of results, which is the operand's rank.
fn get len(_: IndexingMap) -> ?;

/// For each result, the loop that it is; `()` for any other expression.
fn get dims(_: IndexingMap) -> ?;

/// For each result, an array of the loops that it depends on.
fn get loops(_: IndexingMap) -> ?;

/// Whether any result depends on the loop `dim`.
fn uses(_: IndexingMap, dim: ?) -> ?;

/// By how much the result at `position` grows with the loop `dim`; `()` if not by a constant.
fn coefficient(_: IndexingMap, position: ?, dim: ?) -> ?;

/// Whether result `i` is loop `i`, for all loops.
fn get is_identity(_: IndexingMap) -> ?;

/// Whether each loop is one result.
fn get is_permutation(_: IndexingMap) -> ?;

/// Whether each result is a different loop.
fn get is_projected_permutation(_: IndexingMap) -> ?;

/// The width of a vector register; for SVE, at vscale 1.
fn get vector_bits(_: Target) -> ?;

/// The number of vector registers.
fn get registers(_: Target) -> ?;

/// An array of the vector features, by LLVM's names.
fn get features(_: Target) -> ?;

/// Whether it has a feature, such as `"avx512vnni"`.
fn has(_: Target, feature: ?) -> ?;

/// The bytes in one core's level 1 data cache.
fn get l1(_: Target) -> ?;

/// The bytes in one core's level 2 cache.
fn get l2(_: Target) -> ?;

/// The bytes in the shared level 3 cache.
fn get l3(_: Target) -> ?;

/// The three, as an array.
fn get caches(_: Target) -> ?;

/// The independent sums that keep the multipliers busy: their number times their latency.
fn get accumulators(_: Target) -> ?;

/// The bytes in a cache line.
fn get line_bytes(_: Target) -> ?;

/// How far ahead to prefetch: about what memory delivers to one core in its latency.
fn get prefetch_bytes(_: Target) -> ?;

/// The number of cores, or what `--threads` says.
fn get cores(_: Target) -> ?;

/// What `--threads` says, or else 1.
fn get threads(_: Target) -> ?;

/// `"x86_64"` or `"aarch64"`.
fn get arch(_: Target) -> ?;

/// The name that `--cpu` takes.
fn get cpu(_: Target) -> ?;

/// Whether it has scalable vectors.
fn get is_scalable(_: Target) -> ?;

/// What scalable sizes are multiplied by on a CPU that has none.
fn get vscale(_: Target) -> ?;

/// Whether a gather instruction beats loading each lane by itself.
fn get fast_gather(_: Target) -> ?;

/// Builds an op before the one being matched, and gives its handle, which also stands for its results. A type may be given as text. `attributes` is a map of numbers, arrays, keywords or MLIR text. `regions` come from `region`.
fn create(_: Builder, name: ?, operands: ?) -> ?;

/// Builds an op before the one being matched, and gives its handle, which also stands for its results. A type may be given as text. `attributes` is a map of numbers, arrays, keywords or MLIR text. `regions` come from `region`.
fn create(_: Builder, name: ?, operands: ?, result_types: ?) -> ?;

/// Builds an op before the one being matched, and gives its handle, which also stands for its results. A type may be given as text. `attributes` is a map of numbers, arrays, keywords or MLIR text. `regions` come from `region`.
fn create(_: Builder, name: ?, operands: ?, result_types: ?, attributes: ?) -> ?;

/// Builds an op before the one being matched, and gives its handle, which also stands for its results. A type may be given as text. `attributes` is a map of numbers, arrays, keywords or MLIR text. `regions` come from `region`.
fn create(_: Builder, name: ?, operands: ?, result_types: ?, attributes: ?, regions: ?) -> ?;

/// A region for `create`, whose block has arguments of these `types`. The closure `fill` takes a builder and the arguments, and builds the ops and the terminator.
fn region(_: Builder, types: ?, fill: ?) -> ?;

/// Builds the ops in the body of `op` again, with `arguments` for its own, and gives the values that it yields.
fn copy_body(_: Builder, op: ?, arguments: ?) -> ?;

/// The first line of what `catch` received.
fn get message(_: Refusal) -> ?;

/// All of it, with the source lines.
fn get report(_: Refusal) -> ?;
