runtime_sources += files('api.c', 'backend.c', 'device.c', 'kernel.c', 'memory.c', 'program.c')
