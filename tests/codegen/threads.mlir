func.func private @visit(index)

func.func @each(%count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%count) step (%c1) {
    func.call @visit(%i) : (index) -> ()
  } {lanecraft.threads}
  return
}

// Its rounding shows how the iterations were grouped.
func.func @sum(%count: index) -> f64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %sum = scf.parallel (%i) = (%c0) to (%count) step (%c1) init (%zero) -> f64 {
    %whole = arith.index_cast %i : index to i64
    %number = arith.sitofp %whole : i64 to f64
    %root = math.sqrt %number : f64
    scf.reduce(%root : f64) {
    ^bb0(%left: f64, %right: f64):
      %both = arith.addf %left, %right : f64
      scf.reduce.return %both : f64
    }
  } {lanecraft.threads}
  return %sum : f64
}
