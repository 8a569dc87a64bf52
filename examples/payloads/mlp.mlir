#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
module {
  func.func @main(%arg0: tensor<2x8xf32>) -> tensor<2x16xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant dense_resource<torch_tensor_16_8_torch.float32> : tensor<16x8xf32>
    %cst_1 = arith.constant dense_resource<torch_tensor_16_torch.float32> : tensor<16xf32>
    %0 = tensor.empty() : tensor<8x16xf32>
    %transposed = linalg.transpose ins(%cst_0 : tensor<16x8xf32>) outs(%0 : tensor<8x16xf32>) permutation = [1, 0] 
    %1 = tensor.empty() : tensor<2x16xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<2x16xf32>) -> tensor<2x16xf32>
    %3 = linalg.matmul ins(%arg0, %transposed : tensor<2x8xf32>, tensor<8x16xf32>) outs(%2 : tensor<2x16xf32>) -> tensor<2x16xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%3, %cst_1 : tensor<2x16xf32>, tensor<16xf32>) outs(%1 : tensor<2x16xf32>) {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %6 = arith.addf %in, %in_2 : f32
      linalg.yield %6 : f32
    } -> tensor<2x16xf32>
    %5 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%4 : tensor<2x16xf32>) outs(%1 : tensor<2x16xf32>) {
    ^bb0(%in: f32, %out: f32):
      %6 = arith.cmpf ugt, %in, %cst : f32
      %7 = arith.select %6, %in, %cst : f32
      linalg.yield %7 : f32
    } -> tensor<2x16xf32>
    return %5 : tensor<2x16xf32>
  }
}

{-#
  dialect_resources: {
    builtin: {
      torch_tensor_16_8_torch.float32: "0x040000000016953E6C0871BEBBE12FBCDDB6A13E71857DBCEAE6A0BDF4371DBEED3131BE1B7581BE8C94853D54D2BCBDA287A13E998184BE0F6D963EF98529BEBC7DFC3D9346813E12CE993E8EC6413EEBB4C43DDCFE693D8861293E576906BEE0B52EBD7192473E7EC89EBE8AFD593ECD6E4B3EF6E8993CCC2D113EA4598C3EAFFD68BED135CC3ABDEE86BE446BA0BEEDD85BBDF1593EBE6F5CB9BD13A3803E09E5B5BD9D8F6F3ED59E423E571EA0BDB7B81B3E4750853EBF31A0BE63B108BE3E2581BE1BF0ADBE2AB27DBC3F8D9ABE76C1A23E79BA363EEB01143E0C820CBE864EFA3D1E6550BEEFA1953ECB5EF53D59680EBE0FED8FBDBA3A8CBEA1E43F3E962886BE1F8669BDEB339FBE50149BBE7E121E3E68BFA4BDADFB3BBE28E5593EB53B8C3ED1E64ABEE761913E631CE53C61B7A2BE57F183BC9715483E14D7103E71DDAABE5C346E3DAB3CB3BEDAFE5C3E40CD50BD23216BBE70129E3DD9850EBE7DC2613ECBC141BE09728C3DE610BA3D4A5089BD6E415B3D438C673E29BE713EF6107A3ECF9682BEB7B5923EAAEF9D3ED7CF473D9126A3BD179FF6BB6D12ADBEA2711E3E8C39363E5247263EF6F0983E2C1D82BEDF2E02BDD53AF23DF90A433E2DCC9EBE6589BA3C67AA92BE5682273E504A8CBEE505143DE6079EBD2F3DD33DFA2805BEFC93F03DAAFDE53DE76E333EC4F2AF3DA9A2BDBDCB5F843E7DD86D3E720F3B3E",
      torch_tensor_16_torch.float32: "0x040000005A208F3DECE6793EC61D1A3D23C280BC4F10AC3E2E9A84BEEFAFB03E5F5A4BBE63531DBE8638743E3F8A83BEB13183BE54C64DBE9D1244BEF8AD743EEB17823E"
    }
  }
#-}

