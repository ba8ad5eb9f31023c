FetchContent_MakeAvailable(Catch2)
list(APPEND CMAKE_MODULE_PATH "${Catch2_DIR}" "${catch2_SOURCE_DIR}/extras")
include(Catch)

# conda's Catch2 needs the C++ runtime that lies beside it, which may be newer than the compiler's.
cmake_path(SET catch2_runtime NORMALIZE "${Catch2_DIR}/../../libstdc++.so")
if(Catch2_DIR AND EXISTS "${catch2_runtime}")
  target_link_libraries(Catch2::Catch2 INTERFACE "${catch2_runtime}")
endif()

add_subdirectory(support)

# A Catch2 program with one ctest entry for each case.
function(lookback_add_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE lookback_test_support Catch2::Catch2WithMain)
  catch_discover_tests(${name} TEST_PREFIX "${name}: " PROPERTIES SKIP_REGULAR_EXPRESSION "1 skipped" TIMEOUT 300)
endfunction()

# A Catch2 program whose sources compile as one file, so that the kernels which they share are built once.
# `lookback_add_group` registers its cases.
function(lookback_add_suite name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(${name} PRIVATE lookback_test_support Catch2::Catch2WithMain)
endfunction()

# One ctest entry for the cases that a Catch2 filter selects, since every process pays for starting CUDA. Further
# arguments are its properties. A skip is told from the output: older Catch2 has the same exit code for four failures.
function(lookback_add_group program group filter)
  add_test(NAME ${program}.${group} COMMAND ${program} "${filter}" --rng-seed 1 --order decl)
  set_tests_properties(${program}.${group} PROPERTIES SKIP_REGULAR_EXPRESSION "assertions: +(- none -|0 )"
                                                      TIMEOUT 300 ${ARGN})
endfunction()

# One group for each back end. A GPU case has the tag [gpu], or is instantiated for `on_gpu`.
function(lookback_add_back_end_groups program)
  lookback_add_group(${program} cpu "~[gpu]~*on_gpu" ${ARGN})
  lookback_add_group(${program} gpu "[gpu],*on_gpu" ${ARGN})
endfunction()

foreach(directory scan load compile_errors build_modes protocol variants adapters package)
  add_subdirectory(${directory})
endforeach()
if(TARGET lookback::compiled)
  add_subdirectory(compiled)
endif()
