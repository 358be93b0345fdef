add_subdirectory(provider)
add_subdirectory(lower)
target_sources(jibe_objects PRIVATE baseline.c cpu_backend.c emit.c guard.c link.c llvm_text.c
                                    pass_list.c target_machine.c tools.c)
