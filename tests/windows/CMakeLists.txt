# What the tests need of a build for Windows. scripts/check-windows runs them.
set(folder ${PROJECT_BINARY_DIR}/test-plugins)
file(GLOB test_plugins CONFIGURE_DEPENDS ../plugins/*.c ../plugins/*.cpp)
add_plugins(${folder} ${test_plugins})

add_executable(bridge bridge.c ${PROJECT_SOURCE_DIR}/core/os/windows/canary.rc)
add_executable(resident resident.c)
set_target_properties(bridge resident PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})

# These are only built on request, and the main job needs just three of them.
add_custom_target(main_job_helpers DEPENDS faulty bridge resident)
add_custom_target(suite_helpers DEPENDS bridge)
foreach(source IN LISTS test_plugins)
  get_filename_component(name ${source} NAME_WLE)
  add_dependencies(suite_helpers ${name})
endforeach()
