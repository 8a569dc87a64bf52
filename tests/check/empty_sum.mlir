// `allow` reaches the addition after the vector loop, which runs even if the sum is empty.
module {
  func.func @f(%arg0: memref<7x7xf64>, %arg1: memref<7x7xf64>, %arg2: memref<7x7xf64>, %arg3: memref<7xf64>, %arg4: memref<7xf64>) {
    %c1 = arith.constant 1 : index
    %c7 = arith.constant 7 : index
    %cst = arith.constant 0.0 : f64
    scf.for %arg5 = %c1 to %c7 step %c1 {
      %0 = scf.for %arg6 = %c1 to %arg5 step %c1 iter_args(%arg7 = %cst) -> (f64) {
        %1 = memref.load %arg1[%arg5, %arg6] : memref<7x7xf64>
        %2 = arith.addf %arg7, %1 fastmath<reassoc, nsz, contract> : f64
        scf.yield %2 : f64
      }
      memref.store %0, %arg2[%arg5, %arg5] : memref<7x7xf64>
    }
    return
  }
}
