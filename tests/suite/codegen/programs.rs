//! The programs of `tests/codegen` print on every target what the interpreter prints.

use std::process::Command;

use lanecraft::codegen::{Artifact, emit};
use lanecraft::ir::Module;
use lanecraft::runtime::Output;
use lanecraft::target::Target;
use lanecraft::{interpreter, lower};

use super::{call, jit, parse, runnable};
use crate::support::{LANECRAFT, project, run};

/// These need no lowering, so nothing but LLVM can fold them away.
const LOW_LEVEL: [&str; 4] = ["control", "memrefs", "vectors", "parallel"];

fn load(name: &str) -> Module {
    parse(&std::fs::read_to_string(project(&format!("tests/codegen/{name}.mlir"))).unwrap())
        .unwrap()
}

fn interpreted(module: &Module, vscale: i64) -> String {
    let options = interpreter::Options { vscale, output: Output::capture(), ..Default::default() };
    interpreter::run(module, "main", &mut [], &options).unwrap();
    options.output.take()
}

fn with_threads(target: Target) -> Target {
    Target { threads: Some(3), ..target }
}

/// Links `module` with a C `main`, and gives what it prints under each of `launchers`.
fn printed_by_c(
    module: &Module,
    target: &Target,
    compiler: &str,
    launchers: &[&str],
) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let library = emit(module, target, Artifact::SharedLibrary).unwrap();
    std::fs::write(folder.path().join("libprogram.so"), library).unwrap();
    let mut link = Command::new(compiler);
    link.args(["-xc", "-", "-L.", "-lprogram", "-Wl,-rpath,$ORIGIN", "-o", "program"]);
    let main = "void _mlir_ciface_main(void); int main(void) { _mlir_ciface_main(); }";
    run(link.current_dir(&folder), main).succeeds();
    let launch = |launcher: &&str| {
        let words: Vec<_> = launcher.split(' ').collect();
        run(Command::new(words[0]).args(&words[1..]).arg("./program").current_dir(&folder), "")
            .succeeds()
    };
    launchers.iter().map(launch).collect()
}

fn under_qemu(module: &Module, cpu: &str, vscales: &[i64]) -> Vec<String> {
    let target = with_threads(Target::new(Some("aarch64-linux-gnu"), Some(cpu), None).unwrap());
    let launcher = |vscale| {
        format!(
            "qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu max,sve-default-vector-length={}",
            16 * vscale
        )
    };
    let launchers: Vec<_> = vscales.iter().map(launcher).collect();
    let launchers: Vec<_> = launchers.iter().map(String::as_str).collect();
    printed_by_c(module, &target, "aarch64-linux-gnu-gcc", &launchers)
}

#[test]
fn under_the_jit() {
    for name in LOW_LEVEL {
        let module = load(name);
        let expected = interpreted(&module, 1);
        for (target, checks) in runnable(&["haswell", "x86-64"])
            .into_iter()
            .flat_map(|it| [(it.clone(), false), (it, true)])
        {
            let code = jit(&module, &with_threads(target.clone()), checks).unwrap();
            assert_eq!(
                call(&code, "main", &mut []).unwrap().1,
                expected,
                "{name} on {}",
                target.cpu
            );
        }
    }
}

#[test]
fn as_libraries_here_and_on_aarch64() {
    for name in LOW_LEVEL {
        let module = load(name);
        let expected = [interpreted(&module, 1)];
        assert_eq!(
            printed_by_c(&module, &with_threads(Target::host()), "cc", &["env"]),
            expected,
            "{name}"
        );
        assert_eq!(under_qemu(&module, "generic", &[1]), expected, "{name} on NEON");
        assert_eq!(under_qemu(&module, "generic-sve", &[2]), expected, "{name} on SVE");
    }
}

#[test]
fn scalable_vectors_at_each_length() {
    let (module, vscales) = (load("scalable"), [1, 2, 4]);
    assert_eq!(
        under_qemu(&module, "generic-sve", &vscales),
        vscales.map(|it| interpreted(&module, it))
    );
}

#[test]
fn scalable_reshapes_at_each_length() {
    let (mut module, vscales) = (load("reshapes"), [1, 2, 4]);
    let expected = vscales.map(|it| interpreted(&module, it));
    lower::lower(&mut module, &Target::new(None, Some("generic-sve"), None).unwrap()).unwrap();
    assert_eq!(under_qemu(&module, "generic-sve", &vscales), expected);
}

#[test]
fn math_has_the_same_bits_on_aarch64() {
    let lowered = |target: &Target| {
        let mut module = load("math");
        lower::lower(&mut module, target).unwrap();
        module
    };
    let here =
        call(&jit(&lowered(&Target::host()), &Target::host(), false).unwrap(), "main", &mut [])
            .unwrap()
            .1;
    for (cpu, vscales) in [("generic", &[1][..]), ("generic-sve", &[1, 2, 4])] {
        let module = lowered(&Target::new(None, Some(cpu), None).unwrap());
        assert_eq!(under_qemu(&module, cpu, vscales), vec![here.clone(); vscales.len()], "{cpu}");
    }
}

/// `kernels.mlir`, scheduled by `script` and lowered for `cpu`.
fn scheduled(script: &str, cpu: &str) -> Module {
    let mut command = Command::new(LANECRAFT);
    command.arg("run").args([script, "tests/codegen/kernels.mlir"].map(project));
    parse(&run(command.args(["--cpu", cpu, "--emit", "lowered"]), "").succeeds()).unwrap()
}

#[test]
fn scheduled_kernels_on_each_kind_of_cpu() {
    let expected = interpreted(&load("kernels"), 1);
    for target in runnable(&["haswell"]) {
        let code = jit(&scheduled("scripts/auto.rhai", target.cpu), &target, true).unwrap();
        assert_eq!(call(&code, "main", &mut []).unwrap().1, expected, "{}", target.cpu);
    }
    assert_eq!(
        under_qemu(&scheduled("scripts/auto.rhai", "neoverse-n1"), "neoverse-n1", &[1]),
        [&*expected]
    );
    let scalable = scheduled("tests/codegen/scalable.rhai", "generic-sve");
    assert_eq!(under_qemu(&scalable, "generic-sve", &[1, 2, 4]), [&*expected; 3]);
}

#[test]
fn a_large_output_may_start_at_an_odd_byte() {
    let text = "!in = memref<4096x4096xf32>
    func.func @f(%in: !in {llvm.noalias}, %raw: memref<?xi8> {llvm.noalias}, %shift: index) {
      %out = memref.view %raw[%shift][] : memref<?xi8> to !in
      %pad = arith.constant 0.0 : f32
      affine.for %i = 0 to 4096 step 2 {
        affine.for %j = 0 to 4096 step 16 {
          %v = vector.transfer_read %in[%i, %j], %pad {in_bounds = [true, true]} : !in, vector<2x16xf32>
          vector.transfer_write %v, %out[%i, %j] {in_bounds = [true, true]} : vector<2x16xf32>, !in
        }
      }
      return
    }";
    let module = lanecraft::Module::parse(text).unwrap();
    let (input, mut raw) = (ndarray::Array2::<f32>::ones((4096, 4096)), vec![0i8; (64 << 20) + 1]);
    // SAFETY: the view lies in the buffer.
    for kernel in [module.compile("f"), unsafe { module.compile_unchecked("f") }] {
        raw.fill(0);
        let arguments = [input.view().into(), raw.as_mut_slice().into(), 1usize.into()];
        kernel.unwrap().call(arguments).unwrap();
        assert_eq!([raw[0], raw[4], raw[64 << 20]], [0, 0x3f, 0x3f]);
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_jit_uses_no_extension_that_the_host_lacks() {
    // For AMD's cores, LLVM would shuffle with SSE4a.
    let text = "func.func @f(%x: vector<8xi8>, %y: vector<8xi8>) -> vector<8xi8> {
      %r = vector.shuffle %x, %y [0, 8, 9, 3, 4, 5, 6, 7] : vector<8xi8>, vector<8xi8>
      return %r : vector<8xi8>
    }";
    let mut intel = Command::new("qemu-x86_64");
    intel.args(["-cpu", "Haswell", LANECRAFT, "exec", "-", "--cpu", "znver2", "8xi8", "8xi8"]);
    run(&mut intel, text).succeeds();
}

#[test]
fn a_reduction_of_lanes_that_each_fill_a_register() {
    let text = "func.func @main() {
      %lanes = arith.constant dense<[1, 2, 3, 4]> : vector<4xi128>
      %sum = func.call @sum(%lanes) : (vector<4xi128>) -> i64
      vector.print %sum : i64
      return
    }
    func.func private @sum(%lanes: vector<4xi128>) -> i64 attributes {no_inline} {
      %wide = vector.reduction <add>, %lanes : vector<4xi128> into i128
      %sum = arith.trunci %wide : i128 to i64
      return %sum : i64
    }";
    for target in runnable(&["x86-64"]) {
        let mut module = parse(text).unwrap();
        lower::lower(&mut module, &target).unwrap();
        let code = jit(&module, &target, false).unwrap();
        assert_eq!(call(&code, "main", &mut []).unwrap().1, "10\n", "{}", target.cpu);
    }
}
