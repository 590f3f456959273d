find_package(Threads REQUIRED)

file(GLOB_RECURSE built_in_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/config/*.toml ${PROJECT_SOURCE_DIR}/config/top_level.json
     ${PROJECT_SOURCE_DIR}/config/*.in ${PROJECT_SOURCE_DIR}/hooks/*.json
     ${PROJECT_SOURCE_DIR}/hooks/commands/canary.md ${PROJECT_SOURCE_DIR}/hooks/*.in
     ${PROJECT_SOURCE_DIR}/hooks/mod/register.tsx ${PROJECT_SOURCE_DIR}/.claude-plugin/plugin.json)
list(FILTER built_in_files EXCLUDE REGEX "^config/tables/")
foreach(file IN LISTS built_in_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
  file(READ ${PROJECT_SOURCE_DIR}/${file} text)
  if(file MATCHES "^config/(canary|models).toml$")  # Every hook parses these, and they are mostly comments.
    string(REGEX REPLACE "(^|\n)#[^\n]*" "\\1" text "${text}")
  endif()
  string(APPEND entries "      {\"${file}\", R\"built_in(${text})built_in\"},\n")
endforeach()
configure_file(config/built_in.cpp.in built_in.cpp @ONLY)


file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/config/tables/*.toml)
foreach(table IN LISTS tables)
  get_filename_component(name ${table} NAME_WLE)
  compile_table(${table} ${CMAKE_CURRENT_BINARY_DIR}/tables/${name}.inc)
endforeach()

# Of the folders in os/, this one is left out.
if(WIN32)
  set(other_system posix)
else()
  set(other_system windows)
endif()

# Each folder is a library, and links those that layers.txt lets it include.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS layers.txt)
file(STRINGS layers.txt layers REGEX "^[a-z]")
foreach(layer IN LISTS layers)
  string(REGEX REPLACE "/[^ ]*" "" layer "${layer}")
  string(REGEX MATCHALL "[a-z]+" below "${layer}")
  list(POP_FRONT below folder)
  list(TRANSFORM below PREPEND canary_)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/os/${other_system}/[^/]*$")
  add_library(canary_${folder} STATIC ${sources})
  set_target_properties(canary_${folder} PROPERTIES UNITY_BUILD ${CANARY_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(canary_${folder} PUBLIC . ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(canary_${folder} PRIVATE CANARY_VERSION="${PROJECT_VERSION}")
  target_link_libraries(canary_${folder} PUBLIC ${below} canary_sdk libraries Threads::Threads ${CMAKE_DL_LIBS})
endforeach()
target_link_libraries(canary_util PRIVATE cmark)
target_link_libraries(canary_shell PRIVATE tree_sitter)
target_sources(canary_config PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)

add_executable(canary main.cpp)
target_link_libraries(canary PRIVATE canary_cli)
if(WIN32)
  target_sources(canary PRIVATE os/windows/canary.rc)
  target_link_options(canary PRIVATE LINKER:--stack,8388608)  # The parsers' limits on depth count on this much.
endif()
find_library(MATHS_LIBRARY libm.a)
# Otherwise every start loads libm.so, and uses none of it. Unoptimised code does call it, and cannot link libm.a.
if(CANARY_STATIC AND HAS_STATIC_RUNTIME AND MATHS_LIBRARY AND CMAKE_BUILD_TYPE STREQUAL "Release")
  string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -l:libstdc++.a ${MATHS_LIBRARY}")  # These come last in the link.
endif()
set_target_properties(canary PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
                                        INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS canary DESTINATION bin)
install(DIRECTORY include/canary DESTINATION include)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(canaryConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY package/ DESTINATION lib/cmake/canary)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/canaryConfigVersion.cmake DESTINATION lib/cmake/canary)

if(NOT WIN32 AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  function(install_manual format folder name)
    add_custom_command(OUTPUT ${name} COMMAND canary manual ${format} > ${name} DEPENDS canary VERBATIM)
    add_custom_target(manual_${format} ALL DEPENDS ${name})
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION share/${folder})
  endfunction()
  install_manual(man man/man1 canary.1)
  install_manual(bash bash-completion/completions canary.bash)
  install_manual(zsh zsh/vendor-completions _canary)
  install_manual(fish fish/vendor_completions.d canary.fish)
endif()
