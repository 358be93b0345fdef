target_sources(jibe_objects PRIVATE assigned.c crossing.c dataclasses.c description.c enums.c
               exceptions.c inspection.c instances.c members.c)
