// Loops, branches and calls.

func.func private @fibonacci(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %small = arith.cmpi sle, %n, %one : i32
  cf.cond_br %small, ^done(%n : i32), ^recurse
^done(%result: i32):
  return %result : i32
^unreachable:
  cf.br ^done(%one : i32)
^add:
  %sum = arith.addi %a, %b : i32
  cf.br ^done(%sum : i32)
^recurse:
  %less = arith.subi %n, %one : i32
  %least = arith.subi %less, %one : i32
  %a = call @fibonacci(%less) : (i32) -> i32
  %b = call @fibonacci(%least) : (i32) -> i32
  cf.br ^add
}

func.func private @classify(%key: i32) -> (i32, index) attributes {no_inline} {
  %ten = arith.constant 10 : i32
  %twenty = arith.constant 20 : i32
  %picked = scf.execute_region -> i32 {
    cf.switch %key : i32, [default: ^out(%key : i32), -1: ^out(%ten : i32), 2: ^out(%twenty : i32), 3: ^early]
  ^out(%value: i32):
    scf.yield %value : i32
  ^early:
    %square = arith.muli %key, %key : i32
    scf.yield %square : i32
  }
  %at = arith.index_cast %key : i32 to index
  %named = scf.index_switch %at -> index
  case 2 {
    %size = index.sizeof
    scf.yield %size : index
  }
  default {
    %next = index.add %at, %at
    scf.yield %next : index
  }
  return %picked, %named : i32, index
}

func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %low = arith.constant -1 : i32
  %five = arith.constant 5 : i32
  %function = func.constant @fibonacci : (i32) -> i32
  scf.for %i = %low to %five step %one : i32 {
    %picked, %named = func.call @classify(%i) : (i32) -> (i32, index)
    %number = func.call_indirect %function(%picked) : (i32) -> i32
    vector.print %number : i32 punctuation <comma>
    vector.print %named : index
  }

  // Neither counter may wrap round on its last step.
  %start = arith.constant 100 : i8
  %end = arith.constant 127 : i8
  %large = arith.constant -6 : i8
  %step = arith.constant 20 : i8
  scf.for %i = %start to %end step %step : i8 {
    vector.print %i : i8
  }
  %trips = scf.for unsigned %i = %start to %large step %step iter_args(%n = %zero) -> i32 : i8 {
    %more = arith.addi %n, %one : i32
    scf.yield %more : i32
  }
  vector.print %trips : i32
  %untouched = scf.for %i = %five to %one step %one iter_args(%n = %five) -> i32 : i32 {
    scf.yield %zero : i32
  }
  vector.print %untouched : i32

  %last:2 = scf.while (%a = %zero, %b = %one) : (i32, i32) -> (i32, i32) {
    %going = arith.cmpi slt, %a, %five : i32
    scf.condition(%going) %b, %a : i32, i32
  } do {
  ^bb0(%b: i32, %a: i32):
    %sum = arith.addi %a, %b : i32
    scf.yield %b, %sum : i32, i32
  }
  %more = arith.cmpi sgt, %last#0, %last#1 : i32
  scf.if %more {
    vector.print str "100% more\n"
  }
  cf.assert %more, "the sequence grows"
  vector.print %last#0 : i32
  return
}
