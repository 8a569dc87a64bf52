use lanecraft::runtime::{Array, Datum, read_npy, write_npy};
use lanecraft::syntax::parse_type;
use num_complex::Complex64 as Z;

use super::engines;

fn numbers(shape: &[i64], values: &[Z]) -> Datum {
    let parts = values.iter().flat_map(|z| [z.re, z.im]).map(|part| (part as f32).to_bits().into());
    Array::from_scalars(shape, parse_type("complex<f32>").unwrap(), parts).unwrap().into()
}

fn values(datum: &Datum) -> Vec<Z> {
    let parts: Vec<f64> = datum.scalars().map(|bits| f32::from_bits(bits as u32).into()).collect();
    parts.chunks(2).map(|pair| Z::new(pair[0], pair[1])).collect()
}

// All other functions follow from these, which `f64` makes exact enough.
fn norm(z: Z) -> f64 {
    z.re.hypot(z.im)
}

fn exp(z: Z) -> Z {
    Z::new(z.im.cos(), z.im.sin()) * z.re.exp()
}

fn ln(z: Z) -> Z {
    Z::new(norm(z).ln(), z.im.atan2(z.re))
}

fn sqrt(z: Z) -> Z {
    exp(ln(z) / 2.0)
}

fn tanh(z: Z) -> Z {
    (exp(z) - exp(-z)) / (exp(z) + exp(-z))
}

type Reference = fn(Z, Z) -> Z;

const OPS: &[(&str, Reference)] = &[
    ("neg %z", |z, _| -z),
    ("conj %z", |z, _| z.conj()),
    ("sign %z", |z, _| z / norm(z)),
    ("sqrt %z", |z, _| sqrt(z)),
    ("rsqrt %z", |z, _| sqrt(z).inv()),
    ("exp %z", |z, _| exp(z)),
    ("expm1 %z", |z, _| exp(z) - 1.0),
    ("log %z", |z, _| ln(z)),
    ("log1p %z", |z, _| ln(z + 1.0)),
    ("sin %z", |z, _| (exp(Z::I * z) - exp(-Z::I * z)) / (2.0 * Z::I)),
    ("cos %z", |z, _| (exp(Z::I * z) + exp(-Z::I * z)) / 2.0),
    ("tan %z", |z, _| -Z::I * tanh(Z::I * z)),
    ("tanh %z", |z, _| tanh(z)),
    ("add %z, %w", |z, w| z + w),
    ("sub %z, %w", |z, w| z - w),
    ("mul %z, %w", |z, w| z * w),
    ("div %z, %w", |z, w| z / w),
    ("pow %w, %z", |z, w| exp(z * ln(w))),
    ("atan2 %z, %w", |z, w| -Z::I * ln((w + Z::I * z) / sqrt(w * w + z * z))),
    ("create %abs, %angle", |z, _| Z::new(norm(z), ln(z).im)),
    ("add %cube, %known", |z, _| z.powi(3) + Z::new(1.0, -2.0)),
    ("conj %picked", |z, w| if z == w { z.conj() } else { w.conj() }),
];

#[test]
fn arithmetic_agrees_with_the_textbook() {
    let store = |(row, (op, _)): (usize, &(&str, Reference))| {
        format!(
            "%r{row} = complex.{op} : complex<f32>
             affine.store %r{row}, %out[{row}, %i] : memref<?x6xcomplex<f32>>\n"
        )
    };
    let payload = format!(
        "func.func @main(%x: memref<6xcomplex<f32>>, %w: complex<f32>, %out: memref<?x6xcomplex<f32>>) {{
           %three = arith.constant 3 : i32
           %known = complex.constant [1.0 : f32, -2.0 : f32] : complex<f32>
           affine.for %i = 0 to 6 {{
             %z = affine.load %x[%i] : memref<6xcomplex<f32>>
             %abs = complex.abs %z : complex<f32>
             %angle = complex.angle %z : complex<f32>
             %cube = complex.powi %z, %three : complex<f32>, i32
             %bits = complex.bitcast %w : complex<f32> to f64
             %back = complex.bitcast %bits : f64 to complex<f32>
             %differs = complex.neq %z, %w : complex<f32>
             %picked = arith.select %differs, %back, %z : complex<f32>
             {}
           }}
           return
         }}",
        OPS.iter().enumerate().map(store).collect::<String>()
    );
    let pairs = [
        (0.5, 1.25),
        (-2.0, 0.25),
        (-0.75, -3.0),
        (1.0 / 4096.0, -1.0 / 1024.0),
        (4.0, 0.0),
        (0.0, -2.0),
    ];
    let inputs = pairs.map(|(re, im)| Z::new(re, im));
    for (kernel, w) in engines(&payload).into_iter().zip([inputs[1], inputs[2], inputs[1]]) {
        let Datum::Array(one) = numbers(&[], &[w]) else { unreachable!() };
        let mut arguments =
            [numbers(&[6], &inputs), Datum::Vector(one), numbers(&[OPS.len() as i64, 6], &[])];
        kernel.run(&mut arguments).unwrap();
        for (row, (op, reference)) in values(&arguments[2]).chunks(6).zip(OPS) {
            for (found, expected) in row.iter().zip(inputs.map(|z| reference(z, w))) {
                let scale = if op.starts_with("atan2") { 1.0 } else { norm(expected) };
                assert!(norm(found - expected) <= 1e-5 * scale, "{op}: {found}, not {expected}");
            }
        }
    }
}

#[test]
fn named_ops_constants_and_files_hold_complex_elements() {
    let payload = "func.func @main(%a: tensor<2x2xcomplex<f32>>) -> tensor<2xcomplex<f32>> {
        %v = arith.constant dense<[(1.0, 2.0), (0.0, -1.0)]> : tensor<2xcomplex<f32>>
        %start = arith.constant dense<(0.5, 0.25)> : tensor<2xcomplex<f32>>
        %r = linalg.matvec ins(%a, %v : tensor<2x2xcomplex<f32>>, tensor<2xcomplex<f32>>)
            outs(%start : tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
        return %r : tensor<2xcomplex<f32>>
      }";
    let a = [Z::new(1.0, 1.0), Z::new(2.0, 0.0), Z::new(0.0, 3.0), Z::new(-1.0, 4.0)];
    let expected =
        [0, 2].map(|row| Z::new(0.5, 0.25) + a[row] * Z::new(1.0, 2.0) - a[row + 1] * Z::I);
    let file = write_npy(&numbers(&[2, 2], &a)).unwrap();
    assert!(String::from_utf8_lossy(&file).contains("'<c8'"));
    for kernel in engines(payload) {
        let found = kernel.run(&mut [read_npy(&file).unwrap().into()]).unwrap();
        assert_eq!(values(&found[0]), expected);
    }
}
