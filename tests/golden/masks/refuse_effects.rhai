// An op with effects is never run unmasked.
payload.lower_mask();
