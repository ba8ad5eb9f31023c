# find_package(lookback) gives lookback::lookback, and lookback::compiled if that was built.

include(CMakeFindDependencyMacro)

# FindThreads needs it, and a project may have enabled CUDA alone.
if(NOT CMAKE_CXX_COMPILER_LOADED)
  enable_language(CXX)
endif()

find_dependency(CUDAToolkit 12.9)
find_dependency(Threads)
find_dependency(CCCL CONFIG HINTS "${CUDAToolkit_TARGET_DIR}" "${CUDAToolkit_TARGET_DIR}/lib64/cmake")

include("${CMAKE_CURRENT_LIST_DIR}/lookback-targets.cmake")
