target_sources(jibe_objects PRIVATE answers.c quota.c resolve.c session.c specialise.c)
