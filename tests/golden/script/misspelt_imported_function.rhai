import "streams" as streams;
streams::shedule(payload);
