# Each folder adds its files of the kernel language.
library_files = []
library_includes = []
subdir('core')
subdir('math')
subdir('types')
subdir('std')
subdir('warp')
