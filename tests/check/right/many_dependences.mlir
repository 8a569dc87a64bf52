// Unrolled, the nest has more dependences than a script can list.
module {
  func.func @f(%arg0: memref<30xi8>, %arg1: memref<30xi8>, %arg2: memref<30x30xi8>, %arg3: memref<30x30xi8>, %arg4: i8, %arg5: index, %arg6: index) -> i8 {
    %c6 = arith.constant 6 : index
    %c1 = arith.constant 1 : index
    scf.for %arg7 = %arg5 to %c6 step %c1 {
      %0 = arith.sitofp %arg4 : i8 to f32
      %1 = arith.sitofp %arg4 : i8 to f64
      %c1_0 = arith.constant 1 : index
      %2:2 = scf.for %arg8 = %arg5 to %arg6 step %c1_0 iter_args(%arg9 = %0, %arg10 = %1) -> (f32, f64) {
        %3 = arith.index_cast %arg4 : i8 to index
        %4 = memref.load %arg0[%3] : memref<30xi8>
        %5 = memref.load %arg3[%arg7, %arg8] : memref<30x30xi8>
        %c0 = arith.constant 0 : index
        %c7 = arith.constant 7 : index
        %c1_1 = arith.constant 1 : index
        %6:2 = scf.for %arg11 = %c0 to %c7 step %c1_1 iter_args(%arg12 = %arg9, %arg13 = %arg10) -> (f32, f64) {
          %9 = arith.sitofp %4 : i8 to f32
          %10 = arith.sitofp %4 : i8 to f64
          %11 = memref.load %arg1[%arg7] : memref<30xi8>
          memref.store %11, %arg1[%arg7] : memref<30xi8>
          %12 = arith.cmpi slt, %arg4, %4 : i8
          %13:2 = scf.if %12 -> (f32, f64) {
            scf.yield %9, %10 : f32, f64
          } else {
            scf.yield %9, %10 : f32, f64
          }
          %14 = arith.cmpi slt, %4, %arg4 : i8
          %15:2 = scf.if %14 -> (f32, f64) {
            %16 = memref.load %arg1[%arg8] : memref<30xi8>
            memref.store %16, %arg1[%arg8] : memref<30xi8>
            scf.yield %13#0, %13#1 : f32, f64
          } else {
            %16 = memref.load %arg1[%arg11] : memref<30xi8>
            memref.store %16, %arg1[%arg11] : memref<30xi8>
            scf.yield %13#0, %13#1 : f32, f64
          }
          scf.yield %15#0, %15#1 : f32, f64
        }
        %7 = arith.sitofp %5 : i8 to f32
        %8 = arith.sitofp %5 : i8 to f64
        scf.yield %7, %8 : f32, f64
      }
    }
    return %arg4 : i8
  }
}
