library_files += files('position.cuh', 'window.cuh')
