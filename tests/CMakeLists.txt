set(CANARY_CLIENT "" CACHE FILEPATH "The Claude Code program for the client tests (scripts/fetch-client)")
find_program(PYTEST NAMES pytest-3 pytest PATHS /usr/bin /usr/local/bin /opt/homebrew/bin NO_DEFAULT_PATH REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE canary_drivers Catch2::Catch2)
target_compile_definitions(unit_tests PRIVATE RECORDINGS="${CMAKE_CURRENT_SOURCE_DIR}/recordings" SOURCES="${PROJECT_SOURCE_DIR}"
                                              TEST_PLUGINS="${PROJECT_BINARY_DIR}/test-plugins")
# Catch2 3 is a library, and Catch2 2 is only a header. The headers of both may be installed.
get_target_property(catch2_type Catch2::Catch2 TYPE)
if(NOT catch2_type STREQUAL "INTERFACE_LIBRARY")
  target_compile_definitions(unit_tests PRIVATE CATCH2_IS_COMPILED)
endif()
set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

file(GLOB test_plugins CONFIGURE_DEPENDS plugins/*.c plugins/*.cpp)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
add_plugins(${PROJECT_BINARY_DIR}/test-plugins ${test_plugins})

add_plugins(${PROJECT_BINARY_DIR}/examples ../docs/examples/big_write.cpp ../docs/examples/long_session.c)  # for the linter
add_plugins(${PROJECT_BINARY_DIR}/examples ../packs/dropped_tests/dropped_tests.cpp)

# Built against the frozen header of version 1, so that a change which breaks the ABI fails its test.
add_library(version_1 MODULE abi/version_1.c)
target_include_directories(version_1 PRIVATE abi)
set_target_properties(version_1 PROPERTIES PREFIX "" SUFFIX .so LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-plugins)

foreach(source IN LISTS plugins test_plugins)
  get_filename_component(name ${source} NAME_WLE)
  add_dependencies(unit_tests ${name})
endforeach()

set(stage "${PROJECT_BINARY_DIR}/staged install")
find_program(NPM npm)  # It may be in the user's home, where the tests' PATH does not lead.

# No test can reach the real home, desktop or Claude configuration. Each has its own home, since they run side by side.
function(add_isolated_test name)
  set(home ${PROJECT_BINARY_DIR}/test-homes/${name})
  file(MAKE_DIRECTORY ${home})
  add_test(NAME ${name} COMMAND env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 HOME=${home}
                                CLAUDE_CONFIG_DIR=${home}/.claude ${ARGN})
endfunction()

# `scripts/test --quick` builds this target, and runs the tests with this label.
add_custom_target(quick)
add_dependencies(quick unit_tests canary)

add_isolated_test(unit $<TARGET_FILE:unit_tests>)
set_tests_properties(unit PROPERTIES LABELS quick)

file(GLOB case_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/detectors/*/cases/*.toml)
foreach(file IN LISTS case_files)
  get_filename_component(name ${file} NAME_WLE)
  add_isolated_test(cases/${name} $<TARGET_FILE:canary> test ${file})
  set_tests_properties(cases/${name} PROPERTIES LABELS quick)
endforeach()

add_test(NAME stage COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${stage})
set_tests_properties(stage PROPERTIES FIXTURES_SETUP staged)

# The arguments after the name are a command that runs pytest.
function(add_suite name)
  add_isolated_test(${name} PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR} "CANARY_PREFIX=${stage}"
                    TEST_PLUGINS=${PROJECT_BINARY_DIR}/test-plugins CLAUDE_BIN=${CANARY_CLIENT}
                    TEST_TOOLS=${PROJECT_SOURCE_DIR}/build/tools TEST_NPM=${NPM} ${ARGN} -q -ra -p no:cacheprovider)
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED staged TIMEOUT 900
                                          WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

if(CANARY_CLIENT)
  foreach(part 1 2)
    add_suite(part${part}-client python3 -m rig ${PYTEST} client --part=${part}/2)
    set_tests_properties(part${part}-client PROPERTIES COST 900)  # It is slow, so it starts first.
  endforeach()
endif()
# The largest suite runs in parts, which ctest spreads over the cores. Each name ends in "cli", for `-R 'cli$'`.
set(parts 4)
foreach(part RANGE 1 ${parts})
  add_suite(part${part}-cli ${PYTEST} cli --part=${part}/${parts})
endforeach()
# The hook must do the same when its worker is started like any other, as on a system without fork.
add_suite(no-fork-cli CANARY_NO_FORK=1 ${PYTEST} cli/test_golden.py cli/test_hook.py cli/test_isolation.py)
add_suite(sdk ${PYTEST} sdk)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_suite(desktop ${PYTEST} desktop)
endif()
