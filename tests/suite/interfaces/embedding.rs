//! The Rust API.

use std::cell::RefCell;
use std::rc::Rc;

use lanecraft::ndarray::{Array2, array, s};
use lanecraft::{
    Argument, Datum, Error, FileAccess, Kernel, Limits, Module, Output, Returned, Script, Source,
    Target, Type,
};

use super::{AXPY, MATMUL, Scratch};
use crate::support::project;

fn load(path: &str) -> Module {
    Module::load(project(path)).unwrap()
}

fn on_both_engines(module: &Module, name: &str) -> [Kernel; 2] {
    [module.compile(name).unwrap(), module.interpret(name).unwrap()]
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T, Error>, message: &str) {
    let error = outcome.err().expect("a refusal");
    assert!(error.message().contains(message), "{error}");
}

#[test]
fn a_destination_is_computed_in_place_whatever_its_layout() {
    let module = load(MATMUL);
    module.run(&Script::load(project("examples/scripts/matmul.rhai")).unwrap()).unwrap();
    let matmul = module.compile("matmul").unwrap();
    let a = array![[1.0f32, 2.0, 3.0], [4.0, 5.0, 6.0]];
    let mut wide = Array2::<f32>::ones((2, 4));
    let results = matmul.call([a.view().into(), a.t().into(), wide.slice_mut(s![.., ..;2]).into()]);
    assert!(matches!(results.unwrap()[..], [Returned::InArgument(2)]));
    assert_eq!(wide, array![[15.0, 1.0, 33.0, 1.0], [33.0, 1.0, 78.0, 1.0]]);
}

#[test]
fn a_result_reaches_its_destination_even_if_it_was_not_computed_there() {
    let module = Module::parse(
        "func.func @f(%x: tensor<2x2xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>) {
           %t = linalg.transpose ins(%x : tensor<2x2xi32>) outs(%x : tensor<2x2xi32>) permutation = [1, 0]
           return %t, %x : tensor<2x2xi32>, tensor<2x2xi32>
         }",
    );
    for transpose in on_both_engines(&module.unwrap(), "f") {
        let mut x = array![[1, 2], [3, 4]];
        let results = transpose.call([x.view_mut().into()]).unwrap();
        let [Returned::InArgument(0), Returned::New(old)] = &results[..] else { panic!() };
        assert_eq!(old.view::<i32>().unwrap(), array![[1, 2], [3, 4]].into_dyn());
        assert_eq!(x, array![[1, 3], [2, 4]]);
    }
}

#[test]
fn a_shared_view_is_never_written() {
    for axpy in on_both_engines(&load(AXPY), "axpy") {
        let data = [1.0f32, 2.0];
        let results = axpy.call([2.0f32.into(), data[..].into(), data[..].into()]).unwrap();
        let [Returned::New(sum)] = &results[..] else { panic!("the result must be a copy") };
        assert_eq!(
            (sum.view::<f32>().unwrap().as_slice().unwrap(), data),
            (&[3.0, 6.0][..], [1.0, 2.0])
        );
    }
    let module = Module::parse(
        "func.func @f(%m: memref<?xi32>, %v: i32) { linalg.fill ins(%v : i32) outs(%m : memref<?xi32>) return }",
    );
    let fill = module.unwrap().compile("f").unwrap();
    assert_refused(fill.call([[0i32][..].into(), 1i32.into()]), "must be mutable");
}

#[test]
fn a_bound_call_runs_again_on_what_its_buffers_hold() {
    for matmul in on_both_engines(&load(MATMUL), "matmul") {
        let (mut a, b) = (array![[1.0f32, 2.0]], array![[3.0f32], [4.0]]);
        let mut c = Array2::<f32>::zeros((1, 1));
        let mut call =
            matmul.bind([a.view_mut().into(), b.view().into(), c.view_mut().into()]).unwrap();
        for (first, total) in [(1.0, 11.0), (2.0, 25.0), (0.0, 33.0)] {
            call.elements_mut::<f32>(0).unwrap()[0] = first;
            assert!(matches!(call.run().unwrap(), [Returned::InArgument(2)]));
            assert_eq!(call.elements::<f32>(2), Some(&[total][..]));
        }
        assert!(call.elements_mut::<f32>(1).is_none());
        drop(call);
        assert_eq!(c, array![[33.0]]);

        let (square, mut out) = (Array2::<f32>::eye(2), Array2::<f32>::eye(2));
        let turned = [square.t().into(), square.view().into(), out.view_mut().into()];
        assert_refused(matmul.bind(turned), "it is not row-major");
        let ragged = [b.view().into(), square.view().into(), out.view_mut().into()];
        assert_refused(matmul.bind(ragged), "the sizes disagree");
    }
}

#[test]
fn a_memref_is_updated_in_the_memory_of_the_host() {
    let module = Module::parse(
        "func.func @f(%m: memref<?xi32>, %v: i32) { linalg.fill ins(%v : i32) outs(%m : memref<?xi32>) return }",
    );
    for fill in on_both_engines(&module.unwrap(), "f") {
        let mut data = [0i32; 3];
        fill.call([(&mut data[..]).into(), 7i32.into()]).unwrap();
        assert_eq!(data, [7; 3]);
    }
}

#[test]
fn an_unranked_argument_may_have_too_few_dims() {
    let module = Module::parse(
        "func.func @f(%x: tensor<*xf32>, %y: tensor<?x?xf32>) -> tensor<?x?xf32> {
           %m = tensor.cast %x : tensor<*xf32> to tensor<?x?xf32>
           %r = linalg.abs ins(%m : tensor<?x?xf32>) outs(%y : tensor<?x?xf32>) -> tensor<?x?xf32>
           return %r : tensor<?x?xf32>
         }",
    );
    for abs in on_both_engines(&module.unwrap(), "f") {
        assert!(abs.run(&mut abs.arguments(&["2x2xf32", "2x2xf32"], 0).unwrap()).is_ok());
        assert!(abs.run(&mut abs.arguments(&["2xf32", "2x2xf32"], 0).unwrap()).is_err());
    }
}

#[test]
fn a_target_that_no_machine_has_is_refused() {
    for (target, message) in [
        (Target { vscale: 0, ..Target::host() }, "vscale"),
        (Target { threads: Some(1 << 20), ..Target::host() }, "threads"),
        (Target { vector_bits: 0, ..Target::host() }, "of 0 bits"),
        (Target { cpu: "abacus", ..Target::host() }, "unknown CPU"),
    ] {
        let module = load(AXPY).with_target(target);
        assert_refused(module.run(&Script::load("auto").unwrap()), message);
        assert_refused(module.compile("axpy"), message);
        assert_refused(module.emit(lanecraft::Emit::Asm), message);
    }
}

#[test]
fn bad_calls_are_errors() {
    for axpy in on_both_engines(&load(AXPY), "axpy") {
        let (x, mut y) = ([0.0f32; 3], [0.0f32; 4]);
        assert_refused(axpy.call([1.0f32.into()]), "takes 3 arguments");
        assert_refused(axpy.call([1.0f64.into(), x[..].into(), x[..].into()]), "f64");
        assert_refused(
            axpy.call([1.0f32.into(), x[..].into(), array![[0.0f32]].view().into()]),
            "rank 2",
        );
        assert_refused(
            axpy.call([1.0f32.into(), x[..].into(), (&mut y[..]).into()]),
            "sizes disagree",
        );
        let data = y.as_mut_ptr();
        // SAFETY: both lie in `y`, and the call is refused before either is used.
        let [low, high] = [0, 1].map(|start| unsafe {
            Argument::from_raw(Type::F32, &[3], data.add(start).cast(), start == 1)
        });
        assert_refused(axpy.call([1.0f32.into(), low, high]), "overlaps argument 2");
    }
}

#[test]
fn a_window_must_fit_its_input() {
    let module = Module::load(project("tests/golden/script/conv.mlir")).unwrap();
    let conv = module.compile("conv").unwrap();
    let call =
        |input: &str| conv.run(&mut conv.arguments(&[input, "2x3x8xf32", "1x4x8xf32"], 0).unwrap());
    assert!(call("1x8x3xf32").is_ok());
    assert_refused(call("1x7x3xf32"), "dim 1 of argument 1 (7) to be at least 8");
}

#[test]
fn a_window_that_a_schedule_copies_must_fit_even_if_nothing_is_computed() {
    let ty = "tensor<?xf32>";
    let module = Module::parse(&format!(
        "func.func @f(%x: {ty}, %taps: {ty}, %out: {ty}) -> {ty} {{
           %r = linalg.conv_1d ins(%x, %taps : {ty}, {ty}) outs(%out : {ty}) -> {ty}
           return %r : {ty}
         }}"
    ))
    .unwrap();
    let call = || {
        let conv = module.compile("f")?;
        conv.run(&mut conv.arguments(&["2xf32", "0xf32", "40xf32"], 0)?)
    };
    assert!(call().is_ok());
    module
        .run(&Script::new(r#"payload.match_op("linalg.conv_1d").tile([4]).op.promote(0);"#))
        .unwrap();
    assert_refused(call(), "to be at least 39");
}

#[test]
fn a_data_dependent_access_is_checked() {
    let module = Module::parse(
        "func.func @at(%table: tensor<?xf32>, %i: index) -> f32 {
           %entry = tensor.extract %table[%i] : tensor<?xf32>
           vector.print %entry : f32
           return %entry : f32
         }",
    );
    for at in on_both_engines(&module.unwrap(), "at") {
        let (output, table) = (Output::capture(), [5.0f32, 6.0]);
        let at = at.with_output(output.clone());
        let results = at.call([table[..].into(), 1usize.into()]).unwrap();
        assert!(matches!(&results[..], [Returned::New(entry)] if entry.number() == Some(6.0f32)));
        assert_eq!(output.take(), "6\n");
        assert!(at.call([table[..].into(), (1usize << 40).into()]).is_err());
    }
}

#[test]
fn a_kernel_outlives_its_module_and_serves_several_threads() {
    let axpy = load(AXPY).compile("axpy").unwrap();
    std::thread::scope(|threads| {
        for scale in [1.0f32, 2.0, 3.0] {
            let axpy = &axpy;
            threads.spawn(move || {
                let mut y = [1.0f32; 40];
                axpy.call([scale.into(), [2.0f32; 40][..].into(), (&mut y[..]).into()]).unwrap();
                assert_eq!(y, [2.0 * scale + 1.0; 40]);
            });
        }
    });
}

#[test]
fn limits_hold_against_try_and_attempt() {
    let small =
        Limits { steps: 5000, depth: 20, items: 100, string_bytes: 100, ..Limits::default() };
    let run = |text: &str| {
        let script =
            Script::new(&format!("fn f() {{ f() }} try {{ attempt(|| {{ {text} }}) }} catch {{}}"));
        load(MATMUL).run(&script.limits(small.clone()))
    };
    assert_refused(run("loop {}"), "5000 steps");
    assert_refused(run("f()"), "20 deep");
    assert_refused(run("let a = [1]; loop { a += a; }"), "too large");
    assert_refused(run("let s = \"x\"; loop { s += s; }"), "too large");
    let growing = Script::new("loop { payload.match_op(\"linalg.matmul\").tile([1]); }");
    assert_refused(
        load(MATMUL).run(&growing.limits(Limits { ops: 200, ..small })),
        "limit of 200 ops",
    );
    assert_refused(load(MATMUL).run(&Script::new("sleep(100)")), "cannot sleep");
}

#[test]
fn file_access_stays_inside_its_directory() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("inside")).unwrap();
    let outside = scratch.file("outside.rhai", "");
    scratch.file("inside/library.rhai", "");
    std::os::unix::fs::symlink(&outside, scratch.path("inside/link.rhai")).unwrap();
    let run = |text: &str, files: FileAccess| {
        let script = Script::load(scratch.file("inside/main.rhai", text)).unwrap();
        load(MATMUL).run(&script.limits(Limits { files, ..Limits::default() }))
    };
    let inside = || FileAccess::Under(scratch.path("inside").into());
    run("import \"library\";", inside()).unwrap();
    for text in ["import \"../outside\";", "import \"link\";", &format!("load({outside:?});")] {
        assert_refused(run(text, inside()), "may not read");
    }
    assert_refused(run("import \"library\";", FileAccess::Denied), "may not read");
}

#[test]
fn a_host_verb_that_fails_changes_nothing() {
    let (module, lines) = (load(MATMUL), Rc::new(RefCell::new(vec![])));
    let (before, sink) = (module.to_string(), lines.clone());
    let script = Script::new(
        "try { payload.match_op(\"linalg.matmul\").half([4]) } catch (e) { print(e.message) }",
    )
    .verb("half", |ops, args| ops.apply("tile", args.to_vec()).and(Err(Error::new("no"))))
    .on_print(move |line| sink.borrow_mut().push(line.to_owned()));
    module.run(&script).unwrap();
    assert_eq!((module.to_string(), lines.take()), (before, vec!["no".to_owned()]));
}

#[test]
fn a_verb_on_many_functions_does_to_each_what_it_does_to_one() {
    let function = |name: usize| {
        super::read(project("tests/golden/script/conv.mlir")).replace("@conv", &format!("@f{name}"))
    };
    let steps = "let tiled = all.match_op(\"linalg.conv*\").tile([0, 4]); all.match_op(\"linalg.fill\").fuse_into(tiled.loops[0]);";
    let [together, apart] = [
        format!("let all = payload; {steps}"),
        format!("for all in payload.functions {{ {steps} }}"),
    ]
    .map(|text| {
        let module = Module::parse(&(0..20).map(function).collect::<String>()).unwrap();
        module.run(&Script::new(&text)).unwrap();
        module.to_string()
    });
    assert_eq!(together.matches("scf.for").count(), 20);
    assert_eq!(together, apart);
}

#[test]
fn a_payload_cannot_free_or_outlive_the_memory_of_its_host() {
    let module = Module::parse(
        "func.func @free(%m: memref<2xi32>) { memref.dealloc %m : memref<2xi32> return }
         func.func @local() -> memref<2xi32> {
           %m = memref.alloca() : memref<2xi32>
           return %m : memref<2xi32>
         }
         func.func @freed() -> memref<2xi32> {
           %m = memref.alloc() : memref<2xi32>
           memref.dealloc %m : memref<2xi32>
           return %m : memref<2xi32>
         }",
    )
    .unwrap();
    for free in on_both_engines(&module, "free") {
        assert_refused(free.call([(&mut [0i32; 2][..]).into()]), "not from `memref.alloc`");
        let forged = Datum::Scalar(0x1000, free.inputs()[0]);
        assert_refused(free.call([forged.into()]), "got a number");
    }
    assert_refused(module.compile("local").unwrap().call([]), "its own stack frame");
    assert_refused(module.compile("freed").unwrap().call([]), "after it is freed");
}

#[test]
fn only_steps_that_keep_calls_safe_go_without_checks() {
    let call = |script: Script| {
        let module = Module::parse(
            "func.func @f(%x: tensor<?xf32>, %y: tensor<?xf32>, %other: tensor<?xf32>) -> tensor<?xf32> {
               %r = linalg.abs ins(%x : tensor<?xf32>) outs(%y : tensor<?xf32>) -> tensor<?xf32>
               return %r : tensor<?xf32>
             }",
        )?;
        module.run(&script)?;
        let (long, short) = (|| [1.0f32; 64].as_slice().into(), [1.0f32].as_slice().into());
        module.compile("f")?.call([long(), long(), short])
    };
    assert!(call(Script::new(r#"payload.match_op("linalg.abs").tile([4]);"#)).is_ok());
    let reorder = "payload.functions.reorder_signature([2, 1, 0], [0]);";
    assert_refused(call(Script::new(reorder)), "sizes disagree");
    let past_the_end = r#"
        payload.match_op("linalg.abs").tile([5]);
        payload.rewrite("affine.min", |size, b| b.create("arith.constant", [], ["index"], #{value: "5 : index"}));"#;
    assert_refused(call(Script::new(past_the_end)), "outside its buffer");
}

#[test]
fn a_worker_id_from_the_payload_is_not_trusted() {
    let module = Module::parse(
        "func.func @f(%x: memref<64xf32>, %one: f32, %id: index) {
           linalg.fill ins(%one : f32) outs(%x : memref<64xf32>)
           return
         }",
    )
    .unwrap();
    let script = r#"payload.match_op("linalg.fill").masked_vectorize([64]);
        payload.match_op("vector.broadcast").distribute([4], [payload.functions.arguments[2]]);"#;
    module.run(&Script::new(script)).unwrap();
    let (fill, mut x) = (module.compile("f").unwrap(), [0.0f32; 64]);
    let mut call = |id: usize| fill.call([(&mut x[..]).into(), 1.0f32.into(), id.into()]);
    assert!(call(3).is_ok());
    assert_refused(call(4), "outside its buffer");
}

fn upstream(steps: &str) -> Script {
    let text = format!(
        "module attributes {{transform.with_named_sequence}} {{
           transform.named_sequence @__transform_main(%h0: !transform.any_op) {{
             {steps}
             transform.yield
           }}
         }}"
    );
    Script::from_source(Source::new("schedule.mlir", text))
}

#[test]
fn limits_hold_against_an_upstream_schedule() {
    let double = |at: usize| {
        format!("%h{} = transform.merge_handles %h{at}, %h{at} : !transform.any_op\n", at + 1)
    };
    let doubling: String = (0..13).map(double).collect();
    let few = Limits { steps: 10, ..Limits::default() };
    assert_refused(load(MATMUL).run(&upstream(&doubling).limits(few)), "limit of 10 steps");
    let square = "%all = transform.replicate num(%h13) %h13 : !transform.any_op, !transform.any_op";
    assert_refused(load(MATMUL).run(&upstream(&(doubling + square))), "a handle of more than");
}

#[test]
fn the_text_of_a_schedule_stays_text_in_its_script() {
    let schedule = upstream(
        r#"%h1 = transform.apply_registered_pass "a\0Athrow 1; //-to-llvm" to %h0
             : (!transform.any_op) -> !transform.any_op
           %op = transform.structured.match ops{["linalg.matmul"]} in %h1
             : (!transform.any_op) -> !transform.any_op
           %f, %call = transform.loop.outline %op {func_name = "\01\22`"}
             : (!transform.any_op) -> (!transform.any_op, !transform.any_op)"#,
    );
    let module = load(MATMUL);
    module.run(&Script::new(&schedule.to_rhai().unwrap())).unwrap();
    assert!(module.root().match_function("\x01\"`").is_ok());
}
