jibe_add_suite(syntax INTERNAL errors.c limits.c parser.c round_trip.c)
