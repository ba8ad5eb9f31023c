FetchContent_MakeAvailable(CLI11 nlohmann_json)

add_library(portable_cases OBJECT portable_cases.cu)
set_target_properties(portable_cases PROPERTIES CUDA_ARCHITECTURES 80-virtual)
target_compile_options(portable_cases PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
target_link_libraries(portable_cases PUBLIC lookback::lookback)

add_executable(lookback_bench main.cpp harness.cu sum_cases.cu operator_cases.cu iterator_cases.cu shape_cases.cu
                              size_cases.cu host_cases.cpp)
target_link_libraries(lookback_bench PRIVATE portable_cases CLI11::CLI11 nlohmann_json::nlohmann_json CUDA::cudart_static)
# As one file, the cases parse CUB and Thrust once.
set_target_properties(lookback_bench PROPERTIES UNITY_BUILD ON)
set_source_files_properties(main.cpp host_cases.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# libstdc++ runs std::execution::par on TBB, and serially without it.
find_package(TBB CONFIG QUIET)
if(TBB_FOUND)
  target_link_libraries(lookback_bench PRIVATE TBB::tbb)
endif()

add_subdirectory(experiments)
