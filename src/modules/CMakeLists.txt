target_sources(jibe_objects PRIVATE import.c linking.c loader.c module.c plugin.c plugin_start.c
               source.c standard.c symbol.c)
