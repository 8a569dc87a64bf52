// The gaps may hold any value, and the input may be longer than the windows need.
import "../refusals/_expect" as expect;

payload.match_op("linalg.conv_2d_*").split_phases();
expect::refusal(|| payload.match_op("linalg.conv_1d_*").split_phases());
