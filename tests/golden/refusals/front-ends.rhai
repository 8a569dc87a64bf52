import "./_expect" as expect;

expect::refusal(|| parse(`ml_program.global private mutable @state(dense<1> : tensor<2xi32>) : tensor<2xi32>
%old = ml_program.global_load @state : tensor<2xi32>
ml_program.global_store @state = %old : tensor<2xi32>`).lower_globals());
expect::refusal(|| parse(`func.func @f() -> complex<i32> {
  %r = complex.constant [1 : i32, 2 : i32] : complex<i32>
  return %r : complex<i32>
}`).decompose());
