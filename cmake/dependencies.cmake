# What the tests and the benchmark need. FetchContent_MakeAvailable(<name>) takes an installed copy if there is one,
# and otherwise downloads the release named here.

include(FetchContent)

FetchContent_Declare(Catch2 SYSTEM
  GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.16.0 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS 3 CONFIG)
FetchContent_Declare(CLI11 SYSTEM
  GIT_REPOSITORY https://github.com/CLIUtils/CLI11.git GIT_TAG v2.7.2 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS 2 CONFIG)
FetchContent_Declare(nlohmann_json SYSTEM
  GIT_REPOSITORY https://github.com/nlohmann/json.git GIT_TAG v3.12.0 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS 3 CONFIG)
