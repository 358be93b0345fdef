target_sources(jibe_objects PRIVATE box.c declared.c encoded.c foreign.c handles.c host_value.c
               instances.c native.c)
