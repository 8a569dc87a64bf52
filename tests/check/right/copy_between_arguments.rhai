// A copy onto a part of its source has no meaning.
import "auto";
