//! Endless recursion of every form is an error at a script line, whatever catches it.

use lanecraft::{Module, Result, Script};

const PAYLOAD: &str = "func.func @f(%x: f32) -> f32 {
  %r = arith.negf %x : f32
  return %r : f32
}";

/// The bodies of `fn f()`. None names a variable, unless it has to.
const ENDLESS: &[&str] = &[
    "f()",
    "f(); f()",
    "[1].map(|n| f())",
    "[1, 2].filter(|n| [3].some(|m| f()))",
    "[2, 1].sort(|a, b| f())",
    "(|| f()).call()",
    "call(Fn(\"f\"))",
    "let run = |again| call(again, again); call(run, run)",
    "#{ run: || f() }.run()",
    "attempt(|| f())",
    "attempt(Fn(\"f\")); attempt(Fn(\"f\"))",
    "try { f() } catch { f() }",
    "loop { try { [1].map(|n| f()) } catch {} }",
    "payload.find_ops(|op| f())",
    "import \"shape\" as shape; [1].map(|n| f())",
];

fn run(script: &str) -> Result<()> {
    Module::parse(PAYLOAD)?.run(&Script::new(script))
}

#[track_caller]
fn is_too_deep_on_line_one(script: &str) {
    let error = run(script).expect_err(script);
    assert!(error.message().ends_with(" deep"), "{script}\n{error}");
    assert_eq!(error.labels()[0].0.line_column().0, 1, "{script}\n{error}");
}

#[test]
fn every_form_ends_at_its_line() {
    for body in ENDLESS {
        for start in [
            "f()",
            "try { f() } catch {}",
            "attempt(|| f())",
            "try { payload.rewrite(\"arith.negf\", |op, b| f()) } catch {}",
        ] {
            is_too_deep_on_line_one(&format!("fn f() {{ {body} }}\n{start}"));
        }
    }
}

#[test]
fn so_does_recursion_in_an_imported_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [("called", ""), ("at_import", "f();")] {
        let file = folder.path().join(format!("{name}.rhai"));
        std::fs::write(&file, format!("fn f() {{ [1].map(|n| f()) }}\n{start}")).unwrap();
        is_too_deep_on_line_one(&format!("\ntry {{ import {file:?} as it; it::f() }} catch {{}}"));
    }
}

#[test]
fn recursion_within_the_limits_runs() {
    let plain = |depth| run(&format!("fn f(n) {{ if n > 1 {{ f(n - 1) }} }} f({depth})"));
    plain(200).unwrap();
    plain(201).unwrap_err();
    run("fn f(n) { if n > 0 { [n].map(|n| f(n - 1)) } } f(15)").unwrap();
}

#[test]
fn no_value_outgrows_the_limits_on_the_way_to_their_test() {
    let long = "let s = \"a\"; s.pad(60000, 'a');";
    let chain = |step| format!("let f = || 0; for i in 0..9000000 {{ {step} }}");
    let scripts = [
        format!("{long} s.replace(\"a\", s);"),
        format!("{long} s.replace('a', s);"),
        format!("{long} s.split(\"\");"),
        format!("{long} s.to_chars();"),
        chain("let g = f; f = || g.call();"),
        chain("const g = [#{ f: f }]; f = || g;"),
        chain("let cell = 0; let g = || cell; cell = f; f = g;"),
        chain("f = Fn(\"x\").curry(take(f));"),
        chain("f = curry(f, f, [f]);"),
    ];
    for script in scripts {
        let error = run(&script).expect_err(&script);
        assert!(error.message().contains("too large"), "{script}\n{error}");
    }
}

#[test]
fn closures_that_are_dropped_do_not_count_and_the_others_share_their_variables() {
    run("let sum = 0; const STEP = 2;
         for i in 0..60000 { let mine = STEP; (|| sum += mine * STEP).call(); }
         let add = |a, b| a + b;
         let text = \"a b a\"; text.replace(\"a\", \"cc\");
         if sum != 240000 || add.curry(1).call(2) != 3 { throw sum; }
         if text.split_rev(' ', 2) != [\"cc\", \"cc b\"] { throw text; }")
    .unwrap();
}
