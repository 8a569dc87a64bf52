func.func private @elsewhere()

func.func @caller() {
  call @elsewhere() : () -> ()
  return
}
