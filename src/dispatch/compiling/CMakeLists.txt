target_sources(jibe_objects PRIVATE answers.c session.c specialise.c)
