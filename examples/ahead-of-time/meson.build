# Translates a kernel when the application is built, and again whenever it or one of its headers changes.
project('smooth', 'c', default_options: ['c_std=c11'])

crosswarp = find_program('crosswarp')
emit = [crosswarp, 'emit', '@INPUT@', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@']

# OpenCL C to ship, with a description of how to build and launch it.
custom_target(
    input: 'smooth.cu',
    output: ['smooth.cl', 'smooth.json'],
    depfile: 'smooth.cl.d',
    command: emit + ['--target', 'opencl', '--manifest', '@OUTPUT1@'],
    build_by_default: true,
)

# Plain C, which main.c includes. Its opening comment gives the options that it needs.
kernel = custom_target(
    input: 'smooth.cu',
    output: 'smooth.inc',
    depfile: 'smooth.inc.d',
    command: emit + ['--target', 'cpu'],
)
executable('smooth', 'main.c', kernel, c_args: ['-fno-strict-aliasing', '-fsigned-char'])
