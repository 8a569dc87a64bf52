// Off lanes become the identity. Where only rows are off, they keep the accumulator.
payload.lower_mask();
