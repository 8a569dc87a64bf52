//! Parameters that are made constants.

use std::io::Write;
use std::process::Command;

use lanecraft::{Array, Datum, Module, Script, write_npy};

use crate::support::{LANECRAFT, run};

const LAYER: &str = "
func.func @layer(%weight: tensor<2x3xf32>, %scale: f32, %x: tensor<?x3xf32>, %y: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %e = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%weight : tensor<2x3xf32>) outs(%e : tensor<3x2xf32>) permutation = [1, 0]
  %s = tensor.splat %scale : tensor<3x2xf32>
  %w = arith.mulf %t, %s : tensor<3x2xf32>
  %r = linalg.matmul ins(%x, %w : tensor<?x3xf32>, tensor<3x2xf32>) outs(%y : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}";

fn matrix(rows: i64, elements: &[f32]) -> Datum {
    Array::from_slice(&[rows, elements.len() as i64 / rows], elements).unwrap().into()
}

fn weight() -> Datum {
    matrix(2, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])
}

#[test]
fn frozen_parameters_leave_the_signature_and_are_evaluated() {
    let module = Module::parse(LAYER).unwrap();
    let error =
        module.freeze("layer", [(1, 2.0f32.into()), (0, matrix(3, &[0.0; 6]))]).unwrap_err();
    assert!(
        error.message().starts_with("argument 1 of `layer`: it is tensor<2x3xf32>, but"),
        "{error}"
    );
    module.freeze("layer", [(0, weight())]).unwrap();
    module.freeze("layer", [(0, 2.0f32.into())]).unwrap();
    module.run(&Script::new(r#"payload.evaluate_constants(); import "auto" as auto;"#)).unwrap();
    assert!(
        !module.to_string().contains("linalg.transpose") && !module.checks_each_access("layer")
    );
    let kernel = module.compile("layer").unwrap();
    let results = kernel.run(&mut [matrix(1, &[1.0, 0.0, 1.0]), matrix(1, &[0.5, 0.0])]).unwrap();
    assert!(results == [matrix(1, &[8.5, 20.0])]);
    assert!(kernel.run(&mut [matrix(2, &[0.0; 6]), matrix(1, &[0.0; 2])]).is_err());
}

#[test]
fn a_function_that_the_module_calls_keeps_its_parameters() {
    let module =
        Module::parse("func.func @again(%x: f32) { call @again(%x) : (f32) -> ()\n return }")
            .unwrap();
    let error = module.freeze("again", [(0, 2.0f32.into())]).unwrap_err();
    assert!(error.message().ends_with("the module itself uses cannot be frozen"), "{error}");
}

#[test]
fn the_command_line_freezes_what_a_file_names() {
    let folder = tempfile::tempdir().unwrap();
    let save = |file: &str, arrays: &[(&str, Datum)]| {
        let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path().join(file)).unwrap());
        for (name, array) in arrays {
            zip.start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::default())
                .unwrap();
            zip.write_all(&write_npy(array).unwrap()).unwrap();
        }
        zip.finish().unwrap();
    };
    save("weights.npz", &[("weight", weight()), ("arr_1", 2.0f32.into())]);
    save("inputs.npz", &[("y", matrix(1, &[0.5, 0.0])), ("x", matrix(1, &[1.0, 0.0, 1.0]))]);
    save("other.npz", &[("bias", weight())]);
    let exec = |weights| {
        let arguments = ["exec", "-", "inputs.npz", "-s", "auto", "--freeze", weights];
        run(Command::new(LANECRAFT).args(arguments).current_dir(&folder), LAYER)
    };
    assert_eq!(exec("weights.npz").succeeds().trim(), matrix(1, &[8.5, 20.0]).to_string());
    exec("other.npz").fails_with(1, "no array of `other.npz` is named as a parameter is");
}
