# The archive and the .deb, which scripts/package makes with CPack.

set(CPACK_GENERATOR TXZ DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/package)
set(CPACK_PACKAGE_FILE_NAME cureduce-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The cureduce maintainers <maintainers@cureduce.example>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "test-case reducer for CUDA kernels")
set(CPACK_PACKAGE_DESCRIPTION
    "Says whether a CUDA kernel that gives wrong results is at fault, or its
compiler, and shrinks the kernel to a few lines for a vendor ticket. It works
with or without a GPU.

This package holds no part of the CUDA toolkit. Where there is none,
cureduce-install-toolkit fetches NVIDIA's own packages.")
set(CPACK_THREADS 0)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/DebianLayout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE amd64)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, python3-pip")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS slurm-client)

include(CPack)
