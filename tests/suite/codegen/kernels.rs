//! Long functions, whose nests are compiled apart.

use lanecraft::{Array, Datum, Emit, Module, Script};

const LAYERS: usize = 12;

/// Equal layers, one a line from line 4 on. Each mixes the bits of its input, and divides by its own divisor.
fn layers() -> Module {
    let layer = |at: usize| {
        format!(
            "%d{at} = tensor.extract %divisors[%c{at}] : !row \
             %v{next} = linalg.map ins(%v{at} : !row) outs(%e : !row) (%x0: i32, %old: i32) {{ \
               {steps} %y = arith.divsi %x48, %d{at} : i32 linalg.yield %y : i32 }}\n",
            next = at + 1,
            steps = (0..48)
                .map(|n| format!(
                    "%m{n} = arith.muli %x{n}, %x0 : i32 %x{} = arith.xori %m{n}, %x{n} : i32 ",
                    n + 1
                ))
                .collect::<String>(),
        )
    };
    let constants: String =
        (0..LAYERS).map(|at| format!("%c{at} = arith.constant {at} : index ")).collect();
    let text = format!(
        "!row = tensor<?xi32>
         func.func @f(%v0: !row, %divisors: !row) -> !row {{
           {constants} %n = tensor.dim %v0, %c0 : !row %e = tensor.empty(%n) : !row
           {} return %v{LAYERS} : !row
         }}",
        (0..LAYERS).map(layer).collect::<String>()
    );
    Module::parse(&text).unwrap()
}

fn arguments(zero_at: Option<usize>) -> [Datum; 2] {
    let divisors = (0..LAYERS).map(|at| if Some(at) == zero_at { 0 } else { 2 + at as i32 % 3 });
    let array =
        |numbers: Vec<i32>| Array::from_slice(&[numbers.len() as i64], &numbers).unwrap().into();
    [array((-20..50).collect()), array(divisors.collect())]
}

#[test]
fn kernels_give_the_same_results_and_fail_at_their_own_lines() {
    let module = layers();
    assert!(
        String::from_utf8(module.emit(Emit::Lowered).unwrap())
            .unwrap()
            .contains("lanecraft.kernel")
    );
    let expected = module.interpret("f").unwrap().run(&mut arguments(None)).unwrap();
    // SAFETY: there is a divisor for each layer.
    let kernel = unsafe { module.compile_unchecked("f") }.unwrap();
    assert!(kernel.run(&mut arguments(None)).unwrap() == expected);
    let error = kernel.run(&mut arguments(Some(7))).unwrap_err();
    assert_eq!(error.labels()[0].0.line_column().0, 4 + 7, "{error}");
}

#[test]
fn equal_kernels_are_compiled_once() {
    let module = layers();
    let script = r#"payload.rewrite("arith.divsi", |op, b| b.create("arith.addi", op.operands));"#;
    module.run(&Script::new(script)).unwrap();
    let code = String::from_utf8(module.emit(Emit::Llvm).unwrap()).unwrap();
    let kernels =
        code.lines().filter(|line| line.starts_with("define") && line.contains(".kernel."));
    assert!((1..LAYERS / 2).contains(&kernels.count()));
    let expected = module.interpret("f").unwrap().run(&mut arguments(None)).unwrap();
    assert!(module.compile("f").unwrap().run(&mut arguments(None)).unwrap() == expected);
    // SAFETY: there is a divisor for each layer.
    assert!(
        unsafe { module.compile_unchecked("f") }.unwrap().run(&mut arguments(None)).unwrap()
            == expected
    );
}

#[test]
fn strided_copies_of_one_shape_are_one_kernel() {
    const PARTS: usize = 64;
    let part = |at: usize| {
        let start = at * 7 % 20;
        format!("%p{at} = tensor.extract_slice %x[0, {start}] [3, 5] [1, 1] : !x to !part\n")
    };
    let list = |item: fn(usize) -> String| (0..PARTS).map(item).collect::<Vec<_>>().join(", ");
    let module = Module::parse(&format!(
        "!x = tensor<3x25xi32> !part = tensor<3x5xi32> !all = tensor<3x{}xi32>
         func.func @f(%x: !x) -> !all {{
           {} %r = tensor.concat dim(1) {} : ({}) -> !all return %r : !all
         }}",
        5 * PARTS,
        (0..PARTS).map(part).collect::<String>(),
        list(|at| format!("%p{at}")),
        list(|_| "!part".into()),
    ))
    .unwrap();
    let code = String::from_utf8(module.emit(Emit::Llvm).unwrap()).unwrap();
    let is_kernel = |line: &&str| line.starts_with("define") && line.contains(".kernel.");
    assert_eq!(code.lines().filter(is_kernel).count(), 1);
    let input = || [Array::from_slice(&[3, 25], &Vec::from_iter(0..75i32)).unwrap().into()];
    let expected = module.interpret("f").unwrap().run(&mut input()).unwrap();
    assert!(module.compile("f").unwrap().run(&mut input()).unwrap() == expected);
}
