//! The C interface, the header, and data going in and out of the JIT.

use std::process::Command;

use lanecraft::codegen::{Artifact, Function, Jit, emit};
use lanecraft::runtime::{Array, Datum};
use lanecraft::target::Target;

use super::{call, jit, parse};
use crate::support::{project, run};

#[test]
fn c_and_cpp_programs_call_a_library_through_its_header() {
    let source = |name| project(&format!("tests/codegen/interface.{name}"));
    let module = parse(&std::fs::read_to_string(source("mlir")).unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (name, artifact) in [("interface.h", Artifact::Header), ("interface.o", Artifact::Object)] {
        std::fs::write(folder.path().join(name), emit(&module, &Target::host(), artifact).unwrap())
            .unwrap();
    }
    for (compiler, language) in [("cc", "-xc"), ("c++", "-xc++")] {
        let mut build = Command::new(compiler);
        build.args(["-Wall", "-Werror", "-I.", "interface.o", language]).arg(source("c"));
        run(build.current_dir(&folder), "").succeeds();
        assert_eq!(
            run(&mut Command::new(folder.path().join("a.out")), "").succeeds(),
            "all agree\n"
        );
    }
}

#[test]
fn a_large_module_is_compiled_in_parts_and_alike_each_time() {
    let function = |number| {
        let sums: String =
            (0..100).map(|at| format!("%x{} = arith.addi %x{at}, %step : i64\n", at + 1)).collect();
        format!(
            "func.func @f{number}(%x0: i64) -> i64 {{
               %step = func.call @step{}() : () -> i64
               {sums} return %x100 : i64
             }}
             func.func private @step{number}() -> i64 {{
               %step = arith.constant {number} : i64
               return %step : i64
             }}",
            number / 2
        )
    };
    let (module, target) =
        (parse(&(0..50).map(function).collect::<String>()).unwrap(), Target::host());
    let code = jit(&module, &target, false).unwrap();
    for number in 0..50i64 {
        let results = call(&code, &format!("f{number}"), &mut [7i64.into()]).unwrap().0;
        assert_eq!(results, [Datum::from(7 + 100 * (number / 2))]);
    }
    for artifact in [Artifact::Object, Artifact::SharedLibrary] {
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let bytes = || emit(&module, &target, artifact).unwrap();
        assert!(bytes() == one_thread.install(bytes));
    }
}

#[test]
fn arrays_pass_in_any_layout() {
    let module = parse(
        "!spaced = memref<2x?xi32, strided<[-1, ?], offset: 5>>
         func.func @f(%from: !spaced, %to: memref<*xi32>, %mark: vector<2xi32>)
             -> (memref<?x2xi32, strided<[?, -1], offset: 5>>, vector<2xi32>) {
           %c1 = arith.constant 1 : index
           %first = vector.extract %mark[0] : i32 from vector<2xi32>
           memref.copy %from, %to : !spaced to memref<*xi32>
           memref.store %first, %from[%c1, %c1] : !spaced
           %turned = memref.transpose %from (i, j) -> (j, i) : !spaced to memref<?x2xi32, strided<[?, -1], offset: 5>>
           return %turned, %mark : memref<?x2xi32, strided<[?, -1], offset: 5>>, vector<2xi32>
         }",
    );
    let array = |shape: &[i64], elements: &[i32]| Array::from_slice(shape, elements).unwrap();
    let code = jit(&module.unwrap(), &Target::host(), true).unwrap();
    let (before, mark) = (array(&[2, 3], &[1, 2, 3, 4, 5, 6]), Datum::Vector(array(&[2], &[9, 8])));
    let mut arguments = [before.clone().into(), array(&[2, 3], &[0; 6]).into(), mark.clone()];
    let results = call(&code, "f", &mut arguments).unwrap().0;
    assert_eq!(results, [array(&[3, 2], &[1, 4, 2, 9, 3, 6]).into(), mark]);
    assert_eq!(arguments[..2], [array(&[2, 3], &[1, 2, 3, 4, 9, 6]).into(), before.into()]);
    assert!(
        call(&code, "f", &mut arguments[1..]).unwrap_err().message().contains("takes 3 arguments")
    );
}

#[test]
fn a_function_outlives_its_jit_and_runs_on_any_thread() {
    let module =
        parse("func.func @twice(%x: f64) -> f64 { %y = arith.addf %x, %x : f64 return %y : f64 }");
    let code: Jit = jit(&module.unwrap(), &Target::host(), false).unwrap();
    let twice: Function = code.function("twice").unwrap();
    drop(code);
    let apply = |x: f64| {
        let (mut x, mut y) = (x, 0.0f64);
        let slots = [(&raw mut x).cast(), (&raw mut y).cast()];
        // SAFETY: the slots hold the function's one argument and one result.
        unsafe { twice.call_raw(&slots, &lanecraft::runtime::Output::capture()).unwrap() };
        y
    };
    std::thread::scope(|scope| {
        let threads = [1.5, -4.0].map(|x| scope.spawn(move || apply(x)));
        assert_eq!(threads.map(|thread| thread.join().unwrap()), [3.0, -8.0]);
    });
}

#[test]
fn a_test_for_overlap_marks_no_input_as_written() {
    let text = "func.func @copy(%a: memref<?x?xf64>, %b: memref<?x?xf64>) {
      linalg.copy ins(%a : memref<?x?xf64>) outs(%b : memref<?x?xf64>)
      return
    }";
    let module = lanecraft::Module::parse(text).unwrap();
    module
        .run(&lanecraft::Script::new(r#"payload.match_op("linalg.copy").tile([4, 4]);"#))
        .unwrap();
    let emitted = |what| String::from_utf8(module.emit(what).unwrap()).unwrap();
    assert!(emitted(lanecraft::Emit::Mlir).contains("memref.distinct_objects"));
    let header = emitted(lanecraft::Emit::Header);
    assert!(header.contains("*arg0,") && header.contains("*arg1 /* written */"), "{header}");
}
