//! Safe kernels that check sizes and data-dependent indices first, and no single access.

use lanecraft::{Array, Datum, Module, Script};

const MAPS: &str = "#all = affine_map<(i, j) -> (i, j)>\n#row = affine_map<(i, j) -> (i)>\n";

/// `%r`: the rows of `%table` that `body` finds as `%row` for each `%id` of `%ids`.
fn lookup(ids: &str, id: &str, body: &str) -> String {
    format!(
        "%e = tensor.empty(%n) : !m
         %r = linalg.generic {{indexing_maps = [#row, #all], iterator_types = [\"parallel\", \"parallel\"]}}
             ins({ids} : tensor<?x{id}>) outs(%e : !m) {{
           ^bb0(%id: {id}, %old: f32):
             {body}
             %column = linalg.index 1 : index
             %found = tensor.extract %table[%row, %column] : tensor<?x?xf32>
             linalg.yield %found : f32
         }} -> !m"
    )
}

fn module(body: &str) -> Module {
    let text = format!(
        "{MAPS} !m = tensor<?x20xf32>
         func.func @f(%table: tensor<?x?xf32>, %ids: tensor<?xi64>, %k: index) -> !m {{
           %c0 = arith.constant 0 : index
           %n = tensor.dim %ids, %c0 : tensor<?xi64>
           {body}
           return %r : !m
         }}"
    );
    Module::parse(&text).unwrap_or_else(|error| panic!("{error}"))
}

fn arguments(random: &mut fastrand::Rng) -> [Datum; 3] {
    let (rows, columns) = (random.i64(2..7), [20, 20, 20, 19, 40][random.usize(..5)]);
    let table: Vec<f32> = (0..rows * columns).map(|at| at as f32).collect();
    let count = random.usize(1..5);
    let id = |_| {
        if random.u8(..8) == 0 {
            [-1, rows, i64::MAX][random.usize(..3)]
        } else {
            random.i64(0..rows)
        }
    };
    let ids: Vec<i64> = (0..count).map(id).collect();
    let ids = Array::from_slice(&[count as i64], &ids).unwrap().guarded().unwrap();
    let table = Array::from_slice(&[rows, columns], &table).unwrap().guarded().unwrap();
    [table.into(), ids.into(), Datum::index([-1, 0, 1, 2, 3, 4, 1 << 62][random.usize(..7)])]
}

const DIRECT: &str = "%row = arith.index_cast %id : i64 to index";
const SCALED: &str = "%x = arith.sitofp %id : i64 to f32 %half = arith.constant 0.5 : f32
    %y = arith.mulf %x, %half : f32 %z = arith.fptosi %y : f32 to i32 %row = arith.index_cast %z : i32 to index";

#[test]
fn a_guarded_kernel_fails_just_where_the_interpreter_does() {
    let doubled = |from: &str| {
        format!("%r = linalg.add ins({from}, {from} : !m, !m) outs({from} : !m) -> !m")
    };
    let bodies = [
        lookup("%ids", "i64", DIRECT),
        lookup("%ids", "i64", SCALED),
        lookup("%ids", "i64", "%at = arith.index_cast %id : i64 to index %next = tensor.extract %ids[%at] : tensor<?xi64>
               %row = arith.index_cast %next : i64 to index"),
        format!("%s = tensor.extract_slice %table[%k, 0] [%n, 20] [1, 1] : tensor<?x?xf32> to !m {}", doubled("%s")),
        format!("%t = tensor.cast %table : tensor<?x?xf32> to !m %s = tensor.concat dim(0) %t, %t : (!m, !m) -> !m {}", doubled("%s")),
        format!("%twenty = arith.constant 20 : index %shape = tensor.from_elements %k, %twenty : tensor<2xindex>
                 %s = tensor.reshape %table(%shape) : (tensor<?x?xf32>, tensor<2xindex>) -> !m {}", doubled("%s")),
        format!("%flat = tensor.collapse_shape %table [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
                 %s = tensor.expand_shape %flat [[0, 1]] output_shape [%n, 20] : tensor<?xf32> into !m {}", doubled("%s")),
    ];
    for body in bodies {
        let (module, mut random) = (module(&body), fastrand::Rng::with_seed(1));
        let reference = module.interpret("f").unwrap();
        module.run(&Script::load("auto").unwrap()).unwrap();
        assert!(!module.checks_each_access("f"), "{body}");
        let (kernel, mut outcomes) = (module.compile("f").unwrap(), [0, 0]);
        for _ in 0..200 {
            let mut arguments = arguments(&mut random);
            let (expected, found) = (reference.run(&mut arguments), kernel.run(&mut arguments));
            outcomes[usize::from(found.is_ok())] += 1;
            assert!(
                found.as_ref().ok() == expected.as_ref().ok(),
                "{body}\n{:?}\n{:?}",
                found.err(),
                expected.err()
            );
        }
        assert!(!outcomes.contains(&0), "{body}");
    }
}

#[test]
fn an_index_that_a_schedule_could_change_gets_no_guard() {
    let undefined = "%blank = tensor.empty(%n) : tensor<?xi64>".to_owned()
        + lookup("%blank", "i64", DIRECT).as_str();
    assert!(module(&undefined).checks_each_access("f"));
    for (body, is_checked) in [(DIRECT, false), (SCALED, true)] {
        let module =
            module(&format!("{} %unused = arith.addf %r, %r : !m", lookup("%ids", "i64", body)));
        module.run(&Script::new(r#"payload.allow(["fast"]);"#)).unwrap();
        assert_eq!(module.checks_each_access("f"), is_checked);
    }
}

#[test]
fn a_bound_call_is_guarded_on_each_run() {
    let kernel = module(&lookup("%ids", "i64", DIRECT)).compile("f").unwrap();
    let (table, mut ids) = (lanecraft::ndarray::Array2::<f32>::zeros((3, 20)), [2i64]);
    let mut call =
        kernel.bind([table.view().into(), (&mut ids[..]).into(), 0isize.into()]).unwrap();
    assert!(call.run().is_ok());
    call.elements_mut::<i64>(1).unwrap()[0] = 3;
    let error = call.run().err().unwrap();
    assert_eq!(error.message(), "`tensor.extract` goes outside its buffer");
}
