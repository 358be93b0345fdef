target_sources(jibe_objects PRIVATE assumed.c attempt.c callable.c catch.c diagnose.c emit.c
               encoding.c fixed_dict.c instance.c layout.c numpy_objects.c pin.c spelling.c value.c)
