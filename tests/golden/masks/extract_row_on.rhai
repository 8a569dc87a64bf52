// A row that is surely on is a mask of the remaining bounds, scalable or not.
payload.canonicalize();
