runtime_sources += files('allocate.c', 'dtype.c', 'error.c', 'file.c', 'vendor.c')
