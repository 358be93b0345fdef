target_sources(jibe_objects PRIVATE answers.c quota.c session.c specialise.c)
