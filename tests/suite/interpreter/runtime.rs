//! Arguments, `.npy` files and the runner's text.

use lanecraft::ir::Type;
use lanecraft::runtime::{
    Array, Builtin, Datum, Output, argument, check_arguments, read_npy, text, write_npy,
};
use lanecraft::syntax::parse_type;

fn npy(header: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{header}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

#[test]
fn npy_files_come_in_either_memory_order_and_byte_order() {
    let expected = Array::from_slice(&[2, 3], &[1i16, 2, 3, 4, 5, 6]).unwrap();
    let file = npy(
        "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3)}",
        &[0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6],
    );
    assert!(read_npy(&file).unwrap() == expected);
    assert!(read_npy(&write_npy(&expected.clone().into()).unwrap()).unwrap() == expected);
}

#[test]
fn damaged_npy_files_are_errors() {
    let header = |descr: &str, shape: &str| {
        format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}}}")
    };
    let shapes = [
        "(3,)",
        "(4000000000, 4000000000, 4000000000)",
        "(0, 9000000000000000000, 9000000000000000000)",
        "(-1,)",
    ];
    for shape in shapes {
        assert!(read_npy(&npy(&header("<f4", shape), &[0; 8])).is_err(), "{shape}");
    }
    assert!(read_npy(&npy(&header("<U2", "(1,)"), &[0; 8])).is_err());
    assert!(read_npy(b"\x93NUMPY\x02\x00\xff\xff\xff\xff").is_err());
    assert!(read_npy(b"1, 2, 3").is_err());
}

#[test]
fn arguments_are_read_by_their_type() {
    let read = |text, ty| argument(text, parse_type(ty).unwrap(), 7);
    assert_eq!(read("-3", "i8").unwrap(), (-3i8).into());
    assert_eq!(read("255", "i8").unwrap(), (-1i8).into());
    assert_eq!(read("-inf", "f32").unwrap(), f32::NEG_INFINITY.into());
    assert_eq!(read("true", "i1").unwrap(), Datum::Scalar(1, Type::I1));
    for (text, ty) in [
        ("256", "i8"),
        ("-129", "i8"),
        ("1.5", "index"),
        ("3", "tensor<?xf32>"),
        ("3x", "tensor<?xf32>"),
    ] {
        assert!(read(text, ty).is_err(), "{text}");
    }
    let random = read("3x0x5xindex", "memref<?x?x?xindex>").unwrap();
    assert_eq!(random.ty().to_string(), "tensor<3x0x5xindex>");
    assert_eq!(read("9xf32", "tensor<?xf32>").unwrap(), read("9xf32", "tensor<?xf32>").unwrap());
}

#[test]
fn arguments_that_do_not_fit_are_named() {
    let parameters = [parse_type("tensor<?x4xf32>").unwrap()];
    for (given, message) in
        [("2x4xf64", "type f64"), ("8xf32", "rank 1"), ("2x5xf32", "size 5 in dim 1")]
    {
        let arguments = [argument(given, parameters[0], 0).unwrap()];
        let error = check_arguments("f", &parameters, &arguments, 1).unwrap_err();
        assert!(error.message().ends_with(message), "{error}");
    }
    assert!(
        check_arguments("f", &parameters, &[], 1)
            .unwrap_err()
            .message()
            .contains("takes 1 argument")
    );
}

#[test]
fn arrays_are_aligned_or_end_at_a_page() {
    let array = Array::from_slice(&[3], &[1f32, 2.0, 3.0]).unwrap();
    assert_eq!(array.bytes().as_ptr().addr() % 64, 0);
    let guarded = array.guarded().unwrap();
    assert_eq!(guarded.bytes().as_ptr_range().end.addr() % 4096, 0);
    assert_eq!(guarded.as_slice(), Some(&[1f32, 2.0, 3.0][..]));
}

#[test]
fn text_is_that_of_mlir_s_runner() {
    let numbers = [0.0, -0.0, 100000.0, 999999.5, 1234567.0, 0.0001, 0.00001234, -2.5];
    assert_eq!(
        numbers.map(text::general),
        ["0", "-0", "100000", "1e+06", "1.23457e+06", "0.0001", "1.234e-05", "-2.5"]
    );
    let (print, output) = (Builtin::named("printMemrefI32").unwrap(), Output::capture());
    for (shape, data) in [(&[2, 2][..], "[[1,   2], \n [3,   4]]"), (&[], "[1]")] {
        let array = Array::from_scalars(shape, Type::I32, 1..).unwrap();
        print.call(&[array.into()], &output).unwrap();
        assert_eq!(output.take().split_once("data = \n").unwrap().1.trim_end(), data);
    }
}
