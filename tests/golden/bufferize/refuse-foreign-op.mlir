func.func @f(%t: tensor<4xf32>) {
  "other.consume"(%t) : (tensor<4xf32>) -> ()
  return
}
