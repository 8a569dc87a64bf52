//! The kinds of error: a script catches refusals, and never a fault of its own.

use std::cell::RefCell;
use std::rc::Rc;

use lanecraft::{Error, Kind, Module, Script};

const PAYLOAD: &str = "
func.func @f(%a: tensor<8x8xf32>, %x: f32) -> (tensor<8x8xf32>, f32) {
  %r = linalg.matmul ins(%a, %a : tensor<8x8xf32>, tensor<8x8xf32>) outs(%a : tensor<8x8xf32>) -> tensor<8x8xf32>
  %y = arith.negf %x : f32
  return %r, %y : tensor<8x8xf32>, f32
}";

/// What is wrong on any payload, with its message.
const FAULTS: &[(&str, &str)] = &[
    ("op.tile([4, 4], #{fuze: true})", "tile: there is no parameter `fuze`"),
    ("op.tile(4)", "tile: `sizes` must be a list"),
    ("op.cse(1)", "cse: too many arguments: 1"),
    ("op.tile([4], #{sizes: [2]})", "tile: `sizes` is given twice"),
    ("op.split(0)", "split: give either `after` or `multiple`"),
    ("op.pack_greedily([1], [0])", "`sizes` and `order` need three entries: for `m`, `n` and `k`"),
    ("op.allow([\"reasoc\"])", "allow: there is no fast-math flag `reasoc`"),
    ("op.reads(-1)", "reads: `position`: expected a position, but got -1"),
    ("knob(\"size\", [])", "the knob `size` has no choices"),
    ("sleep(1)", "a script cannot sleep"),
    ("op.contains(parse(\"\"))", "these belong to different modules"),
    (
        "let kept = []; payload.rewrite(\"arith.negf\", |op, b| { kept.push(b); }); kept[0].create(\"arith.negf\", [])",
        "this builder's pattern has already returned",
    ),
    (
        "payload.rewrite(\"arith.negf\", |op, b| { let kept = []; let body = b.region([], |b, arguments| { kept.push(b); b.create(\"scf.yield\", []); }); b.create(\"scf.execute_region\", [], [], #{}, body); kept[0].create(\"scf.yield\", []) })",
        "this builder's region is already in an op",
    ),
    ("missing + 1", "there is no variable `missing`"),
    ("op.extnts", "a value of type `Handle` has no property `extnts`"),
    ("[1][3]", "out of bounds"),
];

/// Ways to catch what `@` throws, in each kind of place where a `try` can stand.
const CATCHERS: &[&str] = &[
    "attempt(|| { @ });",
    "try { @ } catch { }",
    "try { [1].map(|n| { @ }); } catch (e) { }",
    "fn f(op) { for i in 0..1 { if true { try { @ } catch { } } } } f(op);",
    "let x = [#{a: { try { @ } catch { } 1 }}];",
    "switch 1 { 1 => { try { try { @ } catch { } } catch { } } }",
];

fn run(text: &str) -> (Vec<String>, Result<(), Error>) {
    let printed = Rc::new(RefCell::new(vec![]));
    let lines = printed.clone();
    let script =
        Script::new(&format!("let op = payload.named(\"r\");\n{text}\nprint(\"went on\");"))
            .on_print(move |line| lines.borrow_mut().push(line.to_owned()))
            .verb("broken", |_, _| Err(Error::new("it broke").internal()));
    let outcome = Module::parse(PAYLOAD).unwrap().run(&script);
    (printed.take(), outcome)
}

#[test]
fn nothing_catches_a_fault_or_a_bug() {
    let faults = FAULTS.iter().map(|&(code, message)| (code, message, Kind::Fault));
    for (code, message, kind) in faults.chain([("op.broken()", "it broke", Kind::Internal)]) {
        for catcher in CATCHERS {
            let (printed, outcome) = run(&catcher.replace('@', code));
            let error = outcome.expect_err(&format!("`{catcher}` hid `{code}`"));
            assert!(error.message().contains(message), "{code}: {error}");
            assert_eq!(error.kind(), kind, "{error}");
            assert_eq!(error.labels()[0].0.line_column().0, 2, "{error}");
            assert!(printed.is_empty());
        }
    }
}

#[test]
fn refusals_and_throws_are_caught() {
    for code in ["op.tile([-1])", "payload.named(\"absent\")", "throw 1"] {
        for catcher in CATCHERS {
            let (printed, outcome) = run(&catcher.replace('@', code));
            outcome.unwrap();
            assert_eq!(printed, ["went on"]);
        }
    }
}

#[test]
fn jumps_leave_a_try() {
    let (printed, outcome) = run("fn f() { try { return 1; } catch { } 2 } print(f());
        for i in 0..9 { let j = i; try { if j == 0 { continue; } print(j); break; } catch { } }");
    outcome.unwrap();
    assert_eq!(printed, ["1", "1", "went on"]);
}

#[test]
fn a_failed_attempt_leaves_its_reason() {
    let (printed, _) = run(
        "print(last_refusal() == ()); attempt(|| op.tile([-1])); print(last_refusal().message);",
    );
    assert_eq!(printed, ["true", "tile: a size cannot be negative, but got -1", "went on"]);
}
