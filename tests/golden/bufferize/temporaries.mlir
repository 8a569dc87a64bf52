func.func @rows(%x: tensor<?x?xf32>, %out: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %x, %c0 : tensor<?x?xf32>
  %columns = tensor.dim %x, %c1 : tensor<?x?xf32>
  %scratch = tensor.empty(%rows, %columns) : tensor<?x?xf32>
  %all = scf.for %i = %c0 to %rows step %c1 iter_args(%acc = %out) -> tensor<?x?xf32> {
    %in = tensor.extract_slice %x[%i, 0] [1, %columns] [1, 1] : tensor<?x?xf32> to tensor<?xf32>
    %blank = tensor.extract_slice %scratch[%i, 0] [1, %columns] [1, 1] : tensor<?x?xf32> to tensor<?xf32>
    %squares = linalg.square ins(%in : tensor<?xf32>) outs(%blank : tensor<?xf32>) -> tensor<?xf32>
    %row = tensor.extract_slice %acc[%i, 0] [1, %columns] [1, 1] : tensor<?x?xf32> to tensor<?xf32>
    %sum = linalg.add ins(%squares, %in : tensor<?xf32>, tensor<?xf32>) outs(%row : tensor<?xf32>) -> tensor<?xf32>
    %next = tensor.insert_slice %sum into %acc[%i, 0] [1, %columns] [1, 1] : tensor<?xf32> into tensor<?x?xf32>
    scf.yield %next : tensor<?x?xf32>
  }
  return %all : tensor<?x?xf32>
}

func.func @tiles(%x: tensor<?xf32>, %out: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %all = scf.for %i = %c0 to %n step %c8 iter_args(%acc = %out) -> tensor<?xf32> {
    %size = affine.min affine_map<(i)[n] -> (8, n - i)>(%i)[%n]
    %in = tensor.extract_slice %x[%i] [%size] [1] : tensor<?xf32> to tensor<?xf32>
    %squares = arith.mulf %in, %in : tensor<?xf32>
    %sum = arith.addf %squares, %in : tensor<?xf32>
    %next = tensor.insert_slice %sum into %acc[%i] [%size] [1] : tensor<?xf32> into tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %all : tensor<?xf32>
}
