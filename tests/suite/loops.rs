//! The affine and parallel ops that random nests lack mean the same in native code.

use fastrand::Rng;
use lanecraft::{Datum, Kernel, Module};

/// The buffers and the results after a run on random bits. Each buffer ends at a guard page.
fn outcome(kernel: &Kernel, seed: u64) -> lanecraft::Result<Vec<Datum>> {
    let text = |ty: &lanecraft::Type| match ty.is_memref() {
        true => ty.to_string().replace("memref<", "").replace('>', ""),
        false => "5".into(),
    };
    let mut arguments =
        kernel.arguments(&kernel.inputs().iter().map(text).collect::<Vec<_>>(), seed)?;
    let mut rng = Rng::with_seed(seed);
    for argument in &mut arguments {
        if let Datum::Array(array) = argument {
            rng.fill(array.bytes_mut());
            *array = array.guarded()?;
        }
    }
    let results = kernel.run(&mut arguments)?;
    Ok([arguments, results].concat())
}

const PROGRAMS: &str = r#"
func.func @divisions(%out: memref<9x8xindex>, %by: index) {
  affine.for %i = -4 to 5 {
    %0 = affine.apply affine_map<(i) -> (i floordiv 3)>(%i)
    %1 = affine.apply affine_map<(i) -> (i ceildiv 4)>(%i)
    %2 = affine.apply affine_map<(i) -> (i mod 4 + i mod 3 + i floordiv 2)>(%i)
    %3 = affine.apply affine_map<(i)[n] -> ((i * 3) mod n - i ceildiv n)>(%i)[%by]
    %4 = affine.max affine_map<(i)[n] -> (i * n, -i, 2)>(%i)[%by]
    %5 = affine.apply affine_map<(i) -> (i * 7 + 30)>(%i)
    %digits:3 = affine.delinearize_index %5 into (%by, 3) : index, index, index
    %6 = affine.linearize_index [%digits#2, %digits#0, %digits#1] by (3, 4, %by) : index
    affine.store %0, %out[%i + 4, 0] : memref<9x8xindex>
    affine.store %1, %out[%i + 4, 1] : memref<9x8xindex>
    affine.store %2, %out[%i + 4, 2] : memref<9x8xindex>
    affine.store %3, %out[%i + 4, 3] : memref<9x8xindex>
    affine.store %4, %out[%i + 4, 4] : memref<9x8xindex>
    affine.store %6, %out[%i + 4, 5] : memref<9x8xindex>
  }
  return
}

func.func @grids(%x: memref<8x12xi32>, %n: index) -> (i32, i32) {
  %r:2 = affine.parallel (%i, %j) = (1, max(0, symbol(%n) - 3)) to (min(8, %n), 12) step (1, 5)
      reduce ("addi", "andi") -> (i32, i32) {
    %v = affine.load %x[%i, %j] : memref<8x12xi32>
    affine.yield %v, %v : i32, i32
  }
  affine.parallel () = () to () {
    affine.prefetch %x[1, 1], read, locality<3>, data : memref<8x12xi32>
    %row = affine.vector_load %x[1, %n] : memref<8x12xi32>, vector<4xi32>
    affine.vector_store %row, %x[0, 1] : memref<8x12xi32>, vector<4xi32>
  }
  scf.forall (%i, %j) = (2, 0) to (%n, 12) step (2, 3) {
    memref.store %r#0, %x[%i, %j] : memref<8x12xi32>
  } {lanecraft.threads}
  scf.forall (%i) in (%n) {
    memref.store %r#1, %x[%n, %i] : memref<8x12xi32>
  }
  return %r#0, %r#1 : i32, i32
}

// The combiners take values from the body, and one needs a buffer.
func.func @combiners(%out: memref<2xindex>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%c0) -> index {
    %bits = arith.muli %n, %n : index
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %both = tensor.from_elements %a, %b : tensor<2xindex>
      %at = arith.remui %a, %c1 : index
      %first = tensor.extract %both[%at] : tensor<2xindex>
      %any = arith.ori %first, %b : index
      %all = arith.ori %any, %bits : index
      scf.reduce.return %all : index
    }
  } {lanecraft.threads}
  %most = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%c0) -> index {
    scf.reduce(%c1 : index) {
    ^bb0(%a: index, %b: index):
      %more = arith.maxui %a, %i : index
      scf.reduce.return %more : index
    }
  } {lanecraft.threads}
  memref.store %sum, %out[%c0] : memref<2xindex>
  memref.store %most, %out[%c1] : memref<2xindex>
  return
}
"#;

#[test]
fn native_code_agrees_with_the_interpreter() {
    let module = Module::parse(PROGRAMS).unwrap();
    for entry in ["divisions", "grids", "combiners"] {
        let expected = outcome(&module.interpret(entry).unwrap(), 1).unwrap();
        assert!(outcome(&module.compile(entry).unwrap(), 1).unwrap() == expected, "@{entry}");
    }
}

#[test]
fn a_buffer_of_a_combiner_outlives_the_iteration() {
    let module = Module::parse(PROGRAMS).unwrap();
    module.run(&lanecraft::Script::new("payload.bufferize();").check(true)).unwrap();
}

#[test]
fn dma_is_refused() {
    let text = "func.func @wait(%tag: memref<1xi32>, %count: index) {
      affine.dma_wait %tag[0], %count : memref<1xi32>
      return
    }";
    let error = Module::parse(text).unwrap().compile("wait").err().unwrap();
    assert!(error.message().contains("`affine.dma_wait` has no meaning on a CPU"), "{error}");
}
