payload.match_function("scal");
