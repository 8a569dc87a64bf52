func.func @spin(%from: i64, %to: i64, %step: i64) {
  scf.for unsigned %i = %from to %to step %step : i64 {
  }
  return
}
