jibe_add_suite(type INTERNAL type.c)
jibe_add_suite(type_round_trip INTERNAL round_trip.c)
jibe_add_suite(type_threads INTERNAL threads.c)
