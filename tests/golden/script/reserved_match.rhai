payload.match("func.func");
