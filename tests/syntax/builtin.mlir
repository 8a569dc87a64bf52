// Modules, functions, constants, and ops of other dialects.

module @outer attributes {some.flag} {
  module @inner {
    func.func private @declared(i32 {some.a = 1 : i8}, f32) -> (f32 {some.b}) attributes {some.c}
  }
  func.func nested @"two words"(%a: i32 {some.a}) -> (i32, (i32) -> i32) {
    %f = constant @same : (i32) -> i32
    %0 = call_indirect %f(%a) : (i32) -> i32
    %1 = call @same(%0) {no_inline} : (i32) -> i32
    return %1, %f : i32, (i32) -> i32
  }
  func.func private @same(i32) -> i32
}

// -----

func.func @constants() {
  %0 = arith.constant true
  %1 = arith.constant -170141183460469231731687303715884105728 : i128
  %2 = arith.constant 1606938044258990275541962092341162602522202993782792835301376 : i256
  %3 = arith.constant 0x7FC00001 : f32
  %4 = arith.constant 1.5 : f80
  %5 = arith.constant 0.1 : tf32
  %6 = arith.constant {note} dense<[[1.0, -0.0], [2.5e-3, 0xFC00]]> : vector<2x2xf16>
  %7 = arith.constant dense<3> : vector<[4]xindex>
  %8 = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %9 = arith.constant dense<"0x0102"> : tensor<2xi4>
  %10 = arith.constant sparse<[[0, 1]], [2.0]> : tensor<2x2xf32>
  %11 = arith.constant dense_resource<blob> : tensor<1xi32>
  return
}

{-# dialect_resources: { builtin: { blob: "0x0400000007000000" } } #-}

// -----

#map = affine_map<(i) -> (i)>
!pair = !some.pair<f32, "x">
%late = "some.source"(%early) <{size = 4 : i8}> {map = #map, text = #some.attr<[1]>} : (i1) -> !pair
%early = "some.source"() {id = distinct[0]<4>, at = loc("a.py":1:2)} : () -> i1
"some.graph"() ({
^entry(%x: tuple<i1, none>):
  "some.jump"(%x)[^exit, ^exit] : (tuple<i1, none>) -> ()
^exit:
  "some.end"() {names = dense<["a", "b"]> : tensor<2x!some.text>} : () -> ()
}, {
}) {sizes = array<f32: 1.5>, flags = array<i1: true, false>} : () -> ()
func.func private @after(memref<*xf32, 3>, tensor<4xui8, "packed">)
