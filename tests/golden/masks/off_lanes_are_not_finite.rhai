// Infinities and NaNs in the off lanes of a contraction do not reach its sum, and -0.0 stays.
payload.lower_mask();
