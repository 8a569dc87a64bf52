//! The kernel scripts and `auto.rhai` against the unscheduled payloads, at every small extent.
#![cfg(feature = "llvm")]

use fastrand::Rng;
use lanecraft::{Array, Datum, Emit, Kernel, Module, Script, Target, Type};

use crate::support::project;

/// Each kernel with the shapes of its arguments. A letter is an extent, and `m+2` is two more.
const KERNELS: &[(&str, &str)] = &[
    ("kernels/affine_sums", "m,n m m"),
    ("kernels/batch_matmul", "b,m,k b,k,n b,m,n"),
    ("kernels/bias_relu", "m,n n m,n"),
    ("kernels/blur3x3", "m+2,n+2 m,n"),
    ("kernels/conv2d", "1,h+1,w+2,c 2,3,c,f 1,h,w,f"),
    ("kernels/embedding", "5,n m m,n"),
    ("kernels/gelu", "m,n m,n"),
    ("kernels/layernorm", "m,n n n m,n"),
    ("kernels/lut_gather", "5 m,n m,n"),
    ("kernels/matmul", "m,k k,n m,n"),
    ("kernels/matmul_i8", "m,k k,n m,n"),
    ("kernels/matvec", "m,n n m"),
    ("kernels/row_sum", "m,n m"),
    ("kernels/softmax", "m,n m,n"),
    ("kernels/transpose", "m,n n,m"),
    ("unseen/column_sum", "m,n n"),
    ("unseen/depthwise", "1,h+2,w+2,c 3,3,c 1,h,w,c"),
    ("unseen/distances", "m,k n,k m,n"),
    ("unseen/fir", "n+4 5 n"),
    ("unseen/jacobi", "m+2,n+2 m,n"),
    ("unseen/linear", "m,k n,k n m,n"),
];

/// Extents past 70 at which the library changes its schedule.
const LONG: [i64; 5] = [97, 130, 291, 1030, 1555];

#[test]
fn kernel_scripts_on_the_host() {
    own_scripts(&Target::host());
}

#[test]
#[cfg(target_arch = "x86_64")]
fn kernel_scripts_with_avx2() {
    own_scripts(&Target::new(None, Some("haswell"), None).unwrap());
}

#[test]
fn the_automatic_schedule() {
    for (kernel, shapes) in KERNELS {
        sweep(kernel, shapes, "scripts/auto.rhai", &Target::host());
    }
}

#[test]
fn shares_for_three_threads() {
    let mut target = Target::host();
    target.threads = Some(3);
    for (kernel, shapes) in KERNELS {
        let script = format!("scripts/{}.rhai", kernel.replace('/', "/threads/"));
        if project(&script).exists() {
            sweep(kernel, shapes, &script, &target);
        }
    }
}

/// Rows that are written side by side, each at its own distance from a cache line.
#[test]
fn many_long_rows() {
    let sizes = [(17, 291), (38, 257), (33, 320), (9, 1037), (291, 17), (257, 38), (1037, 33)];
    let cases = sizes.map(|(m, n)| vec![('m', m), ('n', n)]);
    for target in targets() {
        for (kernel, shapes) in KERNELS {
            if ["blur3x3", "transpose", "jacobi"].iter().any(|name| kernel.ends_with(name)) {
                compare(&payload(kernel), shapes, &auto(), &target, &cases);
            }
        }
    }
}

#[test]
fn narrow_products_in_any_layout() {
    let bytes = payload("kernels/matmul_i8");
    let halves =
        bytes.replace("xi8", "xbf16").replace("0 : i32", "0.0 : f32").replace("i32", "f32");
    let turned = |text: &str| {
        let maps =
            ["m, k", "n, k", "m, n"].map(|dims| format!("affine_map<(m, n, k) -> ({dims})>"));
        text.replace(
            "linalg.matmul",
            &format!("linalg.matmul indexing_maps = [{}]", maps.join(", ")),
        )
    };
    let batched = |text: &str| text.replace("?x?", "?x?x?").replace(".matmul", ".batch_matmul");
    let script = Script::new(r#"payload.flush_denormals(); import "auto";"#);
    let sizes = [(1, 1, 1), (3, 70, 9), (37, 41, 29), (70, 3, 66), (33, 67, 4), (40, 17, 0)];
    let cases = sizes.map(|(m, n, k)| vec![('b', 2), ('m', m), ('n', n), ('k', k)]);
    for text in [&bytes, &bytes.replace("xi8", "xi16"), &halves] {
        for (text, shapes) in [
            (text.clone(), "m,k k,n m,n"),
            (turned(text), "m,k n,k m,n"),
            (batched(text), "b,m,k b,k,n b,m,n"),
        ] {
            compare(&text, shapes, &script, &Target::host(), &cases);
        }
    }
}

#[test]
fn narrow_products_with_a_vector() {
    for element in ["i8", "i16"] {
        let text = format!(
            "func.func @kernel(%a: tensor<?x?x{element}>, %x: tensor<?x{element}>, %y: tensor<?xi32>) -> tensor<?xi32> {{
               %0 = linalg.matvec ins(%a, %x : tensor<?x?x{element}>, tensor<?x{element}>) outs(%y : tensor<?xi32>) -> tensor<?xi32>
               return %0 : tensor<?xi32>
             }}"
        );
        for target in targets() {
            compare(&text, "m,n n m", &auto(), &target, &each_extent("m,n"));
        }
    }
}

#[test]
fn sums_that_keep_their_order() {
    let sizes = [(1, 70), (3, 5), (4, 64), (17, 65), (33, 131), (70, 3), (5, 0)];
    let cases = sizes.map(|(m, n)| vec![('m', m), ('n', n)]);
    for (kernel, shapes) in KERNELS {
        if ["row_sum", "softmax", "layernorm"].iter().any(|name| kernel.ends_with(name)) {
            let strict = payload(kernel).replace("reassoc", "none");
            compare(&strict, shapes, &auto(), &Target::host(), &cases);
        }
    }
}

#[test]
fn a_sum_that_is_stored_beside_its_loop_keeps_its_order() {
    let payload = "
        func.func @f(%a: memref<24x24xf64> {llvm.noalias}, %sums: memref<24xf64> {llvm.noalias}) {
          affine.for %i = 1 to 23 {
            affine.for %j = 1 to 23 {
              %old = affine.load %sums[%i] : memref<24xf64>
              %new = affine.for %k = 1 to affine_map<(i) -> (i)>(%i) iter_args(%sum = %old) -> f64 {
                %term = affine.load %a[%j, %i] : memref<24x24xf64>
                %next = arith.addf %sum, %term : f64
                affine.yield %next : f64
              }
              affine.store %new, %sums[%i] : memref<24xf64>
            }
          }
          return
        }";
    let target = Target::new(None, Some("haswell"), None).unwrap();
    let module = lanecraft::Module::parse(payload).unwrap().with_target(target);
    module.run(&lanecraft::Script::new(r#"import "auto";"#)).unwrap();
    assert!(!module.to_string().contains("reassoc"), "{module}");
}

#[test]
fn strided_windows_and_short_sums() {
    let pooling = "
        func.func @kernel(%x: tensor<?x?x?x?xf32>, %w: tensor<3x3xf32>, %y: tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32> {
          %0 = linalg.pooling_nchw_max {strides = dense<2> : tensor<2xi64>}
            ins(%x, %w : tensor<?x?x?x?xf32>, tensor<3x3xf32>) outs(%y : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
          return %0 : tensor<?x?x?x?xf32>
        }";
    let three_terms = "
        func.func @kernel(%a: tensor<?x3xf32>, %x: tensor<3xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
          %0 = linalg.matvec ins(%a, %x : tensor<?x3xf32>, tensor<3xf32>) outs(%y : tensor<?xf32>) -> tensor<?xf32>
          return %0 : tensor<?xf32>
        }";
    let cases: Vec<Extents> = (1..=70).chain([130]).map(|n| vec![('n', n)]).collect();
    for target in targets() {
        compare(pooling, "1,2,5,n+n+1 3,3 1,2,2,n", &auto(), &target, &cases);
        compare(three_terms, "n,3 3 n", &auto(), &target, &cases);
    }
}

#[test]
fn a_product_and_a_transpose_as_loops() {
    let text = "
        func.func @kernel(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %t: memref<?x?xf32>) {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %rows = memref.dim %c, %c0 : memref<?x?xf32>
          %columns = memref.dim %c, %c1 : memref<?x?xf32>
          %depth = memref.dim %a, %c1 : memref<?x?xf32>
          affine.for %i = 0 to %rows { affine.for %k = 0 to %depth { affine.for %j = 0 to %columns {
            %x = affine.load %a[%i, %k] : memref<?x?xf32>
            %y = affine.load %b[%k, %j] : memref<?x?xf32>
            %z = affine.load %c[%i, %j] : memref<?x?xf32>
            %product = arith.mulf %x, %y : f32
            %sum = arith.addf %z, %product : f32
            affine.store %sum, %c[%i, %j] : memref<?x?xf32>
          } } }
          affine.for %i = 0 to %rows { affine.for %j = 0 to %columns {
            %x = affine.load %c[%i, %j] : memref<?x?xf32>
            affine.store %x, %t[%j, %i] : memref<?x?xf32>
          } }
          return
        }";
    compare(text, "m,k k,n m,n n,m", &auto(), &Target::host(), &each_extent("m,n,k"));
}

#[test]
fn pipelines_blocks_and_recurrences() {
    for (kernel, shapes) in [
        ("unsharp", "h,w,3 h,w,3"),
        ("unsharp_planar", "3,h+4,w+4 3,h,w"),
        ("batch4x4", "n,4,4 n,4,4 n,4,4"),
        ("q4_matvec", "m,g,16 m,g g,2,16 g m"),
        ("find", "n 1"),
        ("histogram", "n 256"),
        ("prefix_sum", "n n"),
    ] {
        let mut cases = each_extent(shapes);
        cases.retain(|case| case.len() == 1 || case.iter().all(|extent| extent.1 <= 130));
        // An empty image has no edge to repeat.
        cases.retain(|case| kernel != "unsharp" || case.iter().all(|extent| extent.1 > 0));
        for target in targets() {
            compare(&payload(&format!("wider/{kernel}")), shapes, &auto(), &target, &cases);
        }
    }
}

/// A function of one op on rows, with `body` for `%x`, the element, and `%old`, that of the result.
fn on_rows(input: &str, output: &str, table: &str, body: &str) -> String {
    let (result, iterator) = if output.starts_with("?x?") || output.starts_with("3x") {
        ("i, j", "parallel")
    } else {
        ("i", "reduction")
    };
    let [x, old] = [input, output].map(|ty| ty.rsplit('x').next().unwrap());
    format!(
        "func.func @kernel(%in: tensor<{input}>, %table: tensor<{table}>, %out: tensor<{output}>) -> tensor<{output}> {{
           %r = linalg.generic {{indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ({result})>],
                                 iterator_types = [\"parallel\", \"{iterator}\"]}}
               ins(%in : tensor<{input}>) outs(%out : tensor<{output}>) {{
           ^bb0(%x: {x}, %old: {old}):
             {body}
             linalg.yield %new : {old}
           }} -> tensor<{output}>
           return %r : tensor<{output}>
         }}"
    )
}

#[test]
fn tables_in_registers() {
    let cases = [1, 37, 200].map(|n| vec![('n', n)]);
    for (count, element) in [(16, "i8"), (200, "i8"), (100, "i16"), (7, "f32"), (70, "f32")] {
        let table = format!("{count}x{element}");
        let body = format!(
            "%count = arith.constant {count} : index
             %byte = arith.index_castui %x : i8 to index
             %key = arith.remui %byte, %count : index
             %new = tensor.extract %table[%key] : tensor<{table}>"
        );
        let text = on_rows("?x?xi8", &format!("?x?x{element}"), &table, &body);
        for target in targets() {
            compare(&text, &format!("3,n {count} 3,n"), &auto(), &target, &cases);
        }
    }
}

#[test]
fn sums_of_narrow_integers() {
    let cases = [0, 1, 63, 64, 130, 700].map(|n| vec![('n', n)]);
    let difference = "%j = linalg.index 1 : index
        %y = tensor.extract %table[%j] : tensor<?xi8>
        %a = arith.extui %x : i8 to i32
        %b = arith.extui %y : i8 to i32
        %d = arith.subi %a, %b : i32";
    for term in [
        "%term = arith.extui %x : i8 to i32".into(),
        "%term = arith.extsi %x : i8 to i32".into(),
        format!("{difference} %term = math.absi %d : i32"),
        format!("{difference} %term = arith.muli %d, %d : i32"),
    ] {
        let text = on_rows(
            "?x?xi8",
            "?xi32",
            "?xi8",
            &format!("{term} %new = arith.addi %old, %term : i32"),
        );
        for target in targets() {
            compare(&text, "9,n n 9", &auto(), &target, &cases);
        }
    }
}

fn auto() -> Script {
    Script::new(r#"import "auto";"#)
}

fn targets() -> Vec<Target> {
    let haswell = cfg!(target_arch = "x86_64").then(|| Target::new(None, Some("haswell"), None));
    haswell.map(Result::unwrap).into_iter().chain([Target::host()]).collect()
}

fn own_scripts(target: &Target) {
    for (kernel, shapes) in KERNELS.iter().filter(|kernel| kernel.0.starts_with("kernels/")) {
        sweep(kernel, shapes, &format!("scripts/{kernel}.rhai"), target);
    }
}

/// The length of each letter of a kernel's shapes.
type Extents = Vec<(char, i64)>;

fn payload(kernel: &str) -> String {
    std::fs::read_to_string(project(&format!("benches/race/{kernel}/payload.mlir"))).unwrap()
}

fn sweep(kernel: &str, shapes: &str, script: &str, target: &Target) {
    let script = Script::load(project(script)).unwrap();
    compare(&payload(kernel), shapes, &script, target, &each_extent(shapes));
}

/// Each letter at every small length and the [`LONG`] ones, with the other letters small.
fn each_extent(shapes: &str) -> Vec<Extents> {
    let mut letters: Vec<char> = shapes.chars().filter(char::is_ascii_lowercase).collect();
    letters.sort_unstable();
    letters.dedup();
    let rng = &mut Rng::with_seed(1);
    // The interpreter's time grows with the product of the extents that are not being swept.
    let most = [0, 0, 9, 7, 2][letters.len()];
    let swept = letters.iter().flat_map(|&letter| (0..=70).chain(LONG).map(move |n| (letter, n)));
    let with_others = |(swept, extent): (char, i64)| {
        let mut other = || rng.i64(1..=if extent > 130 { 2 } else { most });
        letters.iter().map(|&it| (it, if it == swept { extent } else { other() })).collect()
    };
    swept.map(with_others).collect()
}

fn compare(payload: &str, shapes: &str, script: &Script, target: &Target, cases: &[Extents]) {
    let mut target = target.clone();
    // With so small a cache, every long row is written with streaming stores.
    target.caches.l3 = 1024;
    let module = Module::parse(payload).unwrap().with_target(target);
    module.run(script).unwrap();
    let scheduled = String::from_utf8(module.emit(Emit::Mlir).unwrap()).unwrap();
    assert!(scheduled.contains("vector.") && !scheduled.contains("linalg."), "{scheduled}");
    // SAFETY: the shapes agree and the keys are in range. A stray access meets a guard page.
    let native = unsafe { module.compile_unchecked("kernel") }.unwrap();
    let reference = Module::parse(payload).unwrap().interpret("kernel").unwrap();
    for extents in cases {
        let [expected, found] = [&reference, &native].map(|engine| answer(engine, shapes, extents));
        let scale = expected.iter().fold(1.0, |most: f64, value| most.max(value.abs()));
        let margin = if payload.contains("f32") { 2e-5 * scale } else { 0.0 };
        let agree = expected.iter().zip(&found).all(|(x, y)| (x - y).abs() <= margin);
        assert!(agree && expected.len() == found.len(), "at {extents:?}:\n{payload}\n{scheduled}");
    }
}

/// The numbers in the result of a call, or in its memrefs after it.
fn answer(kernel: &Kernel, shapes: &str, extents: &[(char, i64)]) -> Vec<f64> {
    let term = |text: &str| {
        let named = || extents.iter().find(|extent| text.starts_with(extent.0)).unwrap().1;
        text.parse().unwrap_or_else(|_| named())
    };
    let rng = &mut Rng::with_seed(2);
    let argument = |(shape, ty): (&str, &Type)| {
        let shape: Vec<i64> =
            shape.split(',').map(|size| size.split('+').map(term).sum()).collect();
        let mut array = Array::zeroed(&shape, ty.element()).unwrap();
        for at in 0..array.scalar_count() {
            let bits = match ty.element().bits() {
                // A `bf16` is the upper half of an `f32`.
                Some(bits) if ty.element().is_float() => {
                    (4.0 * rng.f32() - 2.0).to_bits() >> (32 - bits)
                }
                Some(bits @ (8 | 16)) => rng.u32(..1 << bits),
                _ => rng.u32(..5),
            };
            array.set(at, bits.into());
        }
        Datum::Array(array.guarded().unwrap())
    };
    let mut arguments: Vec<Datum> = shapes.split(' ').zip(kernel.inputs()).map(argument).collect();
    let results = kernel.run(&mut arguments).unwrap();
    let numbers = |datum: &Datum| {
        let is_float = datum.scalar_type().is_float();
        let number = |bits| {
            if is_float { f32::from_bits(bits as u32).into() } else { f64::from(bits as i32) }
        };
        datum.scalars().map(number).collect::<Vec<f64>>()
    };
    if results.is_empty() { &arguments } else { &results }.iter().flat_map(numbers).collect()
}

/// Elements with no width, or less than a byte of it, must not upset the planner's sums.
#[test]
fn products_of_any_element() {
    let structured = "func.func @f(%a: tensor<?x?xT>, %b: tensor<?x?xT>, %c: tensor<?x?xT>) -> tensor<?x?xT> {
        %r = linalg.matmul ins(%a, %b : tensor<?x?xT>, tensor<?x?xT>) outs(%c : tensor<?x?xT>) -> tensor<?x?xT>
        return %r : tensor<?x?xT>
    }";
    let nest = "func.func @f(%a: memref<9x9xT> {llvm.noalias}, %c: memref<9x9xT> {llvm.noalias}) {
        affine.for %i = 0 to 9 { affine.for %j = 0 to 9 { affine.for %k = 0 to 9 {
          %x = affine.load %a[%k, %j] : memref<9x9xT>
          %old = affine.load %c[%i, %j] : memref<9x9xT>
          %sum = ADD %old, %x : T
          affine.store %sum, %c[%i, %j] : memref<9x9xT>
        } } }
        return
    }";
    for (text, element, add) in [
        (structured, "i1", ""),
        (structured, "i4", ""),
        (structured, "complex<f32>", ""),
        (nest, "i4", "arith.addi"),
        (nest, "complex<f32>", "complex.add"),
        (nest, "vector<4xf32>", "arith.addf"),
    ] {
        let module = Module::parse(&text.replace("ADD", add).replace('T', element)).unwrap();
        module.run(&auto().check(true)).unwrap_or_else(|error| panic!("{element}: {error}"));
    }
}
