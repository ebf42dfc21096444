runtime_sources += files('allocate.c', 'error.c', 'file.c', 'vendor.c')
