//! What a payload or a schedule asks of its buffers and of its C interface is followed or refused.

use std::process::Command;

use lanecraft::{Emit, Module, Output, Script};

use crate::support::run;

/// What `main` prints, in a C program that starts with `definitions` and is linked with `module`.
fn printed_by_c(module: &Module, definitions: &str, main: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, what) in [("k.h", Emit::Header), ("k.o", Emit::Obj)] {
        std::fs::write(folder.path().join(name), module.emit(what).unwrap()).unwrap();
    }
    let program =
        format!("#include <stdio.h>\n#include \"k.h\"\n{definitions}\nint main(void) {{ {main} }}");
    let mut shell = Command::new("sh");
    run(shell.args(["-c", "cc -I. k.o -xc - && ./a.out"]).current_dir(&folder), &program).succeeds()
}

/// What `@main` prints, which must be the same on both engines.
fn printed(module: &Module) -> String {
    let [first, second] = [module.interpret("main"), module.compile("main")].map(|kernel| {
        let output = Output::capture();
        kernel.unwrap().with_output(output.clone()).run(&mut []).unwrap();
        output.take()
    });
    assert_eq!(first, second);
    first
}

#[track_caller]
fn is_refused(text: &str, script: &str, reason: &str) {
    let module = Module::parse(text).unwrap();
    let script = Script::from_source(lanecraft::Source::new("schedule.mlir", script));
    let outcome = match script.source().text.is_empty() {
        true => module.emit(Emit::Obj).map(drop),
        false => module.run(&script),
    };
    let error = outcome.expect_err(reason);
    assert!(error.message().contains(reason), "{error}");
}

fn schedule(step: &str) -> String {
    format!(
        "!op = !transform.any_op
         module attributes {{transform.with_named_sequence}} {{
           transform.named_sequence @__transform_main(%m: !op) {{ {step} transform.yield }}
         }}"
    )
}

const DOUBLE: &str = "
    !t = tensor<?x?xf32>
    func.func @f(%x: !t ATTRIBUTE, %out: !t ATTRIBUTE) -> !t {
      %r = linalg.add ins(%x, %x : !t, !t) outs(%out : !t) -> !t
      return %r : !t
    }";

#[test]
fn c_passes_arguments_in_the_layout_that_was_asked_for() {
    let attribute = "{bufferization.buffer_layout = strided<[?, ?], offset: ?>}";
    let mut modules = vec![Module::parse(&DOUBLE.replace("ATTRIBUTE", attribute)).unwrap()];
    let steps = [
        "bufferization.one_shot_bufferize %m {bufferize_function_boundaries = true}",
        r#"apply_registered_pass "one-shot-bufferize" with options = {"bufferize-function-boundaries" = true} to %m"#,
    ];
    for step in steps {
        let module = Module::parse(&DOUBLE.replace("ATTRIBUTE", "")).unwrap();
        let text = schedule(&format!("%r = transform.{step} : (!op) -> !op"));
        module.run(&Script::from_source(lanecraft::Source::new("schedule.mlir", text))).unwrap();
        modules.push(module);
    }
    let main = r#"
        static const float x[] = {0, 1, 2, 3, 4, 5, 6, 7};
        float out[8] = {0};
        lanecraft_memref2d_f32 r, dense = {(float *)x, (float *)x, 4, {2, 2}, {2, 1}},
            turned = {(float *)x, (float *)x, 1, {2, 2}, {1, 3}},
            first = {out, out, 0, {2, 2}, {4, 2}}, second = {out, out, 7, {2, 2}, {-4, -2}};
        _mlir_ciface_f(&r, &turned, &first);
        _mlir_ciface_f(&r, &dense, &second);
        for (int i = 0; i < 8; i++) printf("%g ", out[i]);
        printf("%d %ld %ld", r.allocated == out, r.offset, r.strides[1]);"#;
    for module in modules {
        assert_eq!(printed_by_c(&module, "", main), "2 14 8 12 4 10 10 8 1 7 -2");
    }
}

#[test]
fn a_copied_memref_is_written_back_and_keeps_its_views() {
    let text = "
        func.func @f(%a: memref<2x3xf32> {bufferization.buffer_layout = strided<[?, ?], offset: ?>}) -> memref<3x2xf32> {
          %seven = arith.constant 7.0 : f32
          linalg.fill ins(%seven : f32) outs(%a : memref<2x3xf32>)
          %flat = memref.collapse_shape %a [[0, 1]] : memref<2x3xf32> into memref<6xf32>
          %r = memref.expand_shape %flat [[0, 1]] output_shape [3, 2] : memref<6xf32> into memref<3x2xf32>
          return %r : memref<3x2xf32>
        }";
    let main = r#"float d[8] = {0}; lanecraft_memref2d_f32 a = {d, d, 0, {2, 3}, {4, 1}}, r;
        _mlir_ciface_f(&r, &a); printf("%g %g %ld %g", d[3], d[6], r.sizes[0], r.data[5]);"#;
    assert_eq!(printed_by_c(&Module::parse(text).unwrap(), "", main), "0 7 3 7");
}

#[test]
fn narrow_results_in_a_struct_keep_their_sign() {
    let text = "func.func @f() -> (i4, i1) { %x = arith.constant -1 : i4 %y = arith.constant true return %x, %y : i4, i1 }";
    let main =
        r#"lanecraft_results_of_f r; _mlir_ciface_f(&r); printf("%d %d", r.result0, r.result1);"#;
    assert_eq!(printed_by_c(&Module::parse(text).unwrap(), "", main), "-1 1");
}

#[test]
fn calls_to_and_from_c_follow_their_attributes() {
    let module = Module::parse(
        "!t = tensor<4xi32>
         func.func private @show(i8 {llvm.zeroext}, i8 {llvm.signext}, i1 {llvm.signext})
         func.func private @bare(memref<4xi32>, i32) attributes {llvm.bareptr}
         func.func private @scribble(!t) attributes {llvm.emit_c_interface}
         func.func @f(%x: i8, %t: !t, %m: memref<4xi32>) -> (i8 {llvm.zeroext}) {
           %true = arith.constant true
           %c0 = arith.constant 0 : index
           call @show(%x, %x, %true) : (i8, i8, i1) -> ()
           %sum = arith.addi %t, %t : !t
           call @scribble(%sum) : (!t) -> ()
           %first = tensor.extract %sum[%c0] : !t
           call @bare(%m, %first) : (memref<4xi32>, i32) -> ()
           call @scribble(%t) : (!t) -> ()
           return %x : i8
         }",
    );
    let definitions = r#"
        void show(int zero, int sign, int bit) { printf("%d %d %d ", zero, sign, bit); }
        void bare(int *data, int first) { printf("%d %d ", data[3], first); }
        void _mlir_ciface_scribble(lanecraft_memref1d_i32 *t) { t->data[0] = 9; }
        int whole_register(int, void *, void *) __asm__("_mlir_ciface_f");"#;
    let main = r#"
        int a[] = {1, 2, 3, 4};
        lanecraft_memref1d_i32 t = {a, a, 0, {4}, {1}};
        int result = whole_register(-56, &t, &t);
        printf("%d %d", result, a[0]);"#;
    assert_eq!(printed_by_c(&module.unwrap(), definitions, main), "200 -56 -1 4 2 200 1");
}

#[test]
fn what_cannot_be_followed_is_refused() {
    let calling = |declaration, ty| {
        format!(
            "func.func private @g{declaration} func.func @f(%x: {ty}) {{ call @g(%x) : ({ty}) -> () return }}"
        )
    };
    let shifted = "(tensor<4xf32> {bufferization.buffer_layout = strided<[1], offset: 5>})";
    let tiled = "{bufferization.buffer_layout = affine_map<(i, j) -> (i floordiv 2, j, i mod 2)>}";
    let payloads = [
        (calling("(i32 {llvm.inreg})", "i32"), "llvm.inreg"),
        (calling("(i32) attributes {func.varargs = true}", "i32"), "func.varargs"),
        (calling("(i32) attributes {CConv = #llvm.cconv<fastcc>}", "i32"), "CConv"),
        (calling("(memref<?xi8>) attributes {llvm.bareptr}", "memref<?xi8>"), "llvm.bareptr"),
        (calling(shifted, "tensor<4xf32>"), "does not have the layout"),
        (DOUBLE.replace("ATTRIBUTE", tiled), "a stride for each dim"),
        (
            "func.func @f(%x: tensor<4xf32, #sparse_tensor.encoding<{}>>) { return }".into(),
            "sparse",
        ),
        ("memref.global @memmove : memref<4xf32> = dense<1.5>".into(), "the C library's"),
        ("func.func @f(%x: i128) { vector.print %x : i128 return }".into(), "over 64 bits"),
        ("module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>} {}".into(), "64 bits"),
    ];
    payloads.iter().for_each(|(text, reason)| is_refused(text, "", reason));
    for option in [r#""index-bitwidth" = 32"#, r#""use-bare-ptr-memref-call-conv" = true"#] {
        let pass = format!(r#""convert-func-to-llvm" with options = {{{option}}}"#);
        let step = format!("%r = transform.apply_registered_pass {pass} to %m : (!op) -> !op");
        is_refused("", &schedule(&step), "is not supported with");
    }
}

#[test]
fn a_tensor_materializes_in_the_memref_behind_its_destination() {
    let write = "bufferization.materialize_in_destination %x in %dest : (!half, !half) -> !half";
    let slice =
        |whole, at| format!("%dest = tensor.extract_slice {whole}[{at}] [2] [1] : !t to !half");
    let bodies = [
        (format!("{} %r = {write}", slice("%t", "1")), "( 0, 1, 2, 0 )"),
        (
            format!(
                "%all = scf.for %i = %c0 to %c4 step %c2 iter_args(%now = %t) -> !t {{
                   {} %r = {write}
                   %next = tensor.insert_slice %r into %now[%i] [2] [1] : !half into !t
                   scf.yield %next : !t
                 }}",
                slice("%now", "%i")
            ),
            "( 1, 2, 1, 2 )",
        ),
    ];
    for (body, expected) in bodies {
        let text = format!(
            "!t = tensor<4xi32>
             !half = tensor<2xi32>
             memref.global \"private\" @zeros : memref<4xi32> = dense<0>
             func.func @main() {{
               %c0 = arith.constant 0 : index
               %c2 = arith.constant 2 : index
               %c4 = arith.constant 4 : index
               %x = arith.constant dense<[1, 2]> : !half
               %m = memref.get_global @zeros : memref<4xi32>
               %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to !t
               {body}
               %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
               vector.print %v : vector<4xi32>
               %old = tensor.extract %t[%c2] : !t
               vector.print %old : i32
               return
             }}"
        );
        let module = Module::parse(&text).unwrap();
        assert_eq!(Module::parse(&module.to_string()).unwrap().to_string(), module.to_string());
        module.run(&Script::new("payload.canonicalize();")).unwrap();
        assert_eq!(printed(&module), format!("{expected}\n0\n"));
    }
}

#[test]
fn a_tensor_materializes_in_an_argument_even_if_it_is_not_returned() {
    let module = Module::parse(
        "!t = tensor<2xi32>
         func.func @f(%out: !t) {
           %x = arith.constant dense<[5, 6]> : !t
           %r = bufferization.materialize_in_destination %x in %out : (!t, !t) -> !t
           return
         }",
    );
    let main = r#"
        int a[2];
        _mlir_ciface_f(&(lanecraft_memref1d_i32){a, a, 0, {2}, {1}});
        printf("%d", a[1]);"#;
    assert_eq!(printed_by_c(&module.unwrap(), "", main), "6");
}
