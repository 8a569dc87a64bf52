//! What the compiler spends grows in proportion to its input. Work is counted in ops made, erased
//! ones too; `benches/compiler` has the times.
#![cfg(feature = "llvm")]

use std::io::Read;
use std::process::{Command, Stdio};

use lanecraft::{Array, Emit, Limits, Module, Script};

use crate::support::LANECRAFT;

/// A function of `count` steps, in which `{m}` is one more than `{n}`.
fn chain(ty: &str, count: usize, step: &str) -> String {
    let step =
        |n: usize| step.replace("{n}", &n.to_string()).replace("{m}", &(n + 1).to_string()) + "\n";
    format!(
        "!m = {ty}
         func.func @chain(%v0: !m) -> !m {{
           {} return %v{count} : !m
         }}",
        (0..count).map(step).collect::<String>()
    )
}

/// Runs `auto`, which may make no more than `ops` ops.
fn schedule(text: &str, ops: usize) -> Module {
    let (module, limits) = (Module::parse(text).unwrap(), Limits { ops, ..Limits::default() });
    module
        .run(&Script::load("auto").unwrap().limits(limits))
        .unwrap_or_else(|error| panic!("{error}"));
    assert!(!module.to_string().contains("linalg."), "a verb was refused at the limit");
    module
}

fn line_count(module: &Module, form: Emit) -> usize {
    module.emit(form).unwrap().split(|&byte| byte == b'\n').count()
}

#[test]
fn a_chain_of_elementwise_ops_is_merged_in_pieces() {
    const STEPS: usize = 800;
    let step = "%v{m} = linalg.add ins(%v{n}, %v0 : !m, !m) outs(%v0 : !m) -> !m";
    // Merging each op with all before it makes 400 for each.
    let module = schedule(&chain("tensor<32xf32>", STEPS, step), 200 * STEPS);
    let all = |value: f32| Array::from_slice(&[32], &[value; 32]).unwrap().into();
    assert_eq!(
        module.compile("chain").unwrap().run(&mut [all(1.0)]).unwrap(),
        [all(STEPS as f32 + 1.0)]
    );
}

#[test]
fn a_chain_of_insertions_updates_one_buffer() {
    let step = "%s{n} = tensor.extract_slice %v{n}[{n}, 0] [1, 16] [1, 1] : !m to tensor<16xf32>
        %e{n} = tensor.empty() : tensor<16xf32>
        %t{n} = linalg.exp ins(%s{n} : tensor<16xf32>) outs(%e{n} : tensor<16xf32>) -> tensor<16xf32>
        %v{m} = tensor.insert_slice %t{n} into %v{n}[{m}, 0] [1, 16] [1, 1] : tensor<16xf32> into !m";
    let [short, long] =
        [30, 300].map(|steps| schedule(&chain("tensor<?x?xf32>", steps, step), 100 * steps));
    assert!(line_count(&long, Emit::Lowered) <= 11 * line_count(&short, Emit::Lowered));
    assert!(!String::from_utf8(long.emit(Emit::Lowered).unwrap()).unwrap().contains("memref.copy"));
}

#[test]
fn equal_layers_cost_alike_and_share_their_code() {
    let step = "%z{n} = arith.constant dense<0.0> : !m
        %p{n} = linalg.matmul ins(%v{n}, %v0 : !m, !m) outs(%z{n} : !m) -> !m
        %v{m} = linalg.tanh ins(%p{n} : !m) outs(%p{n} : !m) -> !m";
    let [short, long] =
        [10, 40].map(|layers| schedule(&chain("tensor<96x96xf32>", layers, step), 1000 * layers));
    assert!(line_count(&long, Emit::Llvm) <= 2 * line_count(&short, Emit::Llvm));
}

#[test]
fn loop_nests_cost_alike() {
    let step = "affine.for %i = 0 to 40 { affine.for %j = 0 to 40 {
          %a{n} = affine.load %v{n}[%i, %j] : !m
          %b{n} = arith.addi %a{n}, %a{n} : i32
          affine.store %b{n}, %v{n}[%i, %j] : !m
        } }
        %v{m} = memref.cast %v0 : !m to !m";
    let [short, long] =
        [10, 40].map(|nests| schedule(&chain("memref<40x40xi32>", nests, step), 200 * nests));
    assert!(!long.to_string().contains("affine.load"), "a nest is still scalar");
    assert!(line_count(&long, Emit::Lowered) <= 5 * line_count(&short, Emit::Lowered));
}

/// The most memory that the command has held by the time it starts to write the library.
fn peak_bytes(text: &str) -> usize {
    let payload = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&payload, text).unwrap();
    let mut command = Command::new(LANECRAFT);
    command.args(["run", "auto", "--emit", "so"]).arg(payload.path()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // The library is larger than the pipe, so the command waits for its reader.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    assert!(child.wait_with_output().unwrap().status.success());
    let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    peak.parse::<usize>().unwrap() << 10
}

#[test]
fn weights_take_at_most_twice_their_text() {
    let layer = |n: usize| {
        let digits = format!("{n:02X}00003A0100003A").repeat(512 * 512 / 2);
        format!(
            "%w{n} = arith.constant dense<\"0x{digits}\"> : !w
             %v{} = linalg.matmul ins(%v{n}, %w{n} : !m, !w) outs(%zero : !m) -> !m\n",
            n + 1
        )
    };
    let [few, many] = [2, 32].map(|count| {
        format!(
            "!m = tensor<8x512xf32> !w = tensor<512x512xf32>
             func.func @f(%v0: !m) -> !m {{
               %zero = arith.constant dense<0.0> : !m
               {} return %v{count} : !m
             }}",
            (0..count).map(layer).collect::<String>()
        )
    });
    let (growth, text) = (peak_bytes(&many) - peak_bytes(&few), many.len() - few.len());
    assert!(growth < 2 * text, "{growth} more bytes for {text} more of text");
}
