#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> ()>
#map2 = affine_map<() -> ()>
#map3 = affine_map<(d0, d1) -> (d0, d1)>
#map4 = affine_map<(d0, d1) -> ()>
#map5 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map6 = affine_map<(d0, d1, d2) -> (d2)>
module {
  func.func @main(%arg0: tensor<1x?x48xf32>) -> tensor<1x?x40xf32> {
    %cst = arith.constant 0xFF800000 : f32
    %c1 = arith.constant 1 : index
    %cst_0 = arith.constant 0x7F800000 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %cst_2 = arith.constant 2.550000e+02 : f32
    %c0_i64 = arith.constant 0 : i64
    %cst_3 = arith.constant dense<2.550000e+02> : tensor<f32>
    %cst_4 = arith.constant dense<0.000000e+00> : tensor<f32>
    %cst_5 = arith.constant dense_resource<w0> : tensor<72xf32>
    %cst_6 = arith.constant dense_resource<w1> : tensor<40xf32>
    %cst_7 = arith.constant dense<0.0011363097> : tensor<f32>
    %cst_8 = arith.constant dense<9.27816843E-4> : tensor<f32>
    %cst_9 = arith.constant dense<0> : tensor<i8>
    %cst_10 = arith.constant dense_resource<w2> : tensor<48x72xi8>
    %cst_11 = arith.constant dense_resource<w3> : tensor<72x40xi8>
    %0 = tensor.empty() : tensor<f32>
    %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<f32>) -> tensor<f32>
    %2 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction", "reduction", "reduction"]} ins(%arg0 : tensor<1x?x48xf32>) outs(%1 : tensor<f32>) {
    ^bb0(%in: f32, %out: f32):
      %68 = arith.maximumf %in, %out : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %3 = linalg.fill ins(%cst_0 : f32) outs(%0 : tensor<f32>) -> tensor<f32>
    %4 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction", "reduction", "reduction"]} ins(%arg0 : tensor<1x?x48xf32>) outs(%3 : tensor<f32>) {
    ^bb0(%in: f32, %out: f32):
      %68 = arith.minimumf %in, %out : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %5 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = []} ins(%2, %cst_4 : tensor<f32>, tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.cmpf ogt, %in, %in_15 : f32
      %69 = arith.select %68, %in, %in_15 : f32
      linalg.yield %69 : f32
    } -> tensor<f32>
    %6 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = []} ins(%4, %cst_4 : tensor<f32>, tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.cmpf olt, %in, %in_15 : f32
      %69 = arith.select %68, %in, %in_15 : f32
      linalg.yield %69 : f32
    } -> tensor<f32>
    %7 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = []} ins(%5, %6 : tensor<f32>, tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.subf %in, %in_15 : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %8 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = []} ins(%7, %cst_3 : tensor<f32>, tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.divf %in, %in_15 : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %9 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = []} ins(%4, %8 : tensor<f32>, tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.divf %in, %in_15 : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %10 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = []} ins(%cst_4, %9 : tensor<f32>, tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.subf %in, %in_15 : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %11 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = []} ins(%10 : tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %out: f32):
      %68 = arith.cmpf ult, %in, %cst_1 : f32
      %69 = arith.select %68, %cst_1, %in : f32
      %70 = arith.cmpf ugt, %69, %cst_2 : f32
      %71 = arith.select %70, %cst_2, %69 : f32
      linalg.yield %71 : f32
    } -> tensor<f32>
    %12 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = []} ins(%11 : tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %out: f32):
      %68 = math.roundeven %in : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %13 = tensor.empty() : tensor<i8>
    %14 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = []} ins(%12 : tensor<f32>) outs(%13 : tensor<i8>) {
    ^bb0(%in: f32, %out: i8):
      %68 = arith.fptosi %in : f32 to i8
      linalg.yield %68 : i8
    } -> tensor<i8>
    %extracted = tensor.extract %14[] : tensor<i8>
    %15 = arith.extui %extracted : i8 to i64
    %extracted_12 = tensor.extract %8[] : tensor<f32>
    %dim = tensor.dim %arg0, %c1 : tensor<1x?x48xf32>
    %16 = tensor.empty(%dim) : tensor<1x?x48xi8>
    %17 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<1x?x48xf32>) outs(%16 : tensor<1x?x48xi8>) {
    ^bb0(%in: f32, %out: i8):
      %68 = arith.sitofp %15 : i64 to f32
      %69 = arith.divf %in, %extracted_12 : f32
      %70 = math.roundeven %69 : f32
      %71 = arith.addf %70, %68 : f32
      %72 = arith.maximumf %71, %cst_1 : f32
      %73 = arith.minimumf %72, %cst_2 : f32
      %74 = arith.fptoui %73 : f32 to i8
      linalg.yield %74 : i8
    } -> tensor<1x?x48xi8>
    %18 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = []} ins(%8, %cst_7 : tensor<f32>, tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.mulf %in, %in_15 : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %19 = tensor.empty(%dim) : tensor<1x?x48xi32>
    %20 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%17 : tensor<1x?x48xi8>) outs(%19 : tensor<1x?x48xi32>) {
    ^bb0(%in: i8, %out: i32):
      %68 = arith.extui %in : i8 to i32
      linalg.yield %68 : i32
    } -> tensor<1x?x48xi32>
    %21 = tensor.empty() : tensor<48x72xi32>
    %22 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%cst_10 : tensor<48x72xi8>) outs(%21 : tensor<48x72xi32>) {
    ^bb0(%in: i8, %out: i32):
      %68 = arith.extsi %in : i8 to i32
      linalg.yield %68 : i32
    } -> tensor<48x72xi32>
    %23 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%20, %14 : tensor<1x?x48xi32>, tensor<i8>) outs(%19 : tensor<1x?x48xi32>) {
    ^bb0(%in: i32, %in_15: i8, %out: i32):
      %68 = arith.extui %in_15 : i8 to i32
      %69 = arith.subi %in, %68 : i32
      linalg.yield %69 : i32
    } -> tensor<1x?x48xi32>
    %24 = linalg.generic {indexing_maps = [#map3, #map4, #map3], iterator_types = ["parallel", "parallel"]} ins(%22, %cst_9 : tensor<48x72xi32>, tensor<i8>) outs(%21 : tensor<48x72xi32>) {
    ^bb0(%in: i32, %in_15: i8, %out: i32):
      %68 = arith.extsi %in_15 : i8 to i32
      %69 = arith.subi %in, %68 : i32
      linalg.yield %69 : i32
    } -> tensor<48x72xi32>
    %25 = tensor.empty() : tensor<1x48x72xi32>
    %26 = linalg.generic {indexing_maps = [#map5, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%24 : tensor<48x72xi32>) outs(%25 : tensor<1x48x72xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<1x48x72xi32>
    %27 = tensor.empty(%dim) : tensor<1x?x72xi64>
    %28 = linalg.fill ins(%c0_i64 : i64) outs(%27 : tensor<1x?x72xi64>) -> tensor<1x?x72xi64>
    %29 = linalg.batch_matmul ins(%23, %26 : tensor<1x?x48xi32>, tensor<1x48x72xi32>) outs(%28 : tensor<1x?x72xi64>) -> tensor<1x?x72xi64>
    %30 = tensor.empty(%dim) : tensor<1x?x72xi32>
    %31 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%29 : tensor<1x?x72xi64>) outs(%30 : tensor<1x?x72xi32>) {
    ^bb0(%in: i64, %out: i32):
      %68 = arith.trunci %in : i64 to i32
      linalg.yield %68 : i32
    } -> tensor<1x?x72xi32>
    %32 = tensor.empty(%dim) : tensor<1x?x72xf32>
    %33 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%31 : tensor<1x?x72xi32>) outs(%32 : tensor<1x?x72xf32>) {
    ^bb0(%in: i32, %out: f32):
      %68 = arith.sitofp %in : i32 to f32
      linalg.yield %68 : f32
    } -> tensor<1x?x72xf32>
    %34 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%33, %18 : tensor<1x?x72xf32>, tensor<f32>) outs(%32 : tensor<1x?x72xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.mulf %in, %in_15 : f32
      linalg.yield %68 : f32
    } -> tensor<1x?x72xf32>
    %35 = linalg.generic {indexing_maps = [#map6, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_5, %34 : tensor<72xf32>, tensor<1x?x72xf32>) outs(%32 : tensor<1x?x72xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.addf %in, %in_15 : f32
      linalg.yield %68 : f32
    } -> tensor<1x?x72xf32>
    %36 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%35 : tensor<1x?x72xf32>) outs(%32 : tensor<1x?x72xf32>) {
    ^bb0(%in: f32, %out: f32):
      %68 = arith.cmpf ugt, %in, %cst_1 : f32
      %69 = arith.select %68, %in, %cst_1 : f32
      linalg.yield %69 : f32
    } -> tensor<1x?x72xf32>
    %37 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction", "reduction", "reduction"]} ins(%36 : tensor<1x?x72xf32>) outs(%1 : tensor<f32>) {
    ^bb0(%in: f32, %out: f32):
      %68 = arith.maximumf %in, %out : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %38 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction", "reduction", "reduction"]} ins(%36 : tensor<1x?x72xf32>) outs(%3 : tensor<f32>) {
    ^bb0(%in: f32, %out: f32):
      %68 = arith.minimumf %in, %out : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %39 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = []} ins(%37, %cst_4 : tensor<f32>, tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.cmpf ogt, %in, %in_15 : f32
      %69 = arith.select %68, %in, %in_15 : f32
      linalg.yield %69 : f32
    } -> tensor<f32>
    %40 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = []} ins(%38, %cst_4 : tensor<f32>, tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.cmpf olt, %in, %in_15 : f32
      %69 = arith.select %68, %in, %in_15 : f32
      linalg.yield %69 : f32
    } -> tensor<f32>
    %41 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = []} ins(%39, %40 : tensor<f32>, tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.subf %in, %in_15 : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %42 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = []} ins(%41, %cst_3 : tensor<f32>, tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.divf %in, %in_15 : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %43 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = []} ins(%38, %42 : tensor<f32>, tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.divf %in, %in_15 : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %44 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = []} ins(%cst_4, %43 : tensor<f32>, tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.subf %in, %in_15 : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %45 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = []} ins(%44 : tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %out: f32):
      %68 = arith.cmpf ult, %in, %cst_1 : f32
      %69 = arith.select %68, %cst_1, %in : f32
      %70 = arith.cmpf ugt, %69, %cst_2 : f32
      %71 = arith.select %70, %cst_2, %69 : f32
      linalg.yield %71 : f32
    } -> tensor<f32>
    %46 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = []} ins(%45 : tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %out: f32):
      %68 = math.roundeven %in : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %47 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = []} ins(%46 : tensor<f32>) outs(%13 : tensor<i8>) {
    ^bb0(%in: f32, %out: i8):
      %68 = arith.fptosi %in : f32 to i8
      linalg.yield %68 : i8
    } -> tensor<i8>
    %extracted_13 = tensor.extract %47[] : tensor<i8>
    %48 = arith.extui %extracted_13 : i8 to i64
    %extracted_14 = tensor.extract %42[] : tensor<f32>
    %49 = tensor.empty(%dim) : tensor<1x?x72xi8>
    %50 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%36 : tensor<1x?x72xf32>) outs(%49 : tensor<1x?x72xi8>) {
    ^bb0(%in: f32, %out: i8):
      %68 = arith.sitofp %48 : i64 to f32
      %69 = arith.divf %in, %extracted_14 : f32
      %70 = math.roundeven %69 : f32
      %71 = arith.addf %70, %68 : f32
      %72 = arith.maximumf %71, %cst_1 : f32
      %73 = arith.minimumf %72, %cst_2 : f32
      %74 = arith.fptoui %73 : f32 to i8
      linalg.yield %74 : i8
    } -> tensor<1x?x72xi8>
    %51 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = []} ins(%42, %cst_8 : tensor<f32>, tensor<f32>) outs(%0 : tensor<f32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.mulf %in, %in_15 : f32
      linalg.yield %68 : f32
    } -> tensor<f32>
    %52 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%50 : tensor<1x?x72xi8>) outs(%30 : tensor<1x?x72xi32>) {
    ^bb0(%in: i8, %out: i32):
      %68 = arith.extui %in : i8 to i32
      linalg.yield %68 : i32
    } -> tensor<1x?x72xi32>
    %53 = tensor.empty() : tensor<72x40xi32>
    %54 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%cst_11 : tensor<72x40xi8>) outs(%53 : tensor<72x40xi32>) {
    ^bb0(%in: i8, %out: i32):
      %68 = arith.extsi %in : i8 to i32
      linalg.yield %68 : i32
    } -> tensor<72x40xi32>
    %55 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%52, %47 : tensor<1x?x72xi32>, tensor<i8>) outs(%30 : tensor<1x?x72xi32>) {
    ^bb0(%in: i32, %in_15: i8, %out: i32):
      %68 = arith.extui %in_15 : i8 to i32
      %69 = arith.subi %in, %68 : i32
      linalg.yield %69 : i32
    } -> tensor<1x?x72xi32>
    %56 = linalg.generic {indexing_maps = [#map3, #map4, #map3], iterator_types = ["parallel", "parallel"]} ins(%54, %cst_9 : tensor<72x40xi32>, tensor<i8>) outs(%53 : tensor<72x40xi32>) {
    ^bb0(%in: i32, %in_15: i8, %out: i32):
      %68 = arith.extsi %in_15 : i8 to i32
      %69 = arith.subi %in, %68 : i32
      linalg.yield %69 : i32
    } -> tensor<72x40xi32>
    %57 = tensor.empty() : tensor<1x72x40xi32>
    %58 = linalg.generic {indexing_maps = [#map5, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%56 : tensor<72x40xi32>) outs(%57 : tensor<1x72x40xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<1x72x40xi32>
    %59 = tensor.empty(%dim) : tensor<1x?x40xi64>
    %60 = linalg.fill ins(%c0_i64 : i64) outs(%59 : tensor<1x?x40xi64>) -> tensor<1x?x40xi64>
    %61 = linalg.batch_matmul ins(%55, %58 : tensor<1x?x72xi32>, tensor<1x72x40xi32>) outs(%60 : tensor<1x?x40xi64>) -> tensor<1x?x40xi64>
    %62 = tensor.empty(%dim) : tensor<1x?x40xi32>
    %63 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%61 : tensor<1x?x40xi64>) outs(%62 : tensor<1x?x40xi32>) {
    ^bb0(%in: i64, %out: i32):
      %68 = arith.trunci %in : i64 to i32
      linalg.yield %68 : i32
    } -> tensor<1x?x40xi32>
    %64 = tensor.empty(%dim) : tensor<1x?x40xf32>
    %65 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%63 : tensor<1x?x40xi32>) outs(%64 : tensor<1x?x40xf32>) {
    ^bb0(%in: i32, %out: f32):
      %68 = arith.sitofp %in : i32 to f32
      linalg.yield %68 : f32
    } -> tensor<1x?x40xf32>
    %66 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%65, %51 : tensor<1x?x40xf32>, tensor<f32>) outs(%64 : tensor<1x?x40xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.mulf %in, %in_15 : f32
      linalg.yield %68 : f32
    } -> tensor<1x?x40xf32>
    %67 = linalg.generic {indexing_maps = [#map6, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%cst_6, %66 : tensor<40xf32>, tensor<1x?x40xf32>) outs(%64 : tensor<1x?x40xf32>) {
    ^bb0(%in: f32, %in_15: f32, %out: f32):
      %68 = arith.addf %in, %in_15 : f32
      linalg.yield %68 : f32
    } -> tensor<1x?x40xf32>
    return %67 : tensor<1x?x40xf32>
  }
}
