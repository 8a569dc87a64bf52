//! A small network of each kind, from `tests/models`, gives under `auto` what it gives with no script:
//! on this CPU, with AVX2, on two threads and on AArch64. `benches/models/small.py` writes the files.
#![cfg(feature = "llvm")]

use std::process::Command;

use lanecraft::{Array, Datum, Emit, Module, Script, Target, Type};

use crate::support::{project, run};

/// The lengths of a dynamic dim: less than any tile, and several tiles with a remainder.
const LENGTHS: [i64; 3] = [1, 7, 70];

/// The file, with random data for the resources that it names.
fn with_weights(name: &str, random: &mut fastrand::Rng) -> String {
    let text = std::fs::read_to_string(project(&format!("tests/models/{name}.mlir"))).unwrap();
    let resource = |rest: &str| {
        let (name, ty) = rest.lines().next().unwrap().split_once("> : ").unwrap();
        let ty = lanecraft::syntax::parse_type(ty).unwrap();
        // A list may be of variances, and so is positive.
        let least = if ty.rank() == 1 { 0.1 } else { -0.2 };
        let array = draw(ty.shape(), ty.element(), least, 256, random);
        format!("{name}: \"0x04000000{}\"", faster_hex::hex_string(array.bytes()))
    };
    let resources: Vec<String> = text.split("dense_resource<").skip(1).map(resource).collect();
    format!("{text}{{-# dialect_resources: {{ builtin: {{ {} }} }} #-}}", resources.join(", "))
}

/// Floats from `least` to 0.4 more, or integers below `limit`.
fn draw(
    shape: &[i64],
    element: Type,
    least: f32,
    limit: u128,
    random: &mut fastrand::Rng,
) -> Array {
    let bits = || match element.bits() {
        // `bf16` is the upper half of `f32`.
        Some(bits) if element.is_float() => {
            u128::from((least + 0.4 * random.f32()).to_bits() >> (32 - bits))
        }
        _ => random.u128(..limit),
    };
    Array::from_scalars(shape, element, std::iter::repeat_with(bits)).unwrap()
}

/// Lists of arguments, each of which ends at an unreadable page.
fn cases(inputs: &[Type], random: &mut fastrand::Rng) -> Vec<Vec<Datum>> {
    const WORDS: u128 = 50;
    let count = if inputs.iter().all(|ty| ty.has_static_shape()) { 1 } else { LENGTHS.len() };
    let case = |&length: &i64| {
        let argument = |ty: &Type| {
            let shape: Vec<i64> =
                ty.shape().iter().map(|&size| if size < 0 { length } else { size }).collect();
            draw(&shape, ty.element(), -0.2, WORDS, random).guarded().unwrap().into()
        };
        inputs.iter().map(argument).collect()
    };
    LENGTHS[..count].iter().map(case).collect()
}

fn floats(result: &Datum) -> Vec<f32> {
    result.as_array().unwrap().as_slice().unwrap().to_vec()
}

fn under_the_jit(module: &Module, cases: &mut [Vec<Datum>]) -> Vec<Vec<f32>> {
    assert!(!module.checks_each_access("main"));
    let kernel = module.compile("main").unwrap();
    cases.iter_mut().map(|case| floats(&kernel.run(case).unwrap()[0])).collect()
}

/// Through `tests/models/call.c`, which describes its input and output.
fn under_qemu(module: &Module, cases: &[Vec<Datum>], result_rank: usize) -> Vec<Vec<f32>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("model.o"), module.emit(Emit::Obj).unwrap()).unwrap();
    let mut link = Command::new("aarch64-linux-gnu-gcc");
    link.arg(project("tests/models/call.c")).args(["model.o", "-lm"]);
    run(link.current_dir(&folder), "").succeeds();
    let call = |case: &Vec<Datum>| {
        let mut input = vec![];
        for array in case.iter().map(|it| it.as_array().unwrap()) {
            let head = [array.shape().len() as i64, array.bytes().len() as i64];
            input.extend(head.iter().chain(array.shape()).flat_map(|it| it.to_le_bytes()));
            input.extend(array.bytes());
        }
        std::fs::write(folder.path().join("input"), input).unwrap();
        let mut qemu = Command::new("qemu-aarch64");
        qemu.args(["-L", "/usr/aarch64-linux-gnu", "./a.out", "input", &result_rank.to_string()]);
        run(qemu.current_dir(&folder), "")
            .succeeds()
            .lines()
            .map(|it| it.parse().unwrap())
            .collect()
    };
    cases.iter().map(call).collect()
}

/// `tolerance` is a share of the largest element of each result.
fn check(name: &str, tolerance: f32, prelude: &str, edit: impl Fn(String) -> String) {
    let random = &mut fastrand::Rng::with_seed(1);
    let module = Module::parse(&edit(with_weights(name, random))).unwrap();
    // SAFETY: the front end's program stays in bounds on such arguments.
    let plain = unsafe { module.compile_unchecked("main") }.unwrap();
    let mut cases = cases(plain.inputs(), random);
    let expected: Vec<Datum> =
        cases.iter_mut().map(|case| plain.run(case).unwrap().remove(0)).collect();
    let cpu = |name| Target::new(None, Some(name), None).unwrap();
    for target in [
        Target::host(),
        cpu("haswell"),
        Target { threads: Some(2), ..Target::host() },
        cpu("neoverse-n1"),
    ] {
        let (is_here, is_foreign) = (target.require_runnable().is_ok(), !target.is_host_arch());
        let place = format!("{name} for {} on {:?} threads", target.cpu, target.threads);
        let scheduled = module.clone().with_target(target);
        let script = Script::new(&format!("{prelude} import \"auto\" as auto;"));
        scheduled.run(&script).unwrap_or_else(|error| panic!("{place}: {error}"));
        let found = match () {
            () if is_here => under_the_jit(&scheduled, &mut cases),
            () if is_foreign => under_qemu(&scheduled, &cases, expected[0].ty().rank()),
            () => continue,
        };
        for (found, expected) in found.iter().zip(expected.iter().map(floats)) {
            let largest = expected.iter().fold(0.0, |most, it| it.abs().max(most));
            assert!(largest > 0.0 && found.len() == expected.len(), "{place}");
            for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
                let is_close = (found - expected).abs() <= tolerance * largest;
                assert!(is_close, "{place}: element {at} is {found}, not {expected}");
            }
        }
    }
}

fn check_f32(name: &str) {
    check(name, 1e-5, "", |text| text);
}

#[test]
fn an_encoder_of_any_length() {
    check_f32("encoder");
}

#[test]
fn int8_layers_with_zero_points() {
    // The quantizer gives the weights a zero point of 0, and the activations theirs at run time.
    let (zero, other) = ("dense<0> : tensor<i8>", "dense<-7> : tensor<i8>");
    check("int8", 1e-5, "", |text| {
        assert!(text.contains(zero));
        text.replace(zero, other)
    });
}

#[test]
fn a_decoder_step() {
    check_f32("decoder_step");
}

#[test]
fn a_decoder_in_bf16() {
    check("decoder_bf16", 0.02, "payload.flush_denormals();", |text| text);
}

#[test]
fn int4_weights() {
    check_f32("int4");
}

#[test]
fn a_residual_network() {
    check_f32("residual");
}

#[test]
fn a_depthwise_network() {
    check_f32("depthwise");
}
