//! Constants: what is evaluated at compile time, and weights in libraries and under the JIT.
#![cfg(feature = "llvm")]

use std::process::Command;

use lanecraft::{Datum, Emit, Module, Script, Target};

use crate::support::{mlir_opt, run};

const MAPS: &str = "#all = affine_map<(i, j) -> (i, j)>\n";

/// A function of `body` that returns `%r`, with the constant `%w`, a `tensor<96x100x{element}>`.
fn payload(element: &str, body: &str, result: &str) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let number = |_| match element {
        "f32" => (random.f32() + 0.5).to_le_bytes().to_vec(),
        _ => vec![random.u8(..)],
    };
    let hex: String = (0..9600).flat_map(number).map(|byte| format!("{byte:02X}")).collect();
    format!(
        "{MAPS}!w = tensor<96x100x{element}>
         !r = {result}
         func.func @f() -> !r {{
           %w = arith.constant dense_resource<w> : !w
           {body}
           return %r : !r
         }}
         {{-# dialect_resources: {{ builtin: {{ w: \"0x04000000{hex}\" }} }} #-}}"
    )
}

/// `%{name}`, a 96 by 100 tensor of `to`, with `%y` computed by `body` from each `%x` of `input`.
fn map(name: &str, (input, from): (&str, &str), to: &str, body: &str) -> String {
    format!(
        "%{name}_init = tensor.empty() : tensor<96x100x{to}>
         %{name} = linalg.generic {{indexing_maps = [#all, #all], iterator_types = [\"parallel\", \"parallel\"]}}
             ins({input} : tensor<96x100x{from}>) outs(%{name}_init : tensor<96x100x{to}>) {{
           ^bb0(%x: {from}, %old: {to}): {body}
           linalg.yield %y : {to}
         }} -> tensor<96x100x{to}>\n"
    )
}

fn results(module: &Module) -> Vec<Datum> {
    // SAFETY: these payloads stay inside their buffers.
    unsafe { module.compile_unchecked("f") }.unwrap().run(&mut []).unwrap()
}

/// The linalg ops that evaluation leaves. The results must keep their bits.
fn left_of(text: &str) -> Vec<&'static str> {
    let module = Module::parse(text).unwrap();
    let before = results(&module);
    module.run(&Script::new("payload.evaluate_constants();")).unwrap();
    assert!(results(&module) == before);
    mlir_opt(&module.to_string()).unwrap();
    let ops = module.root().find_ops(&["linalg.*"]).unwrap().into_iter();
    ops.map(|op| op.name().unwrap()).filter(|&name| name != "linalg.yield").collect()
}

const TRANSPOSE: &str = "%e = tensor.empty() : !r
    %r = linalg.transpose ins(%w : !w) outs(%e : !r) permutation = [1, 0]";

#[test]
fn large_constants_are_elided_for_people() {
    let module = Module::parse(&payload("f32", TRANSPOSE, "tensor<100x96xf32>")).unwrap();
    module.run(&Script::new("payload.evaluate_constants();")).unwrap();
    let text = format!("{module:#}");
    assert!(text.contains("dense_resource<__elided__> : tensor<100x96xf32>") && text.len() < 500);
}

#[test]
fn resources_are_found_among_other_metadata() {
    let file = |blob: &str| {
        Module::parse(&format!(
            "func.func @f() -> tensor<1xi8> {{
               %w = arith.constant dense_resource<w> : tensor<1xi8> return %w : tensor<1xi8> }}
             {{-# external_resources: {{ tool: {{ \"a b\": \"0x\\\"\", on: true, none: {{}} }} }},
                 dialect_resources: {{ other: {{ w: \"no\" }}, builtin: {{ w: {blob} }} }} #-}}"
        ))
    };
    assert_eq!(results(&file("\"0x0100000007\"").unwrap())[0].to_string(), "[7]");
    for wrong in ["\"0x01000000zz\"", "\"0x01", "true", "{}"] {
        assert!(file(wrong).err().unwrap().message().contains("a resource is a hex string"));
    }
    assert!(Module::parse(&format!("{{-# {}", "a: {".repeat(100_000))).is_err());
}

#[test]
fn long_hex_strings_are_read_where_they_lie() {
    let constant = |ty: &str, digits: &str| {
        let text = format!("dense<\"0x{digits}\"> : tensor<20000x{ty}>");
        lanecraft::syntax::parse_attr(&text)
    };
    let digits: String = (0..20_000).map(|at| format!("{:02x}", at % 251)).collect();
    let (lower, upper) =
        (constant("i8", &digits).unwrap(), constant("i8", &digits.to_uppercase()).unwrap());
    let dense = lower.as_dense().unwrap();
    let decoded = lanecraft::ir::Dense::from_bytes(dense.ty, dense.stored().to_vec());
    assert!(matches!(dense.stored(), lanecraft::ir::Elements::Hex(_)));
    assert_eq!((dense.bits(1000), dense.bytes()[19_999]), (1000 % 251, (19_999 % 251) as u8));
    assert_eq!(std::collections::HashSet::from([lower.clone(), upper, decoded.into()]).len(), 1);
    assert_eq!(constant("i8", &"aBAb".repeat(10_000)).unwrap().splat_bits(), Some(0xab));
    assert_eq!(constant("i4", &digits).unwrap().as_dense().unwrap().bits(0x17), 7);
    assert!(
        constant("i16", &digits).is_err() && constant("i8", &digits.replace('f', "g")).is_err()
    );
}

#[test]
fn math_packs_and_sums_are_evaluated_to_the_same_bits() {
    let pack = map("m", ("%w", "f32"), "f32", "%t = math.tanh %x : f32 %y = math.rsqrt %t : f32")
        + "%zero = arith.constant 0.0 : f32 %e = tensor.empty() : !r
           %r = linalg.pack %m padding_value(%zero : f32) inner_dims_pos = [1] inner_tiles = [256]
               into %e : !w -> !r";
    assert_eq!(left_of(&payload("f32", &pack, "tensor<96x1x256xf32>")), [""; 0]);
    let sums = map("wide", ("%w", "i8"), "i32", "%y = arith.extsi %x : i8 to i32")
        + "%zeros = arith.constant dense<0> : !r
           %r = linalg.reduce { arith.addi } ins(%wide : tensor<96x100xi32>) outs(%zeros : !r) dimensions = [1]";
    assert_eq!(left_of(&payload("i8", &sums, "tensor<96xi32>")), [""; 0]);
}

#[test]
fn no_constant_grows_much() {
    let widened = map("n", ("%w", "i8"), "i8", "%y = arith.muli %x, %x : i8")
        + map("r", ("%n", "i8"), "f32", "%y = arith.sitofp %x : i8 to f32").as_str();
    assert_eq!(left_of(&payload("i8", &widened, "tensor<96x100xf32>")), ["linalg.generic"]);
    let nibble =
        |name, op| map(name, ("%w", "i8"), "i8", &format!("%y = arith.{op} %x, %four : i8"));
    let nibbles = format!(
        "%four = arith.constant 4 : i8 {} {} %r = tensor.concat dim(1) %low, %high : (!w, !w) -> !r",
        nibble("low", "shli"),
        nibble("high", "shrui")
    );
    assert_eq!(left_of(&payload("i8", &nibbles, "tensor<96x200xi8>")), ["linalg.generic"; 2]);
    let broadcast = "%e = tensor.empty() : !r %r = linalg.broadcast ins(%w : !w) outs(%e : !r) dimensions = [0]";
    assert_eq!(left_of(&payload("i8", broadcast, "tensor<3x96x100xi8>")), ["linalg.broadcast"]);
}

#[test]
fn what_would_fail_is_left_to_fail_at_run_time() {
    let gather = "%at = arith.index_castui %x : i8 to index %y = tensor.extract %w[%at, %at] : !w";
    let module =
        Module::parse(&payload("i8", &map("r", ("%w", "i8"), "i8", gather), "!w")).unwrap();
    module.run(&Script::new("payload.evaluate_constants();")).unwrap();
    let error = module.compile("f").unwrap().run(&mut []).unwrap_err();
    assert!(error.message().contains("outside"), "{error}");
}

#[test]
fn a_replaced_resource_goes_unless_the_step_is_undone() {
    let text = payload("f32", TRANSPOSE, "tensor<100x96xf32>");
    let arm = Target::new(None, Some("neoverse-n1"), None).unwrap();
    let module = Module::parse(&text).unwrap().with_target(arm);
    module
        .run(&Script::new("attempt(|| { payload.evaluate_constants(); throw \"no\"; });"))
        .unwrap();
    assert!(module.to_string().contains("dialect_resources"));
    module.run(&Script::new("payload.evaluate_constants();")).unwrap();
    assert!(!module.to_string().contains("resource"));
}

#[test]
fn a_value_knows_whether_it_is_constant() {
    let module = Module::parse(
        "func.func @f(%x: f32) -> (f32, f32, index, index) {
           %two = arith.constant 2.0 : f32
           %root = math.sqrt %two : f32
           %sum = arith.addf %root, %x : f32
           %scale = vector.vscale
           %twice = arith.addi %scale, %scale : index
           return %root, %sum, %scale, %twice : f32, f32, index, index
         }",
    );
    let returned = module.unwrap().root().functions().unwrap().yielded().unwrap();
    let answers: Vec<bool> = returned.iter().map(|value| value.is_constant().unwrap()).collect();
    assert_eq!(answers, [true, false, false, false]);
}

#[test]
fn two_objects_with_weights_link_into_one_program() {
    let folder = tempfile::tempdir().unwrap();
    let body = "%at = arith.constant 95 : index %i = func.call @same(%at) : (index) -> index
                %r = tensor.extract %w[%i, %i] : !w";
    let mut expected = String::new();
    for (name, element, what, file) in [
        ("f", "f32", Emit::Obj, "f.o"),
        ("g", "i8", Emit::Obj, "g.o"),
        ("h", "i8", Emit::So, "./h.so"),
    ] {
        let text = payload(element, body, element)
            + "func.func private @same(%i: index) -> index attributes {no_inline} { return %i : index }";
        let value = Module::parse(&text).unwrap().interpret("f").unwrap().run(&mut []).unwrap();
        expected += &format!("{} ", value[0].get(0));
        let module = Module::parse(&text.replace("@f(", &format!("@{name}("))).unwrap();
        std::fs::write(folder.path().join(file), module.emit(what).unwrap()).unwrap();
    }
    let main = r#"#include <stdio.h>
        float _mlir_ciface_f(void); int _mlir_ciface_g(void), _mlir_ciface_h(void);
        int main(void) {
          union { float number; unsigned bits; } f = { _mlir_ciface_f() };
          printf("%u %d %d ", f.bits, _mlir_ciface_g() & 255, _mlir_ciface_h() & 255);
        }"#;
    run(
        Command::new("cc")
            .args(["-xc", "-", "-xnone", "f.o", "g.o", "./h.so"])
            .current_dir(&folder),
        main,
    )
    .succeeds();
    assert_eq!(run(Command::new("./a.out").current_dir(&folder), "").succeeds(), expected);
}

#[test]
fn an_assertion_that_fails_stays() {
    let text = r#"func.func @f() -> f32 {
      %x = arith.constant 2.0 : f32
      %no = arith.constant false
      %unused = scf.execute_region -> f32 { cf.assert %no, "kept" scf.yield %x : f32 }
      %r = arith.addf %x, %x : f32
      return %r : f32
    }"#;
    let module = Module::parse(text).unwrap();
    module.run(&Script::new("payload.evaluate_constants();")).unwrap();
    assert!(module.to_string().contains("kept"), "{module}");
}

#[test]
fn elements_too_wide_for_a_fold_stay_apart() {
    let text = "func.func @f() -> vector<2xi256> {
      %x = arith.constant -5 : i256
      %r = vector.broadcast %x : i256 to vector<2xi256>
      return %r : vector<2xi256>
    }";
    let module = Module::parse(text).unwrap();
    module.run(&Script::new("payload.canonicalize();")).unwrap();
    assert!(module.to_string().contains("vector.broadcast"), "{module}");
}
