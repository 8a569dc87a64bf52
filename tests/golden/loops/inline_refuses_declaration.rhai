// There must be a body to inline.
payload.match_op("func.call").inline();
