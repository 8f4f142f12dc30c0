#pragma once

// Marks what a GPU kernel may call as well. This folder uses nothing that device code lacks.
#if defined(__CUDACC__)
#define SHAPEWRIGHT_HOST_DEVICE __host__ __device__
#else
#define SHAPEWRIGHT_HOST_DEVICE
#endif
