//! Our own linker's files, as the system's tools and loader see them.

use std::process::Command;

use lanecraft::{Emit, Module, Target};

use crate::support::{LANECRAFT, run};

/// It has an exported variable, weights, imports with and without a version, and two parts.
fn payload() -> String {
    let table: Vec<String> = (0..2048).map(|number| number.to_string()).collect();
    format!(
        "memref.global @counter : memref<i64> = dense<40>
        memref.global \"private\" constant @table : memref<2048xi32> = dense<[{}]>
        func.func private @exp2(f64) -> f64
        func.func @count(%at: index) -> i64 {{
          %counter = memref.get_global @counter : memref<i64>
          %table = memref.get_global @table : memref<2048xi32>
          %old = memref.load %counter[] : memref<i64>
          %step = memref.load %table[%at] : memref<2048xi32>
          %wide = arith.extsi %step : i32 to i64
          %new = arith.addi %old, %wide : i64
          memref.store %new, %counter[] : memref<i64>
          return %new : i64
        }}
        func.func @third(%x: f64, %by: i64) -> i64 {{
          %power = call @exp2(%x) : (f64) -> f64
          %whole = arith.fptosi %power : f64 to i128
          %wide = arith.extsi %by : i64 to i128
          %part = arith.divsi %whole, %wide : i128
          %low = arith.trunci %part : i128 to i64
          return %low : i64
        }}",
        table.join(", ")
    )
}

const HOST: &str = r#"#include <stdio.h>
extern long counter;
long _mlir_ciface_count(long), _mlir_ciface_third(double, long);
int main(void) {
  counter += 2;
  long counted = _mlir_ciface_count(2000);
  printf("%ld %ld %ld", counted, counter, _mlir_ciface_third(70, 1L << 60));
}"#;

#[test]
fn objects_and_libraries_work_with_the_tools_of_both_architectures() {
    for arch in ["x86_64", "aarch64"] {
        let (folder, triple) = (tempfile::tempdir().unwrap(), format!("{arch}-linux-gnu"));
        let target = Target::new(Some(&triple), None, None).unwrap();
        let emulator = match target.is_host_arch() {
            true => String::new(),
            false => format!("qemu-{arch} -L /usr/{triple}"),
        };
        let module = Module::parse(&payload()).unwrap().with_target(target);
        for (name, what) in [("code.so", Emit::So), ("code.o", Emit::Obj)] {
            std::fs::write(folder.path().join(name), module.emit(what).unwrap()).unwrap();
        }
        // Without PIE, the program holds the library's variable.
        let steps = format!(
            "cat >host.c
            readelf --all --debug-dump=line,frames code.so code.o >/dev/null
            {triple}-strip code.so -o stripped.so
            for inputs in ./code.so './stripped.so -no-pie -fno-pie' 'code.o -lm'; do
                {triple}-gcc host.c $inputs -o host
                {emulator} ./host
                echo
            done"
        );
        let mut shell = Command::new("sh");
        let printed =
            run(shell.current_dir(&folder).args(["-ec", &format!("exec 2>&1\n{steps}")]), HOST);
        assert_eq!(printed.succeeds(), "2042 2042 1024\n".repeat(3), "{arch}");
    }
}

#[test]
fn no_other_program_is_needed() {
    for form in ["so", "obj"] {
        let mut command = Command::new(LANECRAFT);
        command.env("PATH", "").args(["run", "auto", "-", "--emit", form, "-o", "/dev/null"]);
        run(&mut command, &payload()).succeeds();
    }
}
