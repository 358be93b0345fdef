target_sources(jibe_objects PRIVATE answers.c choosers.c quota.c records.c resolve.c session.c specialise.c)
