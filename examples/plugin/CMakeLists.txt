jibe_add_plugin(example_signal signal.c)
