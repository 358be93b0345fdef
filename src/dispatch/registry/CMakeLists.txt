target_sources(jibe_objects PRIVATE callback.c code.c import.c key.c linking.c list.c loader.c module.c op.c
                                    overload.c plugin.c plugin_start.c resolve.c retarget.c target_spec.c scope.c source.c
                                    standard.c symbol.c table.c target.c target_spec.c)
