library_files += files(
  'algorithm.cuh',
  'array.cuh',
  'limits.cuh',
  'names.cuh',
  'tuple.cuh',
  'type_traits.cuh',
  'utility.cuh',
)
