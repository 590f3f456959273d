find_package(Threads REQUIRED)

file(GLOB_RECURSE built_in_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/config/*.toml ${PROJECT_SOURCE_DIR}/config/top_level.json
     ${PROJECT_SOURCE_DIR}/config/*.in ${PROJECT_SOURCE_DIR}/hooks/hooks.json
     ${PROJECT_SOURCE_DIR}/hooks/*.in)
foreach(file IN LISTS built_in_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
  file(READ ${PROJECT_SOURCE_DIR}/${file} text)
  if(file MATCHES "^config/(canary|models).toml$")  # every hook parses these, and they are mostly comments
    string(REGEX REPLACE "(^|\n)#[^\n]*" "\\1" text "${text}")
  endif()
  string(APPEND entries "      {\"${file}\", R\"built_in(${text})built_in\"},\n")
endforeach()
configure_file(config/built_in.cpp.in built_in.cpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp */*/*.cpp)
list(FILTER sources EXCLUDE REGEX "/package/small_runtime.cpp$")
add_library(canary_core STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)
target_include_directories(canary_core PUBLIC .)
target_compile_definitions(canary_core PRIVATE CANARY_VERSION="${PROJECT_VERSION}")
target_link_libraries(canary_core PUBLIC canary_sdk PRIVATE libraries Threads::Threads ${CMAKE_DL_LIBS})

add_executable(canary main.cpp)
target_link_libraries(canary PRIVATE canary_core)
find_library(MATHS_LIBRARY libm.a)
if(static_runtime AND MATHS_LIBRARY)  # else libm.so is loaded at every start, for code that the linker drops
  target_link_libraries(canary PRIVATE -l:libstdc++.a ${MATHS_LIBRARY})
endif()
set_target_properties(canary PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
                                        INSTALL_RPATH_USE_LINK_PATH ON)
if(tuned)
  set_target_properties(canary canary_core PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
endif()
install(TARGETS canary DESTINATION bin)
install(DIRECTORY include/canary DESTINATION include)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(canaryConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY package/ DESTINATION lib/cmake/canary PATTERN small_runtime.cpp EXCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/canaryConfigVersion.cmake DESTINATION lib/cmake/canary)

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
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
