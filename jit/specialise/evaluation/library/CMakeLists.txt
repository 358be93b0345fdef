target_sources(jibe_objects PRIVATE builtins.c container_primitives.c encoded_calls.c library.c
               primitives.c table_primitives.c text.c text_calls.c)
