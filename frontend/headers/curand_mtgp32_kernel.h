// Clang's wrapper includes this only to adapt it to Clang's own threadIdx. A toolkit may lack it.
