"""Made by `lanecraft verbs --format python`: what scripts can call, as methods."""

from typing import Any

from ._item import Item


class HandleMembers(Item):
    def tile(self, sizes: Any, order: Any = None, fuse: Any = None) -> Any:
        r"""Computes an op tile by tile, with one `scf.for` for each size that is not 0.

        There is a size for each loop of the op; those left out are 0, which leaves a loop whole.
        `[4]` as a size is scalable, and a payload value is a size known at run time. Any shape
        works: the last tile is smaller. It takes all linalg ops and `tensor.pad`, on tensors or
        memrefs, and also the outermost of a nest of loops.

        `order` lists the op's loops in the order in which to nest them. With `fuse: true`, every
        producer that can be computed in the loops without repeating work is moved there.

        Returns `.op`, `.loops` (outermost first) and `.fused`. Tiling several reduction loops
        reorders the reduction. It refuses to do that unless the body is a plain sum, product,
        minimum, maximum or bitwise reduction, and refuses to reorder side effects. Memrefs that
        may overlap are tested at run time.

        sizes: a list, each item a tile size (8, [8] if scalable, or a payload value of type index)
        order: a list, each item an integer from 0 up
        fuse: true or false
        """
        return self.apply("tile", sizes, order, fuse)

    def tile_parallel(self, sizes: Any, fuse: Any = None, counts: Any = None, threads: Any = None) -> Any:
        r"""Like `tile`, with one `scf.forall` that runs on threads.

        With `counts: true` the numbers are how many tiles to make, not their sizes. With
        `threads: false` the loop is only marked as parallel, for `parallelize` to use later.

        Returns `.op`, `.loops` and `.fused`. It refuses to cut a reduction loop, whose tiles would
        race; `split_reduction` can do that.

        sizes: a list, each item a tile size (8, [8] if scalable, or a payload value of type index)
        fuse: true or false
        counts: true or false
        threads: true or false
        """
        return self.apply("tile_parallel", sizes, fuse, counts, threads)

    def fuse_into(self, target: Any) -> Any:
        r"""Moves an op into a loop over tiles, or merges it into another op.

        A producer computes just the slices that the loop takes of its result, or with which the
        loop starts an output, as the fill before a matmul does. It goes to the outermost place in
        `target` where the slice is known, through any loops in between. Slices that are equal or
        nearly so are computed once. If the result is also used after the loop, the loop gives it
        where its tiles provably cover it; otherwise the original stays too.

        A producer that has no tiles, such as a `tensor.empty`, is computed whole.

        A consumer of the loop's result runs on each tile as soon as that is finished.

        If `target` is a structured op, the elementwise op becomes part of its body, and one of its
        results if there are other users.

        Returns the fused ops. It refuses to put start values or a consumer into a loop over a
        reduction. On memrefs it takes producers only, and refuses unless the buffers are shown
        not to overlap.

        target: a handle
        """
        return self.apply("fuse_into", target)

    def fuse_producers(self, recompute: Any = None) -> Any:
        r"""Fuses into a loop all the ops before it that it needs, as far as they can be fused.

        An op stays outside if some of its elements would be computed more than once, unless
        `recompute` is true. Returns the fused ops in program order.

        recompute: true or false
        """
        return self.apply("fuse_producers", recompute)

    def fuse_elementwise(self) -> Any:
        r"""Merges each elementwise op on tensors into its first user, where that repeats no work.

        The user may be a reduction, so `exp` and its sum take one pass. Up to four channels of a pixel
        count as one use. Named contractions and convolutions are left alone. Returns whether anything was merged.
        """
        return self.apply("fuse_elementwise")

    def rematerialize(self) -> Any:
        r"""Gives each structured op that reads a result of this one its own copy, and returns the copies.

        `fuse_elementwise` can then merge each into its reader, so that a cheap result is computed
        again and never stored. It refuses memrefs and side effects.
        """
        return self.apply("rematerialize")

    def interchange(self, order: Any) -> Any:
        r"""Reorders the loops of an op or of a nest: new loop `i` is old loop `order[i]`.

        Returns the op, as a `linalg.generic`. It refuses to swap the loops of a float sum or product
        that has no `fastmath<reassoc>`, or of a body that is no plain reduction.

        A nest may be triangular, and statements between its loops get loops of their own. The
        result is its new outermost loop, and it refuses to reverse a dependence.

        order: a list, each item an integer from 0 up
        """
        return self.apply("interchange", order)

    def split(self, along: Any, after: Any = None, multiple: Any = None) -> Any:
        r"""Cuts an op in two along one of its loops, or with `along` 0 a loop itself.

        The cut is `after` that many positions, or at the last `multiple` of a number. Returns
        `.main` and `.rest`; one that is known to have no work is an empty handle.

        along: an integer from 0 up
        after: an integer or a payload value of type index
        multiple: an integer
        """
        return self.apply("split", along, after, multiple)

    def split_reduction(self, sizes: Any, parallel: Any = None, counts: Any = None, threads: Any = None) -> Any:
        r"""Splits a reduction into independent partial results, which are merged at the end.

        `sizes` has one tile size for each loop, 0 for the parallel ones; a single number is for the
        innermost reduction. The op steps over the tiles and keeps a partial result for each position
        in a tile, so that it has no reduction left along those loops. With `parallel: true` it keeps
        one for each tile instead, and the tiles run on threads; `counts` and `threads` are then as
        in `tile_parallel`.

        Returns `.fill`, `.op`, `.loops` and `.merge`. It reorders float sums. It takes a plain sum,
        product, minimum, maximum or bitwise reduction, and on tensors one that chooses all its
        outputs by one comparison, such as an argmax. Ties and NaN then give what they gave before.

        sizes: a tile size (8, [8] if scalable, or a payload value of type index), or a list of those
        parallel: true or false
        counts: true or false
        threads: true or false
        """
        return self.apply("split_reduction", sizes, parallel, counts, threads)

    def multitile_sizes(self, along: Any, target: Any, divisor: Any = None) -> Any:
        r"""Two tile sizes near `target` that fill a loop of one op exactly.

        Returns `.low`, `.high` and `.split`: tiles of `low` up to `split`, then tiles of `high`. Both
        are multiples of `divisor`. They are payload values if the loop's size is not a constant.

        along: an integer from 0 up
        target: an integer
        divisor: an integer
        """
        return self.apply("multitile_sizes", along, target, divisor)

    def continuous_tile_sizes(self, along: Any, target: Any) -> Any:
        r"""Falling tile sizes that fill a loop of one op exactly: `target`, then powers of two.

        Returns the lists `.sizes` and `.chunks`, the length that each size covers.

        along: an integer from 0 up
        target: an integer
        """
        return self.apply("continuous_tile_sizes", along, target)

    def tile_counts(self, threads: Any, bits: Any = None) -> Any:
        r"""Counts for `tile_parallel` that cut one op into at most `threads` equal tiles.

        Inner loops are cut first, in multiples of `bits` where the rows allow that. A loop whose size
        is not a constant gets 1.

        threads: an integer
        bits: an integer
        """
        return self.apply("tile_counts", threads, bits)

    def to_loops(self) -> Any:
        r"""Replaces a structured op by scalar loops, on tensors or memrefs.

        Returns the loops, outermost first.
        """
        return self.apply("to_loops")

    def split_into(self, along: Any, lengths: Any) -> Any:
        r"""Cuts an op along one of its loops into parts of these lengths, and returns the parts.

        What is left after a last length that is a number is one more part.

        along: an integer from 0 up
        lengths: a list, each item an integer or a payload value of type index
        """
        return self.apply("split_into", along, lengths)

    def scalarize(self) -> Any:
        r"""Tiles by 1 each loop of a structured op whose size is not a constant, and returns the op.
        """
        return self.apply("scalarize")

    def promote(self, operands: Any = None, order: Any = None, above: Any = None, pad: Any = None) -> Any:
        r"""Gives an op a dense copy of some of its operands.

        `operands` is a position or a list of them, inputs first; by default all tensors and memrefs.
        An output is copied back afterwards. Dim `i` of the copy is dim `order[i]` of the operand.

        With `above`, a loop around the op, an input on tensors is copied ahead of that loop, as one
        panel for each tile that the loops in between take of it. That is the packing of a fast
        matmul. With `pad: true` the rows of a partial panel end in zeros.

        Returns `.op`, `.copies` (structured ops, to tile and vectorize) and `.loops`, the loops over
        the panels. It refuses if the loop changes what the copy reads.

        A scalar load or store gets a buffer with a dim for each loop from `above` inwards that moves
        it, in their order or in `order`. The nests in `.copies` fill that before `above`, and empty
        it afterwards. The accesses beside it to neighbouring elements share the buffer.

        operands: an integer from 0 up, or a list of those
        order: a list, each item an integer from 0 up
        above: a handle
        pad: true or false
        """
        return self.apply("promote", operands, order, above, pad)

    def precompute(self, above: Any = None, loops: Any = None) -> Any:
        r"""Moves a copy, pack or pad ahead of loops, keeping one panel for each tile that it makes.

        `above` is the outermost loop to leave, or `loops` the number of them; by default it goes as
        far as its inputs allow. It is no longer repeated for the loops that it does not depend on.

        Returns `.op` and `.loops`, the new loops over the panels. It refuses if the loop changes what
        the op reads, if the op could trap, or if its size has no bound.

        above: a handle
        loops: an integer from 0 up
        """
        return self.apply("precompute", above, loops)

    def pad(self, multiples: Any = None, to_bound: Any = None, nofold: Any = None, copy_back: Any = None) -> Any:
        r"""Pads an op's loops to multiples, and cuts its results back.

        There is a multiple for each loop; 0 leaves one as it is. A tile no larger than its multiple
        gets a static shape. With `to_bound: true`, or without multiples, each size is first raised to
        its constant upper bound. The padding values are chosen so that no result changes. If no
        constant is neutral, as with a zero point known only at run time, the op becomes a
        `linalg.generic` that tests each point's position.

        The operands listed in `nofold` get a pad even if it adds nothing, for `precompute` to move.
        `copy_back` names an op that puts each result in its old destination: `"linalg.copy"` or
        `"bufferization.materialize_in_destination"`.

        Returns `.op`, `.pads` and `.copies`. It refuses if the body could trap on padding, and on
        memrefs.

        multiples: a list, each item an integer
        to_bound: true or false
        nofold: a list, each item an integer from 0 up
        copy_back: a string
        """
        return self.apply("pad", multiples, to_bound, nofold, copy_back)

    def pack(self, sizes: Any) -> Any:
        r"""Blocks an op's data: each loop with a size gets an inner loop of that size, and each operand
        that it indexes an inner dim.

        Partial tiles are padded with neutral values. Operands that no packed loop indexes stay as
        they are, so `[0, 0, 4]` groups a matmul's inputs for dot-product instructions.

        Returns `.op`, `.packs` and `.unpacks`; `decompose` turns those into structured ops. It
        refuses a loop that slides a window, a reduction with no neutral padding, and whatever `pad` refuses.

        sizes: a list, each item an integer or a payload value of type index
        """
        return self.apply("pack", sizes)

    def pack_greedily(self, sizes: Any, order: Any = None, multiples: Any = None) -> Any:
        r"""Finds the matrix product in an op, and packs its `m`, `n` and `k` loops by `sizes`.

        `order[i]` is the place of the `i`th of those among the inner loops. A loop with one of
        `multiples` becomes a single tile, padded to that. Returns what `pack` does.

        sizes: a list, each item an integer or a payload value of type index
        order: a list, each item an integer from 0 up
        multiples: a list, each item an integer from 0 up
        """
        return self.apply("pack_greedily", sizes, order, multiples)

    def transpose_pack(self, outer: Any = None, inner: Any = None) -> Any:
        r"""Reorders the `outer` and the `inner` dims of what a `linalg.pack` gives.

        The one structured op that uses it, and the unpack of that op's result, change to match.
        The handle may also name that unpack. Returns what `pack` does.

        outer: a list, each item an integer from 0 up
        inner: a list, each item an integer from 0 up
        """
        return self.apply("transpose_pack", outer, inner)

    def decompose(self) -> Any:
        r"""Rewrites each softmax, pack, unpack, Winograd transform and `tm_tensor` op as structured ops,
        and returns those. Complex arithmetic becomes real.

        An attention gives two contractions around a softmax, and a scan one `linalg.generic`. A
        scatter, sort or top-k gives loops.
        Of a pack or unpack, the first op copies all whole tiles and the others handle the edges.
        """
        return self.apply("decompose")

    def lower_pack(self) -> Any:
        r"""Rewrites a `linalg.pack` as MLIR does. Returns `.pad`, `.expand_shape` and `.transpose`.
        """
        return self.apply("lower_pack")

    def lower_unpack(self) -> Any:
        r"""Rewrites a `linalg.unpack` as MLIR does. Returns `.empty`, `.transpose`, `.collapse_shape`
        and `.extract_slice`.
        """
        return self.apply("lower_unpack")

    def generalize(self) -> Any:
        r"""Turns a named op into a `linalg.generic`, and returns that.

        The sum of a named contraction, convolution or pooling may be reordered. The generic says so
        with `fastmath<reassoc,contract>`.
        """
        return self.apply("generalize")

    def to_named(self) -> Any:
        r"""Turns a `linalg.generic` into the named op that it spells out, and returns that.

        Later verbs may then reorder a contraction's sum. It refuses if there is no such op.
        """
        return self.apply("to_named")

    def flatten(self) -> Any:
        r"""Makes an elementwise op run over a single loop, and returns it.

        It refuses transposes, broadcasts and memrefs whose rows may not be next to one another.
        """
        return self.apply("flatten")

    def drop_unit_dims(self, windows: Any = None) -> Any:
        r"""Removes an op's loops and dims of size 1, and returns the op.

        With `windows: true` it removes only a window of size 1 and the loop that it slides along,
        which makes a 2-D convolution or pooling 1-D, and refuses if there is none.

        windows: true or false
        """
        return self.apply("drop_unit_dims", windows)

    def img2col(self) -> Any:
        r"""Turns a convolution into a contraction, by copying out each window of its first input.

        Returns `.columns`, the copy, and `.op`.
        """
        return self.apply("img2col")

    def into_destination_style(self) -> Any:
        r"""Rewrites a `tensor.pad`, `tensor.generate` or `tensor.from_elements` as ops that write to a
        `tensor.empty`, and returns the last of them.
        """
        return self.apply("into_destination_style")

    def resolve_sizes(self) -> Any:
        r"""Shows which dynamic sizes of a function are the same, so that its ops can be fused.

        It sees through the size arithmetic that front ends write for reshapes, and after a
        `cf.assert` that two sizes are equal it uses one for both. Returns whether anything changed.
        """
        return self.apply("resolve_sizes")

    def fold_data_movement(self) -> Any:
        r"""Folds reshapes, transposes and broadcasts of tensors into the structured ops around them.

        Dims of size 1 go. An op splits its loops to read through a reshape, and takes a transpose
        or a broadcast into its indexing maps. An op whose inputs then all lie across its result
        stores that in their layout, and passes the transpose on, through pads, slices and
        concatenations too. No result changes in any bit. Returns whether anything changed.
        """
        return self.apply("fold_data_movement")

    def transpose_result(self, order: Any) -> Any:
        r"""Makes an op store its result in another layout: dim `order[i]` becomes dim `i`.

        Returns `.op` and `.transposes`, which turn the results back. `fold_data_movement` then
        carries the layout on to the ops that follow. It refuses memrefs.

        order: a list, each item an integer from 0 up
        """
        return self.apply("transpose_result", order)

    def split_loop(self, along: Any, inner: Any) -> Any:
        r"""Splits loop `along` of an op into an outer one and one of `inner` trips, and returns the op.

        The operands are only reshaped, so no data moves. It refuses memrefs, a loop that slides a
        window, and one that `inner` may not divide.

        along: an integer from 0 up
        inner: an integer
        """
        return self.apply("split_loop", along, inner)

    def pack_panels(self, input: Any, along: Any, width: Any, order: Any = None) -> Any:
        r"""Packs the whole tensor of which an input is a tile, so that each tile is a dense panel.

        The op must be tiled by `width` along dim `along` of input `input`. A panel has its dims in
        `order`. There is one `linalg.pack`, ahead of all loops, which `evaluate_constants` computes
        if the tensor is a constant. Returns `.op` and `.pack`.

        input: an integer from 0 up
        along: an integer from 0 up
        width: an integer
        order: a list, each item an integer from 0 up
        """
        return self.apply("pack_panels", input, along, width, order)

    def fill_borders(self) -> Any:
        r"""Rewrites a `tensor.pad` so that only its borders are filled, and returns those fills.

        Where nothing later needs the source, it is computed right into the interior.
        """
        return self.apply("fill_borders")

    def split_phases(self) -> Any:
        r"""Rewrites a transposed convolution so that it skips the gaps of its spread-out input.

        The input must be a `tensor.insert_slice` with strides into a `linalg.fill`, and each stride
        must divide the filter's size. Each phase of the result becomes further channels of a
        convolution of the compact input, which is returned. It refuses dynamic sizes, a depthwise
        convolution, and a sum that must keep its order.
        """
        return self.apply("split_phases")

    def factor_zero_points(self) -> Any:
        r"""Rewrites a quantized contraction as a product of bytes in 32 bits, which is returned, and an
        elementwise correction for the zero points.

        It looks through the ops that extend and shift the inputs. The result is exact. It refuses a
        wider sum that may not fit 32 bits, and a zero point whose other input is read in windows.
        """
        return self.apply("factor_zero_points")

    def masked_vectorize(self, sizes: Any = None) -> Any:
        r"""Turns a linalg op or a `tensor.pad` into vector ops, with masks at the edges.

        `sizes` has the number of lanes for each loop; `[8]` in place of `8` is scalable. A size of
        0, or no list at all, is chosen from the op's shape and the target. Any size is right for
        any shape: a loop that may be longer than its vector is looped over. A `linalg.pack` takes a
        size for each outer dim of its result, and is then done in one pass. A `memref.copy` or a
        `tensor.insert_slice` takes one for each dim of its source.

        A loop whose order matters, such as a recurrence that is no plain reduction, keeps one lane.
        Memrefs that may overlap the output are tested at run time, with scalar loops as the other
        branch. It refuses a body that writes memory, prints or calls a function.

        Returns the ops that took the op's place.

        sizes: a list, each item a vector size (8, or [8] if scalable)
        """
        return self.apply("masked_vectorize", sizes)

    def skip_ahead(self, lanes: Any) -> Any:
        r"""Skips the blocks of `lanes` iterations in which a recurrence does nothing.

        Vector code tests whether any iteration of a block would change the carried values, or leave
        an `scf.while`. Only then does the block run, as scalar code. So the result is exact for any
        body, and it is fast where changes are rare: in an argmax, or a search. It takes a loop, an
        `scf.while` with a counter, or a structured op whose innermost loop is a reduction.

        A search reads ahead of its exit, but never outside a buffer. It refuses a body that writes
        memory, or in which something that may trap depends on the carried values, and an op that
        overwrites an output without reading it.

        Returns the scalar loop or op, which can be given smaller blocks in turn.

        lanes: an integer
        """
        return self.apply("skip_ahead", lanes)

    def simplify_recurrences(self) -> Any:
        r"""Rewrites carried values as the reductions, scans and subscripts that the vectorizers take.

        A choice of the greater of two integers becomes a maximum, an update under a condition
        becomes one by a chosen term, and a value that grows by a constant follows from the loop's
        variable. Results stay the same. Returns whether anything changed.
        """
        return self.apply("simplify_recurrences")

    def privatize(self, copies: Any) -> Any:
        r"""Gives a histogram private `copies`, so that equal neighbours do not wait for each other.

        The loop is unrolled, and its updates take turns. The copies are merged after the outermost
        loop that does nothing else to the buffer. It refuses a loop that updates no element picked
        by data, or does so by a float sum without `reassoc`.

        Returns the unrolled loop.

        copies: an integer from 0 up
        """
        return self.apply("privatize", copies)

    def narrow(self) -> Any:
        r"""Computes in 16 bits the integers that come from narrow ones and are truncated again.

        Ranges decide where that is exact, and where the factors of a sum fit a dot product. Use it before vectorizing: a register then holds twice
        the lanes. Returns whether anything changed.
        """
        return self.apply("narrow")

    def unroll_reduction(self) -> Any:
        r"""Writes out the short reduction loops of an op, so that it becomes an elementwise one.

        The terms keep their order. A window, a sum over channels or a product of tiny matrices can
        then be fused and vectorized like any stencil. It refuses reduction loops whose trips are not
        known, or are more than 256 in all. Returns the op.
        """
        return self.apply("unroll_reduction")

    def to_lookups(self) -> Any:
        r"""Rewrites a pad, a concatenation or an `insert_slice` as an elementwise op, and returns that.

        Each element is looked up in the part that covers it. The op can then be fused into its
        consumer, and parts that interleave, such as channels, are put together in registers.
        """
        return self.apply("to_lookups")

    def slide(self, stages: Any, along: Any = None) -> Any:
        r"""Computes an op row by row, and the `stages` before it in windows that slide along.

        `along` is the op's loop over rows; the default is the first. Each stage computes each of
        its rows once, just before it is needed, and stores only the rows that are still to be
        read. Stages are structured ops or pads on tensors. They may be read through slices,
        windows and look-ups, with clamped borders or at another resolution. To compute a stage
        again for each tile instead, use `fuse_producers`; to store it whole, leave it out.

        Returns `.op`, `.loops`, and as `.fused` the other ops, each for one row. It refuses a stage
        that something else uses, or that starts from a tensor other than a fill.

        stages: a list, each item a handle
        along: an integer from 0 up
        """
        return self.apply("slide", stages, along)

    def decompose_mask(self) -> Any:
        r"""Gives each op in a `vector.mask` of several ops a mask of its own, as MLIR 22 needs.

        Ops that need no mask move out, and a division gets a safe divisor in the lanes that are
        off. A mask around one op or none stays as it is. It refuses an op that has effects and
        takes no mask, or whose shape the mask does not fit.

        Returns whether anything changed.
        """
        return self.apply("decompose_mask")

    def lower_mask(self) -> Any:
        r"""Removes every `vector.mask`.

        Transfers, gathers and scatters take the mask as their own, ANDed with any that they had.
        Reductions get their identity in the lanes that are off. Native code needs no call to it.
        It refuses what `decompose_mask` does.

        Returns whether anything changed.
        """
        return self.apply("lower_mask")

    def distribute(self, counts: Any, ids: Any = None) -> Any:
        r"""Splits a vector op, the ops that feed it and the writes that it feeds among `counts` ids in
        each dim.

        A count of 1 leaves a dim whole, and one that does not divide its dim is handled with masks.
        Without `ids`, an `scf.forall` runs every id, and `parallelize` can put it on threads. With
        `ids`, one `index` value for each count above 1, the code becomes that worker's share; it
        then refuses if one id would write elements of a buffer that another reads.

        Returns a map with `.op`, the small op, and `.loops`.

        counts: a list, each item an integer
        ids: a list, each item a payload value
        """
        return self.apply("distribute", counts, ids)

    def super_vectorize(self, sizes: Any) -> Any:
        r"""Vectorizes a loop of `affine` or `scf`, so that each lane does one iteration.

        `sizes[0]` is the number of lanes for the loop itself. A further size is for the one loop
        directly inside, and makes the vectors 2-D; 0 leaves a loop as it is. Other inner loops are
        run by all lanes together, and an `if` becomes a mask.

        Where the trip count may not be a multiple of the size, the last step runs under a mask.
        Reductions (add, subtract, mul, min, max, and, or, xor; in `iter_args`, or in one element of
        memory) get a partial result in each lane, which changes the order of a float sum. Accesses
        that are not contiguous become gathers and scatters. Memrefs that may overlap are tested at
        run time, outside the whole nest, and the scalar loops are kept for when they do.

        Returns the new loop. Refuses a dependence between lanes, and names its two accesses.

        sizes: a list, each item an integer from 0 up
        """
        return self.apply("super_vectorize", sizes)

    def parallelize(self) -> Any:
        r"""Runs the iterations of a loop on threads.

        An `scf.for` or `affine.for` must be shown parallel, which `op.is_parallel` tells beforehand.
        Its reductions get a partial result on each thread, and memrefs that may overlap are tested
        at run time. `scf.forall`, `scf.parallel` and `affine.parallel` are taken at their word
        unless their subscripts show a race. Without this verb or `tile_parallel` they too run on
        one thread.

        Returns the parallel loop. Refuses a race, and names its two accesses.
        """
        return self.apply("parallelize")

    def peel(self, front: Any = None) -> Any:
        r"""Splits the last, partial step off a loop, so that the tiles in the loop are all full.

        Returns `.main`, the loop, and `.rest`, an `scf.if` around a copy of the body. `.rest` is
        empty if no partial step can be left. Handles to ops in the body stay with `.main`.
        With `#{front: true}` it is the first iteration that is split off.

        front: true or false
        """
        return self.apply("peel", front)

    def specialize(self, sizes: Any) -> Any:
        r"""Gives the last, partial iteration of a loop over tiles its own copy of the body for each of
        `sizes`.

        The smallest size that holds the tile is chosen at run time, so an edge can use narrower
        vectors than the full tiles. A handle to an op in the body then names all its copies,
        largest first, and `max_extents` tells them apart.

        sizes: a list, each item an integer
        """
        return self.apply("specialize", sizes)

    def unroll(self, factor: Any = None) -> Any:
        r"""Repeats a loop's body `factor` times in each iteration, or without a factor removes the loop.

        With a factor any trip count works: the result has `.main`, and `.rest`, a loop over the
        iterations left over if there can be any. Without one, the trip count needs a known bound.
        A handle to an op in the body then names all its copies.

        factor: an integer from 0 up
        """
        return self.apply("unroll", factor)

    def unroll_and_jam(self, factor: Any) -> Any:
        r"""Runs `factor` iterations of a loop side by side, inside one copy of its inner loops.

        The iterations then share loads and give the processor independent work. Results do not
        change: a float reduction of the loop itself is split only under `fastmath<reassoc>`.
        Memrefs that may overlap are tested at run time. An inner loop whose bounds change from
        iteration to iteration is shared over the range that they have in common. The loop may carry
        a tensor that it updates by slices.

        Returns `.main` and `.rest`, as `unroll` does. Refuses a dependence that this would reverse.

        factor: an integer from 0 up
        """
        return self.apply("unroll_and_jam", factor)

    def prefetch(self, distance: Any) -> Any:
        r"""Fetches into the cache what a memref access will touch `distance` iterations later.

        The iterations are those of the innermost loop that the address grows with. On a loop, it
        does this for every read whose address grows with that loop. A vector gets one prefetch for
        each cache line.

        Returns the `memref.prefetch` ops. Refuses if there is no such access.

        distance: an integer
        """
        return self.apply("prefetch", distance)

    def inline(self) -> Any:
        r"""Replaces calls by the bodies of the functions that they call.

        On a `func.call`, inlines it, and refuses if the function has no body or is `no_inline`.
        On any other op, inlines the calls in it that can be. Calls in the inlined bodies stay calls.
        Returns whether anything changed.
        """
        return self.apply("inline")

    def coalesce(self) -> Any:
        r"""Replaces a perfect nest of `for` loops by one loop, and returns it.

        It refuses unless the loop holds another whose bounds are known before the nest.
        """
        return self.apply("coalesce")

    def fuse_sibling(self, other: Any, shift: Any = None) -> Any:
        r"""Makes one loop of two in the same block, and returns it.

        Neighbouring `for` loops with no results and steps of 1 may differ in their bounds, and the
        second may depend on the first. It then lags by `shift` iterations, by default the fewest
        that keep each dependence, and an `if` guards a body where it has no iteration.

        It refuses other loops unless they have the same bounds and steps, neither needs a result of
        the other, and neither may write memory that the other uses.

        other: a handle
        shift: an integer from 0 up
        """
        return self.apply("fuse_sibling", other, shift)

    def dissolve(self) -> Any:
        r"""Replaces a loop that has at most one trip by what it does, and says whether it was one.
        """
        return self.apply("dissolve")

    def to_parallel(self) -> Any:
        r"""Replaces an `scf.forall` without results by an `scf.parallel`, and returns that.

        A `for` loop whose iterations share nothing becomes the parallel loop of its dialect. Unlike
        `parallelize`, this starts no threads.
        """
        return self.apply("to_parallel")

    def to_sequential(self) -> Any:
        r"""Replaces an `scf.forall` or `scf.parallel` without results by a nest of `scf.for`.

        Returns a list of the loops, outermost first.
        """
        return self.apply("to_sequential")

    def fission(self, around: Any = None) -> Any:
        r"""Gives the statements of a loop their own loops, as far as the dependences allow.

        Statements that share a value, or depend on each other in a cycle, stay together. With
        `around`, an op in the loop, only its loop is set apart from those before and after it, and
        handles to the old loop follow that one.

        Returns the loops, in order. Refuses if there would be just one, and names a dependence.

        around: a handle
        """
        return self.apply("fission", around)

    def skew(self, outer: Any, factor: Any) -> Any:
        r"""Adds `factor` times the variable of the loop `outer` to that of a loop inside it.

        The iterations keep their order, but dependences that ran backwards along this loop may now
        run forwards, so that `interchange`, `tile` and `unroll_and_jam` make wavefronts and time tiles.
        Returns the loop.

        outer: a handle
        factor: an integer
        """
        return self.apply("skew", outer, factor)

    def reverse(self) -> Any:
        r"""Runs the iterations of a loop from the last to the first, and returns it.

        Refuses a dependence between two iterations, but for a reduction that allows any order.
        """
        return self.apply("reverse")

    def separate(self) -> Any:
        r"""Cuts out the interior of a loop, in which the `if`s that test its variable all hold, and go.

        In a loop with no such `if`, it cuts out the one iteration that writes an element which all
        the others read, as `d[i][k]` is in `d[i][j] = min(d[i][j], d[i][k] + d[k][j])`.

        Returns the loops `.before`, `.main` and `.after`; one that would never run is empty.
        """
        return self.apply("separate")

    def split_inner(self) -> Any:
        r"""Splits each loop in a loop into the range that all its iterations share, and the rest.

        In a tile, that parts a triangle into a rectangle and a small triangle, which `fission` can
        then set apart. Handles stay with the shared ranges. Returns whether anything changed.
        """
        return self.apply("split_inner")

    def align(self, bytes: Any, least: Any = None) -> Any:
        r"""Splits the loop around a load or store where its address first is a multiple of `bytes`.

        Vectors in `.main` then lie within cache lines. `.before` has the iterations up to there.
        With `least` it stops early enough to leave `.main` that many, so a short loop stays unaligned.

        bytes: an integer
        least: an integer from 0 up
        """
        return self.apply("align", bytes, least)

    def enclose(self, index: Any) -> Any:
        r"""Puts an op with no results into a loop whose only iteration is `index`, and returns that.

        `fuse_sibling` can then move it into one iteration of a neighbour, as the update of a border.

        index: an integer
        """
        return self.apply("enclose", index)

    def promote_scalars(self) -> Any:
        r"""Turns variables into values: each `memref.alloca` that is only loaded and stored, at constant
        subscripts.

        A loop then carries a variable only if one iteration needs it from another, so temporaries
        become private. Returns whether anything changed.
        """
        return self.apply("promote_scalars")

    def scalar_replace(self) -> Any:
        r"""Keeps in values the elements that loops use over and over.

        Stores are forwarded to loads, and dropped if they are overwritten unread. A loop carries an
        element that all its iterations update, and one that each leaves for the next. Memrefs that
        may overlap are tested at run time. Returns whether anything changed.
        """
        return self.apply("scalar_replace")

    def expand(self, along: Any = None) -> Any:
        r"""Moves the scalars that a loop carries to memory, with an element for each iteration of the
        loops from `along` inwards, or else of the one around it. Along itself, it has one element.

        A value that ends up in an element which nothing touches meanwhile is kept there, and any
        other in a new buffer. `interchange` and `tile` do this by themselves. Returns the loop.

        along: a handle
        """
        return self.apply("expand", along)

    def expand_arrays(self) -> Any:
        r"""Gives each iteration of a loop its own copy of the arrays that it writes before it reads them.

        Stores that fill the same boxes in each iteration must have written each element that is used.
        Afterwards the array gets what the last iteration has left. The new buffer has a
        slice for each iteration, so `tile` a long loop first. Returns the loop.
        """
        return self.apply("expand_arrays")

    def to_selects(self) -> Any:
        r"""Replaces each `scf.if` on scalars by both its sides and selects, where that is harmless.

        A side may load elements that surely exist, and end in a store. The other side, or an earlier
        op, must store to the same element. Returns whether anything changed.
        """
        return self.apply("to_selects")

    def to_linalg(self) -> Any:
        r"""Turns a rectangular nest into a `linalg.generic` on its memrefs, and returns that.

        The nest may be a contraction, a convolution, a reduction or elementwise. Statements between
        its loops get loops of their own first. Loads whose subscripts fall, or are not affine, stay
        in the body. Refuses any dependence but that of an element on itself.

        As in any contraction, a product of two elements may then be fused with its sum.
        """
        return self.apply("to_linalg")

    def fuse_nests(self) -> Any:
        r"""Fuses each two neighbouring loops that use one memref, as `fuse_sibling` does, and then the
        loops in them.

        The second may lag by up to two iterations. Returns whether anything changed.
        """
        return self.apply("fuse_nests")

    def test_overlap(self) -> Any:
        r"""Tests once, before a loop, that the memrefs which it writes overlap no others that it uses.

        The verbs that follow then need no tests of their own. A copy of the loop runs if the test
        fails; `h.is_fallback` tells it apart. Returns the loop.
        """
        return self.apply("test_overlap")

    def widen_subscripts(self) -> Any:
        r"""Computes in `index` the subscripts that a front end computes in narrower integers, so that
        dependences and strides show.

        That takes indices that are shown to fit their type, and what is computed from them with
        `overflow<nsw>` or within bounds that fit too.
        """
        return self.apply("widen_subscripts")

    def specialize_distance(self, lanes: Any) -> Any:
        r"""Gives a loop three copies, chosen by the distance of a dependence that only run time tells,
        as in `x[i] += x[i - d]`.

        The handle then names the copy for a distance of at least `lanes`, that for a shorter one, and
        that for none above 0. The first and the last can run in that many lanes.

        lanes: an integer from 0 up
        """
        return self.apply("specialize_distance", lanes)

    def evaluate_constants(self) -> Any:
        r"""Computes now each tensor or number that depends only on constants, and stores it as one.

        That covers transposes, packs, pads, reshapes, casts and any other structured op of static
        shape, but no loop: call it before tiling. The same native code runs as would at run time.

        No constant grows by more than a quarter and 4 KiB, apart from padding. So fills, broadcasts
        and dequantized weights stay ops, and only what they start from is stored. An op that would
        fail is left as it is. Says whether anything changed.
        """
        return self.apply("evaluate_constants")

    def bufferize(self, any_layout: Any = None) -> Any:
        r"""Turns tensors into memrefs, updating them in place wherever the old value is no longer needed.

        Native code does this by itself; call it to see the buffers, or to go on with verbs that
        work on memrefs. Signatures change, so it always applies to the whole module. Temporaries
        are hoisted out of loops and freed, and small ones go on the stack. An argument's buffer is
        written only where the program names it as a destination, and is then marked
        `llvm.noalias`. A result is an argument's buffer, or a new one that the caller frees.

        With `any_layout: true`, C may pass the tensors of public functions with any strides and
        offset. One that is not dense is then copied for the call.

        It refuses a tensor on an op that has no form on buffers, such as one of another dialect.

        any_layout: true or false
        """
        return self.apply("bufferize", any_layout)

    def lower_globals(self) -> Any:
        r"""Turns each global of `ml_program` or `util` into a constant, or if it is stored to, a buffer.

        `bufferize` does this too; call it earlier so that other verbs see the constants. It refuses
        a global that is used and whose elements are not in the file.
        """
        return self.apply("lower_globals")

    def allocate(self, stack: Any = None, space: Any = None) -> Any:
        r"""Makes an op compute its tensor in a buffer of its own: on the heap, or with `stack: true` on
        the stack, in memory space `space`.

        It takes `tensor.pad`, `tensor.empty` and any op with one destination. A buffer that is not
        needed after its block is freed, and is shared by all trips of the loops around it.
        Returns `.op`, the allocation, and `.ops`, which has its users too.

        stack: true or false
        space: an integer
        """
        return self.apply("allocate", stack, space)

    def pin_empty(self) -> Any:
        r"""Replaces a `tensor.empty` by a `bufferization.alloc_tensor`, and returns that.
        """
        return self.apply("pin_empty")

    def pin(self, value: Any, space: Any = None) -> Any:
        r"""Puts the tensor `value` in an allocation of its own, in memory space `space`, for all its users.

        The handle is the value's `.owner`. Returns the op that gives the new tensor.

        value: a payload value
        space: an integer
        """
        return self.apply("pin", value, space)

    def expose_copy(self) -> Any:
        r"""Makes the copy that a `tensor.insert_slice` stands for a `linalg.copy`, and returns that.
        """
        return self.apply("expose_copy")

    def make_loop_independent(self, loops: Any) -> Any:
        r"""Gives a `tensor.empty`, `tensor.pad` or `memref.alloca` sizes that the `loops` around it do not change.

        Its users get the part that they had. Returns the larger op, which `hoist` can then move.

        loops: an integer from 0 up
        """
        return self.apply("make_loop_independent", loops)

    def to_stack(self, bytes: Any = None) -> Any:
        r"""Replaces a `memref.alloc` that its own block frees by a `memref.alloca`, and returns that.

        Its size must be a constant under `bytes`, which is 64 KiB by default.

        bytes: an integer
        """
        return self.apply("to_stack", bytes)

    def reuse_outputs(self) -> Any:
        r"""Computes temporaries in the outputs that elementwise ops will overwrite with them anyway.
        """
        return self.apply("reuse_outputs")

    def to_memref_copy(self) -> Any:
        r"""Replaces a `linalg.copy` between memrefs by a `memref.copy`, and returns that.
        """
        return self.apply("to_memref_copy")

    def outline(self, name: Any) -> Any:
        r"""Moves each op into a new private function called `name`, with a number added if need be.

        Returns `.function` and `.caller`, the call that stands where the op stood.

        name: a string
        """
        return self.apply("outline", name)

    def reorder_signature(self, arguments: Any, results: Any) -> Any:
        r"""Reorders the arguments and results of a function, and of the calls to it.

        New argument `i` is old argument `arguments[i]`, and so too for `results`.

        arguments: a list, each item an integer from 0 up
        results: a list, each item an integer from 0 up
        """
        return self.apply("reorder_signature", arguments, results)

    def merge_arguments(self) -> Any:
        r"""Drops each argument of a private function that all calls pass twice.
        """
        return self.apply("merge_arguments")

    def allow(self, flags: Any) -> Any:
        r"""Grants fast-math flags to the float ops that are or lie in the handle's.

        `reassoc` lets a sum change its order, and so be vectorized. `afn` allows cheaper math
        functions, `contract` fused multiply-adds, and `arcp` a reciprocal in place of a division.
        `nnan`, `ninf` and `nsz` promise that no NaN, infinity or sign of zero matters. `fast` is all
        of these. Results may then differ by what the flags allow.

        flags: a string, or a list of those
        """
        return self.apply("allow", flags)

    def flush_denormals(self) -> Any:
        r"""Lets the `bf16` contractions of a function take denormal numbers for zero.

        The dot-product instruction of x86 is twice as fast as widening to `f32`, but flushes factors
        and sums below 1.2e-38. So native code uses it only in a function that this verb has marked.
        """
        return self.apply("flush_denormals")

    def specialize_size(self, along: Any, sizes: Any, producers: Any = None) -> Any:
        r"""Gives an op one copy for each range of the extent of its loop `along`, chosen at run time,
        so that short and long cases can have schedules of their own.

        Each of `sizes` is the top of a range, and a further range has all above. With
        `producers: true`, the ops that compute tensors only for this one are copied with it. The
        handle then names all the copies, largest first.

        along: an integer from 0 up
        sizes: a list, each item an integer
        producers: true or false
        """
        return self.apply("specialize_size", along, sizes, producers)

    def make_unsigned(self, input: Any) -> Any:
        r"""Makes one input of a signed integer product unsigned, and corrects the sums for that.

        The byte dot product of x86 multiplies an unsigned byte by a signed one. This adds 128 to
        each element of `input`, and starts each result at 128 times the other input's sum less.

        Returns `.op`, `.shift`, the op that changes the input, and `.sums`, a fill and the reduction
        of the other input. It refuses memrefs, and any body but a sum of sign-extended products.

        input: an integer from 0 up
        """
        return self.apply("make_unsigned", input)

    def canonicalize(self) -> Any:
        r"""Simplifies the ops and all in them: folds constants, removes dead code, and drops the masks
        and bounds checks that are shown to be needless.
        """
        return self.apply("canonicalize")

    def cse(self) -> Any:
        r"""Replaces each op inside by an equal one that has already run, and removes dead code.
        """
        return self.apply("cse")

    def hoist(self, tidy: Any = None) -> Any:
        r"""Moves work out of loops, and keeps accumulators in registers.

        Ops that give the same on each trip move before the loop. A vector that each trip reads and
        writes back is read once before the loop and written once after it, under a test that the
        loop runs unless that is safe anyway. A reduction across lanes keeps lane-wise totals and
        collapses them after the loop. An access that another memref may overlap stays where it is.
        Masks are lowered and the code is simplified on the way; with `tidy: false`, only if something moves.

        tidy: true or false
        """
        return self.apply("hoist", tidy)

    def hoist_slices(self) -> Any:
        r"""Makes loops on tensors carry a tile that each trip takes out of a tensor and puts back.

        The `tensor.extract_slice` goes before the loop and the `tensor.insert_slice` after it, under
        a test that the loop runs unless it surely does.
        """
        return self.apply("hoist_slices")

    def hoist_invariants(self) -> Any:
        r"""Moves out of one loop the ops that give the same on each trip. `hoist` does this and more.
        """
        return self.apply("hoist_invariants")

    def erase_dead(self) -> Any:
        r"""Removes the ops inside that have no effect and whose results are unused.
        """
        return self.apply("erase_dead")

    def apply_patterns(self, sets: Any) -> Any:
        r"""Applies sets of rewrites that MLIR has too, and folds constants.

        [The table of sets](transform-ops.md) names them, such as `tensor.decompose_concat`. Further
        ones are `memref.erase_dead_alloc_and_stores`, and for MLIR's options `tensor.fold_single_use_empty`,
        `vector.contract_to_outerproducts`, `vector.reduce_by_rows` and `vector.lower_row_transfer`.

        Returns whether anything changed.

        sets: a list, each item a string
        """
        return self.apply("apply_patterns", sets)

    def annotate(self, name: Any, value: Any = None) -> Any:
        r"""Marks an op with an attribute, by which it can be found again.

        `value` is an attribute in MLIR's syntax; without one, the mark is just the name. It refuses
        a name that means something to the op or to lanecraft.

        name: a string
        value: a string
        """
        return self.apply("annotate", name, value)

    def vectorize_unscheduled(self) -> Any:
        r"""Vectorizes each structured op that is left, one register at a time, along a loop in which
        all its operands are contiguous.

        That is the innermost loop of the output, or else a reduction that may be reordered. An op
        that has no such loop is left as it is. Returns whether any was vectorized.
        """
        return self.apply("vectorize_unscheduled")

    def lower_loops(self) -> Any:
        r"""Turns all structured ops and all loops of a function into `scf.for`, or into `scf.parallel`
        where they run on threads.

        Call `bufferize` first, or loops on tensors lose their threads.
        """
        return self.apply("lower_loops")

    def peel_masked_loops(self) -> Any:
        r"""Splits the masked trips off each `scf.for` whose other trips need no mask.

        `canonicalize` then removes those masks. Returns whether any loop was split.
        """
        return self.apply("peel_masked_loops")

    def store_rows_nontemporal(self, bytes: Any) -> Any:
        r"""Writes outputs of `bytes` or more with non-temporal stores, in elementwise loops along a row.

        Such stores save reading each cache line first, and must be aligned. So the loop gets a
        copy for large outputs, with a masked first step up to an aligned address. It takes
        `scf.for` loops on buffers that the function does not read, on x86-64.

        A function that it changes is `finished`. Returns whether it changed any.

        bytes: an integer from 0 up
        """
        return self.apply("store_rows_nontemporal", bytes)

    def store_tiles_nontemporal(self, bytes: Any) -> Any:
        r"""The same for mask-free loops that write one register to each of several rows, as transposes
        and stencils do.

        Each row has an alignment of its own, so native code shifts the lanes in registers. That
        needs AVX2 or AVX-512.

        bytes: an integer from 0 up
        """
        return self.apply("store_tiles_nontemporal", bytes)

    def prefetch_inputs(self, slow: Any, bytes: Any, lines: Any) -> Any:
        r"""Prefetches the function's arguments in the vector loops that would hold the hardware
        prefetcher back.

        Those are the `scf.for` loops with an op named in `slow`, with non-temporal stores, or that
        sum what the loop before has read. They fetch the next row, or if there is none `bytes`
        ahead. A loop that would fetch more than `lines` cache lines in a trip fetches none. Returns
        whether it added any prefetch.

        slow: a list, each item a string
        bytes: an integer from 0 up
        lines: an integer from 0 up
        """
        return self.apply("prefetch_inputs", slow, bytes, lines)

    def prefetch_tiles(self, bytes: Any) -> Any:
        r"""Prefetches for the register tiles of contractions, from buffers of `bytes` or more.

        The tiles that share a dense panel fetch the one after it, a little in each step of their
        sums. Before its sum, a tile fetches what its epilogue will read, and what the next tile
        starts from. Returns whether it added
        any prefetch.

        bytes: an integer from 0 up
        """
        return self.apply("prefetch_tiles", bytes)

    def share_loads(self) -> Any:
        r"""Replaces three or more vector reads of the same rows, a few elements apart, by one wider
        read and shuffles.

        Most of a stencil's loads would otherwise cross a cache line. Returns whether it shared any.
        """
        return self.apply("share_loads")

    def finished(self) -> Any:
        r"""Says that a function needs no finishing script.

        Native code then only legalizes it. Of the verbs, only those of this family, `bufferize`,
        `canonicalize` and `cse` may still change it.
        """
        return self.apply("finished")

    def match_op(self, names: Any) -> Any:
        r"""The ops at or in `h` with one of `names` that pass `test`, in source order, outer ops first. `names` is a string or a list; each may end in `*`. No match is an error.
        """
        return self.apply("match_op", names)

    def find_ops(self, names: Any) -> Any:
        r"""The same, but the result may be empty.
        """
        return self.apply("find_ops", names)

    def named(self, pattern: Any) -> Any:
        r"""The ops at or in `h` with a name from `loc("name")`, a result `%name` or a loop's `%name`. `*` matches any text. A name follows its op through every verb. No match is an error.
        """
        return self.apply("named", pattern)

    def find_named(self, pattern: Any) -> Any:
        r"""The same, but the result may be empty.
        """
        return self.apply("find_named", pattern)

    @property
    def label(self) -> Any:
        r"""The name by which `named` finds the op, such as `"blur_x"` or `"%12"`, or `None`.
        """
        return self.apply("label")

    @property
    def location(self) -> Any:
        r"""The `file:line` of the payload that the op comes from.
        """
        return self.apply("location")

    def remark(self, text: Any) -> Any:
        r"""Tells `--explain` what was decided for the ops: a string, or any value such as a map.
        """
        return self.apply("remark", text)

    def missed(self, text: Any) -> Any:
        r"""Tells `--explain` what was not done for the ops, and why.
        """
        return self.apply("missed", text)

    def refuse_plan(self, reason: Any) -> Any:
        r"""Refuses with `reason`, at the line that gave the op its plan.
        """
        return self.apply("refuse_plan", reason)

    def match_function(self, name: Any) -> Any:
        r"""The function called `name`. No match is an error.
        """
        return self.apply("match_function", name)

    @property
    def functions(self) -> Any:
        r"""All functions at or in `h`.
        """
        return self.apply("functions")

    @property
    def unfinished(self) -> Any:
        r"""Those of them that are not `finished`.
        """
        return self.apply("unfinished")

    @property
    def loop_nest(self) -> Any:
        r"""A short outline: loops, trip counts, vector shapes and what is masked.
        """
        return self.apply("loop_nest")

    @property
    def len(self) -> Any:
        r"""The number of ops.
        """
        return self.apply("len")

    @property
    def is_empty(self) -> Any:
        r"""Whether there are none.
        """
        return self.apply("is_empty")

    @property
    def reversed(self) -> Any:
        r"""The ops in the opposite order.
        """
        return self.apply("reversed")

    @property
    def to_array(self) -> Any:
        r"""An array with a handle for each op.
        """
        return self.apply("to_array")

    def contains(self, other: Any) -> Any:
        r"""Whether all ops of `other` are among those of `h`; also written `other in h`.
        """
        return self.apply("contains", other)

    def encloses(self, other: Any) -> Any:
        r"""Whether all ops of `other` are or lie in those of `h`.
        """
        return self.apply("encloses", other)

    @property
    def is_live(self) -> Any:
        r"""Whether no op of `h` is gone.
        """
        return self.apply("is_live")

    @property
    def live(self) -> Any:
        r"""The ops that stand for those of `h` now, less any that are gone.
        """
        return self.apply("live")

    @property
    def name(self) -> Any:
        r"""The op's name, such as `"linalg.matmul"`.
        """
        return self.apply("name")

    @property
    def symbol(self) -> Any:
        r"""The name of a function or another symbol, or `None`.
        """
        return self.apply("symbol")

    @property
    def operands(self) -> Any:
        r"""An array of values.
        """
        return self.apply("operands")

    @property
    def results(self) -> Any:
        r"""An array of values.
        """
        return self.apply("results")

    @property
    def result(self) -> Any:
        r"""The only result.
        """
        return self.apply("result")

    @property
    def type(self) -> Any:
        r"""The type of the only result.
        """
        return self.apply("type")

    @property
    def arguments(self) -> Any:
        r"""The arguments of a function, or of the body of a loop or a structured op.
        """
        return self.apply("arguments")

    @property
    def yielded(self) -> Any:
        r"""The values that the body yields or returns.
        """
        return self.apply("yielded")

    @property
    def inputs(self) -> Any:
        r"""The operands that the op only reads.
        """
        return self.apply("inputs")

    @property
    def inits(self) -> Any:
        r"""The operands that it writes into (`outs`), or the start values of a loop.
        """
        return self.apply("inits")

    def attribute(self, name: Any) -> Any:
        r"""An attribute as a number, string, array, type or map where it has such a form; `None` if absent.
        """
        return self.apply("attribute", name)

    @property
    def parent(self) -> Any:
        r"""The op around it, or `None` for the root.
        """
        return self.apply("parent")

    @property
    def function(self) -> Any:
        r"""The function around it.
        """
        return self.apply("function")

    @property
    def enclosing_loops(self) -> Any:
        r"""The loops around it, outermost first.
        """
        return self.apply("enclosing_loops")

    @property
    def loops(self) -> Any:
        r"""An array with a handle for each loop at or in `h`, outermost first.
        """
        return self.apply("loops")

    @property
    def op(self) -> Any:
        r"""The handle itself, so that `.op` works on what any verb returns, also for no ops.
        """
        return self.apply("op")

    @property
    def body(self) -> Any:
        r"""The ops directly in it, but for terminators.
        """
        return self.apply("body")

    @property
    def producers(self) -> Any:
        r"""The ops that define its operands.
        """
        return self.apply("producers")

    @property
    def consumers(self) -> Any:
        r"""The ops that use its results.
        """
        return self.apply("consumers")

    @property
    def has_body(self) -> Any:
        r"""Whether it holds a block, as a function does unless it is only declared.
        """
        return self.apply("has_body")

    @property
    def is_structured(self) -> Any:
        r"""Whether it has iterators and indexing maps, as `linalg.generic` and the named ops do.
        """
        return self.apply("is_structured")

    @property
    def is_loop(self) -> Any:
        r"""Whether it is a counted loop of `scf` or `affine`.
        """
        return self.apply("is_loop")

    @property
    def is_elementwise(self) -> Any:
        r"""Whether it works lane by lane, as the ops of `arith` and `math` do.
        """
        return self.apply("is_elementwise")

    @property
    def is_parallel(self) -> Any:
        r"""Whether a structured op has no reduction loop, or a loop is one that `parallelize` accepts.
        """
        return self.apply("is_parallel")

    @property
    def may_reorder(self) -> Any:
        r"""Whether its iterations share only reductions that allow another order: all but float sums and products, and those under `reassoc` or in a named contraction or convolution.
        """
        return self.apply("may_reorder")

    def stride_along(self, around: Any) -> Any:
        r"""By how many elements a scalar load or store moves in each step of the loop `around` it: 0 if it stays put, and `None` unless it moves evenly along the last dim.
        """
        return self.apply("stride_along", around)

    def varies_with(self, around: Any) -> Any:
        r"""Whether the subscripts of a scalar load or store, or the bounds of a loop, are computed from the variable of the loop `around` it.
        """
        return self.apply("varies_with", around)

    @property
    def statements(self) -> Any:
        r"""The stores at or in `h`, each of which stands for the statement that ends in it.
        """
        return self.apply("statements")

    @property
    def dependences(self) -> Any:
        r"""The dependences in a loop: an array of maps with `kind` (`"flow"`, `"anti"` or `"output"`), the accesses `from` and `to`, the `loops` around both, and for each of those the `directions` (`"<"`, `"="`, `">"`, `"<="`, `">="`, `"*"`) and the `distances`, with `None` where one is not constant.
        """
        return self.apply("dependences")

    @property
    def is_fallback(self) -> Any:
        r"""Whether it lies in the copy of a nest that a verb has kept for buffers that overlap.
        """
        return self.apply("is_fallback")

    @property
    def recurrence(self) -> Any:
        r"""For a structured op or a loop that is no plain reduction: `"selection"` if each iteration keeps its state or replaces it, `"scan"`, `"histogram"`, or else `None`.
        """
        return self.apply("recurrence")

    @property
    def lookups(self) -> Any:
        r"""For each `tensor.extract` or `memref.load` in a structured op, and each of its subscripts, an array of the loops whose `linalg.index` it follows from.
        """
        return self.apply("lookups")

    @property
    def divisors(self) -> Any:
        r"""For each loop of a structured op, or a loop itself, the constants that divide its counter.
        """
        return self.apply("divisors")

    @property
    def iterators(self) -> Any:
        r"""`"parallel"` or `"reduction"` for each loop of a structured op.
        """
        return self.apply("iterators")

    @property
    def loop_names(self) -> Any:
        r"""The name of each loop of a structured op or a nest, for sizes that are given as a map.
        """
        return self.apply("loop_names")

    @property
    def indexing_maps(self) -> Any:
        r"""The map of each operand of a structured op, inputs first.
        """
        return self.apply("indexing_maps")

    def reads(self, position: Any) -> Any:
        r"""Whether the body of a structured op uses the operand at `position`.
        """
        return self.apply("reads", position)

    @property
    def extents(self) -> Any:
        r"""The trip count of each loop of a structured op, or of a loop itself; `None` if not constant.
        """
        return self.apply("extents")

    @property
    def max_extents(self) -> Any:
        r"""Upper bounds on the extents, such as the tile sizes after `tile`; `None` where none is known.
        """
        return self.apply("max_extents")


class ValueMembers(Item):
    @property
    def type(self) -> Any:
        r"""Its type.
        """
        return self.apply("type")

    @property
    def definition(self) -> Any:
        r"""The op whose result it is, or `None` for an argument.
        """
        return self.apply("definition")

    @property
    def owner(self) -> Any:
        r"""The op whose result or argument it is.
        """
        return self.apply("owner")

    @property
    def position(self) -> Any:
        r"""Its position among those results or arguments.
        """
        return self.apply("position")

    @property
    def users(self) -> Any:
        r"""The ops that use it, in source order.
        """
        return self.apply("users")

    @property
    def constant(self) -> Any:
        r"""The number that it holds, in every lane, if it is such a constant; else `None`.
        """
        return self.apply("constant")

    @property
    def is_constant(self) -> Any:
        r"""Whether it depends only on constants, so that `evaluate_constants` can compute it.
        """
        return self.apply("is_constant")

    @property
    def max_shape(self) -> Any:
        r"""An upper bound on each dim of a tensor or memref; `None` where none is known.
        """
        return self.apply("max_shape")


class TypeMembers(Item):
    @property
    def shape(self) -> Any:
        r"""An array of sizes, with `None` for `?`. Empty for a scalar.
        """
        return self.apply("shape")

    @property
    def rank(self) -> Any:
        r"""The length of the shape.
        """
        return self.apply("rank")

    @property
    def scalable(self) -> Any:
        r"""For each dim of a vector, whether it is scalable.
        """
        return self.apply("scalable")

    @property
    def element(self) -> Any:
        r"""The element type; for a scalar, itself.
        """
        return self.apply("element")

    @property
    def bits(self) -> Any:
        r"""The width of a scalar, or of each element.
        """
        return self.apply("bits")

    @property
    def bytes(self) -> Any:
        r"""The bytes that a scalar, or each element, takes in memory. A type with no width counts as one.
        """
        return self.apply("bytes")

    def with_element(self, element: Any) -> Any:
        r"""The same shape with another element type.
        """
        return self.apply("with_element", element)

    @property
    def is_float(self) -> Any:
        r"""Whether it is a float.
        """
        return self.apply("is_float")

    @property
    def is_integer(self) -> Any:
        r"""Whether it is an integer other than `index`.
        """
        return self.apply("is_integer")

    @property
    def is_index(self) -> Any:
        r"""Whether it is `index`.
        """
        return self.apply("is_index")

    @property
    def is_scalar(self) -> Any:
        r"""Whether it is a float, an integer or `index`.
        """
        return self.apply("is_scalar")

    @property
    def is_vector(self) -> Any:
        r"""Whether it is a vector.
        """
        return self.apply("is_vector")

    @property
    def is_tensor(self) -> Any:
        r"""Whether it is a tensor.
        """
        return self.apply("is_tensor")

    @property
    def is_memref(self) -> Any:
        r"""Whether it is a memref.
        """
        return self.apply("is_memref")

    @property
    def strides(self) -> Any:
        r"""The strides of a memref, with `None` for `?`; `None` if it has none.
        """
        return self.apply("strides")
