// Called by interface.c.

memref.global @calls : memref<i64> = dense<0>

func.func private @observe(memref<?xf32>, i8) -> f32 attributes {llvm.emit_c_interface}
func.func private @negate(i16) -> i16

func.func @copy_of(%x: memref<?x?xf32> {llvm.noalias}) -> memref<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %x, %c0 : memref<?x?xf32>
  %columns = memref.dim %x, %c1 : memref<?x?xf32>
  %copy = memref.alloc(%rows, %columns) : memref<?x?xf32>
  memref.copy %x, %copy : memref<?x?xf32> to memref<?x?xf32>
  return %copy : memref<?x?xf32>
}

func.func @several(%flag: i1, %x: memref<f64>, %half: f16) -> (i1, memref<*xf64>, f32, index) {
  %true = arith.constant true
  %not = arith.xori %flag, %true : i1
  %any = memref.cast %x : memref<f64> to memref<*xf64>
  %wide = arith.extf %half : f16 to f32
  %rank = memref.rank %any : memref<*xf64>
  return %not, %any, %wide, %rank : i1, memref<*xf64>, f32, index
}

func.func @call_back(%x: memref<?xf32>, %small: i16) -> f32 {
  %negated = call @negate(%small) : (i16) -> i16
  %byte = arith.trunci %negated : i16 to i8
  %seen = call @observe(%x, %byte) : (memref<?xf32>, i8) -> f32
  %calls = memref.get_global @calls : memref<i64>
  %one = arith.constant 1 : i64
  %before = memref.atomic_rmw addi %one, %calls[] : (i64, memref<i64>) -> i64
  return %seen : f32
}

func.func @doubled(%x: vector<4xi32>) -> vector<4xi32> {
  %sum = arith.addi %x, %x : vector<4xi32>
  return %sum : vector<4xi32>
}
