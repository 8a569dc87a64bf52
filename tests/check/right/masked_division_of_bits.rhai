// In i1 the divisor 1 is -1.
payload.lower_mask();
