import "auto";
