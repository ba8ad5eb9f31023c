# A user's project, which gets lookback in one of three ways.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX CUDA)

# With the toolkit on PATH, CMake would find its CCCL unaided. Not every user has it there.
find_package(Git QUIET)
set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)

if(LOOKBACK_SOURCE)
  add_subdirectory("${LOOKBACK_SOURCE}" lookback)
elseif(LOOKBACK_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(lookback GIT_REPOSITORY "${LOOKBACK_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(lookback)
else()
  find_package(lookback 0.1 REQUIRED)
endif()

if(lookback_SOURCE_DIR)
  get_directory_property(subdirectories DIRECTORY "${lookback_SOURCE_DIR}" SUBDIRECTORIES)
  get_directory_property(targets DIRECTORY "${lookback_SOURCE_DIR}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(subdirectories OR NOT type STREQUAL "INTERFACE_LIBRARY")
      message(FATAL_ERROR "As a subproject, lookback must build nothing, but it has: ${target} ${subdirectories}")
    endif()
  endforeach()
endif()

# The oldest standard that the headers take.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)

enable_testing()

function(add_program name source library)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${library})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_program(with_nvcc with_nvcc.cu lookback::lookback)
add_program(host_only host_only.cpp lookback::lookback)
if(EXPECT_COMPILED)
  add_program(compiled compiled.cpp lookback::compiled)
endif()
