runtime_sources += files('device.c', 'faults.c', 'memory.c', 'queue.c')
