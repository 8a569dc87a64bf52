//! Spellings, layout of the file, and the look of the output.

use std::fmt::Write;

use lanecraft::diagnostic::Source;
use lanecraft::syntax::{self, Form};

use super::{format, parse, samples};

#[test]
fn attributes_have_one_spelling() {
    for (written, printed) in [
        ("0x10", "16 : i64"),
        ("255 : i8", "-1 : i8"),
        ("1.e3", "1000.0 : f64"),
        ("1.0e-7 : f32", "1.0e-7 : f32"),
        ("1.0e39 : f32", "0x7F800000 : f32"),
        ("[1, 2.5, 3 : i32]", "[1, 2.5, 3 : i32]"),
        ("{b, \"a b\" = unit}", "{\"a b\", b}"),
        (r#""a\n\"\FF""#, r#""a\0A\22\FF""#),
        ("@a::@\"b\"", "@a::@b"),
        ("dense<[7, 7]> : vector<2xi8>", "dense<7> : vector<2xi8>"),
        ("dense<\"0x05\"> : tensor<3xi1>", "dense<[true, false, true]> : tensor<3xi1>"),
        ("dense<\"0x01000002\"> : tensor<2xi16>", "dense<[1, 512]> : tensor<2xi16>"),
        ("dense<[[], []]> : tensor<2x0xf32>", "dense<> : tensor<2x0xf32>"),
        ("dense<(1,2)> : tensor<complex<i8>>", "dense<(1, 2)> : tensor<complex<i8>>"),
        (
            "dense<-2> : tensor<i136>",
            "dense<\"0xFEFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF\"> : tensor<i136>",
        ),
        ("memref<4 x f32, affine_map<(i) -> (i)>, 0>", "memref<4xf32>"),
        ("strided<[?, 1], offset: 0>", "strided<[?, 1]>"),
        (
            "affine_map<(i)[n] -> (2 * i - n * 3 - 1)>",
            "affine_map<(d0)[s0] -> (d0 * 2 - s0 * 3 - 1)>",
        ),
        ("affine_set<(i) : (i <= 4)>", "affine_set<(d0) : (-d0 + 4 >= 0)>"),
        ("#vector<kind add>", "#vector.kind<add>"),
        ("#some.attr<(a) -> \">\"> : i32", "#some.attr<(a) -> \">\"> : i32"),
    ] {
        assert_eq!(syntax::parse_attr(written).unwrap().to_string(), printed);
    }
}

#[test]
fn sparse_constants_expand() {
    let sparse = syntax::parse_attr("sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi8>").unwrap();
    assert_eq!(syntax::expand_sparse(&sparse, 4).unwrap().bytes(), [0, 5, 6, 0]);
    assert!(syntax::expand_sparse(&sparse, 3).is_none());
}

#[test]
fn output_is_readable() {
    let text = r#"
!buffer = memref<?xf32>
func.func @sum(%data: !buffer loc("a.py":1:2), %n: index) -> f32 {
  %zero = arith.constant 0 : index loc(#later)
  %one = arith.constant 1 : index
  %start = arith.constant 0.000000e+00 : f32
  %all = scf.for %i = %zero to %n step %one iter_args(%sum = %start) -> f32 {
    %at = affine.apply affine_map<(i) -> (i * 2)>(%i)
    %x = memref.load %data[%at] : !buffer
    %next = arith.addf %sum, %x : f32
    scf.yield %next : f32
  }
  func.return %all : f32
}
#later = loc(unknown)"#;
    let expected = "\
#map = affine_map<(d0) -> (d0 * 2)>
module {
  func.func @sum(%arg0: memref<?xf32>, %arg1: index) -> f32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0.0 : f32
    %0 = scf.for %arg2 = %c0 to %arg1 step %c1 iter_args(%arg3 = %cst) -> (f32) {
      %1 = affine.apply #map(%arg2)
      %2 = memref.load %arg0[%1] : memref<?xf32>
      %3 = arith.addf %arg3, %2 : f32
      scf.yield %3 : f32
    }
    return %0 : f32
  }
}
";
    assert_eq!(format(text), expected);
}

#[test]
fn line_ends_marks_tabs_and_comments_change_nothing() {
    for file in samples() {
        let piece = file.split(syntax::SPLIT_MARKER).next().unwrap();
        let odd = piece.replace("  ", "\t").replace('\n', " // é > \" }\r\n");
        assert_eq!(format(&format!("\u{feff}{odd}")), format(piece));
        assert_eq!(format(&piece.replace('\n', " // old Mac\r")), format(piece));
    }
}

#[test]
fn a_split_file_goes_on_after_an_error() {
    let text = "func.func private @a()\n// -----\nnonsense\n// -----\r\nfunc.func private @a()\n";
    let source = Source::new("split.mlir", text);
    let pieces: Vec<_> = syntax::parse_split(&source).collect();
    assert_eq!(pieces.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true]);
    assert_eq!(pieces[1].as_ref().err().unwrap().labels()[0].0.line_column(), (3, 1));
}

#[test]
fn threads_change_neither_the_output_nor_the_first_error() {
    let mut text = String::new();
    for number in 0..700 {
        // An alias between functions is not known to the threads that read ahead.
        let alias = if number == 600 { "#late = affine_map<(i) -> (i - 1)>\n" } else { "" };
        let map = if number < 600 {
            format!("affine_map<(i) -> (i + {})>", number % 9)
        } else {
            "#late".into()
        };
        let body = format!("  %0 = affine.apply {map}(%i)\n  return %0 : index");
        writeln!(text, "{alias}func.func @f{number}(%i: index) -> index {{\n{body}\n}}").unwrap();
    }
    let broken = text.replace("@f100(%i", "@f100(%j").replace("@f500(%i", "@f500(%j");
    let outcomes = [1, 4].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let printed = syntax::print(&parse(&text).unwrap(), Form::Custom);
            (printed, parse(&broken).err().unwrap().to_string())
        })
    });
    assert_eq!(outcomes[0], outcomes[1]);
    assert!(outcomes[0].1.contains(":402:"), "{}", outcomes[0].1);
}
