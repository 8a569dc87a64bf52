func.func @f(%t: tensor<4x!other.thing>) -> tensor<4x!other.thing> {
  return %t : tensor<4x!other.thing>
}
