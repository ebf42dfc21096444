library_files += files(
  'bfloat16.cuh',
  'complex.cuh',
  'cu_complex.cuh',
  'half.cuh',
  'narrowing.cuh',
  'vectors.cuh',
)
library_includes += files(
  'narrow_pair.inc',
  'narrow_scalar.inc',
)
