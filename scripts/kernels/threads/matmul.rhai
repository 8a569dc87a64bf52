// A band of the output's rows for each core.
import "threads" as threads;

threads::product(payload.match_op("linalg.matmul"));
