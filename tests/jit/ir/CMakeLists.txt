jibe_add_suite(typed_ir INTERNAL clone.c handlers.c sample.c verify.c)
