runtime_sources += files('backend.c', 'compiler.c', 'watch.c')
