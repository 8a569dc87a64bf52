// Steps that steer copies and storage, and fusion into a loop that counts its tiles.
!op = !transform.any_op
!row = tensor<?xi32>

func.func @product(%a: tensor<2x3xi32>, %b: tensor<3x4xi32>, %c: tensor<2x4xi32>) -> tensor<2x4xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<2x3xi32>, tensor<3x4xi32>) outs(%c : tensor<2x4xi32>) -> tensor<2x4xi32>
  return %r : tensor<2x4xi32>
}

func.func @placed(%part: tensor<8xi32>, %whole: tensor<2x9xi32>) -> tensor<2x9xi32> {
  %r = tensor.insert_slice %part into %whole[1, 1] [1, 8] [1, 1] : tensor<8xi32> into tensor<2x9xi32>
  return %r : tensor<2x9xi32>
}

func.func @counted(%out: !row, %start: i32) -> !row {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %out, %c0 : !row
  %fill = linalg.fill ins(%start : i32) outs(%out : !row) -> !row
  %tiles = affine.apply affine_map<()[n] -> (n ceildiv 4)>()[%n]
  %r = scf.forall (%i) in (%tiles) shared_outs(%all = %fill) -> !row {
    %at = affine.apply affine_map<(i) -> (i * 4)>(%i)
    %size = affine.min affine_map<(i)[n] -> (4, n - i * 4)>(%i)[%n]
    %old = tensor.extract_slice %all[%at] [%size] [1] : !row to !row
    %room = tensor.empty(%size) : !row
    %new = linalg.mul ins(%old, %old : !row, !row) outs(%room : !row) -> !row
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %all[%at] [%size] [1] : !row into !row
    }
  }
  return %r : !row
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %lhs = transform.get_operand %matmul[0] : (!op) -> !transform.any_value
    %pinned = transform.structured.promote_tensor %lhs : !transform.any_value
    %turned = transform.structured.transpose_matmul %matmul <rhs> : (!op) -> !op

    %insert = transform.structured.match ops{["tensor.insert_slice"]} filter_result_type = tensor<2x9xi32>
        in %root : (!op) -> !op
    %copy = transform.structured.insert_slice_to_copy %insert : (!op) -> !op
    %threads, %tile = transform.structured.gpu.map_copy_to_threads %copy
        total_num_threads = 4 desired_bit_alignment = 128 : (!op) -> (!op, !op)

    %mul = transform.structured.match ops{["linalg.mul"]} in %root : (!op) -> !op
    %room = transform.get_producer_of_operand %mul[2] : (!op) -> !op
    %larger = transform.tensor.make_loop_independent %room {num_loops = 1} : (!op) -> !op
    %loop = transform.get_parent_op %mul : (!op) -> !op
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!op) -> !op
    %fused, %same = transform.structured.fuse_into_containing_op %fill into %loop : (!op, !op) -> (!op, !op)
    transform.yield
  }
}
