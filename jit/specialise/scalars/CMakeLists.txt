target_sources(jibe_objects PRIVATE arithmetic.c bigint.c compare.c convert.c promote.c rules.c)
