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

fn own_scripts(target: &Target) {
    for (kernel, shapes) in KERNELS.iter().filter(|kernel| kernel.0.starts_with("kernels/")) {
        sweep(kernel, shapes, &format!("scripts/{kernel}.rhai"), target);
    }
}

fn sweep(kernel: &str, shapes: &str, script: &str, target: &Target) {
    let load = || Module::load(project(&format!("benches/race/{kernel}/payload.mlir"))).unwrap();
    let mut target = target.clone();
    // With so small a cache, every long row is written with streaming stores.
    target.caches.l3 = 1024;
    let module = load().with_target(target);
    module.run(&Script::load(project(script)).unwrap()).unwrap();
    let scheduled = String::from_utf8(module.emit(Emit::Mlir).unwrap()).unwrap();
    assert!(
        scheduled.contains("vector.") && !scheduled.contains("linalg."),
        "{script}:\n{scheduled}"
    );
    // SAFETY: the shapes agree and the keys are in range. A stray access meets a guard page.
    let native = unsafe { module.compile_unchecked("kernel") }.unwrap();
    let reference = load().interpret("kernel").unwrap();

    let mut letters: Vec<char> = shapes.chars().filter(char::is_ascii_lowercase).collect();
    letters.sort_unstable();
    letters.dedup();
    let rng = &mut Rng::with_seed(1);
    // The interpreter's time grows with the product of the extents that are not being swept.
    let most = [0, 0, 9, 7, 2][letters.len()];
    for (&swept, extent) in
        letters.iter().flat_map(|letter| (0..=70).chain(LONG).map(move |n| (letter, n)))
    {
        let other = |rng: &mut Rng| rng.i64(1..=if extent > 130 { 2 } else { most });
        let extents: Vec<_> = letters
            .iter()
            .map(|&letter| (letter, if letter == swept { extent } else { other(rng) }))
            .collect();
        let [expected, found] =
            [&reference, &native].map(|engine| answer(engine, shapes, &extents));
        let scale = expected.iter().fold(1.0, |most: f64, value| most.max(value.abs()));
        let agree = expected.iter().zip(&found).all(|(x, y)| (x - y).abs() <= 2e-5 * scale);
        assert!(agree && expected.len() == found.len(), "{kernel} under {script} at {extents:?}");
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
                _ if ty.element().is_float() => (4.0 * rng.f32() - 2.0).to_bits(),
                Some(8) => rng.u32(..256),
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
