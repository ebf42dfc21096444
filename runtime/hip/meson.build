runtime_sources += files('apart.c', 'backend.c', 'code_object.c', 'compiler.c')
