// Two steps in a branch keep their order.
//! A schedule for any payload, chosen from the structure of its ops. What it cannot improve, it
//! leaves. It reorders a float sum only under `reassoc`, or in a named contraction or convolution.

import "planner" as planner;

planner::schedule(payload);
