runtime_sources += files('cache.c', 'key.c')
