cmake_minimum_required(VERSION 3.20)
project(dropped_tests CXX)

# The SDK lies beside the canary on the PATH. To use another, give cmake -Dcanary_ROOT=FOLDER.
find_program(program canary)
get_filename_component(program "${program}" REALPATH)
get_filename_component(prefix "${program}/../.." ABSOLUTE)
find_package(canary REQUIRED HINTS "${prefix}")
canary_add_plugin(dropped_tests-plugin dropped_tests.cpp)
# canary.toml expects the plugin in ./build.
set_target_properties(dropped_tests-plugin PROPERTIES OUTPUT_NAME dropped_tests LIBRARY_OUTPUT_DIRECTORY "${PROJECT_SOURCE_DIR}/build")

enable_testing()
# This runs the [[tests]] in canary.toml.
canary_add_test(findings test)
