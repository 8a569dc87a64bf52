// Parallel loops. Calls count as much work, so these small loops do run on several threads.

func.func private @mix(%i: index, %j: index) -> i64 {
  %large = arith.constant 1000 : index
  %scaled = arith.muli %i, %large : index
  %sum = arith.addi %scaled, %j : index
  %mixed = arith.index_cast %sum : index to i64
  return %mixed : i64
}

func.func private @grid(%rows: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %columns = arith.constant 62 : index
  %start = arith.constant 5 : i64
  %lowest = arith.constant dense<-1> : vector<2xi64>
  %one = arith.constant 1 : i64
  %visits = memref.alloc() : memref<i64>
  memref.store %start, %visits[] : memref<i64>
  %sum, %greatest = scf.parallel (%i, %j) = (%c0, %c1) to (%rows, %columns) step (%c1, %c3)
      init (%start, %lowest) -> (i64, vector<2xi64>) {
    %own = memref.alloca() : memref<i64>
    %inner = scf.parallel (%k) = (%c0) to (%c3) step (%c1) init (%one) -> i64 {
      %part = func.call @mix(%k, %j) : (index, index) -> i64
      scf.reduce(%part : i64) {
      ^bb0(%a: i64, %b: i64):
        %both = arith.xori %a, %b : i64
        scf.reduce.return %both : i64
      }
    }
    memref.store %inner, %own[] : memref<i64>
    %before = memref.atomic_rmw addi %one, %visits[] : (i64, memref<i64>) -> i64
    %mixed = func.call @mix(%i, %j) : (index, index) -> i64
    %kept = memref.load %own[] : memref<i64>
    %pair = vector.from_elements %mixed, %kept : vector<2xi64>
    scf.reduce(%mixed, %pair : i64, vector<2xi64>) {
    ^bb0(%a: i64, %b: i64):
      %both = arith.addi %a, %b : i64
      scf.reduce.return %both : i64
    }, {
    ^bb0(%a: vector<2xi64>, %b: vector<2xi64>):
      %both = arith.maxsi %a, %b : vector<2xi64>
      scf.reduce.return %both : vector<2xi64>
    }
  }
  %count = memref.load %visits[] : memref<i64>
  memref.dealloc %visits : memref<i64>
  vector.print %count : i64
  vector.print %sum : i64
  vector.print %greatest : vector<2xi64>
  return
}

func.func @main() {
  %none = arith.constant -2 : index
  %one = arith.constant 1 : index
  %many = arith.constant 13 : index
  call @grid(%none) : (index) -> ()
  call @grid(%one) : (index) -> ()
  call @grid(%many) : (index) -> ()
  return
}
