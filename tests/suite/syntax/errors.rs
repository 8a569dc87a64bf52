//! What the parser says about mistakes, and where it points.

use super::parse;

/// Each text has `@@` before the place that the error must point at.
const CASES: &[(&str, &str)] = &[
    ("%x = @@arith.adf %f, %f : f32", "there is no op `arith.adf`"),
    ("%x = @@gpu.thread_id x", "there is no op `gpu.thread_id`"),
    ("%x = arith.addf %f @@%f : f32", "expected `,`, found `%f`"),
    ("%x = arith.addf %f, @@: f32", "expected a value such as `%x`, found `:`"),
    ("%x = arith.addf %f, @@%i : f32", "`%i` has type index, but is used as f32"),
    ("%x = arith.addf %f, @@%y : f32", "`%y` is not defined here"),
    ("%x = arith.addf %f, @@%f#1 : f32", "`%f` has only 1 results"),
    ("@@%f = arith.addf %f, %f : f32", "`%f` is defined twice"),
    ("@@%x:2 = arith.addf %f, %f : f32", "`arith.addf` has 1 results here, but 2 are named"),
    ("%x = arith.addf %f, %f : @@float", "expected a type, found `float`"),
    ("%x = arith.cmpi @@lt, %i, %i : index", "expected one of eq, ne"),
    ("%x = tensor.empty() : tensor<4xf32@@]", "expected `,` or `>`, found `]`"),
    ("%x = tensor.empty() : tensor<4@@>", "expected `x`, found `>`"),
    ("%x = tensor.empty() : @@!t", "`!t` is not defined"),
    ("%x = ub.poison : @@vector<0xf32>", "the sizes of a vector must be positive"),
    ("%x = ub.poison : @@memref<4xf32, strided<[4, 1]>>", "the layout has 2 dims"),
    ("%x = arith.constant @@256 : i8", "`256` is not a value of type i8"),
    ("%x = arith.constant @@1 : f32", "a number of type f32 needs a decimal point"),
    ("%x = arith.constant dense<@@[1, 2]> : vector<3xi8>", "elements of shape [2] do not fit"),
    ("%x = arith.constant dense<[[1, 2], [3@@]]> : vector<2x2xi8>", "this list is not as long"),
    ("%x = arith.constant dense<@@\"0x0102\"> : vector<3xi8>", "this is not the hex data"),
    ("%x = arith.constant sparse<@@[[4]], [1]> : vector<3xi8>", "an index lies outside"),
    ("%x = affine.apply affine_map<(i) -> (i @@* i)>(%i)", "this is not affine"),
    ("%x = affine.apply affine_map<(i) -> (@@j)>(%i)", "`j` is not a dim or symbol"),
    ("%x = affine.apply affine_map<(i) -> (i + @@)>(%i)", "expected an affine expression"),
    ("\"some.op\"() {a, @@a} : () -> ()", "attribute `a` is given twice"),
    ("\"some.op\"(@@%f) : () -> ()", "1 values are given 0 types"),
    ("%x = @@\"memref.alloc\"() : () -> memref<f32>", "`memref.alloc` needs `operandSegmentSizes`"),
    ("cf.br @@^missing", "this region has no block `^missing`"),
];

#[test]
fn errors_say_what_and_where() {
    for (line, message) in CASES {
        let marked = format!("func.func @f(%f: f32, %i: index) {{\n{line}\nreturn\n}}");
        let error = parse(&marked.replace("@@", "")).err().expect(line);
        assert!(error.message().starts_with(message), "{line}: {error}");
        assert_eq!(Some(error.labels()[0].0.range.start), marked.find("@@"), "{error}");
    }
}

#[test]
fn a_misspelt_op_gets_a_suggestion() {
    let error = parse("linalg.matmal").err().unwrap().to_string();
    assert!(error.contains("did you mean `linalg.matmul`?") && error.contains("^^^"), "{error}");
}
