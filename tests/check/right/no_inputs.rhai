import "auto" as auto;
