library_files += files(
  'array.cuh',
  'atomics.cuh',
  'bits.cuh',
  'indices.cuh',
  'memory.cuh',
  'system.cuh',
  'traits.cuh',
  'typedefs.cuh',
)
