//! `profile` and `--explain`, and the ways to give arguments. No test depends on a time.

use std::io::Write;

use lanecraft::{Array, Datum, write_npy};
use serde_json::{Value, json};

use super::{Scratch, lanecraft, read};

const LAYER: &str = r#"
func.func @layer(%x: tensor<?x32xf32>, %w: tensor<32x16xf32>, %out: tensor<?x16xf32>) -> tensor<?x16xf32> {
  %zero = arith.constant 0.0 : f32
  %start = linalg.fill ins(%zero : f32) outs(%out : tensor<?x16xf32>) -> tensor<?x16xf32>
  %0 = linalg.matmul ins(%x, %w : tensor<?x32xf32>, tensor<32x16xf32>) outs(%start : tensor<?x16xf32>) -> tensor<?x16xf32> loc("<dense>")
  %squared = linalg.square ins(%0 : tensor<?x16xf32>) outs(%0 : tensor<?x16xf32>) -> tensor<?x16xf32>
  return %squared : tensor<?x16xf32>
}"#;
const SIZES: [&str; 3] = ["1000x32xf32", "32x16xf32", "1000x16xf32"];

fn profile(payload: &str, options: &[&str]) -> Value {
    let arguments = [&["profile", "-", "--json", "--time", "0.01"], options].concat();
    serde_json::from_str(&lanecraft(&arguments, payload).succeeds()).unwrap()
}

fn row<'a>(profile: &'a Value, name: &str) -> &'a Value {
    let found = profile["ops"].as_array().unwrap().iter().find(|row| row["name"] == name);
    found.unwrap_or_else(|| panic!("no `{name}` in {profile:#}"))
}

#[test]
fn each_op_has_its_row_and_its_work() {
    let profile = profile(LAYER, &SIZES);
    let product = row(&profile, "<dense>");
    assert_eq!([&product["op"], &product["line"]], [&json!("linalg.matmul"), &json!(5)]);
    assert_eq!(product["flops"], 2.0 * 1000.0 * 32.0 * 16.0);
    assert_eq!(row(&profile, "%squared")["bytes"], 2.0 * 4.0 * 1000.0 * 16.0);
    let shares =
        profile["ops"].as_array().unwrap().iter().map(|row| row["share"].as_f64().unwrap());
    assert!((shares.sum::<f64>() - 1.0).abs() < 1e-9);
}

#[test]
fn fused_ops_share_a_row_and_the_report_has_a_chart() {
    let scratch = Scratch::new();
    let script = scratch.file("fuse.rhai", r#"payload.named("squared").tile([8], #{fuse: true});"#);
    let page = scratch.path("report.html");
    let profile = profile(LAYER, &[&SIZES[..], &["-s", &script, "--report", &page]].concat());
    let product = row(&profile, "<dense>");
    let fused: Vec<&Value> =
        product["fused"].as_array().unwrap().iter().map(|op| &op["name"]).collect();
    assert_eq!(fused, ["%start", "%squared"]);
    // What passes between them stays in the tile.
    assert_eq!(product["bytes"], 4.0 * (1000.0 * 32.0 + 32.0 * 16.0 + 1000.0 * 16.0));
    let page = read(page);
    assert!(
        page.contains("id=\"profile\"")
            && page.contains("&lt;dense&gt;")
            && !page.contains("<dense>")
    );
}

#[test]
fn a_triangular_nest_in_a_callee_is_counted() {
    let payload = "
      func.func private @kernel(%m: memref<101x101xf32>) {
        affine.for %row = 0 to 101 {
          affine.for %j = 0 to affine_map<(i) -> (i)>(%row) {
            %v = affine.load %m[%row, %j] : memref<101x101xf32>
            %w = arith.negf %v : f32
            affine.store %w, %m[%row, %j] : memref<101x101xf32>
          }
        }
        return
      }
      func.func @main(%m: memref<101x101xf32>) {
        call @kernel(%m) : (memref<101x101xf32>) -> ()
        return
      }";
    assert_eq!(row(&profile(payload, &[]), "%row")["flops"].as_f64().unwrap().round(), 5050.0);
}

#[test]
fn a_stray_access_is_an_error_and_not_a_crash() {
    let payload = "func.func @f(%m: memref<4xf32>, %i: index) -> f32 {
        %v = memref.load %m[%i] : memref<4xf32>
        return %v : f32
      }";
    lanecraft(&["profile", "-", "4xf32", "99999999999"], payload).fails_with(1, "memref.load");
}

const DIFFERENCE: &str = "
func.func @difference(%left: tensor<2xf32>, %right: tensor<2xf32>) -> tensor<2xf32> {
  %r = arith.subf %left, %right : tensor<2xf32>
  return %r : tensor<2xf32>
}";

fn npz(arrays: &[(&str, [f32; 2])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(vec![]));
    for (name, elements) in arrays {
        zip.start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(
            &write_npy(&Datum::Array(Array::from_slice(&[2], elements).unwrap())).unwrap(),
        )
        .unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn safetensors(arrays: &[(&str, [f32; 2])]) -> Vec<u8> {
    let view =
        |bytes| safetensors::tensor::TensorView::new(safetensors::Dtype::F32, vec![2], bytes);
    let views = arrays
        .iter()
        .map(|(name, elements)| (*name, view(bytemuck::cast_slice(elements)).unwrap()));
    safetensors::serialize(views, None).unwrap()
}

#[test]
fn one_file_gives_all_arguments() {
    let (scratch, left, right) = (Scratch::new(), [5.0, 7.0], [1.0, 2.0]);
    let exec = |name: &str, bytes: &[u8]| {
        lanecraft(&["exec", "-", &scratch.file(name, bytes)], DIFFERENCE)
    };
    let by_name = [("right", right), ("left", left), ("other", left)];
    let good = [
        ("a.npz", npz(&by_name)),
        ("b.npz", npz(&[("arr_1", right), ("arr_0", left), ("expected", left)])),
        ("c.npz", npz(&[("z", left), ("a", right)])),
        ("d.safetensors", safetensors(&by_name)),
    ];
    for (name, bytes) in good {
        assert!(exec(name, &bytes).succeeds().starts_with("[4.0, 5.0]"), "{name}");
        exec(name, &bytes[..bytes.len() - 30]).fails_with(1, "cannot read");
    }
    exec("e.safetensors", &safetensors(&[("z", left), ("a", right)]))
        .fails_with(1, "has no array `left`");
}

#[test]
fn static_arguments_are_drawn_and_dynamic_ones_are_asked_for() {
    let given = lanecraft(&["exec", "-", "2xf32", "2xf32"], DIFFERENCE).succeeds();
    assert_eq!(lanecraft(&["exec", "-"], DIFFERENCE).succeeds(), given);
    lanecraft(&["exec", "-"], LAYER).fails_with(1, "takes 3 arguments, but got 0");
}
