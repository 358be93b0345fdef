target_sources(jibe_objects PRIVATE array.c buffer.c dlpack.c encoded.c kind.c state.c string.c string_hash.c tuple.c
               value.c value_print.c)
