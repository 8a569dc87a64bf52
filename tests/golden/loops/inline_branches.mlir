func.func private @pick(%first: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %first, ^left, ^right
^left:
  return %a : i32
^right:
  return %b : i32
}

func.func @smaller(%a: i32, %b: i32) -> i32 {
  %less = arith.cmpi slt, %a, %b : i32
  %r = call @pick(%less, %a, %b) : (i1, i32, i32) -> i32
  return %r : i32
}
