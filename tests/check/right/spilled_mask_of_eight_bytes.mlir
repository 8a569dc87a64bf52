// The gathers of bytes use up the mask registers, so the masks of the last rows' stores are spilled.
func.func @f(%table: tensor<24x?xi8>, %like: tensor<?x?xi8>, %keys: tensor<?x?xi8>, %out: tensor<?x?xi8>) -> tensor<?x?xi8> {
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i mod 3)>, affine_map<(i, j) -> (j, i)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%like, %keys : tensor<?x?xi8>, tensor<?x?xi8>) outs(%out : tensor<?x?xi8>) {
  ^bb0(%unused: i8, %key: i8, %old: i8):
    %row = linalg.index 0 : index
    %column = arith.index_cast %key : i8 to index
    %found = tensor.extract %table[%row, %column] : tensor<24x?xi8>
    linalg.yield %found : i8
  } -> tensor<?x?xi8>
  return %result : tensor<?x?xi8>
}
