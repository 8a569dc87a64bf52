// The lanes that pad a computed mask are poison, and are turned off before it is used.
payload.match_op("vector.transfer_write").distribute([4]);
