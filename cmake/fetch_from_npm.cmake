# fetch_from_npm(PACKAGE VERSION SHA256 VARIABLE)
#
# Sets VARIABLE to a folder that holds the files of an npm package. None of the package's scripts is run.
function(fetch_from_npm package version sha256 variable)
  string(MAKE_C_IDENTIFIER FETCHCONTENT_SOURCE_DIR_${package} own_folder)
  string(TOUPPER ${own_folder} own_folder)
  if(${own_folder})
    set(${variable} ${${own_folder}} PARENT_SCOPE)
    return()
  endif()

  set(folder ${PROJECT_BINARY_DIR}/_deps/${package}-${version})
  set(${variable} ${folder}/package PARENT_SCOPE)
  if(EXISTS ${folder}/unpacked)
    return()
  endif()

  # Node.js does not trust the system's certificates by itself, so it would fail behind a company's proxy.
  set(certificates /etc/ssl/certs/ca-certificates.crt)
  if(EXISTS ${certificates} AND NOT DEFINED ENV{NODE_EXTRA_CA_CERTS})
    set(ENV{NODE_EXTRA_CA_CERTS} ${certificates})
  endif()
  file(MAKE_DIRECTORY ${folder})
  execute_process(COMMAND npm pack ${package}@${version} --ignore-scripts --prefer-offline --loglevel=error
                  WORKING_DIRECTORY ${folder} RESULT_VARIABLE status OUTPUT_QUIET)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "`npm pack ${package}@${version}` failed: ${status}. "
                        "To build offline, unpack that package and pass -D${own_folder}=FOLDER to CMake.")
  endif()

  set(archive ${folder}/${package}-${version}.tgz)
  file(SHA256 ${archive} found)
  if(NOT found STREQUAL sha256)
    message(FATAL_ERROR "${archive} is not the pinned package. Its SHA-256 is ${found}, and should be ${sha256}.")
  endif()
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${folder})
  file(TOUCH ${folder}/unpacked)
endfunction()
