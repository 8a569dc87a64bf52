//! What LLVM's passes may and may not do to scheduled code and to scalar nests.

use std::process::Command;

use lanecraft::{Array, Datum, Emit, Module, Script, Target};

use crate::support::run;

fn llvm(text: &str, script: &str) -> String {
    let target = Target::new(None, Some("x86-64-v4"), None).unwrap();
    let module = Module::parse(text).unwrap().with_target(target);
    module.run(&Script::new(script)).unwrap();
    String::from_utf8(module.emit(Emit::Llvm).unwrap()).unwrap()
}

/// Asserts that unchecked native code agrees with the interpreter, bit for bit.
#[track_caller]
fn runs_as_interpreted(text: &str, arguments: &[Datum]) {
    let module = Module::parse(text).unwrap();
    // SAFETY: the interpreter has run the same arguments first.
    let kernels = [module.interpret("f"), unsafe { module.compile_unchecked("f") }];
    let [expected, found] = kernels.map(|kernel| {
        let mut arguments = arguments.to_vec();
        (kernel.unwrap().run(&mut arguments).unwrap(), arguments)
    });
    assert_eq!(found, expected);
}

fn numbers(count: i32) -> Datum {
    let elements: Vec<i32> = (0..count).map(|at| at * 7 % 11 - 3).collect();
    Array::from_slice(&[count.into()], &elements).unwrap().into()
}

/// `@f` with `body` in a loop over the elements of `%a`.
fn each_element(parameters: &str, element: &str, body: &str) -> String {
    format!(
        "func.func @f({parameters}) -> {element} {{
           %c0 = arith.constant 0 : index
           %c1 = arith.constant 1 : index
           %zero = arith.constant {} : {element}
           %n = memref.dim %a, %c0 : memref<?x{element}>
           %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> {element} {{
             %x = memref.load %a[%i] : memref<?x{element}>
             {body}
           }}
           return %r : {element}
         }}",
        if element.starts_with('f') { "0.0" } else { "0" }
    )
}

#[test]
fn a_masked_read_stays_ahead_of_a_store_under_any_pipeline() {
    let reads = [
        "vector.maskedload %a[%c0], %m, %zero : memref<?xi32>, !mask, !row into !row",
        "vector.expandload %a[%c0], %m, %zero : memref<?xi32>, !mask, !row into !row",
        "vector.gather %a[%c0] [%x], %m, %zero : memref<?xi32>, !row, !mask, !row into !row",
    ];
    for read in reads {
        let text = format!(
            "!row = vector<16xi32>
             !mask = vector<16xi1>
             func.func @f(%a: memref<?xi32>, %b: memref<16xi32>) {{
               %c0 = arith.constant 0 : index
               %zero = arith.constant dense<0> : !row
               %x = vector.load %b[%c0] : memref<16xi32>, !row
               %m = arith.cmpi sgt, %x, %zero : !row
               %old = {read}
               vector.store %zero, %a[%c0] : memref<?xi32>, !row
               %new = arith.select %m, %old, %x : !mask, !row
               vector.store %new, %b[%c0] : memref<16xi32>, !row
               return
             }}"
        );
        runs_as_interpreted(&text, &[numbers(16), numbers(16)]);
        let mut opt = Command::new("/usr/lib/llvm-22/bin/opt");
        let optimized = run(opt.args(["-S", "-O3"]), &llvm(&text, "")).succeeds();
        let place = |what| optimized.find(what).unwrap();
        assert!(place("@llvm.masked.") < place("store <16 x i32> zeroinitializer"), "{optimized}");
    }
}

#[test]
fn so_does_one_that_the_loop_vectorizer_makes() {
    let text = each_element(
        "%a: memref<?xi32> {llvm.noalias}, %b: memref<?xi32> {llvm.noalias}",
        "i32",
        "%is = arith.cmpi sgt, %x, %zero : i32
         %y = scf.if %is -> i32 {
           %old = memref.load %b[%i] : memref<?xi32>
           memref.store %zero, %b[%i] : memref<?xi32>
           scf.yield %old : i32
         } else {
           scf.yield %x : i32
         }
         memref.store %y, %a[%i] : memref<?xi32>
         scf.yield %sum : i32",
    );
    assert!(llvm(&text, "").contains("@llvm.masked.load"));
    runs_as_interpreted(&text, &[numbers(300), numbers(300)]);
}

#[test]
fn a_scalar_sum_is_vectorized_only_if_it_may_be_reordered() {
    let sum = |flags| {
        let body = format!("%y = arith.addf %sum, %x {flags} : f32 scf.yield %y : f32");
        llvm(&each_element("%a: memref<?xf32>", "f32", &body), "")
    };
    assert!(sum("fastmath<reassoc>").contains("<16 x float>"));
    assert!(!sum("").contains(" x float>"));
}

#[test]
fn a_scalar_nest_tests_for_overlap_only_where_there_may_be_some() {
    let copy = |promise| {
        let body = "%y = math.exp %x : f32
                    memref.store %y, %b[%i] : memref<?xf32>
                    scf.yield %sum : f32";
        llvm(
            &each_element(&format!("%a: memref<?xf32>, %b: memref<?xf32> {promise}"), "f32", body),
            "",
        )
    };
    let (apart, unknown) = (copy("{llvm.noalias}"), copy(""));
    assert!(apart.contains("<16 x float>") && !apart.contains("ptrto"), "{apart}");
    assert!(unknown.contains("<16 x float>") && unknown.contains("ptrto"), "{unknown}");
}

#[test]
fn a_scalar_nest_sees_what_it_stores_through_another_view() {
    let views = [
        "%w = memref.subview %raw[0] [1200] [1] : memref<1200xi8> to memref<1200xi8>
         %b = memref.view %w[%c4][] : memref<1200xi8> to memref<299xi32>",
        "%other = memref.alloca() : memref<299xi32>
         %next = memref.view %raw[%c4][] : memref<1200xi8> to memref<299xi32>
         %b = arith.select %flag, %next, %other : memref<299xi32>",
    ];
    for view in views {
        let text = format!(
            "func.func @f(%raw: memref<1200xi8> {{llvm.noalias}}, %flag: i1) {{
               %c0 = arith.constant 0 : index
               %c4 = arith.constant 4 : index
               %one = arith.constant 1 : i32
               %a = memref.view %raw[%c0][] : memref<1200xi8> to memref<299xi32>
               {view}
               affine.for %i = 0 to 299 {{
                 %x = memref.load %a[%i] : memref<299xi32>
                 %y = arith.addi %x, %one : i32
                 memref.store %y, %b[%i] : memref<299xi32>
               }}
               return
             }}"
        );
        let raw = Array::from_slice(&[1200], &[0i8; 1200]).unwrap();
        runs_as_interpreted(&text, &[raw.into(), Datum::Scalar(1, lanecraft::Type::I1)]);
    }
}

#[test]
fn scheduled_loops_stay_as_they_are_beside_scalar_nests_and_equal_nests_are_merged() {
    let nest = |name| {
        format!(
            "affine.for %i = 0 to 4096 {{
               %x = affine.load %{name}[%i] : memref<4096xf32>
               %y = arith.{} %x, %x : f32
               affine.store %y, %{name}[%i] : memref<4096xf32>
             }}",
            if name == "a" { "subf" } else { "mulf" }
        )
    };
    let text = format!(
        "!row = memref<4096xf32>
         func.func @f(%a: !row, %b: !row, %c: !row) {{ {} return }}",
        ["a", "b", "c"].map(nest).concat()
    );
    let code = llvm(&text, r#"payload.match_op("affine.for")[0].super_vectorize([4]);"#);
    assert_eq!(code.matches("fsub <4 x float>").count(), 1, "{code}");
    assert!(code.contains("fmul <16 x float>"), "{code}");
    assert_eq!(code.matches("define internal").count(), 1, "{code}");
}

#[test]
fn a_counter_does_not_step_over_the_end_of_its_type() {
    let cases = [(0, 1 << 62), (i64::MAX - 9, 4), (i64::MIN, i64::MAX), (i64::MAX - 9, 3)];
    for (start, step) in cases {
        let text = format!(
            "func.func @f(%start: i64, %end: i64) -> i64 {{
               %step = arith.constant {step} : i64
               %r = scf.for %i = %start to %end step %step iter_args(%all = %end) -> i64 : i64 {{
                 %more = arith.xori %all, %i : i64
                 scf.yield %more : i64
               }}
               return %r : i64
             }}"
        );
        runs_as_interpreted(&text, &[start.into(), i64::MAX.into()]);
    }
}

#[test]
fn auto_fuses_no_product_of_an_elementwise_nest() {
    let text = "func.func @f(%a: memref<12x12xf64> {llvm.noalias}, %b: memref<12x12xf64>) {
      affine.for %i = 0 to 12 {
        affine.for %j = 0 to 12 {
          %x = affine.load %a[%i, %j] : memref<12x12xf64>
          %y = affine.load %b[%i, %j] : memref<12x12xf64>
          %product = arith.mulf %x, %y : f64
          %sum = arith.addf %y, %product : f64
          affine.store %sum, %b[%i, %j] : memref<12x12xf64>
        }
      }
      return
    }";
    let code = llvm(text, r#"import "auto";"#);
    assert!(code.contains("fmul <") && !code.contains("contract"), "{code}");
}

#[test]
fn the_last_bytes_of_a_vector_can_fill_another() {
    for (from, to) in [(64, 64), (64, 63), (50, 40), (128, 100), (32, 64)] {
        let text = format!(
            "func.func @f(%a: memref<128xi8>) {{
               %c0 = arith.constant 0 : index
               %x = vector.load %a[%c0] : memref<128xi8>, vector<{from}xi8>
               %y = arith.addi %x, %x : vector<{from}xi8>
               %z = vector.shuffle %y, %y {:?} : vector<{from}xi8>, vector<{from}xi8>
               vector.store %z, %a[%c0] : memref<128xi8>, vector<{to}xi8>
               return
             }}",
            (0..to).map(|lane| from - 1 - (lane % 4).min(2)).collect::<Vec<i32>>()
        );
        let target = Target::new(None, Some("znver4"), None).unwrap();
        let code = Module::parse(&text).unwrap().with_target(target).emit(Emit::Asm).unwrap();
        assert!(String::from_utf8(code).unwrap().contains("vperm"), "{from} to {to}");
        let bytes: Vec<i8> = (0..=127).collect();
        runs_as_interpreted(&text, &[Array::from_slice(&[128], &bytes).unwrap().into()]);
    }
}
