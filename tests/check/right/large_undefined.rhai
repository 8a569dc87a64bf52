// The payload is too large for the interpreter.
payload.canonicalize();
import "auto" as auto;
