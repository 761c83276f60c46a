// Clang's wrapper reads the toolkit's header of this name twice: for the host, then for the device.
// Host code is never compiled here, so a few declarations do for the first.
#ifdef __CUDACC__
#include <crt/math_functions.hpp>
#else
float rsqrtf(float), rcbrtf(float), sinpif(float), cospif(float), erfcinvf(float);
float normcdfinvf(float), normcdff(float), erfcxf(float);
void sincospif(float, float*, float*);
#endif
