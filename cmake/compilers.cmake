# How this project's own programs are compiled. None of it reaches a target that links lookback::lookback.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --list-gpus OUTPUT_VARIABLE lookback_gpus ERROR_QUIET)
  if(lookback_gpus MATCHES "^GPU ")
    set(lookback_architectures native)
  else()
    set(lookback_architectures 90-real)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${lookback_architectures} CACHE STRING "The GPUs to compile for")
endif()
enable_language(CUDA)

# nvcc has a host compiler of its own, which must be one that it supports: GCC 15 or older.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Building lookback's programs needs GCC 16, but ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}. Set CXX to a newer one. The headers alone need only C++17.")
endif()

# A program with sources of both kinds must link the C++ compiler's library, not the older one of nvcc's host compiler.
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/lib/gcc/")

# The newest standard of each compiler. nvcc gains C++23 only in 13.3.
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CUDA_STANDARD 20)
foreach(language CXX CUDA)
  set(CMAKE_${language}_STANDARD_REQUIRED ON)
  set(CMAKE_${language}_EXTENSIONS OFF)
endforeach()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
  # A newer compiler's new warning must not stop `pip install`.
  if(NOT SKBUILD)
    option(CMAKE_COMPILE_WARNING_AS_ERROR "Treat warnings as errors" ON)
  endif()
endif()
