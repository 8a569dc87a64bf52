func.func @parts(%grey: tensor<4x1xi8>, %chroma: tensor<4x2xi8>, %odd: tensor<4xi8>, %all: tensor<10xi8>) -> (tensor<4x3xi8>, tensor<10xi8>) {
  %pixels = tensor.concat dim(1) %grey, %chroma : (tensor<4x1xi8>, tensor<4x2xi8>) -> tensor<4x3xi8>
  %woven = tensor.insert_slice %odd into %all[1] [4] [2] : tensor<4xi8> into tensor<10xi8>
  return %pixels, %woven : tensor<4x3xi8>, tensor<10xi8>
}
