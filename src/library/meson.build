# Each folder adds its files of the kernel language.
library_files = []
subdir('warp')
