target_sources(jibe_objects PRIVATE callback.c code.c import.c key.c list.c loader.c module.c op.c
                                    overload.c plugin.c resolve.c retarget.c scope.c source.c
                                    standard.c symbol.c table.c target.c)
