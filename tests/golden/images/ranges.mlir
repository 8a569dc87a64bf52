func.func @ranges(%x: i8, %y: i8, %alpha: i8, %total: i32) -> (i8, i8, i32) {
  %full = arith.constant 255 : i32
  %a = arith.extui %x : i8 to i32
  %b = arith.extui %y : i8 to i32
  %w = arith.extui %alpha : i8 to i32
  %rest = arith.subi %full, %w : i32
  %front = arith.muli %a, %w : i32
  %back = arith.muli %b, %rest : i32
  %blend = arith.addi %front, %back : i32
  %scaled = arith.divui %blend, %full : i32
  %fits = arith.trunci %scaled : i32 to i8

  %same = arith.muli %b, %w : i32
  %both = arith.addi %front, %same : i32
  %large = arith.divui %both, %full : i32
  %overflows = arith.trunci %large : i32 to i8

  %difference = arith.subi %a, %b : i32
  %distance = math.absi %difference : i32
  %sum = arith.addi %total, %distance : i32
  return %fits, %overflows, %sum : i8, i8, i32
}
