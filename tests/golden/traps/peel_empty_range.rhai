// A loop with step 4 is peeled and then run with a lower bound above its upper bound. It
// must run zero times, and the peeled last step must not run either. The program counts
// iterations for 9..6, 2..13 and 5..5.
let kernel = payload.match_function("kernel");
kernel.match_op("scf.for")[0].peel();
