import "./_expect" as expect;

fn bufferize(text) {
    expect::refusal(|| parse("!t = tensor<4xf32>\n" + text).bufferize());
}

bufferize(`func.func private @g(!t)
    func.func @f(%t: !t) {
      %g = constant @g : (!t) -> ()
      call_indirect %g(%t) : (!t) -> ()
      return
    }`);
bufferize("func.func @f(%x: tensor<4xf32, #sparse_tensor.encoding<{}>>) { return }");
bufferize(`func.func private @g(%t: !t) {
      %x = arith.constant dense<1.0> : !t
      %r = bufferization.materialize_in_destination %x in %t : (!t, !t) -> !t
      return
    }
    func.func @f(%m: memref<4xf32>) {
      %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to !t
      call @g(%t) : (!t) -> ()
      return
    }`);
