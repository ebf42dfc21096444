# A primary template comes before the files that specialise it.
library_files += files(
  'type_traits.cuh',
  'utility.cuh',
  'tuple.cuh',
  'array.cuh',
  'algorithm.cuh',
  'limits.cuh',
  'names.cuh',
)
