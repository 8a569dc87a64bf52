use super::{elements, engines};

/// `@step` adds the weights to the state and counts its calls. It gives the state from before.
const PAYLOAD: &str = "
    util.global private @weights = dense<[1, 2]> : tensor<2xi32>
    util.global private mutable @count : i32
    ml_program.global private mutable @state(dense<[10, 20]> : tensor<2xi32>) : tensor<2xi32>
    func.func private @step() -> tensor<2xi32> {
      %weights = util.global.load immutable @weights : tensor<2xi32>
      %old = ml_program.global_load @state : tensor<2xi32>
      %new = linalg.add ins(%old, %weights : tensor<2xi32>, tensor<2xi32>) outs(%old : tensor<2xi32>) -> tensor<2xi32>
      ml_program.global_store @state = %new : tensor<2xi32>
      %one = arith.constant 1 : i32
      %count = util.global.load @count : i32
      %next = arith.addi %count, %one : i32
      util.global.store %next, @count : i32
      return %old : tensor<2xi32>
    }
    func.func private @mark(%value: i32) {
      %c0 = arith.constant 0 : index
      %old = ml_program.global_load @state : tensor<2xi32>
      %new = tensor.insert %value into %old[%c0] : tensor<2xi32>
      ml_program.global_store @state = %new : tensor<2xi32>
      return
    }
    util.func public @main() -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
      %before = ml_program.global_load @state : tensor<2xi32>
      %first = util.call @step() : () -> tensor<2xi32>
      %second = util.call @step() : () -> tensor<2xi32>
      %count = util.global.load @count : i32
      util.call @mark(%count) : (i32) -> ()
      %after = ml_program.global_load @state : tensor<2xi32>
      util.return %before, %first, %second, %after : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
    }";

#[test]
fn a_loaded_tensor_keeps_its_value_when_the_global_changes() {
    for kernel in engines(PAYLOAD) {
        let found: Vec<Vec<i32>> = kernel.run(&mut []).unwrap().iter().map(elements).collect();
        assert_eq!(found, [[10, 20], [10, 20], [11, 22], [2, 24]]);
    }
}

#[test]
fn an_undefined_value_may_be_stored_and_overwritten() {
    let payload = "func.func @main() -> f64 {
        %cell = memref.alloca() : memref<f64>
        %undef = llvm.mlir.undef : f64
        %two = arith.constant 2.0 : f64
        affine.store %undef, %cell[] : memref<f64>
        affine.store %two, %cell[] : memref<f64>
        %r = affine.load %cell[] : memref<f64>
        return %r : f64
      }";
    for kernel in engines(payload) {
        assert_eq!(kernel.run(&mut []).unwrap(), [2.0f64.into()]);
    }
}
