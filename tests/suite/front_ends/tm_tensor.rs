use fastrand::Rng;

use super::{array, elements, engines};

/// Few different values, so that there are ties.
fn floats(count: usize) -> Vec<f32> {
    let mut rng = Rng::with_seed(count as u64);
    (0..count).map(|_| f32::from(rng.i8(-6..6)) / 4.0).collect()
}

fn scan(inclusive: bool, along: usize, body: &str) -> String {
    let rows = ["7", "3"][along];
    format!(
        "func.func @main(%x: tensor<3x7xi32>, %s: tensor<{rows}xi32>) -> (tensor<3x7xi32>, tensor<{rows}xi32>) {{
           %e = tensor.empty() : tensor<3x7xi32>
           %r:2 = tm_tensor.scan dimension({along}) inclusive({inclusive}) ins(%x : tensor<3x7xi32>)
               outs(%e, %s : tensor<3x7xi32>, tensor<{rows}xi32>) {{
           ^bb0(%total: i32, %next: i32):
             %new = {body} %total, %next : i32
             tm_tensor.yield %new : i32
           }} -> tensor<3x7xi32>, tensor<{rows}xi32>
           return %r#0, %r#1 : tensor<3x7xi32>, tensor<{rows}xi32>
         }}"
    )
}

#[test]
fn scans_give_running_totals() {
    let input: Vec<i32> = (0..21).map(|at| at * at % 11).collect();
    for (inclusive, along, sign) in [(true, 0, 1), (true, 1, 1), (true, 0, -1), (false, 1, -1)] {
        let (rows, length, [step, row_step]) = [(7, 3, [7, 1]), (3, 7, [1, 7])][along];
        let (mut expected, mut last) = (vec![0; 21], vec![]);
        for start in (0..rows).map(|row| row * row_step) {
            expected[start] = if inclusive { input[start] } else { 100 };
            for at in (1..length).map(|position| start + position * step) {
                expected[at] =
                    expected[at - step] + sign * input[if inclusive { at } else { at - step }];
            }
            last.push(expected[start + (length - 1) * step]);
        }
        for kernel in
            engines(&scan(inclusive, along, if sign > 0 { "arith.addi" } else { "arith.subi" }))
        {
            let found = kernel
                .run(&mut [array(&[3, 7], &input), array(&[rows], &vec![100; rows])])
                .unwrap();
            assert_eq!(
                (elements(&found[0]), elements(&found[1])),
                (expected.clone(), last.clone())
            );
        }
    }
}

#[test]
fn scatters_combine_repeated_indices_in_order() {
    // Single elements, and windows of 2x3 that start at any row and column.
    for (slice, window) in [("", [1, 1]), ("2x3x", [2, 3])] {
        let payload = format!(
            "func.func @main(%u: tensor<?x{slice}i32>, %at: tensor<?x2xi64>, %x: tensor<4x6xi32>) -> tensor<4x6xi32> {{
               %r = tm_tensor.scatter <dimension_map = [1, 0]> unique_indices(false)
                   ins(%u, %at : tensor<?x{slice}i32>, tensor<?x2xi64>) outs(%x : tensor<4x6xi32>) {{
               ^bb0(%new: i32, %old: i32):
                 %both = arith.subi %new, %old : i32
                 tm_tensor.yield %both : i32
               }} -> tensor<4x6xi32>
               return %r : tensor<4x6xi32>
             }}"
        );
        let (places, size) = ([3i64, 2, 0, 1, 3, 2, 2, 1], window[0] * window[1]);
        let (updates, mut expected): (Vec<i32>, _) = ((1..).take(4 * size).collect(), vec![50; 24]);
        for (position, update) in updates.iter().enumerate() {
            let (place, inner) = (&places[position / size * 2..], position % size);
            let at =
                (place[1] as usize + inner / window[1]) * 6 + place[0] as usize + inner % window[1];
            expected[at] = update - expected[at];
        }
        let shape = &[4, 2, 3][..if size == 1 { 1 } else { 3 }];
        for kernel in engines(&payload) {
            let mut arguments =
                [array(shape, &updates), array(&[4, 2], &places), array(&[4, 6], &[50; 24])];
            assert_eq!(elements::<i32>(&kernel.run(&mut arguments).unwrap()[0]), expected);
            arguments[1] = array(&[4, 2], &[4i64; 8]);
            assert!(kernel.run(&mut arguments).is_err());
        }
    }
}

/// For each row of `length`, the positions of its `kept` largest values, the earlier of equal ones first.
fn ranking(values: &[f32], length: usize, kept: usize) -> Vec<i32> {
    let ranked = |row: &[f32]| {
        let mut order: Vec<i32> = (0..length as i32).collect();
        order.sort_by(|&a, &b| row[b as usize].total_cmp(&row[a as usize]));
        order.into_iter().take(kept)
    };
    values.chunks(length.max(1)).flat_map(ranked).collect()
}

#[test]
fn sorts_are_stable_at_every_length() {
    let prefix =
        "tensor.extract_slice %r#1[0, 0] [2, 3] [1, 1] : tensor<2x?xi32> to tensor<2x3xi32>";
    let whole = "tensor.cast %r#1 : tensor<2x?xi32> to tensor<2x?xi32>";
    for (test, used, kept) in [("oge", whole, "?"), ("ogt", whole, "?"), ("oge", prefix, "3")] {
        let kernels = engines(&format!(
            "func.func @main(%x: tensor<2x?xf32>, %at: tensor<2x?xi32>) -> tensor<2x{kept}xi32> {{
               %r:2 = tm_tensor.sort dimension(1) outs(%x, %at : tensor<2x?xf32>, tensor<2x?xi32>) {{
               ^bb0(%a: f32, %b: f32, %i: i32, %j: i32):
                 %first = arith.cmpf {test}, %a, %b : f32
                 tm_tensor.yield %first : i1
               }} -> tensor<2x?xf32>, tensor<2x?xi32>
               %used = {used}
               return %used : tensor<2x{kept}xi32>
             }}"
        ));
        for length in kept.parse().unwrap_or(0)..20 {
            let (values, positions) =
                (floats(2 * length), Vec::from_iter(0..length as i32).repeat(2));
            for kernel in &kernels {
                let found = kernel
                    .run(&mut [array(&[2, length], &values), array(&[2, length], &positions)]);
                assert_eq!(
                    elements::<i32>(&found.unwrap()[0]),
                    ranking(&values, length, kept.parse().unwrap_or(length))
                );
            }
        }
    }
}

#[test]
fn top_k_prefers_the_lower_index() {
    let payload = "func.func @main(%x: tensor<2x30xf32>) -> tensor<2x4xi32> {
        %worst = arith.constant dense<0xFF800000> : tensor<2x4xf32>
        %none = arith.constant dense<2147483647> : tensor<2x4xi32>
        %r:2 = tm_tensor.topk dimension(1) ins(%x : tensor<2x30xf32>) outs(%worst, %none : tensor<2x4xf32>, tensor<2x4xi32>) {
        ^bb0(%a: f32, %b: f32):
          %better = arith.cmpf ogt, %a, %b : f32
          tm_tensor.yield %better : i1
        } -> tensor<2x4xf32>, tensor<2x4xi32>
        return %r#1 : tensor<2x4xi32>
      }";
    for kernel in engines(payload) {
        let found = kernel.run(&mut [array(&[2, 30], &floats(60))]).unwrap();
        assert_eq!(elements::<i32>(&found[0]), ranking(&floats(60), 30, 4));
    }
}

#[test]
fn attention_is_a_weighted_mean_of_the_values_that_the_mask_allows() {
    let (query, key, value) = (floats(2 * 5 * 4), floats(2 * 7 * 4), floats(2 * 7 * 3));
    // The first query of each head sees no key.
    let hides = |at: usize| at % 7 >= at / 7 % 5;
    let mask: Vec<f32> =
        (0..70).map(|at| if hides(at) { f32::NEG_INFINITY } else { at as f32 / 64.0 }).collect();
    for (option, scale) in [("", 0.5), ("<scale = 0.3>", 0.3)] {
        let mean = |at: usize| {
            let (row, first) = (at / 3, at / 15 * 7);
            let weight = |to: usize| {
                let score: f32 =
                    (0..4).map(|k| query[row * 4 + k] * key[(first + to) * 4 + k]).sum();
                (scale * score + mask[row * 7 + to]).exp()
            };
            let mixed: f32 = (0..7).map(|to| weight(to) * value[(first + to) * 3 + at % 3]).sum();
            if row % 5 == 0 { 0.0 } else { mixed / (0..7).map(weight).sum::<f32>() }
        };
        for kernel in engines(&format!(
            "func.func @main(%q: tensor<2x5x?xf32>, %k: tensor<2x?x?xf32>, %v: tensor<2x?x3xf32>, %m: tensor<2x5x?xf32>) -> tensor<2x5x3xf32> {{
               %e = tensor.empty() : tensor<2x5x3xf32>
               %r = tm_tensor.attention {option} ins(%q, %k, %v, %m : tensor<2x5x?xf32>, tensor<2x?x?xf32>, tensor<2x?x3xf32>, tensor<2x5x?xf32>)
                   outs(%e : tensor<2x5x3xf32>) -> tensor<2x5x3xf32>
               return %r : tensor<2x5x3xf32>
             }}"
        )) {
            let mut arguments = [array(&[2, 5, 4], &query), array(&[2, 7, 4], &key), array(&[2, 7, 3], &value), array(&[2, 5, 7], &mask)];
            let found = elements::<f32>(&kernel.run(&mut arguments).unwrap()[0]);
            assert!((0..30).all(|at| (found[at] - mean(at)).abs() < 1e-5), "{found:?}");
        }
    }
}
