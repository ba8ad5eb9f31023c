cmake_minimum_required(VERSION 4.4)
project(lookback VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Single-pass prefix scans at the speed of a copy")

option(LOOKBACK_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LOOKBACK_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(LOOKBACK_BUILD_BENCH "Build the benchmark and the experiments" ${PROJECT_IS_TOP_LEVEL})
option(LOOKBACK_BUILD_LIBRARY "Build lookback::compiled, for callers without nvcc" ${PROJECT_IS_TOP_LEVEL})
option(LOOKBACK_BUILD_PYTHON "Build the Python module, and the library under it" OFF)
option(LOOKBACK_INSTALL "Generate install rules" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)

if(LOOKBACK_BUILD_TESTS OR LOOKBACK_BUILD_EXAMPLES OR LOOKBACK_BUILD_BENCH OR LOOKBACK_BUILD_LIBRARY
   OR LOOKBACK_BUILD_PYTHON)
  include(cmake/compilers.cmake)
endif()

find_package(CUDAToolkit 12.9 REQUIRED)
find_package(Threads REQUIRED)
# CCCL_ROOT or CCCL_DIR chooses another CCCL than the toolkit's. On Debian, CMake skips lib64 unless told.
find_package(CCCL CONFIG REQUIRED HINTS "${CUDAToolkit_TARGET_DIR}" "${CUDAToolkit_TARGET_DIR}/lib64/cmake")

add_library(lookback INTERFACE)
add_library(lookback::lookback ALIAS lookback)
target_include_directories(lookback INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                              "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
# The headers keep to nvcc's default standard, so that `nvcc -Iinclude app.cu` needs no other flag.
target_compile_features(lookback INTERFACE cxx_std_17)
target_link_libraries(lookback INTERFACE CCCL::CCCL CUDA::toolkit Threads::Threads)

if(LOOKBACK_BUILD_TESTS OR LOOKBACK_BUILD_BENCH)
  include(cmake/dependencies.cmake)
endif()
if(LOOKBACK_BUILD_TESTS OR LOOKBACK_BUILD_EXAMPLES)
  enable_testing()
endif()

if(LOOKBACK_BUILD_LIBRARY OR LOOKBACK_BUILD_PYTHON)
  add_subdirectory(src)
endif()
if(LOOKBACK_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(LOOKBACK_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(LOOKBACK_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(LOOKBACK_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()

# A wheel holds the Python module alone.
if(LOOKBACK_INSTALL AND NOT SKBUILD)
  include(cmake/install.cmake)
endif()
