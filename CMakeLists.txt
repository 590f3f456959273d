cmake_minimum_required(VERSION 3.22)
project(canary VERSION 0.3.0 LANGUAGES C CXX)

option(CANARY_TESTS "Build the tests" OFF)
option(CANARY_WERROR "Treat compiler warnings as errors" ${CANARY_TESTS})
option(CANARY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CANARY_FUZZ "Build the fuzzers; needs Clang" OFF)
option(CANARY_UNITY "Compile each folder of core/ as one file, which makes a whole build several times as fast" OFF)
option(CANARY_STATIC "Link every library in, so that the program needs only the system's own" OFF)
set(CANARY_SIMDJSON_SOURCE "" CACHE PATH "A folder with simdjson.h and simdjson.cpp, to link in place of the system's")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)  # A library need not wait for those that it links.

if(CANARY_TESTS)
  include(cmake/ccache.cmake)
endif()

# It comes before the warning flags, which are not meant for other people's code.
include(cmake/libraries.cmake)

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # GCC bug 105329: false alarms inside std::string
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # It takes every lookup by a temporary key for a dangling reference.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
endif()
if(CANARY_WERROR)
  add_compile_options(-Werror)
endif()
if(CANARY_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS CANARY_SANITIZE)
  add_link_options(-fsanitize=address,undefined)
endif()

if(CANARY_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

if(WIN32)
  add_link_options(-static)  # Windows has none of MinGW's runtime.
elseif(CANARY_STATIC AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT APPLE)
  # Some systems have the static runtime only in a package of its own.
  include(CheckLinkerFlag)
  check_linker_flag(CXX -static-libstdc++ HAS_STATIC_RUNTIME)
  if(HAS_STATIC_RUNTIME)
    # Each plugin gets a copy, and every hook loads the plugins. So they are linked to be small, with few segments.
    add_link_options(-static-libstdc++ -static-libgcc LINKER:--gc-sections,--as-needed,-z,noseparate-code)
    add_library(plain_terminate OBJECT cmake/plain_terminate.cpp)
    set_target_properties(plain_terminate PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
endif()

# All that a plugin may include. Ours are built as a user's are.
add_library(canary_sdk INTERFACE)
add_library(canary::sdk ALIAS canary_sdk)
target_include_directories(canary_sdk INTERFACE core/include)
include(core/package/canaryPlugin.cmake)

function(add_plugins folder)
  foreach(source IN LISTS ARGN)
    get_filename_component(name ${source} NAME_WLE)
    canary_add_plugin(${name} ${source})
    target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:plain_terminate>)
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder})
  endforeach()
endfunction()

add_subdirectory(core)

# The build tree is laid out like an install, so the program finds its plugins in both.
file(GLOB_RECURSE plugins CONFIGURE_DEPENDS detectors/*.cpp sinks/*.cpp)
add_plugins(${PROJECT_BINARY_DIR}/lib/canary ${plugins})
foreach(source IN LISTS plugins)
  get_filename_component(name ${source} NAME_WLE)
  install(TARGETS ${name} DESTINATION lib/canary)
endforeach()
install(FILES config/canary.toml config/canary.schema.json DESTINATION share/canary)

install(FILES LICENSE THIRD-PARTY.txt README.md DESTINATION share/doc/canary)
install(DIRECTORY docs DESTINATION share/doc/canary)
install(DIRECTORY packs DESTINATION share/doc/canary PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)
# What the docs link to.
install(DIRECTORY config DESTINATION share/doc/canary FILES_MATCHING PATTERN *.toml PATTERN *.schema.json PATTERN templates EXCLUDE)
install(DIRECTORY core/include DESTINATION share/doc/canary/core)
include(cmake/pack.cmake)

if(WIN32)
  add_subdirectory(tests/windows EXCLUDE_FROM_ALL)
elseif(CANARY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CANARY_TESTS OR CANARY_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
