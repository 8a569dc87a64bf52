// No masked store takes such a base.
payload.lower_mask();
