// The buffer is gone where the branch is not taken.
payload.find_ops("scf.if")[1].to_selects();
