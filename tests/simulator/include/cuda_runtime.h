// The simulator declares all that a kernel needs from this header.
