translator_sources += files(
    'attribute.c',
    'describe.c',
    'elements.c',
    'expand.c',
    'kernels.c',
    'name.c',
    'range.c',
    'reach.c',
    'signature.c',
    'writes.c',
)
