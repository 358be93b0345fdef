target_sources(jibe_objects PRIVATE iterate.c locals.c loop.c raise.c statement.c try.c)
