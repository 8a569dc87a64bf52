// With AVX-512, the load of a row and the shuffle of its pairs have one mask, and must stay apart.
import "auto";
